//! A script's results, in its own wording.

use super::result::Record;
use super::value::Spelling;
use crate::render::Document;
use crate::render::document::{Prose, Table, Tone};
use crate::solve::answer::Wording;

/// A longer fraction would hide the script's words, so it follows them.
const LONGEST_IN_LINE: usize = 40;

pub(super) fn describe(
    document: &mut Document,
    lines: &[Vec<Wording>],
    results: Vec<Record>,
    spelling: Spelling,
) {
    let (mut printed, mut details) = (Table::facts(), Vec::new());
    let shown = |record: &Record| {
        let [decimal, residue, fraction] = spelling.cells(record.value.clone().unwrap_or_default());
        let fraction = fraction.filter(|fraction| fraction.len() <= LONGEST_IN_LINE);
        let beside = [
            decimal
                .clone()
                .filter(|decimal| fraction.as_ref().is_some_and(|fraction| fraction != decimal)),
            residue
                .clone()
                .filter(|_| decimal.is_some())
                .map(|residue| format!("residue {residue}")),
        ];
        let beside: Vec<_> = beside.into_iter().flatten().collect();
        Prose::toned(Tone::Key, fraction.or(decimal).or(residue).unwrap_or_default())
            + Prose::from(if beside.is_empty() {
                String::new()
            } else {
                format!(" ({})", beside.join(", "))
            })
    };
    for line in lines {
        let mut rows = vec![None];
        for wording in line {
            let parts: Vec<_> = match wording {
                Wording::Text(text) => text
                    .split('\n')
                    .map(|text| {
                        (!text.is_empty()).then(|| Prose::quoting(&text.replace('\t', " ")))
                    })
                    .collect(),
                Wording::Result(index) => vec![Some(shown(&results[*index]))],
            };
            for (index, part) in parts.into_iter().enumerate() {
                let before = if index == 0 { rows.pop().flatten() } else { None };
                rows.push(before.into_iter().chain(part).reduce(|before, part| before + part));
            }
        }
        rows.into_iter().flatten().for_each(|row| printed.row([row]));
    }
    document.table(printed);
    for record in results {
        let fraction = record
            .value
            .and_then(|value| value.fraction)
            .filter(|fraction| fraction.len() > LONGEST_IN_LINE);
        let error = record.stats.map(|stats| {
            stats.standard_deviation.unwrap_or_else(|| {
                "not known, since this is no plain sum over separate trials".to_owned()
            })
        });
        let facts = [("exactly", fraction), ("standard error", error)]
            .into_iter()
            .filter_map(|(label, text)| Some((label, text?)));
        details.extend(facts.map(|(label, text)| {
            [Prose::quoting(&record.name.replace(['\n', '\t'], " ")), label.into(), text.into()]
        }));
    }
    if !details.is_empty() {
        let mut table = Table::facts();
        details.into_iter().for_each(|row| table.row(row));
        document.table(table);
    }
}
