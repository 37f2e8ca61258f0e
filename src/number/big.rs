//! Arithmetic on `BigUint`s that may be huge.
//!
//! They go through [`Natural`](super::natural), whose products, quotients, gcds and decimal
//! conversion are asymptotically faster than num-bigint's. Small operands stay in num-bigint.

use crate::number::narrow;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use rayon::prelude::*;

use super::natural::{self, DivRem, Gcd, Natural, SquareRoot, from_big, to_big};

/// Below this size, converting costs more than it saves.
const LARGE_BITS: u64 = 2048;
/// Below this size, handing work to another thread costs more than it saves.
const PARALLEL_BITS: u64 = 30_000;
/// The same for work that only passes over its numbers once.
const PARALLEL_PASS_BITS: u64 = 2_000_000;

/// Runs two jobs on numbers of about `bits` bits, or on so many items, side by side if that pays.
pub fn both<A: Send, B: Send>(
    bits: u64,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if bits < PARALLEL_BITS { (a(), b()) } else { rayon::join(a, b) }
}

/// Updates each item, whose numbers have about `bits` bits, on all cores if that pays.
pub fn update_each<T: Send>(bits: u64, items: &mut [T], update: impl Fn(&mut T) + Sync) {
    if bits * (items.len() as u64) < PARALLEL_PASS_BITS {
        items.iter_mut().for_each(update);
    } else {
        items.par_iter_mut().for_each(&update);
    }
}

pub fn mul(a: &BigUint, b: &BigUint) -> BigUint {
    if a.bits().min(b.bits()) < LARGE_BITS {
        a * b
    } else {
        to_big(natural::mul(&from_big(a), &from_big(b)))
    }
}

/// `sum += factor · value`.
pub fn add_product(sum: &mut BigUint, factor: &BigUint, value: &BigUint) {
    if factor.is_one() {
        *sum += value;
    } else {
        *sum += mul(value, factor);
    }
}

/// Σ factor · value.
pub fn dot(pairs: &[(&BigUint, &BigUint)]) -> BigUint {
    let work = |&(factor, value): &(&BigUint, &BigUint)| (1 + factor.bits() / 64) * value.bits();
    if pairs.len() > 1 && pairs.iter().map(work).sum::<u64>() >= PARALLEL_PASS_BITS {
        let (left, right) = pairs.split_at(pairs.len() / 2);
        let (left, right) = rayon::join(|| dot(left), || dot(right));
        return left + right;
    }
    let mut sum = BigUint::zero();
    pairs.iter().for_each(|(factor, value)| add_product(&mut sum, factor, value));
    sum
}

pub fn square(value: BigUint) -> BigUint {
    if value.bits() < LARGE_BITS {
        return &value * &value;
    }
    let operand = from_big(&value);
    drop(value);
    // Each size comes up once or twice, which would not repay a transform's tables.
    to_big(operand.sqr())
}

pub fn pow(base: &BigUint, exponent: u64) -> BigUint {
    to_big(from_big(base).pow(narrow(exponent)))
}

pub fn power_of_ten(exponent: u64) -> BigUint {
    pow(&BigUint::from(10u8), exponent)
}

/// The product of all `factors`, in a balanced tree.
pub fn product(factors: &[BigUint]) -> BigUint {
    match factors {
        [] => BigUint::one(),
        [only] => only.clone(),
        _ => {
            let (left, right) = factors.split_at(factors.len() / 2);
            let bits = left[0].bits() * left.len() as u64;
            let (left, right) = both(bits, || product(left), || product(right));
            mul(&left, &right)
        }
    }
}

pub fn sqrt(value: &BigUint) -> BigUint {
    to_big(from_big(value).sqrt())
}

pub fn div_rem(a: &BigUint, b: &BigUint) -> (BigUint, BigUint) {
    if b.bits() <= 64 || a.bits() < LARGE_BITS {
        return a.div_rem(b);
    }
    let (quotient, remainder) = from_big(a).div_rem(from_big(b));
    (to_big(quotient), to_big(remainder))
}

pub fn div(a: &BigUint, b: &BigUint) -> BigUint {
    div_rem(a, b).0
}

pub fn rem(a: &BigUint, b: &BigUint) -> BigUint {
    div_rem(a, b).1
}

pub fn gcd(a: &BigUint, b: &BigUint) -> BigUint {
    match (a.to_u64(), b.to_u64()) {
        (Some(a), Some(b)) => Integer::gcd(&a, &b).into(),
        _ => to_big(from_big(a).gcd(from_big(b))),
    }
}

/// The least common multiple of two positive numbers.
pub fn lcm(a: &BigUint, b: &BigUint) -> BigUint {
    mul(a, &div(b, &gcd(a, b)))
}

/// The inverse of `value` modulo a positive `modulus`, if they are coprime.
pub fn inverse(value: &BigUint, modulus: &BigUint) -> Option<BigUint> {
    natural::inverse(&from_big(value), &from_big(modulus)).map(to_big)
}

/// Divides out of `values`, not all zero, every common factor whose primes divide `base`.
pub fn cancel(values: &mut [&mut BigUint], base: &BigUint) {
    let mut converted: Vec<_> =
        values.iter_mut().map(|value| from_big(&std::mem::take(*value))).collect();
    natural::cancel(&mut converted, &from_big(base));
    values.iter_mut().zip(converted).for_each(|(value, cancelled)| **value = to_big(cancelled));
}

pub fn digits(value: &BigUint) -> String {
    from_big(value).to_string()
}

pub fn parse(digits: &str, radix: u32) -> Option<BigUint> {
    let plain = digits.chars().all(|digit| digit.is_digit(radix));
    Natural::from_str_radix(digits, radix).ok().filter(|_| plain).map(to_big)
}

/// An approximation, for estimates and charts only.
pub fn log2(value: &BigUint) -> f64 {
    let dropped = value.bits().saturating_sub(64);
    natural::log2(&from_big(&(value >> dropped))) + dropped as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_num_bigint_on_both_sides_of_each_threshold() {
        for bits in [1, 63, 65, LARGE_BITS - 9, LARGE_BITS + 9, PARALLEL_BITS + 9, 400_000] {
            let a = BigUint::from(3u8).pow(bits as u32 * 631 / 1000) + 1u8;
            let b = BigUint::from(7u8).pow(bits as u32 * 357 / 1000) * 2u8;
            let dividend = &a * &b * 5u8 + &a / 2u8;
            assert_eq!(mul(&a, &b), &a * &b);
            assert_eq!(square(a.clone()), &a * &a);
            assert_eq!(product(&[a.clone(), b.clone(), a.clone()]), &a * &b * &a);
            assert_eq!(div_rem(&dividend, &b), dividend.div_rem(&b));
            assert_eq!(digits(&a), a.to_string());
            assert_eq!(parse(&a.to_string(), 10), Some(a.clone()));
            if bits < 100_000 {
                assert_eq!(gcd(&a, &b), a.gcd(&b));
            }
        }
    }

    #[test]
    fn cancels_a_huge_shared_power_and_no_other_prime() {
        let power = |base: u8, exponent| BigUint::from(base).pow(exponent);
        let mut a = power(3, 5000) * power(2, 7) * 35u8;
        let mut b = power(3, 4321) * power(2, 90) * 55u8;
        cancel(&mut [&mut a, &mut b], &BigUint::from(6u8));
        assert_eq!((a, b), (power(3, 679) * 35u8, power(2, 83) * 55u8));
    }
}
