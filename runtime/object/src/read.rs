//! Reading relocatable and shared ELF files.

use object::read::elf::{FileHeader, NoteIterator, Rela, SectionHeader, SectionTable, Sym};
use object::{LittleEndian, SectionIndex};

use crate::limits::MOST_ZEROS;
use crate::{Error, Header, Note, Object, Place, Relocation, Section, Symbol, elf};

type Elf32 = elf::FileHeader32<LittleEndian>;
type Elf64 = elf::FileHeader64<LittleEndian>;
const LE: LittleEndian = LittleEndian;
/// Tables share the bytes of a name, but only those of a damaged file refer to the whole of it this many times.
const COPIES: usize = 4;

impl Object {
    /// Whether `bytes` begin as an ELF file does.
    pub fn is_elf(bytes: &[u8]) -> bool {
        bytes.starts_with(&elf::ELFMAG)
    }

    /// Whether `bytes` begin as a 32-bit ELF file does.
    pub fn is_elf_32(bytes: &[u8]) -> bool {
        bytes.strip_prefix(&elf::ELFMAG).is_some_and(|rest| rest.first() == Some(&elf::ELFCLASS32))
    }

    /// Reads a relocatable or a shared object.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        Self::read_as::<Elf64>(bytes)
    }

    /// The same for 32-bit ELF.
    pub fn read_32(bytes: &[u8]) -> Result<Self, Error> {
        Self::read_as::<Elf32>(bytes)
    }

    fn read_as<Elf: FileHeader<Endian = LittleEndian>>(bytes: &[u8]) -> Result<Self, Error> {
        let header = Elf::parse(bytes)?;
        header.endian()?;
        let mut reader = Reader {
            bytes,
            table: header.sections(LE, bytes)?,
            linked: header.e_type(LE) != elf::ET_REL,
            indices: Vec::new(),
            room: COPIES * bytes.len(),
            object: Object {
                header: Header {
                    machine: header.e_machine(LE),
                    os_abi: header.e_ident().os_abi,
                    abi_version: header.e_ident().abi_version,
                    flags: header.e_flags(LE),
                },
                ..Object::default()
            },
        };
        reader.sections()?;
        reader.symbols_and_relocations(elf::SHT_SYMTAB)?;
        reader.symbols_and_relocations(elf::SHT_DYNSYM)?;
        Ok(reader.object)
    }

    /// The notes of all note sections.
    pub fn notes(&self) -> Result<Vec<Note<'_>>, Error> {
        let mut notes = Vec::new();
        for section in self.sections.iter().filter(|section| section.kind == elf::SHT_NOTE) {
            for note in NoteIterator::<Elf64>::new(LE, 4, &section.data)? {
                let note = note?;
                notes.push(Note { owner: note.name(), kind: note.n_type(LE), description: note.desc() });
            }
        }
        Ok(notes)
    }
}

struct Reader<'a, Elf: FileHeader> {
    bytes: &'a [u8],
    table: SectionTable<'a, Elf>,
    linked: bool,
    /// For each section of the file, its index in `object` if it is kept.
    indices: Vec<Option<u32>>,
    /// How many more bytes may be copied out of the file.
    room: usize,
    object: Object,
}

fn charge<'a, T>(room: &mut usize, items: &'a [T]) -> Result<&'a [T], Error> {
    *room = room.checked_sub(size_of_val(items)).ok_or_else(|| Error::Malformed("its tables overlap".into()))?;
    Ok(items)
}

impl<Elf: FileHeader<Endian = LittleEndian>> Reader<'_, Elf> {
    fn sections(&mut self) -> Result<(), Error> {
        for header in self.table.iter() {
            let kind = header.sh_type(LE);
            let kept = matches!(kind, elf::SHT_PROGBITS | elf::SHT_NOBITS | elf::SHT_NOTE);
            self.indices.push(kept.then_some(self.object.sections.len() as u32));
            let zeros = if kind == elf::SHT_NOBITS { header.sh_size(LE).into() } else { 0 };
            if kept {
                let name = String::from_utf8_lossy(charge(&mut self.room, self.table.section_name(LE, header)?)?);
                if zeros > MOST_ZEROS {
                    return Err(Error::OutOfRange(name.into_owned()));
                }
                self.object.sections.push(Section {
                    name: name.into_owned(),
                    kind,
                    flags: header.sh_flags(LE).into() as u32,
                    align: header.sh_addralign(LE).into().max(1),
                    entry_size: header.sh_entsize(LE).into(),
                    address: if self.linked { header.sh_addr(LE).into() } else { 0 },
                    data: charge(&mut self.room, header.data(LE, self.bytes)?)?.to_vec(),
                    zeros,
                    relocations: Vec::new(),
                });
            }
        }
        Ok(())
    }

    fn kept(&self, index: SectionIndex) -> Option<u32> {
        *self.indices.get(index.0)?
    }

    /// Reads the symbol table of this kind, and the relocations that refer to it.
    fn symbols_and_relocations(&mut self, kind: u32) -> Result<(), Error> {
        let symbols = self.table.symbols(LE, self.bytes, kind)?;
        let first = self.object.symbols.len() as u32;
        for (index, symbol) in symbols.enumerate().skip(1) {
            let place = match symbols.symbol_section(LE, symbol, index)?.and_then(|section| self.kept(section)) {
                Some(section) => Place::Section(section),
                None if symbol.is_undefined(LE) => Place::Undefined,
                None if (elf::SHN_LOPROC..=elf::SHN_HIPROC).contains(&symbol.st_shndx(LE)) => {
                    Place::Reserved(symbol.st_shndx(LE))
                }
                None => Place::Absolute,
            };
            let start =
                if let Place::Section(index) = place { self.object.sections[index as usize].address } else { 0 };
            self.object.symbols.push(Symbol {
                name: String::from_utf8_lossy(charge(&mut self.room, symbols.symbol_name(LE, symbol)?)?).into_owned(),
                place,
                value: symbol.st_value(LE).into().wrapping_sub(start),
                size: symbol.st_size(LE).into(),
                kind: symbol.st_type(),
                binding: symbol.st_bind(),
                visibility: symbol.st_visibility(),
            });
        }
        for header in self.table.iter().filter(|header| header.link(LE) == symbols.section() && !symbols.is_empty()) {
            if header.sh_type(LE) == elf::SHT_REL {
                return Err(Error::Malformed("relocations without addends are not supported".into()));
            }
            // A linker has already applied the relocations that it kept only for other tools.
            if self.linked != (kind == elf::SHT_DYNSYM) {
                continue;
            }
            for entry in charge(&mut self.room, header.rela(LE, self.bytes)?.map_or(&[][..], |(entries, _)| entries))? {
                let at = entry.r_offset(LE).into();
                let section = self.section_holding(header, at)?;
                section.relocations.push(Relocation {
                    offset: at - section.address,
                    symbol: entry.r_sym(LE, false).checked_sub(1).map(|index| first.saturating_add(index)),
                    kind: entry.r_type(LE, false),
                    addend: entry.r_addend(LE).into(),
                });
            }
        }
        Ok(())
    }

    fn section_holding(&mut self, table: &Elf::SectionHeader, at: u64) -> Result<&mut Section, Error> {
        let index = if self.linked {
            let holds = |s: &Section| s.is_loaded() && at.checked_sub(s.address).is_some_and(|at| at < s.size());
            self.object.sections.iter().position(holds)
        } else {
            self.kept(table.info_link(LE)).map(|index| index as usize)
        };
        let index = index.ok_or_else(|| Error::Malformed("a relocation lies in no section".into()))?;
        Ok(&mut self.object.sections[index])
    }
}
