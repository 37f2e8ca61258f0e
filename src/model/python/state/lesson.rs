//! The guesses about what states may leave out, and the lessons that correct them.

use super::place::Place;
use crate::model::python::code::Name;
use crate::model::python::value::Value;

/// How states write what a place holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Treatment {
    /// A number is left out. With a floor, that is only so of an int from there up.
    Counter {
        floor: Option<i64>,
        floors: u8,
    },
    /// Scores that rise together, as at deuce. From the floor of this treatment up, states keep only
    /// their differences. The leader has that floor.
    Level {
        leader: u32,
        floor: i64,
        floors: u8,
    },
    History(History),
    /// Of the draws in a list, states keep so many before the last that was looked at.
    Tape(usize),
    /// A variable, a list or a dict loses its values, which each trial sets before it reads them.
    Stale,
    /// A list or a dict loses its order.
    Bag,
    /// A dict of counts has all these keys.
    Tally(Vec<Value>),
    Whole,
}

/// What is kept of a list or a string, besides its length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// So many of its last items.
    pub kept: usize,
    pub summed: bool,
    pub watched: Vec<Watch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    Count(Value),
    /// Whether it has come up.
    Sight(Value),
    /// Whether it has just one item from each pass of a trial loop. It is false until such a loop
    /// has ended, then the number of their sample if so, and true if not.
    Sample,
    /// Every shape of item that comes up is counted.
    Everything,
    /// For the items of the shape with this number: how many there are, or from 1 up, the sum of a
    /// counter in them.
    Shape(u32, usize),
}

/// Where it has a number, that of a treatment comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lesson {
    /// This loop draws, so its passes are states.
    LoopDraws(u32),
    /// This function draws, so its distribution is worth working out once.
    FunctionDraws(u32),
    TryCounter(Place),
    TryHistory(Place),
    TryBag(Place),
    TryTally(Place),
    TryTape(Place),
    TryStale(Place),
    /// This treatment joins that leader's level.
    Level(u32, u32),
    /// A history has to keep more.
    Keep(u32, usize),
    Sum(u32),
    Watch(u32, Watch),
    /// A counter's value matters below this.
    Floor(u32, i64),
    /// A counter's remainder by this matters.
    Stride(u32, i64),
    /// The treatment leaves out too much.
    Inspected(u32),
    /// A name that was taken to be dead at a loop is read.
    Needed {
        at: u32,
        name: Name,
    },
    /// This global is assigned during play.
    Varies(u32),
    /// The objects here change during play.
    Thaw(Place),
    /// This function must be followed draw by draw.
    Inline(u32),
    /// What this instruction writes or rounds is used, and not only printed.
    Spell(u32),
    /// The variable of this loop affects play.
    Settings(u32),
    /// What is left after this loop depends on its variable, perhaps only through its last pass.
    LastApart(u32),
    /// Each pass of this loop starts from a state that the last has left.
    Linked(u32),
    /// The passes of this loop must be followed one by one.
    AsWritten(u32),
    /// This loop has been found to be a trial loop.
    Repeated(u32),
    /// This `while` loop draws, outside any trial loop.
    Game(u32),
    /// The passes of this trial loop leave things behind, which may not matter to the next.
    Reuses(u32),
    /// The passes of this trial loop take so many turns.
    Period(u32, i64),
    /// Some values are numpy's.
    Numpy,
    /// This loop may do nothing but fill a list with draws.
    Fills(u32),
}
