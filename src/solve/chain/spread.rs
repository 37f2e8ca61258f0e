//! Where a chain may be after each step.

use std::ops::Range;

use num_bigint::BigUint;

use super::Chain;
use crate::solve::Number;

/// The weight of being in each state, in any kind of number whose default is zero.
pub(in crate::solve) struct Spread<'a, T: Number> {
    chain: &'a Chain,
    weights: Vec<T::Weight>,
    /// Each has one more entry, for the end.
    mass: Vec<T>,
    next: Vec<T>,
    /// All mass lies in these states.
    occupied: Range<usize>,
}

impl<'a, T: Number + Default + PartialEq> Spread<'a, T> {
    /// Puts `one` on the start. `weight` converts the ways of an outcome, given their total.
    pub fn new(chain: &'a Chain, one: T, weight: impl Fn(&BigUint, &BigUint) -> T::Weight) -> Self {
        let next = vec![T::default(); chain.states() + 1];
        let mut mass = next.clone();
        mass[0] = one;
        Self {
            chain,
            weights: chain.ways.iter().map(|ways| weight(ways, &chain.total)).collect(),
            mass,
            next,
            occupied: 0..1,
        }
    }

    /// Takes one step, and returns the mass that reached the end on it.
    pub fn step(&mut self) -> T {
        let (end, zero) = (self.chain.states(), T::default());
        let (mut lowest, mut highest) = (end, 0);
        for state in self.occupied.clone() {
            let mass = std::mem::take(&mut self.mass[state]);
            if mass == zero {
                continue;
            }
            for (&target, weight) in self.chain.row(state).iter().zip(&self.weights) {
                self.next[target as usize].add_product(weight, &mass);
                (lowest, highest) = (lowest.min(target as usize), highest.max(target as usize));
            }
        }
        std::mem::swap(&mut self.mass, &mut self.next);
        self.occupied = lowest..end.min(highest + 1).max(lowest);
        std::mem::take(&mut self.mass[end])
    }

    /// The mass that has not reached the end.
    pub fn remaining(&self) -> &[T] {
        &self.mass[self.occupied.clone()]
    }
}
