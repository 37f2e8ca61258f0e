//! What states may leave out, learnt by trying.
//!
//! Exploring starts from the boldest guesses: that a sum is only a counter, that a list is only a
//! history, that an object never changes. The machine then holds something *opaque* in its place, so
//! it cannot come to depend on what was left out. If an instruction needs more, it stops with a
//! [`Lesson`], and exploring starts again. A wrong guess costs time, and never a wrong merge.

use std::collections::BTreeMap;
use std::sync::{Arc, RwLock};

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

pub use super::lesson::{History, Lesson, Treatment, Watch};
pub use super::place::{Part, Place};

use crate::model::python::code::{Code, Name};

/// Past these, a history is no help.
const MOST_KEPT: usize = 64;
const MOST_SOUGHT: usize = 8;
pub const MOST_COUNTED: usize = 400;
/// A counter that is compared with this many ever larger numbers is an ordinary variable.
const MOST_FLOORS: u8 = 3;
const MOST_LEVEL_FLOORS: u8 = 12;
const LONGEST_STRIDE: i64 = 120;
const MOST_LOOKED_BACK: usize = 12;

#[derive(Clone, Debug)]
pub struct Knowledge {
    /// Makes no guess at all, and keeps dead variables. Tests compare the two.
    pub is_plain: bool,
    treatments: IndexMap<Place, Treatment, RandomState>,
    /// By name, whether any of its places has a treatment.
    is_treated: Vec<bool>,
    /// By name, the treatment of the variable's own number, which is asked for most.
    of_variable: Vec<Option<u32>>,
    pub loop_draws: Vec<bool>,
    pub function_draws: Vec<bool>,
    /// The lessons that need only be remembered.
    facts: HashSet<(u8, u32, u32)>,
    inlined: Vec<bool>,
    /// By loop.
    periods: Vec<i64>,
    /// By treatment.
    strides: BTreeMap<u32, i64>,
    /// The items of histories as endings, and so without the values of their counters.
    shapes: Arc<RwLock<IndexSet<Box<[u8]>, RandomState>>>,
}

impl Knowledge {
    pub fn new(code: &Code, is_plain: bool) -> Self {
        let mut knowledge = Self {
            is_plain,
            treatments: IndexMap::default(),
            is_treated: vec![false; code.names.len()],
            of_variable: vec![None; code.names.len()],
            loop_draws: vec![false; code.loops.len()],
            function_draws: vec![false; code.functions.len()],
            facts: HashSet::default(),
            inlined: vec![false; code.functions.len()],
            periods: vec![1; code.loops.len()],
            strides: BTreeMap::new(),
            shapes: Arc::default(),
        };
        for (name, _) in (0..).zip(&code.names).filter(|(_, name)| name.accumulates && !is_plain) {
            knowledge.learn(Lesson::TryCounter(Place::of(name)));
            knowledge.learn(Lesson::TryHistory(Place::of(name).part(Part::Text)));
            if code.is_script {
                knowledge.learn(Lesson::TryHistory(Place::of(name).part(Part::Contents)));
            }
        }
        knowledge.learn(Lesson::Varies(Code::OUTPUT));
        knowledge.learn(Lesson::TryCounter(
            Place::of(code.globals[Code::OUTPUT as usize]).part(Part::Sum),
        ));
        knowledge
    }

    /// Whether it may yet be solved by one pass.
    pub fn is_trial_loop(&self, index: u32) -> bool {
        self.loop_draws[index as usize]
            && !self.is_plain
            && !self.knows(Lesson::Settings(index))
            && !self.knows(Lesson::AsWritten(index))
    }

    #[inline]
    pub fn treatment_at(&self, place: Place) -> Option<(u32, &Treatment)> {
        if place.within == 0 {
            return self.of_variable[place.name as usize]
                .map(|index| (index, &self.treatments[index as usize]));
        }
        let found = self.treats(place.name).then(|| self.treatments.get_full(&place))?;
        found.map(|(index, _, treatment)| (index as u32, treatment))
    }

    #[inline]
    pub fn is_counter(&self, name: Name) -> bool {
        matches!(
            self.treatment_at(Place::of(name)),
            Some((_, Treatment::Counter { .. } | Treatment::Level { .. }))
        )
    }

    #[inline]
    pub fn treats(&self, name: Name) -> bool {
        self.is_treated[name as usize]
    }

    pub fn treatment(&self, index: u32) -> (Place, &Treatment) {
        let (place, treatment) =
            self.treatments.get_index(index as usize).expect("none is ever removed");
        (*place, treatment)
    }

    pub fn floor(&self, index: u32) -> Option<i64> {
        match *self.treatment(index).1 {
            Treatment::Counter { floor, .. } => floor,
            Treatment::Level { floor, .. } => Some(floor),
            _ => None,
        }
    }

    /// States keep the remainder by this of a counter that has this treatment and a floor.
    #[inline]
    pub fn stride(&self, index: u32) -> i64 {
        self.strides.get(&index).copied().unwrap_or(1)
    }

    pub fn period(&self, index: u32) -> i64 {
        self.periods[index as usize]
    }

    pub fn shape_number(&self, shape: &[u8]) -> u32 {
        self.shapes.write().expect("no worker panics").insert_full(shape.into()).0 as u32
    }

    pub fn shape(&self, number: u32) -> Box<[u8]> {
        self.shapes.read().expect("no worker panics")[number as usize].clone()
    }

    /// Whether `place` has had no guess yet.
    pub fn is_untried(&self, place: Place) -> bool {
        !self.is_plain && self.treatment_at(place).is_none()
    }

    #[inline]
    pub fn is_helper(&self, function: u32) -> bool {
        self.function_draws[function as usize] && !self.inlined[function as usize] && !self.is_plain
    }

    pub fn knows(&self, lesson: Lesson) -> bool {
        Self::as_fact(lesson).is_some_and(|fact| self.facts.contains(&fact))
    }

    fn as_fact(lesson: Lesson) -> Option<(u8, u32, u32)> {
        match lesson {
            Lesson::Needed { at, name } => Some((0, at, name)),
            Lesson::Varies(global) => Some((1, global, 0)),
            Lesson::Thaw(place) => Some((2, place.name, place.within)),
            Lesson::Spell(pc) => Some((3, pc, 0)),
            Lesson::Settings(index) => Some((4, index, 0)),
            Lesson::AsWritten(index) => Some((5, index, 0)),
            Lesson::Game(index) => Some((6, index, 0)),
            Lesson::Repeated(index) => Some((7, index, 0)),
            Lesson::Reuses(index) => Some((8, index, 0)),
            Lesson::Numpy => Some((11, 0, 0)),
            Lesson::LastApart(index) => Some((12, index, 0)),
            Lesson::Linked(index) => Some((13, index, 0)),
            Lesson::Fills(index) => Some((9, index, 0)),
            Lesson::Level(index, _) => Some((10, index, 0)),
            _ => None,
        }
    }

    /// Whether anything is new. A treatment gives way only once, however many lessons are about it.
    pub fn learn_all(&mut self, mut lessons: Vec<Lesson>) -> bool {
        lessons.sort();
        lessons.dedup();
        let (before, mut is_new) = (self.treatments.clone(), false);
        for lesson in lessons {
            let has_changed =
                |index: u32| before[index as usize] != self.treatments[index as usize];
            let is_stale = match lesson {
                Lesson::Inspected(index) => has_changed(index),
                Lesson::Floor(index, _) => {
                    has_changed(index) && matches!(before[index as usize], Treatment::Level { .. })
                }
                _ => false,
            };
            is_new |= !is_stale && self.learn(lesson);
        }
        if before.iter().zip(&self.treatments).any(|(old, new)| old != new) {
            // A helper that returned something opaque may not do so any more.
            self.inlined.fill(false);
        }
        is_new
    }

    fn learn(&mut self, lesson: Lesson) -> bool {
        let set =
            |flags: &mut [bool], index: u32| !std::mem::replace(&mut flags[index as usize], true);
        match lesson {
            Lesson::LoopDraws(index) => set(&mut self.loop_draws, index),
            Lesson::FunctionDraws(index) => set(&mut self.function_draws, index),
            Lesson::Inline(index) => set(&mut self.inlined, index),
            Lesson::TryCounter(place) => {
                self.try_at(place, Treatment::Counter { floor: None, floors: 0 })
            }
            Lesson::LastApart(index) if self.knows(lesson) => self.learn(Lesson::Settings(index)),
            Lesson::Stride(index, stride) => self.lengthen_stride(index, stride),
            Lesson::TryBag(place) => self.try_at(place, Treatment::Bag),
            Lesson::TryStale(place) => self.try_at(place, Treatment::Stale),
            Lesson::Period(index, period) => {
                std::mem::replace(&mut self.periods[index as usize], period) != period
            }
            Lesson::TryTape(place) => self.try_at(place, Treatment::Tape(0)),
            Lesson::Level(index, leader) => {
                self.strides.remove(&index);
                self.treatments[index as usize] = Treatment::Level { leader, floor: 0, floors: 0 };
                self.facts.extend(Self::as_fact(lesson));
                true
            }
            Lesson::TryTally(place) => {
                self.learn(Lesson::TryCounter(place.part(Part::Sum)));
                self.try_at(place, Treatment::Tally(Vec::new()))
            }
            Lesson::TryHistory(place) => {
                self.learn(Lesson::TryCounter(place.part(Part::Length)));
                self.learn(Lesson::TryCounter(place.part(Part::Sum)));
                self.try_at(place, Treatment::History(History::default()))
            }
            Lesson::Keep(index, _) | Lesson::Sum(index) | Lesson::Watch(index, _) => {
                self.widen(index, lesson)
            }
            Lesson::Floor(index, least) => match &mut self.treatments[index as usize] {
                Treatment::Counter { floor, floors }
                    if *floors < MOST_FLOORS && *floor < Some(least) =>
                {
                    (*floor, *floors) = (Some(least), *floors + 1);
                    true
                }
                Treatment::Level { floor, floors, .. } if *floors < MOST_LEVEL_FLOORS => {
                    (*floor, *floors) = (least.max(*floor + 1), *floors + 1);
                    true
                }
                _ => self.learn(Lesson::Inspected(index)),
            },
            Lesson::Inspected(index) => {
                let treatment = &mut self.treatments[index as usize];
                let next = match *treatment {
                    Treatment::History(_) | Treatment::Tally(_) | Treatment::Stale => {
                        Treatment::Bag
                    }
                    Treatment::Tape(kept) if kept < MOST_LOOKED_BACK => Treatment::Tape(kept + 1),
                    _ => Treatment::Whole,
                };
                std::mem::replace(treatment, next) != Treatment::Whole
            }
            _ => Self::as_fact(lesson).is_some_and(|fact| self.facts.insert(fact)),
        }
    }

    /// Only a counter with a floor is known to be an int.
    fn lengthen_stride(&mut self, index: u32, wanted: i64) -> bool {
        let old = self.stride(index);
        let new = (wanted..=LONGEST_STRIDE).find(|new| new % old == 0 && new % wanted == 0);
        match (&mut self.treatments[index as usize], new) {
            (Treatment::Counter { floor: floor @ None, .. }, Some(_)) => *floor = Some(0),
            (Treatment::Counter { .. } | Treatment::Level { .. }, Some(new)) if new != old => {}
            _ => return self.learn(Lesson::Inspected(index)),
        }
        self.strides.extend(new.map(|new| (index, new)));
        true
    }

    fn try_at(&mut self, place: Place, treatment: Treatment) -> bool {
        self.is_treated[place.name as usize] = true;
        if place.within == 0 {
            self.of_variable[place.name as usize].get_or_insert(self.treatments.len() as u32);
        }
        !self.treatments.contains_key(&place) && self.treatments.insert(place, treatment).is_none()
    }

    fn widen(&mut self, index: u32, lesson: Lesson) -> bool {
        let place = self.treatment(index).0;
        if let (Treatment::Tally(keys), Lesson::Watch(_, Watch::Count(key))) =
            (&mut self.treatments[index as usize], lesson)
        {
            keys.insert(keys.partition_point(|&known| known < key), key);
            return keys.len() <= MOST_COUNTED || self.learn(Lesson::Inspected(index));
        }
        let Treatment::History(history) = &mut self.treatments[index as usize] else {
            return false;
        };
        match lesson {
            Lesson::Keep(_, kept) => history.kept = history.kept.max(kept),
            Lesson::Watch(_, watch) => history.watched.push(watch),
            _ => history.summed = true,
        }
        let sought =
            history.watched.iter().filter(|watch| matches!(watch, Watch::Sight(_))).count();
        let counted =
            history.watched.iter().filter(|watch| matches!(watch, Watch::Count(_))).count();
        if history.kept > MOST_KEPT || sought > MOST_SOUGHT || counted > MOST_COUNTED {
            self.learn(Lesson::Inspected(index));
        } else if let Lesson::Watch(_, Watch::Count(value)) = lesson {
            self.learn(Lesson::TryCounter(place.part(Part::Key(value))));
        }
        true
    }
}
