//! The rows of an [`Isa`](crate::Isa), as the generator writes them. Other code reads them through accessors.
//!
//! The long tables hold indices and no pointers, so that they cost nothing when the program starts.

use std::ops::Range;

use crate::{FeatureSet, Form, Generation, OperandInfo, Reg};

/// A first index and a length, in another table.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub u32, pub u16);

impl Span {
    pub(crate) const fn range(self) -> Range<usize> {
        self.0 as usize..self.0 as usize + self.1 as usize
    }
}

/// An instruction.
#[derive(Debug)]
pub struct OpcodeRow {
    /// Its record's name, in the table of text.
    pub name: Span,
    /// A bit for each [`Flag`](crate::Flag).
    pub flags: u64,
    /// The index of its signature.
    pub signature: u16,
    /// Its most general plain form.
    pub default_form: Form,
    /// Its encodings.
    pub encodings: Span,
}

/// The operands that some instructions have in common.
#[derive(Debug)]
pub struct Signature {
    /// Results and then inputs, with all that any form allows.
    pub operands: &'static [OperandInfo],
    /// The registers read without being named.
    pub uses: &'static [Reg],
    /// The registers written without being named.
    pub defs: &'static [Reg],
}

/// A subtarget feature.
#[derive(Debug)]
pub struct FeatureRow {
    /// Its name in `-mattr`.
    pub name: &'static str,
    /// What it means.
    pub description: &'static str,
    /// Itself, and all that it turns on.
    pub implies: FeatureSet,
    /// What it turns off.
    pub excludes: FeatureSet,
    /// How many units a lane mask has when this is on, or 0 if it has no say.
    pub lane_mask_size: u8,
}

/// A node of the tree of generations.
#[derive(Debug)]
pub struct GenerationRow {
    /// Its name in messages.
    pub name: &'static str,
    /// A bit for itself and for each ancestor.
    pub lineage: u32,
    /// Whether its encodings were built in.
    pub enabled: bool,
}

/// A processor.
#[derive(Debug)]
pub struct ProcessorRow {
    /// Its name in `-mcpu`.
    pub name: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// Whose encodings it has.
    pub generation: Generation,
    /// What it has unless told otherwise.
    pub features: FeatureSet,
}
