//! Numbers in formulas, kept short enough to read.

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, Signed};

use crate::number::Scalar;
use crate::number::decimal::Decimal;
use crate::number::{Fraction, integer_text};
use crate::render::Document;
use crate::render::document::Prose;
use crate::render::shorten_digits;
use crate::report::words::counted;

/// In a table or a long sum, a fraction with a larger part is shown as a decimal.
const SHORT_BITS: u64 = 17;
/// A result with more digits loses its middle.
const RESULT_DIGITS: usize = 24;
const ROUNDED_DIGITS: usize = 6;
const MOST_TERMS: usize = 12;

pub(super) fn fits(value: &BigRational, bits: u64) -> bool {
    value.numer().bits().max(value.denom().bits()) <= bits
}

/// Whether it is a short fraction, or a short decimal.
pub(super) fn is_short(value: &BigRational) -> bool {
    fits(value, SHORT_BITS)
        || (fits(value, 128)
            && Decimal::nearest(&value.into(), ROUNDED_DIGITS).value() == value.into())
}

/// `=` if all of `values` are shown exactly, and `≈` if not.
pub(super) fn relation<'a>(values: impl IntoIterator<Item = &'a BigRational>) -> char {
    if values.into_iter().all(is_short) { '=' } else { '≈' }
}

/// A short fraction exactly, and a long one rounded.
pub(super) fn brief(value: &BigRational) -> String {
    if fits(value, SHORT_BITS) { exact(value) } else { rounded(&value.into(), ROUNDED_DIGITS) }
}

/// `= 1/8` or `≈ 0.123457`.
pub(super) fn equals(value: &BigRational) -> String {
    format!("{} {}", relation([value]), brief(value))
}

/// A table cell. A probability that would round to 1 is shown by what it lacks.
pub(super) fn cell(value: &BigRational) -> Prose {
    if is_short(value) {
        return Prose::math(if fits(value, SHORT_BITS) { value.to_string() } else { brief(value) });
    }
    Prose::math(format!("≈ {}", short_of_one(value, 2).unwrap_or_else(|| brief(value))))
}

/// For a number that would round to 1.
pub(super) fn short_of_one(value: &BigRational, digits: usize) -> Option<String> {
    let lack = Fraction::integer(1) - &value.into();
    (!lack.is_negative() && lack < Fraction::power_of_ten(-5))
        .then(|| format!("1 - {}", rounded(&lack, digits)))
}

/// The sentence that follows the fraction for f(0).
pub(super) fn on_average(mean: &BigRational) -> String {
    let decimal = Decimal::nearest(&mean.into(), ROUNDED_DIGITS);
    let about = if decimal.value() == mean.into() { "" } else { "about " };
    format!("On average, a game takes {about}${}$ {}.", spell(&decimal), rounds(mean))
}

pub(super) fn rounds(count: &BigRational) -> &'static str {
    if count.is_one() { "round" } else { "rounds" }
}

/// The fraction itself, with the middle of any long part left out.
pub(super) fn exact(value: &BigRational) -> String {
    let [numer, denom] =
        [value.numer(), value.denom()].map(|part| integer(part.magnitude(), RESULT_DIGITS));
    let sign = if value.is_negative() { "-" } else { "" };
    if value.denom().is_one() {
        format!("{sign}{numer}")
    } else {
        format!(r"{sign}\frac{{{numer}}}{{{denom}}}")
    }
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

/// The same as a paragraph of its own, if there is anything to say.
pub(super) fn note_size(document: &mut Document, value: &Scalar) {
    let note = value.number().map(|number| size_note(&number.clone().into()));
    if let Some(note) = note.filter(|note| !note.is_empty()) {
        document.say(note.trim_end());
    }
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
        Some((digits, exponent)) => format!("~{{{digits} × 10^{{{exponent}}}}}"),
        None => number.replace("inf", "∞").replace("nan", "NaN"),
    }
}

pub(super) fn times(chance: &BigRational, value: &str) -> String {
    match brief(chance) {
        one if one == "1" => value.to_owned(),
        chance => format!("{chance}·{value}"),
    }
}

/// Of a long sum, leaves only the first terms and the last.
pub(super) fn elide<T>(terms: &mut Vec<T>, dots: T) {
    if terms.len() > MOST_TERMS {
        terms.splice(4..terms.len() - 1, [dots]);
    }
}
