//! The mean and the variance of a number that has totals of trials in it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::samples::Sample;
use crate::chain::counters::{CountingChain, Form};
use crate::chain::graph::{Graph, GraphWriter, Move};
use crate::chain::trials::{Link, Play, Run, Trials};
use crate::number::{Attempt, Halt, Mode, Quantity, Scalar};
use crate::solve::chain::{arrivals, rounds};
use crate::solve::counters::Counted;
use crate::{Budget, Error, Rational};

/// A fraction with more bits than this is not worth the wait.
const MOST_EXACT_BITS: f64 = 40_000.0;

pub(super) struct Solver<'a> {
    trials: &'a Trials,
    budget: &'a Budget,
    /// For linked passes, by their address: the chain of their links.
    graphs: RefCell<HashMap<*const Link, Rc<Graph>>>,
    /// The last visits that were found, with that address, the passes and the arithmetic.
    visits: RefCell<Option<(VisitsOf, Rc<[Quantity]>)>>,
}

type VisitsOf = (*const Link, u64, Option<usize>, bool);

impl<'a> Solver<'a> {
    pub fn new(trials: &'a Trials, budget: &'a Budget) -> Self {
        Self { trials, budget, graphs: RefCell::default(), visits: RefCell::default() }
    }

    /// The result as a form in totals of trials, if chance has no other say in it.
    pub fn whole(&self, chain: &CountingChain, payoffs: &[Form]) -> Option<Form> {
        let payoff = |ending| payoffs[chain.ending_place(ending)].clone();
        Some(self.trials.settle(chain.invariant(payoff)?.before(&chain.initial)))
    }

    /// Whether the mean of a [`whole`](Self::whole) result is worth finding as a fraction.
    pub fn has_fraction(&self, whole: &Form) -> bool {
        self.trials.split(whole).iter().all(|(run, _)| match &run.play {
            Play::Alike(_) => true,
            Play::Linked(links) => self
                .graph(links)
                .is_ok_and(|graph| rounds::bits_after(&graph, run.passes) <= MOST_EXACT_BITS),
            Play::Sampled(game, each, statistic) => {
                self.sample(run, game, each).has_fraction(*statistic)
            }
        })
    }

    fn sample<'s>(&'s self, run: &Run, game: &'s CountingChain, each: &'s Form) -> Sample<'s> {
        Sample { game, each, plays: run.passes, budget: self.budget }
    }

    pub fn mean(&self, chain: &CountingChain, payoffs: &[Form], mode: Mode) -> Attempt<Quantity> {
        if let Some(whole) = self.whole(chain, payoffs) {
            return self.mean_of_totals(&whole, mode);
        }
        let mean = Counted::new(&mut self.with_means(chain)?, payoffs, self.budget)?
            .means(&[], mode)?
            .remove(0);
        mean.ok_or(Halt::Refused(Error::Endless))
    }

    fn mean_of_totals(&self, form: &Form, mode: Mode) -> Attempt<Quantity> {
        let mut sum = Quantity::from(form.constant.clone());
        for (run, part) in self.trials.split(form) {
            sum = sum.add(&match &run.play {
                Play::Alike(pass) => {
                    self.mean(pass, &[part], mode)?.mul(&Quantity::integer(run.passes))?
                }
                Play::Linked(links) => self.mean_of_links(links, run.passes, &part, mode)?,
                Play::Sampled(game, each, statistic) => self
                    .sample(&run, game, each)
                    .mean(*statistic, mode)?
                    .mul(&part.terms[0].1.clone().into())?,
            })?;
        }
        Ok(sum)
    }

    /// What a pass adds from each link, times the passes that start there.
    fn mean_of_links(
        &self,
        links: &Arc<[Link]>,
        passes: u64,
        part: &Form,
        mode: Mode,
    ) -> Attempt<Quantity> {
        let (mut sum, visits) = (Quantity::integer(0u8), self.visits(links, passes, mode)?);
        for (link, visits) in links.iter().zip(visits.iter()) {
            let before = Form::constant(part.before(&link.totals).constant);
            let added =
                |&target: &usize| part.before(&links[target].totals).plus(&(-1).into(), &before);
            let payoffs: Vec<_> = link.targets.iter().map(added).collect();
            sum = sum.add(&self.mean(&link.pass, &payoffs, mode)?.mul(visits)?)?.shortened(mode);
        }
        Ok(sum)
    }

    fn visits(&self, links: &Arc<[Link]>, passes: u64, mode: Mode) -> Attempt<Rc<[Quantity]>> {
        let bits = match mode {
            Mode::Bits(bits) => Some(bits),
            _ => None,
        };
        let key = (links.as_ptr(), passes, bits, mode.is_exact());
        if let Some((_, visits)) = self.visits.borrow().as_ref().filter(|(known, _)| *known == key)
        {
            return Ok(Rc::clone(visits));
        }
        let visits: Rc<[_]> =
            rounds::visits(&*self.graph(links)?, passes, mode, self.budget)?.into();
        self.visits.replace(Some((key, Rc::clone(&visits))));
        Ok(visits)
    }

    fn graph(&self, links: &Arc<[Link]>) -> Attempt<Rc<Graph>> {
        if let Some(graph) = self.graphs.borrow().get(&links.as_ptr()) {
            return Ok(Rc::clone(graph));
        }
        let mut writer = GraphWriter::default();
        for link in links.iter() {
            let chances = arrivals::endings(&link.pass.graph, Mode::Exact, self.budget)?;
            let to = |(&target, chance): (&usize, Quantity)| Move {
                target,
                weight: chance.exact().into(),
                reward: Rational::ZERO,
            };
            writer.push_row(&link.targets.iter().zip(chances).map(to).collect::<Vec<_>>())?;
        }
        let graph = Rc::new(writer.finish(0));
        self.graphs.borrow_mut().insert(links.as_ptr(), Rc::clone(&graph));
        Ok(graph)
    }

    /// A total is independent of all else that happens in the chain, so its mean can stand for it.
    fn with_means(&self, chain: &CountingChain) -> Attempt<CountingChain> {
        let (mut chain, mut known) = (chain.clone(), HashMap::<Form, Scalar>::new());
        for form in chain.effects.iter_mut().flatten().filter(|form| form.has_totals()) {
            let terms = form
                .terms
                .split_off(form.terms.partition_point(|&(counter, _)| counter < Form::TOTALS));
            let totals = Form { constant: Scalar::ZERO, terms };
            if !known.contains_key(&totals) {
                known.insert(totals.clone(), self.mean_of_totals(&totals, Mode::Exact)?.scalar());
            }
            form.constant = &form.constant + &known[&totals];
        }
        Ok(chain)
    }

    /// It is known only for a sum over passes that are alike, and are no part of a larger game.
    pub fn variance(
        &self,
        chain: &CountingChain,
        payoffs: &[Form],
        mode: Mode,
    ) -> Attempt<Option<Quantity>> {
        let Some(whole) = self.whole(chain, payoffs) else {
            if chain.effects.iter().flatten().any(Form::has_totals) {
                return Ok(None);
            }
            return Counted::new(&mut chain.clone(), payoffs, self.budget)?.variance(mode);
        };
        let (mut sum, parts) = (Quantity::integer(0u8), self.trials.split(&whole));
        if parts.len() > 1 && self.trials.has_replay.load(Relaxed) {
            return Ok(None);
        }
        for (run, part) in parts {
            let Play::Alike(pass) = &run.play else { return Ok(None) };
            let Some(each) = self.variance(pass, &[part], mode)? else { return Ok(None) };
            sum = sum.add(&each.mul(&Quantity::integer(run.passes))?)?;
        }
        Ok(Some(sum))
    }
}
