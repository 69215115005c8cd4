//! Text from the definitions, made fit to stand in Rust source.

use std::borrow::Cow;

/// The words that edition 2024 uses or reserves, and that `r#` makes into names.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Any name as an identifier: `type` is `r#type`, `self` is `self_`, `add.w` is `add_w`, and `2d` is `_2d`.
pub fn identifier(name: &str) -> String {
    let mut plain = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    if plain.is_empty() || plain.starts_with(|first: char| first.is_ascii_digit()) {
        plain.insert(0, '_');
    }
    match plain.as_str() {
        "_" | "crate" | "self" | "Self" | "super" => plain + "_",
        word if KEYWORDS.binary_search(&word).is_ok() => format!("r#{plain}"),
        _ => plain,
    }
}

/// The same as a token.
pub fn token(name: &str) -> proc_macro2::Ident {
    quote::format_ident!("{}", identifier(name))
}

/// Text that stays within a line comment.
pub fn comment(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) { text.replace(char::is_control, " ").into() } else { text.into() }
}
