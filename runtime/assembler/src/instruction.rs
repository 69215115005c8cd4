//! Assembling and listing one instruction.

use opsmith_mc::{Expressions, Inst, Names, Operand, Relocation, Subtarget, Symbol, Value};

use crate::assembler::{Branch, Fixup};
use crate::expression::NodeId;
use crate::limits::SUGGESTIONS;
use crate::symbols::Definition;
use crate::{Assembler, Cursor, Expr, Problem};

impl Assembler {
    /// Assembles the instruction at the cursor. `listing` gets its text, and its bytes if the flag says so.
    #[inline]
    pub(crate) fn instruction(&mut self, cursor: &Cursor, listing: Option<(&mut String, bool)>) -> Result<(), Problem> {
        self.holds_data().map_err(|message| cursor.problem(message))?;
        let (subtarget, start) = (self.subtarget, self.current().data.len());
        let mut operands = Operands { assembler: self, pending: Vec::new() };
        let parsed = subtarget.parse(cursor.rest(), &mut operands);
        let pending = operands.pending;
        let parsed = match &parsed {
            Ok(parsed) => parsed,
            Err(error) => return Err(Problem { at: cursor.at + error.span.start, message: error.message.clone() }),
        };
        let fixup = parsed.encode(&mut self.current().data);
        self.raise_register_counts(&parsed.inst);
        parsed.partner.iter().for_each(|partner| self.raise_register_counts(partner));

        if let Some((out, show_encoding)) = listing {
            out.push('\t');
            print_word(&subtarget, &parsed.inst, parsed.partner.as_ref(), &Spellings(&pending), out);
            if show_encoding {
                write_encoding(&self.object.sections[self.section].data[start..], self.conventions.comment, out);
            }
            out.push('\n');
        }
        if let Some((_, message)) = self.conventions.refused_modifiers.iter().find(|it| parsed.inst.modifiers.has(it.0))
        {
            return Err(cursor.problem(*message));
        }
        let Some(opsmith_mc::Fixup { offset, operand: Operand::Symbol(symbol), is_branch }) = fixup else {
            return Ok(());
        };
        let place = Fixup {
            section: self.section,
            offset: (start + if is_branch { 0 } else { offset }) as u64,
            bytes: self.conventions.literal_bytes,
            value: Expr::Pending(pending[symbol.id as usize].0),
            in_instruction: true,
            location: self.location,
        };
        if !is_branch {
            self.fixups.push(place);
            return Ok(());
        }
        if self.padded_branches.contains(&self.branches.len()) {
            self.object.sections[self.section].data.extend_from_slice(&self.conventions.filler);
        }
        self.branches.push(Branch { inst: parsed.inst, place });
        Ok(())
    }

    #[inline]
    fn raise_register_counts(&mut self, inst: &Inst) {
        for reg in inst.operands.iter().filter_map(|operand| operand.reg()) {
            for &(symbol, file) in &self.register_counts {
                let file = self.subtarget.isa().file(file);
                if file.contains(reg)
                    && let Definition::Alias(Expr::Constant(count)) = &mut self.symbols[symbol].definition
                {
                    *count = (*count).max((reg.end() - file.first).into());
                }
            }
        }
    }
}

pub(crate) fn print_word(
    subtarget: &Subtarget,
    inst: &Inst,
    partner: Option<&Inst>,
    names: &dyn Names,
    out: &mut String,
) {
    match partner {
        Some(partner) => subtarget.print_pair(inst, partner, names, out),
        None => subtarget.print(inst, names, out),
    }
}

pub(crate) fn write_encoding(bytes: &[u8], comment: u8, out: &mut String) {
    out.extend([' ', comment.into()]);
    out.push_str(" encoding: [");
    for byte in bytes {
        let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
        out.extend(['0', 'x', digit(byte >> 4), digit(byte & 15), ',']);
    }
    out.pop();
    out.push(']');
}

/// Reads the expressions in one instruction.
struct Operands<'a> {
    assembler: &'a mut Assembler,
    /// Those with no value yet, and how they were written. A symbol operand's id indexes this.
    pending: Vec<(NodeId, String)>,
}

impl Expressions for Operands<'_> {
    fn evaluate(&mut self, text: &str, stop_at_bar: bool) -> Result<(Value, usize), String> {
        let mut cursor = Cursor::new(text);
        let read =
            if stop_at_bar { self.assembler.primary(&mut cursor, 0) } else { self.assembler.expression(&mut cursor) };
        let value = match read.map_err(|problem| problem.message)? {
            Expr::Constant(number) => Value::Number(number),
            Expr::Pending(node) => {
                // Two operands may share the literal if they are the same, so the same text gets the same id.
                let written = text[..cursor.at].trim();
                let id = self.pending.iter().position(|(_, other)| other == written).unwrap_or_else(|| {
                    self.pending.push((node, written.to_owned()));
                    self.pending.len() - 1
                });
                Value::Symbol(Symbol { id: id as u32, relocation: Relocation::PLAIN, addend: 0 })
            }
        };
        Ok((value, cursor.at))
    }

    fn wants_suggestions(&self) -> bool {
        self.assembler.diagnostics.list.len() < SUGGESTIONS
    }
}

struct Spellings<'a>(&'a [(NodeId, String)]);

impl Names for Spellings<'_> {
    fn label(&self, id: u32, out: &mut String) {
        self.symbol(id, out);
    }

    fn symbol(&self, id: u32, out: &mut String) {
        out.push_str(self.0.get(id as usize).map_or("", |(_, text)| text));
    }
}
