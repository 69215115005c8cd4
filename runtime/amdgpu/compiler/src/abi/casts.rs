//! Generic pointers: casts to and from them, and the apertures that those need.

use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::AddressSpace;
use opsmith_amdgpu_object::Aperture;
use opsmith_ir::passes::Context;
use opsmith_ir::{Builder, Error, Function, Op, Result, Type, Value, rewrite};

use super::Interface;
use super::inputs::load_constant;
use crate::description::address_space;
use crate::lowering::operation::*;

/// The error for a generic pointer on a processor that cannot follow one.
pub fn no_flat_instructions(processor: &str, source: u32) -> Error {
    let cause = format!("a generic pointer needs flat instructions, which {processor} lacks");
    Error::new(source, format!("{cause}; give the pointer an address space"))
}

pub(super) fn no_such_cast(from: u8, to: u8, source: u32) -> Error {
    Error::new(source, format!("a pointer cannot be cast from address space {from} to {to}"))
}

impl Interface<'_> {
    /// Lowers what needs an aperture or the queue. Pointers must be integers by now.
    pub fn lower_casts(&mut self, context: &Context, function: &mut Function) -> Result<()> {
        let lowered = [Op::ADDRSPACECAST, AMDGCN_IS_SHARED, AMDGCN_IS_PRIVATE, AMDGCN_QUEUE_PTR];
        if !lowered.iter().any(|&op| function.may_contain(op)) {
            return Ok(());
        }
        let mut failure = None;
        rewrite(function, Default::default(), |b, value| {
            let op = b[value].op;
            let outcome = match op {
                Op::ADDRSPACECAST => self.cast(context, b, value),
                AMDGCN_IS_SHARED | AMDGCN_IS_PRIVATE => {
                    self.aperture(context, b, op == AMDGCN_IS_SHARED).map(|aperture| {
                        let pointer = b.arg(value, 0);
                        let high = b.op(Op::HIGH_HALF, Type::I32, &[pointer]);
                        b.compare(Op::ICMP_EQ, high, aperture)
                    })
                }
                AMDGCN_QUEUE_PTR => self.queue_pointer(context, b).ok_or_else(|| lacks(b, "queue")),
                _ => return None,
            };
            outcome.map_err(|error| failure.get_or_insert(error)).ok()
        });
        failure.map_or(Ok(()), Err)
    }

    /// The null of the LDS and of private memory is all ones, since zero is an address there.
    fn cast(&mut self, context: &Context, b: &mut Builder, cast: Value) -> Result<Value> {
        let (pointer, (from, to)) = (b.arg(cast, 0), b[cast].cast_spaces());
        let (null, generic_null) = (b.constant(Type::I32, u64::MAX), b.constant(Type::I64, 0));
        let is_long = |space| address_space(space).pointer_bits == AddressSpace::Generic.pointer_bits;
        if from == AddressSpace::ShortConstant.number && is_long(to) {
            let high = b.constant(Type::I32, self.constant_high.into());
            return Ok(b.op(Op::JOIN_HALVES, Type::I64, &[pointer, high]));
        }
        if to == AddressSpace::ShortConstant.number && is_long(from) {
            return Ok(b.op(Op::TRUNC, Type::I32, &[pointer]));
        }
        // No generic pointer reaches the GDS, but there is a null for it.
        if is_long(from) && b.as_constant(pointer) == Some(0) {
            return Ok(null);
        }
        if from == AddressSpace::Region.number || to == AddressSpace::Region.number {
            return Err(no_such_cast(from, to, b.source));
        }
        if from == AddressSpace::Generic.number {
            let (is_null, low) =
                (b.compare(Op::ICMP_EQ, pointer, generic_null), b.op(Op::TRUNC, Type::I32, &[pointer]));
            return Ok(b.select(is_null, null, low));
        }
        if to != AddressSpace::Generic.number {
            return Err(no_such_cast(from, to, b.source));
        }
        let shared = from == AddressSpace::Local.number;
        *if shared { &mut self.flat_reaches_lds } else { &mut self.flat_reaches_scratch } = true;
        let aperture = self.aperture(context, b, shared)?;
        let (is_null, whole) =
            (b.compare(Op::ICMP_EQ, pointer, null), b.op(Op::JOIN_HALVES, Type::I64, &[pointer, aperture]));
        Ok(b.select(is_null, generic_null, whole))
    }

    fn aperture(&mut self, context: &Context, b: &mut Builder, shared: bool) -> Result<Value> {
        let subtarget = self.env.subtarget();
        if !subtarget.has(feature::FLAT_ADDRESS_SPACE) {
            return Err(no_flat_instructions(subtarget.name(), b.source));
        }
        let found = match self.env.aperture(shared) {
            Aperture::Register => Some(b.op(if shared { SHARED_APERTURE } else { PRIVATE_APERTURE }, Type::I32, &[])),
            Aperture::Hidden(argument) => self.load_hidden(context, b, argument),
            Aperture::Queue { offset } => {
                self.queue_pointer(context, b).map(|queue| load_constant(b, queue, offset, Type::I32))
            }
        };
        found.ok_or_else(|| lacks(b, "apertures of generic pointers"))
    }
}

fn lacks(b: &Builder, what: &str) -> Error {
    Error::new(b.source, format!("this system does not tell a kernel the {what}"))
}
