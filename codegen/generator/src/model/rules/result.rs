//! The result of a written rule, as steps.

use opsmith_tablegen::{Error, Record};

use super::source::Shape;
use super::{Arg, Context, Emission, Step};
use crate::model::Target;
use crate::model::expr::{Expr, NodeId, NodeKind};
use crate::model::instruction::Instruction;
use crate::model::operation::{Signature, Type, TypeTerm};

/// The operations that only rename registers among instructions.
pub const RENAMING: [&str; 6] = ["trunc", "high_half", "bitcast", "extract_element", "join_halves", "build_vector"];

/// The signature of an instruction, or of what may stand among its operands. Registers hold bits, so any type goes
/// in, and [`Steps`] checks the sizes.
pub fn signature<'a>(target: &Target<'a>, operator: Record<'a>) -> Option<Signature<'a>> {
    let any = |name| TypeTerm::Variable { name, integers: true, floats: true };
    let (result, count, variadic) = match (target.instruction(operator.name()), operator.name()) {
        (Some(instruction), _) => {
            let first = instruction.operands.first().filter(|operand| operand.is_def);
            (first.map_or(Some(Type::VOID), |operand| Type::from_record(operand.ty).ok())?, 0, true)
        }
        (_, "same") => return Some(Signature { result: any("it"), operands: vec![any("it")], variadic: false }),
        (_, "second") => (Type::I1, 1, false),
        (_, "each") => (Type::VOID, 0, true),
        (_, "off") => (Type::VOID, 0, false),
        _ if operator.is_a("Form") => (Type::VOID, 0, false),
        _ if operator.is_a("Modifier") || operator.is_a("Register") => (Type::VOID, 1, false),
        _ => return None,
    };
    Some(Signature { result: TypeTerm::Exact(result), operands: vec![any("it"); count], variadic })
}

pub struct Steps<'a, 'b> {
    pub cx: Context<'a, 'b>,
    pub owner: Record<'a>,
    pub expr: &'b Expr<'a>,
    pub shape: &'b Shape<'a>,
    /// What the guards find, in order, and whether each is a number.
    pub found: &'b [(NodeId, bool)],
    pub steps: Vec<Step<'a>>,
    pub done: Vec<(NodeId, Arg<'a>)>,
}

impl<'a> Steps<'a, '_> {
    /// The operand for a value, after the steps that make it.
    pub fn arg(&mut self, id: NodeId) -> Result<Arg<'a>, Error> {
        let node = &self.expr[id];
        if let Some(path) = self.shape.path(id) {
            return Ok(Arg::At(path));
        }
        if let Some(index) = self.found.iter().position(|&(found, _)| found == id) {
            return Ok(Arg::Found(index as u8, node.ty));
        }
        if let Some(&(_, arg)) = self.done.iter().find(|(done, _)| *done == id) {
            return Ok(arg);
        }
        let step = match node.kind {
            NodeKind::Constant(bits) => return Ok(Arg::Constant(node.ty, bits)),
            NodeKind::Record(register)
                if (register.is_a("Register") || register.is_a("ReservedRegisters")) && self.selects() =>
            {
                return Ok(Arg::Register(register));
            }
            NodeKind::Operation(operation) => {
                let name = self.cx.operations[operation].name;
                if self.selects() && !RENAMING.contains(&name) && !self.is_constant(id) {
                    return Err(self.owner.error(format!("among instructions, `{name}` can only compute a constant")));
                }
                let args = node.operands.iter().map(|&operand| self.arg(operand)).collect::<Result<_, _>>()?;
                Step::Op(operation, node.ty, args)
            }
            NodeKind::Other(operator) => match (self.cx.target.instruction(operator.name()), operator.name()) {
                (_, "same") => return self.arg(node.operands[0]),
                (Some(instruction), _) if self.selects() => Step::Inst(self.emission(instruction, &node.operands)?),
                (_, "off") if self.selects() => return Ok(Arg::None),
                (_, "each") if self.selects() => {
                    return node.operands.iter().try_fold(Arg::None, |_, &it| self.arg(it));
                }
                (_, "second") => return self.second(node.operands[0]),
                (_, name) => return Err(self.owner.error(format!("{name} cannot stand here"))),
            },
            _ => return Err(self.owner.error("the result has a value that the source does not give")),
        };
        let index = u8::try_from(self.steps.len()).map_err(|_| self.owner.error("the result has too many steps"))?;
        self.steps.push(step);
        self.done.push((id, Arg::Result(index, 0)));
        Ok(Arg::Result(index, 0))
    }

    fn selects(&self) -> bool {
        self.owner.is_a("Pat")
    }

    fn is_constant(&self, id: NodeId) -> bool {
        let node = &self.expr[id];
        match node.kind {
            NodeKind::Constant(_) => true,
            NodeKind::Variable(Some(class)) => class.name() == "constant",
            NodeKind::Operation(_) => node.operands.iter().all(|&operand| self.is_constant(operand)),
            _ => self.found.contains(&(id, true)),
        }
    }

    fn second(&mut self, of: NodeId) -> Result<Arg<'a>, Error> {
        if let Arg::Result(step, 0) = self.arg(of)?
            && let Step::Inst(emission) = &self.steps[usize::from(step)]
            && self.cx.target.instructions[usize::from(emission.opcode)].operands.get(1).is_some_and(|it| it.is_def)
        {
            return Ok(Arg::Result(step, 1));
        }
        Err(self.owner.error("`second` takes an instruction with two results"))
    }

    fn emission(&mut self, instruction: &Instruction<'a>, operands: &[NodeId]) -> Result<Emission<'a>, Error> {
        let mut emission =
            Emission { opcode: instruction.opcode, form: None, args: vec![], modifiers: vec![], implicit: vec![] };
        let mut given = Vec::new();
        for &id in operands {
            let node = &self.expr[id];
            match node.kind {
                NodeKind::Other(form) if form.is_a("Form") => emission.form = Some(form),
                NodeKind::Other(modifier) if modifier.is_a("Modifier") => {
                    if !self.is_constant(node.operands[0]) {
                        return Err(self.owner.error(format!("{} takes a constant", modifier.name())));
                    }
                    emission.modifiers.push((modifier, self.arg(node.operands[0])?));
                }
                NodeKind::Other(register) if register.is_a("Register") => {
                    emission.implicit.push((register, self.arg(node.operands[0])?));
                }
                _ => {
                    given.push(id);
                    emission.args.push(self.arg(id)?);
                }
            }
        }
        let inputs: Vec<_> = instruction.operands.iter().filter(|operand| !operand.is_def).collect();
        if inputs.len() != given.len() {
            let names: Vec<_> = inputs.iter().map(|input| format!("${}", input.name)).collect();
            let message = format!("{} takes {} inputs, not {}", instruction.name, inputs.len(), given.len());
            return Err(self.owner.error(message).with_label(instruction.record, names.join(", ")));
        }
        // A form may change an operand's size.
        for (input, id) in inputs.iter().zip(given).filter(|_| emission.form.is_none()) {
            let (wanted, ty) = (Type::from_record(input.ty)?, self.expr[id].ty);
            let is_sized =
                !self.is_constant(id) && ty != Type::VOID && !matches!(self.expr[id].kind, NodeKind::Record(_));
            let follows_wave = input.class.get::<u8>("wideWaveSize")? != 0;
            if is_sized && !follows_wave && !self.cx.target.same_registers(wanted, ty) {
                let message = format!("${} of {} is an {wanted}, but is given an {ty}", input.name, instruction.name);
                return Err(self.owner.error(message));
            }
        }
        Ok(emission)
    }
}
