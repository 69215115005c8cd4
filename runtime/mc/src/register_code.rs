//! Registers' codes and names.

use crate::error::Problem;
use crate::spelling::push_decimal;
use crate::tables::{RegisterCodes, RegisterRow};
use crate::{Isa, Reg, RegisterFile, Subtarget};

impl Isa {
    /// The register with a name of its own that has just these units.
    pub(crate) fn named(&self, reg: Reg) -> Option<&'static RegisterRow> {
        self.registers.iter().find(|row| row.reg == reg)
    }

    /// Appends a register's name.
    #[inline(always)]
    pub fn print_register(&self, reg: Reg, out: &mut String) {
        // A copy of fixed length that is then cut short has no branch to mispredict.
        let (names, start) = (self.short_names.get(usize::from(reg.size).wrapping_sub(1)), 16 * usize::from(reg.unit));
        match names.and_then(|names| names.get(start..start + 16)) {
            Some(padded) if padded.as_bytes()[15] != b'0' => {
                let end = out.len() + usize::from(padded.as_bytes()[15] - b'0');
                out.push_str(padded);
                out.truncate(end);
            }
            _ => self.print_any_register(reg, out),
        }
    }

    #[inline(never)]
    fn print_any_register(&self, reg: Reg, out: &mut String) {
        let file = self.register_files.iter().find(|file| file.contains(reg)).filter(|file| !file.prefix.is_empty());
        let (prefix, index) = match file {
            Some(file) => (file.prefix, reg.unit - file.first),
            None => match self.named(reg) {
                Some(row) => return out.push_str(row.names[0]),
                None => ("unit", reg.unit),
            },
        };
        match prefix.as_bytes() {
            &[letter] => out.push(char::from(letter & 0x7f)),
            _ => out.push_str(prefix),
        }
        if reg.size == 1 {
            push_decimal(out, index.into());
        } else {
            out.push('[');
            push_decimal(out, index.into());
            out.push(':');
            push_decimal(out, i64::from(index) + i64::from(reg.size) - 1);
            out.push(']');
        }
    }

    /// The register that is printed with this name.
    pub fn register_named(&self, name: &str) -> Option<Reg> {
        let numbered = self.register_files.iter().filter(|file| !file.prefix.is_empty()).find_map(|file| {
            let numbers = name.strip_prefix(file.prefix)?;
            let range = numbers.strip_prefix('[').and_then(|it| it.strip_suffix(']')?.split_once(':'));
            let (first, last) = range.unwrap_or((numbers, numbers));
            let (first, last): (u16, u16) = (first.parse().ok()?, last.parse().ok().filter(|&it| it < file.count)?);
            Some(file.reg(first, (last.checked_sub(first)? + 1).try_into().ok()?))
        });
        numbered.or_else(|| self.registers.iter().find(|row| row.names.contains(&name)).map(|row| row.reg))
    }

    /// A register's name.
    pub fn register_name(&self, reg: Reg) -> String {
        let mut name = String::new();
        self.print_register(reg, &mut name);
        name
    }
}

impl Subtarget {
    /// Whether the processor has all of a register's units.
    pub fn has_register(&self, reg: Reg) -> bool {
        self.register_code(reg).is_ok()
    }

    /// How many registers of a file the processor has.
    pub fn register_count(&self, file: RegisterFile) -> u16 {
        let rows = self.isa.register_codes.iter().filter(|row| row.file == file && self.meets(row.when));
        rows.map(|row| row.count).sum()
    }

    /// A register's file and code.
    #[inline]
    pub(crate) fn register_code(&self, reg: Reg) -> Result<(RegisterFile, u16), Problem> {
        let holds = |row: &RegisterCodes| {
            reg.unit >= row.unit && u32::from(reg.unit - row.unit) + u32::from(reg.size) <= u32::from(row.count)
        };
        let [_, rows] = self.register_rows(reg.unit);
        let row = rows
            .iter()
            .find(|row| holds(row) && self.meets(row.when))
            .ok_or_else(|| Problem::NoSuchRegister(self.name()))?;
        Ok((row.file, row.code + (reg.unit - row.unit)))
    }

    /// Whether a register of `file` is a whole and aligned operand of `size` units.
    #[inline]
    pub(crate) fn is_tuple(&self, file: RegisterFile, reg: Reg, size: u8) -> Result<bool, Problem> {
        let info = self.isa.file(file);
        if info.prefix.is_empty() {
            return Ok(self.isa.named(reg).is_some_and(|row| row.any_size || reg.size == size));
        }
        if reg.size != size || size == 1 {
            return Ok(reg.size == size);
        }
        let alignment = self.alignment(file, size);
        if (reg.unit - info.first).is_multiple_of(alignment.into()) {
            Ok(true)
        } else {
            Err(Problem::Misaligned(alignment))
        }
    }

    /// The operand of `size` units that has this code, and its file.
    #[inline]
    pub(crate) fn register_with_code(&self, code: u16, size: u8) -> Option<(RegisterFile, Reg)> {
        self.plain_register(code, size).or_else(|| self.any_register_with_code(code, size))
    }

    fn any_register_with_code(&self, code: u16, size: u8) -> Option<(RegisterFile, Reg)> {
        let [rows, _] = self.register_rows(code);
        let row = rows.iter().find(|row| code.wrapping_sub(row.code) < row.count && self.meets(row.when))?;
        let unit = row.unit + (code - row.code);
        if self.isa.file(row.file).prefix.is_empty() {
            let fits = |named: &&RegisterRow| named.reg.unit == unit && (named.any_size || named.reg.size == size);
            return self.isa.registers.iter().find(fits).map(|named| (row.file, named.reg));
        }
        let reg = Reg::new(unit, size);
        let whole = reg.end() <= row.unit + row.count && self.is_tuple(row.file, reg, size).ok()?;
        whole.then_some((row.file, reg))
    }
}
