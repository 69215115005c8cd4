//! The `lowering` part: a target's own operations, its rules and their decision tree, and the traits that ask Rust
//! for its guards and for the expansion of its pseudo-instructions.

mod hooks;

use opsmith_tablegen::{Error, Record};

use super::operations;
use super::table::constant;
use crate::model::Target;
use crate::model::operation::{Element, Operations, Type};
use crate::model::rules::tree::{Node, Tree};
use crate::model::rules::{self, Arg, Check, Emission, Goal, Key, Path, Rule, Step};
use crate::model::table::MachineClass;
use crate::{Output, Part};

/// Writes the part, if the target has any rule.
pub fn emit(target: &Target, out: &mut Output) -> Result<(), Error> {
    if target.records.defs_of("Rule").next().is_none() {
        return Ok(());
    }
    let operations = Operations::new(target.records)?;
    let rules = rules::read(target, &operations)?;
    let guards: Vec<Record> = target.records.defs_of("Guard").collect();
    let part = out.part("lowering");
    operations::own(target.records, part)?;
    writeln!(part, "\n/// The target's expansion and selection rules.\npub mod rules {{");
    writeln!(part, "    use opsmith_engine::rules::{{Arg as A, Check as C, Need, Node as N, Path as P, Step as S}};");
    writeln!(part, "    use opsmith_engine::rules::{{Rule, Rules, Test, access_key}};");
    writeln!(part, "    use opsmith_ir::{{Op, Type}};\n");
    writeln!(part, "    /// All of them, with the tree that finds the best.\n    pub static RULES: Rules = Rules {{");
    write_tree(&Tree::new(&rules), part);
    writeln!(part, "        rules: &[");
    for (index, rule) in rules.iter().enumerate() {
        write_rule(index, rule, &guards, part)?;
    }
    let definitions: Vec<_> = target.instructions.iter().map(|instruction| place(instruction.record)).collect();
    writeln!(part, "        ],\n        definitions: {:?},\n    }};\n}}\n", definitions.join("\n"));
    hooks::guards(&guards, part)?;
    hooks::inserters(target, part)
}

fn write_tree(tree: &Tree, part: &mut Part) {
    writeln!(part, "        roots: [");
    for goal in Goal::ALL {
        let mut nodes = Vec::new();
        for &(_, operation, node) in tree.roots.iter().filter(|root| root.0 == goal) {
            nodes.resize(nodes.len().max(usize::from(operation.0) + 1), 0);
            nodes[usize::from(operation.0)] = node;
        }
        writeln!(part, "            &{nodes:?},");
    }
    writeln!(part, "        ],\n        nodes: &[");
    for node in &tree.nodes {
        match node {
            Node::Fail => writeln!(part, "            N::Fail,"),
            Node::Try(rule, otherwise) => writeln!(part, "            N::Try({rule}, {otherwise}),"),
            Node::Switch(path, cases, otherwise) => {
                let (test, path) = (key(cases[0].0).0, path_text(*path));
                let cases = join(cases.iter().map(|&(case, node)| format!("({}, {node})", key(case).1)));
                writeln!(part, "            N::Switch(Test::{test}, {path}, &[{cases}], {otherwise}),");
            }
        }
    }
    writeln!(part, "        ],");
}

/// The test that a key answers, and the answer as a number.
fn key(key: Key) -> (&'static str, String) {
    match key {
        Key::Op(operation) => ("Op", operation.0.to_string()),
        Key::Type(ty) => ("Type", format!("{}.key()", type_text(ty))),
        Key::Access { space, bytes, extends_sign } => {
            ("Access", format!("access_key({space}, {bytes}, {extends_sign})"))
        }
    }
}

fn place(record: Record) -> String {
    let place = record.location();
    format!("{}:{}", place.file().file_name().unwrap_or_default().to_string_lossy(), place.line())
}

fn write_rule(index: usize, rule: &Rule, guards: &[Record], part: &mut Part) -> Result<(), Error> {
    let needs = rule.needs.iter().map(|&(record, wanted)| match record.is_a("Generation") {
        true => Ok(format!("Need::Generation({}, {wanted})", constant(MachineClass::Generation, record)?)),
        false => Ok(format!("Need::Feature({}, {wanted})", constant(MachineClass::Feature, record)?)),
    });
    let checks = rule.checks.iter().map(|check| {
        Ok(match check {
            Check::Bits(path, bits) => format!("C::Bits({}, {bits:#x})", path_text(*path)),
            Check::Same(a, b) => format!("C::Same({}, {})", path_text(*a), path_text(*b)),
            Check::Absorbable(path) => format!("C::Absorbable({})", path_text(*path)),
            Check::Guard(guard, args, wanted) => {
                let number = guards.iter().position(|known| known == guard).unwrap_or_default();
                format!("C::Guard({number}, &[{}], {wanted})", args_text(args)?)
            }
        })
    });
    let steps = rule.steps.iter().map(|step| match step {
        Step::Op(operation, ty, args) => {
            Ok(format!("S::Op(Op({}), {}, &[{}])", operation.0, type_text(*ty), args_text(args)?))
        }
        Step::Inst(emission) => emission_text(emission),
    });
    let head = format!("source: {:?}, origin: opsmith_mc::Origin::rule({index})", place(rule.record));
    writeln!(
        part,
        "            Rule {{ {head}, needs: &[{}], checks: &[{}], steps: &[{}], result: {} }},",
        try_join(needs)?,
        try_join(checks)?,
        try_join(steps)?,
        arg_text(rule.result)?
    );
    Ok(())
}

fn emission_text(emission: &Emission) -> Result<String, Error> {
    let pairs = |class, pairs: &[(Record, Arg)]| {
        try_join(pairs.iter().map(|&(record, arg)| Ok(format!("({}, {})", constant(class, record)?, arg_text(arg)?))))
    };
    let form = emission.form.map(|form| constant(MachineClass::Form, form)).transpose()?;
    Ok(format!(
        "S::Inst {{ opcode: opsmith_mc::Opcode({}), form: {}, args: &[{}], modifiers: &[{}], implicit: &[{}] }}",
        emission.opcode,
        form.map_or("None".into(), |form| format!("Some({form})")),
        args_text(&emission.args)?,
        pairs(MachineClass::Modifier, &emission.modifiers)?,
        pairs(MachineClass::Register, &emission.implicit)?,
    ))
}

fn args_text(args: &[Arg]) -> Result<String, Error> {
    try_join(args.iter().map(|&arg| arg_text(arg)))
}

fn arg_text(arg: Arg) -> Result<String, Error> {
    Ok(match arg {
        Arg::At(path) => format!("A::At({})", path_text(path)),
        Arg::Found(index, ty) => format!("A::Found({index}, {})", type_text(ty)),
        Arg::Result(step, index) => format!("A::Result({step}, {index})"),
        Arg::Constant(ty, bits) => format!("A::Constant({}, {bits:#x})", type_text(ty)),
        Arg::Register(register) => {
            format!(
                "A::Register(opsmith_mc::Reg::new({}, {}))",
                register.get::<u16>("unit")?,
                register.get::<u8>("size")?
            )
        }
        Arg::None => "A::None".into(),
    })
}

fn path_text(path: Path) -> String {
    format!("P({:#x})", path.0)
}

fn type_text(ty: Type) -> String {
    match (ty.count, ty.element) {
        (0, _) => "Type::VOID".into(),
        (1, Element::Int(bits)) if !matches!(bits, 1 | 8 | 16 | 32 | 64) => format!("Type::int({bits})"),
        (1, _) => format!("Type::{}", ty.to_string().to_uppercase()),
        (count, element) => format!("{}.vector({count})", type_text(Type::scalar(element))),
    }
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn try_join(items: impl Iterator<Item = Result<String, Error>>) -> Result<String, Error> {
    Ok(items.collect::<Result<Vec<_>, _>>()?.join(", "))
}
