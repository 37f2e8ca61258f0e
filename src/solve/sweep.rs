//! The recurrence x(i) = c + Σ pⱼ·x(i + j), written once for every kind of number.

use std::collections::VecDeque;

use num_bigint::BigUint;
use num_rational::BigRational;

use crate::number::{Fraction, Polynomial, big};
use crate::{Error, Result};

const MAX_MOVE: usize = 10_000_000;

/// A number that the recurrence can run in.
pub trait Number: Clone {
    /// How a probability is held: usually `Self`.
    type Weight;

    /// `self += weight · value`.
    fn add_product(&mut self, weight: &Self::Weight, value: &Self);
}

/// The values x(n), x(n − 1), x(n − 2), … of x(i) = c + Σ pⱼ·x(i + j).
///
/// They depend only on the distance to the goal, so the sweep never ends, and one sweep answers
/// every n. It keeps as many values as its longest move.
///
/// Tossing until two heads in a row, where a tail resets, takes B(0)/(1 − A(0)) = 6 tosses:
///
/// ```
/// use exact_explorer::solve::Sweep;
/// let (a, b) = Sweep::new(vec![(1, 0.5)], (0.5, 1.0), |_| (0.0, 0.0))?.nth(1).unwrap();
/// assert_eq!(b / (1.0 - a), 6.0);
/// # Ok::<(), exact_explorer::Error>(())
/// ```
pub struct Sweep<T: Number> {
    terms: Vec<(usize, T::Weight)>,
    constant: T,
    /// x(i + 1), x(i + 2), … for the next i.
    recent: VecDeque<T>,
}

impl<T: Number> Sweep<T> {
    /// Each sum starts at `constant` and takes the `terms` (j, pⱼ) in the order given.
    /// `beyond(k)` is x(n + 1 + k), the value past the end.
    ///
    /// Each j must be from 1 to 10,000,000. Fold a term with j = 0 into the others first.
    pub fn new(
        terms: Vec<(usize, T::Weight)>,
        constant: T,
        beyond: impl FnMut(usize) -> T,
    ) -> Result<Self> {
        if let Some((j, _)) = terms.iter().find(|(j, _)| !(1..=MAX_MOVE).contains(j)) {
            return Err(Error::invalid(
                j,
                "a move for a sweep",
                format_args!("it must be from 1 to {MAX_MOVE}"),
            ));
        }
        Ok(Self::forward(terms, constant, beyond))
    }

    /// The same, for moves that are known to be positive.
    pub(crate) fn forward(
        terms: Vec<(usize, T::Weight)>,
        constant: T,
        beyond: impl FnMut(usize) -> T,
    ) -> Self {
        let longest = terms.iter().map(|&(j, _)| j).max().unwrap_or(1);
        Self { terms, constant, recent: (0..longest).map(beyond).collect() }
    }

    /// Moves one square further from the goal.
    pub(crate) fn step(&mut self) -> &T {
        let mut sum = self.constant.clone();
        for (j, weight) in &self.terms {
            sum.add_product(weight, &self.recent[j - 1]);
        }
        self.recent.pop_back();
        self.recent.push_front(sum);
        self.latest()
    }

    pub(crate) fn latest(&self) -> &T {
        &self.recent[0]
    }

    /// The values that later steps will read, latest first.
    pub(crate) fn recent(&mut self) -> &mut VecDeque<T> {
        &mut self.recent
    }
}

impl<T: Number> Iterator for Sweep<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        Some(self.step().clone())
    }
}

impl Number for BigRational {
    type Weight = Self;

    fn add_product(&mut self, weight: &Self, value: &Self) {
        *self = (Fraction::from(weight) * &value.into() + &(&*self).into()).reduced();
    }
}

impl Number for BigUint {
    type Weight = Self;

    fn add_product(&mut self, weight: &Self, value: &Self) {
        big::add_product(self, weight, value);
    }
}

impl Number for Polynomial {
    type Weight = Self;

    fn add_product(&mut self, weight: &Self, value: &Self) {
        Self::add_product(self, weight, value);
    }
}

impl Number for f64 {
    type Weight = Self;

    fn add_product(&mut self, weight: &Self, value: &Self) {
        *self += weight * value;
    }
}

/// Two sweeps over the same terms, such as A and B.
impl<T: Number> Number for (T, T) {
    type Weight = T::Weight;

    fn add_product(&mut self, weight: &T::Weight, value: &Self) {
        self.0.add_product(weight, &value.0);
        self.1.add_product(weight, &value.1);
    }
}
