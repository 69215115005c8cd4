//! Instructions, but for those that touch memory or call. Constant expressions are read by the same code.

use super::Reader;
use super::switch::Switch;
use super::types::{Part, Ty};
use crate::edges::Values;
use crate::{Block, Error, Flags, Inst, Op, Result, Type, Value};

pub(super) const NO_RESULT: (Ty, Value) = (Ty::Plain(Type::VOID), Value::NONE);

const FAST: Flags = Flags::NNAN
    .union(Flags::NINF)
    .union(Flags::NSZ)
    .union(Flags::ARCP)
    .union(Flags::CONTRACT)
    .union(Flags::AFN)
    .union(Flags::REASSOC);

/// A flag on another instruction would be a promise that no pass expects there.
fn allowed_flags(op: Op) -> Flags {
    match op {
        Op::ADD | Op::SUB | Op::MUL | Op::SHL | Op::TRUNC => Flags::NUW | Flags::NSW,
        Op::PTRADD => Flags::NUW | Flags::NSW | Flags::INBOUNDS,
        Op::UDIV | Op::SDIV | Op::LSHR | Op::ASHR => Flags::EXACT,
        Op::OR => Flags::DISJOINT,
        Op::ZEXT | Op::UITOFP => Flags::NNEG,
        Op::FADD | Op::FSUB | Op::FMUL | Op::FDIV | Op::FREM | Op::FNEG | Op::FPEXT | Op::FPTRUNC => FAST,
        Op::FCMP_OEQ | Op::SELECT | Op::PHI | Op::CALL => FAST,
        _ => Flags::empty(),
    }
}

impl Reader<'_> {
    /// Reads an instruction from its keyword on, and gives its result.
    #[inline]
    pub(super) fn instruction(&mut self) -> Result<(Ty, Value)> {
        let start = self.cursor;
        match self.cursor.word() {
            b"load" => self.load(),
            b"store" => self.store(),
            b"phi" => self.phi(),
            b"br" => self.branch(),
            b"select" => self.select(false),
            b"call" => self.call(),
            b"tail" | b"musttail" | b"notail" => self.cursor.expect_word("call").and_then(|()| self.call()),
            b"ret" => self.ret(),
            b"switch" => self.switch(),
            b"unreachable" => self.terminate(Op::UNREACHABLE, &[], &[]),
            b"alloca" => self.alloca(),
            b"fence" => self.fence(),
            b"atomicrmw" => self.atomic_update(),
            b"cmpxchg" => self.compare_exchange(),
            b"extractvalue" => self.extract_value(),
            b"insertvalue" => self.insert_value(),
            b"freeze" => {
                let ty = self.sized_type()?;
                let value = self.value(ty)?;
                let mut members = self.members_of(ty, value);
                members.iter_mut().for_each(|it| *it = self.emit(Op::FREEZE, self.body.function.ty(*it), &[*it]));
                Ok((ty, self.joined(ty, &members)))
            }
            word @ (b"invoke" | b"landingpad" | b"resume" | b"indirectbr" | b"callbr" | b"va_arg" | b"catchswitch"
            | b"catchpad" | b"cleanuppad" | b"catchret" | b"cleanupret") => {
                Err(start.error(format!("the instruction `{}` is not supported", word.escape_ascii())))
            }
            word => match self.computation(word, false)? {
                Some(value) => Ok((Ty::Plain(self.body.function.ty(value)), value)),
                None if start.peek() == b'}' || start.at_label() => {
                    Err(start.error("the block before this has no terminator"))
                }
                None => Err(start.expected("an instruction")),
            },
        }
    }

    /// Reads the rest of a constant expression, if `word` starts one.
    pub(super) fn expression(&mut self, word: &[u8]) -> Result<Option<Value>> {
        let value = match word {
            b"select" => match self.select(true)? {
                (Ty::Plain(_), value) => Some(value),
                _ => return Err(self.error_here("a constant `select` of aggregates is not supported")),
            },
            _ => self.computation(word, true)?,
        };
        if value.is_some() {
            self.cursor.expect(b')')?;
        }
        Ok(value)
    }

    /// Reads what may be an instruction or, if `nested`, a constant expression up to its closing parenthesis.
    #[inline]
    fn computation(&mut self, word: &[u8], nested: bool) -> Result<Option<Value>> {
        let op = match word {
            b"add" => Op::ADD,
            b"sub" => Op::SUB,
            b"mul" => Op::MUL,
            b"and" => Op::AND,
            b"or" => Op::OR,
            b"xor" => Op::XOR,
            b"shl" => Op::SHL,
            b"lshr" => Op::LSHR,
            b"ashr" => Op::ASHR,
            b"udiv" => Op::UDIV,
            b"sdiv" => Op::SDIV,
            b"urem" => Op::UREM,
            b"srem" => Op::SREM,
            b"fadd" => Op::FADD,
            b"fsub" => Op::FSUB,
            b"fmul" => Op::FMUL,
            b"fdiv" => Op::FDIV,
            b"frem" => Op::FREM,
            b"fneg" => Op::FNEG,
            b"icmp" | b"fcmp" => return self.comparison(word == b"fcmp", nested).map(Some),
            b"getelementptr" => return self.element_pointer(nested).map(Some),
            b"extractelement" | b"insertelement" => return self.element(word == b"insertelement", nested).map(Some),
            b"shufflevector" => return self.shuffle(nested).map(Some),
            _ => return self.cast(word, nested),
        };
        let flags = self.flags_and_open(op, nested)?;
        let (ty, x) = self.typed_operand()?;
        self.require(if word[0] == b'f' { ty.is_float() } else { ty.is_int() }, word, ty)?;
        if op == Op::FNEG {
            return Ok(Some(self.emit_with(op, ty, &[x], flags, 0)));
        }
        let y = self.second_operand(ty, nested)?;
        Ok(Some(self.emit_with(op, ty, &[x, y], flags, 0)))
    }

    #[inline]
    pub(super) fn require(&self, holds: bool, word: &[u8], ty: Type) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error_here(format!("`{}` cannot take {ty}", word.escape_ascii()))) }
    }

    #[inline]
    fn second_operand(&mut self, ty: Type, nested: bool) -> Result<Value> {
        self.cursor.expect(b',')?;
        if nested { self.value_of(Ty::Plain(ty)) } else { self.operand(ty) }
    }

    #[inline]
    pub(super) fn flags(&mut self, op: Op) -> Result<Flags> {
        let mut flags = Flags::empty();
        // No flag has a digit for its second letter, as the commonest types do.
        while self.cursor.peek_at(1) >= b'a' {
            let word = self.cursor.peek_word();
            flags |= match word {
                b"nuw" => Flags::NUW,
                b"nsw" | b"nusw" => Flags::NSW,
                b"inbounds" => Flags::INBOUNDS,
                b"exact" => Flags::EXACT,
                b"disjoint" => Flags::DISJOINT,
                b"nneg" => Flags::NNEG,
                b"samesign" => Flags::empty(),
                b"nnan" => Flags::NNAN,
                b"ninf" => Flags::NINF,
                b"nsz" => Flags::NSZ,
                b"arcp" => Flags::ARCP,
                b"contract" => Flags::CONTRACT,
                b"afn" => Flags::AFN,
                b"reassoc" => Flags::REASSOC,
                b"fast" => FAST,
                _ => break,
            };
            if !allowed_flags(op).contains(flags) {
                return Err(self.cursor.error(format!("this instruction cannot be `{}`", word.escape_ascii())));
            }
            self.cursor.advance(word.len());
        }
        Ok(flags)
    }

    #[inline]
    fn flags_and_open(&mut self, op: Op, nested: bool) -> Result<Flags> {
        let flags = self.flags(op)?;
        if nested {
            self.cursor.expect(b'(')?;
        }
        Ok(flags)
    }

    fn comparison(&mut self, float: bool, nested: bool) -> Result<Value> {
        let flags = self.flags(if float { Op::FCMP_OEQ } else { Op::ICMP_EQ })?;
        let start = self.cursor;
        let predicate = self.cursor.word();
        let op = match (float, predicate) {
            (false, b"eq") => Op::ICMP_EQ,
            (false, b"ne") => Op::ICMP_NE,
            (false, b"ult") => Op::ICMP_ULT,
            (false, b"ule") => Op::ICMP_ULE,
            (false, b"ugt") => Op::ICMP_UGT,
            (false, b"uge") => Op::ICMP_UGE,
            (false, b"slt") => Op::ICMP_SLT,
            (false, b"sle") => Op::ICMP_SLE,
            (false, b"sgt") => Op::ICMP_SGT,
            (false, b"sge") => Op::ICMP_SGE,
            (true, b"oeq") => Op::FCMP_OEQ,
            (true, b"one") => Op::FCMP_ONE,
            (true, b"olt") => Op::FCMP_OLT,
            (true, b"ole") => Op::FCMP_OLE,
            (true, b"ogt") => Op::FCMP_OGT,
            (true, b"oge") => Op::FCMP_OGE,
            (true, b"ord") => Op::FCMP_ORD,
            (true, b"ueq") => Op::FCMP_UEQ,
            (true, b"une") => Op::FCMP_UNE,
            (true, b"ult") => Op::FCMP_ULT,
            (true, b"ule") => Op::FCMP_ULE,
            (true, b"ugt") => Op::FCMP_UGT,
            (true, b"uge") => Op::FCMP_UGE,
            (true, b"uno") => Op::FCMP_UNO,
            (true, b"true" | b"false") => Op::CONSTANT,
            _ => return Err(start.expected("the predicate of a comparison")),
        };
        self.flags_and_open(op, nested)?;
        let (ty, x) = self.typed_operand()?;
        self.require(ty.is_float() == float, if float { b"fcmp" } else { b"icmp" }, ty)?;
        let y = self.second_operand(ty, nested)?;
        let result = Type::I1.vector(ty.lanes());
        if op == Op::CONSTANT {
            let constant = self.uniform_constant(result, (predicate == b"true").into());
            return Ok(self.copy(constant));
        }
        Ok(self.emit_with(op, result, &[x, y], flags, 0))
    }

    fn cast(&mut self, word: &[u8], nested: bool) -> Result<Option<Value>> {
        type Rule = fn(Type, Type) -> bool;
        let (op, allows): (Op, Rule) = match word {
            b"zext" => (Op::ZEXT, |from, to| from.is_int() && to.is_int() && from.bits() < to.bits()),
            b"sext" => (Op::SEXT, |from, to| from.is_int() && to.is_int() && from.bits() < to.bits()),
            b"trunc" => (Op::TRUNC, |from, to| from.is_int() && to.is_int() && from.bits() > to.bits()),
            b"fpext" => (Op::FPEXT, |from, to| from.is_float() && to.is_float() && from.bits() < to.bits()),
            b"fptrunc" => (Op::FPTRUNC, |from, to| from.is_float() && to.is_float() && from.bits() > to.bits()),
            b"uitofp" => (Op::UITOFP, |from, to| from.is_int() && to.is_float()),
            b"sitofp" => (Op::SITOFP, |from, to| from.is_int() && to.is_float()),
            b"fptoui" => (Op::FPTOUI, |from, to| from.is_float() && to.is_int()),
            b"fptosi" => (Op::FPTOSI, |from, to| from.is_float() && to.is_int()),
            b"ptrtoint" | b"ptrtoaddr" => (Op::BITCAST, |from, to| from.is_pointer() && to.is_int()),
            b"inttoptr" => (Op::BITCAST, |from, to| from.is_int() && to.is_pointer()),
            b"addrspacecast" => (Op::ADDRSPACECAST, |from, to| from.is_pointer() && to.is_pointer() && from != to),
            b"bitcast" => (Op::BITCAST, |from, to| {
                from == to || (from.bits() == to.bits() && !from.is_pointer() && !to.is_pointer())
            }),
            _ => return Ok(None),
        };
        let flags = self.flags_and_open(op, nested)?;
        let (from, x) = self.typed_operand()?;
        self.cursor.expect_word("to")?;
        let to = self.plain_type()?;
        if !allows(from, to) || (from.lanes() != to.lanes() && word != b"bitcast") {
            return Err(self.error_here(format!("`{}` cannot make {to} of {from}", word.escape_ascii())));
        }
        Ok(Some(match op {
            Op::ADDRSPACECAST => self.emit_with(op, to, &[x], flags, Inst::cast_payload(from.space(), to.space())),
            Op::BITCAST if from.is_pointer() && to.is_int() => {
                let address = self.emit(op, from.as_int(), &[x]);
                self.resize(address, to, Op::ZEXT)
            }
            Op::BITCAST if from.is_int() && to.is_pointer() => {
                let address = self.resize(x, to.as_int(), Op::ZEXT);
                self.emit(op, to, &[address])
            }
            _ => self.emit_with(op, to, &[x], flags, 0),
        }))
    }

    fn select(&mut self, nested: bool) -> Result<(Ty, Value)> {
        let flags = self.flags_and_open(Op::SELECT, nested)?;
        let (condition_ty, condition) = self.typed_operand()?;
        self.cursor.expect(b',')?;
        let ty = self.sized_type()?;
        let x = self.value(ty)?;
        self.cursor.expect(b',')?;
        let y = self.value_of(ty)?;
        let elementwise = matches!(ty, Ty::Plain(ty) if condition_ty == Type::I1.vector(ty.lanes()));
        self.require(condition_ty == Type::I1 || elementwise, b"select", condition_ty)?;
        if let Ty::Plain(plain) = ty {
            return Ok((ty, self.emit_with(Op::SELECT, plain, &[condition, x, y], flags, 0)));
        }
        let mut members = self.members_of(ty, x);
        for (x, y) in members.iter_mut().zip(self.members_of(ty, y)) {
            *x = self.emit(Op::SELECT, self.body.function.ty(y), &[condition, *x, y]);
        }
        Ok((ty, self.joined(ty, &members)))
    }

    /// Reads `extractelement` or `insertelement`.
    fn element(&mut self, insert: bool, nested: bool) -> Result<Value> {
        self.flags_and_open(Op::EXTRACT_ELEMENT, nested)?;
        let (ty, vector) = self.typed_operand()?;
        let element = if insert { Some(self.second_operand(ty.element(), true)?) } else { None };
        self.cursor.expect(b',')?;
        let (index_ty, index) = self.typed_operand()?;
        if !index_ty.is_int() || index_ty.is_vector() {
            return Err(self.error_here(format!("an index must be an integer, not {index_ty}")));
        }
        let index = match self.body.function.as_constant(index) {
            Some(at) => self.body.function.constant(Type::I32, at.min(u32::MAX.into())),
            None => self.resize(index, Type::I32, Op::ZEXT),
        };
        Ok(match element {
            _ if !ty.is_vector() => self.copy(element.unwrap_or(vector)),
            Some(element) => self.emit(Op::INSERT_ELEMENT, ty, &[vector, element, index]),
            None => self.emit(Op::EXTRACT_ELEMENT, ty.element(), &[vector, index]),
        })
    }

    /// An element of a vector. A scalar is its own element 0.
    pub(super) fn extract(&mut self, vector: Value, index: u32) -> Value {
        let (ty, index) = (self.body.function.ty(vector), self.body.function.constant(Type::I32, index.into()));
        if ty.is_vector() { self.emit(Op::EXTRACT_ELEMENT, ty.element(), &[vector, index]) } else { self.copy(vector) }
    }

    fn shuffle(&mut self, nested: bool) -> Result<Value> {
        self.flags_and_open(Op::BUILD_VECTOR, nested)?;
        let (ty, x) = self.typed_operand()?;
        let y = self.second_operand(ty, true)?;
        self.cursor.expect(b',')?;
        let (at, named) = (self.cursor.offset(), self.body.function.value_count());
        let (mask_ty, mask) = self.typed_operand()?;
        let bad = || Error::new(at, format!("a mask must be a constant vector of i32, each below {}", 2 * ty.lanes()));
        let picks = match self.body.function[mask].op {
            _ if mask_ty.element() != Type::I32 => return Err(bad()),
            Op::BUILD_VECTOR if mask.index() >= named => Values::from_slice(self.body.function.args(mask)),
            _ => Values::from_elem(mask, mask_ty.lanes() as usize),
        };
        let mut elements = Values::new();
        for pick in picks {
            let Inst { op, ty: pick_ty, payload, .. } = self.body.function[pick];
            elements.push(match op {
                Op::UNDEF if pick == self.body.function.undef(pick_ty) => self.body.function.undef(ty.element()),
                Op::CONSTANT if payload < ty.lanes().into() => self.extract(x, payload as u32),
                Op::CONSTANT if payload < (2 * ty.lanes()).into() => self.extract(y, payload as u32 - ty.lanes()),
                _ => return Err(bad()),
            });
        }
        Ok(self.vector(&elements))
    }

    /// Reads the indices of `extractvalue` or `insertvalue`, and gives the part that they lead to.
    fn path(&mut self, ty: Ty) -> Result<Part> {
        let mut part = Part { ty, offset: 0, first_member: 0 };
        self.cursor.expect(b',')?;
        loop {
            let start = self.cursor;
            let index = self.cursor.number()?;
            let missing = || start.error(format!("{} has no part {index}", self.type_name(part.ty)));
            let inner = self.part(part.ty, index).ok_or_else(missing)?;
            part = Part { first_member: part.first_member + inner.first_member, ..inner };
            if !self.cursor.eat_operand_comma() {
                return Ok(part);
            }
        }
    }

    fn extract_value(&mut self) -> Result<(Ty, Value)> {
        let ty = self.sized_type()?;
        let whole = self.value(ty)?;
        let part = self.path(ty)?;
        let first = Value(whole.0 + part.first_member as u32);
        Ok((part.ty, if let Ty::Plain(_) = part.ty { self.copy(self.body.members[first.index()]) } else { first }))
    }

    fn insert_value(&mut self) -> Result<(Ty, Value)> {
        let ty = self.sized_type()?;
        let whole = self.value(ty)?;
        self.cursor.expect(b',')?;
        let new_ty = self.sized_type()?;
        let new = self.value(new_ty)?;
        let part = self.path(ty)?;
        if part.ty != new_ty {
            let (expected, found) = (self.type_name(part.ty), self.type_name(new_ty));
            return Err(self.error_here(format!("that part is {expected}, not {found}")));
        }
        let (mut members, new) = (self.members_of(ty, whole), self.members_of(new_ty, new));
        members[part.first_member as usize..][..new.len()].copy_from_slice(&new);
        Ok((ty, self.joined(ty, &members)))
    }

    fn phi(&mut self) -> Result<(Ty, Value)> {
        let before = self.body.insts.len();
        if self.body.insts.last().is_some_and(|&last| self.body.function[last].op != Op::PHI) {
            return Err(self.error_here("phis must come first in their block"));
        }
        self.flags(Op::PHI)?;
        let ty = self.sized_type()?;
        let (mut values, first) = (Values::new(), self.body.incoming.len() as u64);
        while self.cursor.eat(b'[') {
            let uses = self.body.aggregate_uses.len();
            values.push(self.value(ty)?);
            self.cursor.expect(b',')?;
            let from = self.block_name()?;
            self.body.aggregate_uses[uses..].iter_mut().for_each(|it| (it.block, it.at) = (from, u32::MAX));
            self.body.incoming.push(from);
            self.cursor.expect(b']')?;
            if !self.cursor.eat_operand_comma() {
                break;
            }
        }
        if values.len() * self.layout(ty).members as usize > self.room {
            return Err(self.out_of_room());
        }
        self.body.hoisted.extend(self.body.insts.drain(before..));
        let mut member = 0;
        let phi = self.by_members(ty, |this, member_ty, _| {
            if let Ty::Plain(_) = ty {
                return this.emit_with(Op::PHI, member_ty, &values, Flags::empty(), first);
            }
            let args: Values = values.iter().map(|whole| this.body.members[whole.index() + member]).collect();
            member += 1;
            this.emit_with(Op::PHI, member_ty, &args, Flags::empty(), first)
        })?;
        Ok((ty, phi))
    }

    /// Reads `label %name`.
    #[inline]
    fn destination(&mut self) -> Result<Block> {
        self.cursor.expect_word("label")?;
        self.block_name()
    }

    fn terminate(&mut self, op: Op, args: &[Value], destinations: &[Block]) -> Result<(Ty, Value)> {
        self.emit(op, Type::VOID, args);
        for &to in destinations {
            if to == crate::Function::ENTRY {
                return Err(self.error_here("nothing may branch to the entry block"));
            }
            if self.body.function[to].preds.last() != Some(&self.body.block) {
                self.body.function.link(self.body.block, to);
            } else {
                self.body.repeated_edges.push(to);
            }
        }
        Ok(NO_RESULT)
    }

    fn branch(&mut self) -> Result<(Ty, Value)> {
        if self.cursor.peek() == b'l' {
            let to = self.destination()?;
            return self.terminate(Op::BR, &[], &[to]);
        }
        let condition = self.value_of(Ty::Plain(Type::I1))?;
        self.cursor.expect(b',')?;
        let if_true = self.destination()?;
        self.cursor.expect(b',')?;
        match self.destination()? {
            if_false if if_false == if_true => self.terminate(Op::BR, &[], &[if_true, if_true]),
            if_false => self.terminate(Op::BR_IF, &[condition], &[if_true, if_false]),
        }
    }

    /// Until it is lowered, a switch is a `br_if` on its operand with any number of successors.
    fn switch(&mut self) -> Result<(Ty, Value)> {
        let (ty, value) = self.typed_operand()?;
        self.require(ty.is_int() && ty.fits_u64(), b"switch", ty)?;
        self.cursor.expect(b',')?;
        let default = self.destination()?;
        self.cursor.expect(b'[')?;
        let (mut cases, mut destinations) = (Vec::new(), vec![default]);
        while !self.cursor.eat(b']') {
            self.expect_type(Ty::Plain(ty))?;
            let case = self.literal(ty)?.ok_or_else(|| self.cursor.expected("an integer"))?;
            self.cursor.expect(b',')?;
            let to = self.destination()?;
            cases.push((case, to));
            destinations.push(to);
        }
        cases.sort_unstable();
        if let Some(pair) = cases.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(self.error_here(format!("this switch has two cases for {}", ty.signed(pair[0].0))));
        }
        self.body.switches.push(Switch { block: self.body.block, default, cases });
        self.terminate(Op::BR_IF, &[value], &destinations)
    }

    fn ret(&mut self) -> Result<(Ty, Value)> {
        let ty = self.body.result;
        self.expect_type(ty)?;
        if ty == Ty::Plain(Type::VOID) {
            return self.terminate(Op::RET, &[], &[]);
        }
        let value = if ty == Ty::Opaque { Err(self.error_here("this type has no values")) } else { self.value(ty) }?;
        self.terminate(Op::RET, &self.members_of(ty, value), &[])
    }
}
