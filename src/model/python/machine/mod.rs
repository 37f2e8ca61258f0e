//! The interpreter. It runs until play branches, and is then copied for each branch.
//!
//! Every operation is strict by default: given something opaque that it has no rule for, it stops
//! with that thing's doubt, through [`Machine::reject`].

mod array_operators;
mod arrays;
mod calls;
mod compare;
mod deck;
mod exceptions;
mod floats;
mod history;
mod items;
mod iterate;
mod leftovers;
mod membership;
mod objects;
mod opaque;
mod operators;
mod output;
mod phrases;
mod results;
mod rows;
mod run;
mod samples;
mod slices;
mod tables;
mod tally;
mod text;
mod uniform;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use hashbrown::HashTable;

pub use arrays::ItemType;
pub use calls::Arguments;
pub use compare::deeper;
pub use items::steps_between;
pub use iterate::View;
pub use output::MOST_FOLLOWED_PASSES;
pub use results::Sort;
pub use run::Pause;
pub use text::float_repr;

use super::Input;
use super::audit::Tape;
use super::code::{Code, Operand, Pc, Register};
use super::heap::{Frozen, Global, Heap, roomy};
use super::state::knowledge::{Knowledge, Lesson, Place};
use super::stop::{Step, Stop};
use super::value::{Doubt, Ref, Value};
use crate::Budget;
use crate::budget::Needs;
use crate::chain::trials::Trials;

/// A machine pauses after about this many passes and calls.
pub const FUEL: i64 = 1 << 12;
/// The heap numbers its items in 32 bits.
const MAX_ITEMS: f64 = 2e8;

/// What stays the same throughout one exploration.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub code: &'a Code,
    pub knowledge: &'a Knowledge,
    pub input: &'a Input,
    pub trials: &'a Trials,
    pub budget: &'a Budget,
}

/// A function that waits for one that it has called.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub pc: Pc,
    /// Where its registers begin.
    pub base: u32,
    pub awaits: Awaits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaits {
    /// The result of its instruction.
    Result,
    /// Only the end of the call.
    Return,
    /// What lets it run its instruction again, or a generator's next item.
    Retry,
}

/// Why a counter of the last state is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub treatment: u32,
    /// It counts up from the treatment's floor, and so is never negative.
    pub has_floor: bool,
}

pub struct Machine<'a> {
    pub world: World<'a>,
    pub pc: Pc,
    pub base: usize,
    pub callers: Vec<Frame>,
    pub registers: Vec<Value>,
    /// Those that vary.
    pub globals: Vec<Value>,
    pub heap: Heap,
    pub origins: Vec<Origin>,
    /// The function whose distribution it is working out, if it is not playing the whole game.
    pub helper: Option<u32>,
    /// The trial loop of which it is playing one pass.
    pub trial: Option<u32>,
    /// Whether its function was called from a trial or a game of a script.
    pub is_within_play: bool,
    /// Whether it has started from a state.
    pub is_exploring: bool,
    /// Whether it stops at a die of one side too.
    pub stops_at_sure_draws: bool,
    /// Its counters stand for ints whose type must not be lost, so only ints may be added to them.
    pub is_blanked: bool,

    /// Where a rounded float has landed on an edge.
    pub ties: RefCell<BTreeSet<Pc>>,
    /// In an audit, what follows its floats.
    pub tape: Option<Box<RefCell<Tape>>>,
    fuel: Cell<i64>,
    indexes: RefCell<HashMap<Ref, HashTable<u32>>>,
    /// Iterators that the present instruction has read to the end.
    spent: Vec<Ref>,
}

impl<'a> Machine<'a> {
    /// With no frame yet.
    pub fn new(world: World<'a>, frozen: Arc<Frozen>) -> Self {
        Self {
            world,
            pc: 0,
            base: 0,
            callers: roomy(),
            registers: roomy(),
            globals: roomy(),
            heap: Heap::new(frozen),
            origins: roomy(),
            helper: None,
            trial: None,
            is_within_play: false,
            is_exploring: true,
            stops_at_sure_draws: false,
            is_blanked: false,
            ties: RefCell::default(),
            tape: None,
            fuel: Cell::new(FUEL),
            indexes: RefCell::default(),
            spent: Vec::new(),
        }
    }

    /// At the program's first instruction.
    pub fn start(world: World<'a>) -> Self {
        let (code, main) = (world.code, &world.code.functions[world.code.main as usize]);
        let mut globals = vec![Value::Unbound; code.globals.len()];
        globals[Code::LINES_READ as usize] = Value::Int(0);
        globals[Code::RECURSION_LIMIT as usize] = Value::Int(1000);
        globals[Code::OUTPUT as usize] = Value::None;
        Self {
            pc: main.entry,
            registers: vec![Value::Unbound; main.registers],
            globals,
            is_exploring: false,
            ..Self::new(world, Arc::clone(&code.frozen))
        }
    }

    /// An empty one with the same frozen heap and the same task.
    pub fn sibling(&self) -> Self {
        let fresh = Self::new(self.world, Arc::clone(&self.heap.frozen));
        Self {
            helper: self.helper,
            trial: self.trial,
            is_within_play: self.is_within_play,
            is_exploring: self.is_exploring,
            ..fresh
        }
    }

    /// Becomes a copy of a sibling.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        (self.pc, self.base) = (other.pc, other.base);
        self.callers.clone_from(&other.callers);
        self.registers.clone_from(&other.registers);
        if !other.globals.is_empty() {
            self.globals.clone_from(&other.globals);
        }
        self.origins.clone_from(&other.origins);
        self.heap.copy_from(&other.heap);
        self.refresh();
    }

    /// After its heap was replaced.
    #[inline]
    pub fn refresh(&mut self) {
        self.fuel.set(FUEL);
        if !self.indexes.get_mut().is_empty() {
            self.indexes.get_mut().clear();
        }
    }

    #[inline]
    pub fn get(&self, operand: Operand) -> Value {
        match operand {
            Operand::Register(register) => self.registers[self.base + register as usize],
            Operand::Constant(index) => self.world.code.constants[index as usize],
        }
    }

    /// If it is an int. Copying a whole value that was just written would wait for that write.
    #[inline]
    fn int(&self, operand: Operand) -> Option<i64> {
        let value = match operand {
            Operand::Register(register) => &self.registers[self.base + register as usize],
            Operand::Constant(index) => &self.world.code.constants[index as usize],
        };
        if let Value::Int(int) = value { Some(*int) } else { None }
    }

    #[inline]
    pub fn set(&mut self, register: Register, value: Value) {
        self.registers[self.base + register as usize] = value;
    }

    /// The instruction of each frame, from the outermost in.
    pub fn stack(&self) -> impl DoubleEndedIterator<Item = Pc> {
        self.callers.iter().map(|frame| frame.pc).chain([self.pc])
    }

    /// The innermost instruction that the user wrote.
    pub fn user_pc(&self) -> Pc {
        self.stack().rfind(|&pc| !self.world.code.is_prelude(pc)).unwrap_or(self.pc)
    }

    /// The constant, or where among its globals the variable is.
    #[inline]
    fn locate(&self, global: u32) -> Step<Global> {
        let found = self.heap.frozen.globals.get(global as usize);
        match (found.copied().unwrap_or(Global::Varying(global)), self.helper) {
            (Global::Varying(_), Some(helper)) => Err(Lesson::Inline(helper).into()),
            (found, _) => Ok(found),
        }
    }

    #[inline]
    pub fn global(&self, global: u32) -> Step<Value> {
        match self.locate(global)? {
            Global::Constant(value) => Ok(value),
            Global::Varying(slot) => remembered(self.globals[slot as usize]),
        }
    }

    pub fn set_global(&mut self, global: u32, value: Value) -> Step<()> {
        let Global::Varying(slot) = self.locate(global)? else {
            return Err(Lesson::Varies(global).into());
        };
        self.globals[slot as usize] = value;
        Ok(())
    }

    /// Comes before any change to an object.
    #[inline]
    pub fn own(&self, object: Ref) -> Step<()> {
        if !self.heap.is_frozen(object) {
            return Ok(());
        }
        Err(Lesson::Thaw(
            self.heap.header(object).place.expect("freezing gives each object its place"),
        )
        .into())
    }

    /// Makes a guess about some part of the place where the last state had `object`, if it is the first.
    #[inline]
    pub fn guess(
        &self,
        object: Ref,
        part: impl FnOnce(Place) -> Place,
        lesson: fn(Place) -> Lesson,
    ) -> Step<()> {
        match self.heap.header(object).place.map(part) {
            Some(place) if self.world.knowledge.is_untried(place) => Err(lesson(place).into()),
            _ => Ok(()),
        }
    }

    /// Counts work on so many items.
    #[inline]
    pub fn spend(&self, items: usize) {
        self.fuel.set(self.fuel.get() - (items / 16) as i64);
    }

    /// Comes before making so many items.
    #[inline]
    pub fn reserve(&self, items: f64) -> Step<()> {
        if items > 1e4 {
            let bytes = items * size_of::<Value>() as f64;
            self.world
                .budget
                .foresee(format_args!("a sequence of {items} items"), Needs::bytes(bytes))?;
            self.world.budget.check()?;
        }
        if items > MAX_ITEMS || self.heap.size() as f64 > 10.0 * MAX_ITEMS {
            return Err(Stop::refuse(format_args!(
                "a sequence is past the limit of {MAX_ITEMS} items"
            )));
        }
        self.spend(items as usize);
        Ok(())
    }

    pub fn note_tie(&self) {
        self.ties.borrow_mut().insert(self.user_pc());
    }
}

/// What a variable holds, unless it was taken to be dead.
#[inline]
fn remembered(value: Value) -> Step<Value> {
    if let Value::Unknown(doubt @ Doubt::Forgotten { .. }) = value {
        Err(doubt.into())
    } else {
        Ok(value)
    }
}
