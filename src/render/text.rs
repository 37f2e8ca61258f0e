//! Text for a terminal or a pipe.

use std::borrow::Cow;
use std::fmt;

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter, WrapAlgorithm};

use super::document::{Align, Block, Document, Prose, Span, Table, Tone};
use super::math::TIE;
use super::plot;
use crate::error::join;

const PROSE_WIDTH: usize = 80;
/// A longer cell overflows instead of widening its column.
const MAX_COLUMN_WIDTH: usize = 60;
/// On a terminal, longer numbers are shortened: in a table's many rows, and anywhere else.
const MAX_DIGITS_IN_ROWS: usize = 50;
const MAX_DIGITS: usize = 1000;

/// What text output may assume. The default suits a pipe or a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Screen {
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// Whether to leave out the middle of a number that would fill the screen.
    pub shorten: bool,
}

/// A document as text. It is written piece by piece, since a table may run to gigabytes.
pub(crate) struct Text<'a>(pub &'a Document, pub Screen);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer { screen: self.1, shortened: false };
        if let Some(title) = &self.0.title {
            writeln!(f, "{}\n", writer.underlined(title, "="))?;
        }
        for (index, block) in self.0.blocks.iter().filter(|block| block.has_words()).enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            writer.block(f, block)?;
        }
        if writer.shortened {
            writeln!(f, "\nLong numbers are shortened; --full prints them whole.")?;
        }
        Ok(())
    }
}

/// The first and the last `kept` digits of a longer number.
pub(crate) fn shorten_digits(digits: &str, kept: usize) -> String {
    format!("{}…{}", &digits[..kept], &digits[digits.len() - kept..])
}

/// The text without the middle of its long numbers, if it has any.
pub(super) fn shorten_numbers(text: &str, max_digits: usize) -> Option<String> {
    let is_other = |symbol: char| !symbol.is_ascii_digit();
    let shorten = |part: &str| match part.trim_end_matches(is_other) {
        digits if digits.len() > max_digits => {
            let (ends, rest) =
                (shorten_digits(digits, (max_digits / 6).min(20)), &part[digits.len()..]);
            format!("{ends} ({} digits){rest}", digits.len())
        }
        _ => part.to_owned(),
    };
    let is_long =
        text.len() > max_digits && text.split(is_other).any(|digits| digits.len() > max_digits);
    is_long.then(|| text.split_inclusive(is_other).map(shorten).collect())
}

struct Writer {
    screen: Screen,
    shortened: bool,
}

impl Writer {
    fn block(&mut self, f: &mut fmt::Formatter<'_>, block: &Block) -> fmt::Result {
        let text = match block {
            Block::Heading(heading) => self.underlined(heading, "-"),
            Block::Paragraph(prose) => wrap(&self.prose(prose, MAX_DIGITS), "", ""),
            Block::Part(title) => self.underlined(title, "="),
            Block::Question(number, prose) => {
                wrap(&format!("Question {number}. {}", self.prose(prose, MAX_DIGITS)), "", "")
            }
            Block::Room(lines) => "\n".repeat(*lines),
            Block::Source(lines) => {
                let line = |(number, line)| format!("{number:>4}  {line}").trim_end().to_owned();
                join((1..).zip(lines).map(line), "\n")
            }
            Block::Figure(figure) => {
                return figure.in_words.iter().try_for_each(|table| self.table(f, table));
            }
            Block::Equation(math) => wrap(&math.text(), "    ", "        "),
            Block::Table(table) => return self.table(f, table),
            Block::Chart(chart) => {
                format!("{}\n\n{}", plot::draw(chart), wrap(&chart.caption, "", ""))
            }
        };
        writeln!(f, "{text}")
    }

    fn underlined(&self, text: &str, line: &str) -> String {
        format!("{}\n{}", self.paint(Tone::Key, text), line.repeat(display_width(text)))
    }

    fn paint(&self, tone: Tone, text: &str) -> String {
        let style = match tone {
            _ if !self.screen.colour => Style::new(),
            Tone::Key => Style::new().bold(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
        };
        format!("{style}{text}{style:#}")
    }

    fn prose(&mut self, prose: &Prose, max_digits: usize) -> String {
        let span = |span: &Span| match span {
            Span::Text(text) | Span::Code(text) => self.fit(text, max_digits),
            Span::Toned(tone, text) => {
                let text = self.fit(text, max_digits);
                self.paint(*tone, &text)
            }
            Span::Math(math) => math.text(),
        };
        prose.0.iter().map(span).collect()
    }

    fn fit(&mut self, text: &str, max_digits: usize) -> String {
        let short = self.screen.shorten.then(|| shorten_numbers(text, max_digits)).flatten();
        self.shortened |= short.is_some();
        short.unwrap_or_else(|| text.to_owned())
    }

    fn table(&mut self, f: &mut fmt::Formatter<'_>, table: &Table) -> fmt::Result {
        let header = Some(&table.header).filter(|header| !header.is_empty());
        let max_digits = if header.is_some() { MAX_DIGITS_IN_ROWS } else { MAX_DIGITS };
        let rows = header.into_iter().chain(&table.rows);

        let mut widths = vec![0; table.align.len()];
        for row in rows.clone() {
            for (column, cell) in row.iter().enumerate() {
                let padded = table.align[column] == Align::Right || column + 1 < row.len();
                let width = width(&self.prose(cell, max_digits)).filter(|_| padded);
                widths[column] = widths[column].max(width.unwrap_or(0));
            }
        }
        for (index, row) in rows.enumerate() {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let mut cell = self.prose(cell, max_digits);
                let padding = " "
                    .repeat(width(&cell).map_or(0, |width| widths[column].saturating_sub(width)));
                if index == 0 && header.is_some() {
                    cell = self.paint(Tone::Key, &cell);
                }
                line.extend(match table.align[column] {
                    Align::Left => [&*cell, &*padding, "  "],
                    Align::Right => [&*padding, &*cell, "  "],
                });
            }
            writeln!(f, "{}", untied(line.trim_end()))?;
        }
        Ok(())
    }
}

/// The width of a cell that is narrow enough to be aligned.
fn width(cell: &str) -> Option<usize> {
    // Measuring a huge number would take long.
    (cell.len() <= 4 * MAX_COLUMN_WIDTH)
        .then(|| display_width(cell))
        .filter(|&width| width <= MAX_COLUMN_WIDTH)
}

fn wrap(text: &str, first_indent: &str, indent: &str) -> String {
    let options = Options::new(PROSE_WIDTH).initial_indent(first_indent).subsequent_indent(indent);
    textwrap::fill(
        text,
        options
            .break_words(false)
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(WrapAlgorithm::FirstFit),
    )
    .replace(TIE, " ")
}

fn untied(line: &str) -> Cow<'_, str> {
    if line.is_ascii() { line.into() } else { line.replace(TIE, " ").into() }
}
