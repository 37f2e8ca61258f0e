//! Absorbing Markov chains, solved exactly. Nothing here knows of dice.

mod eliminate;
mod field;
mod lift;
mod reconstruct;
mod spread;

use std::ops::Range;

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::Zero;

use super::Method;
use crate::number::Fraction;
use eliminate::Factors;
use field::Rationals;
pub(super) use lift::WORD_WEIGHT_BITS;
pub(super) use spread::Spread;

/// A chain in which every step draws one of the same weighted outcomes.
///
/// It starts in state 0, and ends on reaching the state numbered [`states`](Self::states).
pub(super) struct Chain {
    ways: Vec<BigUint>,
    total: BigUint,
    /// For each state in turn, where each outcome leads.
    targets: Vec<u32>,
}

impl Chain {
    /// Every weight must be positive, and every state reachable from the start.
    pub fn new(ways: Vec<BigUint>, targets: Vec<u32>) -> Self {
        Self { total: ways.iter().sum(), ways, targets }
    }

    pub fn states(&self) -> usize {
        self.targets.len() / self.ways.len()
    }

    fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.targets.chunks_exact(self.ways.len())
    }

    fn row(&self, state: usize) -> &[u32] {
        &self.targets[state * self.ways.len()..][..self.ways.len()]
    }

    /// For each state, whether the end can be reached from it.
    pub fn can_finish(&self) -> Vec<bool> {
        self.can_reach(vec![self.states()])
    }

    /// For each state, whether one of `goals` can be reached from it.
    fn can_reach(&self, mut goals: Vec<usize>) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.states() + 1];
        for (state, row) in (0u32..).zip(self.rows()) {
            row.iter().for_each(|&target| sources[target as usize].push(state));
        }
        let mut reaches = vec![false; self.states() + 1];
        while let Some(state) = goals.pop() {
            reaches[state] = true;
            goals.extend(
                std::mem::take(&mut sources[state]).into_iter().map(|source| source as usize),
            );
        }
        reaches.pop();
        reaches
    }

    /// The fewest steps from the start to the end.
    pub fn shortest_path(&self) -> Option<u64> {
        let (mut seen, mut frontier) = (vec![false; self.states() + 1], vec![0]);
        for steps in 1.. {
            let targets =
                frontier.iter().flat_map(|&state| self.row(state)).map(|&target| target as usize);
            frontier =
                targets.filter(|&target| !std::mem::replace(&mut seen[target], true)).collect();
            if seen[self.states()] || frontier.is_empty() {
                return seen[self.states()].then_some(steps);
            }
        }
        None
    }

    /// The expected steps from the start. Every state must be able to finish.
    pub fn mean(&self, method: Method) -> BigRational {
        self.solve(self.one_step_each(), 0..1, method).remove(0)
    }

    /// The expected steps from each state, or `None` where the chain may never end.
    pub fn means(&self, method: Method) -> Vec<Option<BigRational>> {
        let traps =
            (0..).zip(self.can_finish()).filter(|&(_, finishes)| !finishes).map(|(state, _)| state);
        let safe: Vec<_> =
            self.can_reach(traps.collect()).into_iter().map(|doomed| !doomed).collect();
        let part = self.restricted_to(&safe);
        let mut means = part.solve(part.one_step_each(), 0..part.states(), method).into_iter();
        safe.into_iter().map(|safe| if safe { means.next() } else { None }).collect()
    }

    /// The variance of the steps from the start. Every state must be able to finish.
    pub fn variance(&self) -> BigRational {
        // With N = (I − Q)⁻¹, the mean is f = N·1 and E[T²] = 2·N·f − f.
        let solutions = lift::solve(self, &self.one_step_each(), 2, 0..1);
        let [mean, second] = [0, 1].map(|system| Fraction::from(&solutions[system][0]));
        (second * &Fraction::integer(&self.total * 2u8) - &mean - &(mean.clone() * &mean)).reduced()
    }

    /// The probability of ever reaching the end from the start.
    pub fn finish_probability(&self, can_finish: &[bool], method: Method) -> BigRational {
        if !can_finish[0] {
            return BigRational::zero();
        }
        let ways_to_end = |(row, _): (&[u32], _)| {
            let ending =
                row.iter().zip(&self.ways).filter(|&(&target, _)| target as usize == self.states());
            ending.map(|(_, ways)| ways).sum()
        };
        let rewards =
            self.rows().zip(can_finish).filter(|&(_, &kept)| kept).map(ways_to_end).collect();
        self.restricted_to(can_finish).solve(rewards, 0..1, method).remove(0)
    }

    fn one_step_each(&self) -> Vec<BigUint> {
        vec![self.total.clone(); self.states()]
    }

    /// The chain on the kept states, which ends on leaving them.
    fn restricted_to(&self, keep: &[bool]) -> Self {
        let kept: Vec<_> = (0..self.states()).filter(|&state| keep[state]).collect();
        let renumber =
            |&target: &u32| kept.binary_search(&(target as usize)).unwrap_or(kept.len()) as u32;
        Self::new(
            self.ways.clone(),
            kept.iter().flat_map(|&state| self.row(state)).map(renumber).collect(),
        )
    }

    /// The `wanted` entries of the x with total·xᵢ = rewardᵢ + Σ ways·x(target), and x = 0 at the end.
    /// No reward may exceed the total.
    fn solve(
        &self,
        rewards: Vec<BigUint>,
        wanted: Range<usize>,
        method: Method,
    ) -> Vec<BigRational> {
        match method {
            Method::Auto => lift::solve(self, &rewards, 1, wanted).remove(0),
            Method::Rational => {
                let factors = Factors::new(self, Rationals)
                    .expect("a chain that can finish has no zero pivot");
                let mut values: Vec<_> = rewards
                    .into_iter()
                    .map(|reward| BigRational::from_integer(reward.into()))
                    .collect();
                factors.solve(&mut values);
                values.drain(wanted).collect()
            }
        }
    }
}
