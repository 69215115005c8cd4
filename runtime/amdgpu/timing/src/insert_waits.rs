//! The compiler's pass that waits for memory, as late and for as little as it can.

use std::ops::Range;

use opsmith_amdgpu_isa::{op, reg};

use crate::counters::Filler;
use crate::flow::{Code, Edit, edit_forwards, first_branch};
use crate::kinds::{Kinds, WRITES};
use crate::scoreboard::{Pending, Scoreboard};
use crate::{Counter, Options, Rules, Waits};

pub(crate) fn insert(rules: &Rules, code: &mut Code, options: Options) {
    let listing = &*code.listing;
    let mut loop_ends = vec![0; listing.blocks.len()];
    for (index, block) in listing.blocks.iter().enumerate() {
        let headers = block.successors.iter().filter(|&&successor| successor as usize <= index);
        headers.for_each(|&header| loop_ends[header as usize] = listing.range(index).end);
    }
    let kinds = &rules.kinds;
    let notable = kinds.idle | kinds.draining | kinds.branch_on_vcc;
    let pass = Pass { rules, reaches_lds: options.flat_reaches_lds, notable, loop_ends };
    let entry = if options.is_callable { Scoreboard::after_call(rules) } else { Scoreboard::default() };
    edit_forwards(rules, code, entry, |code, block, range, board, edits| {
        if options.is_callable && (block, range.start) == (0, 0) {
            rules.counters.encode(all_but_stores(), |wait| edits.push(Edit::Insert(0, wait)));
        }
        pass.walk(code, block, range, board, edits);
    });
}

fn all_but_stores() -> Waits {
    Waits::ALL.iter().filter(|(counter, _)| *counter != Counter::Store).collect()
}

struct Pass<'a> {
    rules: &'a Rules,
    reaches_lds: bool,
    /// The kinds that matter even if none of their registers is pending.
    notable: Kinds,
    /// For each block that begins a loop, the index of the instruction after the loop. For the others, 0.
    loop_ends: Vec<usize>,
}

impl Pass<'_> {
    fn walk(&self, code: &Code, block: usize, range: Range<usize>, board: &mut Scoreboard, edits: &mut Vec<Edit>) {
        let (rules, leaves, reaches_lds) = (self.rules, first_branch(code.listing, block), self.reaches_lds);
        let mut asked = Waits::NONE;
        for index in range.clone() {
            let (inst, kinds) = (&code.prepared[index], code.prepared[index].kinds);
            if !kinds.meets(self.notable) && !board.may_conflict(inst) && asked == Waits::NONE && index != leaves {
                board.issue(rules, inst, reaches_lds, 0);
                continue;
            }
            if let Some(waits) = inst.waits {
                asked = asked.and(waits);
                edits.push(Edit::Remove(index));
                continue;
            }
            let mut waits = std::mem::replace(&mut asked, Waits::NONE);
            if index == leaves {
                waits = waits.and(self.before_loop(code, block, board));
            }
            if kinds.meets(rules.kinds.draining) {
                waits = board.drains(rules, kinds).fold(waits, |waits, (_, drain)| waits.and(drain));
            }
            for half in code.word(index) {
                board.conflicts(rules, half, reaches_lds, |pending| waits = waits.with(pending.counter, pending.count));
            }
            let mends_vccz = board.stale_vccz && kinds.meets(rules.kinds.branch_on_vcc);
            if let Some(event) = rules.vccz_event.filter(|&event| mends_vccz && board.awaits(event)) {
                waits = waits.with(rules.counters.real(event.counter), 0);
            }
            // Nothing can come between the halves of a pair.
            self.wait(waits, index - usize::from(inst.is_second_half()), board, edits);
            if mends_vccz {
                edits.push(Edit::Insert(index, Filler { opcode: op::S_MOV_B64, immediate: 0, register: reg::VCC }));
                board.stale_vccz = false;
            }
            board.issue(rules, inst, reaches_lds, 0);
        }
        if leaves == range.end {
            // A shader with results runs on into code that the driver appends.
            let is_last = code.listing.blocks[block].successors.is_empty();
            asked = asked.and(if is_last { all_but_stores() } else { self.before_loop(code, block, board) });
        }
        self.wait(asked, range.end, board, edits);
    }

    /// What a loop that follows `block` would wait for before it starts any load of its own.
    ///
    /// Inside the loop the wait would run every time round, and wait for the loop's own accesses too.
    fn before_loop(&self, code: &Code, block: usize, board: &Scoreboard) -> Waits {
        /// A later use has enough work before it to be worth waiting late for.
        const REACH: usize = 64;
        let (listing, mut waits) = (&*code.listing, Waits::NONE);
        for header in listing.blocks[block].successors.iter().map(|&it| it as usize).filter(|&it| it > block) {
            let body = code.prepared.get(listing.range(header).start..self.loop_ends[header]).unwrap_or_default();
            for inst in body.iter().take(REACH) {
                let wait = |pending: &Pending| waits = waits.with(pending.counter, pending.count);
                board.conflicts(self.rules, inst, self.reaches_lds, wait);
                if inst.kinds.meets(self.rules.kinds.counted) && inst.places & WRITES != 0 {
                    break;
                }
            }
        }
        waits
    }

    #[inline]
    fn wait(&self, waits: Waits, index: usize, board: &mut Scoreboard, edits: &mut Vec<Edit>) {
        if waits != Waits::NONE {
            self.rules.counters.encode(board.useful(waits), |wait| edits.push(Edit::Insert(index, wait)));
            board.wait(waits);
        }
    }
}
