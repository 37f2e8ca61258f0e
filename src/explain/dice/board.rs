//! The derivation for a board, and for any game that may never end.

use num_rational::BigRational;

use crate::Game;
use crate::error::join;
use crate::explain::model::equations::Topic;
use crate::explain::numbers::{self, result, size_note};
use crate::explain::sheet::{Section, Sheet, blank};
use crate::number::Scalar;
use crate::render::Document;
use crate::render::document::Align::Right;
use crate::render::document::{Prose, Table, Tone};
use crate::render::math::Math;
use crate::report::words::{counted, squares};
use crate::solve::dice::worked::Worked;
use crate::solve::study::{Linear, Outline};
use crate::solve::{Expectation, Step};

/// The table of f(i) has this many squares to a row, and shows this many rows at each end.
const SQUARES_PER_ROW: usize = 3;
const ROWS_AT_EACH_END: usize = 17;
const LONGEST_WAY: usize = 12;

pub(super) fn derive(sheet: &mut Sheet, game: &Game, worked: &Worked, topic: &Topic) {
    sheet.heading("One equation for each square");
    let mean = match &worked.expectation {
        Expectation::Finite(mean) => mean,
        Expectation::Infinite { finish_probability, stuck } => {
            return trap(sheet, game, worked, topic, stuck, finish_probability);
        }
    };
    topic.define(sheet);
    if topic.notation.outline.is_whole() {
        topic.equations(sheet);
    } else {
        telling_equations(sheet, game, worked, topic);
    }
    sheet.heading("The answer");
    if topic.problem.steps.is_some() {
        topic.solution(sheet);
        sheet.remark(Section::Solution, |remark| remark.say(numbers::on_average(mean)));
        topic.check(sheet);
    } else {
        let blanks = |blanks: &mut Document| blanks.equation(Math::from("f(0) = ") + blank());
        sheet.ask(
            Section::Solution,
            "Let a computer solve the equations of all squares together.".into(),
            blanks,
            |answer| solution(answer, &worked.steps, mean),
        );
        topic.check_at(sheet, topic.notation.outline.start);
    }
}

fn place_of(outline: &Outline, square: u64) -> usize {
    outline
        .states
        .iter()
        .position(|state| state.origin as u64 == square)
        .expect("the outline has it")
}

/// The goal adds no term.
pub(super) fn first_step(topic: &Topic, square: u64) -> Math {
    let (outline, state) = (topic.notation.outline, place_of(topic.notation.outline, square));
    let terms =
        outline.moves(state).iter().filter(|(target, _)| !outline.states[*target].is_ending);
    topic.notation.equation(
        "f",
        state,
        &Linear { constant: Scalar::ONE, terms: terms.cloned().collect() },
    )
}

pub(super) fn blank_equations(document: &mut Document, squares: impl IntoIterator<Item = u64>) {
    squares.into_iter().for_each(|square| {
        document.equation(Math::from(format!("f({square}) = ")) + Math::Blank(32))
    });
}

fn telling_equations(sheet: &mut Sheet, game: &Game, worked: &Worked, topic: &Topic) {
    let last = worked
        .steps
        .last()
        .map(|step| step.i)
        .filter(|&last| worked.jumping.iter().all(|&(square, _)| square != last));
    let mut asked: Vec<_> = [0]
        .into_iter()
        .chain(worked.jumping.iter().map(|&(square, _)| square))
        .chain(last)
        .collect();
    asked.dedup();
    sheet.ask(Section::Equations, "For each square below, write an equation by following one round.".into(), |blanks| blank_equations(blanks, asked), |answer| {
        answer.say(format!("Then $f({}) = 0$. From any other square we play one round, and carry on from wherever it leaves us; a roll that ends the game adds no term. At the start:", game.goal()));
        answer.equation(first_step(topic, 0));
        for &(square, from) in &worked.jumping {
            let to = game.after_jumps(from);
            let direction = if to > from { "forward" } else { "back" };
            let effect = if to == game.goal() { "That ends the game, so the roll adds no term".to_owned() } else { format!("So $f({to})$ stands where $f({from})$ would") };
            answer.say(format!("From square {square} a roll can land on {from}, which leads {direction} to {to}. {effect}:"));
            answer.equation(first_step(topic, square));
        }
        if let Some(last) = last {
            answer.say(format!("Square {last} is the last on which a round can start:"));
            answer.equation(first_step(topic, last));
        }
    });
}

fn solution(document: &mut Document, steps: &[Step], mean: &BigRational) {
    document.say(format!(
        "A round can start on {}, and each gives one linear equation. That is too much to solve on paper. A computer takes the unknowns out one by one, in exact fractions, and finds",
        counted(steps.len() as u64, "square")
    ));
    document.equation(format!("f(0) = {}", result(mean)));

    let per_row = if steps.len() <= 12 { 1 } else { SQUARES_PER_ROW };
    let mut table = Table::marked([("$i$", Right), ("$f(i)$", Right)].repeat(per_row));
    let cells = |row: &&[Step]| {
        let value = |f: &BigRational| {
            if per_row == 1 {
                numbers::cell(f)
            } else {
                Prose::math(numbers::rounded(&f.into(), 5))
            }
        };
        row.iter()
            .flat_map(|step| {
                [
                    Prose::toned(Tone::Key, step.i.to_string()),
                    step.f.as_ref().map(value).unwrap_or_default(),
                ]
            })
            .collect()
    };
    let omitted =
        table.rows_elided(&steps.chunks(per_row).collect::<Vec<_>>(), ROWS_AT_EACH_END, cells)
            * per_row;
    document.say(format!(
        "{}{} The table gives $f(i)$ for each of those squares{}{}.",
        size_note(mean),
        numbers::on_average(mean),
        if per_row == 1 { "" } else { ", rounded to five digits" },
        if omitted == 0 { String::new() } else { format!(", but for {omitted} in the middle") }
    ));
    document.table(table);
}

fn trap(
    sheet: &mut Sheet,
    game: &Game,
    worked: &Worked,
    topic: &Topic,
    stuck: &[u64],
    finish_probability: &BigRational,
) {
    let (way, outline) = (&worked.way_to_trap, topic.notation.outline);
    let last = way[way.len() - 1];
    if sheet.has(Section::Equations) {
        sheet.give(|document| {
            document.say("Let $f(s)$ be the mean number of rounds still to take from square $s$.")
        });
    }
    sheet.ask_freely(Section::Equations, "Can play from every square that it reaches still end? What follows for $f(0)$?", 6, |answer| {
        let targets: Vec<_> = outline.moves(place_of(outline, last)).iter().map(|&(target, _)| outline.states[target].origin as u64).collect();
        answer.say(format!(
            "Play can reach {}, and from there no sequence of rolls ever ends the game: it is stuck. From square {last}, every roll leads to {}:",
            squares(stuck), squares(&targets).replace(" and ", " or ")
        ));
        answer.equation(first_step(topic, last));
        answer.say(format!("The probabilities on the right add up to 1, and they all belong to squares that are stuck. Among those squares, the one with the least $f$ would have to exceed itself by 1. No finite numbers can do that, so $f({last}) = ∞$."));
        if last != 0 {
            let mut stops: Vec<_> = way.iter().map(u64::to_string).collect();
            if stops.len() > LONGEST_WAY {
                stops.splice(3..stops.len() - 2, ["⋯".to_owned()]);
            }
            answer.say(format!("Play can go ${}$, which has some probability $q > 0$. Those games alone make $f(0) ≥ q·f({last})$, so $f(0) = ∞$ too.", join(stops, " → ")));
        }
    });
    if last == 0 {
        return;
    }
    sheet.heading("The chance of finishing");
    topic.define(sheet);
    if topic.problem.steps.is_some() {
        topic.equations(sheet);
        topic.solution(sheet);
        return topic.check(sheet);
    }
    let blanks = |blanks: &mut Document| blanks.equation(Math::from("g(0) = ") + blank());
    sheet.ask(Section::Solution, Prose::marked("Let a computer find $g(0)$."), blanks, |answer| {
        answer.say(format!("It is 1 on square {} and 0 on a stuck one. Everywhere else it obeys the equation for $f$ without the leading 1, and with a term for the last square. These equations are too many to solve on paper. A computer finds", game.goal()));
        answer.equation(format!("g(0) = {}", result(finish_probability)));
        answer.say(format!("{}With the remaining probability, play goes on for ever.", size_note(finish_probability)));
    });
}
