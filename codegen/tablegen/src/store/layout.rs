//! The names and types of fields, shared between records.
//!
//! A layout is a prefix of a table. Adding a field extends the table in place where nothing follows
//! the prefix yet, so a class, its heirs and all their defs mostly share one table.

use rustc_hash::FxHashMap;

use super::{Name, Ty};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Layout {
    table: u32,
    len: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Name,
    pub ty: Ty,
    /// Declared with `field`, so that it may stay unresolved.
    pub is_lax: bool,
}

pub struct Layouts {
    tables: Vec<Vec<Field>>,
    forks: FxHashMap<(Layout, Field), u32>,
}

impl Layouts {
    pub fn new() -> Self {
        Layouts { tables: vec![Vec::new()], forks: FxHashMap::default() }
    }

    pub fn fields(&self, layout: Layout) -> &[Field] {
        &self.tables[layout.table as usize][..layout.len as usize]
    }

    pub fn extend(&mut self, layout: Layout, field: Field) -> Layout {
        let (len, fork) = (layout.len as usize, self.tables.len() as u32);
        let fields = &mut self.tables[layout.table as usize];
        if fields.len() == len {
            fields.push(field);
        }
        let mut table = layout.table;
        if fields[len] != field {
            table = *self.forks.entry((layout, field)).or_insert(fork);
            if table == fork {
                let mut copy = Vec::with_capacity(len + 8);
                copy.extend_from_slice(&fields[..len]);
                copy.push(field);
                self.tables.push(copy);
            }
        }
        Layout { table, len: layout.len + 1 }
    }
}
