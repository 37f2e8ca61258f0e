//! A picture of states and the arrows between them, laid out by dagre.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{GraphLabel, LabelPos, RankDir};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use super::picture::{Fill, Pen, Picture, Point, between, distance, text_width};

const NODE_HEIGHT: f64 = 28.0;
const LABEL_HEIGHT: f64 = 16.0;
const MARGIN: f64 = 6.0;
/// How far a loop reaches out of its state.
const LOOP: f64 = 20.0;
/// A wider picture would be too small on a phone.
const GOOD_WIDTH: f64 = 500.0;
/// Arrows from so many states to each of two endings cannot help crossing.
const CROWD: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Start,
    Playing,
    Ending,
}

pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
    /// An empty one leaves room to write in.
    pub label: String,
    pub stands_out: bool,
}

/// States that come earlier are drawn further up, or further left. A state has one loop at most.
pub(crate) struct Diagram {
    pub states: Vec<(String, Role)>,
    pub arrows: Vec<Arrow>,
}

impl Arrow {
    fn label_size(&self) -> Point {
        if self.label.is_empty() {
            [40.0, 22.0]
        } else {
            [text_width(&self.label) + 4.0, LABEL_HEIGHT]
        }
    }

    fn pen(&self) -> Pen {
        if self.stands_out { Pen::First } else { Pen::Ink }
    }

    fn write(&self, picture: &mut Picture, centre: Point) {
        let pen = if self.label.is_empty() { Pen::Faint } else { Pen::None };
        picture.frame(centre, self.label_size(), 3.0, pen, Fill::Paper);
        picture.text(centre, &self.label);
    }
}

impl Diagram {
    /// Gives each arrow to a crowded ending a copy of its own, and tells whether there were any.
    pub fn repeat_crowded_endings(&mut self) -> bool {
        let is_crowded = |&state: &usize| {
            self.states[state].1 == Role::Ending
                && self.arrows.iter().filter(|arrow| arrow.to == state).count() >= CROWD
        };
        let crowded = Vec::from_iter((0..self.states.len()).filter(is_crowded));
        if crowded.len() < 2 {
            return false;
        }
        for ending in crowded {
            for arrow in self.arrows.iter_mut().filter(|arrow| arrow.to == ending).skip(1) {
                arrow.to = self.states.len();
                self.states.push(self.states[ending].clone());
            }
        }
        true
    }

    pub fn picture(&self) -> Picture {
        let [across, down] = [true, false].map(|is_across| self.laid_out(is_across));
        if across.size[0] <= GOOD_WIDTH.max(down.size[0]) { across } else { down }
    }

    fn state_size(&self, state: usize) -> Point {
        [(text_width(&self.states[state].0) + 16.0).max(NODE_HEIGHT), NODE_HEIGHT]
    }

    /// With room on both sides for its loop, so that the state stays in the middle.
    fn room(&self, state: usize, is_across: bool) -> Point {
        let [width, height] = self.state_size(state);
        match self
            .arrows
            .iter()
            .find(|arrow| (arrow.from, arrow.to) == (state, state))
            .map(Arrow::label_size)
        {
            Some([label, tall]) if is_across => [width.max(label), height + 2.0 * (LOOP + tall)],
            Some([label, _]) => [width + 2.0 * (LOOP + label), height],
            None => [width, height],
        }
    }

    fn laid_out(&self, is_across: bool) -> Picture {
        let mut graph =
            Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: false });
        for state in 0..self.states.len() {
            let [width, height] = self.room(state, is_across);
            graph.set_node(
                format!("{state:03}"),
                Some(NodeLabel { width, height, ..NodeLabel::default() }),
            );
        }
        // All edges point forward, so the order of the states decides the ranks.
        let edges = self.arrows.iter().enumerate().filter(|(_, arrow)| arrow.from != arrow.to);
        let ends = |index: usize, arrow: &Arrow| {
            [arrow.from.min(arrow.to), arrow.from.max(arrow.to), index]
                .map(|each| format!("{each:03}"))
        };
        for (index, arrow) in edges.clone() {
            let ([width, height], [early, late, name]) = (arrow.label_size(), ends(index, arrow));
            let label =
                EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
            graph.set_edge(early, late, Some(label), Some(&name));
        }
        let rankdir = if is_across { RankDir::LR } else { RankDir::TB };
        let spacing = LayoutOptions {
            nodesep: 16.0,
            edgesep: 12.0,
            ranksep: 40.0,
            marginx: MARGIN,
            marginy: MARGIN,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(LayoutOptions { rankdir, ..spacing }));

        let centre = |state: usize| {
            let node = graph.node(&format!("{state:03}"));
            node.and_then(|node| Some([node.x?, node.y?])).unwrap_or_default()
        };
        let size = graph.graph_label::<GraphLabel>().map(|all| [all.width, all.height]);
        let (mut picture, mut labels) =
            (Picture { size: size.unwrap_or_default(), shapes: Vec::new() }, Vec::new());
        for (index, arrow) in edges {
            let [early, late, name] = ends(index, arrow);
            let Some(edge) = graph.edge(&early, &late, Some(&name)) else { continue };
            let mut points: Vec<_> = edge.points.iter().map(|point| [point.x, point.y]).collect();
            if arrow.from > arrow.to {
                points.reverse();
            }
            let last = points.len() - 1;
            points[0] = self.border(arrow.from, centre(arrow.from), points[1]);
            points[last] = self.border(arrow.to, centre(arrow.to), points[last - 1]);
            picture.size = points.iter().fold(picture.size, |size, point| {
                [0, 1].map(|axis| size[axis].max(point[axis] + MARGIN))
            });
            picture.arrow(through(&points), arrow.pen());
            labels.extend(edge.x.zip(edge.y).map(|(x, y)| (arrow, [x, y])));
        }
        for arrow in self.arrows.iter().filter(|arrow| arrow.from == arrow.to) {
            labels
                .push((arrow, self.draw_loop(&mut picture, arrow, centre(arrow.from), is_across)));
        }
        labels.into_iter().for_each(|(arrow, centre)| arrow.write(&mut picture, centre));
        (0..self.states.len())
            .for_each(|state| self.draw_state(&mut picture, state, centre(state)));
        picture
    }

    /// Where the line from a state's centre to `towards` leaves it. Its ends are round.
    fn border(&self, state: usize, centre: Point, towards: Point) -> Point {
        let [width, height] = self.state_size(state);
        let is_inside = |[x, y]: Point| {
            ((x - centre[0]).abs() - (width - height) / 2.0).max(0.0).hypot(y - centre[1])
                < height / 2.0 + 1.0
        };
        let points = (0..=200).map(|step| between(centre, towards, f64::from(step) / 200.0));
        points.into_iter().find(|&point| !is_inside(point)).unwrap_or(centre)
    }

    /// Gives the place of its label.
    fn draw_loop(
        &self,
        picture: &mut Picture,
        arrow: &Arrow,
        [x, y]: Point,
        is_across: bool,
    ) -> Point {
        let (axis, size) = (usize::from(is_across), self.state_size(arrow.from));
        let at = |out: f64, aside: f64| {
            let out = size[axis] / 2.0 + out;
            if is_across { [x + aside, y - out] } else { [x + out, y + aside] }
        };
        picture.arrow(
            vec![at(-1.0, -6.0), at(1.3 * LOOP, -17.0), at(1.3 * LOOP, 17.0), at(-1.0, 6.0)],
            arrow.pen(),
        );
        at(LOOP + arrow.label_size()[axis] / 2.0, 0.0)
    }

    fn draw_state(&self, picture: &mut Picture, state: usize, centre: Point) {
        let ((name, role), size) = (&self.states[state], self.state_size(state));
        let fill = if *role == Role::Start { Fill::Tint } else { Fill::Paper };
        picture.frame(centre, size, NODE_HEIGHT / 2.0, Pen::Ink, fill);
        if *role == Role::Ending {
            picture.frame(
                centre,
                size.map(|side| side - 5.0),
                NODE_HEIGHT / 2.0 - 2.5,
                Pen::Ink,
                fill,
            );
        }
        picture.text(centre, name);
    }
}

/// A smooth curve through all these points: at each, it runs along the line between its neighbours.
fn through(points: &[Point]) -> Vec<Point> {
    let control = |from: usize, to: usize| {
        let (before, after) =
            (points[from.saturating_sub(1)], points[(from + 1).min(points.len() - 1)]);
        let reach = distance(points[from], points[to]) / 3.0 / distance(before, after).max(0.01);
        let reach = if to > from { reach } else { -reach };
        [0, 1].map(|axis| points[from][axis] + reach * (after[axis] - before[axis]))
    };
    let curves =
        (1..points.len()).flat_map(|to| [control(to - 1, to), control(to, to - 1), points[to]]);
    [points[0]].into_iter().chain(curves).collect()
}
