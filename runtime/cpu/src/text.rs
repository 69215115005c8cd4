//! A module as an assembly file for ELF, in GNU syntax.

use std::fmt::Write;
use std::marker::PhantomData;

use opsmith_assembler::quoted;
use opsmith_ir::{Definition, Error, Initializer, Linkage, Module, Relocation, Result, Symbol, Variable, Visibility};
use opsmith_mc::{Flag, Inst, Names, Operand, Subtarget};

use crate::Machine;
use crate::layout::Line;

const BYTES_IN_A_LINE: usize = 48;
const COMMENT_COLUMN: usize = 32;

macro_rules! put {
    ($writer:expr, $($format:tt)*) => {{
        let _ = writeln!($writer.out, $($format)*);
    }};
}

pub struct Writer<'a, M> {
    module: &'a Module,
    out: String,
    /// The feature directives that are in force.
    features: String,
    machine: PhantomData<M>,
}

/// The names within one function.
struct Scope<'a>(&'a Module, Symbol);

impl Names for Scope<'_> {
    fn label(&self, label: u32, out: &mut String) {
        let _ = write!(out, ".LBB{}_{label}", self.1.0);
    }

    fn symbol(&self, symbol: u32, out: &mut String) {
        out.push_str(&name(self.0, Symbol(symbol)));
    }
}

fn name(module: &Module, symbol: Symbol) -> String {
    // A leading \01 asks for the name as it is, and ELF changes none.
    let own = module[symbol].name.trim_start_matches('\u{1}');
    let prefix = if module[symbol].linkage == Linkage::Private { ".L." } else { "" };
    quoted(&[prefix, own].concat()).into_owned()
}

impl<'a, M: Machine> Writer<'a, M> {
    pub fn new(module: &'a Module) -> Self {
        Writer { module, out: String::new(), features: String::new(), machine: PhantomData }
    }

    pub fn function(&mut self, symbol: Symbol, subtarget: &Subtarget, lines: &[Line], comments: &[String]) {
        let (scope, features) = (Scope(self.module, symbol), M::feature_directives(subtarget));
        if features != self.features {
            self.out.push_str(&features);
            self.features = features;
        }
        let name = self.begin(symbol, ".text", "\"ax\",@progbits", M::DESCRIPTION.function_alignment, "function");
        let mut comments = comments.iter();
        for line in lines {
            match line {
                &Line::Label(label) => {
                    scope.label(label, &mut self.out);
                    self.out.push(':');
                }
                Line::Inst(inst) => {
                    let start = self.out.len();
                    self.instruction(inst, subtarget, &scope);
                    let padding = COMMENT_COLUMN.saturating_sub(self.out.len() - start);
                    self.out.extend(comments.next().map(|it| format!("{:padding$} {} {it}", "", M::COMMENT)));
                }
            }
            self.out.push('\n');
        }
        put!(self, "\t.size\t{name}, .-{name}\n");
    }

    /// A pseudo-instruction goes by its record's name.
    fn instruction(&mut self, inst: &Inst, subtarget: &Subtarget, scope: &Scope) {
        let (isa, out) = (subtarget.isa(), &mut self.out);
        out.push('\t');
        if !isa.is(inst.opcode, Flag::PSEUDO) {
            return subtarget.print(inst, scope, out);
        }
        out.push_str(&isa.name(inst.opcode).to_ascii_lowercase());
        for (index, &operand) in inst.operands.iter().enumerate() {
            out.push_str(if index == 0 { " " } else { ", " });
            match operand {
                Operand::Reg(reg) => isa.print_register(reg, out),
                Operand::Label(label) => scope.label(label, out),
                Operand::Symbol(symbol) => scope.symbol(symbol.id, out),
                _ => out.extend(operand.imm().map(|number| number.to_string())),
            }
        }
    }

    /// Adds the variables, and gives the file.
    pub fn finish(mut self) -> Result<String> {
        for (global, symbol) in self.module.globals.iter().zip((0..).map(Symbol)) {
            match &global.definition {
                Definition::Variable(variable) if variable.initializer != Initializer::External => {
                    self.variable(symbol, variable)?;
                }
                Definition::Variable(_) | Definition::Function(_, None) if global.linkage == Linkage::Weak => {
                    put!(self, "\t.weak\t{}", name(self.module, symbol));
                }
                _ => {}
            }
        }
        put!(self, "\t.section\t\".note.GNU-stack\",\"\",@progbits");
        Ok(self.out)
    }

    fn variable(&mut self, symbol: Symbol, variable: &Variable) -> Result<()> {
        let (bytes, addresses): (&[u8], &[Relocation]) = match &variable.initializer {
            Initializer::Data(bytes, addresses) => (bytes, addresses),
            _ => (&[], &[]),
        };
        let (section, flags) = match (variable.constant, addresses.is_empty()) {
            (true, true) => (".rodata", "\"a\",@progbits"),
            (true, false) => (".data.rel.ro", "\"aw\",@progbits"),
            _ if bytes.is_empty() && self.module[symbol].section.is_none() => (".bss", "\"aw\",@nobits"),
            _ => (".data", "\"aw\",@progbits"),
        };
        let own = self.begin(symbol, section, flags, variable.align, "object");
        let mut addresses = addresses.to_vec();
        addresses.sort_by_key(|address| address.offset);
        let mut done = 0;
        for Relocation { offset, bytes: size, symbol: target, addend } in addresses {
            if size != crate::WORD {
                return Err(Error::new(
                    self.module[symbol].source,
                    "an address of fewer than 64 bits is not supported",
                ));
            }
            self.bytes(&bytes[done..offset as usize]);
            put!(self, "\t.quad\t{}{addend:+}", name(self.module, target));
            done = offset as usize + size as usize;
        }
        let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1).max(done);
        self.bytes(&bytes[done..end]);
        if variable.bytes > end as u64 {
            put!(self, "\t.zero\t{}", variable.bytes - end as u64);
        }
        put!(self, "\t.size\t{own}, {}\n", variable.bytes);
        Ok(())
    }

    fn bytes(&mut self, bytes: &[u8]) {
        let spell = |&byte: &u8| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
            _ => format!("\\{byte:03o}"),
        };
        for run in bytes.chunks(BYTES_IN_A_LINE) {
            put!(self, "\t.ascii\t\"{}\"", run.iter().map(spell).collect::<String>());
        }
    }

    /// Writes a symbol's section, attributes and label, and returns its name.
    fn begin(&mut self, symbol: Symbol, section: &str, flags: &str, align: u32, kind: &str) -> String {
        let (global, name) = (&self.module[symbol], name(self.module, symbol));
        let section = global.section.as_deref().unwrap_or(section);
        put!(self, "\t.section\t{},{flags}", quoted(section));
        match global.linkage {
            Linkage::External => put!(self, "\t.globl\t{name}"),
            Linkage::Weak => put!(self, "\t.weak\t{name}"),
            Linkage::Internal | Linkage::Private => {}
        }
        match global.visibility {
            Visibility::Hidden => put!(self, "\t.hidden\t{name}"),
            Visibility::Protected => put!(self, "\t.protected\t{name}"),
            Visibility::Default => {}
        }
        put!(self, "\t.p2align\t{}\n\t.type\t{name},@{kind}\n{name}:", align.max(1).ilog2());
        name
    }
}
