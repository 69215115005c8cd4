//! Hash-consed values, and the types and records that they refer to.
//!
//! Equal values have equal ids, so comparing is free and a result computed for one use serves all.
//! Each node knows which variables it may contain, so a substitution never enters what it cannot change.

mod interner;
mod layout;
mod op;
mod record;
mod text;
mod types;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

pub use layout::{Field, Layout, Layouts};
pub use op::{BANGS, Bang, MANY, Op};
pub use record::{Check, Origin, OriginId, Parameter, RecordId, RecordTable, Signature};
pub use types::{Shape, Ty, Types};

use crate::limits::ELEMENTS_PER_STEP;

/// A value. The low bit says whether a substitution might change it, and the rest is its node's index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Val(u32);

/// An identifier, which is held as a string value.
pub type Name = Val;

impl Val {
    pub const UNSET: Val = Val(0);
    pub const FALSE: Val = Val(2);
    pub const TRUE: Val = Val(4);
    const FIRST_SMALL_INT: u32 = 3;
    const SMALL_INTS: u32 = 257;

    pub fn bit(bit: bool) -> Val {
        if bit { Val::TRUE } else { Val::FALSE }
    }

    pub fn is_open(self) -> bool {
        self.0 & 1 != 0
    }

    fn index(self) -> usize {
        (self.0 >> 1) as usize
    }
}

/// A summary of what a value waits for. Each variable has one bit, which it shares with others.
pub type Needs = u32;

/// Folds under any substitution: `!and(0, x)`.
pub const NEEDS_VISIT: Needs = 1;
/// Folds when its record is completed: a lookup by name.
pub const NEEDS_COMPLETION: Needs = 2;
/// Fields, loop variables and anonymous names.
pub const NEEDS_PLAIN_VARIABLE: Needs = 0xff << 2;
pub const NEEDS_PARAMETER: Needs = !0 << 10;
pub const NEEDS_VARIABLE: Needs = NEEDS_PLAIN_VARIABLE | NEEDS_PARAMETER;

pub struct Node {
    pub op: Op,
    /// Holds no operation and no variable, though it may hold `?`.
    pub is_concrete: bool,
    pub depth: u16,
    /// How many parts it has when it is written out in full. A string has one for each 16 bytes.
    pub size: u32,
    pub ty: Ty,
    pub needs: Needs,
    /// Operands, a range of `Store::operands`, or a range of `Store::text` and the name's bit of `Needs`.
    pub operands: [Val; 3],
    /// Where in the source this was first written. It is no part of the value's identity.
    pub written_at: u32,
    /// The substitution that last visited this node. A string keeps its slot hint here.
    pub stamp: u32,
    /// What that substitution made of it. A string keeps the def of that name here.
    pub result: Val,
}

pub struct Store {
    nodes: Vec<Node>,
    operands: Vec<Val>,
    text: text::Arenas,
    interned: interner::Interner,
    variables: u32,
    pub types: Types,
    pub layouts: Layouts,
    pub records: RecordTable,
    /// The work so far, which the evaluator limits.
    pub steps: usize,
}

fn hash(key: impl std::hash::Hash) -> u32 {
    // Linear probing suffers from the patterns that this hasher leaves between similar keys.
    let rough = FxBuildHasher.hash_one(key);
    ((rough ^ rough >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Store {
    pub fn new() -> Self {
        let mut store = Store {
            nodes: Vec::new(),
            operands: Vec::new(),
            text: text::Arenas::default(),
            interned: interner::Interner::new(),
            variables: 0,
            types: Types::new(),
            layouts: Layouts::new(),
            records: RecordTable::new(),
            steps: 0,
        };
        store.leaf(Op::Unset, Ty::NONE, 0);
        store.leaf(Op::Bit, Ty::BIT, 0);
        store.leaf(Op::Bit, Ty::BIT, 1);
        for n in 0..Val::SMALL_INTS {
            store.leaf(Op::Int, Ty::INT, n.into());
        }
        store
    }

    pub fn node(&self, value: Val) -> &Node {
        &self.nodes[value.index()]
    }

    pub fn node_mut(&mut self, value: Val) -> &mut Node {
        &mut self.nodes[value.index()]
    }

    pub fn op(&self, value: Val) -> Op {
        self.node(value).op
    }

    pub fn ty(&self, value: Val) -> Ty {
        self.node(value).ty
    }

    fn find(&self, hash: u32, is_equal: impl Fn(&Node) -> bool) -> Option<Val> {
        self.interned.find(hash, |value| is_equal(self.node(value)))
    }

    fn insert(&mut self, hash: u32, node: Node) -> Val {
        let value = self.push(node);
        self.interned.insert(hash, value);
        value
    }

    fn push(&mut self, node: Node) -> Val {
        let value = Val((self.nodes.len() as u32) << 1 | u32::from(node.needs != 0));
        self.nodes.push(node);
        value
    }

    fn leaf(&mut self, op: Op, ty: Ty, payload: u64) -> Val {
        let (operands, hash) = ([Val(payload as u32), Val((payload >> 32) as u32), Val(0)], hash((op, ty, payload)));
        self.find(hash, |node| node.op == op && node.ty == ty && node.operands == operands)
            .unwrap_or_else(|| self.insert(hash, Node::leaf(op, ty, operands)))
    }

    pub fn int(&mut self, n: i64) -> Val {
        if (0..i64::from(Val::SMALL_INTS)).contains(&n) {
            return Val((Val::FIRST_SMALL_INT + n as u32) << 1);
        }
        self.leaf(Op::Int, Ty::INT, n as u64)
    }

    /// A record that has all its superclasses, as a value.
    pub fn def(&mut self, id: RecordId) -> Val {
        if self.records[id].value == Val::UNSET {
            self.records[id].value = self.push(Node::leaf(Op::Def, self.record_type(id), [Val(id.0), Val(0), Val(0)]));
        }
        self.records[id].value
    }

    pub fn type_operand(&mut self, ty: Ty) -> Val {
        self.leaf(Op::Type, ty, 0)
    }

    /// The bit of `Needs` for the variables called `name`. Neighbours get different bits.
    #[inline]
    pub fn variable_bit(&mut self, name: Name) -> Needs {
        match self.node(name).operands[2].0 {
            0 => self.choose_variable_bit(name),
            bit => bit,
        }
    }

    #[cold]
    fn choose_variable_bit(&mut self, name: Name) -> Needs {
        let class = if self.text(name).contains(':') { NEEDS_PARAMETER } else { NEEDS_PLAIN_VARIABLE };
        self.variables += 1;
        let bit = 1 << (class.trailing_zeros() + self.variables % class.count_ones());
        self.node_mut(name).operands[2] = Val(bit);
        bit
    }

    fn slot_hint(&self, name: Name) -> Option<usize> {
        (self.node(name).stamp as usize).checked_sub(1)
    }

    fn set_slot_hint(&mut self, name: Name, slot: usize) {
        self.node_mut(name).stamp = slot as u32 + 1;
    }

    pub fn variable(&mut self, name: Name, ty: Ty) -> Val {
        self.operation(Op::Variable, ty, [name, Val::UNSET, Val::UNSET], 0)
    }

    /// An operation, left as it is. Operands that it does not have are `?`.
    pub fn operation(&mut self, op: Op, ty: Ty, operands: [Val; 3], written_at: u32) -> Val {
        let [a, b, c] = operands;
        let hash = hash((op as u64 | u64::from(ty.0) << 32, u64::from(a.0) << 32 | u64::from(b.0), c.0));
        if let Some(value) = self.find(hash, |node| node.operands == operands && node.op == op && node.ty == ty) {
            return value;
        }
        let mut node = self.parent(op, ty, &operands, written_at);
        node.operands = operands;
        match op {
            Op::Variable | Op::AnonymousName => node.needs = self.variable_bit(a),
            Op::Foreach | Op::Filter => node.needs = self.node(b).needs | self.needs_outside(c, &mut vec![a]),
            Op::Exists | Op::Instances => node.needs |= NEEDS_COMPLETION,
            Op::Cast if self.ty(a) == Ty::STRING && self.types.is_record(ty) => node.needs |= NEEDS_COMPLETION,
            Op::And | Op::Or if self.decides(op, a).is_some() => node.needs |= NEEDS_VISIT,
            _ => {}
        }
        self.insert(hash, node)
    }

    pub fn sequence(&mut self, op: Op, ty: Ty, items: &[Val], written_at: u32) -> Val {
        self.steps += items.len() / ELEMENTS_PER_STEP;
        let hash = hash((op as u64 | u64::from(ty.0) << 32, Items(items)));
        if let Some(value) =
            self.find(hash, |node| node.op == op && node.ty == ty && self.operands[node.range()] == *items)
        {
            return value;
        }
        let mut node = self.parent(op, ty, items, written_at);
        node.operands = [Val(self.operands.len() as u32), Val(items.len() as u32), Val(0)];
        if let (Op::Foldl, &[start, list, total, item, body]) = (op, items) {
            node.needs =
                self.node(start).needs | self.node(list).needs | self.needs_outside(body, &mut vec![total, item]);
        }
        self.operands.extend_from_slice(items);
        self.insert(hash, node)
    }

    pub fn bits(&mut self, bits: &[Val]) -> Val {
        let ty = self.types.bits(bits.len());
        self.sequence(Op::Bits, ty, bits, 0)
    }

    fn parent(&self, op: Op, ty: Ty, children: &[Val], written_at: u32) -> Node {
        let mut node = Node { written_at, ..Node::leaf(op, ty, [Val::UNSET; 3]) };
        // LLVM lets a def keep a `!cond` that is stuck on `?`.
        node.is_concrete = matches!(op, Op::Bits | Op::List | Op::Dag | Op::Cond);
        for &child in children {
            let child = self.node(child);
            node.is_concrete &= child.is_concrete;
            node.needs |= child.needs;
            node.size = node.size.saturating_add(child.size);
            node.depth = node.depth.max(child.depth.saturating_add(1));
        }
        node
    }

    /// What `value` needs, apart from the variables that enclosing operators have `bound`.
    fn needs_outside(&mut self, value: Val, bound: &mut Vec<Name>) -> Needs {
        self.steps += 1;
        let bound_bits = bound.iter().fold(0, |bits, &name| bits | self.variable_bit(name));
        let &Node { op, needs, operands, .. } = self.node(value);
        if needs & bound_bits == 0 || op == Op::AnonymousName {
            return needs;
        }
        if op == Op::Variable {
            return if bound.contains(&operands[0]) { 0 } else { needs };
        }
        let children = smallvec::SmallVec::<[Val; 8]>::from_slice(self.children(value));
        let (free, names, scoped) = match op {
            Op::Foreach | Op::Filter => (&children[1..2], &children[..1], &children[2..]),
            Op::Foldl => (&children[..2], &children[2..4], &children[4..]),
            _ => (&children[..], &[][..], &[][..]),
        };
        let outer = bound.len();
        let mut needs = free.iter().fold(needs & !NEEDS_VARIABLE, |all, &child| all | self.needs_outside(child, bound));
        bound.extend_from_slice(names);
        needs = scoped.iter().fold(needs, |all, &child| all | self.needs_outside(child, bound));
        bound.truncate(outer);
        needs
    }

    /// The result of `!and` or `!or`, if its first operand settles it.
    pub fn decides(&self, op: Op, first: Val) -> Option<i64> {
        self.to_int(first).filter(|&n| n == if op == Op::And { 0 } else { -1 })
    }

    /// The work of a pass over all the parts of these values.
    pub fn steps_to_read(&self, values: &[Val]) -> usize {
        values.iter().map(|&value| self.node(value).size as usize).sum::<usize>() / ELEMENTS_PER_STEP
    }

    pub fn children(&self, value: Val) -> &[Val] {
        let node = self.node(value);
        match node.op {
            op if op.is_leaf() => &[],
            op if op.is_sequence() => &self.operands[node.range()],
            _ => &node.operands,
        }
    }

    /// The operands of a sequence.
    pub fn items(&self, value: Val) -> &[Val] {
        &self.operands[self.node(value).range()]
    }

    /// An operand of a sequence by its position in `Node::range`, for loops that add values as they go.
    pub fn operand_at(&self, position: usize) -> Val {
        self.operands[position]
    }

    pub fn as_list(&self, value: Val) -> Option<&[Val]> {
        (self.op(value) == Op::List).then(|| self.items(value))
    }

    pub fn as_dag(&self, value: Val) -> Option<&[Val]> {
        (self.op(value) == Op::Dag).then(|| self.items(value))
    }

    pub fn as_def(&self, value: Val) -> Option<RecordId> {
        let node = self.node(value);
        (node.op == Op::Def).then_some(RecordId(node.operands[0].0))
    }

    pub fn as_int(&self, value: Val) -> Option<i64> {
        let node = self.node(value);
        (node.op == Op::Int).then(|| node.payload())
    }

    /// The number that an int, a bit or known bits stand for.
    #[inline]
    pub fn to_int(&self, value: Val) -> Option<i64> {
        let node = self.node(value);
        match node.op {
            Op::Int | Op::Bit => Some(node.payload()),
            Op::Bits => self.bits_to_int(value),
            _ => None,
        }
    }

    fn bits_to_int(&self, bits: Val) -> Option<i64> {
        self.items(bits).iter().enumerate().try_fold(0, |n, (position, &bit)| match bit {
            Val::FALSE => Some(n),
            Val::TRUE => Some(n | 1i64.wrapping_shl(position as u32)),
            _ => None,
        })
    }
}

impl Node {
    fn leaf(op: Op, ty: Ty, operands: [Val; 3]) -> Node {
        let size = if matches!(op, Op::String | Op::Code) { 1 + operands[1].0 / 16 } else { 1 };
        Node {
            op,
            is_concrete: true,
            depth: 0,
            size,
            ty,
            needs: 0,
            operands,
            written_at: 0,
            stamp: 0,
            result: Val::UNSET,
        }
    }

    pub fn range(&self) -> std::ops::Range<usize> {
        let start = self.operands[0].0 as usize;
        start..start + self.operands[1].0 as usize
    }

    fn payload(&self) -> i64 {
        (u64::from(self.operands[1].0) << 32 | u64::from(self.operands[0].0)) as i64
    }
}

/// Hashes two operands at a time.
struct Items<'a>(&'a [Val]);

impl std::hash::Hash for Items<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let (pairs, rest) = self.0.as_chunks::<2>();
        state.write_usize(self.0.len());
        for [a, b] in pairs {
            state.write_u64(u64::from(a.0) << 32 | u64::from(b.0));
        }
        rest.iter().for_each(|last| state.write_u32(last.0));
    }
}
