//! The records that a description evaluates to.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;

use crate::error::Diagnostic;
use crate::output::{json, text};
use crate::store::{OriginId, RecordId, Store};
use crate::syntax::{Sources, Span};
use crate::{Error, FromRecord, FromValue, Value};

/// All the classes and defs of a description. It displays as `llvm-tblgen --print-records` prints it.
pub struct Records {
    pub(crate) store: Store,
    pub(crate) sources: Sources,
    pub(crate) notes: Vec<String>,
}

impl Records {
    pub(crate) fn record(&self, id: RecordId) -> Record<'_> {
        Record { records: self, id }
    }

    fn class(&self, name: &str) -> Option<RecordId> {
        self.store.find_class(self.store.find_name(name)?)
    }

    /// Every def, in order of definition.
    pub fn defs(&self) -> impl ExactSizeIterator<Item = Record<'_>> + DoubleEndedIterator + Clone {
        self.store.records.defs.iter().map(|&id| self.record(id))
    }

    /// The defs that derive from `class`, in order of definition. There are none if there is no such class.
    pub fn defs_of<'a>(&'a self, class: &str) -> impl DoubleEndedIterator<Item = Record<'a>> + Clone + use<'a> {
        let class = self.class(class);
        self.defs().filter(move |def| class.is_some_and(|class| def.derives_from(class)))
    }

    /// The def called `name`.
    pub fn def(&self, name: &str) -> Option<Record<'_>> {
        Some(self.record(self.store.find_def(self.store.find_name(name)?)?))
    }

    /// Whether the description has a class called `name`.
    pub fn has_class(&self, name: &str) -> bool {
        self.class(name).is_some()
    }

    /// Reads every def of `class` as a `T`, and reports all that fail together. A missing class is an error.
    pub fn all<'a, T: FromRecord<'a>>(&'a self, class: &str) -> Result<Vec<T>, Error> {
        if !self.has_class(class) {
            let mut diagnostic = Diagnostic::new(format!("there is no class `{class}`"));
            diagnostic.suggest(class, self.store.records.class_names.keys().map(|&name| self.store.text(name)));
            return Err(diagnostic.into());
        }
        let (mut items, mut errors) = (Vec::new(), Vec::new());
        for def in self.defs_of(class) {
            match T::from_record(def) {
                Ok(item) => items.push(item),
                Err(error) => errors.push(error),
            }
            if errors.len() == crate::limits::ERRORS {
                break;
            }
        }
        Error::join_all(errors).map(|()| items)
    }

    /// The files that were read from disk, each once. A build script asks to be rerun when these change.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.files.iter().filter(|file| file.is_on_disk).map(|file| file.path.as_path())
    }

    /// The output of `dump` statements, and warnings, rendered for the user.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Writes the defs as `llvm-tblgen --dump-json` does. Give it a buffered writer.
    pub fn write_json(&self, mut output: impl std::io::Write) -> std::io::Result<()> {
        json::write(self, &mut output)
    }
}

impl fmt::Display for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::write_all(&self.store, f)
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.defs()).finish()
    }
}

/// A def. It displays as its name.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) records: &'a Records,
    pub(crate) id: RecordId,
}

impl<'a> Record<'a> {
    pub(crate) fn store(self) -> &'a Store {
        &self.records.store
    }

    pub(crate) fn sources(self) -> &'a Sources {
        &self.records.sources
    }

    pub(crate) fn span(self) -> Span {
        self.store().records.origin(self.store().records[self.id].origin).span
    }

    fn derives_from(self, class: RecordId) -> bool {
        self.store().derives_from(self.store().record_type(self.id), class)
    }

    /// The def's name, which is `anonymous_N` if it was given none.
    pub fn name(self) -> &'a str {
        self.store().text(self.store().records[self.id].name)
    }

    /// Whether this is a `def` with no name, or an instance such as `Class<1>`.
    pub fn is_anonymous(self) -> bool {
        self.store().records[self.id].is_anonymous
    }

    /// Whether the def derives from `class`, directly or not.
    pub fn is_a(self, class: &str) -> bool {
        self.records.class(class).is_some_and(|class| self.derives_from(class))
    }

    /// The names of the classes that the def derives from, each after its own superclasses.
    pub fn classes(self) -> impl Iterator<Item = &'a str> {
        self.store().superclasses(self.id).map(move |class| self.records.record(class).name())
    }

    /// The value of `field`, if the def has such a field.
    pub fn value(self, field: &str) -> Option<Value<'a>> {
        let slot = self.store().find_slot(self.id, self.store().find_name(field)?)?;
        Some(Value::of_field(self, slot))
    }

    /// The declared type of `field` as TableGen spells it, such as `list<bits<8>>`, if the def has such a field.
    pub fn type_of(self, field: &str) -> Option<String> {
        let store = self.store();
        let slot = store.find_slot(self.id, store.find_name(field)?)?;
        let mut text = String::new();
        crate::output::text::write_type(store, store.fields(self.id)[slot].ty, &mut text).ok().map(|()| text)
    }

    /// Reads `field` as a `T`. The error points at the def.
    pub fn get<T: FromValue<'a>>(self, field: &str) -> Result<T, Error> {
        self.value(field).ok_or_else(|| self.no_such_field(field))?.to()
    }

    fn no_such_field(self, field: &str) -> Error {
        let mut error = self.error(format_args!("`{self}` has no field `{field}`"));
        error.diagnostics[0].suggest(field, self.fields().map(|(name, _)| name));
        error
    }

    /// The names and values of the fields, in order of declaration.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'a str, Value<'a>)> + DoubleEndedIterator + Clone {
        let fields = self.store().fields(self.id).iter().enumerate();
        fields.map(move |(slot, field)| (self.store().text(field.name), Value::of_field(self, slot)))
    }

    /// Where the def was made: its outermost `defm` if a multiclass made it, or else its `def`.
    pub fn location(self) -> Location<'a> {
        Location { records: self.records, origin: self.store().records[self.id].origin }
    }

    /// An error that points at the def, and at the chain of `defm`s that made it.
    pub fn error(self, message: impl fmt::Display) -> Error {
        Diagnostic::new(message.to_string()).at_record(self.sources(), self.store(), self.id).into()
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.records, other.records)
    }
}

impl Eq for Record<'_> {}

impl Hash for Record<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The place of a `def` or a `defm`. It displays as `file:line`.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    records: &'a Records,
    origin: OriginId,
}

impl<'a> Location<'a> {
    fn file_and_line(self) -> (&'a Path, usize) {
        self.records.sources.line_of(self.records.store.records.origin(self.origin).span.start)
    }

    /// The path by which the file was opened.
    pub fn file(self) -> &'a Path {
        self.file_and_line().0
    }

    /// The line, counted from 1.
    pub fn line(self) -> usize {
        self.file_and_line().1
    }

    /// This place, then the `defm`s within the multiclasses that it expands, and last the `def`.
    pub fn chain(self) -> impl Iterator<Item = Location<'a>> {
        std::iter::successors(Some(self), |outer| {
            Some(Location { origin: outer.records.store.records.origin(outer.origin).inner?, ..*outer })
        })
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, line) = self.file_and_line();
        write!(f, "{}:{line}", file.display())
    }
}

impl fmt::Debug for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
