//! The recurrence for A(i), B(i) and f(i) in `BigRational`, just as it is written on paper.

use num_rational::BigRational;
use num_traits::Zero;
use rayon::prelude::*;

use super::Walk;
use crate::cost::Cost;
use crate::number::Fraction;
use crate::solve::{Number, Step, Sweep};

/// A(i) and B(i).
pub(super) type Row = (BigRational, BigRational);

impl Walk {
    /// A(i) = P + Σ pⱼ·A(i + j) and B(i) = 1 + Σ pⱼ·B(i + j), both 0 past the end.
    pub(super) fn rational_sweep(&self) -> Sweep<Row> {
        let terms =
            self.merged_moves().map(|(j, ways)| (j, self.folded(&ways).reduced())).collect();
        let constants = (self.folded(&self.reset).reduced(), self.folded(&self.rolls).reduced());
        Sweep::forward(terms, constants, |_| (BigRational::zero(), BigRational::zero()))
    }

    pub(super) fn rational_cost(&self) -> Cost {
        let bits = self.answer_bits();
        let term = Cost::time(2000.0) + Cost::product(bits) * 2.0;
        term * self.term_count() * self.goal as f64
            + Cost::integer(bits) * 4.0 * self.longest_move() as f64
    }
}

/// f(0) = B(0) / (1 − A(0)).
pub(super) fn mean((a, b): &Row) -> BigRational {
    (Fraction::from(b) / &(Fraction::integer(1) - &a.into())).reduced()
}

/// Adds f(i) = A(i)·f(0) + B(i) to the rows for i = n down to 0.
pub(super) fn steps(from_goal: Vec<Row>) -> Vec<Step> {
    let start = from_goal.last().map(mean).unwrap_or_default();
    let step = |(i, (a, b)): (usize, Row)| {
        let mut f = b.clone();
        f.add_product(&a, &start);
        Step { i: i as u64, parts: Some((a, b)), f: Some(f) }
    };
    from_goal.into_par_iter().rev().enumerate().map(step).collect()
}
