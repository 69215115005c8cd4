//! Calls, of functions and of intrinsics.

use super::Reader;
use super::instructions::NO_RESULT;
use super::intrinsics::{Call, Intrinsic};
use super::types::Ty;
use crate::edges::Values;
use crate::{Extension, Flags, Op, Result, Type, Value};

impl Reader<'_> {
    pub(super) fn call(&mut self) -> Result<(Ty, Value)> {
        let flags = self.flags(Op::CALL)?;
        self.convention()?;
        let attributes = self.value_attributes()?;
        let pointer = self.pointer_type()?;
        let (before, ty) = (self.cursor.rest(), self.ty()?);
        let is_variadic = before[..before.len() - self.cursor.rest().len()].windows(3).any(|it| it == b"...");
        if self.cursor.at_word("asm") {
            return Err(self.cursor.error("inline assembly is not supported"));
        }
        let mut call = Call { flags, args: Values::new(), align: u32::MAX };
        let intrinsic = self.intrinsic()?;
        if intrinsic.is_none() {
            call.args.push(self.operand(pointer)?);
        }
        if let Some((Intrinsic::Ignored, _)) = intrinsic {
            self.cursor.skip_brackets()?;
        } else {
            self.cursor.expect(b'(')?;
            let is_indirect = intrinsic.is_none() && !self.is_function(call.args[0]);
            self.list(b')', |this| this.call_argument(&mut call, is_indirect))?;
        }
        self.function_attributes(None, &mut Default::default())?;
        self.skip_bundles()?;

        let results = match intrinsic {
            Some((intrinsic, symbol)) => self.call_intrinsic(intrinsic, symbol, ty, &call)?,
            None => {
                let made = self.emit_with(Op::CALL, Type::VOID, &call.args, Flags::empty(), is_variadic.into());
                let members = self.members(ty)?.into_iter().zip(0..);
                members
                    .map(|((ty, _), index)| self.emit_with(Op::CALL_RESULT, ty, &[made], Flags::empty(), index))
                    .collect()
            }
        };
        match (ty, &results[..]) {
            (Ty::Plain(Type::VOID), _) => return Ok(NO_RESULT),
            (Ty::Opaque, _) => {
                return Err(self.error_here("a call that gives a token or an opaque type is not supported"));
            }
            (Ty::Plain(ty), &[value]) if !self.body.function.is_leaf(value) => {
                self.body.function.assume(value, attributes.known(ty));
            }
            _ => {}
        }
        Ok((ty, self.joined(ty, &results)))
    }

    /// Reads the name of an intrinsic, if one is next.
    fn intrinsic(&mut self) -> Result<Option<(Intrinsic, crate::Symbol)>> {
        let start = self.cursor;
        if !start.rest().starts_with(b"@llvm.") && !start.rest().starts_with(b"@\"llvm.") {
            return Ok(None);
        }
        let symbol = self.symbol()?;
        let (name, cached) = (&self.module[symbol].name, &mut self.symbols.states[symbol.index()].intrinsic);
        *cached = cached.or_else(|| Intrinsic::named(name, self.target.operations));
        let intrinsic = cached.ok_or_else(|| start.error(format!("the intrinsic @{name} is not supported")))?;
        Ok(Some((intrinsic, symbol)))
    }

    /// Whether a callee is a function by name, perhaps inside a cast or two.
    fn is_function(&self, callee: Value) -> bool {
        let function = &self.body.function;
        let inner = |&value: &Value| {
            matches!(function[value].op, Op::BITCAST | Op::ADDRSPACECAST).then(|| function.arg(value, 0))
        };
        std::iter::successors(Some(callee), inner).take(4).any(|value| function[value].op == Op::GLOBAL_ADDRESS)
    }

    /// An indirect call has no header to say later how its arguments are extended, so they are extended here.
    fn call_argument(&mut self, call: &mut Call, is_indirect: bool) -> Result<()> {
        let ty = self.sized_type()?;
        let attributes = self.value_attributes()?;
        let value = self.value(ty)?;
        if matches!(ty, Ty::Plain(ty) if ty.is_pointer()) {
            call.align = call.align.min(attributes.align.unwrap_or(1));
        }
        match (ty, attributes.extension) {
            (Ty::Plain(ty), how @ (Extension::Zero | Extension::Sign))
                if is_indirect && ty.is_int() && ty.fits_u64() && ty != Type::I64 =>
            {
                let op = if how == Extension::Zero { Op::ZEXT } else { Op::SEXT };
                call.args.push(self.emit(op, Type::I64, &[value]));
            }
            _ => call.args.extend(self.members_of(ty, value)),
        }
        if call.args.len() > self.room { Err(self.out_of_room()) } else { Ok(()) }
    }

    /// Operand bundles only hold facts that may be ignored, unless they are of a kind for exceptions or collectors.
    fn skip_bundles(&mut self) -> Result<()> {
        if !self.cursor.eat(b'[') {
            return Ok(());
        }
        self.list(b']', |this| {
            let start = this.cursor;
            match &*this.cursor.text()? {
                name @ ("deopt" | "funclet" | "gc-transition" | "gc-live" | "ptrauth" | "preallocated") => {
                    Err(start.error(format!("the operand bundle \"{name}\" is not supported")))
                }
                _ => this.cursor.skip_brackets(),
            }
        })
    }
}
