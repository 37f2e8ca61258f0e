//! The questions that a chain answers, each in any arithmetic.

mod analysis;
pub(crate) mod answer;
pub(super) mod arrivals;
mod doubling;
mod formulas;
mod matrix;
pub(super) mod quantiles;
pub(super) mod rewards;
pub(super) mod rounds;
mod spread;
mod stepping;
pub(crate) mod study;
pub(super) mod totals;
mod unknowns;

pub use analysis::{Analysis, Arithmetic, Fractions, Outcomes};
use unknowns::Unknowns;
