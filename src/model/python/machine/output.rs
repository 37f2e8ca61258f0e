//! Where a script stands among its loops, and what it does only for show.

use super::deck::SHORTEST_TAPE;
use super::{Machine, Pause, steps_between};
use crate::chain::trials::{Play, Run};
use crate::model::python::code::{Binary, Code, Instruction, Operand, Passing};
use crate::model::python::heap::Kind;
use crate::model::python::library::{self, Owner};
use crate::model::python::state::knowledge::{Lesson, Part, Place};
use crate::model::python::stop::Stop;
use crate::model::python::value::{Doubt, Ref, Value};

/// Inside a trial, a shorter loop is simply followed.
const FEWEST_INNER_PASSES: u64 = 200;
/// Totals of so many passes can still be part of a state.
pub const MOST_FOLLOWED_PASSES: u64 = 100;

/// Totals of a loop that hands something on may well be all but constant.
const MOST_FOLLOWED_LINKS: u64 = 10_000;

impl Machine<'_> {
    #[inline]
    pub(super) fn at_trial_loop(&self, iterator: Ref) -> Option<Pause> {
        let index = self.world.code.sites[self.pc as usize].innermost_loop?;
        match (self.heap.kind(iterator), self.heap.items(iterator)) {
            (Kind::OnePass, [_, Value::Bool(true), _]) => Some(Pause::PassEnded),
            (Kind::Scan, _) if !self.world.knowledge.knows(Lesson::AsWritten(index)) => {
                Some(Pause::Trials(index))
            }
            (Kind::Counting, &[Value::Int(next), Value::Int(stop), Value::Int(step)])
                if self.world.knowledge.is_trial_loop(index) =>
            {
                let is_inner = self.trial.is_some()
                    || self.is_within_play
                    || self.loops().skip(1).any(|outer| self.narrates(outer));
                let fewest = if self.world.knowledge.knows(Lesson::Fills(index)) {
                    SHORTEST_TAPE as u64
                } else if is_inner {
                    FEWEST_INNER_PASSES
                } else {
                    1 + u64::from(self.plays_last_pass(index))
                };
                (steps_between(next, stop, step) >= fewest).then_some(Pause::Trials(index))
            }
            _ => None,
        }
    }

    /// At a loop's head, the registers that each pass overwrites, and that are read after the last.
    pub fn last_values(&self) -> impl Iterator<Item = usize> {
        let (code, pc) = (self.world.code, self.pc);
        let target = code.instructions[pc as usize].result().map(usize::from);
        code.liveness.before(pc).filter(move |&live| {
            Some(live) == target || code.liveness.before(pc + 1).all(|read| read != live)
        })
    }

    /// At the head of a trial loop, whether its last pass leaves something behind that is read.
    pub fn plays_last_pass(&self, index: u32) -> bool {
        self.world.knowledge.knows(Lesson::LastApart(index)) || self.last_values().next().is_some()
    }

    /// Those that it is in, from the inside out.
    pub fn loops(&self) -> impl Iterator<Item = u32> {
        self.stack().rev().flat_map(|pc| self.world.code.loops_at(pc))
    }

    /// Whether it is still in the one pass of this loop.
    pub fn is_in_trial(&self, index: u32) -> bool {
        let is_its_iterator = |&value: &Value| matches!(self.heap.kind_of(value), Some((Kind::OnePass, once)) if self.heap.items(once)[0] == Value::Int(index.into()));
        let mut frames = self
            .frames()
            .filter(|frame| self.world.code.loops_at(frame.pc).any(|own| own == index));
        frames.any(|frame| {
            self.registers[frame.base as usize..][..self.world.code.function_at(frame.pc).registers]
                .iter()
                .any(is_its_iterator)
        })
    }

    /// Whether it is a trial loop or a loop of the game, and not one over settings.
    fn narrates(&self, index: u32) -> bool {
        let (knowledge, each) = (self.world.knowledge, &self.world.code.loops[index as usize]);
        let is_trials = !each.is_while
            && [Lesson::AsWritten(index), Lesson::Repeated(index)]
                .into_iter()
                .any(|lesson| knowledge.knows(lesson));
        knowledge.knows(Lesson::Game(index))
            || (is_trials && !knowledge.knows(Lesson::Settings(index)))
    }

    pub fn is_narrating(&self) -> bool {
        self.trial.is_some()
            || self.is_within_play
            || self.loops().any(|index| self.narrates(index))
    }

    /// That of the counters that stand for totals of trials.
    pub fn treatment_of_totals(&self) -> u32 {
        let place = Place::of(self.world.code.globals[Code::OUTPUT as usize]).part(Part::Sum);
        self.world.knowledge.treatment_at(place).expect("it is there from the start").0
    }

    pub(super) fn doubt_about(&self, run: &Run) -> Doubt {
        let is_linked = matches!(run.play, Play::Linked(_));
        if run.passes <= MOST_FOLLOWED_PASSES || (is_linked && run.passes <= MOST_FOLLOWED_LINKS) {
            Doubt::Followed(run.source)
        } else {
            Doubt::Nonlinear(run.source)
        }
    }

    /// Something needs what a treatment leaves out. If many trials have filled that in, it cannot be had.
    pub(super) fn inspect(&self, treatment: u32) -> Box<Stop> {
        let filled = self.world.trials.filling(treatment).or_else(|| {
            (treatment == self.treatment_of_totals()).then(|| self.world.trials.longest())?
        });
        filled
            .filter(|_| self.trial.is_none())
            .map_or(Doubt::Treatment(treatment), |run| self.doubt_about(&run))
            .into()
    }

    /// In a script, what only computes a value gives an unknown one, since that may be only for a plot.
    pub(super) fn puts_off(&mut self, doubt: Doubt) -> bool {
        let (code, unknown) = (self.world.code, Value::Unknown(doubt));
        let is_ignored =
            |operand: Operand| matches!(self.get(operand), Value::Unknown(own) if own.is_apart());
        // It could call a function that it is given, or store into an array.
        let may_act = |arguments, shape: u16| {
            let is_callable = |&operand: &Operand| {
                let value = self.get(operand);
                matches!(value, Value::Function(_))
                    || matches!(self.heap.kind_of(value), Some((Kind::Closure | Kind::Method, _)))
            };
            let is_out = |passing: &Passing| matches!(*passing, Passing::Named(name) if code.name(name) == "out");
            matches!(doubt, Doubt::Foreign(_))
                && (code.operands(arguments).iter().any(is_callable)
                    || code.shapes[shape as usize].iter().any(is_out))
        };
        let only_computes = |callee: Value| {
            matches!(callee, Value::Native(index) if [Owner::Builtins, Owner::Math, Owner::Statistics, Owner::Numpy].contains(&library::owner(index)) && !library::is(callee, "print"))
                || ["min", "max", "sum"].iter().any(|name| library::is(callee, name))
        };
        let instruction = code.instructions[self.pc as usize];
        let is_harmless = match instruction {
            _ if doubt == Doubt::Irrational && (self.trial.is_some() || self.helper.is_some()) => {
                false
            }
            _ if !code.is_script || matches!(doubt, Doubt::Forgotten { .. } | Doubt::SetOrder) => {
                false
            }
            // A handler would see a division by zero.
            Instruction::Binary {
                op: Binary::Divide | Binary::FloorDivide | Binary::Modulo,
                ..
            } if self.handler_for("ZeroDivisionError").is_some() => false,
            Instruction::Unary { .. }
            | Instruction::Compare { .. }
            | Instruction::Binary { in_place: false, .. } => true,
            Instruction::Call { arguments, shape, .. }
            | Instruction::CallMethod { arguments, shape, .. }
                if may_act(arguments, shape) =>
            {
                false
            }
            Instruction::Call { callee, .. } => {
                is_ignored(callee)
                    || only_computes(self.get(callee))
                    || self.get(callee) == Value::Unknown(Doubt::Irrational)
            }
            Instruction::CallMethod { arguments, name, .. } => {
                let is_summary =
                    |name| ["min", "max", "std", "var", "cumsum"].contains(&code.name(name));
                let receiver = code.operands(arguments)[0];
                is_ignored(receiver)
                    || matches!(self.heap.kind_of(self.get(receiver)), Some((Kind::Array, _)) if is_summary(name))
                    || matches!(
                        self.get(receiver),
                        Value::Module(Owner::Math | Owner::Statistics | Owner::Numpy | Owner::Time)
                    )
            }
            Instruction::GetAttribute { object, .. }
            | Instruction::SetAttribute { object, .. }
            | Instruction::GetItem { container: object, .. }
            | Instruction::SetItem { container: object, .. }
            | Instruction::Unpack { from: object, .. } => is_ignored(object),
            _ => false,
        };
        if is_harmless && self.spent.is_empty() {
            instruction.written(code).for_each(|register| self.set(register, unknown));
            self.pc += 1;
            return true;
        }
        false
    }
}
