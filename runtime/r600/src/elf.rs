//! Kernels in a file: a 32-bit ELF object, or the text that describes one.

use std::fmt::{self, Write};

use opsmith_assembler::quoted;
use opsmith_mc::Subtarget;
use opsmith_object::{Header, Object, Place, Symbol, elf};

use crate::isa::WORD;
use crate::isa::bits::SqPgmResources;
use crate::isa::table::{ConfigRegister, Fact};
use crate::print::Commented;
use crate::program::{Program, word};

const CONFIG: &str = ".AMDGPU.config";

/// A compiled kernel.
pub struct Kernel<'a> {
    pub name: &'a str,
    /// An `STB_` constant.
    pub binding: u8,
    pub program: Program,
    /// How many rows of general registers it needs.
    pub rows: u32,
    /// One for each instruction, or none.
    pub comments: Vec<String>,
}

impl Kernel<'_> {
    /// The address and then the value of each register that a driver sets.
    fn config(&self) -> impl Iterator<Item = u32> {
        let mut resources = SqPgmResources::default();
        resources.set_num_gprs(self.rows);
        let value = move |register| if register == ConfigRegister::Resources { resources.0 } else { 0 };
        ConfigRegister::ALL.iter().flat_map(move |&register| [register.address, value(register)])
    }
}

pub fn write_object(subtarget: &Subtarget, kernels: &[Kernel]) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let header = Header { machine: Fact::ElfMachine.value as u16, flags: Fact::ElfFlags.value, ..Header::default() };
    let mut object = Object { header, ..Object::default() };
    let (text, config) = (object.section_named(".text"), object.section_named(CONFIG));
    for kernel in kernels {
        let code = &mut object.sections[text];
        code.align_to(Fact::ProgramAlignment.value.into(), &[]);
        let start = code.size();
        kernel.program.encode(subtarget, &mut code.data)?;
        object.symbols.push(Symbol {
            name: kernel.name.into(),
            place: Place::Section(text as u32),
            value: start,
            size: code.size() - start,
            kind: elf::STT_FUNC,
            binding: kernel.binding,
            ..Symbol::default()
        });
        object.sections[config].data.extend(kernel.config().flat_map(u32::to_le_bytes));
    }
    Ok(object.to_relocatable_32()?)
}

pub fn write_assembly(subtarget: &Subtarget, kernels: &[Kernel]) -> Result<Vec<u8>, fmt::Error> {
    let mut out = String::new();
    for (index, kernel) in kernels.iter().enumerate() {
        let name = quoted(kernel.name);
        writeln!(out, "\t.section\t{CONFIG},\"\",@progbits")?;
        kernel.config().try_for_each(|word| writeln!(out, "\t.long\t{word}"))?;
        writeln!(out, "\t.text")?;
        match kernel.binding {
            elf::STB_GLOBAL => writeln!(out, "\t.globl\t{name}")?,
            elf::STB_WEAK => writeln!(out, "\t.weak\t{name}")?,
            _ => {}
        }
        writeln!(out, "\t.p2align\t{}\n\t.type\t{name},@function", Fact::ProgramAlignment.value.ilog2())?;
        write!(out, "{name}:\n{}", Commented(subtarget, &kernel.program, &kernel.comments))?;
        writeln!(out, ".Lfunc_end{index}:\n\t.size\t{name}, .Lfunc_end{index}-{name}")?;
    }
    Ok(out.into_bytes())
}

/// Whether a file is for the R600 family. Its objects are the 32-bit ones among those for AMD's GPUs.
pub fn is_object(bytes: &[u8]) -> bool {
    const MACHINE: std::ops::Range<usize> = 18..20;
    Object::is_elf_32(bytes) && bytes.get(MACHINE).map(word) == Some(Fact::ElfMachine.value)
}

/// A kernel of an object.
pub struct Loaded {
    pub name: String,
    pub code: Vec<u8>,
    pub rows: u32,
}

/// Finds the kernel of this name, or the only one.
pub fn load(bytes: &[u8], name: Option<&str>) -> Result<Loaded, String> {
    let object = Object::read_32(bytes).map_err(|error| error.to_string())?;
    if !is_object(bytes) || object.header.flags != Fact::ElfFlags.value {
        return Err(format!("the object is not for {}", crate::isa::default_processor()));
    }
    let mut kernels: Vec<(&Symbol, &[u8])> = Vec::new();
    for symbol in object.symbols.iter().filter(|symbol| symbol.kind == elf::STT_FUNC) {
        if let Place::Section(index) = symbol.place {
            let section = &object.sections[index as usize];
            if !section.relocations.is_empty() {
                return Err("the code refers to variables, which is not supported".into());
            }
            let code = section.data.get(symbol.value as usize..).and_then(|rest| rest.get(..symbol.size as usize));
            kernels.push((symbol, code.ok_or_else(|| format!("`{}` is outside its section", symbol.name))?));
        }
    }
    // The entries of the configuration are in the order of the code.
    kernels.sort_by_key(|(symbol, _)| symbol.value);
    let names = || kernels.iter().map(|(symbol, _)| symbol.name.as_str()).collect::<Vec<_>>().join(", ");
    let index = match (name, kernels.len()) {
        (_, 0) => return Err("the object has no kernel".into()),
        (None, 1) => 0,
        (None, _) => return Err(format!("name the kernel to run, which is one of {}", names())),
        (Some(name), _) => (kernels.iter().position(|(symbol, _)| symbol.name == name))
            .ok_or_else(|| format!("there is no kernel `{name}`, only {}", names()))?,
    };

    let (symbol, code) = kernels[index];
    let config = object.sections.iter().filter(|section| section.name == CONFIG);
    let mut resources = config
        .flat_map(|section| section.data.chunks_exact(2 * WORD))
        .filter(|pair| word(&pair[..WORD]) == ConfigRegister::Resources.address);
    let pair = resources.nth(index).ok_or_else(|| format!("{CONFIG} has no entry for `{}`", symbol.name))?;
    Ok(Loaded { name: symbol.name.clone(), code: code.into(), rows: SqPgmResources(word(&pair[WORD..])).num_gprs() })
}
