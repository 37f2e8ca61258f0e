//! The distribution of the number of rounds, and its quantiles.

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::Number;
use super::board::{self, Board};
use super::chain::{Chain, Spread};
use crate::cost::Cost;
use crate::number::{Fraction, big};
use crate::{Error, Game, Result};

/// The search for quantiles stops after following this many moves.
const MAX_MOVES: f64 = 3e8;
/// The most time spent on exact arithmetic where a quantile is too close to call without it.
const MAX_TIEBREAK_NANOS: f64 = 3e9;

/// The probability of ending on each of the first rounds.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// The probabilities of ending on round 1, 2, and so on.
    pub rounds: Vec<BigRational>,
    /// The probability that play goes on after the last of them.
    pub tail: BigRational,
}

/// The least number of rounds t with P(T ≤ t) ≥ q.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantile {
    /// Exactly this.
    At(u64),
    /// The work limit was reached. All that is known is that it is more than this, if it exists.
    MoreThan(u64),
}

/// The exact distribution over the first `rounds` rounds. The cost grows with their square.
pub fn distribution(game: &Game, rounds: u64) -> Result<Distribution> {
    distribution_cost(game, rounds).check(format_args!("the distribution over {rounds} rounds"))?;
    let (board, rolls) = (Board::for_rounds(game, rounds)?, &game.odds().rolls);
    let mut exact = ExactRounds::new(&board.chain, rolls);
    let rounds = (0..rounds).map(|_| exact.step().reduced_over(rolls)).collect();
    Ok(Distribution {
        rounds,
        tail: (Fraction::integer(1) - &exact.finished()).reduced_over(rolls),
    })
}

pub(crate) fn distribution_cost(game: &Game, rounds: u64) -> Cost {
    let (game, rounds) = (board::within(game, rounds), rounds as f64);
    let bits = rounds * big::log2(&game.odds().rolls);
    let round = Cost::pass(bits / 2.0) * board::edges(&game) as f64
        + Cost::integer(bits)
        + Cost::product(bits);
    round * rounds
        + Cost::integer(bits)
            * 2.0
            * (board::edges(&game) / (game.odds().moves.len() as u64 + 1)) as f64
}

/// The probabilities of ending on round 1, 2, and so on, in doubles: enough to draw them.
pub(crate) fn sketch(board: &Board) -> impl Iterator<Item = f64> {
    let mut spread =
        Spread::new(&board.chain, 1.0, |ways, total| f64::from(&Fraction::of(ways, total)));
    std::iter::repeat_with(move || spread.step())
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
    let too_short = shortest_game(game)?.map_or(0, |shortest| shortest - 1);
    let mut order: Vec<_> = levels.iter().map(Fraction::from).zip(0..).collect();
    order.sort();
    let mut found = vec![Quantile::MoreThan(0); levels.len()];
    for (level, index) in order {
        found[index] = match search.find(&level) {
            Quantile::MoreThan(rounds) => Quantile::MoreThan(rounds.max(too_short)),
            at => at,
        };
    }
    Ok(found)
}

pub(crate) const QUANTILES_COST: Cost = Cost { nanos: 2.0 * MAX_MOVES, bytes: 0.0 };

/// Follows a chain round by round in integers, over the denominator rolls^round.
struct ExactRounds<'a> {
    spread: Spread<'a, BigUint>,
    rolls: &'a BigUint,
    round: u64,
    finished: BigUint,
    denom: BigUint,
}

impl<'a> ExactRounds<'a> {
    fn new(chain: &'a Chain, rolls: &'a BigUint) -> Self {
        let spread = Spread::new(chain, BigUint::one(), |ways, _| ways.clone());
        Self { spread, rolls, round: 0, finished: BigUint::zero(), denom: BigUint::one() }
    }

    /// The probability of ending on the next round.
    fn step(&mut self) -> Fraction {
        let ended = self.spread.step();
        self.round += 1;
        self.denom *= self.rolls;
        self.finished = &self.finished * self.rolls + &ended;
        Fraction::new(ended, self.denom.clone())
    }

    fn finished(&self) -> Fraction {
        Fraction::of(&self.finished, &self.denom)
    }
}

/// A lower bound on a probability, in units of 2⁻⁶³.
#[derive(Clone, Copy, Default, PartialEq)]
struct AtLeast(u64);

const ONE: u64 = 1 << 63;

impl Number for AtLeast {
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
    spread: Spread<'a, AtLeast>,
    round: u64,
    finished: u64,
    moves_followed: f64,
    exact: ExactRounds<'a>,
}

impl<'a> Search<'a> {
    fn new(chain: &'a Chain, game: &'a Game) -> Self {
        let spread = Spread::new(chain, AtLeast(ONE), |ways, total| {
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
        let (whole, rest) = level.clone().times_power_of_two(63).split();
        let threshold = rest.round_up(whole).to_u64().unwrap_or(ONE);
        loop {
            if self.finished >= threshold {
                return Quantile::At(self.round);
            }
            let remaining = self.spread.remaining();
            let outcomes = self.game.odds().moves.len() + 1;
            self.moves_followed += ((remaining.len() + 4) * outcomes) as f64;
            if ONE - remaining.iter().map(|mass| mass.0).sum::<u64>() >= threshold {
                if distribution_cost(self.game, self.round).nanos > MAX_TIEBREAK_NANOS {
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
