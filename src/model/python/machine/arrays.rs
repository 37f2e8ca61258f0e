//! numpy's arrays. Each wraps a list, so states treat it as they would that list.

use super::array_operators::Operator;
use super::{Arguments, Machine};
use crate::model::python::code::{Binary, Comparison, Instruction, Unary};
use crate::model::python::heap::Kind;
use crate::model::python::library::{self, Owner};
use crate::model::python::state::knowledge::Lesson;
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::Value;

/// The functions that read an array as they would a list.
const READERS: &str = "len sum min max any all list tuple set frozenset sorted reversed enumerate zip map filter Counter choice choices mean fmean prod tqdm";

#[derive(Clone, Copy, PartialEq)]
pub enum ItemType {
    Bool,
    Int,
    /// Ints that may overflow past 16 bits.
    Short,
    Float,
    /// Nothing may be stored in it.
    Other,
    /// Arrays of one dimension, all alike.
    Rows,
}

pub(super) fn unsupported() -> Box<Stop> {
    Box::new(Stop::Array)
}

impl Machine<'_> {
    /// An array's list, or else the value itself.
    pub fn list_in(&self, value: Value) -> Value {
        match self.heap.kind_of(value) {
            Some((Kind::Array, array)) => self.heap.items(array)[0],
            _ => value,
        }
    }

    pub fn is_array(&self, value: Value) -> bool {
        self.list_in(value) != value
    }

    pub(super) fn has_numpy(&self) -> bool {
        self.world.knowledge.knows(Lesson::Numpy)
    }

    /// Comes before making a value that is numpy's, and whose comparisons give numpy's truths.
    pub fn enter_numpy(&self) -> Step<()> {
        if self.has_numpy() { Ok(()) } else { Err(Lesson::Numpy.into()) }
    }

    /// Comes before what numpy's truths do otherwise than Python's.
    pub(super) fn check_truths(&self) -> Step<()> {
        if !self.has_numpy() {
            return Ok(());
        }
        Err(Stop::refuse(
            "numpy's truths give another result here than Python's: put `int(...)` around one, or write `==` or `not`",
        ))
    }

    pub fn typed_array(&mut self, list: Value, item_type: ItemType) -> Value {
        self.heap.alloc(Kind::Array, [list, Value::Int(item_type as i64), Value::None, Value::None])
    }

    /// Around a list that nothing else holds.
    pub fn new_array(&mut self, list: Value) -> Step<Value> {
        self.enter_numpy()?;
        if self.heap.kind(list.reference()) == Kind::History {
            return Ok(self.typed_array(list, ItemType::Other));
        }
        let items = self.bag(list)?;
        if items.first().is_some_and(|&first| self.plain_items(self.list_in(first)).is_some()) {
            return self.new_rows(list);
        }
        let all = |test: fn(Value) -> bool| items.iter().copied().all(test);
        let is_plain = |&item: &Value| {
            item.is_number()
                || item.is_counter()
                || matches!(item, Value::Unknown(_))
                || matches!(self.heap.kind_of(item), Some((Kind::Uniform, _)))
        };
        let is_huge =
            |&item: &Value| matches!(item, Value::Big(_)) && self.type_name(item) == "int";
        let item_type = match () {
            () if !all(Value::is_text)
                && (!items.iter().all(is_plain) || items.iter().any(is_huge)) =>
            {
                return Err(unsupported());
            }
            () if items.is_empty()
                || items.iter().any(|&item| {
                    self.heap.number(item).is_some_and(|number| number.is_float())
                }) =>
            {
                ItemType::Float
            }
            () if all(|item| matches!(item, Value::Bool(_))) => ItemType::Bool,
            () if all(|item| matches!(item, Value::Int(_))) => ItemType::Int,
            () => ItemType::Other,
        };
        Ok(self.typed_array(list, item_type))
    }

    pub fn item_type(&self, array: Value) -> ItemType {
        use ItemType::*;
        [Bool, Int, Short, Float, Other, Rows][self.heap.items(array.reference())[1].index()]
    }

    /// What storing `item` makes of it. With `adds`, it comes from adding to the item that was there.
    pub fn as_item_of(&mut self, container: Value, item: Value, adds: bool) -> Step<Value> {
        if !self.is_array(container) {
            return Ok(item);
        }
        match (self.item_type(container), item) {
            (ItemType::Other | ItemType::Rows, _) => Err(unsupported()),
            _ if item.is_text() => Err(unsupported()),
            (ItemType::Bool, _) => self.truth(item).map(Value::Bool),
            (ItemType::Int, Value::Counter { .. }) if adds => Ok(item),
            (ItemType::Int, _) => library::call(self, "int", &[item]),
            (ItemType::Short, _) => i16::try_from(self.integer(item)?)
                .map(|short| Value::Int(short.into()))
                .map_err(|_| unsupported()),
            (ItemType::Float, _) => library::call(self, "float", &[item]),
        }
    }

    /// The list to change. A slice has a copy of its items, so neither it nor its source may change.
    pub fn list_to_change(&self, container: Value) -> Step<Value> {
        let source = |value| self.is_array(value).then(|| self.heap.items(value.reference())[2]);
        let shows_it = |base: Value| {
            base == container
                || (self.has_rows(base)
                    && self.heap.items(self.list_in(base).reference()).contains(&container))
        };
        match source(container) {
            None => Ok(container),
            Some(Value::None)
                if !self.has_rows(container)
                    && !self.reachable(|_| true).filter_map(source).any(shows_it) =>
            {
                Ok(self.list_in(container))
            }
            Some(_) => Err(unsupported()),
        }
    }

    /// As [`set_item`](Self::set_item), for an array too.
    pub fn store_item(
        &mut self,
        container: Value,
        key: Value,
        item: Value,
        adds: bool,
    ) -> Step<()> {
        if self.has_rows(container)
            && let Some(&[row, column]) = self.flat_tuple(key)
        {
            let row = self.array_item(container, row)?;
            return self.store_item(row, column, item, adds);
        } else if self.is_array(container) && !matches!(key, Value::Int(_)) {
            return Err(self.bad_key(key));
        }
        let item = self.as_item_of(container, item, adds)?;
        self.set_item(self.list_to_change(container)?, key, item, adds)
    }

    pub fn array_slice(&mut self, source: Value, bounds: [Value; 3]) -> Step<Value> {
        let Some((Kind::Array, array)) = self.heap.kind_of(source) else {
            return Err(unsupported());
        };
        let [list, _, base] = self.heap.fields(array);
        let (items, base) =
            (self.slice(list, bounds)?, if base == Value::None { source } else { base });
        let item_type = if self.has_rows(source) { ItemType::Rows } else { ItemType::Other };
        Ok(self.heap.alloc(Kind::Array, [items, Value::Int(item_type as i64), base, Value::None]))
    }

    fn call_on_lists(&mut self, callee: Value, mut arguments: Arguments) -> Step<()> {
        let source = arguments.positional.first().copied().unwrap_or_default();
        let is_reader = READERS.split(' ').any(|name| library::is(callee, name));
        let named = arguments.named.iter_mut().map(|(_, value)| value);
        arguments
            .positional
            .iter_mut()
            .chain(named)
            .for_each(|value| *value = self.list_in(*value));
        match arguments.positional[..] {
            [_, start, stop, step] if library::is(callee, "_slice") && self.is_array(source) => {
                self.array_slice(source, [start, stop, step]).map(|slice| self.finish_call(slice))
            }
            _ if is_reader => self.call(callee, &mut arguments),
            _ => Err(unsupported()),
        }
    }

    /// Carries out the present instruction, which has met an array.
    pub(super) fn on_array(&mut self) -> Step<()> {
        let (code, mut gathered) = (self.world.code, Arguments::default());
        let result = match code.instructions[self.pc as usize] {
            Instruction::Binary { op, in_place, left, right, .. } => {
                match (self.get(left), self.get(right)) {
                    (left, right) if in_place && self.is_array(left) => {
                        self.update_array(op, left, right)?
                    }
                    (left, right) if !in_place || self.heap.kind_of(left).is_none() => {
                        self.item_by_item(Operator::Binary(op), left, right)?
                    }
                    _ => return Err(unsupported()),
                }
            }
            Instruction::Unary { op: Unary::Negate, from, .. } => self.item_by_item(
                Operator::Binary(Binary::Subtract),
                Value::Int(0),
                self.get(from),
            )?,
            Instruction::Compare {
                op: op @ (Comparison::In | Comparison::NotIn),
                left,
                right,
                ..
            } => Value::Bool(self.compare(op, self.get(left), self.list_in(self.get(right)))?),
            Instruction::Compare { op, left, right, .. }
                if self.is_array(self.get(left)) || self.is_array(self.get(right)) =>
            {
                self.item_by_item(Operator::Compare(op), self.get(left), self.get(right))?
            }
            Instruction::BranchOn {
                op: op @ (Comparison::In | Comparison::NotIn),
                left,
                right,
                when,
                target,
            } => {
                self.jump_if(
                    self.compare(op, self.get(left), self.list_in(self.get(right)))? == when,
                    target,
                );
                return Ok(());
            }
            Instruction::Unary { op: Unary::Invert, from, .. } => {
                let array = self.get(from);
                self.for_each(
                    library::member(Owner::Internal, "_invert").unwrap_or_default(),
                    &[array],
                    self.has_rows(array),
                )?
            }
            Instruction::GetItem { container, key, .. } => {
                self.array_item(self.get(container), self.get(key))?
            }
            Instruction::SetItem { container, key, from, accumulates } => {
                return self
                    .store_item(self.get(container), self.get(key), self.get(from), accumulates)
                    .map(|()| self.pc += 1);
            }
            Instruction::Unpack { from, to, star } => {
                return self
                    .unpack(self.list_in(self.get(from)), code.operands(to), star)
                    .map(|()| self.pc += 1);
            }
            Instruction::Call { callee, arguments, shape, .. } => {
                self.gather(code.operands(arguments), shape, &mut gathered)?;
                return self.call_on_lists(self.get(callee), gathered);
            }
            Instruction::CallMethod { name, arguments, shape, .. } => {
                self.gather(code.operands(arguments), shape, &mut gathered)?;
                let members = &code.names[name as usize].members;
                return match gathered.positional.remove(0) {
                    Value::Module(module) => {
                        self.call_on_lists(members.of(module).ok_or_else(unsupported)?, gathered)
                    }
                    receiver
                        if gathered.positional.len() == 1
                            && self.is_array(gathered.positional[0])
                            && matches!(
                                (code.name(name), &*self.type_name(receiver)),
                                ("extend", "list") | ("join", "str")
                            ) =>
                    {
                        self.call_method(
                            name,
                            &mut [receiver, self.list_in(gathered.positional[0])][..].into(),
                        )
                    }
                    _ => Err(unsupported()),
                };
            }
            _ => return Err(unsupported()),
        };
        self.finish_call(result);
        Ok(())
    }
}
