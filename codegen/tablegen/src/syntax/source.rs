//! The files that were read, and the way back from preprocessed text to their lines.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::token_length;

/// A range of the preprocessed text. An empty one stands for the token that starts there.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn at(start: u32) -> Span {
        Span { start, end: start }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct File {
    pub path: PathBuf,
    pub text: Arc<str>,
    pub is_on_disk: bool,
    line_starts: OnceLock<Vec<u32>>,
}

impl File {
    pub fn new(path: PathBuf, text: Arc<str>, is_on_disk: bool) -> File {
        File { path, text, is_on_disk, line_starts: OnceLock::new() }
    }

    /// The number of the line that holds `offset`, from 1, and the offset of its start.
    pub fn line(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter().chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line, starts[line - 1] as usize)
    }
}

/// One reading of a file.
pub struct Inclusion {
    pub file: usize,
    pub included_at: Option<Place>,
}

/// A range of a file, and the reading of the file that it belongs to.
#[derive(Clone, Copy)]
pub struct Place {
    pub inclusion: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Default)]
pub struct Sources {
    pub files: Vec<File>,
    pub inclusions: Vec<Inclusion>,
    /// From each offset of the preprocessed text on, which inclusion it comes from.
    pub(super) runs: Vec<(u32, u32)>,
    /// From each offset of the preprocessed text on, the offset in the file that it was copied from.
    pub(super) pieces: Vec<(u32, u32)>,
}

fn entry_for(entries: &[(u32, u32)], offset: u32) -> (u32, u32) {
    entries.get(entries.partition_point(|entry| entry.0 <= offset).wrapping_sub(1)).copied().unwrap_or((0, 0))
}

impl Sources {
    pub fn file(&self, place: Place) -> &File {
        &self.files[self.inclusions[place.inclusion].file]
    }

    fn locate(&self, offset: u32) -> (usize, usize) {
        let (copied_to, copied_from) = entry_for(&self.pieces, offset);
        (entry_for(&self.runs, offset).1 as usize, (copied_from + offset - copied_to) as usize)
    }

    pub fn place(&self, span: Span) -> Place {
        let (inclusion, start) = self.locate(span.start);
        let text = &self.files[self.inclusions[inclusion].file].text;
        let end = match self.locate(span.end.saturating_sub(1)) {
            (same, last) if same == inclusion && span.end > span.start => last + 1,
            _ => start + token_length(text.get(start..).unwrap_or("")),
        };
        Place { inclusion, start: start.min(text.len()), end: end.min(text.len()) }
    }

    /// The file and the line of an offset of the preprocessed text.
    pub fn line_of(&self, offset: u32) -> (&std::path::Path, usize) {
        let (inclusion, offset) = self.locate(offset);
        let file = &self.files[self.inclusions[inclusion].file];
        (&file.path, file.line(offset).0)
    }

    /// The `include`s that led to a place, innermost first.
    pub fn includers(&self, place: Place) -> impl Iterator<Item = Place> + '_ {
        std::iter::successors(Some(place), |place| self.inclusions[place.inclusion].included_at).skip(1)
    }
}
