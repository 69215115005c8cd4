//! A module as an ELF file.

use opsmith_amdgpu_isa::table::{CodePadding, ElfRelocation, NoteKind};
use opsmith_object::{Object, Place, Relocation, Symbol, elf};

use super::sections::{Placement, place};
use super::{Encoded, code_align};
use crate::descriptor::{self, Descriptor};
use crate::elf::{V2_NAMES, V2_VERSION, code_filler, relocation_for, relocation_rules, v2_isa_note};
use crate::kernel_code::{self, KernelCode};
use crate::program::Summary;
use crate::{Contents, Environment, Error, Function, FunctionKind, Global, Linkage, Module, Os, graphics, metadata};

/// The module as a relocatable ELF file.
pub fn write_relocatable(environment: &Environment, module: &Module) -> Result<Vec<u8>, Error> {
    Ok(build(environment, module)?.to_relocatable()?)
}

/// The module as a shared object, which a runtime can load as it is.
pub fn write_shared(environment: &Environment, module: &Module) -> Result<Vec<u8>, Error> {
    Ok(build(environment, module)?.into_shared(&relocation_rules())?)
}

fn build(environment: &Environment, module: &Module) -> Result<Object, Error> {
    let object = Object { header: environment.elf_header(), ..Object::default() };
    let filler = code_filler(environment.subtarget());
    let mut builder = Builder { environment, module, object, filler, global_symbols: vec![None; module.globals.len()] };
    let text = builder.object.section_named(".text");
    let summaries = module.functions.iter().map(|function| builder.function(text, function));
    let summaries = summaries.collect::<Result<Vec<_>, _>>()?;
    if let Some(padding) = CodePadding::on(environment.subtarget()).next().filter(|_| environment.pads_code()) {
        let section = &mut builder.object.sections[text];
        section.align_to(padding.align.into(), &padding.word.to_le_bytes());
        section.data.extend(padding.word.to_le_bytes().iter().cycle().take(padding.bytes as usize));
    }
    for ((global, placement), id) in module.globals.iter().zip(place(&module.globals)?).zip(0..) {
        placement.map_or(Ok(()), |placement| builder.global(id, global, placement))?;
    }
    builder.notes(&summaries);
    Ok(builder.object)
}

struct Builder<'a> {
    environment: &'a Environment,
    module: &'a Module,
    object: Object,
    filler: Vec<u8>,
    /// The symbol of each global, once it is defined or referred to.
    global_symbols: Vec<Option<u32>>,
}

fn new_symbol(name: String, linkage: Linkage, kind: u8) -> Symbol {
    let binding = match linkage {
        Linkage::Local => elf::STB_LOCAL,
        Linkage::Global => elf::STB_GLOBAL,
        Linkage::Weak => elf::STB_WEAK,
    };
    let visibility = if linkage == Linkage::Local { elf::STV_DEFAULT } else { elf::STV_PROTECTED };
    Symbol { name, kind, binding, visibility, ..Symbol::default() }
}

impl Builder<'_> {
    /// Defines a symbol for all of a section from `start` on.
    fn define(&mut self, symbol: Symbol, section: usize, start: u64) -> u32 {
        let size = self.object.sections[section].size() - start;
        self.object.symbols.push(Symbol { place: Place::Section(section as u32), value: start, size, ..symbol });
        self.object.symbols.len() as u32 - 1
    }

    fn function(&mut self, text: usize, function: &Function) -> Result<Summary, Error> {
        let environment = self.environment;
        let is_kernel = function.kind == FunctionKind::Kernel;
        let has_header = is_kernel && environment.has_kernel_code();
        let Encoded { bytes, addresses, summary } = match &function.encoded {
            Some(encoded) => encoded,
            None => &Encoded::new(environment, function)?,
        };
        let mut section = std::mem::take(&mut self.object.sections[text]);
        section.align_to(code_align(function), &self.filler);
        let start = section.data.len();
        if has_header {
            section.data.extend_from_slice(&KernelCode::new(environment, function, summary).0.0);
        }
        for &(offset, symbol) in addresses {
            let refuse = |problem: String| Error::in_function(&function.name, problem);
            let kind = relocation_for(symbol.relocation, 4);
            section.relocations.push(Relocation {
                offset: (section.data.len() + offset) as u64,
                symbol: Some(self.global_symbol(symbol.id).map_err(refuse)?),
                kind: kind.ok_or_else(|| refuse("a literal cannot hold a 64-bit address".into()))?.number,
                addend: symbol.addend.into(),
            });
        }
        section.data.extend_from_slice(bytes);
        self.object.sections[text] = section;

        let kind = if has_header { kernel_code::SYMBOL_KIND } else { elf::STT_FUNC };
        let code = self.define(new_symbol(function.name.clone(), function.linkage, kind), text, start as u64);
        if is_kernel && environment.has_descriptors() {
            let rodata = self.object.section_named(".rodata");
            let section = &mut self.object.sections[rodata];
            section.align_to(descriptor::SIZE as u64, &[]);
            let start = section.size();
            Descriptor::new(&summary.program).append_to(section, code);
            let name = [&function.name, descriptor::SUFFIX].concat();
            self.define(new_symbol(name, function.linkage, elf::STT_OBJECT), rodata, start);
        }
        if environment.has_config() {
            let config = self.object.section_named(graphics::CONFIG_SECTION);
            let words = graphics::config_words(function, summary);
            self.object.sections[config].data.extend(words.flat_map(u32::to_le_bytes));
        }
        Ok(summary.clone())
    }

    fn global_symbol(&mut self, id: u32) -> Result<u32, String> {
        let global =
            self.module.globals.get(id as usize).filter(|global| !matches!(global.contents, Contents::Omitted));
        let global = global.ok_or_else(|| format!("global {id} is referred to, but has no address"))?;
        Ok(*self.global_symbols[id as usize].get_or_insert_with(|| {
            let mut symbol = new_symbol(global.name.clone(), global.linkage, elf::STT_OBJECT);
            if matches!(global.contents, Contents::External) {
                (symbol.kind, symbol.visibility) = (elf::STT_NOTYPE, elf::STV_DEFAULT);
            }
            self.object.symbols.push(symbol);
            self.object.symbols.len() as u32 - 1
        }))
    }

    fn global(&mut self, id: u32, global: &Global, Placement { section, size, .. }: Placement) -> Result<(), Error> {
        let index = self.object.section_named(&section.name);
        self.object.sections[index].flags = section.flags;
        self.object.sections[index].align_to(global.align.max(1).into(), &[]);
        let start = self.object.sections[index].size();
        if let Contents::Bytes(bytes, addresses) = &global.contents {
            self.object.sections[index].data.extend_from_slice(bytes);
            for address in addresses {
                let symbol = Some(self.global_symbol(address.global).map_err(Error::Unusable)?);
                let (offset, kind) = (start + address.offset, ElfRelocation::Abs64.number);
                self.object.sections[index].relocations.push(Relocation {
                    offset,
                    symbol,
                    kind,
                    addend: address.addend,
                });
            }
        } else {
            self.object.sections[index].grow(size);
        }
        let symbol = self.global_symbol(id).map_err(Error::Unusable)?;
        let symbol = &mut self.object.symbols[symbol as usize];
        (symbol.place, symbol.value, symbol.size) = (Place::Section(index as u32), start, size);
        Ok(())
    }

    fn notes(&mut self, summaries: &[Summary]) {
        let (environment, module) = (self.environment, self.module);
        let mut push = |kind, description: &[u8]| environment.push_note(&mut self.object, kind, description);
        if environment.has_descriptors() {
            return push(NoteKind::Metadata, &metadata::current::describe(environment, module, summaries));
        }
        if environment.os() == Os::Hsa {
            push(NoteKind::V2Version, V2_VERSION.map(u32::to_le_bytes).as_flattened());
            push(NoteKind::V2Isa, &v2_isa_note(environment.machine.version, V2_NAMES));
        }
        push(NoteKind::IsaName, environment.target_id().as_bytes());
        if environment.os() == Os::Hsa {
            let mut text = String::new();
            metadata::yaml::write(&metadata::v2::describe(environment, module, summaries), &mut text);
            push(NoteKind::V2Metadata, text.as_bytes());
        } else if environment.os() == Os::Pal {
            push(NoteKind::Metadata, &metadata::to_message_pack(&graphics::pal_metadata(&module.functions, summaries)));
        }
    }
}
