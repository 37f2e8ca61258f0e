//! Long loops whose passes hand something on, such as a square of a board. One pass is explored
//! from each state that a pass can start in, and those states make a chain of their own.

use std::collections::BTreeSet;

use super::pass::{Pass, filled, loaded};
use super::worker::Runner;
use crate::chain::States;
use crate::chain::counters::Form;
use crate::chain::trials::{Link, Play};
use crate::model::python::machine::{MOST_FOLLOWED_PASSES, Machine};
use crate::model::python::state::Reader;
use crate::model::python::state::knowledge::Lesson;
use crate::model::python::stop::Step;
use crate::model::python::value::{Doubt, Value};
use crate::number::Scalar;

const MOST_LINKS: usize = 1500;
const MOST_STATES: usize = 3_000_000;
/// A loop with fewer states in all its passes is followed as written, which answers more questions.
const FEWEST_STATES: u64 = 50_000;

impl<'a> Runner<'a> {
    /// Plays so many passes of the loop at whose head the machine stands. What they hand on is then unknown.
    pub fn link_passes(&mut self, machine: &mut Machine<'a>, index: u32, passes: u64) -> Step<()> {
        let (world, otherwise) = (machine.world, Lesson::AsWritten(index));
        if passes <= MOST_FOLLOWED_PASSES || world.knowledge.period(index) > 1 {
            return Err(otherwise.into());
        }
        let item = Value::Unknown(Doubt::TrialNumber(index));
        let (first, counters) = self.before_pass(machine, index, item)?;
        let (mut heads, mut links) = (States::from_iter([first]), Vec::<Link>::new());
        let (mut marks, mut states) = (BTreeSet::new(), 0);
        while let Some(head) = heads.get_index(links.len()) {
            let Pass { chain: pass, ends } = self.one_pass(machine, index, head)?;
            marks.extend(ends.first().into_iter().flat_map(|end| filled(machine, end, &pass)));
            let targets = ends.into_iter().map(|end| heads.insert_full(end).0).collect();
            states += pass.graph.len();
            // With more states than passes, play might never reach some of them.
            let is_small =
                heads.len() as u64 <= passes.min(MOST_LINKS as u64) && states <= MOST_STATES;
            if !(is_small && pass.graph.must_finish() && pass.choosers.is_empty()) {
                return Err(otherwise.into());
            }
            links.push(Link { pass, targets, totals: Vec::new() });
        }
        if passes.saturating_mul(states as u64) < FEWEST_STATES {
            return Err(otherwise.into());
        }

        let (carried, mut exits) = (varying(machine, &heads), BTreeSet::new());
        for (head, link) in heads.iter().zip(&mut links) {
            let mut exit = loaded(machine, head);
            exit.forget(&carried, Doubt::Followed(index));
            self.encoder.whole(&mut exit)?;
            exits.insert(self.encoder.bytes().to_vec());
            link.totals = Reader(self.encoder.effect()).forms();
        }
        let exit = exits.pop_first().filter(|_| exits.is_empty()).ok_or(otherwise)?;
        if !links.iter().all(|link| only_adds(link, &links)) {
            return Err(otherwise.into());
        }
        let before: Vec<_> = links[0].totals.iter().map(|total| total.before(&counters)).collect();
        let changes: Vec<_> = (0..before.len()).map(|total| changes(total, &links)).collect();
        let (play, marks) = (Play::Linked(links.into()), marks.into_iter().collect());
        let added = world.trials.add(play, before.len(), passes, index, marks);
        let after = |((before, added), changes): ((Form, u32), bool)| {
            if changes { before.plus(&Scalar::ONE, &Form::counter(added)) } else { before }
        };
        machine.load_with(&exit, before.into_iter().zip(added).zip(changes).map(after));
        Ok(())
    }
}

/// The variables and attributes that are not the same in all these states.
fn varying(like: &Machine, states: &States<Vec<u8>>) -> BTreeSet<String> {
    let first = loaded(like, &states[0]).variables();
    let differences = |state: &Vec<u8>| {
        let own = loaded(like, state).variables();
        let is_shared = |variable| own.contains(variable) && first.contains(variable);
        let different = own.iter().chain(&first).filter(|&variable| !is_shared(variable));
        different
            .filter_map(|each| each.name.rsplit('.').next().map(str::to_owned))
            .collect::<Vec<_>>()
    };
    states.iter().flat_map(differences).collect()
}

/// Whether each total comes out of the pass as it went in, plus something that no counter affects.
fn only_adds(link: &Link, links: &[Link]) -> bool {
    link.pass.kept(&BTreeSet::new()).iter().zip(&link.targets).all(|(kept, &target)| {
        links[target].totals.iter().zip(&link.totals).all(|(after, before)| {
            let add = |sum: Form, (counter, factor): &(u32, Scalar)| {
                Some(sum.plus(factor, kept[*counter as usize].as_ref()?))
            };
            after
                .terms
                .iter()
                .try_fold(Form::default(), add)
                .is_some_and(|kept| kept.terms == before.terms)
        })
    })
}

/// Whether any pass can add to this total.
fn changes(total: usize, links: &[Link]) -> bool {
    links.iter().any(|link| {
        let at = |ending| links[link.targets[link.pass.ending_place(ending)]].totals[total].clone();
        link.pass.invariant(at).as_ref() != Some(&link.totals[total])
    })
}
