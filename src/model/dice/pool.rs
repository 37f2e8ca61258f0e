//! A pool of dice, and the number of ways to roll each sum.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::die::{Die, Faces};
use super::keep::Keep;
use crate::error::{join, quote};
use crate::number::big;
use crate::number::narrow;
use crate::number::packed::Slot;
use crate::{Error, Result};

const MAX_DICE: u64 = 100_000;
/// The most faces listed, and the widest gap between the least and the greatest sum.
const MAX_SPAN: u64 = 2_000_000;
const MAX_SUM: i64 = 1_000_000_000_000_000;
const MAX_KEEPING: f64 = 1e10;
const MAX_ROLL_BITS: f64 = 1e6;
/// The largest table of sums: their span times the bits in the number of rolls.
const MAX_TABLE_BITS: f64 = 3e8;

/// Several dice of one kind.
#[derive(Clone, Debug)]
pub(crate) struct Dice {
    pub count: u64,
    pub die: Die,
    /// What their sum is multiplied by; never 0.
    pub factor: i64,
    /// Which of them count, if not all.
    pub keep: Option<Keep>,
}

impl Dice {
    pub fn new(count: u64, die: Die) -> Self {
        Self { count, die, factor: 1, keep: None }
    }

    /// What they add to the sum when they show `faces`, which this may reorder.
    pub fn score(&self, faces: &mut [i64]) -> i64 {
        let kept = match self.keep {
            Some(keep) => keep.among(faces),
            None => faces,
        };
        self.factor * kept.iter().sum::<i64>()
    }

    fn kept(&self) -> u64 {
        self.keep.map_or(self.count, |keep| keep.count)
    }

    /// The least and the greatest score.
    fn extremes(&self) -> (i128, i128) {
        let (least, greatest) = self.die.extremes();
        let [a, b] = [least, greatest]
            .map(|face| i128::from(face) * i128::from(self.factor) * i128::from(self.kept()));
        (a.min(b), a.max(b))
    }

    /// The weight of each score from the least up, in steps of `stride`, as a packed polynomial.
    fn packed(&self, slot: Slot, stride: u64) -> BigUint {
        let (mut weights, power) = match self.keep {
            Some(keep) => (keep.weights(&self.die, self.count), 1),
            None => (self.die.weights(), self.count),
        };
        if self.factor < 0 {
            weights.reverse();
        }
        let spacing = narrow(self.factor.unsigned_abs() / stride);
        big::pow(&slot.times(spacing).pack(&weights), power)
    }
}

/// Dice and a constant, rolled together and added up. Parse one from text such as `3d6`,
/// `2*(d4+1)`, `4d6dl1` or `d[1:0.06,2:0.94]`.
#[derive(Clone, Debug)]
pub struct Pool {
    pub(super) notation: String,
    pub(super) dice: Vec<Dice>,
    pub(super) constant: i64,
    /// Whether it is written with `NdS` dice and added constants alone.
    pub(super) plain: bool,
    /// The sum of the weights of each die that has fractional weights, unless that is 1.
    pub(super) rescaled: Vec<String>,
}

impl Pool {
    /// One ordinary die for each entry of `sides`, all from 1 to 10⁹.
    pub(crate) fn fair(sides: &[i64]) -> Result<Self> {
        let dice = sides.iter().map(|&sides| Dice::new(1, Die::fair(1..=sides))).collect();
        let notation = format!("d{}", join(sides, "+d"));
        Self { notation, dice, constant: 0, plain: true, rescaled: Vec::new() }.within_limits()
    }

    pub(super) fn within_limits(self) -> Result<Self> {
        let refuse = |what: &str, limit: &dyn fmt::Display| {
            Err(Error::limit(format_args!("{what} of {}", quote(&self.notation)), limit))
        };
        if self.dice_count() > MAX_DICE {
            return refuse("the number of dice", &MAX_DICE);
        }
        let (mut span, mut reach, mut faces, mut bits, mut keeping) = (0, 0, 0, 0.0, 0.0);
        for dice @ Dice { count, die, keep, .. } in &self.dice {
            let (least, greatest) = dice.extremes();
            span += greatest.abs_diff(least);
            reach += least.abs().max(greatest.abs());
            faces += die.0.iter().map(Faces::count).sum::<u64>();
            bits += *count as f64 * big::log2(&die.ways());
            keeping += keep.map_or(0.0, |keep| keep.operations(die, *count));
        }
        let span = span / u128::from(self.stride());
        if span > MAX_SPAN.into() {
            refuse("the span of the sums", &MAX_SPAN)
        } else if faces > MAX_SPAN {
            refuse("the number of faces", &MAX_SPAN)
        } else if reach > MAX_SUM.into() {
            refuse("the largest sum", &format_args!("{MAX_SUM:e}"))
        } else if bits > MAX_ROLL_BITS {
            refuse("the total weight", &format_args!("{MAX_ROLL_BITS} bits"))
        } else if span as f64 * bits > MAX_TABLE_BITS {
            refuse("the table of sums", &format_args!("{MAX_TABLE_BITS:e} bits"))
        } else if keeping > MAX_KEEPING {
            refuse("counting the kept dice", &format_args!("{MAX_KEEPING:e} operations"))
        } else {
            Ok(self)
        }
    }

    /// Any two sums differ by a multiple of this.
    fn stride(&self) -> u64 {
        self.dice.iter().fold(0, |stride, dice| dice.factor.unsigned_abs().gcd(&stride)).max(1)
    }

    pub(crate) fn dice(&self) -> &[Dice] {
        &self.dice
    }

    pub(crate) fn dice_count(&self) -> u64 {
        self.dice.iter().map(|dice| dice.count).sum()
    }

    pub(crate) fn constant(&self) -> i64 {
        self.constant
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.plain
    }

    pub(crate) fn rescaled(&self) -> &[String] {
        &self.rescaled
    }

    /// The total weight of all rolls.
    pub(crate) fn rolls(&self) -> BigUint {
        big::product(
            &self
                .dice
                .iter()
                .map(|dice| big::pow(&dice.die.ways(), dice.count))
                .collect::<Vec<_>>(),
        )
    }

    /// Each sum that can be rolled, ascending, with the weight of the rolls that give it.
    pub(crate) fn sums(&self) -> Vec<(i64, BigUint)> {
        let (slot, stride) = (Slot::holding(self.rolls().bits()), self.stride());
        let factors: Vec<_> = self.dice.iter().map(|dice| dice.packed(slot, stride)).collect();
        let least = self.dice.iter().map(|dice| dice.extremes().0 as i64).sum::<i64>();
        (0..)
            .map(|index| self.constant + least + index * stride as i64)
            .zip(slot.unpack(big::product(&factors)))
            .filter(|(_, ways)| !ways.is_zero())
            .collect()
    }

    /// The sum and the weight of the roll that shows these faces.
    pub(crate) fn weigh(&self, roll: &[i64]) -> Result<(i64, BigUint)> {
        if roll.len() as u64 != self.dice_count() {
            return Err(Error::ResetLength { roll: roll.to_vec(), dice: self.dice_count() });
        }
        let (mut sum, mut ways) = (self.constant, BigUint::one());
        let mut shown = (1..).zip(roll.iter().copied());
        for dice @ Dice { count, die, .. } in &self.dice {
            let mut faces = Vec::new();
            for (position, face) in shown.by_ref().take(*count as usize) {
                let missing = || Error::ResetFace { face, position, faces: die.describe_faces() };
                ways *= die.ways_to_show(face).ok_or_else(missing)?;
                faces.push(face);
            }
            sum += dice.score(&mut faces);
        }
        Ok((sum, ways))
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.notation)
    }
}
