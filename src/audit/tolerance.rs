//! What counts as close enough.

use std::fmt;

use super::Deviation;
use crate::number::decimal::Decimal;
use crate::number::{Extended, Fraction, literal};
use crate::{Error, Result};

/// A relative bound, an absolute one, or both, in which case either is enough. An error equal to
/// the bound is accepted. The default is relative 1e-8.
#[derive(Clone, Debug)]
pub struct Tolerance {
    relative: Option<Fraction>,
    absolute: Option<Fraction>,
}

impl Tolerance {
    /// Reads each bound as an exact decimal, such as `1e-8`. With neither, it is the default.
    pub fn new(relative: Option<&str>, absolute: Option<&str>) -> Result<Self> {
        let tolerance = Self {
            relative: relative.map(bound).transpose()?,
            absolute: absolute.map(bound).transpose()?,
        };
        match (relative, &tolerance) {
            (_, Self { relative: None, absolute: None }) => Ok(Self::default()),
            (Some(text), Self { relative: Some(bound), .. }) if *bound >= Fraction::integer(1) => {
                let advice = "from 1 up it would accept an answer of 0; is a minus sign missing, as in 1e-8?";
                Err(Error::invalid(text, "a relative tolerance", advice))
            }
            _ => Ok(tolerance),
        }
    }

    pub(crate) fn accepts(&self, deviation: &Deviation) -> bool {
        let within = |error: &Extended, bound: &Option<Fraction>| {
            error
                .finite()
                .zip(bound.as_ref())
                .is_some_and(|(error, bound)| !error.exceeds_in_magnitude(bound))
        };
        within(&deviation.relative, &self.relative) || within(&deviation.absolute, &self.absolute)
    }
}

fn bound(text: &str) -> Result<Fraction> {
    let invalid = |advice: &str| Error::invalid(text, "a tolerance", advice);
    let bound = literal::decimal(text.trim())
        .map_err(|flaw| invalid(&flaw.advice("write it as 1e-8 or 0.00000001")))?
        .value;
    if bound.is_negative() { Err(invalid("it must not be negative")) } else { Ok(bound) }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { relative: Some(Fraction::power_of_ten(-8)), absolute: None }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |(kind, bound): (&str, &Option<_>)| {
            Some(format!("{kind} {}", Decimal::nearest(bound.as_ref()?, 20).scientific()))
        };
        let bounds: Vec<_> = [("relative", &self.relative), ("absolute", &self.absolute)]
            .into_iter()
            .filter_map(describe)
            .collect();
        f.write_str(&bounds.join(" or "))
    }
}
