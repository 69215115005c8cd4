//! Macros: their parameters, their arguments, and putting the one for the other.

use std::borrow::Cow;
use std::cell::Cell;

use crate::cursor::is_word_byte;
use crate::{Assembler, Cursor, Problem};

#[derive(Debug, Default)]
pub(crate) struct Macro {
    pub parameters: Vec<Parameter>,
    pub body: String,
    pub uses: Cell<u64>,
}

#[derive(Debug, Default)]
pub(crate) struct Parameter {
    pub name: String,
    pub default: String,
    pub required: bool,
    /// It takes all the remaining arguments.
    pub variadic: bool,
}

/// Reads what follows a macro's name in its definition: `a, b=1, c:req, rest:vararg`.
pub(crate) fn parameters(cursor: &mut Cursor) -> Result<Vec<Parameter>, Problem> {
    let mut parameters = Vec::new();
    cursor.eat(",");
    while !cursor.is_at_end() {
        let mut parameter = Parameter { name: cursor.name()?.into_owned(), ..Parameter::default() };
        if cursor.eat(":") {
            (parameter.required, parameter.variadic) = (cursor.eat("req"), cursor.eat("vararg"));
            if !parameter.required && !parameter.variadic {
                return Err(cursor.problem("expected `req` or `vararg`"));
            }
        }
        if cursor.eat("=") {
            parameter.default = argument(cursor).to_owned();
        } else {
            cursor.eat(",");
        }
        parameters.push(parameter);
    }
    Ok(parameters)
}

/// Reads one argument and the comma after it. Outside brackets a space ends it too, unless an operator is next to the space.
pub(crate) fn argument<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let is_operator = |c: char| "+-*/%&|^<>=!~".contains(c);
    let rest = cursor.rest();
    let (mut depth, mut in_string) = (0usize, false);
    let end = rest.char_indices().find(|&(at, c)| {
        match c {
            '"' if !rest[..at].ends_with('\\') => in_string = !in_string,
            _ if in_string => {}
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            ',' => return true,
            ' ' | '\t' if !rest[..at].ends_with([' ', '\t']) => {
                return !rest[..at].trim_end().ends_with(is_operator)
                    && !rest[at..].trim_start().starts_with(is_operator);
            }
            _ => {}
        }
        false
    });
    let text = &rest[..end.map_or(rest.len(), |(at, _)| at)];
    cursor.advance(text.len());
    cursor.eat(",");
    let text = text.trim_end();
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}

/// Reads an argument of a use. After `.altmacro` it may be `%expression`, which stands for its value, or `<text>`.
pub(crate) fn value<'a>(assembler: &mut Assembler, cursor: &mut Cursor<'a>) -> Result<Cow<'a, str>, Problem> {
    if !assembler.alternate_macros {
        return Ok(argument(cursor).into());
    }
    let text = if cursor.eat("%") {
        assembler.constant(cursor)?.to_string()
    } else if let Some((text, length)) = bracketed(cursor.rest()) {
        cursor.advance(length);
        text
    } else {
        return Ok(argument(cursor).into());
    };
    cursor.eat(",");
    Ok(text.into())
}

/// What lies between the `<` that `text` starts with and its `>`, where `!` escapes a character, and the whole length.
fn bracketed(text: &str) -> Option<(String, usize)> {
    let (mut inside, mut characters) = (String::new(), text.strip_prefix('<')?.chars());
    loop {
        match characters.next()? {
            '>' => return Some((inside, text.len() - characters.as_str().len())),
            '!' => inside.push(characters.next()?),
            other => inside.push(other),
        }
    }
}

/// A parameter's name, and what stands for it.
pub(crate) type Binding<'a> = (&'a str, Cow<'a, str>);

impl Macro {
    /// Reads the arguments of a use, by position or as `name=value`, and pairs them with the parameters' names.
    pub fn bind<'a>(&'a self, assembler: &mut Assembler, cursor: &mut Cursor<'a>) -> Result<Vec<Binding<'a>>, Problem> {
        let mut values = vec![Cow::from(""); self.parameters.len()];
        let mut next = 0;
        while !cursor.is_at_end() {
            let mut ahead = *cursor;
            let word = ahead.word();
            if let Some(named) = self.parameters.iter().position(|parameter| parameter.name == word)
                && !ahead.rest().starts_with("==")
                && ahead.eat("=")
            {
                (*cursor, next) = (ahead, named);
            }
            let parameter = self
                .parameters
                .get(next)
                .ok_or_else(|| cursor.problem("the macro has no parameter for this argument"))?;
            values[next] = if parameter.variadic { cursor.take_rest().into() } else { value(assembler, cursor)? };
            next += 1;
        }
        let pair = |(parameter, value): (&'a Parameter, Cow<'a, str>)| match &*value {
            "" if parameter.required => {
                Err(cursor.problem(format!("the macro needs a value for `{}`", parameter.name)))
            }
            "" => Ok((parameter.name.as_str(), parameter.default.as_str().into())),
            _ => Ok((parameter.name.as_str(), value)),
        };
        self.parameters.iter().zip(values).map(pair).collect()
    }
}

/// The body with `\name` replaced by its value and `\()` by nothing. A name may also be `@` or `+`, for the counters.
///
/// In the `alternate` syntax a name needs no backslash, and a `&` after it is dropped.
///
/// It gives up once the text is longer than `room`.
pub(crate) fn substitute(body: &str, bindings: &[Binding], alternate: bool, room: usize) -> String {
    let (mut text, mut rest) = (String::with_capacity(body.len()), body);
    while let Some(at) = rest.bytes().position(|byte| byte == b'\\' || alternate && is_word_byte(byte))
        && text.len() <= room
    {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let from = usize::from(rest.starts_with('\\'));
        let end = match &rest[from..] {
            after if after.starts_with(['@', '+']) => from + 1,
            after => from + after.bytes().take_while(|&byte| is_word_byte(byte)).count(),
        };
        rest = if let Some((_, value)) = bindings.iter().find(|(name, _)| *name == &rest[from..end]) {
            text.push_str(value);
            rest[end..].strip_prefix('&').filter(|_| alternate).unwrap_or(&rest[end..])
        } else if let Some(after) = rest.strip_prefix("\\()") {
            after
        } else {
            let kept = if from == 0 { end } else { from };
            text.push_str(&rest[..kept]);
            &rest[kept..]
        };
    }
    text + rest
}
