//! The methods of lists and tuples.

use super::{Native, given, iterables};
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Ref, Value, Values};

pub const LIST: &[Native] = &[
    ("append", |m, a| {
        m.exactly(a).and_then(|[list, item]| m.append(list, item)).map(|()| Value::None)
    }),
    ("extend", |m, a| match m.exactly(a)? {
        [list, results] if m.is_results(results) => {
            Stop::delegate("_append_each", &[list, results])
        }
        [list, items] => m.extend(list, items).map(|()| Value::None),
    }),
    ("pop", |m, a| {
        let [list, index] = m.bind(a, [""; 2], 1)?;
        let index = whole(m, list).map(|_| given(index).unwrap_or(Value::Int(-1)))?;
        let item = m.item(list, index)?;
        m.delete_item(list, index).map(|()| item)
    }),
    ("insert", |m, a| {
        let [list, index, item] = m.exactly(a)?;
        let (index, item) = (Value::Int(m.integer(index)?), m.heap.alloc(Kind::List, [item]));
        m.set_slice(list, [index, index, Value::None], Some(item)).map(|()| Value::None)
    }),
    ("remove", |m, a| {
        let [list, item] = m.exactly(a)?;
        let list = whole(m, list)?;
        let place = m.position(m.heap.items(list), item)?.ok_or_else(|| absent(m, item))?;
        m.heap.splice(list, place..place + 1, &[]);
        Ok(Value::None)
    }),
    ("clear", |m, a| {
        let list = m.exactly::<1>(a)?[0].reference();
        m.own(list)?;
        m.heap.replace(list, &[]);
        let header = m.heap.header_mut(list);
        (header.kind, header.order) = (Kind::List, Order::Known);
        Ok(Value::None)
    }),
    ("reverse", |m, a| {
        let list = whole(m, m.exactly::<1>(a)?[0])?;
        m.spend(m.heap.items(list).len());
        m.heap.items_mut(list).reverse();
        Ok(Value::None)
    }),
    ("sort", |m, a| whole(m, a.positional[0]).and_then(|_| iterables::sort(m, a, "_sort"))),
    ("copy", |m, a| m.exactly(a).map(|[list]| m.copy(list.reference()))),
    ("count", count),
    ("index", index),
];

pub const TUPLE: &[Native] = &[("count", count), ("index", index)];

/// A list that has all its items, and may be changed.
fn whole(m: &Machine, list: Value) -> Step<Ref> {
    m.opaque(list).map_or_else(|| m.own(list.reference()), Err).map(|()| list.reference())
}

fn absent(m: &Machine, item: Value) -> Box<Stop> {
    Stop::raise("ValueError", format_args!("{} is not among the items", m.sketch(item)))
}

fn count(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [sequence, item] = m.exactly(a)?;
    match m.heap.kind(sequence.reference()) {
        Kind::History if !item.is_inline() && m.is_results(sequence) => {
            Stop::delegate("_count_equal", &[sequence, item])
        }
        Kind::History => m.history_count(sequence.reference(), item),
        _ => m.bag(sequence).and_then(|items| m.count_of(&items, item)).map(Value::count),
    }
}

fn index(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [sequence, item, start, stop] = m.bind(a, [""; 4], 2)?;
    let items = match m.heap.kind(sequence.reference()) {
        Kind::Range => m.sequence(sequence)?,
        _ => Values::from_slice(m.in_order(sequence.reference())?),
    };
    let bound = |bound, default: usize| {
        let bound = given(bound).map_or(Ok(default as i64), |bound| m.integer(bound));
        bound.map(|bound| {
            if bound < 0 { bound + items.len() as i64 } else { bound }.clamp(0, items.len() as i64)
                as usize
        })
    };
    let (start, stop) = (bound(start, 0)?, bound(stop, items.len())?);
    let place = m.position(&items[start..stop.max(start)], item)?.ok_or_else(|| absent(m, item))?;
    Ok(Value::count(start + place))
}
