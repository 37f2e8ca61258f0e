//! Charts in characters.

use super::chart::{Chart, Layout, Mark};

use super::math::TIE;

const WIDTH: usize = 61;
const HEIGHT: usize = 12;
const PENS: [char; 12] = ['*', 'o', '+', 'x', '#', '@', '%', '&', '=', '~', '^', 'v'];

pub(super) fn draw(chart: &Chart) -> String {
    let layout = Layout::new(chart);
    // A whole number of lines to each tick keeps the labels true.
    let intervals = layout.y.ticks().count() - 1;
    let height = HEIGHT.next_multiple_of(intervals);
    let column = |x: f64| (x * (WIDTH - 1) as f64).round() as usize;
    let line = |y: f64| (y * height as f64).round() as usize;
    let mut grid = vec![[' '; WIDTH]; height + 1];

    for (series, pen) in chart.series.iter().zip(PENS.iter().cycle()) {
        match layout.bars(series) {
            Some(bars) => {
                for [left, right, top] in bars.into_iter().filter(|&[.., top]| top > 0.0) {
                    grid[..=line(top)]
                        .iter_mut()
                        .for_each(|cells| cells[column(left)..=column(right)].fill('#'));
                }
            }
            None => {
                layout.points(series).into_iter().for_each(|(x, y)| grid[line(y)][column(x)] = *pen)
            }
        }
    }
    let mut legend: Vec<_> = layout
        .legend()
        .iter()
        .zip(PENS.iter().cycle())
        .map(|(series, pen)| format!("{pen} {}", series.name))
        .collect();
    match &chart.mark {
        Some(Mark::Vertical(x, label)) => {
            grid.iter_mut().for_each(|cells| cells[column(layout.x.place(*x))] = ':');
            legend.push(format!(": {label}"));
        }
        Some(Mark::Horizontal(y, label)) => {
            grid[line(layout.y.place(*y))]
                .iter_mut()
                .filter(|cell| **cell == ' ')
                .for_each(|cell| *cell = '-');
            legend.push(format!("- {label}"));
        }
        None => {}
    }

    let mut labels = vec![String::new(); height + 1];
    layout.y.ticks().for_each(|(y, label)| labels[line(y)] = label);
    let margin = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let mut lines = vec![chart.y_label.clone()];
    lines.extend(
        labels
            .iter()
            .zip(&grid)
            .rev()
            .map(|(label, cells)| format!("{label:>margin$} |{}", String::from_iter(cells))),
    );
    lines.push(format!("{:margin$} +{}", "", "-".repeat(WIDTH)));
    let mut ticks = String::new();
    for (x, label) in layout.x.ticks() {
        let start = (margin + 2 + column(x)).saturating_sub(label.chars().count() / 2);
        ticks = format!("{ticks:0$} {label}", start.saturating_sub(1));
    }
    lines.extend([ticks, format!("{:margin$}  {:^WIDTH$}", "", chart.x_label)]);
    lines
        .extend(legend.chunks(4).map(|entries| format!("{:margin$}  {}", "", entries.join("   "))));
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n").replace(TIE, " ")
}
