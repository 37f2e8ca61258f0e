//! numpy, for single values and arrays of up to two dimensions.

use super::builtins::range;
use super::reductions::{all, any, first_best, greatest, least, mean, on_list, reduce, sum};
use super::{Native, Owner, call, given, is, iterables, member, some, statistics};
use crate::model::python::heap::Kind;
use crate::model::python::machine::{Arguments, ItemType, Machine};
use crate::model::python::state::knowledge::{Lesson, Part};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Doubt, Value, Values};

pub const NUMPY: &[Native] = &[
    ("array", array),
    ("asarray", |m, a| match a.positional[..] {
        [own] if m.is_array(own) && a.named.is_empty() => Ok(own),
        _ => array(m, a),
    }),
    ("zeros", |m, a| filled(m, a, Value::Int(0))),
    ("ones", |m, a| filled(m, a, Value::Int(1))),
    ("empty", |m, a| filled(m, a, Value::Unknown(Doubt::Wording))),
    ("arange", |m, a| range(m, a).and_then(|items| array(m, &[items][..].into()))),
    ("linspace", |m, a| {
        let [start, stop, count] = m.bind(a, ["start", "stop", "num"], 2)?;
        written(m, "_linspace", &[start, stop, given(count).unwrap_or(Value::Int(50))])
    }),
    ("append", append),
    ("concatenate", |m, a| {
        only_list(m, a).and_then(|parts| written(m, "_concatenate_arrays", &[parts]))
    }),
    ("delete", |m, a| {
        m.exactly(a).and_then(|[items, places]| {
            written(m, "_delete", &[flat_list(m, items)?, places, Value::Bool(places.is_number())])
        })
    }),
    ("copy", array),
    ("flip", flip),
    ("sort", |m, a| match m.bind(a, ["a", "axis"], 1)? {
        [rows, Value::Unbound | Value::Int(1 | -1)] if m.has_rows(rows) => {
            m.for_each(own("sort"), &[rows], true)
        }
        _ => on_list(m, a, "sorted").and_then(|sorted| m.new_array(sorted)),
    }),
    ("cumsum", cumulative),
    ("unique", |m, a| {
        let [items, has_counts] = m
            .bind(a, ["ar", "return_counts"], 1)
            .and_then(|[items, counts]| Ok([flat_list(m, items)?, Value::Bool(m.flag(counts)?)]))?;
        m.opaque(items)
            .map_or(Ok(()), Err)
            .and_then(|()| written(m, "_unique", &[items, has_counts]))
    }),
    ("bincount", |m, a| {
        let [items, least] = m.bind(a, ["x", "minlength"], 1)?;
        written(m, "_bincount", &[flat_list(m, items)?, given(least).unwrap_or(Value::Int(0))])
    }),
    ("where", |m, a| match a.positional[..] {
        [truths] => written(m, "_indices", &[flat_list(m, truths)?]),
        _ => m.exactly::<3>(a).and_then(|all| item_by_item(m, "where", "_either", &all)),
    }),
    ("maximum", |m, a| {
        m.exactly::<2>(a).and_then(|both| item_by_item(m, "maximum", "_greater", &both))
    }),
    ("minimum", |m, a| {
        m.exactly::<2>(a).and_then(|both| item_by_item(m, "minimum", "_lesser", &both))
    }),
    ("logical_and", |m, a| {
        m.exactly::<2>(a).and_then(|both| item_by_item(m, "logical_and", "_both", &both))
    }),
    ("logical_or", |m, a| {
        m.exactly::<2>(a).and_then(|both| item_by_item(m, "logical_or", "_one_or_both", &both))
    }),
    ("abs", absolute),
    ("absolute", absolute),
    ("array_equal", |m, a| {
        let [ours, theirs] = m
            .exactly(a)?
            .map(|items| flat_list(m, items).and_then(|items| call(m, "list", &[items])));
        m.equal(ours?, theirs?).map(Value::Bool)
    }),
    ("mean", mean),
    ("average", mean),
    ("sum", sum),
    ("count_nonzero", |m, a| {
        reduce(m, a, ["count_nonzero", "sum"], |_, items| Stop::delegate("_count_true", &[items]))
    }),
    ("min", least),
    ("amin", least),
    ("max", greatest),
    ("amax", greatest),
    ("argmin", |m, a| first_best(m, a, "min")),
    ("argmax", |m, a| first_best(m, a, "max")),
    ("all", all),
    ("any", any),
    ("median", statistics::median),
    ("percentile", |m, a| statistics::quantile(m, a, 100)),
    ("quantile", |m, a| statistics::quantile(m, a, 1)),
    ("var", statistics::numpy_variance),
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
    ("min", least),
    ("max", greatest),
    ("argmin", |m, a| first_best(m, a, "min")),
    ("argmax", |m, a| first_best(m, a, "max")),
    ("all", all),
    ("any", any),
    ("cumsum", cumulative),
    ("sort", |m, a| {
        let list = m.list_to_change(m.exactly::<1>(a)?[0])?;
        m.opaque(list)
            .map_or(Ok(()), Err)
            .and_then(|()| iterables::sort(m, &[list][..].into(), "_sort"))
    }),
    ("tolist", |m, a| on_list(m, a, "list")),
    ("shape", |m, a| {
        written(
            m,
            if m.has_rows(a.positional[0]) { "_shape_of_rows" } else { "_shape" },
            &a.positional,
        )
    }),
    ("size", |m, a| on_list(m, a, "len")),
    ("astype", |m, a| m.exactly(a).and_then(|[items, item_type]| converted(m, items, item_type))),
    ("reshape", |m, a| {
        let shape = match a.positional[1..] {
            [shape] => shape,
            _ => m.heap.alloc(Kind::Tuple, a.positional[1..].iter().copied()),
        };
        let (items, (rows, Some(columns))) = (flat_list(m, a.positional[0])?, shape_of(m, shape)?)
        else {
            return Err(Box::new(Stop::Array));
        };
        m.reshaped(a.positional[0], items, rows, columns)
    }),
    ("copy", array),
    ("std", |_, _| Err(Doubt::Statistic.into())),
    ("var", statistics::numpy_variance),
];

pub fn own(name: &str) -> Value {
    member(Owner::Numpy, name).unwrap_or_default()
}

/// Leaves it to the prelude's function of this name.
pub fn written(m: &Machine, function: &'static str, arguments: &[Value]) -> Step<Value> {
    m.enter_numpy().and_then(|()| Stop::delegate(function, arguments))
}

/// numpy's function of this `name`, which for single values is the prelude's `function`.
fn item_by_item(
    m: &mut Machine,
    name: &str,
    function: &'static str,
    arguments: &[Value],
) -> Step<Value> {
    if arguments.iter().all(|&argument| list_of(m, argument).is_err()) {
        return written(m, function, arguments);
    }
    let has_rows = arguments.iter().any(|&argument| m.has_rows(argument));
    m.enter_numpy().and_then(|()| m.for_each(own(name), arguments, has_rows))
}

fn absolute(m: &mut Machine, a: &Arguments) -> Step<Value> {
    match m.exactly(a)? {
        [items] if list_of(m, items).is_ok() => m.for_each(own("abs"), &[items], m.has_rows(items)),
        value => call(m, "abs", &value),
    }
}

fn converted(m: &mut Machine, items: Value, item_type: Value) -> Step<Value> {
    let names = [
        ("int", "int"),
        ("int64", "int"),
        ("float", "float"),
        ("float64", "float"),
        ("bool", "bool"),
    ];
    let found = names.iter().find(|(name, _)| is(item_type, name)).filter(|_| !m.has_rows(items));
    let function = found.and_then(|(_, name)| member(Owner::Builtins, name));
    m.for_each(function.ok_or_else(|| Box::new(Stop::Array))?, &[items], false)
}

fn cumulative(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let items = flat_list(m, m.exactly::<1>(a)?[0])?;
    m.opaque(items).map_or(Ok(()), Err).and_then(|()| written(m, "_cumulative", &[items]))
}

/// numpy would take anything else for a single item.
fn list_of(m: &Machine, items: Value) -> Step<Value> {
    match m.heap.kind_of(m.list_in(items)) {
        Some((Kind::List | Kind::History | Kind::Tuple | Kind::Range, list)) => {
            Ok(Value::Object(list))
        }
        _ => Err(m.reject(&[items], "this")),
    }
}

pub fn only_list(m: &Machine, a: &Arguments) -> Step<Value> {
    list_of(m, m.exactly::<1>(a)?[0])
}

/// A list that has no lists in it.
pub fn flat_list(m: &Machine, items: Value) -> Step<Value> {
    let list = list_of(m, items)?;
    let is_nested = |&item: &Value| m.length(m.list_in(item)).is_some() && !item.is_text();
    if m.has_rows(items) || m.heap.items(list.reference()).iter().any(is_nested) {
        Err(Box::new(Stop::Array))
    } else {
        Ok(list)
    }
}

fn flip(m: &mut Machine, a: &Arguments) -> Step<Value> {
    // It is a view, as this slice is.
    let [items, Value::Unbound | Value::Int(0 | -1)] = m.bind(a, ["m", "axis"], 1)? else {
        return Err(Box::new(Stop::Array));
    };
    flat_list(m, items)
        .and_then(|_| m.array_slice(items, [Value::None, Value::None, Value::Int(-1)]))
}

fn round(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [value, places] = m.bind(a, ["a", "decimals"], 1)?;
    call(m, "round", &[value, given(places).unwrap_or(Value::Int(0))])
}

fn only_a_type(_: &mut Machine, _: &Arguments) -> Step<Value> {
    Err(Stop::refuse("this is supported only as a `dtype`"))
}

pub fn array(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [items, item_type] = m.bind(a, ["object", "dtype"], 1)?;
    if m.has_rows(items) && m.is_results(m.list_in(items)) {
        return Err(Box::new(Stop::Array));
    }
    let list = list_of(m, items).and_then(|items| call(m, "list", &[items]))?;
    let array = m.new_array(list)?;
    some(item_type).map_or(Ok(array), |item_type| converted(m, array, item_type))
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
    let (list, (rows, columns)) = (m.heap.alloc(Kind::List, []), shape_of(m, count)?);
    let array = m.typed_array(list, item_type.ok_or_else(|| Box::new(Stop::Array))?.1);
    let item = if item.is_number() { m.as_item_of(array, item, false)? } else { item };
    m.reserve(rows as f64 * columns.unwrap_or(1) as f64)?;
    m.heap.extend(list.reference(), &vec![item; columns.unwrap_or(rows)]);
    if columns.is_none() {
        return Ok(array);
    }
    let row = |_| {
        let items = m.copy(list.reference());
        m.typed_array(items, m.item_type(array))
    };
    let rows: Values = (0..rows).map(row).collect();
    let rows = m.heap.alloc(Kind::List, rows);
    Ok(m.typed_array(rows, ItemType::Rows))
}

fn append(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [old, more] = m.exactly(a)?;
    let more = if more.is_number() || more.is_counter() {
        m.heap.alloc(Kind::List, [more])
    } else {
        flat_list(m, more)?
    };
    let old = flat_list(m, old)?;
    m.guess(old.reference(), |place| place.part(Part::Contents), Lesson::TryHistory)?;
    let longer = call(m, "list", &[old])?;
    m.extend(longer, more).and_then(|()| m.new_array(longer))
}

/// The length, and that of each row if there are two dimensions.
pub fn shape_of(m: &Machine, shape: Value) -> Step<(usize, Option<usize>)> {
    let length = |size| {
        m.integer(size)?
            .try_into()
            .map_err(|_| Stop::raise("ValueError", "a size cannot be negative"))
    };
    match m.plain_items(shape).unwrap_or(&[shape]) {
        [only] => Ok((length(*only)?, None)),
        [rows, columns] => Ok((length(*rows)?, Some(length(*columns)?))),
        _ => Err(Box::new(Stop::Array)),
    }
}
