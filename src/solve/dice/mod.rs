//! The answers about a dice game, or about one roll.

pub(crate) mod analysis;
pub(super) mod functions;
mod play;
mod roll;
pub(crate) mod worked;

pub use roll::{RollAnswer, roll};

use super::question::{Odds, Ranks, Summary, levels};
use super::walk::{Walk, symbolic};
use super::{Plan, Question, Symbolic, Value};
use crate::budget::Needs;
use crate::number::narrow;
use crate::{Budget, Error, Game, GameRange, Result, parallel};
use analysis::{DiceAnalysis, Row};

/// The answers for each game of a range; see [`report::dice`](crate::report::dice).
#[derive(Clone, Debug)]
pub struct DiceAnswers {
    pub(crate) range: GameRange,
    pub(crate) question: Question,
    pub(crate) games: Vec<GameAnswer>,
}

impl DiceAnswers {
    /// The expected number of rounds of each game, unless it may never end.
    pub fn means(&self) -> impl Iterator<Item = Option<&Value>> {
        self.games.iter().map(|answer| answer.mean.as_ref())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct GameAnswer {
    pub game: Game,
    pub mean: Option<Value>,
    /// Most rows of a long table have none.
    pub details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    /// The probability of finishing and the squares where play sticks, if there are any.
    pub endless: Option<(Value, Vec<u64>)>,
    /// Without the mean.
    pub summary: Summary,
    pub steps: Option<Vec<Row>>,
    pub symbolic: Option<Symbolic>,
}

/// Answers `question` for each game in `range`. Walks share one sweep.
///
/// ```
/// use exact_explorer::solve::{self, Notation, Only, Question, Value};
/// use exact_explorer::{Budget, Rules};
/// let game = Rules::new("d200000".parse()?).reach(200_000)?;
/// let notation = Notation { only: Some(Only::Residue), ..Notation::default() };
/// let answers = solve::dice(&game.into(), &Question { notation, ..Question::default() }, &Budget::default())?;
/// assert!(matches!(answers.means().next(), Some(Some(Value::Residue(found))) if *found == 867_658_198u32.into()));
/// # Ok::<(), exact_explorer::Error>(())
/// ```
///
/// # Errors
/// If the budget is too small, if formulas are asked of a board, or if plays are asked of a game that
/// may never end.
pub fn dice(range: &GameRange, question: &Question, budget: &Budget) -> Result<DiceAnswers> {
    let (plan, walk) = (Plan { notation: &question.notation, budget }, Walk::new(range.last()));
    foresee(range, walk.as_ref(), question, budget)?;
    let means = match &walk {
        Some(walk) => plan.settle(|mode| {
            walk.means(range.goals(), mode, budget, |mean| plan.value(mean).map(Some))
        })?,
        None => vec![None; narrow(range.count())],
    };
    let games = if walk.is_some() && !question.has_extras() {
        range
            .games()
            .zip(means)
            .map(|(game, mean)| GameAnswer { game, mean, details: None })
            .collect()
    } else {
        parallel::try_map(range.games().zip(means), |(game, mean)| {
            answer(game, mean, question, plan)
        })?
    };
    Ok(DiceAnswers { range: range.clone(), question: question.clone(), games })
}

/// Refuses at once what would only fail after other work.
fn foresee(
    range: &GameRange,
    walk: Option<&Walk>,
    question: &Question,
    budget: &Budget,
) -> Result<()> {
    if question.symbolic {
        Walk::required(range.last())?;
    }
    // A fraction takes 2/8 of a byte for each bit of its denominator, and its digits 0.6.
    let bits = walk.filter(|_| question.notation.only.is_none()).map_or(0.0, Walk::least_bits);
    let share =
        (range.goals().start() + range.goals().end()) as f64 / (2.0 * range.last().goal() as f64);
    let rows = 1.0 + question.distribution.unwrap_or(0) as f64;
    let each = 0.6 * bits * share
        + rows * super::chain::rounds::ROW_BYTES
        + question.notation.rounding.count() as f64;
    match (range.count(), question.distribution) {
        (1, None) => Ok(()),
        (1, Some(rounds)) => budget
            .foresee(format_args!("the distribution over {rounds} rounds"), Needs::bytes(each)),
        (games, _) => budget.foresee(
            format_args!("this table of {games} games"),
            Needs::bytes(each * games as f64),
        ),
    }?;
    if let Some(plays) = question.plays {
        let analysis = DiceAnalysis::new(range.last(), budget);
        plays.foresee(&analysis.rough_mean()?, budget)?;
    }
    Ok(())
}

fn answer(game: Game, mean: Option<Value>, question: &Question, plan: Plan) -> Result<GameAnswer> {
    let (analysis, mut details) = (DiceAnalysis::new(&game, plan.budget), Details::default());
    let mean = match mean {
        None => {
            plan.settle(|mode| analysis.mean(mode)?.map(|mean| plan.value(mean)).transpose())?
        }
        known => known,
    };
    if mean.is_none() {
        details.endless = Some((
            plan.settle(|mode| plan.value(analysis.finish_probability(mode)?))?,
            analysis.stuck()?,
        ));
    }
    let summary = &mut details.summary;
    summary.simulation = question.plays.map(|plays| analysis.simulate(plays)).transpose()?;
    if question.stats {
        let (spread, quantiles) = rayon::join(
            || {
                plan.settle(|mode| {
                    analysis.variance(mode)?.map(|variance| plan.with_root(variance)).transpose()
                })
            },
            || analysis.quantiles(&levels()),
        );
        summary.spread = Some(spread?.into());
        summary.ranks =
            Some(Ranks::of_lengths(analysis.shortest()?, quantiles?, &crate::Rational::ZERO));
    }
    if let Some(rounds) = question.distribution {
        summary.odds =
            Some(plan.settle(|mode| {
                Odds::new(1..=rounds, analysis.distribution(rounds, mode)?, plan)
            })?);
    }
    details.steps =
        question.steps.then(|| plan.settle(|mode| analysis.rows(mode, plan))).transpose()?;
    details.symbolic =
        question.symbolic.then(|| symbolic::formulas(&game, plan.budget)).transpose()?;
    drop(analysis);
    Ok::<_, Error>(GameAnswer { game, mean, details: Some(Box::new(details)) })
}
