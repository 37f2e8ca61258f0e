//! Arithmetic modulo word-sized primes, in Montgomery form.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The primes have 60 bits, so that this many products add up within one reduction.
const PRODUCTS_PER_REDUCTION: usize = 16;
pub(crate) const PRIME_BITS: u32 = 60;

/// A prime p. A residue x is "in form" when it is stored as x·2⁶⁴ mod p. The product of a residue
/// in form and any other has the form of that other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prime {
    pub value: u64,
    /// p⁻¹ mod 2⁶⁴.
    pub word_inverse: u64,
}

impl Prime {
    /// The primes below 2⁶⁰, largest first.
    pub fn descending() -> impl Iterator<Item = Self> + Send {
        (1..).map(|k| Self::new((1 << PRIME_BITS) + 1 - 2 * k)).filter(Self::passes_miller_rabin)
    }

    /// `value` must be odd and below 2⁶⁰.
    pub fn new(value: u64) -> Self {
        // Each step of Newton's iteration doubles the correct bits, from 3.
        let refine =
            |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(value.wrapping_mul(inverse)));
        Self { value, word_inverse: (0..5).fold(value, refine) }
    }

    pub fn residue(&self, value: &BigUint) -> u64 {
        (value % self.value).to_u64().expect("a residue fits in a word")
    }

    pub fn in_form(&self, residue: u64) -> u64 {
        ((u128::from(residue) << 64) % u128::from(self.value)) as u64
    }

    pub fn add(&self, a: u64, b: u64) -> u64 {
        let sum = a + b;
        sum.min(sum.wrapping_sub(self.value))
    }

    pub fn sub(&self, a: u64, b: u64) -> u64 {
        let difference = a.wrapping_sub(b);
        difference.min(difference.wrapping_add(self.value))
    }

    pub fn mul(&self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b))
    }

    /// Σ coefficient · `values[index]`.
    pub fn dot(&self, terms: &[(u32, u64)], values: &[u64]) -> u64 {
        let product = |&(index, coefficient): &(u32, u64)| {
            u128::from(coefficient) * u128::from(values[index as usize])
        };
        let partial_sum = |terms: &[(u32, u64)]| self.reduce(terms.iter().map(product).sum());
        if terms.len() <= PRODUCTS_PER_REDUCTION {
            return partial_sum(terms);
        }
        terms.chunks(PRODUCTS_PER_REDUCTION).fold(0, |sum, terms| self.add(sum, partial_sum(terms)))
    }

    /// The inverse of a residue in form, unless it is zero.
    pub fn inverse(&self, residue: u64) -> Option<u64> {
        (residue != 0).then(|| self.pow(residue, self.value - 2))
    }

    /// `wide`/2⁶⁴ mod p, for `wide` < p·2⁶⁴.
    fn reduce(&self, wide: u128) -> u64 {
        let multiple =
            u128::from((wide as u64).wrapping_mul(self.word_inverse)) * u128::from(self.value);
        self.sub((wide >> 64) as u64, (multiple >> 64) as u64)
    }

    fn pow(&self, base: u64, exponent: u64) -> u64 {
        (0..exponent.ilog2()).rev().fold(base, |power, bit| {
            let square = self.mul(power, power);
            if exponent >> bit & 1 == 1 { self.mul(square, base) } else { square }
        })
    }

    /// The first twelve primes as witnesses decide every 64-bit number.
    fn passes_miller_rabin(&self) -> bool {
        let (one, minus_one) = (self.in_form(1), self.in_form(self.value - 1));
        let twos = (self.value - 1).trailing_zeros();
        [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().all(|witness| {
            let start = self.pow(self.in_form(witness), self.value >> twos);
            let squares = std::iter::successors(Some(start), |&power| Some(self.mul(power, power)));
            start == one || squares.take(twos as usize).any(|power| power == minus_one)
        })
    }
}
