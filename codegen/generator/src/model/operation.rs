//! Types, and the operations that the IR, instruction meanings and rules are made of.

use std::fmt;

pub use opsmith_semantics::Type as Element;
use opsmith_tablegen::{Dag, Error, Kind, Record, Records};
use rustc_hash::FxHashMap;

/// The type of a value: so many elements. A scalar has one, and `void` none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// The type of each element.
    pub element: Element,
    /// How many there are.
    pub count: u8,
}

impl Type {
    /// The result of an operation that has none.
    pub const VOID: Type = Type { element: Element::Int(1), count: 0 };
    /// A truth value.
    pub const I1: Type = Type::scalar(Element::Int(1));
    /// A word.
    pub const I32: Type = Type::scalar(Element::Int(32));

    /// One element.
    pub const fn scalar(element: Element) -> Type {
        Type { element, count: 1 }
    }

    /// The size in bits.
    pub const fn bits(self) -> u32 {
        self.element.bits() * self.count as u32
    }

    /// Whether the elements are floats.
    pub const fn is_float(self) -> bool {
        !matches!(self.element, Element::Int(_))
    }

    /// Reads a record of the class `Type` that is not a type variable.
    pub fn from_record(record: Record<'_>) -> Result<Type, Error> {
        if record.is_a("VectorType") {
            return Ok(Type { count: record.get("count")?, ..Type::from_record(record.get("element")?)? });
        }
        Ok(Type::scalar(match (record.name(), record.get::<u32>("width")?) {
            ("void", _) => return Ok(Type::VOID),
            (_, bits @ 1..=64) if record.is_a("IntegerType") => Element::Int(bits as u8),
            ("f16", _) => Element::F16,
            ("bf16", _) => Element::BF16,
            ("f32", _) => Element::F32,
            ("f64", _) => Element::F64,
            (name, _) => return Err(record.error(format!("{name} is not a type that values can have"))),
        }))
    }
}

/// Writes the name of the type's record.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            0 => return f.write_str("void"),
            1 => {}
            count => write!(f, "v{count}")?,
        }
        match self.element {
            Element::Int(bits) => write!(f, "i{bits}"),
            Element::BF16 => f.write_str("bf16"),
            float => write!(f, "f{}", float.bits()),
        }
    }
}

/// A type as a signature gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeTerm<'a> {
    /// Just this type.
    Exact(Type),
    /// The same type wherever the name occurs in one signature.
    Variable {
        /// Its record's name.
        name: &'a str,
        /// It may stand for integers.
        integers: bool,
        /// It may stand for floats.
        floats: bool,
    },
}

impl<'a> TypeTerm<'a> {
    /// Reads any record of the class `Type`.
    pub fn from_record(record: Record<'a>) -> Result<Self, Error> {
        if !record.is_a("TypeVariable") {
            return Type::from_record(record).map(TypeTerm::Exact);
        }
        let (integers, floats) = (record.get("takesIntegers")?, record.get("takesFloats")?);
        Ok(TypeTerm::Variable { name: record.name(), integers, floats })
    }
}

/// The types that an operator takes and gives.
#[derive(Clone, Debug)]
pub struct Signature<'a> {
    /// The result's.
    pub result: TypeTerm<'a>,
    /// The operands'.
    pub operands: Vec<TypeTerm<'a>>,
    /// More operands may follow, of any types.
    pub variadic: bool,
}

/// An index into [`Operations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OperationId(pub u16);

/// A record of the class `Operation`.
#[derive(Clone)]
pub struct Operation<'a> {
    /// The record, for the fields that are not here.
    pub record: Record<'a>,
    /// Its name.
    pub name: &'a str,
    /// Its types.
    pub signature: Signature<'a>,
    /// The first two operands may change places.
    pub commutative: bool,
    /// `opsmith-semantics` has a function of this name.
    pub primitive: bool,
    /// What a composite is made of, over [`Operation::PARAMETERS`].
    pub meaning: Option<Dag<'a>>,
    /// The operations that this one is a right way to compute.
    pub refines: Vec<OperationId>,
}

impl Operation<'_> {
    /// What a composite's meaning calls its operands.
    pub const PARAMETERS: [&'static str; 4] = ["a", "b", "c", "d"];
}

/// Every operation, in the order in which [`Records::defs_of`] gives them.
pub struct Operations<'a> {
    list: Vec<Operation<'a>>,
    ids: FxHashMap<&'a str, OperationId>,
}

impl<'a> Operations<'a> {
    /// Reads and checks them.
    pub fn new(records: &'a Records) -> Result<Self, Error> {
        let found: Vec<Record<'a>> = records.defs_of("Operation").collect();
        let ids: FxHashMap<_, _> = found.iter().zip(0..).map(|(record, id)| (record.name(), OperationId(id))).collect();
        let list = found.into_iter().map(|record| read_operation(record, &ids)).collect::<Result<_, _>>()?;
        Ok(Operations { list, ids })
    }

    /// The operation whose record has this name.
    pub fn id(&self, name: &str) -> Option<OperationId> {
        self.ids.get(name).copied()
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = (OperationId, &Operation<'a>)> {
        (0..).map(OperationId).zip(&self.list)
    }
}

impl<'a> std::ops::Index<OperationId> for Operations<'a> {
    type Output = Operation<'a>;

    fn index(&self, id: OperationId) -> &Operation<'a> {
        &self.list[usize::from(id.0)]
    }
}

fn read_operation<'a>(record: Record<'a>, ids: &FxHashMap<&str, OperationId>) -> Result<Operation<'a>, Error> {
    let operands = record.get::<Vec<Record>>("operandTypes")?.into_iter().map(TypeTerm::from_record);
    let operation = Operation {
        record,
        name: record.name(),
        signature: Signature {
            result: TypeTerm::from_record(record.get("resultType")?)?,
            operands: operands.collect::<Result<_, _>>()?,
            variadic: record.get("variadic")?,
        },
        commutative: record.get("commutative")?,
        primitive: record.get("primitive")?,
        meaning: record.get("meaning")?,
        refines: record.get::<Vec<Record>>("refines")?.iter().map(|general| ids[general.name()]).collect(),
    };
    if operation.primitive && opsmith_semantics::primitive(operation.name).is_none() {
        return Err(record.error(format!(
            "opsmith-semantics has no function `{}`; add one, or make the operation a Composite",
            operation.name
        )));
    }
    if operation.meaning.is_some() && operation.signature.operands.len() > Operation::PARAMETERS.len() {
        return Err(record.error(format!("a composite takes at most {} operands", Operation::PARAMETERS.len())));
    }
    if operation.meaning.is_some_and(|meaning| applies(meaning, record)) {
        return Err(record.error(format!("`{record}` is made of itself")));
    }
    Ok(operation)
}

fn applies<'a>(dag: Dag<'a>, operator: Record<'a>) -> bool {
    dag.operator().kind() == Kind::Record(operator)
        || dag.args().any(|(_, value)| matches!(value.kind(), Kind::Dag(inner) if applies(inner, operator)))
}
