//! Floats against exact values: how wrong, why, and from which input on.
//!
//! ```
//! use exact_explorer::audit::{self, Formula, Options};
//! use exact_explorer::{Rules, number::Format};
//!
//! let game = Rules::new("3d2".parse()?).reset([2, 2, 2]).until_past(500)?;
//! let options = Options { formats: vec![Format::F64], ..Options::default() };
//! let textbook = &audit::audit(&game, &options)?.runs[0];
//! assert_eq!(textbook.recipe.formula, Formula::Textbook);
//! assert_eq!(textbook.measure.correct_digits(), Some(9));
//! # Ok::<(), exact_explorer::Error>(())
//! ```

pub(crate) mod cause;
mod formula;
mod given;
pub(crate) mod measure;
mod real;
pub(crate) mod survey;
mod tolerance;

use num_rational::BigRational;
use rayon::prelude::*;

pub use cause::{StepErrors, narrowest, stable_bound, steps};
pub(crate) use formula::tallies;
pub use formula::{Formula, Recipe};
pub use given::Given;
pub use measure::{Anomaly, Deviation, Measure};
pub use survey::{Survey, SurveyRun, survey};
pub use tolerance::Tolerance;

use crate::cost::Cost;
use crate::number::{Float, Format, Fraction};
use crate::solve::walk::Walk;
use crate::solve::{Method, mean};
use crate::{Game, GameRange, Result};
use formula::State;

/// What to run, and what counts as close enough.
#[derive(Clone, Debug)]
pub struct Options {
    /// Both formulas run in each of these. The default is f32, f64 and f80.
    pub formats: Vec<Format>,
    /// Whether each multiply-add rounds once instead of twice.
    pub fused: bool,
    /// The default is relative 1e-8.
    pub tolerance: Tolerance,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            formats: vec![Format::F32, Format::F64, Format::F80],
            fused: false,
            tolerance: Tolerance::default(),
        }
    }
}

impl Options {
    pub(crate) fn recipes(&self) -> Vec<Recipe> {
        let both =
            |&format| Formula::BOTH.map(|formula| Recipe { format, formula, fused: self.fused });
        self.formats.iter().flat_map(both).collect()
    }
}

/// One formula run in one format, and how it did.
#[derive(Clone, Debug)]
pub struct Run {
    /// What was run.
    pub recipe: Recipe,
    /// Its result.
    pub value: Float,
    /// Its error.
    pub measure: Measure,
    state: State,
}

impl Run {
    fn new(recipe: Recipe, state: State, exact: &Fraction, tolerance: &Tolerance) -> Self {
        Self {
            recipe,
            value: state.result,
            measure: Measure::new(&state.result.value(), exact, recipe.format, tolerance),
            state,
        }
    }
}

/// The runs on one game.
#[derive(Clone, Debug)]
pub struct Audit {
    /// The game.
    pub game: Game,
    /// Its exact f(0).
    pub expected: BigRational,
    /// For each format in turn, the textbook and then the stable formula.
    pub runs: Vec<Run>,
}

/// Audits a game that is not a board.
pub fn audit(game: &Game, options: &Options) -> Result<Audit> {
    Ok(audit_each(&game.clone().into(), options)?.remove(0))
}

/// Audits each game in a range, from one sweep per run.
pub fn audit_each(range: &GameRange, options: &Options) -> Result<Vec<Audit>> {
    let kept =
        Cost::integer(mean::answer_bits(range.last())) * (2 + 12 * options.formats.len()) as f64;
    map_audits(range, options, kept, Ok)
}

/// Passes each audit to `each`, on all cores, where one call costs `each_cost`.
pub(crate) fn map_audits<T: Send>(
    range: &GameRange,
    options: &Options,
    each_cost: Cost,
    each: impl Fn(Audit) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let floats = Runs::cost(range, &options.recipes())?;
    (floats + mean::cost(range, Method::Auto) + each_cost * range.count() as f64)
        .check(format_args!("auditing {}", mean::describe(range)))?;
    let runs = Runs::new(range, options.recipes())?;
    mean::map_expectations(range, Method::Auto, each_cost, |game, expectation| {
        let expected = expectation.finite()?;
        each(Audit {
            runs: runs.measure(game, &expected, &options.tolerance),
            game: game.clone(),
            expected,
        })
    })
}

/// The results of some recipes on every game in a range, still to be measured.
pub(crate) struct Runs {
    first_goal: u64,
    states: Vec<(Recipe, Vec<State>)>,
}

impl Runs {
    pub fn cost(range: &GameRange, recipes: &[Recipe]) -> Result<Cost> {
        let walk = walk(range.last())?;
        let row = Cost::pass(walk.answer_bits()) * 100.0 + Cost::memory(100.0);
        Ok(recipes.iter().map(|recipe| recipe.cost(&walk) + row * range.count() as f64).sum())
    }

    /// The caller checks the [`cost`](Self::cost).
    pub fn new(range: &GameRange, recipes: Vec<Recipe>) -> Result<Self> {
        let (game, walk) = (range.last(), walk(range.last())?);
        let first_goal = game.goal() + 1 - range.count();
        let run = |recipe: Recipe| (recipe, recipe.run(game, &walk, first_goal));
        let states = if recipes.len() == 1 {
            vec![run(recipes[0])]
        } else {
            recipes.into_par_iter().map(run).collect()
        };
        Ok(Self { first_goal, states })
    }

    pub fn measure(&self, game: &Game, expected: &BigRational, tolerance: &Tolerance) -> Vec<Run> {
        let (exact, index) = (expected.into(), (game.goal() - self.first_goal) as usize);
        self.states
            .iter()
            .map(|(recipe, states)| Run::new(*recipe, states[index], &exact, tolerance))
            .collect()
    }
}

fn walk(game: &Game) -> Result<Walk> {
    Walk::required(game, "the float formulas are defined")
}
