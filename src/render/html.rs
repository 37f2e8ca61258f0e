//! One self-contained HTML file.

use html_escape::encode_text;

use super::document::{Align, Block, Document, Prose, Span, Table, Tone};
use super::math::Math;
use super::svg;

const STYLE: &str = include_str!("page.css");

pub(super) fn render(document: &Document) -> String {
    let title = encode_text(document.title.as_deref().unwrap_or_default());
    let body = document.blocks.iter().map(block).collect::<Vec<_>>().join("\n");
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{body}
</main>
</body>
</html>
"#
    )
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(heading) => format!("<h2>{}</h2>", encode_text(heading)),
        Block::Paragraph(text) => format!("<p>{}</p>", prose(text)),
        Block::Equation(math) => {
            // Browsers do not break MathML into lines, so each piece is a formula of its own.
            let piece =
                |piece: &Math| format!(r#"<math displaystyle="true">{}</math>"#, piece.mathml());
            format!(
                r#"<div class="equation">{}</div>"#,
                math.pieces().iter().map(piece).collect::<Vec<_>>().join("<wbr>")
            )
        }
        Block::Table(cells) => table(cells),
        Block::Chart(chart) => format!(
            "<figure>\n{}\n<figcaption>{}</figcaption>\n</figure>",
            svg::draw(chart),
            encode_text(&chart.caption)
        ),
    }
}

fn prose(prose: &Prose) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => encode_text(text).into_owned(),
        Span::Toned(Tone::Bad, text) => {
            format!(r#"<strong class="bad">{}</strong>"#, encode_text(text))
        }
        Span::Toned(_, text) => format!("<strong>{}</strong>", encode_text(text)),
        Span::Code(code) => format!("<code>{}</code>", encode_text(code)),
        Span::Math(math) => format!("<math>{}</math>", math.mathml()),
    };
    prose.0.iter().map(span).collect()
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[Prose]| {
        let cell = |(cell, &align): (&Prose, &Align)| {
            let class = if align == Align::Left { r#" class="left""# } else { "" };
            format!("<{tag}{class}>{}</{tag}>", prose(cell))
        };
        format!("<tr>{}</tr>\n", cells.iter().zip(&table.align).map(cell).collect::<String>())
    };
    let (header, rows) = (
        row("th", &table.header),
        table.rows.iter().map(|cells| row("td", cells)).collect::<String>(),
    );
    format!(
        "<div class=\"table\"><table>\n<thead>\n{header}</thead>\n<tbody>\n{rows}</tbody>\n</table></div>"
    )
}
