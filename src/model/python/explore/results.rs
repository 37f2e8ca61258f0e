//! What a program's endings and states mean to its user.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::worker::Worker;
use super::{Explored, Setting, Shared};
use crate::chain::counters::{CountingChain, Form};
use crate::error::join;
use crate::model::python::code::Instruction;
use crate::model::python::heap::Kind;
use crate::model::python::machine::Machine;
use crate::model::python::state::Variable;
use crate::model::python::state::store::Store;
use crate::model::python::stop::Step;
use crate::{Rational, Result};

/// One result of a question.
pub(crate) struct Query {
    pub name: String,
    pub payoff: Payoff,
}

pub(crate) enum Payoff {
    /// At each ending, in its counters.
    Number(Vec<Form>),
    /// Each with its endings.
    Outcomes(Vec<(String, Vec<u32>)>),
}

/// A state in which somebody chooses.
pub(crate) struct Choice {
    pub line: usize,
    pub variables: Vec<(String, String)>,
    pub options: Vec<String>,
}

/// One for each item, if every result is a tuple of one length.
pub(super) fn queries(
    labels: &[String],
    chain: &CountingChain,
    states: &Store,
    mut machine: Machine,
) -> Step<Vec<Query>> {
    let endings = &chain.graph.endings;
    if machine.world.code.is_script {
        return Ok(Vec::new());
    }
    let load = |machine: &mut Machine, ending: u32| {
        machine.load(states.get(ending as usize)).expect("it is an ending")
    };
    let length = |&ending: &u32| {
        let result = load(&mut machine, ending);
        machine
            .heap
            .kind_of(result)
            .filter(|&(kind, _)| kind == Kind::Tuple)
            .and(machine.length(result))
    };
    let lengths: BTreeSet<_> = endings.iter().map(length).collect();
    let items: Vec<_> = match lengths.first() {
        Some(&Some(length @ 1..)) if lengths.len() == 1 => (0..length).map(Some).collect(),
        _ => vec![None],
    };
    let mut query = |item: Option<usize>| {
        let value = |machine: &mut Machine, ending| {
            let result = load(machine, ending);
            item.map_or(result, |item| machine.heap.items(result.reference())[item])
        };
        let forms = endings.iter().map(|&ending| {
            Some(value(&mut machine, ending)).and_then(|value| machine.heap.form(value))
        });
        let payoff = match forms.collect() {
            Some(forms) => Payoff::Number(forms),
            None => {
                let mut outcomes = BTreeMap::<_, Vec<_>>::new();
                for &ending in endings {
                    let text = Some(value(&mut machine, ending))
                        .map(|value| machine.outcome(value))
                        .expect("it is there")?;
                    let number = text.parse::<Rational>().ok();
                    outcomes.entry((number.is_none(), number, text)).or_default().push(ending);
                }
                Payoff::Outcomes(
                    outcomes.into_iter().map(|((.., text), endings)| (text, endings)).collect(),
                )
            }
        };
        let name = match item {
            Some(item) if labels.len() == 1 + items.len() => labels[1 + item].clone(),
            Some(item) => format!("{}[{item}]", labels[0]),
            None => labels[0].clone(),
        };
        Ok(Query { name, payoff })
    };
    items.iter().map(|&item| query(item)).collect()
}

impl Explored<'_> {
    /// The lines where CPython's floats may go the other way.
    pub fn notes(&self) -> Vec<String> {
        let code = &self.program.code;
        let spans = self.ties.iter().map(|&pc| code.span(pc));
        let lines: BTreeMap<_, _> = spans
            .map(|span| ((span.source, code.sources.line(span)), code.sources.text(span)))
            .collect();
        let note = |((source, line), text): ((u16, usize), &str)| {
            let place = match source {
                1 => format!("On line {line}"),
                2 => "In the question".to_owned(),
                _ => format!("On line {line} of {}", code.sources.0[source as usize].name),
            };
            format!(
                "{place}, a rounded float can land exactly on the edge of `{}`, and there Python may go the other way.",
                text.lines().next().unwrap_or_default()
            )
        };
        lines.into_iter().map(note).collect()
    }

    /// The states at the start of a pass of one of the user's loops or, if there are none, all that
    /// have moves. Each has a name made of the variables that are not the same in all.
    pub fn loop_states(
        &self,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<(Vec<usize>, Vec<String>)> {
        let (code, graph, mut machine) = (&self.program.code, &self.chain.graph, self.machine());
        let playing =
            || (0..graph.len()).filter(|&state| !graph.is_ending(state) && is_wanted(state));
        let mut is_at_loop = |&state: &usize| {
            machine.load(self.states.get(state));
            matches!(code.instructions[machine.pc as usize], Instruction::Pass(index) if code.loops[index as usize].is_statement && !code.is_prelude(machine.pc))
        };
        let states: Vec<_> = Some(playing().filter(&mut is_at_loop).collect::<Vec<_>>())
            .filter(|states| !states.is_empty())
            .unwrap_or_else(|| playing().collect());
        let describe = |&state: &usize| {
            machine.load(self.states.get(state));
            self.budget
                .check()
                .map(|()| (code.sources.line(code.span(machine.user_pc())), machine.variables()))
        };
        let described = states.iter().map(describe).collect::<Result<Vec<_>>>()?;
        Ok((states, names(&described)))
    }

    /// For some states with a chooser. The variables are as they stand at the choice.
    pub fn choices(
        &self,
        states: impl Iterator<Item = usize>,
        mut each: impl FnMut(usize, Choice),
    ) -> Result<()> {
        let shared = Shared::new(self.machine().world, &self.carried);
        let mut worker = Worker::new(&shared, &Setting::new(&self.frozen), &[]);
        for state in states {
            self.budget.check()?;
            let Ok(Some(arrival)) = worker.open(self.states.get(state)) else { continue };
            let options = (0..arrival.options())
                .filter_map(|option| worker.option(&arrival, option))
                .collect();
            let (machine, code) = (&worker.origin, &self.program.code);
            let variables =
                machine.variables().into_iter().filter(|variable| !variable.is_pending());
            let variables = variables.map(|Variable { name, value, .. }| (name, value)).collect();
            each(
                state,
                Choice {
                    line: code.sources.line(code.span(machine.user_pc())),
                    variables,
                    options,
                },
            );
        }
        Ok(())
    }

    /// What each of a state's counters stands for, and whether a `return` adds it to this `item` of the result.
    pub fn counters(&self, state: usize, item: usize) -> Vec<(u32, bool)> {
        let (code, mut machine) = (&self.program.code, self.machine());
        machine.load(self.states.get(state));
        let is_returned = |treatment| {
            let name = code.name(self.knowledge.treatment(treatment).0.name);
            code.returned.iter().any(|(term, own)| term == name && *own == item)
        };
        machine
            .origins
            .iter()
            .map(|origin| (origin.treatment, is_returned(origin.treatment)))
            .collect()
    }
}

/// Our own variables are shown only if the user's do not tell the states apart.
pub(super) fn names(states: &[(usize, Vec<Variable>)]) -> Vec<String> {
    let mut first = BTreeMap::new();
    let all = states.iter().flat_map(|(_, variables)| variables);
    let varying: HashSet<_> = all
        .filter(|variable| {
            *first.entry(&variable.name).or_insert(&variable.value) != &variable.value
        })
        .map(|variable| &variable.name)
        .collect();
    let has_lines = states.iter().any(|(line, _)| *line != states[0].0);
    let attempt = |shows: &dyn Fn(&Variable) -> bool| -> Vec<String> {
        let name = |(line, variables): &(usize, Vec<Variable>)| {
            let shown = join(
                variables
                    .iter()
                    .filter(|variable| shows(variable))
                    .map(|variable| format!("{}{}", variable.name, variable.value)),
                ", ",
            );
            match (has_lines, shown.is_empty()) {
                (_, true) => format!("line {line}"),
                (true, _) => format!("line {line}: {shown}"),
                _ => shown,
            }
        };
        states.iter().map(name).collect()
    };
    let kinds: [fn(&Variable) -> bool; 2] = [|own| !own.is_hidden, |own| !own.is_pending()];
    kinds
        .into_iter()
        .map(|shows| attempt(&|variable| varying.contains(&variable.name) && shows(variable)))
        .find(|names| names.iter().collect::<HashSet<_>>().len() == names.len())
        .unwrap_or_else(|| attempt(&|variable| varying.contains(&variable.name)))
}
