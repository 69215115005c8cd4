//! The part `isa`: a constant for each record of the machine's description, and the tables that `opsmith-mc` runs on.

mod encodings;
mod machine;
mod names;
mod pool;
mod search;
mod spellings;

use opsmith_tablegen::Error;

use crate::Output;
use crate::model::Target;
use crate::model::encoding::Encodings;
use pool::Tables;

/// Writes the constants and `ISA`, which refers to a `DIALECT` that the including module must have.
///
/// A generation's encodings are left out unless `is_on` says that its Cargo feature is.
pub fn emit(target: &Target<'_>, name: &str, is_on: &dyn Fn(&str) -> bool, out: &mut Output) -> Result<(), Error> {
    let mut enabled = 0;
    for (number, generation) in target.subtargets.generations.iter() {
        let feature: &str = generation.get("cargoFeature")?;
        enabled |= u32::from(feature.is_empty() || is_on(feature)) << number;
    }
    let mut encodings = Encodings::new(target)?;
    let part = out.part("isa");
    names::emit(target, part)?;

    let mut tables = Tables::default();
    machine::fill(target, &mut tables)?;
    encodings::fill(target, &mut encodings, enabled, &mut tables)?;
    tables.write(name, part)
}
