//! Quantiles of the number of rounds, decided exactly.

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::board::Board;
use super::chain::{Chain, Spread};
use super::distribution::{self, ExactRounds};
use super::walk::Walk;
use super::{Method, Number, expectation};
use crate::cost::Cost;
use crate::number::Fraction;
use crate::{Error, Game, Result};

/// The search for quantiles stops after following this many moves.
const MAX_MOVES: f64 = 3e8;
/// The most time spent on exact arithmetic where a quantile is too close to call without it.
const MAX_TIEBREAK_NANOS: f64 = 3e9;

/// A bound is lowered to this, so that a reader of JSON takes it exactly.
const MAX_BOUND: u64 = 1_000_000_000_000_000;

/// The least number of rounds t with P(T ≤ t) ≥ q.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantile {
    /// Exactly this.
    At(u64),
    /// The work limit was reached. All that is known is that it is more than this, if it exists.
    MoreThan(u64),
}

/// The fewest rounds in which play can end, if it can.
pub fn shortest_game(game: &Game) -> Result<Option<u64>> {
    if game.is_board() {
        return Ok(Board::new(game)?.chain.shortest_path());
    }
    Ok(Some(game.odds().longest_move())
        .filter(|&longest| longest > 0)
        .map(|longest| game.goal().div_ceil(longest)))
}

/// The quantile at each of `levels`, which must lie above 0 and at most at 1.
///
/// Each is decided exactly. The search follows at most 300 million moves, about half a second.
pub fn quantiles(game: &Game, levels: &[BigRational]) -> Result<Vec<Quantile>> {
    let in_range = |level: &&BigRational| {
        Fraction::from(*level) > Fraction::default()
            && Fraction::from(*level) <= Fraction::integer(1)
    };
    if let Some(level) = levels.iter().find(|level| !in_range(level)) {
        return Err(Error::invalid(
            level,
            "a level for a quantile",
            "it must be above 0 and at most 1",
        ));
    }
    let board = Board::new(game)?;
    let mut search = Search::new(&board.chain, game);
    let (shortest, attempts) = (board.chain.shortest_path().unwrap_or(1), expected_attempts(game)?);
    let moves_per_round = (board.chain.states() * game.odds().outcomes()) as f64;
    let mut order: Vec<_> = levels.iter().map(Fraction::from).zip(0..).collect();
    order.sort();
    let mut found = vec![Quantile::MoreThan(0); levels.len()];
    for (level, index) in order {
        // In t rounds there are at most t attempts, so P(T ≤ t) ≤ t/attempts.
        let unlucky =
            (level.clone() * &attempts).ceil().to_u64().unwrap_or(u64::MAX).min(MAX_BOUND);
        let too_short = shortest.max(unlucky) - 1;
        let hopeless = (unlucky - 1) as f64 * moves_per_round > MAX_MOVES;
        found[index] = match (!hopeless).then(|| search.find(&level)) {
            Some(Quantile::At(rounds)) => Quantile::At(rounds),
            Some(Quantile::MoreThan(rounds)) => Quantile::MoreThan(rounds.max(too_short)),
            None => Quantile::MoreThan(too_short),
        };
    }
    Ok(found)
}

/// The mean number of starts from square 0 in a walk. For any other game it is 1, which bounds
/// nothing.
fn expected_attempts(game: &Game) -> Result<Fraction> {
    if !Walk::new(game).is_some_and(|walk| walk.resets()) {
        return Ok(Fraction::integer(1));
    }
    Ok(game.odds().attempts(&expectation(game, Method::Auto)?.finite()?))
}

pub(crate) const COST: Cost = Cost { nanos: 2.0 * MAX_MOVES, bytes: 0.0 };

/// A lower bound on a probability, in units of 2⁻⁶³.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mass(u64);

const ONE: u64 = 1 << 63;

impl Number for Mass {
    /// A lower bound in units of 2⁻⁶⁴.
    type Weight = u64;

    fn add_product(&mut self, weight: &u64, value: &Self) {
        self.0 += ((u128::from(*weight) * u128::from(value.0)) >> 64) as u64;
    }
}

/// Finds quantiles in ascending order.
///
/// It rounds everything down, so P(T ≤ t) is at least the mass that has finished, and at most 1
/// less the mass that has not. Exact arithmetic decides only when a level lies between the two.
struct Search<'a> {
    game: &'a Game,
    spread: Spread<'a, Mass>,
    round: u64,
    finished: u64,
    moves_followed: f64,
    exact: ExactRounds<'a>,
}

impl<'a> Search<'a> {
    fn new(chain: &'a Chain, game: &'a Game) -> Self {
        let spread = Spread::new(chain, Mass(ONE), |ways, total| {
            ((ways << 64u8) / total).to_u64().unwrap_or(u64::MAX)
        });
        Self {
            game,
            spread,
            round: 0,
            finished: 0,
            moves_followed: 0.0,
            exact: ExactRounds::new(chain, &game.odds().rolls),
        }
    }

    fn find(&mut self, level: &Fraction) -> Quantile {
        let threshold = level.clone().times_power_of_two(63).ceil().to_u64().unwrap_or(ONE);
        loop {
            if self.finished >= threshold {
                return Quantile::At(self.round);
            }
            let remaining = self.spread.remaining();
            self.moves_followed += ((remaining.len() + 4) * self.game.odds().outcomes()) as f64;
            if ONE - remaining.iter().map(|mass| mass.0).sum::<u64>() >= threshold {
                if distribution::cost(self.game, self.round).nanos > MAX_TIEBREAK_NANOS {
                    return Quantile::MoreThan(self.round - 1);
                }
                while self.exact.round < self.round {
                    self.exact.step();
                }
                if self.exact.finished() >= *level {
                    return Quantile::At(self.round);
                }
            }
            if self.moves_followed > MAX_MOVES {
                return Quantile::MoreThan(self.round);
            }
            self.round += 1;
            self.finished += self.spread.step().0;
        }
    }
}
