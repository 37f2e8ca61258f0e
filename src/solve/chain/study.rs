//! The derivation's numbers for a chain file.

use crate::number::Scalar;
use crate::solve::Question;
use crate::solve::study::{Alternative, Meaning, Outline, Problem, Sketch, Study};
use crate::{Budget, ChainFile, Rational, Result};

pub(crate) fn study(file: &ChainFile, question: &Question, budget: &Budget) -> Result<Study> {
    let (graph, reached) = (&file.chain.graph, &file.chain.graph.reach().reached);
    let options = |state: usize| {
        let mut option = Alternative::default();
        for (place, target, weight) in graph.row(state) {
            let number = || Rational::reduced(weight, graph.totals.get(state)).into();
            let chance = file
                .formulas
                .as_ref()
                .map_or_else(number, |formulas| formulas.moves[place][0].clone());
            option.moves.push((target, chance.clone()));
            option.flow.push((place, chance));
        }
        Ok(vec![option])
    };
    let endings: Vec<_> =
        graph.endings.iter().copied().filter(|&ending| reached[ending as usize]).collect();
    let playing = || (0..graph.len()).filter(|&state| reached[state] && !graph.is_ending(state));
    let ends = |&state: &usize| {
        graph.targets(state).iter().any(|&target| graph.is_ending(target as usize))
    };
    let telling: Vec<_> = playing()
        .find(|&state| state != graph.start)
        .into_iter()
        .chain(playing().rfind(ends))
        .collect();
    let sizes = [playing().count() + endings.len(), endings.len()];
    let outline =
        Outline::explore(graph.start, sizes, &telling, |state| graph.is_ending(state), options)?;
    let names = outline.states.iter().map(|state| file.chain.state(state.origin).clone()).collect();
    let outline = outline.named(names, |state| state.origin);

    let mut problems = Vec::new();
    if endings.len() > usize::from(graph.must_finish()) {
        let outcomes: Vec<_> = endings
            .iter()
            .map(|&ending| (file.chain.state(ending as usize).clone(), vec![ending]))
            .collect();
        problems.push(Problem::outcomes(&outline, "ending", &outcomes));
    }
    if graph.must_finish() {
        let reward = |place: usize| match (&file.formulas, &graph.rewards) {
            (Some(formulas), _) => formulas.moves[place][1].clone(),
            (None, rewards) => {
                rewards.as_ref().map_or(Scalar::ZERO, |rewards| rewards.at(place).into())
            }
        };
        problems.push(Problem::total(&outline, "steps", Meaning::Steps, |_| Scalar::ONE));
        problems.extend(file.has_rewards.then(|| {
            Problem::total(&outline, "reward", Meaning::Rest, |option| option.reward(reward))
        }));
    }
    let mut study = Study::new(outline, problems, budget)?;
    if graph.endings.is_empty() || question.long_run {
        study.add_long_run(budget)?;
    }
    question.after.into_iter().for_each(|steps| study.add_after(steps));
    if file.formulas.is_none() {
        study.sketch = Sketch::of_steps(graph, budget)?.map(|sketch| (None, sketch));
    }
    Ok(study)
}
