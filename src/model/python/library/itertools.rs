//! `itertools` and `functools`.

use super::{Native, given, some};
use crate::model::python::heap::Kind;
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Value, Values};

pub const ITERTOOLS: &[Native] = &[
    ("count", |m, a| {
        let [start, step] = m.bind(a, ["start", "step"], 0)?;
        let fields = [
            given(start).unwrap_or(Value::Int(0)),
            Value::None,
            given(step).unwrap_or(Value::Int(1)),
        ];
        fields.iter().step_by(2).try_for_each(|&field| m.integer(field).map(drop))?;
        Ok(m.heap.alloc(Kind::Counting, fields))
    }),
    ("product", |m, a| {
        let repeat =
            given(m.keywords(a, ["repeat"])?[0]).map_or(Ok(1), |repeat| m.integer(repeat))?;
        let pools = a.positional.iter().map(|&pool| m.sequence(pool)).collect::<Step<Vec<_>>>()?;
        let length = pools.len().saturating_mul(length_of(repeat)?);
        arrangements(m, length, |place| &pools[place % pools.len()], |_, _| true)
    }),
    ("repeat", |m, a| {
        m.bind(a, ["object", "times"], 2).and_then(|both| Stop::delegate("_repeat", &both))
    }),
    ("cycle", |m, a| {
        m.exactly(a)
            .and_then(|[items]| Stop::delegate("_cycle", &[super::call(m, "tuple", &[items])?]))
    }),
    ("chain", |m, a| {
        Stop::delegate("_chain", &[m.heap.alloc(Kind::Tuple, a.positional.iter().copied())])
    }),
    ("accumulate", |m, a| m.exactly(a).and_then(|[items]| Stop::delegate("_accumulate", &[items]))),
    ("permutations", |m, a| choose(m, a, |chosen, index| !chosen.contains(&index))),
    ("combinations", |m, a| choose(m, a, |chosen, index| chosen.last() < Some(&index))),
    ("combinations_with_replacement", |m, a| {
        choose(m, a, |chosen, index| chosen.last() <= Some(&index))
    }),
];

fn length_of(count: i64) -> Step<usize> {
    let negative = |_| Stop::raise("ValueError", "this length must not be negative");
    u64::try_from(count).map(crate::number::narrow).map_err(negative)
}

fn choose(m: &mut Machine, a: &Arguments, may_follow: fn(&[usize], usize) -> bool) -> Step<Value> {
    let [source, length] = m.bind(a, ["iterable", "r"], 1)?;
    let pool = m.sequence(source)?;
    let length = some(length).map_or(Ok(pool.len() as i64), |length| m.integer(length))?;
    arrangements(m, length_of(length)?, |_| &pool, may_follow)
}

/// All tuples with an item from the pool of each place, where each index `may_follow` those before it.
fn arrangements<'p>(
    m: &mut Machine,
    length: usize,
    pool: impl Fn(usize) -> &'p Values,
    may_follow: fn(&[usize], usize) -> bool,
) -> Step<Value> {
    let (mut chosen, mut next, mut found) = (Vec::new(), 0, Vec::new());
    for tried in 1usize.. {
        if tried % (1 << 16) == 0 {
            m.reserve((found.len() * (length + 3) + chosen.len()) as f64 + 2e4)?;
        }
        if chosen.len() == length {
            found.push(m.heap.alloc(
                Kind::Tuple,
                chosen.iter().enumerate().map(|(place, &index)| pool(place)[index]),
            ));
        } else if let Some(index) =
            (next..pool(chosen.len()).len()).find(|&index| may_follow(&chosen, index))
        {
            chosen.push(index);
            next = 0;
            continue;
        }
        let Some(last) = chosen.pop() else { break };
        next = last + 1;
    }
    m.spend(16 * found.len());
    let all = m.heap.alloc(Kind::Tuple, found);
    Ok(m.cursor(all))
}

pub const FUNCTOOLS: &[Native] = &[("reduce", |m, a| {
    let [function, items, first] = m.bind(a, [""; 3], 2)?;
    Stop::delegate(
        "_reduce",
        &[function, m.iterate(items, false)?, m.heap.alloc(Kind::Tuple, given(first))],
    )
})];
