//! Proven bounds on f(0) from a sweep in machine words, for callers that need only a few digits.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Walk;
use crate::number::Fraction;
use crate::solve::{Number, Sweep};

/// Beyond this many terms, leaping to the exact value is about as fast.
const MAX_TERMS: u64 = 100_000;
const ONE: u128 = 1 << 127;

/// A lower bound on a probability, in units of 2⁻¹²⁷.
#[derive(Clone, Copy)]
struct AtLeast(u128);

impl Number for AtLeast {
    /// A lower bound in units of 2⁻¹²⁸.
    type Weight = u128;

    fn add_product(&mut self, weight: &u128, value: &Self) {
        let halves = |wide: u128| (wide >> 64, u128::from(wide as u64));
        let ((a, b), (c, d)) = (halves(*weight), halves(value.0));
        self.0 += a * c + ((a * d) >> 64) + ((b * c) >> 64);
    }
}

impl Walk {
    /// Two close fractions with f(0) between them, where they can be had cheaply.
    ///
    /// Every operation rounds down, so the sweep gives lower bounds on both S and A = 1 − S.
    pub fn bracket(&self) -> Option<[Fraction; 2]> {
        if !self.resets() || self.goal * self.moves.len() as u64 > MAX_TERMS {
            return None;
        }
        let weight = |ways: &BigUint| ((ways << 128u8) / &self.active).to_u128();
        let terms =
            self.moves.iter().map(|(j, ways)| Some((*j, weight(ways)?))).collect::<Option<_>>()?;
        let constants = (AtLeast(0), AtLeast(weight(&self.reset)? / 2));
        let (AtLeast(s), AtLeast(a)) =
            Sweep::forward(terms, constants, |_| (AtLeast(ONE), AtLeast(0)))
                .nth(self.goal as usize - 1)?;
        (s > 0)
            .then(|| [ONE - a, s].map(|s| Fraction::new(&self.rolls * (ONE - s), &self.reset * s)))
    }
}
