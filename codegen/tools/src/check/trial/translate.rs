//! Typed expressions, instructions among them, as a program.

use opsmith_generator::model::expr::{Expr, NodeId, NodeKind};
use opsmith_generator::model::instruction::Instruction;
use opsmith_generator::model::meaning::{Meaning, Place};
use opsmith_generator::model::operation::{Element, OperationId, Type, TypeTerm};
use opsmith_semantics::{Context, Function, Mode, by_slice};
use opsmith_tablegen::{Error, Record};

use super::ir;
use super::program::{Program, Step, Term};
use crate::model::Model;

const WORD: Type = Type::scalar(Element::Int(64));
/// Operations that are defined by their expansions nest no deeper than this, unless they never end.
const DEEPEST: usize = 8;

/// Why a rule cannot be run.
pub struct Obstacle(pub String);

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Obstacle(error.messages().collect())
    }
}

type Result<T> = std::result::Result<T, Obstacle>;

/// The liberties that one reading of an expression takes.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// `fmuladd` rounds once.
    pub fuses: bool,
    /// So does the sum of a product.
    pub contracts: bool,
    /// `rcp` may round either way.
    pub is_wary: bool,
    /// An operation that has no meaning stands for its expansion of this number.
    pub expansion: Option<usize>,
}

pub struct Translator<'a, 'b> {
    model: &'b Model<'a>,
    program: &'b mut Program,
    mode: Mode,
    reading: Reading,
    /// How many readings the expression has, as far as it has been seen.
    pub readings: usize,
    /// What instructions have left in the registers that they do not name, the latest last.
    registers: Vec<(Record<'a>, Term)>,
    /// The second result of the instruction whose first is on each line.
    seconds: Vec<(usize, Term)>,
    depth: usize,
}

impl<'a, 'b> Translator<'a, 'b> {
    pub fn new(model: &'b Model<'a>, program: &'b mut Program, mode: Mode, reading: Reading) -> Self {
        Translator { model, program, mode, reading, readings: 1, registers: vec![], seconds: vec![], depth: 0 }
    }

    /// Computes a node. `known` has an entry for each node, and those of the variables must be filled in.
    pub fn node(&mut self, expr: &Expr<'a>, id: NodeId, known: &mut [Option<Term>]) -> Result<Term> {
        if let Some(term) = known[id.index()] {
            return Ok(term);
        }
        let node = &expr[id];
        let term = match node.kind {
            NodeKind::Constant(bits) => {
                let elements = 0..u32::from(fitting(node.ty)?.count);
                self.program.constant(elements.map(|at| bits << (at * node.ty.element.bits())).sum(), node.ty)
            }
            NodeKind::Operation(operation) => match self.contracted(expr, id, known)? {
                Some(term) => term,
                None => {
                    let operands = self.operands(expr, id, known)?;
                    self.apply(operation, node.ty, &operands)?
                }
            },
            NodeKind::Other(operator) => match self.model.target.instruction(operator.name()) {
                Some(instruction) => self.instruction(instruction, expr, id, known)?,
                None => {
                    let last = self.operands(expr, id, known)?.last().copied();
                    let second = self.seconds.iter().find(|it| last.is_some_and(|last| last.line == it.0));
                    let term = if operator.name() == "second" { second.map(|it| it.1) } else { last };
                    term.ok_or_else(|| Obstacle(format!("`{operator}` has no value")))?
                }
            },
            NodeKind::Record(register) => match register.get("value")? {
                Some::<i64>(value) => self.program.constant(value as u64, fitting(node.ty)?),
                None => return Err(Obstacle(format!("it reads {register}"))),
            },
            NodeKind::Variable(_) => return Err(Obstacle("a guard in Rust finds some of its values".into())),
        };
        Ok(*known[id.index()].insert(term))
    }

    pub fn operands(&mut self, expr: &Expr<'a>, id: NodeId, known: &mut [Option<Term>]) -> Result<Vec<Term>> {
        expr[id].operands.iter().map(|&operand| self.node(expr, operand, known)).collect()
    }

    /// The node as one `fma`, if it is the sum of a product and this reading contracts those.
    fn contracted(&mut self, expr: &Expr<'a>, id: NodeId, known: &mut [Option<Term>]) -> Result<Option<Term>> {
        let name = |id: NodeId| self.model.operation_name(expr, id);
        let product = expr[id].operands.iter().position(|&operand| name(operand) == "fmul");
        let (true, sum @ ("fadd" | "fsub"), Some(product)) = (self.reading.contracts, name(id), product) else {
            return Ok(None);
        };
        let mut operands = self.operands(expr, expr[id].operands[product], known)?;
        operands.push(self.node(expr, expr[id].operands[1 - product], known)?);
        if sum == "fsub" {
            let subtracted = if product == 0 { 2 } else { 0 };
            operands[subtracted] = self.named("fneg", expr[id].ty, &[operands[subtracted]])?;
        }
        self.named("fma", expr[id].ty, &operands).map(Some)
    }

    fn named(&mut self, name: &str, ty: Type, operands: &[Term]) -> Result<Term> {
        let id = self.model.operations.id(name).ok_or_else(|| Obstacle(format!("there is no `{name}`")))?;
        self.apply(id, ty, operands)
    }

    pub fn apply(&mut self, id: OperationId, ty: Type, operands: &[Term]) -> Result<Term> {
        let operation = &self.model.operations[id];
        if let ("bitcast", &[operand]) = (operation.name, operands) {
            return Ok(Term { ty, ..operand });
        }
        if fitting(ty)?.count > 1 && matches!(operation.signature.result, TypeTerm::Variable { .. }) {
            return self.apply_to_elements(id, ty, operands);
        }
        let types: Vec<Type> = operands.iter().map(|operand| operand.ty).collect();
        if operation.meaning.is_some() {
            let (expr, root) = Expr::of_composite(&self.model.operations, id, ty, &types)?;
            let mut known: Vec<_> = (0..expr.nodes.len()).map(|index| operands.get(index).copied()).collect();
            return self.node(&expr, root, &mut known);
        }
        let elements: Vec<Element> = types.iter().map(|operand| operand.element).collect();
        let cx = Context::new(ty.element, &elements, self.mode);
        let step = match (operation.name, operands) {
            ("select", _) => Step::Select,
            ("rcp", &[operand]) if self.reading.is_wary => {
                let coin = self.program.push(Step::Junk, &[], Type::I1);
                return Ok(self.program.push(Step::Total(ir::faithful_reciprocal, cx), &[operand, coin], ty));
            }
            ("fmuladd", &[a, b, c]) => {
                self.readings = self.readings.max(2);
                if self.reading.fuses {
                    return self.named("fma", ty, operands);
                }
                let product = self.named("fmul", ty, &[a, b])?;
                return self.named("fadd", ty, &[product, c]);
            }
            (name, _) => match (opsmith_semantics::primitive(name), ir::operation(name)) {
                (Some(function), _) if operation.primitive => Step::Total(function, cx),
                (_, Some(function)) => Step::Partial(function, cx),
                _ => return self.expansion(id, ty, operands),
            },
        };
        Ok(self.program.push(step, operands, ty))
    }

    fn apply_to_elements(&mut self, id: OperationId, ty: Type, operands: &[Term]) -> Result<Term> {
        let mut whole = self.program.constant(0, ty);
        for index in 0..u32::from(ty.count) {
            let mut elements = operands.to_vec();
            for vector in elements.iter_mut().filter(|operand| operand.ty.count > 1) {
                let at = self.program.constant((index * vector.ty.element.bits()).into(), WORD);
                *vector = self.on_words(by_slice::lshr_masked, &[*vector, at], Type::scalar(vector.ty.element));
            }
            let part = self.apply(id, Type::scalar(ty.element), &elements)?;
            let at = self.program.constant((index * ty.element.bits()).into(), WORD);
            whole = self.on_words(|_, v| v[0] | v[1] << v[2], &[whole, part, at], ty);
        }
        Ok(whole)
    }

    /// An operation that has no meaning of its own, as one of the rules that expand it in any context.
    fn expansion(&mut self, id: OperationId, ty: Type, operands: &[Term]) -> Result<Term> {
        let types = || operands.iter().map(|operand| operand.ty);
        let rules = self.model.written.iter().filter(|rule| {
            let root = &rule.expr[rule.root];
            rule.record.is_a("Expand")
                && (root.kind, root.ty) == (NodeKind::Operation(id), ty)
                && root.operands.iter().map(|&it| rule.expr[it].ty).eq(types())
                && root.operands.iter().all(|&it| rule.expr[it].kind == NodeKind::Variable(None))
        });
        let rules: Vec<_> = rules.collect();
        let (Some(number), 1.., ..DEEPEST) = (self.reading.expansion, rules.len(), self.depth) else {
            return Err(Obstacle(format!("`{}` has no meaning", self.model.operations[id].name)));
        };
        self.readings = self.readings.max(rules.len());
        let rule = rules[number % rules.len()];
        let mut known = vec![None; rule.expr.nodes.len()];
        rule.expr[rule.root].operands.iter().zip(operands).for_each(|(id, &term)| known[id.index()] = Some(term));
        self.depth += 1;
        let term = self.node(&rule.expr, rule.outcome, &mut known);
        self.depth -= 1;
        term
    }

    /// Gives the instruction's first result, which is a register that it does not name if it names none.
    fn instruction(
        &mut self,
        instruction: &Instruction<'a>,
        expr: &Expr<'a>,
        id: NodeId,
        known: &mut [Option<Term>],
    ) -> Result<Term> {
        let meaning = Meaning::of(&self.model.operations, instruction)?;
        let meaning = meaning.ok_or_else(|| Obstacle(format!("{} has no meaning", instruction.name)))?;
        let (mut inputs, mut modifiers, mut implicit) = (Vec::new(), Vec::new(), Vec::new());
        for &operand in &expr[id].operands {
            match expr[operand].kind {
                NodeKind::Other(form) if form.is_a("Form") => {}
                NodeKind::Other(register) if register.is_a("Register") => {
                    implicit.push((register, self.operands(expr, operand, known)?[0]));
                }
                NodeKind::Other(modifier) if modifier.is_a("Modifier") => match expr[expr[operand].operands[0]].kind {
                    NodeKind::Constant(value) => modifiers.push((modifier, value)),
                    _ => return Err(Obstacle(format!("it computes the modifier {modifier}"))),
                },
                _ => inputs.push((self.node(expr, operand, known)?, is_constant(expr, operand))),
            }
        }
        self.registers.extend(implicit);

        let first_input = instruction.operands.len() - inputs.len();
        let mut inner = vec![None; meaning.expr.nodes.len()];
        for &(place, node) in &meaning.inputs {
            let ty = fitting(meaning.expr[node].ty)?;
            inner[node.index()] = Some(match place {
                Place::Operand(index) => {
                    let (term, is_constant) = inputs[index - first_input];
                    let term = if is_constant { self.sign_extend(term, ty) } else { self.resize(term, ty) };
                    self.modified(term, instruction.operands[index].name, &modifiers)?
                }
                Place::Register(register) => match self.registers.iter().rev().find(|it| it.0 == register) {
                    Some(&(_, term)) => self.resize(term, ty),
                    None => self.program.push(Step::Junk, &[], ty),
                },
            });
        }
        let mut results = Vec::new();
        for &(place, node) in &meaning.outputs {
            results.push((place, self.node(&meaning.expr, node, &mut inner)?));
        }
        for &(modifier, _) in modifiers.iter().filter(|&&(_, value)| value != 0) {
            match (modifier.get("saturates")?, meaning.saturated, results[0].1) {
                (true, Some(saturated), _) => results[0].1 = self.node(&meaning.expr, saturated, &mut inner)?,
                (true, None, first) if first.ty.is_float() => {
                    results[0].1 = self.named("saturate", first.ty, &[first])?
                }
                _ if modifier.get::<Option<Record>>("applies")?.is_some() => {}
                _ => return Err(Obstacle(format!("{modifier} has no meaning on {}", instruction.name))),
            }
        }
        for &(place, term) in &results {
            if let Place::Register(register) = place {
                self.registers.push((register, term));
            }
        }
        let result = |index| results.iter().find(|it| it.0 == Place::Operand(index)).map(|it| it.1);
        // A line of its own tells this instruction from any other that gives the same value.
        let first = result(0).unwrap_or(results[0].1);
        let first = self.on_words(|_, v| v[0], &[first], first.ty);
        self.seconds.extend(result(1).map(|second| (first.line, second)));
        Ok(first)
    }

    /// An operand inside the modifiers that are set on it. The one defined first is outermost.
    fn modified(&mut self, mut term: Term, name: &str, modifiers: &[(Record<'a>, u64)]) -> Result<Term> {
        if modifiers.is_empty() {
            return Ok(term);
        }
        for modifier in self.model.target.records.defs_of("Modifier").rev() {
            let value = modifiers.iter().find(|it| it.0 == modifier).map_or(0, |it| it.1);
            let bit = modifier.get::<Vec<&str>>("operands")?.iter().position(|&operand| operand == name);
            if let (Some::<Record>(operation), Some(bit)) = (modifier.get("applies")?, bit)
                && value >> bit & 1 != 0
            {
                let float = match term.ty.element {
                    Element::Int(16) => Element::F16,
                    Element::Int(32) => Element::F32,
                    Element::Int(64) => Element::F64,
                    element => element,
                };
                let as_float = Term { ty: Type { element: float, ..term.ty }, ..term };
                term.line = self.named(operation.name(), as_float.ty, &[as_float])?.line;
            }
        }
        Ok(term)
    }

    /// What a register that holds `term` is when it is read as a `ty`.
    pub fn resize(&mut self, term: Term, ty: Type) -> Term {
        if ty.bits() <= term.ty.bits() {
            return self.on_words(|_, v| v[0], &[term], ty);
        }
        if self.model.target.extends_narrow() {
            return if term.ty == Type::I1 { Term { ty, ..term } } else { self.sign_extend(term, ty) };
        }
        if term.ty == Type::I1 && self.model.declares("WholeConditions") {
            return self.sign_extend(term, ty);
        }
        let (junk, at) = (self.program.push(Step::Junk, &[], WORD), self.program.constant(term.ty.bits().into(), WORD));
        self.on_words(|_, v| v[0] | v[1] << v[2], &[term, junk, at], ty)
    }

    fn sign_extend(&mut self, term: Term, ty: Type) -> Term {
        let unused = self.program.constant((64 - term.ty.bits()).into(), WORD);
        self.on_words(|_, v| ((v[0] << v[1]) as i64 >> v[1]) as u64, &[term, unused], ty)
    }

    fn on_words(&mut self, function: Function, operands: &[Term], ty: Type) -> Term {
        self.program.push(Step::Total(function, Context::new(WORD.element, &[], self.mode)), operands, ty)
    }
}

pub fn fitting(ty: Type) -> Result<Type> {
    if (1..=64).contains(&ty.bits()) { Ok(ty) } else { Err(Obstacle(format!("it has a value of the type {ty}"))) }
}

/// Whether a value is known when the rule is applied, and so becomes an immediate.
fn is_constant(expr: &Expr, id: NodeId) -> bool {
    match expr[id].kind {
        NodeKind::Constant(_) | NodeKind::Record(_) => true,
        NodeKind::Variable(class) => class.is_some_and(|class| class.name() == "constant"),
        NodeKind::Operation(_) => expr[id].operands.iter().all(|&operand| is_constant(expr, operand)),
        NodeKind::Other(_) => false,
    }
}
