//! The body of a function: an arena of instructions, and blocks that list them.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::build::Numbering;
use crate::{Block, Extension, Flags, Inst, Known, Op, OpInfo, Operations, Symbol, Traits, Type, Value};

/// A basic block.
#[derive(Clone, Default, Debug)]
pub struct BlockData {
    /// Phis first, the terminator last.
    pub insts: Vec<Value>,
    /// Each once. The operands of a phi are parallel to these.
    pub preds: SmallVec<[Block; 4]>,
    /// None, the target of `br`, or the two different targets of `br_if`: if true, if false.
    pub succs: SmallVec<[Block; 2]>,
}

/// A parameter, or a piece of one: a member of an aggregate, or once types are lowered an element of a vector.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// Its `argument` instruction.
    pub value: Value,
    /// An index into [`Header::params`](crate::Header::params).
    pub param: u32,
    /// Its byte offset within the parameter.
    pub offset: u32,
    /// Its width in the source. Once types are lowered the value may be wider.
    pub bits: u32,
    /// What a wider value has in its upper bits.
    pub extension: Extension,
}

/// The memory of an `alloca`.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Its size. A slot whose `alloca` has no use takes no room, whatever this says.
    pub bytes: u32,
    /// Its alignment.
    pub align: u32,
}

/// Whether denormal floats are flushed to zero, which constant folding must respect.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Denormals {
    /// In `f32`.
    pub flush_f32: bool,
    /// In the other formats.
    pub flush_others: bool,
}

/// The code of a function, in SSA form. Index it by a [`Value`] or a [`Block`].
#[derive(Clone, Default, Debug)]
pub struct Function {
    pub(crate) insts: Vec<Inst>,
    pub(crate) known: Vec<Known>,
    pub(crate) pool: Vec<Value>,
    leaves: Numbering,
    /// The blocks. The first is the entry, which has no predecessor.
    pub blocks: Vec<BlockData>,
    /// The pieces of the parameters, in order.
    pub arguments: Vec<Argument>,
    /// The frame's slots.
    pub slots: Vec<Slot>,
    /// The operations that it may use.
    pub operations: Operations,
    /// From its attributes.
    pub denormals: Denormals,
    /// Bit `n` is set if an operation numbered `n` modulo 1024 was ever made.
    made: [u64; 16],
    /// The values that have been folded with all that is known of their operands, and of which no more is known since.
    pub(crate) settled: Vec<bool>,
}

/// How many values one step may add beyond its input's size, so that a small file cannot take all memory.
pub(crate) const MOST_GROWTH: usize = 1 << 22;

impl Function {
    /// The entry block.
    pub const ENTRY: Block = Block(0);

    /// A function with no blocks.
    pub fn new(operations: Operations) -> Function {
        Function { operations, ..Function::default() }
    }

    /// The size of a table that is indexed by values.
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    /// Every block.
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    /// Every instruction that is in a block.
    #[inline]
    pub fn placed(&self) -> impl Iterator<Item = Value> {
        // `flat_map` would take twice the time for each.
        let (mut blocks, mut insts) = (self.blocks.iter(), [].iter());
        std::iter::from_fn(move || {
            loop {
                match insts.next() {
                    Some(&value) => return Some(value),
                    None => insts = blocks.next()?.insts.iter(),
                }
            }
        })
    }

    /// The block of each value: `Block::NONE` for leaves, and for instructions that were removed.
    pub fn placement(&self) -> Vec<Block> {
        let mut placement = vec![Block::NONE; self.insts.len()];
        for block in self.block_ids() {
            self[block].insts.iter().for_each(|value| placement[value.index()] = block);
        }
        placement
    }

    /// How often each value is an operand of an instruction in a block.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.insts.len() + 1];
        self.placed().for_each(|value| self.for_each_padded_arg(value, |arg| counts[arg] += 1));
        counts.pop();
        counts
    }

    /// Visits the index of each operand, and perhaps [`Self::value_count`] a few times, for which tables need a spare
    /// entry. Most instructions then take the same number of visits, so the host mispredicts no branch.
    #[inline(always)]
    pub fn for_each_padded_arg(&self, value: Value, mut visit: impl FnMut(usize)) {
        let (inst, spare) = (&self[value], self.insts.len());
        if inst.count <= 3 {
            inst.inline.iter().for_each(|arg| visit(arg.index().min(spare)));
        } else {
            self.args(value).iter().for_each(|arg| visit(arg.index()));
        }
    }

    /// False only if there is no `op` in the function. It takes no time, so a pass asks this before it looks.
    #[inline]
    pub fn may_contain(&self, op: Op) -> bool {
        self.made[usize::from(op.0 >> 6) & 15] >> (op.0 & 63) & 1 != 0
    }

    /// The operands of an instruction.
    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        let inst = &self.insts[value.index()];
        match inst.inline.get(..inst.count as usize) {
            Some(args) => args,
            None => &self.pool[inst.inline[0].index()..][..inst.count as usize],
        }
    }

    /// The operands of an instruction, to change.
    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = &mut self.insts[value.index()];
        match inst.count {
            0..=3 => &mut inst.inline[..inst.count as usize],
            _ => &mut self.pool[inst.inline[0].index()..][..inst.count as usize],
        }
    }

    /// One operand of an instruction.
    #[inline(always)]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        let inst = &self[value];
        debug_assert!(index < inst.count as usize);
        if inst.count <= 3 { inst.inline[index] } else { self.args(value)[index] }
    }

    /// Gives an instruction other operands.
    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        if args.len() > 3 && args.len() <= self[value].count as usize {
            self[value].count = args.len() as u32;
            self.args_mut(value).copy_from_slice(args);
        } else {
            let inline = self.store_args(args);
            (self[value].count, self[value].inline) = (args.len() as u32, inline);
        }
    }

    /// Makes an instruction do something else.
    pub fn set_op(&mut self, value: Value, op: Op) {
        self.note(op);
        self[value].op = op;
    }

    #[inline]
    fn note(&mut self, op: Op) {
        self.made[usize::from(op.0 >> 6) & 15] |= 1 << (op.0 & 63);
    }

    #[inline(always)]
    fn store_args(&mut self, args: &[Value]) -> [Value; 3] {
        const NONE: Value = Value::NONE;
        match *args {
            [] => [NONE; 3],
            [a] => [a, NONE, NONE],
            [a, b] => [a, b, NONE],
            [a, b, c] => [a, b, c],
            _ => {
                self.pool.extend_from_slice(args);
                [Value((self.pool.len() - args.len()) as u32), NONE, NONE]
            }
        }
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    /// What the definitions say about an instruction's operation.
    #[inline]
    pub fn info(&self, value: Value) -> &'static OpInfo {
        self.operations.info(self[value].op)
    }

    /// Whether a value is a constant, undef, an argument or the address of a global or a slot: one in no block.
    #[inline]
    pub fn is_leaf(&self, value: Value) -> bool {
        matches!(self[value].op, Op::CONSTANT | Op::UNDEF | Op::ARGUMENT | Op::GLOBAL_ADDRESS | Op::ALLOCA)
    }

    /// Whether an instruction must stay even if its result has no use.
    #[inline]
    pub fn has_effects(&self, value: Value) -> bool {
        self.info(value).traits.intersects(Traits::WRITES_MEMORY | Traits::SIDE_EFFECTS)
            || (self[value].op == Op::LOAD && !self[value].access().is_simple())
    }

    /// The bits of a constant, zero-extended.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<u64> {
        let inst = &self[value];
        (inst.op == Op::CONSTANT).then_some(inst.payload)
    }

    /// The operands of `value`, if `op` made it.
    #[inline]
    pub(crate) fn made_by(&self, op: Op, value: Value) -> Option<[Value; 3]> {
        let inst = &self[value];
        (inst.op == op).then_some(inst.inline)
    }

    /// The operands of `value`, if `op` made it of something and a constant.
    #[inline]
    pub(crate) fn made_with(&self, op: Op, value: Value) -> Option<(Value, u64)> {
        let [x, y, _] = self.made_by(op, value)?;
        Some((x, self.as_constant(y)?))
    }

    /// What is known of a value's bits.
    #[inline]
    pub fn known(&self, value: Value) -> Known {
        self.known[value.index()]
    }

    /// Adds to what is known of a value's bits. The next rewrite carries it on to the value's users.
    pub fn assume(&mut self, value: Value, known: Known) {
        let all = self.known(value).both(known);
        if std::mem::replace(&mut self.known[value.index()], all) != all {
            self.unsettle(value);
        }
    }

    #[inline]
    pub(crate) fn unsettle(&mut self, value: Value) {
        if let Some(settled) = self.settled.get_mut(value.index()) {
            *settled = false;
        }
    }

    /// Makes an instruction as it is given, in no block yet. [`Builder`](crate::Builder) folds as it makes them.
    #[inline(always)]
    pub fn create(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags, payload: u64, source: u32) -> Value {
        let inline = self.store_args(args);
        self.push(Inst { op, flags, ty, count: args.len() as u32, inline, source, payload }, Known::NOTHING)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, inst: Inst, known: Known) -> Value {
        self.note(inst.op);
        self.insts.push(inst);
        self.known.push(known);
        Value(self.insts.len() as u32 - 1)
    }

    /// Makes an instruction with no flags or payload at the end of a block, and gives it the block's position.
    pub fn append(&mut self, block: Block, op: Op, ty: Type, args: &[Value]) -> Value {
        let source = self[block].insts.last().map_or(0, |&last| self[last].source);
        let value = self.create(op, ty, args, Flags::empty(), 0, source);
        self[block].insts.push(value);
        value
    }

    /// Makes an instruction like another, in no block yet.
    pub(crate) fn duplicate(&mut self, value: Value) -> Value {
        let (inst, args) = (self[value], crate::edges::Values::from_slice(self.args(value)));
        let copy = self.create(inst.op, inst.ty, &args, inst.flags, inst.payload, inst.source);
        self.known[copy.index()] = self.known(value);
        copy
    }

    pub(crate) fn leaf(&mut self, op: Op, ty: Type, payload: u64) -> Value {
        let inst = Inst { op, flags: Flags::empty(), ty, count: 0, inline: [Value::NONE; 3], source: 0, payload };
        match self.leaves.find(self, &inst, &[]) {
            (_, Some(equal)) => equal,
            (slot, None) => self.new_leaf(inst, slot),
        }
    }

    #[inline(never)]
    fn new_leaf(&mut self, inst: Inst, slot: usize) -> Value {
        let known = if inst.op == Op::CONSTANT { Known::constant(inst.ty, inst.payload) } else { Known::NOTHING };
        let value = self.push(inst, known);
        if self.leaves.set(slot, value) {
            self.leaves = self.leaves.grown(self);
        }
        value
    }

    /// The one constant with these bits, of a scalar type of at most 64 bits. Bits beyond the type are dropped.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        debug_assert!(ty.fits_u64());
        self.leaf(Op::CONSTANT, ty, bits & ty.mask())
    }

    /// The one undefined value of a type. Poison is read as this too.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.leaf(Op::UNDEF, ty, 0)
    }

    /// The address of a function or global variable.
    pub fn global_address(&mut self, ty: Type, symbol: Symbol) -> Value {
        self.leaf(Op::GLOBAL_ADDRESS, ty, symbol.0.into())
    }

    /// The address of a new slot.
    pub fn alloca(&mut self, ty: Type, slot: Slot, source: u32) -> Value {
        self.slots.push(slot);
        let value = self.create(Op::ALLOCA, ty, &[], Flags::empty(), self.slots.len() as u64 - 1, source);
        self.assume(value, Known::multiple_of(slot.align.into()));
        value
    }

    /// A measure of the memory that it takes, in values.
    pub(crate) fn weight(&self) -> usize {
        self.insts.len() + self.pool.len() / 16
    }

    pub(crate) fn reserve(&mut self, values: usize) {
        self.insts.reserve(values);
        self.known.reserve(values);
    }
}

macro_rules! index {
    ($id:ty, $field:ident, $output:ty) => {
        impl Index<$id> for Function {
            type Output = $output;

            #[inline]
            fn index(&self, id: $id) -> &$output {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Function {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $output {
                &mut self.$field[id.index()]
            }
        }
    };
}

index!(Value, insts, Inst);
index!(Block, blocks, BlockData);
