//! The source of a rule, as tests on the paths from its root.

use opsmith_tablegen::{Error, Record};

use super::{Check, Key, Path};
use crate::model::expr::{Expr, NodeId, NodeKind};
use crate::model::operation::{OperationId, Operations, TypeTerm};

/// One arrangement of a source's commutative operands.
#[derive(Clone, Default)]
pub struct Shape<'a> {
    pub tests: Vec<(Path, Key)>,
    pub checks: Vec<Check<'a>>,
    paths: Vec<(NodeId, Path)>,
}

impl Shape<'_> {
    /// Where the match has a value of the source.
    pub fn path(&self, node: NodeId) -> Option<Path> {
        self.paths.iter().find(|(known, _)| *known == node).map(|&(_, path)| path)
    }
}

pub struct Source<'a, 'b> {
    pub operations: &'b Operations<'a>,
    pub expr: &'b Expr<'a>,
    pub owner: Record<'a>,
    /// Inner operations must be the root's alone.
    pub absorbs_only_private: bool,
}

impl<'a> Source<'a, '_> {
    /// Every arrangement. There is none if the types break an operation's signature.
    pub fn shapes(&self, root: NodeId) -> Result<Vec<Shape<'a>>, Error> {
        if !matches!(self.expr[root].kind, NodeKind::Operation(_)) {
            return Err(self.owner.error("the source of a rule must be an operation"));
        }
        self.extend(Shape::default(), root, Path::ROOT, false)
    }

    fn extend(&self, mut shape: Shape<'a>, id: NodeId, path: Path, typed: bool) -> Result<Vec<Shape<'a>>, Error> {
        let node = &self.expr[id];
        if let Some(earlier) = shape.path(id) {
            shape.checks.push(Check::Same(earlier, path));
            return Ok(vec![shape]);
        }
        shape.paths.push((id, path));
        let operation = match node.kind {
            NodeKind::Operation(operation) => Some(operation),
            NodeKind::Variable(None) | NodeKind::Record(_) => None,
            NodeKind::Variable(Some(class)) => Some(self.named(class.name())?),
            NodeKind::Constant(bits) => {
                shape.checks.push(Check::Bits(path, bits));
                Some(self.named("constant")?)
            }
            NodeKind::Other(other) => return Err(self.owner.error(format!("{} cannot be matched", other.name()))),
        };
        shape.tests.extend(operation.map(|operation| (path, Key::Op(operation))));
        // Lowering may have turned a fixed type into words.
        let is_fixed = |operation| matches!(self.operations[operation].signature.result, TypeTerm::Exact(_));
        if !typed && !operation.is_some_and(is_fixed) {
            shape.tests.push((path, Key::Type(node.ty)));
        }
        let NodeKind::Operation(operation) = node.kind else { return Ok(vec![shape]) };
        if path != Path::ROOT && self.absorbs_only_private {
            shape.checks.push(Check::Absorbable(path));
        }
        let Some(typed) = self.implied_types(id, operation) else { return Ok(Vec::new()) };
        let mut orders = vec![node.operands.clone()];
        // The IR keeps constants on the right.
        if self.operations[operation].commutative && !self.is_constant(node.operands[1]) {
            orders.push(node.operands.clone());
            orders[1].swap(0, 1);
        }
        let mut all = Vec::new();
        for order in orders {
            let mut shapes = vec![shape.clone()];
            for (index, operand) in order.into_iter().enumerate() {
                let below = path.operand(index).ok_or_else(|| self.owner.error("the source is nested too deeply"))?;
                let longer = shapes.into_iter().map(|shape| self.extend(shape, operand, below, typed[index]));
                shapes = longer.collect::<Result<Vec<_>, _>>()?.concat();
            }
            all.extend(shapes);
        }
        Ok(all)
    }

    fn named(&self, name: &str) -> Result<OperationId, Error> {
        self.operations.id(name).ok_or_else(|| self.owner.error(format!("{name} is neither a type nor an operation")))
    }

    fn is_constant(&self, id: NodeId) -> bool {
        match self.expr[id].kind {
            NodeKind::Variable(Some(class)) => class.name() == "constant",
            kind => matches!(kind, NodeKind::Constant(_)),
        }
    }

    /// For each operand, whether its type follows from the result's and those before it.
    fn implied_types(&self, id: NodeId, operation: OperationId) -> Option<Vec<bool>> {
        let (node, signature) = (&self.expr[id], &self.operations[operation].signature);
        let mut known = vec![(signature.result, node.ty)];
        let implied = node.operands.iter().enumerate().map(|(index, &operand)| {
            let (Some(&term), ty) = (signature.operands.get(index), self.expr[operand].ty) else { return Some(false) };
            let earlier = match term {
                TypeTerm::Exact(exact) => Some(exact),
                _ => known.iter().find(|(other, _)| *other == term).map(|&(_, ty)| ty),
            };
            known.push((term, ty));
            earlier.map_or(Some(false), |earlier| (earlier == ty).then_some(true))
        });
        implied.collect()
    }
}
