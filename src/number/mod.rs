//! Fractions, residues, enclosures, decimals and float formats. Nothing here knows a game.

pub(crate) mod big;
pub(crate) mod decimal;
mod enclosure;
pub(crate) mod field;
mod float;
mod fraction;
pub(crate) mod literal;
pub(crate) mod montgomery;
pub(crate) mod natural;
pub(crate) mod packed;
mod polynomial;
mod power;
mod quantity;
mod rational;
mod real;
mod residue;
mod rounding;
mod scalar;
pub(crate) mod series;
mod transform;
mod wide;

pub use decimal::{Digits, Places};
pub(crate) use enclosure::Enclosure;
pub(crate) use float::Extended;
pub use float::{Float, Format};
pub(crate) use fraction::Fraction;
pub(crate) use montgomery::Montgomery;
pub use polynomial::Polynomial;
pub(crate) use power::{MAX_BITS, NoPower};
pub(crate) use quantity::{Attempt, Halt, Mode, Quantity, in_field};
pub use rational::Rational;
pub(crate) use real::{Real, in_format};
pub use residue::Modulus;
pub use rounding::Rounding;
pub(crate) use scalar::Scalar;
pub(crate) use wide::{Long, Wide};

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, Signed};

/// The digits of an integer: the same as `to_string`, and faster on huge numbers.
pub fn integer_text(value: &BigUint) -> String {
    big::digits(value)
}

/// A fraction as `8/7`, or `62` for an integer: the same as `to_string`, and faster on huge numbers.
pub fn fraction_text(value: &BigRational) -> String {
    let (numer, denom) = (value.numer().magnitude(), value.denom().magnitude());
    let sign = if value.is_negative() { "-" } else { "" };
    if denom.is_one() {
        return format!("{sign}{}", big::digits(numer));
    }
    let (numer, denom) = big::both(numer.bits(), || big::digits(numer), || big::digits(denom));
    format!("{sign}{numer}/{denom}")
}

/// A count that the user chose, as a size. Sizes have 32 bits in a browser, where a cast could
/// give a wrong answer, and so the work must stop.
#[inline]
pub(crate) fn narrow(count: impl TryInto<usize>) -> usize {
    count.try_into().unwrap_or_else(|_| panic!("a count overflows the size of this machine"))
}
