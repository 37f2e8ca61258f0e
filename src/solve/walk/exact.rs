//! A walk's fractions, by whichever algorithm is fastest.

use std::ops::RangeInclusive;

use num_rational::BigRational;

use super::integer::IntegerWalk;
use super::leap::Leap;
use super::{Walk, rational};
use crate::budget::Needs;
use crate::number::narrow;
use crate::number::{Fraction, big};
use crate::solve::Step;
use crate::{Budget, Result, parallel};

/// Up to this many terms in all, and these many bits, `BigRational` is as good as anything.
const SMALL_TERMS: f64 = 400.0;
const SMALL_BITS: f64 = 256.0;

/// The ways to get f(0), from the plainest on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Algorithm {
    /// The recurrence in `BigRational`.
    Rational,
    /// The recurrence in integers.
    Sweep,
    /// Straight to each goal by repeated squaring. It is best for short moves.
    Leap,
    /// Straight to each goal by halving its generating function. It is best for long moves.
    Halving,
}

impl Walk {
    /// Passes each of `goals` and its f(0) to `each`, on all cores. The last goal is this walk's.
    pub fn exact_means<T: Send, E: From<crate::Error> + Send>(
        &self,
        goals: RangeInclusive<u64>,
        plain: bool,
        budget: &Budget,
        each: impl Fn(u64, BigRational) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let algorithm = self.algorithm(plain, goals.end() - goals.start() + 1);
        self.foresee(algorithm == Algorithm::Rational, budget)?;
        let base =
            (algorithm != Algorithm::Rational).then(|| IntegerWalk::new(self).shared_primes());
        let mut solver = self.solver(algorithm, budget);
        parallel::try_map(goals.map(|goal| (goal, solver(goal))), |(goal, mean)| match &base {
            Some(base) => each(goal, mean?.reduced_over(base)),
            None => each(goal, mean?.reduced()),
        })
    }

    /// Refuses the last `count` goals up to this walk's, if even one pass over each fraction is too much.
    pub fn foresee_table(&self, count: u64, budget: &Budget) -> Result<()> {
        self.foresee(false, budget)?;
        let operations = count as f64 * self.least_bits() / 2.0;
        budget.foresee(
            format_args!("this table of {count} games"),
            Needs { operations, bytes: 300.0 * count as f64, states: 0.0 },
        )
    }

    pub fn steps(&self, plain: bool, budget: &Budget) -> Result<Vec<Step>> {
        // Each row has at least B(i) and f(i), whose two parts have half the answer's length on average.
        budget.foresee(
            "the table of steps",
            Needs::bytes(self.goal as f64 * (200.0 + self.least_bits() / 4.0)),
        )?;
        self.foresee(plain, budget)?;
        let from_goal = match self.algorithm(plain, self.goal) {
            Algorithm::Rational => {
                let rows = self.rational_sweep().take(narrow(self.goal));
                rows.map(|row| budget.check().map(|()| row)).collect()
            }
            _ => {
                let base = IntegerWalk::new(self).shared_primes();
                parallel::try_map(self.parts(), |(a, b)| {
                    budget.check().map(|()| (a.reduced_over(&base), b.reduced_over(&base)))
                })
            }
        };
        rational::steps(from_goal?, budget)
    }

    /// A and B, not reduced, for each distance from 1 to this walk's.
    pub fn parts(&self) -> impl Iterator<Item = (Fraction, Fraction)> + Send {
        let mut cursor = IntegerWalk::new(self).cursor();
        (1..=self.goal).map(move |goal| {
            let exit = cursor.exit(goal);
            (exit.a(), exit.b())
        })
    }

    /// f(0), not reduced, for each goal from 1 to this walk's.
    pub fn unreduced_means(&self) -> impl Iterator<Item = Fraction> + Send {
        let mut cursor = IntegerWalk::new(self).cursor();
        (1..=self.goal).map(move |goal| cursor.exit(goal).mean())
    }

    pub(super) fn foresee(&self, plain: bool, budget: &Budget) -> Result<()> {
        // Every algorithm holds a place for each length of move, and several numbers as long as the answer.
        let (words, order) = (self.least_bits() / 64.0, IntegerWalk::new(self).order() as f64);
        let bytes = 8.0 * words * (order.min(16.0) + 7.0) + 24.0 * order;
        // In fractions, each term of each square takes products of such numbers.
        let operations =
            self.goal as f64 * self.merged_moves().count() as f64 * words * words.min(32.0) / 2.0;
        let least = Needs { bytes, operations: if plain { operations } else { 0.0 }, states: 0.0 };
        budget.foresee(format_args!("the fraction for n = {}", self.goal - 1), least)
    }

    /// The one place that picks an algorithm, for `count` goals up to this walk's.
    fn algorithm(&self, plain: bool, count: u64) -> Algorithm {
        let integers = IntegerWalk::new(self);
        let (distance, order, terms) = (
            integers.distance(self.goal) as f64,
            integers.order() as f64,
            integers.moves.len() as f64,
        );
        let step = big::log2(&integers.total);
        let [bits, padding] =
            [distance, order].map(|length| integers.power(length as u64) as f64 * step);
        if plain || (self.goal as f64 * terms <= SMALL_TERMS && bits <= SMALL_BITS) {
            return Algorithm::Rational;
        }
        // Rough nanoseconds, which need only be right in their order.
        let pass = |bits: f64| 40.0 + (1.0 + bits / 64.0) * (1.0 + step / 64.0).floor();
        let product = |bits: f64| 40.0 + (1.0 + bits / 64.0) * (1.0 + bits / 64.0).min(60.0);
        let sweep = pass(bits) * distance * (terms + 1.0 + padding / 64.0);

        let squarings = (distance / order).log2().max(1.0);
        let passes = (pass(1.5 * bits + squarings * padding) + 40.0 * squarings)
            * (Leap::new(integers).operations_per_coefficient() + 8) as f64;
        let leap = order
            * (passes + 3.0 * product(bits / 2.0 + padding) + 8.0 * squarings * product(padding));

        let level = |stride: f64| {
            let length = order.min(distance / stride) + 1.0;
            2.5 * product(length * (stride * step).min(bits + padding)) + 400.0 * length + 2000.0
        };
        let halving: f64 =
            (0..=distance.log2() as i32).map(|halvings| level(2f64.powi(halvings))).sum();
        // Halving has a power of the total for each square, and not for each round, so it has more to cancel.
        let halving = halving + 40.0 * product(distance * step - bits);

        let costs = [
            (Algorithm::Sweep, sweep),
            (Algorithm::Leap, leap * count as f64),
            (Algorithm::Halving, halving * count as f64),
        ];
        costs
            .into_iter()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(Algorithm::Sweep, |(algorithm, _)| algorithm)
    }

    /// Answers goals in ascending order.
    fn solver<'a>(
        &'a self,
        algorithm: Algorithm,
        budget: &'a Budget,
    ) -> Box<dyn FnMut(u64) -> Result<Fraction> + Send + 'a> {
        match algorithm {
            Algorithm::Rational => {
                let (mut sweep, mut swept) = (self.rational_sweep(), 0);
                Box::new(move |goal| {
                    for _ in std::mem::replace(&mut swept, goal)..goal {
                        sweep.step();
                        budget.check()?;
                    }
                    Ok(rational::mean(sweep.latest()))
                })
            }
            Algorithm::Sweep => {
                let integers = IntegerWalk::new(self);
                let stretch = narrow(self.goal / integers.distance(self.goal))
                    * 4096usize.div_ceil(integers.moves.len());
                let mut cursor = integers.cursor();
                let mut swept = 0;
                Box::new(move |goal| {
                    for on_the_way in
                        (std::mem::replace(&mut swept, goal)..goal).step_by(stretch).skip(1)
                    {
                        cursor.exit(on_the_way);
                        budget.check()?;
                    }
                    Ok(cursor.exit(goal).mean())
                })
            }
            Algorithm::Leap => {
                let leap = Leap::new(IntegerWalk::new(self));
                Box::new(move |goal| Ok(leap.exit(goal, budget)?.mean()))
            }
            Algorithm::Halving => {
                let integers = IntegerWalk::new(self);
                Box::new(move |goal| {
                    // B = rolls·x/(active·y), so f(0) = B/(1 − P·B) has this form.
                    let (x, y) = integers.series_coefficient(goal, 1, None, budget)?;
                    Ok(Fraction::new(&x * &self.rolls, y * &self.active - x * &self.reset))
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;
    use crate::solve::Method;

    #[test]
    fn every_algorithm_gives_the_same_lowest_terms() {
        let games: [(&str, &[i64]); 14] = [
            ("d23", &[]),
            ("d30", &[7]),
            ("2d20+d9", &[1, 1, 1]),
            ("2d[0..30]", &[]),
            ("3d6", &[1, 1, 1]),
            ("3d6", &[2, 3, 4]),
            ("d4+d5+d7", &[4, 1, 6]),
            ("2d6", &[]),
            ("d[0,1]", &[0]),
            ("d[0:5,4:3,6:2,10:2]", &[10]),
            ("d[0:2,3:4,9:2]", &[]),
            ("d[1,40]", &[]),
            ("d[7]", &[]),
            ("d[1:0.001,2:1/3,5:1e-30]", &[1]),
        ];
        for (pool, reset) in games {
            let rules = Rules::new(pool.parse().unwrap());
            let rules = if reset.is_empty() { rules } else { rules.reset(reset) };
            let walk = Walk::new(&rules.reach(400).unwrap()).unwrap();
            let budget = Budget::default();
            let mut solvers =
                [Algorithm::Rational, Algorithm::Sweep, Algorithm::Leap, Algorithm::Halving]
                    .map(|algorithm| walk.solver(algorithm, &budget));
            for goal in (1..=130).chain([255, 256, 257, 400]) {
                let plain = solvers[0](goal).unwrap().reduced().into_raw();
                for solver in &mut solvers[1..] {
                    let found = solver(goal)
                        .unwrap()
                        .reduced_over(&IntegerWalk::new(&walk).shared_primes());
                    assert_eq!(found.into_raw(), plain, "{pool} to {goal}");
                }
            }
        }
    }

    #[test]
    fn small_games_run_in_rationals_and_far_goals_leap() {
        let plan = |n, method, count| {
            let game = Rules::new("3d6".parse().unwrap()).reset([1, 1, 1]).until_past(n).unwrap();
            Walk::new(&game).unwrap().algorithm(method == Method::Rational, count)
        };
        assert_eq!(plan(20, Method::Auto, 1), Algorithm::Rational);
        assert_eq!(plan(10_000, Method::Rational, 1), Algorithm::Rational);
        assert_eq!(plan(10_000, Method::Auto, 10_000), Algorithm::Sweep);
        assert_eq!(plan(1_000_000, Method::Auto, 1), Algorithm::Leap);
    }
}
