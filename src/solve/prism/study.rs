//! The derivation's numbers for a PRISM model.

use std::ops::Range;

use super::check::Checker;
use super::equations::Totals;
use super::first_steps::Unbounded;
use super::reach::Known;
use crate::chain::graph::{Graph, GraphWriter, Move};
use crate::model::prism::property::{Measure, Measured, Operator, Property};
use crate::model::prism::syntax::Steps;
use crate::number::{Mode, Scalar};
use crate::solve::plan::exactly;
use crate::solve::study::{
    Alternative, MOST_PROBLEMS, Meaning, Outline, Problem, Row, Sketch, State, Study, by_values,
};
use crate::{Budget, Error, PrismModel, Rational, Result};

/// Of a large model with choices, so many are shown.
const SHOWN_CHOICES: usize = 8;

pub(crate) fn study(model: &PrismModel, budget: &Budget) -> Result<Study> {
    let space = model.explore(false, budget)?;
    if space.initial > 1 {
        return Err(Error::Conflict(
            "an explanation is of play from one state, and this model has several initial states: give each variable its `init`",
        ));
    }
    let checker = Checker::new(model, &space, budget);
    let (outline, mut problems, mut has_long_run) = (checker.outline()?, Vec::new(), false);
    let mut stops = None;
    for (name, property) in &model.properties {
        match (checker.unbounded(property)?, property.lone_operator()) {
            _ if problems.len() == MOST_PROBLEMS => break,
            (Some(unbounded), _) if unbounded.known[0] == Known::Open => {
                problems.push(checker.problem(&outline, name, &unbounded)?);
                stops.get_or_insert((problems.len() - 1, unbounded.known));
            }
            (None, Some((Operator::Measured(measured), _))) => {
                has_long_run |=
                    matches!(measured.measure, Measure::LongRun(_) | Measure::LongRunReward(_));
                problems.extend(checker.bounded(&outline, name, measured)?);
            }
            _ => {}
        }
    }
    let mut study = Study::new(outline, problems, budget)?;
    if has_long_run {
        study.add_long_run(budget)?;
    }
    let graph = stops.and_then(|(problem, known)| match study.outline.is_whole() {
        true => study.outline.graph(|state| study.problems[problem].chosen(state)),
        false => checker.graph(&known),
    });
    study.sketch = graph
        .map(|graph| Sketch::of_steps(&graph, budget))
        .transpose()?
        .flatten()
        .map(|sketch| (None, sketch));
    Ok(study)
}

impl Checker<'_> {
    fn outline(&self) -> Result<Outline> {
        let (space, is_dtmc) = (self.space, self.model.is_dtmc());
        let is_ending =
            |state: usize| space.targets_of(state).iter().all(|&target| target as usize == state);
        let option = |choices: Range<usize>| {
            let (share, mut option) =
                (&Scalar::ONE / &Scalar::from(choices.len() as u64), Alternative::default());
            option.name = self.model.action(space.choices[choices.start].action).to_owned();
            for choice in choices {
                let moves =
                    space.targets.row(choice).iter().zip(&space.distribution(choice).chances);
                option
                    .moves
                    .extend(moves.map(|(&target, chance)| (target as usize, chance * &share)));
                option.flow.push((choice, share.clone()));
            }
            option
        };
        let options = |state: usize| {
            let choices = space.choices_of(state);
            let size = if is_dtmc { choices.len() } else { 1 };
            let mut options: Vec<_> =
                choices.step_by(size).map(|first| option(first..first + size)).collect();
            let names: Vec<_> = options.iter().map(|option| option.name.clone()).collect();
            for (place, option) in options.iter_mut().enumerate() {
                if option.name.is_empty()
                    || names.iter().filter(|&name| *name == names[place]).count() > 1
                {
                    option.name = format!("{}#{}", option.name, place + 1);
                }
            }
            Ok(options)
        };
        let is_open = |&state: &usize| {
            if is_dtmc {
                space.targets_of(state).len() > 1
            } else {
                space.choices_of(state).len() > 1
            }
        };
        let ends = |&state: &usize| {
            !is_ending(state)
                && space.targets_of(state).iter().any(|&target| is_ending(target as usize))
        };
        let telling =
            (1..space.len()).filter(is_open).take(if is_dtmc { 1 } else { SHOWN_CHOICES });
        let telling: Vec<_> = telling.chain((0..space.len()).rfind(ends)).collect();
        let sizes = [space.len(), (0..space.len()).filter(|&state| is_ending(state)).count()];
        let mut outline = Outline::explore(0, sizes, &telling, is_ending, options)?;

        let whole: Vec<_> = outline
            .states
            .iter()
            .map(|state| self.model.describe(space.state(state.origin)))
            .collect();
        let field = |field: &str| {
            field.split_once('=').map(|(name, value)| {
                (name.to_owned(), value.replace("true", "T").replace("false", "F"))
            })
        };
        let fields: Vec<_> =
            whole.iter().map(|state| state.split(", ").filter_map(field).collect()).collect();
        let names;
        (outline.variables, names) =
            by_values(&fields, outline.is_whole()).unwrap_or((Vec::new(), whole));
        Ok(outline.named(names, |state| state.depth))
    }

    fn problem(
        &self,
        outline: &Outline,
        name: &str,
        Unbounded { chooser, known, earning }: &Unbounded,
    ) -> Result<Problem> {
        let settled = |_, state: &State| match known[state.origin] {
            Known::Open => None,
            Known::Infinite => Some(Row::Endless),
            value => Some(Row::Known(u8::from(value == Known::One).into())),
        };
        // The solver has already met any fault in a reward.
        let reward = |state: &State, option: &Alternative| {
            option.reward(|choice| {
                earning
                    .as_ref()
                    .and_then(|earning| earning(state.origin, choice).ok())
                    .unwrap_or_default()
            })
        };
        let mut problem = Problem::new(outline, name, Meaning::Property, settled, reward);
        if outline.has_choices() {
            let totals =
                Totals { checker: self, chooser: *chooser, known, earning: earning.as_deref() };
            let states: Vec<_> = outline.states.iter().map(|state| state.origin as u32).collect();
            let numbers = exactly(totals.solve(&states, Mode::Exact))?;
            let values = numbers.scalars();
            problem.choose(
                numbers.indices.iter().map(|&index| values[index as usize].clone()).collect(),
                |_| *chooser,
            );
        }
        Ok(problem)
    }

    /// For `F<=k` and `U<=k` in a DTMC.
    fn bounded(
        &self,
        outline: &Outline,
        name: &str,
        measured: &Measured,
    ) -> Result<Option<Problem>> {
        let (
            Measure::Until {
                sides,
                steps: Steps { first: None, last: Some(last) },
                is_negated: false,
            },
            true,
        ) = (&measured.measure, self.model.is_dtmc())
        else {
            return Ok(None);
        };
        let [within, goal] = sides.each_ref().map(|side: &Property| self.truth_by_state(side));
        let (within, goal) = (within?, goal?);
        let settled = |_, state: &State| {
            (goal[state.origin] || !within[state.origin] || state.is_ending)
                .then(|| Row::Known(u8::from(goal[state.origin]).into()))
        };
        Ok(Some(Problem::new(outline, name, Meaning::Within(last.steps()), settled, |_, _| {
            Scalar::ZERO
        })))
    }

    /// A DTMC with no symbol, in which play stops where a value is known.
    fn graph(&self, known: &[Known]) -> Option<Graph> {
        let mut writer = self.model.is_dtmc().then(GraphWriter::default)?;
        for (state, &known) in known.iter().enumerate() {
            let to = |(target, chance): (usize, Scalar)| {
                Some(Move { target, weight: chance.number()?.clone(), reward: Rational::ZERO })
            };
            let moves = self.space.moves(state).filter(|_| known == Known::Open).map(to);
            writer.push_row(&moves.collect::<Option<Vec<_>>>()?).ok()?;
        }
        Some(writer.finish(0))
    }
}
