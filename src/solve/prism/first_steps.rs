//! The equations of the properties that have some, for float solvers.

use super::check::Checker;
use super::equations::{Earning, Totals};
use super::reach::Known;
use crate::chain::counters::Chooser;
use crate::model::prism::property::{Measure, Measured, Operator, Property};
use crate::model::prism::syntax::{Steps, Type};
use crate::number::Scalar;
use crate::solve::first_steps::{FirstSteps, Move, Systems, Writer};
use crate::{Budget, PrismModel, Rational, Result};

/// Those are `P=?` of `F` and `U` with no bound on the steps, and `R=?` of `F`.
pub(crate) fn first_steps(model: &PrismModel, budget: &Budget) -> Result<Systems> {
    let (space, mut systems) = (model.explore(false, budget)?, Vec::new());
    let (checker, writer) =
        (Checker::new(model, &space, budget), Writer { results: model.properties.len(), budget });
    for (name, property) in
        model.properties.iter().filter(|(_, property)| property.term.of != Type::Bool)
    {
        let Some(Unbounded { chooser, known, earning }) = checker.unbounded(property)? else {
            continue;
        };
        let totals =
            Totals { checker: &checker, chooser, known: &known, earning: earning.as_deref() };
        systems.push((name.clone(), totals.first_steps(writer)?));
    }
    Ok(systems)
}

/// What the equations of such a property are made of.
pub(super) struct Unbounded<'a> {
    pub chooser: Option<Chooser>,
    pub known: Vec<Known>,
    pub earning: Option<Box<dyn Earning + 'a>>,
}

impl Checker<'_> {
    pub(super) fn unbounded<'s>(&'s self, property: &'s Property) -> Result<Option<Unbounded<'s>>> {
        let Some((Operator::Measured(Measured { measure, chooser, .. }), _)) =
            property.lone_operator()
        else {
            return Ok(None);
        };
        let (known, earning) = match measure {
            Measure::Until {
                sides: [within, goal],
                steps: Steps { first: None, last: None },
                is_negated: false,
            } => (
                self.classify(
                    &self.truth_by_state(within)?,
                    &self.truth_by_state(goal)?,
                    *chooser,
                )?,
                None,
            ),
            Measure::RewardUntil(rewards, goal) => {
                (self.finite_until(goal, *chooser)?, Some(Box::new(self.earning(rewards)) as _))
            }
            _ => return Ok(None),
        };
        Ok(Some(Unbounded { chooser: *chooser, known, earning }))
    }
}

impl Totals<'_> {
    fn first_steps(&self, writer: Writer) -> Result<Option<FirstSteps>> {
        if self.known[0] != Known::Open {
            return Ok(Some(FirstSteps { states: Vec::new(), offset: Rational::ZERO }));
        }
        let (space, number) =
            (self.checker.space, |scalar: &Scalar| scalar.number().cloned().unwrap_or_default());
        writer.explore(0, |state| {
            let option = |choices: std::ops::Range<usize>| {
                let (count, mut moves) = (Rational::from(choices.len() as u64), Vec::new());
                for choice in choices {
                    let earned = number(&self.earned(state, choice..choice + 1)?);
                    for (&target, chance) in
                        space.targets.row(choice).iter().zip(&space.distribution(choice).chances)
                    {
                        let known = self.known[target as usize];
                        let reward = &earned + &u8::from(known == Known::One).into();
                        moves.push(Move {
                            target: (known == Known::Open).then_some(target as usize),
                            chance: &number(chance) / &count,
                            reward,
                        });
                    }
                }
                Ok(moves)
            };
            Ok((self.chooser, self.options(state).map(option).collect::<Result<_>>()?))
        })
    }
}
