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
    /// For each value that may still turn out divergent, a list in `links` of the users that would follow it.
    heads: Vec<u32>,
    links: Vec<(Value, u32)>,
    work: Vec<Value>,
}

const END: u32 = u32::MAX;

impl<'a> Spread<'a> {
    pub fn new(function: &'a Function, differs: impl Fn(Value) -> bool) -> Self {
        let (divergent, heads) = (vec![false; function.value_count() + 1], vec![END; function.value_count()]);
        let links = Vec::with_capacity(function.value_count());
        let mut spread = Spread { function, divergent, heads, links, work: Vec::new() };
        for value in function.arguments.iter().map(|argument| argument.value) {
            spread.divergent[value.index()] = differs(value);
        }
        // In this order most values are found divergent by an operand, and need no place in any list.
        function.placed().for_each(|value| {
            let (rule, mut inherits) = (function.info(value).uniformity, false);
            function.for_each_padded_arg(value, |arg| inherits |= spread.divergent[arg]);
            if inherits && rule != Rule::AlwaysUniform || rule == Rule::AlwaysDivergent || differs(value) {
                spread.mark(value);
            } else if rule != Rule::AlwaysUniform {
                for arg in function.args(value) {
                    let next = std::mem::replace(&mut spread.heads[arg.index()], spread.links.len() as u32);
                    spread.links.push((value, next));
                }
            }
        });
        spread
    }

    pub fn is_divergent(&self, value: Value) -> bool {
        self.divergent[value.index()]
    }

    #[inline]
    pub fn mark(&mut self, value: Value) {
        self.divergent[value.index()] = true;
        if self.heads[value.index()] != END {
            self.mark_users(value);
        }
    }

    fn mark_users(&mut self, value: Value) {
        self.work.push(value);
        while let Some(value) = self.work.pop() {
            let mut link = std::mem::replace(&mut self.heads[value.index()], END);
            while let Some(&(user, next)) = self.links.get(link as usize) {
                (self.divergent[user.index()], link) = (true, next);
                self.work.push(user);
            }
        }
    }

    pub fn finish(mut self) -> Uniformity {
        self.divergent.truncate(self.function.value_count());
        Uniformity { divergent: self.divergent }
    }
}
