//! Charts and pictures in inline SVG. The page's style sheet colours them.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::chart::{Chart, Layout, Rule};
use super::picture::{Fill, Pen, Picture, Point, Shape};

use crate::error::join;

const SIZE: (f64, f64) = (480.0, 270.0);
/// The left, right, top and bottom edges of the plot.
const PLOT: [f64; 4] = [76.0, 452.0, 28.0, 222.0];
const PENS: [&str; 2] = ["first", "second"];

pub(super) fn draw(chart: &Chart) -> String {
    let (layout, [left, right, top, bottom]) = (Layout::new(chart), PLOT);
    let at = |(x, y): (f64, f64)| (left + x * (right - left), bottom - y * (bottom - top));
    let alternative = encode_double_quoted_attribute(&chart.caption);
    let mut parts = vec![format!(
        r#"<svg viewBox="0 0 {} {}" role="img" aria-label="{alternative}">"#,
        SIZE.0, SIZE.1
    )];

    for (place, label) in layout.y.ticks() {
        let (_, y) = at((0.0, place));
        parts.extend([
            line("grid", &[(left, y), (right, y)]),
            text((left - 6.0, y + 4.0), "end", &label),
        ]);
    }
    for (place, label) in layout.x.ticks() {
        let (x, _) = at((place, 0.0));
        parts.extend([
            line("axis", &[(x, bottom), (x, bottom + 4.0)]),
            text((x, bottom + 19.0), "middle", &label),
        ]);
    }
    for (series, pen) in chart.series.iter().zip(PENS) {
        if let Some(bars) = layout.bars(series) {
            let bar = |[left, right, top]: [f64; 3]| {
                let ((left, top), (right, _)) = (at((left, top)), at((right, 0.0)));
                format!("M{left:.1} {bottom}V{top:.1}H{right:.1}V{bottom}")
            };
            parts.push(format!(
                r#"<path class="bars" d="{}"/>"#,
                bars.into_iter().map(bar).collect::<String>()
            ));
            continue;
        }
        let points: Vec<_> = layout.points(series).into_iter().map(at).collect();
        parts.push(line(pen, &points));
        if points.len() <= 40 {
            parts.extend(points.iter().map(|(x, y)| {
                format!(r#"<circle class="{pen}" cx="{x:.1}" cy="{y:.1}" r="1.3"/>"#)
            }));
        }
    }
    if let Some(Rule { from, to, label }) = layout.rule() {
        let ((x, y), anchor) = (at(to), if to.0 > 0.6 { "end" } else { "start" });
        parts.extend([line("rule", &[at(from), (x, y)]), text((x, y - 7.0), anchor, label)]);
    }
    for ((series, pen), x) in layout.legend().iter().zip(PENS).zip([left, left + 130.0]) {
        parts.extend([
            line(pen, &[(x, 12.0), (x + 26.0, 12.0)]),
            text((x + 32.0, 16.0), "start", &series.name),
        ]);
    }
    parts.extend([
        line("axis", &[(left, bottom), (right, bottom)]),
        text(((left + right) / 2.0, SIZE.1 - 8.0), "middle", &chart.x_label),
        format!(
            r#"<g transform="rotate(-90)">{}</g>"#,
            text((-(top + bottom) / 2.0, 15.0), "middle", &chart.y_label)
        ),
        "</svg>".to_owned(),
    ]);
    parts.join("\n")
}

pub(super) fn picture(picture: &Picture, caption: &str) -> String {
    let ink = |pen: Pen| {
        ["none", "var(--faint)", "var(--ink)", "var(--first)", "var(--second)"][pen as usize]
    };
    let path = |points: &[Point]| join(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")), " ");
    let shape = |shape: &Shape| match shape {
        Shape::Frame { centre: [x, y], size: [width, height], radius, pen, fill } => format!(
            r#"<rect x="{:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}" stroke="{}" fill="var(--{})"/>"#,
            x - width / 2.0,
            y - height / 2.0,
            ink(*pen),
            if *fill == Fill::Tint { "tint" } else { "paper" }
        ),
        Shape::Arrow { curve, head, pen } => format!(
            r#"<path d="M{}C{}" fill="none" stroke="{3}" stroke-width="{4}"/><path d="M{}Z" fill="{3}"/>"#,
            path(&curve[..1]),
            path(&curve[1..]),
            path(head),
            ink(*pen),
            if *pen == Pen::Ink { 1 } else { 2 }
        ),
        Shape::Text { centre: [x, y], text: words } => text((*x, y + 4.5), "middle", words),
    };
    let ([width, height], alternative) = (picture.size, encode_double_quoted_attribute(caption));
    // It shrinks to fit, as long as its letters can be read.
    format!(
        "<svg viewBox=\"0 0 {width:.0} {height:.0}\" style=\"max-width: {:.0}px; min-width: {:.0}px\" role=\"img\" aria-label=\"{alternative}\">\n{}\n</svg>",
        1.1 * width,
        0.66 * width,
        join(picture.shapes.iter().map(shape), "\n")
    )
}

fn line(class: &str, points: &[(f64, f64)]) -> String {
    let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!(r#"<polyline class="{class}" points="{}"/>"#, points.join(" "))
}

fn text((x, y): (f64, f64), anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, encode_text(text))
}
