//! A chain's moves in integers, with its states known only by number.

use std::sync::OnceLock;

use super::reach::Reach;
use crate::linear::sparse::Sparse;
use crate::number::natural::{self, Integer, Natural, Naturals, UnsignedAbs};
use crate::{Error, Rational, Result};

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    /// Every weight is positive.
    pub moves: Sparse,
    /// The sum of each state's weights.
    pub totals: Naturals,
    /// If any is not 0.
    pub rewards: Option<Rewards>,
    pub start: usize,
    pub endings: Vec<u32>,
    /// Each before those that it leads to.
    pub fans: Vec<u32>,
    is_fan: Vec<bool>,
    reach: OnceLock<Reach>,
}

/// The reward of each move is (gain − loss)/denom, and one of the two is 0.
#[derive(Clone, Debug)]
pub(crate) struct Rewards {
    pub gains: Naturals,
    pub losses: Naturals,
    pub denom: Natural,
}

impl Rewards {
    pub fn at(&self, place: usize) -> Rational {
        Rational::reduced(self.numerator(place), self.denom.clone())
    }

    pub fn numerator(&self, place: usize) -> Integer {
        Integer::from(self.gains.get(place)) - self.losses.get(place)
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.totals.len()
    }

    pub fn targets(&self, state: usize) -> &[u32] {
        self.moves.pattern.row(state)
    }

    /// The place among all moves, the target and the weight of each of a state's moves.
    pub fn row(&self, state: usize) -> impl Iterator<Item = (usize, usize, Natural)> {
        let places = self.moves.pattern.entries(state);
        places.zip(self.moves.row(state)).map(|(place, (target, weight))| (place, target, weight))
    }

    /// Of the move at this place.
    pub fn target(&self, place: usize) -> usize {
        self.moves.pattern.column(place)
    }

    /// The same states, where some have only the move at one place. It must have no fans.
    pub fn keeping(&self, only: impl Fn(usize) -> Option<usize>) -> Self {
        let places = |state: usize| {
            only(state).map_or(self.moves.pattern.entries(state), |place| place..place + 1)
        };
        let mut writer = GraphWriter::default();
        for state in 0..self.len() {
            places(state)
                .for_each(|place| writer.push(self.target(place), self.moves.weights.get(place)));
            writer.end_row(places(state).map(|place| self.moves.weights.get(place)).sum());
        }
        let kept =
            |all: &Naturals| (0..self.len()).flat_map(places).map(|place| all.get(place)).collect();
        let rewards = self.rewards.as_ref().map(|Rewards { gains, losses, denom }| Rewards {
            gains: kept(gains),
            losses: kept(losses),
            denom: denom.clone(),
        });
        Self { rewards, ..writer.finish(self.start) }
    }

    pub fn is_ending(&self, state: usize) -> bool {
        self.targets(state).is_empty()
    }

    /// A *fan* is an even choice among several states, and play passes through it without taking a
    /// step. Many rows can share one, so a wide die needs only a few moves a square.
    ///
    /// A fan's weight for an ordinary state is 1, and for another fan it is that fan's total. Any
    /// other weight for a fan is a multiple of its total.
    pub fn is_fan(&self, state: usize) -> bool {
        self.is_fan.get(state).is_some_and(|&is_fan| is_fan)
    }

    pub fn set_fans(&mut self, fans: Vec<u32>) {
        self.is_fan = vec![false; if fans.is_empty() { 0 } else { self.len() }];
        fans.iter().for_each(|&fan| self.is_fan[fan as usize] = true);
        self.fans = fans;
    }

    pub fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| Reach::new(self))
    }
}

/// A move as it is given.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub target: usize,
    pub weight: Rational,
    pub reward: Rational,
}

/// Takes the rows of a graph in order.
#[derive(Default)]
pub(crate) struct GraphWriter {
    moves: Sparse,
    totals: Naturals,
    /// Those that are not 0, by place.
    rewards: Vec<(usize, Rational)>,
}

impl GraphWriter {
    pub fn rows(&self) -> usize {
        self.totals.len()
    }

    pub fn push_row<'a>(
        &mut self,
        row: impl IntoIterator<Item = &'a Move, IntoIter: Clone>,
    ) -> Result<()> {
        let mut row = row.into_iter();
        let scale = row
            .clone()
            .fold(Natural::ONE, |scale, Move { weight, .. }| natural::lcm(scale, &weight.denom));
        let mut total = Natural::ZERO;
        for Move { target, weight, reward } in row.clone().filter(|given| !given.weight.is_zero()) {
            let numer = Natural::try_from(weight.numer.clone());
            let numer =
                numer.map_err(|_| Error::invalid(weight, "a weight", "it must not be negative"))?;
            let weight =
                if weight.denom == scale { numer } else { numer * (&scale / &weight.denom) };
            if !reward.is_zero() {
                self.rewards.push((self.moves.len(), reward.clone()));
            }
            total += &weight;
            self.moves.push(*target, weight);
        }
        if total.is_zero() && row.next().is_some() {
            return Err(Error::Conflict(
                "all moves of a state have the weight 0: an ending has no moves at all",
            ));
        }
        self.end_row(total);
        Ok(())
    }

    /// Adds a move with a positive weight and no reward to a row that [`end_row`](Self::end_row) ends.
    #[inline]
    pub fn push(&mut self, target: usize, weight: Natural) {
        self.moves.push(target, weight);
    }

    pub fn end_row(&mut self, total: Natural) {
        self.moves.end_row();
        self.totals.push(total);
    }

    pub fn moves(&self) -> &Sparse {
        &self.moves
    }

    pub fn finish(self, start: usize) -> Graph {
        let Self { moves, totals, rewards } = self;
        let denom = rewards
            .iter()
            .fold(Natural::ONE, |denom, (_, reward)| natural::lcm(denom, &reward.denom));
        let with_sign = |negative: bool| {
            let mut rewards =
                rewards.iter().filter(|(_, reward)| reward.is_negative() == negative).peekable();
            let size = |(_, reward): &(_, Rational)| {
                (&reward.numer).unsigned_abs() * (&denom / &reward.denom)
            };
            (0..moves.len())
                .map(|place| rewards.next_if(|(at, _)| *at == place).map_or(Natural::ZERO, size))
                .collect()
        };
        let rewards = (!rewards.is_empty()).then(|| Rewards {
            gains: with_sign(false),
            losses: with_sign(true),
            denom: denom.clone(),
        });
        let endings = (0..)
            .zip(moves.pattern.iter())
            .filter(|(_, row)| row.is_empty())
            .map(|(state, _)| state)
            .collect();
        Graph {
            moves,
            totals,
            rewards,
            start,
            endings,
            fans: Vec::new(),
            is_fan: Vec::new(),
            reach: OnceLock::new(),
        }
    }
}
