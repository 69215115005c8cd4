//! Forward data flow over a listing, and inserting instructions into one.

use std::ops::Range;

use opsmith_amdgpu_isa::op;
use opsmith_amdgpu_isa::table::ElfRelocation;
use opsmith_mc::{Inst, Listing, Operand, Subtarget, Symbol};

/// What is known at one point of a function.
pub(crate) trait State: Clone {
    /// Adds what may hold on another path. It returns whether that was news.
    fn merge(&mut self, other: &Self) -> bool;

    /// Called when a loop's back edge has changed the state from `before`, to get to the fixed point sooner.
    fn widen(&mut self, _before: &Self) {}
}

/// What to do at one place of a listing.
#[derive(Clone, Copy)]
pub(crate) enum Edit {
    /// Put an instruction before the one with this index, or at the block's end.
    Insert(usize, Inst),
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

    pub fn apply(mut self, subtarget: &Subtarget, listing: &mut Listing) {
        self.close();
        if self.all.is_empty() {
            return;
        }
        let has_addresses = listing.insts.iter().any(|inst| inst.opcode == op::S_GETPC_B64);
        let mut insts = Vec::with_capacity(listing.insts.len() + self.all.len());
        for (block, edits) in self.ranges.into_iter().enumerate() {
            let (range, edits) = (listing.range(block), &self.all[edits]);
            if has_addresses {
                keep_pc_relative(subtarget, edits, range.clone(), &mut listing.insts);
            }
            listing.blocks[block].first = insts.len() as u32;
            let mut done = range.start;
            for edit in edits {
                insts.extend_from_slice(&listing.insts[done.min(edit.place())..edit.place()]);
                done = done.max(edit.place());
                match edit {
                    Edit::Insert(_, inst) => insts.push(*inst),
                    Edit::Remove(at) => done = at + 1,
                }
            }
            insts.extend_from_slice(&listing.insts[done..range.end]);
        }
        listing.insts = insts;
    }
}

/// Walks the blocks until their entry states settle, and then makes the edits of each block's last walk.
///
/// States only grow, so it ends. Code without loops is walked once.
pub(crate) fn edit_forwards<S: State>(
    subtarget: &Subtarget,
    listing: &mut Listing,
    entry: S,
    mut walk: impl FnMut(&Listing, usize, &mut S, &mut Vec<Edit>),
) {
    let count = listing.blocks.len();
    let mut states: Vec<Option<S>> = vec![None; count];
    let mut edits = Edits::new(listing);
    let mut dirty = vec![false; count];
    let Some(first) = states.first_mut() else { return };
    (*first, dirty[0]) = (Some(entry), true);

    let mut block = 0;
    while block < count {
        let mut next = block + 1;
        if std::mem::take(&mut dirty[block])
            && let Some(mut state) = states[block].clone()
        {
            walk(listing, block, &mut state, edits.restart(block));
            for successor in listing.blocks[block].successors.iter().map(|&successor| successor as usize) {
                if merge_into(&mut states[successor], &state, successor <= block) {
                    dirty[successor] = true;
                    next = next.min(successor);
                }
            }
        }
        block = next;
    }
    edits.apply(subtarget, listing);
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
            let size = |inst| subtarget.size(inst).unwrap_or_default() as i32;
            inserted += if let Edit::Insert(_, inst) = edit { size(inst) } else { -size(&insts[index]) };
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
