//! Sparse Gaussian elimination of a chain's states, cheapest first (Markowitz's rule).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Chain;
use super::field::Field;

/// Pairs of a state and a coefficient.
type Terms<F> = Vec<(u32, <F as Field>::Value)>;

/// The LU factors of total·I − ways, as a list of assignments `x[state] = Σ coefficient·x[other]`
/// that turns a right-hand side into the solution.
pub(super) struct Factors<F: Field> {
    field: F,
    /// The state assigned, and how many terms it takes.
    assignments: Vec<(u32, u32)>,
    terms: Terms<F>,
}

impl<F: Field> Factors<F> {
    /// `None` if a pivot is zero, which only an unlucky prime can cause.
    pub fn new(chain: &Chain, field: F) -> Option<Self> {
        let mut graph = Graph::new(chain, &field);
        let (total, one) = (field.embed(&chain.total), field.embed(&1u8.into()));
        let mut queue: BinaryHeap<_> =
            (0..chain.states() as u32).map(|state| Reverse((graph.cost(state), state))).collect();
        let (mut forward, mut backward) = (Vec::new(), Vec::new());

        while let Some(Reverse((cost, state))) = queue.pop() {
            if graph.node(state).eliminated || cost > graph.cost(state) {
                continue;
            }
            if cost < graph.cost(state) {
                queue.push(Reverse((graph.cost(state), state)));
                continue;
            }
            let Node { mut onward, mut earlier, self_loop, sources, .. } = graph.remove(state);
            let inverse = field.invert_difference(&total, &self_loop)?;
            earlier.push((state, one.clone()));
            for (_, coefficient) in onward.iter_mut().chain(&mut earlier) {
                *coefficient = field.mul(coefficient, &inverse);
            }
            graph.substitute(state, &onward, &sources, &field);
            for &neighbour in sources.iter().chain(onward.iter().map(|(target, _)| target)) {
                queue.push(Reverse((graph.cost(neighbour), neighbour)));
            }
            forward.push((state, earlier));
            if !onward.is_empty() {
                onward.push((state, one.clone()));
                backward.push((state, onward));
            }
        }

        let (mut assignments, mut terms) = (Vec::new(), Vec::new());
        for (state, row) in forward.into_iter().chain(backward.into_iter().rev()) {
            assignments.push((state, row.len() as u32));
            terms.extend(row);
        }
        Some(Self { field, assignments, terms })
    }

    pub fn solve(&self, values: &mut [F::Value]) {
        let mut remaining = &self.terms[..];
        for &(state, length) in &self.assignments {
            let terms;
            (terms, remaining) = remaining.split_at(length as usize);
            values[state as usize] = self.field.dot(terms, values);
        }
    }
}

/// The equation of one state.
struct Node<F: Field> {
    /// Its terms in the other states that remain.
    onward: Terms<F>,
    /// Its terms in the states already eliminated.
    earlier: Terms<F>,
    self_loop: F::Value,
    /// The states with an onward term in this one. Some may have been eliminated since.
    sources: Vec<u32>,
    live_sources: usize,
    eliminated: bool,
}

impl<F: Field> Node<F> {
    fn new(eliminated: bool) -> Self {
        Self {
            onward: Vec::new(),
            earlier: Vec::new(),
            self_loop: F::Value::default(),
            sources: Vec::new(),
            live_sources: 0,
            eliminated,
        }
    }
}

struct Graph<F: Field> {
    nodes: Vec<Node<F>>,
    /// Scratch: where each state stands in the row being added to, if it is there at all.
    positions: Vec<u32>,
}

impl<F: Field> Graph<F> {
    fn new(chain: &Chain, field: &F) -> Self {
        let states = chain.states();
        let mut graph = Self {
            nodes: (0..states).map(|_| Node::new(false)).collect(),
            positions: vec![0; states],
        };
        let ways: Vec<_> = chain.ways.iter().map(|ways| field.embed(ways)).collect();
        for (state, row) in (0..).zip(chain.rows()) {
            let terms = row.iter().copied().zip(ways.iter().cloned());
            graph.add_terms(state, terms.filter(|&(target, _)| target as usize != states), field);
        }
        graph
    }

    fn node(&self, state: u32) -> &Node<F> {
        &self.nodes[state as usize]
    }

    /// The most new terms that eliminating `state` could make.
    fn cost(&self, state: u32) -> usize {
        self.node(state).onward.len() * self.node(state).live_sources
    }

    fn remove(&mut self, state: u32) -> Node<F> {
        let mut node = std::mem::replace(&mut self.nodes[state as usize], Node::new(true));
        node.sources.retain(|&source| !self.node(source).eliminated);
        node.onward.iter().for_each(|&(target, _)| self.nodes[target as usize].live_sources -= 1);
        node
    }

    /// Puts `onward` in place of `state` in the equation of each source.
    fn substitute(&mut self, state: u32, onward: &Terms<F>, sources: &[u32], field: &F) {
        for &source in sources {
            let node = &mut self.nodes[source as usize];
            let position = node
                .onward
                .iter()
                .position(|&(target, _)| target == state)
                .expect("a source has a term in its target");
            let (_, factor) = node.onward.swap_remove(position);
            node.earlier.push((state, factor.clone()));
            if !onward.is_empty() {
                self.add_terms(
                    source,
                    onward
                        .iter()
                        .map(|(target, coefficient)| (*target, field.mul(&factor, coefficient))),
                    field,
                );
            }
        }
    }

    fn add_terms(&mut self, state: u32, terms: impl Iterator<Item = (u32, F::Value)>, field: &F) {
        let mut onward = std::mem::take(&mut self.nodes[state as usize].onward);
        (0..)
            .zip(&onward)
            .for_each(|(position, &(target, _))| self.positions[target as usize] = position);
        for (target, value) in terms {
            let (node, position) =
                (&mut self.nodes[target as usize], &mut self.positions[target as usize]);
            match onward.get_mut(*position as usize) {
                Some((present, sum)) if *present == target => *sum = field.add(sum, &value),
                _ if target == state => node.self_loop = field.add(&node.self_loop, &value),
                _ => {
                    *position = onward.len() as u32;
                    onward.push((target, value));
                    node.sources.push(state);
                    node.live_sources += 1;
                }
            }
        }
        self.nodes[state as usize].onward = onward;
    }
}
