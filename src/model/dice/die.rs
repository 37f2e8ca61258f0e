//! One die.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::error::join;
use crate::number::narrow;

/// Consecutive faces, each with the same weight.
#[derive(Clone, Debug)]
pub(crate) struct Faces {
    pub values: RangeInclusive<i64>,
    pub weight: BigUint,
}

impl Faces {
    pub fn count(&self) -> u64 {
        self.values.end().abs_diff(*self.values.start()) + 1
    }

    pub fn ways(&self) -> BigUint {
        &self.weight * self.count()
    }
}

/// One die. Its runs of faces may overlap, and at least one has a positive weight.
#[derive(Clone, Debug)]
pub(crate) struct Die(pub Vec<Faces>);

impl Die {
    pub fn fair(values: RangeInclusive<i64>) -> Self {
        Self(vec![Faces { values, weight: BigUint::one() }])
    }

    pub fn ways(&self) -> BigUint {
        self.0.iter().map(Faces::ways).sum()
    }

    /// The weight of all faces that show `value`, if any does.
    pub fn ways_to_show(&self, value: i64) -> Option<BigUint> {
        let matching = self.0.iter().filter(|faces| faces.values.contains(&value));
        matching.map(|faces| faces.weight.clone()).reduce(|a, b| a + b)
    }

    /// The least and the greatest face.
    pub fn extremes(&self) -> (i64, i64) {
        self.0.iter().fold((i64::MAX, i64::MIN), |(least, greatest), faces| {
            (least.min(*faces.values.start()), greatest.max(*faces.values.end()))
        })
    }

    /// The weight of each value from the least face to the greatest.
    pub fn weights(&self) -> Vec<BigUint> {
        let (least, greatest) = self.extremes();
        let mut weights = vec![BigUint::zero(); narrow(greatest - least + 1)];
        for faces in &self.0 {
            for value in faces.values.clone() {
                weights[(value - least) as usize] += &faces.weight;
            }
        }
        weights
    }

    pub fn describe_faces(&self) -> String {
        const SHOWN: usize = 12;
        let runs = self.0.iter().take(SHOWN).map(|faces| match faces.count() {
            1 => faces.values.start().to_string(),
            _ => format!("{} to {}", faces.values.start(), faces.values.end()),
        });
        join(runs, ", ") + if self.0.len() > SHOWN { " and so on" } else { "" }
    }
}
