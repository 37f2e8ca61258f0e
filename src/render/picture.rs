//! A drawing, in pixels from its top left corner. It has no markup of its own.

use textwrap::core::display_width;

use super::document::harmless;

/// The height of the letters, which all have one width.
pub(super) const FONT_SIZE: f64 = 13.0;
const LETTER_WIDTH: f64 = 7.9;
const HEAD_LENGTH: f64 = 8.0;

pub(super) type Point = [f64; 2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
    pub(super) size: Point,
    /// Later ones lie on top.
    pub(super) shapes: Vec<Shape>,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Frame {
        centre: Point,
        size: Point,
        radius: f64,
        pen: Pen,
        fill: Fill,
    },
    /// A start, and then two controls and an end for each Bézier curve. Its head is a triangle.
    Arrow {
        curve: Vec<Point>,
        head: [Point; 3],
        pen: Pen,
    },
    Text {
        centre: Point,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pen {
    None,
    Faint,
    Ink,
    First,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fill {
    Paper,
    Tint,
}

pub(super) fn text_width(text: &str) -> f64 {
    LETTER_WIDTH * display_width(&harmless(text)) as f64
}

pub(super) fn between(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

pub(super) fn distance(from: Point, to: Point) -> f64 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

impl Picture {
    pub(super) fn frame(&mut self, centre: Point, size: Point, radius: f64, pen: Pen, fill: Fill) {
        self.shapes.push(Shape::Frame { centre, size, radius, pen, fill });
    }

    pub(super) fn text(&mut self, centre: Point, text: &str) {
        self.shapes.push(Shape::Text { centre, text: harmless(text) });
    }

    /// The head's tip is the curve's last point.
    pub(super) fn arrow(&mut self, mut curve: Vec<Point>, pen: Pen) {
        let [.., control, tip] = curve[..] else { return };
        let base = between(tip, control, HEAD_LENGTH / distance(tip, control).max(0.01));
        let across = [0.4 * (tip[1] - base[1]), 0.4 * (base[0] - tip[0])];
        let [left, right] =
            [1.0, -1.0].map(|side| [base[0] + side * across[0], base[1] + side * across[1]]);
        curve.pop();
        curve.push(between(tip, base, 0.8));
        self.shapes.push(Shape::Arrow { curve, head: [tip, left, right], pen });
    }
}
