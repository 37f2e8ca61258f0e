//! A complete LaTeX file.

use super::document::{Align, Block, Document, Prose, Span, Table, Tone};
use super::latex_text::{code, escape};
use super::tikz;

use crate::error::join;

const LONGEST_WORD: usize = 24;
const PREAMBLE: &str = include_str!("preamble.tex");

pub(super) fn render(document: &Document) -> String {
    let title =
        document.title.iter().map(|title| format!(r"{{\LARGE\bfseries {}\par}}", escape(title)));
    let body: Vec<_> = title.chain(document.blocks.iter().map(block)).collect();
    format!("{PREAMBLE}\n\\begin{{document}}\n\n{}\n\n\\end{{document}}\n", body.join("\n\n"))
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(heading) => format!(r"\section{{{}}}", escape(heading)),
        Block::Paragraph(text) => prose(text),
        Block::Part(title) => format!(r"\variant{{{}}}", escape(title)),
        Block::Question(number, text) => format!(r"\question{{{number}}}{{{}}}", prose(text)),
        Block::Room(lines) => format!(r"\room{{{lines}}}"),
        Block::Equation(math) => format!(r"\formula{{{}}}", math.tex(code)),
        Block::Source(lines) => {
            let line = |(number, line): (usize, &String)| {
                format!(r"\sourceline{{{number}}}{{{}}}", breakable(line))
            };
            format!(
                "{{\\small\\parskip=0pt\\medskip\n{}\n\\medskip}}",
                join((1..).zip(lines).map(line), "\n")
            )
        }
        Block::Figure(figure) => format!(
            "\\chart{{\\fit{{%\n{}}}}}{{{}}}",
            tikz::picture(&figure.picture),
            escape(&figure.caption)
        ),
        Block::Table(cells) => table(cells),
        Block::Chart(chart) => {
            format!("\\chart{{\n{}}}{{{}}}", tikz::draw(chart), escape(&chart.caption))
        }
    }
}

fn prose(prose: &Prose) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => escape(text),
        Span::Toned(Tone::Bad, text) => {
            format!(r"\textcolor{{second}}{{\textbf{{{}}}}}", escape(text))
        }
        Span::Toned(_, text) => format!(r"\textbf{{{}}}", escape(text)),
        Span::Code(text) => breakable(text),
        Span::Math(math) => format!("${}$", math.tex(code)),
    };
    prose.0.iter().map(span).collect()
}

/// Code that may break after a comma or a plus, and anywhere in a long word.
fn breakable(text: &str) -> String {
    let (mut parts, mut part, mut length) = (Vec::new(), String::new(), 0);
    for symbol in text.chars() {
        part.push(symbol);
        length = if " ,+".contains(symbol) { 0 } else { length + 1 };
        if ",+".contains(symbol) || length > LONGEST_WORD {
            parts.push(code(&std::mem::take(&mut part)));
        }
    }
    parts.extend((!part.is_empty()).then(|| code(&part)));
    parts.join(r"\allowbreak")
}

fn table(table: &Table) -> String {
    let mut columns: String =
        table.align.iter().map(|&align| if align == Align::Left { 'l' } else { 'r' }).collect();
    if table.is_matrix {
        columns.insert(1, '|');
    }
    let [top, middle, bottom] = if table.is_matrix {
        ["", "\\hline\n", ""]
    } else {
        ["\\toprule\n", "\\midrule\n", "\\bottomrule\n"]
    };
    let row =
        |cells: &Vec<Prose>| cells.iter().map(prose).collect::<Vec<_>>().join(" & ") + " \\\\\n";
    let (header, rows) = (row(&table.header), table.rows.iter().map(row).collect::<String>());
    format!(
        "\\begin{{center}}\\fit{{\\begin{{tabular}}{{{columns}}}\n{top}{header}{middle}{rows}{bottom}\\end{{tabular}}}}\\end{{center}}"
    )
}
