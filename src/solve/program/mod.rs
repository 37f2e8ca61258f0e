//! All that `exact solve` finds for a simulation.

mod passes;
mod samples;
mod script;
mod strategy;
mod study;
mod totals;

pub(crate) use study::study;

use super::answer::{Answer, Content, Finding, Model};
use super::choices::Contest;
use super::counters::{self, Counted, Obstacle};
use super::first_steps::{FirstSteps, Systems, Writer, outcome_name};
use super::{Plan, Question, symbol};
use crate::chain::counters::Form;
use crate::model::python::explore::{Explored, Payoff, Query};
use crate::{Budget, Error, Program, Rational, Result};

/// The exact answer that a simulation would converge to.
///
/// It takes time in step with the program's states and their draws, and then what
/// [`Analysis`](super::Analysis) takes for such a chain.
///
/// ```
/// use exact_explorer::{Budget, Program, ProgramOptions, solve};
/// let source = "
/// from random import randint
///
/// def rolls():
///     count = 1
///     while randint(1, 6) + randint(1, 6) < 10:
///         count += 1
///     return count
/// ";
/// let program = Program::parse(source, "rolls()", &ProgramOptions::default())?;
/// let answer = solve::program(&program, &Default::default(), &Budget::default())?;
/// let (_, mean) = answer.means().next().unwrap();
/// assert_eq!(mean.and_then(|mean| mean.fraction()).unwrap().to_string(), "6");
/// # Ok::<(), exact_explorer::Error>(())
/// ```
///
/// # Errors
/// [`Error::InSource`] if play can raise an exception or reach something outside the subset, or if
/// the states pass the budget.
pub fn program(program: &Program, question: &Question, budget: &Budget) -> Result<Answer> {
    if program.options.symbol.is_some() {
        symbol::check_question(question)?;
        if program.is_script() {
            return Err(Error::Conflict(
                "a formula is about one game: name it in a question, such as 'play(p)'",
            ));
        }
    }
    let mut explored = program.explore(budget)?;
    loop {
        match answer(program, &mut explored, question, budget) {
            Ok(answer) => return Ok(answer),
            Err(Obstacle::Refused(error)) => return Err(error),
            Err(Obstacle::Counter(state, counter)) => {
                explored = explored.without_counter(state, counter)?
            }
        }
    }
}

fn answer(
    program: &Program,
    explored: &mut Explored,
    question: &Question,
    budget: &Budget,
) -> Result<Answer, Obstacle> {
    let (plan, queries) =
        (Plan { notation: &question.notation, budget }, std::mem::take(&mut explored.queries));
    let (mut notes, mut strategy, mut in_play) = (explored.notes(), None, None);
    if let Some(name) = &program.options.symbol {
        notes.push(symbol::check_domain(explored.chain.formulas.values(), name)?);
    }
    let (mut results, mut model) = (Vec::new(), Model::Program);
    if program.is_script() {
        let lines;
        (lines, results) = script::results(explored, question, plan, &mut notes)?;
        model = Model::Script(lines);
        notes.extend(explored.carried_over());
    } else if !explored.chain.choosers.is_empty() {
        let [Query { payoff: Payoff::Number(payoffs), .. }] = &queries[..] else {
            return Err(Error::Conflict(
                "a chooser aims at the mean of the result, so that must be one number or one truth",
            )
            .into());
        };
        if program.options.symbol.is_some() {
            return Err(Error::Conflict(
                "best play depends on the value of the symbol: give it one with --set",
            )
            .into());
        }
        counters::steady(&mut explored.chain, payoffs, budget)?;
        let best =
            Contest::new(&explored.chain.graph, &explored.chain.choosers, budget).best_play()?;
        strategy = Some(strategy::describe(explored, &best, question.steps)?);
        explored.chain.choose(&best.chosen);
        in_play = Some(best.in_play);
    }
    let is_listed = |state: usize| in_play.as_ref().is_none_or(|in_play| in_play[state]);
    let (listed_states, listed) =
        if question.steps { explored.loop_states(is_listed)? } else { Default::default() };
    let states = question.steps.then_some(&listed_states[..]);

    for (item, Query { name, payoff }) in queries.into_iter().enumerate() {
        let content = match payoff {
            Payoff::Number(payoffs) => {
                let infinite =
                    !explored.chain.graph.must_finish() && grows_for_ever(explored, &payoffs, item);
                let (mut summary, from_each) = Counted::new(&mut explored.chain, &payoffs, budget)?
                    .summary(question, &listed_states)?;
                summary.infinite = infinite;
                Content::Number { summary: Box::new(summary), from_each: states.map(|_| from_each) }
            }
            Payoff::Outcomes(outcomes) => {
                counters::outcomes(&explored.chain, outcomes, states, plan)?
            }
        };
        results.push(Finding { name, content });
    }
    if question.plays.is_some()
        && results.iter().all(|result| matches!(result.content, Content::Outcomes { .. }))
    {
        return Err(Error::Conflict("a simulation checks a mean, and this result is no number: ask whether it equals one outcome").into());
    }
    let (chain, graph) = (&explored.chain, &explored.chain.graph);
    let finish_probability = plan.settle(|mode| {
        plan.value(counters::chances(chain, &[&graph.endings], mode, budget)?.remove(0))
    })?;
    Ok(Answer {
        question: question.clone(),
        settings: program.options.settings.clone(),
        symbol: program.options.symbol.clone(),
        states: graph.len(),
        model,
        finish_probability: Some(finish_probability),
        may_never_end: !graph.must_finish(),
        results,
        listed,
        strategy,
        notes,
    })
}

/// Those of each outcome, and of each mean that is a sum of rewards.
pub(crate) fn first_steps(program: &Program, budget: &Budget) -> Result<Systems> {
    let (Explored { mut chain, queries, .. }, mut systems) = (program.explore(budget)?, Vec::new());
    let count = |Query { payoff, .. }: &Query| {
        if let Payoff::Outcomes(outcomes) = payoff { outcomes.len() } else { 1 }
    };
    let writer = Writer { results: queries.iter().map(count).sum(), budget };
    for Query { name, payoff } in queries {
        match payoff {
            Payoff::Outcomes(outcomes) => {
                for (outcome, endings) in outcomes {
                    systems.push((
                        outcome_name(&name, &outcome),
                        writer.arrival(&chain.graph, &endings)?,
                    ));
                }
            }
            Payoff::Number(payoffs) => match counters::steady(&mut chain, &payoffs, budget) {
                Ok(offset) => systems.push((
                    name,
                    writer
                        .reward(&chain.graph, &chain.choosers)?
                        .map(|system| FirstSteps { offset, ..system }),
                )),
                Err(Obstacle::Counter(..)) => {}
                Err(Obstacle::Refused(error)) => return Err(error),
            },
        }
    }
    Ok(systems)
}

/// Whether play that never ends keeps adding to a counter that adds to the result, and nowhere takes
/// from one. Such play may have counters that no ending has, so the text of the `return`s counts too.
fn grows_for_ever(explored: &Explored, payoffs: &[Form], item: usize) -> bool {
    let (chain, graph) = (&explored.chain, &explored.chain.graph);
    let is_positive = |scalar: &crate::number::Scalar| {
        scalar.number().is_some_and(|number| *number > Rational::ZERO)
    };
    let mut added = foldhash::HashSet::default();
    for (&ending, payoff) in
        graph.endings.iter().zip(payoffs).filter(|(_, payoff)| !payoff.terms.is_empty())
    {
        let counters = explored.counters(ending as usize, item);
        added.extend(
            payoff
                .terms
                .iter()
                .filter(|(_, factor)| is_positive(factor))
                .map(|&(counter, _)| counters[counter as usize].0),
        );
    }
    let mut grows = false;
    for class in graph.closed_classes() {
        let (mut gains, mut is_reset) = (false, false);
        for (place, target, _) in class.iter().flat_map(|&state| graph.row(state as usize)) {
            let counts = |&(_, (origin, is_returned)): &(&Form, (u32, bool))| {
                added.contains(&origin) || is_returned
            };
            for (form, _) in
                chain.effect(place).iter().zip(explored.counters(target, item)).filter(counts)
            {
                if form.scalars().any(|scalar| !scalar.is_zero() && !is_positive(scalar)) {
                    return false;
                }
                (gains, is_reset) =
                    (gains || is_positive(&form.constant), is_reset || form.terms.is_empty());
            }
        }
        grows |= gains && !is_reset;
    }
    grows
}
