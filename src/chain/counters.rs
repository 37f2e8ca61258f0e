//! Chains whose states carry *counters*: numbers that moves add to, and that never steer play.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::States;
use super::graph::Graph;
use crate::Rational;
use crate::number::Scalar;

/// A constant plus multiples of some counters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Form {
    pub constant: Scalar,
    /// By counter. No factor is 0.
    pub terms: Vec<(u32, Scalar)>,
}

impl Form {
    /// From this number up, a term is no counter of a state, but the total of some [`Trials`](super::trials::Trials).
    pub const TOTALS: u32 = 1 << 31;

    pub fn constant(constant: impl Into<Scalar>) -> Self {
        Self { constant: constant.into(), terms: Vec::new() }
    }

    pub fn counter(counter: u32) -> Self {
        Self { constant: Scalar::ZERO, terms: vec![(counter, Scalar::ONE)] }
    }

    /// Adds `factor` times `other`.
    #[must_use]
    pub fn plus(mut self, factor: &Scalar, other: &Self) -> Self {
        if *factor == Scalar::ONE {
            self.constant = &self.constant + &other.constant;
        } else {
            self.constant = &self.constant + &(factor * &other.constant);
        }
        for (counter, theirs) in &other.terms {
            match self.terms.binary_search_by_key(counter, |&(counter, _)| counter) {
                Ok(place) => self.terms[place].1 = &self.terms[place].1 + &(factor * theirs),
                Err(place) => self.terms.insert(place, (*counter, factor * theirs)),
            }
        }
        self.terms.retain(|(_, factor)| !factor.is_zero());
        self
    }

    pub fn scalars(&self) -> impl Iterator<Item = &Scalar> {
        self.terms.iter().map(|(_, factor)| factor).chain([&self.constant])
    }

    /// Its value, where it does not mention the symbol.
    pub fn at(&self, counters: &[Rational]) -> Rational {
        let number = |scalar: &Scalar| scalar.number().cloned().unwrap_or_default();
        self.terms.iter().fold(number(&self.constant), |sum, (counter, factor)| {
            &sum + &(&number(factor) * &counters[*counter as usize])
        })
    }

    /// The same number before a move, in the counters from which `effect` makes ours.
    pub fn before(&self, effect: &[Self]) -> Self {
        let start = Self::constant(self.constant.clone());
        self.terms.iter().fold(start, |sum, (counter, factor)| {
            match effect.get(*counter as usize) {
                Some(form) => sum.plus(factor, form),
                None => sum.plus(factor, &Self::counter(*counter)),
            }
        })
    }

    pub fn has_totals(&self) -> bool {
        self.terms.last().is_some_and(|&(last, _)| last >= Self::TOTALS)
    }
}

/// Who picks the move in a state where chance does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chooser {
    Maximizer,
    Minimizer,
}

impl Chooser {
    pub fn opponent(self) -> Self {
        if self == Self::Maximizer { Self::Minimizer } else { Self::Maximizer }
    }
}

/// Each state numbers its own counters from 0.
#[derive(Clone, Debug)]
pub(crate) struct CountingChain {
    pub graph: Graph,
    /// An *effect* gives each counter of a move's target as a form in those of its source.
    pub effects: Vec<Vec<Form>>,
    /// By the place of the move.
    pub effect_of: Vec<u32>,
    /// The counters at the start.
    pub initial: Vec<Form>,
    /// By place, the probabilities in rows that mention the symbol. The graph has weights of 1 there.
    pub formulas: BTreeMap<usize, Scalar>,
    /// By state, ascending. Such a state has a move for each option.
    pub choosers: Vec<(u32, Chooser)>,
}

impl CountingChain {
    pub fn effect(&self, place: usize) -> &[Form] {
        &self.effects[self.effect_of[place] as usize]
    }

    /// Where among the endings this one is.
    pub fn ending_place(&self, ending: usize) -> usize {
        self.graph.endings.partition_point(|&other| (other as usize) < ending)
    }

    /// The result as one form in the start's counters, if every play that ends gives the same.
    pub fn invariant(&self, payoffs: impl Fn(usize) -> Form) -> Option<Form> {
        let (graph, mut forms) = (&self.graph, vec![None::<Form>; self.graph.len()]);
        let backwards = &graph.reach().backwards;
        // The first round gives each state a form, and the second sees all moves that it had to skip.
        for state in backwards.iter().chain(backwards).map(|&state| state as usize) {
            let mut form =
                forms[state].take().or_else(|| graph.is_ending(state).then(|| payoffs(state)));
            for (place, target, _) in graph.row(state) {
                let onward = if target == state { form.as_ref() } else { forms[target].as_ref() };
                if let Some(before) = onward.map(|onward| onward.before(self.effect(place)))
                    && *form.get_or_insert_with(|| before.clone()) != before
                {
                    return None;
                }
            }
            forms[state] = form;
        }
        forms[graph.start].take()
    }

    /// By ending, what each of its counters keeps of the start's, where all plays agree on that.
    /// The `ignored` ones count as constants.
    pub fn kept(&self, ignored: &BTreeSet<u32>) -> Vec<Vec<Option<Form>>> {
        let (graph, mut maps) = (&self.graph, States::<Vec<Option<Form>>>::default());
        let (mut map_of, mut pending, mut known) =
            (vec![None; graph.len()], vec![graph.start], HashMap::default());
        map_of[graph.start] = Some(
            maps.insert_full(
                (0..self.initial.len() as u32)
                    .map(|counter| {
                        Some(if ignored.contains(&counter) {
                            Form::default()
                        } else {
                            Form::counter(counter)
                        })
                    })
                    .collect(),
            )
            .0,
        );
        while let Some(state) = pending.pop() {
            let before = map_of[state].expect("it was reached");
            for (place, target, _) in graph.row(state) {
                let mut map = *known.entry((self.effect_of[place], before)).or_insert_with(|| {
                    let after = |form: &Form| {
                        let mut terms =
                            form.terms.iter().filter(|&&(counter, _)| counter < Form::TOTALS);
                        terms.try_fold(Form::default(), |sum, (counter, factor)| {
                            Some(sum.plus(factor, maps[before][*counter as usize].as_ref()?))
                        })
                    };
                    let map = self.effect(place).iter().map(after).collect();
                    maps.insert_full(map).0
                });
                if let Some(old) = map_of[target].filter(|&old| old != map) {
                    let agreed = maps[old]
                        .iter()
                        .zip(&maps[map])
                        .map(|(old, new)| old.clone().filter(|_| old == new));
                    map = maps.insert_full(agreed.collect()).0;
                }
                pending.extend((map_of[target].replace(map) != Some(map)).then_some(target));
            }
        }
        let at = |&ending: &u32| map_of[ending as usize].map(|map| maps[map].clone());
        graph.endings.iter().map(|ending| at(ending).unwrap_or_default()).collect()
    }

    /// What a counter of the endings is in the start's, if every play gives the same.
    pub fn final_form(&self, counter: u32) -> Option<Form> {
        self.invariant(|_| Form::counter(counter))
    }

    /// Leaves each chooser only the move at its state's place in `chosen`.
    pub fn choose(&mut self, chosen: &[usize]) {
        let mut only = vec![None; self.graph.len()];
        self.choosers
            .drain(..)
            .for_each(|(state, _)| only[state as usize] = Some(chosen[state as usize]));
        let places = |state: usize| {
            only[state].map_or(self.graph.moves.pattern.entries(state), |place| place..place + 1)
        };
        self.effect_of =
            (0..self.graph.len()).flat_map(places).map(|place| self.effect_of[place]).collect();
        self.graph = self.graph.keeping(|state| only[state]);
    }

    pub fn probability(&self, state: usize, place: usize) -> Scalar {
        self.formulas.get(&place).cloned().unwrap_or_else(|| {
            let weight = self.graph.moves.weights.get(place);
            Rational::reduced(weight, self.graph.totals.get(state)).into()
        })
    }
}
