//! Files of jumps.

use num_traits::ToPrimitive;

use super::numbered_lines;
use crate::number::Fraction;
use crate::number::literal::{self, Literal};
use crate::{Error, Jump, Result};

const FROM_WORDS: [&str; 6] = ["from", "start", "source", "src", "origin", "begin"];
const TO_WORDS: [&str; 7] = ["to", "end", "destination", "dest", "dst", "target", "finish"];
const FILLER_WORDS: [&str; 4] = ["square", "cell", "position", "jump"];

/// Reads a file with two squares a line.
///
/// Commas, semicolons, quotes and white space all separate. Blank rows are passed over, and so is
/// a title or header above the first pair; a header such as `to,from` swaps the columns. Any other
/// row is an error.
pub fn jumps(text: &str) -> Result<Vec<Jump>> {
    let rows: Vec<_> = numbered_lines(text)
        .map(|(line, text)| Row { line, text })
        .filter(|row| row.fields().next().is_some())
        .collect();
    let first_pair = rows.iter().position(|row| row.pair().is_some()).unwrap_or(rows.len());
    let (preamble, data) = rows.split_at(first_pair);

    let header = preamble.iter().rposition(|row| row.column_order().is_some());
    let in_cells = data.first().is_some_and(Row::has_cells);
    for (index, row) in preamble.iter().enumerate() {
        // "Board 2" could be a mistyped pair, unless its place or its shape shows otherwise.
        let apart = header.is_some_and(|header| index <= header) || (in_cells && !row.has_cells());
        let (words, numbers) = row.words_and_numbers();
        if words == 0 || (words <= numbers && (numbers > 1 || !apart)) {
            return Err(row.unreadable());
        }
    }
    let swapped =
        header.and_then(|index| preamble[index].column_order()).transpose()? == Some(Order::ToFrom);
    if data.is_empty() {
        return Err(Error::Empty { expected: "jumps: write two squares a line, such as 4,14" });
    }
    let jump = |row: &Row| match row.pair().ok_or_else(|| row.unreadable())? {
        (to, from) if swapped => Ok(Jump { from, to }),
        (from, to) => Ok(Jump { from, to }),
    };
    data.iter().map(jump).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    FromTo,
    ToFrom,
}

struct Row<'a> {
    line: usize,
    text: &'a str,
}

impl Row<'_> {
    fn fields(&self) -> impl Iterator<Item = &str> {
        let separates = |symbol: char| symbol.is_whitespace() || ",;\"'“”‘’".contains(symbol);
        self.text.split(separates).filter(|field| !field.is_empty())
    }

    fn pair(&self) -> Option<(u64, u64)> {
        let mut fields = self.fields();
        let pair = (square(fields.next()?)?, square(fields.next()?)?);
        fields.next().is_none().then_some(pair)
    }

    fn has_cells(&self) -> bool {
        self.text.split([',', ';', '\t']).filter(|cell| !cell.trim().is_empty()).count() > 1
    }

    /// How many fields read as words, and how many as numbers. Some, such as dates, are neither.
    fn words_and_numbers(&self) -> (usize, usize) {
        let is_word = |field: &&str| {
            field.starts_with(char::is_alphabetic) || !field.contains(char::is_numeric)
        };
        let is_number = |field: &&str| literal::decimal(field).is_ok();
        (self.fields().filter(is_word).count(), self.fields().filter(is_number).count())
    }

    /// The order in which this row names the columns, if it names any.
    fn column_order(&self) -> Option<Result<Order>> {
        let lower = self.text.to_lowercase();
        let words: Vec<_> = lower
            .split(|symbol: char| !symbol.is_alphabetic())
            .filter(|word| !word.is_empty() && !FILLER_WORDS.contains(word))
            .collect();
        let position = |names: &[&str]| words.iter().position(|word| names.contains(word));
        let unclear = || {
            Error::invalid(self.text, "a clear header", "name the columns from,to or to,from")
                .on_line(self.line)
        };
        let two_columns = self.fields().count() == 2;
        match (position(&FROM_WORDS), position(&TO_WORDS)) {
            (Some(from), Some(to)) if from < to => Some(Ok(Order::FromTo)),
            (Some(_), Some(_)) if words.len() == 2 => Some(Ok(Order::ToFrom)),
            (Some(_), Some(_)) => Some(Err(unclear())),
            (None, Some(0)) if two_columns && !lower.trim_end().ends_with(words[0]) => {
                Some(Err(unclear()))
            }
            (Some(from), None) if two_columns && !lower.trim_start().starts_with(words[from]) => {
                Some(Err(unclear()))
            }
            _ => None,
        }
    }

    fn unreadable(&self) -> Error {
        let advice = match self.fields().count() {
            ..=2 => "write two squares from 0 up, such as 4,14".to_owned(),
            count => format!("it has {count} fields; keep only the two squares, as in 4,14"),
        };
        Error::invalid(self.text.trim(), "a jump", advice).on_line(self.line)
    }
}

/// Programs also write 38 as 38.0 or 3.8E+01. But 4.000 may be four thousand, and 1.2E+03 may have
/// been 1234.
fn square(field: &str) -> Option<u64> {
    let Literal { value, last_place } = literal::decimal(field).ok()?;
    let grouped = field
        .rsplit_once('.')
        .is_some_and(|(_, places)| places.len() == 3 && literal::is_digits(places));
    let value = value.reduced();
    let certain = value.is_integer() && !grouped && last_place <= Fraction::integer(1);
    value.numer().to_u64().filter(|_| certain)
}
