//! An instruction set: what is true on all of its processors.

use crate::tables::*;
use crate::{Dialect, Form, Opcode, OperandInfo, Reg, RegisterFile, RegisterFileInfo, Relocation};

/// A property of instructions. A target's own follow those here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Flag(pub u8);

impl Flag {
    /// It has no encoding, and is replaced before the end.
    pub const PSEUDO: Self = Self(0);
    /// It ends a block.
    pub const TERMINATOR: Self = Self(1);
    /// It may jump to its label operand.
    pub const BRANCH: Self = Self(2);
    /// The instruction after it never runs next.
    pub const NO_FALLTHROUGH: Self = Self(3);
    /// It may read memory.
    pub const MAY_LOAD: Self = Self(4);
    /// It may write memory.
    pub const MAY_STORE: Self = Self(5);
    /// It does something that its operands do not show.
    pub const HAS_SIDE_EFFECTS: Self = Self(6);
    /// Its first two inputs may change places.
    pub const COMMUTATIVE: Self = Self(7);
    /// The target expands it with code of its own.
    pub const USES_CUSTOM_INSERTER: Self = Self(8);
}

/// The generated tables of an instruction set. The fields are for the generator; use the methods.
#[allow(missing_docs)]
pub struct Isa {
    pub name: &'static str,
    pub text: &'static str,
    pub opcodes: &'static [OpcodeRow],
    pub signatures: &'static [Signature],
    pub register_files: &'static [RegisterFileInfo],
    pub features: &'static [FeatureRow],
    pub generations: &'static [GenerationRow],
    pub processors: &'static [ProcessorRow],
    pub registers: &'static [RegisterRow],
    pub register_codes: &'static [RegisterCodes],
    pub constants: &'static [Constants],
    pub relocations: &'static [&'static str],
    pub modifiers: &'static [ModifierRow],
    pub forms: &'static [FormRow],
    pub formats: &'static [Format],
    pub slots: &'static [Slot],
    pub modifier_slots: &'static [ModifierSlot],
    pub spellings: &'static [&'static [Spelling]],
    pub routines: &'static [&'static [Part]],
    pub syntaxes: &'static [Syntax],
    pub patterns: &'static [Pattern],
    pub layouts: &'static [u128],
    pub encodings: &'static [u128],
    pub mnemonics: &'static [Mnemonic],
    pub lists: &'static [u16],
    /// For the sizes 1 to 4, sixteen bytes for each first unit: a name, and last `0` plus its length, if it has one.
    pub short_names: [&'static str; 4],
    pub marks: u128,
    pub mnemonic_table: Span,
    pub search: &'static [[u8; 4]],
    pub dialect: &'static dyn Dialect,
}

impl Isa {
    pub(crate) fn text(&self, span: Span) -> &'static str {
        &self.text[span.range()]
    }

    #[inline]
    pub(crate) fn list(&self, span: Span) -> &'static [u16] {
        &self.lists[span.range()]
    }

    /// What follows a symbol and an `@` to ask for a relocation. It is empty for [`Relocation::PLAIN`].
    pub fn specifier(&self, relocation: Relocation) -> &'static str {
        self.relocations.get(usize::from(relocation.0)).copied().unwrap_or_default()
    }

    /// The relocation that this text after a symbol and an `@` asks for.
    pub fn relocation_named(&self, specifier: &str) -> Option<Relocation> {
        self.relocations.iter().position(|known| known.eq_ignore_ascii_case(specifier)).map(|at| Relocation(at as u8))
    }

    /// Every processor's main name and its other names.
    pub fn processor_names(&self) -> impl Iterator<Item = (&'static str, &'static [&'static str])> + use<> {
        self.processors.iter().map(|row| (row.name, row.aliases))
    }

    /// Every feature's name and what it means.
    pub fn feature_names(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.features.iter().map(|row| (row.name, row.description))
    }

    #[inline]
    fn signature(&self, opcode: Opcode) -> &'static Signature {
        &self.signatures[usize::from(self.opcodes[opcode.index()].signature)]
    }

    /// Every opcode, pseudo-instructions included.
    pub fn opcodes(&self) -> impl ExactSizeIterator<Item = Opcode> + use<> {
        (0..self.opcodes.len() as u16).map(Opcode)
    }

    /// The name of an instruction's record.
    pub fn name(&self, opcode: Opcode) -> &'static str {
        self.text(self.opcodes[opcode.index()].name)
    }

    /// The instruction whose record has this name. It searches them all.
    pub fn opcode_named(&self, name: &str) -> Option<Opcode> {
        self.opcodes().find(|&opcode| self.name(opcode) == name)
    }

    /// Whether an instruction has a property.
    #[inline]
    pub fn is(&self, opcode: Opcode, flag: Flag) -> bool {
        self.opcodes[opcode.index()].flags >> flag.0 & 1 != 0
    }

    /// An instruction's most general plain form.
    #[inline]
    pub fn default_form(&self, opcode: Opcode) -> Form {
        self.opcodes[opcode.index()].default_form
    }

    /// An instruction's results and then its inputs, with all that any form allows on any processor.
    #[inline]
    pub fn operands(&self, opcode: Opcode) -> &'static [OperandInfo] {
        self.signature(opcode).operands
    }

    /// How many of an instruction's operands are results.
    #[inline]
    pub fn def_count(&self, opcode: Opcode) -> usize {
        self.operands(opcode).iter().take_while(|operand| operand.is_def).count()
    }

    /// The registers that an instruction reads without naming them.
    #[inline]
    pub fn implicit_uses(&self, opcode: Opcode) -> &'static [Reg] {
        self.signature(opcode).uses
    }

    /// The registers that an instruction writes without naming them.
    #[inline]
    pub fn implicit_defs(&self, opcode: Opcode) -> &'static [Reg] {
        self.signature(opcode).defs
    }

    /// Every register file, the allocatable ones first.
    pub fn files(&self) -> impl Iterator<Item = RegisterFile> + use<> {
        (0..self.register_files.len() as u8).map(RegisterFile)
    }

    /// What a register file is like.
    #[inline]
    pub fn file(&self, file: RegisterFile) -> &'static RegisterFileInfo {
        &self.register_files[usize::from(file.0)]
    }

    /// The file that a register starts in.
    #[inline]
    pub fn file_of(&self, reg: Reg) -> Option<RegisterFile> {
        self.register_files.iter().position(|file| file.contains(reg)).map(|index| RegisterFile(index as u8))
    }

    /// One more than the highest register unit.
    pub fn unit_count(&self) -> usize {
        self.register_files.iter().map(|file| usize::from(file.first + file.count)).max().unwrap_or(0)
    }
}

impl std::fmt::Debug for Isa {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
