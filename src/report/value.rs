//! An exact value and a float run, each in the one form that all reports give it.

use num_rational::BigRational;
use serde::Serialize;

use super::{Columns, words};
use crate::Result;
use crate::audit::{Given, Measure, Run};
use crate::cost::Cost;
use crate::number::{Digits, Float, Format, Modulus, fraction_text, integer_text};

/// How exact values are written.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub digits: Digits,
    pub modulus: Option<&'a Modulus>,
}

impl Spelling<'_> {
    pub fn cost(self, bits: f64) -> Cost {
        let residue =
            self.modulus.map_or(Cost::default(), |modulus| Cost::gcd(modulus.get().bits() as f64));
        Cost::printing(bits) * 2.0
            + self.digits.cost()
            + residue
            + Cost { nanos: 20_000.0, bytes: 400.0 }
    }

    pub fn spell(self, value: &BigRational) -> Result<Value> {
        let residue = self.modulus.map(|modulus| modulus.residue(value)).transpose()?;
        Ok(Value {
            fraction: fraction_text(value),
            decimal: self.digits.round(value),
            f64: Float::nearest(value, Format::F64).to_string(),
            residue: residue.as_ref().map(integer_text),
        })
    }

    /// The columns of a value, empty if there is none.
    pub fn columns(self, row: Columns, prefix: &str, value: Option<&Value>) -> Columns {
        let row = row
            .with_optional(format!("{prefix}fraction"), value.map(|value| &value.fraction))
            .with_optional(format!("{prefix}decimal"), value.map(|value| &value.decimal))
            .with_optional(format!("{prefix}f64"), value.map(|value| &value.f64));
        match self.modulus {
            Some(_) => row.with_optional(
                format!("{prefix}residue"),
                value.and_then(|value| value.residue.as_ref()),
            ),
            None => row,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Value {
    pub fraction: String,
    pub decimal: String,
    pub f64: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub residue: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct FloatRun {
    pub float: Option<String>,
    pub formula: String,
    pub value: String,
    pub bits: Option<String>,
    pub ulps: String,
    pub absolute_error: String,
    pub relative_error: String,
    pub correct_digits: Option<u64>,
    pub within_tolerance: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anomaly: Option<&'static str>,
    /// Only for a given value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printing_explains: Option<bool>,
}

impl FloatRun {
    pub(super) const COST: Cost = Cost { nanos: 30_000.0, bytes: 1200.0 };

    pub fn new(run: &Run) -> Self {
        let measured =
            Self::measured(run.recipe.formula.to_string(), run.value.to_string(), &run.measure);
        Self { float: Some(run.recipe.format.to_string()), bits: Some(run.value.hex()), ..measured }
    }

    pub(super) fn given(given: &Given, measure: &Measure) -> Self {
        Self {
            printing_explains: Some(given.printing_explains(measure)),
            ..Self::measured("given".to_owned(), given.to_string(), measure)
        }
    }

    fn measured(formula: String, value: String, measure: &Measure) -> Self {
        Self {
            float: None,
            formula,
            value,
            bits: None,
            ulps: measure.ulps_text(),
            absolute_error: measure.deviation.absolute_text(),
            relative_error: measure.deviation.relative_text(),
            correct_digits: measure.correct_digits(),
            within_tolerance: measure.within_tolerance,
            anomaly: measure.anomaly.map(words::anomaly),
            printing_explains: None,
        }
    }

    /// `f64 textbook`, or `given`.
    pub(super) fn name(&self) -> String {
        self.float
            .as_ref()
            .map_or_else(|| self.formula.clone(), |float| format!("{float} {}", self.formula))
    }

    /// The correct digits, or `exact`.
    pub fn digits_text(&self) -> String {
        self.correct_digits.map_or("exact".to_owned(), |digits| digits.to_string())
    }

    pub(super) fn columns(&self, row: Columns, prefix: &str) -> Columns {
        row.with(format!("{prefix}_value"), &self.value)
            .with_optional(format!("{prefix}_bits"), self.bits.as_ref())
            .with(format!("{prefix}_ulps"), &self.ulps)
            .with(format!("{prefix}_absolute_error"), &self.absolute_error)
            .with(format!("{prefix}_relative_error"), &self.relative_error)
            .with_optional(format!("{prefix}_correct_digits"), self.correct_digits)
            .with(format!("{prefix}_within_tolerance"), self.within_tolerance)
    }
}
