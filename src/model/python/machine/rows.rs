//! Arrays of two dimensions, and arrays that have an item for each of many trials.
//!
//! The items of the latter are not kept, so two of them cannot be gone through side by side. Each has
//! a *recipe* in their place: a function, its arguments, and the recipes of those that are such arrays.
//! The prelude plays a recipe again, once for all trials. No mean changes by that.

use std::sync::atomic::Ordering::Relaxed;

use super::arrays::{ItemType, unsupported};
use super::{MOST_FOLLOWED_PASSES, Machine};
use crate::model::python::heap::Kind;
use crate::model::python::library;
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Value, Values};

impl Machine<'_> {
    pub fn has_rows(&self, value: Value) -> bool {
        self.is_array(value) && self.item_type(value) == ItemType::Rows
    }

    pub(super) fn new_rows(&mut self, list: Value) -> Step<Value> {
        let (mut rows, mut shapes) = (Values::new(), Vec::new());
        for row in self.sequence(list)? {
            let items = self.list_in(row);
            let length = self.plain_items(items).ok_or_else(unsupported)?.len();
            let copy =
                library::call(self, "list", &[items]).and_then(|copy| self.new_array(copy))?;
            shapes.push((length, self.item_type(copy)));
            rows.push(copy);
        }
        if shapes.iter().any(|&shape| shape != shapes[0] || shape.1 == ItemType::Rows) {
            return Err(unsupported());
        }
        let rows = self.heap.alloc(Kind::List, rows);
        Ok(self.typed_array(rows, ItemType::Rows))
    }

    fn recipe_of(&self, value: Value) -> Option<Value> {
        self.is_array(value)
            .then(|| self.heap.items(value.reference())[3])
            .filter(|&recipe| recipe != Value::None)
    }

    /// `function` for each item of those `arguments` that are arrays. It is none if one of them is too
    /// long to keep and has no recipe, or if any other could yet change.
    pub fn recipe(
        &mut self,
        function: Value,
        arguments: &[Value],
        gives_rows: bool,
    ) -> Option<Value> {
        let sources: Values =
            arguments.iter().map(|&each| self.recipe_of(each).unwrap_or(Value::None)).collect();
        let mut counts = sources
            .iter()
            .filter(|&&source| source != Value::None)
            .map(|source| self.heap.items(source.reference())[3]);
        let count = counts.next().filter(|&count| counts.all(|other| other == count))?;
        let fixed = |(&argument, &source): (&Value, &Value)| match source {
            Value::None => (argument.is_inline()
                || argument.is_number()
                || matches!(argument, Value::Native(_)))
            .then_some(argument),
            _ => Some(Value::None),
        };
        let fixed = arguments.iter().zip(&sources).map(fixed).collect::<Option<Values>>()?;
        let [fixed, sources] = [fixed, sources].map(|items| self.heap.alloc(Kind::Tuple, items));
        Some(
            self.heap.alloc(Kind::List, [function, fixed, sources, count, Value::Bool(gives_rows)]),
        )
    }

    /// The array of a `list` that a `recipe`, if there is one, has given.
    pub fn made_by(&mut self, recipe: Value, list: Value, is_replay: bool) -> Step<Value> {
        let array = self.new_array(list)?;
        let Value::Object(fields) = recipe else { return Ok(array) };
        let [.., count, gives_rows]: [_; 5] = self.heap.fields(fields);
        // A short loop may yet be followed as written, and its draws must then be the same ones.
        if self.is_results(list) && count.index() as u64 > MOST_FOLLOWED_PASSES {
            self.heap.items_mut(array.reference())[3] = recipe;
        } else if is_replay {
            return Err(unsupported());
        }
        if gives_rows == Value::Bool(true) {
            self.heap.items_mut(array.reference())[1] = Value::Int(ItemType::Rows as i64);
        }
        self.world.trials.has_replay.fetch_or(is_replay, Relaxed);
        Ok(array)
    }

    /// Calls `function` for each item or row of those `arguments` that are arrays or lists.
    pub fn for_each(
        &mut self,
        function: Value,
        arguments: &[Value],
        gives_rows: bool,
    ) -> Step<Value> {
        let lists: Values = arguments.iter().map(|&argument| self.list_in(argument)).collect();
        let is_list = |list| {
            matches!(self.heap.kind_of(list), Some((Kind::List | Kind::Tuple | Kind::History, _)))
        };
        let mut spread = arguments.iter().zip(&lists).filter(|&(_, &list)| is_list(list));
        let (&first, &items) = spread.next().ok_or_else(unsupported)?;
        let (is_alone, has_rows) = (spread.clone().next().is_none(), self.has_rows(first));
        if spread.any(|(&other, &list)| {
            self.has_rows(other) != has_rows || self.length(list) != self.length(items)
        }) {
            return Err(unsupported());
        }
        let is_spread: Values = lists.iter().map(|&list| Value::Bool(is_list(list))).collect();
        let recipe = self.recipe(function, arguments, gives_rows);
        let [lists, is_spread] = [lists, is_spread].map(|each| self.heap.alloc(Kind::Tuple, each));
        match recipe {
            _ if !self.is_results(items) => {
                let count = library::call(self, "len", &[items])?;
                Stop::delegate("_each", &[function, lists, is_spread, count])
            }
            _ if is_alone && !has_rows => Stop::delegate(
                "_each_result",
                &[function, lists, is_spread, items, recipe.unwrap_or(Value::None)],
            ),
            Some(recipe) => Stop::delegate("_replay", &[recipe]),
            None => Err(unsupported()),
        }
    }

    pub fn prelude_function(&self, name: &str) -> Value {
        Value::Function(self.world.code.prelude[name])
    }

    pub(super) fn array_item(&mut self, container: Value, key: Value) -> Step<Value> {
        let (list, keys) = (self.list_in(container), self.list_in(key));
        match (self.heap.kind_of(keys), key) {
            (_, Value::Bool(_)) => Err(unsupported()),
            (None, _) => self.item(list, key),
            (Some((Kind::Tuple, pair)), _) if self.has_rows(container) => {
                match *self.heap.items(pair) {
                    [every, column @ Value::Int(_)] if library::is(every, "_every") => {
                        self.column(container, column)
                    }
                    [row, every] if library::is(every, "_every") => self.array_item(container, row),
                    [row, column] if row.is_number() && column.is_number() => {
                        self.array_item(container, row).and_then(|row| self.array_item(row, column))
                    }
                    _ => Err(self.bad_key(key)),
                }
            }
            (Some((Kind::List | Kind::History, _)), _)
                if self.is_array(container) && !self.has_rows(container) && !self.has_rows(key) =>
            {
                match self.recipe(self.prelude_function("_masked"), &[container, key], false) {
                    Some(recipe) => Stop::delegate("_replay_masked", &[recipe]),
                    None => self.picked(list, keys),
                }
            }
            _ => Err(unsupported()),
        }
    }

    pub(super) fn bad_key(&self, key: Value) -> Box<Stop> {
        let parts = self.plain_items(key).unwrap_or(std::slice::from_ref(&key));
        parts.iter().find_map(|&part| self.opaque(part)).unwrap_or_else(unsupported)
    }

    /// Its rows are copies, so they count as slices of `array`.
    pub fn reshaped(
        &mut self,
        array: Value,
        list: Value,
        rows: usize,
        columns: usize,
    ) -> Step<Value> {
        if self.length(list) != rows.checked_mul(columns) {
            return Err(self.opaque(list).unwrap_or_else(unsupported));
        }
        let row = |row: usize| {
            self.array_slice(
                array,
                [Value::count(row * columns), Value::count((row + 1) * columns), Value::None],
            )
        };
        let rows = (0..rows).map(row).collect::<Step<Values>>()?;
        let rows = self.heap.alloc(Kind::List, rows);
        Ok(self.typed_array(rows, ItemType::Rows))
    }

    /// It is a copy, so it counts as a slice.
    fn column(&mut self, rows: Value, column: Value) -> Step<Value> {
        if self.is_results(self.list_in(rows)) {
            return self.for_each(self.prelude_function("_item"), &[rows, column], false);
        }
        let items = self
            .sequence(self.list_in(rows))?
            .into_iter()
            .map(|row| self.item(self.list_in(row), column));
        let items = items.collect::<Step<Values>>()?;
        let (items, [_, _, base]) =
            (self.heap.alloc(Kind::List, items), self.heap.fields(rows.reference()));
        let base = if base == Value::None { rows } else { base };
        Ok(self
            .heap
            .alloc(Kind::Array, [items, Value::Int(ItemType::Other as i64), base, Value::None]))
    }

    /// The items at some indices, or where some truths hold.
    fn picked(&mut self, list: Value, keys: Value) -> Step<Value> {
        let (keys, mut items) = (self.sequence(keys)?, Values::new());
        let is_mask = !keys.is_empty() && keys.iter().all(|key| matches!(key, Value::Bool(_)));
        if is_mask && self.length(list) != Some(keys.len()) {
            return Err(self.opaque(list).unwrap_or_else(unsupported));
        }
        for (place, key) in
            keys.into_iter().enumerate().filter(|&(_, key)| !is_mask || key == Value::Bool(true))
        {
            items.push(self.item(list, if is_mask { Value::count(place) } else { key })?);
        }
        let items = self.heap.alloc(Kind::List, items);
        self.new_array(items)
    }
}
