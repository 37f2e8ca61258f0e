//! A distribution in doubles: enough to draw it.

use crate::chain::graph::Graph;
use crate::number::decimal::floor_log10;
use crate::number::{Digits, Fraction, Halt, Mode, Quantity};
use crate::solve::chain::{rounds, totals};
use crate::solve::counters::Counted;
use crate::solve::{Notation, Plan, Total};
use crate::{Budget, Error, Result};

/// The distribution is followed until this much of it is in view, or for this many moves or steps.
const SHOWN_MASS: f64 = 0.995;
const MOST_MOVES: usize = 150_000_000;
const MOST_STEPS: usize = 100_000;
/// A value is paired with each move, which takes far longer than a step.
const MOST_PAIRED_MOVES: usize = 2_000_000;
const MOST_BARS: f64 = 80.0;
/// Past this mean, the chance of ending on one step is lost in a double.
const LONGEST_MEAN: f64 = 1e280;

pub(crate) struct Sketch {
    /// The middle of each, and its probability.
    pub bars: Vec<(f64, f64)>,
    pub width: f64,
    /// Whether a bar adds up several values.
    pub is_grouped: bool,
    /// The middles and the width are in units of 10 to this power.
    pub exponent: i64,
    pub mean: Fraction,
}

/// The least of 1, 2, 5, 10, 20, … that is at least this.
fn round_up(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&round| round >= least)
        .unwrap_or(10.0 * power)
}

/// To far more digits than a chart shows.
fn roughly(
    budget: &Budget,
    find: impl Fn(Mode) -> Result<Option<Quantity>, Halt>,
) -> Result<Option<Fraction>> {
    let low = |mode: Mode| {
        find(mode)?
            .map(|found| found.bounds().map(|[low, _]| low).ok_or(Halt::Unsettled))
            .transpose()
    };
    Plan { notation: &Notation::only_decimal(Digits::default()), budget }.settle(low)
}

impl Sketch {
    /// That of the number of steps, if play is sure to end and it can be had in good time.
    pub(in crate::solve) fn of_steps(graph: &Graph, budget: &Budget) -> Result<Option<Self>> {
        let mean = |mode: Mode| {
            Ok(totals::means(graph, Total::Steps, &[graph.start], mode, budget)?.remove(0))
        };
        let mean = if graph.must_finish() && !graph.is_ending(graph.start) {
            roughly(budget, mean)?
        } else {
            None
        };
        mean.map_or(Ok(None), |mean| Self::of_steps_with(graph, mean, false, budget))
    }

    /// The same, with its mean. Where play `starts_afresh` again and again, its length is all but geometric.
    pub(in crate::solve) fn of_steps_with(
        graph: &Graph,
        mean: Fraction,
        starts_afresh: bool,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (most, near) = ((MOST_MOVES / graph.moves.len()).min(MOST_STEPS), f64::from(&mean));
        let (mut chances, mut shown, mut lived, mut steady) = (Vec::new(), 0.0, 0.0, 0);
        if near > LONGEST_MEAN {
            return Ok(starts_afresh.then(|| Self::with_geometric_tail(&[], 0.0, mean)));
        }
        for chance in rounds::sketch(graph, budget)?.take(most) {
            chances.push(chance?);
            (lived, shown) = (lived + 1.0 - shown, shown + chances[chances.len() - 1]);
            if shown >= SHOWN_MASS && chances.len() as f64 >= near {
                return Ok(Some(Self::of_points(
                    (1..).map(f64::from).zip(chances).collect(),
                    mean,
                )));
            }
            // Once the chance of ending on the next step is 1 over the mean of the rest, it stays so.
            if near > most as f64 / 8.0 && chances.len() >= 64 && chances.len().is_power_of_two() {
                let late = &chances[chances.len() / 2..];
                let ending = late.iter().sum::<f64>()
                    / late.len() as f64
                    / (1.0 - shown + late.iter().sum::<f64>() / 2.0);
                steady = if (ending * (near - lived) / (1.0 - shown) - 1.0).abs() < 0.005 {
                    steady + 1
                } else {
                    0
                };
                if steady == 2 {
                    return Ok(Some(Self::with_geometric_tail(&chances, lived, mean)));
                }
            }
        }
        Ok(None)
    }

    /// `lived` is what the `first` steps add to the mean.
    fn with_geometric_tail(first: &[f64], lived: f64, mean: Fraction) -> Self {
        let exponent = Some(floor_log10(&mean)).filter(|&exponent| exponent >= 5).unwrap_or(0);
        let (unit, scaled) = (
            10f64.powf(exponent as f64),
            f64::from(&(mean.clone() / &Fraction::power_of_ten(exponent))),
        );
        let (left, followed) = (1.0 - first.iter().sum::<f64>(), first.len() as f64 / unit);
        let rest = (scaled - lived / unit) / left;
        let end = followed + rest * (left / (1.0 - SHOWN_MASS)).ln().max(1.0);
        let playing = |time: f64| match time - followed {
            later @ 0.0.. => left * (-later / rest).exp(),
            _ => 1.0 - first[..(time * unit) as usize].iter().sum::<f64>(),
        };
        let width = round_up(end / MOST_BARS);
        let bar = |index: u32| {
            let low = f64::from(index) * width;
            (low + width / 2.0, playing(low) - playing(low + width))
        };
        Self {
            bars: (0..(end / width).ceil() as u32).map(bar).collect(),
            width,
            is_grouped: true,
            exponent,
            mean,
        }
    }

    /// That of a number, if it has a least value and most of it lies among the first few.
    pub(in crate::solve) fn of_values(
        counted: &Counted,
        moves: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(mean) = roughly(budget, |mode| Ok(counted.means(&[], mode)?.remove(0)))? else {
            return Ok(None);
        };
        let most = (MOST_PAIRED_MOVES / moves.max(1)).max(1) as u64;
        for count in [64, 512, 4096].map(|count: u64| count.min(most)) {
            let least = match counted.least(count) {
                Err(Error::Conflict(_)) => break,
                found => found?,
            };
            let chances = Plan { notation: &Notation::only_decimal(Digits::default()), budget }
                .settle(|mode| least.chances(mode))?;
            let chances = chances
                .each
                .iter()
                .map(|chance| chance.bounds().map_or(0.0, |[low, _]| f64::from(&low).max(0.0)));
            let mut points: Vec<_> =
                least.names().iter().map(|value| value.to_f64()).zip(chances).collect();
            let mut sums = points
                .iter()
                .scan(0.0, |sum, (_, chance)| Some(*sum + chance).inspect(|more| *sum = *more));
            if let Some(last) = sums.position(|sum| sum >= SHOWN_MASS) {
                // A bounded number is shown whole, if that is not much more.
                let is_whole = (points.len() as u64) < count && points.len() as f64 <= MOST_BARS;
                points.truncate(if is_whole { points.len() } else { last + 1 });
                return Ok(points
                    .iter()
                    .all(|(value, _)| value.abs() < 1e15)
                    .then(|| Self::of_points(points, mean)));
            } else if count == most {
                break;
            }
        }
        Ok(None)
    }

    /// Some values, ascending, each with its probability.
    fn of_points(mut points: Vec<(f64, f64)>, mean: Fraction) -> Self {
        let negligible = 1e-6 / points.len() as f64;
        points.drain(..points.iter().take_while(|&&(_, chance)| chance < negligible).count());
        let gap =
            points.windows(2).map(|pair| pair[1].0 - pair[0].0).reduce(f64::min).unwrap_or(1.0);
        let span = points[points.len() - 1].0 - points[0].0;
        if span <= MOST_BARS * gap {
            // A bar as wide as a large gap would cover values that never occur.
            let width = gap.min((span / 20.0).max(1.0));
            return Self { bars: points, width, is_grouped: false, exponent: 0, mean };
        }
        let width = round_up(span / MOST_BARS);
        let middle = |value: f64| ((value / width - 1e-9).ceil() - 0.5) * width;
        let bar = |group: &[(f64, f64)]| {
            (middle(group[0].0), group.iter().map(|(_, chance)| chance).sum())
        };
        let bars = points.chunk_by(|a, b| middle(a.0) == middle(b.0)).map(bar).collect();
        Self { bars, width, is_grouped: true, exponent: 0, mean }
    }

    /// Whether every play gives the same.
    pub fn is_certain(&self) -> bool {
        matches!(self.bars[..], [(_, chance)] if chance == 1.0)
    }
}
