//! Statistics of a list that has one number from each of many trials.

use super::Machine;
use super::history::FIRST_WATCH;
use super::output::MOST_FOLLOWED_PASSES;
use crate::chain::counters::Form;
use crate::chain::trials::Statistic;
use crate::model::python::heap::Kind;
use crate::model::python::state::knowledge::Watch;
use crate::model::python::stop::Step;
use crate::model::python::value::{Doubt, Ref, Value};

const MOST_PRINTED: u64 = 10;

impl Machine<'_> {
    /// After a trial loop, notes in each list that it was the first to fill whether that is a sample.
    pub fn seal_samples(&mut self) {
        let lists =
            self.heap.own_objects().filter(|&object| self.heap.kind(object) == Kind::History);
        for list in lists.filter(|_| self.trial.is_none()).collect::<Vec<_>>() {
            let watches = &self.history(list).1.watched;
            let Some(place) = watches.iter().position(|&watch| watch == Watch::Sample) else {
                continue;
            };
            let [length, sum] = self.heap.fields(list);
            if self.heap.items(list)[FIRST_WATCH + place] != Value::Bool(false)
                || length == Value::Int(0)
            {
                continue;
            }
            let sample =
                self.heap.form(sum).and_then(|sum| self.world.trials.sample(&sum, Statistic::Any));
            self.heap.items_mut(list)[FIRST_WATCH + place] = match sample {
                Some((total, passes)) if length == Value::Int(passes as i64) => {
                    Value::Int(total.into())
                }
                _ => Value::Bool(true),
            };
        }
    }

    /// The `statistic` of a list of results, given their number.
    pub fn statistic(
        &mut self,
        list: Ref,
        statistic: impl FnOnce(u64) -> Statistic,
    ) -> Step<(Value, u64)> {
        self.history_terms(list)?;
        let (Value::Int(total), []) = (self.watched(list, Watch::Sample)?, self.recent(list))
        else {
            return Err(self.inspect(self.history(list).0));
        };
        let (trials, total) = (self.world.trials, total as u32);
        let passes = trials.split(&Form::counter(total))[0].0.passes;
        Ok((self.form_value(trials.resample(total, statistic(passes))), passes))
    }

    /// What stands for each item of a list of results that is too long to print. It has their mean.
    pub(super) fn each_result(&mut self, list: Ref) -> Step<Option<Value>> {
        let run = self.world.trials.filling(self.history(list).0);
        if self.trial.is_some() || run.is_none_or(|run| run.passes <= MOST_PRINTED) {
            return Ok(None);
        }
        let (terms, sample) = (self.history_terms(list)?, self.watched(list, Watch::Sample)?);
        Ok(Some(match sample {
            Value::Int(total) if terms.len() == 1 => {
                self.form_value(self.world.trials.resample(total as u32, Statistic::Any))
            }
            _ => Value::Unknown(Doubt::Ignored),
        }))
    }

    /// The absolute value of a total of too many trials to follow.
    pub fn distance(&mut self, total: Value) -> Option<Value> {
        let (distance, passes) =
            self.world.trials.sample(&self.heap.form(total)?, Statistic::Distance)?;
        (passes > MOST_FOLLOWED_PASSES).then(|| self.form_value(Form::counter(distance)))
    }
}
