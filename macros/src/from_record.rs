//! `#[derive(FromRecord)]`

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Fields, Lifetime, LitStr, Path, Result, parse_quote};

/// What `#[record(...)]` on the struct says.
struct Options {
    /// The path of opsmith-tablegen.
    library: Path,
    class: Option<LitStr>,
    is_upper_camel: bool,
}

/// Where a struct field gets its value.
enum Source {
    Field(String),
    Name,
    Record,
}

pub fn derive(input: DeriveInput) -> Result<TokenStream> {
    let Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) = &input.data else {
        return Err(Error::new(input.ident.span(), "`FromRecord` can be derived only for a struct with named fields"));
    };
    if let Some(second) = input.generics.lifetimes().nth(1) {
        return Err(Error::new(second.span(), "a `FromRecord` struct can have one lifetime, that of the records"));
    }
    let options = options(&input)?;
    let library = &options.library;

    let mut generics = input.generics.clone();
    let own_lifetime = input.generics.lifetimes().next().map(|parameter| parameter.lifetime.clone());
    let lifetime = own_lifetime.unwrap_or_else(|| {
        let lifetime = Lifetime::new("'records", Span::call_site());
        generics.params.insert(0, parse_quote!(#lifetime));
        lifetime
    });
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#library::FromValue<#lifetime>));
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (name, (_, type_generics, _)) = (&input.ident, input.generics.split_for_impl());

    let initializers = fields.named.iter().map(|field| initializer(field, &options)).collect::<Result<Vec<_>>>()?;
    let class_check = options.class.iter().map(|class| {
        quote! {
            if !record.is_a(#class) {
                return ::core::result::Result::Err(record.error(::core::format_args!("`{}` is not a `{}`", record, #class)));
            }
        }
    });
    let result = quote!(::core::result::Result<Self, #library::Error>);
    Ok(quote! {
        impl #impl_generics #library::FromRecord<#lifetime> for #name #type_generics #where_clause {
            fn from_record(record: #library::Record<#lifetime>) -> #result {
                #(#class_check)*
                ::core::result::Result::Ok(Self { #(#initializers),* })
            }
        }

        impl #impl_generics #library::FromValue<#lifetime> for #name #type_generics #where_clause {
            fn from_value(value: #library::Value<#lifetime>) -> #result {
                #library::FromRecord::from_record(value.to()?)
            }
        }
    })
}

fn options(input: &DeriveInput) -> Result<Options> {
    let mut options = Options { library: parse_quote!(::opsmith_tablegen), class: None, is_upper_camel: false };
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("record")) {
        attribute.parse_nested_meta(|meta| {
            if meta.path.is_ident("crate") {
                options.library = meta.value()?.parse::<LitStr>()?.parse()?;
            } else if meta.path.is_ident("class") {
                options.class = Some(meta.value()?.parse()?);
            } else if meta.path.is_ident("rename_all") {
                let case: LitStr = meta.value()?.parse()?;
                options.is_upper_camel = match case.value().as_str() {
                    "camelCase" => false,
                    "PascalCase" => true,
                    _ => return Err(Error::new(case.span(), "expected \"camelCase\" or \"PascalCase\"")),
                };
            } else {
                return Err(meta.error("expected `class = \"...\"`, `rename_all = \"...\"` or `crate = \"...\"`"));
            }
            Ok(())
        })?;
    }
    Ok(options)
}

fn initializer(field: &Field, options: &Options) -> Result<TokenStream> {
    let (mut source, mut has_default) = (None, false);
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("record")) {
        attribute.parse_nested_meta(|meta| {
            let stated = match meta.path.get_ident().map(ToString::to_string).as_deref() {
                Some("rename") => Source::Field(meta.value()?.parse::<LitStr>()?.value()),
                Some("name") => Source::Name,
                Some("itself") => Source::Record,
                Some("default") => {
                    has_default = true;
                    return Ok(());
                }
                _ => return Err(meta.error("expected `rename = \"...\"`, `name`, `itself` or `default`")),
            };
            source
                .replace(stated)
                .map_or(Ok(()), |_| Err(meta.error("a field takes only one of `rename`, `name` and `itself`")))
        })?;
    }
    let ident = field.ident.as_ref().expect("the fields are named");
    let source = source.unwrap_or_else(|| {
        let name = ident.unraw().to_string();
        Source::Field(if options.is_upper_camel { name.to_upper_camel_case() } else { name.to_lower_camel_case() })
    });
    // A type that cannot be read is reported at the type.
    let (ty, span, library, record) = (&field.ty, field.ty.span(), &options.library, quote!(record));
    let value = match source {
        Source::Field(name) if has_default => quote_spanned! {span=>
            match #record.value(#name) {
                ::core::option::Option::Some(value) if !value.is_unset() => value.to::<#ty>()?,
                _ => ::core::default::Default::default(),
            }
        },
        _ if has_default => return Err(Error::new(ident.span(), "`default` does not go with `name` or `itself`")),
        Source::Field(name) => quote_spanned!(span=> #record.get::<#ty>(#name)?),
        Source::Name => quote_spanned!(span=> ::core::convert::From::from(#record.name())),
        Source::Record => quote_spanned!(span=> <#ty as #library::FromRecord>::from_record(#record)?),
    };
    Ok(quote!(#ident: #value))
}
