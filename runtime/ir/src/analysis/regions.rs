//! Alias analysis: memory is divided into regions, and each access may touch a set of them.

use rustc_hash::FxHashMap;

use super::{Origin, origins};
use crate::passes::Context;
use crate::{Function, LoopForest, Op, Ordering, Scope, Target, Traits, Value};

/// A set of regions, a bit for each.
pub(crate) type Regions = u128;

/// No memory, but the mark of an instruction after which the writes of the kernel's other threads may be seen.
pub(crate) const SYNCHRONISES: Regions = 1;
const EVERYWHERE: Regions = !SYNCHRONISES;

/// Each kind of memory has one region that ordinary arguments point into.
const FIRST_SHARED: u32 = 1;
/// Each slot, variable and `noalias` argument has a region, which it shares with others if there are too many.
const FIRST_OBJECT: u32 = FIRST_SHARED + u8::BITS;

/// Which regions the instructions of one function touch.
pub(crate) struct Aliasing {
    origins: Vec<Origin<Value>>,
    of_object: FxHashMap<Value, Regions>,
    /// The regions in each kind of memory.
    of_memory: [Regions; u8::BITS as usize],
}

impl Aliasing {
    pub fn new(Context { module, header, target, .. }: &Context, function: &Function) -> Aliasing {
        let is_object = |value: Value| matches!(function[value].op, Op::ARGUMENT | Op::ALLOCA | Op::GLOBAL_ADDRESS);
        let origins = origins(function, |value| is_object(value).then_some(Origin::One(value)));
        let mut of_memory = std::array::from_fn(|memory| 1 << (FIRST_SHARED + memory as u32));
        let (mut of_object, mut shared, mut variables) = (FxHashMap::default(), Vec::new(), 0);
        let mut accessed: Vec<Value> = Vec::new();
        for value in function.placed().filter(|&value| function.info(value).traits.contains(Traits::ACCESS)) {
            if let Origin::One(object) = origins[function.arg(value, 0).index()]
                && of_object.insert(object, 0).is_none()
            {
                accessed.push(object);
            }
        }
        for (object, number) in accessed.into_iter().zip((FIRST_OBJECT..Regions::BITS).cycle()) {
            let inst = &function[object];
            let is_distinct = match inst.op {
                Op::ARGUMENT => header.param_of(function, object).no_alias,
                // Arrays of no size all start where the memory that is added at launch does.
                Op::GLOBAL_ADDRESS => module.variable(inst.symbol()).is_some_and(|variable| variable.bytes > 0),
                _ => true,
            };
            if !is_distinct {
                shared.push(object);
                continue;
            }
            of_object.insert(object, 1 << number);
            variables |= Regions::from(inst.op == Op::GLOBAL_ADDRESS) << number;
            memories(target, inst.ty.space()).for_each(|memory| of_memory[memory] |= 1 << number);
        }
        for argument in shared {
            of_object.insert(argument, variables | Regions::from(u8::MAX) << FIRST_SHARED);
        }
        Aliasing { origins, of_object, of_memory }
    }

    /// The one argument, slot or variable that a pointer is derived from.
    pub fn object(&self, pointer: Value) -> Option<Value> {
        if let Some(&Origin::One(object)) = self.origins.get(pointer.index()) { Some(object) } else { None }
    }

    /// The regions that a load, store or atomic may touch at its address.
    pub fn touched(&self, function: &Function, target: &Target, access: Value) -> Regions {
        let in_space = memories(target, function[access].access().space).fold(0, |all, it| all | self.of_memory[it]);
        let object = self.object(function.arg(access, 0)).and_then(|object| self.of_object.get(&object));
        match object.map_or(0, |regions| regions & in_space) {
            0 => in_space,
            regions => regions,
        }
    }

    /// What each loop may change.
    pub fn changed_in_loops(&self, function: &Function, target: &Target, loops: &LoopForest) -> Vec<Regions> {
        let mut of_loop = vec![0; loops.iter().len()];
        for (block, this) in function.block_ids().filter_map(|block| Some((block, loops.of(block)?))) {
            function[block]
                .insts
                .iter()
                .for_each(|&value| of_loop[this.index()] |= self.changed(function, target, value));
        }
        for (inner, outer) in loops.iter().rev().filter_map(|inner| Some((inner, loops.parent(inner)?))) {
            of_loop[outer.index()] |= of_loop[inner.index()];
        }
        of_loop
    }

    /// The regions that may hold something else after an instruction than before it.
    #[inline]
    pub fn changed(&self, function: &Function, target: &Target, value: Value) -> Regions {
        let traits = function.info(value).traits;
        if traits.intersects(Traits::ACCESS | Traits::WRITES_MEMORY) {
            self.changed_by(function, target, value, traits)
        } else {
            0
        }
    }

    fn changed_by(&self, function: &Function, target: &Target, value: Value, traits: Traits) -> Regions {
        let access = function[value].access();
        let writes = traits.contains(Traits::WRITES_MEMORY);
        if !traits.contains(Traits::ACCESS) && function[value].op != Op::FENCE {
            let is_barrier = traits.contains(Traits::CONVERGENT) && function.args(value).is_empty();
            return if !writes {
                0
            } else if is_barrier {
                SYNCHRONISES
            } else {
                EVERYWHERE | SYNCHRONISES
            };
        }
        let own = match traits.contains(Traits::ACCESS) && (writes || access.ordering > Ordering::Unordered) {
            true => self.touched(function, target, value),
            false => 0,
        };
        own | match access.scope {
            _ if !access.ordering.acquires() && function[value].op != Op::FENCE => 0,
            // Another kernel or the host may have written.
            Scope::Agent | Scope::System if access.ordering.acquires() => EVERYWHERE | SYNCHRONISES,
            _ => SYNCHRONISES,
        }
    }
}

fn memories(target: &Target, space: u8) -> impl Iterator<Item = usize> {
    let set = target.space(space).map_or(u8::MAX, |space| space.memories);
    (0..u8::BITS as usize).filter(move |memory| set >> memory & 1 != 0)
}
