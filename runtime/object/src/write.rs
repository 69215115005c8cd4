//! Writing relocatable ELF, and the parts that a shared object has too.

use object::Endianness;
use object::write::StringId;
use object::write::elf::{FileHeader, Rel, SectionHeader, SectionIndex, Sym, Writer};

use crate::{Error, Object, Place, Section, Symbol, elf};

impl Object {
    /// The bytes of a relocatable ELF file.
    pub fn to_relocatable(&self) -> Result<Vec<u8>, Error> {
        self.write_relocatable(true)
    }

    /// The same in 32-bit ELF.
    pub fn to_relocatable_32(&self) -> Result<Vec<u8>, Error> {
        self.write_relocatable(false)
    }

    fn write_relocatable(&self, is_64: bool) -> Result<Vec<u8>, Error> {
        self.check_writable(|section| file_alignment(section) as u64)?;
        let rela_name =
            |section: &Section| (!section.relocations.is_empty()).then(|| [".rela", &section.name].concat());
        let rela_names: Vec<_> = self.sections.iter().map(rela_name).collect();
        let mut bytes = Vec::new();
        let mut writer = Writer::new(Endianness::Little, is_64, &mut bytes);

        writer.reserve_file_header();
        writer.reserve_null_section_index();
        let (mut placed, mut rela_ids) = (Vec::new(), Vec::new());
        for (section, rela_name) in self.sections.iter().zip(&rela_names) {
            let mut place = Placed::new(&mut writer, section);
            place.offset = writer.reserve(section.data.len(), file_alignment(section));
            placed.push(place);
            rela_ids.push(rela_name.as_ref().map(|name| {
                writer.reserve_section_index();
                writer.add_section_name(name.as_bytes())
            }));
        }
        let symbols = SymbolTable::reserve(&mut writer, self, &placed);
        let reserve = |section: &Section| writer.reserve_relocations(section.relocations.len(), true);
        let rela_offsets: Vec<_> = self.sections.iter().map(reserve).collect();
        writer.reserve_section_headers();

        writer.write_file_header(&self.file_header(elf::ET_REL))?;
        for (section, place) in self.sections.iter().zip(&placed) {
            writer.pad_until(place.offset);
            writer.write(&section.data);
        }
        symbols.write(&mut writer, self, &placed);
        for section in &self.sections {
            writer.write_align_relocation();
            for relocation in &section.relocations {
                self.symbol_of(relocation)?;
                let r_sym = relocation.symbol.map_or(0, |symbol| symbols.indices[symbol as usize]);
                let (r_offset, r_type, r_addend) = (relocation.offset, relocation.kind, relocation.addend);
                writer.write_relocation(true, &Rel { r_offset, r_sym, r_type, r_addend });
            }
        }
        writer.write_null_section_header();
        for (index, section) in self.sections.iter().enumerate() {
            placed[index].write_header(&mut writer, section);
            if let Some(name) = rela_ids[index] {
                let (of, table, count) = (placed[index].index, writer.symtab_index(), section.relocations.len());
                writer.write_relocation_section_header(name, of, table, rela_offsets[index], count, true);
            }
        }
        symbols.write_headers(&mut writer);
        Ok(bytes)
    }

    pub(crate) fn file_header(&self, e_type: u16) -> FileHeader {
        let crate::Header { machine, os_abi, abi_version, flags } = self.header;
        FileHeader { os_abi, abi_version, e_type, e_machine: machine, e_entry: 0, e_flags: flags }
    }

    pub(crate) fn elf_symbol(&self, symbol: &Symbol, name: Option<StringId>, placed: &[Placed]) -> Sym {
        let section = section_of(symbol, placed);
        Sym {
            name,
            section: section.map(|place| place.index),
            st_info: symbol.binding << 4 | symbol.kind,
            st_other: symbol.visibility,
            st_shndx: match symbol.place {
                Place::Absolute => elf::SHN_ABS,
                Place::Reserved(index) => index,
                Place::Undefined | Place::Section(_) => elf::SHN_UNDEF,
            },
            st_value: symbol.value.wrapping_add(section.map_or(0, |place| place.address)),
            st_size: symbol.size,
        }
    }
}

fn section_of<'a>(symbol: &Symbol, placed: &'a [Placed]) -> Option<&'a Placed> {
    if let Place::Section(index) = symbol.place { placed.get(index as usize) } else { None }
}

/// A huge alignment is a matter for memory: the file need not be padded to it.
fn file_alignment(section: &Section) -> usize {
    section.align.clamp(1, 4096) as usize
}

/// Where a section goes in the file.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub index: SectionIndex,
    name: StringId,
    pub offset: usize,
    pub address: u64,
}

impl Placed {
    pub fn new<'a>(writer: &mut Writer<'a>, section: &'a Section) -> Self {
        let name = writer.add_section_name(section.name.as_bytes());
        Self { index: writer.reserve_section_index(), name, offset: 0, address: 0 }
    }

    pub fn write_header(&self, writer: &mut Writer, section: &Section) {
        writer.write_section_header(&SectionHeader {
            name: Some(self.name),
            sh_type: section.kind,
            sh_flags: section.flags.into(),
            sh_addr: self.address,
            sh_offset: self.offset as u64,
            sh_size: section.size(),
            sh_link: 0,
            sh_info: 0,
            sh_addralign: section.align,
            sh_entsize: section.entry_size,
        });
    }
}

/// `.symtab`, `.strtab` and `.shstrtab`, which end every file.
pub(crate) struct SymbolTable {
    /// The object's symbols in the file's order, which has the local ones first.
    order: Vec<(usize, Option<StringId>)>,
    /// The index in the file of each of the object's symbols.
    indices: Vec<u32>,
    locals: u32,
}

impl SymbolTable {
    pub fn reserve<'a>(writer: &mut Writer<'a>, object: &'a Object, placed: &[Placed]) -> Self {
        let mut table = Self { order: Vec::new(), indices: vec![0; object.symbols.len()], locals: 1 };
        writer.reserve_null_symbol_index();
        for local in [true, false] {
            let wanted = |(_, symbol): &(usize, &Symbol)| (symbol.binding == elf::STB_LOCAL) == local;
            for (index, symbol) in object.symbols.iter().enumerate().filter(wanted) {
                let name = (!symbol.name.is_empty()).then(|| writer.add_string(symbol.name.as_bytes()));
                table.indices[index] = writer.reserve_symbol_index(section_of(symbol, placed).map(|at| at.index)).0;
                table.order.push((index, name));
                table.locals += u32::from(local);
            }
        }
        writer.reserve_symtab_section_index();
        writer.reserve_strtab_section_index();
        writer.reserve_shstrtab_section_index();
        writer.reserve_symtab();
        writer.reserve_strtab();
        writer.reserve_shstrtab();
        table
    }

    pub fn write(&self, writer: &mut Writer, object: &Object, placed: &[Placed]) {
        writer.write_null_symbol();
        for &(index, name) in &self.order {
            writer.write_symbol(&object.elf_symbol(&object.symbols[index], name, placed));
        }
        writer.write_strtab();
        writer.write_shstrtab();
    }

    pub fn write_headers(&self, writer: &mut Writer) {
        writer.write_symtab_section_header(self.locals);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
    }
}
