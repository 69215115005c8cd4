//! The tables that do not depend on encodings: subtargets, registers, constants, modifiers and forms.

use opsmith_tablegen::{Error, Record};

use super::pool::{Tables, condition, feature, joined, optional, try_joined};
use super::spellings;
use crate::model::Target;
use crate::model::modifier::Modifier;
use crate::model::operation::{Element, Type};
use crate::model::subtarget::FeatureSet;
use crate::rust::identifier;

pub(super) fn fill(target: &Target<'_>, tables: &mut Tables) -> Result<(), Error> {
    subtargets(target, tables)?;
    registers(target, tables)?;
    forms(target, tables)?;
    for &record in &target.constants {
        tables.push("constants", constants(target, record)?);
    }
    for modifier in &target.modifiers {
        tables.marks |= modifier.mark.map_or(0, |_| u128::from(modifier.mask()) << modifier.shift);
        let spelt = modifier.record.get::<Vec<Record>>("spellings")?.first().map(|it| it.get("key")).transpose()?;
        let name = modifier.mark.map(|(_, key)| key).or(spelt).unwrap_or(modifier.record.name());
        let (record, mark) = (modifier.record, mark(modifier));
        tables.push(
            "modifiers",
            format!(
                "ModifierRow {{ record: {:?}, name: {name:?}, modifier: modifier::{}, mark: {mark} }}",
                record.name(),
                identifier(record.name())
            ),
        );
    }
    tables.push("relocations", "\"\"");
    for relocation in target.records.defs_of("Relocation") {
        tables.push("relocations", format!("{:?}", relocation.get::<&str>("specifier")?));
    }
    for routine in target.records.defs_of("Routine") {
        tables.push("routines", spellings::parts(target, routine)?);
        tables.note("routines", routine.location());
    }
    Ok(())
}

pub(super) fn mark(modifier: &Modifier<'_>) -> String {
    optional(modifier.mark.map(|(mark, key)| format!("(Mark::{mark}, {key:?})")))
}

fn scalar(ty: Type) -> &'static str {
    match ty.element {
        Element::Int(_) => "Scalar::Int",
        Element::BF16 => "Scalar::BFloat",
        _ => "Scalar::Float",
    }
}

pub(super) fn value_type(ty: Type) -> String {
    format!("ValueType {{ scalar: {}, bits: {}, count: {} }}", scalar(ty), ty.element.bits(), ty.count)
}

pub(super) fn reg((unit, size): (u16, u8)) -> String {
    format!("Reg {{ unit: {unit}, size: {size} }}")
}

fn feature_set(features: &FeatureSet) -> String {
    let mut words = [0u64; 4];
    features.iter().for_each(|feature| words[feature / 64] |= 1 << (feature % 64));
    format!("FeatureSet([{}])", joined(words.map(|word| format!("{word:#x}"))))
}

fn subtargets(target: &Target<'_>, tables: &mut Tables) -> Result<(), Error> {
    let subtargets = &target.subtargets;
    for (number, record) in subtargets.features.iter() {
        let row = format!(
            "FeatureRow {{ name: {:?}, description: {:?}, implies: {}, excludes: {}, lane_mask_size: {} }}",
            record.get::<&str>("name")?,
            record.get::<&str>("description")?,
            feature_set(&subtargets.implied[number]),
            feature_set(&subtargets.excluded(record)?),
            record.get::<u8>("laneMaskSize")?,
        );
        tables.push("features", row);
    }
    for processor in &subtargets.processors {
        let row = format!(
            "ProcessorRow {{ name: {:?}, aliases: &{:?}, is_stand_in: {}, generation: Generation({}), features: {} }}",
            processor.record.get::<&str>("name")?,
            processor.record.get::<Vec<&str>>("aliases")?,
            processor.record.get::<bool>("isStandIn")?,
            processor.generation,
            feature_set(&processor.features),
        );
        tables.push("processors", row);
        tables.note("processors", processor.record.location());
    }
    Ok(())
}

/// The names of the registers and tuples of one size, as `Isa::short_names` has them.
fn short_names(target: &Target<'_>, size: usize) -> Result<String, Error> {
    let mut names = Vec::new();
    let named = target.records.defs_of("Register").map(|it| Ok((target.register(it)?, it.get("names")?)));
    let named: Vec<((u16, u8), Vec<&str>)> = named.collect::<Result<_, Error>>()?;
    for (_, file) in target.registers.files.iter() {
        let (prefix, first, count): (&str, usize, usize) =
            (file.get("prefix")?, file.get("first")?, file.get("count")?);
        if !prefix.is_ascii() {
            return Err(file.error("a register's prefix must be ASCII"));
        }
        names.resize(names.len().max(first + count), String::new());
        for index in 0..count {
            let name = match (prefix, size) {
                ("", _) => {
                    let row = named.iter().find(|(reg, _)| *reg == ((first + index) as u16, size as u8));
                    row.and_then(|(_, names)| names.first()).map(|name| name.to_string()).unwrap_or_default()
                }
                (_, 1) => format!("{prefix}{index}"),
                _ => format!("{prefix}[{index}:{}]", index + size - 1),
            };
            names[first + index] = Some(name).filter(|name| name.len() < 16 && name.is_ascii()).unwrap_or_default();
        }
    }
    Ok(names.iter().map(|name| format!("{name:15}{}", char::from(b'0' + name.len() as u8))).collect())
}

fn registers(target: &Target<'_>, tables: &mut Tables) -> Result<(), Error> {
    tables.short_names = (1..=4).map(|size| short_names(target, size)).collect::<Result<_, _>>()?;
    for (_, file) in target.registers.files.iter() {
        let stricter = file.get::<Option<Record>>("stricterWith")?.map(|it| target.subtargets.features.number(it));
        let limit: u8 = file.get("stricterAlignment")?;
        let row = format!(
            "RegisterFileInfo {{ name: {:?}, description: {:?}, prefix: {:?}, other_prefix: {:?}, first: {}, count: {}, \
             per_lane: {}, allocatable: {}, alignment: {}, stricter_alignment: {} }}",
            file.name(),
            file.get::<&str>("description")?,
            file.get::<&str>("prefix")?,
            file.get::<&str>("otherPrefix")?,
            file.get::<u16>("first")?,
            file.get::<u16>("count")?,
            file.get::<bool>("perLane")?,
            file.get::<bool>("allocatable")?,
            file.get::<u8>("alignment")?,
            optional(stricter.map(|with| format!("({}, {limit})", feature(with)))),
        );
        tables.push("register_files", row);
    }
    for record in target.records.defs_of("Register") {
        let (names, any_size): (Vec<&str>, bool) = (record.get("names")?, record.get("anySize")?);
        if names.is_empty() {
            return Err(record.error("a register needs a name"));
        }
        let reg = reg(target.register(record)?);
        tables.push("registers", format!("RegisterRow {{ names: &{names:?}, reg: {reg}, any_size: {any_size} }}"));
    }
    for codes in &target.registers.codes {
        let (file, unit, count, code, when) = (codes.file, codes.unit, codes.count, codes.code, condition(codes.when));
        let fields = format!("file: RegisterFile({file}), unit: {unit}, count: {count}, code: {code}, when: {when}");
        tables.push("register_codes", format!("RegisterCodes {{ {fields} }}"));
    }
    Ok(())
}

fn forms(target: &Target<'_>, tables: &mut Tables) -> Result<(), Error> {
    let partners = target.forms.iter().map(|(_, form)| form.get("partner")).collect::<Result<Vec<&str>, _>>()?;
    for (number, form) in target.forms.iter() {
        let partner = match partners[number] {
            "" => None,
            name => {
                let found = target.forms.iter().find(|(_, other)| other.name() == name);
                let (partner, _) = found.ok_or_else(|| form.error(format!("no form is called {name}")))?;
                Some(format!("(Form({partner}), {:?})", form.get::<&str>("separator")?))
            }
        };
        let row = format!(
            "FormRow {{ name: {:?}, suffix: {:?}, partner: {}, is_second: {}, stands_apart: {} }}",
            form.name().trim_start_matches("Form").to_uppercase(),
            form.get::<&str>("suffix")?,
            optional(partner),
            partners.contains(&form.name()),
            form.get::<bool>("standsApart")?,
        );
        tables.push("forms", row);
    }
    Ok(())
}

fn constants<'a>(target: &Target<'a>, record: Record<'a>) -> Result<String, Error> {
    let types = record.get::<Vec<Record>>("types")?.into_iter().map(|ty| Type::from_record(ty).map(value_type));
    let integers = record.get::<Vec<Record>>("integers")?.into_iter().map(|run| {
        let fields = ["first", "step", "count", "value"].map(|field| run.get::<i64>(field).map(|it| it.to_string()));
        Ok(format!("({})", try_joined(fields)?))
    });
    let floats = record.get::<Vec<Record>>("floats")?.into_iter().map(|float| {
        let (text, image, code): (&str, i64, u16) = (float.get("text")?, float.get("image")?, float.get("value")?);
        Ok(format!("({text:?}, {image}, {code}, {})", condition(target.subtargets.condition(float.get("when")?)?)))
    });
    let float = Type::from_record(record.get("floatType")?)?;
    Ok(format!(
        "Constants {{ types: &[{}], width: {}, float_type: ({}, {}), integers: &[{}], floats: &[{}], \
         literal_code: {}, widening: Widening::{}, reads_words: {} }}",
        try_joined(types)?,
        record.get::<u8>("width")?,
        scalar(float),
        float.bits(),
        try_joined(integers)?,
        try_joined(floats)?,
        record.get::<u16>("literalCode")?,
        record.get::<Record>("widening")?,
        record.get::<bool>("readsWords")?,
    ))
}
