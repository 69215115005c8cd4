//! What an instruction changed, as text.

use opsmith_amdgpu_isa::ISA;
use opsmith_mc::Reg;

use crate::wave::{Registers, SCALAR_UNITS};

/// Each register that differs, with its new value.
pub fn changes(before: &Registers, after: &Registers) -> String {
    let name = |unit: usize| ISA.register_name(Reg::new(unit as u16, 1));
    let scalars = (0..SCALAR_UNITS).filter(|&unit| before.scalars[unit] != after.scalars[unit]);
    let scalars = scalars.map(|unit| format!("{}={:#x}", name(unit).trim_start_matches("src_"), after.scalars[unit]));
    let rows = before.vectors.iter().zip(&after.vectors).enumerate().filter(|(_, (old, new))| old != new);
    let rows = rows.map(|(row, (_, new))| format!("{}=[{}]", name(SCALAR_UNITS + row), lanes(&new[..after.lanes])));
    scalars.chain(rows).collect::<Vec<_>>().join(" ")
}

/// The words, with a run of equal ones as `word*count`.
fn lanes(words: &[u32]) -> String {
    let runs = words.chunk_by(PartialEq::eq).map(|run| match run {
        [word] => format!("{word:#x}"),
        _ => format!("{:#x}*{}", run[0], run.len()),
    });
    runs.collect::<Vec<_>>().join(",")
}
