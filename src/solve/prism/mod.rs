//! All that `exact solve` finds for a PRISM model.
//!
//! A [`Checker`] takes a property apart, and [`measure`]s each operator in the states that need it.
//! The graph alone tells where a probability is 0 or 1; see [`reach`]. The other states get
//! [`equations`], or with a bound on the steps a [`horizon`].

mod check;
mod equations;
mod first_steps;
mod horizon;
mod long_run;
mod measure;
mod reach;
mod study;

use super::answer::{Answer, Content, Finding, Model};
use super::question::Summary;
use super::{Plan, Question, symbol};
use crate::model::prism::property::{Operator, Property};
use crate::model::prism::syntax::Type;
use crate::model::prism::term::fault;
use crate::number::{Attempt, Mode};
use crate::{Budget, Error, PrismModel, Result};
use check::Checker;
pub(crate) use first_steps::first_steps;
pub(crate) use study::study;

/// The value of each property in the initial state.
///
/// The states are explored once, on all cores. A property then takes time in step with the moves and
/// the length of the numbers, and more for each large set of states that can all reach one another.
///
/// ```
/// use exact_explorer::{Budget, PrismModel, PrismOptions, solve};
/// let text = "
/// dtmc
/// module sender
///   tries : [0..3];
///   sent : bool;
///   [] !sent & tries < 3 -> 0.9 : (sent' = true) + 0.1 : (tries' = tries + 1);
///   [] sent | tries = 3 -> true;
/// endmodule
/// ";
/// let model = PrismModel::parse(text, "P=? [F sent]", &PrismOptions::default())?;
/// let answer = solve::prism(&model, &Default::default(), &Budget::default())?;
/// let (_, value) = answer.means().next().unwrap();
/// assert_eq!(value.and_then(|value| value.fraction()).unwrap().to_string(), "999/1000");
/// # Ok::<(), exact_explorer::Error>(())
/// ```
///
/// # Errors
/// [`Error::InSource`] if a state that can be reached has probabilities that do not add up to 1, a
/// variable out of its range, or an expression with no rational value.
pub fn prism(model: &PrismModel, question: &Question, budget: &Budget) -> Result<Answer> {
    if question.stats || question.distribution.is_some() || question.plays.is_some() {
        return Err(Error::Conflict(
            "a property is one number or one truth, so it has no --stats, --dist or --simulate",
        ));
    }
    let symbol = model.options.symbol.clone();
    if symbol.is_some() {
        symbol::check_question(question)?;
    }
    let (space, mut notes) = (model.explore(question.steps, budget)?, Vec::new());
    if space.is_partial() {
        notes.push("The search stopped at the targets, so what lies past them is neither counted nor checked.".to_owned());
    }
    if let Some(name) = &symbol {
        notes.push(symbol::check_domain(
            space.distributions.iter().flat_map(|each| &each.chances),
            name,
        )?);
    }
    let mut deadlocks = (0..space.len()).filter(|&state| space.is_deadlock(state));
    if let Some(first) = deadlocks.next().map(|state| model.describe(space.state(state))) {
        notes.push(match deadlocks.count() {
            0 => format!("No command is enabled in the state `{first}`, so it gets a self-loop."),
            more => format!(
                "No command is enabled in {} states, such as `{first}`, so each gets a self-loop.",
                more + 1
            ),
        });
    }
    let checker = Checker::new(model, &space, budget);
    let finding = |(name, property): &(String, Property)| {
        Ok(Finding { name: name.clone(), content: content(&checker, property, question)? })
    };
    let listed = (0..space.len())
        .take_while(|_| question.steps)
        .map(|state| budget.check().map(|()| model.describe(space.state(state))));
    Ok(Answer {
        question: question.clone(),
        settings: model.options.settings.clone(),
        symbol,
        states: space.len(),
        model: Model::Prism,
        finish_probability: None,
        may_never_end: false,
        results: model.properties.iter().map(finding).collect::<Result<_>>()?,
        listed: listed.collect::<Result<_>>()?,
        strategy: None,
        notes,
    })
}

fn content(checker: &Checker, property: &Property, question: &Question) -> Result<Content> {
    let (plan, initial) =
        (Plan { notation: &question.notation, budget: checker.budget }, checker.space.initial);
    let is_filter = matches!(property.lone_operator(), Some((Operator::Filter(_), _)));
    let lists = question.steps && !is_filter;
    let states: Vec<_> = (0..if lists { checker.space.len() } else { initial } as u32).collect();
    if property.term.of == Type::Bool {
        let truths = checker.truths(property, &states)?;
        return Ok(Content::Truth {
            holds: !truths[..initial].contains(&false),
            from_each: lists.then_some(truths),
        });
    }
    let attempt = |mode: Mode| -> Attempt<_> {
        // Only exact values can be seen to be equal.
        let numbers =
            checker.numbers(property, &states, if initial > 1 { Mode::Exact } else { mode })?;
        if initial > 1 && numbers.vary_among(initial) {
            let why = format!(
                "the {initial} initial states have different values: ask for one, as with filter(max, …, \"init\")"
            );
            return Err(checker.refusal(&fault(property.span, why)).into());
        }
        let values = plan.values_if_any(numbers.distinct)?;
        let each = numbers.indices.iter().map(|&index| values[index as usize].clone());
        let mean = each.clone().next().flatten();
        let summary = Box::new(Summary { infinite: mean.is_none(), mean, ..Summary::default() });
        Ok(Content::Number { summary, from_each: lists.then(|| each.collect()) })
    };
    plan.settle(attempt)
}
