//! Trial loops. One pass is explored alone, and if it ends where it began, it stands for them all.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::pass::{Pass, filled, iterator_of, loaded};
use super::worker::Runner;
use crate::chain::counters::{CountingChain, Form};
use crate::chain::trials::Play;
use crate::model::python::code::Code;
use crate::model::python::heap::Kind;
use crate::model::python::machine::{Machine, steps_between};
use crate::model::python::state::Reader;
use crate::model::python::state::knowledge::Lesson;
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Doubt, Value};
use crate::number::Scalar;

/// The first passes may each set up something that stays.
const MOST_FIRST_PASSES: usize = 2;

/// By loop, the names of what carries over from one pass to the next.
pub type Carried = Mutex<BTreeMap<u32, BTreeSet<String>>>;

/// What a pass does to a counter of its end.
#[derive(PartialEq)]
enum Fate {
    /// It adds to this form in the counters of its start.
    Keeps(Form),
    /// It sets it back to the constant that it was.
    Resets,
    Mixed,
}

impl Fate {
    /// The chain then starts with the constants of those that it resets.
    fn of_all(chain: &mut CountingChain, before: &[Form], ends_at_start: bool) -> Vec<Self> {
        let kept = chain.kept(&BTreeSet::new()).remove(0);
        let resets = |&counter: &u32| {
            ends_at_start
                && kept[counter as usize] == Some(Form::default())
                && before[counter as usize].terms.is_empty()
                && chain.final_form(counter).as_ref() == Some(&before[counter as usize])
        };
        let reset: BTreeSet<_> = (0..kept.len() as u32).filter(resets).collect();
        reset.iter().for_each(|&counter| {
            chain.initial[counter as usize] = before[counter as usize].clone()
        });
        let fate = |(counter, kept): (u32, Option<Form>)| match kept {
            _ if reset.contains(&counter) => Self::Resets,
            kept => kept.map_or(Self::Mixed, Self::Keeps),
        };
        (0..).zip(chain.kept(&reset).remove(0)).map(fate).collect()
    }

    fn is_steady((counter, fate): (usize, &Self)) -> bool {
        *fate == Self::Resets || *fate == Self::Keeps(Form::counter(counter as u32))
    }
}

impl<'a> Runner<'a> {
    /// Takes the machine from the head of a trial loop to its end, or to its last pass if that leaves
    /// something behind.
    pub fn run_trials(&mut self, machine: &mut Machine<'a>, index: u32) -> Step<()> {
        if let Some(helper) = machine.helper {
            return Err(Lesson::Inline(helper).into());
        }
        let knowledge = machine.world.knowledge;
        if machine.heap.kind(iterator_of(machine).1) == Kind::Scan {
            return self.run_scan(machine, index);
        } else if machine.trial.is_none() && !knowledge.knows(Lesson::Repeated(index)) {
            return Err(Lesson::Repeated(index).into());
        } else if knowledge.knows(Lesson::Fills(index)) {
            return self.fill_tape(machine, index);
        }
        let (iterator, counting) = iterator_of(machine);
        let [next, stop, step] =
            machine.heap.fields(counting).map(|field| field.small_int().unwrap_or(0));
        let last_passes = u64::from(machine.plays_last_pass(index));
        let left = steps_between(next, stop, step) - last_passes;
        let resume = next.wrapping_add(step.wrapping_mul(left as i64));

        // What was printed before is no part of a pass.
        self.encoder.ending(machine, machine.global(Code::OUTPUT)?)?;
        let (output, printed) =
            (self.encoder.bytes().to_vec(), Reader(self.encoder.effect()).forms());
        machine.set_global(Code::OUTPUT, Value::None)?;
        let (period, is_linked) = (knowledge.period(index), knowledge.knows(Lesson::Linked(index)));
        if is_linked {
            self.link_passes(machine, index, left)?;
        }
        for turn in (0..left.min(period as u64)).filter(|_| !is_linked) {
            let remainder =
                next.wrapping_add(step.wrapping_mul(turn as i64)).rem_euclid(period) as u32;
            let (item, passes) = (
                Value::Unknown(Doubt::Trial { at: index, remainder }),
                (left - turn).div_ceil(period as u64),
            );
            self.repeat(
                machine,
                index,
                item,
                passes,
                if period == 1 { MOST_FIRST_PASSES } else { 0 },
            )?;
        }
        let [rest, output] = [
            machine.heap.alloc(
                Kind::Counting,
                [if last_passes == 0 { stop } else { resume }, stop, step].map(Value::Int),
            ),
            machine.load_result_with(&output, printed.into_iter()),
        ];
        machine.set(iterator, rest);
        machine.seal_samples();
        machine.set_global(Code::OUTPUT, output)
    }

    /// Plays so many passes with one item. Up to `first_passes` of them may differ from the rest.
    fn repeat(
        &mut self,
        machine: &mut Machine<'a>,
        index: u32,
        item: Value,
        mut left: u64,
        mut first_passes: usize,
    ) -> Step<()> {
        let ((mut state, mut counters), trials) =
            (self.before_pass(machine, index, item)?, machine.world.trials);
        while left > 0 {
            let Pass { mut chain, ends } = self.one_pass(machine, index, &state)?;
            let fates = match &ends[..] {
                [end] if chain.graph.must_finish() && chain.choosers.is_empty() => {
                    Fate::of_all(&mut chain, &counters, *end == state)
                }
                _ => return Err(self.carries_over(machine, index, &state, &ends, &[])),
            };
            let is_steady = ends[0] == state && fates.iter().enumerate().all(Fate::is_steady);
            if fates.contains(&Fate::Mixed) || !(is_steady || first_passes > 0) {
                return Err(self.carries_over(machine, index, &state, &ends, &fates));
            }
            let (passes, marks) =
                (if is_steady { left } else { 1 }, filled(machine, &ends[0], &chain));
            let totals =
                trials.add(Play::Alike(Arc::new(chain)), fates.len(), passes, index, marks);
            let after = |(counter, (fate, total)): (usize, (&Fate, Form))| match fate {
                Fate::Keeps(kept) => {
                    kept.before(&counters).plus(&Scalar::ONE, &trials.settle(total))
                }
                _ => counters[counter].clone(),
            };
            counters = fates.iter().zip(totals.map(Form::counter)).enumerate().map(after).collect();
            (state, left, first_passes) =
                (ends[0].clone(), left - passes, first_passes.saturating_sub(1));
        }
        machine.load_with(&state, counters.into_iter());
        Ok(())
    }

    /// Notes what makes the passes differ.
    fn carries_over(
        &self,
        like: &Machine<'a>,
        index: u32,
        start: &[u8],
        ends: &[Vec<u8>],
        fates: &[Fate],
    ) -> Box<Stop> {
        let (before, world, mut carried) =
            (loaded(like, start).variables(), like.world, BTreeSet::new());
        for end in ends.iter().take(50).map(|end| loaded(like, end)) {
            let changed = end.variables().into_iter().filter(|variable| !before.contains(variable));
            let mixed = fates.iter().enumerate().filter(|&fate| !Fate::is_steady(fate));
            let name = |(counter, _): (usize, _)| {
                world
                    .code
                    .name(world.knowledge.treatment(end.origins[counter].treatment).0.name)
                    .to_owned()
            };
            carried.extend(changed.map(|variable| variable.name).chain(mixed.map(name)));
        }
        // What was made from a cleared leftover has no name, so the first try's names stand then.
        if like.trial.is_none()
            && !carried.is_empty()
            && let Ok(mut all) = self.shared.carried.lock()
        {
            all.insert(index, carried);
        }
        let mut remedies = [Lesson::Reuses(index), Lesson::Linked(index)].into_iter();
        let untried = remedies.find(|&lesson| !world.knowledge.knows(lesson));
        untried.unwrap_or(Lesson::AsWritten(index)).into()
    }
}
