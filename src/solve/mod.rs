//! Model to exact values.
//!
//! A dice game is solved in one of two ways. A *walk* only moves forward or resets, and takes the
//! recurrence for A(i) and B(i). Anything else is lowered to an absorbing *chain*. Work that
//! would take more than minutes or a few gigabytes is refused at once, with
//! [`Error::Limit`](crate::Error::Limit).

pub(crate) mod board;
pub mod cards;
mod chain;
pub(crate) mod distribution;
pub(crate) mod mean;
pub(crate) mod quantiles;
pub(crate) mod simulate;
mod sweep;
pub(crate) mod walk;

pub use distribution::{Distribution, distribution};
pub use mean::{Expectation, Method, Step, expectation, expectations, steps, variance};
pub use quantiles::{Quantile, quantiles, shortest_game};
pub use simulate::{Simulation, simulate};
pub use sweep::{Number, Sweep};
pub use walk::symbolic::{RationalFunction, Symbolic, symbolic};

use crate::Game;
use walk::Walk;

/// The one place that decides how a game is solved.
pub(crate) enum Route {
    Walk(Walk),
    Chain,
}

impl Route {
    pub fn of(game: &Game) -> Self {
        // A walk that cannot move goes to the chain too, which knows how to report a trap.
        Walk::new(game).map_or(Self::Chain, Self::Walk)
    }
}
