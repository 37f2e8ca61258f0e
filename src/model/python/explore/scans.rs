//! Loops over a list of results. One pass for each shape of item stands for all items of that shape.

use super::pass::{Pass, filled, finish_loop, iterator_of};
use super::worker::Runner;
use crate::chain::counters::Form;
use crate::model::python::machine::{Machine, Sort};
use crate::model::python::state::knowledge::Lesson;
use crate::model::python::stop::Step;
use crate::number::Scalar;

impl<'a> Runner<'a> {
    /// Takes the machine from the head of such a loop to its end. Each pass must only add to counters,
    /// so that the order of the items cannot matter.
    pub fn run_scan(&mut self, machine: &mut Machine<'a>, index: u32) -> Step<()> {
        let history = machine.heap.items(iterator_of(machine).1)[0].reference();
        let (source, otherwise) = (machine.history(history).0, Lesson::AsWritten(index));
        if machine.last_values().next().is_some() {
            return Err(otherwise.into());
        }
        for Sort { shape, sums } in machine.sorts(history)? {
            // The item's counters come after the machine's own.
            let (first, item) = (machine.origins.len(), machine.load_result(&shape));
            let (state, counters) = self.before_pass(machine, index, item)?;
            let Pass { chain, ends } = self.one_pass(machine, index, &state)?;
            if ends != [&state[..]] || !chain.graph.must_finish() {
                return Err(otherwise.into());
            }
            let sum_of = |counter: u32| sums.get(1 + (counter as usize).checked_sub(first)?);
            let after = |(counter, old): (u32, &Form)| {
                let new = chain.final_form(counter)?.before(&counters);
                let added = new.plus(&(-1).into(), old);
                if old.terms.iter().any(|&(own, _)| sum_of(own).is_some()) {
                    return (added == Form::default()).then(Form::default);
                }
                let start = old.clone().plus(&added.constant, &sums[0]);
                added.terms.iter().try_fold(start, |total, (own, factor): &(_, Scalar)| {
                    Some(total.plus(factor, sum_of(*own)?))
                })
            };
            let totals: Vec<_> =
                (0..).zip(&counters).map(after).collect::<Option<_>>().ok_or(otherwise)?;
            let (marks, trials) = (filled(machine, &state, &chain), machine.world.trials);
            if marks.contains(&source) {
                return Err(otherwise.into());
            }
            trials.pass_on(source, &marks);
            machine.origins.truncate(first);
            machine.load_with(&state, totals.into_iter().map(|total| trials.settle(total)));
        }
        finish_loop(machine);
        machine.seal_samples();
        Ok(())
    }
}
