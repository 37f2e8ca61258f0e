//! Float arithmetic: the processor's for f32 and f64, and `rustc_apfloat` for the other formats.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{IeeeFloat, Semantics};

use crate::solve::Number;

/// A float whose operations round to nearest, ties to even.
pub(super) trait Real: Copy {
    fn from_encoding(bits: u128) -> Self;
    fn encoding(self) -> u128;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn over(self, other: Self) -> Self;
    /// `self · factor + addend`, rounded once.
    fn fused(self, factor: Self, addend: Self) -> Self;
}

macro_rules! hardware {
    ($float:ty) => {
        impl Real for $float {
            fn from_encoding(bits: u128) -> Self {
                Self::from_bits(bits as _)
            }
            fn encoding(self) -> u128 {
                self.to_bits().into()
            }
            fn plus(self, other: Self) -> Self {
                self + other
            }
            fn minus(self, other: Self) -> Self {
                self - other
            }
            fn times(self, other: Self) -> Self {
                self * other
            }
            fn over(self, other: Self) -> Self {
                self / other
            }
            fn fused(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }
        }
    };
}

hardware!(f32);
hardware!(f64);

impl<S: Semantics> Real for IeeeFloat<S> {
    fn from_encoding(bits: u128) -> Self {
        Float::from_bits(bits)
    }
    fn encoding(self) -> u128 {
        self.to_bits()
    }
    fn plus(self, other: Self) -> Self {
        (self + other).value
    }
    fn minus(self, other: Self) -> Self {
        (self - other).value
    }
    fn times(self, other: Self) -> Self {
        (self * other).value
    }
    fn over(self, other: Self) -> Self {
        (self / other).value
    }
    fn fused(self, factor: Self, addend: Self) -> Self {
        self.mul_add(factor, addend).value
    }
}

/// A float as the recurrence sees it.
#[derive(Clone, Copy)]
pub(super) struct Rounded<F>(pub F);

pub(super) struct Probability<F> {
    pub value: F,
    /// Whether its product joins the sum before being rounded.
    pub fused: bool,
}

impl<F: Real> Number for Rounded<F> {
    type Weight = Probability<F>;

    fn add_product(&mut self, weight: &Probability<F>, other: &Self) {
        self.0 = if weight.fused {
            weight.value.fused(other.0, self.0)
        } else {
            self.0.plus(weight.value.times(other.0))
        };
    }
}
