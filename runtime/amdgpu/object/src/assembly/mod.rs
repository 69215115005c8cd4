//! Assembling and disassembling AMDGPU files: what `opsmith-assembler` needs to be told.

mod dialect;
mod kernel_block;

use std::collections::HashMap;
use std::fmt::Write;

use opsmith_amdgpu_isa::modifier;
use opsmith_amdgpu_isa::table::{ElfRelocation, FaultyBranch, NoteKind, VgprLimits};
pub use opsmith_assembler::{Assembled, Diagnostic, Options};
use opsmith_assembler::{Assembler, Conventions, Function, Opening, RelocationSyntax, quoted};
use opsmith_mc::Subtarget;
use opsmith_object::{Object, Symbol};

use self::dialect::{IN_LDS, WAVE_SIZE, wave_size};
use crate::elf::{code_filler, find_note};
use crate::limits::{special_sgprs, vector_registers};
use crate::{Environment, Error, Os, kernel_code, metadata};

/// The functions that LLVM uses to add up the registers of a kernel and its callees.
const FUNCTIONS: &[Function] = &[
    Function { name: "max", evaluate: |_, arguments| arguments.iter().copied().max() },
    Function { name: "or", evaluate: |_, arguments| Some(arguments.iter().fold(0, |all, bits| all | bits)) },
    Function { name: "alignto", evaluate: align_to },
    Function { name: "extrasgprs", evaluate: extra_sgprs },
    Function { name: "totalnumvgprs", evaluate: total_vgprs },
];

fn align_to(_: &Subtarget, arguments: &[i64]) -> Option<i64> {
    let &[value, align] = arguments else { return None };
    (value as u64).checked_next_multiple_of(align as u64).map(|aligned| aligned as i64)
}

fn extra_sgprs(subtarget: &Subtarget, arguments: &[i64]) -> Option<i64> {
    let &[vcc, flat_scratch, xnack] = arguments else { return None };
    Some(special_sgprs(subtarget, vcc != 0, flat_scratch != 0, xnack != 0).into())
}

fn total_vgprs(subtarget: &Subtarget, arguments: &[i64]) -> Option<i64> {
    let count = |number: i64| u32::try_from(number).ok().filter(|&count| count <= VgprLimits::of(subtarget).total);
    let &[agprs, vgprs] = arguments else { return None };
    Some(vector_registers(subtarget, count(vgprs)?, count(agprs)?).into())
}

fn conventions(subtarget: &Subtarget) -> Conventions {
    let syntax = |row: &ElfRelocation| RelocationSyntax {
        kind: row.number,
        bytes: row.bytes,
        from_place: row.from_place,
        specifier: row.specifier.map(|specifier| subtarget.isa().specifier(specifier)),
        plain: row.plain,
    };
    let filler = code_filler(subtarget);
    Conventions {
        comment: b';',
        instruction_align: filler.len() as u64,
        filler,
        literal_bytes: 4,
        faulty_branch_distance: FaultyBranch::on(subtarget).next().map(|row| row.bytes.into()),
        relocations: ElfRelocation::ALL.iter().map(syntax).collect(),
        named_relocations: Vec::new(),
        functions: FUNCTIONS,
        // LLVM decodes these bits on gfx1200 and gfx1201, whose hardware has no use for them.
        refused_modifiers: &[
            (modifier::NV, "the processor has no 'nv'"),
            (modifier::SCALE_OFFSET, "the processor has no 'scale_offset'"),
        ],
    }
}

/// Assembles a file in LLVM's syntax, kernel descriptors and metadata included.
pub fn assemble(environment: &Environment, source: &str, options: &Options) -> Assembled {
    let subtarget = environment.subtarget();
    let dialect = |assembler: &mut Assembler| dialect::Amdgpu::new(environment, assembler);
    opsmith_assembler::assemble(subtarget, &conventions(subtarget), dialect, source, options)
}

/// Disassembles bytes that are written as numbers, such as `0x00,0x00,0x81,0xbf`.
///
/// Bytes that are no instruction are reported and passed over, with the rest of their `[...]` group if they are in one.
pub fn disassemble_hex(
    environment: &Environment,
    source: &mut dyn std::io::BufRead,
    options: &Options,
    out: &mut dyn std::io::Write,
) -> std::io::Result<Vec<Diagnostic>> {
    opsmith_assembler::disassemble_hex(
        environment.subtarget(),
        &conventions(environment.subtarget()),
        source,
        options,
        out,
    )
}

/// Links an assembled object by itself into a code object that a runtime can load.
pub fn link(object: Object) -> Result<Vec<u8>, Error> {
    Ok(object.into_shared(&crate::elf::relocation_rules())?)
}

/// A code object as assembly. The file says which processor it is for, and `features` can add to that.
///
/// The text of a relocatable object assembles to the same code, data and metadata.
pub fn disassemble(bytes: &[u8], features: &str, show_encoding: bool) -> Result<String, Error> {
    let object = Object::read(bytes)?;
    let environment = Environment::of_object(&object)?;
    let mut kernels = crate::load::kernel_subtargets(&environment, &object);
    let mut plain = *environment.subtarget();
    kernels.iter_mut().map(|(_, subtarget)| subtarget).chain([&mut plain]).try_for_each(|it| it.apply(features))?;
    let first = kernels.first().map_or(plain, |(_, subtarget)| *subtarget);
    let is_mixed = kernels.iter().any(|(_, subtarget)| wave_size(subtarget) != wave_size(&first));
    let kernels: HashMap<_, _> = kernels.into_iter().filter(|_| is_mixed).collect();

    let mut out = String::new();
    crate::write::preamble(&environment, &mut out);
    let setting = |subtarget: &Subtarget| format!(".set\t{WAVE_SIZE}, {}", wave_size(subtarget));
    if wave_size(&first) != wave_size(environment.subtarget()) {
        let _ = writeln!(out, "\t{}", setting(&first));
    }
    for symbol in object.symbols.iter().filter(|symbol| symbol.place == IN_LDS) {
        let _ = writeln!(out, "\t.amdgpu_lds\t{}, {}, {}", quoted(&symbol.name), symbol.size, symbol.value);
    }
    let opening = |symbol: &Symbol| Opening {
        data: if symbol.kind == kernel_code::SYMBOL_KIND { kernel_code::SIZE } else { 0 },
        subtarget: kernels.get(symbol.name.as_str()).map(|subtarget| (*subtarget, setting(subtarget))),
    };
    opsmith_assembler::disassemble(&first, &conventions(&first), &object, opening, show_encoding, &mut out);

    let notes = object.notes()?;
    if let Some(name) = find_note(&notes, NoteKind::IsaName) {
        let _ = writeln!(out, "\t.amd_amdgpu_isa {}", quoted(&String::from_utf8_lossy(name)));
    }
    if let Some(document) = find_note(&notes, NoteKind::Metadata).and_then(metadata::from_message_pack) {
        let block = if environment.os() == Os::Pal { metadata::PAL_BLOCK } else { metadata::BLOCK };
        metadata::write_block(block, &document, &mut out);
    } else if let Some(text) = find_note(&notes, NoteKind::V2Metadata) {
        let [begin, end] = metadata::V2_BLOCK;
        let _ = writeln!(out, "\t{begin}\n{}\n\t{end}", String::from_utf8_lossy(text).trim_end());
    }
    Ok(out)
}
