//! Coarse estimates of time and memory, so that hopeless work is refused before it starts.
//!
//! An estimate depends on the input alone, so every machine accepts the same inputs.

use std::fmt::Display;
use std::iter::Sum;
use std::ops::{Add, Mul};

use crate::{Error, Result};

const MAX_SECONDS: f64 = 300.0;
const MAX_GIGABYTES: f64 = 4.0;

/// What a computation is expected to take on one core.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub nanos: f64,
    pub bytes: f64,
}

impl Cost {
    pub fn time(nanos: f64) -> Self {
        Self { nanos, bytes: 0.0 }
    }

    pub fn memory(bytes: f64) -> Self {
        Self { nanos: 0.0, bytes }
    }

    /// Adding a small multiple of one `bits`-bit integer to another.
    pub fn pass(bits: f64) -> Self {
        Self::time(40.0 + words(bits))
    }

    /// Multiplying two `bits`-bit integers.
    pub fn product(bits: f64) -> Self {
        let words = words(bits);
        Self::time(40.0 + words * words.min(18.0 * words.log2()))
    }

    /// The gcd of two `bits`-bit integers.
    pub fn gcd(bits: f64) -> Self {
        let words = words(bits);
        Self::time(words * (200.0 + words))
    }

    /// Keeping one `bits`-bit integer.
    pub fn integer(bits: f64) -> Self {
        Self::memory(40.0 + bits / 8.0)
    }

    /// Turning a `bits`-bit integer into digits, and holding them until they are written.
    pub fn printing(bits: f64) -> Self {
        Self::product(bits) * 6.0 + Self::memory(150.0 + 0.65 * bits)
    }

    /// The same work done `times` in turn, reusing its memory.
    pub fn repeated(self, times: f64) -> Self {
        Self { nanos: self.nanos * times, ..self }
    }

    pub fn check(self, what: impl Display) -> Result<()> {
        self.check_within(MAX_SECONDS, what)
    }

    pub fn check_within(self, max_seconds: f64, what: impl Display) -> Result<()> {
        let (seconds, gigabytes) = (self.nanos / 1e9, self.bytes / 1e9);
        let (estimate, limit, unit) = if seconds > max_seconds {
            (seconds, max_seconds, "seconds of work")
        } else if gigabytes > MAX_GIGABYTES {
            (gigabytes, MAX_GIGABYTES, "GB of memory")
        } else {
            return Ok(());
        };
        let estimate = match estimate {
            ..1e5 => format!("{}", estimate.ceil()),
            ..1e300 => format!("{estimate:.0e}"),
            _ => "1e300 or more".to_owned(),
        };
        Err(Error::limit(
            format_args!("{what}, at an estimated {estimate} {unit},"),
            format_args!("{limit} {unit}"),
        ))
    }
}

fn words(bits: f64) -> f64 {
    1.0 + bits / 64.0
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { nanos: self.nanos + other.nanos, bytes: self.bytes + other.bytes }
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, copies: f64) -> Self {
        Self { nanos: self.nanos * copies, bytes: self.bytes * copies }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}
