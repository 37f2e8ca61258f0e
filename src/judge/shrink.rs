//! From a file on which a program fails to a small one.

use super::input::{Input, Problem};
use super::stages::Test;

/// While cutting a file of several cases, give up after this many runs or timeouts.
const MAX_RUNS: usize = 2000;
const MAX_TIMEOUTS: usize = 4;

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
}

/// One failed run.
pub(super) struct Trial {
    pub tests: Vec<Test>,
    pub fault: Fault,
    /// The index of the test whose output was rejected.
    pub blamed: Option<usize>,
    pub message: String,
}

/// `stage` holds all tests of about the size of the failed ones, and every smaller test has passed.
pub(super) fn shrink<E>(
    failed: Trial,
    stage: &[Test],
    problem: Problem,
    fails: impl Fn(&[Test]) -> Result<Option<Trial>, E>,
) -> Result<Failure, E> {
    let first_failure = |files: &mut dyn Iterator<Item = &[Test]>| {
        files.map(&fails).find_map(Result::transpose).transpose()
    };
    // One at a time, and not by halving: a run that passes is quick, and one that hangs is not.
    let one_case = |trial: &Trial| {
        let suspects = trial.blamed.map(|index| &trial.tests[index..=index]);
        first_failure(&mut suspects.into_iter().chain(trial.tests.chunks(1)))
    };
    let mut ascending = stage.to_vec();
    ascending.sort_by_key(|&(case, _)| case);

    let (trial, reduction) = if stage.len() == 1 {
        (failed, Reduction::OneCase)
    } else if let Some(smallest) = first_failure(&mut ascending.chunks(problem.max_cases()))?
        && let Some(alone) = one_case(&smallest)?
    {
        (alone, Reduction::OneCase)
    } else if let Some(alone) = one_case(&failed)? {
        (alone, Reduction::OneCase)
    } else if let Some(again) = fails(&failed.tests)? {
        (remove_cases(again, &fails)?, Reduction::SeveralCases)
    } else {
        (failed, Reduction::NotRepeatable)
    };
    let input = Input::of(trial.tests.iter().map(|&(case, _)| case));
    Ok(Failure { fault: trial.fault, message: trial.message, input, reduction })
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
