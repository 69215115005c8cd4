//! The masks that gather lanes for later blocks, in SSA form on the wave's graph.

use opsmith_engine::mir::{BlockId, Builder, Class, Operand, Section};
use opsmith_ir::{Block, Value};
use opsmith_mc::Opcode;
use smallvec::SmallVec;

/// A mask that starts empty, and that each predecessor of a block adds its lanes to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mask {
    /// The lanes that wait for a block.
    Lanes(Block),
    /// Those among them for which one of its `i1` phis is true.
    Phi(Value),
}

/// A mask with no lane in it.
pub const EMPTY: Operand = Operand::Imm(0);

/// Where each mask is at one point of the function. Those that are not listed are empty.
#[derive(Clone, Default)]
pub struct Masks(SmallVec<[(Mask, Operand); 2]>);

impl Masks {
    pub fn get(&self, mask: Mask) -> Operand {
        self.find(mask).map_or(EMPTY, |index| self.0[index].1)
    }

    pub fn set(&mut self, mask: Mask, lanes: Operand) {
        match self.find(mask) {
            Ok(index) => self.0[index].1 = lanes,
            Err(index) => self.0.insert(index, (mask, lanes)),
        }
    }

    /// Gives a mask, and leaves it empty for the next round of any loop.
    pub fn take(&mut self, mask: Mask) -> Operand {
        self.find(mask).map_or(EMPTY, |index| self.0.remove(index).1)
    }

    fn find(&self, mask: Mask) -> Result<usize, usize> {
        self.0.binary_search_by_key(&mask, |&(known, _)| known)
    }

    /// The masks at the top of a block, given those on each edge into it, with a phi for each on which they differ.
    pub fn merge(b: &mut Builder, block: BlockId, class: Class, mut arriving: Vec<Masks>) -> Masks {
        if arriving.len() <= 1 {
            return arriving.pop().unwrap_or_default();
        }
        let mut all: Vec<Mask> = arriving.iter().flat_map(|masks| &masks.0).map(|&(mask, _)| mask).collect();
        all.sort_unstable();
        all.dedup();
        b.move_to(block, Section::Phis);
        let merged = all.into_iter().map(|mask| {
            let sources: SmallVec<[Operand; 4]> = arriving.iter().map(|masks| masks.get(mask)).collect();
            if sources.iter().all(|&source| source == sources[0]) {
                return (mask, sources[0]);
            }
            let result = b.new_vreg(class).into();
            b.emit(Opcode::PHI, &[result], &sources);
            (mask, result)
        });
        Masks(merged.collect())
    }
}
