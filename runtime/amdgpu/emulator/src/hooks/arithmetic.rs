//! Arithmetic that a meaning cannot describe.

use opsmith_amdgpu_isa::{form, modifier};
use opsmith_semantics::{self as sem, Context, Type};

use super::address::join;
use super::numbers::Elements;
use super::{Machine, Outcome};
use crate::error::Fault;
use crate::semantics::hook;
use crate::wave::each_lane;

impl Machine<'_, '_> {
    pub(super) fn run_mixed_sign_dot(&mut self, hook: &hook::MixedSignDot) -> Outcome {
        self.require_plain_form()?;
        let [a, b, c] = [hook.src0, hook.src1, hook.src2].map(|operand| self.row(operand, 0));
        let (signs, clamps) = (self.inst.modifiers.get(modifier::NEG) as u64, self.inst.modifiers.has(modifier::CLAMP));
        let context = Context::new(Type::Int(64), &[Type::Int(32)], self.wave.mode);
        self.set_lanes(hook.vdst, |lane| {
            let dot = sem::dot_fields(context, a[lane].into(), b[lane].into(), hook.field_bits.into(), signs) as i32;
            if clamps { dot.saturating_add(c[lane] as i32) as u32 } else { c[lane].wrapping_add_signed(dot) }
        })
    }

    pub(super) fn run_wide_quad_sad(&mut self, hook: &hook::WideQuadSad) -> Outcome {
        let (low, high, reference) = (self.row(hook.src0, 0), self.row(hook.src0, 1), self.row(hook.src1, 0));
        let add = if self.inst.modifiers.has(modifier::CLAMP) { u32::saturating_add } else { u32::wrapping_add };
        let context = Context::new(Type::Int(32), &[], self.wave.mode);
        let rows = [0, 1, 2, 3].map(|byte| {
            let sums = self.row(hook.src2, byte);
            std::array::from_fn(|lane| {
                let window = (join(low[lane], high[lane]) >> (8 * byte)) as u32;
                add(sums[lane], sem::amdgcn_msad_u8(context, window.into(), reference[lane].into(), 0) as u32)
            })
        });
        self.write_rows(hook.vdst, 0, &rows, self.wave.registers.exec());
        Ok(())
    }

    pub(super) fn run_narrow_dot(&mut self, hook: &hook::NarrowDot) -> Outcome {
        self.require_plain_form()?;
        let [a, b] = [(hook.src0, hook.left), (hook.src1, hook.right)]
            .map(|(factor, format)| self.elements(factor, None, self.number(format)));
        let addends = self.row(hook.src2, 0).map(f32::from_bits);
        let [negates, absolute] = [modifier::NEG, modifier::NEG_HI].map(|it| self.inst.modifiers.bit(it, 2));
        self.set_lanes(hook.vdst, |lane| {
            let addend = modified(addends[lane].into(), absolute, negates);
            Type::F32.nearest((0..a.len()).fold(addend, |sum, item| sum + a.get((lane, item)) * b.get((lane, item))))
                as u32
        })
    }

    pub(super) fn run_convert(&mut self, hook: &hook::Convert) -> Outcome {
        let modifiers = self.inst.modifiers;
        if self.inst.form != form::SDWA {
            self.require_plain_form()?;
        }
        if modifiers.has(modifier::CLAMP) || modifiers.has(modifier::OMOD) {
            return Err(Fault::Unsupported.because("the emulator cannot run this conversion with an output modifier"));
        }
        // The values come first, then the random bits, and then the scale.
        let mut sources: Vec<Option<u8>> =
            [hook.src0, hook.src1, hook.src2].into_iter().filter(Option::is_some).collect();
        let scales = sources.pop_if(|_| hook.scaled).map(|operand| self.row(operand, 0));
        let random = sources.pop_if(|_| hook.stochastic).map(|operand| self.row(operand, 0));
        let (from, to, count) = (self.number(hook.from), self.number(hook.to), hook.count as usize);
        let sources: Vec<Elements> = sources.into_iter().map(|operand| self.elements(operand, None, from)).collect();
        let mut result = self.elements(hook.vdst, None, to);

        // Which byte or half of its register each side is, if it is so small.
        let [halves, byte, sub_word] =
            [modifier::OP_SEL, modifier::BYTE_SEL, modifier::SRC0_SEL].map(|it| modifiers.get(it) as usize);
        let first_read = match from.bits() * count {
            8 if sub_word < 4 => sub_word,
            8 | 16 if sub_word == 5 => 16 / from.bits(),
            8 => (halves & 3 | byte) * count,
            16 => (halves & 1) * count,
            _ => 0,
        };
        let first_written = match to.bits() * count {
            8 => (halves >> 2 | byte) * count,
            16 => (halves >> 3) * count,
            _ => 0,
        };
        let active = self.wave.registers.exec();
        for (lane, item) in each_lane(active).flat_map(|lane| (0..count).map(move |item| (lane, item))) {
            let source = item % sources.len();
            let value = sources[source].get((lane, first_read + item / sources.len()));
            let value = modified(value, modifiers.bit(modifier::ABS, source), modifiers.bit(modifier::NEG, source));
            // Only the exponent of a scale counts.
            let scale = scales.as_ref().map_or(1.0, |row| match (row[lane] >> 23) as u8 {
                u8::MAX => f64::NAN,
                exponent => 2f64.powi(i32::from(exponent) - 127),
            });
            let value = if from.bits() < to.bits() { value * scale } else { value / scale };
            result.set((lane, first_written + item), value, random.as_ref().map(|row| row[lane]));
        }
        self.write_rows(hook.vdst, 0, &result.rows, active);
        Ok(())
    }
}

fn modified(value: f64, absolute: bool, negates: bool) -> f64 {
    let value = if absolute { value.abs() } else { value };
    if negates { -value } else { value }
}
