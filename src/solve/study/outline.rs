//! The states of a model that a person would name, and one step from each.

use std::collections::BTreeMap;

use crate::chain::States;
use crate::chain::graph::{Graph, GraphWriter, Move};
use crate::error::join;
use crate::linear::components::Components;
use crate::linear::sparse::Pattern;
use crate::number::Scalar;
use crate::{Rational, Result};

/// Of a model with more states in play, only a few telling ones are written out.
const MOST_PLAYING: usize = 40;

pub(crate) struct Outline {
    /// Those that are written out, and those that they lead to.
    pub states: Vec<State>,
    pub start: usize,
    /// The number of all states, and of the endings among them.
    pub size: usize,
    pub endings: usize,
    /// The variables whose values name a state, if it is named so.
    pub variables: Vec<String>,
}

pub(crate) struct State {
    pub name: String,
    /// Its number in the model.
    pub origin: usize,
    /// Its place in a search from the start.
    pub depth: usize,
    pub is_ending: bool,
    /// There is one unless somebody chooses, and none unless it is written out.
    pub options: Vec<Alternative>,
}

#[derive(Default)]
pub(crate) struct Alternative {
    pub name: String,
    /// Each target once, with its probability.
    pub moves: Vec<(usize, Scalar)>,
    /// The model's own moves that it is made of, each with how often it is taken on average.
    pub flow: Vec<(usize, Scalar)>,
}

impl Alternative {
    pub fn reward(&self, of_move: impl Fn(usize) -> Scalar) -> Scalar {
        self.flow
            .iter()
            .fold(Scalar::ZERO, |sum, (place, times)| &sum + &(times * &of_move(*place)))
    }
}

impl Outline {
    /// `options` gives those of a state, with the model's numbers for their targets. Of a large model,
    /// it is asked only about the start and the `telling` states.
    pub fn explore(
        start: usize,
        [size, endings]: [usize; 2],
        telling: &[usize],
        is_ending: impl Fn(usize) -> bool,
        mut options: impl FnMut(usize) -> Result<Vec<Alternative>>,
    ) -> Result<Self> {
        let is_small = size - endings <= MOST_PLAYING;
        let mut found = States::from_iter([start]);
        found.extend(telling.iter().filter(|_| !is_small));
        let (written, mut states) = (if is_small { usize::MAX } else { found.len() }, Vec::new());
        while let Some(&origin) = found.get_index(states.len()) {
            let (depth, is_ending) = (states.len(), is_ending(origin));
            let mut options =
                if depth < written && !is_ending { options(origin)? } else { Vec::new() };
            for (target, _) in options.iter_mut().flat_map(|option| &mut option.moves) {
                *target = found.insert_full(*target).0;
            }
            states.push(State { name: String::new(), origin, depth, is_ending, options });
        }
        Ok(Self { states, start: 0, size, endings, variables: Vec::new() })
    }

    /// Sorts the states by their names if those are numbers, and otherwise by `rank`.
    pub fn named(mut self, names: Vec<String>, rank: fn(&State) -> usize) -> Self {
        self.states.iter_mut().zip(names).for_each(|(state, name)| state.name = name);
        let numbers = |state: &State| {
            state
                .name
                .split(',')
                .map(|part| part.parse::<Rational>().ok())
                .collect::<Option<Vec<_>>>()
        };
        let all_numbered = self.states.iter().all(|state| numbers(state).is_some());
        let are_numbered =
            self.states[1..].iter().all(|state| state.is_ending || numbers(state).is_some());
        self.states.sort_by_cached_key(|state| {
            let numbers = numbers(state).filter(|_| are_numbered || state.is_ending);
            (state.is_ending && !all_numbered, numbers, rank(state))
        });
        let mut places = vec![0; self.states.len()];
        self.states.iter().enumerate().for_each(|(place, state)| places[state.depth] = place);
        for option in self.states.iter_mut().flat_map(|state| &mut state.options) {
            let mut merged = BTreeMap::<_, Scalar>::new();
            for (target, chance) in option.moves.drain(..) {
                let sum = merged.entry(places[target]).or_default();
                *sum = &*sum + &chance;
            }
            option.moves = merged.into_iter().collect();
        }
        Self { start: places[0], ..self }
    }

    pub fn is_whole(&self) -> bool {
        self.states.iter().all(|state| state.is_ending || !state.options.is_empty())
    }

    pub fn has_choices(&self) -> bool {
        self.states.iter().any(|state| state.options.len() > 1)
    }

    /// Those of its first option.
    pub fn moves(&self, state: usize) -> &[(usize, Scalar)] {
        self.states[state].options.first().map_or(&[], |option| &option.moves)
    }

    fn pattern(&self) -> Pattern {
        let mut pattern = Pattern::default();
        for state in &self.states {
            state
                .options
                .iter()
                .flat_map(|option| &option.moves)
                .for_each(|&(target, _)| pattern.push(target));
            pattern.end_row();
        }
        pattern
    }

    /// By state, whether play from it can come to one of these.
    pub fn leading_to(&self, targets: &[usize]) -> Vec<bool> {
        self.pattern().reversed().reachable(targets.iter().map(|&target| target as u32).collect())
    }

    /// The sets of states that play never leaves. There are none to be seen in a part of a model.
    pub fn closed_classes(&self) -> Vec<Vec<usize>> {
        let (pattern, mut classes) = (self.pattern(), Vec::new());
        for members in
            Components::new(&pattern).iter().filter(|_| self.is_whole() && !self.has_choices())
        {
            if members
                .iter()
                .flat_map(|&member| pattern.row(member as usize))
                .all(|target| members.contains(target))
            {
                classes.push(Vec::from_iter(members.iter().map(|&member| member as usize)));
            }
        }
        classes.iter_mut().for_each(|class| class.sort_unstable());
        classes.sort();
        classes
    }

    /// As a chain, where each state has the option that it is given, or else ends play. It is none with the symbol.
    pub fn graph(&self, option: impl Fn(usize) -> Option<usize>) -> Option<Graph> {
        let mut writer = GraphWriter::default();
        for (place, state) in self.states.iter().enumerate() {
            let moves = option(place)
                .and_then(|option| state.options.get(option))
                .into_iter()
                .flat_map(|option| &option.moves);
            let to = |(target, chance): &(usize, Scalar)| {
                Some(Move {
                    target: *target,
                    weight: chance.number()?.clone(),
                    reward: Rational::ZERO,
                })
            };
            writer.push_row(&moves.map(to).collect::<Option<Vec<_>>>()?).ok()?;
        }
        Some(writer.finish(self.start))
    }
}

/// For states that all have the same variables: those, and each state's values alone. Where these
/// states are `all` that there are, a variable that never changes is left out.
pub(crate) fn by_values(
    states: &[Vec<(String, String)>],
    all: bool,
) -> Option<(Vec<String>, Vec<String>)> {
    let first = states.first()?;
    let is_alike = |state: &Vec<(String, String)>| {
        state.iter().map(|(name, _)| name).eq(first.iter().map(|(name, _)| name))
    };
    states.iter().all(is_alike).then_some(())?;
    let varies = |&place: &usize| !all || states.iter().any(|state| state[place] != first[place]);
    let shown =
        Some(Vec::from_iter((0..first.len()).filter(varies))).filter(|shown| !shown.is_empty())?;
    let name =
        |state: &Vec<(String, String)>| join(shown.iter().map(|&place| &state[place].1), ",");
    Some((
        shown.iter().map(|&place| first[place].0.clone()).collect(),
        states.iter().map(name).collect(),
    ))
}
