//! Decides which slots can live in registers, and cuts each into the cells that will be its variables.

use std::ops::Range;

use crate::{DomTree, Function, Op, Type, Value};

/// The longest `memcpy`, `memmove` or `memset` that is taken apart.
pub(super) const LONGEST_TRANSFER: u64 = 1024;
/// The widest value that is put together from several cells as one integer.
const WIDEST_JOIN: u32 = 1024;

/// A byte of a slot. Places are ordered by slot first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub slot: u32,
    pub offset: u32,
}

impl Place {
    pub fn plus(self, bytes: u32) -> Place {
        Place { offset: self.offset + bytes, ..self }
    }
}

/// An instruction that accesses a slot.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub inst: Value,
    pub written: Option<Place>,
    pub read: Option<Place>,
    pub bytes: u32,
    /// The type that is loaded or stored, or void for a block operation.
    pub ty: Type,
}

/// Bytes that every access takes all or none of.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub start: Place,
    pub ty: Type,
}

pub(super) struct Cells {
    /// In order of their places.
    pub cells: Vec<Cell>,
    /// The accesses to promoted slots, in dominator order.
    pub touches: Vec<Touch>,
}

impl Cells {
    pub fn new(function: &Function, dominators: &DomTree) -> Cells {
        let (mut touches, escaped) = find_touches(function, dominators);
        touches.retain_mut(|touch| {
            touch.written = touch.written.filter(|place| !escaped[place.slot as usize]);
            touch.read = touch.read.filter(|place| !escaped[place.slot as usize]);
            touch.written.or(touch.read).is_some()
        });
        Cells { cells: cut(&touches), touches }
    }

    /// The cells that some bytes consist of.
    pub fn within(&self, start: Place, bytes: u32) -> Range<usize> {
        let first = self.cells.partition_point(|cell| cell.start < start);
        first..first + self.cells[first..].iter().take_while(|cell| cell.start < start.plus(bytes)).count()
    }
}

/// Also says which slots have a use that is not a plain access at a constant place.
fn find_touches(function: &Function, dominators: &DomTree) -> (Vec<Touch>, Vec<bool>) {
    let (mut touches, mut escaped) = (Vec::new(), vec![false; function.slots.len()]);
    let start = |inst: &crate::Inst| (inst.op == Op::ALLOCA).then_some(Place { slot: inst.payload as u32, offset: 0 });
    let mut places: Vec<Option<Place>> = function.insts.iter().map(start).chain([None]).collect();
    let mut phis = Vec::new();
    for &value in dominators.preorder().iter().flat_map(|&block| &function[block].insts) {
        let (inst, args) = (&function[value], function.args(value));
        if inst.op == Op::PHI {
            phis.extend(inst.ty.is_pointer().then_some(value));
            continue;
        }
        let mut has_place = false;
        function.for_each_padded_arg(value, |arg| has_place |= places[arg].is_some());
        if !has_place {
            continue;
        }
        let (place, access) = (|index: usize| places[args[index].index()], inst.access());
        let touch = |written, read, bytes, ty| Touch { inst: value, written, read, bytes, ty };
        let (touch, addresses) = match inst.op {
            Op::ADDRSPACECAST | Op::BITCAST | Op::FREEZE | Op::PTRADD if inst.ty.is_pointer() => {
                let step = if inst.op == Op::PTRADD { function.as_constant(args[1]) } else { Some(0) };
                let step = step.and_then(|step| i32::try_from(inst.ty.signed(step)).ok());
                // An address at no known place is beyond every slot, so only an access to it keeps the slot in memory.
                let moved =
                    |at: Place| step.filter(|_| at.offset != u32::MAX).and_then(|by| at.offset.checked_add_signed(by));
                places[value.index()] = place(0).map(|at| Place { offset: moved(at).unwrap_or(u32::MAX), ..at });
                (None, 1)
            }
            _ if access.volatile => (None, 0),
            Op::LOAD => (Some(touch(None, place(0), access.bytes, inst.ty)), 1),
            Op::STORE => (Some(touch(place(0), None, access.bytes, function.ty(args[1]))), 1),
            Op::MEMCPY | Op::MEMMOVE | Op::MEMSET => {
                match function.as_constant(args[2]).filter(|&bytes| bytes <= LONGEST_TRANSFER) {
                    Some(bytes) => (Some(touch(place(0), place(1), bytes as u32, Type::VOID)), 2),
                    None => (None, 0),
                }
            }
            _ => (None, 0),
        };
        for place in args[addresses..].iter().filter_map(|arg| places[arg.index()]) {
            escaped[place.slot as usize] = true;
        }
        let Some(touch) = touch else { continue };
        let joinable = touch.ty.bits() <= WIDEST_JOIN || touch.ty.element_bits().is_multiple_of(8);
        for place in touch.written.into_iter().chain(touch.read) {
            let inside = place.offset.saturating_add(touch.bytes) <= function.slots[place.slot as usize].bytes;
            escaped[place.slot as usize] |= !inside || !joinable;
        }
        touches.push(touch);
    }
    for place in phis.into_iter().flat_map(|phi| function.args(phi)).filter_map(|arg| places[arg.index()]) {
        escaped[place.slot as usize] = true;
    }
    (touches, escaped)
}

/// Some bytes that are accessed as one type.
type Span = (Place, u32, Type);

fn cut(touches: &[Touch]) -> Vec<Cell> {
    let spans = touches.iter().flat_map(|it| it.written.into_iter().chain(it.read).map(|at| (at, it.bytes, it.ty)));
    let (mut typed, blocks): (Vec<Span>, Vec<Span>) = spans.partition(|span| span.2 != Type::VOID);
    tidy(&mut typed);
    // A copy of a struct is best cut where its original is. A few rounds follow it through a few temporaries.
    let copies: Vec<_> = touches.iter().filter_map(|touch| Some((touch.written?, touch.read?, touch.bytes))).collect();
    for _ in 0..if copies.is_empty() { 0 } else { 3 } {
        let mut carried = Vec::new();
        for (from, to, bytes) in copies.iter().flat_map(|&(a, b, bytes)| [(a, b, bytes), (b, a, bytes)]) {
            let inside = typed[typed.partition_point(|span| span.0 < from)..].iter();
            let inside = inside.take_while(|span| span.0.plus(span.1) <= from.plus(bytes));
            carried.extend(inside.map(|&(at, size, ty)| (to.plus(at.offset - from.offset), size, ty)));
        }
        typed.append(&mut carried);
        tidy(&mut typed);
    }
    let mut cuts = ends(&typed, &blocks);
    let is_cut = |&(at, bytes, _): &Span| cuts[cuts.partition_point(|&cut| cut <= at)] < at.plus(bytes);
    let mut split: Vec<u32> =
        typed.iter().filter(|span| span.2.is_vector() && is_cut(span)).map(|span| span.0.slot).collect();
    split.dedup();
    if !split.is_empty() {
        for (at, _, ty) in typed.clone().into_iter().filter(|span| split.binary_search(&span.0.slot).is_ok()) {
            let (element, lanes) = (ty.element(), if ty.element_bits().is_multiple_of(8) { ty.lanes() } else { 0 });
            typed.extend((0..lanes).map(|lane| (at.plus(lane * element.bytes()), element.bytes(), element)));
        }
        tidy(&mut typed);
        cuts = ends(&typed, &blocks);
    }
    let mut all: Vec<Span> = typed.iter().chain(&blocks).copied().collect();
    all.sort_by_key(|span| span.0);
    // The end of the spans that have begun: a cut before that starts a cell, and any other a gap.
    let (mut cells, mut reach, mut rest) = (Vec::new(), Place { slot: 0, offset: 0 }, &all[..]);
    for pair in cuts.windows(2) {
        let (here, later) = rest.split_at(rest.iter().take_while(|span| span.0 == pair[0]).count());
        (reach, rest) = (here.iter().map(|span| span.0.plus(span.1)).fold(reach, Place::max), later);
        if pair[0] >= reach {
            continue;
        }
        let (mut start, bytes) = (pair[0], pair[1].offset - pair[0].offset);
        if let Some(&(_, _, ty)) = here.iter().find(|span| span.1 == bytes && span.2 != Type::VOID) {
            cells.push(Cell { start, ty });
            continue;
        }
        while start < pair[1] {
            let size = (4 - start.offset % 4).min(pair[1].offset - start.offset);
            cells.push(Cell { start, ty: Type::int(size * 8) });
            start = start.plus(size);
        }
    }
    cells
}

/// Of the types of one span, the first is the one that its cell takes: one that fills it, and a pointer if possible.
fn tidy(spans: &mut Vec<Span>) {
    spans
        .sort_unstable_by_key(|&(at, bytes, ty)| (at, bytes, !ty.bits().is_multiple_of(8), !ty.is_pointer(), ty.key()));
    spans.dedup();
}

fn ends(typed: &[Span], blocks: &[Span]) -> Vec<Place> {
    let mut cuts: Vec<Place> = typed.iter().chain(blocks).flat_map(|&(at, bytes, _)| [at, at.plus(bytes)]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}
