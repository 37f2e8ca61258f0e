//! Markdown as GitHub shows it.

use super::document::{Align, Block, Document, Prose, Span, Table};
use super::math::{Math, TIE};
use super::plot;

pub(super) fn render(document: &Document) -> String {
    let title = document.title.iter().map(|title| format!("# {}", escape(title)));
    title
        .chain(document.blocks.iter().filter(|block| block.has_words()).map(block))
        .collect::<Vec<_>>()
        .join("\n\n")
        + "\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(heading) => format!("## {}", escape(heading)),
        Block::Paragraph(text) => prose(text),
        Block::Part(title) => format!("# {}", escape(title)),
        Block::Question(number, text) => format!("**Question {number}.** {}", prose(text)),
        Block::Room(lines) => "<br>".repeat(*lines),
        Block::Source(lines) => fenced(&lines.join("\n")),
        Block::Figure(figure) => figure.in_words.iter().map(table).collect(),
        Block::Equation(math) => {
            tex(math).map_or_else(|text| fenced(&text), |tex| format!("$$\n{tex}\n$$"))
        }
        Block::Table(cells) => table(cells),
        Block::Chart(chart) => {
            format!("{}\n\n*{}*", fenced(&plot::draw(chart)), escape(&chart.caption))
        }
    }
}

fn prose(prose: &Prose) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => escape(text),
        Span::Toned(_, text) => format!("**{}**", escape(text)),
        Span::Code(text) => code(text),
        Span::Math(math) => tex(math).map_or_else(|text| code(&text), |tex| format!("${tex}$")),
    };
    prose.0.iter().map(span).collect()
}

/// Markdown undoes TeX's escapes, so a formula whose names would need any stays plain text.
fn tex(math: &Math) -> Result<String, String> {
    if math.has_name_beyond(|symbol| symbol.is_ascii_alphanumeric() || " ,.=+-/:'".contains(symbol))
    {
        return Err(math.text().replace(TIE, " "));
    }
    Ok(math.tex(|name| format!(r"\texttt{{{name}}}")))
}

fn fenced(text: &str) -> String {
    let longest = text.split(|symbol| symbol != '`').map(str::len).max().unwrap_or(0);
    format!("{0}text\n{text}\n{0}", "`".repeat(3.max(longest + 1)))
}

/// Between backticks, a bar would still end a table's cell.
fn code(text: &str) -> String {
    if text.is_empty() || text.contains(['`', '|', '$']) {
        format!("<code>{}</code>", escape(text))
    } else {
        format!("`{text}`")
    }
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
