//! Polynomials in one variable with integer coefficients.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use super::big;

/// A polynomial in one variable with integer coefficients.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(Vec<BigInt>);

impl Polynomial {
    pub(crate) fn new<T: Into<BigInt>>(coefficients: impl IntoIterator<Item = T>) -> Self {
        Self(coefficients.into_iter().map(Into::into).collect()).trimmed()
    }

    /// The coefficients from the constant term up. The last is not zero.
    pub fn coefficients(&self) -> &[BigInt] {
        &self.0
    }

    /// The polynomial in `variable`, as PARI/GP and SymPy read it: `7 - 3*P + P^2`.
    pub fn text(&self, variable: char) -> String {
        let mut text = String::new();
        for (degree, coefficient) in self.terms() {
            text += match (text.is_empty(), coefficient.is_negative()) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            let size = big::digits(coefficient.magnitude());
            let power =
                if degree == 1 { variable.to_string() } else { format!("{variable}^{degree}") };
            text += &match degree {
                0 => size,
                _ if coefficient.magnitude().is_one() => power,
                _ => format!("{size}*{power}"),
            };
        }
        if text.is_empty() { "0".to_owned() } else { text }
    }

    /// The degrees and coefficients of the terms that are not zero.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (usize, &BigInt)> {
        self.0.iter().enumerate().filter(|(_, coefficient)| !coefficient.is_zero())
    }

    pub(crate) fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub(crate) fn add_product(&mut self, left: &Self, right: &Self) {
        self.0.resize(self.0.len().max(left.0.len() + right.0.len()), BigInt::zero());
        for (i, a) in left.terms() {
            for (j, b) in right.terms() {
                self.0[i + j] += a * b;
            }
        }
        *self = std::mem::take(self).trimmed();
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        product.add_product(self, other);
        product
    }

    pub(crate) fn minus(mut self, other: &Self) -> Self {
        self.add_product(&Self::new([-1]), other);
        self
    }

    /// The quotient by the `power`-th power of the variable.
    pub(crate) fn lowered(&self, power: usize) -> Self {
        Self::new(self.0.iter().skip(power).cloned())
    }

    /// `self(numer/denom) · denom^degree`, where `degree` is at least that of `self`.
    pub(crate) fn substitute(&self, numer: &Self, denom: &Self, degree: usize) -> Self {
        let (mut sum, mut denom_power) = (Self::default(), Self::new([1]));
        for power in (0..=degree).rev() {
            sum = sum.times(numer);
            sum.add_product(&Self::new(self.0.get(power).cloned()), &denom_power);
            denom_power = denom_power.times(denom);
        }
        sum
    }

    /// Divides two polynomials, not both zero, by the gcd of all their coefficients.
    pub(crate) fn cancel_content(&mut self, other: &mut Self) {
        let coefficients = self.0.iter().chain(&other.0);
        let content =
            coefficients.fold(BigUint::zero(), |shared, next| big::gcd(&shared, next.magnitude()));
        for coefficient in self.0.iter_mut().chain(&mut other.0) {
            *coefficient = BigInt::from_biguint(
                coefficient.sign(),
                big::div(coefficient.magnitude(), &content),
            );
        }
    }

    fn trimmed(mut self) -> Self {
        while self.0.pop_if(|last| last.is_zero()).is_some() {}
        self
    }
}
