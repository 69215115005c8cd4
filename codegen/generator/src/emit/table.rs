//! `Table` records as Rust types and static data, in the module `table` of the part `isa`.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use opsmith_tablegen::{Error, Record, Records, Value};

use crate::model::table::{ColumnType, MachineClass, Table};
use crate::rust::{comment, identifier};
use crate::{Output, Part};

/// Writes every table.
pub fn emit(records: &Records, out: &mut Output) -> Result<(), Error> {
    let tables = Table::all(records)?;
    let part = out.part("isa");
    writeln!(part, "/// Facts that the definitions keep in tables.\n#[allow(non_camel_case_types)]\npub mod table {{");
    for table in &tables {
        let writer = Writer { tables: &tables, table };
        if table.is_enum {
            writer.enumeration(part)?
        } else {
            writer.structure(part)?
        }
        writer.selectors(part);
    }
    writeln!(part, "}}");
    Ok(())
}

struct Writer<'a, 'r> {
    tables: &'a [Table<'r>],
    table: &'a Table<'r>,
}

impl Writer<'_, '_> {
    fn structure(&self, part: &mut Part) -> Result<(), Error> {
        let Table { name, summary, record, rows, .. } = self.table;
        let (name, summary) = (&identifier(name), comment(summary));
        writeln!(part, "    /// {summary}.\n    // {}", record.location());
        self.fields(name, part);
        writeln!(part, "    impl {name} {{\n        /// Every row, in order of definition.");
        writeln!(part, "        pub const ALL: &'static [Self] = &[");
        for &row in rows {
            writeln!(part, "            {}, // {}", self.row(self.table, name, row)?, row.location());
        }
        writeln!(part, "        ];\n    }}");
        Ok(())
    }

    fn enumeration(&self, part: &mut Part) -> Result<(), Error> {
        let Table { name, summary, record, rows, columns, .. } = self.table;
        let (row_type, name, summary) = (identifier(&format!("{name}Row")), &identifier(name), comment(summary));
        writeln!(part, "    /// {summary}.\n    // {}", record.location());
        writeln!(
            part,
            "    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n    pub enum {name} {{"
        );
        for &row in rows {
            writeln!(
                part,
                "        /// `{}`\n        {}, // {}",
                comment(row.name()),
                self.table.variant(row),
                row.location()
            );
        }
        let all: Vec<String> = rows.iter().map(|&row| format!("Self::{}", self.table.variant(row))).collect();
        writeln!(part, "    }}\n    impl {name} {{\n        /// Every row, in order of definition.");
        writeln!(part, "        pub const ALL: &'static [Self] = &[{}];\n    }}", all.join(", "));
        if columns.is_empty() {
            return Ok(());
        }

        let data = identifier(&format!("{}_ROWS", self.table.name.to_shouty_snake_case()));
        writeln!(part, "    /// The fields of a [`{name}`], which dereferences to them.");
        self.fields(&row_type, part);
        writeln!(part, "    static {data}: [{row_type}; {}] = [", rows.len());
        for &row in rows {
            writeln!(part, "        {},", self.row(self.table, &row_type, row)?);
        }
        writeln!(part, "    ];\n    impl std::ops::Deref for {name} {{\n        type Target = {row_type};");
        writeln!(
            part,
            "        #[inline]\n        fn deref(&self) -> &{row_type} {{ &{data}[*self as usize] }}\n    }}"
        );
        Ok(())
    }

    fn fields(&self, name: &str, part: &mut Part) {
        writeln!(part, "    #[derive(Clone, Copy, Debug, PartialEq, Eq)]\n    pub struct {name} {{");
        for column in &self.table.columns {
            let ty = rust_type(&column.ty);
            let ty = if column.optional { format!("Option<{ty}>") } else { ty };
            writeln!(part, "        /// The field `{}`.\n        pub {}: {ty},", column.field, column.rust_name());
        }
        writeln!(part, "    }}");
    }

    /// `on` for rows with a condition, and `of` if one of them always holds.
    fn selectors(&self, part: &mut Part) {
        let Table { name, rows, columns, is_enum, .. } = self.table;
        let name = identifier(name);
        let is_condition = |ty: &ColumnType| matches!(ty, ColumnType::Machine(MachineClass::When));
        if !columns.iter().any(|column| column.field == "when" && is_condition(&column.ty) && !column.optional) {
            return;
        }
        let (item, copied, borrow) = if *is_enum { ("Self", ".copied()", "") } else { ("&'static Self", "", "&") };
        writeln!(part, "    impl {name} {{\n        /// The rows that hold on a subtarget.");
        writeln!(
            part,
            "        pub fn on(subtarget: &opsmith_mc::Subtarget) -> impl Iterator<Item = {item}> + Clone {{"
        );
        writeln!(part, "            Self::ALL.iter(){copied}.filter(|row| row.when.holds(subtarget))\n        }}");
        let always = |row: &Record| row.get::<Record>("when").is_ok_and(|when| when.name() == "Everywhere");
        if let Some(index) = rows.iter().position(always) {
            writeln!(part, "        /// The first row that holds on a subtarget.");
            writeln!(part, "        pub fn of(subtarget: &opsmith_mc::Subtarget) -> {item} {{");
            writeln!(part, "            Self::on(subtarget).next().unwrap_or({borrow}Self::ALL[{index}])\n        }}");
        }
        writeln!(part, "    }}");
    }

    fn row(&self, table: &Table, name: &str, row: Record) -> Result<String, Error> {
        let mut fields = Vec::new();
        for column in &table.columns {
            let value: Value = row.get(column.field)?;
            let text = match column.optional {
                true if value.is_unset() => "None".to_owned(),
                true => format!("Some({})", self.value(&column.ty, value)?),
                false => self.value(&column.ty, value)?,
            };
            fields.push(format!("{}: {text}", column.rust_name()));
        }
        Ok(format!("{name} {{ {} }}", fields.join(", ")))
    }

    fn value(&self, ty: &ColumnType, value: Value) -> Result<String, Error> {
        Ok(match ty {
            ColumnType::Bool => value.to::<bool>()?.to_string(),
            ColumnType::Int(_, Some(_)) => value.to::<u64>()?.to_string(),
            ColumnType::Int(_, None) => value.to::<i64>()?.to_string(),
            ColumnType::Text => format!("{:?}", value.to::<&str>()?),
            ColumnType::List(element) => {
                let items = value.to::<Vec<Value>>()?.into_iter().map(|item| self.value(element, item));
                format!("&[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", "))
            }
            ColumnType::Enum(record) => {
                let number: i64 = value.to()?;
                let variant = record.fields().find(|(_, own)| own.to::<i64>().ok() == Some(number));
                let (variant, _) = variant.ok_or_else(|| value.mismatch(format!("a value of {record}")))?;
                format!("{}::{}", rust_type(ty), identifier(&variant.to_upper_camel_case()))
            }
            ColumnType::Machine(class) => constant(*class, value.to()?)?,
            ColumnType::Row(class) => {
                let table = self.tables.iter().find(|table| table.name == *class);
                let (table, row) = (table.ok_or_else(|| value.mismatch("a row of a table"))?, value.to()?);
                let class = identifier(class);
                if table.is_enum { format!("{class}::{}", table.variant(row)) } else { self.row(table, &class, row)? }
            }
        })
    }
}

fn rust_type(ty: &ColumnType) -> String {
    match ty {
        ColumnType::Bool => "bool".into(),
        ColumnType::Int(name, _) => (*name).into(),
        ColumnType::Row(name) => identifier(name),
        ColumnType::Text => "&'static str".into(),
        ColumnType::List(element) => format!("&'static [{}]", rust_type(element)),
        ColumnType::Enum(record) => format!("super::{}", enum_name(*record)),
        ColumnType::Machine(class) => format!("opsmith_mc::{}", class.rust_type()),
    }
}

/// The name in Rust of an `Enum`.
pub(crate) fn enum_name(record: Record) -> String {
    match record.get::<&str>("rustName") {
        Ok(name) if !name.is_empty() => identifier(name),
        _ => identifier(&record.name().to_upper_camel_case()),
    }
}

/// The Rust expression for a record of the machine's description.
pub(crate) fn constant(class: MachineClass, record: Record) -> Result<String, Error> {
    let less = |prefixes: &[&str]| {
        prefixes
            .iter()
            .find_map(|prefix| record.name().strip_prefix(prefix))
            .unwrap_or(record.name())
            .to_shouty_snake_case()
    };
    let path = |module, name: &str| format!("super::{module}::{}", identifier(name));
    Ok(match class {
        MachineClass::Instruction => path("op", record.name()),
        MachineClass::Register => path("reg", record.name()),
        MachineClass::RegisterFile => path("file", &less(&[])),
        MachineClass::Feature => path("feature", &less(&["Feature"])),
        MachineClass::Generation => path("generation", record.name()),
        MachineClass::Form => path("form", &less(&["Form"])),
        MachineClass::Modifier => path("modifier", record.name()),
        MachineClass::Flag => path("flag", &less(&["Is", "Has"])),
        MachineClass::Relocation => path("relocation", record.name()),
        MachineClass::When => {
            let list = |field, class| {
                let items = record.get::<Vec<Record>>(field)?.into_iter().map(|item| constant(class, item));
                Ok::<_, Error>(format!("{field}: &[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", ")))
            };
            let (generations, features) = (MachineClass::Generation, MachineClass::Feature);
            let fields = [
                list("from", generations)?,
                list("until", generations)?,
                list("with", features)?,
                list("without", features)?,
            ];
            format!("opsmith_mc::When {{ {} }}", fields.join(", "))
        }
    })
}
