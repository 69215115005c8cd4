//! Expressions: reading them, and working out their values.

use crate::limits::ALL_STEPS;
use crate::symbols::Definition;
use crate::{Assembler, Cursor, Problem, SymbolId};

/// An expression that has been read. Its constant parts are already folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expr {
    /// A number.
    Constant(i64),
    /// Something that depends on labels, or on symbols that have no value yet.
    Pending(NodeId),
}

/// An expression that the [`Assembler`] keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub(crate) u32);

#[derive(Clone, Debug)]
pub(crate) enum Node {
    /// With the index of the relocation that its specifier asks for.
    Symbol(SymbolId, Option<u8>),
    Binary(&'static Operator, Expr, Expr),
    Call(u8, Box<[Expr]>),
}

#[derive(Debug)]
pub(crate) struct Operator {
    text: &'static str,
    precedence: u8,
    apply: fn(i64, i64) -> Option<i64>,
}

const fn operator(text: &'static str, precedence: u8, apply: fn(i64, i64) -> Option<i64>) -> Operator {
    Operator { text, precedence, apply }
}

/// GNU's operators, each before any that is its prefix. A comparison that holds is -1.
static OPERATORS: [Operator; 20] = [
    operator("+", 4, |a, b| Some(a.wrapping_add(b))),
    operator("-", 4, |a, b| Some(a.wrapping_sub(b))),
    operator("||", 1, |a, b| Some((a != 0 || b != 0).into())),
    operator("&&", 2, |a, b| Some((a != 0 && b != 0).into())),
    operator("<<", 6, |a, b| Some(a.wrapping_shl(b as u32))),
    operator(">>", 6, |a, b| Some((a as u64).wrapping_shr(b as u32) as i64)),
    operator("==", 3, |a, b| Some(-i64::from(a == b))),
    operator("!=", 3, |a, b| Some(-i64::from(a != b))),
    operator("<>", 3, |a, b| Some(-i64::from(a != b))),
    operator("<=", 3, |a, b| Some(-i64::from(a <= b))),
    operator(">=", 3, |a, b| Some(-i64::from(a >= b))),
    operator("<", 3, |a, b| Some(-i64::from(a < b))),
    operator(">", 3, |a, b| Some(-i64::from(a > b))),
    operator("|", 5, |a, b| Some(a | b)),
    operator("!", 5, |a, b| Some(a | !b)),
    operator("^", 5, |a, b| Some(a ^ b)),
    operator("&", 5, |a, b| Some(a & b)),
    operator("*", 6, |a, b| Some(a.wrapping_mul(b))),
    operator("/", 6, |a, b| (b != 0).then(|| a.wrapping_div(b))),
    operator("%", 6, |a, b| (b != 0).then(|| a.wrapping_rem(b))),
];
/// The unary operators, as binary ones that ignore their left side.
static COMPLEMENT: Operator = operator("~", 7, |_, b| Some(!b));
static NOT: Operator = operator("!", 7, |_, b| Some((b == 0).into()));
static ADD: &Operator = &OPERATORS[0];
static SUBTRACT: &Operator = &OPERATORS[1];

/// Deeper parentheses would overflow the stack,
const NESTING: u32 = 100;
/// and so would longer chains of operators and symbols. A cycle is one.
const DEPTH: u32 = 400;
/// Symbols that each use the last one twice could otherwise take for ever.
const STEPS: u32 = 1 << 20;

/// `plus - minus + constant`, which is the most that a relocation can express.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Value {
    pub constant: i64,
    pub plus: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    pub relocation: Option<u8>,
}

/// An integer as C writes it, with or without a suffix for its type.
pub(crate) fn integer(word: &str) -> Option<u128> {
    let word = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    u128::from_str_radix(digits, radix).ok()
}

impl Assembler {
    /// Reads an expression.
    pub fn expression(&mut self, cursor: &mut Cursor) -> Result<Expr, Problem> {
        self.operations(cursor, 1, 0)
    }

    /// Reads an expression whose value must be known by now.
    pub fn constant(&mut self, cursor: &mut Cursor) -> Result<i64, Problem> {
        let start = *cursor;
        let expression = self.expression(cursor)?;
        self.evaluate(expression).map_err(|message| start.problem(message))
    }

    /// An expression's value, which must be a number. The error says why it is not.
    pub fn evaluate(&self, expression: Expr) -> Result<i64, String> {
        self.number(self.value(expression)?)
    }

    fn operations(&mut self, cursor: &mut Cursor, precedence: u8, depth: u32) -> Result<Expr, Problem> {
        let mut left = self.primary(cursor, depth)?;
        while cursor.peek().is_some_and(|byte| byte != b',')
            && let Some(operator) = OPERATORS.iter().find(|operator| cursor.rest().starts_with(operator.text))
            && operator.precedence >= precedence
        {
            let place = *cursor;
            cursor.advance(operator.text.len());
            let right = self.operations(cursor, operator.precedence + 1, depth + 1)?;
            left = self.combine(operator, left, right).ok_or_else(|| place.problem("division by zero"))?;
        }
        Ok(left)
    }

    fn combine(&mut self, operator: &'static Operator, left: Expr, right: Expr) -> Option<Expr> {
        match (left, right) {
            (Expr::Constant(left), Expr::Constant(right)) => (operator.apply)(left, right).map(Expr::Constant),
            _ => Some(self.keep(Node::Binary(operator, left, right))),
        }
    }

    pub(crate) fn keep(&mut self, node: Node) -> Expr {
        self.nodes.push(node);
        Expr::Pending(NodeId(self.nodes.len() as u32 - 1))
    }

    pub(crate) fn primary(&mut self, cursor: &mut Cursor, depth: u32) -> Result<Expr, Problem> {
        let start = *cursor;
        if depth > NESTING {
            return Err(start.problem("the expression is nested too deeply"));
        }
        self.check_room().map_err(|message| start.problem(message))?;
        if let Some(operator) =
            [ADD, SUBTRACT, &COMPLEMENT, &NOT].into_iter().find(|operator| cursor.eat(operator.text))
        {
            let operand = self.primary(cursor, depth + 1)?;
            return Ok(self.combine(operator, Expr::Constant(0), operand).unwrap_or(operand));
        }
        match cursor.peek() {
            Some(b'(') => {
                cursor.advance(1);
                let inner = self.operations(cursor, 1, depth + 1)?;
                cursor.expect(")").map(|()| inner)
            }
            Some(b'\'') => Ok(Expr::Constant(cursor.character()?.into())),
            Some(b'0'..=b'9') => {
                self.numeral(cursor.word()).ok_or_else(|| start.problem("this is not a 64-bit integer"))
            }
            _ => {
                let name = cursor.name().map_err(|_| start.problem("expected an expression"))?;
                match self.conventions.functions.iter().position(|function| function.name == name) {
                    Some(function) if cursor.eat("(") => self.call(function, cursor, depth),
                    _ => self.reference(&name, cursor),
                }
            }
        }
    }

    /// A number, or a reference such as `1b` to a numbered label.
    fn numeral(&mut self, word: &str) -> Option<Expr> {
        if let Some(Ok(number)) = word.strip_suffix(['b', 'f']).map(str::parse) {
            let label = self.symbols.numbered(number, word.ends_with('f'));
            return Some(self.keep(Node::Symbol(label, None)));
        }
        u64::try_from(integer(word)?).ok().map(|number| Expr::Constant(number as i64))
    }

    fn call(&mut self, function: usize, cursor: &mut Cursor, depth: u32) -> Result<Expr, Problem> {
        let mut arguments = vec![self.operations(cursor, 1, depth + 1)?];
        while cursor.eat(",") {
            arguments.push(self.operations(cursor, 1, depth + 1)?);
        }
        let is_constant = arguments.iter().all(|argument| matches!(argument, Expr::Constant(_)));
        let mut call = self.keep(Node::Call(function as u8, arguments.into()));
        if is_constant {
            call = Expr::Constant(self.evaluate(call).map_err(|message| cursor.problem(message))?);
        }
        cursor.expect(")").map(|()| call)
    }

    fn reference(&mut self, name: &str, cursor: &mut Cursor) -> Result<Expr, Problem> {
        let symbol = if name == "." { self.symbols.anonymous(self.here()) } else { self.symbols.named(name) };
        self.symbols[symbol].is_mentioned = true;
        let mut relocation = None;
        if cursor.eat("@") {
            let rest = cursor.rest();
            let text = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '@' && c != '_').next().unwrap_or(rest);
            let asks = |row: &crate::RelocationSyntax| row.specifier.is_some_and(|own| own.eq_ignore_ascii_case(text));
            let index = self.conventions.relocations.iter().position(asks);
            relocation =
                Some(index.ok_or_else(|| cursor.problem(format!("unknown relocation specifier `{text}`")))? as u8);
            cursor.advance(text.len());
        }
        Ok(match self.symbols[symbol].definition {
            // A symbol may be set again later, and this use must keep today's value.
            Definition::Alias(value) if relocation.is_none() => value,
            _ => self.keep(Node::Symbol(symbol, relocation)),
        })
    }

    pub(crate) fn value(&self, expression: Expr) -> Result<Value, String> {
        let allowed = STEPS.min(self.steps.get());
        let mut steps = allowed;
        let value = self.value_within(expression, DEPTH, &mut steps);
        self.steps.set(self.steps.get() - (allowed - steps));
        value.map_err(|message| match self.steps.get() {
            0 => format!("the file's expressions take more than {ALL_STEPS} steps to work out"),
            _ => message,
        })
    }

    fn value_within(&self, expression: Expr, depth: u32, steps: &mut u32) -> Result<Value, String> {
        let node = match expression {
            Expr::Constant(constant) => return Ok(Value { constant, ..Value::default() }),
            Expr::Pending(NodeId(index)) => &self.nodes[index as usize],
        };
        let too_deep = "the expression depends on itself, or is too large";
        *steps = steps.checked_sub(1).ok_or(too_deep)?;
        let depth = depth.checked_sub(1).ok_or(too_deep)?;
        let mut inner = |expression| self.value_within(expression, depth, steps);
        let constant = match *node {
            Node::Symbol(symbol, relocation) => {
                return match self.symbols[symbol].definition {
                    Definition::Alias(alias) => {
                        inner(alias).map(|value| Value { relocation: relocation.or(value.relocation), ..value })
                    }
                    _ => Ok(Value { plus: Some(symbol), relocation, ..Value::default() }),
                };
            }
            Node::Binary(operator, left, right) => {
                let (left, right) = (inner(left)?, inner(right)?);
                if std::ptr::eq(operator, ADD) {
                    return self.sum(left, right);
                } else if std::ptr::eq(operator, SUBTRACT) {
                    return self.sum(
                        left,
                        Value {
                            constant: right.constant.wrapping_neg(),
                            plus: right.minus,
                            minus: right.plus,
                            ..right
                        },
                    );
                }
                (operator.apply)(self.number(left)?, self.number(right)?).ok_or("division by zero")?
            }
            Node::Call(function, ref arguments) => {
                let function = self.conventions.functions[usize::from(function)];
                let arguments =
                    arguments.iter().map(|&argument| self.number(inner(argument)?)).collect::<Result<Vec<_>, _>>()?;
                (function.evaluate)(&self.subtarget, &arguments)
                    .ok_or_else(|| format!("bad arguments to {}", function.name))?
            }
        };
        Ok(Value { constant, ..Value::default() })
    }

    /// Adds two values. Two labels of one section cancel.
    fn sum(&self, left: Value, right: Value) -> Result<Value, String> {
        let relocation = left.relocation.or(right.relocation);
        let mut constant = left.constant.wrapping_add(right.constant);
        let (mut added, mut subtracted) = ([left.plus, right.plus], [left.minus, right.minus]);
        for (plus, minus) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if let (Some((section, to)), Some((other, from))) = (self.label(added[plus]), self.label(subtracted[minus]))
                && section == other
                && relocation.is_none()
            {
                constant = constant.wrapping_add(to.wrapping_sub(from) as i64);
                (added[plus], subtracted[minus]) = (None, None);
            }
        }
        let only = |symbols: [Option<SymbolId>; 2]| match symbols {
            [Some(_), Some(_)] => Err("the expression adds two addresses, or subtracts two"),
            [first, second] => Ok(first.or(second)),
        };
        Ok(Value { constant, plus: only(added)?, minus: only(subtracted)?, relocation })
    }

    /// The section and the offset of a symbol that is a label.
    pub(crate) fn label(&self, symbol: Option<SymbolId>) -> Option<(u32, u64)> {
        match self.symbols[symbol?].definition {
            Definition::Label { section, offset } => Some((section, offset)),
            _ => None,
        }
    }

    fn number(&self, value: Value) -> Result<i64, String> {
        let symbols = || [value.plus, value.minus].into_iter().flatten().map(|symbol| &self.symbols[symbol]);
        match (symbols().find(|entry| entry.definition == Definition::None), symbols().next()) {
            (Some(entry), _) => Err(format!("`{}` has no value here", entry.symbol.name)),
            (None, Some(entry)) => Err(format!("`{}` is an address, where a number is needed", entry.symbol.name)),
            (None, None) => Ok(value.constant),
        }
    }
}
