//! What `--stats` adds to a record.

use std::collections::BTreeMap;

use num_rational::BigRational;
use serde::Serialize;

use crate::number::Fraction;
use crate::report::value::{Spelling, Value};
use crate::solve::{self, Expectation, Quantile};
use crate::{Game, Result};

/// The level of each quantile, as its key and in percent.
pub(super) const LEVELS: [(&str, u8); 5] =
    [("0.25", 25), ("0.5", 50), ("0.75", 75), ("0.95", 95), ("0.99", 99)];

#[derive(Serialize)]
pub(super) struct Stats {
    pub variance: Option<Value>,
    pub standard_deviation: Option<String>,
    pub shortest: Option<u64>,
    pub quantiles: BTreeMap<&'static str, Option<u64>>,
    /// For each quantile past the work limit, a number of rounds that it exceeds. One that is in
    /// neither map does not exist, because play ends too seldom.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub quantiles_more_than: BTreeMap<&'static str, u64>,
}

impl Stats {
    pub fn new(game: &Game, expectation: &Expectation, spelling: Spelling) -> Result<Self> {
        let (finishing, ends) = match expectation {
            Expectation::Finite(_) => (Fraction::integer(1), true),
            Expectation::Infinite { finish_probability, .. } => (finish_probability.into(), false),
        };
        let levels = LEVELS.map(|(_, percent)| Fraction::new(percent, 100u8));
        let levels: Vec<BigRational> =
            levels.into_iter().filter(|level| *level <= finishing).map(Fraction::reduced).collect();
        let (variance, found) = rayon::join(
            || ends.then(|| solve::variance(game)).transpose(),
            || solve::quantiles(game, &levels),
        );
        let variance = variance?;

        let mut stats = Self {
            standard_deviation: variance
                .as_ref()
                .map(|variance| spelling.digits.round_root(variance)),
            variance: variance.map(|variance| spelling.spell(&variance)).transpose()?,
            shortest: solve::shortest_game(game)?,
            quantiles: LEVELS.map(|(key, _)| (key, None)).into(),
            quantiles_more_than: BTreeMap::new(),
        };
        for ((key, _), quantile) in LEVELS.into_iter().zip(found?) {
            match quantile {
                Quantile::At(rounds) => stats.quantiles.extend([(key, Some(rounds))]),
                Quantile::MoreThan(rounds) => stats.quantiles_more_than.extend([(key, rounds)]),
            }
        }
        Ok(stats)
    }
}
