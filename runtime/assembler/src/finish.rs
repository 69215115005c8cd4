//! Filling in what referred forwards, and writing the symbol table.

use opsmith_object::{Place, Relocation, Symbol, elf};

use crate::assembler::{Branch, Fixup, fitting};
use crate::expression::Value;
use crate::symbols::Definition;
use crate::{Assembler, Location, SymbolId};

impl Assembler {
    /// Encodes the branches. It returns whether it has found more that need lengthening.
    pub(crate) fn resolve_branches(&mut self) -> bool {
        let known = self.padded_branches.len();
        for (index, branch) in std::mem::take(&mut self.branches).iter().enumerate() {
            if self.diagnostics.is_full {
                return false;
            }
            match self.resolve_branch(branch) {
                Ok(distance) if Some(distance) == self.conventions.faulty_branch_distance => {
                    self.padded_branches.insert(index);
                }
                Ok(_) => {}
                Err(message) => self.error(branch.place.location, message),
            }
        }
        self.padded_branches.len() > known
    }

    fn resolve_branch(&mut self, Branch { inst, place }: &Branch) -> Result<i64, String> {
        let value = self.value(place.value)?;
        let Some((section, offset)) = self.label(value.plus).filter(|_| value.minus.is_none()) else {
            let name = value.plus.map_or("the target", |symbol| &self.symbols[symbol].symbol.name);
            return Err(format!("{name} is not a label of this file"));
        };
        if section as usize != place.section {
            return Err("a branch cannot leave its section".into());
        }
        let distance = (offset.wrapping_sub(place.offset) as i64).wrapping_add(value.constant);
        let mut bytes = Vec::new();
        let encoded = self
            .subtarget
            .with_branch_distance(inst, distance)
            .and_then(|inst| self.subtarget.encode(&inst, &mut bytes));
        encoded.map_err(|error| error.to_string())?;
        self.patch(place, &bytes);
        Ok(distance)
    }

    fn patch(&mut self, place: &Fixup, bytes: &[u8]) {
        self.object.sections[place.section].data[place.offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    pub(crate) fn resolve_fixups(&mut self) {
        for fixup in std::mem::take(&mut self.fixups) {
            if self.diagnostics.is_full {
                return;
            }
            if let Err(message) = self.resolve_fixup(&fixup) {
                self.error(fixup.location, message);
            }
        }
        for (kind, fixup) in std::mem::take(&mut self.named_fixups) {
            if let Err(message) = self.resolve_named_fixup(kind, &fixup) {
                self.error(fixup.location, message);
            }
        }
    }

    fn resolve_named_fixup(&mut self, kind: u32, fixup: &Fixup) -> Result<(), String> {
        let Value { constant: addend, plus, minus: None, relocation: None } = self.value(fixup.value)? else {
            return Err("a relocation takes a symbol plus a number".into());
        };
        self.check_defined(plus)?;
        let section = &mut self.object.sections[fixup.section];
        if fixup.offset >= section.data.len() as u64 {
            return Err("the relocation lies outside its section".into());
        }
        section.relocations.push(Relocation { offset: fixup.offset, symbol: plus.map(|it| it.0), kind, addend });
        Ok(())
    }

    /// No other file can define a private label.
    fn check_defined(&self, symbol: Option<SymbolId>) -> Result<(), String> {
        match symbol.map(|symbol| &self.symbols[symbol]) {
            Some(entry) if entry.is_private() && entry.definition == Definition::None => {
                Err(format!("the label {} is never defined", entry.symbol.name))
            }
            _ => Ok(()),
        }
    }

    fn resolve_fixup(&mut self, fixup: &Fixup) -> Result<(), String> {
        let Value { mut constant, plus, minus, relocation } = self.value(fixup.value)?;
        let in_this_section = |symbol| self.label(symbol).filter(|(section, _)| *section as usize == fixup.section);
        // As in LLVM, a bare symbol in an instruction stands for its distance from the literal.
        let from_place = minus.is_some() || (fixup.in_instruction && plus.is_some());
        if minus.is_some() {
            let (_, from) =
                in_this_section(minus).ok_or("only a label of this section can be subtracted from an address")?;
            constant = constant.wrapping_add(fixup.offset.wrapping_sub(from) as i64);
        }
        let is_local = |symbol: SymbolId| self.symbols[symbol].symbol.binding == elf::STB_LOCAL;
        let known = match (plus, in_this_section(plus)) {
            (None, _) if minus.is_some() => return Err("an address cannot be negated".into()),
            (None, _) => Some(constant),
            (Some(symbol), Some((_, to))) if from_place && relocation.is_none() && is_local(symbol) => {
                Some(constant.wrapping_add(to.wrapping_sub(fixup.offset) as i64))
            }
            _ => None,
        };
        if let Some(number) = known {
            self.patch(fixup, &fitting(number, fixup.bytes)?[..fixup.bytes.into()]);
            return Ok(());
        }
        self.check_defined(plus)?;
        let rows = &self.conventions.relocations;
        let row = match relocation {
            Some(index) => Some(&rows[usize::from(index)])
                .filter(|row| row.bytes == fixup.bytes && (row.from_place || minus.is_none())),
            None => rows.iter().find(|row| row.plain && row.bytes == fixup.bytes && row.from_place == from_place),
        };
        let kind = row.ok_or_else(|| format!("no relocation puts this into {} bytes", fixup.bytes))?.kind;
        let relocation =
            Relocation { offset: fixup.offset, symbol: plus.map(|symbol| symbol.0), kind, addend: constant };
        self.object.sections[fixup.section].relocations.push(relocation);
        Ok(())
    }

    /// Moves the symbols into the object, less the private ones that no relocation needs.
    pub(crate) fn write_symbols(&mut self) {
        let mut needed = vec![false; self.symbols.entries.len()];
        let relocations = self.object.sections.iter().flat_map(|section| &section.relocations);
        relocations.filter_map(|relocation| relocation.symbol).for_each(|symbol| needed[symbol as usize] = true);
        let mut indices = vec![None; needed.len()];
        for (index, needed) in needed.into_iter().enumerate() {
            let entry = &self.symbols.entries[index];
            let is_mere_mention = entry.definition == Definition::None && entry.symbol.binding == elf::STB_LOCAL;
            if needed || !(entry.is_private() || is_mere_mention) {
                match self.final_symbol(SymbolId(index as u32)) {
                    Ok(symbol) => {
                        indices[index] = Some(self.object.symbols.len() as u32);
                        self.object.symbols.push(symbol);
                    }
                    Err((location, message)) => self.error(location, message),
                }
            }
        }
        for section in &mut self.object.sections {
            section.relocations.sort_by_key(|relocation| relocation.offset);
            section
                .relocations
                .iter_mut()
                .for_each(|it| it.symbol = it.symbol.and_then(|symbol| indices[symbol as usize]));
        }
    }

    fn final_symbol(&self, id: SymbolId) -> Result<Symbol, (Location, String)> {
        let entry = &self.symbols[id];
        let mut symbol = entry.symbol.clone();
        if let Some((size, location)) = entry.size {
            symbol.size = self.evaluate(size).map_err(|message| (location, message))? as u64;
        }
        let value = match entry.definition {
            Definition::Alias(value) => {
                self.value(value).map_err(|message| (self.location, format!("in `{}`: {message}", symbol.name)))?
            }
            _ => Value { plus: Some(id), ..Value::default() },
        };
        match (value.plus, self.label(value.plus)) {
            (None, _) => (symbol.place, symbol.value) = (Place::Absolute, value.constant as u64),
            (_, Some((section, offset))) => {
                (symbol.place, symbol.value) = (Place::Section(section), offset.wrapping_add_signed(value.constant));
            }
            (Some(_), None) if symbol.binding == elf::STB_LOCAL => {
                symbol.binding =
                    if entry.has_weak_alias && !entry.is_mentioned { elf::STB_WEAK } else { elf::STB_GLOBAL };
            }
            (Some(_), None) => {}
        }
        Ok(symbol)
    }
}
