//! One pass of a loop, explored alone.

use super::search::Search;
use super::worker::Runner;
use super::{Setback, Setting};
use crate::chain::counters::{CountingChain, Form};
use crate::model::python::code::{Instruction, Operand, Register};
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::Machine;
use crate::model::python::state::knowledge::Lesson;
use crate::model::python::state::{Encoder, Reader};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Ref, Value};

/// One pass of a loop, from a state at its head.
pub struct Pass {
    pub chain: CountingChain,
    pub ends: Vec<Vec<u8>>,
}

/// At a loop's head, its register and what that holds.
pub fn iterator_of(machine: &Machine) -> (Register, Ref) {
    let Instruction::Next { iterator, .. } = machine.world.code.instructions[machine.pc as usize]
    else {
        unreachable!("it is at a loop's head")
    };
    (iterator, machine.get(Operand::Register(iterator)).reference())
}

/// Lets the loop at whose head the machine stands end.
pub fn finish_loop(machine: &mut Machine) {
    let nothing = machine.heap.alloc(Kind::Counting, [0, 0, 1].map(Value::Int));
    machine.set(iterator_of(machine).0, nothing);
}

pub fn loaded<'a>(like: &Machine<'a>, state: &[u8]) -> Machine<'a> {
    let mut machine = like.sibling();
    machine.load(state);
    machine
}

/// The treatments of the lists and tallies that a pass adds to.
pub fn filled(like: &Machine, end: &[u8], pass: &CountingChain) -> Vec<u32> {
    let heap = loaded(like, end).heap;
    let is_added_to = |item: &Value| match *item {
        Value::Counter { counter, .. } => pass.final_form(counter) != Some(Form::counter(counter)),
        _ => false,
    };
    let treatment = |object| match (heap.kind(object), heap.header(object).order) {
        (Kind::History | Kind::TextHistory | Kind::Tally, Order::Forgotten(treatment)) => {
            heap.items(object).iter().any(is_added_to).then_some(treatment)
        }
        _ => None,
    };
    heap.own_objects().filter_map(treatment).collect()
}

impl<'a> Runner<'a> {
    /// Makes the loop play one pass, with this item. Gives the state then, and its counters.
    pub fn before_pass(
        &mut self,
        machine: &mut Machine,
        index: u32,
        item: Value,
    ) -> Step<(Vec<u8>, Vec<Form>)> {
        let once =
            machine.heap.alloc(Kind::OnePass, [Value::Int(index.into()), Value::Bool(false), item]);
        machine.set(iterator_of(machine).0, once);
        self.write_head(machine, index)?;
        Ok((self.encoder.bytes().to_vec(), Reader(self.encoder.effect()).forms()))
    }

    /// The state at the loop's head, before its one pass.
    pub fn write_head(&mut self, machine: &mut Machine, index: u32) -> Step<()> {
        let once = iterator_of(machine).1;
        machine.heap.items_mut(once)[1] = Value::Bool(false);
        for register in machine.last_values().collect::<Vec<_>>() {
            machine.registers[machine.base + register] = Value::Unbound;
        }
        self.encoder.clears_leftovers = machine.world.knowledge.knows(Lesson::Reuses(index));
        let cleared =
            if self.encoder.clears_leftovers { machine.clear_variables(index) } else { Ok(()) };
        let written = cleared.and_then(|()| self.encoder.state(machine, Some(index)));
        self.encoder.clears_leftovers = false;
        written
    }

    /// Its counters start at 0.
    pub fn one_pass(&self, like: &Machine<'a>, index: u32, start: &[u8]) -> Step<Pass> {
        let setting = Setting { trial: Some(index), ..Setting::new(&like.heap.frozen) };
        let mut search = Search::new(self.shared, &setting, start, self.within);
        search.run().map_err(|fault| match search.explain(fault) {
            // What a pass itself needs of its number, the last pass alone cannot give.
            Setback::Learn(lessons) => Stop::Learn(
                lessons
                    .into_iter()
                    .map(|lesson| {
                        if lesson == Lesson::LastApart(index) {
                            Lesson::Settings(index)
                        } else {
                            lesson
                        }
                    })
                    .collect(),
            ),
            Setback::Refused(error) => Stop::Failed(error),
        })?;
        let (states, chain) =
            search.finish(vec![Form::default(); loaded(like, start).origins.len()]);
        let ends = chain
            .graph
            .endings
            .iter()
            .map(|&ending| Encoder::unseal(states.get(ending as usize)).to_vec());
        Ok(Pass { ends: ends.collect(), chain })
    }
}
