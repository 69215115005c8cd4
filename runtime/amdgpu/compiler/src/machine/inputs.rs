//! A kernel's inputs: from the values that its code reads to the registers that the hardware fills.

use opsmith_amdgpu_isa::file::VGPR;
use opsmith_amdgpu_isa::{feature, reg};
use opsmith_amdgpu_object::{Environment, FunctionKind, Input, InputLayout, InputNeeds, Inputs};
use opsmith_engine::mir::{BlockId, Builder, Class, Function, Inst, Operand, VReg};
use opsmith_macros::mir;
use opsmith_mc::{Opcode, Subtarget};

use super::Abi;

/// What a kernel's `ENTRY` defines, once packed inputs have been taken apart.
pub(super) struct Entry {
    results: Vec<(VReg, Input)>,
    /// The inputs that are read from trap temporaries.
    reserved: Inputs,
}

/// Runs `build` at the top of the function, after any `ENTRY`.
pub(super) fn at_entry<T>(function: &mut Function, subtarget: &Subtarget, build: impl FnOnce(&mut Builder) -> T) -> T {
    let mut rest = std::mem::take(&mut function[BlockId::ENTRY].body);
    let built = build(&mut Builder::new(function, subtarget));
    let at = usize::from(rest.first().is_some_and(|inst| inst.opcode == Opcode::ENTRY));
    rest.splice(at..at, function[BlockId::ENTRY].body.drain(..));
    function[BlockId::ENTRY].body = rest;
    built
}

impl Entry {
    /// Computes the inputs that this processor packs together, or keeps outside the allocatable registers.
    pub(super) fn unpack(function: &mut Function, abi: &Abi, subtarget: &Subtarget) -> Self {
        let mut entry = Self { results: abi.inputs.to_vec(), reserved: Inputs::default() };
        let last_dimension =
            abi.inputs.iter().filter_map(|(_, input)| Some((input.dimension?, *input))).max_by_key(|id| id.0);
        let packed_ids = last_dimension.filter(|last| last.0 > 0 && subtarget.has(feature::PACKED_TID));
        if packed_ids.is_none() && !subtarget.has(feature::ARCHITECTED_SGPRS) || abi.inputs.is_empty() {
            return entry;
        }
        at_entry(function, subtarget, |b| {
            let packed = packed_ids.map(|(_, last)| (b.new_vreg(Class::new(VGPR, 1)), last));
            let has_z = abi.inputs.iter().any(|input| input.1 == Input::WorkgroupIdZ);
            entry.results.retain(|&(id, input)| {
                if let (Some(_), Some((packed, _))) = (input.dimension, packed) {
                    mir!(b, id = V_BFE_U32 packed, input.packed_low, input.packed_width);
                } else if let Some(index) = input.trap_temporary.filter(|_| subtarget.has(feature::ARCHITECTED_SGPRS)) {
                    let source = reg::ttmp(index as u16, 1);
                    match input {
                        Input::WorkgroupIdZ => mir!(b, id = S_LSHR_B32 source, input.packed_low),
                        // The hardware leaves Z zero unless it is enabled.
                        Input::WorkgroupIdY if has_z => mir!(b, id = S_AND_B32 source, (1 << input.packed_width) - 1),
                        _ => _ = b.push(Inst::copy(id, source)),
                    }
                    entry.reserved.insert(input);
                } else {
                    return true;
                }
                false
            });
            entry.results.extend(packed);
        });
        if let Some(first) = function[BlockId::ENTRY].body.first_mut().filter(|inst| inst.opcode == Opcode::ENTRY) {
            first.operands = entry.results.iter().map(|result| Operand::from(result.0).written()).collect();
        }
        entry
    }

    /// Lays out the inputs that a kernel reads, and fixes the results of `ENTRY` in each version of the function.
    pub(super) fn place(
        &self,
        versions: [Option<&mut Function>; 2],
        abi: &Abi,
        scratch: bool,
        env: &Environment,
    ) -> Option<InputLayout> {
        if abi.kind != FunctionKind::Kernel {
            return None;
        }
        let input_of = |reg: VReg| self.results.iter().find(|result| result.0 == reg).map(|result| result.1);
        let mut entries = versions
            .map(|version| version?[BlockId::ENTRY].body.first_mut().filter(|inst| inst.opcode == Opcode::ENTRY));
        let read = entries[0].iter().flat_map(|entry| entry.defs()).filter(|result| !result.last);
        let used: Inputs = read.filter_map(|result| input_of(result.reg)).chain(self.reserved.iter()).collect();
        let layout =
            env.input_layout(InputNeeds { used, scratch, flat_scratch: scratch && abi.flat_scratch, traps: abi.traps });
        for operand in entries.iter_mut().flatten().flat_map(|entry| &mut entry.operands) {
            if let Operand::Def(result) = operand
                && let Some(reg) =
                    input_of(result.reg).filter(|&input| used.contains(input)).and_then(|input| layout.register(input))
            {
                result.unit = reg.unit;
            }
        }
        Some(layout)
    }
}
