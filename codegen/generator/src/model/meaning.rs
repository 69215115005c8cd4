//! What an instruction computes: its steps as one typed expression.

use opsmith_tablegen::{Dag, Error, Kind, Record, Value};

use super::expr::{Builder, Expr, NodeId, NodeKind};
use super::instruction::Instruction;
use super::operation::{Element, Operations, Type};

/// Where a value comes from or goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place<'a> {
    /// The instruction's operand with this index.
    Operand(usize),
    /// A register that the meaning names.
    Register(Record<'a>),
}

/// An instruction's meaning. Every input has its value from before the instruction.
#[derive(Clone, Debug)]
pub struct Meaning<'a> {
    /// All its values.
    pub expr: Expr<'a>,
    /// The leaves that it reads, less any operand that it ignores.
    pub inputs: Vec<(Place<'a>, NodeId)>,
    /// Its results, in the order of their steps.
    pub outputs: Vec<(Place<'a>, NodeId)>,
    /// What the first result is instead when the instruction saturates.
    pub saturated: Option<NodeId>,
}

impl<'a> Meaning<'a> {
    /// Reads and checks an instruction's meaning, if it has one.
    pub fn of(operations: &Operations<'a>, instruction: &Instruction<'a>) -> Result<Option<Self>, Error> {
        let record = instruction.record;
        let steps: Vec<Dag> = record.get("meaning")?;
        if steps.is_empty() {
            return Ok(None);
        }
        let mut builder = Builder::new(operations, record);
        let mut inputs = Vec::new();
        for (index, operand) in instruction.operands.iter().enumerate().filter(|(_, operand)| !operand.is_def) {
            inputs.push((Place::Operand(index), builder.declare(operand.name, Type::from_record(operand.ty)?)));
        }
        builder.close();
        let mut outputs = Vec::new();
        for step in steps {
            outputs.extend(read_step(&mut builder, instruction, step)?);
        }
        for (index, operand) in instruction.operands.iter().enumerate().filter(|(_, operand)| operand.is_def) {
            if outputs.iter().all(|&(place, _)| place != Place::Operand(index)) {
                return Err(record.error(format!("the meaning does not set ${}", operand.name)));
            }
        }
        if outputs.is_empty() {
            return Err(record.error("the meaning sets no result and no register"));
        }
        let saturated = read_saturated(&mut builder, record, &outputs)?;
        give_registers_their_sizes(&mut builder, &outputs)?;

        let expr = builder.finish()?;
        let is_used = |id: NodeId| {
            expr.nodes.iter().any(|node| node.operands.contains(&id)) || outputs.iter().any(|&(_, value)| value == id)
        };
        let (mut inputs, unused): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|&(_, id)| is_used(id));
        let ignored: Vec<&str> = record.get("ignores")?;
        if let Some(name) = unused.iter().filter_map(|&(_, id)| expr[id].name).find(|name| !ignored.contains(name)) {
            let error = record.error(format!("the meaning of {record} does not use ${name}"));
            return Err(error.with_help(format!("if the hardware ignores it, write `let ignores = [\"{name}\"];`")));
        }
        inputs.extend(expr.iter().filter_map(|(id, node)| match node.kind {
            NodeKind::Record(register) => Some((Place::Register(register), id)),
            _ => None,
        }));
        Ok(Some(Meaning { expr, inputs, outputs, saturated }))
    }
}

/// Gives the result that the step sets, or `None` for a temporary.
fn read_step<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &Instruction<'a>,
    step: Dag<'a>,
) -> Result<Option<(Place<'a>, NodeId)>, Error> {
    let malformed = || instruction.record.error(format!("{step} is not (set $name, value) or (set REGISTER, value)"));
    let arguments: Vec<(Option<&str>, Value)> = step.args().collect();
    let ("set", &[(name, target), (value_name, value)]) = (step.operator().to::<Record>()?.name(), &arguments[..])
    else {
        return Err(malformed());
    };
    let value = builder.value(value_name, value)?;
    let name = match (name, target.kind()) {
        (None, Kind::Record(register)) => return Ok(Some((Place::Register(register), value))),
        (Some(name), Kind::Unset) => name,
        (Some(name), Kind::Record(ty)) => builder.require(value, Type::from_record(ty)?).map(|()| name)?,
        _ => return Err(malformed()),
    };
    if builder.lookup(name).is_some() {
        return Err(instruction.record.error(format!("${name} has a value already, and cannot be set")));
    }
    builder.bind(name, value);
    let Some(index) = instruction.operands.iter().position(|operand| operand.name == name) else { return Ok(None) };
    builder.require(value, Type::from_record(instruction.operands[index].ty)?)?;
    Ok(Some((Place::Operand(index), value)))
}

fn read_saturated<'a>(
    builder: &mut Builder<'a, '_>,
    record: Record<'a>,
    outputs: &[(Place<'a>, NodeId)],
) -> Result<Option<NodeId>, Error> {
    let dag = record.value("saturated").map(Value::to::<Option<Dag>>).transpose()?.flatten();
    let (Some(dag), Some(&(_, first))) = (dag, outputs.first()) else { return Ok(None) };
    let value = builder.dag(dag)?;
    builder.unify(first, value)?;
    Ok(Some(value))
}

/// A register whose type its context leaves open is an integer of its own size.
fn give_registers_their_sizes<'a>(builder: &mut Builder<'a, '_>, outputs: &[(Place<'a>, NodeId)]) -> Result<(), Error> {
    let read = builder.untyped().filter_map(|(id, kind)| match kind {
        NodeKind::Record(register) => Some((Place::Register(register), id)),
        _ => None,
    });
    for (place, id) in read.chain(outputs.iter().copied()).collect::<Vec<_>>() {
        if let (Place::Register(register), None) = (place, builder.type_of(id)) {
            builder.require(id, Type::scalar(Element::Int(32 * register.get::<u8>("size")?)))?;
        }
    }
    Ok(())
}
