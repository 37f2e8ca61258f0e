//! Numbers as bytes, each in only one way.

use num_bigint::BigInt;

use crate::Rational;
use crate::chain::counters::Form;
use crate::model::python::heap::roomy;
use crate::model::python::value::Doubt;
use crate::number::natural::{Integer, Natural};
use crate::number::{Polynomial, Scalar};

/// A byte below [`Tag::FIRST`] is this much more than the int that it stands for.
pub const SMALL_BIAS: i64 = 16;

macro_rules! tags {
    ($($tag:ident),*) => {
        /// What kind of value follows.
        #[derive(Clone, Copy)]
        pub enum Tag { $($tag),* }

        impl Tag {
            pub const FIRST: u8 = 224;
            pub const ALL: &[Self] = &[$(Self::$tag),*];
        }
    };
}

tags!(
    Unbound, None, False, True, Int, Ratio, Infinity, Big, Text, FrozenBig, FrozenText, Frozen,
    Seen, New, Tuple, Function, Native, Module, Counter, Level, Card, Unknown
);

pub struct Writer(pub Vec<u8>);

impl Default for Writer {
    fn default() -> Self {
        Self(roomy())
    }
}

impl Writer {
    #[inline]
    pub fn tag(&mut self, tag: Tag) -> &mut Self {
        self.0.push(Tag::FIRST + tag as u8);
        self
    }

    /// Seven bits a byte.
    #[inline]
    pub fn unsigned(&mut self, number: impl Into<u64>) -> &mut Self {
        let mut number = number.into();
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
        self
    }

    #[inline]
    pub fn count(&mut self, count: usize) -> &mut Self {
        self.unsigned(count as u64)
    }

    #[inline]
    pub fn signed(&mut self, number: i64) -> &mut Self {
        self.unsigned((number << 1 ^ number >> 63) as u64)
    }

    pub fn slice(&mut self, bytes: &[u8]) {
        self.count(bytes.len()).0.extend_from_slice(bytes);
    }

    pub fn scalar(&mut self, scalar: &Scalar) {
        self.unsigned(scalar.number().is_none());
        match scalar {
            Scalar::Number(number) => {
                self.slice(&number.numer.to_le_bytes());
                self.slice(&number.denom.to_le_bytes());
            }
            Scalar::Formula(parts) => {
                for coefficients in parts.iter().map(Polynomial::coefficients) {
                    self.count(coefficients.len());
                    coefficients.iter().for_each(|each| self.slice(&each.to_signed_bytes_le()));
                }
            }
        }
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        let (kind, first, second): (u8, _, _) = match doubt {
            Doubt::Treatment(index) | Doubt::Least(index) => (0, index, 0),
            Doubt::Forgotten { at, name } => (1, at, name),
            Doubt::SetOrder => (2, 0, 0),
            Doubt::Unsupported(index) => (3, index, 0),
            Doubt::Wording => (4, 0, 0),
            Doubt::TrialNumber(index) => (5, index, 0),
            Doubt::Nonlinear(index) => (6, index, 0),
            Doubt::Followed(index) => (7, index, 0),
            Doubt::Ignored => (8, 0, 0),
            Doubt::Irrational => (9, 0, 0),
            Doubt::Nan => unreachable!("a float run has no states"),
            Doubt::Statistic => (10, 0, 0),
            Doubt::Packed(shape) => (11, shape, 0),
            Doubt::Foreign(name) => (12, name, 0),
            Doubt::Trial { at, remainder } => (13, at, remainder),
        };
        self.unsigned(kind).unsigned(first).unsigned(second);
    }

    /// The form `offset`, or one counter plus that.
    #[inline]
    pub fn simple_form(&mut self, counter: Option<u32>, offset: i64) {
        self.unsigned(counter.map_or(1, |counter| counter + 2)).signed(offset);
    }

    pub fn form(&mut self, form: &Form) {
        self.unsigned(0u8).scalar(&form.constant);
        self.count(form.terms.len());
        form.terms.iter().for_each(|(counter, factor)| self.unsigned(*counter).scalar(factor));
    }
}

/// Reads what a [`Writer`] wrote.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn byte(&mut self) -> u8 {
        *self.0.split_off_first().expect("a state is read as it was written")
    }

    #[inline]
    pub(super) fn unsigned(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    #[inline]
    pub(super) fn index(&mut self) -> u32 {
        self.unsigned() as u32
    }

    #[inline]
    pub(super) fn count(&mut self) -> usize {
        self.unsigned() as usize
    }

    #[inline]
    pub(super) fn signed(&mut self) -> i64 {
        let folded = self.unsigned();
        (folded >> 1) as i64 ^ -((folded & 1) as i64)
    }

    pub(super) fn slice(&mut self) -> &'a [u8] {
        let (length, slice);
        length = self.count();
        (slice, self.0) = self.0.split_at(length);
        slice
    }

    pub(super) fn scalar(&mut self) -> Scalar {
        if self.byte() == 0 {
            let numer = Integer::from_le_bytes(self.slice());
            return Rational { numer, denom: Natural::from_le_bytes(self.slice()) }.into();
        }
        let polynomial = |()| {
            Polynomial::new((0..self.count()).map(|_| BigInt::from_signed_bytes_le(self.slice())))
        };
        Scalar::Formula(Box::new([(); 2].map(polynomial)))
    }

    pub(super) fn doubt(&mut self) -> Doubt {
        match (self.byte(), self.index(), self.index()) {
            (0, index, _) => Doubt::Treatment(index),
            (1, at, name) => Doubt::Forgotten { at, name },
            (2, ..) => Doubt::SetOrder,
            (3, index, _) => Doubt::Unsupported(index),
            (4, ..) => Doubt::Wording,
            (5, index, _) => Doubt::TrialNumber(index),
            (6, index, _) => Doubt::Nonlinear(index),
            (7, index, _) => Doubt::Followed(index),
            (8, ..) => Doubt::Ignored,
            (9, ..) => Doubt::Irrational,
            (10, ..) => Doubt::Statistic,
            (11, shape, _) => Doubt::Packed(shape),
            (12, name, _) => Doubt::Foreign(name),
            (_, at, remainder) => Doubt::Trial { at, remainder },
        }
    }

    /// All that are left.
    pub fn forms(mut self) -> Vec<Form> {
        std::iter::from_fn(|| (!self.0.is_empty()).then(|| self.form())).collect()
    }

    fn form(&mut self) -> Form {
        match self.index() {
            0 => {
                let constant = self.scalar();
                Form {
                    constant,
                    terms: (0..self.count()).map(|_| (self.index(), self.scalar())).collect(),
                }
            }
            1 => Form::constant(self.signed()),
            counter => Form { constant: self.signed().into(), ..Form::counter(counter - 2) },
        }
    }
}
