//! Assembly files: pseudo-instructions, `%` specifiers and `.option`. The rest is `opsmith-assembler`'s.

use std::io;

pub use opsmith_assembler::{Assembled, Diagnostic, Options};
use opsmith_assembler::{Assembler, Conventions, Cursor, Dialect, Expr, Problem, RelocationSyntax};
use opsmith_mc::Subtarget;
use opsmith_object::{Object, elf};

use crate::constant;
use crate::isa::table::{Alias, ElfRelocation};
use crate::isa::{self, Filling, ISA, reg};

pub(crate) const COMMENT: u8 = b'#';

/// Assembles a file. The object is marked as of the ABI `lp64`.
pub fn assemble(subtarget: &Subtarget, source: &str, options: &Options) -> Assembled {
    let mut assembled = opsmith_assembler::assemble(subtarget, &conventions(), |_| Syntax::default(), source, options);
    assembled.object.header.machine = elf::EM_RISCV;
    assembled
}

/// Disassembles an ELF file, with every feature on.
pub fn disassemble(elf: &[u8], show_encoding: bool) -> Result<String, opsmith_object::Error> {
    let (object, mut text) = (Object::read(elf)?, String::new());
    opsmith_assembler::disassemble(
        &isa::everything(),
        &conventions(),
        &object,
        |_| Default::default(),
        show_encoding,
        &mut text,
    );
    Ok(text)
}

/// Disassembles bytes that are written as numbers.
pub fn disassemble_hex(
    subtarget: &Subtarget,
    source: &mut dyn io::BufRead,
    options: &Options,
    out: &mut dyn io::Write,
) -> io::Result<Vec<Diagnostic>> {
    opsmith_assembler::disassemble_hex(subtarget, &conventions(), source, options, out)
}

fn conventions() -> Conventions {
    let mut nop = Vec::new();
    isa::everything().encode(&constant::load(reg::ZERO, 0)[0], &mut nop).expect("`li zero, 0` is an instruction");
    let (data, named): (Vec<_>, Vec<_>) = ElfRelocation::ALL.iter().partition(|row| row.filling == Filling::Data);
    let plain = |row: &ElfRelocation| RelocationSyntax {
        kind: row.number,
        bytes: row.bytes,
        from_place: row.from_place,
        specifier: None,
        plain: true,
    };
    Conventions {
        comment: COMMENT,
        instruction_align: nop.len() as u64,
        filler: nop,
        literal_bytes: 0,
        faulty_branch_distance: None,
        relocations: data.into_iter().map(plain).collect(),
        named_relocations: named.into_iter().map(|row| (row.name, row.number)).collect(),
        functions: &[],
        refused_modifiers: &[],
    }
}

#[derive(Default)]
struct Syntax {
    /// How many labels aliases have made.
    labels: u32,
    /// What `.option push` has saved.
    saved: Vec<Subtarget>,
}

impl Dialect for Syntax {
    fn directive(&mut self, assembler: &mut Assembler, name: &str, cursor: &mut Cursor) -> Option<Result<(), Problem>> {
        let start = *cursor;
        let outcome = match name {
            ".option" => self.option(assembler.subtarget(), cursor),
            // Attributes describe the code to a linker, and are not written.
            ".attribute" => {
                cursor.take_rest();
                Ok(())
            }
            _ => return None,
        };
        Some(outcome.map_err(|message| start.problem(message)))
    }

    fn expand(&mut self, assembler: &mut Assembler, name: &str, cursor: Cursor) -> Result<Option<String>, Problem> {
        let text = cursor.rest();
        // Only the last operand can be a symbol, whose quotes may hold anything.
        let unquoted = text.split('"').next().unwrap_or(text);
        let count = unquoted.matches(',').count() + usize::from(!text.is_empty());
        let fits = |alias: &&Alias| alias.name == name && alias.operands.is_none_or(|own| own as usize == count);
        if let Some(alias) = Alias::ALL.iter().find(fits) {
            return Ok(Some(self.substitute(alias, text)));
        }
        match unquoted.split_once('%') {
            _ if name == ISA.name(isa::op::LI).to_ascii_lowercase() => load_constant(assembler, cursor).map(Some),
            Some((before, after)) if after.starts_with(char::is_alphabetic) && !name.starts_with('.') => {
                relocate(assembler, name, before, cursor).map(Some)
            }
            _ => Ok(with_zero_offset(name, text)),
        }
    }
}

impl Syntax {
    fn option(&mut self, subtarget: &mut Subtarget, cursor: &mut Cursor) -> Result<(), String> {
        match cursor.word() {
            "arch" => subtarget.apply(cursor.take_rest()).map_err(|error| error.to_string())?,
            "push" => self.saved.push(*subtarget),
            "pop" => *subtarget = self.saved.pop().ok_or("there is no `.option push` to undo")?,
            // Leaving code as it is written is right under all of these.
            "relax" | "norelax" | "norvc" | "nopic" => {}
            other => return Err(format!("the option `{other}` is not supported")),
        }
        Ok(())
    }

    fn substitute(&mut self, alias: &Alias, text: &str) -> String {
        let operands: Vec<_> = text.splitn(alias.operands.unwrap_or(1) as usize, ',').map(str::trim).collect();
        self.labels += u32::from(alias.expansion.contains("$label"));
        let lines = alias.expansion.replace("$label", &format!(".Lpcrel{}", self.labels));
        let mut pieces = lines.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |out, piece| {
            let operand = piece.get(..1).and_then(|digit| operands.get(digit.parse::<usize>().ok()?));
            out + operand.unwrap_or(&"") + piece.get(1..).unwrap_or("")
        })
    }
}

/// `li rd, value`.
fn load_constant(assembler: &mut Assembler, mut cursor: Cursor) -> Result<String, Problem> {
    let start = cursor;
    let result = ISA.register_named(cursor.word()).ok_or_else(|| start.problem("expected a register"))?;
    cursor.expect(",")?;
    let steps = constant::load(result, assembler.constant(&mut cursor)?);
    cursor.end()?;
    Ok(steps.iter().map(|step| assembler.subtarget().display(step) + "\n").collect())
}

/// Replaces the `%specifier(value)` that follows `before` by a number, or by a zero and a relocation.
fn relocate(assembler: &mut Assembler, name: &str, before: &str, mut cursor: Cursor) -> Result<String, Problem> {
    cursor.eat(before);
    let start = cursor;
    cursor.expect("%")?;
    let (specifier, subtarget) = (cursor.word(), *assembler.subtarget());
    let suits = |row: &&ElfRelocation| {
        row.specifier == specifier && row.instructions.iter().any(|&opcode| subtarget.mnemonic(opcode) == Some(name))
    };
    let row = ElfRelocation::ALL.iter().find(suits);
    let row = row.ok_or_else(|| start.problem(format!("`{name}` does not take %{specifier}")))?;
    cursor.expect("(")?;
    let (written, value) = (cursor.rest(), assembler.expression(&mut cursor)?);
    let written = &written[..written.len() - cursor.rest().len()];
    cursor.expect(")")?;
    let (relocation, number) = match (value, row.filling) {
        (Expr::Constant(value), Filling::High) if !row.from_place => (String::new(), constant::high(value)),
        (Expr::Constant(value), Filling::Low) => (String::new(), constant::low(value)),
        _ => (format!(".reloc ., {}, {written}\n", row.name), 0),
    };
    Ok(format!("{relocation}{name} {before}{number}{}", cursor.rest()))
}

/// An access may leave out an offset of zero: `ld a0, (sp)`.
fn with_zero_offset(name: &str, text: &str) -> Option<String> {
    let (data, address) = text.split_once(',')?;
    ISA.register_named(address.trim().strip_prefix('(')?.strip_suffix(')')?)?;
    Some(format!("{name} {data}, 0{}", address.trim()))
}
