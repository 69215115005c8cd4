//! The calling convention, in the IR.
//!
//! Each word of a call's arguments has a *place*: the argument registers come first, and then the words of the stack.

use opsmith_ir::passes::{Context, remove_dead_code};
use opsmith_ir::{
    Builder, Error, Extension, Flags, Function, Header, Known, Module, Op, Ordering, Result, Rewrite, Traits, Type,
    Value, rewrite,
};

use crate::Machine;

const CONVENTIONS: [&str; 4] = ["", "ccc", "fastcc", "coldcc"];

/// Extends and aligns what the function passes on, so that each word's place is its position. Returns the places of
/// the words of its own arguments.
pub fn lower<M: Machine>(context: &Context, function: &mut Function, source: u32) -> Result<Vec<u32>> {
    check_header::<M>(context.header).map_err(|message| Error::new(source, message))?;
    let (mut places, mut next) = (Vec::new(), 0);
    for argument in &function.arguments {
        let words = words(function.ty(argument.value)).map_err(|message| Error::new(source, message))?;
        next += u32::from(needs_gap::<M>(next, words, false));
        places.extend(next..next + words);
        next += words;
    }
    let mut outcome = Ok(());
    rewrite(function, Rewrite { only_changes: true, ..Rewrite::default() }, |b, value| {
        let lowered = match b[value].op {
            Op::CALL => lower_call::<M>(context.module, b, value),
            Op::CALL_RESULT => words(b.ty(value)).map(drop),
            Op::RET => {
                let how = context.header.result_extension;
                let results: Vec<_> = b.args(value).to_vec().into_iter().map(|it| extended(b, it, how)).collect();
                b.set_args(value, &results);
                Ok(())
            }
            _ if b.info(value).traits.contains(Traits::ACCESS) && b[value].access().ordering > Ordering::Monotonic => {
                Err("an atomic access that orders others is not supported".into())
            }
            _ => Ok(()),
        };
        if let (Ok(()), Err(message)) = (&outcome, lowered) {
            outcome = Err(Error::new(b[value].source, message));
        }
        None
    });
    outcome.map(|()| places)
}

/// How many argument registers a function stores below its stack arguments, so that `va_arg` finds all in one row.
pub fn stored_registers<M: Machine>(function: &Function) -> u32 {
    let starts_list = function.placed().any(|value| function[value].op == M::DESCRIPTION.va_start);
    if starts_list { M::DESCRIPTION.arguments.len() as u32 } else { 0 }
}

fn check_header<M: Machine>(header: &Header) -> std::result::Result<(), String> {
    if !CONVENTIONS.contains(&&*header.convention) {
        return Err(format!("the calling convention {} is not supported", header.convention));
    }
    if header.params.iter().any(|param| param.by_value) {
        return Err("a `byval` parameter is not supported".into());
    }
    let most = M::DESCRIPTION.results.len() as u32;
    match header.results.iter().map(|&ty| words(ty)).sum::<std::result::Result<u32, _>>()? <= most {
        true => Ok(()),
        false => Err(format!("a result of more than {most} registers is not supported")),
    }
}

/// How many places a value takes.
fn words(ty: Type) -> std::result::Result<u32, String> {
    match ty.bits().div_ceil(64) {
        words @ ..=2 if !ty.is_float() && !ty.is_vector() => Ok(words),
        _ => Err(format!("passing or returning a {ty} is not supported")),
    }
}

/// Whether a place is left empty, to align a pair of words.
fn needs_gap<M: Machine>(place: u32, words: u32, is_variadic: bool) -> bool {
    words == 2 && place % 2 == 1 && (is_variadic || place as usize >= M::DESCRIPTION.arguments.len())
}

fn header_of<'a>(module: &'a Module, function: &Function, call: Value) -> Option<&'a Header> {
    let callee = function[function.arg(call, 0)];
    (callee.op == Op::GLOBAL_ADDRESS).then(|| module.header(callee.symbol())).flatten()
}

fn lower_call<M: Machine>(module: &Module, b: &mut Builder, call: Value) -> std::result::Result<(), String> {
    let header = header_of(module, b, call);
    header.map_or(Ok(()), check_header::<M>)?;
    let params = header.into_iter().flat_map(|header| &header.params);
    let mut extensions = params.flat_map(|param| std::iter::repeat_n(param.extension, param.members as usize));
    let mut old = b.args(call).to_vec().into_iter();
    let (mut args, mut place) = (Vec::from_iter(old.next()), 0);
    for arg in old {
        let (words, extension) = (words(b.ty(arg))?, extensions.next());
        let needs_gap = |is_variadic| needs_gap::<M>(place, words, is_variadic);
        let is_variadic = b[call].payload != 0 && extension.is_none();
        // With no header, nothing says where the variadic arguments start.
        if header.is_none() && needs_gap(is_variadic) != needs_gap(false) {
            return Err("an i128 that starts in an odd register is not supported in an indirect variadic call".into());
        }
        if needs_gap(is_variadic) {
            args.push(b.undef(Type::I64));
            place += 1;
        }
        args.push(extended(b, arg, extension.unwrap_or_default()));
        place += words;
    }
    b.set_args(call, &args);
    Ok(())
}

fn extended(b: &mut Builder, value: Value, how: Extension) -> Value {
    match how {
        _ if b.ty(value).bits() >= 64 => value,
        Extension::None => value,
        Extension::Zero => b.op(Op::ZEXT, Type::I64, &[value]),
        Extension::Sign => b.op(Op::SEXT, Type::I64, &[value]),
    }
}

/// Once types are lowered: makes whole words of what comes from other functions, and of pairs of `i32`s in memory.
///
/// An argument or a result becomes the truncation of its register, which is free if the other side has extended it.
pub fn widen(module: &Module, function: &mut Function) {
    for index in 0..function.arguments.len() {
        let argument = function.arguments[index];
        if function.ty(argument.value) != Type::I64 {
            let whole = function.create(Op::ARGUMENT, Type::I64, &[], Flags::empty(), index as u64, 0);
            function.assume(whole, promised(argument.bits, argument.extension));
            function.arguments[index].value = whole;
            function.set_op(argument.value, Op::TRUNC);
            function.set_args(argument.value, &[whole]);
            function[argument.value].payload = 0;
            function[Function::ENTRY].insts.insert(0, argument.value);
        }
    }
    rewrite(function, Rewrite::default(), |b, value| {
        let (inst, pair) = (b[value], Type::I32.vector(2));
        Some(match inst.op {
            Op::CALL_RESULT if inst.ty != Type::I64 => {
                let call = b.arg(value, 0);
                let whole = b.build(inst.op, Type::I64, &[call], inst.flags, inst.payload);
                if let Some(Header { results, result_extension, .. }) = header_of(module, b, call)
                    && let [ty] = results[..]
                {
                    b.assume(whole, promised(ty.bits(), *result_extension));
                }
                b.op(Op::TRUNC, inst.ty, &[whole])
            }
            Op::LOAD if inst.ty == pair => b.load(Type::I64, b.arg(value, 0), inst.access()),
            Op::BUILD_VECTOR if inst.ty == pair => {
                b.op(Op::JOIN_HALVES, Type::I64, &[b.arg(value, 0), b.arg(value, 1)])
            }
            Op::EXTRACT_ELEMENT if b.ty(b.arg(value, 0)) == Type::I64 => {
                let half = if b.as_constant(b.arg(value, 1))? == 0 { Op::TRUNC } else { Op::HIGH_HALF };
                b.op(half, Type::I32, &[b.arg(value, 0)])
            }
            _ => return None,
        })
    });
    remove_dead_code(function);
}

/// What is known of a register that holds an integer of so many bits.
fn promised(bits: u32, extension: Extension) -> Known {
    match extension {
        Extension::Zero if bits < 64 => Known::below(Type::I64, 1 << bits),
        Extension::Sign if bits < 64 => Known { sign_bits: 64 - bits + 1, ..Known::NOTHING },
        _ => Known::NOTHING,
    }
}
