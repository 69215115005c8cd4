//! The traits through which a compiler answers its guards and expands its pseudo-instructions.

use heck::{ToSnakeCase, ToUpperCamelCase};
use opsmith_tablegen::{Error, Kind, Record};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::Part;
use crate::emit::table::enum_name;
use crate::model::Target;
use crate::model::instruction::Operand;
use crate::rust::token;

/// Writes `Guard`, with a method for each guard that the engine does not answer, and `ask`, which calls them by number.
pub fn guards(guards: &[Record], part: &mut Part) -> Result<(), Error> {
    let (mut methods, mut arms) = (Vec::new(), Vec::new());
    for (number, &guard) in guards.iter().enumerate() {
        let number = u8::try_from(number).map_err(|_| guard.error("a target has at most 256 guards"))?;
        let (takes, finds) = (are_numbers(guard, "takes")?, are_numbers(guard, "finds")?);
        let name = token(&guard.name().to_snake_case());
        let given = takes.iter().enumerate().map(|(index, &is_number)| match is_number {
            true => quote!(args[#index].int(subject)),
            false => quote!(args[#index].value()),
        });
        let call = if guard.get("builtin")? {
            quote!(opsmith_engine::rules::guards::#name(subject, #(#given),*))
        } else {
            methods.push(guard_method(guard, &name, &takes, &finds));
            quote!(target.#name(subject, #(#given),*))
        };
        let found = finds.iter().enumerate().map(|(index, &is_number)| {
            let index = Literal::usize_unsuffixed(index);
            if is_number { quote!(Bound::Int(it.#index)) } else { quote!(it.#index) }
        });
        arms.push(match finds.is_empty() {
            true => quote!(#number => #call,),
            false => quote!(#number => #call.map(|it| found.extend([#(#found),*])).is_some(),),
        });
    }
    part.push(quote! {
        use opsmith_engine::rules::{Bound, Match, Subject};

        /// The guards that the definitions leave to Rust.
        pub trait Guard { #(#methods)* }

        /// Answers a guard by its number, for [`opsmith_engine::rules::Guards`].
        #[inline]
        #[allow(unused_variables)]
        pub fn ask(target: &impl Guard, guard: u8, subject: &Subject, args: &[Bound], found: &mut Match) -> bool {
            match guard { #(#arms)* _ => false }
        }
    });
    Ok(())
}

fn are_numbers(guard: Record, field: &str) -> Result<Vec<bool>, Error> {
    Ok(guard.get::<Vec<Record>>(field)?.iter().map(|ty| ty.name() == "Number").collect())
}

fn guard_method(guard: Record, name: &Ident, takes: &[bool], finds: &[bool]) -> TokenStream {
    let doc = format!(" `{}`, from {}.", guard.name(), guard.location());
    let parameters = takes.iter().enumerate().map(|(index, &is_number)| {
        let name = format_ident!("given{index}");
        if is_number { quote!(#name: i64) } else { quote!(#name: opsmith_ir::Value) }
    });
    let found = finds.iter().map(|&is_number| if is_number { quote!(i64) } else { quote!(Bound) });
    let result = if finds.is_empty() { quote!(bool) } else { quote!(Option<(#(#found,)*)>) };
    quote!(#[doc = #doc] fn #name(&self, subject: &Subject, #(#parameters),*) -> #result;)
}

/// Writes `Inserter`, with a method for each pseudo-instruction that asks for one, and `insert`, which calls it.
pub fn inserters(target: &Target, part: &mut Part) -> Result<(), Error> {
    let (mut methods, mut arms) = (Vec::new(), Vec::new());
    for instruction in &target.instructions {
        let record = instruction.record;
        if !record.get::<bool>("usesCustomInserter")? {
            continue;
        }
        let name = token(&format!("insert_{}", instruction.name.to_lowercase()));
        let doc = format!(" Expands `{}`, from {}.", instruction.name, record.location());
        let (mut parameters, mut given) = (Vec::new(), Vec::new());
        for (index, operand) in instruction.operands.iter().enumerate() {
            let (name, (ty, value)) = (token(&operand.name.to_snake_case()), typed(operand, index)?);
            parameters.push(quote!(#name: #ty));
            given.push(value);
        }
        methods.push(quote!(#[doc = #doc] fn #name(&mut self, #(#parameters),*);));
        let opcode = instruction.opcode;
        arms.push(quote!(#opcode => inserter.#name(#(#given),*),));
    }
    part.push(quote! {
        use opsmith_engine::mir::{Inst, Operand};

        /// Expands the pseudo-instructions that have `usesCustomInserter`.
        #[allow(clippy::too_many_arguments)]
        pub trait Inserter { #(#methods)* }

        /// Calls the method for an instruction. False if it has none, or an operand is not a value of its `Enum`.
        #[allow(unreachable_code, unused_variables, clippy::match_single_binding)]
        pub fn insert(inserter: &mut impl Inserter, inst: &Inst) -> bool {
            match inst.opcode.0 { #(#arms)* _ => return false }
            true
        }
    });
    Ok(())
}

/// An operand's Rust type, and the expression that takes it from `inst`.
fn typed(operand: &Operand, index: usize) -> Result<(TokenStream, TokenStream), Error> {
    if !operand.class.is_a("EnumImm") {
        return Ok((quote!(Operand), quote!(inst.operands[#index])));
    }
    let values: Record = operand.class.get("values")?;
    let name = format_ident!("{}", enum_name(values));
    let mut arms = Vec::new();
    for (field, value) in values.fields() {
        if let Kind::Int(number) = value.kind() {
            let variant = token(&field.to_upper_camel_case());
            arms.push(quote!(Operand::Imm(#number) => #name::#variant,));
        }
    }
    Ok((quote!(#name), quote!(match inst.operands[#index] { #(#arms)* _ => return false })))
}
