//! `numpy.random`.

use super::builtins::{range, range_fields};
use super::numpy::{array, flat_list, shape_of};
use super::{Native, Owner, given, member, nothing, random, some};
use crate::model::python::code::Binary;
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Value, Values};

pub const RANDOM: &[Native] = &[
    ("randint", integers),
    ("integers", integers),
    ("random_integers", |m, a| {
        let [low, high, size] = m.bind(a, ["low", "high", "size"], 1)?;
        let (low, high) = some(high).map_or((Value::Int(1), low), |high| (low, high));
        let stop = m.binary(Binary::Add, high, Value::Int(1))?;
        integers(m, &[low, stop, some(size).unwrap_or(Value::None)][..].into())
    }),
    ("geometric", |m, a| {
        let [chance, size] = m.bind(a, ["p", "size"], 1)?;
        sized(m, size, "geometric", &[chance]).and_then(|()| {
            Stop::delegate(
                "_geometric",
                &[member(Owner::Random, "random").unwrap_or_default(), chance],
            )
        })
    }),
    ("rand", |m, a| {
        let shape = m.heap.alloc(Kind::Tuple, a.positional.iter().copied());
        real(m, &[if a.positional.is_empty() { Value::None } else { shape }][..].into())
    }),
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

/// With a `size`, leaves it to the prelude to call the function of this name so often.
fn sized(m: &mut Machine, size: Value, name: &str, arguments: &[Value]) -> Step<()> {
    let Some(size) = some(size) else { return Ok(()) };
    let (draw, (length, width)) =
        (member(Owner::NumpyRandom, name).unwrap_or_default(), shape_of(m, size)?);
    let arguments = m.heap.alloc(Kind::Tuple, arguments.iter().copied());
    match width.map(Value::count) {
        Some(width) => {
            Stop::delegate("_draw_rows", &[draw, arguments, Value::count(length), width])
        }
        None => Stop::delegate("_draw_array", &[draw, arguments, Value::count(length)]),
    }
}

fn real(m: &mut Machine, a: &Arguments) -> Step<Value> {
    sized(m, m.bind(a, ["size"], 0)?[0], "random", &[]).map(|()| m.new_uniform())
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
        _ => flat_list(m, source),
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
        let size = Some(shape_of(m, size)?).filter(|&(size, width)| {
            size <= items.len() && width.is_none() && chances == Value::None
        });
        let size = Value::count(size.ok_or_else(|| Box::new(Stop::Array))?.0);
        return Stop::delegate(
            "_sample_array",
            &[m.heap.alloc_in(Order::OfSet, Kind::List, items), size],
        );
    }
    if some(size).is_some() {
        // A recipe may be played again after the lists have changed.
        let [source, chances] = [source, chances]
            .map(|list| some(list).map_or(Ok(list), |list| super::call(m, "tuple", &[list])));
        sized(m, size, "choice", &[source?, Value::None, Value::Bool(true), chances?])?;
    }
    random::weighted(m, source, chances, false)
}
