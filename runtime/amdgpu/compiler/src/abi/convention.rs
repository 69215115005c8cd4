//! Arguments and results in registers, as LLVM passes them to callable functions and shaders.
//!
//! Each element of a vector has its own words, but two 16-bit elements share one where there is 16-bit arithmetic.
//! Where there is none, a 16-bit float travels as an `f32`.

use opsmith_amdgpu_isa::file::VGPR;
use opsmith_amdgpu_isa::table::RegisterConvention;
use opsmith_amdgpu_isa::{ISA, feature, reg};
use opsmith_amdgpu_object::{FunctionKind, Os};
use opsmith_ir::passes::Context;
use opsmith_ir::{Argument, Builder, Error, Extension, Flags, Function, Known, Op, Result, Type, Value, rewrite};
use opsmith_mc::Reg;

use super::Interface;

impl Interface<'_> {
    /// Makes every argument and result an `i32`, and gives each its register.
    pub(super) fn pass_in_registers(&mut self, context: &Context, function: &mut Function) -> Result<()> {
        let source = function[function.terminator(Function::ENTRY)].source;
        if context.header.params.iter().any(|param| param.by_value) {
            return Err(Error::new(source, "a `byval` argument would be on the stack, which is not supported"));
        }
        let is_shader = self.kind != FunctionKind::Callable;
        let convention = match self.env.os() {
            _ if !is_shader => RegisterConvention::Callable,
            Os::Mesa => RegisterConvention::MesaShader,
            _ => RegisterConvention::Shader,
        };
        self.first_argument_sgpr = convention.first_sgpr;
        let words = Words { has_shorts: self.env.subtarget().has(feature::INSTS16_BIT) };
        let mut arguments = Some(std::mem::take(&mut function.arguments));
        let mut forward = vec![Value::NONE; function.value_count()];
        rewrite(function, Default::default(), |b, value| {
            for argument in arguments.take().into_iter().flatten() {
                forward[argument.value.index()] = words.receive(b, argument);
            }
            if b[value].op == Op::RET {
                let results = b.args(value).to_vec().into_iter();
                let sent: Vec<_> = results.flat_map(|it| words.send(b, it, context.header.result_extension)).collect();
                b.set_args(value, &sent);
            }
            None
        });
        function.forward_operands(&mut forward);

        let in_sgpr = |argument: &Argument| context.header.params[argument.param as usize].in_register;
        let too_many =
            |what| Error::new(source, format!("these {what} do not fit in registers, and the stack is not supported"));
        let arguments = assign(function.arguments.iter().map(in_sgpr), convention.first_sgpr, convention);
        self.argument_registers = arguments.ok_or_else(|| too_many("arguments"))?;
        let result_in_sgpr = |&ty: &Type| {
            std::iter::repeat_n(is_shader && (!ty.is_float() || ty.element_bits() > 32), words.count(ty) as usize)
        };
        let results = assign(context.header.results.iter().flat_map(result_in_sgpr), 0, convention);
        self.result_registers = results.ok_or_else(|| too_many("results"))?;
        Ok(())
    }
}

/// The next register of either file for each word, unless they run out.
fn assign(in_sgpr: impl Iterator<Item = bool>, first_sgpr: u16, convention: RegisterConvention) -> Option<Vec<Reg>> {
    let (mut sgprs, mut vgprs) = (first_sgpr..convention.sgpr_end, 0..convention.vgpr_end);
    in_sgpr.map(|scalar| Some(if scalar { reg::sgpr(sgprs.next()?, 1) } else { reg::vgpr(vgprs.next()?, 1) })).collect()
}

/// Whether a part's words are more than one integer can hold. Only a vector of 16-bit elements can be.
fn is_long(part: Type) -> bool {
    part.bits().next_multiple_of(32) > Type::MAX_BITS
}

#[derive(Clone, Copy)]
struct Words {
    has_shorts: bool,
}

impl Words {
    /// The type of the parts that are passed apart, and how many a value has.
    fn parts(self, ty: Type) -> (Type, u32) {
        if self.has_shorts && ty.element_bits() == 16 { (ty, 1) } else { (ty.element(), ty.lanes()) }
    }

    fn count(self, ty: Type) -> u32 {
        let (part, count) = self.parts(ty);
        part.bits().div_ceil(32) * count
    }

    fn is_widened(self, part: Type) -> bool {
        !self.has_shorts && part.is_float() && part.bits() == 16
    }

    fn receive(self, b: &mut Builder, argument: Argument) -> Value {
        let (part, count) = self.parts(b.ty(argument.value));
        let word = |b: &mut Builder| {
            let value = b.create(Op::ARGUMENT, Type::I32, &[], Flags::empty(), 0, 0);
            b[value].payload = b.arguments.len() as u64;
            match (argument.extension, part.bits()) {
                (Extension::Zero, bits @ ..32) => b.assume(value, Known::below(Type::I32, 1 << bits)),
                (Extension::Sign, bits @ ..32) => b.assume(value, Known { sign_bits: 33 - bits, ..Known::NOTHING }),
                _ => {}
            }
            b.arguments.push(Argument { value, bits: 32, extension: Extension::None, ..argument });
            value
        };
        let mut parts = Vec::new();
        for _ in 0..count {
            let words: Vec<Value> = (0..part.bits().div_ceil(32)).map(|_| word(b)).collect();
            let whole = b.vector(&words);
            parts.push(if self.is_widened(part) {
                let wide = b.bitcast(whole, Type::F32);
                b.op(Op::FPTRUNC, part, &[wide])
            } else if is_long(part) {
                let padded = b.bitcast(whole, part.vector(part.lanes().next_multiple_of(2)));
                let elements: Vec<Value> = (0..part.lanes()).map(|lane| b.extract(padded, lane)).collect();
                b.vector(&elements)
            } else {
                let bits = b.bitcast(whole, Type::int(32 * words.len() as u32));
                let bits = b.resize(bits, Type::int(part.bits()), Op::ZEXT);
                b.bitcast(bits, part)
            });
        }
        b.vector(&parts)
    }

    fn send(self, b: &mut Builder, value: Value, extension: Extension) -> Vec<Value> {
        let (part, count) = self.parts(b.ty(value));
        let (size, mut words) = (part.bits().div_ceil(32), Vec::new());
        for index in 0..count {
            let mut piece = if count == 1 { value } else { b.extract(value, index) };
            if self.is_widened(part) {
                piece = b.op(Op::FPEXT, Type::F32, &[piece]);
            }
            let bits = if is_long(part) {
                let mut elements: Vec<Value> = (0..part.lanes()).map(|lane| b.extract(piece, lane)).collect();
                elements.resize(elements.len().next_multiple_of(2), b.undef(part.element()));
                b.vector(&elements)
            } else {
                let bits = Type::int(b.ty(piece).bits());
                let bits = b.bitcast(piece, bits);
                b.resize(bits, Type::int(32 * size), if extension == Extension::Sign { Op::SEXT } else { Op::ZEXT })
            };
            let whole = b.bitcast(bits, Type::I32.vector(size));
            words.extend((0..size).map(|word| b.extract(whole, word)));
        }
        words
    }
}

impl Interface<'_> {
    /// Whether a word of the arguments has a value for each lane.
    pub fn is_in_vgpr(&self, argument: usize) -> bool {
        ISA.file(VGPR).contains(self.argument_registers[argument])
    }

    /// How many SGPRs and VGPRs hold arguments, with those that a driver puts before a shader's.
    pub fn argument_counts(&self) -> [u32; 2] {
        let vgprs = (0..self.argument_registers.len()).filter(|&argument| self.is_in_vgpr(argument)).count();
        let before = if self.kind == FunctionKind::Callable { 0 } else { self.first_argument_sgpr.into() };
        [before + (self.argument_registers.len() - vgprs) as u32, vgprs as u32]
    }
}
