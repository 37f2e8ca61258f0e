//! What the states are, and their diagram.

use std::collections::BTreeMap;

use crate::error::join;
use crate::explain::Subject;
use crate::explain::notation::{Notation, listed};
use crate::explain::sheet::{Section, Sheet, blank_cell};
use crate::number::Scalar;
use crate::render::diagram::{Arrow, Diagram, Role};
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Figure, Prose, Table};
use crate::report::words::counted;
use crate::solve::study::Problem;

/// Past these, a diagram cannot be read.
const MOST_STATES: usize = 18;
const MOST_ARROWS: usize = 44;
const LONGEST_LABEL: usize = 26;
/// These sections speak of states.
const WITH_STATES: [Section; 6] = [
    Section::Diagram,
    Section::Equations,
    Section::Solution,
    Section::Choices,
    Section::Check,
    Section::Matrices,
];

pub(super) fn describe(sheet: &mut Sheet, subject: Subject, notation: &Notation) {
    let outline = notation.outline;
    if !WITH_STATES.into_iter().any(|section| sheet.has(section)) {
        return;
    }
    let mut text = Prose::marked(match subject {
        Subject::Program(_) => {
            "A state holds all that can still affect how play goes on. A step leads from one state to the next, with all the draws in between: in a loop, it is one pass. "
        }
        Subject::Prism(_) => {
            "A state gives each variable a value, and a step carries out one command. "
        }
        _ => "",
    });
    let endings = match outline.endings {
        0 => String::new(),
        1 if outline.size == 1 => ", which is an ending".to_owned(),
        1 => ", and one of them is an ending".to_owned(),
        count => format!(", and {count} of them are endings"),
    };
    text = text + &*format!("Play can reach {}{endings}.", counted(outline.size as u64, "state"));
    let variables: Vec<_> = outline.variables.iter().map(|name| Prose::name(name)).collect();
    let has_truths = matches!(subject, Subject::Prism(_))
        && outline.states.iter().any(|state| state.name.contains(['T', 'F']));
    if !variables.is_empty() {
        let opening = if variables.len() == 1 {
            " We name a state by the value of "
        } else {
            " We name a state by the values of "
        };
        text = text
            + opening
            + listed(variables, "and")
            + if has_truths { ", with T for true and F for false." } else { "." };
    }
    if !outline.is_whole() {
        text = text + " That is too many to write out, so only a few are shown here.";
    }
    sheet.heading("The states");
    sheet.give(|document| {
        if !notation.is_numbered {
            return document.plain(text);
        }
        document.plain(text + " To keep the formulas short, each gets a number.");
        let mut table = Table::marked([("number", Right), ("state", Left)]);
        let states = Vec::from_iter(outline.states.iter().enumerate());
        table.rows_elided(&states, 30, |(place, state)| {
            vec![notation.state(*place), Prose::name(&state.name)]
        });
        document.table(table);
    });
}

/// The best options for the `problem` stand out. Where the rules already list the moves, it `is_given`.
pub(in crate::explain) fn diagram(
    sheet: &mut Sheet,
    notation: &Notation,
    problem: Option<&Problem>,
    is_given: bool,
) {
    let outline = notation.outline;
    let is_small = sheet.has(Section::Diagram)
        && outline.is_whole()
        && (2..=MOST_STATES).contains(&outline.states.len());
    let Some(whole) = is_small.then(|| arrows(notation, problem, true)).filter(|arrows| {
        arrows.len() <= MOST_ARROWS
            && arrows.iter().all(|arrow| arrow.label.chars().count() <= LONGEST_LABEL)
    }) else {
        return;
    };
    let role = |state: usize| match () {
        () if outline.states[state].is_ending => Role::Ending,
        () if state == outline.start => Role::Start,
        () => Role::Playing,
    };
    let caption = format!(
        "Each arrow is one {}. The start is shaded{}.",
        notation.step_word,
        if outline.endings > 0 { ", and an ending has a double rim" } else { "" }
    );
    let figure = |arrows: Vec<Arrow>, is_whole: bool, caption: String| {
        let states =
            (0..outline.states.len()).map(|state| (notation.label(state), role(state))).collect();
        let mut diagram = Diagram { states, arrows };
        let is_repeated = diagram.repeat_crowded_endings();
        let repeats = if is_repeated { " Endings of the same name are one state." } else { "" };
        Figure {
            picture: diagram.picture(),
            caption: caption + repeats,
            in_words: (!is_given).then(|| in_words(notation, is_whole)),
        }
    };
    let best = if whole.iter().any(|arrow| arrow.stands_out) {
        " The thick arrows are those of best play."
    } else {
        ""
    };
    if is_given {
        return sheet.give(|document| document.figure(figure(whole, true, caption.clone())));
    }
    sheet.ask(
        Section::Diagram,
        "Write down the probability of each move.".into(),
        |blanks| blanks.figure(figure(arrows(notation, None, false), false, caption.clone())),
        |answer| answer.figure(figure(whole, true, format!("{caption}{best}"))),
    );
}

fn arrows(notation: &Notation, problem: Option<&Problem>, has_chances: bool) -> Vec<Arrow> {
    let mut arrows = BTreeMap::<_, (Vec<String>, bool)>::new();
    for (from, state) in notation.outline.states.iter().enumerate() {
        let is_choice = state.options.len() > 1;
        for (place, option) in state.options.iter().enumerate() {
            for (to, chance) in &option.moves {
                let (labels, is_best) = arrows.entry((from, *to)).or_default();
                let shown = if has_chances { notation.plain(chance) } else { "____".to_owned() };
                labels.push(match is_choice {
                    true if *chance == Scalar::ONE => option.name.clone(),
                    true => format!("{} {shown}", option.name),
                    false => {
                        if has_chances {
                            shown
                        } else {
                            String::new()
                        }
                    }
                });
                *is_best |=
                    is_choice && problem.and_then(|problem| problem.chosen(from)) == Some(place);
            }
        }
    }
    arrows
        .into_iter()
        .map(|((from, to), (labels, stands_out))| Arrow {
            from,
            to,
            label: join(labels, ", "),
            stands_out,
        })
        .collect()
}

/// The same moves, with a row for each state or option.
fn in_words(notation: &Notation, has_chances: bool) -> Table {
    let has_choices = notation.outline.has_choices();
    let columns = ["from"]
        .into_iter()
        .chain(has_choices.then_some("option"))
        .chain(["to, with its probability"]);
    let mut table = Table::marked(columns.map(|name| (name, Left)));
    for (from, state) in notation.outline.states.iter().enumerate() {
        for option in &state.options {
            let to = |(to, chance): &(usize, Scalar)| {
                notation.state(*to)
                    + ": "
                    + if has_chances { notation.cell(chance) } else { blank_cell() }
            };
            let moves = option.moves.iter().map(to).reduce(|all, next| all + ";  " + next);
            let name = has_choices
                .then(|| Prose::name(if state.options.len() > 1 { &option.name } else { "-" }));
            table.row([notation.state(from)].into_iter().chain(name).chain(moves));
        }
    }
    table
}
