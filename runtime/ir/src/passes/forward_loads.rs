//! Replaces a load by what was last loaded from its address or stored there, and drops stores that are overwritten.

use super::Context;
use crate::analysis::{Aliasing, Regions, SYNCHRONISES};
use crate::{Block, DomTree, Function, LoopForest, Op, Traits, Value};

/// The most accesses that are remembered, which keeps the time linear.
const MOST_FACTS: usize = 48;

/// What some bytes are known to hold.
#[derive(Clone, Copy)]
struct Fact {
    access: Value,
    block: Block,
    base: Value,
    offset: i64,
    bytes: i64,
    regions: Regions,
    contents: Value,
    /// It is a store that nothing can have seen yet.
    unseen: bool,
}

impl Fact {
    fn may_overlap(&self, other: &Fact) -> bool {
        let gap = other.offset.wrapping_sub(self.offset);
        self.regions & other.regions != 0 && (self.base != other.base || (-other.bytes < gap && gap < self.bytes))
    }

    fn is_at(&self, other: &Fact) -> bool {
        (self.base, self.offset, self.bytes) == (other.base, other.offset, other.bytes)
    }
}

/// Returns whether it removed an access.
pub fn forward_loads(context: &Context, function: &mut Function) -> bool {
    let dominators = DomTree::new(function);
    let loops = LoopForest::new(function, &dominators);
    let aliasing = Aliasing::new(context, function);
    let in_loops = aliasing.changed_in_loops(function, context.target, &loops);
    let (mut facts, mut forward) = (Vec::<Fact>::new(), vec![Value::NONE; function.value_count()]);
    // Every block that lies between two others comes between them in this order, or is in a loop that starts there.
    for &block in dominators.preorder() {
        let around =
            loops.of(block).filter(|&this| loops.header(this) == block).map_or(0, |this| in_loops[this.index()]);
        facts.retain_mut(|fact| {
            fact.unseen = false;
            loops.is_reducible() && dominators.dominates(fact.block, block) && survives(fact, around)
        });
        for &value in &function[block].insts {
            let (op, access) = (function[value].op, function[value].access());
            if !matches!(op, Op::LOAD | Op::STORE) || !access.is_simple() {
                if function.info(value).traits.intersects(Traits::IMPURE) {
                    let changed = aliasing.changed(function, context.target, value);
                    facts.retain(|fact| survives(fact, changed));
                    facts.iter_mut().for_each(|fact| fact.unseen = false);
                }
                continue;
            }
            let address = function.arg(value, 0);
            let (base, offset) = function.made_with(Op::PTRADD, address).unwrap_or((address, 0));
            let new = Fact {
                access: value,
                block,
                base,
                offset: function.ty(address).signed(offset),
                bytes: access.bytes.into(),
                regions: aliasing.touched(function, context.target, value),
                contents: if op == Op::LOAD { value } else { function.arg(value, 1) },
                unseen: op == Op::STORE,
            };
            if op == Op::STORE {
                for dead in facts.iter().filter(|fact| fact.unseen && fact.is_at(&new)) {
                    forward[dead.access.index()] = value;
                }
                facts.retain(|fact| !fact.may_overlap(&new));
            } else if let Some(fact) =
                facts.iter().find(|it| it.is_at(&new) && function.ty(it.contents) == function.ty(value))
            {
                forward[value.index()] = fact.contents;
                continue;
            } else {
                facts.iter_mut().for_each(|fact| fact.unseen &= !fact.may_overlap(&new));
            }
            if facts.len() == MOST_FACTS {
                facts.remove(0);
            }
            facts.push(new);
        }
    }
    let changed = forward.iter().any(|&to| to != Value::NONE);
    function.blocks.iter_mut().for_each(|block| block.insts.retain(|value| forward[value.index()] == Value::NONE));
    function.forward_operands(&mut forward);
    changed
}

fn survives(fact: &Fact, changed: Regions) -> bool {
    (fact.regions | SYNCHRONISES) & changed == 0
}
