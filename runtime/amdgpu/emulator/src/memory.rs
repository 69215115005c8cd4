//! Global memory, and where everything is in the generic address space.

use crate::error::{Fault, Stop};

/// The generic address of the LDS.
pub const SHARED_APERTURE: u64 = 1 << 48;
/// The generic address of a lane's private memory.
pub const PRIVATE_APERTURE: u64 = 2 << 48;
/// The base of the descriptor of scratch memory. A wave's own is at an offset from it.
pub const SCRATCH_BASE: u64 = across_a_boundary(1, 256);
/// Where a code object is loaded.
pub const CODE_BASE: u64 = 2 << SLOT_BITS;
/// The slot of the first allocation. Each has one to itself, so that no overrun reaches another.
const FIRST_SLOT: u64 = 4;
const SLOT_BITS: u32 = 34;
/// How many allocations have an address that a buffer's descriptor can hold.
pub const MAX_ALLOCATIONS: usize = 8000;

/// An address with `bytes` below a multiple of 2^32, so that a missing carry is a fault.
const fn across_a_boundary(slot: u64, bytes: u64) -> u64 {
    (slot << SLOT_BITS) + (1 << 32) - bytes
}

/// The address of allocation number `index`, which is aligned as a runtime's would be.
pub fn address_for(index: usize, bytes: usize) -> u64 {
    across_a_boundary(FIRST_SLOT + index as u64, (bytes as u64 / 2) & !0xff)
}

/// Bytes at an address.
pub struct Region<'a> {
    /// What a message calls it.
    pub name: String,
    pub address: u64,
    pub bytes: &'a mut [u8],
    pub writable: bool,
}

/// All that has a global address.
pub struct Memory<'a> {
    /// By address.
    regions: Vec<Region<'a>>,
    /// The index of the one that was used last.
    last: usize,
}

impl<'a> Memory<'a> {
    /// There must be at least one region.
    pub fn new(mut regions: Vec<Region<'a>>) -> Self {
        regions.sort_by_key(|region| region.address);
        Memory { regions, last: 0 }
    }

    /// The index of the last region that starts at or before an address, or else of the first.
    fn index_of(&self, address: u64) -> usize {
        self.regions.partition_point(|region| region.address <= address).saturating_sub(1)
    }

    /// Where the only region starts that an address can be in.
    pub fn start_of(&self, address: u64) -> u64 {
        self.regions[self.index_of(address)].address
    }

    /// The bytes from an address to the end of its region. There are none if it has no region.
    #[inline]
    pub fn from(&mut self, address: u64, writes: bool) -> &mut [u8] {
        let last = &self.regions[self.last];
        if address.wrapping_sub(last.address) >= last.bytes.len() as u64 {
            self.last = self.index_of(address);
        }
        let region = &mut self.regions[self.last];
        let start = usize::try_from(address.wrapping_sub(region.address)).unwrap_or(usize::MAX);
        region.bytes.get_mut(start..).filter(|_| region.writable || !writes).unwrap_or_default()
    }

    /// Why an access fails.
    #[cold]
    pub fn refusal(&self, address: u64, bytes: usize, writes: bool) -> Stop {
        let distance = |region: &&Region| {
            let end = region.address + region.bytes.len() as u64;
            region.address.saturating_sub(address).max(address.saturating_sub(end - 1))
        };
        let access = describe(bytes, writes);
        let Some(region) = self.regions.iter().min_by_key(distance).filter(|region| distance(region) < 1 << 33) else {
            return Fault::Access.because(format_args!("{access} at {address:#x} is outside every buffer"));
        };
        let (offset, size) = (address.wrapping_sub(region.address) as i64, region.bytes.len());
        if writes && !region.writable && (0..size as i64).contains(&offset) {
            return Fault::Access.because(format_args!("{access} is in {}, which is read-only", region.name));
        }
        outside(&region.name, size, offset, bytes, writes)
    }
}

/// The fault of an access that passes an end of some memory.
#[cold]
pub fn outside(name: &str, size: usize, offset: i64, bytes: usize, writes: bool) -> Stop {
    let access = describe(bytes, writes);
    Fault::Access.because(format_args!("{access} at offset {offset} is outside {name}, which has {size} bytes"))
}

fn describe(bytes: usize, writes: bool) -> String {
    format!("a {} of {bytes} byte{}", if writes { "write" } else { "read" }, if bytes == 1 { "" } else { "s" })
}

/// Word number `index` of a sequence that means nothing, and is the same on every run.
pub fn junk(index: usize) -> u32 {
    let mixed = (index as u32).wrapping_add(0x6a09_e667).wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b)
}

/// So many bytes of that sequence.
pub fn junk_bytes(count: usize) -> Vec<u8> {
    (0..).flat_map(|index| junk(index).to_le_bytes()).take(count).collect()
}
