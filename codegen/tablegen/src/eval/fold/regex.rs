//! POSIX extended regular expressions, which `!match` and `!instances` take.

use regex_lite::{Regex, RegexBuilder};

/// In bytes. A counted repetition copies what it repeats, so a short pattern can be a large program.
const LARGEST_PROGRAM: usize = 1 << 16;

pub struct Pattern {
    /// Plain text that every match starts with. It is far quicker to search for, and rules out most names.
    prefix: String,
    /// `None` if the prefix is the whole pattern.
    regex: Option<Regex>,
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Pattern, String> {
        let prefix = plain_prefix(pattern).to_string();
        let is_plain = !pattern.is_empty() && prefix == pattern;
        Ok(Pattern { prefix, regex: if is_plain { None } else { Some(compile(pattern)?) } })
    }

    pub fn is_match(&self, text: &str) -> bool {
        text.contains(&self.prefix) && self.regex.as_ref().is_none_or(|regex| regex.is_match(text))
    }
}

fn plain_prefix(pattern: &str) -> &str {
    if pattern.contains('|') {
        return "";
    }
    let pattern = pattern.strip_prefix('^').unwrap_or(pattern);
    let length = pattern.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let last_is_optional = pattern[length..].starts_with(['*', '?', '{']);
    &pattern[..length.saturating_sub(last_is_optional.into())]
}

/// Respells `pattern` where POSIX and regex-lite disagree, and compiles it.
fn compile(pattern: &str) -> Result<Regex, String> {
    if pattern.is_empty() || pattern.starts_with('|') || pattern.ends_with('|') && !pattern.ends_with("\\|") {
        return Err("it has an empty alternative".to_string());
    }
    let mut respelt = String::new();
    let mut rest = pattern;
    let mut follows_repetition = false;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        let is_bound = character == '{' && rest.starts_with(|next: char| next.is_ascii_digit());
        let is_repetition = is_bound || "*+?".contains(character);
        match character {
            _ if is_repetition && (follows_repetition || respelt.ends_with('(') && !respelt.ends_with("\\(")) => {
                return Err(format!("`{character}` has nothing to repeat"));
            }
            '\\' => {
                let escaped = rest.chars().next().ok_or("it ends in a backslash")?;
                if matches!(escaped, '1'..='9') {
                    return Err("back references are not supported".to_string());
                }
                rest = &rest[escaped.len_utf8()..];
                push_literal(escaped, &mut respelt);
            }
            '[' => rest = bracket(rest, &mut respelt).ok_or("a `[` has no `]`")?,
            '{' if is_bound => {
                let (bound, after) = rest.split_once('}').ok_or("a `{` has no `}`")?;
                respelt.extend(["{", bound, "}"]);
                rest = after;
            }
            '{' | '}' | ']' => push_literal(character, &mut respelt),
            _ => respelt.push(character),
        }
        follows_repetition = is_repetition;
    }
    RegexBuilder::new(&respelt)
        .dot_matches_new_line(true)
        .size_limit(LARGEST_PROGRAM)
        .build()
        .map_err(|error| error.to_string())
}

fn push_literal(character: char, respelt: &mut String) {
    respelt.push_str(&regex_lite::escape(character.encode_utf8(&mut [0; 4])));
}

/// Copies a bracket expression, in which a backslash is an ordinary character, and returns what follows it.
fn bracket<'p>(mut rest: &'p str, respelt: &mut String) -> Option<&'p str> {
    respelt.push('[');
    if let Some(after) = rest.strip_prefix('^') {
        respelt.push('^');
        rest = after;
    }
    let mut is_first = true;
    loop {
        let character = rest.chars().next()?;
        let length = if rest.starts_with("[:") { rest.find(":]")? + 2 } else { character.len_utf8() };
        let (member, after) = rest.split_at(length);
        match member {
            "]" if !is_first => {
                respelt.push(']');
                return Some(after);
            }
            "-" if !is_first && !after.starts_with(']') => respelt.push('-'),
            _ if member.starts_with("[:") => respelt.push_str(member),
            _ => push_literal(character, respelt),
        }
        (rest, is_first) = (after, false);
    }
}
