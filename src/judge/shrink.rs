//! From a file on which a program fails to a small one.

use std::time::Duration;

use web_time::Instant;

use rand::SeedableRng;

use super::compare::Oddity;
use super::input::{Case, Input};
use super::lessen::lessen;
use super::shapes::{Fill, Random, Shape};
use super::stages::Test;
use super::statement::{Cases, Kind, Problem};
use super::stress::{Ran, Tester};
use crate::{Budget, Deck, Error};

/// While cutting a file of several cases, give up after this many runs or timeouts.
const MAX_RUNS: usize = 2000;
const MAX_TIMEOUTS: usize = 4;
/// And stop making one case smaller after this long.
const MAX_TIME: Duration = Duration::from_secs(20);

/// How a program fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It prints a wrong number.
    Wrong,
    /// It prints something else than the numbers asked for.
    Malformed,
    /// It ends with a signal or a status other than 0.
    Crash,
    /// It takes too long.
    Timeout,
}

/// How far a failing file could be cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// To one case, which fails when run alone.
    OneCase,
    /// To cases that each pass alone, and fail in one run.
    SeveralCases,
    /// Not at all: the same file passed when it was run again.
    NotRepeatable,
}

/// A file on which the program was seen to fail.
#[derive(Clone, Debug)]
pub struct Failure {
    /// How it fails.
    pub fault: Fault,
    /// What went wrong, in one line.
    pub message: String,
    /// The file.
    pub input: Input,
    /// How far it could be cut.
    pub reduction: Reduction,
    /// What is likely to be wrong, if that is not the working out of an answer.
    pub suspicion: Option<Suspicion>,
}

/// A cause of a failure that has little to do with its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Suspicion {
    /// The program crashes in the same way on other inputs, as when its command is wrong.
    NeverStarts,
    /// It passes if the count line is left out.
    ExpectsNoCount,
    /// It prints fewer tokens than answers, and they are not those answers.
    RunTogether,
    /// It prints more tokens than answers.
    ExtraTokens,
}

/// One failed run.
pub(super) struct Trial {
    pub tests: Vec<Test>,
    pub fault: Fault,
    /// The index of the test whose output was rejected.
    pub blamed: Option<usize>,
    pub oddity: Option<Oddity>,
    pub message: String,
}

pub(super) struct Shrinker<'a, E> {
    pub tester: &'a Tester<'a, E>,
    /// Whether the program has passed nothing yet.
    pub is_first: bool,
}

impl<E: From<Error> + Send> Shrinker<'_, E> {
    /// The trial is an error if it did not fail again when it was run alone. `stage` holds any other tests of
    /// about its size, and every smaller test has passed.
    pub fn shrink(&self, failed: Result<Trial, Trial>, stage: &[Test]) -> Result<Failure, E> {
        let (trial, reduction) = match failed {
            Ok(failed) => self.fewest_cases(failed, stage)?,
            Err(failed) => (failed, Reduction::NotRepeatable),
        };
        let trial = if reduction == Reduction::OneCase { self.least_case(trial)? } else { trial };
        let (input, suspicion) = (self.tester.input(&trial.tests), self.suspicion(&trial)?);
        Ok(Failure { fault: trial.fault, message: trial.message, input, reduction, suspicion })
    }

    fn fails(&self, tests: &[Test]) -> Result<Option<Trial>, E> {
        self.tester.attempt(tests).map(Result::err)
    }

    fn fewest_cases(&self, failed: Trial, stage: &[Test]) -> Result<(Trial, Reduction), E> {
        let first_failure = |files: &mut dyn Iterator<Item = &[Test]>| {
            files.map(|tests| self.fails(tests)).find_map(Result::transpose).transpose()
        };
        // One at a time, and not by halving: a run that passes is quick, and one that hangs is not.
        let one_case = |trial: &Trial| {
            let suspects = trial.blamed.map(|index| &trial.tests[index..=index]);
            first_failure(&mut suspects.into_iter().chain(trial.tests.chunks(1)))
        };
        let mut ascending = stage.to_vec();
        ascending.sort_by_key(|(case, _)| case.rank());
        Ok(if failed.tests.len() == 1 && stage.len() <= 1 {
            (failed, Reduction::OneCase)
        } else if let Some(smallest) =
            first_failure(&mut ascending.chunks(self.tester.statement.0.most_cases()))?
            && let Some(alone) = one_case(&smallest)?
        {
            (alone, Reduction::OneCase)
        } else if let Some(alone) = one_case(&failed)? {
            (alone, Reduction::OneCase)
        } else {
            (remove_cases(failed, |tests| self.fails(tests))?, Reduction::SeveralCases)
        })
    }

    fn least_case(&self, mut trial: Trial) -> Result<Trial, E> {
        let (Kind::Own(file), start) = (&self.tester.statement.0.kind, Instant::now()) else {
            return Ok(trial);
        };
        lessen(file, trial.tests[0].0.clone(), |case| {
            if start.elapsed() > MAX_TIME {
                return Ok::<_, E>(None);
            }
            let smaller =
                self.tester.solved(case)?.map(|test| self.fails(&[test])).transpose()?.flatten();
            Ok(Some(smaller.map(|smaller| trial = smaller).is_some()))
        })?;
        Ok(trial)
    }

    fn suspicion(&self, trial: &Trial) -> Result<Option<Suspicion>, E> {
        let (tester, statement) = (self.tester, self.tester.statement);
        if self.is_first
            && matches!(statement.0.cases, Cases::Counted(_))
            && tester
                .judge(&trial.tests, tester.run(&tester.input(&trial.tests).without_count())?)?
                .is_ok()
        {
            return Ok(Some(Suspicion::ExpectsNoCount));
        } else if self.is_first && trial.fault == Fault::Crash {
            let (others, mut alike) = (self.other_cases()?, 0);
            for case in &others {
                let ran = tester.run(&Input::of(statement, [case.clone()]))?;
                alike +=
                    usize::from(matches!(ran, Ran::Crashed(how) if trial.message.ends_with(&how)));
            }
            return Ok((alike == others.len() && alike > 0).then_some(Suspicion::NeverStarts));
        }
        Ok(trial.oddity.map(|oddity| {
            if oddity == Oddity::RunTogether {
                Suspicion::RunTogether
            } else {
                Suspicion::ExtraTokens
            }
        }))
    }

    /// A few that are unlike the smallest.
    fn other_cases(&self) -> crate::Result<Vec<Case>> {
        let mut random = Random::seed_from_u64(0);
        match &self.tester.statement.0.kind {
            Kind::BuiltIn(Problem::Dice) => Ok(super::built_in_tests::short_after_long()
                .into_iter()
                .take(2)
                .map(Case::Dice)
                .collect()),
            Kind::BuiltIn(Problem::Cards) => {
                [8, 60].into_iter().map(|cards| Deck::new(cards).map(Case::Cards)).collect()
            }
            Kind::Own(file) => [Fill::High, Fill::Random, Fill::Random]
                .into_iter()
                .filter_map(|fill| {
                    Shape::of(fill, 20).case(file, &mut random, &Budget::default()).transpose()
                })
                .collect(),
        }
    }
}

/// Removes ever shorter stretches of cases, as long as the rest still fails.
fn remove_cases<E>(
    mut trial: Trial,
    fails: impl Fn(&[Test]) -> Result<Option<Trial>, E>,
) -> Result<Trial, E> {
    let (mut stretch, mut runs, mut timeouts) = (trial.tests.len(), 0, 0);
    while stretch > 1 {
        stretch = stretch.div_ceil(2);
        let mut end = trial.tests.len();
        while end > 0 && runs < MAX_RUNS && timeouts < MAX_TIMEOUTS {
            let start = end.saturating_sub(stretch);
            let rest = [&trial.tests[..start], &trial.tests[end..]].concat();
            if rest.len() > 1
                && let Some(shorter) = fails(&rest)?
            {
                timeouts += usize::from(shorter.fault == Fault::Timeout);
                trial = shorter;
            }
            (end, runs) = (start, runs + 1);
        }
    }
    Ok(trial)
}
