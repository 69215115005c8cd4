//! The calling convention of the *cores* that the generator makes of instruction meanings.
//!
//! A core computes one meaning for many lanes. Values travel as rows of 32-bit words, one word for each lane: a value
//! of more than 32 bits takes two rows, the low words first. Unused high bits of an input are ignored.

use crate::Mode;

/// The most lanes that a core computes at once.
pub const LANES: usize = 64;
/// The most rows that a core reads.
pub const INPUT_ROWS: usize = 8;
/// The most rows that a core writes.
pub const OUTPUT_ROWS: usize = 6;

/// One word for each lane.
pub type Row = [u32; LANES];

/// A core's inputs and outputs, each in the order that its instruction's table entry lists them.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Frame {
    /// What the core reads.
    pub inputs: [Row; INPUT_ROWS],
    /// What it writes.
    pub outputs: [Row; OUTPUT_ROWS],
}

impl Default for Frame {
    fn default() -> Frame {
        Frame { inputs: [[0; LANES]; INPUT_ROWS], outputs: [[0; LANES]; OUTPUT_ROWS] }
    }
}

/// Computes the first so many lanes of a frame.
pub type Core = fn(&mut Frame, usize, Mode);
