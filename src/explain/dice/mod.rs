//! The derivation for a dice game.

mod board;
mod floats;
mod rules;
mod walk;

use super::charts::{self, in_four_digits, in_units};
use super::model::equations::Topic;
use super::model::{matrices, states};
use super::notation::Notation;
use super::sheet::{Section, Sheet};
use crate::Game;
use crate::audit::findings::InDoubles;
use crate::number::Fraction;
use crate::number::decimal::floor_log10;
use crate::render::chart::{Chart, Series};
use crate::solve::dice::worked::Worked;
use crate::solve::{Expectation, Step};

pub(super) fn derive(sheet: &mut Sheet, game: &Game, worked: &Worked, floats: Option<&InDoubles>) {
    let (study, state_word) = (&worked.study, if game.is_board() { "square" } else { "total" });
    let notation =
        Notation { state_word, step_word: "round", ..Notation::new(&study.outline, None) };
    let is_finite = matches!(worked.expectation, Expectation::Finite(_));
    let topic = Topic {
        problem: &study.problems[0],
        letter: if is_finite { "f" } else { "g" },
        notation: &notation,
        is_chain: true,
        is_compared: false,
    };
    rules::describe(sheet, game);
    sheet.heading(&format!("From {state_word} to {state_word}"));
    states::diagram(sheet, &notation, None, false);
    match &worked.walk {
        Some(walk) => walk::derive(sheet, game, walk, worked, &topic),
        None => board::derive(sheet, game, worked, &topic),
    }
    study.matrices.iter().for_each(|all| matrices::show(sheet, &notation, all));
    if is_finite {
        sheet.heading("The shape of the game");
        study
            .sketch
            .iter()
            .for_each(|(_, sketch)| charts::distribution(sheet, sketch, None, "round"));
        if worked.steps.len() > 1 {
            sheet.remark(Section::Distribution, |remark| {
                remark.chart(by_square(state_word, &worked.steps))
            });
        }
    }
    worked.symbolic.iter().for_each(|symbolic| walk::formulas(sheet, game, symbolic));
    floats.into_iter().for_each(|floats| floats::compare(sheet, floats));
}

fn by_square(place: &str, steps: &[Step]) -> Chart {
    let values: Vec<_> =
        steps.iter().filter_map(|step| Some((step.i, Fraction::from(step.f.as_ref()?)))).collect();
    // Scaling first keeps values past the range of f64 finite.
    let exponent = values
        .iter()
        .map(|(_, f)| floor_log10(f))
        .max()
        .filter(|&exponent| exponent >= 5)
        .unwrap_or(0);
    let unit = Fraction::power_of_ten(exponent);
    let points = values.iter().map(|(i, f)| (*i as f64, f64::from(&(f.clone() / &unit)))).collect();
    let [first, last] = [&values[0], &values[values.len() - 1]]
        .map(|(i, f)| format!("{} at {i}", in_four_digits(f)));
    Chart {
        caption: format!(
            "The expected number of rounds still to play from each {place}. It is {first}, and {last}."
        ),
        x_label: format!("{place} i"),
        y_label: in_units("f(i)", exponent),
        series: vec![Series::line("f(i)", points)],
        mark: None,
    }
}
