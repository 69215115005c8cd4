//! The part `semantics`: a core for each distinct meaning, the `Hooks` trait, and what each opcode does.

use heck::{ToSnakeCase, ToUpperCamelCase};
use opsmith_semantics::lanes::{INPUT_ROWS, OUTPUT_ROWS};
use opsmith_tablegen::{Error, Record};
use quote::quote;
use rustc_hash::FxHashMap;

use super::expression::Statements;
use crate::model::Target;
use crate::model::expr::NodeId;
use crate::model::hook::{Argument, Hook, case_class};
use crate::model::instruction::Instruction;
use crate::model::meaning::{Meaning, Place};
use crate::model::operation::{Element, OperationId, Operations, Type};
use crate::rust::{comment, identifier, token};
use crate::{Output, Part};

pub(super) fn emit(target: &Target<'_>, out: &mut Output) -> Result<(), Error> {
    let operations = Operations::new(target.records)?;
    let mut emitter = Emitter { target, operations: &operations, cores: Items::default(), entries: Items::default() };
    let mut rows = Vec::new();
    for instruction in &target.instructions {
        rows.push(format!("    {}, // {}\n", emitter.behaviour(instruction)?, comment(instruction.name)));
    }
    let part = out.part("semantics");
    emit_types(part);
    emit_hooks(target, &Hook::methods(&operations, target.records)?, part);
    writeln!(part, "/// What each instruction does, by opcode.");
    writeln!(part, "pub static BEHAVIOURS: [Behaviour; {}] = [\n{}];", rows.len(), rows.concat());
    writeln!(part, "{}", emitter.entries.text);
    // A module of their own, so that rustc reuses their code when only the tables change.
    writeln!(part, "#[allow(unused_variables, unused_imports, clippy::all)]\nmod cores {{");
    writeln!(part, "    use opsmith_semantics::lanes::{{Inputs, LANES, Outputs, widened}};");
    writeln!(part, "    use opsmith_semantics::{{self as sem, Context, Mode, Type::*}};");
    writeln!(part, "{}}}", emitter.cores.text);
    Ok(())
}

/// Items with no duplicates, each named after the first record that needed it.
#[derive(Default)]
struct Items {
    names: FxHashMap<String, String>,
    text: String,
}

impl Items {
    /// `rest` is the item's text after its name.
    fn add(&mut self, origin: Record<'_>, keyword: &str, name: String, rest: String) -> String {
        let entry = self.names.entry(rest).or_insert_with_key(|rest| {
            let name = identifier(&name);
            let indent = &keyword[..keyword.len() - keyword.trim_start().len()];
            self.text += &format!("\n{indent}// {}\n{keyword} {name}{rest}\n", origin.location());
            name
        });
        entry.clone()
    }
}

struct Emitter<'a, 'b> {
    target: &'b Target<'a>,
    operations: &'b Operations<'a>,
    cores: Items,
    entries: Items,
}

impl<'a> Emitter<'a, '_> {
    fn behaviour(&mut self, instruction: &Instruction<'a>) -> Result<String, Error> {
        let (variant, value) =
            match (Meaning::of(self.operations, instruction)?, Hook::of(self.operations, instruction)?) {
                (None, None) => return Ok("Behaviour::Unknown".into()),
                (Some(meaning), None) => ("Meaning", self.meaning(instruction, &meaning)?),
                (None, Some(hook)) => ("Hook", self.hook(instruction, &hook)?),
                (Some(_), Some(_)) => return Err(instruction.record.error("give a meaning or a hook, but not both")),
            };
        let name = instruction.name.to_uppercase();
        let name = self.entries.add(instruction.record, "static", name, format!(": {variant} = {value};"));
        Ok(format!("Behaviour::{variant}(&{name})"))
    }

    fn meaning(&mut self, instruction: &Instruction<'a>, meaning: &Meaning<'a>) -> Result<String, Error> {
        let name = instruction.name.to_lowercase();
        let mut results: Vec<NodeId> = meaning.outputs.iter().map(|&(_, id)| id).collect();
        let core = self.core(instruction.record, name.clone(), meaning, &results)?;
        let saturated = match meaning.saturated {
            Some(first) => {
                results[0] = first;
                format!("Some(cores::{})", self.core(instruction.record, name + "_saturated", meaning, &results)?)
            }
            None => "None".into(),
        };
        let (inputs, outputs) = (self.ports(meaning, &meaning.inputs)?, self.ports(meaning, &meaning.outputs)?);
        Ok(format!(
            "Meaning {{\n    core: cores::{core},\n    saturated: {saturated},\n    inputs: &[{inputs}],\n    outputs: &[{outputs}],\n}}"
        ))
    }

    fn ports(&self, meaning: &Meaning<'a>, ports: &[(Place<'a>, NodeId)]) -> Result<String, Error> {
        let ports = ports.iter().map(|&(place, id)| {
            let ty = value_type(meaning.expr[id].ty);
            Ok(match place {
                Place::Operand(index) => format!("operand({index}, {ty})"),
                Place::Register(record) => {
                    let (unit, size) = self.target.register(record)?;
                    format!("register({unit}, {size}, {ty})")
                }
            })
        });
        Ok(ports.collect::<Result<Vec<_>, Error>>()?.join(", "))
    }

    fn core(
        &mut self,
        origin: Record<'a>,
        name: String,
        meaning: &Meaning<'a>,
        results: &[NodeId],
    ) -> Result<String, Error> {
        let mut code = Statements::new(self.operations, origin);
        let mut known = vec![None; meaning.expr.nodes.len()];
        let (mut inputs, mut outputs) = (0, 0);
        for &(_, id) in &meaning.inputs {
            let ty = meaning.expr[id].ty;
            let word = |row| format!("u64::from(inputs[{row}][lane])");
            let text = match ty.bits() {
                bits @ ..32 => format!("{} & {:#x}", word(inputs), (1u32 << bits) - 1),
                32 => word(inputs),
                _ => format!("{} | {} << 32", word(inputs), word(inputs + 1)),
            };
            known[id.index()] = Some(code.define(text, ty)?);
            inputs += ty.bits().div_ceil(32) as usize;
        }
        for &id in results {
            let result = code.node(&meaning.expr, id, &mut known)?;
            for word in 0..result.ty.bits().div_ceil(32) {
                let value = if word == 0 { result.text.clone() } else { format!("({} >> 32)", result.text) };
                code.lines.push(format!("outputs[{outputs}][lane] = {value} as u32;"));
                outputs += 1;
            }
        }
        if inputs > INPUT_ROWS || outputs > OUTPUT_ROWS {
            return Err(origin.error(format!("a meaning may read {INPUT_ROWS} words and write {OUTPUT_ROWS}")));
        }
        let parameters = "(inputs: &Inputs<'_>, outputs: &mut Outputs, lanes: usize, mode: Mode)";
        let lines = code.lines.join("\n            ");
        let mut body = format!("for lane in 0..lanes.min(LANES) {{\n            {lines}\n        }}");
        if code.has_arithmetic {
            let call = "widened(core, inputs, outputs, lanes, mode);";
            body = format!("#[inline(always)]\n        fn core{parameters} {{ {body} }}\n        {call}");
        }
        let rest = format!("{parameters} {{\n        {body}\n    }}");
        Ok(self.cores.add(origin, "    pub fn", name, rest))
    }

    fn hook(&mut self, instruction: &Instruction<'a>, hook: &Hook<'a>) -> Result<String, Error> {
        let mut fields = String::new();
        for name in &hook.operands {
            let index = instruction.operands.iter().position(|operand| operand.name == *name);
            fields += &format!("    {}: {index:?},\n", identifier(&name.to_snake_case()));
        }
        for &(name, argument) in &hook.arguments {
            let value = match argument {
                Argument::Flag(flag) => flag.to_string(),
                Argument::Number(number) => number.to_string(),
                Argument::Case { class, name } => {
                    format!("hook::{}::{}", identifier(class), identifier(&name.to_upper_camel_case()))
                }
                Argument::Type(ty) => format!("ty({})", value_type(ty)),
                Argument::Operation(id, ty) => self.operation(instruction.record, id, ty)?,
            };
            fields += &format!("    {}: {value},\n", identifier(&name.to_snake_case()));
        }
        let method = identifier(&hook.method.to_upper_camel_case());
        Ok(format!("Hook::{method}(hook::{method} {{\n{fields}}})"))
    }

    fn operation(&mut self, origin: Record<'a>, id: OperationId, ty: Type) -> Result<String, Error> {
        let operation = &self.operations[id];
        let arity = operation.signature.operands.len();
        let mut code = Statements::new(self.operations, origin);
        let operands = (0..arity).map(|index| code.define(format!("operands[{index}]"), ty));
        let operands = operands.collect::<Result<Vec<_>, _>>()?;
        let result = code.apply(id, ty, &operands)?;
        code.lines.push(result.text);
        let rest =
            format!("(operands: &[u64], mode: Mode) -> u64 {{\n        {}\n    }}", code.lines.join("\n        "));
        let name = self.cores.add(operation.record, "    pub fn", format!("{}_on_{ty}", operation.name), rest);
        Ok(format!("Operation {{ arity: {arity}, apply: cores::{name} }}"))
    }
}

/// The arguments of `ty`.
fn value_type(ty: Type) -> String {
    let scalar = match ty.element {
        Element::Int(_) => "Int",
        Element::BF16 => "BFloat",
        _ => "Float",
    };
    format!("Scalar::{scalar}, {}, {}", ty.element.bits(), ty.count)
}

fn emit_types(part: &mut Part) {
    part.push(quote! {
        use opsmith_mc::{Reg, Scalar, ValueType};
        use opsmith_semantics::{Mode, lanes::Core};

        /// What an instruction does.
        #[derive(Clone, Copy)]
        pub enum Behaviour {
            /// The definitions do not say.
            Unknown,
            /// It computes.
            Meaning(&'static Meaning),
            /// The emulator carries it out by hand.
            Hook(&'static Hook),
        }

        /// A core, and where its values come from and go to.
        pub struct Meaning {
            /// Computes the outputs.
            pub core: Core,
            /// The same, with a first output that saturates.
            pub saturated: Option<Core>,
            /// In the order of their rows.
            pub inputs: &'static [Port],
            /// In the order of their rows.
            pub outputs: &'static [Port],
        }

        /// An input or an output of a core.
        #[derive(Clone, Copy)]
        pub struct Port {
            /// Where it is.
            pub place: Place,
            /// Its type.
            pub ty: ValueType,
        }

        /// Where a value is.
        #[derive(Clone, Copy)]
        pub enum Place {
            /// In the operand with this index.
            Operand(usize),
            /// In a register that the instruction does not name.
            Register(Reg),
        }

        /// An operation that a hook takes as an argument.
        #[derive(Clone, Copy)]
        pub struct Operation {
            /// How many operands it has.
            pub arity: usize,
            /// Computes it.
            pub apply: fn(&[u64], Mode) -> u64,
        }

        const fn ty(scalar: Scalar, bits: u8, count: u8) -> ValueType {
            ValueType::new(scalar, bits, count)
        }

        const fn operand(index: usize, scalar: Scalar, bits: u8, count: u8) -> Port {
            Port { place: Place::Operand(index), ty: ty(scalar, bits, count) }
        }

        const fn register(unit: u16, size: u8, scalar: Scalar, bits: u8, count: u8) -> Port {
            Port { place: Place::Register(Reg::new(unit, size)), ty: ty(scalar, bits, count) }
        }
    });
}

fn emit_hooks(target: &Target<'_>, methods: &[Hook<'_>], part: &mut Part) {
    let cases: Vec<Record> = target.records.defs_of("HookCase").collect();
    let classes: std::collections::BTreeSet<&str> = cases.iter().filter_map(|&case| case_class(case)).collect();
    let enums = classes.iter().map(|&class| {
        let name = token(class);
        let variants = cases.iter().filter(|case| case.is_a(class));
        let variants = variants.map(|case| token(&case.name().to_upper_camel_case()));
        quote! {
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub enum #name { #(#variants),* }
        }
    });
    let functions: Vec<_> = methods.iter().map(|hook| token(hook.method)).collect();
    let names: Vec<_> = methods.iter().map(|hook| token(&hook.method.to_upper_camel_case())).collect();
    let origins = methods.iter().map(|hook| format!(" From {}.", hook.record.location()));
    let fields = methods.iter().map(|hook| {
        let operands = hook.operands.iter().map(|&name| (name, quote!(Option<u8>)));
        let arguments = hook.arguments.iter().map(|&(name, argument)| (name, argument_type(argument)));
        let (names, types): (Vec<_>, Vec<_>) =
            operands.chain(arguments).map(|(name, ty)| (token(&name.to_snake_case()), ty)).unzip();
        quote!(#(pub #names: #types),*)
    });
    part.push(quote! {
        /// What each method of [`Hooks`] is told: the indices of the operands that it knows, and its constants.
        pub mod hook {
            #(#enums)*
            #(pub struct #names { #fields })*
        }

        /// What an emulator does by hand.
        pub trait Hooks {
            /// What carrying out an instruction gives.
            type Output;
            #(#[doc = #origins] fn #functions(&mut self, hook: &hook::#names) -> Self::Output;)*
        }

        /// A call of one of the [`Hooks`].
        pub enum Hook { #(#names(hook::#names)),* }

        impl Hook {
            /// Makes the call.
            pub fn call<H: Hooks>(&self, hooks: &mut H) -> H::Output {
                match *self { #(Hook::#names(ref hook) => hooks.#functions(hook)),* }
            }
        }
    });
}

fn argument_type(argument: Argument<'_>) -> proc_macro2::TokenStream {
    match argument {
        Argument::Flag(_) => quote!(bool),
        Argument::Number(_) => quote!(u32),
        Argument::Case { class, .. } => quote::ToTokens::into_token_stream(token(class)),
        Argument::Type(_) => quote!(opsmith_mc::ValueType),
        Argument::Operation(..) => quote!(super::Operation),
    }
}
