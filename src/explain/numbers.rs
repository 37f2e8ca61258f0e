//! Numbers in formulas, kept short enough to read.

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::One;

use crate::number::decimal::Decimal;
use crate::number::{Fraction, integer_text};
use crate::render::document::Prose;
use crate::render::shorten_digits;
use crate::report::words::counted;

/// In a table or a long sum, a fraction with a larger part is shown as a decimal.
const SHORT_BITS: u64 = 17;
/// A result with more digits loses its middle.
const RESULT_DIGITS: usize = 24;
const ROUNDED_DIGITS: usize = 6;

pub(super) fn is_short(value: &BigRational) -> bool {
    value.numer().bits().max(value.denom().bits()) <= SHORT_BITS
}

/// `=` if all of `values` are shown exactly, and `≈` if not.
pub(super) fn relation<'a>(values: impl IntoIterator<Item = &'a BigRational>) -> char {
    if values.into_iter().all(is_short) { '=' } else { '≈' }
}

/// A short fraction exactly, and a long one rounded.
pub(super) fn brief(value: &BigRational) -> String {
    if is_short(value) { exact(value) } else { rounded(&value.into(), ROUNDED_DIGITS) }
}

/// `= 1/8` or `≈ 0.123457`.
pub(super) fn equals(value: &BigRational) -> String {
    format!("{} {}", relation([value]), brief(value))
}

/// A table cell. A probability that would round to 1 is shown by what it lacks.
pub(super) fn cell(value: &BigRational) -> Prose {
    if is_short(value) {
        return Prose::math(value.to_string());
    }
    let lack = Fraction::integer(1) - &value.into();
    let near_one = !lack.is_negative() && lack < Fraction::power_of_ten(-5);
    Prose::math(if near_one {
        format!("≈ 1 - {}", rounded(&lack, 2))
    } else {
        format!("≈ {}", brief(value))
    })
}

/// The sentences that follow the fraction for f(0).
pub(super) fn conclusion(mean: &BigRational) -> String {
    let decimal = Decimal::nearest(&mean.into(), ROUNDED_DIGITS);
    let about = if decimal.value() == mean.into() { "" } else { "about " };
    let plural = if mean.is_one() { "" } else { "s" };
    format!(
        "{}On average, a game takes {about}${}$ round{plural}.",
        size_note(mean),
        spell(&decimal)
    )
}

/// The fraction itself, with the middle of any long part left out.
pub(super) fn exact(value: &BigRational) -> String {
    let [numer, denom] =
        [value.numer(), value.denom()].map(|part| integer(part.magnitude(), RESULT_DIGITS));
    if value.denom().is_one() { numer } else { format!(r"\frac{{{numer}}}{{{denom}}}") }
}

/// The fraction, and its decimal unless it is a short integer.
pub(super) fn result(value: &BigRational) -> String {
    let decimal = Decimal::nearest(&value.into(), 12);
    match decimal.value() == value.into() {
        true if value.is_integer() => exact(value),
        true => format!("{} = {}", exact(value), spell(&decimal)),
        false => format!("{} ≈ {}", exact(value), spell(&decimal)),
    }
}

/// A sentence on the size of a fraction that [`exact`] shortens, or nothing.
pub(super) fn size_note(value: &BigRational) -> String {
    let [numer, denom] =
        [value.numer(), value.denom()].map(|part| integer_text(part.magnitude()).len());
    if numer.max(denom) <= RESULT_DIGITS {
        return String::new();
    }
    let [numer, denom] = [numer, denom].map(|digits| counted(digits as u64, "digit"));
    format!(
        "In lowest terms the numerator has {numer} and the denominator {denom}; the dots stand for those in the middle. "
    )
}

/// All digits up to `most`, and beyond that the first and the last few.
pub(super) fn integer(value: &BigUint, most: usize) -> String {
    let digits = integer_text(value);
    if digits.len() <= most { digits } else { shorten_digits(&digits, most / 3) }
}

pub(super) fn rounded(value: &Fraction, digits: usize) -> String {
    spell(&Decimal::nearest(value, digits))
}

fn spell(decimal: &Decimal) -> String {
    typeset(&decimal.to_string())
}

/// Turns `1.5e-7` into a product with a power of ten.
pub(super) fn typeset(number: &str) -> String {
    match number.split_once('e') {
        Some((digits, exponent)) => format!("{digits} × 10^{{{exponent}}}"),
        None => number.replace("inf", "∞").replace("nan", "NaN"),
    }
}
