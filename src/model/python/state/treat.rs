//! What the treatment of a place makes of its value.

use super::Position;
use super::bytes::Tag;
use super::encode::Encoder;
use super::knowledge::{Lesson, Part, Treatment};
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::{Machine, Origin};
use crate::model::python::stop::Step;
use crate::model::python::value::Value;
use crate::number::Scalar;

impl Encoder {
    pub(super) fn treated(
        &mut self,
        machine: &mut Machine,
        mut value: Value,
        Position { place, is_data, .. }: Position,
    ) -> Step<()> {
        let part = match value {
            Value::Int(_)
            | Value::Ratio { .. }
            | Value::Big(_)
            | Value::Counter { .. }
            | Value::Form(_)
                if is_data =>
            {
                Some(place)
            }
            Value::Text(_) | Value::LongText(_) if is_data => Some(place.part(Part::Text)),
            Value::Object(object)
                if !machine.heap.is_frozen(object) && self.number_of(object).is_none() =>
            {
                Some(place.part(Part::Contents))
            }
            _ => None,
        };
        let kind = machine.heap.kind_of(value).filter(|_| machine.order_of(value) == Order::Known);
        match (part.and_then(|part| machine.world.knowledge.treatment_at(part)), value) {
            (Some((treatment, &Treatment::Counter { floor, .. })), _)
                if value.is_number() || value.is_counter() =>
            {
                let counts = match (floor, value) {
                    (None, _) => true,
                    (Some(floor), Value::Int(int) | Value::Ratio { numer: int, denom: 1, .. }) => {
                        int >= floor
                    }
                    (Some(floor), Value::Counter { counter, offset })
                        if machine.origins[counter as usize].has_floor && offset >= floor =>
                    {
                        let (source, stride) = (
                            machine.origins[counter as usize],
                            machine.world.knowledge.stride(treatment),
                        );
                        if machine.stride_of(source) % stride != 0 {
                            return Err(Lesson::Stride(source.treatment, stride).into());
                        }
                        true
                    }
                    _ if value.is_counter() => return Err(Lesson::Inspected(treatment).into()),
                    _ => false,
                };
                if counts {
                    self.counter(machine, value, Origin { treatment, has_floor: floor.is_some() });
                    return Ok(());
                }
            }
            (Some((_, &Treatment::Level { leader, .. })), Value::Int(score @ 0..))
                if machine
                    .world
                    .knowledge
                    .floor(leader)
                    .is_some_and(|floor| self.begins_level(leader, score >= floor)) =>
            {
                self.counter(machine, value, Origin { treatment: leader, has_floor: true });
                return Ok(());
            }
            (Some((index, Treatment::History(history))), _)
                if value.is_text() || matches!(kind, Some((Kind::List, _))) =>
            {
                value = machine.begin_history(value, index, history);
            }
            (Some((index, Treatment::Tally(_))), Value::Object(dict))
                if kind.is_some_and(|(kind, _)| kind.is_dict()) =>
            {
                machine.begin_tally(dict, index)?
            }
            (Some((index, Treatment::Bag)), Value::Object(object))
                if kind.is_some_and(|(kind, _)| kind == Kind::List || kind.is_dict())
                    && machine.entries(object).len() > 1 =>
            {
                // Which of 1 and True comes first would show in `max`.
                let sort = |entry: &[Value]| std::mem::discriminant(&entry[0]);
                let first = machine.entries(object).next().map(sort);
                if machine
                    .entries(object)
                    .any(|entry| Some(sort(entry)) != first || entry[0].is_counter())
                {
                    return Err(Lesson::Inspected(index).into());
                }
                machine.heap.header_mut(object).order = Order::Forgotten(index);
            }
            _ => {}
        }
        self.as_it_is(machine, value, place)
    }

    /// Whether an int is written as part of its level. The first one that is met settles that.
    fn begins_level(&mut self, leader: u32, is_high: bool) -> bool {
        match self.levels.iter().find(|(own, _)| *own == leader) {
            Some((_, first)) => matches!(first, Value::Int(_)),
            None if is_high => true,
            None => {
                self.levels.push((leader, Value::None));
                false
            }
        }
    }

    /// Writes a score by its gap from the first of its level, if that is known.
    fn as_gap(&mut self, value: Value, leader: u32) -> bool {
        let gap = match (self.levels.iter().find(|(own, _)| *own == leader), value) {
            (Some(&(_, Value::Int(first))), Value::Int(score)) => score.checked_sub(first),
            (
                Some(&(_, Value::Counter { counter: first, offset: base })),
                Value::Counter { counter, offset },
            ) if first == counter => offset.checked_sub(base),
            (Some(_), _) => None,
            (None, _) => {
                self.levels.push((leader, value));
                None
            }
        };
        gap.map(|gap| self.out.tag(Tag::Level).unsigned(leader).signed(gap)).is_some()
    }

    pub(super) fn counter(&mut self, machine: &Machine, value: Value, origin: Origin) {
        if machine.is_level(origin) && self.as_gap(value, origin.treatment) {
            return;
        }
        self.out.tag(Tag::Counter).unsigned(origin.treatment << 1 | u32::from(origin.has_floor));
        let (mut floor, stride) = (machine.floor_of(origin), machine.stride_of(origin));
        if stride > 1
            && let Value::Int(int)
            | Value::Ratio { numer: int, .. }
            | Value::Counter { offset: int, .. } = value
        {
            let rest = (int - floor).rem_euclid(stride);
            self.out.signed(rest);
            floor += rest;
        }
        match value {
            Value::Int(int) if floor >= 0 => self.effect.simple_form(None, int - floor),
            Value::Counter { counter, offset } if floor >= 0 => {
                self.effect.simple_form(Some(counter), offset - floor)
            }
            _ => {
                let mut form = machine.heap.form(value).expect("it is numeric");
                form.constant = &form.constant - &Scalar::from(floor);
                self.effect.form(&form);
            }
        }
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn is_level(&self, origin: Origin) -> bool {
        origin.has_floor
            && matches!(self.world.knowledge.treatment(origin.treatment).1, Treatment::Level { .. })
    }

    /// The counter itself is a multiple of this.
    #[inline]
    pub fn stride_of(&self, origin: Origin) -> i64 {
        if origin.has_floor { self.world.knowledge.stride(origin.treatment) } else { 1 }
    }

    #[inline]
    pub fn floor_of(&self, origin: Origin) -> i64 {
        origin
            .has_floor
            .then(|| self.world.knowledge.floor(origin.treatment))
            .flatten()
            .unwrap_or(0)
    }
}
