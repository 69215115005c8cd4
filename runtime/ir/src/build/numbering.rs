//! The hash table behind value numbering.

use crate::{Function, Inst, Value};

/// Finds the latest instruction that computes the same thing. It holds only ids, and reads the rest from the arena.
#[derive(Clone, Debug)]
pub(crate) struct Numbering {
    slots: Vec<Value>,
    used: usize,
}

impl Default for Numbering {
    fn default() -> Numbering {
        Numbering::new(0)
    }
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

    /// Fills a slot that `find` has just given. Returns whether the table must now be [`Numbering::grown`].
    #[inline]
    #[must_use]
    pub fn set(&mut self, slot: usize, value: Value) -> bool {
        self.used += usize::from(std::mem::replace(&mut self.slots[slot], value) == Value::NONE);
        self.used * 2 > self.slots.len()
    }

    #[cold]
    pub fn grown(&self, function: &Function) -> Numbering {
        let mut larger = Numbering { slots: vec![Value::NONE; self.slots.len() * 4], used: self.used };
        for value in self.slots.iter().filter_map(|value| value.some()) {
            let (slot, _) = larger.find(function, &function[value], function.args(value));
            larger.slots[slot] = value;
        }
        larger
    }
}
