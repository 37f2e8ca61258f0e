//! All the numbers in the derivation for any model.
//!
//! An [`Outline`] has the states that a person would name. Each result is a [`Problem`] on those, and a
//! small one is solved again here, by [`substitution`], so that every step can be shown.

mod matrices;
mod outline;
mod problem;
mod sketch;
pub(crate) mod substitution;

pub(crate) use matrices::Matrices;
pub(crate) use outline::{Alternative, Outline, State, by_values};
pub(crate) use problem::{Balance, Linear, Meaning, Problem, Row};
pub(crate) use sketch::Sketch;

use super::Answer;
use crate::number::Scalar;
use crate::{Budget, Rational, Result};

/// So many results are derived at most, and so many steps listed.
pub(super) const MOST_PROBLEMS: usize = 4;
const MOST_STEPS: u64 = 12;
const CURVE_POINTS: u64 = 100;

pub(crate) struct Study {
    pub outline: Outline,
    pub problems: Vec<Problem>,
    pub matrices: Option<Matrices>,
    /// For each set of states that play never leaves.
    pub balances: Vec<Balance>,
    /// The probability of each state after 0, 1, 2, … steps.
    pub after: Vec<Vec<Scalar>>,
    /// The distribution of the result with this name, or else of the number of steps.
    pub sketch: Option<(Option<String>, Sketch)>,
}

impl Study {
    /// Solves the problems of a small model.
    pub(super) fn new(
        outline: Outline,
        mut problems: Vec<Problem>,
        budget: &Budget,
    ) -> Result<Self> {
        problems.truncate(MOST_PROBLEMS);
        for problem in problems.iter_mut().filter(|_| outline.is_whole()) {
            problem.solve(&outline, budget)?;
        }
        let matrices = Matrices::new(&outline, budget)?;
        Ok(Self {
            outline,
            problems,
            matrices,
            balances: Vec::new(),
            after: Vec::new(),
            sketch: None,
        })
    }

    /// The derivation and the solver share no arithmetic, and must agree.
    pub fn confirm(&self, answer: &Answer) {
        for problem in &self.problems {
            let derived =
                problem.values[self.outline.start].as_ref().map(|value| value + &problem.offset);
            let both = derived.zip(answer.exact(&problem.name));
            assert!(
                both.is_none_or(|(ours, theirs)| ours == theirs),
                "the derivation of {} is right",
                problem.name
            );
        }
    }

    pub(super) fn add_long_run(&mut self, budget: &Budget) -> Result<()> {
        let (outline, classes) = (&self.outline, self.outline.closed_classes());
        for class in classes.iter().filter(|class| class.len() > 1).take(MOST_PROBLEMS) {
            let mut share = Scalar::ONE;
            if classes.len() > 1 {
                let mut entering =
                    Problem::reaching(outline, "", Meaning::Entering(class[0]), class);
                entering.solve(outline, budget)?;
                share = entering.values[outline.start].clone().unwrap_or_default();
                self.problems.push(entering);
            }
            self.balances.push(Balance::new(outline, class, &share, budget)?);
        }
        Ok(())
    }

    pub(super) fn add_after(&mut self, steps: u64) {
        let outline = &self.outline;
        let step = |chances: &Vec<Scalar>| {
            let mut next = vec![Scalar::ZERO; chances.len()];
            for (state, chance) in chances.iter().enumerate() {
                let stays = outline.states[state].is_ending.then_some((state, Scalar::ONE));
                for (target, share) in outline.moves(state).iter().chain(&stays) {
                    next[*target] = &next[*target] + &(chance * share);
                }
            }
            Some(next)
        };
        let first = (0..outline.states.len())
            .map(|state| u8::from(state == outline.start).into())
            .collect();
        if outline.is_whole() && steps <= MOST_STEPS {
            self.after =
                std::iter::successors(Some(first), step).take(steps as usize + 1).collect();
        }
    }

    /// A formula's values where the symbol is between 0 and 1, and every move in view can happen.
    pub fn curve(&self, formula: &Scalar) -> Vec<(f64, f64)> {
        let options = self.outline.states.iter().flat_map(|state| &state.options);
        let chances: foldhash::HashSet<_> =
            options.flat_map(|option| &option.moves).map(|(_, chance)| chance).collect();
        let at = |index: u64| {
            let point = Rational::reduced(index, CURVE_POINTS.into());
            let holds = chances
                .iter()
                .all(|chance| chance.at(&point).is_some_and(|value| value > Rational::ZERO));
            Some((point.to_f64(), formula.at(&point).filter(|_| holds)?.to_f64()))
                .filter(|(_, value)| value.is_finite())
        };
        (1..CURVE_POINTS).filter_map(at).collect()
    }
}
