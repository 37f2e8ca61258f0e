//! Medians, percentiles and variances, of a plain list or of the results of trials.

use super::{Native, call, given, numpy, reductions};
use crate::chain::trials::Statistic;
use crate::model::python::code::Binary;
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Doubt, Value};

pub const STATISTICS: &[Native] = &[
    ("mean", reductions::mean),
    ("fmean", reductions::mean),
    ("median", median),
    ("variance", |m, a| or_unknown(m.exactly(a).and_then(|[items]| variance(m, items, 1)))),
    ("pvariance", |m, a| or_unknown(m.exactly(a).and_then(|[items]| variance(m, items, 0)))),
];

/// What is beyond these functions does no harm until a result depends on it.
fn or_unknown(result: Step<Value>) -> Step<Value> {
    result.map_err(|stop| match *stop {
        Stop::Array | Stop::Refuse(_) | Stop::Raise(_) => Doubt::Statistic.into(),
        _ => stop,
    })
}

pub fn median(m: &mut Machine, a: &Arguments) -> Step<Value> {
    or_unknown(m.exactly(a).and_then(|[items]| between_ranks(m, items, Value::Int(1), 2)))
}

/// numpy's, at a level out of `whole`.
pub fn quantile(m: &mut Machine, a: &Arguments, whole: i64) -> Step<Value> {
    or_unknown(
        m.bind(a, ["a", "q"], 2).and_then(|[items, level]| between_ranks(m, items, level, whole)),
    )
}

pub fn numpy_variance(m: &mut Machine, a: &Arguments) -> Step<Value> {
    or_unknown(m.bind(a, ["a", "axis", "ddof"], 1).and_then(|[items, axis, fewer]| {
        given(axis).map_or(Ok(()), |_| Err(Box::new(Stop::Array)))?;
        variance(m, items, given(fewer).map_or(Ok(0), |fewer| m.integer(fewer))?)
    }))
}

/// With so many `fewer` than their number for its divisor.
fn variance(m: &mut Machine, items: Value, fewer: i64) -> Step<Value> {
    let items = numpy::flat_list(m, items)?;
    let (squares, count) = if m.is_results(items) {
        let (variance, count) = m.statistic(items.reference(), |_| Statistic::Variance)?;
        (m.binary(Binary::Multiply, variance, Value::Int(count as i64 - 1))?, count as i64)
    } else {
        let (mean, items) = (reductions::mean(m, &[items][..].into())?, m.bag(items)?);
        let add_square = |sum, &item: &Value| {
            let gap = m.binary(Binary::Subtract, item, mean)?;
            m.binary(Binary::Multiply, gap, gap)
                .and_then(|square| m.binary(Binary::Add, sum, square))
        };
        (items.iter().try_fold(Value::Int(0), add_square)?, items.len() as i64)
    };
    m.binary(Binary::Divide, squares, Value::Int((count - fewer).max(0)))
}

/// The point `level`/`whole` of the way from the least item to the greatest, on the straight line
/// between the two items around it.
fn between_ranks(m: &mut Machine, items: Value, level: Value, whole: i64) -> Step<Value> {
    let items = numpy::flat_list(m, items)?;
    let (sorted, count) = if m.is_results(items) {
        (None, m.statistic(items.reference(), |_| Statistic::Any)?.1 as i64)
    } else {
        let sorted = call(m, "sorted", &[items])?;
        (Some(sorted), m.heap.items(sorted.reference()).len() as i64)
    };
    if !level.is_number()
        || m.ordering(level, Value::Int(0))?.is_lt()
        || m.ordering(level, Value::Int(whole))?.is_gt()
        || count == 0
    {
        return Err(Doubt::Statistic.into());
    }
    let place = m.binary(Binary::Multiply, level, Value::Int(count - 1))?;
    let place = m.binary(Binary::Divide, place, Value::Int(whole))?;
    let rank =
        m.heap.number(place).and_then(|place| i64::try_from(place.value.number()?.floor()).ok());
    let rank = rank.ok_or_else(Stop::depends_on_symbol)?;
    let ranked = |m: &mut Machine, rank: i64| match sorted {
        Some(sorted) => m.item(sorted, Value::Int(rank)),
        None => Ok(m.statistic(items.reference(), |_| Statistic::Ranked(rank as u64))?.0),
    };
    let (low, share) = (ranked(m, rank)?, m.binary(Binary::Subtract, place, Value::Int(rank))?);
    if !m.truth(share)? {
        return Ok(low);
    }
    let gap = ranked(m, rank + 1).and_then(|high| m.binary(Binary::Subtract, high, low))?;
    m.binary(Binary::Multiply, gap, share).and_then(|part| m.binary(Binary::Add, low, part))
}
