//! Calls, returns and the target's own operations.

use super::{Lowering, is_whole, limbs, piece_count, piece_type};
use crate::edges::Values;
use crate::{Extension, Inst, Op, Result, Signature, Traits, Type, Value};

impl Lowering<'_> {
    /// Lowers `ret` or `call`, which take all the pieces of their operands, extended as the callee's header asks.
    pub(super) fn transfer(&mut self, value: Value) -> Values {
        let (inst, old_args) = (&self.old[value], self.old.args(value));
        let callee = old_args.first().map(|&callee| &self.old[callee]).filter(|callee| callee.op == Op::GLOBAL_ADDRESS);
        let params =
            callee.and_then(|callee| self.context.module.header(callee.symbol())).map_or(&[][..], |it| &it.params);
        let of_params = params.iter().flat_map(|param| std::iter::repeat_n(param.extension, param.members as usize));
        let mut extensions = [Extension::None].into_iter().chain(of_params);
        let mut args = Values::new();
        for &arg in old_args {
            let extension =
                if inst.op == Op::RET { Some(self.context.header.result_extension) } else { extensions.next() };
            let ty = self.old.ty(arg);
            for piece in self.all_pieces(arg) {
                args.push(match extension {
                    Some(how @ (Extension::Zero | Extension::Sign)) if ty.is_int() && ty.fits_u64() => {
                        self.extended(piece, ty.bits(), how == Extension::Sign)
                    }
                    _ => piece,
                });
            }
        }
        self.results = 0;
        let made = self.b.op(inst.op, Type::VOID, &args);
        Values::from_slice(&[made])
    }

    pub(super) fn call_result(&mut self, inst: &Inst) -> Values {
        let call = self.piece(inst.inline[0], 0);
        let skipped = self.skipped_results(inst);
        let indices = skipped..skipped + piece_count(inst.ty) as u64;
        indices.map(|index| self.b.build(inst.op, piece_type(inst.ty), &[call], inst.flags, index)).collect()
    }

    /// How many pieces the results before this one have. Those that were dead are known from the callee's header.
    fn skipped_results(&mut self, inst: &Inst) -> u64 {
        let callee = &self.old[self.old.arg(inst.inline[0], 0)];
        let header = (callee.op == Op::GLOBAL_ADDRESS).then(|| self.context.module.header(callee.symbol())).flatten();
        match header.and_then(|header| header.results.get(..inst.payload as usize)) {
            Some(earlier) => earlier.iter().map(|&ty| piece_count(ty) as u64).sum(),
            None => {
                let skipped = inst.payload + self.results;
                self.results += piece_count(inst.ty) as u64 - 1;
                skipped
            }
        }
    }

    /// An operation of the target's works on each element if its signature says so, and otherwise on packed words.
    pub(super) fn target_operation(&mut self, value: Value) -> Result<Values> {
        let (inst, info, old_args) = (&self.old[value], self.old.info(value), self.old.args(value));
        let like_result = |(&arg, &signature): (&Value, &Signature)| {
            signature == info.result || (matches!(signature, Signature::Exactly(_)) && !self.old.ty(arg).is_vector())
        };
        let elementwise = !matches!(info.result, Signature::Exactly(_))
            && !info.traits.intersects(Traits::READS_MEMORY | Traits::WRITES_MEMORY)
            && old_args.iter().zip(info.operands).all(like_result);
        if elementwise && limbs(inst.ty) > 1 {
            return Err(self.unsupported(value));
        }
        let mut pieces = Values::new();
        for lane in 0..if elementwise { inst.ty.lanes() as usize } else { 1 } {
            let mut args = Values::new();
            for &arg in old_args {
                let ty = self.old.ty(arg);
                args.push(if ty.fits_u64() || elementwise {
                    let piece = self.element(arg, lane)[0];
                    let narrow = ty.is_int() && ty.element() != Type::I1;
                    if narrow { self.extended(piece, ty.element_bits(), false) } else { piece }
                } else {
                    let words = self.pack(arg);
                    self.b.vector(&words)
                });
            }
            if elementwise || inst.ty.fits_u64() {
                let made = self.b.build(inst.op, piece_type(inst.ty), &args, inst.flags, inst.payload);
                if is_whole(inst.ty) {
                    self.b.assume(made, self.old.known(value));
                }
                pieces.push(made);
            } else {
                let count = inst.ty.bits().div_ceil(32);
                let made = self.b.build(inst.op, Type::I32.vector(count), &args, inst.flags, inst.payload);
                let words = (0..count).map(|index| self.b.extract(made, index)).collect();
                pieces = self.unpack(value, words);
            }
        }
        Ok(pieces)
    }
}
