//! From a program to a chain: every state that play can reach, in the order of a breadth-first search.

mod arrival;
mod blame;
mod heads;
mod helpers;
mod levels;
mod links;
mod pass;
mod results;
mod rows;
mod scans;
mod script;
mod search;
mod shortcuts;
mod tapes;
pub(super) mod trace;
mod trials;
pub(super) mod watch;
mod worker;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

pub(crate) use heads::Described;
pub(crate) use results::{Choice, Payoff, Query};
pub(crate) use script::Piece;

use super::Program;
use super::code::Pc;
use super::heap::Frozen;
use super::machine::{Machine, World};
use super::state::Reader;
use super::state::knowledge::{Knowledge, Lesson};
use super::state::store::Store;
use super::stop::Stop;
use super::value::Doubt;
use crate::chain::counters::CountingChain;
use crate::chain::trials::Trials;
use crate::{Budget, Error, Result};
use helpers::Helpers;
use search::Search;
use shortcuts::Shortcuts;
use trials::Carried;
use worker::Worker;

/// What all workers of one try share.
pub struct Shared<'a> {
    world: World<'a>,
    helpers: Helpers,
    shortcuts: Shortcuts,
    ties: Mutex<BTreeSet<Pc>>,
    carried: &'a Carried,
}

impl<'a> Shared<'a> {
    fn new(world: World<'a>, carried: &'a Carried) -> Self {
        Self {
            world,
            helpers: Helpers::default(),
            shortcuts: Shortcuts::new(world.code.instructions.len()),
            ties: Mutex::default(),
            carried,
        }
    }
}

/// What the machines of one search have in common.
pub struct Setting {
    frozen: Arc<Frozen>,
    helper: Option<u32>,
    trial: Option<u32>,
    is_within_play: bool,
}

impl Setting {
    /// For the whole program.
    fn new(frozen: &Arc<Frozen>) -> Self {
        Self { frozen: Arc::clone(frozen), helper: None, trial: None, is_within_play: false }
    }
}

/// Why a try has ended early.
pub(super) enum Setback {
    Learn(Vec<Lesson>),
    Refused(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Stop {
    /// What would get past it, if anything.
    fn lessons(&self) -> Option<Vec<Lesson>> {
        match *self {
            Self::Learn(ref lessons) => Some(lessons.clone()),
            Self::Doubt(Doubt::Treatment(treatment)) => Some(vec![Lesson::Inspected(treatment)]),
            Self::Doubt(Doubt::Forgotten { at, name }) => Some(vec![Lesson::Needed { at, name }]),
            Self::Doubt(Doubt::TrialNumber(index)) => Some(vec![Lesson::LastApart(index)]),
            Self::Doubt(Doubt::Followed(index)) => Some(vec![Lesson::AsWritten(index)]),
            _ => None,
        }
    }
}

/// A program's chain, and the means to describe its states.
pub(crate) struct Explored<'a> {
    pub chain: CountingChain,
    pub queries: Vec<Query>,
    pub trials: Trials,
    carried: Carried,
    program: &'a Program,
    budget: &'a Budget,
    knowledge: Knowledge,
    states: Store,
    frozen: Arc<Frozen>,
    ties: BTreeSet<Pc>,
}

impl Program {
    pub(crate) fn explore<'a>(&'a self, budget: &'a Budget) -> Result<Explored<'a>> {
        self.explore_with(
            Knowledge::new(&self.code, self.options.plain),
            Vec::new(),
            Carried::default(),
            budget,
        )
    }

    fn explore_with<'a>(
        &'a self,
        mut knowledge: Knowledge,
        lessons: Vec<Lesson>,
        carried: Carried,
        budget: &'a Budget,
    ) -> Result<Explored<'a>> {
        budget.enter("exploring states");
        knowledge.learn_all(lessons);
        loop {
            match self.try_with(&knowledge, &carried, budget) {
                Ok(explored) => return Ok(Explored { carried, ..explored }),
                Err(Setback::Refused(error)) => return Err(error),
                Err(Setback::Learn(lessons)) => {
                    assert!(
                        knowledge.learn_all(lessons.clone()),
                        "nothing was learnt from {lessons:?}"
                    );
                }
            }
        }
    }

    pub(super) fn world<'a>(
        &'a self,
        knowledge: &'a Knowledge,
        trials: &'a Trials,
        budget: &'a Budget,
    ) -> World<'a> {
        World { code: &self.code, knowledge, input: &self.options.input, trials, budget }
    }

    fn try_with<'a>(
        &'a self,
        knowledge: &Knowledge,
        carried: &Carried,
        budget: &'a Budget,
    ) -> Result<Explored<'a>, Setback> {
        let trials = Trials::default();
        let shared = Shared::new(self.world(knowledge, &trials, budget), carried);
        let mut worker = Worker::new(&shared, &Setting::new(&self.code.frozen), &[]);
        let setting = worker
            .begin()
            .map_err(|stop| trace::setback(&self.code, &stop, &worker.stopped_at, &[]))?;
        let mut search = Search::new(&shared, &setting, worker.target(), &[]);
        search.run().map_err(|fault| search.explain(fault))?;
        let (states, chain) = search.finish(Reader(worker.effect()).forms());
        drop(worker);
        let frozen = setting.frozen;
        let queries = results::queries(
            &self.labels,
            &chain,
            &states,
            Machine::new(shared.world, Arc::clone(&frozen)),
        );
        let queries = queries.map_err(|stop| {
            trace::setback(&self.code, &stop, &[self.code.instructions.len() as Pc - 2], &[])
        })?;
        let ties = shared.ties.into_inner().unwrap_or_default();
        Ok(Explored {
            chain,
            queries,
            trials,
            carried: Carried::default(),
            program: self,
            budget,
            knowledge: knowledge.clone(),
            states,
            frozen,
            ties,
        })
    }
}

impl Explored<'_> {
    fn machine(&self) -> Machine<'_> {
        Machine::new(
            self.program.world(&self.knowledge, &self.trials, self.budget),
            Arc::clone(&self.frozen),
        )
    }

    /// Explores again, with one of a state's counters as an ordinary variable.
    pub fn without_counter(self, state: usize, counter: u32) -> Result<Self> {
        let mut machine = self.machine();
        machine.load(self.states.get(state));
        let lesson = Lesson::Inspected(machine.origins[counter as usize].treatment);
        let Self { program, knowledge, carried, budget, .. } = self;
        program.explore_with(knowledge, vec![lesson], carried, budget)
    }
}
