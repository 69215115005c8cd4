//! The tables of an `Isa`, as they are filled.

use std::collections::BTreeMap;
use std::fmt::Display;

use opsmith_tablegen::Error;
use rustc_hash::FxHashMap;

use crate::Part;
use crate::model::subtarget::Condition;
use crate::rust::comment;

/// The tables that are fields of `Isa`, with the types of their rows.
const FIELDS: [(&str, &str); 22] = [
    ("opcodes", "OpcodeRow"),
    ("signatures", "Signature"),
    ("register_files", "RegisterFileInfo"),
    ("features", "FeatureRow"),
    ("generations", "GenerationRow"),
    ("processors", "ProcessorRow"),
    ("registers", "RegisterRow"),
    ("register_codes", "RegisterCodes"),
    ("constants", "Constants"),
    ("relocations", "&str"),
    ("modifiers", "ModifierRow"),
    ("forms", "FormRow"),
    ("formats", "Format"),
    ("mnemonics", "Mnemonic"),
    ("slots", "Slot"),
    ("modifier_slots", "ModifierSlot"),
    ("spellings", "&[Spelling]"),
    ("routines", "&[Part]"),
    ("syntaxes", "Syntax"),
    ("patterns", "Pattern"),
    ("layouts", "u128"),
    ("encodings", "u128"),
];
/// The tables that rows of others point into.
const OTHERS: [(&str, &str); 2] = [("fields", "Field"), ("immediates", "Immediate")];

#[derive(Default)]
struct Table {
    text: String,
    length: usize,
    known: FxHashMap<String, usize>,
}

#[derive(Default)]
pub(super) struct Tables {
    tables: BTreeMap<&'static str, Table>,
    text: String,
    lists: Vec<u16>,
    known_lists: FxHashMap<Vec<usize>, usize>,
    /// A `Span` of the lists.
    pub mnemonic_table: String,
    /// The bits of `Modifiers` that can be written on operands.
    pub marks: u128,
    pub short_names: Vec<String>,
    pub search: Vec<u32>,
}

impl Tables {
    /// Appends a row.
    pub fn push(&mut self, table: &'static str, row: impl Display) {
        let table = self.tables.entry(table).or_default();
        table.text += &format!("        {row},\n");
        table.length += 1;
    }

    /// Says where the last row came from.
    pub fn note(&mut self, table: &'static str, origin: impl Display) {
        let text = &mut self.tables.entry(table).or_default().text;
        text.pop();
        *text += &format!(" // {}\n", comment(&origin.to_string()));
    }

    /// The index of a row, which is appended unless it is there already.
    pub fn intern(&mut self, name: &'static str, row: String) -> usize {
        let table = self.tables.entry(name).or_default();
        if let Some(&index) = table.known.get(&row) {
            return index;
        }
        let index = table.length;
        self.push(name, &row);
        self.tables.entry(name).or_default().known.insert(row, index);
        index
    }

    /// A `Span` of the table of text.
    pub fn text(&mut self, text: &str) -> String {
        self.text += text;
        format!("Span({}, {})", self.text.len() - text.len(), text.len())
    }

    /// Where a list of indices starts in the table of lists.
    pub fn list_start(&mut self, items: Vec<usize>) -> usize {
        *self.known_lists.entry(items).or_insert_with_key(|items| {
            self.lists.extend(items.iter().map(|&item| item as u16));
            self.lists.len() - items.len()
        })
    }

    /// The same as a `Span`.
    pub fn list(&mut self, items: Vec<usize>) -> String {
        let length = items.len();
        format!("Span({}, {length})", self.list_start(items))
    }

    pub fn write(&self, name: &str, part: &mut Part) -> Result<(), Error> {
        writeln!(part, "pub use tables::ISA;\n\n#[allow(dead_code, unused_imports, clippy::all)]\nmod tables {{");
        writeln!(part, "    use opsmith_mc::tables::*;\n    use opsmith_mc::*;\n    use super::modifier;\n");
        writeln!(part, "    /// The instruction set.\n    pub static ISA: Isa = Isa {{");
        writeln!(part, "        name: {name:?},\n        text: TEXT,\n        dialect: &super::DIALECT,");
        writeln!(part, "        marks: {:#x},\n        short_names: {:?},", self.marks, self.short_names);
        for field in FIELDS.iter().map(|(field, _)| *field).chain(["lists"]) {
            writeln!(part, "        {field}: &{},", field.to_uppercase());
        }
        writeln!(
            part,
            "        mnemonic_table: {},\n        search: SEARCH.as_chunks().0,\n    }};",
            self.mnemonic_table
        );
        let empty = Table::default();
        for (field, ty) in FIELDS.into_iter().chain(OTHERS) {
            let Table { text, length, .. } = self.tables.get(field).unwrap_or(&empty);
            if *length > u16::MAX.into() {
                return Err(Error::new(format!("the target has {length} {field}, and a table holds {}", u16::MAX)));
            }
            writeln!(part, "    static {}: [{ty}; {length}] = [\n{text}    ];", field.to_uppercase());
        }
        writeln!(part, "    static LISTS: [u16; {}] = [", self.lists.len());
        for line in self.lists.chunks(32) {
            writeln!(part, "        {},", joined(line));
        }
        // A string of bytes costs the compiler next to nothing, where so many numbers would take it seconds.
        let bytes: Vec<u8> = self.search.iter().flat_map(|word| word.to_le_bytes()).collect();
        writeln!(part, "    ];\n    const SEARCH: &[u8] = b\"{}\";", bytes.escape_ascii());
        writeln!(part, "    const TEXT: &str = {:?};\n}}", self.text);
        Ok(())
    }
}

/// The items with commas between them.
pub(super) fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The same for items that may fail.
pub(super) fn try_joined(items: impl IntoIterator<Item = Result<String, Error>>) -> Result<String, Error> {
    Ok(items.into_iter().collect::<Result<Vec<_>, _>>()?.join(", "))
}

/// An `Option` as Rust.
pub(super) fn optional(value: Option<impl Display>) -> String {
    value.map_or("None".into(), |value| format!("Some({value})"))
}

pub(super) fn feature(number: usize) -> String {
    format!("Feature({number})")
}

pub(super) fn condition(when: Condition) -> String {
    format!("Condition({:#x}, {})", when.generations, optional(when.feature.map(feature)))
}
