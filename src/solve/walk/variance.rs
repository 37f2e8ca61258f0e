//! The variance of a walk's length, from the cleared recurrence and its derivative.

use num_bigint::BigUint;
use num_rational::BigRational;

use super::Walk;
use super::cleared::{Chance, Cleared, Scaled};
use crate::cost::Cost;
use crate::number::{Fraction, big};
use crate::solve::Number;

/// The mean of the prize, and the mean of the prize times the number of moves made: u(z) and u′(z)
/// at z = 1, where each pⱼ is replaced by z·pⱼ.
#[derive(Clone, Default)]
struct Dual {
    value: Scaled,
    slope: Scaled,
}

impl Number for Dual {
    type Weight = Chance;

    fn add_product(&mut self, chance: &Chance, other: &Self) {
        self.value.add_product(chance, &other.value);
        self.slope.add_product(chance, &other.value);
        self.slope.add_product(chance, &other.slope);
    }
}

impl Walk {
    pub(in crate::solve) fn variance_cost(&self) -> Cost {
        Cleared::new(self).sweep_cost() * 4.0 + Cost::gcd(8.0 * self.answer_bits())
    }

    pub(in crate::solve) fn variance(&self) -> BigRational {
        let cleared = Cleared::new(self);
        let (mean, square) =
            if self.resets() { cleared.moments_with_resets() } else { cleared.moments_by_wald() };
        // Those count the rounds that move or reset. The rounds that each takes, with the rolls of
        // sum 0 before it, are geometric: their mean is c and their variance c² − c.
        let c = self.folded(&self.rolls);
        let c_squared = c.clone() * &c;
        let spread = square - &(mean.clone() * &mean);
        (spread * &c_squared + &(mean * &(c_squared.clone() - &c))).reduced()
    }
}

impl Cleared<'_> {
    fn at_start<T: Number<Weight = Chance> + Default>(&self, beyond: impl FnMut(usize) -> T) -> T {
        let steps = self.distance(self.walk.goal) as usize;
        self.sweep(T::default(), beyond).nth(steps - 1).unwrap_or_default()
    }

    fn fraction(&self, value: Scaled) -> Fraction {
        Fraction::new(value.numer, big::pow(&self.total, value.power))
    }

    fn value_and_slope(&self) -> (Fraction, Fraction) {
        let Dual { value, slope } = self
            .at_start(|overshoot| Dual { value: self.prize(overshoot).into(), ..Dual::default() });
        (self.fraction(value), self.fraction(slope))
    }

    /// E(T) and E(T²). The tails have the generating function U(z) = (1 − S)/(1 − z + P·z·S), with
    /// E(T) = U(1) and E(T²) = 2·U′(1) + U(1).
    fn moments_with_resets(&self) -> (Fraction, Fraction) {
        let (s, slope) = self.value_and_slope();
        let p = self.walk.folded(&self.walk.reset);
        let (a, ps) = (Fraction::integer(1) - &s, p.clone() * &s);
        let derivative = (a.clone() * &(Fraction::integer(1) - &ps) - &(p * &slope)) / &ps / &ps;
        let mean = a / &ps;
        (mean.clone(), derivative.times_power_of_two(1) + &mean)
    }

    /// E(T) and E(T²). For the final total X, Wald's identities are E(X) = μ·E(T) and
    /// E((X − μ·T)²) = σ²·E(T), where μ and σ² belong to one move.
    fn moments_by_wald(&self) -> (Fraction, Fraction) {
        let move_moment = |power| {
            let sum: BigUint =
                self.moves.iter().map(|(j, ways)| ways * (*j as u64).pow(power)).sum();
            Fraction::of(&sum, &self.total)
        };
        let (mu, distance) = (move_moment(1), self.distance(self.walk.goal));
        let mu_squared = mu.clone() * &mu;
        let total_squared = |overshoot| Scaled {
            numer: BigUint::from(distance + overshoot as u64).pow(2),
            power: 0,
        };
        let ((overshoot, overshoot_by_rounds), total_squared) = big::both(
            self.bits() as u64 * 8,
            || self.value_and_slope(),
            || self.fraction(self.at_start(total_squared)),
        );

        let distance = Fraction::integer(distance);
        let mean = (overshoot + &distance) / &mu;
        let total_by_rounds = distance * &mean + &overshoot_by_rounds;
        let square = (move_moment(2) - &mu_squared) * &mean
            + &(total_by_rounds * &mu).times_power_of_two(1)
            - &total_squared;
        (mean, square / &mu_squared)
    }
}
