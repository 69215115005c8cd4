//! Removes the instructions that nothing needs, cycles of phis among them.

use crate::{Function, Value};

const LIVE: u8 = 1;
/// The walk has passed the value, and found no use yet.
const PASSED: u8 = 2;

/// Keeps only the instructions that have an effect, and those that they depend on.
pub fn remove_dead_code(function: &mut Function) {
    let mut states = vec![0; function.value_count() + 1];
    // Walking backward meets most users before what they use. The rest wait here.
    let mut late = Vec::new();
    let mut suspects = Vec::new();
    for block in function.block_ids().rev() {
        let (states, mut suspect) = (&mut states[..], false);
        for &value in function[block].insts.iter().rev() {
            if states[value.index()] != LIVE && !function.has_effects(value) {
                (states[value.index()], suspect) = (PASSED, true);
                continue;
            }
            function.for_each_padded_arg(value, |arg| {
                if std::mem::replace(&mut states[arg], LIVE) == PASSED {
                    late.push(Value(arg as u32));
                }
            });
        }
        suspects.extend(suspect.then_some(block));
    }
    while let Some(value) = late.pop() {
        let args = function.args(value).iter();
        late.extend(args.filter(|arg| std::mem::replace(&mut states[arg.index()], LIVE) == PASSED));
    }
    for block in suspects {
        function[block].insts.retain(|value| states[value.index()] != PASSED);
    }
}
