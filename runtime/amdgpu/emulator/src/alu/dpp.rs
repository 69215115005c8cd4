//! DPP: a first source that comes from another lane.

use opsmith_amdgpu_isa::table::LanePattern;
use opsmith_amdgpu_isa::{form, modifier};
use opsmith_mc::Inst;
use opsmith_semantics::lanes::{LANES, Row};

use crate::wave::each_lane;

const ROW: usize = 16;
const BANK: usize = 4;

/// Which lane each lane reads.
pub struct Gather {
    sources: [Option<u8>; LANES],
    /// The lanes that the row and bank masks leave on.
    enabled: u64,
    reads_inactive: bool,
    /// Whether a lane with nothing to read gets zero. Otherwise it is switched off.
    zeroes: bool,
}

impl Gather {
    /// What an instruction's form and modifiers ask for, if it has DPP.
    pub fn of(inst: &Inst) -> Option<Gather> {
        let get = |modifier| inst.modifiers.get(modifier) as usize;
        let reads_inactive = inst.modifiers.has(modifier::FI);
        if [form::DPP8, form::E64_DPP8].contains(&inst.form) {
            let sources =
                std::array::from_fn(|lane| Some((lane & !7 | get(modifier::DPP8_LANES) >> (lane % 8 * 3) & 7) as u8));
            return Some(Gather { sources, enabled: u64::MAX, reads_inactive, zeroes: true });
        }
        let control = [form::DPP, form::E64_DPP].contains(&inst.form).then(|| get(modifier::DPP_CTRL) as u32)?;
        let pattern = *LanePattern::ALL.iter().find(|pattern| control.wrapping_sub(pattern.first) < pattern.count)?;
        let amount = (control - pattern.first + pattern.base) as usize;
        let is_on = |lane: &usize| {
            (get(modifier::ROW_MASK) >> (lane / ROW)) & (get(modifier::BANK_MASK) >> (lane % ROW / BANK)) & 1 != 0
        };
        Some(Gather {
            sources: std::array::from_fn(|lane| source(pattern, amount, lane).map(|lane| lane as u8)),
            enabled: (0..LANES).filter(is_on).fold(0, |mask, lane| mask | 1 << lane),
            reads_inactive,
            zeroes: inst.modifiers.has(modifier::BOUND_CTRL),
        })
    }

    /// Permutes the rows, and returns those of the active lanes that stay on.
    pub fn apply(&self, rows: &mut [Row], active: u64) -> u64 {
        let source = |lane: usize| self.sources[lane].filter(|&from| self.reads_inactive || active >> from & 1 != 0);
        for row in rows {
            *row = std::array::from_fn(|lane| source(lane).map_or(0, |from| row[usize::from(from)]));
        }
        let stays = |lane: &usize| self.zeroes || source(*lane).is_some();
        each_lane(active & self.enabled).filter(stays).fold(0, |mask, lane| mask | 1 << lane)
    }
}

fn source(pattern: LanePattern, amount: usize, lane: usize) -> Option<usize> {
    let (row, column) = (lane - lane % ROW, lane % ROW);
    match pattern {
        LanePattern::Quad => Some(lane & !3 | amount >> (lane % 4 * 2) & 3),
        LanePattern::RowShiftLeft => (column + amount < ROW).then_some(lane + amount),
        LanePattern::RowShiftRight => column.checked_sub(amount).map(|column| row + column),
        LanePattern::RowRotateRight => Some(row + (column + ROW - amount) % ROW),
        LanePattern::WaveShiftLeft => (lane + 1 < LANES).then_some(lane + 1),
        LanePattern::WaveRotateLeft => Some((lane + 1) % LANES),
        LanePattern::WaveShiftRight => lane.checked_sub(1),
        LanePattern::WaveRotateRight => Some((lane + LANES - 1) % LANES),
        LanePattern::RowMirror => Some(lane ^ (ROW - 1)),
        LanePattern::HalfRowMirror => Some(lane ^ (ROW / 2 - 1)),
        LanePattern::EndOfRow => row.checked_sub(1),
        LanePattern::EndOfHalf => (lane >= LANES / 2).then_some(LANES / 2 - 1),
        LanePattern::RowShare => Some(row + amount),
        LanePattern::RowXor => Some(lane ^ amount),
    }
}
