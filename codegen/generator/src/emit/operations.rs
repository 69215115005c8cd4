//! The table of operations that the IR's reader and passes consult.
//!
//! An operation's number is its place among the `Operation` records, so the generic ones come first on every target.

use opsmith_tablegen::{Error, Record, Records};
use rustc_hash::FxHashMap;

use crate::Part;
use crate::rust::{comment, identifier};

/// The def that `core.td` ends with.
const END_OF_CORE: &str = "EndOfCore";

/// Writes what `opsmith-ir` includes: a constant of `Op` for each generic operation, and their table.
pub fn generic(records: &Records, part: &mut Part) -> Result<(), Error> {
    let table = Table::new(records);
    writeln!(part, "impl Op {{");
    table.constants(0..table.generic, part);
    writeln!(part, "}}\n\nimpl TrapClass {{\n    /// The function attribute that promises no such trap.");
    writeln!(part, "    pub fn promise(self) -> &'static str {{\n        match self {{");
    for class in records.defs_of("TrapClass") {
        writeln!(part, "            {} => {:?},", trap_class(class)?, class.get::<&str>("promise")?);
    }
    writeln!(part, "        }}\n    }}\n}}\n\nstatic GENERIC: [OpInfo; {}] = [", table.generic);
    table.rows(0..table.generic, part)?;
    writeln!(part, "];");
    Ok(())
}

/// Writes a module `operation` with a constant for each of a target's own operations, and their table `OPERATIONS`.
///
/// The crate that includes it depends on `opsmith-ir`.
pub fn own(records: &Records, part: &mut Part) -> Result<(), Error> {
    let table = Table::new(records);
    let own = table.generic..table.operations.len();
    writeln!(part, "/// The target's own operations.\n#[allow(dead_code, unused_imports)]\npub mod operation {{");
    writeln!(part, "    use opsmith_ir::{{Op, OpInfo, Operations, Signature, Traits, TrapClass, Type, Uniformity}};");
    writeln!(part, "    use opsmith_ir::primitives;\n");
    table.constants(own.clone(), part);
    writeln!(part, "\n    /// What the definitions say about them.");
    writeln!(part, "    pub static OPERATIONS: Operations = Operations(&TABLE);");
    writeln!(part, "    static TABLE: [OpInfo; {}] = [", own.len());
    table.rows(own, part)?;
    writeln!(part, "    ];\n}}");
    Ok(())
}

struct Table<'a> {
    operations: Vec<Record<'a>>,
    numbers: FxHashMap<&'a str, usize>,
    /// How many of them are generic.
    generic: usize,
}

impl<'a> Table<'a> {
    fn new(records: &'a Records) -> Table<'a> {
        let operations: Vec<_> = records.defs_of("Operation").collect();
        let core = records.defs().take_while(|def| def.name() != END_OF_CORE);
        Table {
            numbers: operations.iter().map(|operation| operation.name()).zip(0..).collect(),
            generic: core.filter(|def| def.is_a("Operation")).count(),
            operations,
        }
    }

    fn constants(&self, numbers: std::ops::Range<usize>, part: &mut Part) {
        for (number, operation) in numbers.clone().zip(&self.operations[numbers]) {
            let (name, place) = (operation.name(), operation.location());
            let file = place.file().file_name().unwrap_or_default().to_string_lossy();
            writeln!(part, "    /// `{}`, from {file}:{}.", comment(name), place.line());
            writeln!(part, "    pub const {}: Op = Op({number});", identifier(&name.to_uppercase()));
        }
    }

    fn rows(&self, numbers: std::ops::Range<usize>, part: &mut Part) -> Result<(), Error> {
        for &operation in &self.operations[numbers] {
            let mut variables = Vec::new();
            let result = signature(operation.get("resultType")?, &mut variables)?;
            let operands = operation.get::<Vec<Record>>("operandTypes")?;
            let operands =
                operands.into_iter().map(|ty| signature(ty, &mut variables)).collect::<Result<Vec<_>, _>>()?;
            writeln!(
                part,
                "    OpInfo {{ name: {:?}, intrinsic: {:?}, traits: {}, trap: {}, uniformity: Uniformity::{}, \
                 cost: {}, result: {result}, operands: &[{}], comparison: {}, fold: {} }},",
                operation.name(),
                operation.get::<&str>("intrinsic")?,
                traits(operation)?,
                trap_class(operation.get("trapClass")?)?,
                operation.get::<Record>("uniformity")?.name(),
                operation.get::<u8>("cost")?,
                operands.join(", "),
                self.comparison(operation)?,
                self.fold(operation)?.map_or("None".into(), |name| format!("Some(primitives::{name})")),
            );
        }
        Ok(())
    }

    fn comparison(&self, operation: Record<'a>) -> Result<String, Error> {
        if !operation.is_a("Comparison") {
            return Ok("None".into());
        }
        let number = |field| {
            let name: &str = operation.get(field)?;
            self.numbers.get(name).ok_or_else(|| operation.error(format!("`{field}` names no operation: {name}")))
        };
        Ok(format!("Some((Op({}), Op({})))", number("swapped")?, number("inverse")?))
    }

    /// The primitive that computes an operation: itself, or one that refines it.
    fn fold(&self, operation: Record<'a>) -> Result<Option<&'a str>, Error> {
        if operation.get("primitive")? {
            return Ok(Some(operation.name()));
        }
        for &other in &self.operations[..self.generic] {
            let refined: Vec<Record> = other.get("refines")?;
            if refined.iter().any(|general| general.name() == operation.name()) && other.get("primitive")? {
                return Ok(Some(other.name()));
            }
        }
        Ok(None)
    }
}

fn traits(operation: Record<'_>) -> Result<String, Error> {
    let mut names = Vec::new();
    for (field, name) in [
        ("commutative", "COMMUTATIVE"),
        ("convergent", "CONVERGENT"),
        ("readsMemory", "READS_MEMORY"),
        ("writesMemory", "WRITES_MEMORY"),
        ("hasSideEffects", "SIDE_EFFECTS"),
        ("variadic", "VARIADIC"),
    ] {
        names.extend(operation.get::<bool>(field)?.then_some(name));
    }
    let classes = [("Leaf", "LEAF"), ("Terminator", "TERMINATOR"), ("MemoryAccess", "ACCESS"), ("Atomic", "ATOMIC")];
    names.extend(classes.into_iter().filter(|(class, _)| operation.is_a(class)).map(|(_, name)| name));
    Ok(names.iter().fold("Traits::empty()".into(), |set, name| format!("{set}.union(Traits::{name})")))
}

fn trap_class(class: Record<'_>) -> Result<String, Error> {
    let name = class.name();
    let variant = name.strip_suffix("Traps").or(name.strip_suffix("Trap"));
    variant.map(|variant| format!("TrapClass::{variant}")).ok_or_else(|| class.error("this name must end in `Trap`"))
}

/// `variables` numbers the type variables of one signature.
fn signature<'a>(ty: Record<'a>, variables: &mut Vec<&'a str>) -> Result<String, Error> {
    if !ty.is_a("TypeVariable") {
        return Ok(format!("Signature::Exactly({})", exact_type(ty)?));
    }
    let number = variables.iter().position(|&name| name == ty.name()).unwrap_or_else(|| {
        variables.push(ty.name());
        variables.len() - 1
    });
    let kind = match (ty.get("takesIntegers")?, ty.get("takesFloats")?) {
        _ if ty.is_a("PointerVariable") => "Pointer",
        (true, true) => "Any",
        (true, false) => "Int",
        (false, _) => "Float",
    };
    Ok(format!("Signature::{kind}({number})"))
}

fn exact_type(ty: Record<'_>) -> Result<String, Error> {
    let width: u32 = ty.get("width")?;
    Ok(match () {
        _ if ty.is_a("VectorType") => {
            format!("{}.vector({})", exact_type(ty.get("element")?)?, ty.get::<u32>("count")?)
        }
        _ if ty.is_a("PointerType") => format!("Type::pointer({}, {width})", ty.get::<u8>("addressSpace")?),
        _ if ty.is_a("IntegerType") => format!("Type::int({width})"),
        _ => format!("Type::{}", ty.name().to_uppercase()),
    })
}
