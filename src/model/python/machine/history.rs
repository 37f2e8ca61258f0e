//! Lists and strings that are only added to, and of which states keep a summary and the last few items.
//!
//! A history's first items are the number of items that it has dropped, their sum, and one for each
//! [`Watch`]. A list's recent items follow, and a string's follow as one string.

use super::Machine;
use crate::model::python::code::Binary;
use crate::model::python::heap::{Kind, Order};
use crate::model::python::state::knowledge::{History, Lesson, Treatment, Watch};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Doubt, Ref, Value, Values};
use crate::number::narrow;

pub(super) const FIRST_WATCH: usize = 2;
const NEAR_END: i64 = 8;

impl<'a> Machine<'a> {
    /// Its treatment's number, and what that keeps.
    pub fn history(&self, object: Ref) -> (u32, &'a History) {
        let Order::Forgotten(index) = self.heap.header(object).order else {
            unreachable!("a history has a treatment")
        };
        let Treatment::History(history) = self.world.knowledge.treatment(index).1 else {
            unreachable!("treatments stay")
        };
        (index, history)
    }

    pub fn recent(&self, object: Ref) -> &[Value] {
        &self.heap.items(object)[FIRST_WATCH + self.history(object).1.watched.len()..]
    }

    fn recent_length(&self, object: Ref) -> usize {
        match self.heap.kind(object) {
            Kind::TextHistory => self.length(self.recent(object)[0]).unwrap_or(0),
            _ => self.recent(object).len(),
        }
    }

    pub fn has_recent(&self, object: Ref, count: usize) -> Step<()> {
        if self.recent_length(object) < count {
            Err(Lesson::Keep(self.history(object).0, count).into())
        } else {
            Ok(())
        }
    }

    /// An index from the start, as in `flips[i - 1]`, as a negative one if it is near the end.
    pub(super) fn counted_from_end(&mut self, object: Ref, index: Value) -> Step<Value> {
        let (Value::Int(index @ 0..), false) = (index, self.is_results(Value::Object(object)))
        else {
            return Ok(index);
        };
        let length = self.history_length(object).and_then(|length| self.integer(length))?;
        Ok(Value::Int(
            Some(index - length).filter(|back| (-NEAR_END..0).contains(back)).unwrap_or(index),
        ))
    }

    /// A plain list or string that ends alike, as far back as a negative `index` reaches.
    pub fn recent_from(&mut self, object: Ref, index: Value) -> Step<Value> {
        let Value::Int(index @ ..0) = index else {
            return Err(self.reject(&[index, Value::Object(object)], "an index"));
        };
        self.has_recent(object, narrow(index.unsigned_abs()))?;
        let recent = Values::from_slice(self.recent(object));
        Ok(if self.heap.kind(object) == Kind::TextHistory {
            recent[0]
        } else {
            self.heap.alloc(Kind::List, recent)
        })
    }

    pub fn history_length(&mut self, object: Ref) -> Step<Value> {
        self.binary(
            Binary::Add,
            self.heap.items(object)[0],
            Value::count(self.recent_length(object)),
        )
    }

    /// A few values that add up to its sum.
    pub fn history_terms(&self, object: Ref) -> Step<Values> {
        let (index, history) = self.history(object);
        if !history.summed {
            return Err(Lesson::Sum(index).into());
        }
        Ok(self.heap.items(object)[1..2].iter().chain(self.recent(object)).copied().collect())
    }

    pub(super) fn watched(&self, object: Ref, watch: Watch) -> Step<Value> {
        let (index, history) = self.history(object);
        if let Watch::Count(item) | Watch::Sight(item) = watch
            && (!item.is_inline()
                || (self.heap.kind(object) == Kind::TextHistory && !item.is_text()))
        {
            return Err(self.inspect(index));
        }
        match history.watched.iter().position(|&known| known == watch) {
            Some(place) => Ok(self.heap.items(object)[FIRST_WATCH + place]),
            None => Err(Lesson::Watch(index, watch).into()),
        }
    }

    pub fn history_count(&mut self, object: Ref, item: Value) -> Step<Value> {
        // Longer strings could overlap, or lie across the cut.
        if self.heap.kind(object) == Kind::TextHistory && self.length(item) != Some(1) {
            return Err(self.reject(&[Value::Object(object)], "counting"));
        }
        let dropped = self.watched(object, Watch::Count(item))?;
        let recent = self.matches(self.heap.kind(object), self.recent(object), item)?;
        self.binary(Binary::Add, dropped, Value::count(recent))
    }

    pub(super) fn has_seen(&self, object: Ref, item: Value) -> Step<bool> {
        let (kind, seen) = (self.heap.kind(object), self.watched(object, Watch::Sight(item))?);
        let (index, history) = self.history(object);
        let overlap =
            self.length(item).filter(|_| kind == Kind::TextHistory).unwrap_or(0).saturating_sub(1);
        if history.kept < overlap {
            return Err(Lesson::Keep(index, overlap).into());
        }
        Ok(self.truth(seen)? || self.matches(kind, self.recent(object), item)? > 0)
    }

    fn matches(&self, kind: Kind, items: &[Value], item: Value) -> Step<usize> {
        if kind == Kind::TextHistory {
            return Ok(self.string(&items[0])?.matches(self.string(&item)?).count());
        }
        self.count_of(items, item)
    }

    pub(super) fn continue_text(&mut self, history: Ref, more: Value) -> Step<Value> {
        let (longer, recent) = (self.copy(history), self.recent(history)[0]);
        let recent = self.binary(Binary::Add, recent, more)?;
        *self.heap.items_mut(longer.reference()).last_mut().expect("it has recent text") = recent;
        Ok(longer)
    }

    /// Makes a list a history in place, or a string a new one, unless it is still short.
    pub fn begin_history(&mut self, value: Value, index: u32, history: &History) -> Value {
        if history.kept > 0 && self.length(value) <= Some(history.kept) {
            return value;
        }
        let watched = history.watched.iter().map(|watch| match watch {
            Watch::Count(_) | Watch::Shape(..) => Value::Int(0),
            Watch::Sight(_) | Watch::Everything | Watch::Sample => Value::Bool(false),
        });
        let summary: Values = [Value::Int(0); FIRST_WATCH].into_iter().chain(watched).collect();
        let Value::Object(list) = value else {
            return self.heap.alloc_in(
                Order::Forgotten(index),
                Kind::TextHistory,
                summary.into_iter().chain([value]),
            );
        };
        self.heap.splice(list, 0..0, &summary);
        let header = self.heap.header_mut(list);
        (header.kind, header.order) = (Kind::History, Order::Forgotten(index));
        value
    }

    /// Moves all but the last few items into the summary.
    pub fn trim_history(&mut self, object: Ref) -> Step<()> {
        let ((index, history), kind) = (self.history(object), self.heap.kind(object));
        let (count, all) = (
            self.recent_length(object).saturating_sub(history.kept),
            Values::from_slice(self.recent(object)),
        );
        if count == 0 {
            return Ok(());
        }
        let (dropped, kept): (Values, Values) = if kind == Kind::TextHistory {
            let [dropped, kept] =
                [[Value::None, Value::count(count)], [Value::count(count), Value::None]]
                    .map(|[start, stop]| self.slice(all[0], [start, stop, Value::None]));
            ([dropped?][..].into(), [kept?][..].into())
        } else {
            (all[..count].into(), all[count..].into())
        };
        // What cannot be summed up does no harm until it is asked for.
        let or_unknown = |result: Step<Value>| {
            result.or_else(|stop| match *stop {
                Stop::Doubt(doubt) => Ok(Value::Unknown(doubt)),
                Stop::Learn(_) | Stop::Failed(_) => Err(stop),
                _ => Ok(Value::Unknown(Doubt::Treatment(index))),
            })
        };
        let mut items =
            Values::from_slice(&self.heap.items(object)[..FIRST_WATCH + history.watched.len()]);
        items[0] = self.binary(Binary::Add, items[0], Value::count(count))?;
        for &item in dropped.iter().filter(|_| history.summed) {
            items[1] = or_unknown(self.binary(Binary::Add, items[1], item))?;
        }
        for (field, watch) in items[FIRST_WATCH..].iter_mut().zip(&history.watched) {
            *field = or_unknown(match *watch {
                Watch::Count(item) => self
                    .matches(kind, &dropped, item)
                    .and_then(|found| self.binary(Binary::Add, *field, Value::count(found))),
                Watch::Sight(item) if *field == Value::Bool(false) => {
                    self.matches(kind, &all, item).map(|found| Value::Bool(found > 0))
                }
                Watch::Sample => {
                    Ok(Value::Bool(self.trial.is_none() || *field != Value::Bool(false)))
                }
                _ => Ok(*field),
            })?;
        }
        if let Some(place) = history.watched.iter().position(|&watch| watch == Watch::Everything) {
            let (fields, intact) = (&mut items[FIRST_WATCH..], Value::Bool(false));
            if fields[place] == intact {
                let sorted =
                    dropped.iter().try_for_each(|&item| self.sort_in(object, item, fields));
                fields[place] = or_unknown(sorted.map(|()| intact))?;
            }
        }
        items.extend(kept);
        self.heap.replace(object, &items);
        Ok(())
    }
}
