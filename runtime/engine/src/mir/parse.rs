//! Reads the text form of machine IR.

use opsmith_mc::{Isa, Modifiers, Opcode, Relocation, Subtarget, Symbol};

use super::{BlockId, Class, Edges, Frame, Function, Inst, LaneBranch, Operand, Operands, VReg, VRegInfo, Virtual};

/// A line that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ParseError {
    /// Its number, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub problem: String,
}

/// Reads what [`display`](super::display) writes. `//` starts a comment. The result has not been verified.
pub fn parse(text: &str, subtarget: &Subtarget) -> Result<Function, ParseError> {
    // Numbers may have gaps, but not such that a short text asks for a vast table.
    let limit = text.len().max(1 << 20);
    let mut parser = Parser { isa: subtarget.isa(), function: Function::default(), in_tail: false, limit };
    let lines = || text.lines().map(|line| line.split("//").next().unwrap_or_default().trim()).zip(1..);
    let count = lines().filter(|(line, _)| line.starts_with("bb")).count();
    parser.function.blocks.resize_with(count, Default::default);
    let mut current = None;
    for (line, number) in lines().filter(|(line, _)| !line.is_empty()) {
        parser.line(line, &mut current).map_err(|problem| ParseError { line: number, problem })?;
    }
    Ok(parser.function)
}

struct Parser {
    isa: &'static Isa,
    function: Function,
    in_tail: bool,
    limit: usize,
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("expected a number, not '{text}'"))
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The text before `mark`, and what follows it if it is there.
fn cut<'a>(text: &'a str, mark: &str) -> (&'a str, Option<&'a str>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}

impl Parser {
    fn line(&mut self, line: &str, current: &mut Option<BlockId>) -> Result<(), String> {
        if let Some(rest) = line.strip_prefix("frame ") {
            let (size, align) = cut(rest, ",");
            self.function.frame = Frame { size: number(size)?, align: align.map_or(Ok(1), number)? };
            return Ok(());
        }
        if line.starts_with("bb") {
            let id = BlockId(current.map_or(0, |last| last.0 + 1));
            (*current, self.in_tail) = (Some(id), false);
            return self.header(line.strip_suffix(':').ok_or("a block's first line ends with a colon")?, id);
        }
        let id = current.ok_or("expected bb0")?;
        if line == "tail:" {
            self.in_tail = true;
        } else if let Some(rest) = line.strip_prefix("diverge ") {
            let (cond, succs) = cut(rest, ",");
            let (cond, succs) = (self.operand(cond, false)?, self.edges(succs.unwrap_or_default())?);
            self.function[id].lane_branch = LaneBranch::Divergent { cond };
            self.function[id].lane_succs = succs;
        } else if let Some((succ, Some(copy))) = line.strip_prefix("for ").map(|rest| cut(rest, " ")) {
            let entry = (self.block(succ)?, self.inst(copy)?);
            self.function[id].lane_copies.push(entry);
        } else {
            let inst = self.inst(line)?;
            let block = &mut self.function[id];
            match inst.opcode {
                _ if self.in_tail => block.tail.push(inst),
                Opcode::PHI if block.body.is_empty() => block.phis.push(inst),
                _ => block.body.push(inst),
            }
        }
        Ok(())
    }

    fn header(&mut self, text: &str, id: BlockId) -> Result<(), String> {
        let (text, lanes) = text.strip_suffix(" flow").map_or_else(|| cut(text, " lanes "), |rest| (rest, Some("")));
        let (name, preds) = cut(text, " from ");
        if self.block(name)? != id {
            return Err(format!("expected bb{}", id.0));
        }
        let preds = self.edges(preds.unwrap_or_default())?;
        let lane_preds = lanes.map_or(Ok(preds.clone()), |lanes| self.edges(lanes))?;
        preds.iter().for_each(|&pred| self.function[pred].succs.push(id));
        for &pred in &lane_preds {
            if !self.function[pred].lane_succs.contains(&id) {
                self.function[pred].lane_succs.push(id);
            }
        }
        (self.function[id].preds, self.function[id].lane_preds) = (preds, lane_preds);
        Ok(())
    }

    fn block(&self, text: &str) -> Result<BlockId, String> {
        let index = text.strip_prefix("bb").and_then(|digits| digits.parse().ok());
        index
            .map(BlockId)
            .filter(|id| id.index() < self.function.blocks.len())
            .ok_or(format!("there is no block '{text}'"))
    }

    fn edges(&self, text: &str) -> Result<Edges, String> {
        items(text).map(|item| self.block(item)).collect()
    }

    fn inst(&mut self, text: &str) -> Result<Inst, String> {
        let (text, settings) = cut(text, ";");
        let (results, text) = text.split_once(" = ").unwrap_or(("", text));
        let (name, sources) = cut(text.trim(), " ");
        let (name, form) = cut(name, ".");
        let opcode = self.isa.opcode_named(name).ok_or(format!("unknown instruction '{name}'"))?;
        let named = |name| {
            self.isa.forms().find(|&form| self.isa.form_name(form) == name).ok_or(format!("unknown form '{name}'"))
        };
        let form = form.map_or(Ok(self.isa.default_form(opcode)), named)?;
        let mut operands = Operands::new();
        for result in items(results) {
            operands.push(self.operand(result, true)?);
        }
        for source in items(sources.unwrap_or_default()) {
            let result = source.strip_prefix("def ");
            operands.push(self.operand(result.unwrap_or(source), result.is_some())?);
        }
        let mut modifiers = Modifiers::NONE;
        for (name, value) in settings.unwrap_or_default().split_whitespace().map(|setting| cut(setting, "=")) {
            let found = self.isa.modifiers().find(|modifier| modifier.0 == name);
            modifiers.set(found.ok_or(format!("unknown modifier '{name}'"))?.1, value.map_or(Ok(1), number)?);
        }
        Ok(Inst::from_parts(opcode, form, modifiers, operands))
    }

    fn operand(&mut self, text: &str, is_def: bool) -> Result<Operand, String> {
        let call = |name: &str| text.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')');
        let operand = if let Some(rest) = text.strip_prefix('%') {
            Operand::Use(self.mention(rest)?)
        } else if let Some(name) = text.strip_prefix('$') {
            Operand::Read(self.register(name)?)
        } else if let Some(offset) = call("slot") {
            Operand::Slot(number(offset)?)
        } else if let Some(fields) = call("symbol") {
            let [id, relocation, addend] = fields.split(':').collect::<Vec<_>>()[..] else {
                return Err("expected symbol(id:relocation:addend)".into());
            };
            Operand::Symbol(Symbol {
                id: number(id)?,
                relocation: Relocation(number(relocation)?),
                addend: number(addend)?,
            })
        } else if let Some(bits) = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
            Operand::Imm(bits as i64)
        } else {
            match text {
                "none" => Operand::None,
                "undef" => Operand::Undef,
                _ if text.starts_with("bb") => Operand::Block(self.block(text)?),
                _ => Operand::Imm(text.parse().map_err(|_| format!("expected an operand, not '{text}'"))?),
            }
        };
        Ok(if is_def { operand.written() } else { operand })
    }

    fn register(&self, name: &str) -> Result<opsmith_mc::Reg, String> {
        self.isa.register_named(name).ok_or(format!("unknown register '{name}'"))
    }

    fn mention(&mut self, text: &str) -> Result<Virtual, String> {
        let (text, place) = cut(text, "@");
        let (text, hint) = cut(text, "~");
        let (text, class) = cut(text, ":");
        let (name, part) = cut(text.trim_end_matches('+'), ".");
        let mut v = Virtual { accumulates: text.ends_with('+'), ..Virtual::whole(VReg(number(name)?)) };
        if v.reg.index() >= self.limit {
            return Err(format!("%{name} is too high a number"));
        }
        if self.function.vregs.len() <= v.reg.index() {
            let unknown = VRegInfo { class: Class::new(opsmith_mc::RegisterFile(0), 1), hint: None };
            self.function.vregs.resize(v.reg.index() + 1, unknown);
        }
        if let Some((offset, size)) = part.map(|part| cut(part, "x")) {
            (v.offset, v.size) = (number(offset)?, size.map_or(Ok(1), number)?);
        }
        if let Some(class) = class {
            self.function.vregs[v.reg.index()].class = self.class(class.trim_end_matches('!'))?;
            v.early_clobber = class.ends_with('!');
        }
        if let Some(hint) = hint {
            self.function.vregs[v.reg.index()].hint = Some(self.register(hint)?.unit);
        }
        if let Some(place) = place {
            let slot = place.parse::<u16>().ok().and_then(|slot| slot.checked_add(self.isa.unit_count() as u16));
            v.unit = slot.map_or_else(|| self.register(place).map(|reg| reg.unit), Ok)?;
        }
        Ok(v)
    }

    fn class(&self, text: &str) -> Result<Class, String> {
        let name = text.trim_start_matches('*');
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let file =
            self.isa.files().find(|&file| self.isa.file(file).allocatable && self.isa.file(file).prefix == prefix);
        let file = file.ok_or(format!("unknown register class '{text}'"))?;
        Ok(Class { file, size: number(&name[prefix.len()..])?, spilled: name != text })
    }
}
