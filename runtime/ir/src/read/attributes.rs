//! Attributes of parameters, results and functions, and the groups that hold them.

use rustc_hash::FxHashMap;

use super::Reader;
use super::types::Ty;
use crate::{Attributes, Definition, Denormals, Error, Extension, Flags, Known, Result, Symbol, TrapClass, Type};

/// What the attributes of a parameter or a result say.
#[derive(Clone, Copy, Default)]
pub(super) struct ValueAttributes {
    pub align: Option<u32>,
    pub dereferenceable: u64,
    pub extension: Extension,
    pub in_register: bool,
    pub no_alias: bool,
    pub read_only: bool,
    pub write_only: bool,
    pub by_reference: Option<Ty>,
    pub by_value: Option<Ty>,
    range: Option<(Type, u64, u64)>,
}

impl ValueAttributes {
    /// What they say of the bits of a value of this type.
    pub fn known(&self, ty: Type) -> Known {
        match (self.range, self.align) {
            (Some((of, start, end)), _) if of == ty => Known::range(ty, start, end),
            (_, Some(align)) if ty.is_pointer() && !ty.is_vector() => Known::multiple_of(align.into()),
            _ => Known::NOTHING,
        }
    }
}

#[derive(Default)]
pub(super) struct Groups {
    defined: FxHashMap<u32, Attributes>,
    /// Which function names which group.
    uses: Vec<(Symbol, u32)>,
}

impl Reader<'_> {
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let at = self.cursor.offset();
        let align: u64 =
            if self.cursor.peek() == b'(' { self.cursor.enclosed_number()? } else { self.cursor.number()? };
        if !align.is_power_of_two() {
            return Err(Error::new(at, format!("an alignment must be a power of two, not {align}")));
        }
        Ok(align.min(1 << 31) as u32)
    }

    #[inline]
    pub(super) fn value_attributes(&mut self) -> Result<ValueAttributes> {
        let mut found = ValueAttributes::default();
        while matches!(self.cursor.peek(), b'a'..=b'z' | b'"') && self.value_attribute(&mut found)? {}
        Ok(found)
    }

    /// Reads one attribute, if one is next.
    fn value_attribute(&mut self, found: &mut ValueAttributes) -> Result<bool> {
        let start = self.cursor;
        if start.peek() == b'"' {
            return self.string_attribute(None).map(|()| true);
        }
        match self.cursor.word() {
            b"align" => found.align = Some(self.alignment()?),
            b"dereferenceable" => found.dereferenceable = self.cursor.enclosed_number()?,
            b"zeroext" => found.extension = Extension::Zero,
            b"signext" => found.extension = Extension::Sign,
            b"inreg" => found.in_register = true,
            b"noalias" => found.no_alias = true,
            b"readonly" | b"readnone" => found.read_only = true,
            b"writeonly" => found.write_only = true,
            word @ (b"byref" | b"byval") => {
                self.cursor.expect(b'(')?;
                *if word == b"byref" { &mut found.by_reference } else { &mut found.by_value } =
                    Some(self.sized_type()?);
                self.cursor.expect(b')')?;
            }
            b"range" => {
                self.cursor.expect(b'(')?;
                let ty = self.plain_type()?;
                let start = self.integer_literal()?[0];
                self.cursor.expect(b',')?;
                let end = self.integer_literal()?[0];
                self.cursor.expect(b')')?;
                found.range = (ty.fits_u64() && ty.is_int()).then_some((ty, start, end));
            }
            b"noundef"
            | b"nonnull"
            | b"nocapture"
            | b"captures"
            | b"immarg"
            | b"returned"
            | b"nofree"
            | b"sret"
            | b"nest"
            | b"noext"
            | b"writable"
            | b"initializes"
            | b"nofpclass"
            | b"dereferenceable_or_null"
            | b"dead_on_unwind"
            | b"dead_on_return"
            | b"allocalign"
            | b"allocptr"
            | b"alignstack"
            | b"elementtype" => {
                if self.cursor.peek() == b'(' {
                    self.cursor.skip_brackets()?;
                }
            }
            word @ (b"inalloca" | b"preallocated" | b"swiftself" | b"swifterror" | b"swiftasync") => {
                return Err(start.error(format!("the attribute {} is not supported", word.escape_ascii())));
            }
            _ => {
                self.cursor = start;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn string_attribute(&mut self, into: Option<&mut Attributes>) -> Result<()> {
        let key = self.cursor.text()?;
        let value = if self.cursor.eat(b'=') { self.cursor.text()? } else { "".into() };
        if let Some(attributes) = into {
            attributes.push(&key, &value);
        }
        Ok(())
    }

    fn word_attribute(&mut self, into: &mut Attributes) -> Result<()> {
        into.push(&String::from_utf8_lossy(self.cursor.word()), "");
        if self.cursor.peek() == b'(' {
            self.cursor.skip_brackets()?;
        } else if self.cursor.eat(b'=') {
            self.cursor.number::<u64>()?;
        }
        Ok(())
    }

    /// Reads the attributes after the parameters of a function, which is `owner`, or of a call.
    pub(super) fn function_attributes(&mut self, owner: Option<Symbol>, into: &mut Attributes) -> Result<()> {
        loop {
            match self.cursor.peek() {
                b'#' if self.cursor.peek_at(1).is_ascii_digit() => {
                    self.cursor.advance(1);
                    let group = self.cursor.number()?;
                    self.groups.uses.extend(owner.map(|owner| (owner, group)));
                }
                b'"' => self.string_attribute(Some(into))?,
                b'a'..=b'z' if is_function_attribute(self.cursor.peek_word()) => self.word_attribute(into)?,
                _ => return Ok(()),
            }
        }
    }

    /// Reads what follows `attributes`.
    pub(super) fn group(&mut self) -> Result<()> {
        self.cursor.expect(b'#')?;
        let number = self.cursor.number()?;
        self.cursor.expect(b'=')?;
        self.cursor.expect(b'{')?;
        let mut group = self.groups.defined.remove(&number).unwrap_or_default();
        while !self.cursor.eat(b'}') {
            match self.cursor.peek() {
                b'"' => self.string_attribute(Some(&mut group))?,
                b'a'..=b'z' => self.word_attribute(&mut group)?,
                _ => return Err(self.cursor.expected("an attribute or `}`")),
            }
        }
        self.groups.defined.insert(number, group);
        Ok(())
    }

    /// Gives each function the attributes of its groups, and acts on them. A group that is not defined is empty.
    pub(super) fn apply_groups(&mut self) -> Result<()> {
        self.groups.uses.sort_unstable();
        self.groups.uses.dedup();
        for (symbol, number) in std::mem::take(&mut self.groups.uses) {
            if let Definition::Function(header, _) = &mut self.module.globals[symbol.index()].definition
                && let Some(group) = self.groups.defined.get(&number)
            {
                header.attributes.append(group);
                self.count_copy(self.module[symbol].source, group.bytes())?;
            }
        }
        for global in &mut self.module.globals {
            let Definition::Function(header, Some(function)) = &mut global.definition else { continue };
            let flushes = |key| header.attributes.get(key).map(|mode| mode.split(',').any(|part| part != "ieee"));
            let flush_others = flushes("denormal-fp-math").unwrap_or(false);
            function.denormals =
                Denormals { flush_f32: flushes("denormal-fp-math-f32").unwrap_or(flush_others), flush_others };
            for class in [TrapClass::Division, TrapClass::Memory, TrapClass::Float] {
                if !header.promises(class) {
                    continue;
                }
                if !self.target.promises.contains(class) {
                    self.module.warnings.push(ignored_promise(global.source, class));
                    continue;
                }
                let operations = function.operations;
                for inst in function.insts.iter_mut().filter(|inst| operations.info(inst.op).trap == class) {
                    inst.flags |= Flags::NOTRAP;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn ignored_promise(source: u32, class: TrapClass) -> Error {
    Error::new(source, format!("this target cannot use the promise \"{}\", so it is ignored", class.promise()))
}

/// Outside a group an attribute must be told from the keyword that follows the last one.
fn is_function_attribute(word: &[u8]) -> bool {
    const PREFIXES: [&str; 7] = ["no", "alloc", "opt", "sanitize_", "ssp", "speculat", "inaccessiblemem"];
    const OTHERS: [&str; 29] = [
        "alignstack",
        "alwaysinline",
        "argmemonly",
        "builtin",
        "cold",
        "convergent",
        "coro_elide_safe",
        "coro_only_destroy_when_complete",
        "disable_sanitizer_instrumentation",
        "fn_ret_thunk_extern",
        "hot",
        "hybrid_patchable",
        "inlinehint",
        "jumptable",
        "memory",
        "minsize",
        "mustprogress",
        "naked",
        "null_pointer_is_valid",
        "presplitcoroutine",
        "readnone",
        "readonly",
        "returns_twice",
        "safestack",
        "shadowcallstack",
        "skipprofile",
        "strictfp",
        "uwtable",
        "vscale_range",
    ];
    let prefixed = PREFIXES.iter().any(|prefix| word.starts_with(prefix.as_bytes()));
    (prefixed && !matches!(word, b"notail" | b"alloca"))
        || matches!(word, b"willreturn" | b"writeonly")
        || OTHERS.iter().any(|other| word == other.as_bytes())
}
