//! The one plan: which arithmetics to try for an answer, and when one has settled it.

use num_bigint::BigUint;
use num_rational::BigRational;

use crate::number::natural;
use crate::number::{
    Attempt, Float, Format, Halt, Mode, Modulus, Polynomial, Quantity, Rounding, Scalar,
};
use crate::{Budget, Error, Result, parallel};

/// How to find a fraction. The answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// `BigRational` for a small game that is not a board, and otherwise the fastest exact algorithm.
    #[default]
    Auto,
    /// Fractions throughout, at any size: the recurrence, or Gaussian elimination on a chain.
    Rational,
}

impl Method {
    pub(crate) fn mode(self) -> Mode<'static> {
        if self == Self::Auto { Mode::Exact } else { Mode::Plain }
    }
}

/// Less than the fraction, which may be far quicker to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Only {
    /// The decimal and the nearest f64, with every digit proved.
    Decimal,
    /// The residue.
    Residue,
}

/// What is wanted of each number in an answer. The default is the fraction and 20 digits.
#[derive(Clone, Debug, Default)]
pub struct Notation {
    /// The length of each decimal.
    pub rounding: Rounding,
    /// Adds residues. [`Only::Residue`] takes 998244353 if there is none.
    pub modulus: Option<Modulus>,
    /// Leaves out the fraction.
    pub only: Option<Only>,
    /// How to find the fraction.
    pub method: Method,
}

impl Notation {
    pub(crate) fn only_decimal(rounding: impl Into<Rounding>) -> Self {
        Self { rounding: rounding.into(), only: Some(Only::Decimal), ..Self::default() }
    }

    pub(crate) fn only_residue(modulus: Modulus) -> Self {
        Self { modulus: Some(modulus), only: Some(Only::Residue), ..Self::default() }
    }

    /// The modulus of the residues that are wanted, if any are.
    pub(crate) fn residues(&self) -> Option<&Modulus> {
        match self.only {
            None => self.modulus.as_ref(),
            Some(Only::Decimal) => None,
            Some(Only::Residue) => Some(self.modulus.as_ref().unwrap_or(Modulus::usual())),
        }
    }
}

/// One number in an answer, as its [`Notation`] asks for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// In lowest terms.
    Fraction(BigRational),
    /// Correctly rounded, and the nearest f64. Trailing zeros may stay.
    Decimal(String, Float),
    /// The least residue that is not negative.
    Residue(BigUint),
    /// The fraction has no residue: an [`Error::NoInverse`].
    NoResidue(Box<Error>),
    /// A rational function of the symbol, in lowest terms: its top and its bottom.
    Formula(Box<[Polynomial; 2]>),
}

impl Value {
    /// The fraction, unless [`Only`] left it out.
    pub fn fraction(&self) -> Option<&BigRational> {
        if let Self::Fraction(value) = self { Some(value) } else { None }
    }

    pub(crate) fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Formula(parts) => Some(Scalar::Formula(parts.clone())),
            _ => self.fraction().cloned().map(Into::into),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub notation: &'a Notation,
    pub budget: &'a Budget,
}

impl Plan<'_> {
    /// Tries `attempt` in the cheapest arithmetic that may settle it, then in dearer ones, and at
    /// last exactly.
    pub fn settle<T>(self, mut attempt: impl FnMut(Mode) -> Attempt<T>) -> Result<T> {
        let Notation { rounding, only, method, .. } = self.notation;
        let bits = rounding.bits();
        let cheaper = match (only, self.notation.residues()) {
            (Some(Only::Decimal), _) => {
                [bits, 2 * bits + 128, 2 * bits + 1024].map(Mode::Bits).to_vec()
            }
            (Some(Only::Residue), Some(modulus)) => vec![Mode::Residue(modulus)],
            _ => Vec::new(),
        };
        for mode in cheaper {
            match attempt(mode) {
                Ok(answer) => return Ok(answer),
                Err(Halt::Refused(error)) => return Err(error),
                Err(Halt::Unsettled) => {}
            }
        }
        let exactly = exactly(attempt(method.mode()));
        exactly.map_err(|cause| match (only, &cause) {
            (Some(Only::Decimal), Error::Hopeless { .. }) => {
                Error::DigitsUnsettled(Box::new(cause))
            }
            (Some(Only::Residue), Error::Hopeless { .. }) => {
                Error::ResidueUnsettled(Box::new(cause))
            }
            _ => cause,
        })
    }

    pub fn value(self, quantity: Quantity) -> Attempt<Value> {
        self.budget.check()?;
        let rounding = self.notation.rounding;
        Ok(match (quantity.into_exact(), self.notation.only) {
            (Err(Quantity::Within(enclosure)), _) => {
                let (decimal, nearest) = rounding.settle(&enclosure)?;
                Value::Decimal(decimal, nearest)
            }
            (Err(Quantity::Residue { value, .. }), _) => Value::Residue(natural::to_big(value)),
            (Err(Quantity::Formula(Scalar::Formula(parts))), _) => Value::Formula(parts),
            (Err(_), _) => unreachable!("every other quantity is exact"),
            (Ok(exact), None) => Value::Fraction(exact),
            (Ok(exact), Some(_)) => {
                match self.notation.residues().map(|modulus| modulus.residue(&exact)) {
                    Some(Ok(residue)) => Value::Residue(residue),
                    Some(Err(error)) => Value::NoResidue(Box::new(error)),
                    None => {
                        Value::Decimal(rounding.round(&exact), Float::nearest(&exact, Format::F64))
                    }
                }
            }
        })
    }

    pub fn values(self, quantities: Vec<Quantity>) -> Attempt<Vec<Value>> {
        parallel::try_map(quantities, |quantity| self.value(quantity))
    }

    /// The same, where some are missing.
    pub fn values_if_any(self, quantities: Vec<Option<Quantity>>) -> Attempt<Vec<Option<Value>>> {
        parallel::try_map(quantities, |quantity| {
            quantity.map(|quantity| self.value(quantity)).transpose()
        })
    }

    /// A variance, and its square root unless only residues are wanted.
    pub fn with_root(self, variance: Quantity) -> Attempt<(Value, Option<String>)> {
        let rounding = self.notation.rounding;
        let (variance, root) = match variance.into_exact() {
            Ok(exact) if self.notation.only == Some(Only::Residue) => {
                (Quantity::Reduced(exact), None)
            }
            Ok(exact) => {
                let root = rounding.round_root(&exact);
                (Quantity::Reduced(exact), Some(root))
            }
            Err(Quantity::Within(enclosure)) => {
                let root = rounding.settle(&enclosure.sqrt().ok_or(Halt::Unsettled)?)?.0;
                (Quantity::Within(enclosure), Some(root))
            }
            Err(other) => (other, None),
        };
        Ok((self.value(variance)?, root))
    }
}

/// The outcome of an attempt in exact arithmetic.
pub(crate) fn exactly<T>(attempt: Attempt<T>) -> Result<T> {
    attempt.map_err(|halt| match halt {
        Halt::Refused(error) => error,
        Halt::Unsettled => unreachable!("exact arithmetic settles everything"),
    })
}
