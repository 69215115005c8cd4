//! Every instruction, as one page.

use std::fmt::{self, Write};

use opsmith_generator::model::view::Content;

use super::{Cell, Entry, NO_MEANING, caption, rows};

pub(super) struct Page<'e, 'a> {
    pub target: &'e str,
    pub generations: &'e [&'a str],
    pub entries: &'e [Entry<'a>],
}

impl fmt::Display for Page<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (target, count) = (Escaped(self.target), self.entries.len());
        writeln!(f, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(f, "<title>{target} instructions</title>\n<style>\n{}</style>", include_str!("page.css"))?;
        writeln!(f, "<header>\n<h1>{target}</h1>")?;
        writeln!(
            f,
            "<input type=\"search\" aria-label=\"Search\" placeholder=\"Search names and meanings\" autofocus>"
        )?;
        writeln!(f, "<select aria-label=\"Generation\"><option value=\"\">Every generation</option>")?;
        self.generations.iter().try_for_each(|name| writeln!(f, "<option>{}</option>", Escaped(name)))?;
        writeln!(f, "</select>\n<output>{count} instructions</output>\n</header>\n<main>")?;
        self.entries.iter().try_for_each(|entry| write_entry(entry, f))?;
        writeln!(f, "</main>")?;
        let unknown: Vec<_> = self.entries.iter().filter(|entry| entry.meaning() == NO_MEANING).collect();
        if !unknown.is_empty() {
            writeln!(f, "<footer>\n<h2>What the emulator cannot run</h2>")?;
            unknown.iter().try_for_each(|entry| writeln!(f, "<a href=\"#{0}\">{0}</a>", Escaped(entry.name)))?;
            writeln!(f, "</footer>")?;
        }
        writeln!(f, "<script>\n{}</script>\n</html>", include_str!("page.js"))
    }
}

fn write_entry(entry: &Entry, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (name, mnemonics) = (Escaped(entry.name), entry.mnemonics.join(" "));
    writeln!(f, "<details id=\"{name}\" data-mnemonics=\"{}\">", Escaped(&mnemonics))?;
    writeln!(f, "<summary><b>{name}</b> <span>{}</span></summary>\n<dl>", Escaped(entry.meaning()))?;
    for (heading, lines) in &entry.facts {
        write!(f, "<dt>{heading}</dt>")?;
        lines.iter().try_for_each(|line| writeln!(f, "<dd>{}</dd>", Escaped(line)))?;
    }
    writeln!(f, "</dl>")?;
    for diagram in &entry.diagrams {
        let generations: Vec<_> = diagram.generations.iter().map(|it| super::title(*it)).collect();
        write!(f, "<figure data-on=\"{}\"><figcaption>", Escaped(&generations.join("|")))?;
        write!(f, "<code>{}{}</code> ", Escaped(&diagram.mnemonic), Escaped(&diagram.operands))?;
        write!(f, "{}</figcaption>", Escaped(&caption(diagram)))?;
        for row in rows(diagram) {
            f.write_str("<p>")?;
            row.iter().try_for_each(|cell| write_cell(cell, f))?;
            f.write_str("</p>")?;
        }
        writeln!(f, "</figure>")?;
    }
    writeln!(f, "</details>")
}

/// A large target has a hundred thousand of these, so they are terse.
fn write_cell(Cell { content, high, low, label }: &Cell, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let class = match content {
        Content::Fixed | Content::Partner => 'f',
        Content::Opcode => 'c',
        Content::Operand(_) => 'o',
        Content::Modifier(_) => 'm',
    };
    write!(f, "<i class={class} style=--bits:{} data-high={high}", high - low + 1)?;
    if high != low {
        write!(f, " data-low={low}")?;
    }
    write!(f, ">{}</i>", Escaped(label))
}

/// Text that stays text, in an element or in a quoted attribute.
struct Escaped<'t>(&'t str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ => f.write_char(character),
        })
    }
}
