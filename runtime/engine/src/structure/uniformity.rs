//! Which values the lanes of a wave agree on.

use opsmith_ir::{Function, Uniformity as Rule, Value};

/// For each value, whether lanes may disagree on it.
#[derive(Clone, Debug, Default)]
pub struct Uniformity {
    divergent: Vec<bool>,
}

impl Uniformity {
    /// Whether lanes may disagree on a value.
    #[inline]
    pub fn is_divergent(&self, value: Value) -> bool {
        self.divergent.get(value.index()).is_some_and(|&divergent| divergent)
    }

    /// Takes in the values made since, none of which is a phi.
    #[inline]
    pub(crate) fn catch_up(&mut self, function: &Function) {
        for value in (self.divergent.len() as u32..function.value_count() as u32).map(Value) {
            self.divergent.push(match function.info(value).uniformity {
                Rule::AlwaysUniform => false,
                Rule::AlwaysDivergent => true,
                Rule::LikeOperands => function.args(value).iter().any(|&arg| self.is_divergent(arg)),
            });
        }
    }
}

/// Carries divergence from values to their users.
pub struct Spread<'a> {
    function: &'a Function,
    divergent: Vec<bool>,
    /// The users of value `v` are `users[ends[v - 1]..ends[v]]`.
    ends: Vec<u32>,
    users: Vec<Value>,
    work: Vec<Value>,
}

impl<'a> Spread<'a> {
    pub fn new(function: &'a Function, differs: impl Fn(Value) -> bool) -> Self {
        let mut ends = function.use_counts();
        let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut users = vec![Value::NONE; total as usize];
        for user in function.placed() {
            for arg in function.args(user) {
                users[ends[arg.index()] as usize] = user;
                ends[arg.index()] += 1;
            }
        }
        let mut spread = Spread { function, divergent: vec![false; ends.len()], ends, users, work: Vec::new() };
        for value in function.arguments.iter().map(|argument| argument.value).chain(function.placed()) {
            if function.info(value).uniformity == Rule::AlwaysDivergent || differs(value) {
                spread.mark(value);
            }
        }
        spread
    }

    pub fn is_divergent(&self, value: Value) -> bool {
        self.divergent[value.index()]
    }

    pub fn mark(&mut self, value: Value) {
        if !std::mem::replace(&mut self.divergent[value.index()], true) {
            self.work.push(value);
        }
        while let Some(value) = self.work.pop() {
            let start = value.index().checked_sub(1).map_or(0, |before| self.ends[before]);
            for &user in &self.users[start as usize..self.ends[value.index()] as usize] {
                if !self.divergent[user.index()] && self.function.info(user).uniformity != Rule::AlwaysUniform {
                    self.divergent[user.index()] = true;
                    self.work.push(user);
                }
            }
        }
    }

    pub fn finish(self) -> Uniformity {
        Uniformity { divergent: self.divergent }
    }
}
