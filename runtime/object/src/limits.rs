//! Bounds on what is loaded and written, so that a damaged size cannot exhaust memory. docs/limits.md states them.

use crate::{Error, Object, Section};

/// Bytes of the sections that are loaded, or that are written to a file, with their padding.
const LARGEST_IMAGE: u64 = 512 << 20;
/// Bytes of zeros that a file may ask for. It keeps sums of addresses far from overflowing.
pub const MOST_ZEROS: u64 = 1 << 48;
/// How many sections an object may have. With a relocation table for each, their numbers still fit a symbol's `st_shndx`.
pub const MOST_SECTIONS: usize = 32_000;

impl Object {
    /// `bytes` says how much of the image a section takes.
    pub(crate) fn check_size(&self, bytes: impl Fn(&Section) -> u64) -> Result<(), Error> {
        let total = self.sections.iter().map(bytes).fold(0, u64::saturating_add);
        Err(Error::Limit(match () {
            _ if total > LARGEST_IMAGE => format!("the sections take more than {} MiB", LARGEST_IMAGE >> 20),
            _ if self.sections.len() > MOST_SECTIONS => format!("there are more than {MOST_SECTIONS} sections"),
            _ => return Ok(()),
        }))
    }

    /// `padding` says how much of the file aligning a section may take.
    pub(crate) fn check_writable(&self, padding: impl Fn(&Section) -> u64) -> Result<(), Error> {
        self.check_size(|section| padding(section).saturating_add(section.data.len() as u64))?;
        if let Some(section) = self.sections.iter().find(|section| section.zeros > MOST_ZEROS) {
            return Err(Error::OutOfRange(section.name.clone()));
        }
        let mut names = self.sections.iter().map(|it| &it.name).chain(self.symbols.iter().map(|it| &it.name));
        match names.find(|name| name.contains('\0')) {
            Some(name) => Err(Error::Limit(format!("the name {name:?} has a zero byte, which ELF cannot hold"))),
            None => Ok(()),
        }
    }
}
