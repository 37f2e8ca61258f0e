//! One result's equations, solved step by step, and checked.

use super::equations::Topic;
use crate::explain::notation::{Notation, Shown, equalities};
use crate::explain::numbers::note_size;
use crate::explain::sheet::{Section, Sheet, blank_cell};
use crate::number::Scalar;
use crate::render::Document;
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table};
use crate::render::math::Math;
use crate::solve::study::substitution::Step;
use crate::solve::study::{Linear, Meaning};

/// Lines of room for each step, and for all of them.
const ROOM_PER_STEP: usize = 2;
const MOST_ROOM: usize = 16;
/// A table of more states would be too wide.
const MOST_COLUMNS: usize = 9;

/// Each step, with the words that lead from one to the next.
pub(super) fn substitute(
    document: &mut Document,
    notation: &Notation,
    letter: &str,
    steps: &[Step],
) {
    for (index, step) in steps.iter().enumerate() {
        let (unknown, before) =
            (notation.unknown(letter, step.state), index.checked_sub(1).map(|index| &steps[index]));
        match before {
            Some(before) if step.is_on_way_back && !before.is_on_way_back => document.say("That closes the circle. Now we go back through the same equations, and put in what we have found:"),
            Some(before) if !step.is_on_way_back && (before.is_on_way_back || before.division.is_some()) => {
                document.plain(Prose::from("Next comes ") + unknown.math.clone() + ":");
            }
            _ => {}
        }
        let (mut sides, mut side) =
            (vec![unknown.clone(), notation.side(letter, &step.first)], &step.first);
        for round in &step.rounds {
            sides.extend([
                notation.side_with(letter, side, &round.put_in),
                notation.side(letter, &round.gathered),
            ]);
            side = &round.gathered;
        }
        document.equation(equalities(sides));
        if let Some((lack, quotient)) = &step.division {
            let own = notation.times(&side.terms[&step.state], unknown.clone());
            document.plain(
                Prose::from("Take ")
                    + own.math
                    + " from both sides, and divide by "
                    + notation.number(lack).math
                    + ":",
            );
            document.equation(equalities([unknown, notation.side(letter, quotient)]));
        }
    }
}

pub(super) fn room_for(steps: &[Step]) -> usize {
    (2 + ROOM_PER_STEP * steps.len()).min(MOST_ROOM)
}

impl Topic<'_> {
    pub fn solution(&self, sheet: &mut Sheet) {
        if !self.problem.sweeps.is_empty() {
            return self.sweeps(sheet);
        }
        let Some(steps) = self.problem.steps.as_ref().filter(|steps| !steps.is_empty()) else {
            return;
        };
        let (outline, word) = (self.notation.outline, self.notation.state_word);
        let question = if outline.has_choices() {
            "Choose an option in each state, so that play is sure to end, and solve the equations that are left. Change any option that another one beats, until none is beaten."
        } else {
            "Solve the equations."
        };
        let blanks = |blanks: &mut Document| {
            blanks.room(room_for(steps));
            self.start_blank(blanks);
        };
        sheet.ask(Section::Solution, question.into(), blanks, |answer| {
            let choice = if outline.has_choices() { "We keep one option in each state, and show afterwards that none is better. " } else { "" };
            let order = if steps.len() > 1 { format!("We take one {word} at a time. Into its equation we put all that we have found so far, and gather the terms:") } else { "We put in what is known:".to_owned() };
            answer.say(format!("{choice}{order}"));
            substitute(answer, self.notation, self.letter, steps);
            self.conclude(answer, steps);
        });
    }

    fn conclude(&self, document: &mut Document, steps: &[Step]) {
        let start = self.notation.outline.start;
        let Some(value) = &self.problem.values[start] else {
            if let Some(last) = steps.iter().rfind(|step| step.state == start) {
                document.say("So from the start, each ending has the probability that stands in front of it:");
                document.equation(self.notation.equation(self.letter, start, last.result()));
            }
            return;
        };
        document.say("So at the start,");
        document.equation(self.unknown(start).math + " = " + self.notation.result(value));
        note_size(document, value);
        if !self.problem.offset.is_zero() && self.problem.meaning != Meaning::Steps {
            document.plain(
                Prose::from("The result has ")
                    + self.notation.number(&self.problem.offset).math
                    + " in it before the first step, so its mean is",
            );
            let parts = [&self.problem.offset, value].map(|part| self.notation.factor(part));
            let whole = self.notation.number(&(&self.problem.offset + value));
            document.equation(equalities([Shown::sum(parts), whole]));
        }
    }

    fn sweeps(&self, sheet: &mut Sheet) {
        let open = self.open();
        if open.is_empty() || open.len() > MOST_COLUMNS {
            return;
        }
        let table = |is_filled: bool| {
            let columns = open.iter().map(|&state| (self.notation.state(state), Right));
            let mut table = Table::new([(Prose::math("k"), Left)].into_iter().chain(columns));
            for (steps, values) in self.problem.sweeps.iter().enumerate() {
                let cell = |&state: &usize| {
                    values[state]
                        .as_ref()
                        .filter(|_| is_filled)
                        .map_or_else(blank_cell, |value| self.notation.cell(value))
                };
                table
                    .row([Prose::math(steps.to_string())].into_iter().chain(open.iter().map(cell)));
            }
            table
        };
        sheet.ask(Section::Solution, "Fill in the table, row by row.".into(), |blanks| blanks.table(table(false)), |answer| {
            answer.say("With no step left, each of these states has the value 0. Every later row follows from the one above it.");
            answer.table(table(true));
        });
    }

    /// Takes an equation that the solution has changed, since any other would only repeat a step.
    pub fn check(&self, sheet: &mut Sheet) {
        let steps = self.problem.steps.iter().flatten();
        let changed = steps
            .clone()
            .rfind(|step| step.is_on_way_back)
            .or(steps.clone().rfind(|step| step.division.is_some()));
        changed.into_iter().for_each(|step| self.check_at(sheet, step.state));
    }

    pub fn check_at(&self, sheet: &mut Sheet, state: usize) {
        let (values, notation) = (&self.problem.values, self.notation);
        let Some((side, own)) = self.problem.equation(state).zip(values[state].as_ref()) else {
            return;
        };
        let Some(total) = side.at(values) else { return };
        assert!(total == *own, "the values satisfy the first-step equation");
        let value = |target: &usize| values[*target].clone().unwrap_or_default();
        let put_in =
            side.terms.keys().map(|target| (*target, Linear::number(value(target)))).collect();
        let (unknown, whole) =
            (self.unknown(state).math, notation.side_with(self.letter, side, &put_in));
        let question =
            Prose::from("Check your values in the equation for ") + unknown.clone() + ".";
        sheet.ask(
            Section::Check,
            question,
            |blanks| blanks.room(3),
            |answer| {
                if whole.is_exact && notation.number(own).is_exact {
                    answer.plain(
                        Prose::from(
                            "As a check, put the values into the right side of the equation for ",
                        ) + unknown.clone()
                            + ":",
                    );
                    answer.equation(equalities([whole, notation.number(own)]));
                    return answer.plain(Prose::from("That is ") + unknown + " again.");
                }
                let others = side.terms.iter().filter(|(target, _)| **target != state);
                let gap = |(target, chance): (&usize, &Scalar)| {
                    notation.times(chance, notation.factor(&(own - &value(target))))
                };
                let mut gaps: Vec<_> = others.map(gap).collect();
                crate::explain::numbers::elide(&mut gaps, Shown::exactly("⋯"));
                let drop = unknown.clone() + " - " + Math::from(format!("{}(t)", self.letter));
                answer.plain(
                    Prose::from("As a check, look at the equation for ")
                        + unknown
                        + ". Its probabilities add up to 1, so it says that the differences "
                        + drop
                        + &*format!(" to each next {} $t$ must average to ", notation.state_word)
                        + notation.number(&side.constant).math
                        + ". They do:",
                );
                answer.equation(equalities([Shown::sum(gaps), notation.number(&side.constant)]));
            },
        );
    }
}
