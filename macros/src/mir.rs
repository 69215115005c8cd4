//! `mir!`: a machine instruction, written as assembly would have it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, Token};

pub struct Instruction {
    builder: Expr,
    /// The registers before `=`. Without them the results are fresh.
    results: Option<Vec<Expr>>,
    opcode: Ident,
    sources: Vec<Expr>,
    modifiers: Vec<(Ident, Expr)>,
}

/// Whether an `=` comes before the modifiers.
fn names_results(input: ParseStream) -> syn::Result<bool> {
    let ahead = input.fork();
    while !ahead.is_empty() && !ahead.peek(Token![;]) {
        // `==`, `<=` and their kin are part of an expression.
        if ahead.parse::<syn::BinOp>().is_ok() {
            continue;
        }
        if ahead.peek(Token![=]) {
            return Ok(true);
        }
        ahead.parse::<proc_macro2::TokenTree>()?;
    }
    Ok(false)
}

/// A result: all up to the next `,` or `=`, which an expression would take for an assignment.
fn result(input: ParseStream) -> syn::Result<Expr> {
    let mut tokens = TokenStream::new();
    while !input.peek(Token![,]) && !input.peek(Token![=]) {
        tokens.extend([input.parse::<proc_macro2::TokenTree>()?]);
    }
    syn::parse2(tokens)
}

impl Parse for Instruction {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let builder = input.parse()?;
        input.parse::<Token![,]>()?;
        let mut results = None;
        if names_results(input)? {
            let results = results.insert(vec![result(input)?]);
            while input.parse::<Option<Token![,]>>()?.is_some() {
                results.push(result(input)?);
            }
            input.parse::<Token![=]>()?;
        }
        let opcode = input.parse().map_err(|error| syn::Error::new(error.span(), "expected an instruction's name"))?;
        let mut sources = Vec::new();
        while !input.is_empty() && !input.peek(Token![;]) {
            sources.push(input.parse()?);
            if !input.is_empty() && !input.peek(Token![;]) {
                input.parse::<Token![,]>()?;
            }
        }
        let mut modifiers = Vec::new();
        input.parse::<Option<Token![;]>>()?;
        while !input.is_empty() {
            let name = input.parse()?;
            input.parse::<Token![=]>()?;
            modifiers.push((name, input.parse()?));
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(Self { builder, results, opcode, sources, modifiers })
    }
}

pub fn expand(instruction: Instruction) -> TokenStream {
    let Instruction { builder, results, opcode, sources, modifiers } = instruction;
    let span = opcode.span();
    let hidden = |name| Ident::new(name, proc_macro2::Span::mixed_site());
    let (outs, ins, made) = (hidden("outs"), hidden("ins"), hidden("made"));
    let (ins_here, outs_here) =
        (Ident::new("ins", ins.span().located_at(span)), Ident::new("outs", outs.span().located_at(span)));
    let shape = quote_spanned!(span=> crate::builders::#opcode);
    let (evaluate_results, call) = match results {
        Some(results) => (
            quote!(let #outs = [#(::core::convert::Into::into(#results)),*];),
            quote!(#builder.write(#shape, #outs_here, #ins_here)),
        ),
        None => (quote!(), quote!(#builder.make(#shape, #ins_here))),
    };
    let modify = modifiers.iter().map(
        |(name, value)| quote!(#builder.modify(crate::builders::modifier::#name, ::core::convert::Into::into(#value));),
    );
    // Operands come first, for they may use the builder themselves.
    quote!({
        #evaluate_results
        let #ins = [#(::core::convert::Into::into(#sources)),*];
        let #made = #call;
        #(#modify)*
        #made
    })
}
