//! The two fields that elimination runs in.

use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::Zero;

use crate::number::Fraction;
use crate::number::prime::Prime;
use crate::solve::Number;

pub(super) trait Field {
    /// The default is zero.
    type Value: Clone + Default;

    fn embed(&self, integer: &BigUint) -> Self::Value;
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn mul(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    /// 1/(a − b), unless they are equal.
    fn invert_difference(&self, a: &Self::Value, b: &Self::Value) -> Option<Self::Value>;
    /// Σ coefficient · `values[index]`.
    fn dot(&self, terms: &[(u32, Self::Value)], values: &[Self::Value]) -> Self::Value;
}

pub(super) struct Rationals;

impl Field for Rationals {
    type Value = BigRational;

    fn embed(&self, integer: &BigUint) -> BigRational {
        BigRational::from_integer(integer.clone().into())
    }

    fn add(&self, a: &BigRational, b: &BigRational) -> BigRational {
        (Fraction::from(a) + &b.into()).reduced()
    }

    fn mul(&self, a: &BigRational, b: &BigRational) -> BigRational {
        (Fraction::from(a) * &b.into()).reduced()
    }

    fn invert_difference(&self, a: &BigRational, b: &BigRational) -> Option<BigRational> {
        let difference = Fraction::from(a) - &b.into();
        (!difference.is_zero()).then(|| difference.reduced().recip())
    }

    fn dot(&self, terms: &[(u32, BigRational)], values: &[BigRational]) -> BigRational {
        let mut sum = BigRational::zero();
        terms.iter().for_each(|(index, coefficient)| {
            sum.add_product(coefficient, &values[*index as usize])
        });
        sum
    }
}

/// The matrix is in Montgomery form, so a solution has the form of its right-hand side.
impl Field for Prime {
    type Value = u64;

    fn embed(&self, integer: &BigUint) -> u64 {
        self.in_form(self.residue(integer))
    }

    fn add(&self, a: &u64, b: &u64) -> u64 {
        Self::add(self, *a, *b)
    }

    fn mul(&self, a: &u64, b: &u64) -> u64 {
        Self::mul(self, *a, *b)
    }

    fn invert_difference(&self, a: &u64, b: &u64) -> Option<u64> {
        self.inverse(self.sub(*a, *b))
    }

    fn dot(&self, terms: &[(u32, u64)], values: &[u64]) -> u64 {
        Self::dot(self, terms, values)
    }
}
