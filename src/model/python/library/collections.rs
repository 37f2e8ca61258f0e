//! The methods of dicts and sets, `collections` and `copy`.

use foldhash::HashMap;

use super::{Native, given, iterables, some};
use crate::model::python::code::{Binary, Comparison};
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::{Arguments, Machine, View};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Ref, Value, Values};
use crate::number::narrow;

pub const DICT: &[Native] = &[
    ("get", |m, a| {
        let [dict, key, default] = m.bind(a, [""; 3], 2)?;
        Ok(m.lookup(dict.reference(), key)?.or(given(default)).unwrap_or(Value::None))
    }),
    ("setdefault", |m, a| {
        let [dict, key, default] = m.bind(a, [""; 3], 2)?;
        let default = given(default).unwrap_or(Value::None);
        m.lookup(dict.reference(), key)?
            .map_or_else(|| m.insert(dict.reference(), key, default).map(|()| default), Ok)
    }),
    ("pop", |m, a| {
        let [dict, key, default] = m.bind(a, [""; 3], 2)?;
        m.remove(dict.reference(), key)?
            .or(given(default))
            .ok_or_else(|| Stop::raise("KeyError", m.sketch(key)))
    }),
    ("popitem", |m, a| {
        let dict = m.exactly::<1>(a)?[0];
        let key =
            m.sequence(dict)?.pop().ok_or_else(|| Stop::raise("KeyError", "the dict is empty"))?;
        m.remove(dict.reference(), key)
            .map(|value| m.heap.alloc(Kind::Tuple, [key].into_iter().chain(value)))
    }),
    ("keys", |m, a| view(m, a, View::Keys)),
    ("values", |m, a| view(m, a, View::Values)),
    ("items", |m, a| view(m, a, View::Items)),
    ("update", |m, a| fill(m, a.positional[0], a, 1).map(|_| Value::None)),
    ("fromkeys", |m, a| {
        let [_, keys, value] = m.bind(a, [""; 3], 2)?;
        let (items, value) = (m.bag(keys)?, given(value).unwrap_or(Value::None));
        let dict = m.heap.alloc_in(m.order_of_items(keys), Kind::Dict, []);
        items.into_iter().try_for_each(|key| m.insert(dict.reference(), key, value)).map(|()| dict)
    }),
    ("copy", copy),
    ("clear", clear),
];

pub const COUNTER: &[Native] = &[
    ("most_common", most_common),
    ("update", |m, a| {
        m.exactly(a).and_then(|[counter, items]| tally(m, counter, Binary::Add, items))
    }),
    ("subtract", |m, a| {
        m.exactly(a).and_then(|[counter, items]| tally(m, counter, Binary::Subtract, items))
    }),
    ("total", |m, a| {
        view(m, a, View::Values).and_then(|values| iterables::sum(m, values, Value::Int(0)))
    }),
    ("elements", |m, a| {
        let ([counter], mut items) = (m.exactly(a)?, Values::new());
        for entry in m.entries(counter.reference()) {
            let count = narrow(m.integer(entry[1])?.max(0));
            m.reserve(items.len() as f64 + count as f64)?;
            items.extend(std::iter::repeat_n(entry[0], count));
        }
        let list = m.heap.alloc_in(m.order_of_items(counter), Kind::List, items);
        Ok(m.cursor(list))
    }),
];

pub const SET: &[Native] = &[
    ("add", |m, a| {
        m.exactly(a).and_then(|[set, item]| m.add(mutable(m, set)?, item)).map(|()| Value::None)
    }),
    ("discard", |m, a| {
        m.exactly(a).and_then(|[set, item]| m.remove(mutable(m, set)?, item)).map(|_| Value::None)
    }),
    ("remove", |m, a| {
        let [set, item] = m.exactly(a)?;
        m.remove(mutable(m, set)?, item)?
            .map(|_| Value::None)
            .ok_or_else(|| Stop::raise("KeyError", m.sketch(item)))
    }),
    ("pop", |m, a| {
        let set = mutable(m, m.exactly::<1>(a)?[0])?;
        // Even among small ints, it goes on from where it last popped.
        match *m.heap.items(set) {
            [] => Err(Stop::raise("KeyError", "the set is empty")),
            [only] => m.remove(set, only).map(|_| only),
            _ => Err(crate::model::python::value::Doubt::SetOrder.into()),
        }
    }),
    ("union", |m, a| fold(m, a, Binary::Or)),
    ("intersection", |m, a| fold(m, a, Binary::And)),
    ("difference", |m, a| fold(m, a, Binary::Subtract)),
    ("symmetric_difference", |m, a| fold(m, a, Binary::Xor)),
    ("update", |m, a| fold_in_place(m, a, Binary::Or)),
    ("intersection_update", |m, a| fold_in_place(m, a, Binary::And)),
    ("difference_update", |m, a| fold_in_place(m, a, Binary::Subtract)),
    ("issubset", |m, a| relate(m, a, Comparison::AtMost)),
    ("issuperset", |m, a| relate(m, a, Comparison::AtLeast)),
    ("isdisjoint", |m, a| {
        fold(m, a, Binary::And).map(|shared| Value::Bool(m.length(shared) == Some(0)))
    }),
    ("copy", copy),
    ("clear", clear),
];

pub const COLLECTIONS: &[Native] = &[
    ("Counter", |m, a| {
        let counter = m.heap.alloc(Kind::Counter, []);
        if let [results] = a.positional[..]
            && m.is_results(results)
        {
            return Stop::delegate("_count_each", &[counter, results]);
        }
        given(m.bind(a, [""], 0)?[0])
            .map_or(Ok(Value::None), |items| tally(m, counter, Binary::Add, items))
            .map(|_| counter)
    }),
    ("defaultdict", |m, a| {
        let dict = m.heap.alloc(
            Kind::DefaultDict,
            [a.positional.first().copied().unwrap_or(Value::None), Value::None],
        );
        fill(m, dict, a, 1)
    }),
];

pub const COPY: &[Native] = &[
    ("copy", |m, a| m.exactly(a).and_then(|[value]| shallow_copy(m, value))),
    ("deepcopy", |m, a| m.exactly(a).and_then(|[value]| deep_copy(m, value))),
];

pub fn dict(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let dict = m.heap.alloc(Kind::Dict, []);
    fill(m, dict, a, 0)
}

/// Adds the argument at this place, if there is one, and then those with names.
fn fill(m: &mut Machine, dict: Value, a: &Arguments, place: usize) -> Step<Value> {
    match a.positional.get(place..).unwrap_or_default() {
        [] => {}
        [source] => m.merge(dict, *source)?,
        _ => return Err(Stop::raise("TypeError", "a dict has only one source")),
    }
    for &(name, value) in &a.named {
        let key = m.heap.new_text(m.world.code.name(name));
        m.insert(dict.reference(), key, value)?;
    }
    Ok(dict)
}

fn view(m: &mut Machine, a: &Arguments, view: View) -> Step<Value> {
    m.exactly(a).map(|[dict]| m.heap.alloc(Kind::View, [dict, view.field()]))
}

fn copy(m: &mut Machine, a: &Arguments) -> Step<Value> {
    m.exactly(a).map(|[table]| m.copy(table.reference()))
}

fn clear(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let table = mutable(m, m.exactly::<1>(a)?[0])?;
    let (kind, fields) = (m.heap.kind(table), m.heap.kind(table).layout().0);
    let empty = m.heap.alloc(kind, Values::from_slice(&m.heap.items(table)[..fields]));
    m.overwrite(table, empty.reference()).map(|()| Value::None)
}

fn mutable(m: &Machine, table: Value) -> Step<Ref> {
    match m.heap.kind(table.reference()) {
        Kind::FrozenSet => Err(Stop::raise("AttributeError", "a frozenset cannot be changed")),
        _ => Ok(table.reference()),
    }
}

/// Counts the items of `source` or, if it is a dict, takes its values for counts.
fn tally(m: &mut Machine, counter: Value, op: Binary, source: Value) -> Step<Value> {
    let counts: Vec<_> = match m.heap.kind_of(source) {
        Some((kind, dict)) if kind.is_dict() => {
            m.entries(dict).map(|entry| (entry[0], entry[1])).collect()
        }
        _ => m.bag(source)?.into_iter().map(|item| (item, Value::Int(1))).collect(),
    };
    m.own(counter.reference())?;
    for (key, count) in counts {
        let old = m.item(counter, key)?;
        m.binary(op, old, count).and_then(|new| m.set_item(counter, key, new, true))?;
    }
    m.heap.header_mut(counter.reference()).order =
        m.order_of(counter).and(m.order_of_items(source));
    Ok(Value::None)
}

fn most_common(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [counter, wanted] = m.bind(a, ["", "n"], 1)?;
    let wanted = some(wanted).map_or(Ok(i64::MAX), |wanted| m.integer(wanted))?.max(0);
    let wanted = usize::try_from(wanted).unwrap_or(usize::MAX);
    let pairs = m.heap.alloc(Kind::View, [counter, View::Items.field()]);
    let pairs = m.bag(pairs)?;
    let count = |m: &Machine, pair: Value| m.heap.items(pair.reference())[1];
    let counts: Values = pairs.iter().map(|&pair| count(m, pair)).collect();
    let mut sorted = iterables::sorted_by(m, Order::Known, &pairs, &counts, true)?;
    if let Some(doubt) = m.order_of(counter).doubt() {
        for pair in sorted.windows(2).take(wanted) {
            if m.equal(count(m, pair[0]), count(m, pair[1]))? {
                return Err(doubt.into());
            }
        }
    }
    sorted.truncate(wanted);
    Ok(m.heap.alloc(Kind::List, sorted))
}

fn fold(m: &mut Machine, a: &Arguments, op: Binary) -> Step<Value> {
    let start = m.keywords(a, []).map(|[]| m.copy(a.positional[0].reference()))?;
    a.positional[1..].iter().try_fold(start, |set, &other| {
        m.as_set(other).and_then(|other| m.combine_sets(op, set, other))
    })
}

fn fold_in_place(m: &mut Machine, a: &Arguments, op: Binary) -> Step<Value> {
    let (set, result) = (mutable(m, a.positional[0])?, fold(m, a, op)?);
    m.overwrite(set, result.reference()).map(|()| Value::None)
}

fn relate(m: &mut Machine, a: &Arguments, op: Comparison) -> Step<Value> {
    let [set, other] = m.exactly(a)?;
    m.as_set(other).and_then(|other| m.compare(op, set, other)).map(Value::Bool)
}

fn shallow_copy(m: &mut Machine, value: Value) -> Step<Value> {
    match m.heap.kind_of(value) {
        Some((Kind::List | Kind::History | Kind::Tuple | Kind::Set | Kind::Instance, object)) => {
            Ok(m.copy(object))
        }
        Some((kind, dict)) if kind.is_dict() => Ok(m.copy(dict)),
        Some((kind, _))
            if kind.is_iterator()
                || kind.is_stand_in()
                || matches!(kind, Kind::View | Kind::Method | Kind::FrozenSet if m.heap.items(value.reference()).iter().any(|item| matches!(item, Value::Object(_)))) =>
        {
            Err(m.reject(&[value], "a copy"))
        }
        _ => Ok(value),
    }
}

fn deep_copy(m: &mut Machine, value: Value) -> Step<Value> {
    let (mut copies, holder) = (HashMap::default(), m.heap.alloc(Kind::List, [value]).reference());
    let mut pending = vec![holder];
    while let Some(object) = pending.pop() {
        for index in 0..m.heap.items(object).len() {
            // Two copies of one card must show the same face, and that must be copied too.
            let item = m.seen(m.heap.items(object)[index])?;
            let copy = copies.get(&item).copied().map_or_else(|| shallow_copy(m, item), Ok)?;
            if copy != item && copies.insert(item, copy).is_none() {
                pending.push(copy.reference());
            }
            m.heap.items_mut(object)[index] = copy;
        }
    }
    Ok(m.heap.items(holder)[0])
}
