//! numpy, for single values and arrays of one dimension.

use super::builtins::{length, range, range_fields};
use super::{Native, Owner, call, given, is, iterables, member, nothing, random, some, statistics};
use crate::model::python::code::Binary;
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::{Arguments, ItemType, Machine};
use crate::model::python::state::knowledge::{Lesson, Part};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Doubt, Value, Values};

pub const NUMPY: &[Native] = &[
    ("array", array),
    ("zeros", |m, a| filled(m, a, Value::Int(0))),
    ("ones", |m, a| filled(m, a, Value::Int(1))),
    ("empty", |m, a| filled(m, a, Value::Unknown(Doubt::Wording))),
    ("arange", |m, a| range(m, a).and_then(|items| array(m, &[items][..].into()))),
    ("append", append),
    ("copy", array),
    ("flip", flip),
    ("sort", |m, a| on_list(m, a, "sorted").and_then(|sorted| m.new_array(sorted))),
    ("mean", mean),
    ("average", mean),
    ("median", statistics::median),
    ("percentile", |m, a| statistics::quantile(m, a, 100)),
    ("quantile", |m, a| statistics::quantile(m, a, 1)),
    ("var", statistics::numpy_variance),
    ("sum", sum),
    ("count_nonzero", |m, a| {
        only_list(m, a).and_then(|items| Stop::delegate("_count_true", &[items]))
    }),
    ("min", |m, a| on_list(m, a, "min")),
    ("max", |m, a| on_list(m, a, "max")),
    ("all", |m, a| on_list(m, a, "all")),
    ("any", |m, a| on_list(m, a, "any")),
    ("abs", |m, a| call(m, "abs", &a.positional)),
    ("round", round),
    ("around", round),
    ("sqrt", super::math::square_root),
    ("int16", only_a_type),
    ("int32", only_a_type),
    ("int64", only_a_type),
    ("float64", only_a_type),
];

pub const ARRAY: &[Native] = &[
    ("mean", mean),
    ("sum", sum),
    ("min", |m, a| on_list(m, a, "min")),
    ("max", |m, a| on_list(m, a, "max")),
    ("all", |m, a| on_list(m, a, "all")),
    ("any", |m, a| on_list(m, a, "any")),
    ("tolist", |m, a| on_list(m, a, "list")),
    ("shape", |m, a| on_list(m, a, "len").map(|length| m.heap.alloc(Kind::Tuple, [length]))),
    ("size", |m, a| on_list(m, a, "len")),
    ("copy", array),
    ("std", |_, _| Err(Doubt::Statistic.into())),
    ("var", statistics::numpy_variance),
];

pub const RANDOM: &[Native] = &[
    ("randint", integers),
    ("integers", integers),
    ("rand", real),
    ("random", real),
    ("random_sample", real),
    ("uniform", |m, a| {
        let [low, high, size] = m.bind(a, ["low", "high", "size"], 0)?;
        let [low, high] =
            [given(low).unwrap_or(Value::Int(0)), given(high).unwrap_or(Value::Int(1))];
        sized(m, size, "uniform", &[low, high]).and_then(|()| random::uniform(m, low, high))
    }),
    ("binomial", |m, a| {
        let [trials, chance, size] = m.bind(a, ["n", "p", "size"], 2)?;
        sized(m, size, "binomial", &[trials, chance])
            .and_then(|()| random::binomial(m, trials, chance))
    }),
    ("choice", choice),
    ("shuffle", |m, a| {
        let list = m.list_to_change(m.exactly::<1>(a)?[0])?;
        let shuffle = member(Owner::Random, "shuffle").unwrap_or_default();
        Stop::delegate("_call", &[shuffle, m.heap.alloc(Kind::Tuple, [list])])
    }),
    ("permutation", |m, a| {
        let items = m.exactly(a).and_then(|[source]| population(m, source))?;
        let shuffled = array(m, &[items][..].into())?;
        m.shuffle(m.list_in(shuffled).reference()).map(|()| shuffled)
    }),
    ("seed", nothing),
    ("default_rng", |_, _| Ok(Value::Module(Owner::NumpyRandom))),
    ("RandomState", |_, _| Ok(Value::Module(Owner::NumpyRandom))),
];

/// numpy would take anything else for a single item.
fn list_of(m: &Machine, items: Value) -> Step<Value> {
    match m.heap.kind_of(m.list_in(items)) {
        Some((Kind::List | Kind::History | Kind::Tuple | Kind::Range, list)) => {
            Ok(Value::Object(list))
        }
        _ => Err(m.reject(&[items], "this")),
    }
}

fn only_list(m: &Machine, a: &Arguments) -> Step<Value> {
    list_of(m, m.exactly::<1>(a)?[0])
}

/// A list that has no lists in it.
pub fn flat_list(m: &Machine, items: Value) -> Step<Value> {
    let list = list_of(m, items)?;
    let is_nested = |&item: &Value| m.length(m.list_in(item)).is_some() && !item.is_text();
    if m.heap.items(list.reference()).iter().any(is_nested) {
        Err(Box::new(Stop::Array))
    } else {
        Ok(list)
    }
}

/// Python's function of this name.
fn on_list(m: &mut Machine, a: &Arguments, name: &str) -> Step<Value> {
    let list = m.enter_numpy().and_then(|()| flat_list(m, m.exactly::<1>(a)?[0]))?;
    call(m, name, &[list])
}

fn sum(m: &mut Machine, a: &Arguments) -> Step<Value> {
    if m.heap.format.is_some() {
        return Err(Stop::refuse("how this rounds is not modelled: write it with `sum` or a loop"));
    }
    let total = only_list(m, a).and_then(|items| iterables::sum(m, items, Value::Int(0)))?;
    if total.is_counter() { Ok(total) } else { m.enter_numpy().map(|()| total) }
}

pub fn mean(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let (sum, count) = (sum(m, a)?, length(m, only_list(m, a)?)?);
    m.binary(Binary::Divide, sum, count)
}

fn flip(m: &mut Machine, a: &Arguments) -> Step<Value> {
    // It is a view, as this slice is.
    let [items, Value::Unbound | Value::Int(0 | -1)] = m.bind(a, ["m", "axis"], 1)? else {
        return Err(Box::new(Stop::Array));
    };
    list_of(m, items).and_then(|_| m.array_slice(items, [Value::None, Value::None, Value::Int(-1)]))
}

fn round(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [value, places] = m.bind(a, ["a", "decimals"], 1)?;
    call(m, "round", &[value, given(places).unwrap_or(Value::Int(0))])
}

fn only_a_type(_: &mut Machine, _: &Arguments) -> Step<Value> {
    Err(Stop::refuse("this is supported only as a `dtype`"))
}

fn array(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let list = only_list(m, a).and_then(|items| call(m, "list", &[items]))?;
    m.new_array(list)
}

fn filled(m: &mut Machine, a: &Arguments, item: Value) -> Step<Value> {
    m.enter_numpy()?;
    let [count, item_type] = m.bind(a, ["shape", "dtype"], 1)?;
    let types = [
        ("float", ItemType::Float),
        ("float64", ItemType::Float),
        ("int", ItemType::Int),
        ("int64", ItemType::Int),
        ("int32", ItemType::Short),
        ("int16", ItemType::Short),
        ("bool", ItemType::Bool),
    ];
    let item_type = types.iter().find(|(name, _)| given(item_type).is_none_or(|own| is(own, name)));
    let (list, count) = (m.heap.alloc(Kind::List, []), size_of(m, count)?);
    let array = m.typed_array(list, item_type.ok_or_else(|| Box::new(Stop::Array))?.1);
    let item = if item.is_number() { m.as_item_of(array, item, false)? } else { item };
    m.reserve(count as f64)?;
    m.heap.extend(list.reference(), &vec![item; count]);
    Ok(array)
}

fn append(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [old, more] = m.exactly(a)?;
    let more = if more.is_number() || more.is_counter() {
        m.heap.alloc(Kind::List, [more])
    } else {
        list_of(m, more)?
    };
    let old = list_of(m, old)?;
    m.guess(old.reference(), |place| place.part(Part::Contents), Lesson::TryHistory)?;
    let longer = call(m, "list", &[old])?;
    m.extend(longer, more).and_then(|()| m.new_array(longer))
}

fn size_of(m: &Machine, size: Value) -> Step<usize> {
    match (size, m.plain_items(size)) {
        (_, Some(&[only])) => size_of(m, only),
        (_, Some(_)) => Err(Box::new(Stop::Array)),
        _ => m
            .integer(size)?
            .try_into()
            .map_err(|_| Stop::raise("ValueError", "a size cannot be negative")),
    }
}

/// With a `size`, leaves it to the prelude to call the function of this name so often.
fn sized(m: &mut Machine, size: Value, name: &str, arguments: &[Value]) -> Step<()> {
    let Some(size) = some(size) else { return Ok(()) };
    let (draw, size) =
        (member(Owner::NumpyRandom, name).unwrap_or_default(), Value::count(size_of(m, size)?));
    Stop::delegate(
        "_draw_array",
        &[draw, m.heap.alloc(Kind::Tuple, arguments.iter().copied()), size],
    )
}

fn real(m: &mut Machine, a: &Arguments) -> Step<Value> {
    sized(m, m.bind(a, ["size"], 0)?[0], "rand", &[]).map(|()| m.new_uniform())
}

fn integers(m: &mut Machine, a: &Arguments) -> Step<Value> {
    m.enter_numpy()?;
    let [low, high, size, endpoint] = m.bind(a, ["low", "high", "size", "endpoint"], 1)?;
    if a.positional.len() > 3 {
        return Err(Box::new(Stop::Array));
    }
    let [start, stop, step] =
        range_fields(m, [low, some(high).unwrap_or_default(), Value::Unbound])?;
    let stop = stop.saturating_add(m.flag(endpoint)?.into());
    sized(m, size, "randint", &[start, stop].map(Value::Int))?;
    random::between(m, [start, stop, step])
}

fn population(m: &mut Machine, source: Value) -> Step<Value> {
    match source {
        Value::Int(_) => range(m, &[source][..].into()),
        _ => list_of(m, source),
    }
}

fn choice(m: &mut Machine, a: &Arguments) -> Step<Value> {
    m.enter_numpy()?;
    let [source, size, replace, chances] = m.bind(a, ["a", "size", "replace", "p"], 1)?;
    let (source, chances) =
        (population(m, source)?, some(chances).map_or(Value::None, |chances| m.list_in(chances)));
    // An array has one type, to which numpy would convert the items.
    let items: Values = m.bag(source)?;
    if !items.iter().all(|item| item.is_number()) && !items.iter().all(|item| item.is_text()) {
        return Err(m.reject(&[source], "numpy's `choice` of mixed items"));
    }
    if let (Some(size), false) =
        (some(size), given(replace).map_or(Ok(true), |replace| m.truth(replace))?)
    {
        let size =
            Some(size_of(m, size)?).filter(|&size| size <= items.len() && chances == Value::None);
        let size = Value::count(size.ok_or_else(|| Box::new(Stop::Array))?);
        return Stop::delegate(
            "_sample_array",
            &[m.heap.alloc_in(Order::OfSet, Kind::List, items), size],
        );
    }
    sized(m, size, "choice", &[source, Value::None, Value::Bool(true), chances])?;
    random::weighted(m, source, chances, false)
}
