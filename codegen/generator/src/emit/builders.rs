//! The `builders` part: the constants that `mir!` names, and the maps between opcodes.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use opsmith_tablegen::{Error, Record};

use crate::Output;
use crate::model::Target;
use crate::rust::{comment, identifier};

/// Writes a `Shape` for each instruction, and a function for each `OpcodeMap`.
pub fn emit(target: &Target, out: &mut Output) -> Result<(), Error> {
    let part = out.part("builders");
    for instruction in &target.instructions {
        let results = instruction.operands.iter().filter(|operand| operand.is_def).count();
        let (name, sources) = (identifier(instruction.name), instruction.operands.len() - results);
        if name.contains(char::is_lowercase) {
            writeln!(part, "#[allow(non_upper_case_globals)]");
        }
        writeln!(part, "pub const {name}: Shape<{results}, {sources}> = Shape(op::{name});");
    }
    for map in target.records.defs_of("OpcodeMap") {
        writeln!(part, "\n/// {}.\n///\n/// From {}.", comment(map.get("description")?), map.location());
        writeln!(
            part,
            "#[inline]\npub fn {}(opcode: Opcode) -> Option<Opcode> {{",
            identifier(&map.name().to_snake_case())
        );
        writeln!(part, "    match opcode {{");
        for (from, to) in pairs(map)? {
            writeln!(part, "        op::{} => Some(op::{}),", identifier(from), identifier(to));
        }
        writeln!(part, "        _ => None,\n    }}\n}}");
    }
    Ok(())
}

fn pairs(map: Record<'_>) -> Result<BTreeMap<&str, &str>, Error> {
    let symmetric: bool = map.get("symmetric")?;
    let mut pairs = BTreeMap::new();
    for pair in map.get::<Vec<Vec<Record>>>("pairs")? {
        let [first, second] = pair[..] else { return Err(map.error("each entry must be a pair of instructions")) };
        for (from, to) in [(first, second)].into_iter().chain(symmetric.then_some((second, first))) {
            if let Some(other) = pairs.insert(from.name(), to.name()).filter(|&other| other != to.name()) {
                return Err(map.error(format!("{} is mapped to both {other} and {}", from.name(), to.name())));
            }
        }
    }
    Ok(pairs)
}
