//! Errors, which carry the source lines that they point at.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::Record;
use crate::store::{RecordId, Store};
use crate::syntax::{Place, Sources, Span};

/// One or more faults in a description. It displays as they would be shown to a user, source lines and all.
#[derive(Clone)]
pub struct Error {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The output of `dump` statements, which is often wanted just when a description fails.
    pub(crate) notes: Vec<String>,
}

impl Error {
    /// An error that belongs to no record. [`Record::error`] makes one that points at a record.
    pub fn new(message: impl fmt::Display) -> Error {
        Diagnostic::new(message.to_string()).into()
    }

    /// Also points at `record`, with `text` under it.
    #[must_use]
    pub fn with_label(mut self, record: Record<'_>, text: impl fmt::Display) -> Error {
        self.last().label(record.sources(), record.span(), text.to_string());
        self
    }

    /// Adds advice on the way out.
    #[must_use]
    pub fn with_help(mut self, text: impl fmt::Display) -> Error {
        self.last().help(text.to_string());
        self
    }

    /// Adds a fact that helps to understand the error.
    #[must_use]
    pub fn with_note(mut self, text: impl fmt::Display) -> Error {
        self.last().note(text.to_string());
        self
    }

    /// An error that reports the faults of both.
    #[must_use]
    pub fn join(mut self, other: Error) -> Error {
        self.diagnostics.extend(other.diagnostics);
        self.notes.extend(other.notes);
        self
    }

    /// Joins all `errors` into one, or succeeds if there are none.
    pub fn join_all(errors: impl IntoIterator<Item = Error>) -> Result<(), Error> {
        errors.into_iter().reduce(Error::join).map_or(Ok(()), Err)
    }

    /// The headline of each fault.
    pub fn messages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.message.as_str())
    }

    fn last(&mut self) -> &mut Diagnostic {
        self.diagnostics.last_mut().expect("an error has a diagnostic")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error { diagnostics: vec![diagnostic], notes: Vec::new() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.diagnostics.iter().map(|diagnostic| diagnostic.render(Level::ERROR));
        let rendered: Vec<String> = self.notes.iter().cloned().chain(errors).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

/// The same as `Display`, so that `unwrap` and a failing `main` show a readable report.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// Longer chains of includes or instantiations are cut short.
const LONGEST_CHAIN: usize = 12;

#[derive(Clone)]
pub struct Diagnostic {
    pub message: String,
    labels: Vec<Label>,
    notes: Vec<String>,
    helps: Vec<String>,
}

/// A remark on a part of one source line.
#[derive(Clone, PartialEq)]
struct Label {
    path: String,
    line_number: usize,
    line: String,
    columns: Range<usize>,
    text: String,
}

impl Label {
    fn new(sources: &Sources, place: Place, text: String) -> Label {
        let file = sources.file(place);
        let (line_number, line_start) = file.line(place.start);
        let line = file.text[line_start..].lines().next().unwrap_or("");
        let column = |offset: usize| {
            (offset.saturating_sub(line_start)..line.len()).find(|&at| line.is_char_boundary(at)).unwrap_or(line.len())
        };
        let columns = column(place.start)..column(place.end.max(place.start));
        Label { path: file.path.display().to_string(), line_number, line: line.to_string(), columns, text }
    }
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), labels: Vec::new(), notes: Vec::new(), helps: Vec::new() }
    }

    pub fn at(mut self, sources: &Sources, span: Span) -> Diagnostic {
        self.point(sources, span, "");
        self
    }

    /// Sets the place of the fault itself. This comes before any `label`.
    pub fn point(&mut self, sources: &Sources, span: Span, text: impl Into<String>) {
        self.point_in_file(sources, sources.place(span), text);
    }

    pub fn point_in_file(&mut self, sources: &Sources, place: Place, text: impl Into<String>) {
        self.labels.push(Label::new(sources, place, text.into()));
        for includer in sources.includers(place).take(LONGEST_CHAIN) {
            let file = sources.file(includer);
            self.note(format!("included from {}:{}", file.path.display(), file.line(includer.start).0));
        }
    }

    /// Points at a record's outermost `defm`, and labels the way from there to its `def`.
    pub fn at_record(mut self, sources: &Sources, store: &Store, record: RecordId) -> Diagnostic {
        let spans: Vec<Span> = store.records.spans(record).collect();
        self.point(sources, spans[0], "");
        for (depth, &span) in spans.iter().enumerate().skip(1) {
            self.label(
                sources,
                span,
                if depth + 1 == spans.len() { "made from this def" } else { "through this defm" },
            );
        }
        self
    }

    /// Remarks on another place, unless that place already has a remark.
    pub fn label(&mut self, sources: &Sources, span: Span, text: impl Into<String>) {
        if self.labels.len() > LONGEST_CHAIN {
            return;
        }
        let label = Label::new(sources, sources.place(span), text.into());
        let place = |label: &Label| (label.path.clone(), label.line_number, label.columns.start);
        match self.labels.iter_mut().find(|other| place(other) == place(&label)) {
            Some(other) if other.text.is_empty() => other.text = label.text,
            Some(_) => {}
            None => self.labels.push(label),
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    pub fn help(&mut self, text: impl Into<String>) {
        self.helps.push(text.into());
    }

    /// Offers the candidate that is spelt most like `wrong`, if any is close.
    pub fn suggest<'c>(&mut self, wrong: &str, candidates: impl IntoIterator<Item = &'c str>) -> bool {
        let tolerance = (wrong.len() / 3).clamp(usize::from(wrong.len() > 1), 4);
        let folded = wrong.to_lowercase();
        let closest = candidates
            .into_iter()
            .filter(|&candidate| {
                candidate != wrong && candidate.len().abs_diff(wrong.len()) <= tolerance && candidate.len() < 200
            })
            .map(|candidate| (strsim::osa_distance(&folded, &candidate.to_lowercase()), candidate))
            .filter(|&(distance, _)| distance <= tolerance)
            .min();
        closest.inspect(|(_, candidate)| self.help(format!("did you mean `{candidate}`?"))).is_some()
    }

    pub fn render(&self, level: Level<'_>) -> String {
        let mut group = Group::with_title(level.primary_title(self.message.as_str()));
        let excerpts = self.excerpts();
        for (index, excerpt) in excerpts.iter().enumerate() {
            let mut snippet = Snippet::source(excerpt.text.as_str()).path(excerpt.path).line_start(excerpt.first_line);
            for (position, (label, line_start)) in excerpt.labels.iter().enumerate() {
                let kind = if index + position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                let annotation = kind.span(line_start + label.columns.start..line_start + label.columns.end);
                snippet = snippet.annotation(annotation.label((!label.text.is_empty()).then_some(label.text.as_str())));
            }
            group = group.element(snippet);
        }
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(note.as_str())));
        group = group.elements(self.helps.iter().map(|help| Level::HELP.message(help.as_str())));
        Renderer::plain().render(&[group])
    }

    /// Gathers labels that follow one another on the same or neighbouring lines.
    fn excerpts(&self) -> Vec<Excerpt<'_>> {
        let mut groups: Vec<Vec<&Label>> = Vec::new();
        for label in &self.labels {
            let is_near =
                |other: &&Label| other.path == label.path && other.line_number.abs_diff(label.line_number) <= 1;
            match groups.iter_mut().find(|group| group.iter().any(is_near)) {
                Some(group) => group.push(label),
                None => groups.push(vec![label]),
            }
        }
        groups.iter().map(|group| Excerpt::new(group)).collect()
    }
}

/// Consecutive lines of a file, and their labels, each with the offset of its line in `text`.
struct Excerpt<'d> {
    path: &'d str,
    first_line: usize,
    text: String,
    labels: Vec<(&'d Label, usize)>,
}

impl<'d> Excerpt<'d> {
    fn new(labels: &[&'d Label]) -> Self {
        let lines: std::collections::BTreeMap<usize, &str> =
            labels.iter().map(|label| (label.line_number, label.line.as_str())).collect();
        let line_start = |number: usize| lines.range(..number).map(|(_, line)| line.len() + 1).sum();
        Excerpt {
            path: &labels[0].path,
            first_line: lines.keys().next().copied().unwrap_or(1),
            text: lines.values().flat_map(|&line| [line, "\n"]).collect(),
            labels: labels.iter().map(|&label| (label, line_start(label.line_number))).collect(),
        }
    }
}
