//! Lowers every value to the few types that machines have.
//!
//! A value becomes *pieces*: one for each element of a vector, or for each 64 bits of a wider integer. An integer
//! that is narrower than its piece may have anything in the upper bits, and is extended by the users that care. Known
//! bits make most of those extensions fold away.

mod bits;
mod calls;
mod divide;
mod memory;
mod narrow;
mod wide;

pub(super) use bits::{Packer, field, piece_at};
use rustc_hash::FxHashMap;

use super::{Context, remove_dead_code};
use crate::edges::Values;
use crate::function::MOST_GROWTH;
use crate::{
    Argument, BlockData, Builder, DomTree, Error, Extension, Flags, Function, Inst, Known, Op, Result, Type, Value,
};

/// Rebuilds a function with only `i1`, `i32`, `i64` and scalar floats.
///
/// An `i16` occurs only between a 16-bit float and a `trunc` or `zext`. Vectors occur only as `<N x i32>`: the data
/// of accesses that the target allows, and the operands and results of its own operations. Pointers are integers,
/// shift amounts are `i32`, and no division is by a constant.
///
/// # Errors
/// If an integer wider than 64 bits is divided, converted to or from a float, or given to an intrinsic; or if
/// the result is too large.
pub fn lower_types(context: &Context, function: &mut Function) -> Result<()> {
    let mut settled = std::mem::take(&mut function.settled);
    settled.resize(function.value_count(), false);
    let old = &*function;
    let dominators = DomTree::new(old);
    let count = old.blocks.iter().map(|block| block.insts.len()).sum::<usize>();
    let mut new = Function::new(old.operations);
    new.reserve(count * 2 + 16);
    (new.slots, new.denormals) = (old.slots.clone(), old.denormals);
    let edges = |block: &BlockData| BlockData {
        insts: Vec::with_capacity(block.insts.len() * 3 / 2 + 1),
        preds: block.preds[..].into(),
        succs: block.succs[..].into(),
    };
    new.blocks = old.blocks.iter().map(edges).collect();
    let mut lowering = Lowering {
        context,
        old,
        b: Builder::new(&mut new, &dominators, count * 3 / 2),
        starts: vec![u32::MAX; old.value_count()],
        pieces: Vec::with_capacity(old.value_count()),
        settled,
        words: FxHashMap::default(),
        signed_loads: memory::signed_loads(old),
        open_phis: Vec::new(),
        results: 0,
    };
    lowering.arguments();
    for &block in dominators.preorder() {
        let spare = lowering.b.enter(block);
        for &value in &old[block].insts {
            lowering.b.source = old[value].source;
            lowering.instruction(value)?;
            if lowering.b.weight() + lowering.pieces.len() / 16 > MOST_GROWTH + 4 * count {
                let message = format!("splitting vectors and wide integers adds over {MOST_GROWTH} instructions");
                return Err(Error::new(old[value].source, message));
            }
        }
        lowering.b.leave(spare);
    }
    for (phi, first) in std::mem::take(&mut lowering.open_phis) {
        for piece in 0..piece_count(old.ty(phi)) {
            let args = lowering.phi_operands(phi, piece);
            lowering.b.set_args(Value(first.0 + piece as u32), &args);
        }
    }
    *function = new;
    remove_dead_code(function);
    Ok(())
}

struct Lowering<'a> {
    context: &'a Context<'a>,
    old: &'a Function,
    b: Builder<'a>,
    /// Where each old value's pieces start in `pieces`.
    starts: Vec<u32>,
    pieces: Vec<Value>,
    /// The old values that look the same once they are lowered, so that no more can be folded in their users.
    settled: Vec<bool>,
    /// The words that an old value was unpacked from, which spare packing it again.
    words: FxHashMap<Value, Values>,
    /// The narrow loads that are better off extending their sign. It is empty if there is none.
    signed_loads: Vec<bool>,
    /// The old phis whose operands are not all lowered yet, each with the first of its new phis.
    open_phis: Vec<(Value, Value)>,
    /// How many pieces the last call has given so far.
    results: u64,
}

/// The type of each piece of a value.
#[inline]
fn piece_type(ty: Type) -> Type {
    match ty.element_bits() {
        _ if ty.is_float() => ty.element(),
        0 | 1 => ty.element(),
        2..=32 => Type::I32,
        _ => Type::I64,
    }
}

/// How many pieces an element has.
#[inline]
fn limbs(ty: Type) -> usize {
    ty.element_bits().div_ceil(64) as usize
}

#[inline]
fn piece_count(ty: Type) -> usize {
    limbs(ty) * ty.lanes() as usize
}

/// Whether a value is its own only piece.
#[inline]
fn is_whole(ty: Type) -> bool {
    !ty.is_vector() && (ty.is_float() || matches!(ty.element_bits(), 32 | 64))
}

/// Whether an operation on whole values is lowered to itself.
#[inline]
fn stays(function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::SHL | Op::LSHR | Op::ASHR => function.ty(inst.inline[1]) == Type::I32,
        Op::UDIV | Op::UREM | Op::SDIV | Op::SREM | Op::FREEZE | Op::LDEXP | Op::FREXP_EXPONENT => false,
        _ => !inst.ty.is_pointer(),
    }
}

impl Lowering<'_> {
    #[inline(always)]
    fn piece(&mut self, value: Value, index: usize) -> Value {
        if self.starts[value.index()] == u32::MAX {
            self.leaf(value);
        }
        self.pieces[self.starts[value.index()] as usize + index]
    }

    fn all_pieces(&mut self, value: Value) -> Values {
        (0..piece_count(self.old.ty(value))).map(|index| self.piece(value, index)).collect()
    }

    /// The pieces of an element. A scalar stands for each element of a vector.
    fn element(&mut self, value: Value, lane: usize) -> Values {
        let ty = self.old.ty(value);
        let first = if ty.is_vector() { lane * limbs(ty) } else { 0 };
        (first..first + limbs(ty)).map(|index| self.piece(value, index)).collect()
    }

    #[inline]
    fn define(&mut self, value: Value, pieces: &[Value]) {
        self.starts[value.index()] = self.pieces.len() as u32;
        match *pieces {
            [only] => self.pieces.push(only),
            _ => self.pieces.extend_from_slice(pieces),
        }
    }

    /// The same for pieces that may tell their users more than the value did.
    #[inline(always)]
    fn redefine(&mut self, value: Value, pieces: &[Value]) {
        self.settled[value.index()] &= matches!(*pieces, [only] if self.b[only].op == self.old[value].op && self.b.known(only) == self.old.known(value));
        self.define(value, pieces);
    }

    #[inline(never)]
    fn leaf(&mut self, value: Value) {
        let (inst, ty) = (&self.old[value], piece_type(self.old.ty(value)));
        let leaf = match inst.op {
            Op::CONSTANT | Op::ALLOCA | Op::GLOBAL_ADDRESS => self.b.leaf(inst.op, ty, inst.payload),
            _ => self.b.undef(ty),
        };
        match inst.op {
            Op::ALLOCA => self.b.assume(leaf, self.old.known(value)),
            Op::GLOBAL_ADDRESS => {
                let align = self.context.module.variable(inst.symbol()).map_or(1, |variable| variable.align);
                self.b.assume(leaf, Known::multiple_of(align.into()));
            }
            _ => {}
        }
        self.starts[value.index()] = self.pieces.len() as u32;
        self.pieces.resize(self.pieces.len() + piece_count(inst.ty), leaf);
    }

    fn arguments(&mut self) {
        for old in &self.old.arguments {
            let (whole, ty) = (self.old.ty(old.value), piece_type(self.old.ty(old.value)));
            let mut pieces = Values::new();
            let mut position = 0;
            for bits in bits::piece_widths(whole) {
                let index = self.b.arguments.len() as u64;
                let value = self.b.create(Op::ARGUMENT, ty, &[], Flags::empty(), index, self.old[old.value].source);
                let known = match old.extension {
                    _ if is_whole(whole) => self.old.known(old.value),
                    _ if bits == ty.bits() || !whole.fits_u64() => Known::NOTHING,
                    Extension::Zero => Known::below(ty, 1 << bits),
                    Extension::Sign => Known { sign_bits: ty.bits() - bits + 1, ..Known::NOTHING },
                    Extension::None => Known::NOTHING,
                };
                self.b.assume(value, known);
                self.b.arguments.push(Argument { value, offset: old.offset + position / 8, bits, ..*old });
                pieces.push(value);
                position += bits;
            }
            self.define(old.value, &pieces);
        }
    }

    #[inline]
    fn instruction(&mut self, value: Value) -> Result<()> {
        let inst = &self.old[value];
        let pieces = match inst.op {
            Op::PHI => self.phi(value),
            Op::LOAD => self.load(value)?,
            Op::STORE => return self.store(value),
            Op::BITCAST => self.bitcast(value),
            Op::BUILD_VECTOR => self.old.args(value).iter().flat_map(|&element| self.all_pieces(element)).collect(),
            Op::EXTRACT_ELEMENT => self.extract_element(inst),
            Op::INSERT_ELEMENT => self.insert_element(inst),
            Op::BR | Op::BR_IF | Op::UNREACHABLE | Op::FENCE => {
                let condition = inst.inline[0].some().map(|condition| self.piece(condition, 0));
                let made = self.b.create(inst.op, inst.ty, condition.as_slice(), inst.flags, inst.payload, inst.source);
                self.b.place(made);
                return Ok(());
            }
            Op::RET | Op::CALL => self.transfer(value),
            Op::CALL_RESULT => self.call_result(inst),
            Op::MEMCPY | Op::MEMMOVE | Op::MEMSET => {
                return Err(Error::new(inst.source, "block operations must be expanded before types are lowered"));
            }
            _ if !inst.op.is_generic() || inst.ty == Type::VOID => self.target_operation(value)?,
            _ if !inst.ty.is_vector() && self.is_plain(inst) => {
                let (mut args, mut settled) = ([Value::NONE; 3], self.settled[value.index()] && stays(self.old, inst));
                for (new, &old) in args.iter_mut().zip(self.old.args(value)) {
                    *new = self.piece(old, 0);
                    settled &= self.settled[old.index()];
                }
                if settled {
                    let made = self.b.adopt(&Inst { inline: args, ..*inst }, self.old.known(value));
                    self.define(value, &[made]);
                } else {
                    let made = self.plain(inst, &mut args[..inst.count as usize]);
                    self.redefine(value, &[made]);
                }
                return Ok(());
            }
            _ => self.elementwise(value)?,
        };
        self.redefine(value, &pieces);
        Ok(())
    }

    /// Whether an operation's elements all have types that need no promoting or splitting.
    #[inline(always)]
    fn is_plain(&self, inst: &Inst) -> bool {
        let whole = |value: Value| is_whole(self.old.ty(value).element());
        let [x, y, _] = inst.inline;
        match inst.op {
            Op::SELECT | Op::AND | Op::OR | Op::XOR | Op::FREEZE => {
                is_whole(inst.ty.element()) || inst.ty.element() == Type::I1
            }
            _ if inst.ty.element() == Type::I1 => {
                !matches!(inst.op, Op::TRUNC | Op::FPTOUI | Op::FPTOSI | Op::FPTOUI_SAT | Op::FPTOSI_SAT) && whole(x)
            }
            _ => is_whole(inst.ty.element()) && whole(x) && y.some().is_none_or(whole),
        }
    }

    /// Builds an operation on pieces that are exactly its operands.
    #[inline]
    fn plain(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        let ty = piece_type(inst.ty);
        match inst.op {
            Op::PTRADD => return self.b.flagged(Op::ADD, ty, args, inst.flags),
            Op::SHL | Op::LSHR | Op::ASHR => args[1] = self.b.resize(args[1], Type::I32, Op::ZEXT),
            Op::UDIV | Op::UREM | Op::SDIV | Op::SREM => {
                return divide::build(&mut self.b, inst.op, args[0], args[1], inst.flags);
            }
            Op::FREEZE if self.b[args[0]].op == Op::UNDEF => return self.b.constant(ty, 0),
            Op::FREEZE => {
                // Whatever bits the machine computes will do, if no later fold trusts a promise that was broken.
                self.b[args[0]].flags &= !(Flags::NUW | Flags::NSW | Flags::EXACT | Flags::DISJOINT | Flags::NNEG);
                return args[0];
            }
            Op::LDEXP if self.b.ty(args[1]) == Type::I64 => {
                let capped = self.b.binary_with(Op::SMIN, args[1], i32::MAX as u64);
                let capped = self.b.binary_with(Op::SMAX, capped, i32::MIN as u64);
                args[1] = self.b.op(Op::TRUNC, Type::I32, &[capped]);
            }
            Op::FREXP_EXPONENT => {
                let exponent = self.b.flagged(inst.op, Type::I32, args, inst.flags);
                return self.b.resize(exponent, ty, Op::SEXT);
            }
            Op::ADDRSPACECAST => {
                let (from, to) = inst.cast_spaces();
                let flat = |space| self.context.target.space(space).is_some_and(|space| space.flat_addresses);
                if flat(from) && flat(to) && self.b.ty(args[0]) == ty {
                    return args[0];
                }
            }
            _ => {}
        }
        self.b.build(inst.op, ty, args, inst.flags, inst.payload)
    }

    fn elementwise(&mut self, value: Value) -> Result<Values> {
        let (inst, old_args) = (&self.old[value], self.old.args(value));
        let wide = limbs(inst.ty) > 1 || old_args.iter().any(|&arg| limbs(self.old.ty(arg)) > 1);
        let plain = self.is_plain(inst);
        let mut pieces = Values::new();
        for lane in 0..inst.ty.lanes() as usize {
            if wide {
                let args: Vec<Values> = old_args.iter().map(|&arg| self.element(arg, lane)).collect();
                pieces.extend(self.wide(inst, &args).ok_or_else(|| self.unsupported(value))?);
                continue;
            }
            let mut args = Values::from_slice(old_args);
            args.iter_mut()
                .for_each(|arg| *arg = self.piece(*arg, if self.old.ty(*arg).is_vector() { lane } else { 0 }));
            let made = if plain { Some(self.plain(inst, &mut args)) } else { self.narrow(inst, &mut args) };
            pieces.push(made.ok_or_else(|| self.unsupported(value))?);
        }
        Ok(pieces)
    }

    #[cold]
    fn unsupported(&self, value: Value) -> Error {
        let types = self.old.args(value).iter().chain([&value]).map(|&of| self.old.ty(of));
        let odd = types.clone().find(|&ty| !is_whole(ty.element()) && ty != Type::I1).unwrap_or(self.old.ty(value));
        Error::new(self.old[value].source, format!("`{}` is not supported on {odd}", self.old.info(value).name))
    }

    fn phi(&mut self, phi: Value) -> Values {
        let ty = self.old.ty(phi);
        let ready = self.old.args(phi).iter().all(|&arg| self.starts[arg.index()] != u32::MAX || self.old.is_leaf(arg));
        let first = Value(self.b.value_count() as u32);
        let mut pieces = Values::new();
        for piece in 0..piece_count(ty) {
            let args = if ready { self.phi_operands(phi, piece) } else { Values::new() };
            let made = self.b.create(Op::PHI, piece_type(ty), &args, Flags::empty(), 0, self.old[phi].source);
            if is_whole(ty) {
                self.b.assume(made, self.old.known(phi));
            }
            pieces.push(if ready { self.b.keep_phi(made, false) } else { self.b.place(made) });
        }
        if !ready {
            self.open_phis.push((phi, first));
        }
        pieces
    }

    fn phi_operands(&mut self, phi: Value, piece: usize) -> Values {
        let mut args = Values::from_slice(self.old.args(phi));
        args.iter_mut().for_each(|arg| *arg = self.piece(*arg, piece));
        args
    }

    /// Whether an index is `lane`.
    fn picks(&mut self, index: Value, lane: u32) -> Value {
        let index = self.piece(index, 0);
        self.b.compare_with(Op::ICMP_EQ, index, lane.into())
    }

    fn extract_element(&mut self, inst: &Inst) -> Values {
        let [vector, index, _] = inst.inline;
        let lanes = self.old.ty(vector).lanes();
        if let Some(lane) = self.old.as_constant(index) {
            return self.element(vector, lane.min((lanes - 1).into()) as usize);
        }
        let mut chosen = self.element(vector, 0);
        for lane in 1..lanes {
            let here = self.picks(index, lane);
            for (chosen, piece) in chosen.iter_mut().zip(self.element(vector, lane as usize)) {
                *chosen = self.b.select(here, piece, *chosen);
            }
        }
        chosen
    }

    fn insert_element(&mut self, inst: &Inst) -> Values {
        let [vector, element, index] = inst.inline;
        let (mut pieces, element) = (self.all_pieces(vector), self.all_pieces(element));
        for (old, lane) in pieces.chunks_mut(element.len()).zip(0..) {
            if self.old.as_constant(index).is_none_or(|at| at == u64::from(lane)) {
                let here = self.picks(index, lane);
                old.iter_mut().zip(&element).for_each(|(old, &new)| *old = self.b.select(here, new, *old));
            }
        }
        pieces
    }
}
