//! Why a run is wrong, and what would be right.

use num_rational::BigRational;

use super::formula::State;
use super::{Audit, Deviation, Formula, Options, Recipe, Run, Runs, walk};
use crate::cost::Cost;
use crate::number::{Float, Format, Fraction};
use crate::solve::mean::map_in_order;
use crate::solve::walk::Walk;
use crate::solve::walk::cleared::Cleared;
use crate::{Game, Result};

/// The errors of one run's two sweeps at one square.
#[derive(Clone, Debug)]
pub struct StepErrors {
    /// The error of A(i) in the textbook formula, or of S(i) in the stable one.
    pub chance: Deviation,
    /// The error of B(i).
    pub rounds: Deviation,
}

impl StepErrors {
    fn new(formula: Formula, state: State, a: &Fraction, b: &Fraction) -> Self {
        let chance = match formula {
            Formula::Textbook => Deviation::new(&state.chance.value(), a),
            Formula::Stable => Deviation::new(&state.chance.value(), &(Fraction::integer(1) - a)),
        };
        Self { chance, rounds: Deviation::new(&state.rounds.value(), b) }
    }
}

impl Audit {
    /// A(0)/(1 − A(0)) = P·f(0): the factor by which 1 − A(0) magnifies the relative error of A(0).
    pub fn amplification(&self) -> BigRational {
        let odds = self.game.odds();
        amplification(&self.game, &self.expected).reduced_over(&(&odds.rolls * &odds.reset))
    }

    /// The errors of the two values that `run` divides in the end.
    pub fn errors_at_start(&self, run: &Run) -> StepErrors {
        let amplification = amplification(&self.game, &self.expected);
        let attempts = self.game.odds().attempts(&self.expected);
        StepErrors::new(
            run.recipe.formula,
            run.state,
            &(amplification / &attempts),
            &(Fraction::from(&self.expected) / &attempts),
        )
    }
}

pub(crate) fn amplification(game: &Game, expected: &BigRational) -> Fraction {
    game.odds().reset_chance() * &expected.into()
}

/// For each square from 0 to n, the errors of each run, in the order of [`Audit::runs`].
pub fn steps(game: &Game, options: &Options) -> Result<Vec<Vec<StepErrors>>> {
    let kept = Cost::integer(walk(game)?.answer_bits()) * 16.0 * options.formats.len() as f64;
    map_steps(game, options, kept, |errors| errors)
}

/// Passes each square's errors to `each`, on all cores, where one call costs `each_cost`.
pub(crate) fn map_steps<T: Send>(
    game: &Game,
    options: &Options,
    each_cost: Cost,
    each: impl Fn(Vec<StepErrors>) -> T + Sync,
) -> Result<Vec<T>> {
    let (walk, range) = (walk(game)?, game.up_to());
    let cleared = Cleared::new(&walk);
    (cleared.sweep_cost()
        + Runs::cost(&range, &options.recipes())?
        + each_cost * game.goal() as f64)
        .check("the table of errors")?;
    let (runs, mut cursor) = (Runs::new(&range, options.recipes())?, cleared.cursor());
    let exact = (0..game.goal()).map(|index| {
        let exit = cursor.exit(index + 1);
        (index as usize, exit.a(), exit.b())
    });
    let mut rows = map_in_order(exact, |(index, a, b)| {
        Ok(each(
            runs.states
                .iter()
                .map(|(recipe, states)| StepErrors::new(recipe.formula, states[index], &a, &b))
                .collect(),
        ))
    })?;
    rows.reverse();
    Ok(rows)
}

/// The narrowest format in which `formula` meets the tolerance on the audited game, if any does.
pub fn narrowest(audit: &Audit, formula: Formula, options: &Options) -> Result<Option<Format>> {
    let range = audit.game.clone().into();
    let exact = Fraction::from(&audit.expected);
    // No run comes closer than the nearest value of its format.
    let attainable = |&format: &Format| {
        options.tolerance.accepts(&Deviation::new(&Float::round(&exact, format).value(), &exact))
    };
    for format in Format::ALL.into_iter().filter(attainable) {
        let recipe = Recipe { format, formula, fused: options.fused };
        let within = match audit.runs.iter().find(|run| run.recipe == recipe) {
            Some(run) => options.tolerance.accepts(&run.measure.deviation),
            None => {
                Runs::cost(&range, &[recipe])?.check(format_args!("trying {recipe}"))?;
                Runs::new(&range, vec![recipe])?.measure(
                    &audit.game,
                    &audit.expected,
                    &options.tolerance,
                )[0]
                .measure
                .within_tolerance
            }
        };
        if within {
            return Ok(Some(format));
        }
    }
    Ok(None)
}

/// The most roundings, k, that any one term of the stable formula's result passes through.
pub(crate) fn roundings(game: &Game) -> Result<u64> {
    let walk = walk(game)?;
    Ok(2 * walk.most_moves() * (walk.moves.len() as u64 + 2) + 1)
}

/// The proven bound k·ε/(1 − k·ε) on the stable formula's relative error in `format`.
///
/// There is none once k·ε reaches 1, or where a value could underflow or overflow.
pub fn stable_bound(audit: &Audit, format: Format) -> Result<Option<BigRational>> {
    let k_epsilon =
        Fraction::integer(roundings(&audit.game)?).times_power_of_two(-format.precision());
    let holds =
        k_epsilon < Fraction::integer(1) && stays_in_range(&walk(&audit.game)?, audit, format);
    Ok(holds.then(|| (k_epsilon.clone() / &(Fraction::integer(1) - &k_epsilon)).reduced()))
}

/// No product is below the least pⱼ times S(0), and no value is above f(0). While k·ε < 1, rounding
/// moves none of them by a factor of 4.
fn stays_in_range(walk: &Walk, audit: &Audit, format: Format) -> bool {
    let rarest = walk.moves.iter().map(|(_, ways)| ways).min().unwrap_or(&walk.active);
    let smallest = walk.folded(rarest) / &audit.game.odds().attempts(&audit.expected);
    smallest.floor_log2() >= format.min_exponent() + 2
        && Fraction::from(&audit.expected).floor_log2() < format.max_exponent() - 2
}
