//! Typed expressions as Rust statements that call `opsmith-semantics`.

use opsmith_semantics::{Context, Mode};
use opsmith_tablegen::{Error, Record};

use crate::model::expr::{Expr, NodeId, NodeKind};
use crate::model::operation::{Element, OperationId, Operations, Type, TypeTerm};

/// A Rust expression of type `u64`, and the type of the value whose bits it holds.
#[derive(Clone)]
pub(crate) struct Term {
    pub text: String,
    pub ty: Type,
}

impl Term {
    /// One element of a vector. A scalar stands for all elements.
    fn element(&self, index: u8) -> Term {
        if self.ty.count == 1 {
            return self.clone();
        }
        let element = self.ty.element;
        let text = format!("({} >> {}) & {:#x}", self.text, u32::from(index) * element.bits(), element.mask());
        Term { text, ty: Type::scalar(element) }
    }
}

/// Straight-line code, with composites written out and vectors taken apart. It needs `mode` in scope, `Context`,
/// the variants of `Type`, and the semantics crate as `sem`.
pub(crate) struct Statements<'a, 'b> {
    operations: &'b Operations<'a>,
    owner: Record<'a>,
    pub lines: Vec<String>,
    /// Whether it adds or multiplies floats that the host has, which is what most kernels spend their time on.
    pub has_arithmetic: bool,
}

impl<'a, 'b> Statements<'a, 'b> {
    pub fn new(operations: &'b Operations<'a>, owner: Record<'a>) -> Self {
        Statements { operations, owner, lines: Vec::new(), has_arithmetic: false }
    }

    /// Gives a value a variable of its own.
    pub fn define(&mut self, text: String, ty: Type) -> Result<Term, Error> {
        if ty.bits() > 64 {
            return Err(self.owner.error(format!("a meaning cannot compute with {ty}, which has more than 64 bits")));
        }
        let name = format!("v{}", self.lines.len());
        self.lines.push(format!("let {name} = {text};"));
        Ok(Term { text: name, ty })
    }

    /// Computes a node. `known` has an entry for each node, and those of the leaves must be filled in.
    pub fn node(&mut self, expr: &Expr<'a>, id: NodeId, known: &mut [Option<Term>]) -> Result<Term, Error> {
        if let Some(term) = &known[id.index()] {
            return Ok(term.clone());
        }
        let node = &expr[id];
        let term = match node.kind {
            NodeKind::Constant(bits) if node.ty.bits() <= 64 => {
                let all: u64 = (0..u32::from(node.ty.count)).map(|at| bits << (at * node.ty.element.bits())).sum();
                Term { text: format!("{all:#x}u64"), ty: node.ty }
            }
            NodeKind::Operation(operation) => {
                let operands = node.operands.iter().map(|&operand| self.node(expr, operand, known));
                let operands = operands.collect::<Result<Vec<_>, _>>()?;
                self.apply(operation, node.ty, &operands)?
            }
            _ => return Err(self.owner.error("a meaning is made of operations on values of at most 64 bits")),
        };
        Ok(known[id.index()].insert(term).clone())
    }

    /// Computes an operation.
    pub fn apply(&mut self, id: OperationId, ty: Type, operands: &[Term]) -> Result<Term, Error> {
        let operation = &self.operations[id];
        if let ("bitcast", [operand]) = (operation.name, operands) {
            return Ok(Term { ty, ..operand.clone() });
        }
        if ty.count > 1 && matches!(operation.signature.result, TypeTerm::Variable { .. }) {
            return self.apply_to_elements(id, ty, operands);
        }
        let types: Vec<Type> = operands.iter().map(|operand| operand.ty).collect();
        if operation.meaning.is_some() {
            let (expr, root) = Expr::of_composite(self.operations, id, ty, &types)?;
            let mut known: Vec<_> = (0..expr.nodes.len()).map(|index| operands.get(index).cloned()).collect();
            return self.node(&expr, root, &mut known);
        }
        if !operation.primitive {
            return Err(self.owner.error(format!(
                "`{}` leaves some results open; a meaning needs a primitive or a composite that refines it",
                operation.name
            )));
        }
        if let Some(vector) = types.iter().find(|operand| operand.count > 1) {
            return Err(self.owner.error(format!("`{}` cannot make {ty} of {vector}", operation.name)));
        }
        self.has_arithmetic |= matches!(ty.element, Element::F32 | Element::F64)
            && matches!(operation.name, "fadd" | "fsub" | "fmul" | "fma" | "fmad_ftz");
        let elements: Vec<Element> = types.iter().map(|operand| operand.element).collect();
        let Context { result, operand, .. } = Context::new(ty.element, &elements, Mode::IEEE);
        let arguments: Vec<&str> = operands.iter().map(|operand| operand.text.as_str()).collect();
        let context = format!("Context {{ result: {result:?}, operand: {operand:?}, mode }}");
        self.define(format!("sem::{}({context}, {})", operation.name, arguments.join(", ")), ty)
    }

    fn apply_to_elements(&mut self, id: OperationId, ty: Type, operands: &[Term]) -> Result<Term, Error> {
        let mut parts = Vec::new();
        for index in 0..ty.count {
            let elements = operands.iter().map(|operand| operand.element(index));
            let elements = elements.map(|term| self.define(term.text, term.ty)).collect::<Result<Vec<_>, _>>()?;
            let part = self.apply(id, Type::scalar(ty.element), &elements)?;
            parts.push(format!("({} << {})", part.text, u32::from(index) * ty.element.bits()));
        }
        self.define(parts.join(" | "), ty)
    }
}
