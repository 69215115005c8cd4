//! Writes machine IR as text, which [`parse`](super::parse) reads back.

use std::fmt::{self, Display, Formatter};

use opsmith_mc::{Modifiers, Reg, Subtarget};

use super::{BlockId, Frame, Function, Inst, LaneBranch, Operand, Virtual};

/// The function in the text form that `docs/register-allocation.md` describes.
pub fn display<'a>(function: &'a Function, subtarget: &'a Subtarget) -> impl Display + 'a {
    Printer { function, subtarget }
}

struct Printer<'a> {
    function: &'a Function,
    subtarget: &'a Subtarget,
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Frame { size, align } = self.function.frame;
        if self.function.frame != Frame::default() {
            writeln!(f, "frame {size}, {align}")?;
        }
        let list = |edges: &[BlockId]| edges.iter().map(|edge| format!("bb{}", edge.0)).collect::<Vec<_>>().join(", ");
        for (index, block) in self.function.blocks.iter().enumerate() {
            write!(f, "bb{index}")?;
            if !block.preds.is_empty() {
                write!(f, " from {}", list(&block.preds))?;
            }
            if block.lane_preds.is_empty() && !block.preds.is_empty() {
                write!(f, " flow")?;
            } else if block.lane_preds != block.preds {
                write!(f, " lanes {}", list(&block.lane_preds))?;
            }
            writeln!(f, ":")?;
            block.phis.iter().chain(&block.body).try_for_each(|inst| self.inst(f, "  ", inst))?;
            if let LaneBranch::Divergent { cond } = block.lane_branch {
                write!(f, "  diverge ")?;
                self.operand(f, cond)?;
                writeln!(f, ", {}", list(&block.lane_succs))?;
            }
            for (succ, copy) in &block.lane_copies {
                self.inst(f, &format!("  for bb{} ", succ.0), copy)?;
            }
            if !block.tail.is_empty() {
                writeln!(f, " tail:")?;
            }
            block.tail.iter().try_for_each(|inst| self.inst(f, "  ", inst))?;
        }
        Ok(())
    }
}

impl Printer<'_> {
    fn inst(&self, f: &mut Formatter<'_>, indent: &str, inst: &Inst) -> fmt::Result {
        let isa = self.subtarget.isa();
        let (results, rest) =
            inst.operands.split_at(inst.operands.iter().take_while(|operand| operand.is_def()).count());
        f.write_str(indent)?;
        for (index, &result) in results.iter().enumerate() {
            self.operand(f, result)?;
            f.write_str(if index + 1 < results.len() { ", " } else { " = " })?;
        }
        f.write_str(isa.name(inst.opcode))?;
        if inst.form != isa.default_form(inst.opcode) {
            write!(f, ".{}", isa.form_name(inst.form))?;
        }
        for (index, &operand) in rest.iter().enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            f.write_str(if operand.is_def() { "def " } else { "" })?;
            self.operand(f, operand)?;
        }
        // Modifiers may overlay one another, so each is written only if those before it have not said it all.
        let mut said = Modifiers::NONE;
        for (name, modifier) in isa.modifiers() {
            let value = inst.modifiers.get(modifier);
            if said.get(modifier) != value {
                write!(f, "{} {name}={value}", if said == Modifiers::NONE { ";" } else { "" })?;
                said.set(modifier, value);
            }
        }
        writeln!(f)
    }

    fn operand(&self, f: &mut Formatter<'_>, operand: Operand) -> fmt::Result {
        match operand {
            Operand::None => f.write_str("none"),
            Operand::Undef => f.write_str("undef"),
            Operand::Use(v) => self.mention(f, v, false),
            Operand::Def(v) => self.mention(f, v, true),
            Operand::Read(reg) | Operand::Write(reg) => write!(f, "${}", self.subtarget.isa().register_name(reg)),
            Operand::Imm(value @ -4096..=4096) => write!(f, "{value}"),
            Operand::Imm(bits) => write!(f, "{bits:#x}"),
            Operand::Block(block) => write!(f, "bb{}", block.0),
            Operand::Symbol(symbol) => write!(f, "symbol({}:{}:{})", symbol.id, symbol.relocation.0, symbol.addend),
            Operand::Slot(offset) => write!(f, "slot({offset})"),
        }
    }

    fn mention(&self, f: &mut Formatter<'_>, v: Virtual, is_def: bool) -> fmt::Result {
        write!(f, "%{}", v.reg.0)?;
        let Some(info) = self.function.vregs.get(v.reg.index()) else { return Ok(()) };
        let isa = self.subtarget.isa();
        if v.size != 0 {
            write!(f, ".{}x{}", v.offset, v.size)?;
        }
        f.write_str(if v.accumulates { "+" } else { "" })?;
        if is_def {
            let spilled = if info.class.spilled { "*" } else { "" };
            write!(f, ":{spilled}{}{}", isa.file(info.class.file).prefix, info.class.size)?;
            f.write_str(if v.early_clobber { "!" } else { "" })?;
        }
        let size = self.function.size_of(v);
        match (v.unit, info.hint) {
            (Virtual::ANYWHERE, Some(hint)) if is_def => write!(f, "~{}", isa.register_name(Reg::new(hint, size))),
            (Virtual::ANYWHERE, _) => Ok(()),
            (unit, _) if info.class.spilled => write!(f, "@{}", usize::from(unit).saturating_sub(isa.unit_count())),
            (unit, _) => write!(f, "@{}", isa.register_name(Reg::new(unit, size))),
        }
    }
}
