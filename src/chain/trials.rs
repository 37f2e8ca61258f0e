//! Loops of many passes, each solved from what one pass does.
//!
//! What such a loop adds to a counter is a *total*: the sum, over its passes, of what one pass adds.
//! Totals stand in forms under numbers from [`Form::TOTALS`] up.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, RwLock};

use super::counters::{CountingChain, Form};
use crate::number::Scalar;

/// One run of a trial loop.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub play: Play,
    pub passes: u64,
    /// The loop's number in its program.
    pub source: u32,
    /// The caller's marks for the counters that it adds to.
    marks: Vec<u32>,
    /// The numbers of its totals.
    totals: Range<u32>,
}

/// What the totals of a run are. The counters of every pass start at 0.
#[derive(Clone, Debug)]
pub(crate) enum Play {
    /// Every pass is this chain, which has one ending. There is a total for each counter of that.
    Alike(Arc<CountingChain>),
    /// Each pass starts where the last has ended, and the first at the first link.
    Linked(Arc<[Link]>),
    /// The one total is no sum, but a statistic of a number that each of many passes gives.
    Sampled(Arc<CountingChain>, Form, Statistic),
}

/// One of the states in which a pass can start.
#[derive(Debug)]
pub(crate) struct Link {
    pub pass: CountingChain,
    /// By ending, the link that comes next.
    pub targets: Vec<usize>,
    /// What each total would be if the loop ended here, in this state's counters.
    pub totals: Vec<Form>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Statistic {
    /// Any one of the numbers.
    Any,
    /// The number that has so many others below it.
    Ranked(u64),
    /// Their variance, with n − 1 for its divisor.
    Variance,
    /// How far their sum is from 0.
    Distance,
}

#[derive(Debug, Default)]
pub(crate) struct Trials {
    runs: RwLock<Vec<Run>>,
    /// Whether some run plays the draws of another again. If not, runs are independent.
    pub has_replay: AtomicBool,
}

impl Trials {
    /// Gives the numbers of so many new `totals`.
    pub fn add(
        &self,
        play: Play,
        totals: usize,
        passes: u64,
        source: u32,
        marks: Vec<u32>,
    ) -> Range<u32> {
        let mut runs = self.runs.write().expect("no worker panics");
        let first = runs.last().map_or(Form::TOTALS, |last| last.totals.end);
        let totals = first..first + totals as u32;
        runs.push(Run { play, passes, source, marks, totals: totals.clone() });
        totals
    }

    /// The number of a total for a statistic of the terms of `sum`, if there is one term for each
    /// pass of one run, and those are alike.
    pub fn sample(&self, sum: &Form, statistic: Statistic) -> Option<(u32, u64)> {
        let [(Run { play: Play::Alike(pass), passes, source, .. }, part)] = &self.split(sum)[..]
        else {
            return None;
        };
        let is_alone = part.terms.len() == sum.terms.len()
            && !pass.effects.iter().flatten().any(Form::has_totals);
        let each = Form { constant: &sum.constant / &Scalar::from(*passes), ..part.clone() };
        let play = Play::Sampled(Arc::clone(pass), each, statistic);
        is_alone.then(|| (self.add(play, 1, *passes, *source, Vec::new()).start, *passes))
    }

    /// Another statistic of the numbers that a [`sample`](Self::sample) is about.
    pub fn resample(&self, total: u32, statistic: Statistic) -> Form {
        let (mut run, _) = self.split(&Form::counter(total)).remove(0);
        if let Play::Sampled(.., own) = &mut run.play {
            *own = statistic;
        }
        Form::counter(self.add(run.play, 1, run.passes, run.source, Vec::new()).start)
    }

    /// Gives `more` marks to the runs that have this one.
    pub fn pass_on(&self, mark: u32, more: &[u32]) {
        let mut runs = self.runs.write().expect("no worker panics");
        runs.iter_mut()
            .filter(|run| run.marks.contains(&mark))
            .for_each(|run| run.marks.extend(more));
    }

    /// The longest run with this mark.
    pub fn filling(&self, mark: u32) -> Option<Run> {
        self.runs
            .read()
            .ok()?
            .iter()
            .filter(|run| run.marks.contains(&mark))
            .max_by_key(|run| run.passes)
            .cloned()
    }

    pub fn longest(&self) -> Option<Run> {
        self.runs.read().ok()?.iter().max_by_key(|run| run.passes).cloned()
    }

    /// A form's totals by run, each as a form in that run's own.
    pub fn split(&self, form: &Form) -> Vec<(Run, Form)> {
        let (runs, mut parts) =
            (self.runs.read().expect("no worker panics"), BTreeMap::<_, Form>::new());
        for (total, factor) in form.terms.iter().filter(|&&(total, _)| total >= Form::TOTALS) {
            let run = runs.partition_point(|run| run.totals.start <= *total) - 1;
            parts
                .entry(run)
                .or_default()
                .terms
                .push((total - runs[run].totals.start, factor.clone()));
        }
        parts.into_iter().map(|(run, form)| (runs[run].clone(), form)).collect()
    }

    /// The same number, without the totals that chance has no say in, such as wins plus losses.
    pub fn settle(&self, form: Form) -> Form {
        let mut settled = form.clone();
        for (run, part) in self.split(&form) {
            let Play::Alike(pass) = &run.play else { continue };
            let each = pass
                .invariant(|_| part.clone())
                .map(|whole| self.settle(whole.before(&pass.initial)));
            if let Some(each) = each.filter(|each| each.terms.is_empty()) {
                settled.terms.retain(|(total, _)| !run.totals.contains(total));
                settled = settled.plus(&Scalar::from(run.passes), &each);
            }
        }
        settled
    }
}
