//! Walks the decision tree.

use std::cell::Cell;

use opsmith_ir::{Access, Extension, Function, Op, Type, Value};
use opsmith_mc::{Flag, Subtarget};
use smallvec::SmallVec;

use super::{Arg, Check, Goal, Need, Node, Path, Rule, Rules, Step, Test, access_key};
use crate::structure::Uniformity;

/// What a guard is given, or finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// A value of the function.
    Value(Value),
    /// A number.
    Int(i64),
}

impl Bound {
    /// The value, where the guard's definition says that it is one.
    #[inline]
    pub fn value(self) -> Value {
        if let Bound::Value(value) = self { value } else { Value::NONE }
    }

    /// The number, or the bits of a constant value, where the guard's definition says that it is one.
    #[inline]
    pub fn int(self, function: &Function) -> i64 {
        match self {
            Bound::Int(number) => number,
            Bound::Value(value) => function.ty(value).signed(function[value].payload),
        }
    }
}

/// The function that rules are matched against. It dereferences to it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The function.
    pub function: &'a Function,
    /// Which of its values the lanes agree on.
    pub uniformity: &'a Uniformity,
    /// During selection: which of its values are computed for each lane.
    pub per_lane: &'a [bool],
    /// During selection: which are read just once, by an instruction of their own block.
    pub private: &'a [bool],
    /// During selection: how often each is read.
    pub uses: &'a [u32],
    /// How many expansions are under way.
    pub depth: u32,
}

impl Subject<'_> {
    /// Whether a value is computed once for the whole wave. Before selection, whether it could be.
    #[inline]
    pub fn is_scalar(&self, value: Value) -> bool {
        !self.per_lane.get(value.index()).copied().unwrap_or_else(|| self.uniformity.is_divergent(value))
    }

    #[inline(always)]
    fn at(&self, mut value: Value, Path(mut steps): Path) -> Value {
        while steps != 0 {
            value = self.function.arg(value, (steps & 15) as usize - 1);
            steps >>= 4;
        }
        value
    }
}

impl std::ops::Deref for Subject<'_> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.function
    }
}

/// Answers guards by number. The generator implements it in terms of a trait with a method for each.
pub trait Guards {
    /// Whether the guard holds. If it does, what it found has been added to `found`.
    fn ask(&self, guard: u8, subject: &Subject, args: &[Bound], found: &mut Match) -> bool;
}

/// What the guards of a rule found.
pub type Match = SmallVec<[Bound; 4]>;

const STARTS: usize = 512;

/// The rules of one processor.
#[derive(Clone, Debug)]
pub struct Matcher {
    rules: &'static Rules,
    subtarget: Subtarget,
    /// Whether the processor has each rule. A small kernel meets few of them, so each is looked into when it is met.
    available: Vec<Cell<Option<bool>>>,
    /// Where the walk has got to once a root's operation and type have had their say: a cache, by a hash of those.
    starts: Box<[Cell<(u64, u16)>; STARTS]>,
}

impl Matcher {
    /// The rules that a processor has.
    pub fn new(rules: &'static Rules, subtarget: &Subtarget) -> Self {
        let (available, starts) =
            (vec![Cell::new(None); rules.rules.len()], [const { Cell::new((u64::MAX, 0)) }; STARTS]);
        Matcher { rules, subtarget: *subtarget, available, starts: Box::new(starts) }
    }

    #[inline]
    fn has_rule(&self, index: u16) -> bool {
        let known = &self.available[usize::from(index)];
        known.get().unwrap_or_else(|| self.look_into(index))
    }

    #[cold]
    fn look_into(&self, index: u16) -> bool {
        let has = self.rules.rules[usize::from(index)].holds_on(&self.subtarget);
        self.available[usize::from(index)].set(Some(has));
        has
    }

    /// False only if no rule for `goal` has such a root.
    #[inline]
    pub(crate) fn may_find(&self, goal: Goal, op: Op, ty: Type) -> bool {
        self.start(goal, op, ty) != 0
    }

    #[inline(always)]
    fn start(&self, goal: Goal, op: Op, ty: Type) -> u16 {
        let key = u64::from(ty.key()) << 18 | u64::from(op.0) << 2 | goal as u64;
        let cached = &self.starts[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - STARTS.ilog2())) as usize];
        if cached.get().0 != key {
            cached.set((key, self.find_start(goal, op, ty)));
        }
        cached.get().1
    }

    #[cold]
    fn find_start(&self, goal: Goal, op: Op, ty: Type) -> u16 {
        let mut node = self.rules.roots[goal as usize].get(usize::from(op.0)).copied().unwrap_or(0);
        loop {
            node = match self.rules.nodes[usize::from(node)] {
                Node::Switch(Test::Type, Path(0), cases, otherwise) => choose(cases, ty.key(), otherwise),
                Node::Try(index, otherwise) if !self.has_rule(index) => otherwise,
                _ => return node,
            };
        }
    }

    /// The best rule for a value. What its guards found is left in `found`.
    #[inline]
    pub fn find(
        &self,
        goal: Goal,
        subject: &Subject,
        guards: &impl Guards,
        root: Value,
        found: &mut Match,
    ) -> Option<&'static Rule> {
        let mut node = self.start(goal, subject[root].op, subject[root].ty);
        loop {
            node = match self.rules.nodes[usize::from(node)] {
                Node::Fail => return None,
                Node::Switch(test, path, cases, otherwise) => {
                    let inst = &subject[subject.at(root, path)];
                    let key = match test {
                        Test::Op => inst.op.0.into(),
                        Test::Type => inst.ty.key(),
                        Test::Access => key_of(inst.access()),
                    };
                    choose(cases, key, otherwise)
                }
                Node::Try(index, otherwise) => {
                    let rule = &self.rules.rules[usize::from(index)];
                    if self.has_rule(index) && (rule.checks.is_empty() || passes(rule, subject, guards, root, found)) {
                        return Some(rule);
                    }
                    otherwise
                }
            };
        }
    }

    /// Whether some pattern selects an access of this kind, given operands that suit it.
    pub fn has_access(&self, op: Op, ty: Type, access: Access) -> bool {
        let roots = [Goal::Scalar, Goal::Vector].map(|goal| self.rules.roots[goal as usize].get(usize::from(op.0)));
        let mut open: SmallVec<[u16; 16]> = roots.into_iter().flatten().copied().collect();
        while let Some(node) = open.pop() {
            match self.rules.nodes[usize::from(node)] {
                Node::Fail => {}
                Node::Switch(Test::Access, Path(0), cases, otherwise) => {
                    open.push(choose(cases, key_of(access), otherwise))
                }
                Node::Switch(Test::Type, Path(0), cases, otherwise) => open.push(choose(cases, ty.key(), otherwise)),
                Node::Switch(_, _, cases, otherwise) => open.extend(cases.iter().map(|case| case.1).chain([otherwise])),
                Node::Try(index, _) if self.has_rule(index) => return true,
                Node::Try(_, otherwise) => open.push(otherwise),
            }
        }
        false
    }
}

#[inline]
fn choose(cases: &[(u32, u16)], key: u32, otherwise: u16) -> u16 {
    cases.iter().find(|case| case.0 == key).map_or(otherwise, |case| case.1)
}

#[inline]
fn key_of(access: Access) -> u32 {
    access_key(access.space, access.bytes, access.extension == Extension::Sign)
}

fn passes(rule: &Rule, subject: &Subject, guards: &impl Guards, root: Value, found: &mut Match) -> bool {
    found.clear();
    rule.checks.iter().all(|check| match *check {
        Check::Bits(path, bits) => subject[subject.at(root, path)].payload == bits,
        Check::Same(a, b) => subject.at(root, a) == subject.at(root, b),
        Check::Absorbable(path) => {
            let inner = subject.at(root, path);
            subject.private[inner.index()] && subject.is_scalar(inner) == subject.is_scalar(root)
        }
        Check::Guard(guard, args, wanted) => {
            let mut given = Match::new();
            args.iter().for_each(|&arg| given.push(arg.bound(subject, root, found)));
            guards.ask(guard, subject, &given, found) == wanted
        }
    })
}

impl Rule {
    /// Whether a processor has what the rule needs, and all its instructions.
    fn holds_on(&self, subtarget: &Subtarget) -> bool {
        let meets = |need: &Need| match *need {
            Need::Feature(feature, wanted) => subtarget.has(feature) == wanted,
            Need::Generation(generation, wanted) => subtarget.descends_from(generation) == wanted,
        };
        let runs = |step: &Step| match *step {
            Step::Op(..) => true,
            Step::Inst { opcode, .. } if subtarget.isa().is(opcode, Flag::PSEUDO) => true,
            Step::Inst { opcode, form, .. } => {
                subtarget.supports_form(opcode, form.unwrap_or_else(|| subtarget.isa().default_form(opcode)))
            }
        };
        self.needs.iter().all(meets) && self.steps.iter().all(runs)
    }
}

impl Arg {
    /// The type of the number that it stands for, if it does stand for one.
    #[inline]
    pub(crate) fn number_type(self) -> Type {
        if let Arg::Found(_, ty) | Arg::Constant(ty, _) = self { ty } else { Type::I32 }
    }

    /// What an operand stands for, unless it is made by the rule's steps.
    #[inline(always)]
    pub(crate) fn bound(self, subject: &Subject, root: Value, found: &[Bound]) -> Bound {
        match self {
            Arg::At(path) => Bound::Value(subject.at(root, path)),
            Arg::Found(index, _) => found[usize::from(index)],
            Arg::Constant(ty, bits) => Bound::Int(ty.signed(bits)),
            Arg::Result(..) | Arg::Register(_) | Arg::None => Bound::Int(0),
        }
    }
}
