//! A state in the user's own names.

use std::collections::BTreeSet;

use crate::model::python::code::Name;
use crate::model::python::heap::Kind;
use crate::model::python::machine::{Machine, steps_between};
use crate::model::python::value::{Doubt, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: String,
    /// With what joins it to the name, such as `=`.
    pub value: String,
    pub is_hidden: bool,
}

impl Variable {
    /// Whether it is part of an expression that is being worked out.
    pub fn is_pending(&self) -> bool {
        self.name == crate::model::python::code::PENDING
    }
}

impl Machine<'_> {
    /// Those that the state holds. A counter is none of them, and an object is one for each attribute.
    pub fn variables(&self) -> Vec<Variable> {
        let (code, mut found) = (self.world.code, Vec::new());
        for slot in 0..self.globals.len() {
            self.list(self.global_name(slot), "", self.globals[slot], &mut found);
        }
        for frame in self.frames() {
            let function = code.function_at(frame.pc);
            for register in self.world.live(frame) {
                let name = function.variables.get(register).filter(|_| !code.is_prelude(frame.pc));
                self.list(
                    *name.unwrap_or(&function.scratch),
                    "",
                    self.registers[frame.base as usize + register],
                    &mut found,
                );
            }
        }
        found
    }

    /// Makes every variable and attribute of these names unknown.
    pub fn forget(&mut self, names: &BTreeSet<String>, doubt: Doubt) {
        let (code, unknown) = (self.world.code, Value::Unknown(doubt));
        let is_named = |name: Name| names.contains(code.name(name));
        for slot in 0..self.globals.len() {
            if is_named(self.global_name(slot)) {
                self.globals[slot] = unknown;
            }
        }
        for frame in self.frames().collect::<Vec<_>>() {
            let variables = code.function_at(frame.pc).variables.iter().enumerate();
            for (register, _) in variables.filter(|&(_, &name)| is_named(name)) {
                let value = &mut self.registers[frame.base as usize + register];
                if !matches!(self.heap.kind_of(*value), Some((Kind::Cell, _))) {
                    *value = unknown;
                }
            }
        }
        for object in self.heap.own_objects() {
            let kind = self.heap.kind(object);
            if matches!(kind, Kind::Instance | Kind::Class | Kind::Cell) {
                let entries = self.heap.items_mut(object)[kind.layout().0..].chunks_mut(2);
                entries
                    .filter(|entry| is_named(entry[0].index() as Name))
                    .for_each(|entry| entry[1] = unknown);
            }
        }
    }

    fn list(&self, name: Name, owner: &str, value: Value, found: &mut Vec<Variable>) {
        let info = &self.world.code.names[name as usize];
        let name = format!("{owner}{}", info.text);
        let value = match (value, self.heap.kind_of(value)) {
            (Value::Counter { counter, offset }, _) if self.origins[counter as usize].has_floor => {
                match self.stride_of(self.origins[counter as usize]) {
                    1 => format!(">={offset}"),
                    stride => format!("={offset},{},…", offset + stride),
                }
            }
            (Value::Counter { .. } | Value::Form(_) | Value::Unknown(_) | Value::Unbound, _) => {
                return;
            }
            (_, Some((Kind::Cell, cell))) => {
                let [name, value] = self.heap.fields(cell);
                return self.list(name.index() as Name, owner, value, found);
            }
            (_, Some((Kind::Instance, instance)))
                if owner.len() < 40 && !self.heap.is_frozen(instance) =>
            {
                return self.entries(instance).for_each(|entry| {
                    self.list(entry[0].index() as Name, &format!("{name}."), entry[1], found)
                });
            }
            (_, Some((kind, iterator))) if kind.is_iterator() => {
                match (kind, self.heap.items(iterator)) {
                    (Kind::Counting, &[Value::Int(next), Value::Int(stop), Value::Int(step)]) => {
                        format!(": {} more after this pass", steps_between(next, stop, step))
                    }
                    (Kind::Cursor, &[items, Value::Int(index), _]) => {
                        format!(": item {index} of {}", self.sketch(items))
                    }
                    (_, fields) => format!(
                        "={}",
                        crate::error::join(fields.iter().map(|&field| self.sketch(field)), " ")
                    ),
                }
            }
            _ => format!("={}", self.sketch(value)),
        };
        found.push(Variable { name, value, is_hidden: info.is_hidden });
    }
}
