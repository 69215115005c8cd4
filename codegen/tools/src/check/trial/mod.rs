//! Runs both sides of a rule from the semantics, and compares them.
//!
//! The source is read as strictly as the IR defines it, and an input for which it gives no result is passed over.
//! The result is read as the machine would run it: whatever is left open there holds junk.

mod ir;
mod judge;
mod program;
mod samples;
mod translate;

use opsmith_generator::model::expr::{Expr, NodeId, NodeKind};
use opsmith_generator::model::operation::Type;
use opsmith_generator::model::rules::Written;
use opsmith_semantics::{Context, Denormals, Mode, by_slice};
use opsmith_tablegen::Record;

use self::judge::{Judge, Tolerance, quieted, show};
use self::program::{Program, Step, Term};
use self::samples::{Domain, Random, Samples};
use self::translate::{Obstacle, Reading, Translator, fitting};
use crate::model::Model;

/// With fewer inputs than this that meet its guards, a rule has not been put to the test.
const FEWEST_CASES: usize = 20;

pub enum Verdict {
    Holds {
        cases: usize,
        is_exhaustive: bool,
    },
    /// The inputs, and what each side gives.
    Differs(String),
    /// The reason.
    NotRun(String),
}

pub fn run<'a>(model: &Model<'a>, rule: &Written<'a>) -> Verdict {
    let (mut number, mut total) = (0, 0);
    loop {
        let mut trial = match Trial::new(model, rule, number) {
            Ok(trial) => trial,
            Err(Obstacle(reason)) => return Verdict::NotRun(reason),
        };
        number += 1;
        match (trial.run(), trial.unknown_guard) {
            (Verdict::Holds { cases, .. }, _) if number < trial.readings => total += cases,
            (Verdict::Holds { cases, is_exhaustive }, _) => {
                return Verdict::Holds { cases: total + cases, is_exhaustive };
            }
            (Verdict::Differs(_), Some(guard)) => {
                return Verdict::NotRun(format!("it rests on `{guard}`, which Rust answers"));
            }
            (verdict, _) => return verdict,
        }
    }
}

/// One reading of a rule, ready to run.
struct Trial<'a> {
    program: Program,
    inputs: Vec<(&'a str, Term)>,
    domains: Vec<Domain>,
    /// The rule applies where none of these is zero.
    conditions: Vec<Term>,
    /// The floats that it takes not to be NaNs.
    numbers: Vec<Term>,
    /// The results that the source allows, the plainest first.
    expected: Vec<Term>,
    actual: Term,
    judge: Judge,
    readings: usize,
    /// A guard that may rule out inputs in a way that cannot be seen from here.
    unknown_guard: Option<Record<'a>>,
}

impl<'a> Trial<'a> {
    fn new(model: &Model<'a>, rule: &Written<'a>, number: usize) -> Result<Self, Obstacle> {
        let Written { expr, root, .. } = rule;
        let ty = check_is_pure(model, expr, *root)?;
        let asks = |name: &str| rule.guards.iter().any(|(guard, _, wanted)| *wanted && guard.name() == name);
        let flushing = Mode { f32: Denormals::FLUSH, others: Denormals::FLUSH, ieee: false, ..Mode::IEEE };
        let mut mode = if model.declares("AlwaysFlushes") { flushing } else { Mode::IEEE };
        for (guard, _, wanted) in rule.guards.iter().filter(|(guard, ..)| guard.is_a("DenormalGuard")) {
            mode.f32 = if guard.get::<bool>("keeps")? == *wanted { Denormals::KEEP } else { Denormals::FLUSH };
        }

        let (mut program, mut inputs, mut domains) = (Program::default(), Vec::new(), Vec::new());
        let mut variables = vec![None; expr.nodes.len()];
        let tolerance = tolerance(model, expr, *root, asks)?;
        for (id, node) in expr.iter().take(root.index()) {
            if let NodeKind::Variable(_) = node.kind {
                let term = *variables[id.index()].insert(program.constant(0, fitting(node.ty)?));
                inputs.push((node.name.unwrap_or_default(), term));
                domains.push(domain(rule, id, tolerance));
            }
        }

        let mut known = variables.clone();
        let plain = Translator::new(model, &mut program, mode, Reading::default()).node(expr, *root, &mut known)?;
        let mut expected = vec![plain];
        let fused = Reading { fuses: true, contracts: asks("mayContract"), ..Reading::default() };
        let may_fuse = fused.contracts || model.operation_name(expr, *root) == "fmuladd";
        // Where denormals may be flushed, they need not be.
        for (mode, reading, is_allowed) in [(mode, fused, may_fuse), (Mode::IEEE, fused, mode != Mode::IEEE)] {
            if is_allowed {
                let mut other = Translator::new(model, &mut program, mode, reading);
                expected.push(other.node(expr, *root, &mut variables.clone())?);
            }
        }

        let judge = Judge { ty, tolerance, flushes: !mode.denormals(ty.element).outputs };
        let (conditions, numbers, actual) = (Vec::new(), Vec::new(), plain);
        let mut trial = Trial {
            program,
            inputs,
            domains,
            conditions,
            numbers,
            expected,
            actual,
            judge,
            readings: 1,
            unknown_guard: None,
        };
        trial.add_guards(model, rule, &mut known)?;

        let is_wary = !ty.is_float();
        let reading = Reading { fuses: number % 2 == 1, contracts: false, is_wary, expansion: Some(number) };
        let mut result = Translator::new(model, &mut trial.program, mode, reading);
        let actual = result.node(expr, rule.outcome, &mut known)?;
        // Where narrow values are kept extended, the whole register must be right.
        let is_extended = model.target.extends_narrow() || (ty == Type::I1 && model.declares("WholeConditions"));
        let ty = if is_extended && actual.ty.bits() > ty.bits() { actual.ty } else { ty };
        if ty != trial.judge.ty {
            trial.judge.ty = ty;
            trial.expected.iter_mut().for_each(|term| *term = result.resize(*term, ty));
        }
        (trial.actual, trial.readings) = (result.resize(actual, ty), result.readings);
        Ok(trial)
    }

    /// A guard that fails shows only that something is not known, so one under `unless` asks nothing of the values.
    fn add_guards(
        &mut self,
        model: &Model<'a>,
        rule: &Written<'a>,
        known: &mut [Option<Term>],
    ) -> Result<(), Obstacle> {
        let mut found = rule.found.iter();
        for (guard, given, wanted) in &rule.guards {
            let finds: Vec<_> = found.by_ref().take(guard.get::<Vec<Record>>("finds")?.len()).collect();
            if !guard.get::<bool>("builtin")? && !guard.is_a("DenormalGuard") {
                self.unknown_guard = Some(*guard);
                continue;
            }
            let (true, Some(&first)) = (*wanted, given.first()) else { continue };
            let mut translator = Translator::new(model, &mut self.program, Mode::IEEE, Reading::default());
            let values = given.iter().map(|&id| translator.node(&rule.expr, id, known));
            let (values, operands) =
                (values.collect::<Result<Vec<_>, _>>()?, translator.operands(&rule.expr, first, known)?);
            let cx = Context::new(values[0].ty.element, &[], Mode::IEEE);
            if let Some(condition) = ir::condition(guard.name()) {
                self.conditions.push(self.program.push(Step::Total(condition, cx), &values, Type::I1));
            } else if let Some(promise) = ir::promise(guard.name(), model.operation_name(&rule.expr, first)) {
                self.conditions.push(self.program.push(Step::Total(promise, cx), &operands, Type::I1));
            }
            match (guard.name(), &finds[..]) {
                ("noNans", _) => self.numbers.extend(values.into_iter().chain(operands)),
                ("lowMask", [(count, _)]) => {
                    known[count.index()] =
                        Some(self.program.push(Step::Total(by_slice::ctpop, cx), &values, Type::I32));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn run(&mut self) -> Verdict {
        let domains = std::mem::take(&mut self.domains);
        let (samples, mut random) = (Samples::new(&domains), Random::default());
        let (mut values, mut cases) = (vec![0; domains.len()], 0);
        for index in 0..samples.count {
            samples.fill(index, &mut random, &mut values);
            self.evaluate(values.iter().copied(), &mut random);
            if !self.applies() {
                continue;
            }
            cases += 1;
            let (expected, actual) = (self.program.get(self.expected[0]), self.program.get(self.actual));
            if !self.allows(actual) && !self.allows_if_quiet(&values, actual, &mut random) {
                return Verdict::Differs(self.describe(&values, expected, actual, &mut random));
            }
        }
        if cases < if samples.is_exhaustive { 1 } else { FEWEST_CASES } {
            return Verdict::NotRun("too few of the inputs that were tried meet its guards".into());
        }
        Verdict::Holds { cases, is_exhaustive: samples.is_exhaustive }
    }

    fn evaluate(&mut self, values: impl Iterator<Item = u64>, random: &mut Random) {
        self.inputs.iter().zip(values).for_each(|(&(_, term), value)| self.program.set(term, value));
        self.program.run(random);
    }

    fn applies(&self) -> bool {
        let is_nan = |term: Term| term.ty.is_float() && term.ty.element.to_f64(self.program.get(term)).is_nan();
        !self.program.is_undefined(self.expected[0])
            && self.conditions.iter().all(|&condition| self.program.get(condition) != 0)
            && !self.numbers.iter().any(|&term| is_nan(term))
    }

    fn allows(&self, actual: u64) -> bool {
        self.expected.iter().any(|&expected| self.judge.accepts(self.program.get(expected), actual))
    }

    /// The IR lets arithmetic take a signalling NaN for a quiet one.
    fn allows_if_quiet(&mut self, values: &[u64], actual: u64, random: &mut Random) -> bool {
        let quiet: Vec<_> = self.inputs.iter().zip(values).map(|((_, term), &bits)| quieted(term.ty, bits)).collect();
        self.evaluate(quiet.into_iter(), random);
        self.judge.tolerance != Tolerance::Bits && self.allows(actual)
    }

    fn describe(&mut self, values: &[u64], expected: u64, actual: u64, random: &mut Random) -> String {
        let varies = (0..16).any(|_| {
            self.evaluate(values.iter().copied(), random);
            self.program.get(self.actual) != actual
        });
        let why = if varies { " or another value, by undefined bits or by how `rcp` rounds" } else { "" };
        let inputs = self.inputs.iter().zip(values);
        let inputs: Vec<_> = inputs.map(|((name, term), &bits)| format!("${name} = {}", show(term.ty, bits))).collect();
        let (expected, actual) = (show(self.judge.ty, expected), show(self.judge.ty, actual));
        format!("with {}\nthe source gives {expected}\nthe result gives {actual}{why}", inputs.join(", "))
    }
}

/// The type of the source, if it has a value and does nothing else.
fn check_is_pure(model: &Model, expr: &Expr, root: NodeId) -> Result<Type, Obstacle> {
    let reasons = [
        ("convergent", "it involves other lanes"),
        ("readsMemory", "it touches memory"),
        ("writesMemory", "it touches memory"),
        ("hasSideEffects", "it has side effects"),
    ];
    for node in &expr.nodes[..=root.index()] {
        for (field, reason) in reasons {
            if let NodeKind::Operation(operation) = node.kind
                && model.operations[operation].record.get(field)?
            {
                return Err(Obstacle(reason.into()));
            }
        }
    }
    fitting(expr[root].ty)
}

fn tolerance(model: &Model, expr: &Expr, root: NodeId, asks: impl Fn(&str) -> bool) -> Result<Tolerance, Obstacle> {
    let NodeKind::Operation(operation) = expr[root].kind else { return Ok(Tolerance::Bits) };
    let operation = &model.operations[operation];
    Ok(match operation.name {
        _ if asks("mayApproximate") => Tolerance::Roughly,
        "sin" | "cos" => Tolerance::Roughly,
        "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" => Tolerance::Ulps(3),
        // The source is itself half an ulp from the truth.
        _ if asks("allowsTwoAndAHalfUlp") => Tolerance::Ulps(3),
        _ if asks("allowsOneUlp") => Tolerance::Ulps(1),
        _ if operation.record.get::<Record>("trapClass")?.name() == "FloatTrap" => Tolerance::Ulps(0),
        _ => Tolerance::Bits,
    })
}

/// Guards on a variable itself narrow the values that are drawn for it, so that few are thrown away.
fn domain(rule: &Written, variable: NodeId, tolerance: Tolerance) -> Domain {
    let ty = rule.expr[variable].ty;
    let mut domain = Domain::new(ty);
    if tolerance == Tolerance::Roughly {
        domain.tame();
    }
    for (guard, given, _) in rule.guards.iter().filter(|(_, given, wanted)| *wanted && given.first() == Some(&variable))
    {
        let number =
            |id: &NodeId| if let NodeKind::Constant(number) = rule.expr[*id].kind { Some(number) } else { None };
        match (guard.name(), &given[1..].iter().filter_map(number).collect::<Vec<_>>()[..]) {
            ("fitsUnsigned", &[bits @ 0..64]) => domain.narrow(0, (1 << bits) - 1),
            ("fitsSigned", &[bits @ 1..64]) => domain.narrow(!0 << (bits - 1), (1 << (bits - 1)) - 1),
            ("within", &[least, most]) if least <= most => domain.narrow(least, most),
            _ => {}
        }
    }
    domain
}
