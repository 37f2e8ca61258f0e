//! A program against the exact answers, on the smallest inputs first.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::Ruling;
use super::compare::Comparison;
use super::input::{Case, Input};
use super::search::Search;
use super::shrink::{Failure, Fault, Shrinker, Trial};
use super::stages::{Coverage, Stage, Test, with_stages};
use super::statement::{Kind, Statement};
use crate::audit::measure::Worst;
use crate::audit::{Deviation, Tolerance};
use crate::{Budget, DiceCase, Error, Limits, parallel};

const USUAL_TIME: Duration = Duration::from_secs(20);
/// One answer may take this share of the time.
const SHARE_FOR_AN_ANSWER: f64 = 0.05;

/// How one run of the program ended.
#[derive(Clone, Debug)]
pub enum Ran {
    /// It ended well and printed this, or was stopped for printing more than the
    /// [`output_limit`](super::output_limit).
    Printed(Vec<u8>),
    /// It ended badly; the text says how, such as `exit status: 1`.
    Crashed(String),
    /// It was stopped at the time limit.
    TimedOut,
}

/// What a stress test found.
#[derive(Clone, Debug, Default)]
pub struct Stress {
    /// The number of inputs tried, up to the end of the first file that failed.
    pub inputs: u64,
    /// For dice, the input with the largest relative error in the files that passed.
    pub worst: Option<(DiceCase, Deviation)>,
    /// The same for any problem whose answers are real numbers, as text.
    pub worst_input: Option<(String, Deviation)>,
    /// The smallest failure found.
    pub failure: Option<Failure>,
    /// If it found none, which inputs it tried.
    pub covered: Option<String>,
    /// Whether a file failed beside other runs and passed alone, so that the rest ran one at a time.
    pub runs_interfere: bool,
}

/// How to stress a program.
#[derive(Clone, Debug, Default)]
pub struct StressOptions {
    /// For dice.
    pub coverage: Coverage,
    /// The default is the statement's.
    pub tolerance: Option<Tolerance>,
    /// When to stop looking. The default is 20 seconds for a problem file, and for the two others when all is tried.
    pub time: Option<Duration>,
}

/// Tries a program on files that obey the statement, on all cores.
///
/// `run` runs the program on one file; an error from it ends the test. `progress` is told each
/// share of the work, out of 1, as it is done.
pub fn stress<E: From<Error> + Send>(
    statement: impl Into<Statement>,
    coverage: Coverage,
    tolerance: &Tolerance,
    run: impl Fn(&Input) -> Result<Ran, E> + Sync,
    progress: impl Fn(f64) + Sync,
) -> Result<Stress, E> {
    stress_with(
        &statement.into(),
        &StressOptions { coverage, tolerance: Some(tolerance.clone()), time: None },
        run,
        progress,
    )
}

/// The same, with all its options.
pub fn stress_with<E: From<Error> + Send>(
    statement: &Statement,
    options: &StressOptions,
    run: impl Fn(&Input) -> Result<Ran, E> + Sync,
    progress: impl Fn(f64) + Sync,
) -> Result<Stress, E> {
    let (start, time) = (Instant::now(), options.time.unwrap_or(USUAL_TIME));
    let limits = Limits {
        seconds: time.as_secs_f64() * SHARE_FOR_AN_ANSWER,
        gigabytes: 2.0,
        ..Limits::default()
    };
    let tester = Tester {
        statement,
        tolerance: options.tolerance.as_ref().unwrap_or(statement.tolerance()),
        run: &run,
        limits,
        too_large: AtomicU64::new(0),
    };
    let (mut found, covered) = match &statement.0.kind {
        Kind::Own(file) => {
            let (mut search, mut told) =
                (Search::new(file, statement.0.most_cases(), start, time), 0.0);
            let mut next = || {
                let share = (start.elapsed().div_duration_f64(time)).min(1.0);
                progress(share - std::mem::replace(&mut told, share));
                search.next_file().transpose().map(|cases| cases.map(Batch::Unsolved))
            };
            let found = tester.run_all(&mut std::iter::from_fn(&mut next), &|_| {})?;
            let skipped = tester.too_large.load(Relaxed);
            (
                found,
                search.coverage()
                    + &if skipped == 0 {
                        String::new()
                    } else {
                        format!("; {skipped} of them were left out, as their answers take too long")
                    },
            )
        }
        Kind::BuiltIn(problem) => {
            with_stages(statement, *problem, options.coverage, |total, stages| {
                let most = statement.0.most_cases();
                let files = stages.map(Arc::new).flat_map(|stage| {
                    (0..stage.tests.len())
                        .step_by(most)
                        .map(move |first| Batch::Staged(Arc::clone(&stage), first))
                });
                let mut in_time = files
                    .take_while(|_| options.time.is_none_or(|time| start.elapsed() < time))
                    .map(Ok);
                let found = tester
                    .run_all(&mut in_time, &|inputs| progress(inputs as f64 / total as f64))?;
                let covered = if found.inputs == total {
                    format!("all {total}")
                } else {
                    format!("the smallest {} of {total}, before the time was up", found.inputs)
                };
                Ok::<_, E>((found, covered))
            })??
        }
    };
    found.covered = found.failure.is_none().then_some(covered);
    Ok(found)
}

/// The cases of one file.
#[derive(Clone)]
enum Batch {
    /// From this one on.
    Staged(Arc<Stage>, usize),
    Unsolved(Vec<Case>),
}

pub(super) struct Tester<'a, E> {
    pub statement: &'a Statement,
    tolerance: &'a Tolerance,
    run: &'a (dyn Fn(&Input) -> Result<Ran, E> + Sync),
    /// For each answer.
    limits: Limits,
    too_large: AtomicU64,
}

impl<E: From<Error> + Send> Tester<'_, E> {
    fn run_all(
        &self,
        batches: &mut (dyn Iterator<Item = crate::Result<Batch>> + Send),
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Stress, E> {
        let one = |batch: &crate::Result<Batch>| {
            let (tests, inputs) = self.tests(batch.as_ref().map_err(Clone::clone)?)?;
            let outcome = if tests.is_empty() { Ok(Worst(None)) } else { self.attempt(&tests)? };
            progress(inputs);
            Ok::<_, E>((inputs, outcome))
        };
        // Those that were begun after the first failure are kept, in case the test goes on.
        let begun = Mutex::new(std::collections::BTreeMap::new());
        let in_parallel = |(index, batch): (usize, crate::Result<Batch>)| {
            let result = one(&batch);
            begun.lock().expect("no run panics").insert(index, batch);
            (index, result)
        };
        let (mut found, mut worst, mut first_failed) = (Stress::default(), Worst(None), None);
        for (index, result) in
            parallel::map_until((&mut *batches).enumerate(), in_parallel, |(_, result)| {
                !matches!(result, Ok((_, Ok(_))))
            })
        {
            match result? {
                (inputs, Ok(later)) => {
                    (found.inputs, ()) = (found.inputs + inputs, worst.merge(later))
                }
                (_, Err(trial)) => first_failed = Some((index, trial)),
            }
        }
        if let Some((index, mut earlier)) = first_failed.map(|(index, trial)| (index, Some(trial)))
        {
            let again = begun.into_inner().expect("no run panics").split_off(&index).into_values();
            for batch in again.chain(batches) {
                let (inputs, outcome) = one(&batch)?;
                let trial = match (outcome, earlier.take()) {
                    (Err(trial), Some(_)) => Ok(trial),
                    (Err(trial), None) => self.attempt(&trial.tests)?.err().ok_or(trial),
                    (Ok(_), Some(trial)) if rayon::current_num_threads() == 1 => Err(trial),
                    (Ok(later), earlier) => {
                        (found.inputs, found.runs_interfere) =
                            (found.inputs + inputs, found.runs_interfere || earlier.is_some());
                        worst.merge(later);
                        continue;
                    }
                };
                let (Ok(Trial { tests, .. }) | Err(Trial { tests, .. })) = &trial;
                let shrinker =
                    Shrinker { tester: self, is_first: found.inputs == 0 && tests.len() == 1 };
                found.inputs += tests.len() as u64;
                found.failure = Some(shrinker.shrink(
                    trial,
                    if let Ok(Batch::Staged(stage, _)) = &batch { &stage.tests } else { &[] },
                )?);
                break;
            }
        }
        found.worst = worst.0.clone().and_then(|(case, error)| {
            if let Case::Dice(case) = case { Some((case, error)) } else { None }
        });
        Ok(Stress { worst_input: worst.0.map(|(case, error)| (case.to_string(), error)), ..found })
    }

    /// And how many of them count as new inputs.
    fn tests(&self, batch: &Batch) -> crate::Result<(Vec<Test>, u64)> {
        let (tests, repeats): (Vec<_>, _) = match batch {
            Batch::Staged(stage, first) => (
                stage.tests[*first..].iter().take(self.statement.0.most_cases()).cloned().collect(),
                stage.repeats,
            ),
            Batch::Unsolved(cases) => (
                cases
                    .iter()
                    .filter_map(|case| self.solved(case).transpose())
                    .collect::<crate::Result<_>>()?,
                false,
            ),
        };
        let inputs = if repeats { 0 } else { tests.len() as u64 };
        Ok((tests, inputs))
    }

    /// `None` if its answer takes too long.
    pub fn solved(&self, case: &Case) -> crate::Result<Option<Test>> {
        match self.statement.answer(case, &Budget::new(self.limits)) {
            Ok(answer) => Ok(Some((case.clone(), Arc::new(answer)))),
            Err(error) if error.resource().is_some() => {
                self.too_large.fetch_add(1, Relaxed);
                Ok(None)
            }
            Err(error) => Err(error.for_case(case)),
        }
    }

    pub fn input(&self, tests: &[Test]) -> Input {
        Input::of(self.statement, tests.iter().map(|(case, _)| case.clone()))
    }

    pub fn attempt(&self, tests: &[Test]) -> Result<Result<Worst<Case>, Trial>, E> {
        self.judge(tests, self.run(&self.input(tests))?)
    }

    pub fn run(&self, input: &Input) -> Result<Ran, E> {
        (self.run)(input)
    }

    pub fn judge(&self, tests: &[Test], ran: Ran) -> Result<Result<Worst<Case>, Trial>, E> {
        let comparison = Comparison {
            statement: self.statement,
            tolerance: self.tolerance,
            budget: &Budget::default(),
        };
        let (fault, blamed, oddity, message) = match ran {
            Ran::Crashed(how) => {
                (Fault::Crash, None, None, format!("the program ended with {how}"))
            }
            Ran::TimedOut => (
                Fault::Timeout,
                None,
                None,
                "the program did not finish within the time limit".to_owned(),
            ),
            Ran::Printed(output) => match comparison.judge(
                &tests.iter().map(|(case, answer)| (case, &**answer)).collect::<Vec<_>>(),
                &output,
            )? {
                Ok(Worst(worst)) => {
                    return Ok(Ok(Worst(
                        worst.map(|(index, error)| (tests[index].0.clone(), error)),
                    )));
                }
                Err(rejection) => {
                    let fault = if rejection.ruling == Ruling::WrongAnswer {
                        Fault::Wrong
                    } else {
                        Fault::Malformed
                    };
                    (fault, rejection.case, rejection.oddity, rejection.message)
                }
            },
        };
        Ok(Err(Trial { tests: tests.to_vec(), fault, blamed, oddity, message }))
    }
}
