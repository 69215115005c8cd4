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

/// What a core reads, in the order in which its instruction's table entry lists it.
pub type Inputs<'a> = [&'a Row; INPUT_ROWS];
/// What it writes, in the same way.
pub type Outputs = [Row; OUTPUT_ROWS];

/// Computes the first so many lanes.
pub type Core = fn(&Inputs<'_>, &mut Outputs, usize, Mode);

/// Runs a core with the host's wide vectors and fused multiply-add, where the build could not assume them.
///
/// `core` must be `#[inline(always)]`, and is compiled twice. Otherwise each lane's `fma` is a call, and a matrix
/// product takes several times as long.
#[inline(always)]
pub fn widened(
    core: impl Fn(&Inputs<'_>, &mut Outputs, usize, Mode),
    inputs: &Inputs<'_>,
    outputs: &mut Outputs,
    lanes: usize,
    mode: Mode,
) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx2,fma")]
        fn wide(
            core: impl Fn(&Inputs<'_>, &mut Outputs, usize, Mode),
            inputs: &Inputs<'_>,
            outputs: &mut Outputs,
            lanes: usize,
            mode: Mode,
        ) {
            core(inputs, outputs, lanes, mode);
        }
        // SAFETY: the host has both features, and `wide` asks for nothing else.
        #[allow(unsafe_code)]
        return unsafe { wide(core, inputs, outputs, lanes, mode) };
    }
    core(inputs, outputs, lanes, mode);
}
