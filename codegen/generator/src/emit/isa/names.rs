//! A module of constants for each class of record, and the enums.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use opsmith_tablegen::{Error, Record};

use super::pool::joined;
use crate::Part;
use crate::emit::table::{constant, enum_name};
use crate::model::Target;
use crate::model::instruction::FLAG_FIELDS;
use crate::model::table::MachineClass;
use crate::rust::{comment, identifier};

pub(super) fn emit(target: &Target<'_>, part: &mut Part) -> Result<(), Error> {
    let (records, subtargets) = (target.records, &target.subtargets);
    let mut numbered = |module, summary, class: MachineClass, items: Vec<(usize, Record)>| {
        open(part, module, summary);
        for (number, record) in items {
            item(part, class, record, format!("opsmith_mc::{}({number})", class.rust_type()))?;
        }
        writeln!(part, "}}");
        Ok::<_, Error>(())
    };
    let instructions = target.instructions.iter().map(|it| (it.opcode.into(), it.record)).collect();
    numbered("op", "The instructions", MachineClass::Instruction, instructions)?;
    numbered("form", "The ways to write an instruction", MachineClass::Form, target.forms.iter().collect())?;
    let flags = target.flags.iter().map(|(number, flag)| (number + FLAG_FIELDS.len(), flag)).collect();
    numbered("flag", "The target's own properties of instructions", MachineClass::Flag, flags)?;
    numbered("feature", "The subtarget features", MachineClass::Feature, subtargets.features.iter().collect())?;
    numbered("generation", "The generations", MachineClass::Generation, subtargets.generations.iter().collect())?;
    numbered("file", "The register files", MachineClass::RegisterFile, target.registers.files.iter().collect())?;
    let relocations = (1..).zip(records.defs_of("Relocation")).collect();
    numbered("relocation", "How a symbol's address enters an instruction", MachineClass::Relocation, relocations)?;

    open(part, "modifier", "The settings of instructions that are not operands");
    for it in &target.modifiers {
        let (id, shift, width, signed, default) = (it.id, it.shift, it.width, it.signed, it.default);
        let fields = format!("id: {id}, shift: {shift}, width: {width}, signed: {signed}, default: {default}");
        item(part, MachineClass::Modifier, it.record, format!("opsmith_mc::Modifier {{ {fields} }}"))?;
    }
    writeln!(part, "}}");
    registers(target, part)?;
    routines(target, part);
    records.defs_of("Enum").try_for_each(|record| enumeration(record, part))
}

fn open(part: &mut Part, module: &str, summary: &str) {
    writeln!(part, "/// {summary}.\n#[allow(non_upper_case_globals)]\npub mod {module} {{");
}

fn item(part: &mut Part, class: MachineClass, record: Record<'_>, value: String) -> Result<(), Error> {
    let path = constant(class, record)?;
    let name = path.rsplit("::").next().unwrap_or_default();
    let text = record.value("description").map_or(Ok(""), |text| text.to::<&str>())?;
    let text = if text.is_empty() { String::new() } else { format!(": {}", text.trim_end_matches('.')) };
    writeln!(part, "    /// {}.", comment(&format!("`{record}`{text}")));
    writeln!(part, "    pub const {name}: opsmith_mc::{} = {value}; // {}", class.rust_type(), record.location());
    Ok(())
}

fn registers(target: &Target<'_>, part: &mut Part) -> Result<(), Error> {
    open(part, "reg", "The registers");
    for record in target.records.defs_of("Register") {
        let (unit, size) = target.register(record)?;
        item(part, MachineClass::Register, record, format!("opsmith_mc::Reg::new({unit}, {size})"))?;
    }
    for (_, file) in target.registers.files.iter() {
        if !file.get::<&str>("prefix")?.is_empty() {
            let (name, first) =
                (identifier(&file.name().to_shouty_snake_case().to_lowercase()), file.get::<u16>("first")?);
            writeln!(part, "    /// `size` registers of `{}`, from number `index` on.", comment(file.name()));
            writeln!(part, "    #[allow(clippy::identity_op)]");
            writeln!(part, "    pub const fn {name}(index: u16, size: u8) -> opsmith_mc::Reg {{");
            writeln!(part, "        opsmith_mc::Reg::new({first} + index, size)\n    }}");
        }
    }
    writeln!(part, "}}");
    Ok(())
}

fn routines(target: &Target<'_>, part: &mut Part) {
    let routines: Vec<String> = target.records.defs_of("Routine").map(|it| identifier(it.name())).collect();
    if !routines.is_empty() {
        writeln!(part, "/// The syntaxes that the dialect reads and writes.\n#[derive(Clone, Copy)]");
        writeln!(part, "enum Routine {{ {} }}", joined(&routines));
        let all = joined(routines.iter().map(|routine| format!("Self::{routine}")));
        writeln!(part, "impl Routine {{\n    const ALL: [Self; {}] = [{all}];\n}}", routines.len());
    }
}

fn enumeration(record: Record<'_>, part: &mut Part) -> Result<(), Error> {
    let name = enum_name(record);
    let mut variants: Vec<(String, i64)> = Vec::new();
    writeln!(part, "/// The values of `{}`.\n// {}", comment(record.name()), record.location());
    writeln!(part, "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum {name} {{");
    for (field, value) in record.fields().filter(|(field, _)| *field != "rustName") {
        let (variant, number) = (identifier(&field.to_upper_camel_case()), value.to()?);
        if variants.iter().any(|other| other.1 == number) {
            return Err(value.error(format!("an earlier field is {number} too")));
        }
        writeln!(part, "    /// `{field}`\n    {variant} = {number},");
        variants.push((variant, number));
    }
    writeln!(part, "}}\nimpl {name} {{\n    /// The variant that has this value.");
    writeln!(part, "    pub const fn from_value(value: i64) -> Option<Self> {{\n        match value {{");
    for (variant, number) in variants {
        writeln!(part, "            {number} => Some(Self::{variant}),");
    }
    writeln!(part, "            _ => None,\n        }}\n    }}\n}}");
    Ok(())
}
