//! The hardware's rules that a program keeps or breaks whatever its data are.

use opsmith_mc::{Inst, Operand};

use crate::bundle::{Bundle, forwarded, locate};
use crate::isa::table::Fact;
use crate::isa::{CHANNELS, WORD, file};
use crate::print::Plain;
use crate::program::{Control, Flaw, Program, STEP, Window};

/// `rows` is the number of rows of general registers that the kernel asks for.
pub fn check(program: &Program, rows: u32) -> Result<(), Flaw> {
    for (index, control) in program.controls.iter().enumerate() {
        check_control(control, rows).map_err(|flaw| (index * STEP, flaw))?;
        let start = control.clause().map_or(0, |(_, start)| start * STEP);
        for (index, fetch) in control.fetches.iter().enumerate() {
            check_fetch(fetch, &control.fetches[..index], rows).map_err(|flaw| (start + 2 * index * STEP, flaw))?;
        }
        let (mut at, mut previous, windows) = (start, Vec::new(), Window::both(&control.inst));
        for bundle in &control.bundles {
            previous = check_bundle(bundle, &previous, &windows, rows).map_err(|flaw| (at, flaw))?;
            at += bundle.words() * STEP;
        }
    }
    Ok(())
}

fn check_rows(inst: &Inst, rows: u32) -> Result<(), String> {
    let is_beyond =
        |&&it: &&Operand| matches!(locate(it), Some((file::GPR, unit)) if unit as u32 >= rows * u32::from(CHANNELS));
    match inst.operands.iter().find(is_beyond) {
        Some(&operand) => Err(format!("{} is beyond the kernel's count of registers, which is {rows}", Plain(operand))),
        None => Ok(()),
    }
}

fn check_control(control: &Control, rows: u32) -> Result<(), String> {
    let (most_fetches, most_rows) = (Fact::FetchClauseLength.value, Fact::WindowLines.value * Fact::LineRows.value);
    if control.fetches.len() > most_fetches as usize {
        return Err(format!("the clause has more than {most_fetches} fetches"));
    }
    if Window::both(&control.inst).iter().any(|window| window.rows.len() > most_rows as usize) {
        return Err("a window that moves with a loop's index is not supported".into());
    }
    check_rows(&control.inst, rows)
}

/// A clause's fetches are all under way at once.
fn check_fetch(fetch: &Inst, earlier: &[Inst], rows: u32) -> Result<(), String> {
    let first_unit = |operand: Operand| operand.reg().map(|reg| reg.unit);
    let address = fetch.operands[1];
    if earlier.iter().any(|other| first_unit(other.operands[0]) == first_unit(address)) {
        return Err(format!("the address in {} is fetched by the same clause", Plain(address)));
    }
    check_rows(fetch, rows)
}

/// Gives what the bundle forwards to the next.
fn check_bundle(
    bundle: &Bundle,
    previous: &[Operand],
    windows: &[Window; 2],
    rows: u32,
) -> Result<Vec<Operand>, String> {
    for (index, inst) in bundle.insts.iter().enumerate() {
        check_rows(inst, rows)?;
        if bundle.insts[..index].iter().any(|other| other.operands[0] == inst.operands[0]) {
            return Err(format!("the bundle writes {} twice", Plain(inst.operands[0])));
        }
    }
    for source in bundle.sources() {
        let is_shown = |window: &Window, unit: usize| {
            let row = unit / usize::from(CHANNELS);
            let end = (window.rows.start + row + 1) * usize::from(CHANNELS) * WORD;
            window.buffer == 0 && row < window.rows.len() && end <= Fact::ParameterBytes.value as usize
        };
        match locate(source) {
            Some((file::PV | file::PS, _)) if !previous.contains(&source) => {
                return Err(format!("the bundle before, in this clause, left nothing in {}", Plain(source)));
            }
            Some((it @ (file::KC0 | file::KC1), unit)) if !is_shown(&windows[usize::from(it == file::KC1)], unit) => {
                return Err(format!("the clause has no window that shows parameters in {}", Plain(source)));
            }
            _ => {}
        }
    }
    let slots = bundle.slots()?;
    bundle.check_ports(&slots)?;
    Ok(slots.iter().map(|&slot| forwarded(slot).into()).collect())
}
