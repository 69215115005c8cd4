//! A kernel's arguments: their places in the kernarg segment, and what the metadata says about them.

use opsmith_amdgpu_isa::table::AddressSpace;
use opsmith_amdgpu_object::{Access, Argument, ArgumentKind};
use opsmith_ir::passes::{Context, load_arguments};
use opsmith_ir::{Datum, Function, Header, Param};

use super::Interface;
use crate::lowering::operation::AMDGCN_KERNARG_SEGMENT_PTR;

impl Interface<'_> {
    pub(super) fn load_kernel_arguments(&mut self, context: &Context, function: &mut Function) {
        let params = context.header.params.iter().enumerate();
        let offsets: Vec<u32> =
            params.map(|(index, param)| self.arguments.push(describe(context.header, index, param))).collect();
        load_arguments(context, function, AMDGCN_KERNARG_SEGMENT_PTR, &offsets);
    }
}

fn describe(header: &Header, index: usize, param: &Param) -> Argument {
    let text = |name| match header.metadata(name).and_then(|node| node.get(index)) {
        Some(Datum::Text(text)) => Some(&**text),
        _ => None,
    };
    let pointer = param.ty.filter(|ty| ty.is_pointer() && !ty.is_vector() && !param.by_reference && !param.by_value);
    Argument {
        name: text("kernel_arg_name").unwrap_or(&param.name).into(),
        type_name: text("kernel_arg_type").unwrap_or_default().into(),
        offset: 0,
        size: param.bytes,
        align: param.align,
        kind: match pointer.map(|ty| ty.space()) {
            Some(space) if space == AddressSpace::Local.number => {
                ArgumentKind::DynamicLds { pointee_align: param.pointee_align.unwrap_or(1) }
            }
            Some(space) if space != AddressSpace::Buffer.number => ArgumentKind::Buffer(space.into()),
            _ => ArgumentKind::Value,
        },
        qualifiers: text("kernel_arg_type_qual").unwrap_or_default().into(),
        access: match text("kernel_arg_access_qual") {
            Some("read_only") => Some(Access::ReadOnly),
            Some("write_only") => Some(Access::WriteOnly),
            Some("read_write") => Some(Access::ReadWrite),
            _ => None,
        },
        actual_access: match pointer.filter(|_| param.no_alias) {
            Some(_) if param.read_only => Some(Access::ReadOnly),
            Some(_) if param.write_only => Some(Access::WriteOnly),
            _ => None,
        },
    }
}
