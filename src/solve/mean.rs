//! The expected length of a dice game, from the start or from every square, and its variance.

use num_rational::BigRational;
use rayon::prelude::*;

use super::Route;
use super::board::{self, Board};
use crate::cost::Cost;
use crate::{Error, Game, GameRange, Result};

/// How to solve a game. The answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// `BigRational` for a small game that is not a board, and otherwise the fastest exact algorithm.
    #[default]
    Auto,
    /// `BigRational` at any size: the recurrence, or Gaussian elimination on a board.
    Rational,
}

/// f(0), the expected number of rounds.
#[derive(Clone, Debug)]
pub enum Expectation {
    /// Play is sure to end. The fraction is in lowest terms.
    Finite(BigRational),
    /// Play may go on for ever.
    Infinite {
        /// The probability that it ends.
        finish_probability: BigRational,
        /// The squares that play reaches and cannot finish from, ascending.
        stuck: Vec<u64>,
    },
}

impl Expectation {
    /// The value, or [`Error::Endless`].
    pub fn finite(self) -> Result<BigRational> {
        self.finite_for("to work with")
    }

    pub(crate) fn finite_for(self, purpose: &'static str) -> Result<BigRational> {
        match self {
            Self::Finite(value) => Ok(value),
            Self::Infinite { .. } => Err(Error::Endless { purpose }),
        }
    }
}

/// One square's row in the solution of a game.
#[derive(Clone, Debug)]
pub struct Step {
    /// The square.
    pub i: u64,
    /// A(i) and B(i), with f(i) = A(i)·f(0) + B(i). A board has none.
    pub parts: Option<(BigRational, BigRational)>,
    /// f(i), the expected rounds from here, unless play from here may never end.
    pub f: Option<BigRational>,
}

/// The expected number of rounds.
///
/// ```
/// use exact_explorer::{Rules, solve::{self, Method}};
/// let game = Rules::new("3d2".parse()?).reset([1, 1, 1]).until_past(4)?;
/// assert_eq!(solve::expectation(&game, Method::Auto)?.finite()?.to_string(), "88/53");
/// # Ok::<(), exact_explorer::Error>(())
/// ```
pub fn expectation(game: &Game, method: Method) -> Result<Expectation> {
    Ok(expectations(&game.clone().into(), method)?.remove(0))
}

/// The expectation of each game in a range; from one sweep, unless they are boards.
pub fn expectations(range: &GameRange, method: Method) -> Result<Vec<Expectation>> {
    let kept = Cost::integer(answer_bits(range.last())) * 2.0;
    map_expectations(range, method, kept, |_, expectation| Ok(expectation))
}

/// Passes each game and its expectation to `each`, on all cores, where one call costs `each_cost`.
pub(crate) fn map_expectations<T: Send>(
    range: &GameRange,
    method: Method,
    each_cost: Cost,
    each: impl Fn(&Game, Expectation) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    (cost(range, method) + each_cost * range.count() as f64).check(describe(range))?;
    match Route::of(range.last()) {
        Route::Walk(walk) => {
            map_in_order(range.games().zip(walk.means(range, method)), |(game, mean)| {
                each(&game, Expectation::Finite(mean))
            })
        }
        Route::Chain => map_in_order(range.games(), |game| {
            each(&game, solve_board(&Board::new(&game)?, method))
        }),
    }
}

/// Maps on all cores while `items` are still being made, and keeps only the results.
pub(crate) fn map_in_order<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    each: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if items.size_hint().1 == Some(1) {
        return items.map(each).collect();
    }
    let mut results: Vec<_> =
        items.enumerate().par_bridge().map(|(index, item)| (index, each(item))).collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn solve_board(Board { chain, squares }: &Board, method: Method) -> Expectation {
    let can_finish = chain.can_finish();
    let stuck: Vec<_> = squares
        .iter()
        .zip(&can_finish)
        .filter(|&(_, &finishes)| !finishes)
        .map(|(&square, _)| square)
        .collect();
    if stuck.is_empty() {
        return Expectation::Finite(chain.mean(method));
    }
    Expectation::Infinite {
        finish_probability: chain.finish_probability(&can_finish, method),
        stuck,
    }
}

/// The whole table, in ascending order: every square up to n or, on a board, every square where a
/// round can start.
///
/// ```
/// use exact_explorer::{Rules, solve::{self, Method}};
/// let game = Rules::new("3d2".parse()?).reset([1, 1, 1]).until_past(4)?;
/// let table = solve::steps(&game, Method::Rational)?;
/// let (a, b) = table[0].parts.clone().unwrap();
/// assert_eq!((a.to_string(), b.to_string()), ("11/64".to_owned(), "11/8".to_owned()));
/// # Ok::<(), exact_explorer::Error>(())
/// ```
pub fn steps(game: &Game, method: Method) -> Result<Vec<Step>> {
    steps_cost(game, method).check("the table of steps")?;
    Ok(match Route::of(game) {
        Route::Walk(walk) => walk.steps(method),
        Route::Chain => {
            let Board { chain, squares } = Board::new(game)?;
            squares
                .into_iter()
                .zip(chain.means(method))
                .map(|(i, f)| Step { i, parts: None, f })
                .collect()
        }
    })
}

/// The variance of the number of rounds, or [`Error::Endless`].
pub fn variance(game: &Game) -> Result<BigRational> {
    variance_cost(game).check("the variance")?;
    match Route::of(game) {
        Route::Walk(walk) => Ok(walk.variance()),
        Route::Chain => {
            let Board { chain, .. } = Board::new(game)?;
            let ends = chain.can_finish().into_iter().all(|finishes| finishes);
            ends.then(|| chain.variance()).ok_or(Error::Endless { purpose: "and no variance" })
        }
    }
}

pub(crate) fn describe(range: &GameRange) -> String {
    let last = range.last();
    match range.count() {
        1 if last.is_board() => format!("this board of {} squares", last.goal()),
        1 => format!("this game at n = {}", last.n()),
        count => format!("this table of {count} games up to n = {}", last.n()),
    }
}

/// At least the size of the numerator and of the denominator of f(0).
pub(crate) fn answer_bits(game: &Game) -> f64 {
    match Route::of(game) {
        Route::Walk(walk) => walk.answer_bits(),
        Route::Chain => board::answer_bits(game),
    }
}

pub(crate) fn cost(range: &GameRange, method: Method) -> Cost {
    match Route::of(range.last()) {
        Route::Walk(walk) => walk.means_cost(method, range.count()),
        Route::Chain => chain_cost(range.last(), method, 1).repeated(range.count() as f64),
    }
}

pub(crate) fn steps_cost(game: &Game, method: Method) -> Cost {
    match Route::of(game) {
        Route::Walk(walk) => walk.steps_cost(method),
        Route::Chain => chain_cost(game, method, game.goal()),
    }
}

pub(crate) fn variance_cost(game: &Game) -> Cost {
    match Route::of(game) {
        Route::Walk(walk) => walk.variance_cost(),
        Route::Chain => board::lifting_cost(game, 2.0, 1.0),
    }
}

fn chain_cost(game: &Game, method: Method, wanted: u64) -> Cost {
    match method {
        Method::Auto => board::lifting_cost(game, 1.0, wanted as f64),
        Method::Rational => board::rational_cost(game),
    }
}
