//! Intervals that are proved to hold a number.

use num_bigint::BigUint;

use super::Fraction;
use super::natural::{self, BitTest, Integer, Natural, SquareRoot, UnsignedAbs};

/// Within this many doublings of 1, the ends are cheap to write out as fractions. That covers the
/// range of f64 too.
const PLAIN_EXPONENT: i128 = 20_000;

/// The interval from `low`·2^`exponent` to `high`·2^`exponent`. Every operation rounds outwards.
#[derive(Clone, Debug)]
pub(crate) struct Enclosure {
    low: Integer,
    high: Integer,
    exponent: i128,
    /// The length that the ends are cut to.
    pub bits: usize,
}

impl Enclosure {
    /// Around a float that is off by at most `roundings` factors of 1 ± 2^−`bits`, if that says anything.
    ///
    /// With ε = roundings·2^−bits ≤ 1/4, those factors multiply to between 1 − 2ε and 1 + 2ε.
    pub fn around(mantissa: Natural, exponent: i128, bits: usize, roundings: f64) -> Option<Self> {
        // The spare bit covers the rounding of the count itself.
        let known = bits
            .checked_sub(roundings.max(1.0).log2().ceil() as usize + 2)
            .filter(|&known| known > 0)?;
        let padding = (bits + 4).saturating_sub(mantissa.bit_len());
        let middle = Integer::from(mantissa << padding);
        let radius = (&middle >> known) + middle.signum();
        Some(Self {
            low: &middle - &radius,
            high: middle + radius,
            exponent: exponent - padding as i128,
            bits: bits + 8,
        })
    }

    pub fn of(value: &Fraction, bits: usize) -> Self {
        let (numer, denom) = value.parts();
        let exact = |integer: Integer| {
            Self { low: integer.clone(), high: integer, exponent: 0, bits }.cut()
        };
        let denom = exact(natural::from_big(denom).into());
        exact(natural::from_signed(numer))
            .mul(&denom.reciprocal().expect("a denominator is positive"))
    }

    pub fn is_zero(&self) -> bool {
        self.low.is_zero() && self.high.is_zero()
    }

    /// How all of it compares with 0, if alike.
    pub fn sign(&self) -> Option<std::cmp::Ordering> {
        Some(self.low.cmp(&Integer::ZERO)).filter(|&sign| sign == self.high.cmp(&Integer::ZERO))
    }

    /// The whole interval lies within ±2^this.
    fn top(&self) -> i128 {
        self.exponent
            + (&self.low).unsigned_abs().max((&self.high).unsigned_abs()).bit_len() as i128
    }

    fn in_units(&self, exponent: i128) -> (Integer, Integer) {
        match self.exponent - exponent {
            up @ 0.. => (&self.low << up as usize, &self.high << up as usize),
            down => {
                // A shift to the right rounds down, and any shift past the end does the same.
                let down = (-down).min(self.top() - self.exponent + 1) as usize;
                (&self.low >> down, -(-&self.high >> down))
            }
        }
    }

    fn cut(self) -> Self {
        let exponent = self.exponent.max(self.top() - self.bits as i128);
        let (low, high) = self.in_units(exponent);
        Self { low, high, exponent, ..self }
    }

    /// All that lies between 0 and it.
    pub fn and_zero(self) -> Self {
        Self { low: self.low.min(Integer::ZERO), high: self.high.max(Integer::ZERO), ..self }
    }

    /// Whether adding it to `sum` would hardly widen that.
    pub fn is_lost_in(&self, sum: &Self) -> bool {
        self.is_zero() || (!sum.is_zero() && self.top() < sum.top() - sum.bits as i128)
    }

    pub fn neg(&self) -> Self {
        Self { low: -&self.high, high: -&self.low, ..*self }
    }

    pub fn add(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other.clone() } else { self.clone() };
        }
        let bits = self.bits.max(other.bits);
        let exponent = self.top().max(other.top()) - bits as i128;
        let (ours, theirs) = (self.in_units(exponent), other.in_units(exponent));
        Self { low: ours.0 + theirs.0, high: ours.1 + theirs.1, exponent, bits }
    }

    pub fn mul(&self, other: &Self) -> Self {
        let mut corners = [
            &self.low * &other.low,
            &self.low * &other.high,
            &self.high * &other.low,
            &self.high * &other.high,
        ];
        corners.sort();
        let [low, _, _, high] = corners;
        Self {
            low,
            high,
            exponent: self.exponent + other.exponent,
            bits: self.bits.max(other.bits),
        }
        .cut()
    }

    /// For an interval above 0.
    pub fn reciprocal(&self) -> Option<Self> {
        if self.low <= Integer::ZERO {
            return None;
        }
        let shift = self.high.bit_len() + self.bits;
        let one = Integer::ONE << shift;
        let (low, high) = (&one / &self.high, (one - 1) / &self.low + 1);
        Some(Self { low, high, exponent: -self.exponent - shift as i128, ..*self })
    }

    /// For an interval that does not reach below 0.
    pub fn sqrt(&self) -> Option<Self> {
        if self.is_zero() {
            return Some(self.clone());
        }
        let exponent = (self.exponent - 2 * self.bits as i128).div_euclid(2);
        let (low, high) = self.in_units(2 * exponent);
        let [low, high] =
            [low, high].map(|end| Some(Integer::from(Natural::try_from(end).ok()?.sqrt())));
        Some(Self { low: low?, high: high? + 1, exponent, ..*self }.cut())
    }

    /// Fractions a and b and an integer k, with the interval inside a·10ᵏ to b·10ᵏ. Unless it is far
    /// outside the range of f64, k is 0.
    pub fn ends(&self) -> ([Fraction; 2], i128) {
        if self.is_zero() {
            return (Default::default(), 0);
        }
        let (mut scaled, mut tens) = (self.clone(), 0);
        // A double has only 53 bits of the exponent right, so this may take a second pass.
        while scaled.top().abs() > PLAIN_EXPONENT {
            let more = (scaled.top() as f64 * std::f64::consts::LOG10_2) as i128;
            scaled = scaled.mul(&Self::power_of_ten(-more, self.bits));
            tens += more;
        }
        let Self { low, high, exponent, .. } = scaled;
        let end = |end| {
            Fraction::new(natural::to_signed(end), BigUint::from(1u8))
                .times_power_of_two(exponent as i64)
        };
        ([low, high].map(end), tens)
    }

    fn power_of_ten(exponent: i128, bits: usize) -> Self {
        // Each squaring doubles the width.
        let bits = bits + i128::BITS as usize;
        let base = Self::of(&Fraction::power_of_ten(exponent.signum() as i64), bits);
        (0..exponent.unsigned_abs().ilog2()).rev().fold(base.clone(), |power, bit| {
            let square = power.mul(&power);
            if exponent.unsigned_abs() >> bit & 1 == 1 { square.mul(&base) } else { square }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_holds_the_exact_result_tightly() {
        let values = [(1, 3u32), (-22, 7), (5, 1), (-1, 1_000_003), (1 << 62, 3), (0, 1)]
            .map(|(numer, denom): (i64, _)| Fraction::new(numer, denom));
        for bits in [8, 70] {
            let holds = |found: Enclosure, exact: Fraction, scale: Fraction| {
                let ([low, high], 0) = found.ends() else { panic!("{found:?}") };
                assert!(low <= exact && exact <= high, "{found:?} for {exact:?}");
                assert!(
                    high - &low <= scale.abs().times_power_of_two(7 - bits as i64),
                    "{found:?}"
                );
            };
            for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                let [near_a, near_b] = [a, b].map(|value| Enclosure::of(value, bits));
                holds(near_a.add(&near_b.neg()), a.clone() - b, a.clone().abs() + &b.clone().abs());
                holds(near_a.mul(&near_b), a.clone() * b, a.clone() * b);
                holds(near_a.mul(&near_a).sqrt().unwrap(), a.clone().abs(), a.clone());
                if let Some(inverse) = near_b.reciprocal() {
                    holds(near_a.mul(&inverse), a.clone() / b, a.clone() / b);
                }
            }
        }
    }

    #[test]
    fn a_huge_value_is_scaled_by_a_power_of_ten() {
        for exponent in [-100_000, 100_000] {
            let exact = Fraction::power_of_two(exponent);
            let ([low, high], tens) = Enclosure::of(&exact, 70).ends();
            let exact = exact / &Fraction::power_of_ten(tens as i64);
            assert!(tens != 0 && low <= exact && exact <= high);
            assert!(high - &low < exact.times_power_of_two(-64));
        }
    }
}
