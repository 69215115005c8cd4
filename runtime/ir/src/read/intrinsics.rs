//! Intrinsics. Most are operations that the definitions name. The others are spelt out here in terms of those.

use smallvec::smallvec;

use super::Reader;
use super::types::Ty;
use crate::edges::Values;
use crate::{Access, Flags, Op, OpInfo, Operations, Result, Signature, Symbol, Traits, Type, Value};

/// What calling an intrinsic means.
#[derive(Clone, Copy)]
pub(super) enum Intrinsic {
    Operation(Op),
    /// A hint.
    Ignored,
    /// A hint that gives its first argument.
    Identity,
    /// A question that may always be answered with no.
    False,
    ObjectSize,
    /// It has a further argument, and if that is true the second operation will do.
    Flagged(Op, Op),
    /// It gives the results of two operations.
    Pair(Op, Op),
    /// It rounds so, and converts to an integer.
    RoundToInteger(Op),
    /// It gives -1, 0 or 1, by this less-than.
    ThreeWay(Op),
    /// A left shift that saturates, and the right shift that undoes it if it does not.
    SaturatingShift(Op),
    PointerMask,
    Reduce(Op),
    Reverse,
    /// It gives the index of the first element that is not zero, or else their number.
    FirstNonzero,
    Memory(Op),
}

/// The arguments of a call.
pub(super) struct Call {
    pub flags: Flags,
    pub args: Values,
    /// The least `align` attribute among its pointers.
    pub align: u32,
}

impl Intrinsic {
    pub fn named(mut name: &str, operations: Operations) -> Option<Intrinsic> {
        // Some names have parts that look like types, so the longest that matches is the one meant.
        loop {
            let defined = || {
                let mut named = operations.iter().filter(|(_, info)| info.intrinsic == name).map(|(op, _)| op);
                let first = named.next()?;
                Some(named.next().map_or(Intrinsic::Operation(first), |second| Intrinsic::Pair(first, second)))
            };
            let found = Intrinsic::spelt_out(name.strip_prefix("llvm.")?);
            if let Some(found) = found.or_else(defined) {
                return Some(found);
            }
            name = name.rsplit_once('.').filter(|(_, suffix)| names_a_type(suffix))?.0;
        }
    }

    fn spelt_out(name: &str) -> Option<Intrinsic> {
        use Intrinsic::*;
        Some(match name {
            "assume"
            | "lifetime.start"
            | "lifetime.end"
            | "invariant.start"
            | "invariant.end"
            | "donothing"
            | "sideeffect"
            | "prefetch"
            | "var.annotation"
            | "pseudoprobe"
            | "fake.use"
            | "dbg.value"
            | "dbg.declare"
            | "dbg.label"
            | "dbg.assign"
            | "experimental.noalias.scope.decl" => Ignored,
            "expect"
            | "expect.with.probability"
            | "launder.invariant.group"
            | "strip.invariant.group"
            | "ssa.copy"
            | "annotation"
            | "ptr.annotation"
            | "arithmetic.fence" => Identity,
            "is.constant" => False,
            "objectsize" => ObjectSize,
            "rint" | "nearbyint" => Operation(Op::ROUNDEVEN),
            "lrint" | "llrint" => RoundToInteger(Op::ROUNDEVEN),
            "lround" | "llround" => RoundToInteger(Op::ROUND),
            "abs" => Flagged(Op::ABS, Op::ABS),
            "ctlz" => Flagged(Op::CTLZ, Op::CTLZ_NONZERO),
            "cttz" => Flagged(Op::CTTZ, Op::CTTZ_NONZERO),
            "uadd.with.overflow" => Pair(Op::ADD, Op::UADD_OVERFLOW),
            "sadd.with.overflow" => Pair(Op::ADD, Op::SADD_OVERFLOW),
            "usub.with.overflow" => Pair(Op::SUB, Op::USUB_OVERFLOW),
            "ssub.with.overflow" => Pair(Op::SUB, Op::SSUB_OVERFLOW),
            "umul.with.overflow" => Pair(Op::MUL, Op::UMUL_OVERFLOW),
            "smul.with.overflow" => Pair(Op::MUL, Op::SMUL_OVERFLOW),
            "frexp" => Pair(Op::FREXP_MANTISSA, Op::FREXP_EXPONENT),
            "sincos" => Pair(Op::SIN, Op::COS),
            "ucmp" => ThreeWay(Op::ICMP_ULT),
            "scmp" => ThreeWay(Op::ICMP_SLT),
            "ushl.sat" => SaturatingShift(Op::LSHR),
            "sshl.sat" => SaturatingShift(Op::ASHR),
            "ptrmask" => PointerMask,
            "vector.reverse" => Reverse,
            "experimental.cttz.elts" => FirstNonzero,
            "memcpy" | "memcpy.inline" => Memory(Op::MEMCPY),
            "memmove" => Memory(Op::MEMMOVE),
            "memset" | "memset.inline" => Memory(Op::MEMSET),
            _ => Reduce(match name.strip_prefix("vector.reduce.")? {
                "add" => Op::ADD,
                "mul" => Op::MUL,
                "and" => Op::AND,
                "or" => Op::OR,
                "xor" => Op::XOR,
                "umin" => Op::UMIN,
                "umax" => Op::UMAX,
                "smin" => Op::SMIN,
                "smax" => Op::SMAX,
                "fadd" => Op::FADD,
                "fmul" => Op::FMUL,
                "fmin" => Op::MINNUM,
                "fmax" => Op::MAXNUM,
                "fminimum" => Op::MINIMUM,
                "fmaximum" => Op::MAXIMUM,
                _ => return None,
            }),
        })
    }
}

/// Whether a part of a name is a type: `i32`, `v4f16`, `p1`, old IR's `p0i8`, or `float` as some front ends write.
fn names_a_type(suffix: &str) -> bool {
    matches!(suffix.as_bytes(), [b'i' | b'f' | b'v' | b'p', b'0'..=b'9', ..])
        || matches!(suffix, "bf16" | "half" | "bfloat" | "float" | "double")
}

/// Whether types fit a signature. A generic operation on scalars takes vectors of one length too.
fn fits(op: Op, info: &OpInfo, result: Type, operands: &[Type]) -> bool {
    let counted = operands.len() == info.operands.len()
        || (operands.len() > info.operands.len() && info.traits.contains(Traits::VARIADIC));
    let mut bound: Vec<(Signature, Type)> = Vec::new();
    let pairs = info.operands.iter().zip(operands).chain([(&info.result, &result)]);
    counted
        && pairs.into_iter().all(|(&signature, &ty)| {
            let kind = match signature {
                Signature::Exactly(exact) => {
                    return ty == exact || (op.is_generic() && ty == exact.vector(result.lanes()));
                }
                Signature::Int(_) => ty.is_int(),
                Signature::Float(_) => ty.is_float(),
                Signature::Pointer(_) => ty.is_pointer(),
                Signature::Any(_) => ty != Type::VOID,
            };
            bound.push((signature, ty));
            let agrees = bound.iter().all(|&(other, earlier)| other != signature || earlier == ty);
            kind && agrees && (!op.is_generic() || ty.lanes() == result.lanes())
        })
}

impl Reader<'_> {
    pub(super) fn call_intrinsic(&mut self, intrinsic: Intrinsic, name: Symbol, ty: Ty, call: &Call) -> Result<Values> {
        let results: smallvec::SmallVec<[Type; 2]> = match ty {
            Ty::Plain(ty) => smallvec![ty],
            _ => self.members(ty)?.into_iter().map(|(ty, _)| ty).collect(),
        };
        self.expand(intrinsic, &results, call).ok_or_else(|| {
            let args: Vec<_> = call.args.iter().map(|&arg| self.body.function.ty(arg).to_string()).collect();
            let (name, result) = (&self.module[name].name, self.type_name(ty));
            self.error_here(format!("@{name} does not take ({}) and give {result}", args.join(", ")))
        })
    }

    /// Adds an instruction, if the types fit its operation.
    fn checked(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Option<Value> {
        let types: smallvec::SmallVec<[Type; 8]> = args.iter().map(|&arg| self.body.function.ty(arg)).collect();
        fits(op, self.target.operations.info(op), ty, &types).then(|| self.emit_with(op, ty, args, flags, 0))
    }

    /// The results of a call, or `None` if its types are wrong.
    fn expand(&mut self, intrinsic: Intrinsic, results: &[Type], call: &Call) -> Option<Values> {
        let (args, flags) = (&call.args[..], call.flags);
        let first = args.first().map_or(Type::VOID, |&first| self.body.function.ty(first));
        let value = match (intrinsic, results, args) {
            (Intrinsic::Operation(op), &[ty], _) => self.checked(op, ty, args, flags)?,
            (Intrinsic::Ignored, &[ty], _) => self.body.function.undef(ty),
            (Intrinsic::Identity, &[ty], &[x, ..]) if ty == first => self.copy(x),
            (Intrinsic::False, &[Type::I1], _) => self.body.function.constant(Type::I1, 0),
            (Intrinsic::ObjectSize, &[ty], &[_, least, ..]) if ty.is_int() => {
                self.uniform_constant(ty, if self.body.function.as_constant(least)? == 0 { -1 } else { 0 })
            }
            (Intrinsic::Flagged(strict, lax), &[ty], &[x, flag]) => {
                self.checked(if self.body.function.as_constant(flag)? == 0 { strict } else { lax }, ty, &[x], flags)?
            }
            (Intrinsic::Pair(one, other), &[one_ty, other_ty], _) => {
                return Some(smallvec![
                    self.checked(one, one_ty, args, flags)?,
                    self.checked(other, other_ty, args, flags)?
                ]);
            }
            (Intrinsic::RoundToInteger(op), &[ty], _) => {
                let rounded = self.checked(op, first, args, flags)?;
                self.checked(Op::FPTOSI, ty, &[rounded], flags)?
            }
            (Intrinsic::ThreeWay(less), &[ty], &[x, y]) if ty.element_bits() > 1 => {
                let [above, below] = [[y, x], [x, y]].map(|pair| {
                    let holds = self.checked(less, Type::I1.vector(ty.lanes()), &pair, flags)?;
                    self.checked(Op::ZEXT, ty, &[holds], flags)
                });
                self.emit(Op::SUB, ty, &[above?, below?])
            }
            (Intrinsic::SaturatingShift(back), &[ty], &[x, amount]) => self.saturating_shift(back, ty, x, amount)?,
            (Intrinsic::PointerMask, &[ty], &[pointer, mask]) if ty == first && ty.is_pointer() => {
                // As an offset, so that the result is still seen to point into the same object.
                let address = self.emit(Op::BITCAST, ty.as_int(), &[pointer]);
                let masked = self.checked(Op::AND, ty.as_int(), &[address, mask], flags)?;
                let offset = self.emit(Op::SUB, ty.as_int(), &[masked, address]);
                self.emit(Op::PTRADD, ty, &[pointer, offset])
            }
            (Intrinsic::Reduce(op), &[ty], _) => self.reduce(op, ty, args, flags)?,
            (Intrinsic::Reverse, &[ty], &[x]) if ty == first => {
                let elements: Values = (0..ty.lanes()).rev().map(|index| self.extract(x, index)).collect();
                self.vector(&elements)
            }
            (Intrinsic::FirstNonzero, &[ty], &[x, _]) if first.is_int() && ty.is_int() && ty == ty.element() => {
                let zero = self.uniform_constant(first.element(), 0);
                let count = self.uniform_constant(ty, first.lanes().into());
                (0..first.lanes()).rev().fold(count, |later, index| {
                    let (element, here) = (self.extract(x, index), self.uniform_constant(ty, index.into()));
                    let is_zero = self.emit(Op::ICMP_EQ, Type::I1, &[element, zero]);
                    self.emit(Op::SELECT, ty, &[is_zero, later, here])
                })
            }
            (Intrinsic::Memory(op), &[Type::VOID], &[to, what, length, ref old_align @ .., volatile]) => {
                let align = match *old_align {
                    [] => call.align,
                    [align] => 1 << self.body.function.as_constant(align)?.max(1).trailing_zeros().min(31),
                    _ => return None,
                };
                let volatile = self.body.function.as_constant(volatile)? != 0;
                self.body.function.ty(length).fits_u64().then_some(())?;
                let made = self.checked(op, Type::VOID, &[to, what, length], flags)?;
                self.body.function[made].payload = Access { volatile, ..Access::new(first.space(), 0, align) }.pack();
                made
            }
            _ => return None,
        };
        Some(smallvec![value])
    }

    fn saturating_shift(&mut self, back: Op, ty: Type, x: Value, amount: Value) -> Option<Value> {
        let shifted = self.checked(Op::SHL, ty, &[x, amount], Flags::empty())?;
        let undone = self.emit(back, ty, &[shifted, amount]);
        let exact = self.emit(Op::ICMP_EQ, Type::I1.vector(ty.lanes()), &[undone, x]);
        let mut limit = self.uniform_constant(ty, -1);
        if back == Op::ASHR {
            let [one, top] = [1, ty.element_bits() - 1].map(|amount| self.uniform_constant(ty, amount.into()));
            let (most, sign) = (self.emit(Op::LSHR, ty, &[limit, one]), self.emit(Op::ASHR, ty, &[x, top]));
            limit = self.emit(Op::XOR, ty, &[most, sign]);
        }
        Some(self.emit(Op::SELECT, ty, &[exact, shifted, limit]))
    }

    /// Combines the elements from the first on, after the starting value that `fadd` and `fmul` have.
    fn reduce(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Option<Value> {
        let (&vector, start) = args.split_last()?;
        let vector_ty = self.body.function.ty(vector);
        if start.len() != usize::from(matches!(op, Op::FADD | Op::FMUL)) || vector_ty.element() != ty {
            return None;
        }
        let mut total = start.first().copied();
        for index in 0..vector_ty.lanes() {
            let element = self.extract(vector, index);
            total = Some(total.map_or(Some(element), |total| self.checked(op, ty, &[total, element], flags))?);
        }
        total
    }
}
