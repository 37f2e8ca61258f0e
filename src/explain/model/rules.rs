//! What a model is: its source, or its moves.

use crate::explain::Subject;
use crate::explain::notation::{Notation, listed};
use crate::explain::sheet::{Section, Sheet};
use crate::render::Document;
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table};
use crate::report::words::counted;
use crate::solve::Answer;
use crate::solve::study::{Meaning, Study};

const MOST_LINES: usize = 90;
const LONGEST_LINE: usize = 400;
/// A chain with more states has its moves listed, and not set out as a matrix.
const MOST_COLUMNS: usize = 6;

pub(super) fn describe(
    sheet: &mut Sheet,
    subject: Subject,
    study: &Study,
    answer: &Answer,
    notation: &Notation,
) {
    if !sheet.has(Section::Rules) {
        return;
    }
    sheet.heading(if let Subject::Program(_) = subject { "The game" } else { "The model" });
    let settings =
        answer.settings.iter().map(|(name, value)| Prose::name(&format!("{name} = {value}")));
    let settings = if answer.settings.is_empty() {
        Prose::default()
    } else {
        Prose::from(", with ") + listed(settings.collect(), "and")
    };
    sheet.give(|document| {
        match subject {
            Subject::Program(program) => {
                source(document, "This Python program plays the game.", program.source());
                document.plain(
                    Prose::from("Imagine running ")
                        + Prose::name(program.question())
                        + settings
                        + " again and again. What does it give in the long run?",
                );
            }
            Subject::Prism(model) => {
                let kind =
                    if model.is_dtmc() { "a Markov chain" } else { "a Markov decision process" };
                source(document, &format!("This is {kind} in the PRISM language."), model.source());
                let texts: foldhash::HashMap<_, _> = model.named_properties().collect();
                let property = |(name, _): &(String, _)| match texts.get(&**name) {
                    Some(text) => Prose::name(&format!("\"{name}\": {text}")),
                    None => Prose::name(name),
                };
                if let [only] = &model.properties[..] {
                    document.plain(
                        Prose::from("We want the value of ")
                            + property(only)
                            + " in the initial state"
                            + settings
                            + ".",
                    );
                } else {
                    document.plain(
                        Prose::from("We want the value of each of these in the initial state")
                            + settings
                            + ":",
                    );
                    model
                        .properties
                        .iter()
                        .take(MOST_LINES)
                        .for_each(|each| document.plain(property(each)));
                }
            }
            _ => moves(document, study, notation),
        }
        answer.notes.iter().for_each(|note| document.plain(Prose::quoting(&note.replace('`', ""))));
    });
}

fn source(document: &mut Document, introduction: &str, text: &str) {
    let lines: Vec<_> = text.trim_end().lines().collect();
    let shown = lines.iter().take(MOST_LINES).take_while(|line| line.len() <= LONGEST_LINE).count();
    if shown > 0 {
        document.say(introduction);
        document.source(lines[..shown].iter().copied());
    }
    if shown < lines.len() {
        document.say(format!(
            "The source has {} in all, and is not shown from line {} on.",
            counted(lines.len() as u64, "line"),
            shown + 1
        ));
    }
}

fn moves(document: &mut Document, study: &Study, notation: &Notation) {
    let (outline, named) =
        (&study.outline, |state: usize| Prose::name(&study.outline.states[state].name));
    let (endings, playing): (Vec<_>, Vec<_>) =
        (0..outline.states.len()).partition(|&state| outline.states[state].is_ending);
    let ending = match outline.endings {
        0 => "It never ends.".into(),
        count if count == endings.len() => {
            Prose::from("It stops if it comes to ")
                + listed(endings.into_iter().map(named).collect(), "or")
                + "."
        }
        count => format!("It has {}.", counted(count as u64, "ending")).into(),
    };
    let opening = Prose::from(
        "This chain moves from state to state, one step at a time, and where it goes next depends only on where it is. It starts in ",
    ) + named(outline.start)
        + ". "
        + ending;
    if !outline.is_whole() || playing.is_empty() {
        return document.plain(opening);
    }
    let rewards = study.problems.iter().find(|problem| problem.meaning == Meaning::Rest);
    let reward = |state| {
        rewards
            .and_then(|rewards| rewards.equation(state))
            .map(|side| notation.cell(&side.constant))
    };
    let is_matrix = outline.states.len() <= MOST_COLUMNS
        && outline.states.iter().map(|state| state.name.len()).sum::<usize>() <= 30;
    let columns: Vec<_> = match is_matrix {
        true => (0..outline.states.len()).map(|state| (named(state), Right)).collect(),
        false => vec![("to".into(), Left), ("probability".into(), Right)],
    };
    let last = rewards.map(|_| ("mean reward".into(), Right));
    let mut table = Table::new([("from".into(), Left)].into_iter().chain(columns).chain(last));
    for state in playing {
        let moves = outline.moves(state);
        if is_matrix {
            let cell = |to| {
                moves
                    .iter()
                    .find(|(target, _)| *target == to)
                    .map_or(Prose::math("0"), |(_, chance)| notation.cell(chance))
            };
            table.row(
                [named(state)]
                    .into_iter()
                    .chain((0..outline.states.len()).map(cell))
                    .chain(reward(state)),
            );
            continue;
        }
        for (index, (target, chance)) in moves.iter().enumerate() {
            let (from, reward) =
                if index == 0 { (named(state), reward(state)) } else { Default::default() };
            table.row([from, named(*target), notation.cell(chance)].into_iter().chain(reward));
        }
    }
    let explanation = if rewards.is_some() {
        " The table gives the probability of each move, and what a step from each state earns on average."
    } else {
        " The table gives the probability of each move."
    };
    document.plain(opening + explanation);
    document.table(table);
}
