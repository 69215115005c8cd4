//! From files to syntax trees, one item at a time.

mod mistakes;
mod preprocess;
mod source;

use std::collections::VecDeque;

use pest::{Parser as _, Token};

pub use preprocess::{Inputs, preprocess};
pub use source::{Place, Sources, Span};

use crate::error::Diagnostic;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/tablegen.pest"]
    pub struct Grammar;
}

pub use grammar::Rule;

/// The words that cannot be names. `true` and `false` come first, and the names of types next.
pub const KEYWORDS: [&str; 26] = [
    "true",
    "false",
    "bit",
    "bits",
    "code",
    "dag",
    "int",
    "list",
    "string",
    "assert",
    "class",
    "def",
    "defm",
    "defset",
    "deftype",
    "defvar",
    "dump",
    "else",
    "field",
    "foreach",
    "if",
    "in",
    "include",
    "let",
    "multiclass",
    "then",
];

/// A node of the tree. Its descendants follow it in the same array.
#[derive(Clone, Copy)]
struct Node {
    rule: Rule,
    span: Span,
    descendants: u32,
}

/// The tree of one item.
pub struct Item(Vec<Node>);

impl Item {
    pub fn root(&self) -> Syntax<'_> {
        Siblings(&self.0).take()
    }
}

#[derive(Clone, Copy)]
pub struct Syntax<'t> {
    pub rule: Rule,
    pub span: Span,
    pub children: Siblings<'t>,
}

/// A cursor over the children of a node.
#[derive(Clone, Copy)]
pub struct Siblings<'t>(&'t [Node]);

impl<'t> Siblings<'t> {
    pub fn none() -> Self {
        Siblings(&[])
    }

    pub fn peek(&self) -> Option<Rule> {
        self.0.first().map(|node| node.rule)
    }

    pub fn peek_span(&self) -> Option<Span> {
        self.0.first().map(|node| node.span)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The next node, which the grammar guarantees.
    pub fn take(&mut self) -> Syntax<'t> {
        let Node { rule, span, descendants } = self.0[0];
        let (own, rest) = self.0.split_at(descendants as usize + 1);
        self.0 = rest;
        Syntax { rule, span, children: Siblings(&own[1..]) }
    }

    pub fn take_if(&mut self, rule: Rule) -> Option<Syntax<'t>> {
        (self.peek() == Some(rule)).then(|| self.take())
    }

    /// Moves past one value, suffixes and all, and gives its extent.
    pub fn skip_value(&mut self) -> Span {
        let mut span = self.take().span;
        loop {
            match self.peek() {
                Some(Rule::hash) => drop(self.take()),
                Some(Rule::arguments | Rule::member | Rule::slice | Rule::bit_range | Rule::trailing_hash) => {}
                _ => return span,
            }
            span.end = self.take().span.end;
        }
    }

    /// How many values remain.
    pub fn count_values(mut self) -> usize {
        std::iter::from_fn(|| (!self.is_empty()).then(|| self.skip_value())).count()
    }
}

/// Reads preprocessed text item by item, so that no tree of a whole file is ever held.
pub struct Parser<'s> {
    sources: &'s Sources,
    text: &'s str,
    /// The end of the last item that was handed out.
    position: usize,
    /// The items that follow it and have been parsed already.
    ready: VecDeque<Item>,
    nodes: Vec<Node>,
}

impl<'s> Parser<'s> {
    pub fn new(sources: &'s Sources, text: &'s str) -> Self {
        Parser { sources, text, position: 0, ready: VecDeque::new(), nodes: Vec::new() }
    }

    fn rest(&self) -> &'s str {
        &self.text[self.position..]
    }

    pub fn is_at_end(&self) -> bool {
        self.position == self.text.len()
    }

    pub fn is_at_else(&self) -> bool {
        self.rest().strip_prefix("else").is_some_and(|rest| !rest.bytes().next().is_some_and(is_word_byte))
    }

    /// After an error, the parser stands at the next statement that it can recognise.
    pub fn item(&mut self) -> Result<Item, Box<Diagnostic>> {
        loop {
            if let Some(item) = self.ready.pop_front() {
                self.position = item.root().span.end as usize;
                return Ok(item);
            }
            self.parse_ahead()?;
        }
    }

    fn parse_ahead(&mut self) -> Result<(), Box<Diagnostic>> {
        let pairs = grammar::Grammar::parse(Rule::items, self.rest()).map_err(|error| {
            let (diagnostic, at) = mistakes::explain(self.sources, self.text, self.position, &error);
            self.position = mistakes::next_statement(self.text, self.position, at);
            Box::new(diagnostic)
        })?;
        let nodes = &mut self.nodes;
        // While a node is open, its `descendants` holds the index of its parent.
        let mut open = 0;
        for token in pairs.tokens() {
            match token {
                Token::Start { rule, pos } => {
                    let start = (self.position + pos.pos()) as u32;
                    nodes.push(Node { rule, span: Span::at(start), descendants: open });
                    open = nodes.len() as u32 - 1;
                }
                Token::End { pos, .. } => {
                    let descendants = nodes.len() as u32 - open - 1;
                    let node = &mut nodes[open as usize];
                    node.span.end = (self.position + pos.pos()) as u32;
                    let is_root = open == 0;
                    open = std::mem::replace(&mut node.descendants, descendants);
                    if is_root {
                        self.ready.push_back(Item(nodes.clone()));
                        nodes.clear();
                    }
                }
            }
        }
        Ok(())
    }
}

fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The length of the token that `text` starts with, near enough to underline it or to step over it.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    match bytes {
        [] => 0,
        [b'"', ..] => string_length(bytes).unwrap_or(1),
        [b'[', b'{', ..] => code_length(bytes).unwrap_or(2),
        [first, rest @ ..] if is_word_byte(*first) || b"!$".contains(first) => {
            1 + rest.iter().take_while(|&&byte| is_word_byte(byte)).count()
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}

/// The length of a string literal with its quotes, or the offset of what is wrong with it.
fn string_length(text: &[u8]) -> Result<usize, usize> {
    let mut at = 1;
    loop {
        match text.get(at) {
            Some(b'"') => return Ok(at + 1),
            Some(b'\\') if text.get(at + 1).is_some_and(|escape| b"\\'\"tn".contains(escape)) => at += 2,
            None | Some(b'\\' | b'\n' | b'\r') => return Err(at),
            _ => at += 1,
        }
    }
}

/// The length of a code block with its brackets.
fn code_length(text: &[u8]) -> Option<usize> {
    let mut at = 2;
    loop {
        at += memchr::memchr(b'}', text.get(at..)?)? + 2;
        if *text.get(at - 1)? == b']' {
            return Some(at);
        }
    }
}

/// Appends what one or more adjacent string literals stand for.
pub fn unescape(literals: &str, output: &mut String) {
    let mut characters = literals.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => {}
            '\\' => output.extend(characters.next().map(|escape| match escape {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            other => output.push(other),
        }
    }
}
