//! Records in the forms that llvm-tblgen prints.

pub mod json;
pub mod text;

use rustc_hash::FxHashMap;

use crate::store::{Name, RecordId, Store};

fn sorted_by_name<'s>(store: &'s Store, records: &FxHashMap<Name, RecordId>) -> Vec<(&'s str, RecordId)> {
    let mut sorted: Vec<_> = records.iter().map(|(&name, &id)| (store.text(name), id)).collect();
    sorted.sort_unstable();
    sorted
}
