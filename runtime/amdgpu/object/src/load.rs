//! Reading a code object back, as a runtime's loader does.

use std::collections::HashMap;

use opsmith_amdgpu_isa::bits::{CodeProperties, ComputePgmRsrc1, ComputePgmRsrc2, ComputePgmRsrc3};
use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::{DescriptorWord, KernelCodeWord, NoteKind};
use opsmith_mc::Subtarget;
use opsmith_object::{Object, Place, Symbol, elf};

use crate::descriptor::{self, Descriptor};
use crate::elf::{find_note, relocation_rules};
use crate::kernel_code::{self, KernelCode};
use crate::metadata::{self, KernelMetadata};
use crate::packed::Packed;
use crate::program::Program;
use crate::{Argument, Environment, Error, InputLayout, Launch, Mode, TrapAbi};

/// A code object in memory, relocated.
#[derive(Clone, Debug)]
pub struct CodeObject {
    /// What it was compiled for.
    pub environment: Environment,
    /// Its code and data.
    pub segments: Vec<Segment>,
    /// Its functions and variables, by address.
    pub symbols: Vec<LoadedSymbol>,
    /// Its kernels, by the address of their code.
    pub kernels: Vec<LoadedKernel>,
}

/// A section in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// The section's name.
    pub name: String,
    /// Where it begins.
    pub address: u64,
    /// Its contents.
    pub bytes: Vec<u8>,
    /// Whether a kernel may write to it.
    pub writable: bool,
    /// Whether it holds code.
    pub executable: bool,
}

/// A function or a variable in memory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LoadedSymbol {
    /// Where it begins.
    pub address: u64,
    /// Its name.
    pub name: String,
    /// Its size in bytes, or 0 if that is not known.
    pub size: u64,
}

/// All that a dispatcher needs to know of a kernel.
#[derive(Clone, Debug)]
pub struct LoadedKernel {
    /// Its name.
    pub name: String,
    /// The address of its first instruction.
    pub entry: u64,
    /// The address of its descriptor, or of its `amd_kernel_code_t`.
    pub descriptor: u64,
    /// The processor, with the wave size and the CU mode that the descriptor asks for.
    pub subtarget: Subtarget,
    /// The registers that it expects to be filled.
    pub layout: InputLayout,
    /// The floating-point mode that it starts in.
    pub mode: Mode,
    /// The rounding of `float`, as in the MODE register: 0 is to the nearest even.
    pub f32_round_mode: u32,
    /// The rounding of `half` and `double`.
    pub f16_f64_round_mode: u32,
    /// The numbered SGPRs that the descriptor grants.
    pub sgprs: u32,
    /// The VGPRs that it grants.
    pub vgprs: u32,
    /// The AGPRs that it grants.
    pub agprs: u32,
    /// Private memory for each lane, in bytes.
    pub scratch_bytes: u32,
    /// Whether it has calls whose frames need more private memory than that.
    pub dynamic_stack: bool,
    /// Static LDS for each workgroup, in bytes.
    pub lds_bytes: u32,
    /// The size of the kernarg segment.
    pub kernarg_bytes: u32,
    /// The offset and the number of the kernarg dwords that are loaded into the last user SGPRs.
    pub preloaded_dwords: [u32; 2],
    /// What its trap numbers mean.
    pub trap_abi: TrapAbi,
    /// The launches that it allows.
    pub launch: Launch,
    /// Its arguments, hidden ones included, unless it has no metadata.
    pub arguments: Option<Vec<Argument>>,
}

impl CodeObject {
    /// Loads a relocatable or a shared code object at the address `base`, which should be a multiple of 4096.
    pub fn load(bytes: &[u8], base: u64) -> Result<Self, Error> {
        let mut object = Object::read(bytes)?;
        let environment = Environment::of_object(&object)?;
        let mut described: HashMap<_, _> =
            read_metadata(&object)?.into_iter().map(|it| (it.name.clone(), it)).collect();
        object.load(base, &relocation_rules())?;

        let (mut symbols, mut kernels) = (Vec::new(), Vec::new());
        for symbol in object.symbols.iter().filter(|symbol| matches!(symbol.place, Place::Section(_))) {
            let Some(address) = object.address_of(symbol) else { continue };
            if !symbol.name.is_empty() {
                symbols.push(LoadedSymbol { address, name: symbol.name.clone(), size: symbol.size });
            }
            if let Some(mut kernel) = read_kernel(&environment, &object, symbol, address)? {
                if let Some(KernelMetadata { arguments, launch, .. }) = described.remove(&kernel.name) {
                    (kernel.arguments, kernel.launch) = (Some(arguments), launch);
                }
                kernels.push(kernel);
            }
        }
        // A shared object lists them in two symbol tables.
        symbols.sort();
        symbols.dedup();
        kernels.sort_by_key(|kernel| (kernel.entry, kernel.descriptor));
        kernels.dedup_by_key(|kernel| kernel.descriptor);

        let in_memory =
            object.sections.into_iter().filter(|s| s.is_loaded() && s.kind != elf::SHT_NOTE && s.size() > 0);
        let segments = in_memory.map(|section| Segment {
            address: section.address,
            writable: section.is_writable(),
            // Zeros are no code, and a file of a few bytes can ask for more of them than could be decoded.
            executable: section.is_executable() && section.kind != elf::SHT_NOBITS,
            name: section.name,
            bytes: section.data,
        });
        Ok(Self { environment, segments: segments.collect(), symbols, kernels })
    }

    /// The name, the subtarget and the code of each function. Code that no symbol begins goes by its section's name.
    ///
    /// A symbol with no size stands for all the code from there on, unless it is a label within an earlier function.
    pub fn functions(&self) -> Vec<(&str, &Subtarget, &[u8])> {
        let kernels: HashMap<_, _> = self.kernels.iter().map(|kernel| (&kernel.name, kernel)).collect();
        let mut functions = Vec::new();
        for segment in self.segments.iter().filter(|segment| segment.executable) {
            let (mut done, end) = (segment.address, segment.address + segment.bytes.len() as u64);
            let first = self.symbols.partition_point(|symbol| symbol.address < segment.address);
            for symbol in self.symbols[first..].iter().take_while(|symbol| symbol.address < end) {
                let kernel = kernels.get(&symbol.name);
                if kernel.is_none() && symbol.address < done {
                    continue;
                }
                done = if symbol.size == 0 { end } else { symbol.address.saturating_add(symbol.size).min(end) };
                let start = kernel.map_or(symbol.address, |kernel| kernel.entry).clamp(symbol.address, done);
                let code = &segment.bytes[(start - segment.address) as usize..(done - segment.address) as usize];
                functions.push((
                    symbol.name.as_str(),
                    kernel.map_or(self.environment.subtarget(), |kernel| &kernel.subtarget),
                    code,
                ));
            }
            if self.symbols.get(first).is_none_or(|symbol| symbol.address != segment.address) {
                functions.push((&segment.name, self.environment.subtarget(), &segment.bytes));
            }
        }
        functions
    }
}

fn read_metadata(object: &Object) -> Result<Vec<KernelMetadata>, Error> {
    let notes = object.notes()?;
    let kernels = if let Some(bytes) = find_note(&notes, NoteKind::Metadata) {
        metadata::from_message_pack(bytes).and_then(|document| metadata::current::read(&document))
    } else if let Some(bytes) = find_note(&notes, NoteKind::V2Metadata) {
        let document = metadata::yaml::parse(String::from_utf8_lossy(bytes).trim_end_matches('\0'));
        document.ok().and_then(|document| metadata::v2::read(&document))
    } else {
        Some(Vec::new())
    };
    kernels.ok_or_else(|| Error::Unusable("its metadata is malformed".into()))
}

/// The kernel whose descriptor or header `symbol` names, if it names one.
fn read_kernel(
    environment: &Environment,
    object: &Object,
    symbol: &Symbol,
    address: u64,
) -> Result<Option<LoadedKernel>, Error> {
    fn read<const N: usize>(object: &Object, symbol: &Symbol, address: u64) -> Result<Packed<N>, Error> {
        let bytes = object.bytes_at(address, N).and_then(|bytes| bytes.try_into().ok());
        bytes.map(Packed).ok_or_else(|| Error::Unusable(format!("the descriptor {} is cut short", symbol.name)))
    }

    let (name, program, entry_offset, preload) = if symbol.kind == kernel_code::SYMBOL_KIND {
        let header = KernelCode(read(object, symbol, address)?);
        (symbol.name.as_str(), header.program(), header.get(KernelCodeWord::EntryOffset), 0)
    } else if let Some(name) = symbol.name.strip_suffix(descriptor::SUFFIX).filter(|_| symbol.kind == elf::STT_OBJECT) {
        let descriptor = Descriptor(read(object, symbol, address)?);
        (
            name,
            descriptor.program(),
            descriptor.get(DescriptorWord::EntryOffset),
            descriptor.get(DescriptorWord::KernargPreload),
        )
    } else {
        return Ok(None);
    };
    let preload = opsmith_amdgpu_isa::bits::KernargPreload(preload as u16);

    let subtarget = subtarget_of(environment, &program);
    let [sgprs, vgprs, agprs] = program.granted_registers(&subtarget);
    // Only the first HSA trap ABI has the compiler set this bit.
    let legacy = ComputePgmRsrc2::has_trap_handler(&subtarget) && program.rsrc2.trap_handler();
    Ok(Some(LoadedKernel {
        name: name.to_owned(),
        entry: address.wrapping_add(entry_offset),
        descriptor: address,
        subtarget,
        layout: InputLayout::decode(&subtarget, program.properties, program.rsrc2),
        mode: Mode::decode(&subtarget, program.rsrc1, program.rsrc2),
        f32_round_mode: program.rsrc1.float_round_mode_32(),
        f16_f64_round_mode: program.rsrc1.float_round_mode_16_64(),
        sgprs,
        vgprs,
        agprs,
        scratch_bytes: program.scratch_bytes,
        dynamic_stack: program.properties.dynamic_stack(),
        lds_bytes: program.lds_bytes,
        kernarg_bytes: program.kernarg_bytes,
        preloaded_dwords: [preload.offset(), preload.length()],
        trap_abi: if legacy && environment.trap_abi() == TrapAbi::Shipped {
            TrapAbi::Legacy
        } else {
            environment.trap_abi()
        },
        launch: Launch::default(),
        arguments: None,
    }))
}

/// Each kernel's name and its subtarget, which tells the wave size that its code is for.
pub(crate) fn kernel_subtargets<'a>(environment: &Environment, object: &'a Object) -> Vec<(&'a str, Subtarget)> {
    let kernel = |symbol: &'a Symbol| {
        let Place::Section(index) = symbol.place else { return None };
        let bytes = object.sections.get(index as usize)?.data.get(symbol.value as usize..)?;
        let (name, program) = match symbol.kind {
            kernel_code::SYMBOL_KIND => (symbol.name.as_str(), KernelCode(Packed(*bytes.first_chunk()?)).program()),
            _ => (symbol.name.strip_suffix(descriptor::SUFFIX)?, Descriptor(Packed(*bytes.first_chunk()?)).program()),
        };
        Some((name, subtarget_of(environment, &program)))
    };
    object.symbols.iter().filter_map(kernel).collect()
}

fn subtarget_of(environment: &Environment, program: &Program) -> Subtarget {
    let mut subtarget = *environment.subtarget();
    if CodeProperties::has_wave32(&subtarget) {
        subtarget
            .set(if program.properties.wave32() { feature::WAVEFRONTSIZE32 } else { feature::WAVEFRONTSIZE64 }, true);
    }
    if ComputePgmRsrc1::has_wgp_mode(&subtarget) {
        subtarget.set(feature::CUMODE, !program.rsrc1.wgp_mode());
    }
    if ComputePgmRsrc3::has_tg_split(&subtarget) {
        subtarget.set(feature::TGSPLIT, program.rsrc3.tg_split());
    }
    subtarget
}
