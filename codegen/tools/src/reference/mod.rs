//! What is known of each instruction, as text for a terminal or as a page.

mod html;
mod text;

use opsmith_generator::model::instruction::Instruction;
use opsmith_generator::model::operation::OperationId;
use opsmith_generator::model::rules::{Key, Step};
use opsmith_generator::model::view::{Content, Diagram, Run};
use opsmith_generator::model::{expr::NodeKind, meaning::Meaning};
use opsmith_tablegen::{Dag, Error, Kind, Location, Record, Value};

use crate::Definitions;
use crate::model::Model;

impl Definitions {
    /// Describes the instruction whose record has this name, or else all that have it as a name or a mnemonic in any case.
    pub fn explain(&self, name: &str) -> Result<String, Error> {
        let model = Model::new(&self.records)?;
        let mut entries = entries(&model)?;
        let is_named = |entry: &Entry| entry.name.eq_ignore_ascii_case(name);
        let is_spelt = |entry: &Entry| entry.mnemonics.iter().any(|mnemonic| mnemonic.eq_ignore_ascii_case(name));
        if !entries.iter().any(|entry| is_named(entry) || is_spelt(entry)) {
            let error = Error::new(format!("{} has no instruction `{name}`", self.name));
            let distance = |entry: &Entry| strsim::osa_distance(&entry.name.to_lowercase(), &name.to_lowercase());
            let nearest =
                entries.iter().min_by_key(|entry| distance(entry)).filter(|it| distance(it) <= name.len() / 3);
            return Err(nearest
                .into_iter()
                .fold(error, |error, it| error.with_help(format!("did you mean `{}`?", it.name))));
        }
        // A mnemonic can change its meaning between generations, and then it names several.
        entries.retain(|entry| is_named(entry) || is_spelt(entry) && model.target.instruction(name).is_none());
        entries.sort_by_key(|entry| !is_named(entry));
        Ok(entries.iter().map(|entry| text::Text(entry).to_string()).collect::<Vec<_>>().join("\n"))
    }

    /// A searchable reference of every instruction, as one HTML page that needs no other file.
    pub fn document(&self) -> Result<String, Error> {
        let model = Model::new(&self.records)?;
        let generations: Vec<_> = self.records.defs_of("Generation").map(title).collect();
        Ok(html::Page { target: &self.name, generations: &generations, entries: &entries(&model)? }.to_string())
    }
}

const NO_MEANING: &str = "none is defined, so the emulator cannot run it";

/// One instruction.
struct Entry<'a> {
    name: &'a str,
    /// With their suffixes and without, the oldest first.
    mnemonics: Vec<String>,
    /// Each heading, and its lines.
    facts: Vec<(&'static str, Vec<String>)>,
    diagrams: Vec<Diagram<'a>>,
}

impl Entry<'_> {
    /// The first line of its meaning.
    fn meaning(&self) -> &str {
        self.facts.iter().find(|(heading, _)| *heading == "Meaning").map_or("", |(_, lines)| &lines[0])
    }
}

fn entries<'a>(model: &Model<'a>) -> Result<Vec<Entry<'a>>, Error> {
    let mut diagrams = model.target.diagrams()?.into_iter().peekable();
    let patterns = patterns(model)?;
    let mut entries = Vec::new();
    for (instruction, patterns) in model.target.instructions.iter().zip(patterns) {
        let own = std::iter::from_fn(|| diagrams.next_if(|diagram| diagram.opcode == instruction.opcode));
        let diagrams: Vec<_> = own.collect();
        let mut mnemonics: Vec<String> = Vec::new();
        for diagram in &diagrams {
            let bare = diagram.mnemonic.strip_suffix(diagram.form.get::<&str>("suffix")?).unwrap_or(&diagram.mnemonic);
            for mnemonic in [bare, &diagram.mnemonic] {
                if !mnemonics.iter().any(|known| known == mnemonic) {
                    mnemonics.push(mnemonic.to_string());
                }
            }
        }
        let mut facts = facts(instruction)?;
        facts.push(("Selected for", patterns));
        facts.retain(|(_, lines)| !lines.is_empty());
        entries.push(Entry { name: instruction.name, mnemonics, facts, diagrams });
    }
    Ok(entries)
}

fn facts(instruction: &Instruction) -> Result<Vec<(&'static str, Vec<String>)>, Error> {
    let record = instruction.record;
    let one_line = |items: Vec<String>| Vec::from_iter((!items.is_empty()).then(|| items.join(", ")));
    let operands = |is_def: bool, implicit: &[Record]| {
        let named = instruction.operands.iter().filter(|operand| operand.is_def == is_def).map(|operand| {
            let tie =
                operand.tied_to.map(|result| format!(" (the register of ${})", instruction.operands[result].name));
            format!("{}:${}{}", operand.ty, operand.name, tie.unwrap_or_default())
        });
        one_line(named.chain(implicit.iter().map(Record::to_string)).collect())
    };
    let mut properties: Vec<String> = Vec::new();
    properties
        .extend(record.fields().filter(|(_, value)| value.kind() == Kind::Bit(true)).map(|(name, _)| name.into()));
    properties.retain(|name| name != "selectable");
    properties.extend(record.get::<Vec<Record>>("flags")?.iter().map(Record::to_string));

    let mut meaning: Vec<_> = record.get::<Vec<Value>>("meaning")?.into_iter().map(|step| show(None, step)).collect();
    let saturated = record.value("saturated").filter(|value| !value.is_unset());
    meaning.extend(saturated.map(|value| format!("when it saturates: {}", show(None, value))));
    if let Some(hook) = record.get::<Option<Record>>("hook")? {
        let arguments = hook.fields().filter(|(name, _)| !matches!(*name, "method" | "operandNames"));
        let arguments: Vec<_> = arguments.map(|(name, value)| format!("{name}: {value}")).collect();
        meaning.push(format!("in Rust: {}({})", hook.get::<&str>("method")?, arguments.join(", ")));
    }
    if meaning.is_empty() && !record.get::<bool>("isPseudo")? {
        meaning.push(NO_MEANING.into());
    }
    Ok(vec![
        ("Defined at", record.location().chain().map(place).collect()),
        ("Writes", operands(true, &instruction.defs)),
        ("Reads", operands(false, &instruction.uses)),
        ("Properties", one_line(properties)),
        ("Meaning", meaning),
    ])
}

fn place(location: Location) -> String {
    format!("{}:{}", crate::short_path(location.file()), location.line())
}

/// For each instruction, the sources of the rules that produce it.
fn patterns(model: &Model) -> Result<Vec<Vec<String>>, Error> {
    let mut patterns = vec![Vec::new(); model.target.instructions.len()];
    let written: rustc_hash::FxHashMap<_, _> = model.written.iter().map(|rule| (rule.record, rule)).collect();
    for rule in &model.rules {
        let text = match (written.get(&rule.record), model.target.instruction(rule.record.name())) {
            (Some(it), _) => {
                let guards = rule.record.get::<Vec<Value>>("guards")?.into_iter().map(|guard| show(None, guard));
                let guards: String =
                    guards.enumerate().map(|(at, it)| format!(" {} {it}", ["if", "and"][at.min(1)])).collect();
                format!(
                    "{}{guards}  // {}",
                    model.show(&it.expr, it.root, &mut Vec::new()),
                    place(rule.record.location())
                )
            }
            (None, Some(instruction)) => {
                let tested = |id: &OperationId| rule.tests.iter().any(|(_, key)| *key == Key::Op(*id));
                let Some(Meaning { mut expr, outputs, .. }) = Meaning::of(&model.operations, instruction)? else {
                    continue;
                };
                for node in &mut expr.nodes {
                    if let NodeKind::Operation(id) = &mut node.kind {
                        *id = model.operations[*id].refines.iter().copied().find(tested).unwrap_or(*id);
                    }
                }
                format!("{}  // by its meaning", model.show(&expr, outputs[0].1, &mut Vec::new()))
            }
            (None, None) => continue,
        };
        for step in &rule.steps {
            if let Step::Inst(emission) = step
                && !patterns[usize::from(emission.opcode)].contains(&text)
            {
                patterns[usize::from(emission.opcode)].push(text.clone());
            }
        }
    }
    Ok(patterns)
}

/// An argument of a dag as it is written.
fn show(name: Option<&str>, value: Value) -> String {
    let dag = |dag: Dag| {
        let arguments: Vec<_> = dag.args().map(|(name, value)| show(name, value)).collect();
        format!("({})", [dag.operator().to_string(), arguments.join(", ")].join(" ").trim_end())
    };
    let text = if let Kind::Dag(inner) = value.kind() { dag(inner) } else { value.to_string() };
    match name {
        Some(name) if value.is_unset() => format!("${name}"),
        Some(name) => format!("{text}:${name}"),
        None => text,
    }
}

/// What users call a generation or a feature.
fn title(record: Record<'_>) -> &str {
    record.get("name").unwrap_or(record.name())
}

/// The line that tells one of an instruction's diagrams from the rest.
fn caption(diagram: &Diagram) -> String {
    let generations = diagram.generations.iter().copied().map(title);
    let feature = diagram.feature.map(|feature| format!(" with {}", title(feature)));
    let literal = if diagram.takes_literal { ", may be followed by a literal" } else { "" };
    let (generations, feature) = (generations.collect::<Vec<_>>().join(" "), feature.unwrap_or_default());
    format!("{generations}{feature}: {}, opcode {:#x}{literal}", diagram.format, diagram.number)
}

/// A part of one row of a diagram.
struct Cell<'a> {
    content: Content<'a>,
    high: u32,
    low: u32,
    /// The bits themselves if they are known, or else what they hold.
    label: String,
}

/// The diagram in rows of at most 32 bits, the lowest row first, and each from its highest bit.
fn rows<'a>(diagram: &Diagram<'a>) -> Vec<Vec<Cell<'a>>> {
    let size = diagram.runs.iter().map(|run| run.width).sum::<u32>();
    let cell = |run: &Run<'a>, start: u32| {
        let (low, end) = (run.low.max(start), (run.low + run.width).min(start + 32));
        let (width, from) = (end.checked_sub(low).filter(|&width| width > 0)?, run.from + low - run.low);
        let is_whole =
            from == 0 && width == run.width && diagram.runs.iter().filter(|it| it.content == run.content).count() == 1;
        let label = match run.content {
            Content::Fixed | Content::Opcode => {
                format!("{:01$b}", diagram.bits >> low & !(!0 << width), width as usize)
            }
            Content::Partner => "other half".to_string(),
            Content::Operand(name) | Content::Modifier(name) if is_whole => name.to_string(),
            Content::Operand(name) | Content::Modifier(name) if width == 1 => format!("{name}[{from}]"),
            Content::Operand(name) | Content::Modifier(name) => format!("{name}[{}:{from}]", from + width - 1),
        };
        Some(Cell { content: run.content, high: end - 1, low, label })
    };
    (0..size).step_by(32).map(|start| diagram.runs.iter().rev().filter_map(|run| cell(run, start)).collect()).collect()
}
