//! An instruction for a terminal.

use std::fmt;

use super::{Cell, Entry, caption, rows};

pub(super) struct Text<'e, 'a>(pub &'e Entry<'a>);

impl fmt::Display for Text<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.0.name)?;
        for (heading, lines) in &self.0.facts {
            for (index, line) in lines.iter().enumerate() {
                writeln!(f, "  {:<14}{line}", if index == 0 { heading } else { "" })?;
            }
        }
        for diagram in &self.0.diagrams {
            writeln!(f, "\n  {}{}\n  {}", diagram.mnemonic, diagram.operands, caption(diagram))?;
            rows(diagram).iter().try_for_each(|row| write_row(row, f))?;
        }
        Ok(())
    }
}

/// Each cell is as wide as its label needs, so the numbers above it say how many bits it has.
fn write_row(row: &[Cell], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (mut numbers, mut labels) = (String::new(), String::new());
    for Cell { high, low, label, .. } in row {
        let range = if high == low { high.to_string() } else { format!("{high}-{low}") };
        let width = label.len().max(range.len());
        numbers += &format!("  {range:^width$} ");
        labels += &format!("| {label:^width$} ");
    }
    writeln!(f, "    {}\n    {labels}|", numbers.trim_end())
}
