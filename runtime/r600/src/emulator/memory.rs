//! The parameters, and the buffers in global memory.

use super::{Argument, Launch};
use crate::isa::table::{Fact, Input};
use crate::isa::{FetchBuffer, WORD};

/// Buffers are at least this far from each other and from address 0, so that an overrun is a fault.
const GAP: usize = 1 << 20;

struct Buffer<'a> {
    argument: usize,
    address: u32,
    bytes: &'a mut [u8],
}

pub struct Memory<'a> {
    /// As far as the arguments go.
    parameters: Vec<u8>,
    /// By address.
    buffers: Vec<Buffer<'a>>,
}

impl<'a> Memory<'a> {
    pub fn new(launch: &Launch, arguments: &'a mut [Argument]) -> Result<Self, String> {
        let first = Fact::FirstArgument.value as usize;
        let mut memory = Memory { parameters: vec![0; first], buffers: Vec::new() };
        let grid_size = [0, 1, 2].map(|axis| launch.grid[axis] * launch.block[axis]);
        for (input, sizes) in
            [(Input::Workgroups, launch.grid), (Input::GridSize, grid_size), (Input::WorkgroupSize, launch.block)]
        {
            let bytes = sizes.map(u32::to_le_bytes);
            memory.parameters[usize::from(input.index) * WORD..][..3 * WORD].copy_from_slice(bytes.as_flattened());
        }

        let mut next = GAP;
        for (index, argument) in arguments.iter_mut().enumerate() {
            let value = match argument {
                Argument::Value(bytes) => bytes.clone(),
                Argument::Buffer(bytes) => {
                    let address = next as u32;
                    next = (next + bytes.len()).next_multiple_of(GAP) + GAP;
                    u32::try_from(next).map_err(|_| "the buffers do not fit in 32-bit addresses")?;
                    memory.buffers.push(Buffer { argument: index, address, bytes });
                    address.to_le_bytes().into()
                }
            };
            let size = value.len().next_power_of_two();
            let start = first + (memory.parameters.len() - first).next_multiple_of(size);
            if start + size > Fact::ParameterBytes.value as usize {
                return Err(format!(
                    "the arguments take more than {} bytes",
                    Fact::ParameterBytes.value as usize - first
                ));
            }
            memory.parameters.resize(start + size, 0);
            memory.parameters[start..][..value.len()].copy_from_slice(&value);
        }
        // The constant cache reads whole words.
        memory.parameters.resize(memory.parameters.len().next_multiple_of(WORD), 0);
        Ok(memory)
    }

    pub fn parameter_bytes(&self, start: usize, count: usize) -> Result<&[u8], String> {
        self.parameters.get(start..start + count).ok_or_else(|| {
            let given = self.parameters.len();
            format!("byte {start} of the parameters is read, but they end at {given}: an argument is missing")
        })
    }

    pub fn fetch(&mut self, buffer: i64, address: u64, count: usize) -> Result<&[u8], String> {
        if !address.is_multiple_of(count.min(WORD) as u64) {
            return Err(format!("a read of {count} bytes at {address:#x} is misaligned"));
        }
        match FetchBuffer::from_value(buffer) {
            Some(FetchBuffer::Global) => self.global(address, count, "read").map(|bytes| &*bytes),
            Some(FetchBuffer::Parameters) => self.parameter_bytes(address as usize, count),
            None => Err(format!("a fetch from buffer {buffer} is not supported")),
        }
    }

    /// `access` is what a message calls it.
    pub fn global(&mut self, address: u64, count: usize, access: &str) -> Result<&mut [u8], String> {
        let reach = address + GAP as u64 / 2;
        let nearest = self.buffers.partition_point(|buffer| u64::from(buffer.address) <= reach).checked_sub(1);
        let Some(buffer) = nearest.map(|index| &mut self.buffers[index]) else {
            return Err(format!("a {access} at {address:#x} is outside every buffer"));
        };
        let (offset, size, argument) =
            (address as i64 - i64::from(buffer.address), buffer.bytes.len(), buffer.argument);
        usize::try_from(offset).ok().and_then(|start| buffer.bytes.get_mut(start..start + count)).ok_or_else(|| {
            let last = offset + count as i64 - 1;
            format!("a {access} of bytes {offset} to {last} is outside argument {argument}, which has {size} bytes")
        })
    }
}
