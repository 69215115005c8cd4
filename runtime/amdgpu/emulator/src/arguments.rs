//! A kernel's arguments, and the kernarg segment that passes them.

use opsmith_amdgpu_object::{Argument as Parameter, ArgumentKind, CodeObject, HiddenArgument, LoadedKernel};

use crate::launch::dimensions;
use crate::memory::{MAX_ALLOCATIONS, PRIVATE_APERTURE, SHARED_APERTURE, address_for, junk_bytes};
use crate::{Error, Launch, Program};

/// What is passed for one of a kernel's parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// An integer. For a global pointer it is the address, and for a pointer to LDS the bytes to allocate.
    Integer {
        /// Its bits, extended as its type has it.
        value: u64,
        /// The size of its type.
        bytes: u8,
    },
    /// The little-endian bytes of a float, a vector or a struct.
    Value(Vec<u8>),
    /// Global memory, whose address is passed. A pointer to LDS gets as many bytes of that instead, and a parameter
    /// that is no pointer gets the contents.
    Buffer(Vec<u8>),
}

macro_rules! from_numbers {
    ($($integer:ty)*; $($float:ty)*) => {
        $(impl From<$integer> for Argument {
            fn from(value: $integer) -> Self {
                Argument::Integer { value: value as u64, bytes: size_of::<$integer>() as u8 }
            }
        })*
        $(impl From<$float> for Argument {
            fn from(value: $float) -> Self {
                Argument::Value(value.to_le_bytes().into())
            }
        })*
    };
}
from_numbers!(i8 u8 i16 u16 i32 u32 i64 u64; f32 f64);

impl Argument {
    /// The contents, if it is a buffer.
    pub fn buffer(&self) -> Option<&[u8]> {
        match self {
            Argument::Buffer(bytes) => Some(bytes),
            _ => None,
        }
    }

    fn describe(&self) -> String {
        match self {
            Argument::Integer { bytes, .. } => format!("an integer of {bytes} bytes"),
            Argument::Value(bytes) => format!("a value of {} bytes", bytes.len()),
            Argument::Buffer(bytes) => format!("a buffer of {} bytes", bytes.len()),
        }
    }
}

/// The kernarg segment is padded to a multiple of this.
const PADDING: usize = 64;
const MAX_KERNARG_BYTES: usize = 1 << 20;

/// A filled kernarg segment.
pub struct Kernarg {
    pub bytes: Vec<u8>,
    /// A workgroup's LDS, with that of the arguments.
    pub lds_bytes: u64,
}

impl Kernarg {
    /// The buffer of argument `n` is allocation number `n`.
    pub(crate) fn new(
        object: &CodeObject,
        kernel: &LoadedKernel,
        launch: &Launch<'_>,
        arguments: &[Argument],
        queue: u64,
    ) -> Result<Self, Error> {
        let parameters = kernel.arguments.clone().unwrap_or_else(|| natural_layout(object, arguments));
        let is_explicit =
            |parameter: &&Parameter| !matches!(parameter.kind, ArgumentKind::Hidden(_) | ArgumentKind::Unused);
        check_counts(kernel, parameters.iter().filter(is_explicit).count(), arguments).map_err(Error::Launch)?;
        let ends = parameters.iter().map(|parameter| parameter.offset as usize + parameter.size as usize);
        let size = ends.fold(kernel.kernarg_bytes as usize, usize::max);
        if size > MAX_KERNARG_BYTES {
            return Err(Error::Launch(format!(
                "the kernel's arguments take {size} bytes, and may take {MAX_KERNARG_BYTES}"
            )));
        }

        let mut kernarg =
            Kernarg { bytes: junk_bytes(size.max(1).next_multiple_of(PADDING)), lds_bytes: kernel.lds_bytes.into() };
        for (index, (parameter, argument)) in parameters.iter().filter(is_explicit).zip(arguments).enumerate() {
            kernarg.pass(index, parameter, argument).map_err(|wanted| {
                let name = if parameter.name.is_empty() { String::new() } else { format!(" (`{}`)", parameter.name) };
                Error::Launch(format!("argument {index}{name} must be {wanted}, and is {}", argument.describe()))
            })?;
        }
        for parameter in &parameters {
            if let ArgumentKind::Hidden(hidden) = parameter.kind {
                let value = hidden_value(hidden, launch, kernarg.lds_bytes - u64::from(kernel.lds_bytes), queue);
                kernarg.put(parameter, &value.to_le_bytes());
            }
        }
        Ok(kernarg)
    }

    /// The error says what the parameter takes.
    fn pass(&mut self, index: usize, parameter: &Parameter, argument: &Argument) -> Result<(), String> {
        let size = parameter.size as usize;
        let value = match (parameter.kind, argument) {
            (ArgumentKind::Buffer(_), Argument::Buffer(bytes)) if size == size_of::<u64>() => {
                address_for(index, bytes.len())
            }
            (ArgumentKind::Buffer(_), &Argument::Integer { value, .. }) if size <= size_of::<u64>() => value,
            (ArgumentKind::Buffer(_), _) if size == size_of::<u64>() => return Err("a buffer or an address".into()),
            (ArgumentKind::DynamicLds { pointee_align }, Argument::Buffer(bytes)) => {
                self.allocate_lds(bytes.len() as u64, pointee_align)
            }
            (ArgumentKind::DynamicLds { pointee_align }, &Argument::Integer { value, .. }) => {
                self.allocate_lds(value, pointee_align)
            }
            (ArgumentKind::DynamicLds { .. }, _) => return Err("a number of bytes of LDS".into()),
            (_, &Argument::Integer { value, bytes }) if usize::from(bytes) == size => value,
            (_, Argument::Value(bytes) | Argument::Buffer(bytes)) if bytes.len() == size => {
                self.put(parameter, bytes);
                return Ok(());
            }
            _ => return Err(format!("a value of {size} bytes")),
        };
        self.put(parameter, &value.to_le_bytes());
        Ok(())
    }

    fn allocate_lds(&mut self, bytes: u64, alignment: u32) -> u64 {
        let address = self.lds_bytes.next_multiple_of(alignment.max(1).into());
        self.lds_bytes = address + bytes.min(u32::MAX.into());
        address
    }

    fn put(&mut self, parameter: &Parameter, value: &[u8]) {
        let place = self.bytes[parameter.offset as usize..].iter_mut().take(parameter.size as usize);
        place.zip(value).for_each(|(place, &byte)| *place = byte);
    }
}

fn check_counts(kernel: &LoadedKernel, wanted: usize, arguments: &[Argument]) -> Result<(), String> {
    let (given, bytes) =
        (arguments.len(), arguments.iter().filter_map(Argument::buffer).map(<[u8]>::len).sum::<usize>());
    if given != wanted {
        Err(format!("`{}` takes {wanted} argument{}, not {given}", kernel.name, if wanted == 1 { "" } else { "s" }))
    } else if given > MAX_ALLOCATIONS {
        Err(format!("the emulator passes at most {MAX_ALLOCATIONS} arguments"))
    } else if bytes > Program::MAX_MEMORY {
        Err(format!("the buffers have {bytes} bytes, and the emulator takes at most {}", Program::MAX_MEMORY))
    } else {
        Ok(())
    }
}

/// Where arguments go when there is no metadata to say: each at the next multiple of its size.
fn natural_layout(object: &CodeObject, arguments: &[Argument]) -> Vec<Parameter> {
    let mut layout = object.environment.arguments();
    for argument in arguments {
        let (kind, size) = match argument {
            Argument::Integer { bytes, .. } => (ArgumentKind::Value, u32::from(*bytes)),
            Argument::Value(bytes) => (ArgumentKind::Value, bytes.len().min(MAX_KERNARG_BYTES + 1) as u32),
            Argument::Buffer(_) => (ArgumentKind::Buffer(1), 8),
        };
        layout.push(Parameter { kind, size, align: size.next_power_of_two(), ..Parameter::default() });
    }
    layout.explicit().to_vec()
}

fn hidden_value(argument: HiddenArgument, launch: &Launch<'_>, dynamic_lds: u64, queue: u64) -> u64 {
    use HiddenArgument::*;
    match argument {
        BlockCountX => launch.grid[0].into(),
        BlockCountY => launch.grid[1].into(),
        BlockCountZ => launch.grid[2].into(),
        GroupSizeX => launch.block[0].into(),
        GroupSizeY => launch.block[1].into(),
        GroupSizeZ => launch.block[2].into(),
        GridDims => dimensions(launch),
        DynamicLdsSize => dynamic_lds,
        PrivateBase => PRIVATE_APERTURE >> 32,
        SharedBase => SHARED_APERTURE >> 32,
        QueuePtr => queue,
        RemainderX | RemainderY | RemainderZ | GlobalOffsetX | GlobalOffsetY | GlobalOffsetZ => 0,
        // No runtime is there to serve these.
        PrintfBuffer | HostcallBuffer | MultigridSync | Heap | DefaultQueue | CompletionAction => 0,
    }
}
