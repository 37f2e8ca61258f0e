//! The recurrence in integers, with its denominators cleared.
//!
//! One sequence with no constant term is enough: u(i) = Σ pⱼ·u(i + j), the mean of a prize that is
//! paid on finishing before any reset.
//!
//! - With resets the prize is 1, so u is S = 1 − A. Then B = (1 − S)/P and f(0) = B/S.
//! - Without, the prize is the overshoot, and Wald's identity gives f = B = (distance + u)/μ for a
//!   mean move of μ.

use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};
use rayon::prelude::*;

use super::Walk;
use super::rational::Row;
use crate::cost::Cost;
use crate::number::{Fraction, big};
use crate::solve::{Number, Sweep};

/// A walk in its smallest integers.
pub(crate) struct Cleared<'a> {
    pub(super) walk: &'a Walk,
    /// Every move is a multiple of this, and lengths below are in these units.
    stride: u64,
    /// Distinct lengths, ascending, and their weights out of `total`.
    pub(super) moves: Vec<(usize, BigUint)>,
    pub(super) total: BigUint,
    /// μ or P, whichever divides in B, times the weight of all rolls.
    pub(super) divisor: BigUint,
}

impl<'a> Cleared<'a> {
    pub fn new(walk: &'a Walk) -> Self {
        let mut moves: Vec<_> = walk.merged_moves().collect();
        let stride = moves.iter().fold(0, |stride, (j, _)| j.gcd(&stride));
        let shared =
            moves.iter().fold(walk.active.clone(), |shared, (_, ways)| big::gcd(&shared, ways));
        let divisor = if walk.resets() {
            walk.reset.clone()
        } else {
            moves.iter().map(|(j, ways)| ways * (j / stride)).sum()
        };
        for (j, ways) in &mut moves {
            *j /= stride;
            *ways /= &shared;
        }
        Self { walk, stride: stride as u64, moves, total: &walk.active / shared, divisor }
    }

    pub(super) fn distance(&self, goal: u64) -> u64 {
        goal.div_ceil(self.stride)
    }

    /// The order of the recurrence: its longest move.
    pub(super) fn order(&self) -> usize {
        self.moves[self.moves.len() - 1].0
    }

    /// The power of `total` that clears the denominator at `distance`.
    pub(super) fn power(&self, distance: u64) -> u64 {
        distance.div_ceil(self.moves[0].0 as u64)
    }

    /// The size of the numbers at the walk's own goal.
    pub(super) fn bits(&self) -> f64 {
        self.power(self.distance(self.walk.goal)) as f64 * big::log2(&self.total)
    }

    /// The size of the power that clears the denominators of `order` steps.
    pub(super) fn padding_bits(&self) -> f64 {
        self.power(self.order() as u64) as f64 * big::log2(&self.total)
    }

    /// The cost of one term of the recurrence, on numbers of `bits` bits.
    pub(super) fn term_cost(&self, bits: f64) -> Cost {
        Cost::pass(bits * (1 + self.total.bits() / 64) as f64)
    }

    pub fn sweep_cost(&self) -> Cost {
        // A wide gap between two moves makes a long power of `total` to multiply by.
        let gaps = self.padding_bits() / 64.0;
        let terms = self.distance(self.walk.goal) as f64 * (self.moves.len() as f64 + 1.0 + gaps);
        self.term_cost(self.bits()) * terms + Cost::integer(self.bits()) * self.order() as f64
    }

    pub(super) fn prize(&self, overshoot: usize) -> usize {
        if self.walk.resets() { 1 } else { overshoot }
    }

    /// The sweep of u, for any number that is built from [`Scaled`] ones.
    pub(super) fn sweep<T: Number<Weight = Chance>>(
        &self,
        zero: T,
        beyond: impl FnMut(usize) -> T,
    ) -> Sweep<T> {
        // Longest first, the powers only rise, and adding the terms is Horner's rule.
        let terms = self
            .moves
            .iter()
            .rev()
            .map(|(j, ways)| (*j, Chance { ways: ways.clone(), total: self.total.clone() }));
        Sweep::forward(terms.collect(), zero, beyond)
    }

    pub fn cursor(self) -> Cursor<'a> {
        let sweep = self.sweep(Scaled::default(), |overshoot| self.prize(overshoot).into());
        Cursor { cleared: self, sweep, distance: 0, denom: BigUint::one() }
    }

    /// A(i) and B(i) for i = n down to 0.
    pub(super) fn table(self) -> Vec<Row> {
        let (base, goal, mut cursor) = (self.shared_primes(), self.walk.goal, self.cursor());
        let row = |goal| {
            let exit = cursor.exit(goal);
            (exit.a(), exit.b())
        };
        let rows: Vec<_> = (1..=goal).map(row).collect();
        rows.into_par_iter().map(|(a, b)| (a.reduced_over(&base), b.reduced_over(&base))).collect()
    }

    /// A multiple of every prime that the two parts of A, B or f(0) can share. Besides the factors
    /// put in by hand, they share only what the parts of u share, and those primes divide `total`.
    fn shared_primes(&self) -> BigUint {
        &self.total * &self.divisor * &self.walk.rolls
    }
}

/// The probability `ways/total`.
pub(super) struct Chance {
    ways: BigUint,
    total: BigUint,
}

/// The number `numer/total^power`.
#[derive(Clone, Default)]
pub(super) struct Scaled {
    pub numer: BigUint,
    pub power: u64,
}

impl From<usize> for Scaled {
    fn from(value: usize) -> Self {
        Self { numer: value.into(), power: 0 }
    }
}

/// Terms must come in order of rising power.
impl Number for Scaled {
    type Weight = Chance;

    fn add_product(&mut self, chance: &Chance, value: &Self) {
        match value.power + 1 - self.power {
            0 => {}
            _ if self.numer.is_zero() => {}
            1 => self.numer *= &chance.total,
            gap => self.numer = big::mul(&self.numer, &big::pow(&chance.total, gap)),
        }
        self.power = value.power + 1;
        big::add_product(&mut self.numer, &chance.ways, &value.numer);
    }
}

/// A sweep that answers goals in ascending order.
pub(crate) struct Cursor<'a> {
    cleared: Cleared<'a>,
    sweep: Sweep<Scaled>,
    distance: u64,
    /// The denominator of the latest value.
    denom: BigUint,
}

impl Cursor<'_> {
    pub fn exit(&mut self, goal: u64) -> Exit<'_> {
        let cleared = &self.cleared;
        while self.distance < cleared.distance(goal) {
            self.distance += 1;
            let power = self.sweep.latest().power;
            if self.sweep.step().power > power {
                self.denom *= &cleared.total;
            }
            // Now and then, before a power that all values share has grown long.
            if self.distance.is_multiple_of(32 * cleared.order() as u64) {
                let numers = self.sweep.recent().iter_mut().map(|value| &mut value.numer);
                big::cancel(
                    &mut numers.chain([&mut self.denom]).collect::<Vec<_>>(),
                    &cleared.total,
                );
            }
        }
        Exit {
            cleared,
            distance: self.distance,
            numer: self.sweep.latest().numer.clone(),
            denom: self.denom.clone(),
        }
    }
}

/// The value `numer/denom` of u at one distance from the goal, and all that follows from it.
pub(crate) struct Exit<'a> {
    pub(super) cleared: &'a Cleared<'a>,
    pub(super) distance: u64,
    pub(super) numer: BigUint,
    pub(super) denom: BigUint,
}

impl Exit<'_> {
    /// The probability of a reset before the end.
    pub fn a(&self) -> Fraction {
        if self.cleared.walk.resets() {
            Fraction::new(&self.denom - &self.numer, self.denom.clone())
        } else {
            Fraction::default()
        }
    }

    /// The expected rounds until a reset or the end.
    pub fn b(&self) -> Fraction {
        self.rounds_over(&self.denom)
    }

    /// f(0) of the game whose goal is this far.
    pub fn mean(&self) -> Fraction {
        self.rounds_over(if self.cleared.walk.resets() { &self.numer } else { &self.denom })
    }

    pub(super) fn reduced_mean(&self) -> BigRational {
        self.mean().reduced_over(&self.cleared.shared_primes())
    }

    fn rounds_over(&self, denom: &BigUint) -> Fraction {
        let Cleared { walk, divisor, .. } = self.cleared;
        let numer = if walk.resets() {
            &self.denom - &self.numer
        } else {
            &self.denom * self.distance + &self.numer
        };
        Fraction::new(numer * &walk.rolls, denom * divisor)
    }
}
