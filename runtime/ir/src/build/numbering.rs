//! The hash table behind value numbering.

use crate::{Function, Inst, Value};

/// Finds the latest instruction that computes the same thing. It holds only ids, and reads the rest from the arena.
pub(super) struct Numbering {
    slots: Vec<Value>,
    used: usize,
}

impl Numbering {
    pub fn new(expected: usize) -> Numbering {
        Numbering { slots: vec![Value::NONE; (expected * 2).max(64).next_power_of_two()], used: 0 }
    }

    /// The slot of the instruction that equals `inst`, with that instruction; or the free slot where it would go.
    #[inline(always)]
    pub fn find(&self, function: &Function, inst: &Inst, args: &[Value]) -> (usize, Option<Value>) {
        const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
        let seed = (u64::from(inst.op.0) << 32 | u64::from(inst.ty.key())) ^ inst.payload.rotate_left(7);
        let mix = |hash: u64, arg: &Value| (hash.rotate_left(23) ^ u64::from(arg.0)).wrapping_mul(MIX);
        let short = inst.count <= 3;
        let seed = seed.wrapping_mul(MIX);
        let hash = if short { inst.inline.iter().fold(seed, mix) } else { args.iter().fold(seed, mix) };
        let mask = self.slots.len() - 1;
        let mut slot = (hash >> 32) as usize & mask;
        while let Some(value) = self.slots[slot].some() {
            let other = &function[value];
            if other.op == inst.op
                && other.ty == inst.ty
                && other.payload == inst.payload
                && if short { other.inline == inst.inline } else { function.args(value) == args }
            {
                return (slot, Some(value));
            }
            slot = (slot + 1) & mask;
        }
        (slot, None)
    }

    /// Fills a slot that `find` has just given.
    #[inline]
    pub fn set(&mut self, function: &Function, slot: usize, value: Value) {
        self.used += usize::from(self.slots[slot] == Value::NONE);
        self.slots[slot] = value;
        if self.used * 2 > self.slots.len() {
            self.grow(function);
        }
    }

    #[cold]
    fn grow(&mut self, function: &Function) {
        let larger = vec![Value::NONE; self.slots.len() * 4];
        for value in std::mem::replace(&mut self.slots, larger).into_iter().filter_map(Value::some) {
            let (slot, _) = self.find(function, &function[value], function.args(value));
            self.slots[slot] = value;
        }
    }
}
