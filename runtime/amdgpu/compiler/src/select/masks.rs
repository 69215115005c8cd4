//! The masks that gather lanes for later blocks, in SSA form on the wave's graph.

use std::rc::Rc;

use opsmith_engine::mir::{BlockId, Builder, Class, Operand, Section};
use opsmith_ir::{Block, Value};
use opsmith_mc::Opcode;
use smallvec::SmallVec;

/// A mask that starts empty, and that each predecessor of a block adds its lanes to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mask(Block, Value);

impl Mask {
    /// The lanes that wait for a block.
    pub fn lanes(block: Block) -> Self {
        Self(block, Value::NONE)
    }

    /// Those among them for which one of its `i1` phis is true.
    pub fn phi(block: Block, phi: Value) -> Self {
        Self(block, phi)
    }
}

/// A mask with no lane in it.
pub const EMPTY: Operand = Operand::Imm(0);

/// Where each mask is at one point of the function. Those that are not listed are empty.
///
/// The list starts with the nearest block. Lists share their tails, so that deep nesting stays cheap.
#[derive(Clone, Default)]
pub struct Masks(Option<Rc<Cell>>);

struct Cell {
    mask: Mask,
    lanes: Operand,
    rest: Masks,
}

/// A long list must not be freed by recursion.
impl Drop for Cell {
    fn drop(&mut self) {
        let mut next = self.rest.0.take();
        while let Some(mut cell) = next.and_then(Rc::into_inner) {
            next = cell.rest.0.take();
        }
    }
}

type Front = SmallVec<[(Mask, Operand); 4]>;

impl Masks {
    fn cells(&self) -> impl Iterator<Item = &Cell> {
        std::iter::successors(self.0.as_deref(), |cell| cell.rest.0.as_deref())
    }

    pub fn get(&self, mask: Mask) -> Operand {
        self.cells().find(|cell| cell.mask >= mask).filter(|cell| cell.mask == mask).map_or(EMPTY, |cell| cell.lanes)
    }

    pub fn set(&mut self, mask: Mask, lanes: Operand) {
        let (mut front, mut rest) = (Front::new(), &*self);
        while let Some(cell) = rest.0.as_deref().filter(|cell| cell.mask <= mask) {
            front.extend((cell.mask != mask).then_some((cell.mask, cell.lanes)));
            rest = &cell.rest;
        }
        front.extend((lanes != EMPTY).then_some((mask, lanes)));
        *self = rest.clone().after(front);
    }

    /// Gives a mask, and leaves it empty for the next round of any loop.
    pub fn take(&mut self, mask: Mask) -> Operand {
        let lanes = self.get(mask);
        if lanes != EMPTY {
            self.set(mask, EMPTY);
        }
        lanes
    }

    fn after(self, front: Front) -> Self {
        front.into_iter().rfold(self, |rest, (mask, lanes)| Self(Some(Rc::new(Cell { mask, lanes, rest }))))
    }

    /// The masks at the top of a block, given those on each edge into it, with a phi for each on which they differ.
    pub fn merge(b: &mut Builder, block: BlockId, class: Class, arriving: &mut [Masks]) -> Masks {
        let (mut front, address) = (Front::new(), |masks: &Masks| masks.0.as_ref().map(Rc::as_ptr));
        while arriving.iter().any(|masks| address(masks) != address(&arriving[0]))
            && let Some(mask) = arriving.iter().filter_map(|masks| Some(masks.0.as_ref()?.mask)).min()
        {
            let sources: SmallVec<[Operand; 4]> = arriving.iter_mut().map(|masks| masks.take(mask)).collect();
            if sources.iter().all(|&source| source == sources[0]) {
                front.push((mask, sources[0]));
                continue;
            }
            let result = b.new_vreg(class).into();
            b.move_to(block, Section::Phis);
            b.emit(Opcode::PHI, &[result], &sources);
            front.push((mask, result));
        }
        arriving.first().cloned().unwrap_or_default().after(front)
    }
}
