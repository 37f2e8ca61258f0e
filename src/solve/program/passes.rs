//! A program's chain with one step for each pass of its loop, and the draws inside that added up.

use std::collections::HashMap;

use crate::chain::States;
use crate::chain::counters::CountingChain;
use crate::linear::equations::{Equations, Row};
use crate::model::python::explore::{Described, Explored, Payoff, Query};
use crate::number::Scalar;
use crate::solve::study::{Alternative, Outline, by_values};
use crate::{Budget, Result};

/// Of a large model with choices, so many are shown.
const SHOWN_CHOICES: usize = 8;

pub(super) struct Passes<'a> {
    chain: &'a CountingChain,
    /// By state, whether a step starts or ends there.
    pub is_kept: Vec<bool>,
    is_head: Vec<bool>,
    /// For each ending, the first that differs from it only in counters.
    alike: HashMap<usize, usize>,
    /// By result, whether it is such a counter.
    is_counted: Vec<bool>,
}

impl<'a> Passes<'a> {
    pub fn new(explored: &'a Explored) -> Result<Self> {
        let (chain, graph, is_head) = (&explored.chain, &explored.chain.graph, explored.heads()?);
        // With no loop, a cycle comes from a recursion, whose calls are the steps.
        let keeps_all = !is_head.contains(&true) && graph.longest_path(None).is_none();
        let mut is_kept: Vec<_> = is_head.iter().map(|&is_head| is_head || keeps_all).collect();
        let traps = graph
            .closed_classes()
            .into_iter()
            .filter(|class| !class.iter().any(|&state| is_kept[state as usize]));
        let traps: Vec<_> = traps.map(|class| class[0]).collect();
        for state in
            chain.choosers.iter().map(|&(state, _)| state).chain(traps).chain([graph.start as u32])
        {
            is_kept[state as usize] = true;
        }
        let (mut keys, mut is_counted) = (vec![Vec::new(); graph.endings.len()], Vec::new());
        for Query { payoff, .. } in &explored.queries {
            is_counted.push(matches!(payoff, Payoff::Number(forms) if forms.iter().any(|form| !form.terms.is_empty())));
            match payoff {
                _ if is_counted.last() == Some(&true) => {}
                Payoff::Number(forms) => keys
                    .iter_mut()
                    .zip(forms)
                    .for_each(|(key, form)| key.push(form.constant.clone())),
                Payoff::Outcomes(outcomes) => {
                    for (outcome, (_, endings)) in (0u64..).zip(outcomes) {
                        endings.iter().for_each(|&ending| {
                            keys[chain.ending_place(ending as usize)].push(outcome.into())
                        });
                    }
                }
            }
        }
        let mut firsts = HashMap::new();
        let first = |(&ending, key): (&u32, _)| {
            (ending as usize, *firsts.entry(key).or_insert(ending as usize))
        };
        Ok(Self {
            chain,
            is_kept,
            is_head,
            alike: graph.endings.iter().zip(keys).map(first).collect(),
            is_counted,
        })
    }

    /// From these first moves on, each with its probability, up to the next state that is kept.
    fn step(&self, first: Vec<(usize, Scalar)>, budget: &Budget) -> Result<Alternative> {
        let (graph, mut inner, mut visits) =
            (&self.chain.graph, States::<usize>::default(), Equations::default());
        let mut enter = |inner: &mut States<usize>, place: usize, add: &dyn Fn(&mut Row)| {
            if !self.is_kept[graph.target(place)] {
                let index = inner.insert_full(graph.target(place)).0;
                visits.rows.resize(inner.len(), Row::default());
                add(&mut visits.rows[index]);
            }
        };
        first.iter().for_each(|(place, chance)| {
            enter(&mut inner, *place, &|row| row.constant = &row.constant + chance)
        });
        let mut done = 0;
        while let Some(&state) = inner.get_index(done) {
            for (place, ..) in graph.row(state) {
                enter(&mut inner, place, &|row| {
                    row.terms.push((done as u32, self.chain.probability(state, place)))
                });
            }
            done += 1;
        }
        let mut flow = first;
        for (&state, visits) in
            inner.iter().zip(visits.eliminate(true, budget)?.unwrap_or_default())
        {
            flow.extend(
                graph
                    .row(state)
                    .map(|(place, ..)| (place, &visits * &self.chain.probability(state, place))),
            );
        }
        let target =
            |place| self.alike.get(&graph.target(place)).copied().unwrap_or(graph.target(place));
        let moves = flow.iter().map(|(place, times)| (target(*place), times.clone()));
        Ok(Alternative {
            name: String::new(),
            moves: moves.filter(|&(target, _)| self.is_kept[target]).collect(),
            flow,
        })
    }

    pub fn outline(&self, explored: &Explored, budget: &Budget) -> Result<Outline> {
        let (chain, graph) = (self.chain, &self.chain.graph);
        let options = |state: usize| {
            let places = graph.moves.pattern.entries(state);
            if chain.choosers.binary_search_by_key(&(state as u32), |&(own, _)| own).is_err() {
                return Ok(vec![self.step(
                    places.map(|place| (place, chain.probability(state, place))).collect(),
                    budget,
                )?]);
            }
            let mut names = Vec::new();
            explored.choices([state].into_iter(), |_, choice| names = choice.options)?;
            places
                .zip(names)
                .map(|(place, name)| {
                    Ok(Alternative { name, ..self.step(vec![(place, Scalar::ONE)], budget)? })
                })
                .collect()
        };
        let kept = || (0..graph.len()).filter(|&state| self.is_kept[state]);
        let playing = || kept().filter(|&state| !graph.is_ending(state));
        let choosing = chain
            .choosers
            .iter()
            .map(|&(state, _)| state as usize)
            .filter(|&state| graph.targets(state).len() > 1);
        let telling: Vec<_> = choosing
            .take(SHOWN_CHOICES)
            .chain(playing().nth(1))
            .chain(playing().next_back())
            .collect();
        let endings = self.alike.iter().filter(|(ending, first)| ending == first).count();
        let sizes = [playing().count() + endings, endings];
        let mut outline = Outline::explore(
            graph.start,
            sizes,
            &telling,
            |state| graph.is_ending(state),
            options,
        )?;

        // Before the first pass there is only the start.
        let is_named =
            |state: usize| !graph.is_ending(state) && (state != graph.start || self.is_head[state]);
        let named: Vec<_> = outline
            .states
            .iter()
            .map(|state| state.origin)
            .filter(|&state| is_named(state))
            .collect();
        let Described { names, fields, is_one_line } = explored.describe(&named);
        let is_distinct = |(_, names): &(_, Vec<String>)| {
            is_one_line && names.iter().collect::<States<_>>().len() == names.len()
        };
        let (variables, names) = by_values(&fields, outline.is_whole())
            .filter(is_distinct)
            .unwrap_or((Vec::new(), names));
        let mut names: HashMap<_, _> = named.into_iter().zip(names).collect();
        let name = |state: usize| match names.remove(&state) {
            None if graph.is_ending(state) => match explored.returned(state, &self.is_counted) {
                nothing if nothing.is_empty() => "end".to_owned(),
                truth if ["True", "False"].contains(&&*truth) => truth,
                result => format!("return {result}"),
            },
            name => name.unwrap_or_else(|| "start".to_owned()),
        };
        let names = outline.states.iter().map(|state| state.origin).map(name).collect();
        outline.variables = variables;
        Ok(outline.named(names, |state| state.depth))
    }
}
