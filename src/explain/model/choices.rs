//! The best option in each state, beside the others.

use super::equations::Topic;
use crate::chain::counters::Chooser;
use crate::explain::sheet::{Section, Sheet, blank_cell};
use crate::render::Document;
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table, Tone};
use crate::solve::study::Row;

/// A state with more options shows its first ones, and the one that is kept.
const MOST_OPTIONS: usize = 6;
const MOST_ROWS_TO_A_TABLE: usize = 30;

impl Topic<'_> {
    pub(super) fn best_options(&self, sheet: &mut Sheet) {
        let (outline, values) = (self.notation.outline, &self.problem.values);
        let (mut rows, mut is_cut, mut has_tie) = (Vec::new(), false, false);
        for (state, row) in self.problem.rows.iter().enumerate() {
            let Row::Open { chooser: Some(chooser), options, chosen } = row else { continue };
            let shown = |&(place, _): &(usize, _)| {
                options.len() > 1 && (place < MOST_OPTIONS || place == *chosen)
            };
            is_cut |= options.len() > MOST_OPTIONS;
            for (place, side) in options.iter().enumerate().filter(shown) {
                let (value, name) =
                    (side.at(values), Prose::name(&outline.states[state].options[place].name));
                has_tie |= place != *chosen && value == values[state];
                let verdict = match (value == values[state], chooser) {
                    (false, _) => "",
                    (true, _) if place != *chosen => "ties",
                    (true, Chooser::Maximizer) => "greatest",
                    (true, Chooser::Minimizer) => "least",
                };
                let value =
                    value.map_or("may never end".into(), |value| self.notation.cell(&value));
                let state = if place == 0 { self.notation.state(state) } else { Prose::default() };
                let verdict = if verdict.is_empty() {
                    Prose::default()
                } else {
                    Prose::toned(Tone::Key, verdict)
                };
                rows.push((place < MOST_OPTIONS, [state, name, value, verdict]));
            }
        }
        if rows.is_empty() {
            return;
        }
        let tables = |document: &mut Document, rows: Vec<[Prose; 4]>| {
            for part in rows.chunks(MOST_ROWS_TO_A_TABLE) {
                let mut table = Table::marked([
                    ("state", Left),
                    ("option", Left),
                    ("value", Right),
                    ("best", Left),
                ]);
                part.iter().for_each(|row| table.row(row.clone()));
                document.table(table);
            }
        };
        // An option past the first few is listed only because it is best.
        let open = rows
            .iter()
            .filter(|(is_early, _)| *is_early)
            .map(|(_, [state, name, ..])| [state.clone(), name.clone(), blank_cell(), blank_cell()])
            .collect();
        let question = "What is each option worth, if play goes on at its best? Mark the best option in each state.";
        sheet.ask(Section::Choices, question.into(), |blanks| tables(blanks, open), |answer| {
            let scope = if outline.is_whole() { "No option beats the one that we kept, so this play is best." } else { "These are the first choices that play can meet." };
            let cut = if is_cut { " Of many options, only the first few and the best are listed." } else { "" };
            let tie = if has_tie { " An option that ties is as good if it is taken once. Taken every time, it may go round in circles." } else { "" };
            answer.say(format!("With the values of the states in hand, we can work out what each option is worth. {scope}{tie}{cut}"));
            tables(answer, rows.into_iter().map(|(_, row)| row).collect());
        });
    }
}
