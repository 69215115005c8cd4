//! Reading statements, and the directives that decide which are read: macros, repeats and includes.

use std::rc::Rc;

use opsmith_mc::Subtarget;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::conditions::Conditions;
use crate::limits::{DEPTH, EXPANDED_LINES, EXPANSION, INCLUDED_BYTES};
use crate::macros::{self, Binding, Macro};
use crate::sections::{MOST_SUBSECTIONS, Starts};
use crate::source::Lines;
use crate::symbols::Definition;
use crate::{Assembled, Assembler, Conventions, Cursor, Dialect, Expr, Location, Options, Problem};

/// After this many errors in one expansion the rest of it is dropped, since they would only repeat.
const ERRORS_IN_EXPANSION: usize = 20;
const TOO_MUCH: &str = "macros, repeats or includes nest too deeply, or expand to too much";

/// Assembles a file. `dialect` makes the state of the target's own directives.
pub fn assemble<D: Dialect>(
    subtarget: &Subtarget,
    conventions: &Conventions,
    dialect: impl Fn(&mut Assembler) -> D,
    source: &str,
    options: &Options,
) -> Assembled {
    let (mut padded_branches, mut starts, mut moves) = (FxHashSet::default(), Starts::new(), 0);
    loop {
        let mut assembler = Assembler::new(subtarget, conventions);
        (assembler.padded_branches, assembler.sections.starts) = (padded_branches, starts);
        let mut dialect = dialect(&mut assembler);
        for (name, value) in options.symbols {
            let symbol = assembler.symbol(name);
            assembler.symbols[symbol].definition = Definition::Alias(Expr::Constant(*value));
        }
        let mut reader = Reader {
            assembler,
            dialect: &mut dialect,
            options,
            listing: String::new(),
            printed: String::new(),
            macros: FxHashMap::default(),
            macro_uses: 0,
            depth: 0,
            expanded: 0,
            expanded_lines: 0,
            included_bytes: 0,
            errors_before_expansion: 0,
            exit: None,
        };
        reader.file(options.file_name, source);
        let Reader { mut assembler, listing, printed, exit, .. } = reader;
        if exit == Some(Exit::Limit) {
            return Assembled { object: assembler.object, listing, printed, diagnostics: assembler.diagnostics.list };
        }
        // Moving a subsection or lengthening a branch moves what follows, so the file is read again.
        let failure = match assembler.join_subsections() {
            Ok(true) if !assembler.resolve_branches() => None,
            Ok(false) if moves > MOST_SUBSECTIONS => Some("the subsections' sizes depend on their places".into()),
            Ok(is_settled) => {
                moves = if is_settled { 0 } else { moves + 1 };
                (padded_branches, starts) = (assembler.padded_branches, assembler.sections.starts);
                continue;
            }
            Err(message) => Some(message),
        };
        if let Some(message) = failure {
            assembler.error(assembler.location, message);
        } else {
            assembler.resolve_fixups();
            dialect.finish(&mut assembler);
            assembler.write_symbols();
        }
        return Assembled { object: assembler.object, listing, printed, diagnostics: assembler.diagnostics.list };
    }
}

/// Why the remaining statements are passed over.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Macro,
    Expansion,
    File,
    /// The file is past a limit, so what is left undefined is not worth reporting.
    Limit,
}

struct Reader<'a> {
    assembler: Assembler,
    dialect: &'a mut dyn Dialect,
    options: &'a Options<'a>,
    listing: String,
    printed: String,
    macros: FxHashMap<String, Rc<Macro>>,
    macro_uses: u64,
    depth: u32,
    expanded: usize,
    expanded_lines: usize,
    included_bytes: u64,
    errors_before_expansion: usize,
    exit: Option<Exit>,
}

impl Reader<'_> {
    fn file(&mut self, name: &str, text: &str) {
        self.assembler.files.push(name.to_owned());
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        self.statements(text, Some(Location { file: self.assembler.files.len() as u32 - 1, line: 0 }));
    }

    /// Reads text whose first line follows `start`, or that has no lines of its own in any file.
    fn statements(&mut self, text: &str, start: Option<Location>) {
        let mut lines = Lines::new(text, self.assembler.conventions.comment);
        let mut conditions = Conditions::default();
        while self.exit.is_none()
            && let Some(line) = lines.next()
        {
            if let Some(start) = start {
                self.assembler.location = Location { line: start.line + lines.number, ..start };
            }
            let location = self.assembler.location;
            if !line.is_empty() {
                let outcome = self.statement(Cursor::new(&line), &mut lines, &mut conditions, start.is_some());
                if let Err(problem) = self.check_room().and(outcome) {
                    self.report(location, &line, problem);
                }
                if self.assembler.diagnostics.is_full {
                    self.exit = Some(Exit::Limit);
                }
            }
        }
        if let (Some(start), Some(line), None) = (start, lines.open_comment(), self.exit) {
            self.assembler.error(Location { line: start.line + line, ..start }, "this comment has no end");
        }
        if let Some(location) = conditions.unclosed().filter(|_| self.exit.is_none()) {
            self.assembler.error(location, "this .if has no .endif");
        }
    }

    /// Ends the reading if the last statement took the file past a limit.
    fn check_room(&mut self) -> Result<(), Problem> {
        if self.exit == Some(Exit::Limit) {
            return Ok(());
        }
        self.assembler.check_room().map_err(|message| self.stop(Problem { at: 0, message }))
    }

    fn stop(&mut self, problem: Problem) -> Problem {
        self.exit = Some(Exit::Limit);
        problem
    }

    fn report(&mut self, location: Location, line: &str, problem: Problem) {
        self.assembler.report(location, line, problem, false);
        let errors = self.assembler.diagnostics.list.len() - self.errors_before_expansion;
        if self.depth > 0 && errors >= ERRORS_IN_EXPANSION && self.exit.is_none() {
            self.assembler
                .error(location, "too many errors, so the rest of this macro, repeat or include is passed over");
            self.exit = Some(Exit::Expansion);
        }
    }

    fn statement(
        &mut self,
        mut cursor: Cursor,
        lines: &mut Lines,
        conditions: &mut Conditions,
        located: bool,
    ) -> Result<(), Problem> {
        loop {
            let start = cursor;
            let word = cursor.word();
            let is_directive = word.starts_with('.') && cursor.peek() != Some(b':');
            if is_directive
                && let Some(done) = conditions.directive(&mut self.assembler, &word.to_ascii_lowercase(), &mut cursor)
            {
                return done.and_then(|()| cursor.end());
            }
            if conditions.is_skipping() {
                return Ok(());
            }
            if self.dialect.in_block() {
                cursor = start;
                self.list("", cursor.line());
                return self.dialect.block_line(&mut self.assembler, &mut cursor).and_then(|()| cursor.end());
            }
            let name = if word.is_empty() {
                cursor.name().map_err(|_| start.problem("expected a statement"))?
            } else {
                word.into()
            };
            if cursor.eat(":") {
                let symbols = &mut self.assembler.symbols;
                let symbol =
                    if let Ok(number) = word.parse() { symbols.define_numbered(number) } else { symbols.named(&name) };
                self.assembler
                    .define(symbol)
                    .and(self.assembler.check_room())
                    .map_err(|message| start.problem(message))?;
                self.list("", start.rest()[..cursor.at - start.at].trim_end());
                if cursor.is_at_end() {
                    return Ok(());
                }
                continue;
            }
            if cursor.eat("=") {
                self.assign(&name, &start, &mut cursor)?;
                self.list("", start.rest());
            } else if let Some(definition) = self.macros.get(word).cloned() {
                self.use_macro(&definition, &mut cursor)?;
            } else if let Some(text) = self.dialect.expand(&mut self.assembler, word, cursor)? {
                // A line of the file itself is paid for by the file's size.
                if self.depth > 0 {
                    self.charge(&start, &text)?;
                }
                return self.nested(&start, |this| {
                    this.statements(&text, None);
                    Ok(())
                });
            } else if is_directive {
                self.directive(&word.to_ascii_lowercase(), &start, &mut cursor, lines, located)?;
            } else {
                let listing = self.options.list.then_some((&mut self.listing, self.options.show_encoding));
                return self.assembler.instruction(&start, listing);
            }
            return cursor.end();
        }
    }

    /// Sets the symbol that was named at `start` to the expression at the cursor.
    fn assign(&mut self, name: &str, start: &Cursor, cursor: &mut Cursor) -> Result<(), Problem> {
        let (value, symbol) = (self.assembler.expression(cursor)?, self.assembler.symbol(name));
        let assigned = self.assembler.assign(symbol, value);
        let assigned = assigned.and_then(|()| self.dialect.assigned(&mut self.assembler, symbol, value));
        assigned.map_err(|message| start.problem(message))
    }

    fn list(&mut self, indent: &str, text: &str) {
        if self.options.list {
            self.listing.extend([indent, text, "\n"]);
        }
    }

    fn directive(
        &mut self,
        name: &str,
        start: &Cursor,
        cursor: &mut Cursor,
        lines: &mut Lines,
        located: bool,
    ) -> Result<(), Problem> {
        match name {
            ".set" | ".equ" | ".equiv" => {
                let (place, symbol) = (*cursor, cursor.name()?);
                cursor.expect(",")?;
                let known = self.assembler.symbols.find(&symbol);
                if name == ".equiv" && known.is_some_and(|known| self.assembler.is_defined(known)) {
                    return Err(place.problem("the symbol is already defined"));
                }
                self.assign(&symbol, &place, cursor)?;
                self.list("\t", start.rest());
            }
            ".altmacro" | ".noaltmacro" => self.assembler.alternate_macros = name == ".altmacro",
            ".print" => self.printed.extend([&cursor.text()?, "\n"]),
            ".macro" => {
                let body = body(lines, &[".macro"], &[".endm", ".endmacro"])
                    .ok_or_else(|| start.problem("this .macro has no .endm"))?;
                let name = cursor.name()?.into_owned();
                let definition = Rc::new(Macro { parameters: macros::parameters(cursor)?, body, ..Macro::default() });
                if self.macros.insert(name, definition).is_some() {
                    return Err(start.problem("the macro is already defined"));
                }
            }
            ".purgem" => {
                drop(self.macros.remove(&*cursor.name()?).ok_or_else(|| start.problem("there is no such macro"))?)
            }
            ".rept" | ".rep" | ".irp" | ".irpc" => {
                let body = body(lines, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"]);
                self.repeat(
                    name,
                    &body.ok_or_else(|| start.problem(format!("this {name} has no .endr")))?,
                    cursor,
                    located,
                )?;
            }
            ".endm" | ".endmacro" | ".endr" => return Err(start.problem(format!("{name} has nothing to end"))),
            ".exitm" if self.depth == 0 => return Err(start.problem(".exitm is not inside a macro")),
            ".exitm" => self.exit = Some(Exit::Macro),
            ".end" => self.exit = Some(Exit::File),
            ".include" => {
                let (path, bytes) = self.included(cursor)?;
                let text = str::from_utf8(&bytes).map_err(|_| start.problem(format!("{path} is not UTF-8")))?;
                self.nested(start, |this| this.charge(start, text).map(|()| this.file(&path, text)))?;
            }
            ".incbin" => {
                let (_, bytes) = self.included(cursor)?;
                self.included_bytes += bytes.len() as u64;
                if self.included_bytes > INCLUDED_BYTES {
                    return Err(
                        self.stop(start.problem(format!(".incbin reads more than {INCLUDED_BYTES} bytes in all")))
                    );
                }
                let (skip, count) = (self.assembler.optional(cursor)?, self.assembler.optional(cursor)?);
                let rest = usize::try_from(skip.unwrap_or(0)).ok().and_then(|skip| bytes.get(skip..));
                let rest = rest.ok_or_else(|| start.problem("the file has no such offset"))?;
                let count = count.map_or(rest.len(), |count| (count.max(0) as usize).min(rest.len()));
                self.assembler.append(&rest[..count], 1).map_err(|message| start.problem(message))?;
                self.list("\t", start.rest());
            }
            ".error" | ".err" | ".warning" => {
                let problem =
                    start.problem(if cursor.is_at_end() { format!("{name} was reached") } else { cursor.text()? });
                self.assembler.report(self.assembler.location, start.line(), problem, name == ".warning");
            }
            _ => {
                let done = self.assembler.directive(name, cursor);
                let done = done.or_else(|| self.dialect.directive(&mut self.assembler, name, cursor));
                done.ok_or_else(|| start.problem(format!("unknown directive {name}")))??;
                self.list("\t", start.rest());
            }
        }
        Ok(())
    }

    fn included(&self, cursor: &mut Cursor) -> Result<(String, Vec<u8>), Problem> {
        let (start, path) = (*cursor, cursor.text()?);
        let bytes =
            (self.options.include)(&path).map_err(|error| start.problem(format!("cannot read `{path}`: {error}")))?;
        Ok((path, bytes))
    }

    /// Counts text that a macro, a repeat or an include stands for.
    fn charge(&mut self, cursor: &Cursor, text: &str) -> Result<(), Problem> {
        self.expanded += text.len();
        let ends = |end| memchr::memchr_iter(end, text.as_bytes()).count();
        self.expanded_lines += ends(b'\n').max(ends(b'\r')).max(1);
        if self.expanded > EXPANSION || self.expanded_lines > EXPANDED_LINES {
            return Err(self.stop(cursor.problem(TOO_MUCH)));
        }
        Ok(())
    }

    /// Reads a body with its parameters replaced.
    fn expand(
        &mut self,
        cursor: &Cursor,
        body: &str,
        bindings: &[Binding],
        start: Option<Location>,
    ) -> Result<(), Problem> {
        let text = macros::substitute(body, bindings, self.assembler.alternate_macros, EXPANSION - self.expanded);
        // Parameters that stand for nothing take time too.
        self.expanded += body.len().saturating_sub(text.len());
        self.charge(cursor, &text).map(|()| self.statements(&text, start))
    }

    /// Reads text from within a statement.
    fn nested(&mut self, cursor: &Cursor, read: impl FnOnce(&mut Self) -> Result<(), Problem>) -> Result<(), Problem> {
        if self.depth >= DEPTH {
            self.exit = Some(Exit::Expansion);
            return Err(cursor.problem(TOO_MUCH));
        }
        if self.depth == 0 {
            self.errors_before_expansion = self.assembler.diagnostics.list.len();
        }
        let location = self.assembler.location;
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        self.assembler.location = location;
        self.exit = self.exit.filter(|&exit| self.depth > 0 || matches!(exit, Exit::File | Exit::Limit));
        outcome
    }

    fn use_macro(&mut self, definition: &Macro, cursor: &mut Cursor) -> Result<(), Problem> {
        let (start, mut arguments) = (*cursor, *cursor);
        let mut bindings = definition.bind(&mut self.assembler, &mut arguments)?;
        let own_uses = definition.uses.replace(definition.uses.get() + 1);
        bindings.extend([("@", self.macro_uses.to_string().into()), ("+", own_uses.to_string().into())]);
        cursor.take_rest();
        self.macro_uses += 1;
        self.nested(&start, |this| this.expand(&start, &definition.body, &bindings, None))?;
        self.exit = self.exit.filter(|&exit| exit != Exit::Macro);
        Ok(())
    }

    fn repeat(&mut self, name: &str, body: &str, cursor: &mut Cursor, located: bool) -> Result<(), Problem> {
        let (start, location) = (*cursor, located.then_some(self.assembler.location));
        let (mut parameter, mut values) = ("", Vec::new());
        let count = if name.starts_with(".irp") {
            parameter = cursor.word();
            cursor.expect(",")?;
            while !cursor.is_at_end() && values.len() <= EXPANDED_LINES {
                let value = macros::value(&mut self.assembler, cursor)?;
                if name == ".irpc" {
                    values.extend(value.chars().take(EXPANDED_LINES + 1).map(|character| character.to_string().into()));
                } else {
                    values.push(value);
                }
            }
            values.len().max(1)
        } else {
            self.assembler.count(cursor)? as usize
        };
        if count > EXPANDED_LINES {
            return Err(self.stop(start.problem(TOO_MUCH)));
        }
        self.nested(&start, |this| {
            for index in 0..count {
                if this.exit.is_some() {
                    break;
                }
                let value = values.get(index).cloned().unwrap_or_default();
                let bindings = [("+", index.to_string().into()), (parameter, value)];
                let bindings = &bindings[..if parameter.is_empty() { 1 } else { 2 }];
                this.expand(&start, body, bindings, location)?;
            }
            Ok(())
        })
    }
}

/// The lines up to the one of `ends` that matches, where each of `starts` nests.
fn body(lines: &mut Lines, starts: &[&str], ends: &[&str]) -> Option<String> {
    let (mut body, mut depth) = (String::new(), 0usize);
    for line in lines {
        let word = Cursor::new(&line).word();
        let is_among = |words: &[&str]| words.iter().any(|own| own.eq_ignore_ascii_case(word));
        if is_among(ends) && depth == 0 {
            return Some(body);
        }
        depth = depth + usize::from(is_among(starts)) - usize::from(is_among(ends));
        body.extend([&line, "\n"]);
    }
    None
}
