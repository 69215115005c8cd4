//! Buffers: their descriptors, the pointers that hold one, and the accesses through either.
//!
//! Every access becomes an operation that has patterns, and whose payload is the [`Access`] that it stands for.

use opsmith_amdgpu_isa::bits::{BufferBase, BufferPolicy};
use opsmith_amdgpu_isa::table::AddressSpace;
use opsmith_ir::{Access, Builder, Error, Flags, Op, Result, Space, Traits, Type, Value};

use crate::lowering::operation::*;

const DESCRIPTOR: Type = Type::I32.vector(4);

/// Each atomic that a buffer has for integers, after the generic operation that it does.
const ATOMICS: [(Op, Op); 13] = [
    (Op::ATOMIC_XCHG, BUFFER_ATOMIC_SWAP),
    (Op::ATOMIC_ADD, BUFFER_ATOMIC_ADD),
    (Op::ATOMIC_SUB, BUFFER_ATOMIC_SUB),
    (Op::ATOMIC_MIN, BUFFER_ATOMIC_SMIN),
    (Op::ATOMIC_UMIN, BUFFER_ATOMIC_UMIN),
    (Op::ATOMIC_MAX, BUFFER_ATOMIC_SMAX),
    (Op::ATOMIC_UMAX, BUFFER_ATOMIC_UMAX),
    (Op::ATOMIC_AND, BUFFER_ATOMIC_AND),
    (Op::ATOMIC_OR, BUFFER_ATOMIC_OR),
    (Op::ATOMIC_XOR, BUFFER_ATOMIC_XOR),
    (Op::ATOMIC_UINC_WRAP, BUFFER_ATOMIC_INC),
    (Op::ATOMIC_UDEC_WRAP, BUFFER_ATOMIC_DEC),
    (Op::ATOMIC_CMPXCHG, BUFFER_ATOMIC_CMPSWAP),
];

/// The operation on a buffer that does a generic atomic one.
pub fn buffer_atomic(op: Op, ty: Type) -> Option<Op> {
    ATOMICS.iter().find(|pair| pair.0 == op && !ty.is_float()).map(|pair| pair.1)
}

/// The generic operation that a lowered access to a buffer is like.
pub fn buffer_access(op: Op) -> Option<Op> {
    match op {
        _ if op.is_generic() => None,
        BUFFER_LOAD_WORDS | BUFFER_LOAD_SHORT | BUFFER_LOAD_BYTE => Some(Op::LOAD),
        BUFFER_STORE_WORDS | BUFFER_STORE_SHORT | BUFFER_STORE_BYTE => Some(Op::STORE),
        BUFFER_ATOMIC_FADD => Some(Op::ATOMIC_FADD),
        _ => ATOMICS.iter().find(|pair| pair.1 == op).map(|pair| pair.0),
    }
}

/// Whether it is a pointer with a descriptor in it.
pub(super) fn holds_descriptor(ty: Type) -> bool {
    ty.is_pointer() && ty.element_bits() >= DESCRIPTOR.bits()
}

/// Replaces an instruction that makes, moves or follows such a pointer. `memory` has the limits of global memory.
pub(super) fn lower(b: &mut Builder, value: Value, memory: &Space) -> Result<Option<Value>> {
    let (op, ty, args) = (b[value].op, b.ty(value), b.args(value).to_vec());
    let first = args.first().map_or(Type::VOID, |&first| b.ty(first));
    Ok(Some(match op {
        AMDGCN_MAKE_BUFFER_RSRC => make(b, ty, &args)?,
        Op::PTRADD if holds_descriptor(ty) => each_lane(b, &args, step)?,
        Op::ADDRSPACECAST if holds_descriptor(ty) || holds_descriptor(first) => {
            each_lane(b, &args, |b, args| cast(b, args[0], ty.element()))?
        }
        AMDGCN_RAW_BUFFER_LOAD | AMDGCN_RAW_PTR_BUFFER_LOAD => Place::named(b, &args)?.load(b, ty, memory)?,
        AMDGCN_RAW_BUFFER_STORE | AMDGCN_RAW_PTR_BUFFER_STORE => {
            Place::named(b, &args[1..])?.store(b, args[0], memory)?
        }
        _ if buffer_access(op).is_some() => {
            let (data, place) = args.split_at(args.len() - Place::OPERANDS);
            if ty.is_vector() || !matches!(ty.bits(), 32 | 64) {
                return Err(Error::new(b.source, format!("a buffer has no atomic operations on {ty}")));
            }
            Place::named(b, place)?.apply(b, op, ty, data, 0)
        }
        _ if b.info(value).traits.contains(Traits::ACCESS) && holds_descriptor(first) => {
            let place = Place::pointed_to(b, args[0], b[value].access())?;
            match (op, buffer_atomic(op, ty)) {
                (Op::LOAD, _) => place.load(b, ty, memory)?,
                (Op::STORE, _) => place.store(b, args[1], memory)?,
                (_, Some(atomic)) => {
                    let data: Vec<_> = args[1..].iter().rev().map(|&data| b.bitcast(data, ty.as_int())).collect();
                    let old = place.apply(b, atomic, ty.as_int(), &data, 0);
                    b.bitcast(old, ty)
                }
                _ => return Err(Error::new(b.source, format!("a buffer has no such atomic operation on {ty}"))),
            }
        }
        _ => return Ok(None),
    }))
}

fn each_lane(
    b: &mut Builder,
    args: &[Value],
    build: impl Fn(&mut Builder, &[Value]) -> Result<Value>,
) -> Result<Value> {
    let mut results = Vec::new();
    for lane in 0..b.ty(args[0]).lanes() {
        let elements: Vec<_> = args.iter().map(|&arg| b.extract(arg, lane)).collect();
        results.push(build(b, &elements)?);
    }
    Ok(b.vector(&results))
}

fn words_of(b: &mut Builder, value: Value) -> Vec<Value> {
    let count = b.ty(value).bits() / u32::BITS;
    let whole = b.bitcast(value, Type::I32.vector(count));
    (0..count).map(|index| b.extract(whole, index)).collect()
}

/// The pointer whose last words are these, after zeros.
fn pointer_of(b: &mut Builder, words: &[Value], ty: Type) -> Value {
    let zeros = vec![b.constant(Type::I32, 0); (ty.bits() / u32::BITS) as usize - words.len()];
    let whole = b.vector(&[&zeros, words].concat());
    b.bitcast(whole, ty)
}

fn make(b: &mut Builder, ty: Type, args: &[Value]) -> Result<Value> {
    let [base, stride, records, last] = std::array::from_fn(|index| args[index]);
    let [of_base, of_records] = [base, records].map(|value| b.ty(value));
    if !holds_descriptor(ty) || of_base.bits() != u64::BITS || [ty, of_base, of_records].iter().any(|ty| ty.is_vector())
    {
        return Err(Error::new(b.source, format!("a buffer's descriptor cannot be {ty} made from {of_base}")));
    }
    let (mut words, high_mask) = (words_of(b, base), BufferBase(u64::MAX).address() >> u32::BITS);
    let (high, stride) = (b.binary_with(Op::AND, words[1], high_mask), b.resize(stride, Type::I32, Op::ZEXT));
    let stride = b.binary_with(Op::SHL, stride, high_mask.count_ones().into());
    words[1] = b.binary(Op::OR, high, stride);
    words.extend([b.resize(records, Type::I32, Op::ZEXT), last]);
    Ok(pointer_of(b, &words, ty))
}

/// Only the offset moves.
fn step(b: &mut Builder, args: &[Value]) -> Result<Value> {
    let ty = b.ty(args[0]);
    if ty.space() == AddressSpace::Descriptor.number {
        return Err(Error::new(b.source, "a buffer's descriptor has no offset to add to; cast it to address space 7"));
    }
    let (mut words, distance) = (words_of(b, args[0]), b.resize(args[1], Type::I32, Op::SEXT));
    words[0] = b.binary(Op::ADD, words[0], distance);
    Ok(pointer_of(b, &words, ty))
}

fn cast(b: &mut Builder, pointer: Value, to: Type) -> Result<Value> {
    let from = b.ty(pointer).space();
    let words = match b.as_constant(pointer) {
        Some(0) if holds_descriptor(to) => Vec::new(),
        _ if from == AddressSpace::Descriptor.number && holds_descriptor(to) => words_of(b, pointer),
        _ => return Err(super::casts::no_such_cast(from, to.space(), b.source)),
    };
    Ok(pointer_of(b, &words, to))
}

/// Where an access goes, and how.
struct Place {
    descriptor: Value,
    offset: Value,
    scalar_offset: Value,
    policy: Value,
    access: Access,
}

impl Place {
    const OPERANDS: usize = 4;

    /// By the last operands of an intrinsic.
    fn named(b: &mut Builder, args: &[Value]) -> Result<Place> {
        let ty = b.ty(args[0]);
        if ty != DESCRIPTOR && (ty.is_vector() || ty.space() != AddressSpace::Descriptor.number) {
            return Err(Error::new(b.source, format!("{ty} is not a buffer's descriptor")));
        }
        let policy = b.as_constant(args[3]).ok_or_else(|| Error::new(b.source, "a cache policy must be a constant"))?;
        let volatile = BufferPolicy(policy as u32).volatile();
        let access = Access { volatile, ..Access::new(AddressSpace::Buffer.number, 0, 4) };
        let descriptor = b.bitcast(args[0], DESCRIPTOR);
        Ok(Place { descriptor, offset: args[1], scalar_offset: args[2], policy: args[3], access })
    }

    fn pointed_to(b: &mut Builder, pointer: Value, access: Access) -> Result<Place> {
        if access.space != AddressSpace::Buffer.number {
            let cause = format!("memory cannot be accessed through a pointer in address space {}", access.space);
            return Err(Error::new(b.source, format!("{cause}; one in address space 7 can reach a buffer")));
        }
        let (words, zero) = (words_of(b, pointer), b.constant(Type::I32, 0));
        Ok(Place { descriptor: b.vector(&words[1..]), offset: words[0], scalar_offset: zero, policy: zero, access })
    }

    fn apply(&self, b: &mut Builder, op: Op, ty: Type, data: &[Value], distance: u32) -> Value {
        let offset = b.binary_with(Op::ADD, self.offset, distance.into());
        let args = [data, &[self.descriptor, offset, self.scalar_offset, self.policy]].concat();
        b.build(op, ty, &args, Flags::empty(), self.access.pack())
    }

    /// The offset and the size of each access that moves some of a value.
    fn parts(&self, b: &Builder, ty: Type, memory: &Space) -> Result<Vec<(u32, u32)>> {
        let (bytes, mut parts, mut offset) = (ty.bytes(), Vec::new(), 0);
        // It is put together as a vector of bytes at worst, and then as an integer if its last byte is not whole.
        if bytes > if ty.bits().is_multiple_of(8) { Type::MAX_LANES } else { Type::MAX_BITS / 8 } {
            return Err(Error::new(b.source, format!("{ty} is too large for one access to a buffer")));
        }
        while offset < bytes {
            let fits = |&size: &u32| memory.allows(size, self.access.part(offset, 0).align);
            let size = (1..=memory.widest_access.min(bytes - offset)).rev().find(fits).unwrap_or(1);
            parts.push((offset, size));
            offset += size;
        }
        Ok(parts)
    }

    fn load(&self, b: &mut Builder, ty: Type, memory: &Space) -> Result<Value> {
        let parts = self.parts(b, ty, memory)?;
        let (unit, mut units) = (unit_of(&parts), Vec::new());
        for (offset, size) in parts {
            let op = [BUFFER_LOAD_BYTE, BUFFER_LOAD_SHORT, BUFFER_LOAD_WORDS][size.min(4).ilog2() as usize];
            let loaded = self.apply(b, op, words_type(size), &[], offset);
            let loaded = if size < 4 { b.resize(loaded, Type::int(size * 8), Op::ZEXT) } else { loaded };
            let split = b.bitcast(loaded, unit.vector(size / unit.bytes()));
            units.extend((0..size / unit.bytes()).map(|index| b.extract(split, index)));
        }
        let mut whole = b.vector(&units);
        if !ty.bits().is_multiple_of(8) {
            whole = b.bitcast(whole, Type::int(ty.bytes() * 8));
            whole = b.resize(whole, Type::int(ty.bits()), Op::ZEXT);
        }
        Ok(b.bitcast(whole, ty))
    }

    fn store(&self, b: &mut Builder, mut data: Value, memory: &Space) -> Result<Value> {
        let ty = b.ty(data);
        let parts = self.parts(b, ty, memory)?;
        if !ty.bits().is_multiple_of(8) {
            data = b.bitcast(data, Type::int(ty.bits()));
            data = b.resize(data, Type::int(ty.bytes() * 8), Op::ZEXT);
        }
        let (unit, mut last) = (unit_of(&parts), Value::NONE);
        let whole = b.bitcast(data, unit.vector(ty.bytes() / unit.bytes()));
        for (offset, size) in parts {
            let indices = offset / unit.bytes()..(offset + size) / unit.bytes();
            let units: Vec<_> = indices.map(|index| b.extract(whole, index)).collect();
            let joined = b.vector(&units);
            let part = b.bitcast(joined, if size < 4 { Type::int(size * 8) } else { words_type(size) });
            let part = if size < 4 { b.resize(part, Type::I32, Op::ZEXT) } else { part };
            let op = [BUFFER_STORE_BYTE, BUFFER_STORE_SHORT, BUFFER_STORE_WORDS][size.min(4).ilog2() as usize];
            last = self.apply(b, op, Type::VOID, &[part], offset);
        }
        Ok(last)
    }
}

/// The widest integer, up to a word, that each part is a whole number of.
fn unit_of(parts: &[(u32, u32)]) -> Type {
    Type::int(parts.iter().map(|part| part.1).fold(4, u32::min) * 8)
}

/// The type that the instructions have for the words that hold so many bytes.
fn words_type(bytes: u32) -> Type {
    if bytes == Type::I64.bytes() { Type::I64 } else { Type::I32.vector(bytes.div_ceil(4)) }
}
