//! The states from which a person would count the steps of a program, and what to call them.

use super::Explored;
use super::results::names;
use crate::Result;
use crate::error::join;
use crate::model::python::code::Instruction;
use crate::model::python::state::Variable;

/// What some states are called, and for each, its line and the user's variables.
pub(crate) struct Described {
    pub names: Vec<String>,
    pub fields: Vec<Vec<(String, String)>>,
    pub is_one_line: bool,
}

impl Explored<'_> {
    /// By state, whether it is at the start of a pass of one of the user's outermost loops.
    pub fn heads(&self) -> Result<Vec<bool>> {
        let (code, mut machine) = (&self.program.code, self.machine());
        let is_head = |state: usize| {
            let is_playing = machine.load(self.states.get(state)).is_none();
            let is_at_pass = is_playing
                && matches!(code.instructions[machine.pc as usize], Instruction::Pass(index) if code.loops[index as usize].is_statement);
            let is_head =
                is_at_pass && !code.is_prelude(machine.pc) && machine.loops().count() == 1;
            if state.is_multiple_of(4096) {
                self.budget.check().map(|()| is_head)
            } else {
                Ok(is_head)
            }
        };
        (0..self.states.len()).map(is_head).collect()
    }

    /// None of them may be an ending.
    pub fn describe(&self, states: &[usize]) -> Described {
        let (code, mut machine) = (&self.program.code, self.machine());
        let describe = |&state: &usize| {
            machine.load(self.states.get(state));
            (code.sources.line(code.span(machine.user_pc())), machine.variables())
        };
        let described: Vec<_> = states.iter().map(describe).collect();
        let field = |Variable { name, value, .. }: &Variable| {
            (name.clone(), value.trim_start_matches(['=', ':', ' ']).to_owned())
        };
        let own = |(_, variables): &(usize, Vec<Variable>)| {
            variables.iter().filter(|variable| !variable.is_hidden).map(field).collect()
        };
        let is_one_line = described.iter().all(|(line, _)| *line == described[0].0);
        Described {
            names: names(&described),
            fields: described.iter().map(own).collect(),
            is_one_line,
        }
    }

    /// What an ending returns, but for the results that `are_left_out`.
    pub fn returned(&self, ending: usize, are_left_out: &[bool]) -> String {
        let mut machine = self.machine();
        let result = machine.load(self.states.get(ending)).expect("it is an ending");
        let items = machine
            .plain_items(result)
            .filter(|_| are_left_out.len() > 1)
            .unwrap_or(std::slice::from_ref(&result));
        join(
            items
                .iter()
                .zip(are_left_out)
                .filter(|&(_, &is_left_out)| !is_left_out)
                .map(|(&item, _)| machine.sketch(item)),
            ", ",
        )
    }
}
