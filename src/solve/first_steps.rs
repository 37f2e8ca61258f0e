//! A result's first-step equations as people write them down for a float solver: one for each state, in
//! the order of a breadth-first search, with nothing merged or left out.

use std::collections::BTreeMap;

use crate::chain::States;
use crate::chain::counters::Chooser;
use crate::chain::graph::Graph;
use crate::{Budget, Rational, Result};

/// All results of a model have at most so many terms together.
const MOST_TERMS: usize = 3_000_000;

/// x = constant + Σ probability·x.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Equation<T> {
    /// Ascending.
    pub terms: Vec<(u32, T)>,
    pub constant: T,
    /// The probability of a state whose value is known.
    pub leaving: T,
}

#[derive(Clone, PartialEq)]
pub(crate) struct FirstSteps<T = Rational> {
    /// Who picks among a state's equations, if it has several. The first state is the start.
    pub states: Vec<(Option<Chooser>, Vec<Equation<T>>)>,
    /// What the result has beyond the value of the start.
    pub offset: T,
}

/// By the name of the result. Those with too many terms are `None`.
pub(crate) type Systems = Vec<(String, Option<FirstSteps>)>;

pub(super) struct Move {
    /// `None` for a state whose value is known, and counted in the reward.
    pub target: Option<usize>,
    pub chance: Rational,
    pub reward: Rational,
}

/// Writes the equations of one of so many `results`.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    pub results: usize,
    pub budget: &'a Budget,
}

/// What a result is called that is the probability of one outcome.
pub(crate) fn outcome_name(result: &str, outcome: &str) -> String {
    format!("{result}: {outcome}")
}

impl Writer<'_> {
    pub fn explore(
        self,
        start: usize,
        options: impl Fn(usize) -> Result<(Option<Chooser>, Vec<Vec<Move>>)>,
    ) -> Result<Option<FirstSteps>> {
        let (mut found, mut states, mut size) = (States::from_iter([start]), Vec::new(), 0);
        while let Some(&state) = found.get_index(states.len()) {
            let (chooser, options) = options(state)?;
            size += options.iter().map(Vec::len).sum::<usize>();
            if size > MOST_TERMS / self.results {
                return Ok(None);
            }
            let equation = |moves: Vec<Move>| {
                let (mut terms, mut equation) = (BTreeMap::new(), Equation::<Rational>::default());
                for Move { target, chance, reward } in moves {
                    equation.constant = &equation.constant + &(&chance * &reward);
                    let sum = target.map_or(&mut equation.leaving, |target| {
                        terms.entry(found.insert_full(target).0 as u32).or_default()
                    });
                    *sum = &*sum + &chance;
                }
                Equation { terms: terms.into_iter().collect(), ..equation }
            };
            states.push((chooser, options.into_iter().map(equation).collect()));
            self.budget.check()?;
        }
        Ok(Some(FirstSteps { states, offset: Rational::ZERO }))
    }

    pub fn steps(self, graph: &Graph) -> Result<Option<FirstSteps>> {
        self.of_graph(graph, &[], |state| !graph.is_ending(state), |_| Rational::ONE)
    }

    pub fn reward(self, graph: &Graph, choosers: &[(u32, Chooser)]) -> Result<Option<FirstSteps>> {
        let reward =
            |place| graph.rewards.as_ref().map_or(Rational::ZERO, |rewards| rewards.at(place));
        self.of_graph(graph, choosers, |state| !graph.is_ending(state), reward)
    }

    pub fn arrival(self, graph: &Graph, endings: &[u32]) -> Result<Option<FirstSteps>> {
        let hopeful = graph.moves.pattern.reversed().reachable(endings.to_vec());
        let arrives = |target: usize| hopeful[target] && graph.is_ending(target);
        self.of_graph(
            graph,
            &[],
            |state| hopeful[state] && !graph.is_ending(state),
            |place| u8::from(arrives(graph.target(place))).into(),
        )
    }

    /// A start that is not open has no equations.
    fn of_graph(
        self,
        graph: &Graph,
        choosers: &[(u32, Chooser)],
        is_open: impl Fn(usize) -> bool,
        reward: impl Fn(usize) -> Rational,
    ) -> Result<Option<FirstSteps>> {
        if !is_open(graph.start) {
            return Ok(Some(FirstSteps { states: Vec::new(), offset: Rational::ZERO }));
        }
        let choosers: BTreeMap<_, _> = choosers.iter().copied().collect();
        let row = |state: usize| {
            graph.row(state).map(move |(place, target, weight)| {
                (place, target, Rational::reduced(weight, graph.totals.get(state)))
            })
        };
        let moves = |(place, target, chance)| {
            let (mut pending, mut moves): (Vec<(usize, Rational)>, _) =
                (vec![(target, chance)], Vec::new());
            while let Some((target, chance)) = pending.pop() {
                if graph.is_fan(target) {
                    pending.extend(
                        row(target)
                            .map(|(_, onward, share)| (onward, &chance * &share))
                            .collect::<Vec<_>>()
                            .into_iter()
                            .rev(),
                    );
                } else {
                    moves.push(Move {
                        target: is_open(target).then_some(target),
                        chance,
                        reward: reward(place),
                    });
                }
            }
            moves
        };
        self.explore(graph.start, |state| {
            Ok(match choosers.get(&(state as u32)) {
                None => (None, vec![row(state).flat_map(moves).collect()]),
                Some(&chooser) => (
                    Some(chooser),
                    row(state)
                        .map(|(place, target, _)| moves((place, target, Rational::ONE)))
                        .collect(),
                ),
            })
        })
    }
}

impl<T> FirstSteps<T> {
    pub fn map<U>(&self, mut each: impl FnMut(&T) -> U) -> FirstSteps<U> {
        let mut equation = |Equation { terms, constant, leaving }: &Equation<T>| Equation {
            terms: terms.iter().map(|(state, chance)| (*state, each(chance))).collect(),
            constant: each(constant),
            leaving: each(leaving),
        };
        let states = self
            .states
            .iter()
            .map(|(chooser, options)| (*chooser, options.iter().map(&mut equation).collect()))
            .collect();
        FirstSteps { states, offset: each(&self.offset) }
    }

    pub fn has_choices(&self) -> bool {
        self.states.iter().any(|(_, options)| options.len() > 1)
    }

    /// The first of each state.
    pub fn equations(&self) -> impl Iterator<Item = &Equation<T>> {
        self.states.iter().map(|(_, options)| &options[0])
    }
}
