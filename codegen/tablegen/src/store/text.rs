//! Strings and code blocks.
//!
//! Long strings have an arena of their own, where the latest can grow in place and share its bytes
//! with the result. A `!foldl` that builds a long string therefore takes linear time and memory.

use super::{Name, Node, Op, Store, Ty, Val, hash};

const LONG: usize = 1024;

#[derive(Default)]
pub struct Arenas {
    short: String,
    long: String,
}

impl Arenas {
    fn of(&self, node: &Node) -> &str {
        if node.range().len() < LONG { &self.short } else { &self.long }
    }
}

fn hash_text(text: &str) -> u32 {
    let bytes = text.as_bytes();
    match bytes.len() {
        ..LONG => hash(bytes),
        length => hash((length, &bytes[..LONG / 2], &bytes[length - LONG / 2..])),
    }
}

impl Store {
    pub fn string(&mut self, text: &str) -> Val {
        self.text_value(Op::String, text)
    }

    /// A string or a code block, as `op` says.
    pub fn text_value(&mut self, op: Op, text: &str) -> Val {
        let hash = hash_text(text);
        self.find_text(hash, op, text).unwrap_or_else(|| {
            let arena = if text.len() < LONG { &mut self.text.short } else { &mut self.text.long };
            let start = arena.len();
            arena.push_str(text);
            self.insert_text(hash, op, start, text.len())
        })
    }

    /// Whether a string is where it can grow in place.
    pub fn can_extend(&self, string: Val) -> bool {
        let range = self.node(string).range();
        range.len() >= LONG && range.end == self.text.long.len()
    }

    /// `left`, which must pass `can_extend`, followed by `right`.
    pub fn extend_text(&mut self, op: Op, left: Val, right: &str) -> Val {
        let range = self.node(left).range();
        self.text.long.push_str(right);
        let whole = &self.text.long[range.start..];
        let (hash, length) = (hash_text(whole), whole.len());
        let known = self.find_text(hash, op, whole).inspect(|_| self.text.long.truncate(range.end));
        known.unwrap_or_else(|| self.insert_text(hash, op, range.start, length))
    }

    fn insert_text(&mut self, hash: u32, op: Op, start: usize, length: usize) -> Val {
        self.insert(hash, Node::leaf(op, Ty::STRING, [Val(start as u32), Val(length as u32), Val(0)]))
    }

    /// The name with this spelling, if anything has used it.
    pub fn find_name(&self, text: &str) -> Option<Name> {
        self.find_text(hash_text(text), Op::String, text)
    }

    fn find_text(&self, hash: u32, op: Op, text: &str) -> Option<Val> {
        self.find(hash, |node| node.op == op && &self.text.of(node).as_bytes()[node.range()] == text.as_bytes())
    }

    /// The text of a value that is known to be a string.
    pub fn text(&self, value: Val) -> &str {
        let node = self.node(value);
        &self.text.of(node)[node.range()]
    }

    pub fn as_text(&self, value: Val) -> Option<&str> {
        matches!(self.op(value), Op::String | Op::Code).then(|| self.text(value))
    }

    /// The bytes that values take.
    pub fn footprint(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.operands) + self.text.short.len() + self.text.long.len()
    }
}
