//! A chart's data, and the axes that every format draws it on.

use super::document::harmless;
use super::math::TIE;

/// A line keeps at most about this many points.
const MAX_POINTS: usize = 250;

/// Every coordinate is finite, and no bar is negative.
#[derive(Clone, Debug)]
pub(crate) struct Chart {
    /// What the chart shows, in a sentence or two. It is also the text alternative.
    pub caption: String,
    pub x_label: String,
    pub y_label: String,
    pub series: Vec<Series>,
    pub mark: Option<Mark>,
}

impl Chart {
    /// One value against another. Both names may be the user's.
    pub fn graph(x_name: &str, y_name: &str, points: Vec<(f64, f64)>) -> Self {
        Self {
            caption: format!("How {y_name} depends on {x_name}."),
            x_label: harmless(x_name).chars().take(30).collect(),
            y_label: "value".to_owned(),
            series: vec![Series::line("", points)],
            mark: None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// For the legend, which a chart of one series does not have.
    pub(super) name: String,
    pub(super) points: Vec<(f64, f64)>,
    /// The width of each bar, or `None` for a line.
    pub(super) bar_width: Option<f64>,
}

impl Series {
    pub fn line(name: impl Into<String>, mut points: Vec<(f64, f64)>) -> Self {
        let (last, stride) = (points.len().saturating_sub(1), points.len().div_ceil(MAX_POINTS));
        let mut indices = 0..;
        points.retain(|_| indices.next().is_some_and(|index| index == last || index % stride == 0));
        Self { name: name.into(), points, bar_width: None }
    }

    pub fn bars(points: Vec<(f64, f64)>, width: f64) -> Self {
        Self { name: String::new(), points, bar_width: Some(width) }
    }
}

/// A labelled line across the chart.
#[derive(Clone, Debug)]
pub(crate) enum Mark {
    Vertical(f64, String),
    Horizontal(f64, String),
}

/// Turns `1.5e-7` into a product with a power of ten, for a caption or a label.
pub(crate) fn raised(number: &str) -> String {
    let Some((digits, exponent)) = number.split_once('e') else { return number.to_owned() };
    let raise = |symbol: char| {
        "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(symbol.to_digit(10).unwrap_or(10) as usize).unwrap_or('⁻')
    };
    let power = format!("10{}", exponent.chars().map(raise).collect::<String>());
    if digits == "1" { power } else { format!("{digits}{TIE}×{TIE}{power}") }
}

/// A range that starts and ends on round numbers.
pub(super) struct Axis {
    first: i64,
    last: i64,
    /// The step between ticks is `digit`·10^`exponent`.
    digit: i64,
    exponent: i32,
}

impl Axis {
    /// `span` is at least `least_span`, which keeps the ticks on a counting axis whole.
    fn covering(values: impl Iterator<Item = f64>, least_span: f64) -> Self {
        let (low, high) = values
            .fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)));
        let (low, high) = if low > high { (0.0, 0.0) } else { (low, high) };
        let span = if high > low { high - low } else { 1.0 }.max(least_span);
        let exponent = (span / 5.0).log10().floor() as i32;
        let digit = [1, 2, 5]
            .into_iter()
            .find(|&digit| 6.0 * digit as f64 * 10f64.powi(exponent) >= span)
            .unwrap_or(10);
        let step = digit as f64 * 10f64.powi(exponent);
        let first = (low / step).floor() as i64;
        Self { first, last: ((high / step - 0.01).ceil() as i64).max(first + 1), digit, exponent }
    }

    /// Where `value` lies, from 0 at the start of the axis to 1 at its end.
    pub fn place(&self, value: f64) -> f64 {
        let steps = value / (self.digit as f64 * 10f64.powi(self.exponent));
        ((steps - self.first as f64) / (self.last - self.first) as f64).clamp(0.0, 1.0)
    }

    /// The place and the label of each tick.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (self.first..=self.last).map(|tick| {
            let value: f64 =
                format!("{}e{}", tick * self.digit, self.exponent).parse().unwrap_or_default();
            let plain = tick == 0 || (-4..=5).contains(&self.exponent);
            (
                self.place(value),
                if plain {
                    format!("{value}")
                } else {
                    raised(&format!("{value:e}")).replace(TIE, "")
                },
            )
        })
    }
}

/// A chart laid out in the unit square.
pub(super) struct Layout<'a> {
    pub x: Axis,
    pub y: Axis,
    chart: &'a Chart,
}

/// A mark in the unit square. Its label hangs from `to`, on the side that has room.
pub(super) struct Rule<'a> {
    pub from: (f64, f64),
    pub to: (f64, f64),
    pub label: &'a str,
}

impl<'a> Layout<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let points = || chart.series.iter().flat_map(|series| &series.points);
        let edges = |series: &'a Series| {
            let half = series.bar_width.unwrap_or(0.0) / 2.0;
            series.points.iter().flat_map(move |(x, _)| {
                [if *x < 0.0 { x - half } else { (x - half).max(0.0) }, x + half]
            })
        };
        // A chart about a level is drawn around it, and any other from zero.
        let level = if let Some(Mark::Horizontal(y, _)) = chart.mark { y } else { 0.0 };
        let least_span = if points().all(|(x, _)| x.fract() == 0.0) { 5.0 } else { 0.0 };
        let x = Axis::covering(chart.series.iter().flat_map(edges), least_span);
        Self { x, y: Axis::covering(points().map(|&(_, y)| y).chain([level]), 0.0), chart }
    }

    pub fn points(&self, series: &Series) -> Vec<(f64, f64)> {
        series.points.iter().map(|&(x, y)| (self.x.place(x), self.y.place(y))).collect()
    }

    /// The left edge, the right edge and the top of each bar.
    pub fn bars(&self, series: &Series) -> Option<Vec<[f64; 3]>> {
        let half = 0.42 * series.bar_width?;
        Some(
            series
                .points
                .iter()
                .map(|&(x, y)| [self.x.place(x - half), self.x.place(x + half), self.y.place(y)])
                .collect(),
        )
    }

    pub fn rule(&self) -> Option<Rule<'a>> {
        let (from, to, label) = match self.chart.mark.as_ref()? {
            Mark::Vertical(x, label) => ((self.x.place(*x), 0.0), (self.x.place(*x), 1.0), label),
            Mark::Horizontal(y, label) => ((0.0, self.y.place(*y)), (1.0, self.y.place(*y)), label),
        };
        Some(Rule { from, to, label })
    }

    /// The series that a legend should name.
    pub fn legend(&self) -> &'a [Series] {
        if self.chart.series.len() > 1 { &self.chart.series } else { &[] }
    }
}
