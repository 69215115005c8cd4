//! The floating-point mode.

use opsmith_amdgpu_isa::bits::{ComputePgmRsrc1, ComputePgmRsrc2, DenormMode};
use opsmith_mc::Subtarget;

/// The floating-point mode that a function starts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    /// Whether signalling NaNs are quieted, and min and max treat them, as IEEE 754 says.
    pub ieee: bool,
    /// Whether clamping turns a NaN into zero.
    pub dx10_clamp: bool,
    /// The denormals of `float`.
    pub f32_denormals: Denormals,
    /// The denormals of `half` and `double`.
    pub f16_f64_denormals: Denormals,
    /// Whether floating-point exceptions trap.
    pub exceptions: bool,
}

/// Which denormals are kept. The others count as zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Denormals {
    /// Those that an instruction reads.
    pub inputs: bool,
    /// Those that it computes.
    pub outputs: bool,
}

impl Denormals {
    /// All are kept.
    pub const KEEP: Self = Self { inputs: true, outputs: true };
    /// None is.
    pub const FLUSH: Self = Self { inputs: false, outputs: false };

    fn encode(self) -> u32 {
        let mut field = DenormMode::default();
        field.set_inputs(self.inputs);
        field.set_outputs(self.outputs);
        field.0.into()
    }

    fn decode(field: u32) -> Self {
        let field = DenormMode(field as u8);
        Self { inputs: field.inputs(), outputs: field.outputs() }
    }
}

impl Default for Mode {
    /// The mode of a kernel with no attributes.
    fn default() -> Self {
        let kept = Denormals::KEEP;
        Self { ieee: true, dx10_clamp: true, f32_denormals: kept, f16_f64_denormals: kept, exceptions: false }
    }
}

impl Mode {
    pub(crate) fn encode(self, subtarget: &Subtarget, rsrc1: &mut ComputePgmRsrc1, rsrc2: &mut ComputePgmRsrc2) {
        rsrc1.set_float_denorm_mode_32(self.f32_denormals.encode());
        rsrc1.set_float_denorm_mode_16_64(self.f16_f64_denormals.encode());
        rsrc1.set_ieee_mode(self.ieee && ComputePgmRsrc1::has_ieee_mode(subtarget));
        rsrc1.set_dx10_clamp(self.dx10_clamp && ComputePgmRsrc1::has_dx10_clamp(subtarget));
        rsrc2.set_fp_invalid(self.exceptions);
        rsrc2.set_fp_denormal(self.exceptions);
        rsrc2.set_fp_divide_by_zero(self.exceptions);
        rsrc2.set_fp_overflow(self.exceptions);
        rsrc2.set_fp_underflow(self.exceptions);
        rsrc2.set_fp_inexact(self.exceptions);
    }

    /// A processor without the IEEE and DX10 bits behaves as if both were set.
    pub(crate) fn decode(subtarget: &Subtarget, rsrc1: ComputePgmRsrc1, rsrc2: ComputePgmRsrc2) -> Self {
        Self {
            ieee: rsrc1.ieee_mode() || !ComputePgmRsrc1::has_ieee_mode(subtarget),
            dx10_clamp: rsrc1.dx10_clamp() || !ComputePgmRsrc1::has_dx10_clamp(subtarget),
            f32_denormals: Denormals::decode(rsrc1.float_denorm_mode_32()),
            f16_f64_denormals: Denormals::decode(rsrc1.float_denorm_mode_16_64()),
            exceptions: rsrc2.fp_invalid()
                || rsrc2.fp_denormal()
                || rsrc2.fp_divide_by_zero()
                || rsrc2.fp_overflow()
                || rsrc2.fp_underflow()
                || rsrc2.fp_inexact(),
        }
    }
}
