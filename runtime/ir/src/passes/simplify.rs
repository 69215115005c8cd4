//! Folding, value numbering, dead code and the clean-up of blocks, in as few rounds as they take.

use super::clean_blocks::clean_blocks;
use super::offsets::separate_constant;
use super::{Context, remove_dead_code};
use crate::edges::resolve;
use crate::{Builder, Function, Initializer, Op, Rewrite, Value, rewrite};

/// Each round uncovers less. This bounds the time that a chain of loops which simplify one another can take.
const MOST_ROUNDS: usize = 4;

/// Folds and numbers every instruction, follows constant branches, and removes what is then dead.
///
/// It never duplicates a block, nor threads one branch through another.
pub fn simplify(context: &Context, function: &mut Function) {
    for _ in 0..MOST_ROUNDS {
        rewrite(function, Rewrite { prune_branches: true, ..Rewrite::default() }, |b, value| match b[value].op {
            Op::LOAD => constant_load(context, b, value),
            Op::PTRADD => separate_constant(b, value),
            Op::STORE if b[b.arg(value, 1)].op == Op::UNDEF && b[value].access().is_simple() => Some(b.arg(value, 1)),
            Op::BR_IF => {
                if let Some((condition, 1)) = b.made_with(Op::XOR, b.arg(value, 0)) {
                    let block = b.block();
                    b.set_args(value, &[condition]);
                    b[block].succs.swap(0, 1);
                }
                None
            }
            _ => None,
        });
        remove_dead_code(function);
        if clean_blocks(function) {
            remove_dead_code(function);
        }
        if !forward_steady_phis(function) {
            function.settled = vec![true; function.value_count()];
            break;
        }
    }
}

/// Reads a scalar at a constant place in a constant variable.
fn constant_load(context: &Context, b: &mut Builder, load: Value) -> Option<Value> {
    let (address, ty) = (b.arg(load, 0), b.ty(load));
    let (base, offset) = b.made_with(Op::PTRADD, address).unwrap_or((address, 0));
    if b[base].op != Op::GLOBAL_ADDRESS || !ty.fits_u64() || !b[load].access().is_simple() {
        return None;
    }
    let symbol = b[base].symbol();
    let variable = context.module.variable(symbol).filter(|variable| variable.constant)?;
    let end = offset.checked_add(ty.bytes().into()).filter(|&end| end <= variable.bytes)?;
    let bits = match &variable.initializer {
        _ if context.module[symbol].linkage == crate::Linkage::Weak || b[load].access().bytes != ty.bytes() => {
            return None;
        }
        Initializer::Zero => 0,
        Initializer::Data(bytes, relocations) if relocations.is_empty() => {
            bytes[offset as usize..end as usize].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
        }
        _ => return None,
    };
    Some(b.constant(ty, bits))
}

/// Replaces the phis that a loop never changes. A rewrite meets them before it has seen the back edge.
fn forward_steady_phis(function: &mut Function) -> bool {
    let mut forward = Vec::new();
    // Inner loops first, since their phis feed those of the loops around them.
    for block in function.block_ids().rev().filter(|&block| !function[block].preds.is_empty()) {
        for &phi in function.phis(block) {
            let mut others = function.args(phi).iter().map(|&arg| resolve(&mut forward, arg)).filter(|&arg| arg != phi);
            if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
                forward.resize(function.value_count(), Value::NONE);
                forward[phi.index()] = only;
            }
        }
    }
    if forward.is_empty() {
        return false;
    }
    function.forward_operands(&mut forward);
    function.blocks.iter_mut().for_each(|block| block.insts.retain(|value| forward[value.index()] == Value::NONE));
    true
}
