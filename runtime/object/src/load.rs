//! Placing an object in memory, as a loader would.

use crate::{Error, Object, RelocationRule};

/// Every section ends within this distance of the base.
const LONGEST_SPAN: u64 = 1 << 32;
/// Left between the sections of a relocatable object, so that an overrun meets no other section.
const GAP: u64 = 4096;

impl Object {
    /// Gives the loaded sections addresses from `base` on, fills in zeros and applies the relocations.
    ///
    /// The sections of a shared object keep their distances.
    pub fn load(&mut self, base: u64, rules: &[RelocationRule]) -> Result<(), Error> {
        let linked = self.sections.iter().any(|section| section.is_loaded() && section.address != 0);
        self.check_size(|section| if section.is_loaded() { section.size() } else { 0 })?;
        self.build_got(rules)?;
        let mut end = 0u64;
        for section in self.sections.iter_mut().filter(|section| section.is_loaded()) {
            let too_large = || Error::OutOfRange(section.name.clone());
            let start = if linked { Some(section.address) } else { end.checked_next_multiple_of(section.align.max(1)) };
            let start = start.ok_or_else(too_large)?;
            end = start.checked_add(section.size()).filter(|&end| end <= LONGEST_SPAN).ok_or_else(too_large)? + GAP;
            section.address = base.checked_add(start).ok_or_else(too_large)?;
            if section.zeros != 0 {
                section.data = vec![0; std::mem::take(&mut section.zeros) as usize];
            }
        }
        for section in 0..self.sections.len() {
            if self.sections[section].is_loaded() {
                for relocation in std::mem::take(&mut self.sections[section].relocations) {
                    self.apply(section, &relocation, RelocationRule::find(rules, relocation.kind)?, base)?;
                }
            }
        }
        Ok(())
    }
}
