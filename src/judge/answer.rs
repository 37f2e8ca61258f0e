//! The exact answers to an input file.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::input::{Case, Input};
use crate::cost::Cost;
use crate::error::join;
use crate::number::{Fraction, Modulus, Places};
use crate::solve::{self, Method, Route, cards, mean};
use crate::{Deck, Game, Result};

/// How answers are written. The default is as the judges have it.
#[derive(Clone, Debug, Default)]
pub struct Notation {
    /// The places after the point in an expectation.
    pub places: Places,
    /// The modulus for card counts, if not 998244353. With one, an expectation is written as its
    /// residue.
    pub modulus: Option<Modulus>,
}

/// What one case's output is held against.
#[derive(Debug)]
pub(super) enum Answer {
    Rounds(Fraction),
    /// The first player's wins, the second's and the draws, reduced.
    Counts([BigUint; 3]),
}

/// The judges' output for `input`, correctly rounded from the exact values.
pub fn solve(input: &Input, notation: &Notation) -> Result<String> {
    let modulus = notation.modulus.clone().unwrap_or_default();
    let lines = map_cases(input, notation.places.cost(), |task| match task {
        Task::Cards(deck) => Ok(join(residues(*deck, &modulus), " ")),
        Task::Dice(game) if notation.modulus.is_some() => {
            Ok(modulus.residue(&expectation(game)?)?.to_string())
        }
        Task::Dice(game) => rounded(game, notation.places),
    })?;
    Ok(lines.join("\n") + "\n")
}

pub(super) fn answers(input: &Input) -> Result<Vec<Answer>> {
    map_cases(input, Cost::default(), |task| match task {
        Task::Cards(deck) => Ok(Answer::Counts(residues(*deck, &Modulus::default()))),
        Task::Dice(game) => Ok(Answer::Rounds((&expectation(game)?).into())),
    })
}

enum Task {
    Dice(Game),
    Cards(Deck),
}

impl Task {
    fn new(case: Case) -> Result<Self> {
        Ok(match case {
            Case::Dice(case) => Self::Dice(case.game()?),
            Case::Cards(deck) => Self::Cards(deck),
        })
    }

    /// Large dice take time before there is a game to estimate.
    fn setup_cost(case: Case) -> Cost {
        match case {
            Case::Dice(case) => {
                Cost::time(10_000.0 + 1000.0 * case.sides.iter().sum::<i64>() as f64)
            }
            Case::Cards(_) => Cost::default(),
        }
    }

    fn cost(&self) -> Cost {
        match self {
            Self::Dice(game) => mean::cost(&game.clone().into(), Method::Auto),
            Self::Cards(deck) => cards::cost((*deck).into()),
        }
    }
}

/// Checks every case and the cost of them all, and only then works on them, on all cores.
fn map_cases<T: Send>(
    input: &Input,
    each_cost: Cost,
    each: impl Fn(&Task) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let describe = format_args!("this file of {} cases", input.cases.len());
    let mut total =
        input.cases.iter().map(|&(_, case)| Task::setup_cost(case) + each_cost).sum::<Cost>();
    total.check(describe)?;
    for &(line, case) in &input.cases {
        let cost = Task::new(case).map_err(|error| error.on_line(line))?.cost();
        cost.check(format_args!("the case {case}")).map_err(|error| error.on_line(line))?;
        total = total + Cost::time(cost.nanos);
        total.check(describe)?;
    }
    let work = |&(line, case): &(usize, Case)| {
        Task::new(case).and_then(|task| each(&task)).map_err(|error| error.on_line(line))
    };
    input.cases.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}

fn residues(deck: Deck, modulus: &Modulus) -> [BigUint; 3] {
    let counts = cards::counts(deck);
    [counts.first, counts.second, counts.draw].map(|count| modulus.reduce(&count))
}

fn expectation(game: &Game) -> Result<num_rational::BigRational> {
    solve::expectation(game, Method::Auto)?.finite_for("to print")
}

/// Where two proven bounds round alike, so does the value between them.
fn rounded(game: &Game, places: Places) -> Result<String> {
    if let Route::Walk(walk) = Route::of(game)
        && let Some([low, high]) =
            walk.bracket().map(|bounds| bounds.map(|bound| places.round_fraction(bound)))
        && low == high
    {
        return Ok(low);
    }
    Ok(places.round(&expectation(game)?))
}
