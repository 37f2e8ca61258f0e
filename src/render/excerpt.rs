//! Parts of a document, for a page that has other things on it.

use super::chart::Chart;
use super::document::{Block, Document, Prose, Span};
use super::{html, text};

const MOST_DIGITS: usize = 120;
const MOST_ROWS: usize = 200;
const MOST_BLOCKS: usize = 400;

impl Document {
    /// A chart of one line. Points that are not finite, or all but so, are left out.
    pub fn graph(x_name: &str, y_name: &str, mut points: Vec<(f64, f64)>) -> Self {
        points.retain(|(x, y)| x.abs() < 1e300 && y.abs() < 1e300);
        let mut graph = Self::default();
        if points.len() > 1 {
            graph.chart(Chart::graph(x_name, y_name, points));
        }
        graph
    }

    /// Its charts and diagrams alone.
    #[must_use]
    pub fn pictures(mut self) -> Self {
        self.blocks.retain(|block| matches!(block, Block::Chart(_) | Block::Figure(_)));
        self
    }

    /// Without the middle of long numbers, and the ends of long tables. It says what is left out.
    #[must_use]
    pub fn abridged(mut self) -> Self {
        let cut = self.blocks.len().saturating_sub(MOST_BLOCKS);
        self.blocks.truncate(MOST_BLOCKS);
        for block in &mut self.blocks {
            match block {
                Block::Paragraph(prose) => shorten(prose),
                Block::Table(table) => {
                    if let more @ 1.. = table.rows.len().saturating_sub(MOST_ROWS) {
                        table.rows.truncate(MOST_ROWS);
                        table.row([format!("and {more} more")]);
                    }
                    table.rows.iter_mut().flatten().for_each(shorten);
                }
                _ => {}
            }
        }
        if cut > 0 {
            self.say("The rest is left out.");
        }
        self
    }

    /// What stands under the title in [`Markup::Html`](super::Markup::Html), with no style.
    pub fn html_part(&self) -> String {
        html::part(self)
    }
}

fn shorten(prose: &mut Prose) {
    for span in &mut prose.0 {
        if let Span::Text(own) | Span::Toned(_, own) | Span::Code(own) = span
            && let Some(short) = text::shorten_numbers(own, MOST_DIGITS)
        {
            *own = short;
        }
    }
}
