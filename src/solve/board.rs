//! Lowers a dice game to an absorbing chain.

use super::chain::Chain;
use crate::cost::Cost;
use crate::number::big;
use crate::{Error, Game, Overshoot, Result};

/// The most squares times outcomes of a round.
const MAX_EDGES: u64 = 50_000_000;

/// A chain, and the square that each of its states stands for.
pub(crate) struct Board {
    pub(super) chain: Chain,
    /// The squares where a round can start, ascending.
    pub(super) squares: Vec<u64>,
}

impl Board {
    pub fn new(game: &Game) -> Result<Self> {
        Self::check_size(game)?;
        let odds = game.odds();
        let reset = (odds.reset.bits() > 0).then_some(&odds.reset);
        let outcomes = |square| {
            odds.moves
                .iter()
                .map(move |&(sum, _)| game.advance(square, sum))
                .chain(reset.map(|_| 0))
        };

        let mut state_of = vec![None; playable_squares(game) as usize];
        state_of[0] = Some(0);
        let (mut squares, mut pending) = (vec![0], vec![0]);
        while let Some(square) = pending.pop() {
            for next in outcomes(square).filter(|&next| next != game.goal()) {
                if state_of[next as usize].replace(0).is_none() {
                    squares.push(next);
                    pending.push(next);
                }
            }
        }
        squares.sort_unstable();
        for (state, &square) in (0..).zip(&squares) {
            state_of[square as usize] = Some(state);
        }

        let end = squares.len() as u32;
        let state = |square: u64| state_of.get(square as usize).copied().flatten().unwrap_or(end);
        let targets = squares.iter().flat_map(|&square| outcomes(square).map(state)).collect();
        let ways = odds.moves.iter().map(|(_, ways)| ways).chain(reset).cloned().collect();
        Ok(Self { chain: Chain::new(ways, targets), squares })
    }

    /// A board on which the first `rounds` rounds go just as in `game`, and which may be smaller.
    pub fn for_rounds(game: &Game, rounds: u64) -> Result<Self> {
        Self::new(&within(game, rounds))
    }

    pub fn check_size(game: &Game) -> Result<()> {
        if edges(game) <= MAX_EDGES {
            return Ok(());
        }
        let what =
            format_args!("following play square by square, for {} moves in all,", edges(game));
        Err(Error::limit(what, MAX_EDGES))
    }
}

/// A game whose first `rounds` rounds go just as in `game`.
pub(crate) fn within(game: &Game, rounds: u64) -> Game {
    let out_of_reach = rounds.saturating_mul(game.odds().longest_move()).saturating_add(1);
    game.with_goal(if game.is_board() { game.goal() } else { game.goal().min(out_of_reach) })
}

pub(super) fn playable_squares(game: &Game) -> u64 {
    if game.odds().longest_move() == 0 { 1 } else { game.goal() }
}

pub(crate) fn edges(game: &Game) -> u64 {
    playable_squares(game) * game.odds().outcomes() as u64
}

/// At least the size of the numerator and of the denominator of f(0).
pub(super) fn answer_bits(game: &Game) -> f64 {
    playable_squares(game) as f64 * big::log2(&game.odds().rolls) + 64.0
}

/// The entries in the factors of the chain's matrix, and the updates that make them.
fn fill(game: &Game) -> (f64, f64) {
    let (squares, longest) = (playable_squares(game) as f64, game.odds().longest_move() as f64);
    let back = game.odds().moves.first().map_or(0.0, |&(sum, _)| -sum.min(0) as f64);
    let band = if back > 0.0 { squares.min(back + longest) } else { 0.0 };
    let bounces = if game.rules().overshoot == Overshoot::Bounce { longest } else { 0.0 };
    // The squares that the jumps tie together end up as one dense system.
    let dense = squares.min(game.rules().jumps.len() as f64 * (0.5 + back) + bounces);
    let entries = 2.0 * edges(game) as f64 + squares * band + dense * dense;
    (entries, 20.0 * entries + squares * band * band + dense.powi(3))
}

/// The cost of `moments` linear systems, each with `wanted` entries of its solution.
pub(super) fn lifting_cost(game: &Game, moments: f64, wanted: f64) -> Cost {
    let ((entries, updates), bits) = (fill(game), moments * answer_bits(game));
    let entry = if game.odds().rolls.bits() > super::chain::WORD_WEIGHT_BITS {
        Cost::pass(game.odds().rolls.bits() as f64)
    } else {
        Cost::time(1.5)
    };
    let digit = entry * entries + Cost::time(15.0 * playable_squares(game) as f64);
    let fraction = Cost::gcd(2.0 * bits) + Cost::integer(bits) * 6.0;
    digit * (bits / 30.0) * moments
        + fraction * wanted * moments
        + Cost::time(2.0 * updates)
        + Cost::memory(100.0 * entries)
}

pub(super) fn rational_cost(game: &Game) -> Cost {
    let ((entries, updates), bits) = (fill(game), answer_bits(game));
    Cost::gcd(bits) * (updates / 5.0) + Cost::integer(bits) * entries
}
