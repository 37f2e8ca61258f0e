//! Markdown as GitHub shows it.

use super::document::{Align, Block, Document, Prose, Span, Table};
use super::plot;

pub(super) fn render(document: &Document) -> String {
    let title = document.title.iter().map(|title| format!("# {}", escape(title)));
    title.chain(document.blocks.iter().map(block)).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(heading) => format!("## {}", escape(heading)),
        Block::Paragraph(text) => prose(text),
        Block::Equation(math) => format!("$$\n{}\n$$", math.tex()),
        Block::Table(cells) => table(cells),
        Block::Chart(chart) => {
            format!("```text\n{}\n```\n\n*{}*", plot::draw(chart), escape(&chart.caption))
        }
    }
}

fn prose(prose: &Prose) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => escape(text),
        Span::Toned(_, text) => format!("**{}**", escape(text)),
        Span::Code(code) => format!("`{code}`"),
        Span::Math(math) => format!("${}$", math.tex()),
    };
    prose.0.iter().map(span).collect()
}

fn table(table: &Table) -> String {
    let row = |cells: &Vec<Prose>| {
        let cells =
            (0..table.align.len()).map(|column| cells.get(column).map(prose).unwrap_or_default());
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    };
    let rule: String = table
        .align
        .iter()
        .map(|&align| if align == Align::Left { ":--|" } else { "--:|" })
        .collect();
    [row(&table.header), format!("|{rule}")]
        .into_iter()
        .chain(table.rows.iter().map(row))
        .collect::<Vec<_>>()
        .join("\n")
}

fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|symbol| {
            r"\`*_[]<>|$#&~".contains(symbol).then_some('\\').into_iter().chain([symbol])
        })
        .collect()
}
