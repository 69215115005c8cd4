//! The kinds of value node.

/// What a value node is. Everything from `Variable` on stands for a value that is not known yet.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[expect(clippy::enum_variant_names, reason = "`GetDagOp` and `SetDagOp` are named after their operators")]
pub enum Op {
    // Leaves: their operands are raw numbers.
    Unset,
    Bit,
    Int,
    String,
    Code,
    Def,
    /// A type as the operand of `!isa`, `!exists` or `!instances`.
    Type,

    // Sequences: any number of operands.
    /// The least significant bit comes first.
    Bits,
    List,
    /// Pairs of a value and its `$name` or `?`. The first pair is the operator.
    Dag,
    /// `Class<...>`: pairs of a value and its position or parameter name. The type gives the class.
    Instance,
    /// Pairs of a condition and a value.
    Cond,
    /// Start, list, two variable names, body.
    Foldl,

    // Up to three operands.
    Variable,
    /// The name of an anonymous record, which may change until the record is complete.
    AnonymousName,
    BitOf,
    Field,
    Element,
    Slice,
    /// `a...b` in a slice.
    ClosedRange,
    Add,
    And,
    Cast,
    Con,
    MakeDag,
    Div,
    Empty,
    Eq,
    Exists,
    Filter,
    Find,
    Foreach,
    Ge,
    GetDagArg,
    GetDagName,
    GetDagOp,
    GetDagOpName,
    Gt,
    Head,
    If,
    Initialized,
    Instances,
    Interleave,
    Isa,
    Le,
    ListConcat,
    ListFlatten,
    ListRemove,
    ListSplat,
    LogTwo,
    Lt,
    Match,
    Mul,
    Ne,
    Not,
    Or,
    Range,
    Repr,
    SetDagArg,
    SetDagName,
    SetDagOp,
    SetDagOpName,
    Shl,
    Size,
    Sra,
    Srl,
    StrConcat,
    Sub,
    Subst,
    Substr,
    Tail,
    ToLower,
    ToUpper,
    Xor,
}

/// A bang operator as it is written.
pub struct Bang {
    pub name: &'static str,
    pub op: Op,
    /// The fewest and the most operands.
    pub operands: (usize, usize),
}

const fn bang(name: &'static str, op: Op, fewest: usize, most: usize) -> Bang {
    Bang { name, op, operands: (fewest, most) }
}

pub const MANY: usize = usize::MAX;

pub const BANGS: &[Bang] = &[
    bang("add", Op::Add, 2, MANY),
    bang("and", Op::And, 2, MANY),
    bang("cast", Op::Cast, 1, 1),
    bang("con", Op::Con, 2, MANY),
    bang("cond", Op::Cond, 1, MANY),
    bang("dag", Op::MakeDag, 3, 3),
    bang("div", Op::Div, 2, 2),
    bang("empty", Op::Empty, 1, 1),
    bang("eq", Op::Eq, 2, 2),
    bang("exists", Op::Exists, 1, 1),
    bang("filter", Op::Filter, 3, 3),
    bang("find", Op::Find, 2, 3),
    bang("foldl", Op::Foldl, 5, 5),
    bang("foreach", Op::Foreach, 3, 3),
    bang("ge", Op::Ge, 2, 2),
    bang("getdagarg", Op::GetDagArg, 2, 2),
    bang("getdagname", Op::GetDagName, 2, 2),
    bang("getdagop", Op::GetDagOp, 1, 1),
    bang("getdagopname", Op::GetDagOpName, 1, 1),
    bang("gt", Op::Gt, 2, 2),
    bang("head", Op::Head, 1, 1),
    bang("if", Op::If, 3, 3),
    bang("initialized", Op::Initialized, 1, 1),
    bang("instances", Op::Instances, 0, 1),
    bang("interleave", Op::Interleave, 2, 2),
    bang("isa", Op::Isa, 1, 1),
    bang("le", Op::Le, 2, 2),
    bang("listconcat", Op::ListConcat, 2, MANY),
    bang("listflatten", Op::ListFlatten, 1, 1),
    bang("listremove", Op::ListRemove, 2, 2),
    bang("listsplat", Op::ListSplat, 2, 2),
    bang("logtwo", Op::LogTwo, 1, 1),
    bang("lt", Op::Lt, 2, 2),
    bang("match", Op::Match, 2, 2),
    bang("mul", Op::Mul, 2, MANY),
    bang("ne", Op::Ne, 2, 2),
    bang("not", Op::Not, 1, 1),
    bang("or", Op::Or, 2, MANY),
    bang("range", Op::Range, 1, 3),
    bang("repr", Op::Repr, 1, 1),
    bang("setdagarg", Op::SetDagArg, 3, 3),
    bang("setdagname", Op::SetDagName, 3, 3),
    bang("setdagop", Op::SetDagOp, 2, 2),
    bang("setdagopname", Op::SetDagOpName, 2, 2),
    bang("shl", Op::Shl, 2, 2),
    bang("size", Op::Size, 1, 1),
    bang("sra", Op::Sra, 2, 2),
    bang("srl", Op::Srl, 2, 2),
    bang("strconcat", Op::StrConcat, 2, MANY),
    bang("sub", Op::Sub, 2, 2),
    bang("subst", Op::Subst, 3, 3),
    bang("substr", Op::Substr, 2, 3),
    bang("tail", Op::Tail, 1, 1),
    bang("tolower", Op::ToLower, 1, 1),
    bang("toupper", Op::ToUpper, 1, 1),
    bang("xor", Op::Xor, 2, MANY),
    // Older spellings.
    bang("getop", Op::GetDagOp, 1, 1),
    bang("setop", Op::SetDagOp, 2, 2),
];

impl Op {
    pub fn is_leaf(self) -> bool {
        self as u8 <= Op::Type as u8
    }

    pub fn is_sequence(self) -> bool {
        (Op::Bits as u8..=Op::Foldl as u8).contains(&(self as u8))
    }

    pub fn bang(self) -> Option<&'static Bang> {
        BANGS.iter().find(|bang| bang.op == self)
    }
}
