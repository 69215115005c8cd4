//! Keeps the contents of slots in values instead of memory.

mod cells;
mod indexed;
mod phis;

use cells::{Cells, Place, Touch};
pub use indexed::spread_indexed_accesses;

use super::Context;
use crate::edges::Values;
use crate::{Access, Block, Builder, DomTree, Flags, Function, Op, Rewrite, Type, Value, rewrite};

/// Promotes each slot that is only accessed at constant places, with any types. Returns whether there was one.
///
/// That may uncover more, where a promoted slot held the address of another or an index.
pub fn promote_allocas(context: &Context, function: &mut Function) -> bool {
    if function.slots.is_empty() {
        return false;
    }
    let dominators = DomTree::new(function);
    let cells = Cells::new(function, &dominators);
    if cells.touches.is_empty() {
        return false;
    }
    // It stands for the operands that come by edges not yet walked. Nothing is known of it, and nothing equals it.
    let pending = function.create(Op::FREEZE, Type::VOID, &[], Flags::empty(), 0, 0);
    let phis = phis::place_phis(function, &dominators, &cells, pending);
    let contents = cells.cells.iter().map(|cell| function.undef(cell.ty)).collect();
    let mut state = State { context, cells: &cells, contents, history: Vec::new(), block: Block::NONE };
    let (mut touches, mut new_phis) = (cells.touches.iter().peekable(), phis[0].iter());
    rewrite(
        function,
        Rewrite { dominators: Some(&dominators), only_changes: true, ..Rewrite::default() },
        |b, value| {
            if b.block() != state.block {
                state.enter(b.block(), &dominators);
                new_phis = phis[b.block().index()].iter();
            }
            if let Some(&(phi, cell)) = new_phis.next() {
                let kept = b.keep_phi(phi, false);
                state.set(cell, kept);
                return Some(kept);
            }
            if matches!(b[value].op, Op::BR | Op::BR_IF) {
                for succ in b[state.block].succs.clone().into_iter().filter(|succ| !phis[succ.index()].is_empty()) {
                    let index = b.pred_index(state.block, succ);
                    phis[succ.index()].iter().for_each(|&(phi, cell)| b.args_mut(phi)[index] = state.contents[cell]);
                }
            }
            touches.next_if(|touch| touch.inst == value).map(|touch| state.replace(b, touch))
        },
    );
    true
}

struct State<'a> {
    context: &'a Context<'a>,
    cells: &'a Cells,
    /// What each cell holds now.
    contents: Vec<Value>,
    /// For each change on the way down the dominator tree: its block, its cell, and what that held before.
    history: Vec<(Block, usize, Value)>,
    block: Block,
}

impl State<'_> {
    fn enter(&mut self, block: Block, dominators: &DomTree) {
        while let Some((_, cell, earlier)) = self.history.pop_if(|change| !dominators.dominates(change.0, block)) {
            self.contents[cell] = earlier;
        }
        self.block = block;
    }

    fn set(&mut self, cell: usize, value: Value) {
        self.history.push((self.block, cell, std::mem::replace(&mut self.contents[cell], value)));
    }

    /// Does what an access does, and gives what it loads.
    fn replace(&mut self, b: &mut Builder, touch: &Touch) -> Value {
        match (touch.read, touch.written) {
            _ if touch.ty == Type::VOID => self.transfer(b, touch),
            (Some(place), _) => return self.read(b, place, touch.ty),
            (_, Some(place)) => self.write(b, place, b.arg(touch.inst, 1)),
            _ => {}
        }
        b.undef(Type::VOID)
    }

    /// The cells under a value, each with the bit at which it starts there. The first may start before it.
    fn overlap(&self, place: Place, ty: Type) -> impl Iterator<Item = (usize, i64)> + use<'_> {
        let cells = &self.cells.cells;
        let first = cells.partition_point(|cell| cell.start <= place) - 1;
        (first..cells.len())
            .take_while(move |&cell| cells[cell].start < place.plus(ty.bytes()))
            .map(move |cell| (cell, (i64::from(cells[cell].start.offset) - i64::from(place.offset)) * 8))
    }

    fn read(&self, b: &mut Builder, place: Place, ty: Type) -> Value {
        let parts: smallvec::SmallVec<[_; 4]> = self.overlap(place, ty).collect();
        match parts[..] {
            [(cell, 0)] if b.ty(self.contents[cell]).bits() == ty.bits() => b.bitcast(self.contents[cell], ty),
            _ if is_elementwise(ty) => {
                let element = |lane| self.read(b, place.plus(lane * ty.element().bytes()), ty.element());
                let elements: Values = (0..ty.lanes()).map(element).collect();
                b.vector(&elements)
            }
            _ => {
                let whole = Type::int(ty.bits());
                let mut joined = None;
                for (cell, position) in parts {
                    let part = shifted(b, self.contents[cell], position, whole);
                    joined = Some(joined.map_or(part, |lower| b.binary(Op::OR, lower, part)));
                }
                let joined = joined.unwrap_or_else(|| b.undef(whole));
                b.bitcast(joined, ty)
            }
        }
    }

    /// The value covers whole cells.
    fn write(&mut self, b: &mut Builder, place: Place, value: Value) {
        let ty = b.ty(value);
        let parts: smallvec::SmallVec<[_; 4]> = self.overlap(place, ty).collect();
        if parts.len() > 1 && is_elementwise(ty) && self.is_cut_between_elements(place, ty) {
            for lane in 0..ty.lanes() {
                let element = b.extract(value, lane);
                self.write(b, place.plus(lane * ty.element().bytes()), element);
            }
            return;
        }
        for (cell, position) in parts {
            let wanted = self.cells.cells[cell].ty;
            let part =
                if wanted.bits() == ty.bits() { value } else { shifted(b, value, -position, Type::int(wanted.bits())) };
            self.set(cell, b.bitcast(part, wanted));
        }
    }

    fn is_cut_between_elements(&self, place: Place, ty: Type) -> bool {
        (0..ty.lanes())
            .all(|lane| self.overlap(place.plus(lane * ty.element().bytes()), ty.element()).all(|it| it.1 >= 0))
    }

    /// A block operation, cell by cell. One of its two sides may stay in memory.
    fn transfer(&mut self, b: &mut Builder, touch: &Touch) {
        let (inst, Some(start)) = (b[touch.inst], touch.written.or(touch.read)) else { return };
        let [to, from, _] = inst.inline;
        let in_memory = |b: &mut Builder, base: Value, offset: u32, ty: Type| {
            let whole = Access::new(b.ty(base).space(), 0, inst.access().align);
            (b.offset(base, offset.into()), whole.part(offset, ty.bytes()))
        };
        let mut parts = Vec::new();
        for cell in self.cells.within(start, touch.bytes) {
            let (ty, offset) = (self.cells.cells[cell].ty, self.cells.cells[cell].start.offset - start.offset);
            let data = match touch.read {
                Some(place) => self.read(b, place.plus(offset), ty),
                None if inst.op == Op::MEMSET => repeated(b, from, ty),
                None => {
                    let (address, access) = in_memory(b, from, offset, ty);
                    let invariant = self.context.target.space(access.space).is_some_and(|space| space.constant);
                    b.load(ty, address, Access { invariant, ..access })
                }
            };
            parts.push((cell, offset, data));
        }
        for (cell, offset, data) in parts {
            if touch.written.is_some() {
                self.set(cell, data);
            } else {
                let (address, access) = in_memory(b, to, offset, b.ty(data));
                b.store(address, data, access);
            }
        }
    }
}

fn is_elementwise(ty: Type) -> bool {
    ty.is_vector() && ty.element_bits().is_multiple_of(8)
}

/// The bits of a value, moved up by `distance` or down if that is negative, in an integer type.
fn shifted(b: &mut Builder, value: Value, distance: i64, ty: Type) -> Value {
    let mut bits = b.bitcast(value, Type::int(b.ty(value).bits()));
    if distance < 0 {
        bits = b.binary_with(Op::LSHR, bits, distance.unsigned_abs());
    }
    bits = b.resize(bits, ty, Op::ZEXT);
    if distance > 0 { b.binary_with(Op::SHL, bits, distance as u64) } else { bits }
}

/// The value that has this in each of its bytes.
fn repeated(b: &mut Builder, byte: Value, ty: Type) -> Value {
    if is_elementwise(ty) {
        let element = repeated(b, byte, ty.element());
        return b.vector(&Values::from_elem(element, ty.lanes() as usize));
    }
    let bits = if ty.bits() <= 64 {
        let low = b.resize(byte, Type::int(ty.bits()), Op::ZEXT);
        b.binary_with(Op::MUL, low, u64::MAX / 0xff)
    } else {
        let bytes = b.vector(&Values::from_elem(byte, ty.bytes() as usize));
        shifted(b, bytes, 0, Type::int(ty.bits()))
    };
    b.bitcast(bits, ty)
}
