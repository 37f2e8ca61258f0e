//! Building containers, and their items.

use super::Machine;
use crate::model::python::code::Operand;
use crate::model::python::heap::{Kind, Order};
use crate::model::python::library;
use crate::model::python::state::knowledge::{Lesson, Part};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Ref, Value, Values};
use crate::number::narrow;

/// How many numbers a range has.
pub fn steps_between(start: i64, stop: i64, step: i64) -> u64 {
    let gap = (i128::from(stop) - i128::from(start)) * i128::from(step.signum());
    (gap.max(0) as u64).div_ceil(step.unsigned_abs())
}

impl Machine<'_> {
    pub(super) fn build(&mut self, kind: Kind, operands: &[Operand]) -> Step<Value> {
        let (registers, constants) = (&self.registers[self.base..], &self.world.code.constants);
        let items = operands.iter().map(|operand| match *operand {
            Operand::Register(register) => registers[register as usize],
            Operand::Constant(index) => constants[index as usize],
        });
        if !matches!(kind, Kind::Set | Kind::Dict) {
            return Ok(self.heap.alloc(kind, items));
        }
        let items: Values = items.collect();
        if kind == Kind::Set {
            return self.new_set(kind, Order::Known, &items);
        }
        let dict = self.heap.alloc(kind, []);
        items
            .chunks(2)
            .try_for_each(|entry| self.insert(dict.reference(), entry[0], entry[1]))
            .map(|()| dict)
    }

    /// Of a string, a range or a container that keeps all its items.
    pub fn length(&self, value: Value) -> Option<usize> {
        match self.heap.kind_of(value) {
            None => self.heap.text(&value).map(|text| text.chars().count()),
            Some((Kind::List | Kind::Tuple | Kind::Set | Kind::FrozenSet, object)) => {
                Some(self.heap.items(object).len())
            }
            Some((Kind::Range, range)) => Some(self.range(range).2),
            Some((Kind::View, view)) => self.length(self.heap.items(view)[0]),
            Some((kind, dict)) => kind.is_dict().then(|| self.entries(dict).len()),
        }
    }

    /// Its start, its step and its length.
    pub fn range(&self, range: Ref) -> (i64, i64, usize) {
        let [start, stop, step] =
            self.heap.fields(range).map(|field| field.small_int().unwrap_or(0));
        (start, step, narrow(steps_between(start, stop, step)))
    }

    /// To a list, or to the set that a comprehension builds.
    #[inline]
    pub fn append(&mut self, container: Value, item: Value) -> Step<()> {
        let object = container.reference();
        if self.heap.kind(object) == Kind::Set {
            return self.add(object, item);
        }
        self.grow(object)?;
        self.heap.extend(object, &[item]);
        Ok(())
    }

    pub fn extend(&mut self, list: Value, source: Value) -> Step<()> {
        self.grow(list.reference())?;
        let (items, order) = match self.heap.kind_of(source) {
            Some((Kind::List, other)) => {
                (Values::from_slice(self.heap.items(other)), self.order_of(source))
            }
            _ => (self.bag(source)?, self.order_of_items(source)),
        };
        if let (Kind::History, Some(doubt)) = (self.heap.kind(list.reference()), order.doubt()) {
            return Err(self.opaque(list).unwrap_or(doubt.into()));
        }
        self.reserve(
            (self.heap.items(list.reference()).len() * usize::from(items.len() > 1000)
                + items.len()) as f64,
        )?;
        self.heap.extend(list.reference(), &items);
        self.heap.header_mut(list.reference()).order = self.order_of(list).and(order);
        Ok(())
    }

    #[inline]
    fn grow(&self, list: Ref) -> Step<()> {
        self.own(list)?;
        if self.heap.kind(list) == Kind::History {
            return Ok(());
        }
        self.guess(list, |place| place.part(Part::Contents), Lesson::TryHistory)?;
        if self.world.code.is_script { self.guess_tape(list) } else { Ok(()) }
    }

    pub(super) fn unpack(
        &mut self,
        source: Value,
        targets: &[Operand],
        star: Option<u16>,
    ) -> Step<()> {
        if let (Some(list), None) = (
            self.plain_items(source)
                .filter(|items| items.len() == targets.len())
                .map(|_| source.reference()),
            star,
        ) {
            for (index, target) in targets.iter().enumerate() {
                if let Operand::Register(register) = *target {
                    self.set(register, self.heap.items(list)[index]);
                }
            }
            return Ok(());
        }
        let mut items = self.sequence(source)?;
        let named = targets.len() - usize::from(star.is_some());
        if items.len() < named || (star.is_none() && items.len() > named) {
            return Err(Stop::raise(
                "ValueError",
                format_args!("{} values cannot be unpacked into {named}", items.len()),
            ));
        }
        if let Some(star) = star.map(usize::from) {
            let rest = star..star + items.len() - named;
            let list = self.heap.alloc(Kind::List, items.drain(rest));
            items.insert(star, list);
        }
        self.exhaust_spent();
        for (target, item) in targets.iter().zip(items) {
            if let Operand::Register(register) = *target {
                self.set(register, item);
            }
        }
        Ok(())
    }

    /// The place that `index` means among so many items.
    #[inline]
    pub fn index(&self, index: Value, length: usize) -> Step<usize> {
        let index = self.integer(index)?;
        let place = if index < 0 {
            usize::try_from(index.unsigned_abs()).ok().and_then(|back| length.checked_sub(back))
        } else {
            usize::try_from(index).ok()
        };
        let fault =
            || Stop::raise("IndexError", format_args!("there is no item {index} among {length}"));
        place.filter(|&place| place < length).ok_or_else(fault)
    }

    #[inline]
    pub fn item(&mut self, container: Value, key: Value) -> Step<Value> {
        match self.heap.kind_of(container) {
            Some((Kind::List | Kind::Tuple, object)) => {
                let items = self.in_order(object)?;
                self.seen(items[self.index(key, items.len())?])
            }
            _ => self.other_item(container, key),
        }
    }

    fn other_item(&mut self, container: Value, key: Value) -> Step<Value> {
        match self.heap.kind_of(container) {
            Some((kind, dict)) if kind.is_dict() => match self.lookup(dict, key)? {
                Some(value) => Ok(value),
                None if kind == Kind::Counter => Ok(Value::Int(0)),
                None if self.counts_from_zero(dict) => {
                    self.set_item(container, key, Value::Int(0), true).map(|()| Value::Int(0))
                }
                None if kind == Kind::DefaultDict && self.heap.items(dict)[0] != Value::None => {
                    Stop::delegate("_missing", &[container, key, self.heap.items(dict)[0]])
                }
                None => Err(Stop::raise("KeyError", self.sketch(key))),
            },
            Some((Kind::Range, range)) => {
                let (start, step, count) = self.range(range);
                Ok(Value::Int(
                    start.wrapping_add(step.wrapping_mul(self.index(key, count)? as i64)),
                ))
            }
            Some((Kind::History | Kind::TextHistory, history)) => {
                let key = self.counted_from_end(history, key)?;
                let recent = self.recent_from(history, key)?;
                self.item(recent, key)
            }
            Some((Kind::Tally, tally)) if self.heap.items(tally)[0] == Value::Bool(true) => {
                self.tallied(tally, key)
            }
            Some((Kind::Instance, _)) => self.delegate_special("__getitem__", &[container, key]),
            None if container.is_text() => {
                let text = self.string(&container)?;
                self.spend(text.len() / 8);
                let symbol = text.chars().nth(self.index(key, text.chars().count())?);
                Ok(library::character(symbol.unwrap_or_default()))
            }
            _ => Err(self.reject(&[container], "an index")),
        }
    }

    pub fn set_item(
        &mut self,
        container: Value,
        key: Value,
        value: Value,
        accumulates: bool,
    ) -> Step<()> {
        let object = match self.heap.kind_of(container) {
            Some((Kind::List, list)) => {
                let place = self.index(key, self.in_order(list)?.len())?;
                self.own(list)?;
                self.heap.items_mut(list)[place] = value;
                list
            }
            Some((Kind::Tally, tally)) if accumulates => {
                return self.set_tallied(tally, key, value);
            }
            Some((kind, dict)) if kind.is_dict() => {
                if accumulates && self.world.code.is_script && self.find(dict, key)?.is_none() {
                    self.own(dict)?;
                    self.guess(dict, |place| place.part(Part::Contents), Lesson::TryTally)?;
                }
                self.insert(dict, key, value).map(|()| dict)?
            }
            _ => return Err(self.reject(&[container], "assigning to an item")),
        };
        if accumulates && (value.is_number() || value.is_counter()) {
            let items = self.entries(object).len();
            let key = if self.heap.kind(object) == Kind::List {
                Value::count(self.index(key, items)?)
            } else {
                key
            };
            self.guess(object, |place| place.item(key, items), Lesson::TryCounter)?;
        }
        Ok(())
    }

    pub fn delete_item(&mut self, container: Value, key: Value) -> Step<()> {
        match self.heap.kind_of(container) {
            Some((Kind::List, list)) => {
                let place = self.index(key, self.in_order(list)?.len())?;
                self.own(list).map(|()| self.heap.splice(list, place..place + 1, &[]))
            }
            Some((kind, dict)) if kind.is_dict() => match self.remove(dict, key)? {
                None if kind != Kind::Counter => Err(Stop::raise("KeyError", self.sketch(key))),
                _ => Ok(()),
            },
            _ => Err(self.reject(&[container], "deleting an item")),
        }
    }
}
