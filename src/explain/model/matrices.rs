//! The matrices of an absorbing chain.

use crate::explain::notation::Notation;
use crate::explain::sheet::{Section, Sheet, blank_cell};
use crate::number::Scalar;
use crate::render::Document;
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table};
use crate::solve::study::Matrices;

/// Nobody inverts a larger one by hand.
const MOST_ASKED: usize = 7;

pub(in crate::explain) fn show(sheet: &mut Sheet, notation: &Notation, matrices: &Matrices) {
    let Matrices { transient, endings, q, r, n, t, b } = matrices;
    let (word, step) = (notation.state_word, notation.step_word);
    let headings =
        |states: &[usize]| states.iter().map(|&state| notation.state(state)).collect::<Vec<_>>();
    let matrix = |name: &str, columns: Vec<Prose>, rows: Option<&[Vec<Scalar>]>| {
        let width = columns.len();
        let mut table = Table::matrix(
            [(Prose::math(name), Left)]
                .into_iter()
                .chain(columns.into_iter().map(|column| (column, Right))),
        );
        for (index, &state) in transient.iter().enumerate() {
            let cell = |column: usize| {
                rows.map_or_else(blank_cell, |rows| notation.cell(&rows[index][column]))
            };
            table.row([notation.state(state)].into_iter().chain((0..width).map(cell)));
        }
        table
    };
    let sums: Vec<_> = t.iter().map(|sum| vec![sum.clone()]).collect();
    let one_step = |document: &mut Document, is_filled: bool| {
        document.table(matrix("Q", headings(transient), is_filled.then_some(q)));
        document.table(matrix("R", headings(endings), is_filled.then_some(r)));
    };
    let inverse = |answer: &mut Document| {
        answer.say(format!("The entries of $Q^k$ are the probabilities of being at each {word} after $k$ {step}s. So the sum $I + Q + Q^2 + ⋯$ counts how often play is there on average, and that sum is the fundamental matrix, $N = (I - Q)^{{-1}}$."));
        answer.table(matrix("N", headings(transient), Some(n)));
        answer.say(format!("Each visit is one {step}, so the sum of a row of $N$ is the mean number of {step}s from its {word}."));
        answer.table(matrix("N·1", vec![format!("{step}s").into()], Some(&sums)));
        if endings.len() > 1 {
            answer.say("Each visit is also a chance to end, so the product $N·R$ has the probability of each ending.");
            answer.table(matrix("N·R", headings(endings), Some(b)));
        }
    };
    sheet.heading("The matrices");
    let definition = format!(
        "Textbooks gather the probabilities of one {step} in two matrices, with a row for each {word} where play goes on. $Q$ has the moves among those, and $R$ the moves to an ending."
    );
    if transient.len() > MOST_ASKED {
        return sheet.remark(Section::Matrices, |remark| {
            remark.say(definition);
            one_step(remark, true);
            inverse(remark);
        });
    } else if sheet.has(Section::Matrices) {
        sheet.give(|document| document.say(definition));
    }
    sheet.ask(
        Section::Matrices,
        Prose::marked("Fill in $Q$ and $R$."),
        |blanks| one_step(blanks, false),
        |answer| one_step(answer, true),
    );
    let blanks = |blanks: &mut Document| {
        blanks.room(4);
        blanks.table(matrix("N", headings(transient), None));
    };
    sheet.ask(
        Section::Matrices,
        Prose::marked("Find $N = (I - Q)^{-1}$. What do the sums of its rows mean?"),
        blanks,
        inverse,
    );
}
