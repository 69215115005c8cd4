//! Replaces a branch that cannot reach its target by a computed jump.

use opsmith_amdgpu_isa::table::{FaultyBranch, ProgramCounter};
use opsmith_amdgpu_isa::{ISA, op};
use opsmith_amdgpu_timing::{Rules, insert_hazard_waits};
use opsmith_mc::{Inst, Listing, Opcode, Operand, Reg, Subtarget};

use super::{Error, size_at};

/// No instruction is longer.
const LONGEST_INSTRUCTION: i64 = 20;

/// The size of an instruction without a literal, and so the distance to its literal.
const WORD_BYTES: i32 = 4;

fn plain(opcode: Opcode, operands: &[Operand]) -> Inst {
    Inst::new(opcode, ISA.default_form(opcode), operands)
}

/// Code that adds the two halves of a distance to the program counter. A symbol is taken as relative to its literal.
pub(super) fn pc_relative(result: Reg, distance: [Operand; 2], subtarget: &Subtarget) -> Vec<Inst> {
    let halves = [0, 1].map(|half| Operand::Reg(result.part(half, 1)));
    let mut insts = vec![plain(op::S_GETPC_B64, &[result.into()])];
    if ProgramCounter::of(subtarget).needs_extending {
        insts.push(plain(op::S_SEXT_I32_I16, &[halves[1], halves[1]]));
    }
    let mut to_literal = WORD_BYTES * insts.len() as i32;
    for ((opcode, half), mut distance) in [op::S_ADD_U32, op::S_ADDC_U32].into_iter().zip(halves).zip(distance) {
        if let Operand::Symbol(symbol) = &mut distance {
            symbol.addend = symbol.addend.wrapping_add(to_literal);
        }
        insts.push(plain(opcode, &[half, half, distance]));
        to_literal += 2 * WORD_BYTES;
    }
    insts
}

/// Relaxes branches, with `temp` for the address. SCC is dead between blocks, so the jump may change it.
pub(super) fn relax(listing: &mut Listing, subtarget: &Subtarget, rules: &Rules, temp: Reg) -> Result<(), Error> {
    let reaches = |inst: &Inst, distance: i64| subtarget.with_branch_distance(inst, distance).is_ok();
    if reaches(&plain(op::S_BRANCH, &[Operand::Label(0)]), listing.insts.len() as i64 * LONGEST_INSTRUCTION) {
        return Ok(());
    }
    let mut jump = pc_relative(temp, [Operand::Literal(0); 2], subtarget);
    jump.push(plain(op::S_SETPC_B64, &[temp.into()]));

    // The blocks that are such jumps.
    let mut jumps = Vec::new();
    loop {
        let addresses = addresses(listing, subtarget)?;
        let start_of = |label: u32| addresses[listing.blocks[label as usize].first as usize];
        let is_far = |index: usize| {
            target(&listing.insts[index])
                .is_some_and(|label| !reaches(&listing.insts[index], start_of(label) - addresses[index]))
        };
        let far: Vec<_> = (0..listing.insts.len()).map(is_far).collect();
        if !far.contains(&true) {
            // The object writer would lengthen a faulty branch too, but only after the jumps had been aimed.
            let is_faulty = |&index: &usize| {
                let distance = target(&listing.insts[index]).map(|label| start_of(label) - addresses[index]);
                FaultyBranch::on(subtarget).any(|row| distance == Some(row.bytes.into()))
            };
            if let Some(index) = (0..listing.insts.len()).find(is_faulty).filter(|_| !jumps.is_empty()) {
                listing.insts.insert(index + 1, plain(op::S_NOP, &[Operand::Imm(0)]));
                listing
                    .blocks
                    .iter_mut()
                    .filter(|block| block.first as usize > index)
                    .for_each(|block| block.first += 1);
                continue;
            }
            let goals: Vec<_> =
                jumps.iter().map(|&block: &u32| start_of(listing.blocks[block as usize].successors[0])).collect();
            jumps.iter().zip(goals).for_each(|(&block, goal)| aim(listing, block, goal, &addresses));
            return Ok(());
        }
        *listing = divert(listing, &far, &jump, &mut jumps);
        insert_hazard_waits(rules, listing);
    }
}

fn target(inst: &Inst) -> Option<u32> {
    inst.operands.iter().find_map(|operand| if let Operand::Label(label) = operand { Some(*label) } else { None })
}

/// The address of each instruction, and of the end.
fn addresses(listing: &Listing, subtarget: &Subtarget) -> Result<Vec<i64>, Error> {
    let mut addresses = vec![0];
    for index in 0..listing.insts.len() {
        let size = size_at(&listing.insts, index, subtarget)?;
        addresses.push(addresses[addresses.len() - 1] + size as i64);
    }
    Ok(addresses)
}

/// Fills in the distance of the jump in `block`.
fn aim(listing: &mut Listing, block: u32, goal: i64, addresses: &[i64]) {
    let mut distance = 0;
    for index in listing.range(block as usize) {
        let inst = &mut listing.insts[index];
        match inst.opcode {
            op::S_GETPC_B64 => distance = goal - addresses[index + 1],
            op::S_ADD_U32 => inst.operands[2] = Operand::Literal((distance as u32).into()),
            op::S_ADDC_U32 => inst.operands[2] = Operand::Literal(((distance >> 32) as u32).into()),
            _ => {}
        }
    }
}

/// Sends each far branch to a new block right after its own, which holds a `jump`. `jumps` lists all such blocks.
fn divert(old: &Listing, far: &[bool], jump: &[Inst], jumps: &mut Vec<u32>) -> Listing {
    let mut labels = vec![0];
    for block in 0..old.blocks.len() {
        labels.push(labels[block] + 1 + old.range(block).filter(|&index| far[index]).count() as u32);
    }
    jumps.iter_mut().for_each(|block| *block = labels[*block as usize]);
    let mut new = Listing::default();
    for (index, block) in old.blocks.iter().enumerate() {
        let mut successors: Vec<_> = block.successors.iter().map(|&succ| labels[succ as usize]).collect();
        let (mut insts, mut goals) = (old.block(index).to_vec(), Vec::new());
        for (inst, &is_far) in insts.iter_mut().zip(&far[old.range(index)]) {
            let Some(Operand::Label(label)) =
                inst.operands.iter_mut().find(|operand| matches!(operand, Operand::Label(_)))
            else {
                continue;
            };
            *label = labels[*label as usize];
            if is_far {
                let goal = std::mem::replace(label, labels[index] + 1 + goals.len() as u32);
                successors.iter_mut().filter(|succ| **succ == goal).for_each(|succ| *succ = *label);
                goals.push(goal);
            }
        }
        if !goals.is_empty() && insts.iter().all(|inst| inst.opcode != op::S_BRANCH) {
            insts.push(plain(op::S_BRANCH, &[Operand::Label(labels[index + 1])]));
        }
        new.start_block(successors);
        new.insts.append(&mut insts);
        for goal in goals {
            jumps.push(new.blocks.len() as u32);
            new.start_block(vec![goal]);
            new.insts.extend_from_slice(jump);
        }
    }
    new
}
