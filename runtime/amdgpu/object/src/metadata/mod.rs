//! The metadata that tells a runtime how to launch each kernel.
//!
//! It is a tree of maps and arrays: MessagePack in a file and YAML in assembly, or YAML in both in version 2.

pub(crate) mod current;
mod packer;
pub(crate) mod v2;
pub(crate) mod yaml;

use rmpv::Value;

use crate::{Argument, Launch};

/// The directives that begin and end the metadata in assembly: HSA's, PAL's and version 2's.
pub(crate) const BLOCK: [&str; 2] = [".amdgpu_metadata", ".end_amdgpu_metadata"];
pub(crate) const PAL_BLOCK: [&str; 2] = [".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata"];
pub(crate) const V2_BLOCK: [&str; 2] = [".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata"];

/// Deeper metadata is damaged, and would overflow the stack.
const DEPTH: usize = 64;

/// What the metadata adds to a kernel's descriptor.
pub(crate) struct KernelMetadata {
    pub name: String,
    pub arguments: Vec<Argument>,
    pub launch: Launch,
}

/// A map that is being built.
#[derive(Default)]
pub(crate) struct Map(Vec<(Value, Value)>);

impl Map {
    /// Adds a key that the map does not have.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.0.push((key.into(), value.into()));
        self
    }

    pub fn set_some(&mut self, key: &str, value: Option<impl Into<Value>>) -> &mut Self {
        if let Some(value) = value { self.set(key, value) } else { self }
    }

    /// Adds a key unless its text is empty.
    pub fn set_text(&mut self, key: &str, text: &str) -> &mut Self {
        self.set_some(key, Some(text).filter(|text| !text.is_empty()))
    }

    pub fn replace(&mut self, key: impl Into<Value>, value: impl Into<Value>) {
        let key = key.into();
        self.0.retain(|(old, _)| *old != key);
        self.0.push((key, value.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The map, with its keys in order as LLVM writes them.
    pub fn finish(mut self) -> Value {
        self.0.sort_by(|(a, _), (b, _)| (a.as_str(), a.as_u64()).cmp(&(b.as_str(), b.as_u64())));
        Value::Map(self.0)
    }
}

pub(crate) fn map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()).finish()
}

pub(crate) fn to_message_pack(document: &Value) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(1024);
    // Writing to a vector cannot fail.
    let _ = rmpv::encode::write_value(&mut bytes, document);
    bytes
}

pub(crate) fn from_message_pack(mut bytes: &[u8]) -> Option<Value> {
    rmpv::decode::read_value_with_max_depth(&mut bytes, DEPTH).ok()
}

pub(crate) fn write_block([begin, end]: [&str; 2], document: &Value, out: &mut String) {
    out.extend(["\t", begin, "\n"]);
    yaml::write(document, out);
    out.extend(["\t", end, "\n"]);
}

fn numbers(numbers: impl AsRef<[u32]>) -> Value {
    numbers.as_ref().iter().copied().collect()
}

fn number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn dimensions(value: &Value) -> Option<[u32; 3]> {
    Some([number(&value[0])?, number(&value[1])?, number(&value[2])?])
}
