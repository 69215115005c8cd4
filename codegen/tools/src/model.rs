//! A target's definitions: found, evaluated, and read by the generator.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use opsmith_generator::model::Target;
use opsmith_generator::model::expr::{Expr, NodeId, NodeKind};
use opsmith_generator::model::operation::Operations;
use opsmith_generator::model::rules::{self, Rule, Written};
use opsmith_tablegen::{Error, Loader, Records};

/// opsmith's own files, by their paths within its definitions. There are none in a build from a checkout.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The evaluated definitions of one target.
#[derive(Debug)]
pub struct Definitions {
    pub(crate) name: String,
    pub(crate) records: Records,
}

impl Definitions {
    /// Evaluates a target's top file.
    ///
    /// `include` looks in `include_dirs`, beside the file, in the folder above that, and last among opsmith's own
    /// definitions, where `core/core.td` is.
    pub fn load(file: &Path, include_dirs: &[PathBuf]) -> Result<Definitions, Error> {
        let near = file.ancestors().skip(1).take(2);
        let folders = include_dirs.iter().map(PathBuf::as_path).chain(near).chain([opsmith_defs::folder()]);
        let embed = |loader: Loader, (path, text): &(&str, &str)| loader.file(opsmith_defs::folder().join(path), text);
        let records = folders.fold(EMBEDDED.iter().fold(Loader::new(), embed), Loader::include_dir).load(file)?;
        if !records.has_class("Instruction") {
            let error = Error::new(format!("`{}` does not define a target", file.display()));
            return Err(error.with_help("a target's top file starts with `include \"core/core.td\"`"));
        }
        Ok(Definitions { name: file.file_stem().unwrap_or_default().to_string_lossy().into_owned(), records })
    }

    /// The name and the top file of each target that comes with opsmith, by name.
    pub fn built_in() -> Vec<(String, PathBuf)> {
        let root = opsmith_defs::folder();
        let on_disk = std::fs::read_dir(root).into_iter().flatten().flatten().map(|folder| folder.file_name());
        let embedded = EMBEDDED.iter().filter_map(|(path, _)| Some(Path::new(path).iter().next()?.to_owned()));
        let names: BTreeSet<_> = on_disk.chain(embedded).filter_map(|name| name.into_string().ok()).collect();
        let exists = |file: &Path| file.is_file() || EMBEDDED.iter().any(|(path, _)| root.join(path) == file);
        let targets = names.into_iter().map(|name| (name.clone(), root.join(&name).join(format!("{name}.td"))));
        targets.filter(|(name, file)| name != "core" && exists(file)).collect()
    }

    /// The output of `dump` statements, and warnings.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.records.notes()
    }
}

/// What the generator makes of the definitions.
pub(crate) struct Model<'a> {
    pub target: Target<'a>,
    pub operations: Operations<'a>,
    /// Every way in which a rule matches, those that follow from meanings included.
    pub rules: Vec<Rule<'a>>,
    pub written: Vec<Written<'a>>,
}

impl<'a> Model<'a> {
    pub fn new(records: &'a Records) -> Result<Self, Error> {
        let (target, operations) = (Target::new(records)?, Operations::new(records)?);
        let rules = rules::read(&target, &operations)?;
        let written = records.defs_of("Rule").map(|record| Written::read(&target, &operations, record));
        Ok(Model { written: written.collect::<Result<_, _>>()?, target, operations, rules })
    }

    /// The name of a node's operation, which is empty if it is not one.
    pub fn operation_name(&self, expr: &Expr, id: NodeId) -> &'a str {
        if let NodeKind::Operation(operation) = expr[id].kind { self.operations[operation].name } else { "" }
    }

    /// Whether the target has a record of a class.
    pub fn declares(&self, class: &str) -> bool {
        self.target.records.defs_of(class).next().is_some()
    }

    /// A value as a rule would have it, with a type on each variable where it first occurs.
    pub fn show(&self, expr: &Expr, root: NodeId, seen: &mut Vec<NodeId>) -> String {
        let node = &expr[root];
        let is_new = !seen.contains(&root);
        seen.push(root);
        let operator = match (node.kind, node.name) {
            (_, Some(name)) if !is_new => return format!("${name}"),
            (NodeKind::Variable(None), name) => return format!("{}:${}", node.ty, name.unwrap_or_default()),
            (NodeKind::Variable(Some(class)), name) => return format!("{class}:${}", name.unwrap_or_default()),
            (NodeKind::Record(record), _) => return record.to_string(),
            (NodeKind::Constant(bits), _) if node.ty.is_float() => {
                return format!("\"{:?}\"", node.ty.element.to_f64(bits));
            }
            (NodeKind::Constant(bits), _) => {
                let number = if node.ty.bits() == 1 { bits as i64 } else { node.ty.element.signed(bits) };
                return if (-255..=255).contains(&number) { number.to_string() } else { format!("{bits:#x}") };
            }
            (NodeKind::Operation(operation), _) => self.operations[operation].name,
            (NodeKind::Other(record), _) => record.name(),
        };
        let operands: Vec<_> = node.operands.iter().map(|&operand| self.show(expr, operand, seen)).collect();
        let mut text = format!("({})", [operator, &operands.join(", ")].join(" ").trim_end());
        let converts = matches!(node.operands[..], [operand] if expr[operand].ty != node.ty);
        if converts && matches!(node.kind, NodeKind::Operation(_)) {
            text = format!("({} {text})", node.ty);
        }
        let uses = expr.nodes.iter().flat_map(|node| &node.operands).filter(|&&operand| operand == root).count();
        node.name.filter(|_| uses > 1).map_or(text.clone(), |name| format!("{text}:${name}"))
    }
}
