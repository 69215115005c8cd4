//! A small custom backend: a Markdown table of the operations of an MLIR dialect.
//!
//! ```sh
//! cargo run -p opsmith-tablegen --example mlir_operations -- \
//!     /usr/lib/llvm-22/include mlir/Dialect/Arith/IR/ArithOps.td
//! ```

use std::path::Path;
use std::process::ExitCode;

use opsmith_tablegen::{Dag, Error, FromRecord, Loader, Record};

#[derive(FromRecord)]
struct Operation<'a> {
    op_dialect: Dialect<'a>,
    op_name: &'a str,
    #[record(default)]
    summary: &'a str,
    arguments: Dag<'a>,
    results: Dag<'a>,
}

#[derive(FromRecord)]
struct Dialect<'a> {
    name: &'a str,
}

/// Lists the operands, attributes or results in a dag such as `(ins I32:$lhs, Arg<F32, "why">:$rhs)`.
fn describe(list: Dag<'_>) -> Result<String, Error> {
    let mut parts = Vec::new();
    for (name, value) in list.args() {
        let mut constraint: Record = value.to()?;
        if constraint.is_a("OpVariable") {
            constraint = constraint.get("constraint")?;
        }
        let summary: Option<&str> = constraint.get("summary")?;
        parts.push(format!("`{}`: {}", name.unwrap_or("_"), summary.unwrap_or("any")));
    }
    Ok(parts.join("<br>"))
}

fn table(include: &Path, file: &str) -> Result<String, Error> {
    let records = Loader::new().include_dir(include).load(include.join(file))?;
    let mut table = String::from("| Operation | Summary | Takes | Gives |\n|---|---|---|---|\n");
    for Operation { op_dialect, op_name, summary, arguments, results } in records.all("Op")? {
        let (takes, gives) = (describe(arguments)?, describe(results)?);
        let summary = summary.split_whitespace().collect::<Vec<_>>().join(" ");
        table += &format!("| `{}.{op_name}` | {summary} | {takes} | {gives} |\n", op_dialect.name);
    }
    Ok(table)
}

fn main() -> ExitCode {
    let [_, include, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        eprintln!("usage: mlir_operations INCLUDE_DIR FILE");
        return ExitCode::from(2);
    };
    match table(Path::new(include), file) {
        Ok(table) => {
            print!("{table}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
