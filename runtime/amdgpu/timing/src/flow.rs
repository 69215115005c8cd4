//! Forward data flow over a listing, and inserting instructions into one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use opsmith_amdgpu_isa::table::ElfRelocation;
use opsmith_amdgpu_isa::{ISA, op};
use opsmith_mc::{Flag, Inst, Listing, Operand, Subtarget, Symbol};

use crate::counters::Filler;
use crate::{Prepared, Rules};

/// What is known at one point of a function.
pub(crate) trait State: Clone {
    /// Adds what may hold on another path. It returns whether that was news.
    fn merge(&mut self, other: &Self) -> bool;

    /// Called when a loop's back edge has changed the state from `before`, to get to the fixed point sooner.
    fn widen(&mut self, _before: &Self) {}
}

/// A listing, with what the rules know of each of its instructions.
pub(crate) struct Code<'a> {
    pub listing: &'a mut Listing,
    pub prepared: Vec<Prepared>,
}

impl<'a> Code<'a> {
    pub fn new(rules: &Rules, listing: &'a mut Listing) -> Self {
        Self { prepared: rules.describe_all(&listing.insts), listing }
    }

    /// The instruction at `index`, with its second half if it has one.
    #[inline]
    pub fn word(&self, index: usize) -> &[Prepared] {
        let is_pair = self.prepared.get(index + 1).is_some_and(Prepared::is_second_half);
        &self.prepared[index..index + 1 + usize::from(is_pair)]
    }
}

/// What to do at one place of a listing.
#[derive(Clone, Copy)]
pub(crate) enum Edit {
    /// Put an instruction before the one with this index, or at the block's end.
    Insert(usize, Filler),
    Remove(usize),
}

impl Edit {
    pub fn place(&self) -> usize {
        let (Self::Insert(at, _) | Self::Remove(at)) = *self;
        at
    }
}

/// The edits of all blocks. A block's are in the order of their places.
pub(crate) struct Edits {
    all: Vec<Edit>,
    /// Where each block's latest edits are in `all`.
    ranges: Vec<Range<usize>>,
    current: Option<usize>,
}

impl Edits {
    pub fn new(listing: &Listing) -> Self {
        Self { all: Vec::new(), ranges: vec![0..0; listing.blocks.len()], current: None }
    }

    /// Forgets a block's edits. What is pushed until the next call is its.
    pub fn restart(&mut self, block: usize) -> &mut Vec<Edit> {
        self.close();
        (self.ranges[block].start, self.current) = (self.all.len(), Some(block));
        &mut self.all
    }

    fn close(&mut self) {
        if let Some(block) = self.current.take() {
            self.ranges[block].end = self.all.len();
        }
    }

    /// Makes the edits in place, since a second copy of a large function costs more than they do.
    ///
    /// If `prepared` has been emptied, since no pass is left to read it, it stays so.
    pub fn apply(mut self, rules: &Rules, code: &mut Code) {
        self.close();
        if self.all.is_empty() {
            return;
        }
        let Code { listing, prepared } = code;
        let has_addresses = listing.insts.iter().any(|inst| inst.opcode == op::S_GETPC_B64);
        let (mut removed, mut added) = (Vec::new(), Vec::with_capacity(self.all.len()));
        for (block, edits) in self.ranges.into_iter().enumerate() {
            if has_addresses {
                keep_pc_relative(&rules.subtarget, &self.all[edits.clone()], listing.range(block), &mut listing.insts);
            }
            listing.blocks[block].first = listing.blocks[block].first + added.len() as u32 - removed.len() as u32;
            for edit in &self.all[edits] {
                match edit {
                    Edit::Remove(at) => removed.push(*at),
                    Edit::Insert(at, filler) => added.push((at - removed.len(), *filler)),
                }
            }
        }
        splice(&mut listing.insts, &removed, &added, Filler::inst);
        if !prepared.is_empty() {
            splice(prepared, &removed, &added, |filler| rules.describe(&filler.inst()));
        }
    }
}

/// Takes out the `removed` items, and then puts each of `new` before what is at its place. Both lists ascend.
fn splice<T: Copy>(items: &mut Vec<T>, removed: &[usize], new: &[(usize, Filler)], make: impl Fn(Filler) -> T) {
    for (count, &at) in removed.iter().enumerate() {
        let end = removed.get(count + 1).copied().unwrap_or(items.len());
        items.copy_within(at + 1..end, at - count);
    }
    let mut end = items.len() - removed.len();
    items.truncate(end);
    let Some(&(_, any)) = new.first() else { return };
    items.reserve_exact(new.len());
    items.resize(end + new.len(), make(any));
    for (count, &(at, filler)) in new.iter().enumerate().rev() {
        items.copy_within(at..end, at + count + 1);
        (items[at + count], end) = (make(filler), at);
    }
}

/// Walks the blocks until their entry states settle, and then makes the edits of each block's last walk.
///
/// `walk` is given a block in pieces, each of which ends with a branch or with the block. States only grow, so it
/// ends. Code without loops is walked once.
pub(crate) fn edit_forwards<S: State>(
    rules: &Rules,
    code: &mut Code,
    entry: S,
    mut walk: impl FnMut(&Code, usize, Range<usize>, &mut S, &mut Vec<Edit>),
) {
    let listing = &*code.listing;
    let count = listing.blocks.len();
    let mut states: Vec<Option<S>> = vec![None; count];
    let mut edits = Edits::new(listing);
    let mut dirty = vec![false; count];
    let Some(first) = states.first_mut() else { return };
    *first = Some(entry);

    // The first block that has changed is walked next, so an inner loop settles before what follows it.
    let mut queue = BinaryHeap::from([Reverse(0)]);
    while let Some(Reverse(block)) = queue.pop() {
        dirty[block] = false;
        if let Some(mut state) = states[block].clone() {
            let mut reach = |successor: u32, state: &S| {
                let successor = successor as usize;
                if merge_into(&mut states[successor], state, successor <= block)
                    && !std::mem::replace(&mut dirty[successor], true)
                {
                    queue.push(Reverse(successor));
                }
            };
            let (mut range, edits) = (listing.range(block), edits.restart(block));
            // What follows a branch does not run on the way to its target.
            for branch in first_branch(listing, block)..range.end.saturating_sub(1) {
                walk(code, block, range.start..branch + 1, &mut state, edits);
                range.start = branch + 1;
                for operand in listing.insts[branch].operands.iter() {
                    if let Operand::Label(target) = *operand {
                        reach(target, &state);
                    }
                }
            }
            walk(code, block, range, &mut state, edits);
            listing.blocks[block].successors.iter().for_each(|&successor| reach(successor, &state));
        }
    }
    edits.apply(rules, code);
}

/// The index of the first of the branches that end a block, or else of its end.
pub(crate) fn first_branch(listing: &Listing, block: usize) -> usize {
    let leaves = |inst: &&Inst| ISA.is(inst.opcode, Flag::BRANCH) || ISA.is(inst.opcode, Flag::NO_FALLTHROUGH);
    listing.range(block).end - listing.block(block).iter().rev().take_while(leaves).count()
}

fn merge_into<S: State>(known: &mut Option<S>, state: &S, backwards: bool) -> bool {
    match known {
        None => *known = Some(state.clone()),
        Some(known) if backwards => {
            let before = known.clone();
            if !known.merge(state) {
                return false;
            }
            known.widen(&before);
        }
        Some(known) => return known.merge(state),
    }
    true
}

/// An address that is added to the result of `s_getpc` has the distance from there in its addend,
/// which grows with what is inserted between them.
fn keep_pc_relative(subtarget: &Subtarget, mut edits: &[Edit], block: Range<usize>, insts: &mut [Inst]) {
    let is_relative = |symbol: &Symbol| {
        ElfRelocation::ALL.iter().any(|row| row.from_place && row.specifier == Some(symbol.relocation))
    };
    let mut inserted = 0;
    for index in block {
        while let [edit, rest @ ..] = edits
            && edit.place() == index
        {
            let size = |inst: &Inst| subtarget.size(inst).unwrap_or_default() as i32;
            inserted += if let Edit::Insert(_, filler) = edit { size(&filler.inst()) } else { -size(&insts[index]) };
            edits = rest;
        }
        if insts[index].opcode == op::S_GETPC_B64 {
            inserted = 0;
        }
        for operand in insts[index].operands.iter_mut() {
            if let Operand::Symbol(symbol) = operand
                && is_relative(symbol)
            {
                symbol.addend += inserted;
            }
        }
    }
}
