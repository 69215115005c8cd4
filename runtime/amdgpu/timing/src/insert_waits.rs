//! The compiler's pass that waits for memory, as late and for as little as it can.

use opsmith_amdgpu_isa::{ISA, op, reg};
use opsmith_mc::{Flag, Inst, Listing};

use crate::flow::{Edit, edit_forwards};
use crate::scoreboard::Scoreboard;
use crate::{Counter, Prepared, Rules, Waits};

/// What [`insert_waits`] cannot tell from the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitOptions {
    /// The function is entered by a call, with the caller's accesses still in flight.
    pub is_callable: bool,
    /// A FLAT instruction may reach the LDS. Before gfx10 that makes every wait for one a wait for everything.
    pub flat_reaches_lds: bool,
}

/// Inserts the waits that a function needs.
///
/// A wait that is in the listing already is taken as a fence's. It is merged with those at the same
/// place, and a counter with nothing in flight is dropped from it.
pub fn insert_waits(rules: &Rules, listing: &mut Listing, options: WaitOptions) {
    let code = listing.insts.iter().map(|inst| rules.describe(inst)).collect::<Vec<_>>();
    let mut pass = Pass { rules, options, code: &code, encoded: Vec::new() };
    let entry = if options.is_callable { Scoreboard::after_call(rules) } else { Scoreboard::default() };
    edit_forwards(&rules.subtarget, listing, entry, |listing, block, board, edits| {
        pass.block(listing, block, board, edits)
    });

    if options.is_callable {
        let waits = rules.wait_instructions(all_but_stores());
        listing.blocks.iter_mut().skip(1).for_each(|block| block.first += waits.len() as u32);
        listing.insts.splice(0..0, waits);
    }
}

fn all_but_stores() -> Waits {
    Waits::ALL.iter().filter(|(counter, _)| *counter != Counter::Store).collect()
}

struct Pass<'a> {
    rules: &'a Rules,
    options: WaitOptions,
    code: &'a [Prepared],
    encoded: Vec<Inst>,
}

impl Pass<'_> {
    fn block(&mut self, listing: &Listing, block: usize, board: &mut Scoreboard, edits: &mut Vec<Edit>) {
        let (rules, range, reaches_lds) = (self.rules, listing.range(block), self.options.flat_reaches_lds);
        let mut asked = Waits::NONE;
        for index in range.clone() {
            let (inst, kinds) = (&self.code[index], self.code[index].kinds);
            if let Some(waits) = inst.waits {
                asked = asked.and(waits);
                edits.push(Edit::Remove(index));
                continue;
            }
            let mut waits = std::mem::replace(&mut asked, Waits::NONE);
            if kinds.meets(rules.kinds.draining) {
                waits = board.drains(rules, kinds).fold(waits, |waits, (_, drain)| waits.and(drain));
            }
            // Nothing can come between the halves of a pair, so the first waits for both.
            for half in [inst].into_iter().chain(self.code.get(index + 1).filter(|next| next.is_second_half())) {
                board.conflicts(rules, half, reaches_lds, |pending| waits = waits.with(pending.counter, pending.count));
            }
            let mends_vccz = board.stale_vccz && kinds.meets(rules.kinds.branch_on_vcc);
            if let Some(event) = rules.vccz_event.filter(|&event| mends_vccz && board.awaits(event)) {
                waits = waits.with(rules.counters.real(event.counter), 0);
            }
            self.wait(waits, index, board, edits);
            if mends_vccz {
                let copy =
                    Inst::new(op::S_MOV_B64, ISA.default_form(op::S_MOV_B64), &[reg::VCC.into(), reg::VCC.into()]);
                edits.push(Edit::Insert(index, copy));
                board.stale_vccz = false;
            }
            board.issue(rules, inst, reaches_lds, 0);
        }
        // A shader with results runs on into code that the driver appends.
        let stops = listing.block(block).last().is_some_and(|last| ISA.is(last.opcode, Flag::NO_FALLTHROUGH));
        if listing.blocks[block].successors.is_empty() && !stops {
            asked = asked.and(all_but_stores());
        }
        self.wait(asked, range.end, board, edits);
    }

    #[inline]
    fn wait(&mut self, waits: Waits, index: usize, board: &mut Scoreboard, edits: &mut Vec<Edit>) {
        if waits != Waits::NONE {
            self.rules.counters.encode(board.useful(waits), &mut self.encoded);
            edits.extend(self.encoded.drain(..).map(|inst| Edit::Insert(index, inst)));
            board.wait(waits);
        }
    }
}
