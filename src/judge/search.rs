//! The inputs of a stress test for a problem file: every small one in order, and then random and extreme ones.

use std::time::Duration;

use web_time::Instant;

use rand::SeedableRng;

use super::input::Case;
use super::making::Smallest;
use super::shapes::{Random, Shape};
use crate::model::python::problem::ProblemFile;
use crate::{Budget, Result};

/// So that a slow answer holds up few others.
const LARGEST_BATCH: usize = 32;

pub(super) struct Search<'a> {
    file: &'a ProblemFile,
    smallest: Smallest<'a>,
    random: Random,
    most_cases: usize,
    batch: usize,
    /// When the small inputs end, and when all do.
    deadlines: [Instant; 2],
    small: u64,
    others: u64,
}

impl<'a> Search<'a> {
    pub fn new(file: &'a ProblemFile, most_cases: usize, start: Instant, time: Duration) -> Self {
        let (smallest, random) = (Smallest::new(file), Random::seed_from_u64(0));
        Self {
            file,
            smallest,
            random,
            most_cases: most_cases.min(LARGEST_BATCH),
            batch: 1,
            deadlines: [start + time / 2, start + time],
            small: 0,
            others: 0,
        }
    }

    /// The cases of the next file, if there is time and any are left. The first file has one.
    pub fn next_file(&mut self) -> Result<Option<Vec<Case>>> {
        let (mut cases, budget) = (Vec::new(), Budget::default());
        while cases.len() < self.batch && Instant::now() < self.deadlines[1] && !self.has_all() {
            let is_small = Instant::now() < self.deadlines[0] && !self.smallest.is_complete;
            let (case, count) = if is_small {
                (self.smallest.step(&budget)?, &mut self.small)
            } else {
                (
                    Shape::random(&mut self.random, i128::MAX).case(
                        self.file,
                        &mut self.random,
                        &budget,
                    )?,
                    &mut self.others,
                )
            };
            *count += u64::from(case.is_some());
            cases.extend(case);
            if !is_small && cases.len() >= 4 {
                break;
            }
        }
        self.batch = self.most_cases.min(2 * self.batch);
        Ok(Some(cases).filter(|cases| !cases.is_empty()))
    }

    fn has_all(&self) -> bool {
        self.smallest.is_complete && !self.smallest.is_coarse
    }

    /// What the files so far had.
    pub fn coverage(&self) -> String {
        if self.has_all() {
            return "every valid input".to_owned();
        }
        let coarse =
            if self.smallest.is_coarse { ", with five values of each decimal" } else { "" };
        let size = match self.smallest.size {
            _ if self.smallest.is_complete => "every input".to_owned(),
            0 => "none in full".to_owned(),
            size => format!(
                "every input whose numbers are at most {} above their least in all",
                size - 1
            ),
        };
        format!(
            "{} small inputs ({size}{coarse}), and {} random or extreme",
            self.small, self.others
        )
    }
}
