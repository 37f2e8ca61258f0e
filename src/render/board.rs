//! A picture of a board, whose squares wind upwards from the bottom left.

use super::picture::{Fill, Pen, Picture, Point, between, distance, text_width};

const SQUARE: f64 = 44.0;
const MARGIN: f64 = 4.0;

/// Squares 0 to `last`, with an arrow for each jump.
pub(crate) fn board(last: u64, jumps: &[(u64, u64)]) -> Picture {
    let columns = if last <= 10 { last + 1 } else { last.isqrt().clamp(5, 10).next_multiple_of(5) };
    // As on most boards, square 0 lies outside the grid.
    let offset = if last <= 10 { 0 } else { columns - 1 };
    let rows = (last + offset) / columns + 1;
    let centre = |square: u64| -> Point {
        let (row, place) = ((square + offset) / columns, (square + offset) % columns);
        let column = if (row % 2 == 0) == (offset == 0) { place } else { columns - 1 - place };
        [column, rows - 1 - row].map(|index| MARGIN + SQUARE * (index as f64 + 0.5))
    };
    let arch = if rows == 1 && !jumps.is_empty() { SQUARE } else { 0.0 };
    let centre = |square| [centre(square)[0], centre(square)[1] + arch];
    let [width, height] = [columns, rows].map(|count| 2.0 * MARGIN + SQUARE * count as f64);
    let mut picture = Picture { size: [width, height + 2.0 * arch], shapes: Vec::new() };
    for square in 0..=last {
        let fill = if square == 0 || square == last { Fill::Tint } else { Fill::Paper };
        picture.frame(centre(square), [SQUARE; 2], 0.0, Pen::Faint, fill);
    }
    for &(from, to) in jumps.iter().filter(|&&(from, to)| from != to) {
        let [start, end] = [from, to].map(centre);
        let pen = if to > from { Pen::First } else { Pen::Second };
        if rows == 1 {
            let side = if to > from { -SQUARE } else { SQUARE };
            let at = |[x, y]: Point, out: f64| [x, y + out * side];
            picture.arrow(vec![at(start, 0.25), at(start, 1.5), at(end, 1.5), at(end, 0.25)], pen);
        } else {
            // The numbers stand in the upper left corners.
            let [start, end] = [start, end].map(|centre| centre.map(|at| at + SQUARE / 5.0));
            let gap = 3.0 / distance(start, end);
            picture.arrow(
                [gap, 0.33, 0.67, 1.0 - gap].map(|share| between(start, end, share)).into(),
                pen,
            );
        }
    }
    for square in 0..=last {
        let ([x, y], number) = (centre(square), square.to_string());
        let corner = [x + (text_width(&number) - SQUARE) / 2.0 + 3.0, y - SQUARE / 4.0];
        picture.text(if rows == 1 { [x, y] } else { corner }, &number);
    }
    picture
}
