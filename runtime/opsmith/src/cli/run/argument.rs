//! The text of `--arg`, and of the buffers that are printed.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::str::FromStr;

use opsmith_amdgpu_emulator::{Argument, Program};
use opsmith_semantics::Type;

use crate::cli::Failure;

/// One `--arg`.
#[derive(Clone)]
pub enum Spec {
    Scalar(Element, u64),
    Values(Element, Vec<u64>),
    File(PathBuf),
    Zeros(u64),
}

/// A type of number.
#[derive(Clone, Copy)]
pub struct Element {
    name: &'static str,
    ty: Type,
    signed: bool,
}

const ELEMENTS: [Element; 12] = {
    const fn element(name: &'static str, ty: Type, signed: bool) -> Element {
        Element { name, ty, signed }
    }
    [
        element("i8", Type::Int(8), true),
        element("i16", Type::Int(16), true),
        element("i32", Type::Int(32), true),
        element("i64", Type::Int(64), true),
        element("u8", Type::Int(8), false),
        element("u16", Type::Int(16), false),
        element("u32", Type::Int(32), false),
        element("u64", Type::Int(64), false),
        element("f16", Type::F16, true),
        element("bf16", Type::BF16, true),
        element("f32", Type::F32, true),
        element("f64", Type::F64, true),
    ]
};

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, rest) =
            text.split_once(':').ok_or("an argument looks like i32:5, f32[]:1,2,3, zeros:256 or file:PATH")?;
        let element = |name: &str| {
            let names = || ELEMENTS.map(|element| element.name).join(", ");
            ELEMENTS
                .into_iter()
                .find(|element| element.name == name)
                .ok_or_else(|| format!("`{name}` is none of file, zeros, {}", names()))
        };
        Ok(match (kind, kind.strip_suffix("[]")) {
            ("file", _) => Spec::File(rest.into()),
            ("zeros", _) => Spec::Zeros(element("u64")?.parse(rest)?),
            (_, Some(name)) => {
                let element = element(name)?;
                Spec::Values(
                    element,
                    rest.split_terminator(',').map(|value| element.parse(value)).collect::<Result<_, _>>()?,
                )
            }
            (_, None) => Spec::Scalar(element(kind)?, element(kind)?.parse(rest)?),
        })
    }
}

impl Spec {
    /// `room` is how many more bytes of buffers the emulator takes.
    pub fn load(&self, room: &mut u64) -> Result<Argument, Failure> {
        let mut take = |bytes: u64| {
            let too_much = || {
                Failure::input(format_args!(
                    "the buffers have more than the {} bytes that the emulator takes",
                    Program::MAX_MEMORY
                ))
            };
            *room = room.checked_sub(bytes).ok_or_else(too_much)?;
            Ok::<_, Failure>(*room)
        };
        Ok(match *self {
            Spec::Scalar(Element { ty: Type::Int(bits), .. }, value) => Argument::Integer { value, bytes: bits / 8 },
            Spec::Scalar(element, value) => Argument::Value(element.bytes(value).collect()),
            Spec::Values(element, ref values) => {
                Argument::Buffer(values.iter().flat_map(|&value| element.bytes(value)).collect())
            }
            Spec::Zeros(bytes) => Argument::Buffer(take(bytes).map(|_| vec![0; bytes as usize])?),
            Spec::File(ref path) => {
                let unreadable = |error| Failure::input(format_args!("cannot read `{}`: {error}", path.display()));
                let file = File::open(path).map_err(unreadable)?;
                // A pipe or a device does not know its size.
                let known = file.metadata().map_err(unreadable)?.len();
                let (most, mut bytes) = (known + take(known)?, Vec::with_capacity(known as usize));
                if known == 0 {
                    // Growing by doubling would ask for twice the limit before reaching it.
                    let _ = bytes.try_reserve_exact(most as usize + 2);
                }
                file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)?;
                bytes.shrink_to_fit();
                take((bytes.len() as u64).saturating_sub(known))?;
                Argument::Buffer(bytes)
            }
        })
    }

    /// A buffer of typed values as it is now, in the syntax that gave it.
    pub fn show(&self, argument: &Argument) -> Option<String> {
        let (Spec::Values(element, _), Some(bytes)) = (self, argument.buffer()) else { return None };
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        let values: Vec<String> = bytes.chunks(element.size()).map(|bytes| element.show(bits(bytes))).collect();
        Some(format!("{}[]:{}", element.name, values.join(",")))
    }
}

impl Element {
    fn size(self) -> usize {
        self.ty.bits() as usize / 8
    }

    fn bytes(self, value: u64) -> impl Iterator<Item = u8> {
        value.to_le_bytes().into_iter().take(self.size())
    }

    /// An integer is extended to 64 bits.
    fn parse(self, text: &str) -> Result<u64, String> {
        let text = text.trim();
        let bits = match self.ty {
            Type::Int(bits) => {
                let range = if self.signed { -(1 << (bits - 1))..1 << (bits - 1) } else { 0..1 << bits };
                let number =
                    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| i128::from_str_radix(digits, 16));
                number.ok().filter(|number| range.contains(number)).map(|number| number as u64)
            }
            // Through an `f64`, as C and Python round a literal.
            float => text.parse().ok().map(|number| float.nearest(number)),
        };
        bits.ok_or_else(|| format!("`{text}` is no {}", self.name))
    }

    fn show(self, bits: u64) -> String {
        let text = match self.ty {
            Type::Int(_) if self.signed => return self.ty.signed(bits).to_string(),
            Type::Int(_) => return bits.to_string(),
            Type::F64 => format!("{:?}", f64::from_bits(bits)),
            float => format!("{:?}", float.to_f64(bits) as f32),
        };
        text.strip_suffix(".0").unwrap_or(&text).into()
    }
}
