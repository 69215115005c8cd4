//! An object as assembly, with its symbols, its branch targets and its relocations.

use std::collections::BTreeMap;
use std::fmt::Write;

use opsmith_mc::{Accepts, Inst, Names, Operand, OperandInfo, Subtarget};
use opsmith_object::{Object, Place, Relocation, Section, Symbol, elf};

use crate::instruction::{print_word, write_encoding};
use crate::{Conventions, quoted, quoted_operand};

/// What a target knows of the code that follows a symbol.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// How many bytes of data stand before it.
    pub data: usize,
    /// What it is read as, if the symbol tells, and the line that has an assembler read it so.
    pub subtarget: Option<(Subtarget, String)>,
}

/// Appends an object, less its notes and debug information, to `out` as text that assembles to the same contents.
pub fn disassemble(
    subtarget: &Subtarget,
    conventions: &Conventions,
    object: &Object,
    opening: impl Fn(&Symbol) -> Opening,
    show_encoding: bool,
    out: &mut String,
) {
    let mut setting = String::new();
    for symbol in
        object.symbols.iter().filter(|symbol| symbol.place == Place::Absolute && symbol.binding != elf::STB_LOCAL)
    {
        declare(symbol, out);
        let _ = writeln!(out, "\t.set\t{}, {}", quoted(&symbol.name), symbol.value);
    }
    // A mention is enough to declare the others that are defined elsewhere.
    let is_special = |symbol: &&Symbol| symbol.binding == elf::STB_WEAK || symbol.visibility != elf::STV_DEFAULT;
    let elsewhere = object.symbols.iter().filter(|it| matches!(it.place, Place::Undefined | Place::Reserved(_)));
    elsewhere.filter(is_special).for_each(|symbol| declare(symbol, out));
    for (index, section) in object.sections.iter().enumerate() {
        let is_for_tools = [".debug", ".comment"].iter().any(|start| section.name.starts_with(start));
        if is_for_tools || section.kind == elf::SHT_NOTE || section.size() == 0 {
            continue;
        }
        let mut symbols: BTreeMap<u64, Vec<&Symbol>> = BTreeMap::new();
        for symbol in object
            .symbols
            .iter()
            .filter(|symbol| symbol.place == Place::Section(index as u32) && !symbol.name.is_empty())
        {
            let here = symbols.entry(symbol.value.min(section.size())).or_default();
            // A shared object lists a symbol in two tables.
            if here.iter().all(|other| other.name != symbol.name) {
                here.push(symbol);
            }
        }
        let (mut relocations, mut named_relocations) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for relocation in &section.relocations {
            match conventions.named_relocations.iter().find(|row| row.1 == relocation.kind) {
                Some(&(name, _)) => named_relocations.entry(relocation.offset).or_default().push((relocation, name)),
                None => drop(relocations.insert(relocation.offset, relocation)),
            }
        }
        let mut printer = Printer {
            subtarget: *subtarget,
            setting: &mut setting,
            conventions,
            object,
            index,
            section,
            relocations,
            named_relocations,
            show_encoding,
            out,
        };
        printer.section(&symbols, &opening);
    }
    if object.sections.iter().any(|section| section.address != 0) {
        out.push_str("\t.error\t\"this text is of a linked file, and holds addresses that are right only there\"\n");
    }
}

struct Printer<'a> {
    subtarget: Subtarget,
    /// The last line that told the assembler what to read code as.
    setting: &'a mut String,
    conventions: &'a Conventions,
    object: &'a Object,
    index: usize,
    section: &'a Section,
    relocations: BTreeMap<u64, &'a Relocation>,
    named_relocations: BTreeMap<u64, Vec<(&'a Relocation, &'static str)>>,
    show_encoding: bool,
    out: &'a mut String,
}

/// The part of a section from one symbol to the next: data, and then code.
struct Piece<'a> {
    symbols: &'a [&'a Symbol],
    start: u64,
    code: u64,
    end: u64,
    subtarget: Subtarget,
    setting: Option<String>,
    decoded: Vec<(usize, Option<opsmith_mc::Decoded>)>,
}

/// Prints any label or symbol as one text.
struct Spelt(String);

impl Names for Spelt {
    fn label(&self, _: u32, out: &mut String) {
        out.push_str(&self.0);
    }

    fn symbol(&self, _: u32, out: &mut String) {
        out.push_str(&self.0);
    }
}

/// The label of a section's start, for the relocations that count from there.
fn section_label(index: usize) -> String {
    format!(".Lsection{index}")
}

fn declare(symbol: &Symbol, out: &mut String) {
    let name = quoted(&symbol.name);
    let attributes = [
        (symbol.binding == elf::STB_GLOBAL, ".globl", ""),
        (symbol.binding == elf::STB_WEAK, ".weak", ""),
        (symbol.visibility == elf::STV_PROTECTED, ".protected", ""),
        (symbol.visibility == elf::STV_HIDDEN, ".hidden", ""),
        (symbol.kind == elf::STT_FUNC, ".type", ",@function"),
        (symbol.kind == elf::STT_OBJECT, ".type", ",@object"),
        (symbol.kind > elf::STT_TLS, ".type", &format!(",{}", symbol.kind)),
        (symbol.size != 0, ".size", &format!(", {}", symbol.size)),
    ];
    for (_, directive, operand) in attributes.into_iter().filter(|(holds, ..)| *holds) {
        let _ = writeln!(out, "\t{directive}\t{name}{operand}");
    }
}

impl Printer<'_> {
    fn section(&mut self, symbols: &BTreeMap<u64, Vec<&Symbol>>, opening: &dyn Fn(&Symbol) -> Opening) {
        let section = self.section;
        let flags = [(section.is_loaded(), "a"), (section.is_writable(), "w"), (section.is_executable(), "x")];
        let flags: String = flags.into_iter().filter_map(|(has, letter)| has.then_some(letter)).collect();
        let kind = if section.kind == elf::SHT_NOBITS { "nobits" } else { "progbits" };
        let _ = writeln!(self.out, "\t.section\t{},\"{flags}\",@{kind}", quoted(&section.name));
        let _ = writeln!(self.out, "\t.p2align\t{}\n{}:", section.align.max(1).ilog2(), section_label(self.index));

        let starts: Vec<u64> = [0].into_iter().chain(symbols.keys().copied().filter(|&start| start != 0)).collect();
        let mut pieces = Vec::new();
        for (index, &start) in starts.iter().enumerate() {
            let end = starts.get(index + 1).copied().unwrap_or(section.size());
            let here = symbols.get(&start).map_or(&[][..], Vec::as_slice);
            let (mut code, mut switch) = (end, None);
            if section.is_executable() && section.kind != elf::SHT_NOBITS {
                code = start;
                for opening in here.iter().map(|symbol| opening(symbol)) {
                    code = code.max(start + opening.data as u64).min(end);
                    switch = switch.or(opening.subtarget);
                }
            }
            self.subtarget = switch.as_ref().map_or(self.subtarget, |(subtarget, _)| *subtarget);
            let (subtarget, setting) = (self.subtarget, switch.map(|(_, line)| line));
            let decoded = self.decode(code as usize, end as usize);
            pieces.push(Piece { symbols: here, start, code, end, subtarget, setting, decoded });
        }
        // A branch gets a label only if it lands on an instruction.
        let decoded = pieces.iter().flat_map(|piece| &piece.decoded);
        let mut is_target: BTreeMap<usize, bool> = decoded.clone().map(|(at, _)| (*at, false)).collect();
        for (at, packet) in decoded {
            if let Some(flag) = self.target(*at, packet).and_then(|target| is_target.get_mut(&target)) {
                *flag = true;
            }
        }
        for Piece { symbols: here, start, code, end, subtarget, setting, decoded } in pieces {
            self.subtarget = subtarget;
            if let Some(line) = setting.filter(|line| line != self.setting) {
                let _ = writeln!(self.out, "\t{line}");
                *self.setting = line;
            }
            for symbol in here {
                declare(symbol, self.out);
                let _ = writeln!(self.out, "{}:", quoted(&symbol.name));
            }
            self.data(start, code);
            for (index, (at, packet)) in decoded.iter().enumerate() {
                if is_target[at] {
                    let _ = writeln!(self.out, "{}:", self.label(*at));
                }
                let next = decoded.get(index + 1).map_or(end, |(next, _)| *next as u64);
                let target = self.target(*at, packet).filter(|target| is_target.contains_key(target));
                match packet {
                    Some(packet) => self.instruction(*at, *packet, target),
                    None => self.data(*at as u64, next),
                }
            }
        }
    }

    /// The offset of each instruction, or of each word that is none.
    fn decode(&self, mut at: usize, end: usize) -> Vec<(usize, Option<opsmith_mc::Decoded>)> {
        let mut packets = Vec::new();
        while at < end {
            let is_refused = |inst: &Inst| self.conventions.refused_modifiers.iter().any(|it| inst.modifiers.has(it.0));
            let packet = self.subtarget.decode(&self.section.data[at..end]).ok().filter(|it| !is_refused(&it.inst));
            packets.push((at, packet));
            at += packet.map_or(self.conventions.instruction_align as usize, |packet| packet.size);
        }
        packets
    }

    fn target(&self, at: usize, packet: &Option<opsmith_mc::Decoded>) -> Option<usize> {
        at.checked_add_signed(self.subtarget.branch_distance(&packet.as_ref()?.inst)? as isize)
    }

    fn label(&self, at: usize) -> String {
        format!(".L{}_{:x}", self.index, self.section.address.wrapping_add(at as u64))
    }

    fn symbol_name(&self, relocation: &Relocation) -> Option<String> {
        let symbol = self.object.symbols.get(relocation.symbol? as usize)?;
        Some(match symbol.place {
            Place::Section(index) if symbol.name.is_empty() => section_label(index as usize),
            _ => quoted_operand(self.subtarget.isa(), &symbol.name).into_owned(),
        })
    }

    /// The expression that asks for a relocation, and its size.
    fn expression(&self, relocation: &Relocation) -> Option<(String, u8)> {
        let syntax = self.conventions.relocations.iter().find(|row| row.kind == relocation.kind)?;
        let mut text = self.symbol_name(relocation)?;
        match syntax.specifier.filter(|_| syntax.from_place || !syntax.plain) {
            Some(specifier) => text.extend(["@", specifier]),
            None if syntax.from_place => text.push_str("-."),
            None => {}
        }
        if relocation.addend != 0 {
            let _ = write!(text, "{:+}", relocation.addend);
        }
        Some((text, syntax.bytes))
    }

    fn instruction(&mut self, at: usize, mut packet: opsmith_mc::Decoded, target: Option<usize>) {
        let mut spelt = Spelt(String::new());
        for (relocation, name) in self.named_relocations.get(&(at as u64)).into_iter().flatten() {
            let symbol = self.symbol_name(relocation).unwrap_or_default();
            let _ = writeln!(self.out, "\t.reloc\t., {name}, {symbol}{:+}", relocation.addend);
        }
        let relocation = self.relocations.range(at as u64..(at + packet.size) as u64).next();
        let operands = self.subtarget.isa().operands(packet.inst.opcode);
        let mut slots = packet.inst.operands.iter_mut().zip(operands);
        if let Some(target) = target {
            spelt.0 = self.label(target);
            slots
                .filter(|(_, info)| info.accepts.has(Accepts::LABEL))
                .for_each(|(operand, _)| *operand = Operand::Label(0));
        } else if let Some((_, relocation)) = relocation {
            // The linker has not filled the literal in, so it is a zero that an inline constant could have been.
            let is_literal = |(operand, info): &(&mut Operand, &OperandInfo)| match operand {
                Operand::Imm(_) => info.accepts == Accepts::LITERAL,
                operand => matches!(operand, Operand::Literal(_)),
            };
            let literal = slots.find(is_literal);
            let (Some((operand, _)), Some((text, _))) = (literal, self.expression(relocation)) else {
                return self.data(at as u64, (at + packet.size) as u64);
            };
            *operand =
                Operand::Symbol(opsmith_mc::Symbol { id: 0, relocation: opsmith_mc::Relocation::PLAIN, addend: 0 });
            spelt.0 = text;
        }
        self.out.push('\t');
        print_word(&self.subtarget, &packet.inst, packet.partner.as_ref(), &spelt, self.out);
        if self.show_encoding {
            write_encoding(&self.section.data[at..at + packet.size], self.conventions.comment, self.out);
        }
        self.out.push('\n');
    }

    fn data(&mut self, mut at: u64, end: u64) {
        while at < end {
            let next_relocation = self.relocations.range(at + 1..).next().map_or(end, |(offset, _)| end.min(*offset));
            let bytes = self.section.data.get(at as usize..next_relocation as usize);
            let zeros = bytes.map_or(end - at, |bytes| bytes.iter().take_while(|&&byte| byte == 0).count() as u64 & !3);
            let relocated = self.relocations.get(&at).and_then(|relocation| self.expression(relocation));
            let (text, size) = match (relocated, bytes.unwrap_or_default()) {
                (Some((text, bytes)), _) => (format!(".{bytes}byte\t{text}"), bytes.into()),
                _ if zeros >= 8 || bytes.is_none() => (format!(".zero\t{zeros}"), zeros),
                (_, &[a, b, c, d, ..]) => (format!(".long\t{:#010x}", u32::from_le_bytes([a, b, c, d])), 4),
                (_, bytes) => (format!(".byte\t{:#04x}", bytes[0]), 1),
            };
            let _ = writeln!(self.out, "\t{text}");
            at += size;
        }
    }
}
