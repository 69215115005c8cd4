//! An assembler and a disassembler of whole files, for any target.
//!
//! `opsmith-mc` reads and writes one instruction. This crate adds what lies around it in GNU syntax:
//! labels, expressions, sections, symbols, data, macros and conditions. A target describes its
//! relocations in a [`Conventions`], and brings its own directives as a [`Dialect`].
//!
//! An instruction's size never depends on a label, so one pass places everything, and what refers
//! forwards is filled in at the end.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! use opsmith_riscv::{assembler::assemble, isa};
//!
//! let source = ".macro twice x\n .byte \\x, \\x\n .endm\n start: twice end - start\n end:";
//! let assembled = assemble(&isa::everything(), source, &opsmith_assembler::Options::default());
//! assert!(assembled.succeeded());
//! assert!(assembled.object.sections.iter().any(|section| section.data == [2, 2]));
//! ```

mod assembler;
mod conditions;
mod cursor;
mod diagnostic;
mod directives;
mod disassemble;
mod expression;
mod finish;
mod hex;
mod instruction;
mod limits;
mod macros;
mod reader;
mod sections;
mod source;
mod symbols;

use opsmith_mc::Subtarget;
use opsmith_object::Object;

pub use assembler::Assembler;
pub use cursor::{Cursor, quoted, quoted_operand};
pub use diagnostic::{Diagnostic, Location, Problem};
pub use disassemble::{Opening, disassemble};
pub use expression::Expr;
pub use hex::disassemble_hex;
pub use reader::assemble;
pub use symbols::SymbolId;

/// What a target's assembly and objects look like.
#[derive(Clone, Debug)]
pub struct Conventions {
    /// What starts a comment, besides `//`, `/*`, and `#` at the start of a line.
    pub comment: u8,
    /// The instruction that fills gaps in code.
    pub filler: Vec<u8>,
    /// The smallest instruction's size, which is also the least alignment of code.
    pub instruction_align: u64,
    /// The size of a literal in an instruction.
    pub literal_bytes: u8,
    /// A branch distance that the hardware gets wrong. Such a branch is followed by `filler` to lengthen it.
    pub faulty_branch_distance: Option<i64>,
    /// The target's relocation types. Of those that fit, the first is taken.
    pub relocations: Vec<RelocationSyntax>,
    /// The relocation types that `.reloc` asks for by name, which are those that fill fields of instructions.
    pub named_relocations: Vec<(&'static str, u32)>,
    /// The functions that expressions may call.
    pub functions: &'static [Function],
    /// Modifiers that are decoded and listed but are an error in a source, each with its message.
    pub refused_modifiers: &'static [(opsmith_mc::Modifier, &'static str)],
}

/// How a relocation type is asked for in assembly.
#[derive(Clone, Copy, Debug)]
pub struct RelocationSyntax {
    /// The ELF relocation type.
    pub kind: u32,
    /// How many bytes it fills.
    pub bytes: u8,
    /// Whether its value is counted from the place that it fills.
    pub from_place: bool,
    /// What follows the `@` after a symbol to ask for it.
    pub specifier: Option<&'static str>,
    /// Whether a symbol with no specifier gets it.
    pub plain: bool,
}

/// A function of constants that expressions may call.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Its name.
    pub name: &'static str,
    /// Its value, or `None` if the arguments do not suit it.
    pub evaluate: fn(&Subtarget, &[i64]) -> Option<i64>,
}

/// A target's own directives.
pub trait Dialect {
    /// Carries out the directive `name`, whose operands are at the cursor. It returns `None` if it knows no such directive.
    fn directive(&mut self, assembler: &mut Assembler, name: &str, cursor: &mut Cursor) -> Option<Result<(), Problem>>;

    /// The lines that a statement stands for, if it is a pseudo-instruction. Its operands are at the cursor.
    fn expand(&mut self, _: &mut Assembler, _name: &str, _: Cursor) -> Result<Option<String>, Problem> {
        Ok(None)
    }

    /// Learns that the source has set a symbol, and may refuse the value.
    fn assigned(&mut self, _: &mut Assembler, _: SymbolId, _value: Expr) -> Result<(), String> {
        Ok(())
    }

    /// Whether a directive has begun a block, all of whose lines go to [`Self::block_line`].
    fn in_block(&self) -> bool {
        false
    }

    /// Reads one line of a block, or the line that ends it.
    fn block_line(&mut self, _: &mut Assembler, _: &mut Cursor) -> Result<(), Problem> {
        Ok(())
    }

    /// Completes the object, when all symbols have their values.
    fn finish(&mut self, _: &mut Assembler) {}
}

/// What [`assemble`] reads, and what it writes besides the object.
pub struct Options<'a> {
    /// What diagnostics call the source.
    pub file_name: &'a str,
    /// Whether to list the source as the assembler understood it.
    pub list: bool,
    /// Whether that list shows each instruction's bytes.
    pub show_encoding: bool,
    /// Symbols that have a value before the first line.
    pub symbols: &'a [(String, i64)],
    /// Reads the file that an `.include` or an `.incbin` names.
    pub include: &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            file_name: "<input>",
            list: false,
            show_encoding: false,
            symbols: &[],
            include: &|_| Err(std::io::ErrorKind::Unsupported.into()),
        }
    }
}

/// The result of assembling a file. A bad line is reported and passed over.
#[derive(Clone, Debug)]
pub struct Assembled {
    /// The object, which is of no use if there are errors.
    pub object: Object,
    /// The source with its macros expanded and its instructions respelled, if that was asked for.
    pub listing: String,
    /// The lines that `.print` asked for.
    pub printed: String,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Assembled {
    /// Whether there were no errors.
    pub fn succeeded(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.is_warning)
    }
}
