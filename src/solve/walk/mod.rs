//! Games that only move forward or reset.

mod attempts;
mod differences;
mod exact;
mod integer;
mod leap;
mod rational;
pub(crate) mod symbolic;

use num_bigint::BigUint;
use num_traits::Zero;

pub(crate) use attempts::Attempts;

use crate::number::narrow;
use crate::number::{Fraction, big};
use crate::{Error, Game, Result};

/// A game with its rolls of sum 0 folded away, so that every move is forward.
pub(crate) struct Walk {
    /// The length and the weight of each move, ascending. No move is longer than the goal is far,
    /// so the last few may have the same length.
    pub moves: Vec<(usize, BigUint)>,
    pub reset: BigUint,
    /// The weight of the rolls that move or reset: the denominator of every probability.
    pub active: BigUint,
    pub rolls: BigUint,
    pub goal: u64,
    start: u64,
    dice: usize,
}

impl Walk {
    /// `None` for a board, and for a game that cannot move.
    pub fn new(game: &Game) -> Option<Self> {
        if game.is_board() || game.odds().longest_move() == 0 {
            return None;
        }
        let (odds, goal) = (game.odds(), game.goal());
        let forward = odds.moves.iter().filter(|&&(sum, _)| sum > 0);
        let moves: Vec<_> =
            forward.map(|(sum, ways)| (narrow((*sum as u64).min(goal)), ways.clone())).collect();

        let active = moves.iter().map(|(_, ways)| ways).sum::<BigUint>() + &odds.reset;
        let dice = narrow(game.rules().pool.dice_count());
        Some(Self {
            moves,
            reset: odds.reset.clone(),
            active,
            rolls: odds.rolls.clone(),
            goal,
            start: game.start(),
            dice,
        })
    }

    /// For the formulas, which are those of a walk from square 0.
    pub fn required(game: &Game) -> Result<Self> {
        if game.is_board() || game.start() > 0 {
            Err(Error::Board)
        } else {
            Self::new(game).ok_or(Error::Endless)
        }
    }

    pub fn resets(&self) -> bool {
        !self.reset.is_zero()
    }

    /// A weight as a probability, or the constant 1 (for `rolls`), after folding.
    pub fn folded(&self, ways: &BigUint) -> Fraction {
        Fraction::of(ways, &self.active)
    }

    /// The moves, with those of one length added together.
    fn merged_moves(&self) -> impl DoubleEndedIterator<Item = (usize, BigUint)> {
        self.moves
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|(_, ways)| ways).sum()))
    }

    pub fn longest_move(&self) -> usize {
        self.moves[self.moves.len() - 1].0
    }

    /// m, the most moves that play can make between two resets.
    pub fn most_moves(&self) -> u64 {
        self.goal.div_ceil(self.moves[0].0 as u64)
    }

    /// About the least size of the denominator of f(0).
    pub fn least_bits(&self) -> f64 {
        self.goal as f64
            * growth_per_square(self.moves.iter().map(|(j, ways)| (*j as u64, ways)), &self.active)
    }
}

/// The bits that denominators gain for each square, at the least. Making the same move again and
/// again multiplies them by that of its probability, and nothing cancels the fastest such growth.
pub(crate) fn growth_per_square<'a>(
    moves: impl Iterator<Item = (u64, &'a BigUint)>,
    total: &BigUint,
) -> f64 {
    const TRIED: usize = 16;
    let growth =
        |(length, ways)| (big::log2(total) - big::log2(&big::gcd(total, ways))) / length as f64;
    moves.take(TRIED).map(growth).fold(0.0, f64::max)
}
