//! A result in any of the three arithmetics, and the choice among them.

use std::cmp::Ordering;

use num_bigint::Sign;
use num_rational::BigRational;

use super::natural::{self, Natural};
use super::{Enclosure, Fraction, Modulus, Scalar};
use crate::Error;

/// The arithmetic of one attempt at an answer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mode<'a> {
    /// Exactly, by the fastest means.
    Exact,
    /// Exactly, in fractions throughout.
    Plain,
    Residue(&'a Modulus),
    /// In floats, aiming at this many correct bits.
    Bits(usize),
}

impl Mode<'_> {
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact | Self::Plain)
    }
}

/// Evaluates `$body` with `$field` bound to the field for `$mode`. Floats get room for about
/// `$roundings` roundings.
macro_rules! in_field {
    ($mode:expr, $roundings:expr, |$field:ident| $body:expr) => {{
        use $crate::number::{Long, Montgomery, Wide, field};
        let room = || f64::log2($roundings).max(0.0) as usize + 3;
        match $mode {
            Mode::Exact | Mode::Plain => {
                let $field = &field::Rationals;
                $body
            }
            Mode::Residue(modulus) => match &Montgomery::of(modulus) {
                Some($field) => $body,
                None => {
                    let $field = &field::Residues::new(modulus);
                    $body
                }
            },
            Mode::Bits(bits) if bits + room() <= Wide::BITS => {
                let $field = &Wide;
                $body
            }
            Mode::Bits(bits) => {
                let $field = &Long { bits: bits + room() };
                $body
            }
        }
    }};
}

pub(crate) use in_field;

/// Why an attempt gave no answer.
#[derive(Debug)]
pub(crate) enum Halt {
    /// A divisor has no inverse, or the bits are too few. Another [`Mode`] may do better.
    Unsettled,
    Refused(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

pub(crate) type Attempt<T> = Result<T, Halt>;

/// What is known of a number. An exact one combines with any other.
#[derive(Clone, Debug)]
pub(crate) enum Quantity {
    Fraction(Fraction),
    Reduced(BigRational),
    Residue {
        value: Natural,
        modulus: Natural,
    },
    Within(Enclosure),
    /// It mentions the symbol, and combines only with exact ones.
    Formula(Scalar),
}

impl From<Scalar> for Quantity {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Number(number) => Self::Reduced(number.into()),
            formula => Self::Formula(formula),
        }
    }
}

/// Two quantities in one arithmetic.
enum Pair {
    Fractions(Fraction, Fraction),
    Residues(Natural, Natural, Natural),
    Enclosures(Enclosure, Enclosure),
    Formulas(Scalar, Scalar),
}

impl Quantity {
    pub fn integer(value: impl Into<Natural>) -> Self {
        Self::ratio(value.into(), Natural::ONE)
    }

    pub fn ratio(numer: Natural, denom: Natural) -> Self {
        Self::Fraction(Fraction::new(natural::to_big(numer), natural::to_big(denom)))
    }

    pub fn add(&self, other: &Self) -> Attempt<Self> {
        Ok(match self.with(other)? {
            Pair::Fractions(a, b) => Self::Fraction(a.plus(b)),
            Pair::Residues(a, b, modulus) => Self::Residue { value: (a + b) % &modulus, modulus },
            Pair::Enclosures(a, b) => Self::Within(a.add(&b)),
            Pair::Formulas(a, b) => (&a + &b).into(),
        })
    }

    pub fn sub(&self, other: &Self) -> Attempt<Self> {
        Ok(match self.with(other)? {
            Pair::Fractions(a, b) => Self::Fraction(a.plus(-b)),
            Pair::Residues(a, b, modulus) => {
                Self::Residue { value: (a + &modulus - b) % &modulus, modulus }
            }
            Pair::Enclosures(a, b) => Self::Within(a.add(&b.neg())),
            Pair::Formulas(a, b) => (&a - &b).into(),
        })
    }

    pub fn mul(&self, other: &Self) -> Attempt<Self> {
        Ok(match self.with(other)? {
            Pair::Fractions(a, b) => Self::Fraction(a * &b),
            Pair::Residues(a, b, modulus) => Self::Residue { value: a * b % &modulus, modulus },
            Pair::Enclosures(a, b) => Self::Within(a.mul(&b)),
            Pair::Formulas(a, b) => (&a * &b).into(),
        })
    }

    /// The true divisor must be positive.
    pub fn div(&self, other: &Self) -> Attempt<Self> {
        Ok(match self.with(other)? {
            Pair::Fractions(a, b) => Self::Fraction(a / &b),
            Pair::Residues(a, b, modulus) => {
                Self::Residue { value: quotient(a, b, &modulus)?, modulus }
            }
            Pair::Enclosures(a, b) => Self::Within(a.mul(&b.reciprocal().ok_or(Halt::Unsettled)?)),
            Pair::Formulas(a, b) => (&a / &b).into(),
        })
    }

    pub fn power(&self, exponent: u64) -> Attempt<Self> {
        (0..u64::BITS - exponent.leading_zeros()).rev().try_fold(
            Self::integer(1u8),
            |power, bit| {
                let square = power.mul(&power)?;
                if exponent >> bit & 1 == 1 { square.mul(self) } else { Ok(square) }
            },
        )
    }

    /// The same number, kept short: in lowest terms, or between floats if the `mode` has them.
    pub fn shortened(self, mode: Mode) -> Self {
        match (self.fraction(), mode) {
            (Some(exact), Mode::Bits(bits)) => Self::Within(Enclosure::of(&exact, bits)),
            (Some(exact), _) => Self::Reduced(exact.reduced()),
            (None, _) => self,
        }
    }

    /// The value in lowest terms, if it is known exactly.
    pub fn into_exact(self) -> Result<BigRational, Self> {
        match self {
            Self::Fraction(fraction) => Ok(fraction.reduced()),
            Self::Reduced(value) => Ok(value),
            other => Err(other),
        }
    }

    /// The same, for the result of an exact [`Mode`].
    pub fn exact(self) -> BigRational {
        self.into_exact().expect("exact arithmetic gives exact results")
    }

    /// The same, where it may have the symbol.
    pub fn scalar(self) -> Scalar {
        if let Self::Formula(formula) = self { formula } else { self.exact().into() }
    }

    /// Two fractions with the value between them. One that is astronomically small or large is
    /// widened to powers of two.
    pub fn bounds(&self) -> Option<[Fraction; 2]> {
        match self {
            Self::Within(enclosure) => match enclosure.ends() {
                (ends, 0) => Some(ends),
                (_, ..0) => {
                    Some([-Fraction::power_of_two(-10_000), Fraction::power_of_two(-10_000)])
                }
                _ => None,
            },
            _ => self.fraction().map(|fraction| [fraction.clone(), fraction]),
        }
    }

    /// How it compares with 0, if that is known.
    pub fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Within(enclosure) => enclosure.sign(),
            _ => self.fraction().map(|fraction| fraction.parts().0.sign().cmp(&Sign::NoSign)),
        }
    }

    fn fraction(&self) -> Option<Fraction> {
        match self {
            Self::Fraction(fraction) => Some(fraction.clone()),
            Self::Reduced(value) => Some(value.into()),
            _ => None,
        }
    }

    fn with(&self, other: &Self) -> Attempt<Pair> {
        let exact = |quantity: &Self| quantity.fraction().expect("one attempt has one arithmetic");
        Ok(match (self, other) {
            (Self::Residue { modulus, .. }, _) | (_, Self::Residue { modulus, .. }) => {
                let residue = |quantity: &Self| match quantity {
                    Self::Residue { value, .. } => Ok(value.clone()),
                    _ => residue(&exact(quantity), modulus),
                };
                Pair::Residues(residue(self)?, residue(other)?, modulus.clone())
            }
            (Self::Within(Enclosure { bits, .. }), _)
            | (_, Self::Within(Enclosure { bits, .. })) => {
                let enclosure = |quantity: &Self| match quantity {
                    Self::Within(enclosure) => enclosure.clone(),
                    _ => Enclosure::of(&exact(quantity), *bits),
                };
                Pair::Enclosures(enclosure(self), enclosure(other))
            }
            (Self::Formula(_), _) | (_, Self::Formula(_)) => {
                Pair::Formulas(self.clone().scalar(), other.clone().scalar())
            }
            _ => Pair::Fractions(exact(self), exact(other)),
        })
    }
}

fn residue(value: &Fraction, modulus: &Natural) -> Attempt<Natural> {
    let (numer, denom) = value.parts();
    let size = quotient(natural::from_big(numer.magnitude()), natural::from_big(denom), modulus)?;
    Ok(if value.is_negative() { (modulus - size) % modulus } else { size })
}

fn quotient(numer: Natural, denom: Natural, modulus: &Natural) -> Attempt<Natural> {
    if denom.is_one() {
        return Ok(numer % modulus);
    }
    Ok(numer * natural::inverse(&denom, modulus).ok_or(Halt::Unsettled)? % modulus)
}
