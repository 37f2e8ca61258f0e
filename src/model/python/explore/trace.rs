//! What goes wrong in play, with its line and the shortest series of draws that leads to it.

use super::Setback;
use super::arrival::Arrival;
use super::search::{Fault, Search};
use super::worker::Worker;
use crate::model::python::code::{Code, Pc};
use crate::model::python::draw::Odds;
use crate::model::python::stop::Stop;
use crate::model::python::value::Doubt;
use crate::{Diagnostic, Error};

/// Of a longer series, the middle is left out.
const SHOWN_DRAWS: usize = 12;

pub const PARTIAL: &str = "--partial gives the other numbers";
pub const IRRATIONAL: &str =
    "this result is irrational, so it has no exact value: write a fraction near it";

pub(in crate::model::python) fn setback(
    code: &Code,
    stop: &Stop,
    stack: &[Pc],
    draws: &[String],
) -> Setback {
    if let Some(lessons) = stop.lessons() {
        return Setback::Learn(lessons);
    }
    let mut written = stack.iter().rev().copied().filter(|&pc| !code.is_prelude(pc));
    let pc = written.next().unwrap_or(0);
    let (mut span, mut resource) = (code.span(pc), None);
    let message = match stop {
        Stop::Raise(exception) => format!("play can raise {exception}"),
        Stop::Refuse(message) => message.clone(),
        Stop::Read(_) => "only `exact judge` gives this its input, and only before the first draw or choice".to_owned(),
        Stop::Draw(_) => "this must not draw".to_owned(),
        Stop::Doubt(Doubt::Unsupported(index)) => code.refusals[*index as usize].clone(),
        Stop::Doubt(Doubt::SetOrder) => "this depends on the order of a set, which Python leaves open: put `sorted(...)` around the set".to_owned(),
        Stop::Doubt(Doubt::Nonlinear(index)) => format!(
            "this is no sum of what the trials on line {} give, such as a ratio of two counts or a comparison, so its mean is not known: print each count alone, or ask about one trial, as in 'play()' with --stats or --dist",
            code.sources.line(code.loops[*index as usize].span)
        ),
        Stop::Array => "this use of a numpy array is not supported: write it with lists and loops".to_owned(),
        Stop::Doubt(Doubt::Irrational) => IRRATIONAL.to_owned(),
        Stop::Doubt(Doubt::Statistic) => "this depends on a statistic that has no exact mean here: ask about one trial, as in 'play()' with --stats or --dist".to_owned(),
        Stop::Doubt(Doubt::Foreign(name)) => format!("this depends on `{}`, which is not supported: write it with lists and loops", code.name(*name)),
        Stop::Doubt(Doubt::Nan) => "what this does with a NaN is not modelled".to_owned(),
        Stop::Doubt(Doubt::Ignored) => "this depends on a clock, a plot or a file".to_owned(),
        Stop::Doubt(_) => "this depends on text that cannot be written here just as Python would write it".to_owned(),
        Stop::Runaway => {
            let outermost = stack.iter().filter(|&&pc| !code.is_prelude(pc)).find_map(|&pc| code.loops_at(pc).last());
            span = outermost.map_or(span, |index| code.loops[index as usize].span);
            resource = Some(crate::Resource::Seconds(0.0));
            "this runs on and on with no draw, and has not come back to where it was".to_owned()
        }
        Stop::Failed(error @ (Error::Cancelled | Error::InSource(_))) => return Setback::Refused(error.clone()),
        Stop::Failed(error) => {
            resource = error.resource();
            error.to_string()
        }
        other => unreachable!("the machine or its worker deals with {other:?}"),
    };
    let mut diagnostic = Diagnostic { resource, ..code.sources.diagnostic(span, message) };
    if matches!(stop, Stop::Doubt(Doubt::Nonlinear(_) | Doubt::Statistic | Doubt::Foreign(_)))
        && code.sources.text(span).starts_with("print")
    {
        diagnostic = diagnostic.note(PARTIAL);
    }
    let mut callers: Vec<_> = written
        .filter(|&caller| code.span(caller).source == span.source && caller != pc)
        .take(3)
        .collect();
    callers.dedup();
    if !callers.is_empty() {
        let lines =
            callers.iter().map(|&caller| format!("line {}", code.sources.line(code.span(caller))));
        diagnostic =
            diagnostic.note(format_args!("called from {}", crate::error::join(lines, ", from ")));
    }
    if !draws.is_empty() {
        diagnostic = diagnostic.note(format_args!("the shortest way here:\n{}", draws.join("\n")));
    }
    Setback::Refused(diagnostic.into())
}

impl Search<'_> {
    pub(super) fn explain(&self, fault: Fault) -> Setback {
        match fault {
            Fault::Learn(lessons) => Setback::Learn(lessons),
            Fault::At { stop, .. }
                if matches!(*stop, Stop::Failed(Error::OverBudget(_)))
                    && self.states.len() > 1000 =>
            {
                let Stop::Failed(error) = *stop else { unreachable!("it was just matched") };
                self.blame(&error).into()
            }
            Fault::At { stop, stack, .. } if matches!(*stop, Stop::Failed(Error::InSource(_))) => {
                setback(self.shared.world.code, &stop, &stack, &[])
            }
            Fault::At { state, option, stop, stack } => {
                setback(self.shared.world.code, &stop, &stack, &self.draws_to(state, option))
            }
            Fault::OverBudget(Error::Cancelled) => Error::Cancelled.into(),
            Fault::OverBudget(error) => self.blame(&error).into(),
            Fault::Grows { count, sample } => self.blame_growth(count, &sample).into(),
        }
    }

    /// The states by which the search first came to one, from the start on.
    pub fn path_to(&self, state: usize) -> Vec<usize> {
        let mut parents = vec![0; self.states.len()];
        let pattern = &self.graph.moves().pattern;
        for source in (0..pattern.rows()).rev() {
            pattern.row(source).iter().for_each(|&target| parents[target as usize] = source as u32);
        }
        let mut path: Vec<_> = std::iter::successors(Some(state), |&state| {
            (state > 0).then(|| parents[state] as usize)
        })
        .collect();
        path.reverse();
        path
    }

    /// The draw of a state, which is then open, and the first option that leads to `target`.
    pub fn move_between(
        &self,
        worker: &mut Worker,
        state: usize,
        target: usize,
    ) -> Option<(Arrival, usize)> {
        let arrival = worker.open(self.states.get(state)).ok()??;
        let leads = |&option: &usize| {
            worker.follow(&arrival, option).is_ok() && worker.target() == self.states.get(target)
        };
        (0..arrival.options()).find(leads).map(|option| (arrival, option))
    }

    fn draws_to(&self, state: usize, option: Option<usize>) -> Vec<String> {
        let (path, mut worker, mut draws) = (self.path_to(state), self.worker(), Vec::new());
        let hidden = SHOWN_DRAWS / 2..path.len().saturating_sub(SHOWN_DRAWS / 2);
        for (index, pair) in path.windows(2).enumerate() {
            if hidden.len() > 1 && hidden.contains(&index) {
                draws.extend(
                    (index == hidden.start).then(|| format!("... {} more ...", hidden.len())),
                );
            } else if let Some((arrival, option)) = self.move_between(&mut worker, pair[0], pair[1])
            {
                draws.extend(worker.describe(&arrival, option));
            }
        }
        if let (Some(option), Ok(Some(arrival))) = (option, worker.open(self.states.get(state))) {
            draws.extend(worker.describe(&arrival, option));
        }
        draws
    }
}

impl Worker<'_> {
    /// An option of the draw that is open.
    pub fn option(&mut self, arrival: &Arrival, option: usize) -> Option<String> {
        match arrival {
            Arrival::Draw(draw) => Some(self.origin.describe_option(&draw.options, option)),
            Arrival::Helper(distribution) => {
                let result = self.origin.load_result(&distribution.results[option]);
                Some(self.origin.sketch(result))
            }
            _ => None,
        }
    }

    fn describe(&mut self, arrival: &Arrival, option: usize) -> Option<String> {
        let (result, code) = (self.option(arrival, option)?, self.origin.world.code);
        let mut written = self.origin.stack().rev().filter(|&pc| !code.is_prelude(pc));
        let span = code.span(written.nth(matches!(arrival, Arrival::Helper(_)).into())?);
        let verb = if let Odds::Chosen(_) = arrival.odds() { "picks" } else { "gives" };
        let text = code.sources.text(span).lines().next().unwrap_or_default();
        Some(format!(
            "line {}: {} {verb} {result}",
            code.sources.line(span),
            text.chars().take(60).collect::<String>()
        ))
    }
}
