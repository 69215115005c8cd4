//! Object files for any target.
//!
//! A compiler or an assembler fills in an [`Object`]. It can then be written as relocatable ELF,
//! linked by itself into a shared object, or loaded at an address. A target only has to say what
//! its relocations compute, in a list of [`RelocationRule`]s.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! use opsmith_object::Object;
//!
//! let mut object = Object::default();
//! let data = object.section_named(".data");
//! object.sections[data].data.extend(b"hello");
//!
//! let read = Object::read(&object.to_relocatable()?)?;
//! assert!(read.sections.iter().any(|section| section.is_writable() && section.data == b"hello"));
//! # Ok::<(), opsmith_object::Error>(())
//! ```

mod limits;
mod load;
mod read;
mod relocation;
mod shared;
#[cfg(test)]
mod tests;
mod write;

pub use limits::MOST_SECTIONS;
pub use object::elf;
pub use relocation::{Formula, Relocation, RelocationRule};

/// Why an object cannot be read, written, linked or loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are not a well-formed ELF file.
    #[error("not a valid little-endian ELF object of the right word size: {0}")]
    Malformed(String),
    /// A relocation needs the address of a symbol that has none.
    #[error("undefined symbol `{0}`")]
    Undefined(String),
    /// The target has no rule for this relocation type.
    #[error("unsupported relocation type {0}")]
    UnknownRelocation(u32),
    /// The relocation's value would depend on the load address, and a loader cannot patch it.
    #[error("the reference to `{0}` is not position-independent")]
    NotPositionIndependent(String),
    /// A section or a relocation's value is too large.
    #[error("`{0}` is out of range")]
    OutOfRange(String),
    /// The object is past the limit that this names.
    #[error("{0}")]
    Limit(String),
}

impl From<object::read::Error> for Error {
    fn from(error: object::read::Error) -> Self {
        Self::Malformed(error.to_string())
    }
}

impl From<object::write::Error> for Error {
    fn from(error: object::write::Error) -> Self {
        Self::Malformed(error.to_string())
    }
}

/// The contents of an object file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Object {
    /// Which machine and system it is for.
    pub header: Header,
    /// The sections, without the symbol, string and relocation tables.
    pub sections: Vec<Section>,
    /// The symbols, in any order.
    pub symbols: Vec<Symbol>,
}

/// The fields of an ELF header that a target chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// `e_machine`.
    pub machine: u16,
    /// `EI_OSABI`.
    pub os_abi: u8,
    /// `EI_ABIVERSION`.
    pub abi_version: u8,
    /// `e_flags`.
    pub flags: u32,
}

/// A named run of code or data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    /// Such as `.text`.
    pub name: String,
    /// `sh_type`.
    pub kind: u32,
    /// `sh_flags`.
    pub flags: u32,
    /// The alignment in bytes, a power of two.
    pub align: u64,
    /// The size of an entry, if the section is a table.
    pub entry_size: u64,
    /// Where the section is in memory, once it has been linked or loaded.
    pub address: u64,
    /// The contents. An `SHT_NOBITS` section has none until it is loaded.
    pub data: Vec<u8>,
    /// The size of an `SHT_NOBITS` section that has not been loaded.
    pub zeros: u64,
    /// The places in `data` that await an address.
    pub relocations: Vec<Relocation>,
}

impl Section {
    /// An empty section, with the type and flags that its name implies.
    pub fn new(name: &str) -> Self {
        let is = |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let (kind, flags) = match () {
            _ if is(".text") => (elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR),
            _ if is(".rodata") => (elf::SHT_PROGBITS, elf::SHF_ALLOC),
            _ if is(".data") || is(".got") => (elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_WRITE),
            _ if is(".bss") => (elf::SHT_NOBITS, elf::SHF_ALLOC | elf::SHF_WRITE),
            _ if is(".note") => (elf::SHT_NOTE, 0),
            _ => (elf::SHT_PROGBITS, 0),
        };
        Self { name: name.to_owned(), kind, flags, align: 1, ..Self::default() }
    }

    /// The size in memory.
    pub fn size(&self) -> u64 {
        self.data.len() as u64 + self.zeros
    }

    /// Whether the section is in memory when the program runs.
    pub fn is_loaded(&self) -> bool {
        self.flags & elf::SHF_ALLOC != 0
    }

    /// Whether the program may write to it.
    pub fn is_writable(&self) -> bool {
        self.flags & elf::SHF_WRITE != 0
    }

    /// Whether it holds code.
    pub fn is_executable(&self) -> bool {
        self.flags & elf::SHF_EXECINSTR != 0
    }

    /// Appends `count` zero bytes.
    pub fn grow(&mut self, count: u64) {
        if self.kind == elf::SHT_NOBITS {
            self.zeros += count;
        } else {
            self.data.resize(self.data.len() + count as usize, 0);
        }
    }

    /// Pads to a multiple of `align` with zeros up to a multiple of `fill`'s length, and then with `fill`.
    pub fn align_to(&mut self, align: u64, fill: &[u8]) {
        self.align = self.align.max(align);
        let gap = self.size().next_multiple_of(align) - self.size();
        let repeats = if self.kind == elf::SHT_NOBITS { 0 } else { gap.checked_div(fill.len() as u64).unwrap_or(0) };
        self.grow(gap - repeats * fill.len() as u64);
        self.repeat(fill, repeats);
    }

    /// Appends `count` copies of `bytes`.
    pub fn repeat(&mut self, bytes: &[u8], count: u64) {
        let (start, total) = (self.data.len(), bytes.len() * count as usize);
        self.data.reserve(total);
        self.data.extend_from_slice(&bytes[..bytes.len().min(total)]);
        while let done = self.data.len() - start
            && done < total
        {
            self.data.extend_from_within(start..start + done.min(total - done));
        }
    }

    /// Appends an ELF note.
    pub fn push_note(&mut self, owner: &str, kind: u32, description: &[u8]) {
        for word in [owner.len() as u32 + 1, description.len() as u32, kind] {
            self.data.extend_from_slice(&word.to_le_bytes());
        }
        self.data.extend_from_slice(owner.as_bytes());
        self.data.push(0);
        self.align_to(4, &[]);
        self.data.extend_from_slice(description);
        self.align_to(4, &[]);
    }
}

/// A name for an address or a number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    /// Empty for a section's own symbol.
    pub name: String,
    /// What `value` counts from.
    pub place: Place,
    /// The offset into the section, or the number.
    pub value: u64,
    /// The size of the function or the data.
    pub size: u64,
    /// An `STT_` constant.
    pub kind: u8,
    /// An `STB_` constant.
    pub binding: u8,
    /// An `STV_` constant.
    pub visibility: u8,
}

/// What a symbol's value counts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// Another object defines the symbol.
    #[default]
    Undefined,
    /// Zero.
    Absolute,
    /// The start of the section with this index.
    Section(u32),
    /// A linker places the symbol, in the memory that this processor-specific section index stands for.
    Reserved(u16),
}

/// One entry of a note section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note<'a> {
    /// Whose numbering `kind` follows.
    pub owner: &'a [u8],
    /// `n_type`.
    pub kind: u32,
    /// The contents.
    pub description: &'a [u8],
}

impl Object {
    /// The index of the section with this name, which is added if there is none.
    pub fn section_named(&mut self, name: &str) -> usize {
        self.sections.iter().position(|section| section.name == name).unwrap_or_else(|| {
            self.sections.push(Section::new(name));
            self.sections.len() - 1
        })
    }

    /// A symbol's address, or `None` if it is undefined.
    pub fn address_of(&self, symbol: &Symbol) -> Option<u64> {
        match symbol.place {
            Place::Undefined | Place::Reserved(_) => None,
            Place::Absolute => Some(symbol.value),
            Place::Section(index) => Some(self.sections.get(index as usize)?.address.wrapping_add(symbol.value)),
        }
    }

    /// The `size` bytes at an address of a loaded object.
    pub fn bytes_at(&self, address: u64, size: usize) -> Option<&[u8]> {
        self.sections.iter().filter(|section| section.is_loaded()).find_map(|section| {
            section.data.get(usize::try_from(address.checked_sub(section.address)?).ok()?..)?.get(..size)
        })
    }
}
