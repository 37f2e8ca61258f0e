//! The derivation for a simulation, a chain file or a PRISM model. Dice games share some of its parts.

mod choices;
pub(super) mod equations;
mod long_run;
pub(super) mod matrices;
mod results;
mod rules;
pub(super) mod solution;
pub(super) mod states;

use super::notation::Notation;
use super::sheet::{Section, Sheet};
use super::{Subject, charts};
use crate::audit::Audited;
use crate::solve::Answer;
use crate::solve::study::{Meaning, Study};
use equations::Topic;

/// For the unknowns of each result in turn.
const LETTERS: [&str; 9] = ["f", "g", "h", "u", "v", "x", "y", "z", "a"];

pub(super) fn derive(
    sheet: &mut Sheet,
    subject: Subject,
    study: &Study,
    answer: &Answer,
    floats: &[Audited],
) {
    let notation = Notation::new(&study.outline, answer.symbol.as_deref());
    let is_chain = matches!(subject, Subject::Chain(..));
    rules::describe(sheet, subject, study, answer, &notation);
    states::describe(sheet, subject, &notation);
    states::diagram(
        sheet,
        &notation,
        study.problems.first(),
        is_chain && sheet.has(Section::Rules),
    );
    let letters = LETTERS.into_iter().filter(|&letter| Some(letter) != notation.symbol);
    for (problem, letter) in study.problems.iter().zip(letters) {
        let is_compared = answer.truths().any(|(name, _)| name == problem.name);
        let topic = Topic { problem, letter, notation: &notation, is_chain, is_compared };
        sheet.heading(&topic.title());
        topic.define(sheet);
        topic.equations(sheet);
        topic.solution(sheet);
        topic.best_options(sheet);
        topic.check(sheet);
    }
    // The matrices are of play to its end, which other properties do not ask about.
    let is_to_end = !matches!(subject, Subject::Prism(_))
        || study.problems.iter().any(|problem| problem.meaning == Meaning::Property);
    if let Some(matrices) = study.matrices.as_ref().filter(|_| is_to_end) {
        matrices::show(sheet, &notation, matrices);
    }
    long_run::after(sheet, &notation, &study.after);
    study.balances.iter().for_each(|balance| long_run::balance(sheet, &notation, balance));
    results::answers(sheet, subject, study, answer, &notation);
    if let Some((result, sketch)) = &study.sketch {
        sheet.heading("The distribution");
        charts::distribution(sheet, sketch, result.as_deref(), "step");
    }
    results::in_doubles(sheet, floats);
}
