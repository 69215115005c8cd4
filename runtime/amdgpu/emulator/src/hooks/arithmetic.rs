//! Arithmetic that a meaning cannot describe.

use opsmith_amdgpu_isa::modifier;
use opsmith_semantics::{self as sem, Context, Type};

use super::address::join;
use super::{Machine, Outcome};
use crate::semantics::hook;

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
}
