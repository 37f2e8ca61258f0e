//! Dixon's method: factor the matrix once modulo a prime, then get the solution's digits in that
//! base one at a time. Each core does so for a prime of its own.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::Chain;
use super::eliminate::Factors;
use super::reconstruct::{Bounds, Reconstruction};
use crate::number::big;
use crate::number::prime::{PRIME_BITS, Prime};

/// While the total weight has at most this many bits, residuals fit in a word.
pub(in crate::solve) const WORD_WEIGHT_BITS: u64 = 57;
/// Every prime repeats the factoring, so each should have a fair number of digits to lift.
const MIN_DIGITS_PER_PRIME: u64 = 32;
const MAX_PRIMES: usize = 8;

/// With M = total·I − ways: the `wanted` entries of M⁻¹·rewards, M⁻²·rewards, and so on for
/// `systems` powers.
pub(super) fn solve(
    chain: &Chain,
    rewards: &[BigUint],
    systems: usize,
    wanted: Range<usize>,
) -> Vec<Vec<BigRational>> {
    let bounds = bounds(chain, systems);
    let digits = bounds.modulus_bits().div_ceil(u64::from(PRIME_BITS) - 1);
    let lanes = match (digits / MIN_DIGITS_PER_PRIME) as usize {
        0 | 1 => 1,
        useful => useful.min(MAX_PRIMES).min(rayon::current_num_threads()),
    };
    let digits = digits.div_ceil(lanes as u64) as usize;
    let lift = if chain.total.bits() <= WORD_WEIGHT_BITS { lift::<i64> } else { lift::<BigInt> };
    let lane = |prime| Some((prime, lift(chain, prime, rewards, systems, wanted.clone(), digits)?));

    let (mut primes, mut lifted) = (Prime::descending(), Vec::new());
    while lifted.len() < lanes {
        let fresh: Vec<_> = primes.by_ref().take(lanes - lifted.len()).collect();
        lifted.par_extend(fresh.into_par_iter().filter_map(lane));
    }
    let reconstruction =
        Reconstruction::new(lifted.iter().map(|(prime, _)| prime.value), digits, bounds);
    let entry = |index: usize| {
        reconstruction.fraction(lifted.iter().map(|(_, expansions)| &expansions[index][..]))
    };
    let system = |system| {
        (system * wanted.len()..(system + 1) * wanted.len()).into_par_iter().map(entry).collect()
    };
    (0..systems).map(system).collect()
}

/// M is an M-matrix, so no principal minor exceeds the product of its diagonal, and no entry of
/// its adjugate exceeds the diagonal entry of its column, which is such a minor.
fn bounds(chain: &Chain, systems: usize) -> Bounds {
    let determinant = (chain.states() as f64 * big::log2(&chain.total)).ceil() as u64 + 2;
    let sum_over_states = u64::from((chain.states() + 1).ilog2()) + 1;
    Bounds {
        denom_bits: systems as u64 * determinant,
        numer_bits: systems as u64 * (determinant + sum_over_states) + chain.total.bits(),
    }
}

/// The first `digits` digits of each wanted entry of each system, unless the prime is unlucky.
fn lift<R: Residual>(
    chain: &Chain,
    prime: Prime,
    rewards: &[BigUint],
    systems: usize,
    wanted: Range<usize>,
    digits: usize,
) -> Option<Vec<Vec<u64>>> {
    let factors = Factors::new(chain, prime)?;
    let (ways, total): (Vec<_>, _) =
        (chain.ways.iter().map(R::new).collect(), R::new(&chain.total));
    let mut residuals = vec![vec![R::default(); chain.states()]; systems];
    residuals[0] = rewards.iter().map(R::new).collect();
    let mut expansions = vec![Vec::new(); systems * wanted.len()];
    // The last entry stands for the end, and stays 0.
    let mut digit = vec![0; chain.states() + 1];
    let one = R::new(&1u8.into());

    for _ in 0..digits {
        for (system, residual) in residuals.iter_mut().enumerate() {
            for (residual, digit) in residual.iter_mut().zip(&mut digit) {
                // The solution of one system is the right-hand side of the next.
                if system > 0 {
                    residual.add_product(&one, *digit);
                }
                *digit = residual.residue(&prime);
            }
            factors.solve(&mut digit);
            for ((residual, row), &own) in residual.iter_mut().zip(chain.rows()).zip(&digit) {
                let mut sum = std::mem::take(residual);
                row.iter()
                    .zip(&ways)
                    .for_each(|(&target, ways)| sum.add_product(ways, digit[target as usize]));
                *residual = sum.subtract_and_divide(&total, own, &prime);
            }
            let expansions = expansions[system * wanted.len()..].iter_mut();
            expansions
                .zip(&digit[wanted.clone()])
                .for_each(|(expansion, &digit)| expansion.push(digit));
        }
    }
    Some(expansions)
}

/// What is left of the right-hand side. Between digits it is at most about twice the total weight.
trait Residual: Clone + Default {
    fn new(value: &BigUint) -> Self;
    fn residue(&self, prime: &Prime) -> u64;
    fn add_product(&mut self, weight: &Self, digit: u64);
    /// (self − weight·digit)/p, which is an integer.
    fn subtract_and_divide(self, weight: &Self, digit: u64, prime: &Prime) -> Self;
}

/// The sums overflow, but the quotient fits, so it can be computed modulo 2⁶⁴.
impl Residual for i64 {
    fn new(value: &BigUint) -> Self {
        value.to_i64().expect("the weights are small")
    }

    fn residue(&self, prime: &Prime) -> u64 {
        let raised = (self + ((self >> 63) & prime.value as i64)) as u64;
        prime.add(raised, 0)
    }

    fn add_product(&mut self, weight: &Self, digit: u64) {
        *self = self.wrapping_add(weight.wrapping_mul(digit as i64));
    }

    fn subtract_and_divide(self, weight: &Self, digit: u64, prime: &Prime) -> Self {
        self.wrapping_sub(weight.wrapping_mul(digit as i64)).wrapping_mul(prime.word_inverse as i64)
    }
}

impl Residual for BigInt {
    fn new(value: &BigUint) -> Self {
        value.clone().into()
    }

    fn residue(&self, prime: &Prime) -> u64 {
        prime.residue(self.mod_floor(&prime.value.into()).magnitude())
    }

    fn add_product(&mut self, weight: &Self, digit: u64) {
        *self += weight * digit;
    }

    fn subtract_and_divide(self, weight: &Self, digit: u64, prime: &Prime) -> Self {
        (self - weight * digit) / prime.value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn survives_a_prime_that_divides_a_pivot() {
        let unlucky = Prime::descending().next().unwrap();
        // One state, which is left with weight p and kept with weight 1.
        let chain = Chain::new(vec![unlucky.value.into(), 1u8.into()], vec![1, 0]);
        assert!(Factors::new(&chain, unlucky).is_none());
        let mean = solve(&chain, &chain.one_step_each(), 1, 0..1).remove(0).remove(0);
        assert_eq!(mean.into_raw(), ((unlucky.value + 1).into(), unlucky.value.into()));
    }
}
