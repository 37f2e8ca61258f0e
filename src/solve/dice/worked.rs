//! All the numbers in the derivation of a dice game.

use std::collections::{BTreeMap, HashMap, VecDeque};

use num_bigint::BigUint;

use super::analysis::DiceAnalysis;
use crate::number::Scalar;
use crate::solve::study::{Alternative, Meaning, Outline, Problem, Sketch, Study};
use crate::solve::walk::{Walk, symbolic};
use crate::solve::{Expectation, Method, Step, Symbolic};
use crate::{Budget, Game, Result};

/// Formulas are found for games with at most this many moves between resets.
const SYMBOLIC_MOVES: u64 = 8;

pub(crate) struct Worked {
    pub walk: Option<Walk>,
    pub steps: Vec<Step>,
    pub expectation: Expectation,
    pub symbolic: Option<Symbolic>,
    /// Its one problem is the mean, or for a game that may never end, the chance of finishing.
    pub study: Study,
    /// Squares from which a roll can land on a jump, each with the start of that.
    pub jumping: Vec<(u64, u64)>,
    /// For a game that may never end, the squares on a shortest way to get stuck.
    pub way_to_trap: Vec<u64>,
}

impl Worked {
    /// For a game from square 0.
    pub fn new(game: &Game, budget: &Budget) -> Result<Self> {
        let analysis = DiceAnalysis::new(game, budget);
        let steps = analysis.steps(Method::Auto)?;
        let expectation = match &steps[0].f {
            Some(mean) => Expectation::Finite(mean.clone()),
            None => analysis.expectation(Method::Auto)?,
        };
        let squares: Vec<_> = steps.iter().map(|step| step.i).collect();
        let jumping: Vec<_> = [true, false]
            .into_iter()
            .filter_map(|upward| first_to_jump(game, &squares, upward))
            .collect();
        let way_to_trap = match &expectation {
            Expectation::Infinite { stuck, .. } => shortest_way(game, stuck),
            Expectation::Finite(_) => Vec::new(),
        };
        let telling = jumping.iter().map(|&(square, _)| square).chain(squares.last().copied());
        let outline = outline(game, squares.len(), telling.chain(way_to_trap.last().copied()))?;
        let goal = Vec::from_iter(outline.states.iter().position(|state| state.is_ending));
        let mut problem = match expectation {
            Expectation::Finite(_) => Problem::total(&outline, "", Meaning::Steps, |_| Scalar::ONE),
            Expectation::Infinite { .. } => {
                Problem::reaching(&outline, "", Meaning::Finishing, &goal)
            }
        };
        for (value, state) in
            problem.values.iter_mut().zip(&outline.states).filter(|_| steps[0].f.is_some())
        {
            let step = squares.binary_search(&(state.origin as u64)).ok();
            *value = step.and_then(|step| steps[step].f.clone()).map(Into::into).or(value.take());
        }
        let mut study = Study::new(outline, vec![problem], budget)?;
        if let Expectation::Finite(mean) = &expectation {
            let sketch = Sketch::of_steps_with(
                analysis.graph()?,
                mean.into(),
                analysis.walk.is_some(),
                budget,
            )?;
            study.sketch = sketch.map(|sketch| (None, sketch));
        }
        let short = analysis.walk.as_ref().is_some_and(|walk| walk.most_moves() <= SYMBOLIC_MOVES);
        let symbolic = short.then(|| symbolic::formulas(game, budget)).transpose()?;
        Ok(Self { walk: analysis.walk, steps, expectation, symbolic, study, jumping, way_to_trap })
    }
}

/// Each square that a round from this one can end on, with its number of rolls.
fn landings(game: &Game, square: u64) -> BTreeMap<u64, BigUint> {
    let mut targets = BTreeMap::from([(0, game.odds().reset.clone())]);
    game.odds()
        .moves
        .iter()
        .for_each(|(sum, ways)| *targets.entry(game.advance(square, *sum)).or_default() += ways);
    targets.retain(|_, ways| *ways != BigUint::ZERO);
    targets
}

fn outline(game: &Game, squares: usize, telling: impl Iterator<Item = u64>) -> Result<Outline> {
    let options = |square: usize| {
        let to = |(target, ways): (u64, BigUint)| {
            (target as usize, game.odds().chance(&ways).reduced().into())
        };
        Ok(vec![Alternative {
            moves: landings(game, square as u64).into_iter().map(to).collect(),
            ..Alternative::default()
        }])
    };
    let telling: Vec<_> = telling.map(|square| square as usize).collect();
    let outline = Outline::explore(
        0,
        [squares + 1, 1],
        &telling,
        |square| square as u64 == game.goal(),
        options,
    )?;
    let names = outline.states.iter().map(|state| state.origin.to_string()).collect();
    Ok(outline.named(names, |state| state.origin))
}

fn first_to_jump(game: &Game, squares: &[u64], upward: bool) -> Option<(u64, u64)> {
    let jumps = |&from: &u64| {
        from < game.goal()
            && game.after_jumps(from) != from
            && (game.after_jumps(from) > from) == upward
    };
    let landing = |square: u64| {
        game.odds().moves.iter().filter_map(|&(sum, _)| square.checked_add_signed(sum)).find(jumps)
    };
    squares
        .iter()
        .skip(1)
        .filter(|_| !game.rules().jumps.is_empty())
        .find_map(|&square| Some((square, landing(square)?)))
}

fn shortest_way(game: &Game, stuck: &[u64]) -> Vec<u64> {
    let (mut before, mut pending) = (HashMap::from([(0, None)]), VecDeque::from([0]));
    while let Some(square) = pending.pop_front() {
        if stuck.binary_search(&square).is_ok() {
            let mut way: Vec<_> =
                std::iter::successors(Some(square), |square| before[square]).collect();
            way.reverse();
            return way;
        }
        for target in landings(game, square).into_keys().filter(|&target| target != game.goal()) {
            before.entry(target).or_insert_with(|| {
                pending.push_back(target);
                Some(square)
            });
        }
    }
    Vec::new()
}
