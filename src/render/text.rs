//! Text for a terminal or a pipe.

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter, WrapAlgorithm};

use super::document::{Align, Block, Document, Prose, Span, Table, Tone};
use super::plot;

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

pub(super) fn render(document: &Document, screen: Screen) -> String {
    let mut writer = Writer { screen, shortened: false };
    let title =
        document.title.iter().map(|title| writer.underlined(title, "=")).collect::<Vec<_>>();
    let mut blocks: Vec<_> =
        title.into_iter().chain(document.blocks.iter().map(|block| writer.block(block))).collect();
    if writer.shortened {
        blocks.push("Long numbers are shortened; --full prints them whole.".to_owned());
    }
    blocks.join("\n\n") + "\n"
}

/// The first and the last `kept` digits of a longer number.
pub(crate) fn shorten_digits(digits: &str, kept: usize) -> String {
    format!("{}…{}", &digits[..kept], &digits[digits.len() - kept..])
}

struct Writer {
    screen: Screen,
    shortened: bool,
}

impl Writer {
    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Heading(heading) => self.underlined(heading, "-"),
            Block::Paragraph(prose) => wrap(&self.prose(prose, MAX_DIGITS), "", ""),
            Block::Equation(math) => wrap(&math.text(), "    ", "        "),
            Block::Table(table) => self.table(table),
            Block::Chart(chart) => {
                format!("{}\n\n{}", plot::draw(chart), wrap(&chart.caption, "", ""))
            }
        }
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
        if !self.screen.shorten || text.len() <= max_digits {
            return text.to_owned();
        }
        let shorten = |part: &str| {
            let digits = part.trim_end_matches(|symbol: char| !symbol.is_ascii_digit());
            if digits.len() <= max_digits {
                return part.to_owned();
            }
            self.shortened = true;
            let kept = (max_digits / 6).min(20);
            format!(
                "{} ({} digits){}",
                shorten_digits(digits, kept),
                digits.len(),
                &part[digits.len()..]
            )
        };
        text.split_inclusive(|symbol: char| !symbol.is_ascii_digit()).map(shorten).collect()
    }

    fn table(&mut self, table: &Table) -> String {
        let max_digits = if table.header.is_empty() { MAX_DIGITS } else { MAX_DIGITS_IN_ROWS };
        let header = Some(&table.header).filter(|header| !header.is_empty());
        let rows: Vec<Vec<_>> = header
            .into_iter()
            .chain(&table.rows)
            .map(|row| row.iter().map(|cell| self.prose(cell, max_digits)).collect())
            .collect();
        // Measuring a huge number takes long, and its width does not matter.
        let measure = |cell: &String| {
            if cell.len() > 4 * MAX_COLUMN_WIDTH { cell.len() } else { display_width(cell) }
        };
        let width = |column: usize| {
            let padded =
                |row: &&Vec<String>| table.align[column] == Align::Right || column + 1 < row.len();
            rows.iter()
                .filter(padded)
                .filter_map(|row| row.get(column))
                .map(measure)
                .filter(|&width| width <= MAX_COLUMN_WIDTH)
                .max()
        };
        let widths: Vec<_> =
            (0..table.align.len()).map(|column| width(column).unwrap_or(0)).collect();

        let mut text = String::new();
        for (index, row) in rows.into_iter().enumerate() {
            for (column, mut cell) in row.into_iter().enumerate() {
                let padding = " ".repeat(widths[column].saturating_sub(measure(&cell)));
                if index == 0 && header.is_some() {
                    cell = self.paint(Tone::Key, &cell);
                }
                text.extend(if table.align[column] == Align::Left {
                    [&*cell, &*padding, "  "]
                } else {
                    [&*padding, &*cell, "  "]
                });
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text.pop();
        text
    }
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
}
