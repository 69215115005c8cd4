//! Checking the rules along every path through a function's machine code.

use std::collections::BTreeMap;

use opsmith_amdgpu_isa::ISA;
use opsmith_mc::{Flag, Inst, Listing};

use crate::flow::{Code, edit_forwards};
use crate::monitor::Tracker;
use crate::{Rules, Violation};

/// Finds the instructions that come too soon on any path from the start of `code`, which is at `address`.
///
/// Each is given with its address. A path ends at a computed jump and at bytes that are no instruction. FLAT
/// instructions are taken not to reach the LDS, and a callee to wait for all but its stores.
pub fn check_code(rules: &Rules, code: &[u8], address: u64) -> Vec<(u64, Violation)> {
    let (mut listing, offsets) = decode(rules, code);
    let mut code = Code { prepared: rules.prepare(&listing.insts), listing: &mut listing };
    let mut found = BTreeMap::new();
    edit_forwards(rules, &mut code, Tracker::new(rules), |code, _, range, tracker, _| {
        for index in range {
            let (inst, address) = (&code.prepared[index], address.wrapping_add(offsets[index] as u64));
            if let Err(violation) = tracker.check(rules, inst, false) {
                found.entry(address).or_insert(violation);
            }
            tracker.step(rules, inst, address, false);
            if inst.kinds.meets(rules.kinds.calls) {
                tracker.return_from_call(rules);
            }
        }
    });
    found.into_iter().collect()
}

/// The code as blocks, and the offset of each instruction.
fn decode(rules: &Rules, code: &[u8]) -> (Listing, Vec<usize>) {
    let (subtarget, mut listing, mut offsets, mut at) = (&rules.subtarget, Listing::default(), Vec::new(), 0);
    while let Ok(word) = subtarget.decode(&code[at..]) {
        listing.insts.extend([word.inst].into_iter().chain(word.partner));
        offsets.resize(listing.insts.len(), at);
        at += word.size;
    }
    let insts = std::mem::take(&mut listing.insts);
    let target = |index: usize| {
        let offset = offsets[index].checked_add_signed(subtarget.branch_distance(&insts[index])? as isize)?;
        Some(offsets.partition_point(|&other| other < offset)).filter(|&found| offsets.get(found) == Some(&offset))
    };
    let ends_block = |inst: &Inst| ISA.is(inst.opcode, Flag::BRANCH) || ISA.is(inst.opcode, Flag::NO_FALLTHROUGH);
    let enders = (0..insts.len()).filter(|&index| ends_block(&insts[index]));
    let mut starts: Vec<usize> =
        enders.flat_map(|index| [Some(index + 1), target(index)]).flatten().chain([0, insts.len()]).collect();
    starts.sort_unstable();
    starts.dedup();
    let block_at = |index: usize| (index < insts.len()).then(|| starts.partition_point(|&start| start < index) as u32);
    for (&start, &end) in starts.iter().zip(&starts[1..]) {
        let last = &insts[end - 1];
        let next = Some(end).filter(|_| !ISA.is(last.opcode, Flag::NO_FALLTHROUGH));
        let taken = target(end - 1).filter(|_| ends_block(last));
        listing.start_block([next, taken].into_iter().flatten().filter_map(block_at).collect());
        listing.insts.extend_from_slice(&insts[start..end]);
    }
    (listing, offsets)
}
