//! The rows of an [`Isa`](crate::Isa), as the generator writes them. Other code reads them through accessors.
//!
//! The long tables hold indices and no pointers, so that they cost nothing when the program starts. The longest
//! have each row packed into one number, so that they cost little to compile.

use std::ops::Range;

use crate::{
    Feature, FeatureSet, Form, Generation, Modifier, Opcode, OperandInfo, Reg, RegisterFile, Scalar, ValueType,
};

/// A first index and a length, in another table.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub u32, pub u16);

impl Span {
    pub(crate) const fn range(self) -> Range<usize> {
        self.0 as usize..self.0 as usize + self.1 as usize
    }
}

/// An instruction.
#[derive(Debug)]
pub struct OpcodeRow {
    /// Its record's name, in the table of text.
    pub name: Span,
    /// A bit for each [`Flag`](crate::Flag).
    pub flags: u64,
    /// The index of its signature.
    pub signature: u16,
    /// Its most general plain form.
    pub default_form: Form,
    /// Its encodings.
    pub encodings: Span,
}

/// The operands that some instructions have in common.
#[derive(Debug)]
pub struct Signature {
    /// Results and then inputs, with all that any form allows.
    pub operands: &'static [OperandInfo],
    /// The registers read without being named.
    pub uses: &'static [Reg],
    /// The registers written without being named.
    pub defs: &'static [Reg],
}

/// A subtarget feature.
#[derive(Debug)]
pub struct FeatureRow {
    /// Its name in `-mattr`.
    pub name: &'static str,
    /// What it means.
    pub description: &'static str,
    /// Itself, and all that it turns on.
    pub implies: FeatureSet,
    /// What it turns off.
    pub excludes: FeatureSet,
    /// How many units a lane mask has when this is on, or 0 if it has no say.
    pub lane_mask_size: u8,
}

/// A node of the tree of generations.
#[derive(Debug)]
pub struct GenerationRow {
    /// Its name in messages.
    pub name: &'static str,
    /// A bit for itself and for each ancestor.
    pub lineage: u32,
    /// Whether its encodings were built in.
    pub enabled: bool,
    /// The Cargo feature that builds them in.
    pub cargo_feature: &'static str,
    /// The roots of its decoding trees: for whole instructions and first halves, and for second halves.
    pub trees: [u32; 2],
    /// Where its masks start: two words for each opcode, with a bit for each of its encodings that holds here.
    pub masks: u32,
    /// Its words, three for each number, that find a register from its code, and a code from its register.
    pub registers: Span,
}

/// A processor.
#[derive(Debug)]
pub struct ProcessorRow {
    /// Its name in `-mcpu`.
    pub name: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// It is no real processor, and messages do not offer it.
    pub is_stand_in: bool,
    /// Whose encodings it has.
    pub generation: Generation,
    /// What it has unless told otherwise.
    pub features: FeatureSet,
}

/// A bit for each generation on which something holds, and a feature that it needs.
#[derive(Clone, Copy, Debug)]
pub struct Condition(pub u32, pub Option<Feature>);

/// A register with a name of its own.
#[derive(Debug)]
pub struct RegisterRow {
    /// The first is printed.
    pub names: &'static [&'static str],
    /// Its units.
    pub reg: Reg,
    /// It stands for an operand of any size.
    pub any_size: bool,
}

/// Units that exist, and the codes that operands have for them.
#[derive(Debug)]
pub struct RegisterCodes {
    /// The file that they are in.
    pub file: RegisterFile,
    /// The first unit.
    pub unit: u16,
    /// How many there are.
    pub count: u16,
    /// The first one's code.
    pub code: u16,
    /// Where they exist.
    pub when: Condition,
}

/// What a 64-bit operand makes of a 32-bit literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Widening {
    ZeroExtended,
    SignExtended,
    InHighBits,
}

/// The constants of operands of one kind.
#[derive(Debug)]
pub struct Constants {
    /// The types that have them.
    pub types: &'static [ValueType],
    /// How many bits a constant has.
    pub width: u8,
    /// The kind and width of float that a number with a decimal point is rounded to.
    pub float_type: (Scalar, u8),
    /// Runs of inline integers: the first, the step, how many, and the first code.
    pub integers: &'static [(i64, i64, u16, u16)],
    /// Inline floats: the text, the bits, the code, and where it exists.
    pub floats: &'static [(&'static str, i64, u16, Condition)],
    /// The code that stands for the literal word.
    pub literal_code: u16,
    /// How the literal word is widened.
    pub widening: Widening,
    /// In text, an integer that only has the low 16 bits of an inline constant is a literal.
    pub reads_words: bool,
}

/// A modifier.
#[derive(Debug)]
pub struct ModifierRow {
    /// Its record's name.
    pub record: &'static str,
    /// Its name in messages.
    pub name: &'static str,
    /// Where it lies.
    pub modifier: Modifier,
    /// How it can be written on an operand, and the name of the call that does the same.
    pub mark: Option<(Mark, &'static str)>,
}

/// A form.
#[derive(Debug)]
pub struct FormRow {
    /// Its record's name.
    pub name: &'static str,
    /// What may follow the mnemonic to ask for it.
    pub suffix: &'static str,
    /// The form of the other half of its word, and the text between the two.
    pub partner: Option<(Form, &'static str)>,
    /// It is the second half of a word.
    pub is_second: bool,
    /// It is decoded only where it is asked for.
    pub stands_apart: bool,
}

/// Some bits of a field.
#[derive(Debug, PartialEq, Eq)]
pub struct Piece {
    /// The lowest one's place in the instruction.
    pub at: u8,
    /// How many there are.
    pub width: u8,
    /// The lowest one's place in the value.
    pub from: u8,
    /// The instruction has their complement.
    pub inverted: bool,
    /// Other operands have them too.
    pub shared: bool,
    /// They count only for a register of a per-lane file.
    pub if_per_lane: bool,
}

/// Where a value lies in an instruction.
#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    /// Its bits.
    pub pieces: &'static [Piece],
    /// For the usual field, which is one plain piece: its place in the instruction, and in the value.
    pub simple: Option<(u8, u8)>,
    /// The bits of the value that they hold.
    pub mask: u64,
    /// The highest is the sign.
    pub signed: bool,
    /// The value is written divided by two to the power of this.
    pub scale: u8,
}

/// A layout of bits that many instructions share.
#[derive(Debug)]
pub struct Format {
    /// Its size in bytes, less any literal.
    pub size: u8,
    /// The opcode's bits.
    pub opcode: &'static Field,
    /// The modifier that picks the half of a register, and the feature with which both halves are named.
    pub halves: Option<(Modifier, Option<Feature>)>,
}

/// Where an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In this field.
    Field(&'static Field),
    /// In the literal word.
    Literal,
    /// Nowhere: it can only be its fixed register.
    Implied,
    /// Nowhere: it is the same as a result.
    Tied,
    /// Nowhere: it is left out, and this word stands in its place.
    Absent(&'static str),
}

/// How an operand's immediate is read and written.
#[derive(Debug)]
pub struct Immediate {
    /// The index of its spellings.
    pub spellings: u16,
    /// It is printed as the field's bits, and may be written signed or unsigned.
    pub wraps: bool,
    /// It is left out when it is zero.
    pub optional: bool,
    /// A branch goes this many bytes from its own start,
    pub origin: i8,
    /// and this many more for each one of the immediate.
    pub step: i8,
}

/// The usual place of an operand: a code in one piece, whose meaning no modifier changes.
#[derive(Debug)]
pub struct Plain {
    /// Its lowest bit's place in the instruction,
    pub at: u8,
    /// and in the code.
    pub from: u8,
    /// The bits of the code that it has.
    pub mask: u16,
    /// The operand's size where a lane mask has one unit, and two.
    pub sizes: [u8; 2],
}

/// One operand in one format.
#[derive(Debug)]
pub struct Slot {
    /// What it may be.
    pub info: OperandInfo,
    /// Its size where a lane mask has two units.
    pub wide_wave_size: u8,
    /// Where it is.
    pub place: Place,
    /// The same in short, if it is as most are.
    pub plain: Option<Plain>,
    /// The bits of a register's code above those that the field has.
    pub implied: u16,
    /// It is half of a register.
    pub is_half: bool,
    /// The bit of the code that picks the half.
    pub half_bit: Option<u8>,
    /// A modifier, and what each of its values adds to the size.
    pub growth: Option<(Modifier, &'static [i8])>,
    /// A bit for each generation on which the text may leave it out, though it is printed.
    pub omissible: u32,
    /// How an immediate is written.
    pub immediate: &'static Immediate,
}

/// How a modifier is written on its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Mark {
    Minus,
    Bars,
    Call,
}

/// One modifier in one format.
#[derive(Debug)]
pub struct ModifierSlot {
    /// Which it is.
    pub modifier: Modifier,
    /// Its bits.
    pub field: &'static Field,
    /// The bits of its value that this instruction has a use for.
    pub used: u32,
    /// How it is written on operands, and the name of the call that does the same.
    pub mark: Option<(Mark, &'static str)>,
    /// Or else the index of its spellings.
    pub spellings: u16,
    /// Its value if the text does not give one.
    pub unwritten: u32,
    /// The bits that have no choice,
    pub forced_mask: u32,
    /// and what they are.
    pub forced: u32,
    /// It is printed whatever its value.
    pub always_shown: bool,
    /// The text must give it.
    pub required: bool,
    /// The bit of a tied operand, which is only shown, and the bit of its result, whose value it shows.
    pub echo: Option<(u8, u8)>,
    /// Its bits in the instruction, if zeros in them mean that there is nothing to set or to print.
    pub quiet: Option<u128>,
}

/// How a number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// The key alone.
    Keyword,
    /// This name.
    Name(&'static str),
    /// In decimal.
    Decimal,
    /// In hexadecimal.
    Hex,
    /// In decimal if it could be an inline constant.
    Either,
    /// As a list of elements of so many bits.
    Array(u8),
    /// By the target's routine of this index.
    Routine(u8),
}

/// How some values are written.
#[derive(Debug)]
pub struct Spelling {
    /// What comes before the colon.
    pub key: &'static str,
    /// What comes after it.
    pub notation: Notation,
    /// The first value that it is for.
    pub first: i32,
    /// How many it is for, or 0 for all.
    pub count: i32,
    /// What the first is written as. For an array, the least number of elements.
    pub base: i32,
    /// Where it exists.
    pub when: Condition,
    /// It is only for instructions in which this modifier has this value.
    pub only_if: Option<(Modifier, i32)>,
}

/// Some bits of a number that a routine writes.
#[derive(Debug)]
pub struct Part {
    /// Its name.
    pub name: &'static str,
    /// Its lowest bit.
    pub low: u8,
    /// How many bits it has.
    pub width: u8,
    /// Where it exists.
    pub when: Condition,
    /// Names for its values, and where they exist.
    pub names: &'static [(&'static str, u32, Condition)],
}

/// The operands as text.
#[derive(Debug)]
pub struct Syntax {
    /// The text before each operand that is shown, and the operand's index.
    pub operands: &'static [(&'static str, u8)],
    /// The text after the last.
    pub tail: &'static str,
}

/// What the instructions of one layout have in common.
#[derive(Debug)]
pub struct Pattern {
    /// The bits that neither the opcode, an operand nor a modifier sets.
    pub mask: u128,
    /// What they are.
    pub bits: u128,
    /// The bits of `Modifiers` that may be set.
    pub allowed: u128,
    /// The bits that modifiers have, if zeros in all of them mean that there is nothing to set or to print.
    pub quiet: Option<u128>,
}

/// A mnemonic, in the table of text, and the opcodes that go or went by it.
///
/// Those of them that have other mnemonics too are listed again, in four numbers each: the opcode, whether it is so
/// called as half of a pair, and the low and high halves of the generations whose descendants read it so.
#[derive(Debug)]
pub struct Mnemonic(pub Span, pub Span, pub Span);

/// The operands and modifiers of some instructions in one format.
///
/// From the lowest bit: format, pattern and syntax (16 bits each), then the slots and the modifiers' slots (a start
/// of 24 bits and a length of 8 each).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout(pub u128);

impl Layout {
    pub fn format(self) -> usize {
        usize::from(self.0 as u16)
    }

    pub fn pattern(self) -> usize {
        usize::from((self.0 >> 16) as u16)
    }

    pub fn syntax(self) -> usize {
        usize::from((self.0 >> 32) as u16)
    }

    pub fn slots(self) -> Span {
        Span((self.0 >> 64) as u32 & 0xff_ffff, u16::from((self.0 >> 88) as u8))
    }

    pub fn modifiers(self) -> Span {
        Span((self.0 >> 96) as u32 & 0xff_ffff, u16::from((self.0 >> 120) as u8))
    }
}

/// One instruction in one form and format, on some generations.
///
/// From the lowest bit: opcode, layout and mnemonic (16 bits each), form (7), whether the form's suffix is shown
/// (1), one more than the feature needed (8), the generations (32) and the number in the opcode's field (32).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encoding(pub u128);

impl Encoding {
    pub fn opcode(self) -> Opcode {
        Opcode(self.0 as u16)
    }

    pub fn layout(self) -> usize {
        usize::from((self.0 >> 16) as u16)
    }

    pub fn mnemonic(self) -> usize {
        usize::from((self.0 >> 32) as u16)
    }

    pub fn form(self) -> Form {
        Form((self.0 >> 48) as u8 & 0x7f)
    }

    pub fn shows_suffix(self) -> bool {
        self.0 >> 55 & 1 != 0
    }

    pub fn when(self) -> Condition {
        Condition((self.0 >> 64) as u32, ((self.0 >> 56) as u8).checked_sub(1).map(Feature))
    }

    pub fn number(self) -> u32 {
        (self.0 >> 96) as u32
    }
}
