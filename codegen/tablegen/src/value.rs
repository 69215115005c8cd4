//! Views of the values in fields.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::output::text;
use crate::store::{Op, RecordId, Store, Val};
use crate::{Error, FromValue, Record, Records};

/// The value of a field, or a part of it. It displays as it would be written in TableGen.
///
/// Values compare and hash by content, in constant time.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    records: &'a Records,
    id: Val,
    /// The field that this was read from, for errors.
    owner: RecordId,
    slot: u32,
}

/// What a [`Value`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    /// `?`
    Unset,
    /// A `bit`. The literals `true` and `false` are ints, unless they are stored in a `bit`.
    Bit(bool),
    /// A `bits<n>`, whose bits need not all be known.
    Bits(Bits<'a>),
    /// An `int`.
    Int(i64),
    /// A string or a code block.
    String(&'a str),
    /// A list.
    List(List<'a>),
    /// A dag.
    Dag(Dag<'a>),
    /// A def.
    Record(Record<'a>),
    /// An expression that could not be evaluated, such as the name of an unset field.
    Unresolved,
}

impl<'a> Value<'a> {
    pub(crate) fn of_field(owner: Record<'a>, slot: usize) -> Value<'a> {
        let id = owner.store().records[owner.id].values[slot];
        Value { records: owner.records, id, owner: owner.id, slot: slot as u32 }
    }

    fn store(self) -> &'a Store {
        &self.records.store
    }

    fn part(self, id: Val) -> Value<'a> {
        Value { id, ..self }
    }

    /// What the value is, to be matched on.
    pub fn kind(self) -> Kind<'a> {
        let store = self.store();
        match store.op(self.id) {
            Op::Unset => Kind::Unset,
            Op::Bit => Kind::Bit(self.id == Val::TRUE),
            Op::Bits => Kind::Bits(Bits(self)),
            Op::String | Op::Code => Kind::String(store.text(self.id)),
            Op::List => Kind::List(List(self)),
            Op::Dag => Kind::Dag(Dag(self)),
            _ => match (store.as_int(self.id), store.as_def(self.id)) {
                (Some(n), _) => Kind::Int(n),
                (_, Some(id)) => Kind::Record(self.records.record(id)),
                _ => Kind::Unresolved,
            },
        }
    }

    /// Whether the value is `?`. Bits that are all `?` count too, since that is how a `bits<n>` holds `?`.
    pub fn is_unset(self) -> bool {
        match self.kind() {
            Kind::Bits(bits) => !bits.is_empty() && bits.iter().all(|bit| bit == Bit::Unset),
            kind => kind == Kind::Unset,
        }
    }

    /// Reads the value as a `T`. The error points at the def that the value came from.
    pub fn to<T: FromValue<'a>>(self) -> Result<T, Error> {
        T::from_value(self)
    }

    /// An error that names the field that the value came from, and points at its def.
    pub fn error(self, message: impl fmt::Display) -> Error {
        let owner = self.records.record(self.owner);
        let field = self.store().text(self.store().fields(self.owner)[self.slot as usize].name);
        owner.error(format_args!("field `{field}` of `{owner}`: {message}"))
    }

    /// The error for a value that is not what was `expected`, such as "a register".
    pub fn mismatch(self, expected: impl fmt::Display) -> Error {
        self.error(format_args!("expected {expected}, found `{}`", text::brief(self.store(), self.id)))
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.records, other.records)
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::write_value(self.store(), self.id, f)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List<'a>(Value<'a>);

impl<'a> List<'a> {
    /// The elements.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator + Clone {
        self.0.store().items(self.0.id).iter().map(move |&id| self.0.part(id))
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.iter().len()
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }
}

/// A `bits<n>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits<'a>(Value<'a>);

/// One bit of a `bits<n>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bit<'a> {
    /// 0
    Zero,
    /// 1
    One,
    /// `?`
    Unset,
    /// A bit of a field that is itself unset, as `let Inst{15-8} = op;` leaves it. A `bit` field has only bit 0.
    Field {
        /// The field's name.
        name: &'a str,
        /// Which of its bits, from the least significant.
        index: usize,
    },
    /// Any other expression that could not be evaluated.
    Unresolved(Value<'a>),
}

impl<'a> Bit<'a> {
    pub(crate) fn new(value: Value<'a>) -> Bit<'a> {
        let store = value.store();
        let node = store.node(value.id);
        let (whole, index) = match node.op {
            Op::Unset => return Bit::Unset,
            Op::Bit => return if value.id == Val::TRUE { Bit::One } else { Bit::Zero },
            Op::BitOf => (store.node(node.operands[0]), store.as_int(node.operands[1]).unwrap_or(0) as usize),
            _ => (node, 0),
        };
        match whole.op {
            Op::Variable => Bit::Field { name: store.text(whole.operands[0]), index },
            _ => Bit::Unresolved(value),
        }
    }
}

impl<'a> Bits<'a> {
    pub(crate) fn values(self) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator + Clone {
        List(self.0).iter()
    }

    /// The bits, from the least significant.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Bit<'a>> + DoubleEndedIterator + Clone {
        self.values().map(Bit::new)
    }

    /// The `n` of `bits<n>`.
    pub fn len(self) -> usize {
        self.values().len()
    }

    /// Whether this is a `bits<0>`.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }
}

/// A dag: `(operator argument:$name, ...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dag<'a>(Value<'a>);

impl<'a> Dag<'a> {
    fn pairs(self) -> &'a [[Val; 2]] {
        self.0.store().items(self.0.id).as_chunks().0
    }

    /// The operator.
    pub fn operator(self) -> Value<'a> {
        self.0.part(self.pairs()[0][0])
    }

    /// The `$name` of the operator, without the `$`.
    pub fn name(self) -> Option<&'a str> {
        self.0.store().as_text(self.pairs()[0][1])
    }

    /// The arguments, each with its `$name` less the `$`. A bare `$name` has the value `?`.
    pub fn args(self) -> impl ExactSizeIterator<Item = (Option<&'a str>, Value<'a>)> + DoubleEndedIterator + Clone {
        self.pairs()[1..].iter().map(move |&[value, name]| (self.0.store().as_text(name), self.0.part(value)))
    }

    /// The dag as a value, which can make errors.
    pub fn value(self) -> Value<'a> {
        self.0
    }
}

impl fmt::Display for Dag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
