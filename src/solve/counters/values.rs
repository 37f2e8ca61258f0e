//! The least values of a result, their probabilities, and its quantiles.

use std::collections::BTreeMap;

use super::Counted;
use crate::chain::counters::{CountingChain, Form};
use crate::number::{Attempt, Digits, Halt, Mode, Quantity};
use crate::solve::chain::rewards::LeastRewards;
use crate::solve::chain::rounds::Chances;
use crate::solve::chain::{arrivals, quantiles};
use crate::solve::question::{Rank, Ranks, levels};
use crate::solve::{Notation, Plan};
use crate::{Budget, Chain, Error, Rational, Result};

/// Quantiles are sought among so many values that this many moves are paired with them.
const MOST_PAIRED_MOVES: u64 = 6_000_000;

/// A state and its counters, each at most a cap, or a final value. That is `None` if the cap was met.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Pair {
    Playing(usize, Vec<Rational>),
    Ended(Option<Rational>),
}

pub(crate) struct Least<'a> {
    values: Vec<Rational>,
    source: Source<'a>,
    budget: &'a Budget,
}

/// The classes are those of the endings with each value, and then all the rest.
enum Source<'a> {
    Endings(&'a CountingChain, Vec<Vec<u32>>),
    Rewards(LeastRewards),
    Pairs(Chain<Pair>, Vec<Vec<u32>>),
}

impl Least<'_> {
    pub fn names(&self) -> &[Rational] {
        &self.values
    }

    pub fn chances(&self, mode: Mode) -> Attempt<Chances> {
        fn slices(classes: &[Vec<u32>]) -> Vec<&[u32]> {
            classes.iter().map(Vec::as_slice).collect()
        }
        let mut each = match &self.source {
            Source::Rewards(least) => return least.chances(mode, self.budget),
            Source::Endings(chain, classes) => {
                super::chances(chain, &slices(classes), mode, self.budget)
            }
            Source::Pairs(pairs, classes) => {
                arrivals::arrivals(&pairs.graph, &slices(classes), mode, self.budget)
            }
        }?;
        let tail = each.pop().expect("the rest is a class");
        Chances::adding_up(each, tail)
    }
}

/// The `count` least values, and their classes.
fn classify(
    endings: impl Iterator<Item = (u32, Option<Rational>)>,
    count: u64,
) -> (Vec<Rational>, Vec<Vec<u32>>) {
    let (mut by_value, mut rest) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    endings.for_each(|(ending, value)| {
        value.map_or(&mut rest, |value| by_value.entry(value).or_default()).push(ending)
    });
    let (mut values, mut classes): (Vec<_>, Vec<_>) = by_value.into_iter().unzip();
    values.truncate(count.try_into().unwrap_or(usize::MAX));
    rest.extend(classes.drain(values.len()..).flatten());
    rest.sort_unstable();
    classes.push(rest);
    (values, classes)
}

impl<'a> Counted<'a> {
    /// If no counter and no symbol is in them.
    fn constants(&self) -> Option<Vec<&Rational>> {
        self.payoffs
            .iter()
            .map(|payoff| payoff.constant.number().filter(|_| payoff.terms.is_empty()))
            .collect()
    }

    pub fn least(&self, count: u64) -> Result<Least<'a>> {
        let (chain, budget) = (self.chain, self.budget);
        let (values, source) = match (self.constants(), &self.offset) {
            (Some(constants), _) => {
                let (values, classes) = classify(
                    chain
                        .graph
                        .endings
                        .iter()
                        .copied()
                        .zip(constants.into_iter().cloned().map(Some)),
                    count,
                );
                (values, Source::Endings(chain, classes))
            }
            _ if self.has_symbol => {
                return Err(Error::Conflict(
                    "with a symbol, there is no distribution for a result that has counters or the symbol in it",
                ));
            }
            (_, Some(offset)) => {
                let least = LeastRewards::new(&chain.graph, count, budget)?;
                (least.values.iter().map(|value| value + offset).collect(), Source::Rewards(least))
            }
            _ => self.by_pairs(count)?,
        };
        Ok(Least { values, source, budget })
    }

    /// If counters never shrink, one that has met the cap stays there or starts afresh, and any result
    /// below what the cap makes is exact. The cap is doubled until there are enough of those.
    fn by_pairs(&self, count: u64) -> Result<(Vec<Rational>, Source<'a>)> {
        let (chain, graph) = (self.chain, &self.chain.graph);
        let factors = |form: &'a Form| form.terms.iter().filter_map(|(_, factor)| factor.number());
        let never_shrinks = |form: &'a Form| {
            !form.constant.number().is_some_and(Rational::is_negative)
                && factors(form).all(|factor| *factor >= Rational::ONE)
        };
        let is_monotone = chain.effects.iter().flatten().chain(&chain.initial).all(never_shrinks)
            && !self.payoffs.iter().flat_map(factors).any(Rational::is_negative);
        let mut cap = is_monotone.then(|| Rational::from(count));
        loop {
            let at_cap = |payoff: &'a Form| {
                factors(payoff).min().zip(cap.as_ref()).map(|(factor, cap)| {
                    &(factor * cap) + payoff.constant.number().unwrap_or(&Rational::ZERO)
                })
            };
            let limit = self.payoffs.iter().filter_map(at_cap).min();
            let pair = |state: usize, effect: &[Form], before: &[Rational]| {
                let capped = |form: &Form| cap.iter().cloned().fold(form.at(before), Rational::min);
                let counters: Vec<_> = effect.iter().map(capped).collect();
                match graph.is_ending(state).then(|| self.payoff(state).at(&counters)) {
                    Some(value) => Pair::Ended(
                        Some(value)
                            .filter(|value| limit.as_ref().is_none_or(|limit| value < limit)),
                    ),
                    None => Pair::Playing(
                        state,
                        if graph.reach().can_finish[state] {
                            counters
                        } else {
                            vec![Rational::ZERO; counters.len()]
                        },
                    ),
                }
            };
            let pairs = Chain::explore(
                pair(graph.start, &chain.initial, &[]),
                self.budget,
                |from, moves| {
                    if let Pair::Playing(state, counters) = from {
                        graph.row(*state).for_each(|(place, target, weight)| {
                            moves.to(
                                pair(target, chain.effect(place), counters),
                                Rational::whole(weight),
                            )
                        });
                    }
                },
            )?;
            let value = |&ending: &u32| {
                (
                    ending,
                    if let Pair::Ended(value) = pairs.state(ending as usize) {
                        value.clone()
                    } else {
                        None
                    },
                )
            };
            let (values, classes) = classify(pairs.graph.endings.iter().map(value), count);
            if values.len() as u64 == count || classes[values.len()].is_empty() {
                return Ok((values, Source::Pairs(pairs, classes)));
            }
            cap = cap.map(|cap| &cap + &cap);
        }
    }

    /// Unless it has the symbol, or may have no least value.
    pub(super) fn ranks(&self) -> Result<Option<Ranks>> {
        let (graph, budget) = (&self.chain.graph, self.budget);
        let is_steps = graph.rewards.as_ref().is_some_and(|rewards| {
            rewards.denom.is_one() && rewards.gains.iter().all(|gain| gain.is_one())
        });
        let shrinks = self
            .chain
            .effects
            .iter()
            .flatten()
            .chain(self.payoffs)
            .flat_map(Form::scalars)
            .any(|scalar| scalar.number().is_some_and(Rational::is_negative));
        match &self.offset {
            _ if self.has_symbol => return Ok(None),
            None if shrinks && graph.longest_path(None).is_none() => return Ok(None),
            Some(offset) if is_steps => {
                return Ok(Some(Ranks::of_lengths(
                    graph.shortest_play(),
                    quantiles::quantiles(graph, &levels(), 0, budget)?,
                    offset,
                )));
            }
            _ => {}
        }
        let most = if self.constants().is_some() {
            u64::MAX
        } else {
            (MOST_PAIRED_MOVES / graph.moves.len().max(1) as u64).clamp(1, 1 << 16)
        };
        let mut count = if most == u64::MAX { most } else { most.min(32) };
        loop {
            let least = match self.least(count) {
                Err(Error::Conflict(_)) => return Ok(None),
                found => found?,
            };
            let quantiles = Plan { notation: &Notation::only_decimal(Digits::default()), budget }
                .settle(|mode| least.quantiles(mode))?;
            if count == most
                || !quantiles.iter().any(|quantile| matches!(quantile, Some(Rank::MoreThan(_))))
            {
                return Ok(Some(Ranks { least: least.values.first().cloned(), quantiles }));
            }
            count = most.min(3 * count);
        }
    }
}

impl Least<'_> {
    fn quantiles(&self, mode: Mode) -> Attempt<Vec<Option<Rank>>> {
        let Chances { cumulative, tail, .. } = self.chances(mode)?;
        let finish = cumulative.last().map_or(Ok(tail.clone()), |listed| listed.add(&tail))?;
        let quantile = |level| {
            let level = Quantity::Fraction(level);
            let reaches = |chance: &Quantity| {
                Ok::<_, Halt>(chance.sub(&level)?.sign().ok_or(Halt::Unsettled)?.is_ge())
            };
            let (mut low, mut high) = (0, cumulative.len());
            while low < high {
                let middle = low.midpoint(high);
                if reaches(&cumulative[middle])? { high = middle } else { low = middle + 1 }
            }
            Ok(match self.values.get(low) {
                Some(value) => Some(Rank::At(value.clone())),
                None => reaches(&finish)?
                    .then(|| self.values.last().cloned().map(Rank::MoreThan))
                    .flatten(),
            })
        };
        levels().into_iter().map(quantile).collect()
    }
}
