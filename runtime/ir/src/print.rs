//! A function as text, for people and for tests. It is not LLVM's syntax, and nothing reads it back.

use std::fmt::{self, Display, Formatter};

use crate::evaluate::semantic_type;
use crate::{Access, Extension, Function, Module, Op, Ordering, Traits, Type, Value};

struct Printer<'a> {
    function: &'a Function,
    module: Option<&'a Module>,
    /// Results are numbered in the order in which they are printed, so that a listing does not show dead values.
    numbers: Vec<u32>,
}

impl Function {
    /// The function as text, with the names that its module gives to symbols.
    pub fn display<'a>(&'a self, module: &'a Module) -> impl Display + 'a {
        InModule(self, module)
    }
}

/// Costs nothing until it is printed.
struct InModule<'a>(&'a Function, &'a Module);

impl Display for InModule<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Printer::new(self.0, Some(self.1)).fmt(out)
    }
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Printer::new(self, None).fmt(out)
    }
}

impl<'a> Printer<'a> {
    fn new(function: &'a Function, module: Option<&'a Module>) -> Printer<'a> {
        let mut numbers = vec![u32::MAX; function.value_count()];
        let results =
            function.placed().filter(|&value| function.ty(value) != Type::VOID || function[value].op == Op::CALL);
        results.zip(0..).for_each(|(value, number)| numbers[value.index()] = number);
        Printer { function, module, numbers }
    }

    fn operand(&self, out: &mut Formatter, value: Value) -> fmt::Result {
        let inst = &self.function[value];
        match inst.op {
            Op::CONSTANT if inst.ty == Type::I1 => write!(out, "{}", inst.payload != 0),
            Op::CONSTANT if inst.ty.is_float() => write!(out, "{:?}", semantic_type(inst.ty).to_f64(inst.payload)),
            Op::CONSTANT => write!(out, "{}", inst.ty.signed(inst.payload)),
            Op::UNDEF => write!(out, "undef"),
            Op::ARGUMENT => write!(out, "arg{}", inst.payload),
            Op::ALLOCA => write!(out, "slot{}", inst.payload),
            Op::GLOBAL_ADDRESS => match self.module {
                Some(module) => write!(out, "@{}", module[inst.symbol()].name),
                None => write!(out, "@{}", inst.payload),
            },
            _ if self.numbers[value.index()] == u32::MAX => write!(out, "%removed{}", value.0),
            _ => write!(out, "%{}", self.numbers[value.index()]),
        }
    }

    fn instruction(&self, out: &mut Formatter, value: Value) -> fmt::Result {
        let (inst, info) = (&self.function[value], self.function.info(value));
        if self.numbers[value.index()] != u32::MAX {
            write!(out, "%{} = ", self.numbers[value.index()])?;
        }
        write!(out, "{}", info.name)?;
        inst.flags.iter_names().try_for_each(|(name, _)| write!(out, " {}", name.to_lowercase()))?;
        if inst.ty != Type::VOID {
            write!(out, " {}", inst.ty)?;
        }
        for (index, &arg) in self.function.args(value).iter().enumerate() {
            out.write_str(if index == 0 { " " } else { ", " })?;
            self.operand(out, arg)?;
        }
        match inst.op {
            _ if info.traits.contains(Traits::ACCESS) => access(out, inst.access(), true),
            Op::FENCE => access(out, inst.access(), false),
            Op::ADDRSPACECAST => write!(out, " [{} to {}]", inst.cast_spaces().0, inst.cast_spaces().1),
            Op::CALL_RESULT => write!(out, " [{}]", inst.payload),
            _ => Ok(()),
        }
    }
}

fn access(out: &mut Formatter, access: Access, addressed: bool) -> fmt::Result {
    let mut notes = Vec::new();
    if addressed {
        notes.push(format!("space {}, {} bytes, align {}", access.space, access.bytes, access.align));
    }
    if access.ordering != Ordering::NotAtomic {
        notes.push(format!("{:?} {:?}", access.ordering, access.scope).to_lowercase());
    }
    let marks = [
        (access.extension == Extension::Zero, "zext"),
        (access.extension == Extension::Sign, "sext"),
        (access.volatile, "volatile"),
        (access.nontemporal, "nontemporal"),
        (access.invariant, "invariant"),
        (access.unclobbered && !access.invariant, "unclobbered"),
        (access.one_space, "one-as"),
    ];
    notes.extend(marks.into_iter().filter(|&(set, _)| set).map(|(_, name)| name.to_owned()));
    write!(out, " [{}]", notes.join(", "))
}

impl Display for Printer<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let list =
            |blocks: &[crate::Block]| blocks.iter().map(|block| format!("b{}", block.0)).collect::<Vec<_>>().join(", ");
        for (number, block) in self.function.blocks.iter().enumerate() {
            write!(out, "b{number}:")?;
            if !block.preds.is_empty() {
                write!(out, " from {}", list(&block.preds))?;
            }
            for &value in &block.insts {
                out.write_str("\n  ")?;
                self.instruction(out, value)?;
            }
            if !block.succs.is_empty() {
                write!(out, " -> {}", list(&block.succs))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
