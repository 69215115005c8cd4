//! Linking one object by itself into a shared object.
//!
//! The file has a segment each for read-only data, code and writable data. Each segment's address
//! is its file offset plus a whole number of pages, so the file needs no padding between them.

use object::Endianness;
use object::write::StringId;
use object::write::elf::{ProgramHeader, Rel, SectionHeader, SectionIndex, Writer};

use crate::write::{Placed, SymbolTable};
use crate::{Error, Formula, Object, Place, Relocation, RelocationRule, Section, Symbol, elf};

const PAGE: u64 = 4096;
/// The sizes of `Elf64_Sym`, `Elf64_Rela` and `Elf64_Dyn`.
const SYMBOL_BYTES: u64 = 24;
const RELA_BYTES: u64 = 24;
const DYNAMIC_ENTRY_BYTES: u64 = 16;
/// The entries that `write_dynamic` writes.
const DYNAMIC_ENTRIES: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Notes,
    ReadOnly,
    Code,
    Writable,
    Zeros,
    NotLoaded,
}

fn group(section: &Section) -> Group {
    match () {
        _ if !section.is_loaded() => Group::NotLoaded,
        _ if section.kind == elf::SHT_NOTE => Group::Notes,
        _ if section.kind == elf::SHT_NOBITS => Group::Zeros,
        _ if section.is_executable() => Group::Code,
        _ if section.is_writable() => Group::Writable,
        _ => Group::ReadOnly,
    }
}

fn is_exported(symbol: &Symbol) -> bool {
    symbol.binding != elf::STB_LOCAL && matches!(symbol.visibility, elf::STV_DEFAULT | elf::STV_PROTECTED)
}

impl Object {
    /// The bytes of a shared object that a loader can use as it is.
    ///
    /// References between the object's own symbols are bound here. Pointers in data, and the GOT,
    /// are left to the loader as dynamic relocations.
    pub fn into_shared(mut self, rules: &[RelocationRule]) -> Result<Vec<u8>, Error> {
        self.check_writable(|section| section.align)?;
        self.build_got(rules)?;
        let mut left = Vec::new();
        let mut bound = Vec::new();
        for (index, section) in self.sections.iter().enumerate() {
            for relocation in &section.relocations {
                let rule = RelocationRule::find(rules, relocation.kind)?;
                let symbol = self.symbol_of(relocation)?.filter(|symbol| symbol.place != Place::Absolute);
                match symbol.filter(|_| rule.formula == Formula::Absolute && section.is_loaded()) {
                    None => bound.push((index, *relocation, rule)),
                    Some(_) if rule.writes_pointer() => left.push((index, *relocation)),
                    Some(symbol) => return Err(Error::NotPositionIndependent(symbol.name.clone())),
                }
            }
        }

        // The writer borrows the names until it is done, so the contents are patched in a second object.
        let names = self.without_contents();
        let mut bytes = Vec::new();
        let mut writer = Writer::new(Endianness::Little, true, &mut bytes);
        let layout = Layout::reserve(&mut writer, &names, left.len());
        for (section, place) in self.sections.iter_mut().zip(&layout.placed) {
            section.address = place.address;
        }
        for (section, relocation, rule) in bound {
            self.apply(section, &relocation, rule, 0)?;
        }
        let dynamic = left.iter().map(|(section, relocation)| self.for_loader(*section, relocation, &layout, rules));
        layout.write(&mut writer, &self, &dynamic.collect::<Result<Vec<_>, _>>()?)?;
        Ok(bytes)
    }

    fn without_contents(&self) -> Self {
        let hollow = |section: &Section| Section {
            name: section.name.clone(),
            data: Vec::new(),
            zeros: section.size(),
            relocations: Vec::new(),
            ..*section
        };
        Self {
            header: self.header,
            sections: self.sections.iter().map(hollow).collect(),
            symbols: self.symbols.clone(),
        }
    }

    fn for_loader(
        &self,
        section: usize,
        relocation: &Relocation,
        layout: &Layout,
        rules: &[RelocationRule],
    ) -> Result<Rel, Error> {
        let r_offset = self.sections[section].address + relocation.offset;
        if let Some(symbol) = relocation.symbol.map(|index| index as usize)
            && self.symbols[symbol].place == Place::Undefined
            && let Ok(at) = layout.exports.binary_search_by_key(&symbol, |&(index, _)| index)
        {
            return Ok(Rel { r_offset, r_sym: at as u32 + 1, r_type: relocation.kind, r_addend: relocation.addend });
        }
        let r_type = RelocationRule::pointer_kind(rules, Formula::BaseRelative);
        let r_type = r_type.ok_or(Error::UnknownRelocation(relocation.kind))?;
        Ok(Rel { r_offset, r_sym: 0, r_type, r_addend: self.target_of(relocation)? as i64 })
    }
}

struct Layout {
    /// The sections in the file's order.
    order: Vec<usize>,
    placed: Vec<Placed>,
    exports: Vec<(usize, StringId)>,
    /// The offsets, and so the addresses, of the loader's tables in the first segment.
    dynsym: usize,
    hash: usize,
    dynstr: usize,
    rela: usize,
    rela_name: StringId,
    dynsym_index: SectionIndex,
    dynamic_address: u64,
    segments: Vec<ProgramHeader>,
    symbols: SymbolTable,
}

impl Layout {
    /// `object` is hollow: each section's size is in `zeros`.
    fn reserve<'a>(writer: &mut Writer<'a>, object: &'a Object, relocations: usize) -> Self {
        let mut order: Vec<usize> = (0..object.sections.len()).collect();
        order.sort_by_key(|&index| group(&object.sections[index]));
        let count = |wanted| object.sections.iter().filter(|section| group(section) == wanted).count() as u32;
        let page = object.sections.iter().filter(|s| s.is_loaded()).map(|s| s.align).fold(PAGE, u64::max);

        writer.reserve_file_header();
        let headers_start = writer.reserved_len() as u64;
        writer.reserve_program_headers(4 + count(Group::Code).min(1) + count(Group::Notes));
        let mut segments = vec![segment(elf::PT_PHDR, elf::PF_R, headers_start, writer.reserved_len() as u64, 0, 8)];

        writer.reserve_null_section_index();
        let dynsym_index = writer.reserve_dynsym_section_index();
        writer.reserve_hash_section_index();
        writer.reserve_dynstr_section_index();
        writer.reserve_section_index();
        let rela_name = writer.add_section_name(b".rela.dyn");
        writer.reserve_null_dynamic_symbol_index();
        writer.require_dynstr();
        let mut exports = Vec::new();
        for (index, symbol) in object.symbols.iter().enumerate().filter(|(_, symbol)| is_exported(symbol)) {
            writer.reserve_dynamic_symbol_index();
            exports.push((index, writer.add_dynamic_string(symbol.name.as_bytes())));
        }
        let dynsym = writer.reserve_dynsym();
        let (buckets, chains) = hash_size(&exports);
        let hash = writer.reserve_hash(buckets, chains);
        let dynstr = writer.reserve_dynstr();
        let rela = writer.reserve_relocations(relocations, true);

        let mut placed = vec![None; order.len()];
        let mut place_group = |writer: &mut Writer<'a>, wanted: Group, bias: u64| {
            let mut end = writer.reserved_len() as u64;
            let mut spans = Vec::new();
            for &index in order.iter().filter(|&&index| group(&object.sections[index]) == wanted) {
                let section = &object.sections[index];
                let start = end.next_multiple_of(section.align.max(1));
                end = start + section.size();
                let mut place = Placed::new(writer, section);
                place.offset = start as usize;
                place.address = if section.is_loaded() { start + bias } else { 0 };
                if section.kind != elf::SHT_NOBITS {
                    writer.reserve_until(end as usize);
                }
                placed[index] = Some(place);
                spans.push((start, end));
            }
            spans
        };
        let notes = place_group(writer, Group::Notes, 0);
        place_group(writer, Group::ReadOnly, 0);
        segments.push(segment(elf::PT_LOAD, elf::PF_R, 0, writer.reserved_len() as u64, 0, page));
        if let code @ [(start, _), ..] = &place_group(writer, Group::Code, page)[..] {
            segments.push(segment(elf::PT_LOAD, elf::PF_R | elf::PF_X, *start, code[code.len() - 1].1, page, page));
        }

        let (bias, read_write) = (2 * page, elf::PF_R | elf::PF_W);
        writer.reserve_dynamic_section_index();
        let dynamic = writer.reserve_dynamic(DYNAMIC_ENTRIES) as u64;
        place_group(writer, Group::Writable, bias);
        let mut data = segment(elf::PT_LOAD, read_write, dynamic, writer.reserved_len() as u64, bias, page);
        if let Some((_, end)) = place_group(writer, Group::Zeros, bias).last() {
            data.p_memsz = end - dynamic;
        }
        let dynamic_end = dynamic + DYNAMIC_ENTRIES as u64 * DYNAMIC_ENTRY_BYTES;
        segments.extend([data, segment(elf::PT_DYNAMIC, read_write, dynamic, dynamic_end, bias, 8)]);
        segments.extend(notes.iter().map(|&(start, end)| segment(elf::PT_NOTE, elf::PF_R, start, end, 0, 4)));
        place_group(writer, Group::NotLoaded, 0);

        let placed: Vec<Placed> = placed.into_iter().flatten().collect();
        let symbols = SymbolTable::reserve(writer, object, &placed);
        writer.reserve_section_headers();
        let dynamic_address = dynamic + bias;
        Self {
            order,
            placed,
            exports,
            dynsym,
            hash,
            dynstr,
            rela,
            rela_name,
            dynsym_index,
            dynamic_address,
            segments,
            symbols,
        }
    }

    fn write(&self, writer: &mut Writer, object: &Object, relocations: &[Rel]) -> Result<(), Error> {
        let before_dynamic = self.order.partition_point(|&index| group(&object.sections[index]) < Group::Writable);
        let (early, late) = self.order.split_at(before_dynamic);
        let rela_bytes = relocations.len() as u64 * RELA_BYTES;
        let contents = |writer: &mut Writer, sections: &[usize]| {
            for &index in sections.iter().filter(|&&index| object.sections[index].kind != elf::SHT_NOBITS) {
                writer.pad_until(self.placed[index].offset);
                writer.write(&object.sections[index].data);
            }
        };
        let headers = |writer: &mut Writer, sections: &[usize]| {
            sections.iter().for_each(|&index| self.placed[index].write_header(writer, &object.sections[index]));
        };

        writer.write_file_header(&object.file_header(elf::ET_DYN))?;
        writer.write_align_program_headers();
        self.segments.iter().for_each(|segment| writer.write_program_header(segment));
        writer.write_null_dynamic_symbol();
        for &(index, name) in &self.exports {
            writer.write_dynamic_symbol(&object.elf_symbol(&object.symbols[index], Some(name), &self.placed));
        }
        let (buckets, chains) = hash_size(&self.exports);
        writer.write_hash(buckets, chains, |at| {
            Some(elf::hash(object.symbols[self.exports[at.checked_sub(1)? as usize].0].name.as_bytes()))
        });
        writer.write_dynstr();
        writer.write_align_relocation();
        relocations.iter().for_each(|relocation| writer.write_relocation(true, relocation));
        contents(writer, early);
        self.write_dynamic(writer, rela_bytes);
        contents(writer, late);
        self.symbols.write(writer, object, &self.placed);

        writer.write_null_section_header();
        writer.write_dynsym_section_header(self.dynsym as u64, 1);
        writer.write_hash_section_header(self.hash as u64);
        writer.write_dynstr_section_header(self.dynstr as u64);
        writer.write_section_header(&SectionHeader {
            name: Some(self.rela_name),
            sh_type: elf::SHT_RELA,
            sh_flags: elf::SHF_ALLOC.into(),
            sh_addr: self.rela as u64,
            sh_offset: self.rela as u64,
            sh_size: rela_bytes,
            sh_link: self.dynsym_index.0,
            sh_info: 0,
            sh_addralign: 8,
            sh_entsize: RELA_BYTES,
        });
        headers(writer, early);
        writer.write_dynamic_section_header(self.dynamic_address);
        headers(writer, late);
        self.symbols.write_headers(writer);
        Ok(())
    }

    fn write_dynamic(&self, writer: &mut Writer, rela_bytes: u64) {
        let entries: [(u32, u64); DYNAMIC_ENTRIES] = [
            (elf::DT_RELA, self.rela as u64),
            (elf::DT_RELASZ, rela_bytes),
            (elf::DT_RELAENT, RELA_BYTES),
            (elf::DT_SYMTAB, self.dynsym as u64),
            (elf::DT_SYMENT, SYMBOL_BYTES),
            (elf::DT_STRTAB, self.dynstr as u64),
            (elf::DT_STRSZ, writer.dynstr_len() as u64),
            (elf::DT_HASH, self.hash as u64),
            (elf::DT_NULL, 0),
        ];
        writer.write_align_dynamic();
        entries.into_iter().for_each(|(tag, value)| writer.write_dynamic(tag, value));
    }
}

/// The numbers of buckets and chains.
fn hash_size(exports: &[(usize, StringId)]) -> (u32, u32) {
    let symbols = exports.len() as u32 + 1;
    (symbols, symbols)
}

/// The segment of the file from `start` to `end`, loaded `bias` bytes further on.
fn segment(p_type: u32, p_flags: u32, start: u64, end: u64, bias: u64, p_align: u64) -> ProgramHeader {
    let (address, size) = (start + bias, end - start);
    ProgramHeader {
        p_type,
        p_flags,
        p_offset: start,
        p_vaddr: address,
        p_paddr: address,
        p_filesz: size,
        p_memsz: size,
        p_align,
    }
}
