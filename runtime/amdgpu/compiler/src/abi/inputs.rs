//! The intrinsics that read what a wave is started with.

use opsmith_amdgpu_isa::table::AddressSpace;
use opsmith_amdgpu_object::{FunctionKind, HiddenArgument, Input, Source};
use opsmith_ir::passes::Context;
use opsmith_ir::{Access, Builder, Flags, Function, Known, Op, Type, Value};

use super::Interface;
use crate::lowering::operation::*;

const WORKITEM_IDS: [Op; 3] = [AMDGCN_WORKITEM_ID_X, AMDGCN_WORKITEM_ID_Y, AMDGCN_WORKITEM_ID_Z];

/// The input that an operation reads, once the ABI is lowered.
pub fn input_of(op: Op) -> Option<Input> {
    Some(match op {
        AMDGCN_WORKITEM_ID_X => Input::WorkitemIdX,
        AMDGCN_WORKITEM_ID_Y => Input::WorkitemIdY,
        AMDGCN_WORKITEM_ID_Z => Input::WorkitemIdZ,
        AMDGCN_WORKGROUP_ID_X => Input::WorkgroupIdX,
        AMDGCN_WORKGROUP_ID_Y => Input::WorkgroupIdY,
        AMDGCN_WORKGROUP_ID_Z => Input::WorkgroupIdZ,
        AMDGCN_DISPATCH_PTR => Input::DispatchPtr,
        AMDGCN_QUEUE_PTR => Input::QueuePtr,
        AMDGCN_KERNARG_SEGMENT_PTR => Input::KernargSegmentPtr,
        AMDGCN_DISPATCH_ID => Input::DispatchId,
        _ => return None,
    })
}

impl Interface<'_> {
    /// Tells the optimiser what the launch bounds and the ABI say about the inputs.
    pub(super) fn bound_inputs(&self, function: &mut Function) {
        for index in 0..function.value_count() as u32 {
            let (value, op) = (Value(index), function[Value(index)].op);
            if op.is_generic() {
                continue;
            }
            let known = match op {
                AMDGCN_WAVEFRONTSIZE => Known::constant(Type::I32, self.env.wave_size().into()),
                AMDGCN_DISPATCH_PTR | AMDGCN_QUEUE_PTR | AMDGCN_IMPLICITARG_PTR => Known::multiple_of(4),
                _ => {
                    let Some(axis) = WORKITEM_IDS.iter().position(|&id| id == op) else { continue };
                    let size = self.launch.required_size.map_or(self.launch.max_workgroup_size, |size| size[axis]);
                    Known::below(Type::I32, size.into())
                }
            };
            function.assume(value, known);
        }
    }

    /// Finds the hidden arguments after a kernel's own. A callable function is given a pointer to them.
    pub(super) fn lower_hidden_pointer(&mut self, context: &Context, function: &mut Function) {
        if !function.may_contain(AMDGCN_IMPLICITARG_PTR) {
            return;
        }
        let readers: Vec<Value> = function.placed().filter(|&it| function[it].op == AMDGCN_IMPLICITARG_PTR).collect();
        let Some(&first) = readers.first() else { return };
        self.arguments.enable_hidden(self.hidden_use(context));
        let base = function.create(
            AMDGCN_KERNARG_SEGMENT_PTR,
            function.ty(first),
            &[],
            Flags::empty(),
            0,
            function[first].source,
        );
        function[Function::ENTRY].insts.insert(0, base);
        let offset = function.constant(Type::I64, self.hidden_start().into());
        for reader in readers {
            function.set_op(reader, Op::PTRADD);
            function.set_args(reader, &[base, offset]);
            function[reader].flags = Flags::INBOUNDS | Flags::NUW;
        }
    }

    fn hidden_start(&self) -> u32 {
        if self.kind == FunctionKind::Kernel { self.arguments.hidden_offset() } else { 0 }
    }

    /// Asks for a hidden argument, and gives its distance from the kernarg pointer.
    pub fn request(&mut self, context: &Context, argument: HiddenArgument) -> Option<u32> {
        let offset = self.env.hidden_offset(argument)?;
        self.arguments.enable_hidden(self.hidden_use(context).with(argument));
        self.hidden_start().checked_add(offset)
    }

    /// Loads a hidden argument, if the system passes it.
    pub(super) fn load_hidden(
        &mut self,
        context: &Context,
        b: &mut Builder,
        argument: HiddenArgument,
    ) -> Option<Value> {
        let offset = self.request(context, argument)?;
        let base = b.op(AMDGCN_KERNARG_SEGMENT_PTR, Type::I64, &[]);
        Some(load_constant(b, base, offset, Type::int(argument.size * 8)))
    }

    pub(super) fn queue_pointer(&mut self, context: &Context, b: &mut Builder) -> Option<Value> {
        match self.env.queue_pointer() {
            Source::Hidden(argument) => self.load_hidden(context, b, argument),
            Source::Input(_) => Some(b.op(AMDGCN_QUEUE_PTR, Type::I64, &[])),
        }
    }
}

/// Loads from memory that the runtime has filled.
pub(super) fn load_constant(b: &mut Builder, base: Value, offset: u32, ty: Type) -> Value {
    let space = AddressSpace::Constant.number;
    let address = b.offset(base, offset.into());
    b.load(ty, address, Access { invariant: true, ..Access::new(space, ty.bytes(), 4) })
}
