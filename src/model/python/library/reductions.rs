//! numpy's functions that make one value of many.

use super::builtins::length;
use super::numpy::{flat_list, only_list, own, written};
use super::{call, iterables, some};
use crate::model::python::code::Binary;
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::Value;

/// Makes one value of a list by `whole`. For rows, it applies the first of these functions along an
/// axis. With no axis, the second then joins the results.
pub fn reduce(
    m: &mut Machine,
    a: &Arguments,
    [each, join]: [&str; 2],
    whole: fn(&mut Machine, Value) -> Step<Value>,
) -> Step<Value> {
    let [items, axis] = m.bind(a, ["a", "axis"], 1)?;
    let axis = some(axis).map(|axis| m.integer(axis)).transpose()?;
    match (m.has_rows(items), axis) {
        (false, None | Some(0 | -1)) => flat_list(m, items).and_then(|items| whole(m, items)),
        (true, Some(1 | -1)) => m.for_each(own(each), &[items], false),
        (true, Some(0)) => written(m, "_by_column", &[own(each), items]),
        (true, None) => written(m, "_by_row", &[own(each), own(join), items]),
        _ => Err(Box::new(Stop::Array)),
    }
}

fn builtin(m: &mut Machine, name: &str, items: Value) -> Step<Value> {
    m.enter_numpy().and_then(|()| call(m, name, &[items]))
}

pub fn least(m: &mut Machine, a: &Arguments) -> Step<Value> {
    reduce(m, a, ["min"; 2], |m, items| builtin(m, "min", items))
}

pub fn greatest(m: &mut Machine, a: &Arguments) -> Step<Value> {
    reduce(m, a, ["max"; 2], |m, items| builtin(m, "max", items))
}

pub fn all(m: &mut Machine, a: &Arguments) -> Step<Value> {
    reduce(m, a, ["all"; 2], |m, items| builtin(m, "all", items))
}

pub fn any(m: &mut Machine, a: &Arguments) -> Step<Value> {
    reduce(m, a, ["any"; 2], |m, items| builtin(m, "any", items))
}

fn total(m: &mut Machine, items: Value) -> Step<Value> {
    if m.heap.format.is_some() {
        return Err(Stop::refuse("how this rounds is not modelled: write it with `sum` or a loop"));
    }
    let total = iterables::sum(m, items, Value::Int(0))?;
    if total.is_counter() { Ok(total) } else { m.enter_numpy().map(|()| total) }
}

pub fn sum(m: &mut Machine, a: &Arguments) -> Step<Value> {
    reduce(m, a, ["sum"; 2], total)
}

pub fn mean(m: &mut Machine, a: &Arguments) -> Step<Value> {
    reduce(m, a, ["mean"; 2], |m, items| {
        let (sum, count) = (total(m, items)?, length(m, items)?);
        m.binary(Binary::Divide, sum, count)
    })
}

pub fn first_best(m: &mut Machine, a: &Arguments, best: &str) -> Step<Value> {
    let (best, items) = (on_list(m, a, best)?, only_list(m, a)?);
    let items = m.sequence(items)?;
    Ok(Value::count(m.position(&items, best)?.unwrap_or_default()))
}

/// Python's function of this name.
pub fn on_list(m: &mut Machine, a: &Arguments, name: &str) -> Step<Value> {
    flat_list(m, m.exactly::<1>(a)?[0]).and_then(|items| builtin(m, name, items))
}
