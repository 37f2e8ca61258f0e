//! The means of the numbers that a script prints.

use super::totals::Solver;
use crate::chain::counters::{CountingChain, Form};
use crate::model::python::explore::{Explored, Piece};
use crate::number::decimal::as_typed;
use crate::number::{Mode, Scalar};
use crate::solve::answer::{Content, Finding, Wording};
use crate::solve::question::Summary;
use crate::solve::{Notation, Plan, Question};
use crate::{Error, Result};

const ONLY_DECIMAL: &str = "A mean with no fraction beside it has one that is far too long to write. Its digits are all proved.";

/// Each line that has a result, and the results.
pub(super) fn results(
    explored: &Explored,
    question: &Question,
    plan: Plan,
    notes: &mut Vec<String>,
) -> Result<(Vec<Vec<Wording>>, Vec<Finding>)> {
    if question.steps
        || question.distribution.is_some()
        || question.plays.is_some()
        || !explored.chain.choosers.is_empty()
    {
        return Err(Error::Conflict(
            "--steps, --dist, --simulate and best play are about one game: name it in a question, such as 'play()'",
        ));
    }
    let (chain, solver) = (&explored.chain, Solver::new(&explored.trials, plan.budget));
    let decimal = Notation::only_decimal(plan.notation.rounding);
    let (mut lines, mut results, mut is_shortened) = (Vec::new(), Vec::new(), false);
    for pieces in explored.printed()? {
        let (mut line, mut summaries) = (Vec::new(), Vec::new());
        for piece in pieces {
            let (payoffs, site) = match piece {
                Piece::Number(payoffs, site) => (payoffs, site),
                Piece::Text(text) => {
                    line.push(Wording::Text(text));
                    continue;
                }
            };
            let whole = solver.whole(chain, &payoffs);
            if let Some(Form { constant: Scalar::Number(constant), .. }) =
                whole.as_ref().filter(|whole| whole.terms.is_empty())
            {
                line.push(Wording::Text(short(constant)));
                continue;
            }
            let is_long = plan.notation.only.is_none()
                && plan.notation.modulus.is_none()
                && whole.is_some_and(|whole| !solver.has_fraction(&whole));
            let plan = if is_long { Plan { notation: &decimal, ..plan } } else { plan };
            match summary(&solver, chain, &payoffs, question.stats, plan) {
                Ok(summary) => {
                    line.push(Wording::Result(results.len() + summaries.len()));
                    summaries.push(summary);
                    is_shortened |= is_long;
                }
                Err(Error::Conflict(cause)) => {
                    explored.refusal(site, cause).map_or(Ok(()), Err)?;
                    line.push(Wording::Text("?".to_owned()));
                }
                Err(error) => return Err(error),
            }
        }
        let has_results = !summaries.is_empty();
        for summary in summaries {
            let content = Content::Number { summary: Box::new(summary), from_each: None };
            results.push(Finding { name: name(&line, results.len()), content });
        }
        lines.extend(has_results.then_some(line));
    }
    if results.is_empty() && chain.graph.must_finish() {
        return Err(Error::Conflict(
            "this script prints no number that depends on chance, outside its trial loops and its game: ask a question about it, such as 'play()'",
        ));
    }
    notes.extend(is_shortened.then(|| ONLY_DECIMAL.to_owned()));
    Ok((lines, results))
}

fn summary(
    solver: &Solver,
    chain: &CountingChain,
    payoffs: &[Form],
    has_stats: bool,
    plan: Plan,
) -> Result<Summary> {
    let mean = |mode: Mode| plan.value(solver.mean(chain, payoffs, mode)?);
    let variance = |mode: Mode| {
        solver.variance(chain, payoffs, mode)?.map(|variance| plan.with_root(variance)).transpose()
    };
    Ok(Summary {
        mean: chain.graph.must_finish().then(|| plan.settle(mean)).transpose()?,
        spread: has_stats.then(|| plan.settle(variance)).transpose()?.map(Into::into),
        ..Summary::default()
    })
}

/// The line, with `{}` for this result.
fn name(line: &[Wording], result: usize) -> String {
    let words = line.iter().map(|wording| match wording {
        Wording::Text(text) => text,
        Wording::Result(own) if *own == result => "{}",
        Wording::Result(_) => "…",
    });
    words.collect::<String>().trim().to_owned()
}

fn short(constant: &crate::Rational) -> String {
    Some(as_typed(&constant.into()))
        .filter(|text| text.len() <= 24)
        .unwrap_or_else(|| constant.to_f64().to_string())
}
