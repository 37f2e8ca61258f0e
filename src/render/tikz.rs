//! Charts and pictures in TikZ.

use super::chart::{Chart, Layout, Rule};
use super::latex_text::{code, escape};
use super::picture::{FONT_SIZE, Fill, Pen, Picture, Point, Shape};
use crate::error::join;

const POINTS_PER_PIXEL: f64 = 0.72;
const PENS: [&str; 2] = ["first,thick", "second,thick,densely dashed"];

pub(super) fn draw(chart: &Chart) -> String {
    let layout = Layout::new(chart);
    let mut lines =
        vec![r"\begin{tikzpicture}[x=11cm,y=4.5cm,font=\footnotesize,line join=round]".to_owned()];
    lines.extend(layout.y.ticks().map(|(y, label)| {
        format!(
            r"\draw[black!15] (0,{y:.4}) node[left,black] {{{}}} -- (1,{y:.4});",
            escape(&label)
        )
    }));
    lines.extend(layout.x.ticks().map(|(x, label)| {
        format!(r"\draw ({x:.4},0) -- ++(0,-2pt) node[below] {{{}}};", escape(&label))
    }));
    for (series, pen) in chart.series.iter().zip(PENS) {
        match layout.bars(series) {
            Some(bars) => lines.extend(bars.iter().map(|[left, right, top]| {
                format!(r"\fill[first] ({left:.4},0) rectangle ({right:.4},{top:.4});")
            })),
            None => {
                let points: Vec<_> =
                    layout.points(series).iter().map(|(x, y)| format!("({x:.4},{y:.4})")).collect();
                let dots = if points.len() <= 40 {
                    "[mark=*,mark size=1pt,mark options=solid]"
                } else {
                    ""
                };
                lines.push(format!(
                    r"\draw[{pen}] plot{dots} coordinates {{{}}};",
                    points.join(" ")
                ));
            }
        }
    }
    if let Some(Rule { from: (x1, y1), to: (x2, y2), label }) = layout.rule() {
        let side = if x2 > 0.6 { "left" } else { "right" };
        lines.push(format!(r"\draw[second,dashed] ({x1:.4},{y1:.4}) -- ({x2:.4},{y2:.4}) node[above {side},inner sep=2pt] {{{}}};", escape(label)));
    }
    for ((series, pen), x) in layout.legend().iter().zip(PENS).zip([0.0, 0.3]) {
        lines.push(format!(
            r"\draw[{pen}] ({x},1.08) -- ++(0.06,0) node[right,black] {{{}}};",
            escape(&series.name)
        ));
    }
    lines.extend([
        r"\draw (0,0) -- (1,0);".to_owned(),
        format!(r"\node at (0.5,-0.18) {{{}}};", escape(&chart.x_label)),
        format!(r"\node[rotate=90] at (-0.14,0.5) {{{}}};", escape(&chart.y_label)),
        "\\end{tikzpicture}\n".to_owned(),
    ]);
    lines.join("\n")
}

pub(super) fn picture(picture: &Picture) -> String {
    let ink = |pen: Pen| ["none", "black!25", "black", "first", "second"][pen as usize];
    let at = |[x, y]: &Point| format!("({x:.1},{y:.1})");
    let shape = |shape: &Shape| match shape {
        Shape::Frame { centre, size, radius, pen, fill } => {
            let [low, high] =
                [-0.5, 0.5].map(|side| at(&[0, 1].map(|axis| centre[axis] + side * size[axis])));
            let fill = if *fill == Fill::Tint { "first!15" } else { "white" };
            format!(
                r"\path[draw={},fill={fill},rounded corners={:.1}pt] {low} rectangle {high};",
                ink(*pen),
                radius * POINTS_PER_PIXEL
            )
        }
        Shape::Arrow { curve, head, pen } => {
            let bend = |points: &[Point]| {
                format!(
                    " .. controls {} and {} .. {}",
                    at(&points[0]),
                    at(&points[1]),
                    at(&points[2])
                )
            };
            let (bends, width) = (
                join(curve[1..].chunks(3).map(bend), ""),
                if *pen == Pen::Ink { "thin" } else { "very thick" },
            );
            format!(
                r"\draw[{0},{width}] {1}{bends}; \fill[{0}] {2} -- cycle;",
                ink(*pen),
                at(&curve[0]),
                join(head.iter().map(at), " -- ")
            )
        }
        Shape::Text { centre, text } => format!(
            r"\node[anchor=base] at {} {{{}}};",
            at(&[centre[0], centre[1] + FONT_SIZE / 3.0]),
            code(text)
        ),
    };
    format!(
        "\\begin{{tikzpicture}}[x={POINTS_PER_PIXEL}pt,y=-{POINTS_PER_PIXEL}pt,font=\\small,inner sep=0]\n{}\n\\end{{tikzpicture}}",
        join(picture.shapes.iter().map(shape), "\n")
    )
}
