//! Words for finished answers, as text, JSON or CSV. Nothing here solves anything.

mod audit;
pub(crate) mod cards;
mod dice;
mod result;
mod roll;
mod script;
mod solve;
mod stress;
mod summary;
mod survey;
mod value;
pub(crate) mod words;

use std::io::{self, Write};

use serde::Serialize;

pub use audit::{audit, audited};
pub use cards::cards;
pub use dice::dice;
pub use roll::roll;
pub use solve::solve;
pub use stress::stress;
pub use survey::survey;

use crate::audit::FloatRun;
use crate::render::{Document, Screen, Text};
use crate::{Error, Result};

/// The form of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// For people.
    Text(Screen),
    /// One object a line.
    Json,
    /// A header row, and then one row per value of N, or the table that was asked for.
    Csv,
}

impl Layout {
    fn check_tables(self, asked_for: &[bool]) -> Result<()> {
        if self == Self::Csv && asked_for.iter().filter(|&&asked| asked).count() > 1 {
            return Err(Error::Conflict(
                "CSV holds one table, and two are asked for: ask for each in turn, or use JSON",
            ));
        }
        Ok(())
    }
}

/// A finished report. Nothing can go wrong any more, except writing it.
#[derive(Clone, Debug)]
pub struct Report {
    body: Body,
    /// Whether everything that the report judges met its tolerance.
    pub passed: bool,
}

#[derive(Clone, Debug)]
enum Body {
    Text(Document, Screen),
    Json(Vec<String>),
    Csv(Vec<Vec<String>>),
}

impl Report {
    fn text(document: Document, screen: Screen) -> Self {
        Self { body: Body::Text(document, screen), passed: true }
    }

    fn json(records: impl IntoIterator<Item = impl Serialize>) -> Self {
        let line = |record| serde_json::to_string(&record).expect("every key is a string");
        Self { body: Body::Json(records.into_iter().map(line).collect()), passed: true }
    }

    /// Every row must have the columns of the first.
    fn csv(rows: impl IntoIterator<Item = Columns>) -> Self {
        let mut rows = rows.into_iter().peekable();
        let header = rows.peek().map(|row| row.0.iter().map(|(name, _)| name.clone()).collect());
        let values = rows.map(|row| row.0.into_iter().map(|(_, value)| value).collect());
        Self { body: Body::Csv(header.into_iter().chain(values).collect()), passed: true }
    }

    fn passing(self, passed: bool) -> Self {
        Self { passed, ..self }
    }

    /// With [`Layout::Text`], what it says, to be written in another markup.
    pub fn document(&self) -> Option<&Document> {
        if let Body::Text(document, _) = &self.body { Some(document) } else { None }
    }

    /// Writes the whole report.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        match &self.body {
            Body::Text(document, screen) => write!(out, "{}", Text(document, *screen)),
            Body::Json(lines) => lines.iter().try_for_each(|line| writeln!(out, "{line}")),
            Body::Csv(rows) => {
                let mut writer = csv::Writer::from_writer(out);
                rows.iter().try_for_each(|row| writer.write_record(row)).map_err(|error| {
                    match error.into_kind() {
                        csv::ErrorKind::Io(error) => error,
                        other => io::Error::other(format!("{other:?}")),
                    }
                })?;
                writer.flush()
            }
        }
    }
}

/// One CSV row, as names and values.
#[derive(Default)]
struct Columns(Vec<(String, String)>);

impl Columns {
    fn with(self, name: impl Into<String>, value: impl ToString) -> Self {
        self.with_optional(name, Some(value))
    }

    /// The user's own text. A spreadsheet would run some of it as a formula, but not after a quote mark.
    fn with_text(self, name: &str, text: &str) -> Self {
        let is_formula =
            text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<i64>().is_err();
        self.with(name, format_args!("{}{text}", if is_formula { "'" } else { "" }))
    }

    fn with_run(self, run: &FloatRun, prefix: &str) -> Columns {
        self.with(format!("{prefix}_value"), &run.value)
            .with_optional(format!("{prefix}_bits"), run.bits.as_ref())
            .with(format!("{prefix}_ulps"), &run.ulps)
            .with(format!("{prefix}_absolute_error"), &run.absolute_error)
            .with(format!("{prefix}_relative_error"), &run.relative_error)
            .with_optional(format!("{prefix}_correct_digits"), run.correct_digits)
            .with(format!("{prefix}_within_tolerance"), run.within_tolerance)
    }

    /// The cell is empty if there is no value.
    fn with_optional(mut self, name: impl Into<String>, value: Option<impl ToString>) -> Self {
        self.0.push((name.into(), value.map_or_else(String::new, |value| value.to_string())));
        self
    }
}
