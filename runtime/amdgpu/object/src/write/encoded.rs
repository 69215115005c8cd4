//! One function's code as bytes.

use opsmith_amdgpu_isa::table::FaultyBranch;
use opsmith_mc::{Listing, Operand, Subtarget, Symbol};

use super::encode_at;
use crate::elf::code_filler;
use crate::program::Summary;
use crate::{Environment, Error, Function};

/// A function's code, ready for any place in an ELF file.
#[derive(Clone, Debug)]
pub struct Encoded {
    pub(super) bytes: Vec<u8>,
    /// The literals that hold a symbol's address, by their offsets.
    pub(super) addresses: Vec<(usize, Symbol)>,
    pub(super) summary: Summary,
}

struct Branch {
    /// Where it is in the listing, and in the bytes.
    index: usize,
    at: usize,
    distance: i64,
}

impl Function {
    /// Replaces the listing by its bytes, which take a twentieth of the memory. Only ELF can be written afterwards.
    ///
    /// A function that cannot be encoded stays as it is, and the writer says why.
    pub fn encode(&mut self, environment: &Environment) {
        if let (None, Ok(encoded)) = (&self.encoded, Encoded::new(environment, self)) {
            (self.listing, self.encoded) = (Listing::default(), Some(encoded));
        }
    }
}

impl Encoded {
    pub(super) fn new(environment: &Environment, function: &Function) -> Result<Self, Error> {
        let (subtarget, listing) = (environment.subtarget(), &function.listing);
        let mut encoder = Encoder { subtarget, listing, bytes: Vec::new(), addresses: Vec::new() };
        encoder.run().map_err(|problem| Error::in_function(&function.name, problem))?;
        let Encoder { bytes, addresses, .. } = encoder;
        Ok(Self { summary: Summary::new(environment, function, || bytes.len())?, bytes, addresses })
    }
}

struct Encoder<'a> {
    subtarget: &'a Subtarget,
    listing: &'a Listing,
    bytes: Vec<u8>,
    addresses: Vec<(usize, Symbol)>,
}

impl Encoder<'_> {
    fn run(&mut self) -> Result<(), String> {
        let faulty = FaultyBranch::on(self.subtarget).next().map(|row| i64::from(row.bytes));
        self.bytes.reserve(6 * self.listing.insts.len() + 16);
        let mut lengthened = Vec::new();
        loop {
            let branches = self.instructions(&lengthened)?;
            let known = lengthened.len();
            let is_new_fault =
                |branch: &&Branch| Some(branch.distance) == faulty && !lengthened.contains(&branch.index);
            lengthened.extend(branches.iter().filter(is_new_fault).map(|branch| branch.index).collect::<Vec<_>>());
            if lengthened.len() == known {
                return self.aim(&branches).map_err(|error| error.to_string());
            }
            self.bytes.clear();
            self.addresses.clear();
        }
    }

    /// Appends the instructions, with filler after the `lengthened` ones. The branches are left without their targets.
    fn instructions(&mut self, lengthened: &[usize]) -> Result<Vec<Branch>, String> {
        let Self { subtarget, listing, bytes, addresses } = self;
        let mut starts = Vec::with_capacity(listing.blocks.len());
        let mut branches = Vec::with_capacity(listing.blocks.len());
        for block in 0..listing.blocks.len() {
            starts.push(bytes.len());
            for index in listing.range(block) {
                let at = bytes.len();
                let fixup = match encode_at(subtarget, &listing.insts, index, bytes) {
                    Ok(None) => continue,
                    Ok(Some(fixup)) => fixup,
                    Err(error) => return Err(format!("{}: {error}", subtarget.display(&listing.insts[index]))),
                };
                match fixup.operand {
                    Operand::Label(target) => branches.push((index, at, target as usize)),
                    Operand::Symbol(symbol) => addresses.push((at + fixup.offset, symbol)),
                    _ => {}
                }
                if lengthened.contains(&index) {
                    bytes.extend(code_filler(subtarget));
                }
            }
        }
        let branch = |(index, at, target): (usize, usize, usize)| {
            let target = *starts.get(target).ok_or("a branch goes to a block that does not exist")?;
            Ok(Branch { index, at, distance: target as i64 - at as i64 })
        };
        branches.into_iter().map(branch).collect()
    }

    fn aim(&mut self, branches: &[Branch]) -> Result<(), opsmith_mc::Error> {
        let mut bytes = Vec::new();
        for branch in branches {
            bytes.clear();
            let aimed = self.subtarget.with_branch_distance(&self.listing.insts[branch.index], branch.distance)?;
            self.subtarget.encode(&aimed, &mut bytes)?;
            self.bytes[branch.at..][..bytes.len()].copy_from_slice(&bytes);
        }
        Ok(())
    }
}
