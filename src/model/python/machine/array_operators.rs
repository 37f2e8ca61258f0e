//! Operators on numpy's arrays, which work item by item.

use super::Machine;
use super::arrays::unsupported;
use crate::model::python::code::{Binary, Comparison};
use crate::model::python::heap::Kind;
use crate::model::python::library::{self, Owner};
use crate::model::python::stop::Step;
use crate::model::python::value::{Value, Values};

/// An operator that works item by item.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Binary(Binary),
    Compare(Comparison),
}

const OPERATORS: [Operator; 16] = {
    use {
        Binary::*,
        Comparison::*,
        Operator::{Binary as B, Compare as C},
    };
    [
        B(Add),
        B(Subtract),
        B(Multiply),
        B(Divide),
        B(FloorDivide),
        B(Modulo),
        B(Power),
        B(Or),
        B(Xor),
        B(And),
        C(Equal),
        C(NotEqual),
        C(Less),
        C(AtMost),
        C(Greater),
        C(AtLeast),
    ]
};

impl Machine<'_> {
    pub fn operate(&mut self, operator: Value, left: Value, right: Value) -> Step<Value> {
        match OPERATORS[operator.index()] {
            own if self.is_array(left) || self.is_array(right) => {
                self.item_by_item(own, left, right)
            }
            Operator::Binary(_) if left.is_text() || right.is_text() => Err(unsupported()),
            Operator::Binary(op) => self.binary(op, left, right),
            Operator::Compare(op) => self.compare(op, left, right).map(Value::Bool),
        }
    }

    /// It may leave the work to the prelude.
    pub(super) fn item_by_item(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
    ) -> Step<Value> {
        let operator = Value::count(
            OPERATORS.iter().position(|&own| own == operator).ok_or_else(unsupported)?,
        );
        let lists = [left, right].map(|value| self.list_in(value));
        let is_list = lists.map(|value| {
            matches!(self.heap.kind_of(value), Some((Kind::List | Kind::Tuple | Kind::History, _)))
        });
        let has_rows = self.has_rows(left) || self.has_rows(right);
        if has_rows || lists.iter().any(|&list| self.is_results(list)) {
            let function = library::member(Owner::Internal, "_operate").unwrap_or_default();
            return self.for_each(function, &[operator, left, right], has_rows);
        }
        let (items, order): (Vec<_>, _) = match is_list {
            [true, true] => match [self.sequence(lists[0])?, self.sequence(lists[1])?] {
                [ours, theirs] if ours.len() == theirs.len() => {
                    (ours.into_iter().zip(theirs).collect(), self.order_of(left))
                }
                _ => return Err(unsupported()),
            },
            [_, is_right] => {
                let (list, other) = (lists[usize::from(is_right)], lists[usize::from(!is_right)]);
                let pair = |item| if is_right { (other, item) } else { (item, other) };
                (self.bag(list)?.into_iter().map(pair).collect(), self.order_of(list))
            }
        };
        let results = items
            .into_iter()
            .map(|(left, right)| self.operate(operator, left, right))
            .collect::<Step<Values>>()?;
        let list = self.heap.alloc_in(order, Kind::List, results);
        self.new_array(list)
    }

    pub(super) fn update_array(&mut self, op: Binary, array: Value, other: Value) -> Step<Value> {
        let list = self.list_to_change(array)?;
        self.opaque(list)
            .or(self.opaque(self.list_in(other)).filter(|_| self.is_array(other)))
            .map_or(Ok(()), Err)?;
        if self.has_rows(other) {
            return Err(unsupported());
        }
        let result = self.item_by_item(Operator::Binary(op), array, other)?;
        let items = self
            .sequence(self.list_in(result))?
            .into_iter()
            .map(|item| self.as_item_of(array, item, true));
        let items = items.collect::<Step<Values>>()?;
        let result = self.heap.alloc(Kind::List, items);
        self.overwrite(list.reference(), result.reference()).map(|()| array)
    }
}
