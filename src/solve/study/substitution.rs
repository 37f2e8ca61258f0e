//! Solving equations as by hand, with every step kept.
//!
//! The states furthest from the start go first. Each equation takes in what is known so far, and is
//! solved for its own unknown. Once a cycle is through, its last value is a number, and goes back up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::problem::{Linear, Problem, Row};
use crate::linear::components::Components;
use crate::linear::sparse::Pattern;
use crate::number::Scalar;
use crate::{Budget, Result};

/// A derivation with more terms than this would fill more than a few pages.
const MOST_TERMS: usize = 700;

/// The work on one state's unknown.
pub(crate) struct Step {
    pub state: usize,
    /// Its equation, or on the way back, what that was solved to.
    pub first: Linear,
    pub is_on_way_back: bool,
    pub rounds: Vec<Round>,
    /// If the unknown is then on both sides: 1 less its factor on the right, and the quotient by that.
    pub division: Option<(Scalar, Linear)>,
}

/// What is put in for some unknowns, and the right side with its terms gathered.
pub(crate) struct Round {
    pub put_in: BTreeMap<usize, Linear>,
    pub gathered: Linear,
}

impl Step {
    /// Before any division.
    pub fn gathered(&self) -> &Linear {
        self.rounds.last().map_or(&self.first, |round| &round.gathered)
    }

    pub fn result(&self) -> &Linear {
        self.division.as_ref().map_or(self.gathered(), |(_, quotient)| quotient)
    }

    fn new(
        state: usize,
        first: Linear,
        solved: &BTreeMap<usize, Linear>,
        order: &[usize],
        budget: &Budget,
    ) -> Result<Self> {
        let mut step = Self {
            state,
            first,
            is_on_way_back: solved.contains_key(&state),
            rounds: Vec::new(),
            division: None,
        };
        let is_final = |side: &Linear| side.terms.keys().all(|other| !solved.contains_key(other));
        while !is_final(step.gathered()) {
            budget.check()?;
            let present = step
                .gathered()
                .terms
                .keys()
                .filter_map(|other| Some((*other, solved.get(other)?.clone())));
            let (mut put_in, waiting): (BTreeMap<_, _>, BTreeMap<_, _>) =
                present.partition(|(_, side)| is_final(side));
            // The earliest brings in only later ones, so none is put in twice.
            if let Some(earliest) = order.iter().find(|other| waiting.contains_key(other)) {
                put_in.retain(|_, side| side.terms.is_empty());
                put_in.insert(*earliest, waiting[earliest].clone());
            }
            let mut gathered = step.gathered().clone();
            gathered.terms.retain(|other, _| !put_in.contains_key(other));
            put_in
                .iter()
                .for_each(|(other, side)| gathered.add(&step.gathered().terms[other], side));
            step.rounds.push(Round { put_in, gathered });
        }
        let mut rest = step.gathered().clone();
        if let Some(own) = rest.terms.remove(&state) {
            let (lack, mut quotient) = (&Scalar::ONE - &own, Linear::default());
            quotient.add(&(&Scalar::ONE / &lack), &rest);
            step.division = Some((lack, quotient));
        }
        Ok(step)
    }
}

/// From each open state, play must be able to reach one that is not.
pub(super) fn solve(
    problem: &Problem,
    depth: impl Fn(usize) -> usize,
    budget: &Budget,
) -> Result<Vec<Step>> {
    let (mut pattern, mut solved) = (Pattern::default(), BTreeMap::new());
    for (state, row) in problem.rows.iter().enumerate() {
        problem
            .equation(state)
            .into_iter()
            .flat_map(|side| side.terms.keys())
            .for_each(|&target| pattern.push(target));
        pattern.end_row();
        if let Row::Known(value) = row {
            solved.insert(state, Linear::number(value.clone()));
        }
    }
    let mut steps = Vec::new();
    for members in Components::new(&pattern).iter() {
        let mut order: Vec<_> = members
            .iter()
            .map(|&member| member as usize)
            .filter(|&state| problem.equation(state).is_some())
            .collect();
        order.sort_by_key(|&state| Reverse(depth(state)));
        for &state in order.iter().chain(order.iter().rev().skip(1)) {
            let first = solved.get(&state).or(problem.equation(state)).cloned().unwrap_or_default();
            let step = Step::new(state, first, &solved, &order, budget)?;
            solved.insert(state, step.result().clone());
            steps.extend((!step.is_on_way_back || !step.rounds.is_empty()).then_some(step));
        }
    }
    Ok(steps)
}

pub(super) fn is_short(steps: &[Step]) -> bool {
    let rounds = steps.iter().flat_map(|step| &step.rounds);
    let sides = rounds.flat_map(|round| round.put_in.values().chain([&round.gathered]));
    sides.map(|side| 1 + side.terms.len()).sum::<usize>() <= MOST_TERMS
}
