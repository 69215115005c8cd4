//! Types as the text has them, aggregates included, and their layout in memory.

use rustc_hash::FxHashMap;

use super::Reader;
use super::cursor::{Cursor, Name};
use crate::{Error, Result, Type};

/// The most members that an aggregate may have and still be a value.
const MOST_MEMBERS: u64 = 4096;
const WIDEST_INTEGER: u64 = 1024;
const LARGEST_SIZE: u64 = 1 << 48;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Ty {
    Plain(Type),
    /// An index into [`Types::aggregates`]. Aggregates of the same structure are the same type.
    Aggregate(u32),
    /// A type that has no values here: an opaque struct, `metadata`, `label` or `token`.
    Opaque,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Array(u64, Ty),
    Struct { fields: Vec<Ty>, packed: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The distance between neighbours in an array.
    pub bytes: u64,
    pub align: u32,
    /// How many scalars and vectors it is made of.
    pub members: u64,
    depth: u32,
}

struct Aggregate {
    shape: Shape,
    layout: Layout,
    /// For each field of a struct: its byte offset, and how many members come before it.
    places: Vec<(u64, u64)>,
}

/// A field of a struct or an element of an array.
pub(super) struct Part {
    pub ty: Ty,
    pub offset: u64,
    pub first_member: u64,
}

enum Named {
    /// Where its body is, which has not been read yet.
    At(u32),
    Reading,
    Read(Ty),
}

#[derive(Default)]
pub(super) struct Types<'a> {
    aggregates: Vec<Aggregate>,
    ids: FxHashMap<Shape, u32>,
    named: FxHashMap<Name<'a>, Named>,
    searched: bool,
    /// Only a type's extent is wanted, so names are not looked up.
    skimming: bool,
    in_named: bool,
}

impl<'a> Reader<'a> {
    /// Reads a type. For a function type that is its result.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Ty> {
        let base = match self.common_type() {
            Some(ty) => Ty::Plain(ty),
            None => self.base_type()?,
        };
        if self.at_type_suffix() { self.type_suffixes(base) } else { Ok(base) }
    }

    /// Reads one of the commonest types, if it is next and spelt as LLVM prints it.
    #[inline(always)]
    fn common_type(&mut self) -> Option<Type> {
        let (length, ty) = match *self.cursor.rest().first_chunk::<18>()? {
            [b'i', b'3', b'2', b' ' | b',', ..] => (3, Type::I32),
            [b'i', b'6', b'4', b' ' | b',', ..] => (3, Type::I64),
            [b'i', b'1', b' ', ..] => (2, Type::I1),
            [b'f', b'l', b'o', b'a', b't', b' ' | b',', ..] => (5, Type::F32),
            [ref start @ .., space @ b'0'..=b'9', b')', _, _] if start == b"ptr addrspace(" => {
                self.module.named_spaces |= 1 << (space - b'0');
                (16, self.target.pointer(space - b'0')?)
            }
            _ => return None,
        };
        self.cursor.advance(length);
        Some(ty)
    }

    #[inline(always)]
    fn at_type_suffix(&self) -> bool {
        matches!(self.cursor.peek(), b'*' | b'(' | b'a')
    }

    /// Reads the type of a scalar or a vector.
    #[inline]
    pub(super) fn plain_type(&mut self) -> Result<Type> {
        let start = self.cursor;
        if let Some(ty) = self.common_type().filter(|_| !self.at_type_suffix()) {
            return Ok(ty);
        }
        self.cursor = start;
        self.other_plain_type()
    }

    fn other_plain_type(&mut self) -> Result<Type> {
        let at = self.cursor.offset();
        match self.ty()? {
            Ty::Plain(ty) if ty != Type::VOID => Ok(ty),
            other => Err(Error::new(at, format!("expected a scalar or vector type, found {}", self.type_name(other)))),
        }
    }

    /// Reads the type of something that takes up memory.
    #[inline]
    pub(super) fn sized_type(&mut self) -> Result<Ty> {
        let at = self.cursor.offset();
        match self.ty()? {
            Ty::Opaque | Ty::Plain(Type::VOID) if !self.types.skimming => Err(Error::new(at, "this type has no size")),
            ty => Ok(ty),
        }
    }

    fn base_type(&mut self) -> Result<Ty> {
        let start = self.cursor;
        match start.peek() {
            b'[' | b'{' | b'<' | b'%' => return self.nested(Self::compound_type),
            b'i' => {
                if let Some((bits, length)) = start.digits(1) {
                    if !(1..=WIDEST_INTEGER).contains(&bits) {
                        return Err(start.error(format!("i{bits} is not supported: the widest is i{WIDEST_INTEGER}")));
                    }
                    self.cursor.advance(length + 1);
                    return Ok(Ty::Plain(Type::int(bits as u32)));
                }
            }
            _ => {}
        }
        Ok(Ty::Plain(match self.cursor.word() {
            b"ptr" => self.pointer_type()?,
            b"float" => Type::F32,
            b"double" => Type::F64,
            b"half" => Type::F16,
            b"bfloat" => Type::BF16,
            b"void" => Type::VOID,
            b"metadata" | b"label" | b"token" | b"opaque" => return Ok(Ty::Opaque),
            word @ (b"fp128" | b"x86_fp80" | b"ppc_fp128" | b"x86_amx" | b"x86_mmx" | b"target") => {
                return Err(start.error(format!("the type {} is not supported", word.escape_ascii())));
            }
            _ => return Err(start.expected("a type")),
        }))
    }

    /// Reads `addrspace(N)` if it is there, and gives the pointer into that space or into space 0.
    pub(super) fn pointer_type(&mut self) -> Result<Type> {
        let at = self.cursor.offset();
        let space: u64 = if self.cursor.eat_word("addrspace") { self.cursor.enclosed_number()? } else { 0 };
        self.module.named_spaces |= 1 << (space % 64);
        let pointer = u8::try_from(space).ok().and_then(|space| self.target.pointer(space));
        pointer.ok_or_else(|| Error::new(at, format!("address space {space} is not supported on this target")))
    }

    /// The parameters of a function type, and the stars of old IR's typed pointers.
    fn type_suffixes(&mut self, mut ty: Ty) -> Result<Ty> {
        loop {
            if self.cursor.peek() == b'(' {
                self.cursor.skip_brackets()?;
            } else if self.cursor.peek() == b'*' || self.cursor.at_word("addrspace") {
                ty = Ty::Plain(self.pointer_type()?);
                self.cursor.expect(b'*')?;
            } else {
                return Ok(ty);
            }
        }
    }

    fn compound_type(&mut self) -> Result<Ty> {
        let start = self.cursor;
        if start.peek() == b'%' {
            let name = self.cursor.name(1)?;
            return if self.types.skimming { Ok(Ty::Opaque) } else { self.named_type(name, start) };
        }
        let angled = self.cursor.eat(b'<');
        let shape = if self.cursor.eat(b'{') {
            let mut fields = Vec::new();
            self.list(b'}', |this| this.member_type().map(|field| fields.push(field)))?;
            Shape::Struct { fields, packed: angled }
        } else if angled {
            return self.vector_type(start);
        } else {
            self.cursor.expect(b'[')?;
            let count = self.cursor.number()?;
            self.cursor.expect_word("x")?;
            Shape::Array(count, self.member_type()?)
        };
        match shape {
            Shape::Array(..) => self.cursor.expect(b']')?,
            _ if angled => self.cursor.expect(b'>')?,
            _ => {}
        }
        if self.types.skimming { Ok(Ty::Opaque) } else { self.aggregate(shape, start.offset()) }
    }

    fn vector_type(&mut self, start: Cursor) -> Result<Ty> {
        if self.cursor.at_word("vscale") {
            return Err(start.error("scalable vectors are not supported"));
        }
        let lanes = self.cursor.number()?;
        self.cursor.expect_word("x")?;
        let element = self.plain_type()?;
        self.cursor.expect(b'>')?;
        if element.is_vector() || !(1..=Type::MAX_LANES).contains(&lanes) {
            return Err(start.error(format!("a vector has from 1 to {} scalar elements", Type::MAX_LANES)));
        }
        Ok(Ty::Plain(element.vector(lanes)))
    }

    /// In old IR a named struct may point to itself, so what a member points to must not be looked up.
    fn member_type(&mut self) -> Result<Ty> {
        if self.types.in_named && !self.types.skimming {
            let start = self.cursor;
            match self.skim_type()? {
                Ty::Plain(ty) if ty != Type::VOID => return Ok(Ty::Plain(ty)),
                _ => self.cursor = start,
            }
        }
        self.sized_type()
    }

    fn skim_type(&mut self) -> Result<Ty> {
        self.types.skimming = true;
        let ty = self.ty();
        self.types.skimming = false;
        ty
    }

    /// Reads `%name = type ...`. The body waits until it is needed, since it may name types that come later.
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let start = self.cursor;
        let name = self.cursor.name(1)?;
        self.cursor.expect(b'=')?;
        self.cursor.expect_word("type")?;
        if self.types.named.contains_key(&name) && !self.types.searched {
            return Err(start.error(format!("the type %{name} is defined twice")));
        }
        self.types.named.entry(name).or_insert(Named::At(self.cursor.offset()));
        self.skim_type().map(drop)
    }

    fn named_type(&mut self, name: Name<'a>, start: Cursor) -> Result<Ty> {
        if !self.types.named.contains_key(&name) && !std::mem::replace(&mut self.types.searched, true) {
            self.find_later_types();
        }
        let body = match self.types.named.get(&name) {
            Some(&Named::Read(ty)) => return Ok(ty),
            Some(&Named::At(body)) => self.cursor.moved_to(body),
            Some(Named::Reading) => return Err(start.error(format!("the type %{name} contains itself"))),
            None => return Err(start.error(format!("the type %{name} is not defined"))),
        };
        self.types.named.insert(name.clone(), Named::Reading);
        let outer = (std::mem::replace(&mut self.cursor, body), std::mem::replace(&mut self.types.in_named, true));
        let ty = self.ty()?;
        (self.cursor, self.types.in_named) = outer;
        self.types.named.insert(name, Named::Read(ty));
        Ok(ty)
    }

    fn find_later_types(&mut self) {
        for newline in memchr::memchr_iter(b'\n', self.text) {
            let line = self.text[newline + 1..].iter().position(|byte| !b" \t".contains(byte)).unwrap_or(0);
            if self.text.get(newline + 1 + line) != Some(&b'%') {
                continue;
            }
            let mut cursor = self.cursor.moved_to(newline as u32);
            if let Ok(name) = cursor.name(1)
                && cursor.eat(b'=')
                && cursor.eat_word("type")
            {
                self.types.named.entry(name).or_insert(Named::At(cursor.offset()));
            }
        }
    }

    pub(super) fn aggregate(&mut self, shape: Shape, at: u32) -> Result<Ty> {
        if let Some(&id) = self.types.ids.get(&shape) {
            return Ok(Ty::Aggregate(id));
        }
        let mut places = Vec::new();
        let mut whole = Layout { bytes: 0, align: 1, members: 0, depth: 0 };
        match &shape {
            &Shape::Array(count, element) => {
                whole = self.layout(element);
                whole.bytes = whole.bytes.saturating_mul(count);
                whole.members = whole.members.saturating_mul(count);
            }
            Shape::Struct { fields, packed } => {
                for &field in fields {
                    let field = self.layout(field);
                    let align = if *packed { 1 } else { field.align };
                    let offset = whole.bytes.min(LARGEST_SIZE).next_multiple_of(align.into());
                    places.push((offset, whole.members));
                    whole = Layout {
                        bytes: offset + field.bytes,
                        align: whole.align.max(align),
                        members: whole.members.saturating_add(field.members),
                        depth: whole.depth.max(field.depth),
                    };
                }
                whole.bytes = whole.bytes.next_multiple_of(whole.align.into());
            }
        }
        whole.depth += 1;
        if whole.bytes >= LARGEST_SIZE || whole.depth > super::DEEPEST_NESTING {
            return Err(Error::new(at, "this type is too large or too deeply nested"));
        }
        let id = self.types.aggregates.len() as u32;
        self.types.ids.insert(shape.clone(), id);
        self.types.aggregates.push(Aggregate { shape, layout: whole, places });
        Ok(Ty::Aggregate(id))
    }

    #[inline]
    pub(super) fn layout(&self, ty: Ty) -> Layout {
        match ty {
            Ty::Aggregate(id) => self.types.aggregates[id as usize].layout,
            Ty::Plain(Type::VOID) | Ty::Opaque => Layout { bytes: 0, align: 1, members: 0, depth: 0 },
            Ty::Plain(ty) => {
                let natural = ty.bytes().next_power_of_two();
                let align = if ty.is_vector() || ty.is_pointer() {
                    natural
                } else {
                    natural.min(self.target.wide_int_align.max(8))
                };
                Layout { bytes: ty.bytes().next_multiple_of(align).into(), align, members: 1, depth: 0 }
            }
        }
    }

    pub(super) fn shape(&self, ty: Ty) -> Option<&Shape> {
        let Ty::Aggregate(id) = ty else { return None };
        Some(&self.types.aggregates[id as usize].shape)
    }

    /// A part of an aggregate, if it has one at this index.
    pub(super) fn part(&self, ty: Ty, index: u64) -> Option<Part> {
        let Ty::Aggregate(id) = ty else { return None };
        let aggregate = &self.types.aggregates[id as usize];
        match aggregate.shape {
            Shape::Array(count, ty) => {
                let element = self.layout(ty);
                (index < count).then(|| Part {
                    ty,
                    offset: element.bytes * index,
                    first_member: element.members * index,
                })
            }
            Shape::Struct { ref fields, .. } => {
                let &(offset, first_member) = aggregate.places.get(usize::try_from(index).ok()?)?;
                Some(Part { ty: fields[index as usize], offset, first_member })
            }
        }
    }

    /// The scalars and vectors that a value is made of, each with its byte offset.
    pub(super) fn members(&self, ty: Ty) -> Result<Vec<(Type, u32)>> {
        let layout = self.layout(ty);
        if layout.members > MOST_MEMBERS || layout.bytes > u32::MAX.into() {
            return Err(self.error_here(format!("an aggregate value may have at most {MOST_MEMBERS} members")));
        }
        let (mut members, mut work) = (Vec::new(), vec![(ty, 0)]);
        while let Some((ty, offset)) = work.pop() {
            match ty {
                _ if self.layout(ty).members == 0 => {}
                Ty::Plain(ty) => members.push((ty, offset as u32)),
                _ => {
                    let before = work.len();
                    work.extend(
                        (0..).map_while(|index| self.part(ty, index)).map(|part| (part.ty, offset + part.offset)),
                    );
                    work[before..].reverse();
                }
            }
        }
        Ok(members)
    }

    /// A type for a message. Only the outermost level of an aggregate is spelt out.
    pub(super) fn type_name(&self, ty: Ty) -> String {
        let brief = |ty: &Ty| if let Ty::Plain(ty) = ty { ty.to_string() } else { "...".to_owned() };
        match (ty, self.shape(ty)) {
            (_, Some(Shape::Array(count, element))) => format!("[{count} x {}]", brief(element)),
            (_, Some(Shape::Struct { fields, .. })) => {
                format!("{{ {} }}", fields.iter().map(brief).collect::<Vec<_>>().join(", "))
            }
            (Ty::Plain(ty), _) => ty.to_string(),
            _ => "an opaque type".to_owned(),
        }
    }
}
