//! What the compiler and the prelude call, for the things that are too rare to be instructions.

use super::{Native, builtins, iterables, random};
use crate::model::python::code::{Binary, Code, Name, Unary};
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop, lazily};
use crate::model::python::value::{Doubt, Value};

pub const INTERNAL: &[Native] = &[
    ("_raise", |m, a| Err(Box::new(Stop::Raise(m.string(&a.positional[0])?.to_owned())))),
    ("_refuse", |m, a| Err(m.reject(&a.positional, "this"))),
    ("_extend", |m, a| {
        let [target, items] = m.exactly(a)?;
        match m.heap.kind(target.reference()) {
            Kind::Dict => m.merge(target, items)?,
            Kind::Set => {
                _ = m.as_set(items).and_then(|items| m.update(Binary::Or, target, items))?
            }
            _ => m.extend(target, items)?,
        }
        Ok(Value::None)
    }),
    ("_slice", |m, a| {
        m.exactly(a).and_then(|[container, bounds @ ..]: [_; 4]| m.slice(container, bounds))
    }),
    ("_set_slice", |m, a| {
        let [container, bounds @ .., source] = m.bind(a, [""; 5], 4)?;
        m.set_slice(container, bounds, super::given(source)).map(|()| Value::None)
    }),
    ("_delete_item", |m, a| {
        m.exactly(a)
            .and_then(|[container, key]| m.delete_item(container, key))
            .map(|()| Value::None)
    }),
    ("_delete_attribute", |m, a| {
        m.delete_attribute(a.positional[0], a.positional[1].index() as Name).map(|()| Value::None)
    }),
    ("_class", class),
    ("_field", |m, a| {
        m.exactly(a).and_then(|[value, conversion, spec]| lazily(m.field(value, conversion, spec)))
    }),
    ("_concatenate", |m, a| {
        a.positional
            .iter()
            .try_fold(m.heap.new_text(""), |text, &more| m.binary(Binary::Add, text, more))
    }),
    ("_inherit_order", inherit_order),
    ("_narrating", |m, _| Ok(Value::Bool(m.is_narrating()))),
    ("_output", |m, _| m.global(Code::OUTPUT)),
    ("_listing", |m, a| Ok(m.listing(a.positional[0]))),
    ("_relisted", |m, a| m.exactly(a).and_then(|[tally, dict]| m.relisted(tally, dict))),
    ("_take_listing", |m, a| {
        m.exactly(a).and_then(|[tally, dict]| m.take_listing(tally, dict)).map(|()| Value::None)
    }),
    ("_counted", counted),
    ("_begin_filling", |m, a| {
        m.exactly(a).and_then(|[list, range]| m.begin_filling(list, range)).map(Value::Bool)
    }),
    ("_fill", |m, a| match m.exactly(a)? {
        [Value::Bool(true), list, _, item] => m.fill(list, item).map(|()| Value::None),
        [_, list, index, item] => m.store_item(list, index, item, false).map(|()| Value::None),
    }),
    ("_array", |m, a| m.exactly(a).and_then(|[list]| m.new_array(list))),
    ("_operate", |m, a| m.exactly(a).and_then(|[op, left, right]| m.operate(op, left, right))),
    ("_commutes", |m, a| {
        let [iterator, term] = m.exactly(a)?;
        let is_number = term.is_number() || term.is_counter();
        m.order_of(iterator)
            .doubt()
            .filter(|_| !is_number)
            .map_or(Ok(Value::None), |doubt| Err(doubt.into()))
    }),
    ("_enter", |m, a| match a.positional[0] {
        ignored @ Value::Unknown(Doubt::Ignored) => Ok(ignored),
        other => Err(m.reject(&[other], "`with`")),
    }),
    ("_invert", |m, a| match m.exactly(a)? {
        [Value::Bool(truth)] => Ok(Value::Bool(!truth)),
        [row] if m.is_array(row) => m.for_each(
            super::member(super::Owner::Internal, "_invert").unwrap_or_default(),
            &[row],
            false,
        ),
        [other] => m.unary(Unary::Invert, other),
    }),
    ("_every", super::nothing),
    ("_made_by", |m, a| {
        m.exactly(a).and_then(|[recipe, list, is_replay]| {
            m.made_by(recipe, list, is_replay == Value::Bool(true))
        })
    }),
    ("_refill", |m, a| {
        m.refill(a.positional[0].reference(), a.positional[1]);
        Ok(Value::None)
    }),
    ("_weighted", |m, a| {
        m.exactly(a)
            .and_then(|[population, weights]| random::weighted(m, population, weights, false))
    }),
    ("_discard", |m, a| {
        let [pool, item] = m.exactly(a)?;
        m.own(pool.reference())?;
        let is_it = |&other: &Value| {
            other == item
                || m.flat_tuple(other).is_some_and(|items| m.flat_tuple(item) == Some(items))
        };
        let place =
            m.heap.items(pool.reference()).iter().position(is_it).expect("it was drawn from there");
        m.heap.splice(pool.reference(), place..place + 1, &[]);
        Ok(Value::None)
    }),
    ("_sorted", iterables::finish_sorted),
    ("_sort", iterables::finish_sort),
    ("_extreme", iterables::finish_extreme),
];

/// Its arguments are the items of a class.
fn class(m: &mut Machine, a: &Arguments) -> Step<Value> {
    match (a.positional[1], m.heap.kind_of(a.positional[1])) {
        (_, Some((Kind::Class, base))) if m.heap.items(base)[2] != Value::None => {
            Err(Stop::refuse("a class that is based on a dataclass is not supported"))
        }
        (Value::None, _) | (_, Some((Kind::Class, _))) => {
            Ok(m.heap.alloc(Kind::Class, a.positional.iter().copied()))
        }
        (unknown @ Value::Unknown(_), _) => Ok(unknown),
        (base, _) => Err(m.reject(&[base], "a class with this base")),
    }
}

/// What a loop adds to a list, or the keys that it adds to a dict, come in the order of its iterator.
fn inherit_order(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [iterator, target, is_growing] = m.exactly(a)?;
    if let (order @ (Order::OfSet | Order::Forgotten(_)), Some((kind, object))) =
        (m.order_of(iterator), m.heap.kind_of(target))
        && (kind.is_dict() || is_growing == Value::Bool(true))
    {
        if kind == Kind::History {
            return Err(m.reject(&[target], "this"));
        }
        m.own(object)?;
        m.heap.header_mut(object).order = order;
    }
    Ok(Value::None)
}

/// The values for which `while i < bound` runs, as a range, and the one at which it stops.
fn counted(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [start, bound, step, is_inclusive] = m.exactly(a)?;
    let (start, step, is_inclusive) = (m.integer(start)?, m.integer(step)?, m.truth(is_inclusive)?);
    let bound = if (step > 0) == is_inclusive {
        builtins::floor(m, bound)
    } else {
        builtins::ceiling(m, bound)
    }?;
    let stop = m.integer(bound)?.saturating_add(step * i64::from(is_inclusive));
    let last = if step > 0 { stop.max(start) } else { stop.min(start) };
    let range = m.heap.alloc(Kind::Range, [start, stop, step].map(Value::Int));
    Ok(m.heap.alloc(Kind::Tuple, [range, Value::Int(last)]))
}
