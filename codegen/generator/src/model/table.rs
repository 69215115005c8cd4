//! `Table` records: a class whose records become Rust data.

use heck::{ToSnakeCase, ToUpperCamelCase};
use opsmith_tablegen::{Error, Kind, Record, Records, Value};

use crate::rust::identifier;

/// The records of one class, with the Rust type of each of their fields.
pub struct Table<'a> {
    /// The `Table` record.
    pub record: Record<'a>,
    /// The class of the rows, which is also the Rust type's name.
    pub name: &'a str,
    /// What a row is, for the documentation.
    pub summary: &'a str,
    /// The rows, in order of definition.
    pub rows: Vec<Record<'a>>,
    /// Whether every row has a name, so that the type is an enum.
    pub is_enum: bool,
    /// The fields that all rows have.
    pub columns: Vec<Column<'a>>,
    prefix: &'a str,
}

/// One field of a table's rows.
pub struct Column<'a> {
    /// The field's name in the definitions.
    pub field: &'a str,
    /// The type of its values.
    pub ty: ColumnType<'a>,
    /// Whether some row leaves it unset.
    pub optional: bool,
}

/// What a column holds.
pub enum ColumnType<'a> {
    /// A `bit`.
    Bool,
    /// An integer, with the name of its Rust type and its greatest value. An `i64` has none.
    Int(&'static str, Option<u64>),
    /// A `string`.
    Text,
    /// A `list`.
    List(Box<Self>),
    /// An integer that is a value of this `Enum`.
    Enum(Record<'a>),
    /// A record of the machine's own description.
    Machine(MachineClass),
    /// A row of the table of this class.
    Row(&'a str),
}

/// The classes whose records have a type of their own in `opsmith-mc`.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum MachineClass {
    Instruction,
    Register,
    RegisterFile,
    Feature,
    Generation,
    Form,
    Modifier,
    Flag,
    Relocation,
    When,
}

impl MachineClass {
    /// The name of its type in `opsmith-mc`.
    pub fn rust_type(self) -> &'static str {
        match self {
            Self::Instruction => "Opcode",
            Self::Register => "Reg",
            Self::RegisterFile => "RegisterFile",
            Self::Feature => "Feature",
            Self::Generation => "Generation",
            Self::Form => "Form",
            Self::Modifier => "Modifier",
            Self::Flag => "Flag",
            Self::Relocation => "Relocation",
            Self::When => "When",
        }
    }
}

const MACHINE_CLASSES: [(&str, MachineClass); 10] = [
    ("Instruction", MachineClass::Instruction),
    ("Register", MachineClass::Register),
    ("RegisterFile", MachineClass::RegisterFile),
    ("SubtargetFeature", MachineClass::Feature),
    ("Generation", MachineClass::Generation),
    ("Form", MachineClass::Form),
    ("Modifier", MachineClass::Modifier),
    ("InstructionFlag", MachineClass::Flag),
    ("Relocation", MachineClass::Relocation),
    ("When", MachineClass::When),
];

impl<'a> Table<'a> {
    /// Reads and checks every table.
    pub fn all(records: &'a Records) -> Result<Vec<Self>, Error> {
        let names = records.defs_of("Table").map(|table| table.get("rowClass")).collect::<Result<Vec<&str>, _>>()?;
        records.defs_of("Table").map(|record| Self::read(records, record, &names)).collect()
    }

    fn read(records: &'a Records, record: Record<'a>, tables: &[&'a str]) -> Result<Self, Error> {
        let name: &str = record.get("rowClass")?;
        let rows: Vec<Record> = records.defs_of(name).collect();
        let first = *rows.first().ok_or_else(|| record.error(format!("no record is of the class {name}")))?;
        let signed: Vec<&str> = record.get("signed")?;
        let enums: Vec<Record> = record.get("enums")?;

        let mut columns = Vec::new();
        for (field, _) in first.fields().filter(|(field, _)| rows.iter().all(|row| row.value(field).is_some())) {
            let mut integer = if signed.contains(&field) { ColumnType::Int("i64", None) } else { unsigned(32) };
            for entry in &enums {
                if entry.get::<&str>("name")? == field {
                    integer = ColumnType::Enum(entry.get("type")?);
                }
            }
            let declared = first.type_of(field).unwrap_or_default();
            let ty = ColumnType::parse(&declared, integer, tables).ok_or_else(|| {
                record
                    .error(format!("the field {field} is a {declared}, which a table cannot hold; make a Table of it"))
            })?;
            let values = || rows.iter().filter_map(|row| row.value(field));
            values().filter(|value| !value.is_unset()).try_for_each(|value| ty.check(value))?;
            columns.push(Column { field, ty, optional: values().any(Value::is_unset) });
        }
        let is_enum = rows.iter().all(|row| !row.is_anonymous());
        Ok(Self {
            record,
            name,
            summary: record.get("summary")?,
            rows,
            is_enum,
            columns,
            prefix: record.get("prefix")?,
        })
    }

    /// The name of a row's variant.
    pub fn variant(&self, row: Record<'_>) -> String {
        identifier(&row.name().strip_prefix(self.prefix).unwrap_or(row.name()).to_upper_camel_case())
    }
}

impl Column<'_> {
    /// The field's name in Rust.
    pub fn rust_name(&self) -> String {
        identifier(&self.field.to_snake_case())
    }
}

/// The smallest unsigned type with this many bits.
fn unsigned(bits: u32) -> ColumnType<'static> {
    match bits {
        0..=8 => ColumnType::Int("u8", Some(u8::MAX.into())),
        9..=16 => ColumnType::Int("u16", Some(u16::MAX.into())),
        17..=32 => ColumnType::Int("u32", Some(u32::MAX.into())),
        _ => ColumnType::Int("u64", Some(u64::MAX)),
    }
}

impl<'a> ColumnType<'a> {
    fn parse(declared: &str, integer: Self, tables: &[&'a str]) -> Option<Self> {
        let inside = |outer: &str| declared.strip_prefix(outer)?.strip_prefix('<')?.strip_suffix('>');
        if let Some(element) = inside("list") {
            return Some(Self::List(Box::new(Self::parse(element, integer, tables)?)));
        }
        if let Some(width) = inside("bits") {
            return width.parse().ok().filter(|&width| width <= 64).map(unsigned);
        }
        match declared {
            "bit" => Some(Self::Bool),
            "int" => Some(integer),
            "string" | "code" => Some(Self::Text),
            class => {
                let machine = MACHINE_CLASSES.iter().find(|(name, _)| *name == class);
                let row = || tables.iter().find(|&&name| name == class).map(|name| Self::Row(name));
                machine.map(|&(_, class)| Self::Machine(class)).or_else(row)
            }
        }
    }

    fn check(&self, value: Value<'_>) -> Result<(), Error> {
        match (self, value.kind()) {
            (Self::Int(name, Some(most)), Kind::Int(number)) if number < 0 || number as u64 > *most => {
                Err(value.error(format!("{number} is no {name}; list the field in the table's `signed`")))
            }
            (Self::List(element), Kind::List(list)) => list.iter().try_for_each(|item| element.check(item)),
            _ => Ok(()),
        }
    }
}
