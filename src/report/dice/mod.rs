//! The report of `exact dice`: one record per game, which is also its JSON.

mod csv;
mod stats;
mod text;

use num_rational::BigRational;
use num_traits::One;
use rayon::prelude::*;
use serde::Serialize;

use super::value::{FloatRun, Spelling, Value};
use super::{Layout, Report};
use crate::audit::{Recipe, Runs, Tolerance};
use crate::cost::Cost;
use crate::number::decimal::Decimal;
use crate::number::{Digits, Modulus, big, fraction_text};
use crate::solve::board::{self, Board};
use crate::solve::walk::symbolic;
use crate::solve::{self, Expectation, Method, Route, distribution, mean, quantiles, simulate};
use crate::{Game, GameRange, Result};
use stats::Stats;

/// What to say about a dice game besides f(0). The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct DiceRequest {
    /// The length of each decimal.
    pub digits: Digits,
    /// Adds the residue of each exact value.
    pub modulus: Option<Modulus>,
    /// How to get f(0) and the steps.
    pub method: Method,
    /// Adds the table for each square.
    pub steps: bool,
    /// Adds the variance, the shortest game and the quantiles.
    pub stats: bool,
    /// Adds the distribution over this many rounds.
    pub distribution: Option<u64>,
    /// Adds this many random plays.
    pub plays: Option<u64>,
    /// The seed for those plays.
    pub seed: u64,
    /// Adds the answers as formulas.
    pub symbolic: bool,
}

impl DiceRequest {
    fn spelling(&self) -> Spelling<'_> {
        Spelling { digits: self.digits, modulus: self.modulus.as_ref() }
    }

    fn has_extras(&self) -> bool {
        self.steps
            || self.stats
            || self.symbolic
            || self.distribution.is_some()
            || self.plays.is_some()
    }

    /// The cost of one record, once its expectation is known.
    fn cost(&self, game: &Game) -> Result<Cost> {
        let (bits, spelling) = (mean::answer_bits(game), self.spelling());
        let mut cost = spelling.cost(bits) + FloatRun::COST;
        if self.steps {
            // A(i) and B(i) have half the length of f(i), on average.
            let numbers = if game.is_board() { 2.0 } else { 4.0 };
            cost = cost
                + mean::steps_cost(game, self.method)
                + (Cost::printing(bits) * numbers + self.digits.cost()) * game.goal() as f64;
        }
        if let Some(plays) = self.plays {
            // No game is shorter than one round.
            simulate::check(game, &BigRational::one(), plays)?;
        }
        if self.stats {
            cost = cost + mean::variance_cost(game) + quantiles::COST + spelling.cost(2.0 * bits);
        }
        if let Some(count) = self.distribution {
            let bits = count as f64 * big::log2(&game.odds().rolls);
            cost =
                cost + distribution::cost(game, count) + spelling.cost(bits / 2.0) * count as f64;
        }
        if self.symbolic {
            cost = cost + symbolic::cost(game)?;
        }
        Ok(cost)
    }
}

/// Solves each game in `range`, and reports what `request` asks for.
pub fn dice(range: &GameRange, request: &DiceRequest, layout: Layout) -> Result<Report> {
    layout.check_tables([request.steps, request.distribution.is_some()])?;
    let is_walk = matches!(Route::of(range.last()), Route::Walk(_));
    let floats = if is_walk { Runs::cost(range, &[Recipe::USUAL])? } else { Cost::default() };
    let each_cost = request.cost(range.last())?;
    let extras = if request.has_extras() { " with all that is asked of it" } else { "" };
    (floats + mean::cost(range, request.method) + each_cost * range.count() as f64)
        .check(mean::describe(range) + extras)?;

    if request.stats {
        Board::check_size(range.last())?;
    }
    if let Some(rounds) = request.distribution {
        Board::check_size(&board::within(range.last(), rounds))?;
    }

    let textbook = is_walk.then(|| Runs::new(range, vec![Recipe::USUAL])).transpose()?;
    let record = |game: &Game, expectation| {
        Record::new(game, expectation, textbook.as_ref(), request, range.count())
    };
    let records = mean::map_expectations(range, request.method, each_cost, record)?;
    Ok(match layout {
        Layout::Text(screen) => Report::text(text::document(range, records, request), screen),
        Layout::Json => Report::json(records),
        Layout::Csv => Report::csv(records.iter().flat_map(|record| csv::rows(record, request))),
    })
}

#[derive(Serialize)]
struct Record {
    #[serde(skip)]
    game: Game,
    n: u64,
    expected: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    textbook: Option<FloatRun>,
    #[serde(flatten)]
    endless: Option<Endless>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<StepRow>>,
    #[serde(flatten)]
    stats: Option<Stats>,
    #[serde(flatten)]
    rounds: Option<Rounds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    simulation: Option<Plays>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbolic: Option<Formulas>,
}

impl Record {
    fn new(
        game: &Game,
        expectation: Expectation,
        textbook: Option<&Runs>,
        request: &DiceRequest,
        games: u64,
    ) -> Result<Self> {
        let spelling = request.spelling();
        let simulation = request
            .plays
            .map(|plays| Plays::new(game, &expectation, plays, request.seed, games))
            .transpose()?;
        let (expected, textbook, endless) = match &expectation {
            Expectation::Finite(value) => {
                let run = textbook.map(|runs| {
                    FloatRun::new(&runs.measure(game, value, &Tolerance::default())[0])
                });
                (Some(spelling.spell(value)?), run, None)
            }
            Expectation::Infinite { finish_probability, stuck } => (
                None,
                None,
                Some(Endless {
                    finish_probability: spelling.spell(finish_probability)?,
                    stuck: stuck.clone(),
                }),
            ),
        };
        Ok(Self {
            game: game.clone(),
            n: game.n(),
            expected,
            textbook,
            endless,
            steps: request.steps.then(|| StepRow::all(game, request)).transpose()?,
            stats: request.stats.then(|| Stats::new(game, &expectation, spelling)).transpose()?,
            rounds: request
                .distribution
                .map(|count| Rounds::new(game, count, spelling))
                .transpose()?,
            simulation,
            symbolic: request.symbolic.then(|| Formulas::new(game)).transpose()?,
        })
    }
}

#[derive(Serialize)]
struct Endless {
    finish_probability: Value,
    stuck: Vec<u64>,
}

#[derive(Serialize)]
struct StepRow {
    i: u64,
    #[serde(flatten)]
    parts: Option<Parts>,
    f: Option<String>,
    #[serde(skip)]
    decimal: Option<String>,
}

#[derive(Serialize)]
struct Parts {
    a: String,
    b: String,
}

impl StepRow {
    fn all(game: &Game, request: &DiceRequest) -> Result<Vec<Self>> {
        let row = |solve::Step { i, parts, f }| Self {
            i,
            parts: parts.map(|(a, b)| Parts { a: fraction_text(&a), b: fraction_text(&b) }),
            decimal: f.as_ref().map(|f| request.digits.round(f)),
            f: f.as_ref().map(fraction_text),
        };
        Ok(solve::steps(game, request.method)?.into_par_iter().map(row).collect())
    }
}

#[derive(Serialize)]
struct Rounds {
    distribution: Vec<Value>,
    tail: Value,
}

impl Rounds {
    fn new(game: &Game, count: u64, spelling: Spelling) -> Result<Self> {
        let solve::Distribution { rounds, tail } = solve::distribution(game, count)?;
        let values: Vec<_> =
            rounds.into_par_iter().map(|chance: BigRational| spelling.spell(&chance)).collect();
        Ok(Self {
            distribution: values.into_iter().collect::<Result<_>>()?,
            tail: spelling.spell(&tail)?,
        })
    }
}

#[derive(Serialize)]
struct Plays {
    plays: u64,
    seed: String,
    mean: String,
    standard_error: String,
    agrees: bool,
}

impl Plays {
    /// `games` is how many such simulations the report holds.
    fn new(
        game: &Game,
        expectation: &Expectation,
        plays: u64,
        seed: u64,
        games: u64,
    ) -> Result<Self> {
        let expected = expectation.clone().finite_for(simulate::PURPOSE)?;
        simulate::check(game, &expected, plays.saturating_mul(games))?;
        let solve::Simulation { mean, standard_error, agrees, .. } =
            simulate::against(game, &expected, plays, seed);
        let standard_error = BigRational::from_float(standard_error).unwrap_or_default();
        let [mean, standard_error] = [(mean, 10), (standard_error, 6)]
            .map(|(value, digits)| Decimal::nearest(&(&value).into(), digits).to_string());
        Ok(Self { plays, seed: seed.to_string(), mean, standard_error, agrees })
    }
}

#[derive(Serialize)]
struct Formulas {
    in_reset_probability: String,
    rounds_generating_function: String,
}

impl Formulas {
    fn new(game: &Game) -> Result<Self> {
        let symbolic = solve::symbolic(game)?;
        Ok(Self {
            in_reset_probability: symbolic.in_reset_probability.to_string(),
            rounds_generating_function: symbolic.rounds_generating_function.to_string(),
        })
    }
}
