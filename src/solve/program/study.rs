//! The derivation's numbers for a simulation.

use super::passes::Passes;
use crate::chain::counters::{CountingChain, Form};
use crate::chain::graph::Graph;
use crate::model::python::explore::{Payoff, Query};
use crate::number::{Mode, Quantity, Scalar};
use crate::solve::Total;
use crate::solve::chain::totals;
use crate::solve::choices::Contest;
use crate::solve::counters::{self, Counted, Obstacle};
use crate::solve::plan::exactly;
use crate::solve::study::{MOST_PROBLEMS, Meaning, Outline, Problem, Row, Sketch, State, Study};
use crate::{Budget, Error, Limits, Program, Rational, Result};

pub(crate) fn study(program: &Program, budget: &Budget) -> Result<Study> {
    if program.is_script() {
        return Err(Error::Conflict(
            "an explanation is of one game: name it in a question, such as 'play()'",
        ));
    }
    let mut explored = program.explore(budget)?;
    // A chooser must know each counter whose worth depends on the ending.
    while let (false, [Query { payoff: Payoff::Number(payoffs), .. }]) =
        (explored.chain.choosers.is_empty(), &explored.queries[..])
        && let Err(Obstacle::Counter(state, counter)) =
            counters::steady(&mut explored.chain, payoffs, budget)
    {
        explored = explored.without_counter(state, counter)?;
    }
    let passes = Passes::new(&explored)?;
    let (outline, is_kept) = (passes.outline(&explored, budget)?, passes.is_kept);
    let queries = std::mem::take(&mut explored.queries);
    let (mut problems, mut varied) = (Vec::new(), None);
    for Query { name, payoff } in queries.iter().take(MOST_PROBLEMS) {
        match payoff {
            Payoff::Outcomes(outcomes) => {
                problems.push(Problem::outcomes(&outline, name, outcomes))
            }
            Payoff::Number(_)
                if !explored.chain.graph.must_finish() && explored.chain.choosers.is_empty() =>
            {
                let endings: Vec<_> = (0..outline.states.len())
                    .filter(|&state| outline.states[state].is_ending)
                    .collect();
                problems.push(Problem::reaching(&outline, "", Meaning::Finishing, &endings));
                break;
            }
            Payoff::Number(payoffs) => {
                let problem = mean(&mut explored.chain, &outline, &is_kept, name, payoffs, budget)?;
                if problem.as_ref().is_none_or(|problem| {
                    !matches!(problem.meaning, Meaning::Truth | Meaning::Steps)
                }) {
                    varied.get_or_insert((name, payoffs));
                }
                problems.extend(problem);
            }
        }
    }
    if let ([problem], false) = (&mut problems[..], explored.chain.choosers.is_empty()) {
        play_best(&mut explored.chain, &outline, problem, budget)?;
    }
    let mut study = Study::new(outline, problems, budget)?;
    if program.options.symbol.is_none() && explored.chain.graph.must_finish() {
        study.sketch = sketch(&mut explored.chain, &is_kept, &study, varied, budget)?;
    }
    Ok(study)
}

/// There is none where what a counter is worth depends on how play goes on.
fn mean(
    chain: &mut CountingChain,
    outline: &Outline,
    is_kept: &[bool],
    name: &str,
    payoffs: &[Form],
    budget: &Budget,
) -> Result<Option<Problem>> {
    let forms = || chain.effects.iter().flatten().chain(&chain.initial).chain(payoffs);
    let is_numeric = forms().flat_map(Form::scalars).all(|scalar| scalar.number().is_some());
    if payoffs.iter().all(|payoff| payoff.terms.is_empty()) {
        let is_truth =
            payoffs.iter().all(|payoff| [Scalar::ZERO, Scalar::ONE].contains(&payoff.constant));
        let is_truth = is_truth
            && outline.states.iter().any(|state| {
                state.is_ending && ["True", "False"].iter().any(|truth| state.name.contains(truth))
            });
        let payoff = |_, state: &State| {
            state
                .is_ending
                .then(|| Row::Known(payoffs[chain.ending_place(state.origin)].constant.clone()))
        };
        let meaning = if is_truth { Meaning::Truth } else { Meaning::Mean };
        return Ok(Some(Problem::new(outline, name, meaning, payoff, |_, _| Scalar::ZERO)));
    }
    let offset = match is_numeric.then(|| counters::steady(chain, payoffs, budget)) {
        Some(Ok(offset)) => offset,
        Some(Err(Obstacle::Refused(error))) => return Err(error),
        _ => return Ok(None),
    };
    let beyond = if chain.choosers.is_empty() { beyond_steps(&chain.graph, is_kept) } else { None };
    let reward = |place| {
        chain.graph.rewards.as_ref().map_or(Rational::ZERO, |rewards| rewards.at(place)).into()
    };
    Ok(Some(match beyond {
        Some(beyond) => Problem {
            offset: (&offset + &beyond).into(),
            ..Problem::total(outline, name, Meaning::Steps, |_| Scalar::ONE)
        },
        None => Problem {
            offset: offset.into(),
            ..Problem::total(outline, name, Meaning::Rest, |option| option.reward(reward))
        },
    }))
}

/// Leaves the chain only the best options. Its graph must have the rewards of the result.
fn play_best(
    chain: &mut CountingChain,
    outline: &Outline,
    problem: &mut Problem,
    budget: &Budget,
) -> Result<()> {
    let (best, choosers) =
        (Contest::new(&chain.graph, &chain.choosers, budget).best_play()?, chain.choosers.clone());
    chain.choose(&best.chosen);
    let states: Vec<_> = outline.states.iter().map(|state| state.origin).collect();
    let values = exactly(totals::means(&chain.graph, Total::Reward, &states, Mode::Exact, budget))?;
    let value = |(value, &state): (Option<Quantity>, &usize)| {
        value.filter(|_| best.in_play[state]).map(Quantity::scalar)
    };
    let chooser = |state: usize| {
        choosers
            .iter()
            .find(|&&(own, _)| own as usize == states[state])
            .map(|&(_, chooser)| chooser)
    };
    problem.choose(values.into_iter().zip(&states).map(value).collect(), chooser);
    Ok(())
}

/// That of a result with more to it than a truth, or else of the number of steps.
fn sketch(
    chain: &mut CountingChain,
    is_kept: &[bool],
    study: &Study,
    varied: Option<(&String, &Vec<Form>)>,
    budget: &Budget,
) -> Result<Option<(Option<String>, Sketch)>> {
    if let Some((name, payoffs)) = varied {
        let sketch = sketch_values(chain, payoffs, budget)?;
        return Ok(sketch.map(|sketch| (Some(name.clone()), sketch)));
    }
    let chosen =
        |state| study.problems.first().and_then(|problem| problem.chosen(state)).or(Some(0));
    let sketch = match study.outline.graph(chosen).filter(|_| study.outline.is_whole()) {
        Some(graph) => Sketch::of_steps(&graph, budget)?,
        None if study.outline.has_choices() => None,
        None => {
            let graph = &chain.graph;
            let mut counting = CountingChain {
                effects: [0, 1]
                    .map(|step| vec![Form { constant: step.into(), ..Form::counter(0) }])
                    .into(),
                effect_of: (0..graph.len())
                    .flat_map(|state| graph.targets(state).iter().map(move |_| state))
                    .map(|state| is_kept[state].into())
                    .collect(),
                initial: vec![Form::default()],
                ..chain.clone()
            };
            let payoffs = vec![Form::counter(0); graph.endings.len()];
            sketch_values(&mut counting, &payoffs, budget)?
        }
    };
    Ok(sketch.map(|sketch| (None, sketch)))
}

/// A counter that is reset can pair with the states without end. Then the chart is left out.
fn sketch_values(
    chain: &mut CountingChain,
    payoffs: &[Form],
    budget: &Budget,
) -> Result<Option<Sketch>> {
    const MOST_PAIRS: u64 = 500_000;
    let (limits, moves) = (budget.limits(), chain.graph.moves.len());
    let own = &Budget::new(Limits {
        states: limits.states.min(MOST_PAIRS + chain.graph.len() as u64),
        seconds: limits.seconds - budget.progress().elapsed.as_secs_f64(),
        ..limits
    });
    match Counted::new(chain, payoffs, own)
        .and_then(|counted| Sketch::of_values(&counted, moves, own))
    {
        Err(error) if error.resource().is_some() => budget.check().map(|()| None),
        sketch => sketch,
    }
}

/// What the rewards of every play add up to beyond its number of steps, if that is the same in all.
fn beyond_steps(graph: &Graph, is_kept: &[bool]) -> Option<Rational> {
    let rewards = graph.rewards.as_ref()?;
    let mut ahead = vec![None; graph.len()];
    let from = |ahead: &[Option<Rational>], state: usize, place: usize| {
        Some(
            &(ahead[graph.target(place)].as_ref()? + &rewards.at(place))
                - &u8::from(is_kept[state]).into(),
        )
    };
    for state in graph.reach().backwards.iter().map(|&state| state as usize) {
        let onward =
            graph.moves.pattern.entries(state).find_map(|place| from(&ahead, state, place));
        ahead[state] = Some(onward.unwrap_or_default());
    }
    let agrees = |state: usize| {
        graph.moves.pattern.entries(state).all(|place| from(&ahead, state, place) == ahead[state])
    };
    (0..graph.len()).all(agrees).then(|| ahead[graph.start].clone())?
}
