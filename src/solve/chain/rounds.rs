//! Play step by step: when it ends, and where it is after so many steps.

use std::mem::take;

use super::matrix;
use super::spread::Spread;
use crate::budget::Needs;
use crate::chain::graph::Graph;
use crate::number::field::{Doubles, Integers, Semiring};
use crate::number::narrow;
use crate::number::natural::{self, Natural};
use crate::number::{Attempt, Fraction, Halt, Mode, Quantity, in_field};
use crate::solve::plan::exactly;
use crate::{Budget, Rational, Result};

/// The least memory that a row of a distribution takes, with its text.
pub(crate) const ROW_BYTES: f64 = 300.0;

/// Evaluates `$body` with a [`Spread`], and a function that reads its values after so many steps.
macro_rules! with_spread {
    ($graph:expr, $mode:expr, $steps:expr, $budget:expr, |$spread:ident, $read:ident| $body:expr) => {{
        let integers = if $mode.is_exact() { Spread::in_integers($graph, $budget)? } else { None };
        if let Some($spread) = integers {
            let growth = $spread.growth.clone();
            let $read = |numer: &Natural, steps: u64| Ok(over_power(numer, &growth, steps));
            $body
        } else {
            let roundings =
                ($steps as f64 + 2.0) * 3.0 * Spread::<Integers>::roundings_per_step($graph);
            in_field!($mode, roundings, |field| {
                use crate::number::field::Field;
                let $spread = Spread::in_field($graph, field, $budget)?;
                let $read =
                    |value: &_, _: u64| field.quantity(value, roundings).ok_or(Halt::Unsettled);
                $body
            })
        }
    }};
}

fn over_power(numer: &Natural, base: &Natural, exponent: u64) -> Quantity {
    let denom = if numer.is_zero() { Natural::ONE } else { base.pow(narrow(exponent)) };
    let [numer, denom, base] = [numer.clone(), denom, base.clone()].map(natural::to_big);
    Quantity::Reduced(Fraction::new(numer, denom).reduced_over(&base))
}

/// The probabilities of some values, in ascending order.
pub(crate) struct Chances {
    pub each: Vec<Quantity>,
    /// Of each value or less.
    pub cumulative: Vec<Quantity>,
    /// Of all that is left.
    pub tail: Quantity,
}

/// The numbers of steps from `first` to `last`, unless a distribution over them is hopeless.
pub(crate) fn up_to(first: u64, last: u64, budget: &Budget) -> Result<Vec<u64>> {
    budget.foresee(
        format_args!("the distribution over {last} steps"),
        Needs::bytes(last as f64 * ROW_BYTES),
    )?;
    Ok((first..=last).collect())
}

impl Chances {
    pub fn adding_up(each: Vec<Quantity>, tail: Quantity) -> Attempt<Self> {
        let mut cumulative: Vec<Quantity> = Vec::with_capacity(each.len());
        for chance in &each {
            cumulative
                .push(cumulative.last().map_or_else(|| Ok(chance.clone()), |sum| sum.add(chance))?);
        }
        Ok(Self { each, cumulative, tail })
    }
}

/// The probability of ending after each of these ascending numbers of `steps`. The tail includes
/// play that never ends.
pub(crate) fn lengths(
    graph: &Graph,
    steps: &[u64],
    mode: Mode,
    budget: &Budget,
) -> Attempt<Chances> {
    budget.enter("following play");
    let last = steps.last().copied().unwrap_or(0);
    with_spread!(graph, mode, last, budget, |spread, read| follow(spread, steps, read))
}

fn follow<S: Semiring>(
    mut spread: Spread<S>,
    steps: &[u64],
    read: impl Fn(&S::Value, u64) -> Attempt<Quantity>,
) -> Attempt<Chances> {
    let (ring, mut ended) = (spread.ring, spread.take_ended());
    let (mut finished, mut taken) = (ended.clone(), 0);
    let (mut each, mut cumulative) = (Vec::new(), Vec::<Quantity>::new());
    for &wanted in steps {
        let before = taken;
        // Once all play is over, nothing changes.
        while taken < wanted && spread.occupied().next().is_some() {
            spread.step()?;
            (ended, taken) = (spread.take_ended(), taken + 1);
            finished = ring.add(&ring.mul(&finished, &spread.growth), &ended);
        }
        each.push(if taken == wanted { read(&ended, taken)? } else { Quantity::integer(0u8) });
        let unchanged = cumulative.last().filter(|_| taken == before).cloned();
        cumulative.push(unchanged.map_or_else(|| read(&finished, taken), Ok)?);
        spread.pace.spend(1000)?;
    }
    Ok(Chances { each, cumulative, tail: read(&spread.total(), taken)? })
}

/// The `count` least numbers of steps that play can take, or all if there are fewer.
pub(crate) fn least_lengths(graph: &Graph, count: u64, budget: &Budget) -> Result<Vec<u64>> {
    struct Possible;

    impl Semiring for Possible {
        type Value = bool;

        fn add(&self, a: &bool, b: &bool) -> bool {
            a | b
        }

        fn mul(&self, a: &bool, b: &bool) -> bool {
            a & b
        }
    }

    if graph.longest_path(None).is_none() {
        budget.foresee(
            format_args!("a distribution of {count} values"),
            Needs::bytes(count as f64 * ROW_BYTES),
        )?;
    }
    let mut spread = exactly(Spread::new(graph, &Possible, true, true, |_, _| Some(true), budget))?;
    let mut lengths = Vec::new();
    for steps in 0.. {
        lengths.extend(spread.take_ended().then_some(steps));
        if lengths.len() as u64 >= count
            || !spread.occupied().any(|(state, _)| graph.reach().can_finish[state])
        {
            break;
        }
        spread.step()?;
    }
    lengths.truncate(count as usize);
    Ok(lengths)
}

/// The probability of each state after so many `steps`. Play that has ended stays where it is.
pub(crate) fn after(
    graph: &Graph,
    steps: u64,
    mode: Mode,
    budget: &Budget,
) -> Attempt<Vec<Quantity>> {
    budget.enter("following play");
    // Past the longest play, nothing changes.
    let steps = graph
        .longest_path(None)
        .filter(|_| graph.must_finish())
        .map_or(steps, |longest| steps.min(longest));
    let states: Vec<_> = (0..graph.len()).filter(|&state| graph.reach().reached[state]).collect();
    let by_steps = steps as f64 * graph.moves.len() as f64;
    let by_squaring = (states.len() as f64).powi(3) * (steps as f64 + 1.0).log2();
    if mode.is_exact() {
        let bytes = bits_after(graph, steps) / 8.0;
        budget.foresee(format_args!("the fractions after {steps} steps"), Needs::bytes(bytes))?;
    }
    with_spread!(graph, mode, steps, budget, |spread, read| {
        let masses = if by_steps <= by_squaring {
            step_by_step(spread, steps)?
        } else {
            by_powers(spread, &states, steps, budget)?
        };
        masses.iter().map(|mass| read(mass, steps)).collect()
    })
}

fn step_by_step<S: Semiring>(mut spread: Spread<S>, steps: u64) -> Result<Vec<S::Value>> {
    let (ring, endings) = (spread.ring, &spread.graph.endings);
    let mut ended = vec![S::Value::default(); endings.len()];
    for step in 0..=steps {
        if step > 0 {
            spread.step()?;
        }
        for (sum, &ending) in ended.iter_mut().zip(endings) {
            *sum =
                ring.add(&ring.mul(sum, &spread.growth), &take(&mut spread.mass[ending as usize]));
        }
    }
    ended.into_iter().zip(endings).for_each(|(sum, &ending)| spread.mass[ending as usize] = sum);
    Ok(spread.mass)
}

fn by_powers<S: Semiring>(
    mut spread: Spread<S>,
    states: &[usize],
    steps: u64,
    budget: &Budget,
) -> Result<Vec<S::Value>> {
    let (mut row, mut power) =
        (matrix::start(&spread, states), matrix::one_step(&mut spread, states)?);
    for bit in 0..=steps.ilog2() {
        if bit > 0 {
            power = matrix::product(spread.ring, &power, &power, budget)?;
        }
        if steps >> bit & 1 == 1 {
            row = matrix::product(spread.ring, &row, &power, budget)?;
        }
    }
    let mut masses = vec![S::Value::default(); spread.graph.len()];
    states.iter().zip(row).for_each(|(&state, mass)| masses[state] = mass);
    Ok(masses)
}

/// How often play is in each state during its first so many `steps`, in a chain with no endings.
pub(crate) fn visits(
    graph: &Graph,
    steps: u64,
    mode: Mode,
    budget: &Budget,
) -> Attempt<Vec<Quantity>> {
    let by_steps = steps as f64 * graph.moves.len() as f64;
    let by_squaring = (graph.len() as f64).powi(3) * (steps as f64 + 1.0).log2();
    let words = if mode.is_exact() { 1.0 + bits_after(graph, steps) / 64.0 } else { 4.0 };
    let needs = Needs::operations(by_steps.min(by_squaring * words) * words);
    budget.foresee(format_args!("the mean over {steps} passes"), needs)?;
    with_spread!(graph, mode, 2 * steps, budget, |spread, read| {
        let sums = if by_steps <= by_squaring * words {
            add_up_steps(spread, steps)?
        } else {
            add_up_powers(spread, steps, budget)?
        };
        sums.iter().map(|sum| read(sum, steps)).collect()
    })
}

/// About how long the fractions are by then.
pub(crate) fn bits_after(graph: &Graph, steps: u64) -> f64 {
    let bits = |state| natural::log2(&graph.totals.get(state).max(Natural::ONE));
    steps as f64 * (0..graph.len()).map(bits).fold(0.0, f64::max)
}

fn add_up_steps<S: Semiring>(mut spread: Spread<S>, steps: u64) -> Result<Vec<S::Value>> {
    let (ring, mut sums) = (spread.ring, vec![S::Value::default(); spread.graph.len()]);
    for _ in 0..steps {
        for (sum, mass) in sums.iter_mut().zip(&spread.mass) {
            *sum = ring.mul(&ring.add(sum, mass), &spread.growth);
        }
        spread.step()?;
    }
    Ok(sums)
}

/// If v(n) is the visits in n steps, then v(m + n) = v(m) + v(n)·Pᵐ. Each is scaled by its own
/// power of the growth.
fn add_up_powers<S: Semiring>(
    mut spread: Spread<S>,
    steps: u64,
    budget: &Budget,
) -> Result<Vec<S::Value>> {
    let (ring, states) = (spread.ring, Vec::from_iter(0..spread.graph.len()));
    let (mut growth, mut grown) = (spread.growth.clone(), spread.one.clone());
    let mut block: Vec<_> =
        matrix::start(&spread, &states).iter().map(|mass| ring.mul(mass, &growth)).collect();
    let (mut power, mut sums) =
        (matrix::one_step(&mut spread, &states)?, vec![S::Value::default(); states.len()]);
    for bit in 0..=steps.ilog2() {
        let joined = |later: &[S::Value], scale: &S::Value| -> Result<Vec<_>> {
            let mut sums = matrix::product(ring, later, &power, budget)?;
            sums.iter_mut()
                .zip(&block)
                .for_each(|(sum, early)| ring.add_product(sum, early, scale));
            Ok(sums)
        };
        if steps >> bit & 1 == 1 {
            (sums, grown) = (joined(&sums, &grown)?, ring.mul(&grown, &growth));
        }
        if bit < steps.ilog2() {
            (block, growth) = (joined(&block, &growth)?, ring.mul(&growth, &growth));
            power = matrix::product(ring, &power, &power, budget)?;
        }
    }
    Ok(sums)
}

/// The probabilities of ending on step 1, 2, and so on, in doubles: enough to draw them.
pub(crate) fn sketch<'a>(
    graph: &'a Graph,
    budget: &'a Budget,
) -> Result<impl Iterator<Item = Result<f64>>> {
    let factor = |weight: &Natural, total: &Natural| {
        let short = |value: &Natural| u32::try_from(value).ok().map(f64::from);
        let exact = || Rational::reduced(weight.clone(), total.clone()).to_f64();
        Some(short(weight).zip(short(total)).map_or_else(exact, |(weight, total)| weight / total))
    };
    let mut spread = exactly(Spread::new(graph, &Doubles, 1.0, 1.0, factor, budget))?;
    Ok(std::iter::repeat_with(move || spread.step().map(|()| spread.take_ended())))
}
