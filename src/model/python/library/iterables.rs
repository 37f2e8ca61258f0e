//! The builtins that go through items.

use std::cmp::Ordering;

use super::{Native, Owner, given, member, some};
use crate::chain::trials::Statistic;
use crate::model::python::code::Binary;
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Value, Values};

pub const BUILTINS: &[Native] = &[
    ("list", |m, a| collect(m, a, Kind::List)),
    ("tuple", |m, a| collect(m, a, Kind::Tuple)),
    ("set", |m, a| collect(m, a, Kind::Set)),
    ("frozenset", |m, a| collect(m, a, Kind::FrozenSet)),
    ("dict", super::collections::dict),
    ("sum", |m, a| {
        m.bind(a, ["", "start"], 1)
            .and_then(|[items, start]| sum(m, items, given(start).unwrap_or(Value::Int(0))))
    }),
    ("any", |m, a| find(m, a, true)),
    ("all", |m, a| find(m, a, false)),
    ("min", |m, a| extreme(m, a, false)),
    ("max", |m, a| extreme(m, a, true)),
    ("sorted", |m, a| sort(m, a, "_sorted")),
    ("reversed", reversed),
    ("iter", |m, a| m.exactly(a).and_then(|[items]| m.iterate(items, false))),
    ("next", |m, a| match m.bind(a, [""; 2], 1)? {
        [items, default] if m.is_iterator(items) => {
            Stop::delegate("_next", &[items, m.heap.alloc(Kind::Tuple, given(default))])
        }
        [other, _] => Err(m.reject(&[other], "`next`")),
    }),
    ("zip", |m, a| m.keywords(a, []).and_then(|[]| zip(m, &a.positional, None))),
    ("enumerate", |m, a| {
        let [items, start] = m.bind(a, ["iterable", "start"], 1)?;
        let start = given(start).map_or(Ok(0), |start| m.integer(start))?;
        let counting =
            m.heap.alloc(Kind::Counting, [Value::Int(start), Value::None, Value::Int(1)]);
        zip(m, &[items], Some(counting))
    }),
    ("map", |m, a| match &a.positional[..] {
        [function, items] if !m.is_iterator(*items) => {
            Stop::delegate("_map", &[*function, zip(m, &[*items], None)?])
        }
        [function, sources @ ..] if !sources.is_empty() => {
            Stop::delegate("_map_each", &[*function, iterators(m, sources)?])
        }
        _ => Err(Stop::raise("TypeError", "map() needs a function and some items")),
    }),
    ("filter", |m, a| {
        let [function, items] = m.exactly(a)?;
        let function = some(function).or(member(Owner::Builtins, "bool")).unwrap_or_default();
        Stop::delegate("_filter", &[function, m.iterate(items, false)?])
    }),
];

fn collect(m: &mut Machine, a: &Arguments, kind: Kind) -> Step<Value> {
    let Some(source) = given(m.bind(a, [""], 0)?[0]) else { return Ok(m.heap.alloc(kind, [])) };
    match m.heap.kind_of(source) {
        Some((Kind::List | Kind::History, list)) if kind == Kind::List => Ok(m.copy(list)),
        found if kind.is_set() => {
            let order = found
                .filter(|(kind, _)| kind.is_set())
                .map_or(Order::Known, |_| m.order_of(source));
            m.bag(source).and_then(|items| m.new_set(kind, order, &items))
        }
        _ => m.bag(source).map(|items| m.heap.alloc_in(m.order_of_items(source), kind, items)),
    }
}

pub fn sum(m: &mut Machine, source: Value, start: Value) -> Step<Value> {
    let items = match m.heap.kind_of(source) {
        _ if start.is_text() => return Err(Stop::raise("TypeError", "sum() cannot add strings")),
        Some((Kind::Generator, _)) if m.tape.is_none() => {
            return Stop::delegate("_sum", &[source, start]);
        }
        Some((Kind::History, history)) if start.is_number() => m.history_terms(history)?,
        _ if start.is_number() && m.heap.format.is_none() => m.bag(source)?,
        _ => m.sequence(source)?,
    };
    if m.heap.format.is_some() {
        return m.compensated_sum(start, items);
    }
    items.into_iter().try_fold(start, |total, item| m.binary(Binary::Add, total, item))
}

/// Whether any item has this `truth`, or for `false`, whether none has.
fn find(m: &mut Machine, a: &Arguments, truth: bool) -> Step<Value> {
    let items = match m.exactly(a)? {
        [source] if m.is_iterator(source) => {
            return Stop::delegate("_find", &[source, Value::Bool(truth)]);
        }
        [Value::Object(list)] if m.heap.kind(list) == Kind::List => {
            Values::from_slice(m.heap.items(list))
        }
        [source] => m.bag(source)?,
    };
    m.spend(items.len());
    for item in items {
        if m.truth(item)? == truth {
            return Ok(Value::Bool(truth));
        }
    }
    Ok(Value::Bool(!truth))
}

/// Goes on with the function of this name, once each item has its key.
fn with_keys(
    m: &mut Machine,
    finish: &str,
    source: Value,
    items: Values,
    key: Value,
    reverse: bool,
) -> Step<Value> {
    // An iterator is used up by then, so an empty list bears its order.
    let source = if finish == "_sort" {
        source
    } else {
        m.heap.alloc_in(m.order_of_items(source), Kind::List, [])
    };
    let finish = member(Owner::Internal, finish).unwrap_or_default();
    Stop::delegate(
        "_by_key",
        &[finish, source, m.heap.alloc(Kind::Tuple, items), key, Value::Bool(reverse)],
    )
}

/// The order of the source, its items, their keys, and whether the greatest comes first.
fn keyed(m: &mut Machine, a: &Arguments) -> Step<(Order, Values, Values, bool)> {
    let [source, items, keys, reverse] = m.exactly(a)?;
    Ok((m.order_of(source), m.sequence(items)?, m.sequence(keys)?, reverse == Value::Bool(true)))
}

fn extreme(m: &mut Machine, a: &Arguments, greatest: bool) -> Step<Value> {
    let (source, items) = match a.positional[..] {
        [Value::Int(x), Value::Int(y)] if a.named.is_empty() => {
            return Ok(Value::Int(if greatest { x.max(y) } else { x.min(y) }));
        }
        [results] if a.named.is_empty() && m.is_results(results) => {
            let rank = |count| Statistic::Ranked(if greatest { count - 1 } else { 0 });
            return m.statistic(results.reference(), rank).map(|(extreme, _)| extreme);
        }
        [source] => (source, m.bag(source)?),
        _ => (Value::None, a.positional.clone()),
    };
    match m.keywords(a, ["key", "default"])? {
        [_, default] if items.is_empty() => given(default)
            .ok_or_else(|| Stop::raise("ValueError", "there are no items to choose from")),
        [Value::Unbound, _]
            if !greatest
                && source != Value::None
                && let Some(least) = m.least_count(&items)? =>
        {
            Ok(least)
        }
        [Value::Unbound | Value::None, _] => Ok(items[best(m, Order::Known, &items, greatest)?]),
        [key, _] => with_keys(m, "_extreme", source, items, key, greatest),
    }
}

pub fn finish_extreme(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let (order, items, keys, greatest) = keyed(m, a)?;
    Ok(items[best(m, order, &keys, greatest)?])
}

/// The first of the best keys. If it ties, the `order` must be known.
fn best(m: &Machine, order: Order, keys: &[Value], greatest: bool) -> Step<usize> {
    let (mut best, mut is_tied) = (0, false);
    for (index, &key) in keys.iter().enumerate().skip(1) {
        match m.ordering(key, keys[best])? {
            Ordering::Equal => is_tied = true,
            ordering if ordering.is_gt() == greatest => (best, is_tied) = (index, false),
            _ => {}
        }
    }
    order.doubt().filter(|_| is_tied).map_or(Ok(best), |doubt| Err(doubt.into()))
}

/// `sorted`, or with `_sort`, the method.
pub fn sort(m: &mut Machine, a: &Arguments, finish: &str) -> Step<Value> {
    let ([key, reverse], &[source]) = (m.keywords(a, ["key", "reverse"])?, &a.positional[..])
    else {
        return Err(Stop::raise("TypeError", "sorting takes `key` and `reverse` by name"));
    };
    let (items, reverse) = (m.bag(source)?, m.flag(reverse)?);
    if let Some(key) = some(key) {
        return with_keys(m, finish, source, items, key, reverse);
    }
    let sorted = sorted_by(m, Order::Known, &items, &items, reverse)?;
    if finish == "_sort" {
        store_sorted(m, source, &sorted)
    } else {
        Ok(m.heap.alloc(Kind::List, sorted))
    }
}

pub fn finish_sorted(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let (order, items, keys, reverse) = keyed(m, a)?;
    sorted_by(m, order, &items, &keys, reverse).map(|sorted| m.heap.alloc(Kind::List, sorted))
}

pub fn finish_sort(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let (order, items, keys, reverse) = keyed(m, a)?;
    sorted_by(m, order, &items, &keys, reverse)
        .and_then(|sorted| store_sorted(m, a.positional[0], &sorted))
}

fn store_sorted(m: &mut Machine, list: Value, sorted: &[Value]) -> Step<Value> {
    let sorted = m.heap.alloc(Kind::List, sorted.iter().copied());
    m.overwrite(list.reference(), sorted.reference()).map(|()| Value::None)
}

/// A stable merge sort, since a comparison may stop. If two keys tie, the `order` must be known.
pub fn sorted_by(
    m: &Machine,
    order: Order,
    items: &[Value],
    keys: &[Value],
    reverse: bool,
) -> Step<Values> {
    let ordering = |a: usize, b: usize| {
        m.ordering(keys[a], keys[b])
            .map(|ordering| if reverse { ordering.reverse() } else { ordering })
    };
    let mut indices: smallvec::SmallVec<[usize; 16]> = (0..items.len()).collect();
    let (mut merged, mut width) = (indices.clone(), 1);
    while width < items.len() {
        m.spend(4 * items.len());
        for (pair, merged) in indices.chunks(2 * width).zip(merged.chunks_mut(2 * width)) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            for slot in merged {
                let takes_right =
                    left.is_empty() || (!right.is_empty() && ordering(right[0], left[0])?.is_lt());
                *slot = *if takes_right { &mut right } else { &mut left }
                    .split_off_first()
                    .expect("one has items left");
            }
        }
        (indices, merged, width) = (merged, indices, 2 * width);
    }
    if let Some(doubt) = order.doubt() {
        for pair in indices.windows(2).filter(|pair| items[pair[0]] != items[pair[1]]) {
            if ordering(pair[0], pair[1])?.is_eq() {
                return Err(doubt.into());
            }
        }
    }
    Ok(indices.into_iter().map(|index| items[index]).collect())
}

fn reversed(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let sequence = match m.exactly(a)? {
        [range @ Value::Object(object)] if m.heap.kind(object) == Kind::Range => {
            return m
                .slice(range, [Value::None, Value::None, Value::Int(-1)])
                .and_then(|back| m.iterate(back, false));
        }
        [list @ Value::Object(object)] if m.heap.kind(object) == Kind::List => list,
        [source] if m.is_iterator(source) || m.type_name(source).ends_with("set") => {
            return Err(m.reject(&[source], "`reversed`"));
        }
        [source] => m.sequence(source).map(|items| m.heap.alloc(Kind::Tuple, items))?,
    };
    let last = m.in_order(sequence.reference())?.len() as i64 - 1;
    Ok(m.heap.alloc(Kind::Cursor, [sequence, Value::Int(last), Value::Int(-1)]))
}

fn iterators(m: &mut Machine, sources: &[Value]) -> Step<Value> {
    let parts = sources.iter().map(|&source| m.iterate(source, false)).collect::<Step<Values>>()?;
    Ok(m.heap.alloc(Kind::Tuple, parts))
}

fn zip(m: &mut Machine, sources: &[Value], counting: Option<Value>) -> Step<Value> {
    let parts = iterators(m, sources)?.reference();
    m.heap.splice(parts, 0..0, counting.as_slice());
    if sources.iter().any(|&source| m.is_iterator(source)) {
        return Stop::delegate("_zip", &[Value::Object(parts)]);
    } else if sources.is_empty() {
        return Ok(m.cursor(Value::Object(parts)));
    }
    m.heap.header_mut(parts).kind = Kind::Zip;
    Ok(Value::Object(parts))
}
