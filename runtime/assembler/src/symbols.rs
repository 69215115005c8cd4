//! The symbol table.

use opsmith_object::{Symbol, elf};
use rustc_hash::FxHashMap;

use crate::{Expr, Location};

/// A symbol of the file that is being assembled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolId(pub(crate) u32);

/// What begins the name of a symbol that is left out of the object.
const PRIVATE: &str = ".L";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    None,
    Label { section: u32, offset: u64 },
    Alias(Expr),
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// Its name and attributes. The place and the value are filled in at the end.
    pub symbol: Symbol,
    pub definition: Definition,
    pub size: Option<(Expr, Location)>,
    /// It is predefined, or is the alias of a `.weakref`.
    pub is_unlisted: bool,
    /// An expression has its name.
    pub is_mentioned: bool,
    pub has_weak_alias: bool,
}

impl Entry {
    pub fn is_private(&self) -> bool {
        (self.is_unlisted || self.symbol.name.starts_with(PRIVATE)) && self.symbol.binding == elf::STB_LOCAL
    }
}

#[derive(Debug, Default)]
pub(crate) struct Symbols {
    pub entries: Vec<Entry>,
    by_name: FxHashMap<String, SymbolId>,
    /// How often each numbered label, such as `1:`, has been defined.
    numbered: FxHashMap<u64, u32>,
}

impl Symbols {
    pub fn find(&self, name: &str) -> Option<SymbolId> {
        self.by_name.get(name).copied()
    }

    pub fn named(&mut self, name: &str) -> SymbolId {
        self.find(name).unwrap_or_else(|| {
            let id = self.add(name.to_owned());
            self.by_name.insert(name.to_owned(), id);
            id
        })
    }

    fn add(&mut self, name: String) -> SymbolId {
        self.entries.push(Entry {
            symbol: Symbol { name, ..Symbol::default() },
            definition: Definition::None,
            size: None,
            is_unlisted: false,
            is_mentioned: false,
            has_weak_alias: false,
        });
        SymbolId(self.entries.len() as u32 - 1)
    }

    /// A symbol that no name finds.
    pub fn anonymous(&mut self, definition: Definition) -> SymbolId {
        let id = self.add(format!("{PRIVATE}tmp{}", self.entries.len()));
        self[id].definition = definition;
        id
    }

    /// The last definition of a numbered label, or the next.
    pub fn numbered(&mut self, number: u64, next: bool) -> SymbolId {
        let count = self.numbered.get(&number).copied().unwrap_or(0) + u32::from(next);
        self.named(&format!("{PRIVATE}{number}${count}"))
    }

    pub fn define_numbered(&mut self, number: u64) -> SymbolId {
        *self.numbered.entry(number).or_default() += 1;
        self.numbered(number, false)
    }
}

impl std::ops::Index<SymbolId> for Symbols {
    type Output = Entry;

    fn index(&self, id: SymbolId) -> &Entry {
        &self.entries[id.0 as usize]
    }
}

impl std::ops::IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }
}
