//! What the patterns leave undone for an access to a buffer: its cache policy, and a word on why it cannot be selected.

use opsmith_amdgpu_isa::bits::BufferPolicy;
use opsmith_amdgpu_isa::flag;
use opsmith_amdgpu_isa::table::PolicyField;
use opsmith_engine::rules::guards::is_uniform;
use opsmith_engine::select::Selector;
use opsmith_ir::{Error, Op, Result, Value};

use super::{Gcn, memory_model};

/// Selects an access that is `like` a generic operation.
pub fn access(selector: &mut Selector<Gcn>, value: Value, like: Op) -> Result<()> {
    let (ir, subtarget) = (selector.ir, selector.b.subtarget);
    let last = |back: usize| ir.arg(value, ir.args(value).len() - back);
    if [last(4), last(2)].iter().any(|&scalar| !is_uniform(&selector.subject(), scalar)) {
        let cause = "a buffer's descriptor and scalar offset must be the same in every lane";
        return Err(Error::new(ir[value].source, format!("{cause}; llvm.amdgcn.readfirstlane can make them so")));
    }
    let mut policy = BufferPolicy(ir.as_constant(last(1)).unwrap_or(0) as u32);
    policy.set_returns(policy.returns() && matches!(like, Op::LOAD | Op::STORE));
    let start = selector.b.insts().len();
    memory_model::access(selector, value, like)?;
    for inst in selector.b.insts()[start..].iter_mut().filter(|inst| subtarget.isa().is(inst.opcode, flag::VMEM)) {
        for field in PolicyField::ALL.iter().filter(|field| subtarget.takes(inst.opcode, inst.form, field.modifier)) {
            let bits = policy.0 >> field.low & ((1 << field.width) - 1);
            inst.modifiers.set(field.modifier, inst.modifiers.get(field.modifier) | i64::from(bits));
        }
    }
    Ok(())
}
