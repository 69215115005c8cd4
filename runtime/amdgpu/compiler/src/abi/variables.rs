//! The addresses that are known before a kernel runs: those of its variables in the LDS and in its frame.

use std::cmp::Reverse;

use opsmith_amdgpu_isa::table::AddressSpace;
use opsmith_amdgpu_object::{FunctionKind, HiddenArgument, HiddenUse};
use opsmith_ir::passes::Context;
use opsmith_ir::{Error, Function, Initializer, Op, Result, Type, Value, Variable};

use super::Interface;
use crate::description::address_space;
use crate::lowering::operation::AMDGCN_GROUPSTATICSIZE;

/// Whether a variable is one that a code object holds.
pub fn is_in_global_memory(variable: &Variable) -> bool {
    let space = address_space(variable.space);
    space.memories & AddressSpace::Global.memories != 0 && space.pointer_bits <= AddressSpace::Global.pointer_bits
}

impl Interface<'_> {
    /// Lays out the variables that the function uses in the LDS, and makes their addresses constants.
    pub(super) fn place_variables(&mut self, context: &Context, function: &mut Function) -> Result<()> {
        if !function.may_contain(Op::GLOBAL_ADDRESS) && !function.may_contain(AMDGCN_GROUPSTATICSIZE) {
            return Ok(());
        }
        let mut local = Vec::new();
        for value in used_leaves(function, Op::GLOBAL_ADDRESS) {
            let symbol = function[value].symbol();
            let global = &context.module[symbol];
            let refuse = |why: &str| Err(Error::new(global.source, format!("`@{}` {why}", global.name)));
            let Some(variable) = context.module.variable(symbol) else {
                return refuse("is a function, and taking its address is not supported");
            };
            match variable.initializer {
                _ if variable.space == AddressSpace::Private.number => return refuse("cannot be in private memory"),
                _ if is_in_global_memory(variable) => {}
                _ if variable.space != AddressSpace::Local.number => {
                    return refuse(&format!("is in address space {}, which can hold no variable", variable.space));
                }
                _ if self.kind == FunctionKind::Callable => {
                    return refuse("is in the LDS, which only a kernel lays out");
                }
                Initializer::Undefined | Initializer::External => local.push((value, variable, global)),
                _ => return refuse("is in the LDS, which has no initial contents; make it `poison`"),
            }
        }
        // The empty ones stand for the memory that the launch adds, so they come last and share an address.
        local.sort_by_key(|(value, variable, _)| (variable.bytes == 0, Reverse(variable.align), *value));
        let mut forward = vec![Value::NONE; function.value_count()];
        for (value, variable, global) in local {
            let (start, limit) =
                (u64::from(self.lds_bytes).next_multiple_of(variable.align.into()), self.env.lds_limit());
            let end = start.saturating_add(variable.bytes);
            self.lds_bytes = u32::try_from(end).ok().filter(|&end| end <= limit).ok_or_else(|| {
                let message = format!("with `@{}` the LDS needs {end} bytes, and a workgroup has {limit}", global.name);
                Error::new(global.source, message)
            })?;
            if variable.bytes == 0 {
                self.dynamic_lds = true;
            }
            forward[value.index()] = function.constant(function.ty(value), start);
        }
        let size = function.constant(Type::I32, self.lds_bytes.into());
        for value in function.placed().filter(|&value| function[value].op == AMDGCN_GROUPSTATICSIZE) {
            forward[value.index()] = size;
        }
        function.forward_operands(&mut forward);
        Ok(())
    }

    /// Makes the addresses of a kernel's or a shader's slots constants, since its frame starts at zero.
    pub(super) fn place_slots(&mut self, function: &mut Function) -> Result<()> {
        if !function.may_contain(Op::ALLOCA) || self.kind == FunctionKind::Callable {
            return Ok(());
        }
        let slots = used_leaves(function, Op::ALLOCA);
        if slots.is_empty() {
            return Ok(());
        }
        let mut forward = vec![Value::NONE; function.value_count()];
        for value in slots {
            let offset = self.allocate(function, value)?;
            forward[value.index()] = function.constant(function.ty(value), offset.into());
        }
        function.forward_operands(&mut forward);
        Ok(())
    }

    /// Makes room in the frame for an `alloca`.
    pub fn allocate(&mut self, function: &Function, value: Value) -> Result<u32> {
        let slot = function.slots[function[value].payload as usize];
        let too_large = || Error::new(function[value].source, "the function needs too much private memory");
        self.frame.allocate(slot.bytes, slot.align).ok_or_else(too_large)
    }

    /// The hidden arguments that a function asks for by reading any.
    pub(super) fn hidden_use(&self, context: &Context) -> HiddenUse {
        let uses = HiddenUse::unless_waived(|name| context.header.attributes.get(name).is_some());
        let mut types = context.header.params.iter().filter_map(|param| param.ty);
        let is_given_lds = types.any(|ty| ty.is_pointer() && ty.space() == AddressSpace::Local.number);
        if self.dynamic_lds || is_given_lds { uses.with(HiddenArgument::DynamicLdsSize) } else { uses }
    }
}

fn used_leaves(function: &Function, op: Op) -> Vec<Value> {
    let uses = function.use_counts().into_iter().zip((0..).map(Value));
    uses.filter(|&(count, value)| function[value].op == op && count != 0).map(|(_, value)| value).collect()
}
