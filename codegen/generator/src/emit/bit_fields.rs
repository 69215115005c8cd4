//! `BitFields` records as newtypes with accessors, in the module `bits` of the part `isa`.

use opsmith_tablegen::{Error, Records};

use super::table::constant;
use crate::model::bit_fields::{BitField, BitFields};
use crate::model::table::MachineClass;
use crate::rust::{comment, identifier};
use crate::{Output, Part};

/// Writes every word.
pub fn emit(records: &Records, out: &mut Output) -> Result<(), Error> {
    let part = out.part("isa");
    writeln!(
        part,
        "/// Words that are made of bit fields.\n#[allow(non_camel_case_types, clippy::identity_op, clippy::unnecessary_cast)]\npub mod bits {{"
    );
    for word in BitFields::all(records)? {
        let BitFields { name, size, summary, record, .. } = &word;
        let name = identifier(name);
        writeln!(part, "    /// `{}`. {}.\n    // {}", comment(record.name()), comment(summary), record.location());
        writeln!(
            part,
            "    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]\n    pub struct {name}(pub u{size});"
        );
        writeln!(part, "    impl {name} {{");
        word.fields.iter().try_for_each(|field| accessors(*size, field, part))?;
        writeln!(part, "    }}");
    }
    writeln!(part, "}}");
    Ok(())
}

fn accessors(size: u32, field: &BitField, part: &mut Part) -> Result<(), Error> {
    let BitField { name, high, low, record, when } = field;
    let [get, set, has] = ["", "set_", "has_"].map(|prefix| identifier(&format!("{prefix}{name}")));
    let (place, record) = (record.location(), comment(record.name()));
    let mask = format!("{:#x}", u64::MAX >> (63 - (high - low)) << low);
    let (ty, read) = match size {
        _ if high == low => ("bool", format!("self.0 & {mask} != 0")),
        64 => ("u64", format!("(self.0 & {mask}) >> {low}")),
        _ => ("u32", format!("((self.0 & {mask}) >> {low}) as u32")),
    };
    writeln!(part, "        /// `{record}`, bits {high} to {low}.\n        // {place}");
    writeln!(part, "        pub const fn {get}(self) -> {ty} {{ {read} }}");
    writeln!(part, "        /// Sets `{record}`, dropping the bits of `value` that it has no room for.");
    writeln!(part, "        pub const fn {set}(&mut self, value: {ty}) {{");
    writeln!(part, "            self.0 = (self.0 & !{mask}) | (((value as u{size}) << {low}) & {mask});\n        }}");
    writeln!(part, "        /// Whether a subtarget has `{record}`.");
    writeln!(part, "        pub fn {has}(subtarget: &opsmith_mc::Subtarget) -> bool {{");
    writeln!(part, "            const WHEN: opsmith_mc::When = {};", constant(MachineClass::When, *when)?);
    writeln!(part, "            WHEN.holds(subtarget)\n        }}");
    Ok(())
}
