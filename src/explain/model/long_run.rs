//! Where a chain is after some steps, and in the long run.

use super::solution::{room_for, substitute};
use crate::explain::notation::{Notation, Shown, equalities};
use crate::explain::sheet::{Section, Sheet, blank, blank_cell};
use crate::number::Scalar;
use crate::render::Document;
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table};
use crate::render::math::Math;
use crate::solve::study::{Balance, Linear};

const MOST_COLUMNS: usize = 15;

pub(super) fn after(sheet: &mut Sheet, notation: &Notation, rows: &[Vec<Scalar>]) {
    let states = notation.outline.states.len();
    if rows.len() < 2 || states > MOST_COLUMNS {
        return;
    }
    let table = |is_filled: bool| {
        let columns = (0..states).map(|state| (notation.state(state), Right));
        let mut table = Table::matrix([("steps".into(), Left)].into_iter().chain(columns));
        for (steps, chances) in rows.iter().enumerate() {
            let cell =
                |chance| if is_filled || steps == 0 { notation.cell(chance) } else { blank_cell() };
            table.row([Prose::math(steps.to_string())].into_iter().chain(chances.iter().map(cell)));
        }
        table
    };
    sheet.heading("Step by step");
    sheet.ask(Section::Solution, "Find the probability of each state after each number of steps.".into(), |blanks| blanks.table(table(false)), |answer| {
        answer.say("At first, play is sure to be at the start. In each step, every state shares out its probability among its moves. So each row below is the row above it, times the matrix of the moves.");
        answer.table(table(true));
    });
}

pub(super) fn balance(sheet: &mut Sheet, notation: &Notation, balance: &Balance) {
    let members = Vec::from_iter(balance.inflows.keys().copied());
    let (root, is_all) = (members[0], members.len() == notation.outline.states.len());
    let share = |state| notation.unknown("π", state);
    let is_sure = balance.entering == Scalar::ONE;
    sheet.heading(&if is_sure {
        "The long run".to_owned()
    } else {
        format!("The long run with {}", notation.label(root))
    });
    if [Section::Equations, Section::Solution, Section::Check]
        .into_iter()
        .any(|section| sheet.has(section))
    {
        let closed = if is_all {
            Prose::default()
        } else {
            Prose::from("Once play is among ")
                + notation.states(&members, "and")
                + ", it stays there. "
        };
        let over_plays = if is_sure {
            ""
        } else {
            ", on average over all plays, with 0 for those that go elsewhere"
        };
        sheet.give(|document| document.plain(closed + "Let $π(s)$ be the share of the time that play spends in state $s$ in the long run" + over_plays + ". It is an average over time, so it exists even for a chain that moves in a fixed cycle."));
    }
    let blanks = |blanks: &mut Document, width| {
        members
            .iter()
            .for_each(|&state| blanks.equation(share(state).math + " = " + Math::Blank(width)))
    };
    sheet.ask(Section::Equations, "Write the balance equation of each state. Which further condition do the shares meet?".into(), |document| {
        blanks(document, 32);
        document.room(1);
    }, |answer| {
        answer.say("Play is in a state just as often as it steps into it. Adding up the ways to do so gives the balance equations:");
        balance.inflows.iter().for_each(|(&state, inflow)| answer.equation(notation.equation("π", state, inflow)));
        answer.say(if is_sure { "Besides, the shares make up the whole:" } else { "Besides, the shares add up to the probability of getting here:" });
        answer.equation(equalities([Shown::sum(members.iter().map(|&state| share(state))), notation.number(&balance.entering)]));
    });
    let Some(steps) = &balance.visits.steps else { return };
    let value = |values: &[Option<Scalar>], state: usize| values[state].clone().unwrap_or_default();
    sheet.ask(Section::Solution, "Solve the equations.".into(), |document| {
        document.room(room_for(steps));
        members.iter().for_each(|&state| document.equation(share(state).math + " = " + blank()));
    }, |answer| {
        answer.plain(
            Prose::marked("The balance equations fix the shares only up to a common factor. So we first find $w(s)$, the share of $s$ divided by that of ") + notation.state(root)
                + ". It obeys the same equations, and " + equalities([notation.unknown("w", root), Shown::exactly("1")]) + ".",
        );
        substitute(answer, notation, "w", steps);
        answer.say("These add up to");
        let visits = members.iter().map(|&state| notation.factor(&value(&balance.visits.values, state)));
        answer.equation(equalities([Shown::sum(visits), notation.number(&balance.total)]));
        let entering = if is_sure { Prose::default() } else { Prose::from(", and multiplied by the probability ") + notation.number(&balance.entering).math + " of getting here" };
        answer.plain(Prose::from("Divided by that sum") + entering + ", they are the shares:");
        members.iter().for_each(|&state| answer.equation(share(state).math + " = " + notation.result(&value(&balance.shares, state))));
    });
    let question =
        Prose::from("Check your shares in the balance equation of ") + notation.state(root) + ".";
    sheet.ask(
        Section::Check,
        question,
        |blanks| blanks.room(3),
        |answer| {
            let (inflow, own) = (&balance.inflows[&root], value(&balance.shares, root));
            assert!(inflow.at(&balance.shares).as_ref() == Some(&own), "the shares are in balance");
            let put_in = members
                .iter()
                .map(|&state| (state, Linear::number(value(&balance.shares, state))))
                .collect();
            answer.plain(
                Prose::from("We have not used the equation of ")
                    + notation.state(root)
                    + ", so it makes a check:",
            );
            answer.equation(equalities([
                notation.side_with("π", inflow, &put_in),
                notation.number(&own),
                share(root),
            ]));
        },
    );
}
