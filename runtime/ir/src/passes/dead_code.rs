//! Removes the instructions that nothing needs, cycles of phis among them.

use crate::Function;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Live,
    /// The walk has passed it, and found no use yet.
    Passed,
}

/// Keeps only the instructions that have an effect, and those that they depend on.
pub fn remove_dead_code(function: &mut Function) {
    let mut states = vec![State::Unseen; function.value_count()];
    // Walking backward meets most users before what they use. The rest wait here.
    let mut late = Vec::new();
    let mut suspects = Vec::new();
    for block in function.block_ids().rev() {
        let mut suspect = false;
        for &value in function[block].insts.iter().rev() {
            if states[value.index()] != State::Live && !function.has_effects(value) {
                (states[value.index()], suspect) = (State::Passed, true);
                continue;
            }
            for &arg in function.args(value) {
                if std::mem::replace(&mut states[arg.index()], State::Live) == State::Passed {
                    late.push(arg);
                }
            }
        }
        suspects.extend(suspect.then_some(block));
    }
    while let Some(value) = late.pop() {
        let args = function.args(value).iter();
        late.extend(args.filter(|arg| std::mem::replace(&mut states[arg.index()], State::Live) == State::Passed));
    }
    for block in suspects {
        function[block].insts.retain(|value| states[value.index()] != State::Passed);
    }
}
