//! A far term of the cleared recurrence in O(log n) polynomial squarings (Fiduccia's method).
//!
//! Number the terms from the largest overshoot: v(0) … v(d − 1) are the prizes, and after them
//! v(k) = Σ pⱼ·v(k − j). If x^k ≡ Σ rᵢ·xⁱ modulo x^d − Σ pⱼ·x^(d−j), then v(k + t) = Σ rᵢ·v(i + t)
//! for every t. No rᵢ is ever negative.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::cleared::{Cleared, Exit};
use super::taps::Taps;
use crate::cost::Cost;
use crate::number::{big, packed};

/// A polynomial whose coefficients, lowest first, share one denominator.
#[derive(Clone)]
struct Power {
    numers: Vec<BigUint>,
    denom: BigUint,
}

pub(super) struct Leap<'a> {
    cleared: Cleared<'a>,
    taps: Taps,
}

impl<'a> Leap<'a> {
    pub fn new(cleared: Cleared<'a>) -> Self {
        Self { taps: Taps::new(&cleared.moves, cleared.walk.dice), cleared }
    }

    pub fn cost(&self) -> Cost {
        let cleared = &self.cleared;
        let (order, bits, padding) =
            (cleared.order() as f64, cleared.bits(), cleared.padding_bits());
        let squarings = (cleared.distance(cleared.walk.goal) as f64 / order).log2().max(1.0);
        let passes =
            cleared.term_cost(1.5 * bits + squarings * padding) + Cost::pass(0.0) * squarings;
        let products =
            Cost::product(bits / 2.0 + padding) * 3.0 + Cost::product(padding) * 8.0 * squarings;
        (passes * (self.taps.operations() + 8) as f64
            + products
            + Cost::integer(bits + padding) * 6.0)
            * order
    }

    pub fn exit(&self, goal: u64) -> Exit<'_> {
        let distance = self.cleared.distance(goal);
        let index = distance + self.cleared.order() as u64 - 1;
        let half = self.power_of_x(index / 2);
        // The last squaring is only a dot product: v(2h + t) = Σ rᵢ·v(h + t + i).
        let (terms, denom) = self.terms_from(half.clone());
        let pairs: Vec<_> = half.numers.iter().zip(&terms[index as usize % 2..]).collect();
        let (numer, denom) =
            big::both(denom.bits(), || big::dot(&pairs), || big::mul(&denom, &half.denom));
        Exit { cleared: &self.cleared, distance, numer, denom }
    }

    fn power_of_x(&self, exponent: u64) -> Power {
        let order = self.cleared.order();
        if exponent < order as u64 {
            let numers = (0..order as u64).map(|degree| u8::from(degree == exponent).into());
            return Power { numers: numers.collect(), denom: BigUint::one() };
        }
        let root = self.power_of_x(exponent / 2);
        let mut power =
            Power { numers: packed::square(root.numers), denom: big::square(root.denom) };
        if exponent % 2 == 1 {
            power.numers.insert(0, BigUint::zero());
        }
        let padding = self.pad(&mut power);
        self.divide(power.numers.split_off(order), &mut power.numers);
        // Left in, a shared factor would be squared along with the rest.
        let mut all: Vec<_> = power.numers.iter_mut().chain([&mut power.denom]).collect();
        big::cancel(&mut all, &padding);
        power
    }

    /// The d + 1 terms from v(k) on, and their common denominator, given x^k.
    ///
    /// They follow from the quotient of x^(k+d), because the prizes are constant or linear.
    fn terms_from(&self, mut power: Power) -> (Vec<BigUint>, BigUint) {
        let cleared = &self.cleared;
        self.pad(&mut power);
        let prizes: Vec<BigUint> =
            (0..cleared.order()).rev().map(|overshoot| cleared.prize(overshoot).into()).collect();
        let mut terms = vec![big::dot(&prizes.iter().zip(&power.numers).collect::<Vec<_>>())];
        let rate = &cleared.divisor * &cleared.total / &cleared.walk.active;
        for share in self.divide(power.numers, &mut []) {
            let (last, change) = (&terms[terms.len() - 1], big::mul(&share, &rate));
            terms.push(if cleared.walk.resets() {
                last - change
            } else {
                last + change - &power.denom
            });
        }
        (terms, power.denom)
    }

    /// Multiplies top and bottom by enough to make `divide` exact, and returns that factor.
    fn pad(&self, power: &mut Power) -> BigUint {
        let cleared = &self.cleared;
        let padding = big::pow(&cleared.total, cleared.power(cleared.order() as u64));
        power.denom = big::mul(&power.denom, &padding);
        big::update_each(power.denom.bits(), &mut power.numers, |numer| {
            *numer = big::mul(numer, &padding)
        });
        padding
    }

    /// Long division of low + x^d·high by total·x^d − Σ wⱼ·x^(d−j). Leaves the remainder in `low`,
    /// and returns the quotient, highest coefficient first.
    fn divide(&self, high: Vec<BigUint>, low: &mut [BigUint]) -> Vec<BigUint> {
        let mut quotient = self.taps.stream();
        for numer in high.into_iter().rev() {
            let share = big::div(&(numer + quotient.next_sum()), &self.cleared.total);
            quotient.values.push(share);
        }
        low.iter_mut().rev().for_each(|numer| *numer += quotient.next_sum());
        quotient.values
    }
}
