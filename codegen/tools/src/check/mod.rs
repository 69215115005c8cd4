//! All that the build would say of a target's definitions, and then what only running them shows.

mod coverage;
mod cycles;
mod trial;

use std::collections::BTreeMap;
use std::fmt;

use opsmith_generator::model::Target;
use opsmith_generator::model::expr::{Expr, Node, NodeId, NodeKind};
use opsmith_generator::model::meaning::Meaning;
use opsmith_generator::model::operation::{Signature, Type};
use opsmith_generator::model::rules::Written;
use opsmith_generator::{Output, emit};
use opsmith_tablegen::{Error, Record};
use rustc_hash::FxHashSet;

use self::coverage::Gap;
use self::trial::Verdict;
use crate::Definitions;
use crate::model::Model;

/// What a check of sound definitions found. It displays as `opsmith check` prints it.
#[derive(Debug, Default)]
pub struct Report {
    name: String,
    instructions: usize,
    processors: usize,
    /// Patterns that are the meanings of instructions.
    derived: usize,
    written: Tally,
    refinements: Tally,
    gaps: Vec<Gap>,
}

#[derive(Debug, Default)]
struct Tally {
    run: usize,
    exhaustive: usize,
    cases: usize,
    /// By reason and then by place, how many.
    not_run: BTreeMap<String, BTreeMap<(String, usize), usize>>,
}

impl Definitions {
    /// Checks the definitions as a build does, and runs both sides of every rule that can be run.
    pub fn check(&self) -> Result<Report, Error> {
        emit::all(&Target::new(&self.records)?, &self.name, &|_| true, &mut Output::default())?;
        let model = Model::new(&self.records)?;
        cycles::refuse(&model)?;
        let derived = model.rules.iter().filter(|rule| rule.waste.is_some()).map(|rule| rule.record);
        let mut report = Report {
            name: self.name.clone(),
            instructions: model.target.instructions.len(),
            processors: model.target.processors().count(),
            derived: derived.collect::<FxHashSet<_>>().len(),
            gaps: coverage::gaps(&model)?,
            ..Report::default()
        };
        let mut errors = Vec::new();
        for rule in &model.written {
            errors.extend(report.written.add(&model, rule, "the two sides of this rule differ"));
        }
        for claim in refinements(&model)? {
            let message =
                format!("`{}` does not refine `{}`", claim.record, model.operation_name(&claim.expr, claim.root));
            errors.extend(report.refinements.add(&model, &claim, &message));
        }
        Error::join_all(errors).map(|()| report)
    }
}

impl Tally {
    fn add<'a>(&mut self, model: &Model<'a>, rule: &Written<'a>, message: &str) -> Option<Error> {
        match trial::run(model, rule) {
            Verdict::Holds { cases, is_exhaustive } => {
                self.run += 1;
                self.exhaustive += usize::from(is_exhaustive);
                self.cases += cases;
            }
            Verdict::NotRun(reason) => {
                *self.not_run.entry(reason).or_default().entry(place(rule.record)).or_default() += 1
            }
            Verdict::Differs(difference) => {
                let source = model.show(&rule.expr, rule.root, &mut Vec::new());
                return Some(rule.record.error(message).with_note(format!("{source}\n{difference}")));
            }
        }
        None
    }
}

fn place(record: Record) -> (String, usize) {
    let location = record.location();
    (crate::short_path(location.file()), location.line())
}

/// A pattern that follows from a meaning is right if each operation in it refines what it claims to. Each such claim,
/// at the types at which some meaning makes it, as a rule from the general operation to the particular one.
fn refinements<'a>(model: &Model<'a>) -> Result<Vec<Written<'a>>, Error> {
    let (mut claims, mut seen) = (Vec::new(), FxHashSet::default());
    for instruction in &model.target.instructions {
        let Some(Meaning { expr, .. }) = Meaning::of(&model.operations, instruction)? else { continue };
        for node in &expr.nodes {
            let NodeKind::Operation(particular) = node.kind else { continue };
            let types: Vec<_> = node.operands.iter().map(|&operand| expr[operand].ty).collect();
            for &general in &model.operations[particular].refines {
                let is_new = seen.insert((particular, general, node.ty, types.clone()));
                if !is_new || !admits(&model.operations[general].signature, node.ty, &types) {
                    continue;
                }
                let variable =
                    |(&ty, name)| Node { kind: NodeKind::Variable(None), operands: vec![], ty, name: Some(name) };
                let mut nodes: Vec<_> = types.iter().zip(["a", "b", "c", "d"]).map(variable).collect();
                let root = NodeId(nodes.len() as u32);
                for operation in [general, particular] {
                    let operands = (0..root.0).map(NodeId).collect();
                    nodes.push(Node { kind: NodeKind::Operation(operation), operands, ty: node.ty, name: None });
                }
                let (record, outcome) = (model.operations[particular].record, NodeId(root.0 + 1));
                claims.push(Written { record, expr: Expr { nodes }, root, outcome, guards: vec![], found: vec![] });
            }
        }
    }
    Ok(claims)
}

/// Whether each of a signature's type variables stands for one type.
fn admits(signature: &Signature, result: Type, operands: &[Type]) -> bool {
    let terms = [&signature.result].into_iter().chain(&signature.operands);
    let pairs: Vec<_> = terms.zip([&result].into_iter().chain(operands)).collect();
    pairs.iter().all(|(term, ty)| pairs.iter().all(|other| other.0 != *term || other.1 == *ty))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tallies = [("rules", &self.written), ("claims to refine an operation", &self.refinements)];
        for (what, tally) in tallies.iter().filter(|(_, tally)| !tally.not_run.is_empty()) {
            writeln!(f, "These {what} cannot be run:")?;
            for (reason, places) in &tally.not_run {
                writeln!(f, "  {}, because {reason}", places.values().sum::<usize>())?;
                let places: Vec<_> = places.keys().collect();
                for file in places.chunk_by(|a, b| a.0 == b.0) {
                    let lines: Vec<_> = file.iter().map(|(_, line)| line.to_string()).collect();
                    writeln!(f, "    {}:{}", file[0].0, lines.join(", "))?;
                }
            }
            writeln!(f)?;
        }
        if !self.gaps.is_empty() {
            writeln!(f, "These operations cannot be selected:")?;
            self.gaps.iter().try_for_each(|gap| writeln!(f, "  {gap}"))?;
            writeln!(f)?;
        }
        let Report { name, instructions, processors, derived, .. } = self;
        writeln!(f, "{name} is sound")?;
        writeln!(f, "  instructions: {instructions}, of which {derived} are patterns by their meaning")?;
        writeln!(f, "  processors: {processors}")?;
        for (what, Tally { run, exhaustive, cases, not_run }) in tallies {
            let not_run: usize = not_run.values().flat_map(BTreeMap::values).sum();
            writeln!(f, "  {what}: {run} run ({exhaustive} exhaustively) on {cases} inputs, {not_run} not run")?;
        }
        Ok(())
    }
}
