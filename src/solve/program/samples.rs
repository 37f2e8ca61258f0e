//! The mean of a statistic of many independent plays of one game.

use std::cmp::Ordering;

use crate::budget::Needs;
use crate::chain::counters::{CountingChain, Form};
use crate::chain::trials::Statistic;
use crate::number::natural::Natural;
use crate::number::{Attempt, Halt, Mode, Quantity};
use crate::solve::counters::Counted;
use crate::{Budget, Error, Rational};

/// Past these, a fraction is too long to be of use, or there is none to be had.
const MOST_EXACT_PLAYS: u64 = 300;
const MOST_EXACT_VALUES: u64 = 200;
const FIRST_VALUES: u64 = 256;

pub(super) struct Sample<'a> {
    pub game: &'a CountingChain,
    /// The number that a play gives.
    pub each: &'a Form,
    pub plays: u64,
    pub budget: &'a Budget,
}

fn exact(value: &Rational) -> Quantity {
    Quantity::Reduced(value.clone().into())
}

impl Sample<'_> {
    fn counted<T>(&self, ask: impl FnOnce(&Counted) -> Attempt<T>) -> Attempt<T> {
        ask(&Counted::new(&mut self.game.clone(), std::slice::from_ref(self.each), self.budget)?)
    }

    pub fn has_fraction(&self, statistic: Statistic) -> bool {
        let is_bounded = |game: &Counted| {
            Ok((game.least(MOST_EXACT_VALUES)?.names().len() as u64) < MOST_EXACT_VALUES)
        };
        matches!(statistic, Statistic::Any | Statistic::Variance)
            || (self.plays <= MOST_EXACT_PLAYS && self.counted(is_bounded).unwrap_or(false))
    }

    /// [`Error::Conflict`] says why it cannot be found.
    pub fn mean(&self, statistic: Statistic, mode: Mode) -> Attempt<Quantity> {
        let mode = match mode {
            // A power loses as many bits as the number of plays has, and a bound on the tail as many again.
            Mode::Bits(bits) => Mode::Bits(bits + 2 * self.plays.ilog2() as usize + 16),
            _ if !self.has_fraction(statistic) => {
                return Err(Error::Conflict("the mean of this statistic can only be given as a decimal, and only if its digits can be proved").into());
            }
            Mode::Residue(_) => return Err(Halt::Unsettled),
            _ => mode,
        };
        self.counted(|game| match statistic {
            Statistic::Any => game.means(&[], mode)?.remove(0).ok_or(Error::Endless.into()),
            Statistic::Variance => game.variance(mode)?.ok_or(Error::Endless.into()),
            Statistic::Ranked(below) => self.ranked(game, below, mode),
            Statistic::Distance => self.distance(game, mode),
        })
    }

    /// The number with so many `below` it is above a value v if the others are. So its mean is the
    /// least value, plus each gap to the next value times the chance of that.
    fn ranked(&self, game: &Counted, below: u64, mode: Mode) -> Attempt<Quantity> {
        let mean = game.means(&[], mode)?.remove(0).ok_or(Error::Endless)?;
        let above = Binomial::new(self.plays, self.plays - below, mode, self.budget)?;
        for count in std::iter::successors(Some(FIRST_VALUES), |count| count.checked_mul(2)) {
            let least = game.least(count).map_err(|error| match error {
                Error::Conflict(_) => Error::Conflict("what a trial gives has no least value, so the mean of this statistic is not known"),
                other => other,
            })?;
            let (values, chances) = (least.names(), least.chances(mode)?);
            let (mut sum, mut capped) = (exact(&values[0]).shortened(mode), exact(&values[0]));
            let mut higher = chances.tail;
            for (index, pair) in values.windows(2).enumerate().rev() {
                higher = higher.add(&chances.each[index + 1])?.shortened(mode);
                let (gap, lower) = (
                    exact(&(&pair[1] - &pair[0])),
                    chances.cumulative[index].clone().shortened(mode),
                );
                sum = sum.add(&gap.mul(&above.tail(&higher, &lower)?.0)?)?.shortened(mode);
                capped = capped.add(&gap.mul(&higher)?)?.shortened(mode);
            }
            if (values.len() as u64) < count {
                return Ok(sum);
            }
            // Past the last value, it is no more than what all the plays together have there.
            let beyond = mean.sub(&capped)?.mul(&Quantity::integer(self.plays))?;
            let noise = Quantity::integer(self.plays)
                .mul(&Quantity::integer(1u64 << 24))?
                .mul(&mean.sub(&exact(&values[0]))?)?;
            let (Quantity::Within(beyond), Quantity::Within(noise)) =
                (beyond, noise.shortened(mode))
            else {
                break;
            };
            if beyond.sign().is_none() || beyond.is_lost_in(&noise) {
                return sum.add(&Quantity::Within(beyond.and_zero()));
            }
        }
        Err(Halt::Unsettled)
    }

    /// With two values, the sum is a multiple of B − c for a binomial B. For the least m above c,
    /// the terms (k − np)·P(B = k) from m up telescope to m·q·P(B = m). And |x| is 2·max(x, 0) − x.
    fn distance(&self, game: &Counted, mode: Mode) -> Attempt<Quantity> {
        let least = game.least(3).ok();
        let Some((least, [low, high])) =
            least.as_ref().and_then(|least| Some((least, least.names().as_array()?)))
        else {
            return Err(Error::Conflict("the mean of an absolute value is known only for a count of trials, and this adds up more than two values").into());
        };
        let (gap, plays) = (high - low, Rational::from(self.plays));
        let centre = -&(&(low * &plays) / &gap);
        let [miss, hit] =
            [0, 1].map(|value| least.chances(Mode::Exact).map(|mut all| all.each.remove(value)));
        let (miss, hit) = (miss?, hit?);
        let excess = hit.mul(&exact(&plays))?.sub(&exact(&centre))?;
        let positive = match u64::try_from(centre.floor() + 1) {
            Err(_) | Ok(0) if centre.is_negative() => excess.clone(),
            Ok(first) if first <= self.plays => {
                let (hit, miss) = (hit.shortened(mode), miss.shortened(mode));
                let (tail, term) =
                    Binomial::new(self.plays, first, mode, self.budget)?.tail(&hit, &miss)?;
                excess.mul(&tail)?.add(&term.mul(&miss)?.mul(&Quantity::integer(first))?)?
            }
            _ => Quantity::integer(0u8),
        };
        positive.add(&positive)?.sub(&excess)?.mul(&exact(&gap))
    }
}

/// At least so many hits, and at least one, in so many tries.
struct Binomial<'a> {
    tries: u64,
    hits: u64,
    ways: Quantity,
    mode: Mode<'a>,
    budget: &'a Budget,
}

impl<'a> Binomial<'a> {
    fn new(tries: u64, hits: u64, mode: Mode<'a>, budget: &'a Budget) -> Attempt<Self> {
        const CHUNK: u64 = 32;
        let fewer = hits.min(tries - hits);
        budget.foresee(
            format_args!("a statistic of {tries} trials"),
            Needs::operations(30.0 * fewer as f64),
        )?;
        let falling = |top: u64| {
            (0..fewer).step_by(CHUNK as usize).try_fold(
                Quantity::integer(1u8).shortened(mode),
                |product, first| {
                    let factors = (first..fewer.min(first + CHUNK)).map(|gap| top - gap);
                    budget.check()?;
                    product.mul(&Quantity::integer(
                        factors.fold(Natural::ONE, |product, factor| product * factor),
                    ))
                },
            )
        };
        Ok(Self {
            tries,
            hits,
            ways: falling(tries)?.div(&falling(fewer)?)?.shortened(mode),
            mode,
            budget,
        })
    }

    /// The chance of that, and of just so many. It adds up the side on which the terms shrink.
    fn tail(&self, hit: &Quantity, miss: &Quantity) -> Attempt<(Quantity, Quantity)> {
        let (&Self { tries, hits, mode, .. }, one) = (self, Quantity::integer(1u8));
        let at = self.ways.mul(&hit.power(hits)?)?.mul(&miss.power(tries - hits)?)?.shortened(mode);
        let excess = hit.mul(&Quantity::integer(tries))?.sub(&Quantity::integer(hits))?;
        if hits == tries {
            return Ok((at.clone(), at));
        } else if hits == 1 && excess.sign().is_some_and(Ordering::is_gt) {
            return Ok((one.sub(&miss.power(tries)?)?, at));
        }
        let rises = !excess.sign().is_some_and(Ordering::is_gt);
        let (first, odds) =
            if rises { (hits, hit.div(miss)?) } else { (tries - hits, miss.div(hit)?) };
        let (mut term, mut further) = (at.clone(), Quantity::integer(0u8));
        for count in first..tries {
            let ratio = odds.mul(&Quantity::ratio((tries - count).into(), (count + 1).into()))?;
            term = term.mul(&ratio)?.shortened(mode);
            further = further.add(&term)?.shortened(mode);
            // The ratios only shrink, so a geometric series bounds the rest.
            if let (Quantity::Within(last), Quantity::Within(sum)) = (&term, &further)
                && last.is_lost_in(sum)
                && let Quantity::Within(rest) = term.div(&one.sub(&ratio)?)?
            {
                further = further.add(&Quantity::Within(rest.and_zero()))?;
                break;
            }
        }
        self.budget.check()?;
        Ok((if rises { at.add(&further)? } else { one.sub(&further)? }, at))
    }
}
