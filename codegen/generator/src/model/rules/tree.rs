//! The decision tree that finds the best rule: each question is asked once on the way down.

use std::mem::discriminant;

use rustc_hash::FxHashMap;

use super::{Goal, Key, Path, Rule, Step};
use crate::model::operation::OperationId;

/// A node. Node 0 is `Fail`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// No rule matches.
    Fail,
    /// A value to ask about, the node for each answer, and the node for any other.
    Switch(Path, Vec<(Key, usize)>, usize),
    /// A rule to check, and the node to go to if it fails.
    Try(usize, usize),
}

/// The tree, with equal subtrees shared.
pub struct Tree {
    /// The nodes, which name each other by index.
    pub nodes: Vec<Node>,
    /// The first node for a goal and an operation.
    pub roots: Vec<(Goal, OperationId, usize)>,
    numbers: FxHashMap<Node, usize>,
}

/// A rule that may still match, and the tests that it has yet to pass.
type Row = (usize, Vec<(Path, Key)>);

impl Tree {
    /// The rules must be in order of goal, operation and preference.
    pub fn new(rules: &[Rule]) -> Tree {
        let mut tree = Tree { nodes: Vec::new(), roots: Vec::new(), numbers: FxHashMap::default() };
        tree.add(Node::Fail);
        let numbered: Vec<_> = rules.iter().enumerate().collect();
        for rivals in numbered.chunk_by(|(_, a), (_, b)| (a.goal, a.tests[0]) == (b.goal, b.tests[0])) {
            let rows: Vec<Row> = rivals.iter().map(|&(index, rule)| (index, rule.tests[1..].to_vec())).collect();
            let node = tree.decide(rules, &rows);
            if let (Key::Op(operation), goal) = (rivals[0].1.tests[0].1, rivals[0].1.goal) {
                tree.roots.push((goal, operation, node));
            }
        }
        tree
    }

    fn add(&mut self, node: Node) -> usize {
        *self.numbers.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        })
    }

    fn decide(&mut self, rules: &[Rule], rows: &[Row]) -> usize {
        let Some((best, tests)) = rows.first() else { return 0 };
        let Some(&(path, asked)) = tests.first() else {
            let rule = &rules[*best];
            let always_taken = rule.checks.is_empty()
                && rule.needs.is_empty()
                && rule.steps.iter().all(|step| matches!(step, Step::Op(..)));
            let otherwise = if always_taken { 0 } else { self.decide(rules, &rows[1..]) };
            return self.add(Node::Try(*best, otherwise));
        };
        let is_asked = |&(at, key): &(Path, Key)| at == path && discriminant(&key) == discriminant(&asked);
        let answer = |row: &Row| row.1.iter().find(|test| is_asked(test)).map(|&(_, key)| key);
        let given = |key: Option<Key>| -> Vec<Row> {
            let alive = rows.iter().filter(|row| answer(row).is_none_or(|wanted| Some(wanted) == key));
            alive.map(|(rule, tests)| (*rule, tests.iter().copied().filter(|test| !is_asked(test)).collect())).collect()
        };
        let mut cases: Vec<(Key, usize)> = Vec::new();
        for key in rows.iter().filter_map(answer) {
            if cases.iter().all(|&(known, _)| known != key) {
                cases.push((key, self.decide(rules, &given(Some(key)))));
            }
        }
        let otherwise = self.decide(rules, &given(None));
        self.add(Node::Switch(path, cases, otherwise))
    }
}
