//! Instructions that address or touch memory.

use super::Reader;
use super::instructions::NO_RESULT;
use super::types::{Shape, Ty};
use crate::{Access, Error, Flags, Function, Inst, Op, Ordering, Result, Scope, Slot, Type, Value};

const NOT_UNORDERED: &str = "an atomic update cannot be `unordered`";

impl Reader<'_> {
    /// Reads `getelementptr` as a `ptradd` for each index that varies, and one for the constant ones.
    pub(super) fn element_pointer(&mut self, nested: bool) -> Result<Value> {
        let flags = self.flags(Op::PTRADD)?;
        if self.cursor.eat_word("inrange") {
            self.cursor.skip_brackets()?;
        }
        if nested {
            self.cursor.expect(b'(')?;
        }
        let mut pointee = self.sized_type()?;
        self.cursor.expect(b',')?;
        let (ty, mut pointer) = self.typed_operand()?;
        self.require(ty.is_pointer(), b"getelementptr", ty)?;
        let (base, mut constant, mut outermost) = (pointer, 0i64, true);
        while self.cursor.eat_operand_comma() {
            let at = self.cursor.offset();
            let (index_ty, index) = self.typed_operand()?;
            let lanes = self.body.function.ty(pointer).lanes();
            let fits = index_ty.is_int() && (lanes == 1 || index_ty.lanes() == 1 || index_ty.lanes() == lanes);
            self.require(fits, b"getelementptr", index_ty)?;
            if index_ty.lanes() > lanes {
                pointer = self.splat(pointer, index_ty.lanes());
            }
            let known = self.uniform_bits(index).map(|bits| index_ty.signed(bits));
            if !std::mem::take(&mut outermost) {
                pointee = match (pointee, self.shape(pointee)) {
                    (_, Some(&Shape::Array(_, element))) => element,
                    (Ty::Plain(vector), _) if vector.is_vector() => Ty::Plain(vector.element()),
                    _ => {
                        let missing = || Error::new(at, format!("{} has no such part", self.type_name(pointee)));
                        let field = known.and_then(|index| self.part(pointee, index as u64)).ok_or_else(missing)?;
                        (pointee, constant) = (field.ty, constant.wrapping_add(field.offset as i64));
                        continue;
                    }
                };
            }
            let stride = self.layout(pointee).bytes;
            if let Some(index) = known {
                constant = constant.wrapping_add(index.wrapping_mul(stride as i64));
                continue;
            }
            // Only offsets that cannot be negative may change places and still stay within the object.
            if constant != 0 && !flags.contains(Flags::NUW) {
                pointer = self.step(pointer, std::mem::take(&mut constant), flags);
            }
            pointer = self.scaled_step(pointer, index, stride, flags);
        }
        Ok(if constant != 0 || pointer == base { self.step(pointer, constant, flags) } else { pointer })
    }

    /// The bits of a constant, or of each element of a vector that repeats one.
    fn uniform_bits(&self, value: Value) -> Option<u64> {
        let function = &self.body.function;
        match function.args(value) {
            [first, rest @ ..] if function[value].op == Op::BUILD_VECTOR && rest.iter().all(|arg| arg == first) => {
                function.as_constant(*first)
            }
            _ => function.as_constant(value),
        }
    }

    fn step(&mut self, pointer: Value, bytes: i64, flags: Flags) -> Value {
        let ty = self.body.function.ty(pointer);
        let offset = self.uniform_constant(ty.as_int(), bytes);
        self.emit_with(Op::PTRADD, ty, &[pointer, offset], flags - Flags::NSW, 0)
    }

    fn scaled_step(&mut self, pointer: Value, mut index: Value, stride: u64, flags: Flags) -> Value {
        let ty = self.body.function.ty(pointer);
        if !self.body.function.ty(index).is_vector() {
            index = self.splat(index, ty.lanes());
        }
        let mut offset = self.resize(index, ty.as_int(), Op::SEXT);
        let mut wrapping = flags - Flags::INBOUNDS;
        wrapping.set(Flags::NSW, flags.intersects(Flags::INBOUNDS | Flags::NSW));
        if stride != 1 {
            let (op, by) = match stride.is_power_of_two() {
                true => (Op::SHL, self.uniform_constant(Type::I32.vector(ty.lanes()), stride.ilog2().into())),
                false => (Op::MUL, self.uniform_constant(ty.as_int(), stride as i64)),
            };
            offset = self.emit_with(op, ty.as_int(), &[offset, by], wrapping, 0);
        }
        self.emit_with(Op::PTRADD, ty, &[pointer, offset], flags - Flags::NSW, 0)
    }

    pub(super) fn alloca(&mut self) -> Result<(Ty, Value)> {
        let ty = self.sized_type()?;
        let layout = self.layout(ty);
        let (mut count, mut align, mut pointer) = (1, layout.align, None);
        while self.cursor.eat_operand_comma() {
            if self.cursor.eat_word("align") {
                align = self.alignment()?;
            } else if self.cursor.at_word("addrspace") {
                pointer = Some(self.pointer_type()?);
            } else {
                let (count_ty, given) = self.typed_operand()?;
                self.require(count_ty.is_int(), b"alloca", count_ty)?;
                let dynamic = || self.error_here("an alloca whose size is not a constant is not supported");
                count = self.body.function.as_constant(given).ok_or_else(dynamic)?;
            }
        }
        let pointer = pointer.map_or_else(|| self.default_pointer(), Ok)?;
        let stack = self.target.pointer(self.target.stack_space).unwrap_or(pointer);
        let bytes = u32::try_from(layout.bytes.saturating_mul(count)).ok().filter(|&bytes| bytes < 1 << 31);
        let bytes = bytes.ok_or_else(|| self.error_here("an alloca must be smaller than 2 GiB"))?;
        let slot = self.body.function.alloca(stack, Slot { bytes, align }, self.source);
        if self.body.block != Function::ENTRY {
            self.body.late_allocas.push((slot, self.body.block));
        }
        let address = match pointer.space() {
            _ if pointer == stack => slot,
            space if Some(space) == self.target.generic_space => self.emit_with(
                Op::ADDRSPACECAST,
                pointer,
                &[slot],
                Flags::empty(),
                Inst::cast_payload(stack.space(), space),
            ),
            space => return Err(self.error_here(format!("an alloca cannot be in address space {space}"))),
        };
        Ok((Ty::Plain(pointer), address))
    }

    pub(super) fn default_pointer(&self) -> Result<Type> {
        self.target.pointer(0).ok_or_else(|| self.error_here("address space 0 is not supported on this target"))
    }

    #[inline]
    fn address(&mut self) -> Result<(u8, Value)> {
        let start = self.cursor;
        match self.typed_operand()? {
            (ty, address) if ty.is_pointer() && !ty.is_vector() => Ok((ty.space(), address)),
            (ty, _) => Err(start.error(format!("expected a pointer, found {ty}"))),
        }
    }

    /// Reads a scope, if there is one, and an ordering.
    fn synchronisation(&mut self, access: &mut Access) -> Result<()> {
        if self.cursor.eat_word("syncscope") {
            self.cursor.expect(b'(')?;
            let start = self.cursor;
            let name = self.cursor.text()?;
            let narrowed = name.strip_suffix("one-as").map(|scope| scope.trim_end_matches('-'));
            access.one_space = narrowed.is_some();
            access.scope = match narrowed.unwrap_or(&name) {
                "" => Scope::System,
                "agent" | "cluster" => Scope::Agent,
                "workgroup" => Scope::Workgroup,
                "wavefront" => Scope::Wavefront,
                "singlethread" => Scope::SingleThread,
                _ => return Err(start.error(format!("the scope \"{name}\" is not supported"))),
            };
            self.cursor.expect(b')')?;
        }
        access.ordering = self.ordering()?;
        Ok(())
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let start = self.cursor;
        Ok(match self.cursor.word() {
            b"unordered" => Ordering::Unordered,
            b"monotonic" => Ordering::Monotonic,
            b"acquire" => Ordering::Acquire,
            b"release" => Ordering::Release,
            b"acq_rel" => Ordering::AcqRel,
            b"seq_cst" => Ordering::SeqCst,
            _ => return Err(start.expected("an ordering")),
        })
    }

    #[inline]
    fn refuse_ordering(&self, ordering: Ordering, refused: &[Ordering], message: &str) -> Result<()> {
        if refused.contains(&ordering) { Err(self.error_here(message)) } else { Ok(()) }
    }

    /// Reads the end of an access to a `ty`: its ordering if it is atomic, and its alignment.
    #[inline]
    fn access(&mut self, ty: Ty, space: u8, volatile: bool, atomic: bool) -> Result<Access> {
        let mut access = Access { space, volatile, ..Access::default() };
        if atomic {
            self.synchronisation(&mut access)?;
        }
        self.access_alignment(ty, access)
    }

    #[inline]
    fn access_alignment(&mut self, ty: Ty, mut access: Access) -> Result<Access> {
        access.align = match self.cursor.eat_operand_comma() {
            true => self.cursor.expect_word("align").and_then(|()| self.alignment())?,
            false => self.layout(ty).align,
        };
        if access.ordering != Ordering::NotAtomic {
            let bits = if let Ty::Plain(ty) = ty { ty.bits() } else { 0 };
            if ![8, 16, 32, 64].contains(&bits) || access.align < bits / 8 {
                return Err(self.error_here("an atomic access must be of 1, 2, 4 or 8 bytes, and aligned to its size"));
            }
            access.bytes = bits / 8;
        }
        Ok(access)
    }

    /// The address of a member of an aggregate.
    fn member_address(&mut self, address: Value, offset: u32) -> Value {
        if offset == 0 { address } else { self.step(address, offset.into(), Flags::INBOUNDS | Flags::NUW) }
    }

    pub(super) fn load(&mut self) -> Result<(Ty, Value)> {
        let (atomic, volatile) = (self.cursor.eat_word("atomic"), self.cursor.eat_word("volatile"));
        let ty = self.sized_type()?;
        self.cursor.expect(b',')?;
        let (space, address) = self.address()?;
        let mut access = self.access(ty, space, volatile, atomic)?;
        self.refuse_ordering(access.ordering, &[Ordering::Release, Ordering::AcqRel], "a load cannot release")?;
        access.invariant = self.target.space(space).is_some_and(|space| space.constant);
        let value = self.by_members(ty, |this, ty, offset| {
            let address = this.member_address(address, offset);
            this.emit_with(Op::LOAD, ty, &[address], Flags::empty(), access.part(offset, ty.bytes()).pack())
        })?;
        Ok((ty, value))
    }

    pub(super) fn store(&mut self) -> Result<(Ty, Value)> {
        let (atomic, volatile) = (self.cursor.eat_word("atomic"), self.cursor.eat_word("volatile"));
        let ty = self.sized_type()?;
        let data = self.value(ty)?;
        self.cursor.expect(b',')?;
        let (space, address) = self.address()?;
        let access = self.access(ty, space, volatile, atomic)?;
        self.refuse_ordering(access.ordering, &[Ordering::Acquire, Ordering::AcqRel], "a store cannot acquire")?;
        let mut members = self.members_of(ty, data).into_iter();
        self.by_members(ty, |this, ty, offset| {
            let args = [this.member_address(address, offset), members.next().unwrap_or(data)];
            this.emit_with(Op::STORE, Type::VOID, &args, Flags::empty(), access.part(offset, ty.bytes()).pack())
        })?;
        Ok(NO_RESULT)
    }

    pub(super) fn fence(&mut self) -> Result<(Ty, Value)> {
        let mut access = Access::default();
        self.synchronisation(&mut access)?;
        if access.ordering < Ordering::Acquire {
            return Err(self.error_here("a fence must acquire or release"));
        }
        self.emit_with(Op::FENCE, Type::VOID, &[], Flags::empty(), access.pack());
        Ok(NO_RESULT)
    }

    pub(super) fn atomic_update(&mut self) -> Result<(Ty, Value)> {
        let volatile = self.cursor.eat_word("volatile");
        let start = self.cursor;
        let word = self.cursor.word();
        let named = |name: &str| name.strip_prefix("atomic_").is_some_and(|name| name.as_bytes() == word);
        let found = self.target.operations.iter().find(|(op, info)| named(info.name) && *op != Op::ATOMIC_CMPXCHG);
        let (op, _) = found.ok_or_else(|| start.expected("an atomic operation"))?;
        let (space, address) = self.address()?;
        self.cursor.expect(b',')?;
        let (ty, data) = self.typed_operand()?;
        let fits =
            if word[0] == b'f' { ty.is_float() } else { !ty.is_vector() && (ty.is_int() || op == Op::ATOMIC_XCHG) };
        self.require(fits, word, ty)?;
        let access = self.access(Ty::Plain(ty), space, volatile, true)?;
        self.refuse_ordering(access.ordering, &[Ordering::Unordered], NOT_UNORDERED)?;
        Ok((Ty::Plain(ty), self.emit_with(op, ty, &[address, data], Flags::empty(), access.pack())))
    }

    pub(super) fn compare_exchange(&mut self) -> Result<(Ty, Value)> {
        self.cursor.eat_word("weak");
        let volatile = self.cursor.eat_word("volatile");
        let (space, address) = self.address()?;
        self.cursor.expect(b',')?;
        let (ty, expected) = self.typed_operand()?;
        self.require(!ty.is_float() && !ty.is_vector(), b"cmpxchg", ty)?;
        self.cursor.expect(b',')?;
        let new = self.value_of(Ty::Plain(ty))?;
        let mut access = Access { space, volatile, ..Access::default() };
        self.synchronisation(&mut access)?;
        let failure = self.ordering()?;
        self.refuse_ordering(access.ordering.min(failure), &[Ordering::Unordered], NOT_UNORDERED)?;
        self.refuse_ordering(failure, &[Ordering::Release, Ordering::AcqRel], "a failed exchange cannot release")?;
        access.ordering = match (access.ordering, failure) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, failure) => success.max(failure),
        };
        let access = self.access_alignment(Ty::Plain(ty), access)?;
        let old = self.emit_with(Op::ATOMIC_CMPXCHG, ty, &[address, expected, new], Flags::empty(), access.pack());
        let success = self.emit(Op::ICMP_EQ, Type::I1, &[old, expected]);
        let fields = vec![Ty::Plain(ty), Ty::Plain(Type::I1)];
        let pair = self.aggregate(Shape::Struct { fields, packed: false }, self.source)?;
        Ok((pair, self.joined(pair, &[old, success])))
    }
}
