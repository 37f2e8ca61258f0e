//! A far term of the cleared recurrence in O(log n) polynomial squarings (Fiduccia's method).
//!
//! Number the terms from the largest overshoot: v₀ … v_{d−1} are the prizes, and v_k = Σ pⱼ·v_{k−j}
//! after them. If x^k ≡ Σ rᵢ·xⁱ modulo x^d − Σ pⱼ·x^(d−j), then v_{k+t} = Σ rᵢ·v_{i+t} for every t.
//! No rᵢ is ever negative.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::cleared::{Cleared, Exit};
use crate::cost::Cost;
use crate::number::{big, packed};

/// A polynomial whose coefficients, lowest first, share one denominator.
#[derive(Clone)]
struct Remainder {
    numers: Vec<BigUint>,
    denom: BigUint,
}

impl Cleared<'_> {
    pub(super) fn leap_cost(&self) -> Cost {
        let (order, bits) = (self.order() as f64, self.bits());
        let padding = self.power(self.order() as u64) as f64 * big::log2(&self.total);
        let squarings = (self.distance(self.walk.goal) as f64 / order).log2().max(1.0);
        let passes = self.term_cost(1.5 * bits + squarings * padding) + Cost::pass(0.0) * squarings;
        let products =
            Cost::product(bits / 2.0 + padding) * 3.0 + Cost::integer(bits + padding) * 7.0;
        (passes * (order + self.moves.len() as f64) + products) * order
    }

    pub(super) fn leap(&self, goal: u64) -> Exit<'_> {
        let distance = self.distance(goal);
        let index = distance + self.order() as u64 - 1;
        let half = self.power_of_x(index / 2);
        // The last squaring is only a dot product: v_{2h+t} = Σ rᵢ·v_{h+t+i}.
        let (mut terms, denom) = self.terms_from(half.clone(), index % 2);
        let bits = denom.bits();
        let dot = || {
            big::update_each(bits, &mut terms, |i, term| *term = big::mul(term, &half.numers[i]));
            terms.into_iter().sum()
        };
        let (numer, denom) = big::both(bits, dot, || big::mul(&denom, &half.denom));
        Exit { cleared: self, distance, numer, denom }
    }

    fn power_of_x(&self, exponent: u64) -> Remainder {
        let order = self.order();
        if exponent < order as u64 {
            let numers = (0..order as u64).map(|degree| u8::from(degree == exponent).into());
            return Remainder { numers: numers.collect(), denom: BigUint::one() };
        }
        let root = self.power_of_x(exponent / 2);
        let mut power =
            Remainder { numers: packed::square(root.numers), denom: big::square(root.denom) };
        if exponent % 2 == 1 {
            power.numers.insert(0, BigUint::zero());
        }
        let padding = self.pad(&mut power);
        while power.numers.len() > order {
            self.fold_top(&mut power.numers);
        }
        // Left in, a shared factor would be squared along with the rest.
        let mut all: Vec<_> = power.numers.iter_mut().chain([&mut power.denom]).collect();
        big::cancel(&mut all, &(&padding * &padding));
        power
    }

    /// The d terms from v_{k+skip} on, and their common denominator, given x^k.
    fn terms_from(&self, mut power: Remainder, skip: u64) -> (Vec<BigUint>, BigUint) {
        self.pad(&mut power);
        let prizes: Vec<BigUint> =
            (0..self.order()).rev().map(|overshoot| self.prize(overshoot).into()).collect();
        let term = |shift| {
            if shift > 0 {
                power.numers.insert(0, BigUint::zero());
                self.fold_top(&mut power.numers);
            }
            let mut term = BigUint::zero();
            prizes
                .iter()
                .zip(&power.numers)
                .for_each(|(prize, numer)| big::add_product(&mut term, prize, numer));
            term
        };
        let terms = (skip..skip + self.order() as u64).map(term).collect();
        (terms, power.denom)
    }

    /// Multiplies top and bottom by enough for d exact calls of `fold_top`, and returns that factor.
    fn pad(&self, power: &mut Remainder) -> BigUint {
        let padding = big::pow(&self.total, self.power(self.order() as u64));
        power.denom *= &padding;
        big::update_each(power.denom.bits(), &mut power.numers, |_, numer| *numer *= &padding);
        padding
    }

    /// Replaces the highest power x^k by Σ pⱼ·x^(k−j).
    fn fold_top(&self, numers: &mut Vec<BigUint>) {
        let Some(top) = numers.pop().filter(|top| !top.is_zero()) else { return };
        let (share, degree) = (big::div(&top, &self.total), numers.len());
        big::update_each(share.bits(), &mut numers[degree - self.order()..], |index, numer| {
            if let Ok(found) = self.moves.binary_search_by_key(&(self.order() - index), |&(j, _)| j)
            {
                big::add_product(numer, &self.moves[found].1, &share);
            }
        });
    }
}
