//! Games that only move forward or reset.

mod bracket;
pub(crate) mod cleared;
mod leap;
mod rational;
pub(crate) mod symbolic;
mod taps;
mod variance;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::Zero;

use super::{Method, Step};
use crate::cost::Cost;
use crate::number::{Fraction, big};
use crate::{Error, Game, GameRange, Result};
use cleared::Cleared;
use leap::Leap;

/// Up to this many terms in all, and these many bits, `BigRational` is as good as anything.
const SMALL_TERMS: u64 = 400;
const SMALL_BITS: f64 = 256.0;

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
    dice: usize,
}

/// The ways to get f(0), from the plainest to the fastest on a far goal.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Algorithm {
    /// The recurrence in `BigRational`.
    Rational,
    /// The recurrence in integers.
    Cleared,
    /// Straight to each goal by repeated squaring.
    Leap,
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
            forward.map(|(sum, ways)| ((*sum as u64).min(goal) as usize, ways.clone())).collect();

        let active = moves.iter().map(|(_, ways)| ways).sum::<BigUint>() + &odds.reset;
        let dice = game.rules().pool.dice_count() as usize;
        Some(Self {
            moves,
            reset: odds.reset.clone(),
            active,
            rolls: odds.rolls.clone(),
            goal,
            dice,
        })
    }

    /// `feature` starts the message for a board, as in "the formulas are defined".
    pub fn required(game: &Game, feature: &'static str) -> Result<Self> {
        Self::new(game).ok_or(if game.is_board() {
            Error::Board { feature }
        } else {
            Error::Endless { purpose: "to work with" }
        })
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

    fn term_count(&self) -> f64 {
        self.moves.chunk_by(|a, b| a.0 == b.0).count() as f64
    }

    pub fn longest_move(&self) -> usize {
        self.moves[self.moves.len() - 1].0
    }

    /// m, the most moves that play can make between two resets.
    pub fn most_moves(&self) -> u64 {
        self.goal.div_ceil(self.moves[0].0 as u64)
    }

    /// At least the size of the numerator and of the denominator of f(0).
    pub fn answer_bits(&self) -> f64 {
        self.most_moves() as f64 * big::log2(&self.active) + big::log2(&self.rolls) + 32.0
    }

    /// The one place that picks an algorithm, for `count` goals up to this walk's.
    fn plan(&self, method: Method, count: u64) -> (Algorithm, Cost) {
        let small =
            self.goal * self.term_count() as u64 <= SMALL_TERMS && self.answer_bits() <= SMALL_BITS;
        if small || method == Method::Rational {
            return (Algorithm::Rational, self.rational_cost());
        }
        let cleared = Cleared::new(self);
        let (sweep, leaps) =
            (cleared.sweep_cost(), Leap::new(cleared).cost().repeated(count as f64));
        if leaps.nanos < sweep.nanos {
            (Algorithm::Leap, leaps)
        } else {
            (Algorithm::Cleared, sweep)
        }
    }

    pub(super) fn means_cost(&self, method: Method, count: u64) -> Cost {
        self.plan(method, count).1
    }

    /// f(0) of each game in `range`, which ends with this walk.
    pub(super) fn means(
        &self,
        range: &GameRange,
        method: Method,
    ) -> impl Iterator<Item = BigRational> + Send {
        let mut solver = self.solver(self.plan(method, range.count()).0);
        range.games().map(move |game| solver(game.goal()))
    }

    /// Answers goals in ascending order.
    fn solver(&self, algorithm: Algorithm) -> Box<dyn FnMut(u64) -> BigRational + Send + '_> {
        match algorithm {
            Algorithm::Rational => {
                let (mut sweep, mut swept) = (self.rational_sweep(), 0);
                Box::new(move |goal| {
                    for _ in std::mem::replace(&mut swept, goal)..goal {
                        sweep.step();
                    }
                    rational::mean(sweep.latest())
                })
            }
            Algorithm::Cleared => {
                let mut cursor = Cleared::new(self).cursor();
                Box::new(move |goal| cursor.exit(goal).reduced_mean())
            }
            Algorithm::Leap => {
                let leap = Leap::new(Cleared::new(self));
                Box::new(move |goal| leap.exit(goal).reduced_mean())
            }
        }
    }

    pub(super) fn steps_cost(&self, method: Method) -> Cost {
        let bits = self.answer_bits();
        let row = (Cost::gcd(bits) + Cost::product(bits) * 4.0 + Cost::integer(bits) * 6.0)
            * self.goal as f64;
        row + if method == Method::Rational {
            self.rational_cost()
        } else {
            Cleared::new(self).sweep_cost()
        }
    }

    pub(super) fn steps(&self, method: Method) -> Vec<Step> {
        let from_goal = match self.plan(method, self.goal).0 {
            Algorithm::Rational => self.rational_sweep().take(self.goal as usize).collect(),
            Algorithm::Cleared | Algorithm::Leap => Cleared::new(self).table(),
        };
        rational::steps(from_goal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;

    #[test]
    fn every_algorithm_gives_the_same_lowest_terms() {
        let games: [(&str, &[i64]); 14] = [
            ("d23", &[]),
            ("d30", &[7]),
            ("2d20+d9", &[1, 1, 1]),
            ("2d[0..30]", &[]),
            ("3d6", &[1, 1, 1]),
            ("3d6", &[2, 3, 4]),
            ("d4+d5+d7", &[4, 1, 6]),
            ("2d6", &[]),
            ("d[0,1]", &[0]),
            ("d[0:5,4:3,6:2,10:2]", &[10]),
            ("d[0:2,3:4,9:2]", &[]),
            ("d[1,40]", &[]),
            ("d[7]", &[]),
            ("d[1:0.001,2:1/3,5:1e-30]", &[1]),
        ];
        for (pool, reset) in games {
            let rules = Rules::new(pool.parse().unwrap());
            let rules = if reset.is_empty() { rules } else { rules.reset(reset) };
            let walk = Walk::new(&rules.reach(400).unwrap()).unwrap();
            let mut solvers = [Algorithm::Rational, Algorithm::Cleared, Algorithm::Leap]
                .map(|algorithm| walk.solver(algorithm));
            for goal in (1..=130).chain([255, 256, 257, 400]) {
                let [plain, cleared, leapt] =
                    solvers.each_mut().map(|solver| solver(goal).into_raw());
                assert_eq!(plain, cleared, "{pool} to {goal}");
                assert_eq!(plain, leapt, "{pool} to {goal}");
            }
        }
    }

    #[test]
    fn small_games_run_in_rationals_and_far_goals_leap() {
        let plan = |n, method, count| {
            let game = Rules::new("3d6".parse().unwrap()).reset([1, 1, 1]).until_past(n).unwrap();
            Walk::new(&game).unwrap().plan(method, count).0
        };
        assert_eq!(plan(20, Method::Auto, 1), Algorithm::Rational);
        assert_eq!(plan(10_000, Method::Rational, 1), Algorithm::Rational);
        assert_eq!(plan(10_000, Method::Auto, 10_000), Algorithm::Cleared);
        assert_eq!(plan(10_000, Method::Auto, 1), Algorithm::Leap);
    }
}
