//! The initialisers of global variables, as bytes and relocations.

use super::Reader;
use super::types::Ty;
use crate::{Error, Initializer, Op, Relocation, Result, Symbol, Type, Value};

/// The most bytes in all the initialisers that are not `zeroinitializer` or undefined.
const MOST_BYTES: u64 = 1 << 28;

#[derive(Default)]
struct Data {
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
}

impl Data {
    /// Writes `width` bits at a bit position. The elements of a vector need not be whole bytes.
    fn write(&mut self, position: u64, width: u32, bits: u64) {
        let shifted = u128::from(bits) << (position % 8);
        let length = (position % 8 + u64::from(width)).div_ceil(8) as usize;
        let place = &mut self.bytes[(position / 8) as usize..][..length];
        place.iter_mut().zip(shifted.to_le_bytes()).for_each(|(byte, new)| *byte |= new);
    }
}

impl Reader<'_> {
    /// Reads an initialiser. If it is `unused`, its addresses need not be ones that a linker can give.
    pub(super) fn initializer(&mut self, ty: Ty, unused: bool) -> Result<Initializer> {
        if self.cursor.eat_word("undef") || self.cursor.eat_word("poison") {
            return Ok(Initializer::Undefined);
        }
        if self.cursor.eat_word("zeroinitializer") {
            return Ok(Initializer::Zero);
        }
        let size = self.layout(ty).bytes;
        self.data_bytes += size;
        if self.data_bytes > MOST_BYTES {
            return Err(self.error_here(format!("the initialisers may have at most {} MiB in all", MOST_BYTES >> 20)));
        }
        let mut data = Data { bytes: vec![0; size as usize], relocations: Vec::new() };
        self.fill(&mut data, ty, 0, unused)?;
        let zero = data.relocations.is_empty() && data.bytes.iter().all(|&byte| byte == 0);
        Ok(if zero { Initializer::Zero } else { Initializer::Data(data.bytes, data.relocations) })
    }

    fn fill(&mut self, data: &mut Data, ty: Ty, offset: u64, unused: bool) -> Result<()> {
        let start = self.cursor.offset();
        if let Ty::Plain(ty) = ty {
            if let Some(bits) = self.literal(ty)? {
                data.write(offset * 8, ty.bits(), bits);
                return Ok(());
            }
            let value = self.operand(ty)?;
            if !unused && self.lay_down(data, value, offset * 8, ty.bits()).is_none() {
                return Err(Error::new(start, "this constant is neither a number nor a symbol plus an offset"));
            }
        } else if let Some(bytes) = self.byte_string(ty)? {
            data.bytes[offset as usize..][..bytes.len()].copy_from_slice(&bytes);
        } else if !["zeroinitializer", "undef", "poison"].iter().any(|word| self.cursor.eat_word(word)) {
            self.nested(|this| this.aggregate_parts(ty, |this, part, at| this.fill(data, part, offset + at, unused)))?;
        }
        Ok(())
    }

    /// Writes the low `width` bits of a constant.
    fn lay_down(&self, data: &mut Data, value: Value, position: u64, width: u32) -> Option<()> {
        let function = &self.body.function;
        let (inst, step) = (function[value], function.ty(value).element_bits());
        match inst.op {
            Op::UNDEF => {}
            // The null of a wide pointer.
            Op::ADDRSPACECAST if step > 64 && function.as_constant(inst.inline[0]) == Some(0) => {}
            Op::BUILD_VECTOR => {
                for (&element, at) in function.args(value).iter().zip((0..width).step_by(step as usize)) {
                    self.lay_down(data, element, position + u64::from(at), step.min(width - at))?;
                }
            }
            Op::BITCAST if inst.ty.is_vector() => self.lay_down(data, inst.inline[0], position, width)?,
            Op::BITCAST | Op::TRUNC if !function.ty(inst.inline[0]).fits_u64() => {
                let elementwise = inst.op == Op::TRUNC && inst.ty.is_vector();
                (!elementwise).then(|| self.lay_down(data, inst.inline[0], position, width))??;
            }
            _ => match self.linkable(value)? {
                (None, bits) => data.write(position, width, bits & Type::int(width).mask()),
                (Some(symbol), addend) if width == step && position.is_multiple_of(8) => {
                    let addend = inst.ty.signed(addend);
                    data.relocations.push(Relocation { offset: position / 8, bytes: width / 8, symbol, addend });
                }
                _ => return None,
            },
        }
        Some(())
    }

    /// A scalar as a number, and perhaps a symbol to add it to.
    fn linkable(&self, mut value: Value) -> Option<(Option<Symbol>, u64)> {
        let function = &self.body.function;
        let mut addend = 0u64;
        loop {
            let inst = function[value];
            let [x, y, _] = inst.inline;
            let flat = |space| self.target.space(space).is_some_and(|space| space.flat_addresses);
            match inst.op {
                _ if !inst.ty.fits_u64() => return None,
                Op::CONSTANT | Op::UNDEF => return Some((None, addend.wrapping_add(inst.payload) & inst.ty.mask())),
                Op::GLOBAL_ADDRESS => return Some((Some(inst.symbol()), addend)),
                Op::BITCAST => {}
                Op::ADDRSPACECAST if flat(inst.cast_spaces().0) && flat(inst.cast_spaces().1) => {}
                Op::ADDRSPACECAST if flat(inst.cast_spaces().0) && self.number(x)? == 0 => {
                    let is_zero = self.target.space(inst.cast_spaces().1)?.null_is_zero;
                    return Some((None, addend.wrapping_sub((!is_zero).into()) & inst.ty.mask()));
                }
                Op::PTRADD | Op::ADD => addend = addend.wrapping_add(self.number(y)?),
                Op::SUB => {
                    let (symbol, less) = self.linkable(y)?;
                    addend = addend.wrapping_sub(less);
                    if symbol.is_some() {
                        let (_, more) = self.linkable(x).filter(|&(other, _)| other == symbol)?;
                        return Some((None, addend.wrapping_add(more) & inst.ty.mask()));
                    }
                }
                _ => {
                    let operand = |&arg: &Value| Some((function.ty(arg), self.number(arg)?));
                    let operands: Vec<_> = function.args(value).iter().map(operand).collect::<Option<_>>()?;
                    let bits = crate::evaluate(inst.op, function.info(value), inst.ty, &operands, Default::default())?;
                    return Some((None, addend.wrapping_add(bits) & inst.ty.mask()));
                }
            }
            value = x;
        }
    }

    fn number(&self, value: Value) -> Option<u64> {
        self.linkable(value).filter(|(symbol, _)| symbol.is_none()).map(|(_, bits)| bits)
    }
}
