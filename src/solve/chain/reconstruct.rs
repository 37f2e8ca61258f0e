//! From digits in several prime bases back to the one small fraction that has them.

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::number::big;

/// The fraction sought is not negative, and its parts are below these powers of two.
pub(super) struct Bounds {
    pub numer_bits: u64,
    pub denom_bits: u64,
}

impl Bounds {
    /// Modulo anything of more bits, no two such fractions are congruent.
    pub fn modulus_bits(&self) -> u64 {
        self.numer_bits + self.denom_bits + 2
    }
}

/// One prime's part in the Chinese remainder theorem.
struct Base {
    /// p, p², p⁴, …
    squares: Vec<BigUint>,
    modulus: BigUint,
    /// The product of the earlier moduli, and its inverse modulo this one.
    earlier: BigUint,
    inverse: BigUint,
}

impl Base {
    fn value(&self, digits: &[u64]) -> BigUint {
        if let [digit] = digits {
            return (*digit).into();
        }
        let level = (digits.len() - 1).ilog2() as usize;
        let (low, high) = digits.split_at(1 << level);
        big::mul(&self.value(high), &self.squares[level]) + self.value(low)
    }
}

pub(super) struct Reconstruction {
    bases: Vec<Base>,
    modulus: BigUint,
    bounds: Bounds,
}

impl Reconstruction {
    /// For `digits` digits in each of the distinct `primes`, whose powers must be enough for `bounds`.
    pub fn new(primes: impl Iterator<Item = u64>, digits: usize, bounds: Bounds) -> Self {
        let mut product = BigUint::one();
        let base = |prime: u64| {
            let squares = std::iter::successors(Some(BigUint::from(prime)), |power| {
                Some(big::square(power.clone()))
            });
            let modulus = big::pow(&prime.into(), digits as u64);
            let inverse = big::inverse(&product, &modulus).expect("the primes are distinct");
            let earlier = product.clone();
            product = big::mul(&product, &modulus);
            Base {
                squares: squares.take(digits.ilog2() as usize + 1).collect(),
                modulus,
                earlier,
                inverse,
            }
        };
        Self { bases: primes.map(base).collect(), modulus: product, bounds }
    }

    /// The fraction in lowest terms, from its digits in each base, lowest first.
    pub fn fraction<'a>(&self, expansions: impl Iterator<Item = &'a [u64]>) -> BigRational {
        let mut residue = BigUint::zero();
        for (base, digits) in self.bases.iter().zip(expansions) {
            let gap = base.value(digits) + &base.modulus - big::rem(&residue, &base.modulus);
            residue +=
                big::mul(&base.earlier, &big::rem(&big::mul(&gap, &base.inverse), &base.modulus));
        }
        // Wang's method: numer is the first small remainder in Euclid's algorithm on the modulus and
        // the residue, and denom is its cofactor. A 1 appended below the residue carries the
        // cofactor along in the low bits.
        let Bounds { numer_bits, denom_bits } = self.bounds;
        let limit = (BigUint::one() << (numer_bits + denom_bits)) - 1u8;
        let both = big::first_remainder_within(
            &(&self.modulus << denom_bits),
            &((&residue << denom_bits) + 1u8),
            &limit,
        );
        let numer = &both >> denom_bits;
        let denom = both - (&numer << denom_bits);
        assert_eq!(
            big::rem(&big::mul(&residue, &denom), &self.modulus),
            numer,
            "the bounds on the solution are proven"
        );
        BigRational::new_raw(numer.into(), denom.into())
    }
}
