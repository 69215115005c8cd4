//! The waits, cache bits and cache operations that order accesses, by the tables in `memory_model.td`.

use opsmith_amdgpu_isa::table::{AddressSpace, CacheBits, CacheHints, CacheStep, Coherence, Reach};
use opsmith_amdgpu_timing::{Counter, Waits};
use opsmith_engine::mir::{Inst, Operand};
use opsmith_engine::select::Selector;
use opsmith_ir::{Access, Op, Ordering, Result, Scope, Value};
use opsmith_macros::mir;
use opsmith_mc::{Flag, Subtarget};

use super::Gcn;
use crate::description::address_space;

/// Selects a load, a store or an atomic, which is the generic operation `op` or is like it.
pub fn access(selector: &mut Selector<Gcn>, value: Value, op: Op) -> Result<()> {
    let access = selector.ir[value].access();
    if access.is_simple() && !access.nontemporal {
        return selector.apply_pattern(value);
    }
    let subtarget = selector.b.subtarget;
    let row = coherence(subtarget, access.scope, access.space).filter(|_| access.ordering > Ordering::Unordered);
    let is_global = reaches_global(access.space);
    let hints = CacheHints::on(subtarget).next().filter(|_| access.ordering == Ordering::NotAtomic);
    if access.ordering.releases() {
        release(selector, row, op != Op::LOAD);
    } else if access.volatile && op == Op::STORE && hints.is_some_and(|hints| hints.waits_before_volatile_store) {
        wait(selector, Waits::ALL);
    } else if !access.is_simple() {
        mir!(selector.b, SI_ORDER);
    }
    let start = selector.b.insts().len();
    selector.apply_pattern(value)?;
    let bits = match (op, row, hints) {
        (Op::LOAD, Some(row), _) if is_global => row.load,
        (Op::STORE, Some(row), _) if is_global => row.store,
        (_, Some(row), _) if is_global => row.update,
        (Op::LOAD, _, Some(hints)) => {
            if access.volatile {
                hints.volatile_load
            } else {
                hints.nontemporal_load
            }
        }
        (Op::STORE, _, Some(hints)) => {
            if access.volatile {
                hints.volatile_store
            } else {
                hints.nontemporal_store
            }
        }
        _ => &[],
    };
    let touches_memory =
        |inst: &&mut Inst| [Flag::MAY_LOAD, Flag::MAY_STORE].iter().any(|&flag| subtarget.isa().is(inst.opcode, flag));
    selector.b.insts()[start..].iter_mut().filter(touches_memory).for_each(|inst| set_bits(inst, bits, subtarget));
    if access.ordering.acquires() && op != Op::STORE {
        acquire(selector, row);
    } else if hints.is_some() && access.volatile && access.space != AddressSpace::Local.number {
        // It is visible outside the program, so it must be done before anything later.
        wait(selector, Waits::NONE.with(if op == Op::LOAD { Counter::Load } else { Counter::Store }, 0));
    } else if !access.is_simple() {
        mir!(selector.b, SI_ORDER);
    }
    Ok(())
}

pub fn fence(selector: &mut Selector<Gcn>, access: Access) {
    let row = coherence(selector.b.subtarget, access.scope, AddressSpace::Generic.number);
    if access.ordering.releases() {
        release(selector, row, true);
    }
    if access.ordering.acquires() {
        acquire(selector, row);
    }
}

fn reaches_global(space: u8) -> bool {
    address_space(space).memories & AddressSpace::Global.memories != 0
}

/// There is none for what only one wave can see. The LDS is seen by no more than a workgroup.
fn coherence(subtarget: &Subtarget, scope: Scope, space: u8) -> Option<&'static Coherence> {
    let reach = match scope {
        _ if space == AddressSpace::Private.number => return None,
        Scope::SingleThread | Scope::Wavefront => return None,
        _ if !reaches_global(space) => Reach::Workgroup,
        Scope::Workgroup => Reach::Workgroup,
        Scope::Agent => Reach::Agent,
        Scope::System => Reach::System,
    };
    Coherence::on(subtarget).find(|row| row.reaches.contains(&reach))
}

fn release(selector: &mut Selector<Gcn>, row: Option<&Coherence>, writes_back: bool) {
    if let Some(row) = row.filter(|row| writes_back && !row.write_back.is_empty()) {
        steps(selector, row.write_back);
    }
    finish_accesses(selector, row);
}

fn acquire(selector: &mut Selector<Gcn>, row: Option<&Coherence>) {
    finish_accesses(selector, row);
    steps(selector, row.map_or(&[], |row| row.invalidate));
}

fn finish_accesses(selector: &mut Selector<Gcn>, row: Option<&Coherence>) {
    let shared = Waits::NONE.with(Counter::Lds, 0);
    match row {
        Some(row) if row.waits => wait(selector, shared.with(Counter::Load, 0).with(Counter::Store, 0)),
        Some(_) => wait(selector, shared),
        None => {}
    }
    mir!(selector.b, SI_ORDER);
}

fn steps(selector: &mut Selector<Gcn>, steps: &[CacheStep]) {
    let subtarget = selector.b.subtarget;
    for step in steps {
        set_bits(selector.b.emit(step.opcode, &[], &[]), step.settings, subtarget);
    }
}

fn set_bits(inst: &mut Inst, settings: &[CacheBits], subtarget: &Subtarget) {
    for bits in settings.iter().filter(|bits| subtarget.takes(inst.opcode, inst.form, bits.modifier)) {
        inst.modifiers.set(bits.modifier, bits.value.into());
    }
}

pub fn wait(selector: &mut Selector<Gcn>, waits: Waits) {
    for inst in selector.target.timing.wait_instructions(waits) {
        let operand = |operand: &opsmith_mc::Operand| {
            operand.reg().map_or(Operand::Imm(operand.imm().unwrap_or(0)), Operand::Read)
        };
        let operands = inst.operands.iter().map(operand).collect();
        selector.b.push(Inst::from_parts(inst.opcode, inst.form, inst.modifiers, operands));
    }
}
