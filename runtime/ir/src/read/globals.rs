//! What stands at the top level of a module: variables, the headers of functions, and the rest.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Reader;
use super::attributes::ValueAttributes;
use super::cursor::Name;
use super::intrinsics::Intrinsic;
use super::types::Ty;
use crate::{
    Definition, Error, Global, Header, Initializer, Linkage, Param, Result, Symbol, Type, Variable, Visibility,
};

#[derive(Clone, Default)]
pub(super) struct SymbolState {
    defined: bool,
    /// The type of its address, by its definition or its first use.
    pointer: Option<Type>,
    /// What calling it means, once that has been looked up.
    pub intrinsic: Option<Intrinsic>,
}

#[derive(Default)]
pub(super) struct Symbols<'a> {
    ids: FxHashMap<Cow<'a, [u8]>, Symbol>,
    pub states: Vec<SymbolState>,
    /// What each alias names.
    pub aliases: FxHashMap<Symbol, Symbol>,
}

/// A parameter as it was written.
pub(super) struct Parameter<'a> {
    pub ty: Ty,
    pub attributes: ValueAttributes,
    pub name: Option<Name<'a>>,
}

impl<'a> Reader<'a> {
    pub(super) fn entity(&mut self) -> Result<()> {
        let start = self.cursor;
        match start.peek() {
            b'@' => return self.variable(),
            b'%' => return self.type_definition(),
            b'!' => return self.metadata_definition(),
            b'$' => {
                self.cursor.spelt_name(1)?;
                self.cursor.expect(b'=')?;
                self.cursor.expect_word("comdat")?;
                self.cursor.word();
                return Ok(());
            }
            _ => {}
        }
        match self.cursor.word() {
            b"define" => self.function(true)?,
            b"declare" => self.function(false)?,
            b"attributes" => self.group()?,
            b"source_filename" => self.module.source_name = Some(self.assigned_text()?),
            b"target" if self.cursor.eat_word("triple") => self.module.triple = Some(self.assigned_text()?),
            b"target" => {
                self.cursor.expect_word("datalayout")?;
                if self.assigned_text()?.split('-').any(|item| item == "E") {
                    return Err(start.error("a big-endian data layout is not supported"));
                }
            }
            b"uselistorder" | b"uselistorder_bb" => self.skip_use_list_order()?,
            b"module" => return Err(start.error("module-level assembly is not supported")),
            _ => return Err(start.expected("a definition or a declaration")),
        }
        Ok(())
    }

    pub(super) fn skip_use_list_order(&mut self) -> Result<()> {
        let list = memchr::memchr(b'{', self.cursor.rest()).ok_or_else(|| self.cursor.expected("a list of uses"))?;
        self.cursor.advance(list);
        self.cursor.skip_brackets()
    }

    fn assigned_text(&mut self) -> Result<Box<str>> {
        self.cursor.expect(b'=')?;
        Ok(self.cursor.text()?.into())
    }

    /// Reads `@name`.
    pub(super) fn symbol(&mut self) -> Result<Symbol> {
        let source = self.cursor.offset();
        if self.cursor.peek() != b'@' {
            return Err(self.cursor.expected("a name that starts with `@`"));
        }
        let spelling = self.cursor.spelt_name(1)?;
        if let Some(&symbol) = self.symbols.ids.get(&spelling) {
            return Ok(symbol);
        }
        let name = match std::str::from_utf8(&spelling) {
            Ok(number) if self.text[source as usize + 1].is_ascii_digit() => format!("__unnamed_{number}").into(),
            // A leading 1 asks for the name just as it is written, which is all that we do anyway.
            Ok(name) if !name.is_empty() && !name.contains('\0') => name.strip_prefix('\u{1}').unwrap_or(name).into(),
            _ => {
                return Err(Error::new(
                    source,
                    "the name of a symbol must be UTF-8, not empty, and free of zero bytes",
                ));
            }
        };
        let symbol = Symbol(self.module.globals.len() as u32);
        let (linkage, visibility, definition) = (Linkage::External, Visibility::Default, Definition::Reserved);
        self.module.globals.push(Global { name, linkage, visibility, section: None, source, definition });
        self.symbols.states.push(SymbolState::default());
        self.symbols.ids.insert(spelling, symbol);
        Ok(symbol)
    }

    /// Checks that every mention of a symbol's address gives it the same type.
    pub(super) fn use_symbol(&mut self, symbol: Symbol, pointer: Type) -> Result<()> {
        let earlier = *self.symbols.states[symbol.index()].pointer.get_or_insert(pointer);
        if earlier != pointer || !pointer.is_pointer() || pointer.is_vector() {
            let (name, expected) =
                (&self.module[symbol].name, if earlier == pointer { "a pointer".into() } else { earlier.to_string() });
            return Err(self.error_here(format!("@{name} is {expected} elsewhere, but {pointer} here")));
        }
        Ok(())
    }

    fn define_symbol(&mut self, symbol: Symbol, pointer: Type, scope: (Linkage, Visibility)) -> Result<()> {
        if std::mem::replace(&mut self.symbols.states[symbol.index()].defined, true) {
            return Err(self.error_here(format!("@{} is defined twice", self.module[symbol].name)));
        }
        let global = &mut self.module.globals[symbol.index()];
        (global.source, (global.linkage, global.visibility)) = (self.source, scope);
        let reserved = self.is_reserved(symbol);
        if reserved { Ok(()) } else { self.use_symbol(symbol, pointer) }
    }

    pub(super) fn is_reserved(&self, symbol: Symbol) -> bool {
        self.module[symbol].name.starts_with("llvm.")
    }

    pub(super) fn check_symbols(&self) -> Result<()> {
        for ((global, state), symbol) in self.module.globals.iter().zip(&self.symbols.states).zip((0..).map(Symbol)) {
            let is_empty = matches!(global.definition, Definition::Reserved);
            if state.pointer.is_some() && is_empty && !self.symbols.aliases.contains_key(&symbol) {
                let problem = if state.defined { "has no address" } else { "is not defined" };
                return Err(Error::new(global.source, format!("@{} {problem}", global.name)));
            }
        }
        Ok(())
    }

    /// Reads a linkage, a visibility and their kin. The flag says that the symbol is defined elsewhere.
    fn scope(&mut self) -> Result<((Linkage, Visibility), bool)> {
        let (mut linkage, mut visibility, mut external) = (Linkage::External, Visibility::Default, false);
        loop {
            let start = self.cursor;
            match self.cursor.word() {
                b"private" => linkage = Linkage::Private,
                b"internal" | b"appending" => linkage = Linkage::Internal,
                b"weak" | b"weak_odr" | b"linkonce" | b"linkonce_odr" | b"common" | b"available_externally" => {
                    linkage = Linkage::Weak;
                }
                b"external" => external = true,
                b"extern_weak" => (linkage, external) = (Linkage::Weak, true),
                b"hidden" => visibility = Visibility::Hidden,
                b"protected" => visibility = Visibility::Protected,
                b"default"
                | b"dso_local"
                | b"dso_preemptable"
                | b"dllimport"
                | b"dllexport"
                | b"unnamed_addr"
                | b"local_unnamed_addr" => {}
                word @ (b"thread_local" | b"ifunc") => {
                    return Err(start.error(format!("`{}` is not supported", word.escape_ascii())));
                }
                _ => {
                    self.cursor = start;
                    return Ok(((linkage, visibility), external));
                }
            }
        }
    }

    /// Reads one of the properties that both variables and functions may end with, if one is next.
    fn placement(&mut self, symbol: Symbol, align: &mut u32) -> Result<bool> {
        let start = self.cursor;
        match self.cursor.word() {
            b"align" => *align = self.alignment()?,
            b"section" => self.module.globals[symbol.index()].section = Some(self.cursor.text()?.into()),
            b"partition" | b"code_model" => drop(self.cursor.string()?),
            b"comdat" if self.cursor.peek() == b'(' => self.cursor.skip_brackets()?,
            b"comdat" | b"no_sanitize_address" | b"no_sanitize_hwaddress" | b"sanitize_address_dyninit" => {}
            b"personality" => {
                // Only `invoke` and `landingpad` would use it, and those are refused.
                self.ty()?;
                self.symbol()?;
            }
            word @ (b"gc" | b"prefix" | b"prologue") => {
                return Err(start.error(format!("`{}` is not supported", word.escape_ascii())));
            }
            _ => {
                self.cursor = start;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn variable(&mut self) -> Result<()> {
        let symbol = self.symbol()?;
        self.cursor.expect(b'=')?;
        let is_replaceable = self.cursor.at_word("weak") || self.cursor.at_word("linkonce");
        let (scope, external) = self.scope()?;
        if self.cursor.eat_word("alias") {
            let pointer = self.alias(symbol, is_replaceable)?;
            return self.define_symbol(symbol, pointer, scope);
        }
        let pointer = self.pointer_type()?;
        let set_from_outside = self.cursor.eat_word("externally_initialized");
        let constant = self.cursor.eat_word("constant");
        if !constant {
            self.cursor.expect_word("global")?;
        }
        self.define_symbol(symbol, pointer, scope)?;
        let ty = if external { self.ty()? } else { self.sized_type()? };
        let layout = self.layout(ty);
        let reserved = self.is_reserved(symbol);
        let initializer = if external { Initializer::External } else { self.initializer(ty, reserved)? };
        let mut align = layout.align;
        while self.cursor.eat(b',') {
            if self.cursor.peek() == b'!' {
                self.cursor.spelt_name(1)?;
                self.skip_node()?;
            } else if !self.placement(symbol, &mut align)? {
                return Err(self.cursor.expected("a property of a variable"));
            }
        }
        self.function_attributes(None, &mut Default::default())?;
        let global = &mut self.module.globals[symbol.index()];
        if matches!(&*global.name, "llvm.global_ctors" | "llvm.global_dtors") && layout.bytes > 0 {
            return Err(Error::new(self.source, format!("@{} is not supported", global.name)));
        }
        if !reserved {
            let (space, bytes, constant) = (pointer.space(), layout.bytes, constant && !set_from_outside);
            global.definition = Definition::Variable(Variable { space, bytes, align, constant, initializer });
        }
        Ok(())
    }

    /// Reads a calling convention, if one is next.
    pub(super) fn convention(&mut self) -> Result<Cow<'a, str>> {
        let mut after = self.cursor;
        let word = after.word();
        // A target's own have its name and an underscore. So have some types and attributes, but no type follows those.
        let precedes_type = after.peek().is_ascii_alphabetic() || b"%{[<".contains(&after.peek());
        if !(word.starts_with(b"cc") || word.ends_with(b"cc") || word.contains(&b'_') && precedes_type) {
            return Ok("".into());
        }
        Ok(match self.cursor.word() {
            b"ccc" => "".into(),
            b"cc" => format!("cc{}", self.cursor.number::<u32>()?).into(),
            word => String::from_utf8_lossy(word),
        })
    }

    fn function(&mut self, has_body: bool) -> Result<()> {
        while self.cursor.peek() == b'!' {
            self.cursor.spelt_name(1)?;
            self.skip_node()?;
        }
        let (scope, _) = self.scope()?;
        let mut header = Header { convention: self.convention()?.into(), ..Header::default() };
        header.result_extension = self.value_attributes()?.extension;
        let result = self.ty()?;
        let symbol = self.symbol()?;
        let reserved = self.is_reserved(symbol);
        let mut parameters = Vec::new();
        if reserved && !has_body {
            // Each call of an intrinsic is checked against the definitions, not against this.
            self.cursor.skip_brackets()?;
        } else {
            self.cursor.expect(b'(')?;
            self.list(b')', |this| this.parameter(&mut parameters, &mut header))?;
        }
        self.scope()?;
        let pointer = self.pointer_type()?;
        self.define_symbol(symbol, pointer, scope)?;
        self.function_attributes(Some(symbol), &mut header.attributes)?;
        while self.placement(symbol, &mut 0)? {}
        if reserved {
            return if has_body { Err(self.error_here("a name that starts with `llvm.` is reserved")) } else { Ok(()) };
        }
        header.results = self.members(result)?.into_iter().map(|(ty, _)| ty).collect();
        self.count_copy(self.source, header.results.len() * size_of::<(Type, u32)>())?;
        let mut code = None;
        if has_body {
            self.function_metadata(symbol)?;
            code = Some(Box::new(self.function_body(symbol, parameters, result)?));
            self.module.defined.push(symbol);
        }
        self.module.globals[symbol.index()].definition = Definition::Function(Box::new(header), code);
        Ok(())
    }

    fn parameter(&mut self, parameters: &mut Vec<Parameter<'a>>, header: &mut Header) -> Result<()> {
        if self.cursor.rest().starts_with(b"...") {
            self.cursor.advance(3);
            header.variadic = true;
            return Ok(());
        }
        let ty = self.sized_type()?;
        let attributes = self.value_attributes()?;
        let name = if self.cursor.peek() == b'%' { Some(self.cursor.name(1)?) } else { None };
        let pointee = attributes.by_reference.or(attributes.by_value);
        if pointee.is_some() && !matches!(ty, Ty::Plain(ty) if ty.is_pointer() && !ty.is_vector()) {
            return Err(self.error_here("only a pointer can be `byref` or `byval`"));
        }
        let layout = self.layout(pointee.unwrap_or(ty));
        header.params.push(Param {
            name: if let Some(Name::Text(text)) = &name { String::from_utf8_lossy(text).into() } else { "".into() },
            ty: if let Ty::Plain(ty) = ty { Some(ty) } else { None },
            members: self.layout(ty).members as u32,
            bytes: u32::try_from(layout.bytes).map_err(|_| self.error_here("a parameter is larger than 4 GiB"))?,
            align: pointee.and(attributes.align).unwrap_or(layout.align),
            pointee_align: attributes.align,
            dereferenceable: attributes.dereferenceable.max(pointee.map_or(0, |_| layout.bytes)),
            extension: attributes.extension,
            in_register: attributes.in_register,
            no_alias: attributes.no_alias,
            read_only: attributes.read_only,
            write_only: attributes.write_only,
            by_reference: attributes.by_reference.is_some(),
            by_value: attributes.by_value.is_some(),
        });
        parameters.push(Parameter { ty, attributes, name });
        Ok(())
    }
}
