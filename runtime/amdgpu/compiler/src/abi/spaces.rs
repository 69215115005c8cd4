//! The address spaces that have no instructions of their own.

use opsmith_amdgpu_isa::table::AddressSpace;
use opsmith_ir::passes::Context;
use opsmith_ir::{Access, Builder, Error, Flags, Function, Inst, Op, Result, Traits, Type, Value, rewrite};

use super::buffers;
use crate::lowering::operation::{AMDGCN_RAW_BUFFER_LOAD, AMDGCN_RAW_BUFFER_STORE};

/// Turns the accesses through 32-bit constant pointers into ordinary ones, and those to buffers into operations.
pub(super) fn lower(context: &Context, function: &mut Function) -> Result<()> {
    let [region, short] = [AddressSpace::Region, AddressSpace::ShortConstant].map(|space| space.number);
    let is_rare = |space: &AddressSpace| space.number == region || space.number >= short;
    let is_needed = [AMDGCN_RAW_BUFFER_LOAD, AMDGCN_RAW_BUFFER_STORE].iter().any(|&op| function.may_contain(op))
        || AddressSpace::ALL.iter().any(|space| is_rare(space) && context.module.may_point_into(space.number));
    let Some(memory) = context.target.space(AddressSpace::Global.number).filter(|_| is_needed) else { return Ok(()) };
    let mut failure = None;
    rewrite(function, Default::default(), |b, value| {
        let space = b.info(value).traits.contains(Traits::ACCESS).then(|| b[value].access().space);
        let outcome = if space == Some(region) {
            Err(Error::new(b.source, format!("an access to the GDS, address space {region}, is not supported")))
        } else if space == Some(short) {
            lengthen_address(b, value);
            Ok(None)
        } else {
            buffers::lower(b, value, memory)
        };
        outcome.map_err(|error| failure.get_or_insert(error)).ok()?
    });
    failure.map_or(Ok(()), Err)
}

/// A constant offset is added after the cast if it cannot wrap, so that it may go into the instruction.
fn lengthen_address(b: &mut Builder, access: Value) {
    let (address, space) = (b.arg(access, 0), AddressSpace::Constant);
    let (long, flags) = (Type::pointer(space.number, space.pointer_bits), b[address].flags);
    let offset = (b[address].op == Op::PTRADD).then(|| b.as_constant(b.arg(address, 1))).flatten();
    let offset = offset.filter(|&offset| offset as i32 >= 0 && flags.intersects(Flags::INBOUNDS | Flags::NUW));
    let base = if offset.is_some() { b.arg(address, 0) } else { address };
    let spaces = Inst::cast_payload(AddressSpace::ShortConstant.number, space.number);
    let base = b.build(Op::ADDRSPACECAST, long, &[base], Flags::empty(), spaces);
    let distance = b.constant(long.as_int(), offset.unwrap_or(0));
    let address = b.flagged(Op::PTRADD, long, &[base, distance], Flags::INBOUNDS | Flags::NUW);
    b.args_mut(access)[0] = address;
    b[access].payload = Access { space: space.number, ..b[access].access() }.pack();
}
