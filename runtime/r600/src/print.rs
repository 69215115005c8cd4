//! Programs as text, in the syntax of llc. No assembler reads it.

use std::fmt::{self, Display, Formatter, Write};

use opsmith_mc::{Form, Inst, Operand, Subtarget};

use crate::bundle::locate;
use crate::isa::table::{InlineConstant, RegisterSpelling, Swizzle};
use crate::isa::{CHANNELS, ISA, form, modifier, op};
use crate::program::{Program, Window};

/// A program, with comments for its first so many instructions.
pub struct Commented<'a>(pub &'a Subtarget, pub &'a Program, pub &'a [String]);

impl Display for Commented<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (subtarget, program, mut comments) = (self.0, self.1, self.2.iter());
        let mut line = |f: &mut Formatter<'_>, indent, inst| match comments.next() {
            Some(comment) => writeln!(f, "\t{:<56} ; {comment}", format!("{indent}{}", Text(subtarget, inst))),
            None => writeln!(f, "\t{indent}{}", Text(subtarget, inst)),
        };
        for control in &program.controls {
            line(f, "", &control.inst)?;
        }
        for control in program.clauses() {
            let kind = if control.fetches.is_empty() { "ALU" } else { "Fetch" };
            writeln!(f, "\t{kind} clause starting at {}:", control.clause().map_or(0, |(_, start)| start))?;
            for fetch in &control.fetches {
                line(f, "  ", fetch)?;
            }
            for bundle in &control.bundles {
                for inst in &bundle.insts {
                    line(f, "  ", inst)?;
                }
                for pair in bundle.literals.chunks(2) {
                    writeln!(f, "\t{}, {}", Literal(pair[0]), Literal(pair.get(1).copied().unwrap_or(0)))?;
                }
            }
        }
        Ok(())
    }
}

/// An instruction.
pub struct Text<'a>(pub &'a Subtarget, pub &'a Inst);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Text(subtarget, inst) = *self;
        let setting = |modifier| inst.modifiers.get(modifier);
        f.write_str(subtarget.mnemonic(inst.opcode).unwrap_or_default())?;
        match (inst.form, &*inst.operands) {
            (form::ALU, &[result, ref sources @ ..]) => {
                write!(f, " {} {}", if inst.modifiers.has(modifier::LAST) { '*' } else { ' ' }, Plain(result))?;
                for (index, &source) in sources.iter().enumerate() {
                    let mark = |modifier, text| if inst.modifiers.bit(modifier, index) { text } else { "" };
                    let bar = mark(modifier::ABS, "|");
                    write!(f, ", {}{bar}{}{bar}", mark(modifier::NEG, "-"), Plain(source))?;
                }
                let swizzle = Swizzle::ALL.get(setting(modifier::BANK_SWIZZLE) as usize).map_or("BS:?", |it| it.text);
                write!(f, ",{}{swizzle}", if swizzle.is_empty() { "" } else { " " })
            }
            (form::FETCH, &[result, address, Operand::Imm(offset), Operand::Imm(buffer)]) => {
                write!(f, " {}, {}, {offset}, #{buffer}", Plain(result), Plain(address))
            }
            (Form::PLAIN, &[Operand::Imm(last), Operand::Imm(start)]) if inst.opcode == op::ALU => {
                write!(f, " {last}, @{start}")?;
                Window::both(inst).iter().enumerate().try_for_each(|(index, window)| write!(f, ", KC{index}[{window}]"))
            }
            (Form::PLAIN, &[Operand::Imm(last), Operand::Imm(start)]) => write!(f, " {last} @{start}"),
            // Only the first and the last channel count.
            (_, &[Operand::Reg(data), index]) if inst.opcode == op::MSKOR => {
                write!(f, " {}W, {}", Plain(opsmith_mc::Reg::new(data.unit, 1).into()), Plain(index))
            }
            (_, &[data, index]) => {
                write!(f, " {}, {}, {}", Plain(data), Plain(index), setting(modifier::END_OF_PROGRAM))
            }
            _ => Ok(()),
        }
    }
}

impl Display for Window {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() { Ok(()) } else { write!(f, "CB{}:{}-{}", self.buffer, self.rows.start, self.rows.end) }
    }
}

/// An operand without its modifiers.
pub struct Plain(pub Operand);

impl Display for Plain {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Some((file, unit)), Some(reg)) = (locate(self.0), self.0.reg()) else {
            let inline = InlineConstant::ALL.iter().find(|it| Some(it.image.into()) == self.0.imm());
            return f.write_str(inline.map_or("?", |it| it.text));
        };
        let (row, channel) = (unit / usize::from(CHANNELS), unit % usize::from(CHANNELS));
        RegisterSpelling::ALL.iter().filter(|spelling| spelling.file == file).try_for_each(|spelling| {
            f.write_str(spelling.before)?;
            if ISA.file(file).count > CHANNELS {
                write!(f, "{row}")?;
            }
            f.write_str(spelling.after)?;
            spelling.channels.chars().skip(channel).take(reg.size.into()).try_for_each(|letter| f.write_char(letter))
        })
    }
}

/// A word as an integer, and as a float in the manner of C's `%e`.
struct Literal(u32);

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (integer, float) = (self.0 as i32, f32::from_bits(self.0));
        let text = format!("{:.6e}", f64::from(float));
        match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
            Some((digits, exponent)) => write!(f, "{integer}({digits}e{exponent:+03})"),
            None if float.is_nan() => write!(f, "{integer}(nan)"),
            None => write!(f, "{integer}({})", text.to_uppercase()),
        }
    }
}
