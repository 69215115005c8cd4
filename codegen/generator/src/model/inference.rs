//! Unification of types.

use std::fmt;

use super::operation::{Type, TypeTerm};

/// A type that may not be known yet.
#[derive(Clone, Copy)]
pub(super) struct TypeId(usize);

/// What is known of a type.
#[derive(Clone, Copy)]
pub(super) enum Knowledge {
    Exact(Type),
    Open { integers: bool, floats: bool },
}

impl Knowledge {
    fn meet(self, other: Knowledge) -> Option<Knowledge> {
        use Knowledge::{Exact, Open};
        match (self, other) {
            (Exact(a), Exact(b)) => (a == b).then_some(self),
            (Exact(ty), Open { integers, floats }) | (Open { integers, floats }, Exact(ty)) => {
                (ty != Type::VOID && if ty.is_float() { floats } else { integers }).then_some(Exact(ty))
            }
            (Open { integers, floats }, Open { integers: also_integers, floats: also_floats }) => {
                let (integers, floats) = (integers && also_integers, floats && also_floats);
                (integers || floats).then_some(Open { integers, floats })
            }
        }
    }
}

impl fmt::Display for Knowledge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Knowledge::Exact(ty) => ty.fmt(f),
            Knowledge::Open { integers: true, floats: true } => f.write_str("a value"),
            Knowledge::Open { integers: true, .. } => f.write_str("an integer"),
            Knowledge::Open { .. } => f.write_str("a float"),
        }
    }
}

/// Union-find, with what is known kept at each root.
#[derive(Clone, Default)]
pub(super) struct Unifier {
    entries: Vec<(usize, Knowledge)>,
}

impl Unifier {
    fn add(&mut self, knowledge: Knowledge) -> TypeId {
        self.entries.push((self.entries.len(), knowledge));
        TypeId(self.entries.len() - 1)
    }

    fn root(&self, TypeId(mut at): TypeId) -> (usize, Knowledge) {
        while self.entries[at].0 != at {
            at = self.entries[at].0;
        }
        self.entries[at]
    }

    pub fn exact(&mut self, ty: Type) -> TypeId {
        self.add(Knowledge::Exact(ty))
    }

    pub fn open(&mut self, integers: bool, floats: bool) -> TypeId {
        self.add(Knowledge::Open { integers, floats })
    }

    /// A variable that is in `scope` already keeps its type.
    pub fn instantiate<'a>(&mut self, term: TypeTerm<'a>, scope: &mut Vec<(&'a str, TypeId)>) -> TypeId {
        match term {
            TypeTerm::Exact(ty) => self.exact(ty),
            TypeTerm::Variable { name, integers, floats } => match scope.iter().find(|(known, _)| *known == name) {
                Some(&(_, id)) => id,
                None => {
                    let id = self.open(integers, floats);
                    scope.push((name, id));
                    id
                }
            },
        }
    }

    /// On a clash, gives what is known of each.
    pub fn unify(&mut self, a: TypeId, b: TypeId) -> Result<(), (Knowledge, Knowledge)> {
        let ((a, of_a), (b, of_b)) = (self.root(a), self.root(b));
        let both = (a, of_a.meet(of_b).ok_or((of_a, of_b))?);
        (self.entries[a], self.entries[b]) = (both, both);
        Ok(())
    }

    pub fn resolve(&self, id: TypeId) -> Option<Type> {
        match self.root(id).1 {
            Knowledge::Exact(ty) => Some(ty),
            Knowledge::Open { .. } => None,
        }
    }

    pub fn admits(&self, id: TypeId, ty: Type) -> bool {
        self.root(id).1.meet(Knowledge::Exact(ty)).is_some()
    }
}
