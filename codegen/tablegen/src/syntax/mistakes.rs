//! Syntax errors in the user's words, and where to go on after one.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Rule, Sources, Span, token_length};
use crate::error::Diagnostic;

const STATEMENTS: [&str; 12] =
    ["assert", "class", "def", "defm", "defset", "deftype", "defvar", "dump", "foreach", "if", "let", "multiclass"];

/// Describes a failure to parse the item at `start`, and says where it failed.
pub fn explain(sources: &Sources, text: &str, start: usize, error: &Error<Rule>) -> (Diagnostic, usize) {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let at = start + offset + usize::from(text[start + offset..].starts_with(' '));
    let token = &text[at..at + token_length(&text[at..])];
    let span = Span { start: at as u32, end: (at + token.len()) as u32 };
    let found = match token.as_bytes() {
        [] => "the end of the file".to_string(),
        [b'"', ..] => "a string".to_string(),
        [b'[', b'{', ..] => "a code block".to_string(),
        _ => format!("`{token}`"),
    };
    if offset == 0 {
        let mut diagnostic = Diagnostic::new(format!("expected a statement, found {found}")).at(sources, span);
        if token == ";" && text[..at].ends_with('}') {
            diagnostic.help("a body in braces takes no `;` after it");
        } else if !diagnostic.suggest(token, STATEMENTS) {
            diagnostic.help(format!("a statement starts with one of: {}", STATEMENTS.join(", ")));
        }
        return (diagnostic, at);
    }
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => &positives[..],
        ErrorVariant::CustomError { .. } => &[],
    };
    let expected = expectation(rules, &text[..start + offset]);
    let mut diagnostic = Diagnostic::new(format!("expected {expected}, found {found}"));
    // What is missing at the end of a line is best shown there, not on the next one.
    let previous = Span { start: (start + offset - 1) as u32, end: (start + offset) as u32 };
    if token.is_empty() || sources.line_of(previous.start) != sources.line_of(span.start) {
        diagnostic.point(sources, previous, format!("expected {expected} after this"));
        if !token.is_empty() {
            diagnostic.label(sources, span, "unexpected");
        }
    } else {
        diagnostic.point(sources, span, "");
    }
    if text[at..].starts_with("..") && !text[at..].starts_with("...") {
        diagnostic.help("a range has three dots, as in `0...3`");
    } else if token == "{" && rules.contains(&Rule::angle_range) {
        diagnostic.help("outside a record's body, `let` picks bits with `<...>`");
    }
    (diagnostic, at)
}

fn expectation(rules: &[Rule], before: &str) -> String {
    let mut phrases = Vec::new();
    let wants_value = rules.contains(&Rule::string) || rules.contains(&Rule::object_name) && before.ends_with('#');
    for rule in rules {
        let own: &[&str] = match rule {
            Rule::want_semicolon => &["`;`"],
            Rule::want_body => &["`{`", "`;`"],
            Rule::want_close_angle => &["`>`"],
            Rule::want_close_brace => &["`}`"],
            Rule::want_close_bracket => &["`]`"],
            Rule::want_close_paren => &["`)`"],
            Rule::want_colon | Rule::bases => &["`:`"],
            Rule::want_comma => &["`,`"],
            Rule::want_equals => &["`=`"],
            Rule::want_in => &["`in`"],
            Rule::want_open_brace => &["`{`"],
            Rule::want_open_paren => &["`(`"],
            Rule::want_then => &["`then`"],
            Rule::string => &["a value"],
            Rule::name if wants_value => &[],
            Rule::name | Rule::object_name => &["a name"],
            Rule::member | Rule::outer_binding => &["the name of a field"],
            Rule::label => &["`:$name`"],
            Rule::variable => &["a name after `$`"],
            Rule::type_name => &["a type"],
            Rule::integer if !wants_value => &["a number"],
            Rule::declaration if rules.contains(&Rule::binding) => &["a field", "`let`"],
            Rule::declaration => &["a type and a name"],
            _ => &[],
        };
        phrases.extend(own.iter().filter(|&phrase| !phrases.contains(phrase)).collect::<Vec<_>>());
    }
    // Brackets and parentheses always hold lists.
    if !wants_value && rules.iter().any(|rule| matches!(rule, Rule::want_close_bracket | Rule::want_close_paren)) {
        phrases.insert(0, "`,`");
    }
    match &phrases[..] {
        [] => "the rest of the statement".to_string(),
        [only] => only.to_string(),
        [most @ .., last] => format!("{} or {last}", most.join(", ")),
    }
}

/// The first statement after `start`, and not before `failure`, that cannot be part of a record's body.
pub fn next_statement(text: &str, start: usize, failure: usize) -> usize {
    let mut at = start;
    while at < text.len() {
        let token = &text[at..at + token_length(&text[at..])];
        let follows_statement = at > start && b";{}".contains(&text.as_bytes()[at - 1]);
        if at >= failure && follows_statement && ["class", "def", "defm", "multiclass"].contains(&token) {
            break;
        }
        at += token.len();
    }
    at
}
