//! The AMDGPU parts of an ELF file: its header, its notes and its relocation types.

use opsmith_amdgpu_isa::bits::{ElfFlags, PlainElfFlags, V2ElfFlags};
use opsmith_amdgpu_isa::table::{CodeObjectVersion, ElfMachine, ElfRelocation, NoteKind, Setting};
use opsmith_amdgpu_isa::{ISA, feature, op};
use opsmith_mc::{Inst, Relocation, Subtarget};
use opsmith_object::{Formula, Header, Note, Object, RelocationRule, elf};

use crate::environment::is_possibly_on;
use crate::{Environment, Error, Os};

/// What version 2 calls itself, its vendor and its architecture.
pub(crate) const V2_VERSION: [u32; 2] = [2, 1];
pub(crate) const V2_NAMES: [&str; 2] = ["AMD", "AMDGPU"];

pub(crate) fn relocation_rules() -> [RelocationRule; ElfRelocation::ALL.len()] {
    std::array::from_fn(|index| {
        let row = ElfRelocation::ALL[index];
        let formula = match () {
            _ if row.through_got => Formula::GotPcRelative,
            _ if row.from_place => Formula::PcRelative,
            _ if row.from_base => Formula::BaseRelative,
            _ => Formula::Absolute,
        };
        RelocationRule { kind: row.number, formula, shift: row.shift, bytes: row.bytes }
    })
}

/// The relocation of `bytes` bytes that a specifier such as `@rel32@lo` asks for.
pub(crate) fn relocation_for(specifier: Relocation, bytes: u8) -> Option<ElfRelocation> {
    let plain = |row: &ElfRelocation| specifier == Relocation::PLAIN && row.plain && !row.from_place;
    ElfRelocation::ALL
        .iter()
        .copied()
        .find(|row| row.bytes == bytes && (row.specifier == Some(specifier) || plain(row)))
}

/// What fills the gaps between functions.
pub(crate) fn code_filler(subtarget: &Subtarget) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Every processor has the instruction.
    let _ = subtarget.encode(&Inst::new(op::S_NOP, ISA.default_form(op::S_NOP), &[0.into()]), &mut bytes);
    bytes
}

pub(crate) fn find_note<'a>(notes: &[Note<'a>], kind: NoteKind) -> Option<&'a [u8]> {
    notes
        .iter()
        .find(|note| note.owner == kind.owner.as_bytes() && note.kind == kind.number)
        .map(|note| note.description)
}

/// The contents of the note that names a version 2 object's processor.
pub(crate) fn v2_isa_note(version: &[u32], names: [&str; 2]) -> Vec<u8> {
    let lengths = names.iter().flat_map(|name| (name.len() as u16 + 1).to_le_bytes());
    let numbers = version.iter().flat_map(|number| number.to_le_bytes());
    lengths.chain(numbers).chain(names.iter().flat_map(|name| name.bytes().chain([0]))).collect()
}

impl Environment {
    pub(crate) fn push_note(&self, object: &mut Object, kind: NoteKind, description: &[u8]) {
        let index = object.section_named(".note");
        let section = &mut object.sections[index];
        // The HSA runtime finds the notes through the program headers.
        if self.os() == Os::Hsa {
            section.flags |= elf::SHF_ALLOC;
        }
        section.push_note(kind.owner, kind.number, description);
    }

    pub(crate) fn elf_header(&self) -> Header {
        let flags = if self.has_descriptors() {
            let mut flags = ElfFlags::default();
            flags.set_machine(self.machine.number);
            flags.set_xnack(self.xnack.number);
            flags.set_sramecc(self.sramecc.number);
            flags.0
        } else if self.os() == Os::Hsa {
            let mut flags = V2ElfFlags::default();
            flags.set_xnack(is_possibly_on(self.xnack));
            flags.set_trap_handler(self.subtarget().has(feature::TRAP_HANDLER));
            flags.0
        } else {
            let mut flags = PlainElfFlags::default();
            flags.set_machine(self.machine.number);
            flags.set_xnack(is_possibly_on(self.xnack));
            flags.set_sramecc(is_possibly_on(self.sramecc));
            flags.0
        };
        let abi_version = if self.os() == Os::Hsa { self.version.elf_abi_version } else { 0 };
        Header { machine: elf::EM_AMDGPU, os_abi: self.os().elf_abi, abi_version, flags }
    }

    /// What a code object was compiled for, as far as its header and notes tell.
    pub(crate) fn of_object(object: &Object) -> Result<Self, Error> {
        let header = object.header;
        if header.machine != elf::EM_AMDGPU {
            return Err(Error::Unusable(format!("it is for ELF machine {}", header.machine)));
        }
        let os = Os::ALL.iter().copied().find(|os| os.elf_abi == header.os_abi).unwrap_or(Os::None);
        let version = CodeObjectVersion::ALL.iter().copied().find(|row| row.elf_abi_version == header.abi_version);
        let version = version.ok_or_else(|| Error::Unusable(format!("its ABI version is {}", header.abi_version)))?;
        // One bit cannot tell code that needs a setting on from code that suits either.
        let switch = |on| if on { Setting::Any } else { Setting::Off };
        let by_number = |number| ElfMachine::ALL.iter().find(|row| row.number == number);

        let mut has_handler = os == Os::Hsa;
        let (machine, settings) = if os == Os::Hsa && version == CodeObjectVersion::V2 {
            let note = find_note(&object.notes()?, NoteKind::V2Isa).unwrap_or_default();
            let numbers = || note.as_chunks().0.iter().skip(1).take(3).map(|bytes| u32::from_le_bytes(*bytes));
            let flags = V2ElfFlags(header.flags);
            has_handler = flags.trap_handler();
            let machine = ElfMachine::ALL.iter().find(|row| numbers().eq(row.version.iter().copied()));
            (machine, [switch(flags.xnack()), Setting::Any])
        } else if os == Os::Hsa && version != CodeObjectVersion::V3 {
            let flags = ElfFlags(header.flags);
            let setting =
                |number| Setting::ALL.iter().copied().find(|row| row.number == number).unwrap_or(Setting::Any);
            (by_number(flags.machine()), [setting(flags.xnack()), setting(flags.sramecc())])
        } else {
            let flags = PlainElfFlags(header.flags);
            (by_number(flags.machine()), [switch(flags.xnack()), switch(flags.sramecc())])
        };
        let machine = machine.ok_or_else(|| Error::Unusable("it names no processor that we know".into()))?;
        let mut subtarget = Subtarget::new(&ISA, machine.processor, "")?;
        subtarget.set(feature::TRAP_HANDLER, has_handler);
        let supported = |setting, support| if subtarget.has(support) { setting } else { Setting::Unsupported };
        let settings =
            [supported(settings[0], feature::XNACK_SUPPORT), supported(settings[1], feature::SRAMECC_SUPPORT)];
        Self::from_parts(subtarget, format!("amdgcn-amd-{}-", os.name), os, version, settings)
    }
}
