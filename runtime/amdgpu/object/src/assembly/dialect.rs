//! The directives that only AMDGPU assembly has.

use opsmith_amdgpu_isa::bits::CodeProperties;
use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::{CodeObjectVersion, NoteKind};
use opsmith_assembler::{Assembler, Cursor, Dialect, Expr, Location, Problem, SymbolId};
use opsmith_object::{Place, Symbol, elf};
use rmpv::Value;

use super::kernel_block::{KernelBlock, kernel_code_line};
use crate::elf::{V2_NAMES, v2_isa_note};
use crate::kernel_code::{self, KernelCode};
use crate::{Environment, Os, metadata};

/// Setting this symbol changes the wave size of what follows. To other assemblers it is a symbol like any other.
pub(super) const WAVE_SIZE: &str = ".amdgcn.wavefront_size";
/// Where a variable is that the linker puts in the LDS: `SHN_AMDGPU_LDS`.
pub(super) const IN_LDS: Place = Place::Reserved(elf::SHN_LOPROC);

pub(super) fn wave_size(subtarget: &opsmith_mc::Subtarget) -> i64 {
    32 * i64::from(subtarget.lane_mask_size())
}

pub(super) struct Amdgpu {
    /// Directives may change its version.
    environment: Environment,
    block: Option<(Block, &'static str, Location)>,
    kernels: Vec<KernelBlock>,
    wave_size: SymbolId,
}

enum Block {
    Kernel(KernelBlock),
    KernelCode(Box<KernelCode>),
    Metadata(NoteKind, String),
}

impl Amdgpu {
    pub fn new(environment: &Environment, assembler: &mut Assembler) -> Self {
        let names =
            [".amdgcn.gfx_generation_number", ".amdgcn.gfx_generation_minor", ".amdgcn.gfx_generation_stepping"];
        for (name, &number) in names.into_iter().zip(environment.machine.version) {
            assembler.predefine(name, number.into());
        }
        assembler.count_registers(".amdgcn.next_free_sgpr", opsmith_amdgpu_isa::file::SGPR);
        assembler.count_registers(".amdgcn.next_free_vgpr", opsmith_amdgpu_isa::file::VGPR);
        let wave_size = assembler.predefine(WAVE_SIZE, wave_size(environment.subtarget()));
        Self { environment: environment.clone(), block: None, kernels: Vec::new(), wave_size }
    }

    fn begin(&mut self, assembler: &Assembler, block: Block, end: &'static str) -> Result<(), Problem> {
        self.block = Some((block, end, assembler.location()));
        Ok(())
    }

    fn end(&mut self, assembler: &mut Assembler, block: Block) -> Result<(), String> {
        match block {
            Block::Kernel(kernel) => self.kernels.push(kernel),
            Block::KernelCode(header) => drop(assembler.append(&header.0.0, 1)?),
            Block::Metadata(kind, text) => {
                let document =
                    metadata::yaml::parse(&text).map_err(|error| format!("the metadata is not YAML: {error}"))?;
                let bytes = if kind == NoteKind::V2Metadata { text.into_bytes() } else { self.checked(&document)? };
                self.environment.push_note(assembler.object(), kind, &bytes);
            }
        }
        Ok(())
    }

    fn checked(&self, document: &Value) -> Result<Vec<u8>, String> {
        if self.environment.os() == Os::Hsa
            && (!document["amdhsa.kernels"].is_array() || metadata::current::read(document).is_none())
        {
            return Err("the metadata needs amdhsa.kernels, each with a .symbol, and an .offset, a .size and a .value_kind for each argument".into());
        }
        Ok(metadata::to_message_pack(document))
    }

    fn target(&self, cursor: &mut Cursor) -> Result<String, Problem> {
        let (start, id, own) = (*cursor, cursor.text()?, self.environment.target_id());
        // The vendor makes no difference.
        if id.splitn(3, '-').nth(2) == own.splitn(3, '-').nth(2) {
            Ok(id)
        } else {
            Err(start.problem(format!("the file is for {id}, but is assembled for {own}")))
        }
    }

    fn version(&mut self, assembler: &mut Assembler, cursor: &mut Cursor) -> Result<u32, Problem> {
        let (start, number) = (*cursor, assembler.constant(cursor)?);
        let version = CodeObjectVersion::ALL.iter().find(|version| i64::from(version.number) == number);
        self.environment.version =
            *version.ok_or_else(|| start.problem(format!("there is no code object version {number}")))?;
        Ok(self.environment.version())
    }

    fn v2_version(&mut self, assembler: &mut Assembler, cursor: &mut Cursor) -> Result<(), Problem> {
        let major = self.version(assembler, cursor)?;
        cursor.expect(",")?;
        let numbers = [major, assembler.constant(cursor)? as u32].map(u32::to_le_bytes);
        self.environment.push_note(assembler.object(), NoteKind::V2Version, numbers.as_flattened());
        Ok(())
    }

    fn v2_isa(&mut self, assembler: &mut Assembler, cursor: &mut Cursor) -> Result<(), Problem> {
        let (mut version, mut names) = (self.environment.machine.version.to_vec(), V2_NAMES.map(String::from));
        if !cursor.is_at_end() {
            for number in &mut version {
                *number = assembler.constant(cursor)? as u32;
                cursor.expect(",")?;
            }
            names[0] = cursor.text()?;
            cursor.expect(",")?;
            names[1] = cursor.text()?;
        }
        self.environment.push_note(assembler.object(), NoteKind::V2Isa, &v2_isa_note(&version, [&names[0], &names[1]]));
        Ok(())
    }

    fn kernel(&mut self, assembler: &mut Assembler, cursor: &mut Cursor) -> Result<(), Problem> {
        let (start, name) = (*cursor, cursor.name()?);
        let block = KernelBlock::begin(assembler, &name).map_err(|message| start.problem(message))?;
        self.begin(assembler, Block::Kernel(block), ".end_amdhsa_kernel")
    }

    /// `.amdgpu_lds name, size, alignment`. As with a common symbol, the value is the alignment.
    fn lds_variable(&self, assembler: &mut Assembler, cursor: &mut Cursor) -> Result<(), Problem> {
        let (start, name) = (*cursor, cursor.name()?);
        cursor.expect(",")?;
        let (place, size, most) = (*cursor, assembler.constant(cursor)? as u64, self.environment.lds_limit());
        if size > most.into() {
            return Err(place.problem(format!("the size must be from 0 to {most}")));
        }
        let (is_aligned, place) = (cursor.eat(","), *cursor);
        let value = if is_aligned { assembler.constant(cursor)? as u64 } else { 4 };
        if !value.is_power_of_two() || value >= 1 << 31 {
            return Err(place.problem("the alignment must be a power of two below 2 GiB"));
        }
        let id = assembler.symbol(&name);
        let (is_defined, symbol) = (assembler.is_defined(id), assembler.attributes(id));
        if is_defined || symbol.place == IN_LDS && (symbol.size, symbol.value) != (size, value) {
            return Err(start.problem(format!("`{name}` is already defined")));
        }
        let binding = if symbol.binding == elf::STB_LOCAL { elf::STB_GLOBAL } else { symbol.binding };
        *symbol = Symbol { place: IN_LDS, kind: elf::STT_OBJECT, size, value, binding, ..symbol.clone() };
        Ok(())
    }
}

impl Dialect for Amdgpu {
    fn directive(&mut self, assembler: &mut Assembler, name: &str, cursor: &mut Cursor) -> Option<Result<(), Problem>> {
        let blocks = [
            (metadata::BLOCK, NoteKind::Metadata),
            (metadata::PAL_BLOCK, NoteKind::Metadata),
            (metadata::V2_BLOCK, NoteKind::V2Metadata),
        ];
        Some(match name {
            ".amdgcn_target" => self.target(cursor).map(drop),
            ".amd_amdgpu_isa" => self
                .target(cursor)
                .map(|id| self.environment.push_note(assembler.object(), NoteKind::IsaName, id.as_bytes())),
            ".amdhsa_code_object_version" => self.version(assembler, cursor).map(drop),
            ".hsa_code_object_version" => self.v2_version(assembler, cursor),
            ".hsa_code_object_isa" => self.v2_isa(assembler, cursor),
            ".amdhsa_kernel" => self.kernel(assembler, cursor),
            ".amdgpu_lds" => self.lds_variable(assembler, cursor),
            ".amdgpu_hsa_kernel" => cursor.name().map(|name| {
                let symbol = assembler.symbol(&name);
                assembler.attributes(symbol).kind = kernel_code::SYMBOL_KIND;
            }),
            ".amd_kernel_code_t" => {
                let header = Box::new(KernelCode::initial(&self.environment));
                self.begin(assembler, Block::KernelCode(header), ".end_amd_kernel_code_t")
            }
            _ => {
                let ([_, end], kind) = blocks.into_iter().find(|([begin, _], _)| *begin == name)?;
                self.begin(assembler, Block::Metadata(kind, String::new()), end)
            }
        })
    }

    fn assigned(&mut self, assembler: &mut Assembler, symbol: SymbolId, value: Expr) -> Result<(), String> {
        if symbol != self.wave_size {
            return Ok(());
        }
        let (lanes, subtarget) = (assembler.evaluate(value)?, assembler.subtarget());
        match lanes {
            64 => subtarget.set(feature::WAVEFRONTSIZE64, true),
            32 if CodeProperties::has_wave32(subtarget) => subtarget.set(feature::WAVEFRONTSIZE32, true),
            _ => return Err(format!("{} has no waves of {lanes} lanes", subtarget.name())),
        }
        Ok(())
    }

    fn in_block(&self) -> bool {
        self.block.is_some()
    }

    fn block_line(&mut self, assembler: &mut Assembler, cursor: &mut Cursor) -> Result<(), Problem> {
        let start = *cursor;
        if let Some((block, ..)) = self.block.take_if(|(_, end, _)| cursor.eat(end)) {
            return self.end(assembler, block).map_err(|message| start.problem(message));
        }
        match &mut self.block {
            Some((Block::Kernel(kernel), ..)) => kernel.line(assembler, cursor)?,
            Some((Block::KernelCode(header), ..)) => kernel_code_line(header, assembler, cursor)?,
            Some((Block::Metadata(_, text), ..)) => {
                text.extend([cursor.line(), "\n"]);
                cursor.take_rest();
            }
            None => {}
        }
        Ok(())
    }

    fn finish(&mut self, assembler: &mut Assembler) {
        if let Some((_, end, location)) = self.block.take() {
            assembler.error(location, format!("this block has no {end}"));
        }
        self.kernels.iter().for_each(|kernel| kernel.finish(assembler));
        assembler.object().header = self.environment.elf_header();
    }
}
