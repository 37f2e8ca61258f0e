//! The distribution of the number of rounds.

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::board::{self, Board};
use super::chain::{Chain, Spread};
use crate::cost::Cost;
use crate::number::{Fraction, big};
use crate::{Game, Result};

/// The probability of ending on each of the first rounds.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// The probabilities of ending on round 1, 2, and so on.
    pub rounds: Vec<BigRational>,
    /// The probability that play goes on after the last of them.
    pub tail: BigRational,
}

/// The exact distribution over the first `rounds` rounds. The cost grows with their square.
pub fn distribution(game: &Game, rounds: u64) -> Result<Distribution> {
    cost(game, rounds).check(format_args!("the distribution over {rounds} rounds"))?;
    let (board, rolls) = (Board::for_rounds(game, rounds)?, &game.odds().rolls);
    let mut exact = ExactRounds::new(&board.chain, rolls);
    let rounds = (0..rounds).map(|_| exact.step().reduced_over(rolls)).collect();
    Ok(Distribution {
        rounds,
        tail: (Fraction::integer(1) - &exact.finished()).reduced_over(rolls),
    })
}

pub(crate) fn cost(game: &Game, rounds: u64) -> Cost {
    let (game, rounds) = (board::within(game, rounds), rounds as f64);
    let bits = rounds * big::log2(&game.odds().rolls);
    let round = Cost::pass(bits / 2.0) * board::edges(&game) as f64
        + Cost::integer(bits)
        + Cost::product(bits);
    round * rounds + Cost::integer(bits) * 2.0 * board::playable_squares(&game) as f64
}

/// The probabilities of ending on round 1, 2, and so on, in doubles: enough to draw them.
pub(crate) fn sketch(board: &Board) -> impl Iterator<Item = f64> {
    let mut spread =
        Spread::new(&board.chain, 1.0, |ways, total| f64::from(&Fraction::of(ways, total)));
    std::iter::repeat_with(move || spread.step())
}

/// Follows a chain round by round in integers, over the denominator rolls^round.
pub(super) struct ExactRounds<'a> {
    spread: Spread<'a, BigUint>,
    rolls: &'a BigUint,
    pub round: u64,
    finished: BigUint,
    denom: BigUint,
}

impl<'a> ExactRounds<'a> {
    pub fn new(chain: &'a Chain, rolls: &'a BigUint) -> Self {
        let spread = Spread::new(chain, BigUint::one(), |ways, _| ways.clone());
        Self { spread, rolls, round: 0, finished: BigUint::zero(), denom: BigUint::one() }
    }

    /// The probability of ending on the next round.
    pub fn step(&mut self) -> Fraction {
        let ended = self.spread.step();
        self.round += 1;
        self.denom *= self.rolls;
        self.finished = &self.finished * self.rolls + &ended;
        Fraction::new(ended, self.denom.clone())
    }

    pub fn finished(&self) -> Fraction {
        Fraction::of(&self.finished, &self.denom)
    }
}
