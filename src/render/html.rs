//! One self-contained HTML file.

use html_escape::encode_text;

use super::document::{Align, Block, Document, Prose, Span, Table, Tone};
use super::math::Math;
use super::svg;

const STOPS: [char; 6] = ['.', ',', ':', ';', '?', ')'];
const STYLE: &str = include_str!("page.css");

pub(super) fn render(document: &Document) -> String {
    let title = encode_text(document.title.as_deref().unwrap_or_default());
    let body = part(document);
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

pub(super) fn part(document: &Document) -> String {
    document.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(heading) => format!("<h2>{}</h2>", encode_text(heading)),
        Block::Paragraph(text) => format!("<p>{}</p>", prose(text)),
        Block::Part(title) => format!(r#"<h2 class="part">{}</h2>"#, encode_text(title)),
        Block::Question(number, text) => format!(
            r#"<p class="question"><strong>Question {number}.</strong> {}</p>"#,
            prose(text)
        ),
        Block::Room(lines) => {
            format!(r#"<div class="room" style="height: {}em"></div>"#, 2 * lines)
        }
        Block::Source(lines) => {
            let line = |line| format!("<li>{}\n</li>", encode_text(line));
            format!(r#"<ol class="source">{}</ol>"#, lines.iter().map(line).collect::<String>())
        }
        Block::Figure(figure) => format!(
            "<figure class=\"picture\">\n<div>{}</div>\n<figcaption>{}</figcaption>\n</figure>",
            svg::picture(&figure.picture, &figure.caption),
            encode_text(&figure.caption)
        ),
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
    let (mut html, mut spans) = (String::new(), prose.0.iter().peekable());
    while let Some(own) = spans.next() {
        // Browsers would break the line between a formula and its full stop.
        let stop = spans.next_if(|next| matches!((own, next), (Span::Math(_), Span::Text(text)) if text.starts_with(STOPS)));
        html += &match stop {
            Some(Span::Text(text)) => format!(
                r#"<span class="whole">{}{}</span>{}"#,
                span(own),
                &text[..1],
                encode_text(&text[1..])
            ),
            _ => span(own),
        };
    }
    html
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
    let class = if table.is_matrix { "matrix" } else { "table" };
    format!(
        "<div class=\"{class}\"><table>\n<thead>\n{header}</thead>\n<tbody>\n{rows}</tbody>\n</table></div>"
    )
}
