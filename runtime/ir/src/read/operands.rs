//! Operands: names, constants, and constant expressions, which become instructions.
//!
//! Where the type is an aggregate, the `Value` is instead the place of its first member in `Body::members`.

use super::Reader;
use super::types::{Shape, Ty};
use crate::edges::Values;
use crate::{Op, Result, Type, Value};

impl Reader<'_> {
    /// Reads a value of any type.
    #[inline]
    pub(super) fn value(&mut self, ty: Ty) -> Result<Value> {
        match ty {
            Ty::Aggregate(_) if self.cursor.peek() == b'%' => self.aggregate_local(ty),
            _ if self.cursor.peek() == b'%' => self.local(ty),
            Ty::Plain(ty) if ty != Type::VOID => self.constant(ty),
            Ty::Aggregate(_) => self.nested(|this| this.aggregate_constant(ty)),
            _ => Err(self.cursor.error(format!("values of {} are not supported", self.type_name(ty)))),
        }
    }

    /// Reads a scalar or a vector.
    #[inline]
    pub(super) fn operand(&mut self, ty: Type) -> Result<Value> {
        if self.cursor.peek() == b'%' { self.local(Ty::Plain(ty)) } else { self.constant(ty) }
    }

    /// Reads a scalar or a vector with its type before it.
    #[inline]
    pub(super) fn typed_operand(&mut self) -> Result<(Type, Value)> {
        let ty = self.plain_type()?;
        Ok((ty, self.operand(ty)?))
    }

    /// Reads a type, which must be `expected`.
    pub(super) fn expect_type(&mut self, expected: Ty) -> Result<()> {
        let start = self.cursor;
        match self.ty()? {
            found if found == expected => Ok(()),
            found => {
                Err(start.error(format!("expected {}, found {}", self.type_name(expected), self.type_name(found))))
            }
        }
    }

    /// Reads a value with its type before it, which must be `expected`.
    pub(super) fn value_of(&mut self, expected: Ty) -> Result<Value> {
        self.expect_type(expected)?;
        self.value(expected)
    }

    /// The scalars and vectors that a value is made of.
    pub(super) fn members_of(&self, ty: Ty, value: Value) -> Values {
        match ty {
            Ty::Plain(_) => Values::from_slice(&[value]),
            _ => self.body.members[value.index()..][..self.layout(ty).members as usize].into(),
        }
    }

    /// The value of type `ty` that is made of these.
    pub(super) fn joined(&mut self, ty: Ty, members: &[Value]) -> Value {
        if let (Ty::Plain(_), &[only]) = (ty, members) {
            return only;
        }
        self.body.members.extend_from_slice(members);
        Value((self.body.members.len() - members.len()) as u32)
    }

    /// Makes a value of type `ty`, with `make` called on the type and the offset of each member.
    pub(super) fn by_members(&mut self, ty: Ty, mut make: impl FnMut(&mut Self, Type, u32) -> Value) -> Result<Value> {
        if let Ty::Plain(ty) = ty
            && ty != Type::VOID
        {
            return Ok(make(self, ty, 0));
        }
        let members: Values = self.members(ty)?.into_iter().map(|(ty, offset)| make(self, ty, offset)).collect();
        self.check_room()?;
        Ok(self.joined(ty, &members))
    }

    /// A scalar in every element of a vector.
    pub(super) fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        if lanes == 1 { scalar } else { self.vector(&vec![scalar; lanes as usize]) }
    }

    pub(super) fn vector(&mut self, elements: &[Value]) -> Value {
        match *elements {
            [only] => only,
            _ => {
                self.emit(Op::BUILD_VECTOR, self.body.function.ty(elements[0]).vector(elements.len() as u32), elements)
            }
        }
    }

    /// The constant of any scalar or vector type that has this number, sign-extended, in each element.
    #[inline]
    pub(super) fn uniform_constant(&mut self, ty: Type, number: i64) -> Value {
        let scalar = match ty.element_bits() {
            ..=64 => self.body.function.constant(ty.element(), number as u64),
            _ if ty.is_pointer() => {
                let bits = self.uniform_constant(ty.element().as_int(), number);
                self.emit(Op::BITCAST, ty.element(), &[bits])
            }
            _ => self.wide_constant(ty.element(), &[number as u64, (number >> 63) as u64]),
        };
        self.splat(scalar, ty.lanes())
    }

    fn wide_constant(&mut self, ty: Type, words: &[u64]) -> Value {
        let count = ty.bits().div_ceil(64);
        let word = |index: usize| words[index.min(words.len() - 1)];
        let words: Values =
            (0..count as usize).map(|index| self.body.function.constant(Type::I64, word(index))).collect();
        let vector = self.vector(&words);
        let whole = self.emit(Op::BITCAST, Type::int(count * 64), &[vector]);
        self.resize(whole, ty, Op::ZEXT)
    }

    fn constant(&mut self, ty: Type) -> Result<Value> {
        match self.literal(ty)? {
            Some(bits) => Ok(self.body.function.constant(ty, bits)),
            None => self.check_room().and_then(|()| self.nested(|this| this.compound_constant(ty))),
        }
    }

    fn compound_constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.cursor;
        if start.peek() == b'@' {
            let symbol = self.symbol()?;
            self.use_symbol(symbol, ty)?;
            return Ok(self.body.function.global_address(ty, symbol));
        }
        if self.cursor.eat(b'<') {
            let mut elements = Values::new();
            self.list(b'>', |this| this.value_of(Ty::Plain(ty.element())).map(|element| elements.push(element)))?;
            if elements.len() != ty.lanes() as usize {
                return Err(start.error(format!("{ty} has {} elements, not {}", ty.lanes(), elements.len())));
            }
            return Ok(self.vector(&elements));
        }
        if ty.is_int() && !ty.is_vector() && self.at_integer() {
            let words = self.integer_literal()?;
            return Ok(self.wide_constant(ty, &words));
        }
        let value = match self.cursor.word() {
            b"undef" | b"poison" => self.body.function.undef(ty),
            b"zeroinitializer" => self.uniform_constant(ty, 0),
            b"null" if ty.is_pointer() && !ty.is_vector() => self.uniform_constant(ty, 0),
            b"splat" => {
                self.cursor.expect(b'(')?;
                let scalar = self.value_of(Ty::Plain(ty.element()))?;
                self.cursor.expect(b')')?;
                self.splat(scalar, ty.lanes())
            }
            word @ (b"blockaddress" | b"dso_local_equivalent" | b"no_cfi" | b"ptrauth" | b"asm") => {
                return Err(start.error(format!("`{}` is not supported", word.escape_ascii())));
            }
            word => self.expression(word)?.ok_or_else(|| start.expected(&format!("a value of type {ty}")))?,
        };
        match self.body.function.ty(value) {
            found if found == ty => Ok(value),
            found => Err(start.error(format!("expected {ty}, but this is {found}"))),
        }
    }

    fn aggregate_constant(&mut self, ty: Ty) -> Result<Value> {
        if self.cursor.eat_word("undef") || self.cursor.eat_word("poison") {
            return self.by_members(ty, |this, ty, _| this.body.function.undef(ty));
        }
        if self.cursor.eat_word("zeroinitializer") {
            return self.by_members(ty, |this, ty, _| this.uniform_constant(ty, 0));
        }
        self.members(ty)?;
        let mut members = Values::new();
        if let Some(bytes) = self.byte_string(ty)? {
            members.extend(bytes.iter().map(|&byte| self.body.function.constant(Type::I8, byte.into())));
        } else {
            self.aggregate_parts(ty, |this, part, _| {
                let value = this.value(part)?;
                members.extend(this.members_of(part, value));
                Ok(())
            })?;
        }
        Ok(self.joined(ty, &members))
    }

    /// Reads `c"..."`, if that is next.
    pub(super) fn byte_string(&mut self, ty: Ty) -> Result<Option<Vec<u8>>> {
        let start = self.cursor;
        if !self.cursor.eat_word("c") {
            return Ok(None);
        }
        let bytes = self.cursor.string()?;
        if self.shape(ty) != Some(&Shape::Array(bytes.len() as u64, Ty::Plain(Type::I8))) {
            return Err(start.error(format!("expected {}, but this is [{} x i8]", self.type_name(ty), bytes.len())));
        }
        Ok(Some(bytes.into_owned()))
    }

    /// Reads the brackets, commas and types of an aggregate constant. `read` reads each part, given its offset.
    pub(super) fn aggregate_parts(
        &mut self,
        ty: Ty,
        mut read: impl FnMut(&mut Self, Ty, u64) -> Result<()>,
    ) -> Result<()> {
        let start = self.cursor;
        let packed = matches!(self.shape(ty), Some(Shape::Struct { packed: true, .. }));
        let [open, close] = if let Some(Shape::Array(..)) = self.shape(ty) { *b"[]" } else { *b"{}" };
        if (packed && !self.cursor.eat(b'<')) || !self.cursor.eat(open) {
            return Err(start.expected(&format!("a value of type {}", self.type_name(ty))));
        }
        let mut count = 0;
        self.list(close, |this| {
            let part = this.part(ty, count).ok_or_else(|| this.cursor.error("this is one part too many"))?;
            count += 1;
            this.expect_type(part.ty)?;
            read(this, part.ty, part.offset)
        })?;
        if self.part(ty, count).is_some() {
            return Err(start.error(format!("{} has more than {count} parts", self.type_name(ty))));
        }
        if packed { self.cursor.expect(b'>') } else { Ok(()) }
    }
}
