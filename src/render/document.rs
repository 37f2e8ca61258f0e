//! What is to be said, apart from how it looks.

use super::chart::Chart;
use super::math::Math;
use super::picture::Picture;

/// Prose, equations, tables and charts, ready to [`render`](Self::render).
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub(super) title: Option<String>,
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(super) enum Block {
    /// It starts a page, and headings and questions are counted afresh.
    Part(String),
    Heading(String),
    Paragraph(Prose),
    Question(usize, Prose),
    /// So many empty lines to write in.
    Room(usize),
    Equation(Math),
    /// The lines of a program, from its first.
    Source(Vec<String>),
    Table(Table),
    Chart(Chart),
    Figure(Box<Figure>),
}

impl Block {
    /// Whether a format with no pictures has anything to show of it.
    pub(super) fn has_words(&self) -> bool {
        !matches!(self, Self::Figure(figure) if figure.in_words.is_none())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub picture: Picture,
    /// It is also the text alternative.
    pub caption: String,
    /// For the formats that have no pictures.
    pub in_words: Option<Table>,
}

impl Document {
    pub(crate) fn titled(title: &str) -> Self {
        Self { title: Some(harmless(title)), blocks: Vec::new() }
    }

    pub(crate) fn heading(&mut self, heading: &str) {
        self.blocks.push(Block::Heading(harmless(heading)));
    }

    /// A paragraph of our own words; see [`Prose::marked`]. The user's go in as [`Prose::name`].
    pub(crate) fn say(&mut self, marked: impl AsRef<str>) {
        self.blocks.push(Block::Paragraph(Prose::marked(marked)));
    }

    /// A paragraph that may quote the user.
    pub(crate) fn plain(&mut self, text: impl Into<Prose>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    pub(crate) fn equation(&mut self, math: impl Into<Math>) {
        self.blocks.push(Block::Equation(math.into()));
    }

    pub(crate) fn part(&mut self, title: &str) {
        self.blocks.push(Block::Part(title.to_owned()));
    }

    pub(crate) fn question(&mut self, number: usize, question: Prose) {
        self.blocks.push(Block::Question(number, question));
    }

    pub(crate) fn room(&mut self, lines: usize) {
        self.blocks.push(Block::Room(lines));
    }

    pub(crate) fn source<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        let shown = |line: &str| harmless(&line.trim_end().replace('\t', "    "));
        self.blocks.push(Block::Source(lines.map(shown).collect()));
    }

    pub(crate) fn figure(&mut self, figure: Figure) {
        self.blocks.push(Block::Figure(Box::new(figure)));
    }

    /// All but its title.
    pub(crate) fn append(&mut self, other: &Self) {
        self.blocks.extend_from_slice(&other.blocks);
    }

    /// Drops the last heading, if nothing stands under it.
    pub(crate) fn close_section(&mut self) {
        self.blocks.pop_if(|last| matches!(last, Block::Heading(_)));
    }

    pub(crate) fn emptied(&self) -> Self {
        Self { title: self.title.clone(), blocks: Vec::new() }
    }

    pub(crate) fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    pub(crate) fn chart(&mut self, chart: Chart) {
        self.blocks.push(Block::Chart(Chart { caption: harmless(&chart.caption), ..chart }));
    }
}

/// The user's text, with nothing in it that could steer a terminal or turn the line around.
pub(super) fn harmless(name: &str) -> String {
    let is_unsafe = |symbol: char| {
        symbol.is_control() || matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let shown = |symbol: char| {
        if is_unsafe(symbol) { symbol.escape_default().collect() } else { symbol.to_string() }
    };
    if name.contains(is_unsafe) { name.chars().map(shown).collect() } else { name.to_owned() }
}

/// Why some text stands out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tone {
    Key,
    Good,
    Bad,
}

#[derive(Clone, Debug)]
pub(super) enum Span {
    Text(String),
    Toned(Tone, String),
    Code(String),
    Math(Math),
}

/// A run of text. Made from a string, it is that string and nothing more.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prose(pub(super) Vec<Span>);

impl Prose {
    /// Reads `$…$` as mathematics and backticks as code.
    pub fn marked(source: impl AsRef<str>) -> Self {
        let mut spans = Vec::new();
        for (index, part) in source.as_ref().split('$').enumerate() {
            if index % 2 == 1 {
                spans.push(Span::Math(Math::parse(part)));
            } else {
                let span = |(index, part): (usize, &str)| {
                    if index % 2 == 1 {
                        Span::Code(part.to_owned())
                    } else {
                        Span::Text(part.to_owned())
                    }
                };
                spans.extend(part.split('`').enumerate().map(span));
            }
        }
        Self(spans)
    }

    pub fn math(math: impl Into<Math>) -> Self {
        Self(vec![Span::Math(math.into())])
    }

    /// A name that the user chose. It is never read as markup, and cannot steer a terminal.
    pub fn name(name: &str) -> Self {
        Self(vec![Span::Code(harmless(name))])
    }

    /// The same, for a sentence that has some of the user's text in it.
    pub fn quoting(text: &str) -> Self {
        harmless(text).into()
    }

    pub fn toned(tone: Tone, text: impl Into<String>) -> Self {
        Self(vec![Span::Toned(tone, text.into())])
    }
}

impl std::ops::Add for Prose {
    type Output = Self;

    fn add(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }
}

/// Goes on in our own words; see [`Prose::marked`].
impl std::ops::Add<&str> for Prose {
    type Output = Self;

    fn add(self, marked: &str) -> Self {
        self + Self::marked(marked)
    }
}

impl std::ops::Add<Math> for Prose {
    type Output = Self;

    fn add(self, math: Math) -> Self {
        self + Self::math(math)
    }
}

impl<T: Into<String>> From<T> for Prose {
    fn from(text: T) -> Self {
        Self(vec![Span::Text(text.into())])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Align {
    Left,
    Right,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(super) align: Vec<Align>,
    /// Empty in a list of facts.
    pub(super) header: Vec<Prose>,
    /// A row may stop short of the last columns.
    pub(super) rows: Vec<Vec<Prose>>,
    /// Its first column names its rows, and it may be wider than a phone.
    pub(super) is_matrix: bool,
}

impl Table {
    pub fn new<T: Into<Prose>>(columns: impl IntoIterator<Item = (T, Align)>) -> Self {
        let (header, align) =
            columns.into_iter().map(|(heading, align)| (heading.into(), align)).unzip();
        Self { align, header, rows: Vec::new(), is_matrix: false }
    }

    pub fn matrix(columns: impl IntoIterator<Item = (Prose, Align)>) -> Self {
        Self { is_matrix: true, ..Self::new(columns) }
    }

    /// With headings of our own, which are read by [`Prose::marked`].
    pub fn marked<'a>(columns: impl IntoIterator<Item = (&'a str, Align)>) -> Self {
        Self::new(columns.into_iter().map(|(heading, align)| (Prose::marked(heading), align)))
    }

    /// A list of facts: each a name, a value and perhaps a remark.
    pub fn facts() -> Self {
        Self { align: vec![Align::Left; 3], header: Vec::new(), rows: Vec::new(), is_matrix: false }
    }

    pub fn row<T: Into<Prose>>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// Adds a row for each item or, if there are too many, for the first and last `ends` of them.
    /// Returns how many are left out.
    pub fn rows_elided<T>(
        &mut self,
        items: &[T],
        ends: usize,
        cells: impl Fn(&T) -> Vec<Prose>,
    ) -> usize {
        if items.len() <= 2 * ends + 2 {
            self.rows.extend(items.iter().map(cells));
            return 0;
        }
        self.rows.extend(items[..ends].iter().map(&cells));
        self.rows.push(vec![Prose::math("⋮"); self.align.len()]);
        self.rows.extend(items[items.len() - ends..].iter().map(cells));
        items.len() - 2 * ends
    }
}
