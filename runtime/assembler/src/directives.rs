//! The directives for symbols and data.

use opsmith_object::elf;

use crate::assembler::Fixup;
use crate::expression::{Node, integer};
use crate::{Assembler, Cursor, Expr, Problem};

/// `.p2align` takes no more.
const LARGEST_ALIGNMENT_LOG2: i64 = 24;
/// Debug information is not written, and these change neither code nor data.
const IGNORED: [&str; 6] = [".file", ".line", ".loc", ".ident", ".addrsig", ".addrsig_sym"];

impl Assembler {
    /// Carries out a directive, or returns `None` if it is not one of these.
    pub(crate) fn directive(&mut self, name: &str, cursor: &mut Cursor) -> Option<Result<(), Problem>> {
        Some(match name {
            ".globl" | ".global" => self.each_symbol(cursor, |symbol| symbol.binding = elf::STB_GLOBAL),
            ".weak" => self.each_symbol(cursor, |symbol| symbol.binding = elf::STB_WEAK),
            ".local" => self.each_symbol(cursor, |symbol| symbol.binding = elf::STB_LOCAL),
            ".extern" => self.each_symbol(cursor, |_| ()),
            ".hidden" => self.each_symbol(cursor, |symbol| symbol.visibility = elf::STV_HIDDEN),
            ".protected" => self.each_symbol(cursor, |symbol| symbol.visibility = elf::STV_PROTECTED),
            ".internal" => self.each_symbol(cursor, |symbol| symbol.visibility = elf::STV_INTERNAL),
            ".type" => self.symbol_type(cursor),
            ".size" => self.symbol_size(cursor),
            ".weakref" => self.weak_reference(cursor),
            ".comm" | ".common" | ".lcomm" => self.common(cursor, name != ".lcomm"),

            ".byte" | ".dc.b" => self.integers(cursor, 1),
            ".short" | ".hword" | ".value" | ".2byte" | ".dc" | ".dc.w" => self.integers(cursor, 2),
            ".long" | ".int" | ".4byte" | ".dc.l" => self.integers(cursor, 4),
            ".quad" | ".8byte" | ".dc.a" => self.integers(cursor, 8),
            ".octa" => self.each(cursor, |this, cursor| {
                let start = *cursor;
                let number = integer(cursor.word()).ok_or_else(|| start.problem("expected a 128-bit integer"))?;
                Ok(this.append(&number.to_le_bytes(), 1))
            }),
            ".float" | ".single" | ".dc.s" => {
                self.reals(cursor, |text| real(text, |number| number as f32).map(f32::to_le_bytes))
            }
            ".double" | ".dc.d" => self.reals(cursor, |text| real(text, |number| number).map(f64::to_le_bytes)),
            ".ascii" => self.strings(cursor, &[]),
            ".asciz" | ".string" => self.strings(cursor, &[0]),
            ".zero" | ".skip" | ".space" => self.space(cursor),
            ".fill" => self.fill(cursor),
            ".org" => self.origin(cursor),
            ".reloc" => self.named_relocation(cursor),
            ".p2align" => self.align(cursor, true, 1),
            ".p2alignw" => self.align(cursor, true, 2),
            ".p2alignl" => self.align(cursor, true, 4),
            ".align" | ".balign" => self.align(cursor, false, 1),
            ".balignw" => self.align(cursor, false, 2),
            ".balignl" => self.align(cursor, false, 4),

            _ if IGNORED.contains(&name) || name.starts_with(".cfi_") => {
                cursor.take_rest();
                Ok(())
            }
            ".uleb128" | ".sleb128" => self.variable_integers(cursor, name == ".sleb128"),
            _ => return self.section_directive(name, cursor),
        })
    }

    fn each<T>(
        &mut self,
        cursor: &mut Cursor,
        mut item: impl FnMut(&mut Self, &mut Cursor) -> Result<Result<T, String>, Problem>,
    ) -> Result<(), Problem> {
        while !cursor.is_at_end() {
            let start = *cursor;
            item(self, cursor)?.and_then(|_| self.check_room()).map_err(|message| start.problem(message))?;
            if !cursor.eat(",") {
                break;
            }
        }
        Ok(())
    }

    fn each_symbol(&mut self, cursor: &mut Cursor, change: fn(&mut opsmith_object::Symbol)) -> Result<(), Problem> {
        self.each(cursor, |this, cursor| {
            let symbol = this.symbol(&cursor.name()?);
            change(this.attributes(symbol));
            Ok(Ok(()))
        })
    }

    fn symbol_type(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let symbol = self.symbol(&cursor.name()?);
        cursor.eat(",");
        let _ = cursor.eat("@") || cursor.eat("%");
        let start = *cursor;
        self.attributes(symbol).kind = match cursor.word() {
            "function" | "STT_FUNC" => elf::STT_FUNC,
            "object" | "STT_OBJECT" => elf::STT_OBJECT,
            "notype" | "STT_NOTYPE" => elf::STT_NOTYPE,
            // A system's or a processor's own types go by number.
            word => word
                .parse()
                .ok()
                .filter(|&kind| kind <= elf::STT_HIPROC)
                .ok_or_else(|| start.problem("expected function, object or notype"))?,
        };
        Ok(())
    }

    fn symbol_size(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let symbol = self.symbol(&cursor.name()?);
        cursor.expect(",")?;
        self.symbols[symbol].size = Some((self.expression(cursor)?, self.location));
        Ok(())
    }

    /// `.weakref alias, target`.
    fn weak_reference(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let (start, alias) = (*cursor, self.symbol(&cursor.name()?));
        cursor.expect(",")?;
        let target = self.symbol(&cursor.name()?);
        let value = self.keep(Node::Symbol(target, None));
        self.assign(alias, value).map_err(|message| start.problem(message))?;
        (self.symbols[alias].is_unlisted, self.symbols[target].has_weak_alias) = (true, true);
        Ok(())
    }

    /// `.comm name, size, alignment`. The space goes into `.bss` at once, under a weak symbol.
    fn common(&mut self, cursor: &mut Cursor, shared: bool) -> Result<(), Problem> {
        let start = *cursor;
        let symbol = self.symbol(&cursor.name()?);
        cursor.expect(",")?;
        let size = self.count(cursor)?;
        let align = if cursor.eat(",") { self.alignment(cursor, false)? } else { 1 };
        let zeros = self.section_named(".bss");
        let before = std::mem::replace(&mut self.section, zeros);
        let placed = self.pad(align, &[]).and_then(|()| self.define(symbol)).and_then(|()| self.append(&[0], size));
        self.section = before;
        let attributes = self.attributes(symbol);
        (attributes.size, attributes.kind) = (size, elf::STT_OBJECT);
        if shared && attributes.binding == elf::STB_LOCAL {
            attributes.binding = elf::STB_WEAK;
        }
        placed.map(drop).map_err(|message| start.problem(message))
    }

    fn integers(&mut self, cursor: &mut Cursor, bytes: u8) -> Result<(), Problem> {
        self.each(cursor, |this, cursor| this.expression(cursor).map(|value| this.data(value, bytes)))
    }

    fn variable_integers(&mut self, cursor: &mut Cursor, signed: bool) -> Result<(), Problem> {
        self.each(cursor, |this, cursor| {
            let number = this.constant(cursor)?;
            let (number, mut bytes) = (if signed { i128::from(number) } else { i128::from(number as u64) }, Vec::new());
            for shift in (0..).step_by(7) {
                let is_last = if signed { matches!(number >> (shift + 6), 0 | -1) } else { number >> (shift + 7) == 0 };
                bytes.push((number >> shift) as u8 & 0x7f | u8::from(!is_last) << 7);
                if is_last {
                    break;
                }
            }
            Ok(this.append(&bytes, 1))
        })
    }

    fn reals<const N: usize>(
        &mut self,
        cursor: &mut Cursor,
        parse: fn(&str) -> Option<[u8; N]>,
    ) -> Result<(), Problem> {
        self.each(cursor, |this, cursor| {
            let text = cursor.rest().split(',').next().unwrap_or("").trim_end();
            let bytes = parse(text).ok_or_else(|| cursor.problem("expected a floating-point number"))?;
            cursor.advance(text.len());
            Ok(this.append(&bytes, 1))
        })
    }

    fn strings(&mut self, cursor: &mut Cursor, end: &[u8]) -> Result<(), Problem> {
        self.each(cursor, |this, cursor| Ok(this.append(&[&cursor.string()?, end].concat(), 1)))
    }

    pub(crate) fn count(&mut self, cursor: &mut Cursor) -> Result<u64, Problem> {
        let start = *cursor;
        self.constant(cursor)?.try_into().map_err(|_| start.problem("the count is negative"))
    }

    /// The next operand, unless it is left out.
    pub(crate) fn optional(&mut self, cursor: &mut Cursor) -> Result<Option<i64>, Problem> {
        (cursor.eat(",") && cursor.peek() != Some(b',')).then(|| self.constant(cursor)).transpose()
    }

    fn space(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let (start, count) = (*cursor, self.count(cursor)?);
        let byte = self.optional(cursor)?.unwrap_or(0) as u8;
        self.append(&[byte], count).map(drop).map_err(|message| start.problem(message))
    }

    /// `.fill count, size, value`. Only the low four bytes of the value count.
    fn fill(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let (start, count) = (*cursor, self.count(cursor)?);
        let size = self.optional(cursor)?.unwrap_or(1).clamp(0, 8) as usize;
        let value = u64::from(self.optional(cursor)?.unwrap_or(0) as u32).to_le_bytes();
        self.append(&value[..size], count).map(drop).map_err(|message| start.problem(message))
    }

    fn origin(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let start = *cursor;
        let target: Expr = self.expression(cursor)?;
        let value = self.value(target).map_err(|message| start.problem(message))?;
        let base = match self.label(value.plus) {
            Some((section, offset)) if section as usize == self.section => offset,
            _ => self.evaluate(target).map(|_| 0).map_err(|message| start.problem(message))?,
        };
        let gap = base.wrapping_add_signed(value.constant).checked_sub(self.current().size());
        let gap = gap.ok_or_else(|| start.problem(".org cannot move backwards"))?;
        let byte = self.optional(cursor)?.unwrap_or(0) as u8;
        self.append(&[byte], gap).map(drop).map_err(|message| start.problem(message))
    }

    /// `.reloc place, type, target`.
    fn named_relocation(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let (start, place) = (*cursor, self.expression(cursor)?);
        let place = self.value(place).map_err(|message| start.problem(message))?;
        let (section, offset) = (self.label(place.plus).filter(|_| place.minus.is_none()))
            .ok_or_else(|| start.problem("expected `.` or an earlier label"))?;
        cursor.expect(",")?;
        let (start, name) = (*cursor, cursor.word());
        let row = self.conventions.named_relocations.iter().find(|row| row.0 == name);
        let kind = row.ok_or_else(|| start.problem(format!("unknown relocation type `{name}`")))?.1;
        let value = if cursor.eat(",") { self.expression(cursor)? } else { Expr::Constant(0) };
        let (section, offset) = (section as usize, offset.wrapping_add_signed(place.constant));
        let place = Fixup { section, offset, bytes: 0, value, in_instruction: true, location: self.location };
        self.named_fixups.push((kind, place));
        Ok(())
    }

    fn alignment(&mut self, cursor: &mut Cursor, is_log2: bool) -> Result<u64, Problem> {
        let start = *cursor;
        let number = self.constant(cursor)?;
        let log2 = if is_log2 {
            Some(number)
        } else {
            (number.max(1) as u64).is_power_of_two().then(|| number.max(1).ilog2().into())
        };
        let log2 = log2.filter(|log2| number >= 0 && *log2 <= LARGEST_ALIGNMENT_LOG2);
        Ok(1 << log2.ok_or_else(|| {
            start.problem(format!("an alignment is a power of two, up to 2 to the {LARGEST_ALIGNMENT_LOG2}"))
        })?)
    }

    /// `.p2align alignment, fill, most`. Code is padded with instructions unless a fill is given.
    fn align(&mut self, cursor: &mut Cursor, is_log2: bool, fill_bytes: usize) -> Result<(), Problem> {
        let (start, align) = (*cursor, self.alignment(cursor, is_log2)?);
        let (fill, most) = (self.optional(cursor)?, self.optional(cursor)?);
        let fill = match fill {
            Some(fill) => fill.to_le_bytes()[..fill_bytes].to_vec(),
            None if self.current().is_executable() => self.conventions.filler.clone(),
            None => Vec::new(),
        };
        let section = self.current();
        section.align = section.align.max(align);
        if most.is_none_or(|most| section.size().next_multiple_of(align) - section.size() <= most as u64) {
            self.pad(align, &fill).map_err(|message| start.problem(message))?;
        }
        Ok(())
    }

    fn pad(&mut self, align: u64, fill: &[u8]) -> Result<(), String> {
        let size = self.current().size();
        self.reserve(size.next_multiple_of(align) - size).map(|()| self.current().align_to(align, fill))
    }
}

/// A float in decimal, which is rounded once, or in hexadecimal.
fn real<T: std::str::FromStr>(text: &str, narrow: fn(f64) -> T) -> Option<T> {
    let (sign, magnitude) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    match opsmith_mc::hex_float(magnitude) {
        Some((number, length)) => (length == magnitude.len()).then(|| narrow(sign * number)),
        None => text.parse().ok(),
    }
}
