//! `random`, and the two choosers.

use super::builtins::range_fields;
use super::{Native, Owner, given, member, nothing, some};
use crate::budget::Needs;
use crate::chain::counters::Chooser;
use crate::model::python::code::Binary;
use crate::model::python::draw::{Draw, Odds, Options};
use crate::model::python::heap::{Kind, Order};
use crate::model::python::machine::{Arguments, Machine, steps_between};
use crate::model::python::number;
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Value, Values};
use crate::number::Scalar;
use crate::number::narrow;

pub const RANDOM: &[Native] = &[
    ("randint", |m, a| {
        let [low, high] = m.bind(a, ["a", "b"], 2)?;
        between(m, [m.integer(low)?, m.integer(high)?.saturating_add(1), 1])
    }),
    ("randrange", |m, a| between(m, range_fields(m, m.bind(a, ["start", "stop", "step"], 1)?)?)),
    ("getrandbits", |m, a| match m.integer(m.exactly::<1>(a)?[0])? {
        bits @ 0.. => between(m, [0, 1 << bits.min(62), 1]),
        _ => Err(Stop::raise("ValueError", "the number of bits must not be negative")),
    }),
    ("choice", |m, a| m.bind(a, ["seq"], 1).and_then(|[population]| choice(m, population))),
    ("choices", choices),
    ("sample", sample),
    ("shuffle", |m, a| match m.bind(a, ["x"], 1)? {
        [Value::Object(list)] if m.heap.kind(list) == Kind::List => {
            m.shuffle(list).map(|()| Value::None)
        }
        [other] => Err(m.reject(&[other], "`shuffle`")),
    }),
    ("random", |m, a| m.exactly(a).map(|[]| m.new_uniform())),
    ("uniform", |m, a| m.bind(a, ["a", "b"], 2).and_then(|[low, high]| uniform(m, low, high))),
    ("binomialvariate", |m, a| {
        let [trials, chance] = m.bind(a, ["n", "p"], 0)?;
        let half = Value::Ratio {
            kind: crate::model::python::value::NumberKind::Float,
            denom: 2,
            numer: 1,
        };
        binomial(m, given(trials).unwrap_or(Value::Int(1)), given(chance).unwrap_or(half))
    }),
    ("seed", nothing),
    ("Random", |_, _| Ok(Value::Module(Owner::Random))),
    ("SystemRandom", |_, _| Ok(Value::Module(Owner::Random))),
];

pub fn uniform(m: &mut Machine, low: Value, high: Value) -> Step<Value> {
    let (uniform, width) = (m.new_uniform(), m.binary(Binary::Subtract, high, low)?);
    m.binary(Binary::Multiply, uniform, width).and_then(|scaled| m.binary(Binary::Add, low, scaled))
}

fn empty() -> Box<Stop> {
    Stop::raise("an error", "there is nothing to draw from")
}

fn foresee(m: &Machine, options: u64) -> Step<()> {
    let needs = Needs { states: options as f64, ..Needs::default() };
    Ok(m.world.budget.foresee("this draw", needs)?)
}

#[inline]
pub fn between(m: &Machine, [start, stop, step]: [i64; 3]) -> Step<Value> {
    match steps_between(start, stop, step) {
        0 => Err(empty()),
        1 if !m.stops_at_sure_draws => Ok(Value::Int(start)),
        count => foresee(m, count).and(Err(Draw {
            options: Options::Numbers { start, step, count: narrow(count) },
            odds: Odds::Even,
        }
        .into())),
    }
}

/// What can be drawn from by index.
fn items_of(m: &mut Machine, population: Value) -> Step<Values> {
    match m.heap.kind_of(population) {
        Some((Kind::List | Kind::Tuple | Kind::Range, _)) => m.bag(population),
        None if population.is_text() => m.bag(population),
        _ => Err(m.reject(&[population], "a draw")),
    }
}

fn choice(m: &mut Machine, population: Value) -> Step<Value> {
    match m.heap.kind_of(population) {
        Some((Kind::Range, range)) => {
            between(m, m.heap.fields(range).map(|field| field.small_int().unwrap_or(0)))
        }
        Some((Kind::List, list))
            if m.heap.items(list).iter().any(|item| matches!(item, Value::Card { .. })) =>
        {
            Stop::delegate(
                "_choose",
                &[population, member(Owner::Random, "randrange").unwrap_or_default()],
            )
        }
        _ => weighted(m, population, Value::None, false),
    }
}

/// One draw, perhaps `as_list`.
pub fn weighted(m: &mut Machine, population: Value, weights: Value, as_list: bool) -> Step<Value> {
    let mut values = Values::new();
    match m.plain_items(population) {
        Some(items) => values.extend(items.iter().copied()),
        None => values = items_of(m, population)?,
    }
    let odds = if !matches!(weights, Value::None) {
        let copied = m.plain_items(weights).is_none().then(|| m.sequence(weights)).transpose()?;
        let weights = copied.as_deref().or(m.plain_items(weights)).unwrap_or_default();
        if let Some(doubt) = m.order_of_items(population).doubt() {
            return Err(doubt.into());
        } else if weights.len() != values.len() {
            return Err(Stop::raise("ValueError", "there must be as many weights as items"));
        }
        positive_weights(m, &mut values, weights)?
    } else if values.len() > 8 {
        let (places, odds) = m.distinct(&values);
        values = places.into_iter().map(|place| values[place]).collect();
        odds
    } else {
        Odds::Even
    };
    match values[..] {
        [] => Err(empty()),
        [only] => Ok(if as_list { m.heap.alloc(Kind::List, [only]) } else { only }),
        _ => Err(Draw {
            options: if as_list { Options::Listed(values) } else { Options::Values(values) },
            odds,
        }
        .into()),
    }
}

/// Drops the values whose weight is 0.
fn positive_weights(m: &Machine, values: &mut Values, weights: &[Value]) -> Step<Odds> {
    if weights.iter().all(|weight| matches!(weight, Value::Int(0..))) {
        let mut each = weights.iter();
        values.retain(|_| !matches!(each.next(), Some(Value::Int(0))));
        return Ok(Odds::Weights(
            weights
                .iter()
                .filter_map(|weight| weight.small_int().map(i64::unsigned_abs))
                .filter(|&weight| weight > 0)
                .map(Into::into)
                .collect(),
        ));
    }
    let weight = |&weight: &Value| match m.heap.number(weight) {
        Some(number) if number.value.sign().is_some_and(|sign| sign.is_lt()) => {
            Err(Stop::refuse("a weight must not be negative"))
        }
        number => number.map(|number| number.value).ok_or_else(|| m.reject(&[weight], "a weight")),
    };
    let mut weights = weights.iter().map(weight).collect::<Step<Vec<Scalar>>>()?;
    let mut each = weights.iter();
    values.retain(|_| each.next().is_some_and(|weight| !weight.is_zero()));
    weights.retain(|weight| !weight.is_zero());
    Odds::of(&weights)
}

fn choices(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [population, weights, cumulative, count] =
        m.bind(a, ["population", "weights", "cum_weights", "k"], 1)?;
    let weights = match (some(weights), some(cumulative)) {
        _ if a.positional.len() > 2 => {
            return Err(Stop::raise("TypeError", "choices() takes `k` and `cum_weights` by name"));
        }
        (Some(_), Some(_)) => {
            return Err(Stop::raise("TypeError", "choices() takes only one kind of weights"));
        }
        (Some(weights), _) if m.is_iterator(weights) => {
            m.sequence(weights).map(|weights| m.heap.alloc(Kind::Tuple, weights))?
        }
        (weights, None) => weights.unwrap_or(Value::None),
        (None, Some(sums)) => {
            let sums = m.sequence(sums)?;
            let before = [Value::Int(0)].into_iter().chain(sums.clone());
            let steps = sums
                .into_iter()
                .zip(before)
                .map(|(sum, before)| m.binary(Binary::Subtract, sum, before));
            steps.collect::<Step<Values>>().map(|weights| m.heap.alloc(Kind::Tuple, weights))?
        }
    };
    match given(count).map_or(Ok(1), |count| m.integer(count))? {
        1 => weighted(m, population, weights, true),
        count => Stop::delegate("_choices", &[population, weights, Value::Int(count)]),
    }
}

fn sample(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [population, count, counts] = m.bind(a, ["population", "k", "counts"], 2)?;
    let mut pool = items_of(m, population)?;
    if let Some(counts) = some(counts) {
        let (distinct, counts) = (m.sequence(population)?, m.sequence(counts)?);
        if counts.len() != distinct.len() {
            return Err(Stop::raise("ValueError", "there must be as many counts as items"));
        }
        pool.clear();
        for (item, count) in distinct.into_iter().zip(counts) {
            let count = usize::try_from(m.integer(count)?)
                .map_err(|_| Stop::refuse("a count must not be negative"))?;
            m.reserve(pool.len() as f64 + count as f64)?;
            pool.extend(std::iter::repeat_n(item, count));
        }
    }
    match m.integer(count)? {
        count if (0..=pool.len() as i64).contains(&count) => Stop::delegate(
            "_sample",
            &[m.heap.alloc_in(Order::OfSet, Kind::List, pool), Value::Int(count)],
        ),
        _ => Err(Stop::raise(
            "ValueError",
            "a sample cannot be negative, or larger than what it is drawn from",
        )),
    }
}

pub fn binomial(m: &mut Machine, trials: Value, chance: Value) -> Step<Value> {
    let (trials, chance) = (
        m.integer(trials)?,
        m.heap.number(chance).ok_or_else(|| m.reject(&[chance], "a probability"))?.value,
    );
    let miss = &Scalar::ONE - &chance;
    if trials < 0
        || [&chance, &miss].iter().any(|each| each.sign().is_some_and(|sign| sign.is_lt()))
    {
        return Err(Stop::raise(
            "ValueError",
            "the trials must not be negative, and the probability must be from 0 to 1",
        ));
    } else if trials == 0 || chance.is_zero() || miss.is_zero() {
        return Ok(Value::Int(if chance.is_zero() { 0 } else { trials }));
    }
    number::check_bits((trials as f64).powi(2) * chance.bits() as f64 / 16.0)?;
    let (odds, mut weight) = (&chance / &miss, Scalar::ONE);
    let next = |hits: i64| {
        let onward = &(&weight * &odds) * &(&Scalar::from(trials - hits) / &(hits + 1).into());
        std::mem::replace(&mut weight, onward)
    };
    let weights: Vec<_> = (0..=trials).map(next).collect();
    Err(Draw {
        options: Options::Numbers { start: 0, step: 1, count: weights.len() },
        odds: Odds::of(&weights)?,
    }
    .into())
}

pub fn choose(m: &mut Machine, a: &Arguments, chooser: Chooser) -> Step<Value> {
    let source = m.bind(a, ["options"], 1)?[0];
    let mut options = m.bag(source)?;
    if m.order_of_items(source) != Order::Known {
        options.sort_by(|&a, &b| m.standard_order(a, b));
    }
    foresee(m, options.len() as u64)?;
    if options.is_empty() {
        return Err(Stop::raise("ValueError", "there is nothing to choose from"));
    }
    Err(Draw { options: Options::Values(options), odds: Odds::Chosen(chooser) }.into())
}
