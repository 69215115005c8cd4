//! The object that is being built.

use std::cell::Cell;

use opsmith_mc::{Inst, RegisterFile, Subtarget};
use opsmith_object::{Object, Place, Section, Symbol, elf};
use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostics;
use crate::expression::Node;
use crate::limits::ALL_STEPS;
use crate::sections::Sections;
use crate::symbols::{Definition, Symbols};
use crate::{Conventions, Diagnostic, Expr, Location, Problem, SymbolId};

/// The state of an assembly, which a [`Dialect`](crate::Dialect) adds to.
#[derive(Debug)]
pub struct Assembler {
    pub(crate) subtarget: Subtarget,
    pub(crate) conventions: Conventions,
    /// The symbols come at the end, and until then relocations count in `symbols`.
    pub(crate) object: Object,
    pub(crate) section: usize,
    pub(crate) sections: Sections,
    /// Bytes that directives have added to the sections with contents.
    pub(crate) contents: u64,
    /// `.altmacro` is in force.
    pub(crate) alternate_macros: bool,
    pub(crate) symbols: Symbols,
    pub(crate) nodes: Vec<Node>,
    /// How many more nodes may be visited.
    pub(crate) steps: Cell<u32>,
    pub(crate) fixups: Vec<Fixup>,
    /// What `.reloc` asked for, each with its relocation type.
    pub(crate) named_fixups: Vec<(u32, Fixup)>,
    pub(crate) branches: Vec<Branch>,
    /// Which branches, counted from the first, need filler after them.
    pub(crate) padded_branches: FxHashSet<usize>,
    /// The symbols that follow the highest register of a file.
    pub(crate) register_counts: Vec<(SymbolId, RegisterFile)>,
    pub(crate) location: Location,
    pub(crate) files: Vec<String>,
    pub(crate) diagnostics: Diagnostics,
}

/// Bytes whose value is not known yet.
#[derive(Debug)]
pub(crate) struct Fixup {
    pub section: usize,
    pub offset: u64,
    pub bytes: u8,
    pub value: Expr,
    pub in_instruction: bool,
    pub location: Location,
}

#[derive(Debug)]
pub(crate) struct Branch {
    pub inst: Inst,
    pub place: Fixup,
}

impl Assembler {
    pub(crate) fn new(subtarget: &Subtarget, conventions: &Conventions) -> Self {
        let mut object = Object::default();
        let section = object.section_named(".text");
        object.sections[section].align = conventions.instruction_align;
        Self {
            subtarget: *subtarget,
            conventions: conventions.clone(),
            object,
            section,
            sections: Sections::default(),
            contents: 0,
            alternate_macros: false,
            symbols: Symbols::default(),
            nodes: Vec::new(),
            steps: Cell::new(ALL_STEPS),
            fixups: Vec::new(),
            named_fixups: Vec::new(),
            branches: Vec::new(),
            padded_branches: FxHashSet::default(),
            register_counts: Vec::new(),
            location: Location::default(),
            files: Vec::new(),
            diagnostics: Diagnostics::default(),
        }
    }

    /// The object so far. It has no symbols until the end.
    pub fn object(&mut self) -> &mut Object {
        &mut self.object
    }

    /// The processor that instructions are read for from now on.
    pub fn subtarget(&mut self) -> &mut Subtarget {
        &mut self.subtarget
    }

    /// The line that is being read.
    pub fn location(&self) -> Location {
        self.location
    }

    /// Reports an error in an earlier line.
    pub fn error(&mut self, location: Location, message: impl Into<String>) {
        self.report(location, "", Problem { at: 0, message: message.into() }, false);
    }

    pub(crate) fn report(&mut self, location: Location, text: &str, problem: Problem, is_warning: bool) {
        let (file, line) = (self.files[location.file as usize].clone(), location.line);
        let (column, message) = (problem.at as u32 + 1, problem.message);
        self.diagnostics.push(Diagnostic { file, line, column, text: text.to_owned(), message, is_warning });
    }

    /// The symbol with this name, which is added if there is none.
    pub fn symbol(&mut self, name: &str) -> SymbolId {
        self.symbols.named(name)
    }

    /// A symbol's name, type, size, binding and visibility.
    pub fn attributes(&mut self, symbol: SymbolId) -> &mut Symbol {
        &mut self.symbols[symbol].symbol
    }

    /// Whether a symbol is a label or has been set.
    pub fn is_defined(&self, symbol: SymbolId) -> bool {
        self.symbols[symbol].definition != Definition::None
    }

    pub(crate) fn here(&self) -> Definition {
        Definition::Label { section: self.section as u32, offset: self.object.sections[self.section].size() }
    }

    /// Makes a symbol a label for the current place.
    pub fn define(&mut self, symbol: SymbolId) -> Result<(), String> {
        if self.is_defined(symbol) || self.symbols[symbol].symbol.place != Place::Undefined {
            return Err(format!("`{}` is already defined", self.symbols[symbol].symbol.name));
        }
        self.symbols[symbol].definition = self.here();
        Ok(())
    }

    /// Gives a symbol a value, which may be changed later.
    pub fn assign(&mut self, symbol: SymbolId, value: Expr) -> Result<(), String> {
        if let Definition::Label { .. } = self.symbols[symbol].definition {
            return Err(format!("`{}` is already a label", self.symbols[symbol].symbol.name));
        }
        if self.symbols[symbol].symbol.place != Place::Undefined {
            return Err(format!("`{}` is already defined", self.symbols[symbol].symbol.name));
        }
        self.symbols[symbol].definition = Definition::Alias(value);
        Ok(())
    }

    /// Gives a symbol a first value. The object does not list it.
    pub fn predefine(&mut self, name: &str, value: i64) -> SymbolId {
        let symbol = self.symbol(name);
        self.symbols[symbol].definition = Definition::Alias(Expr::Constant(value));
        self.symbols[symbol].is_unlisted = true;
        symbol
    }

    /// Predefines a symbol that each instruction raises to one more than the highest register of `file` that it names.
    pub fn count_registers(&mut self, name: &str, file: RegisterFile) {
        let symbol = self.predefine(name, 0);
        self.register_counts.push((symbol, file));
    }

    pub(crate) fn current(&mut self) -> &mut Section {
        &mut self.object.sections[self.section]
    }

    /// Appends `count` copies of `bytes`, and returns the section and the offset of the first.
    pub fn append(&mut self, bytes: &[u8], count: u64) -> Result<(usize, u64), String> {
        let added = count.saturating_mul(bytes.len() as u64);
        self.reserve(added)?;
        let section = self.current();
        let start = section.size();
        if bytes.iter().all(|&byte| byte == 0) {
            section.grow(added);
        } else if section.kind == elf::SHT_NOBITS {
            return Err(format!("{} can only hold zeros", section.name));
        } else {
            section.repeat(bytes, count);
        }
        Ok((self.section, start))
    }

    /// Asks the linker to fill in the place at `offset` of the current section.
    pub fn relocate(&mut self, offset: u64, symbol: SymbolId, kind: u32, addend: i64) {
        self.current().relocations.push(opsmith_object::Relocation { offset, symbol: Some(symbol.0), kind, addend });
    }

    /// Appends a value of `bytes` bytes.
    pub(crate) fn data(&mut self, value: Expr, bytes: u8) -> Result<(), String> {
        if let Expr::Constant(number) = value {
            return self.append(&fitting(number, bytes)?[..bytes.into()], 1).map(drop);
        }
        self.holds_data()?;
        let (section, offset) = self.append(&[0], bytes.into())?;
        self.fixups.push(Fixup { section, offset, bytes, value, in_instruction: false, location: self.location });
        Ok(())
    }

    pub(crate) fn holds_data(&mut self) -> Result<(), String> {
        let section = self.current();
        if section.kind == elf::SHT_NOBITS { Err(format!("{} can only hold zeros", section.name)) } else { Ok(()) }
    }
}

/// A number's bytes, if it fits in `bytes` of them, signed or unsigned.
pub(crate) fn fitting(number: i64, bytes: u8) -> Result<[u8; 8], String> {
    let bits = u32::from(bytes) * 8;
    let fits = bits >= i64::BITS || (-(1 << (bits - 1))..1 << bits).contains(&number);
    if fits { Ok(number.to_le_bytes()) } else { Err(format!("{number} does not fit in {bits} bits")) }
}
