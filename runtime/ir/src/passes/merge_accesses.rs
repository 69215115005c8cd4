//! Makes one wide access of several narrow ones to neighbouring addresses, within a block.

use smallvec::{SmallVec, smallvec};

use super::lower_types::{Packer, field, piece_at};
use super::{Context, remove_dead_code};
use crate::edges::Values;
use crate::{
    Access, Builder, Extension, Flags, Function, Op, Rewrite, Space, Traits, Type, Uniformity, Value, rewrite,
};

/// The most groups that are open at once, which keeps the time linear.
const MOST_GROUPS: usize = 16;
/// The most accesses in a group.
const LARGEST_GROUP: usize = 64;

/// A load or store at a constant distance from its group's base.
#[derive(Clone, Copy)]
struct Member {
    value: Value,
    /// Its place in its block.
    position: u32,
    offset: i64,
    bytes: u32,
}

impl Member {
    fn end(&self) -> i64 {
        self.offset + i64::from(self.bytes)
    }
}

/// Loads that can all move up to the first of them, or stores that can all move down to the last.
struct Group {
    op: Op,
    base: Value,
    /// What the accesses have in common: all but their size, alignment and extension.
    kind: Access,
    members: SmallVec<[Member; 2]>,
}

/// The access that replaces some members of a group.
struct Merged {
    offset: i64,
    access: Access,
    flags: Flags,
    /// The members still to be met, for stores; the words once they are loaded, for loads.
    waiting: usize,
    loaded: Values,
    /// In the order of their addresses.
    members: Vec<Member>,
}

/// Merges loads and stores, once types are lowered. It may also load unused words between the ones that are wanted.
pub fn merge_accesses(context: &Context, function: &mut Function) {
    let mut planner = Planner { context, function, uniform: Vec::new(), groups: Vec::new(), merged: Vec::new() };
    for block in &function.blocks {
        for (&value, position) in block.insts.iter().zip(0..) {
            if function.info(value).traits.intersects(Traits::IMPURE) {
                planner.visit(value, position);
            }
        }
        planner.close(|_| true);
    }
    let mut merged = planner.merged;
    if merged.is_empty() {
        return;
    }
    let mut plans = vec![u32::MAX; function.value_count()];
    for (plan, index) in merged.iter().zip(0..) {
        plan.members.iter().for_each(|member| plans[member.value.index()] = index);
    }
    rewrite(function, Rewrite { only_changes: true, ..Rewrite::default() }, |b, value| {
        let plan = merged.get_mut(plans[value.index()] as usize)?;
        Some(if b[value].op == Op::LOAD { plan.load(b, value) } else { plan.store(b, value) })
    });
    remove_dead_code(function);
}

struct Planner<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    uniform: Vec<Option<bool>>,
    groups: Vec<Group>,
    merged: Vec<Merged>,
}

impl Planner<'_> {
    /// Takes in an instruction that is not pure.
    fn visit(&mut self, value: Value, position: u32) {
        let (function, target) = (self.function, self.context.target);
        let (op, access) = (function[value].op, function[value].access());
        if !matches!(op, Op::LOAD | Op::STORE) || !access.is_simple() {
            return self.close(|group| !group.kind.unclobbered);
        }
        let (base, offset) = split_address(function, function.arg(value, 0));
        let member = Member { value, position, offset, bytes: access.bytes };
        let kind = Access { bytes: 0, align: 1, extension: Extension::None, ..access };
        // A load that joins a group passes every store since its first member, wherever that store's address is.
        self.close(|group| match group.op {
            _ if group.kind.unclobbered || !target.may_alias(group.kind.space, kind.space) => false,
            Op::LOAD => op == Op::STORE,
            _ if kind.invariant => false,
            _ => {
                (group.base, group.kind.space) != (base, kind.space)
                    || group.members.iter().any(|other| other.offset < member.end() && member.offset < other.end())
            }
        });
        if function.is_leaf(base) && function[base].op == Op::UNDEF {
            return;
        }
        match self.groups.iter().position(|group| (group.op, group.base, group.kind) == (op, base, kind)) {
            Some(found) if self.groups[found].members.len() < LARGEST_GROUP => {
                return self.groups[found].members.push(member);
            }
            Some(full) => self.plan(full),
            None if self.groups.len() == MOST_GROUPS => self.plan(0),
            None => {}
        }
        self.groups.push(Group { op, base, kind, members: smallvec![member] });
    }

    fn close(&mut self, must: impl Fn(&Group) -> bool) {
        for index in (0..self.groups.len()).rev() {
            if must(&self.groups[index]) {
                self.plan(index);
            }
        }
    }

    /// Closes a group, and covers it with the widest accesses that there are, from its lowest address up.
    fn plan(&mut self, index: usize) {
        let mut group = self.groups.remove(index);
        let Some(&space) = self.context.target.space(group.kind.space).filter(|_| group.members.len() > 1) else {
            return;
        };
        let function = self.function;
        group.members.sort_unstable_by_key(|member| (member.offset, member.position));
        let scalar = group.kind.unclobbered
            && space.widest_uniform_access > space.widest_access
            && self.is_uniform(group.base, 0);
        // The arguments of a kernel are padded, so a load may run on to the end of their last 16 bytes.
        let padded = scalar && function.args(group.base).is_empty() && function.known(group.base).trailing_zeros() >= 4;
        let mut rest = &group.members[..];
        while let [first, ..] = rest {
            let from_base =
                1 << (function.known(group.base).trailing_zeros().min(first.offset.trailing_zeros()).min(6));
            let align = function[first.value].access().align.max(from_base);
            let (count, bytes) = widest_run(rest, &space, align, scalar && align >= 4, padded);
            let (members, later) = rest.split_at(count);
            rest = later;
            if count > 1 {
                let flags = members.iter().fold(Flags::NOTRAP, |flags, member| flags & function[member.value].flags);
                let extension = if group.op == Op::LOAD && bytes < 4 { Extension::Zero } else { Extension::None };
                let access = Access { bytes, align, extension, ..group.kind };
                let (offset, members) = (first.offset, members.to_vec());
                self.merged.push(Merged { offset, access, flags, waiting: count, loaded: Values::new(), members });
            }
        }
    }

    /// Whether all lanes agree on a value, whatever the control flow.
    fn is_uniform(&mut self, value: Value, depth: u32) -> bool {
        let function = self.function;
        self.uniform.resize(function.value_count(), None);
        if let Some(known) = self.uniform[value.index()] {
            return known;
        }
        let info = function.info(value);
        let follows = match function[value].op {
            Op::PHI | Op::ARGUMENT | Op::ALLOCA => false,
            Op::LOAD => function[value].access().unclobbered,
            _ => {
                info.uniformity == Uniformity::LikeOperands
                    && !info.traits.intersects(Traits::READS_MEMORY | Traits::SIDE_EFFECTS)
            }
        };
        let uniform = follows && depth < 32 && function.args(value).iter().all(|&arg| self.is_uniform(arg, depth + 1));
        self.uniform[value.index()] = Some(uniform);
        uniform
    }
}

/// How many of the first members one access can cover, and its size. A `scalar` one may have holes.
fn widest_run(members: &[Member], space: &Space, align: u32, scalar: bool, padded: bool) -> (usize, u32) {
    let start = members[0].offset;
    let widest = if scalar { space.widest_uniform_access } else { space.widest_access };
    let (mut best, mut end, mut used) = ((1, members[0].bytes), start, 0);
    for (member, count) in members.iter().zip(1..) {
        let askew = member.bytes >= 4 && (member.offset - start) % 4 != 0;
        if (member.offset > end && !scalar) || member.end() - start > widest.into() || askew {
            break;
        }
        (end, used) = (end.max(member.end()), used + member.bytes);
        let exact = (end - start) as u32;
        let rounded = exact.next_power_of_two().max(4);
        let fits = padded && (start + i64::from(rounded) - 1) / 16 == (end - 1) / 16;
        let bytes = if fits { rounded } else { exact };
        if if scalar { bytes.is_power_of_two() && used * 2 >= bytes } else { space.allows(bytes, align) } {
            best = (count, bytes);
        }
    }
    best
}

fn split_address(function: &Function, address: Value) -> (Value, i64) {
    let sum = function.made_with(Op::ADD, address);
    let disjoint = function
        .made_with(Op::OR, address)
        .filter(|&(base, bits)| function.known(base).max(function.ty(base)) & bits == 0);
    let split = sum.or(disjoint).map(|(base, bits)| (base, function.ty(address).signed(bits)));
    split.filter(|&(_, offset)| i32::try_from(offset).is_ok()).unwrap_or((address, 0))
}

impl Merged {
    /// The address, from that of the member being rewritten, whose operands are the current ones.
    fn address(&self, b: &mut Builder, member: Value) -> Value {
        let own = b.arg(member, 0);
        let (base, offset) = split_address(b, own);
        let distance = self.members.iter().find(|it| it.value == member).map_or(0, |it| it.offset - self.offset);
        if distance == 0 {
            return own;
        }
        let (ty, flags) = (b.ty(own), self.flags_of_sum(b, own, offset - distance));
        let offset = b.constant(ty, (offset - distance) as u64);
        b.flagged(Op::ADD, ty, &[base, offset], flags)
    }

    /// A smaller step in the same direction keeps the promises of the larger one.
    fn flags_of_sum(&self, b: &Builder, own: Value, offset: i64) -> Flags {
        match b[own].op {
            Op::ADD if offset >= 0 => b[own].flags,
            Op::OR if offset >= 0 => Flags::NUW | Flags::NSW,
            _ => Flags::empty(),
        }
    }

    fn load(&mut self, b: &mut Builder, member: Value) -> Value {
        let count = self.access.bytes.div_ceil(4);
        if self.loaded.is_empty() {
            let address = self.address(b, member);
            let whole = b.build(Op::LOAD, Type::I32.vector(count), &[address], self.flags, self.access.pack());
            self.loaded = (0..count).map(|index| b.extract(whole, index)).collect();
        }
        let (words, ty, access) = (&self.loaded, b.ty(member), b[member].access());
        let position =
            self.members.iter().find(|it| it.value == member).map_or(0, |it| it.offset - self.offset) as u32 * 8;
        let spare = 32u64.saturating_sub(u64::from(access.bytes) * 8);
        let result = match access.extension {
            _ if ty.is_vector() => b.vector(&words[position as usize / 32..][..ty.lanes() as usize]),
            Extension::None => piece_at(b, words, position, ty.bits(), ty),
            Extension::Zero => {
                let bits = field(b, words, position, access.bytes * 8);
                b.binary_with(Op::AND, bits, u64::from(u32::MAX) >> spare)
            }
            Extension::Sign => {
                let bits = field(b, words, position, access.bytes * 8);
                let raised = b.binary_with(Op::SHL, bits, spare);
                b.binary_with(Op::ASHR, raised, spare)
            }
        };
        if !b.is_leaf(result) {
            let known = b.known(member);
            b.assume(result, known);
        }
        result
    }

    fn store(&mut self, b: &mut Builder, member: Value) -> Value {
        self.waiting -= 1;
        if self.waiting > 0 {
            return b.undef(Type::VOID);
        }
        let mut packer = Packer::default();
        for store in &self.members {
            let data = b.arg(store.value, 1);
            for lane in 0..b.ty(data).lanes() {
                let piece = b.extract(data, lane);
                packer.push_piece(b, piece, b.ty(piece).bits().min(store.bytes * 8));
            }
        }
        let (address, data) = (self.address(b, member), b.vector(&packer.words));
        b.store(address, data, self.access)
    }
}
