//! Records in the forms that llvm-tblgen prints.

pub mod json;
pub mod text;

use crate::store::{RecordId, Store};

fn sorted_by_name<'r>(store: &Store, records: impl IntoIterator<Item = &'r RecordId>) -> Vec<(&str, RecordId)> {
    let mut sorted: Vec<_> = records.into_iter().map(|&id| (store.text(store.records[id].name), id)).collect();
    sorted.sort_unstable();
    sorted
}
