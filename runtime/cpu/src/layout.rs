//! Writes the branches between blocks: none to the next block or to an empty one, and none that cannot reach.

use opsmith_mc::{Form, Inst, Operand, Subtarget};

use crate::Machine;
use crate::emit::Block;

/// A line of a function's assembly.
pub enum Line {
    Label(u32),
    Inst(Inst),
}

impl Line {
    pub fn inst(&self) -> Option<Inst> {
        if let Line::Inst(inst) = self { Some(*inst) } else { None }
    }
}

pub fn lay_out<M: Machine>(mut blocks: Vec<Block>, subtarget: &Subtarget) -> Vec<Line> {
    let kept = skip_empty_blocks(&mut blocks);
    let jump = |to| Inst::new(M::DESCRIPTION.jump, Form::PLAIN, &[Operand::Label(to)]);
    let opposite = |branch: Inst| Inst { opcode: M::opposite_branch(branch.opcode).unwrap_or(branch.opcode), ..branch };
    let can_flip = |branch: &Inst| M::opposite_branch(branch.opcode).is_some();

    // Offsets as if every branch took its longest form. No distance is greater in the end.
    let size = |inst: &Inst| subtarget.size(inst).map_or_else(|_| M::expanded_size(inst).into(), |size| size as i64);
    let (mut starts, mut ends, mut offset) = (vec![0; blocks.len()], vec![0; blocks.len()], 0);
    for &id in &kept {
        let block = &blocks[id as usize];
        starts[id as usize] = offset;
        offset += block.code.0.iter().map(size).sum::<i64>();
        ends[id as usize] = offset;
        offset += block.branch.map_or(0, |(branch, to)| size(&aimed(branch, to)) + size(&jump(to))) + size(&jump(id));
    }

    let (mut lines, mut labels) = (Vec::new(), blocks.len() as u32);
    for (position, &id) in kept.iter().enumerate() {
        let Block { code, branch, mut next } = std::mem::take(&mut blocks[id as usize]);
        let following = kept.get(position + 1).copied();
        lines.push(Line::Label(id));
        lines.extend(code.0.into_iter().map(Line::Inst));
        if let Some((mut branch, mut to)) = branch {
            if let Some(other) = next.filter(|&other| can_flip(&branch) && (Some(to) == following || other <= id)) {
                (branch, next, to) = (opposite(branch), Some(to), other);
            }
            let distance = starts[to as usize] - ends[id as usize];
            if subtarget.with_branch_distance(&branch, distance).is_ok() || !can_flip(&branch) {
                lines.push(Line::Inst(aimed(branch, to)));
            } else {
                lines.extend([Line::Inst(aimed(opposite(branch), labels)), Line::Inst(jump(to)), Line::Label(labels)]);
                labels += 1;
            }
        }
        lines.extend(next.filter(|&next| Some(next) != following).map(|next| Line::Inst(jump(next))));
    }
    drop_unused_labels(&mut lines, labels);
    lines
}

fn aimed(mut branch: Inst, label: u32) -> Inst {
    branch.operands.last_mut().into_iter().for_each(|target| *target = Operand::Label(label));
    branch
}

/// Leads every edge past the blocks that only jump, and returns the others.
fn skip_empty_blocks(blocks: &mut [Block]) -> Vec<u32> {
    let is_empty = |block: &Block| block.code.0.is_empty() && block.branch.is_none();
    let mut landings: Vec<u32> = (0..blocks.len() as u32).collect();
    for (id, block) in blocks.iter().enumerate().skip(1).rev() {
        // A block further up may yet be skipped itself.
        let is_settled = |&next: &u32| next as usize > id || !is_empty(&blocks[next as usize]);
        if let Some(next) = block.next.filter(|next| is_empty(block) && is_settled(next)) {
            landings[id] = landings[next as usize];
        }
    }
    for block in blocks {
        let targets = block.branch.iter_mut().map(|(_, to)| to).chain(&mut block.next);
        targets.for_each(|to| *to = landings[*to as usize]);
    }
    (0..).zip(landings).filter_map(|(id, landing)| (id == landing).then_some(id)).collect()
}

fn drop_unused_labels(lines: &mut Vec<Line>, labels: u32) {
    let mut is_used = vec![false; labels as usize];
    for inst in lines.iter().filter_map(Line::inst) {
        if let Some(&Operand::Label(label)) = inst.operands.last() {
            is_used[label as usize] = true;
        }
    }
    lines.retain(|line| !matches!(*line, Line::Label(label) if !is_used[label as usize]));
}
