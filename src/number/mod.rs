//! Exact decimals, residues and float formats. Nothing here knows a game.

pub(crate) mod big;
pub(crate) mod decimal;
mod float;
mod fraction;
pub(crate) mod literal;
pub(crate) mod packed;
mod polynomial;
pub(crate) mod prime;
mod residue;

pub use decimal::{Digits, Places};
pub(crate) use float::Extended;
pub use float::{Float, Format};
pub(crate) use fraction::Fraction;
pub use polynomial::Polynomial;
pub use residue::Modulus;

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
