//! Removes the instructions that nothing needs, cycles of phis among them.

use crate::Function;

/// Keeps only the instructions that have an effect, and those that they depend on.
pub fn remove_dead_code(function: &mut Function) {
    let mut live = vec![false; function.value_count()];
    let mut seen = vec![false; function.value_count()];
    // Walking backward meets most users before what they use. The rest wait here.
    let mut late = Vec::new();
    for &value in function.blocks.iter().rev().flat_map(|block| block.insts.iter().rev()) {
        seen[value.index()] = true;
        if live[value.index()] || function.has_effects(value) {
            live[value.index()] = true;
            for &arg in function.args(value) {
                if !std::mem::replace(&mut live[arg.index()], true) && seen[arg.index()] {
                    late.push(arg);
                }
            }
        }
    }
    while let Some(value) = late.pop() {
        late.extend(function.args(value).iter().filter(|arg| !std::mem::replace(&mut live[arg.index()], true)));
    }
    for block in &mut function.blocks {
        block.insts.retain(|value| live[value.index()]);
    }
}
