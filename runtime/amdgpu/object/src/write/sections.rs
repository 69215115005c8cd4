//! Which section each global is in.

use std::collections::HashSet;

use opsmith_object::{Section, elf};

use crate::{Contents, Error, Global, graphics};

/// The most zeros that one global may put into the file itself.
const MOST_WRITTEN_ZEROS: u64 = 1 << 28;
/// The beginnings of the names of the sections that the writers and linkers make.
const RESERVED: [&str; 10] =
    [".text", ".note", ".symtab", ".strtab", ".shstrtab", ".rela", ".got", ".dyn", ".hash", graphics::CONFIG_SECTION];

/// Where a global that the module defines goes.
pub(super) struct Placement {
    /// An empty section of the right name, type and flags.
    pub section: Section,
    /// Whether its name does not imply those.
    pub is_custom: bool,
    pub size: u64,
}

/// The loader must be able to write the addresses in a constant.
fn is_written(global: &Global) -> bool {
    !global.constant || matches!(&global.contents, Contents::Bytes(_, addresses) if !addresses.is_empty())
}

/// A placement for each global. A section of the user's own is writable if any of its globals must be.
pub(super) fn place(globals: &[Global]) -> Result<Vec<Option<Placement>>, Error> {
    let writable: HashSet<_> =
        globals.iter().filter(|it| is_written(it)).flat_map(|it| it.section.as_deref()).collect();
    let place = |global: &Global| {
        let (size, is_zero) = match &global.contents {
            Contents::Omitted | Contents::External => return Ok(None),
            Contents::Zeros(size) => (*size, true),
            Contents::Bytes(bytes, _) => (bytes.len() as u64, false),
        };
        let name = match &global.section {
            Some(name) => name,
            None if !is_written(global) => ".rodata",
            None if is_zero => ".bss",
            None => ".data",
        };
        let mut section = Section::new(name);
        let (is_custom, is_stored) = (!section.is_loaded(), section.kind != elf::SHT_NOBITS);
        if is_custom {
            section.flags = elf::SHF_ALLOC | if writable.contains(name) { elf::SHF_WRITE } else { 0 };
        }
        let problem = match () {
            () if RESERVED.iter().any(|start| name.starts_with(start)) || name.contains('\0') => "is reserved",
            () if is_written(global) && !section.is_writable() => "is read-only",
            () if !is_stored && !is_zero => "holds only zeros",
            () if is_stored && is_zero && size > MOST_WRITTEN_ZEROS => "would have over 256 MiB of zeros in the file",
            () => return Ok(Some(Placement { section, is_custom, size })),
        };
        Err(Error::Section { global: global.name.clone(), section: name.into(), problem })
    };
    globals.iter().map(place).collect()
}
