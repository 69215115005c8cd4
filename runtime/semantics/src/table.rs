//! Every primitive by name, under one signature.

use crate::Context;

/// A primitive that takes its operands in a slice, which must hold as many as it has.
pub type Function = fn(Context, &[u64]) -> u64;

macro_rules! by_slice {
    ($name:ident [$($index:literal)*]) => {
        #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), "), as a [`Function`](crate::Function).")]
        pub fn $name(cx: crate::Context, operands: &[u64]) -> u64 {
            crate::$name(cx, $(operands[$index]),*)
        }
    };
}

macro_rules! primitives {
    ($($indices:tt: $($name:ident)*;)*) => {
        /// The primitives as [`Function`]s, for tables.
        pub mod by_slice {
            $($(by_slice!($name $indices);)*)*
        }

        /// The primitive whose record has this name.
        pub fn primitive(name: &str) -> Option<Function> {
            match name {
                $($(stringify!($name) => Some(by_slice::$name),)*)*
                _ => None,
            }
        }
    };
}

primitives! {
    [0]:
        abs approx_exp2 approx_log2 approx_rsq approx_sqrt bitcast bitreverse bswap canonicalize ceil cos_turns ctlz
        ctpop cttz fabs floor flush_denormal fneg fpext fptosi_sat fptoui_sat fptrunc fptrunc_toward_zero fract
        frexp_exponent frexp_mantissa ftrunc high_half quad_mask rcp round roundeven saturate sext sin_turns sitofp
        sqrt trunc uitofp whole_quads zext;
    [0 1]:
        add amdgcn_trig_preop and ashr_masked copysign fadd fcmp_oeq fcmp_oge fcmp_ogt fcmp_ole fcmp_olt fcmp_one
        fcmp_ord fcmp_ueq fcmp_uge fcmp_ugt fcmp_ule fcmp_ult fcmp_une fcmp_uno fdiv fmul frem fsub icmp_eq icmp_ne
        icmp_sge icmp_sgt icmp_sle icmp_slt icmp_uge icmp_ugt icmp_ule icmp_ult is_fpclass join_halves ldexp
        lshr_masked maximum maximumnum maxnum minimum minimumnum minnum mul or sadd_overflow sadd_sat shl_masked
        smax smin smul_overflow smulh ssub_overflow ssub_sat sub uadd_overflow uadd_sat udiv_total umax umin
        umul_overflow umulh usub_overflow usub_sat xor;
    [0 1 2]:
        amdgcn_div_fixup amdgcn_lerp amdgcn_msad_u8 amdgcn_perm amdgcn_sad_u8 div_scale div_scale_flag
        extract_signed extract_unsigned fma fmad_ftz fshl fshr select;
    [0 1 2 3]:
        amdgcn_div_fmas dot_fields;
}
