//! The questions about a number that a chain's endings make of its counters.
//!
//! Usually each counter reaches the result with one factor, whatever happens later. What a move adds
//! is then a plain reward; see [`steady()`]. If not, each counter has unknowns of its own; see [`moments`].

mod moments;
mod steady;
mod values;

use super::answer::Content;
use super::chain::{arrivals, totals};
use super::question::{Odds, Summary};
use super::{Plan, Plays, Question, Simulation, Total, Value, simulation};
use crate::chain::counters::{CountingChain, Form};
use crate::number::{Attempt, Halt, Mode, Quantity, Scalar};
use crate::{Budget, Error, Rational, Result};
pub(crate) use steady::steady;

/// Why a question about counters has no answer as it stands.
pub(crate) enum Obstacle {
    /// This counter of this state must be an ordinary variable.
    Counter(usize, u32),
    Refused(Error),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

pub(crate) struct Counted<'a> {
    chain: &'a CountingChain,
    /// By ending.
    payoffs: &'a [Form],
    /// If it is steady, the graph has its rewards, and this is the rest.
    offset: Option<Rational>,
    has_symbol: bool,
    budget: &'a Budget,
}

impl<'a> Counted<'a> {
    pub fn new(
        chain: &'a mut CountingChain,
        payoffs: &'a [Form],
        budget: &'a Budget,
    ) -> Result<Self> {
        let forms = || chain.effects.iter().flatten().chain(&chain.initial).chain(payoffs);
        let has_symbol = !chain.formulas.is_empty()
            || forms().flat_map(Form::scalars).any(|scalar| scalar.number().is_none());
        let offset = match (!has_symbol).then(|| steady(chain, payoffs, budget)) {
            Some(Ok(offset)) => Some(offset),
            Some(Err(Obstacle::Refused(error))) => return Err(error),
            _ => None,
        };
        Ok(Self { chain, payoffs, offset, has_symbol, budget })
    }

    /// All that `question` asks, and the mean of what is still to come from each of `states`.
    pub fn summary(
        &self,
        question: &Question,
        states: &[usize],
    ) -> Result<(Summary, Vec<Option<Value>>), Obstacle> {
        let plan = Plan { notation: &question.notation, budget: self.budget };
        let amplified = self.offset.is_none().then(|| self.amplified()).flatten();
        let diverges = |error| match (error, amplified) {
            (Error::Endless, Some((state, counter))) => Obstacle::Counter(state, counter),
            (error, _) => Obstacle::Refused(error),
        };
        if self.has_symbol && amplified.is_some() {
            // Whether the mean is finite could depend on the symbol.
            return Err(diverges(Error::Endless));
        }
        let mut means =
            plan.settle(|mode| plan.values_if_any(self.means(states, mode)?)).map_err(diverges)?;
        let mut summary = Summary { mean: means.remove(0), ..Summary::default() };
        if question.stats {
            let variance = |mode: Mode| {
                self.variance(mode)?.map(|variance| plan.with_root(variance)).transpose()
            };
            summary.spread = Some(plan.settle(variance).map_err(diverges)?.into());
            summary.ranks = self.ranks()?;
        }
        if let Some(count) = question.distribution {
            let least = self.least(count)?;
            summary.odds =
                Some(plan.settle(|mode| Odds::new(least.names(), least.chances(mode)?, plan))?);
        }
        summary.simulation = question.plays.map(|plays| self.simulate(plays)).transpose()?;
        Ok((summary, means))
    }

    /// That of the whole result comes first. [`Error::Endless`] if counters grow too fast to have one.
    pub fn means(&self, states: &[usize], mode: Mode) -> Attempt<Vec<Option<Quantity>>> {
        let graph = &self.chain.graph;
        let Some(offset) = &self.offset else {
            let moments = moments::solve(self.chain, self.payoffs, 1, states, mode, self.budget)?;
            let from = [graph.start].into_iter().chain(states.iter().copied());
            return Ok(from
                .zip(moments)
                .map(|(state, mean)| graph.reach().must_finish[state].then_some(mean))
                .collect());
        };
        let mut means = totals::means(
            graph,
            Total::Reward,
            &[&[graph.start], states].concat(),
            mode,
            self.budget,
        )?;
        if !offset.is_zero() {
            means[0] = means[0]
                .as_ref()
                .map(|mean| mean.add(&Quantity::Reduced(offset.clone().into())))
                .transpose()?;
        }
        Ok(means)
    }

    pub fn variance(&self, mode: Mode) -> Attempt<Option<Quantity>> {
        if self.offset.is_some() || !self.chain.graph.must_finish() {
            return totals::variance(&self.chain.graph, Total::Reward, mode, self.budget);
        }
        let moment = |order| {
            Ok::<_, Halt>(
                moments::solve(self.chain, self.payoffs, order, &[], mode, self.budget)?.remove(0),
            )
        };
        let mean = moment(1)?;
        moment(2)?.sub(&mean.mul(&mean)?).map(Some)
    }

    /// A counter that some move copies or scales.
    fn amplified(&self) -> Option<(usize, u32)> {
        let in_effect = |effect: &Vec<Form>| {
            let terms = || effect.iter().flat_map(|form| &form.terms);
            let grows = |(counter, factor): &&(u32, Scalar)| {
                factor * factor != Scalar::ONE
                    || terms().filter(|(other, _)| other == counter).count() > 1
            };
            terms().find(grows).map(|&(counter, _)| counter)
        };
        let (found, graph): (Vec<_>, _) =
            (self.chain.effects.iter().map(in_effect).collect(), &self.chain.graph);
        let moves = |state| graph.row(state).filter(|&(_, target, _)| !graph.is_ending(target));
        (0..graph.len()).find_map(|state| {
            moves(state)
                .find_map(|(place, ..)| Some((state, found[self.chain.effect_of[place] as usize]?)))
        })
    }

    fn simulate(&self, plays: Plays) -> Result<Simulation> {
        let (chain, graph, budget) = (self.chain, &self.chain.graph, self.budget);
        let steps = simulation::rough(budget, |mode| {
            Ok(totals::means(graph, Total::Steps, &[graph.start], mode, budget)?.remove(0))
        })?;
        plays.foresee(&steps, budget)?;
        let odds: Vec<_> = (0..graph.len())
            .map(|state| simulation::Odds::new(graph.moves.row(state).map(|(_, weight)| weight)))
            .collect();
        plays.run(
            &simulation::rough(budget, |mode| Ok(self.means(&[], mode)?.remove(0)))?,
            budget,
            |random, pace| {
                let (mut state, mut next) = (graph.start, Vec::new());
                let mut counters: Vec<_> = chain.initial.iter().map(|form| form.at(&[])).collect();
                while !graph.is_ending(state) {
                    let place = graph.moves.pattern.entries(state).start + odds[state].draw(random);
                    next.extend(chain.effect(place).iter().map(|form| form.at(&counters)));
                    counters.clear();
                    (state, counters, next) = (graph.target(place), next, counters);
                    pace.spend(50)?;
                }
                Ok(self.payoff(state).at(&counters))
            },
        )
    }

    fn payoff(&self, ending: usize) -> &Form {
        &self.payoffs[self.chain.ending_place(ending)]
    }
}

/// The probability of ending in each of some sets of endings, which together are all.
pub(crate) fn chances(
    chain: &CountingChain,
    classes: &[&[u32]],
    mode: Mode,
    budget: &Budget,
) -> Attempt<Vec<Quantity>> {
    if chain.formulas.is_empty() || (classes.len() == 1 && chain.graph.must_finish()) {
        return arrivals::arrivals(&chain.graph, classes, mode, budget);
    }
    classes
        .iter()
        .map(|class| Ok(chances_from(chain, class, &[], mode, budget)?.remove(0)))
        .collect()
}

/// That of one set, from the start and then from each of `states`.
fn chances_from(
    chain: &CountingChain,
    class: &[u32],
    states: &[usize],
    mode: Mode,
    budget: &Budget,
) -> Attempt<Vec<Quantity>> {
    let payoffs: Vec<_> = chain
        .graph
        .endings
        .iter()
        .map(|ending| Form::constant(u8::from(class.binary_search(ending).is_ok())))
        .collect();
    moments::solve(chain, &payoffs, 1, states, mode, budget)
}

/// The probability of each outcome, given its endings. `states` are those to list.
pub(crate) fn outcomes(
    chain: &CountingChain,
    outcomes: Vec<(String, Vec<u32>)>,
    states: Option<&[usize]>,
    plan: Plan,
) -> Result<Content> {
    let classes: Vec<_> = outcomes.iter().map(|(_, endings)| &endings[..]).collect();
    let chances =
        plan.settle(|mode| plan.values(self::chances(chain, &classes, mode, plan.budget)?))?;
    let from_each = |states: &[usize], mode: Mode| -> Attempt<_> {
        let mut rows = vec![Vec::new(); states.len()];
        for class in &classes {
            let column =
                plan.values(chances_from(chain, class, states, mode, plan.budget)?.split_off(1))?;
            rows.iter_mut().zip(column).for_each(|(row, chance)| row.push(chance));
        }
        Ok(rows)
    };
    let from_each = states.map(|states| plan.settle(|mode| from_each(states, mode))).transpose()?;
    Ok(Content::Outcomes {
        names: outcomes.into_iter().map(|(name, _)| name).collect(),
        chances,
        from_each,
    })
}
