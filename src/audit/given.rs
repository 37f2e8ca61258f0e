//! A number that the user's own program printed.

use std::fmt;
use std::str::FromStr;

use num_rational::BigRational;

use super::{Measure, Tolerance};
use crate::number::{Extended, Format, Fraction, literal};
use crate::{Error, Result};

/// A decimal, a C hex float, `inf` or `nan`, read exactly with `parse`.
#[derive(Clone, Debug)]
pub struct Given {
    text: String,
    value: Extended,
    /// Half a unit in the last printed place.
    rounding: Fraction,
}

impl Given {
    /// Its error against an f(0) from the solver, with ulps counted as in f64.
    pub fn measure(&self, expected: &BigRational, tolerance: &Tolerance) -> Measure {
        Measure::new(&self.value, &expected.into(), Format::F64, tolerance)
    }

    /// Whether there is an error, and it is at most half a unit in the last printed place.
    pub fn printing_explains(&self, measure: &Measure) -> bool {
        measure
            .deviation
            .absolute
            .finite()
            .is_some_and(|error| !error.is_zero() && !error.exceeds_in_magnitude(&self.rounding))
    }
}

impl FromStr for Given {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (negative, unsigned) = literal::split_sign(text);
        let (value, rounding) = match &*unsigned.to_ascii_lowercase() {
            "inf" | "infinity" => (Extended::Infinite { negative }, Fraction::default()),
            "nan" | "nan(ind)" => (Extended::Nan, Fraction::default()),
            _ => {
                let advice = "write it as 1.25, 1.25e-3, 0x1.4p+0, inf or nan";
                let literal = literal::decimal_or_hex(text)
                    .map_err(|flaw| Error::invalid(text, "a value", flaw.advice(advice)))?;
                // A hex float is printed with no rounding.
                let rounding = if text.contains(['x', 'X']) {
                    Fraction::default()
                } else {
                    literal.last_place.times_power_of_two(-1)
                };
                (Extended::Finite(literal.value), rounding)
            }
        };
        Ok(Self { text: text.to_owned(), value, rounding })
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
