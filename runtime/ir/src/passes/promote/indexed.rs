//! Small arrays with variable indices: an access becomes one to each place that it might be at, and selects.

use smallvec::SmallVec;

use super::cells::LONGEST_TRANSFER;
use crate::passes::Context;
use crate::{Access, Builder, DomTree, Function, Op, Rewrite, Value, rewrite};

/// The largest slot that is worth so many registers.
const LARGEST_SLOT: u32 = 128;
/// The most selects that one access is worth.
const MOST_SELECTS: u32 = 32;

/// An address in a slot: `constant`, plus a multiple of `2^shift` that is at most `reach`.
#[derive(Clone, Copy)]
struct Indexed {
    slot: Value,
    constant: i64,
    shift: u32,
    reach: u64,
}

impl Indexed {
    /// The offsets at which an access may be, and still be within the slot.
    fn candidates(self, function: &Function, access: Access) -> impl Iterator<Item = u32> + use<> {
        let size = function.slots[function[self.slot].payload as usize].bytes;
        let possible = move |&offset: &u32| {
            let distance = i64::from(offset).wrapping_sub(self.constant) as u64;
            distance.trailing_zeros() >= self.shift && distance <= self.reach
        };
        (0..(size + 1).saturating_sub(access.bytes)).filter(possible)
    }
}

/// Leaves only constant places in the small slots that nothing else keeps from promotion. Returns whether there was one.
pub fn spread_indexed_accesses(_: &Context, function: &mut Function) -> bool {
    if function.slots.iter().all(|slot| slot.bytes > LARGEST_SLOT) {
        return false;
    }
    let dominators = DomTree::new(function);
    let (addresses, mut accesses, kept) = survey(function, &dominators);
    let address = |function: &Function, access: Value| addresses[function.arg(access, 0).index()];
    accesses.retain(|&access| address(function, access).is_some_and(|it| !kept[function[it.slot].payload as usize]));
    if accesses.is_empty() {
        return false;
    }
    let accesses: Vec<_> =
        accesses.into_iter().filter_map(|access| Some((access, address(function, access)?))).collect();
    let mut accesses = accesses.into_iter().peekable();
    rewrite(
        function,
        Rewrite { dominators: Some(&dominators), only_changes: true, ..Rewrite::default() },
        |b, value| accesses.next_if(|&(access, _)| access == value).map(|(_, indexed)| spread(b, value, indexed)),
    );
    true
}

/// Gives each address in a small slot, the accesses at variable ones in dominator order, and the slots that must stay.
fn survey(function: &Function, dominators: &DomTree) -> (Vec<Option<Indexed>>, Vec<Value>, Vec<bool>) {
    let start = |(inst, slot): (&crate::Inst, u32)| {
        let small = inst.op == Op::ALLOCA && function.slots[inst.payload as usize].bytes <= LARGEST_SLOT;
        small.then_some(Indexed { slot: Value(slot), constant: 0, shift: 63, reach: 0 })
    };
    let mut addresses: Vec<_> = function.insts.iter().zip(0..).map(start).collect();
    let (mut accesses, mut kept) = (Vec::new(), vec![false; function.slots.len()]);
    let in_order = || dominators.preorder().iter().flat_map(|&block| &function[block].insts).copied();
    for value in in_order().filter(|&value| function[value].op == Op::PTRADD && !function.ty(value).is_vector()) {
        let ([pointer, offset, _], ty) = (function[value].inline, function.ty(value));
        let (known, Some(from)) = (function.known(offset), addresses[pointer.index()]) else { continue };
        addresses[value.index()] = Some(match function.as_constant(offset) {
            Some(bits) => Indexed { constant: from.constant.wrapping_add(ty.signed(bits)), ..from },
            None => Indexed {
                shift: from.shift.min(known.trailing_zeros()),
                reach: from.reach.saturating_add(if known.is_non_negative(ty) { known.max(ty) } else { u64::MAX }),
                ..from
            },
        });
    }
    for value in in_order() {
        let (inst, access) = (&function[value], function[value].access());
        for (index, arg) in function.args(value).iter().enumerate() {
            let Some(address) = addresses[arg.index()] else { continue };
            kept[function[address.slot].payload as usize] |= !match inst.op {
                Op::PTRADD => true,
                Op::LOAD | Op::STORE if index == 0 && access.is_simple() => {
                    accesses.extend((address.reach > 0).then_some(value));
                    let selects = address.candidates(function, access).count() as u32 * access.bytes.div_ceil(4);
                    address.reach == 0 || selects <= MOST_SELECTS
                }
                Op::MEMCPY | Op::MEMMOVE | Op::MEMSET => {
                    let short = function.as_constant(inst.inline[2]).is_some_and(|bytes| bytes <= LONGEST_TRANSFER);
                    short && address.reach == 0 && !access.volatile
                }
                _ => false,
            };
        }
    }
    (addresses, accesses, kept)
}

fn spread(b: &mut Builder, value: Value, indexed: Indexed) -> Value {
    let (inst, mut pointer) = (b[value], b.arg(value, 0));
    let word = b.ty(pointer).as_int();
    let (mut constant, mut distance) = (0u64, b.constant(word, 0));
    while let Some([base, offset, _]) = b.made_by(Op::PTRADD, pointer) {
        match b.as_constant(offset) {
            Some(bits) => constant = constant.wrapping_add(bits),
            None => distance = b.binary(Op::ADD, distance, offset),
        }
        pointer = base;
    }
    let ty = if inst.op == Op::LOAD { inst.ty } else { b.ty(inst.inline[1]) };
    let whole = Access { align: b.slots[b[indexed.slot].payload as usize].align, ..inst.access() };
    let mut result = b.undef(inst.ty);
    for offset in indexed.candidates(b, whole).collect::<SmallVec<[u32; 32]>>() {
        let (address, access) = (b.offset(indexed.slot, offset.into()), whole.part(offset, whole.bytes));
        let here = b.compare_with(Op::ICMP_EQ, distance, u64::from(offset).wrapping_sub(constant));
        let old = b.load(ty, address, access);
        if inst.op == Op::LOAD {
            result = b.select(here, old, result);
        } else {
            let new = b.select(here, inst.inline[1], old);
            b.store(address, new, access);
        }
    }
    result
}
