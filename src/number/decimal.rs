//! Correctly rounded decimals.

use std::fmt;

use num_bigint::BigUint;
use num_rational::BigRational;

use super::fraction::Rest;
use super::{Fraction, big};
use crate::number::narrow;
use crate::{Error, Result};

pub(super) const MAX_DIGITS: u64 = 100_000_000;

/// A number of significant digits to round to. The default is 20.
///
/// ```
/// use exact_explorer::{BigRational, number::Digits};
/// let value = BigRational::new(8.into(), 7.into());
/// assert_eq!(Digits::new(5)?.round(&value), "1.1429");
/// # Ok::<(), exact_explorer::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits(pub(super) usize);

impl Digits {
    /// From 1 to 100,000,000 digits.
    pub fn new(count: u64) -> Result<Self> {
        match count {
            0 => Err(Error::invalid(count, "a number of digits", "ask for at least 1")),
            _ => within_limit(count).map(Self),
        }
    }

    /// Rounds half to even. Trailing zeros are dropped only from an exact result. The notation is
    /// scientific below 1e-5, and where the digits do not reach the units.
    pub fn round(self, value: &BigRational) -> String {
        Decimal::nearest(&value.into(), self.0).to_string()
    }
}

impl Default for Digits {
    fn default() -> Self {
        Self(20)
    }
}

/// A number of places after the point to round to. The default is 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Places(pub(super) usize);

impl Places {
    pub(crate) fn count(self) -> usize {
        self.0
    }

    /// From 0 to 100,000,000 places.
    pub fn new(count: u64) -> Result<Self> {
        within_limit(count).map(Self)
    }

    /// Rounds half to even, and never uses an exponent.
    pub fn round(self, value: &BigRational) -> String {
        self.round_fraction(value.into())
    }

    pub(crate) fn round_fraction(self, value: Fraction) -> String {
        let sign = if value.is_negative() { "-" } else { "" };
        let (whole, rest) = (value * &Fraction::power_of_ten(self.0 as i64)).split();
        let digits = big::digits(&rest.round_half_even(whole));
        format!("{sign}{}", with_point(&digits, self.0))
    }
}

impl Default for Places {
    fn default() -> Self {
        Self(15)
    }
}

fn within_limit(count: u64) -> Result<usize> {
    if count > MAX_DIGITS {
        return Err(Error::limit(format_args!("a decimal of {count} digits"), MAX_DIGITS));
    }
    Ok(count as usize)
}

/// Puts a point before the last `places` digits.
fn with_point(digits: &str, places: usize) -> String {
    match digits.len().checked_sub(places) {
        _ if places == 0 => digits.to_owned(),
        Some(whole @ 1..) => format!("{}.{}", &digits[..whole], &digits[whole..]),
        _ => format!("0.{}{digits}", "0".repeat(places - digits.len())),
    }
}

/// The number d.ddd… × 10^`exponent`.
pub(crate) struct Decimal {
    pub negative: bool,
    pub digits: String,
    pub exponent: i64,
    /// How many digits may stand before the point in plain notation.
    pub width: usize,
}

impl Decimal {
    pub fn nearest(value: &Fraction, digits: usize) -> Self {
        Self::rounded(value, digits, Rest::round_half_even)
    }

    /// The fewest digits that read back as a finite `double`.
    pub fn shortest(double: f64) -> Self {
        let text = format!("{:e}", double.abs());
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let (digits, exponent) = (digits.replace('.', ""), exponent.parse().unwrap_or(0));
        Self { negative: double < 0.0, width: digits.len(), digits, exponent }
    }

    pub fn away_from_zero(value: &Fraction, digits: usize) -> Self {
        Self::rounded(value, digits, Rest::round_up)
    }

    fn rounded(value: &Fraction, width: usize, round: fn(Rest, BigUint) -> BigUint) -> Self {
        if value.is_zero() {
            return Self { negative: false, digits: "0".to_owned(), exponent: 0, width };
        }
        let mut exponent = floor_log10(value);
        let (whole, rest) =
            (value.clone() * &Fraction::power_of_ten(width as i64 - 1 - exponent)).split();
        let mut digits = big::digits(&round(rest, whole));
        if digits.len() > width {
            digits.pop();
            exponent += 1;
        }
        if rest == Rest::Nothing {
            digits.truncate(digits.trim_end_matches('0').len());
        }
        Self { negative: value.is_negative(), digits, exponent, width }
    }

    /// With the trailing zeros of an exact result put back, unless it is zero.
    pub fn padded(self) -> Self {
        if self.digits == "0" {
            self
        } else {
            Self { digits: format!("{:0<1$}", self.digits, self.width), ..self }
        }
    }

    pub fn value(&self) -> Fraction {
        let digits = Fraction::integer(big::parse(&self.digits, 10).unwrap_or_default());
        let magnitude = digits * &Fraction::power_of_ten(-self.places());
        if self.negative { -magnitude } else { magnitude }
    }

    pub fn scientific(&self) -> String {
        if self.digits == "0" {
            return self.digits.clone();
        }
        format!(
            "{}{}e{}",
            self.sign(),
            with_point(&self.digits, self.digits.len() - 1),
            self.exponent
        )
    }

    fn places(&self) -> i64 {
        self.digits.len() as i64 - 1 - self.exponent
    }

    fn sign(&self) -> &str {
        if self.negative { "-" } else { "" }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !(-5..self.width as i64).contains(&self.exponent) {
            return f.write_str(&self.scientific());
        }
        let digits = match self.places() {
            places @ 0.. => with_point(&self.digits, narrow(places)),
            missing => self.digits.clone() + &"0".repeat(narrow(-missing)),
        };
        write!(f, "{}{digits}", self.sign())
    }
}

/// A value for a message, as people type it: exactly if that is short, as a decimal or a fraction.
pub(crate) fn as_typed(value: &Fraction) -> String {
    let (decimal, fraction) = (Decimal::nearest(value, 24), value.clone().reduced());
    if decimal.value() == *value {
        decimal.to_string()
    } else if fraction.numer().bits() + fraction.denom().bits() <= 160 {
        fraction.to_string()
    } else {
        format!("about {decimal}")
    }
}

/// ⌊log₁₀ |value|⌋ of a value that is not zero, decided exactly.
pub(crate) fn floor_log10(value: &Fraction) -> i64 {
    let estimate = value.log10();
    let nearest = estimate.round();
    // The estimate is off by under 1e-5 for any number that fits in memory.
    if (estimate - nearest).abs() > 1e-3 {
        return estimate.floor() as i64;
    }
    nearest as i64 - i64::from(Fraction::power_of_ten(nearest as i64).exceeds_in_magnitude(value))
}
