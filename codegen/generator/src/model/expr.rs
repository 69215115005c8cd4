//! Dags as typed expressions.
//!
//! | Written | Means |
//! |---|---|
//! | `$x` | a variable, or the value that an earlier part named so |
//! | `(add $a, $b):$sum` | a value with a name |
//! | `i32:$x`, `(i64 (zext $x))` | a value of that type; `AnyFloat` and its kin narrow the choice |
//! | `Class:$x` | a variable with any other record attached |
//! | `-1`, `"0.5"` | a constant's bits, and a float; in a vector's place, every element |
//! | `VCC` | a record as a leaf |

use opsmith_tablegen::{Dag, Error, Kind, Record, Value};

use super::inference::{TypeId, Unifier};
use super::operation::{Operation, OperationId, Operations, Signature, Type, TypeTerm};

/// An index into [`Expr::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The id as an index.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a node computes from its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind<'a> {
    /// A free variable, with the record that was attached to it, if any. The node has its name.
    Variable(Option<Record<'a>>),
    /// The bits of a constant, or of each of its elements, zero-extended.
    Constant(u64),
    /// A record as a leaf, such as a register.
    Record(Record<'a>),
    /// An operation.
    Operation(OperationId),
    /// Any other operator, such as an instruction.
    Other(Record<'a>),
}

/// One value of an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node<'a> {
    /// What it computes.
    pub kind: NodeKind<'a>,
    /// From what.
    pub operands: Vec<NodeId>,
    /// Its type.
    pub ty: Type,
    /// Its name, without the dollar sign.
    pub name: Option<&'a str>,
}

/// Typed values, each after its operands. All uses of a name share one node.
#[derive(Clone, Debug, Default)]
pub struct Expr<'a> {
    /// The values.
    pub nodes: Vec<Node<'a>>,
}

impl<'a> Expr<'a> {
    /// The first value with this name.
    pub fn named(&self, name: &str) -> Option<NodeId> {
        self.iter().find(|(_, node)| node.name == Some(name)).map(|(id, _)| id)
    }

    /// Every value, operands first.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &Node<'a>)> {
        (0..).map(NodeId).zip(&self.nodes)
    }

    /// What a composite is made of at these types, and its result. Its operands are the first nodes, in order.
    pub fn of_composite(
        operations: &Operations<'a>,
        id: OperationId,
        result: Type,
        operands: &[Type],
    ) -> Result<(Self, NodeId), Error> {
        let operation = &operations[id];
        let Some(meaning) = operation.meaning else {
            return Err(operation.record.error(format!("`{}` is not made of other operations", operation.name)));
        };
        let mut builder = Builder::new(operations, operation.record);
        for (name, &ty) in Operation::PARAMETERS.into_iter().zip(operands) {
            builder.declare(name, ty);
        }
        builder.close();
        let root = builder.dag(meaning)?;
        builder.require(root, result)?;
        Ok((builder.finish()?, root))
    }
}

impl<'a> std::ops::Index<NodeId> for Expr<'a> {
    type Output = Node<'a>;

    fn index(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id.index()]
    }
}

/// A constant's bits wait for its type.
#[derive(Clone, Copy)]
enum Pending<'a> {
    Known(NodeKind<'a>),
    Int(i64),
    Float(f64),
}

#[derive(Clone)]
struct Draft<'a> {
    kind: Pending<'a>,
    operands: Vec<NodeId>,
    ty: TypeId,
    name: Option<&'a str>,
    source: Option<Value<'a>>,
}

/// Gives the signature of an operator that is not an operation, or `None` if it cannot be an operator.
pub type OtherOperators<'a, 'b> = &'b dyn Fn(Record<'a>) -> Option<Signature<'a>>;

/// Reads any number of dags that share their names, and infers their types together.
///
/// To get a rule at several types, clone the builder and [`require`](Self::require) each.
#[derive(Clone)]
pub struct Builder<'a, 'b> {
    operations: &'b Operations<'a>,
    others: OtherOperators<'a, 'b>,
    owner: Record<'a>,
    drafts: Vec<Draft<'a>>,
    names: Vec<(&'a str, NodeId)>,
    closed: bool,
    types: Unifier,
    /// The type variables that annotations have named.
    variables: Vec<(&'a str, TypeId)>,
}

impl<'a, 'b> Builder<'a, 'b> {
    /// An empty expression. Errors point to `owner`.
    pub fn new(operations: &'b Operations<'a>, owner: Record<'a>) -> Self {
        Builder {
            operations,
            others: &|_| None,
            owner,
            drafts: Vec::new(),
            names: Vec::new(),
            closed: false,
            types: Unifier::default(),
            variables: Vec::new(),
        }
    }

    /// Allows operators that are not operations from now on.
    pub fn allow(&mut self, others: OtherOperators<'a, 'b>) {
        self.others = others;
    }

    /// Makes a name that has not been seen an error from now on, and not a new variable.
    pub fn close(&mut self) {
        self.closed = true;
    }

    /// Adds a variable of a known type.
    pub fn declare(&mut self, name: &'a str, ty: Type) -> NodeId {
        let ty = self.types.exact(ty);
        let id = self.push(Pending::Known(NodeKind::Variable(None)), Vec::new(), ty, None);
        self.bind(name, id);
        id
    }

    /// Makes a name stand for a value from now on.
    pub fn bind(&mut self, name: &'a str, id: NodeId) {
        self.drafts[id.index()].name.get_or_insert(name);
        self.names.push((name, id));
    }

    /// What a name stands for.
    pub fn lookup(&self, name: &str) -> Option<NodeId> {
        self.names.iter().rev().find(|(known, _)| *known == name).map(|&(_, id)| id)
    }

    /// Adds a dag.
    pub fn dag(&mut self, dag: Dag<'a>) -> Result<NodeId, Error> {
        self.value(None, dag.value())
    }

    /// Adds one argument of a dag.
    pub fn value(&mut self, name: Option<&'a str>, value: Value<'a>) -> Result<NodeId, Error> {
        let id = match (value.kind(), name) {
            (Kind::Unset, Some(name)) => return self.variable(name, None),
            (Kind::Record(record), Some(name)) if record.is_a("Type") => {
                let id = self.variable(name, None)?;
                return self.annotate(id, record);
            }
            (Kind::Record(record), Some(name)) => return self.variable(name, Some(record)),
            (Kind::Record(record), None) => self.leaf(Pending::Known(NodeKind::Record(record)), value),
            (Kind::Int(_) | Kind::Bit(_) | Kind::Bits(_), _) => self.leaf(Pending::Int(value.to()?), value),
            (Kind::String(text), _) => match text.parse() {
                Ok(number) => self.leaf(Pending::Float(number), value),
                Err(_) => return Err(self.owner.error(format!("{value} is not a float"))),
            },
            (Kind::Dag(dag), _) => {
                let id = self.apply(dag)?;
                self.name(dag.name(), id)?
            }
            _ => return Err(self.owner.error(format!("{value} cannot be part of an expression"))),
        };
        self.name(name, id)
    }

    /// Demands that a value be of a type.
    pub fn require(&mut self, id: NodeId, ty: Type) -> Result<(), Error> {
        let wanted = self.types.exact(ty);
        self.constrain(id, wanted)
    }

    /// Demands that two values be of one type.
    pub fn unify(&mut self, a: NodeId, b: NodeId) -> Result<(), Error> {
        self.constrain(b, self.drafts[a.index()].ty)
    }

    /// A value's type, if it is settled yet.
    pub fn type_of(&self, id: NodeId) -> Option<Type> {
        self.types.resolve(self.drafts[id.index()].ty)
    }

    /// The values other than constants whose types are not settled yet.
    pub fn untyped(&self) -> impl Iterator<Item = (NodeId, NodeKind<'a>)> {
        (0..).map(NodeId).zip(&self.drafts).filter_map(|(id, draft)| match draft.kind {
            Pending::Known(kind) if self.type_of(id).is_none() => Some((id, kind)),
            _ => None,
        })
    }

    /// The typed expression. A constant whose type nothing settles, such as a shift's amount, is an `i32`.
    pub fn finish(self) -> Result<Expr<'a>, Error> {
        if let Some((id, _)) = self.untyped().next() {
            let what = self.describe(id);
            return Err(self.owner.error(format!("cannot infer the type of {what}; write it as in (i32 {what})")));
        }
        let nodes = (0..).map(NodeId).zip(&self.drafts).map(|(id, draft)| {
            let ty = self.type_of(id).or_else(|| self.types.admits(draft.ty, Type::I32).then_some(Type::I32));
            let ty = ty.ok_or_else(|| self.owner.error(format!("cannot infer the type of {}", self.describe(id))))?;
            Ok(Node { kind: self.settle(draft.kind, ty)?, operands: draft.operands.clone(), ty, name: draft.name })
        });
        let expr = Expr { nodes: nodes.collect::<Result<_, Error>>()? };
        expr.iter().try_for_each(|(id, _)| self.check_sizes(&expr, id))?;
        Ok(expr)
    }

    fn settle(&self, kind: Pending<'a>, ty: Type) -> Result<NodeKind<'a>, Error> {
        let element = ty.element;
        match kind {
            Pending::Known(kind) => Ok(kind),
            Pending::Float(number) => Ok(NodeKind::Constant(element.nearest(number))),
            Pending::Int(number) if number as u64 <= element.mask() || element.signed(number as u64) == number => {
                Ok(NodeKind::Constant(number as u64 & element.mask()))
            }
            Pending::Int(number) => Err(self.owner.error(format!("{number} does not fit in an {ty}"))),
        }
    }

    /// Signatures cannot say how the sizes of a conversion's two types compare.
    fn check_sizes(&self, expr: &Expr<'a>, id: NodeId) -> Result<(), Error> {
        let (NodeKind::Operation(operation), &[operand]) = (expr[id].kind, &expr[id].operands[..]) else {
            return Ok(());
        };
        let (from, to) = (expr[operand].ty, expr[id].ty);
        let fits = match self.operations[operation].name {
            "bitcast" => from.bits() == to.bits(),
            "trunc" | "fptrunc" => from.bits() >= to.bits(),
            "zext" | "sext" | "fpext" => from.bits() <= to.bits(),
            _ => true,
        };
        if fits { Ok(()) } else { Err(self.owner.error(format!("{} cannot make {to} of {from}", self.describe(id)))) }
    }

    fn push(&mut self, kind: Pending<'a>, operands: Vec<NodeId>, ty: TypeId, source: Option<Value<'a>>) -> NodeId {
        self.drafts.push(Draft { kind, operands, ty, name: None, source });
        NodeId(self.drafts.len() as u32 - 1)
    }

    fn leaf(&mut self, kind: Pending<'a>, source: Value<'a>) -> NodeId {
        let ty = self.types.open(!matches!(kind, Pending::Float(_)), true);
        self.push(kind, Vec::new(), ty, Some(source))
    }

    fn name(&mut self, name: Option<&'a str>, id: NodeId) -> Result<NodeId, Error> {
        match name {
            Some(name) if self.lookup(name).is_some() => {
                return Err(self.owner.error(format!("${name} is named twice")));
            }
            Some(name) => self.bind(name, id),
            None => {}
        }
        Ok(id)
    }

    fn variable(&mut self, name: &'a str, class: Option<Record<'a>>) -> Result<NodeId, Error> {
        if let Some(id) = self.lookup(name) {
            match (&mut self.drafts[id.index()].kind, class) {
                (_, None) => {}
                (Pending::Known(NodeKind::Variable(known)), _) if known.is_none() || *known == class => *known = class,
                (_, Some(class)) => return Err(self.owner.error(format!("${name} cannot also be {}", class.name()))),
            }
            return Ok(id);
        }
        if self.closed {
            let known: Vec<_> = self.names.iter().map(|(name, _)| format!("${name}")).collect();
            return Err(self.owner.error(format!("${name} has no value here; these have: {}", known.join(", "))));
        }
        let ty = self.types.open(true, true);
        let id = self.push(Pending::Known(NodeKind::Variable(class)), Vec::new(), ty, None);
        self.name(Some(name), id)
    }

    fn annotate(&mut self, id: NodeId, ty: Record<'a>) -> Result<NodeId, Error> {
        let wanted = self.types.instantiate(TypeTerm::from_record(ty)?, &mut self.variables);
        self.constrain(id, wanted).map(|()| id)
    }

    fn apply(&mut self, dag: Dag<'a>) -> Result<NodeId, Error> {
        let operator: Record = dag.operator().to()?;
        let operands = dag.args().map(|(name, value)| self.value(name, value)).collect::<Result<Vec<_>, _>>()?;
        if let (true, &[operand]) = (operator.is_a("Type"), &operands[..]) {
            return self.annotate(operand, operator);
        }
        let (kind, signature) = match (self.operations.id(operator.name()), (self.others)(operator)) {
            (Some(id), _) => (NodeKind::Operation(id), self.operations[id].signature.clone()),
            (None, Some(signature)) => (NodeKind::Other(operator), signature),
            (None, None) => return Err(self.owner.error(format!("in {dag}, {} is not an operation", operator.name()))),
        };
        let wanted = signature.operands.len();
        if operands.len() < wanted || (operands.len() > wanted && !signature.variadic) {
            return Err(self.owner.error(format!("in {dag}, {} takes {wanted} operands", operator.name())));
        }
        let mut variables = Vec::new();
        for (&operand, &term) in operands.iter().zip(&signature.operands) {
            let wanted = self.types.instantiate(term, &mut variables);
            self.constrain(operand, wanted)?;
        }
        let ty = self.types.instantiate(signature.result, &mut variables);
        Ok(self.push(Pending::Known(kind), operands, ty, Some(dag.value())))
    }

    fn constrain(&mut self, id: NodeId, wanted: TypeId) -> Result<(), Error> {
        self.types.unify(self.drafts[id.index()].ty, wanted).map_err(|(found, wanted)| {
            self.owner.error(format!("{} is {found}, where {wanted} is needed", self.describe(id)))
        })
    }

    fn describe(&self, id: NodeId) -> String {
        let draft = &self.drafts[id.index()];
        draft.source.map_or_else(|| format!("${}", draft.name.unwrap_or_default()), |source| source.to_string())
    }
}
