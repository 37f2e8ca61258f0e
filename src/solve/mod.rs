//! Models to answers: fractions, residues or proved digits.
//!
//! | For | Ask |
//! |---|---|
//! | Any [`Chain`](crate::Chain) | An [`Analysis`] |
//! | One fraction of a dice game | [`expectation`], [`variance`], [`steps`] and the like |
//! | All that a command prints | [`dice()`], [`roll`], [`chain()`], [`program()`], [`prism()`] or [`cards::answers`] |
//!
//! A dice game is solved in one of two ways. A *walk* only moves forward or resets, and takes the
//! recurrence for A(i) and B(i). Anything else becomes a chain. A function that takes no
//! [`Budget`](crate::Budget) has the default one.

pub(crate) mod answer;
pub mod cards;
pub(crate) mod chain;
mod choices;
mod counters;
pub(crate) mod dice;
pub(crate) mod first_steps;
mod plan;
pub(crate) mod prism;
pub(crate) mod program;
pub(crate) mod question;
mod recurrence;
mod simulation;
pub(crate) mod study;
mod sweep;
mod symbol;
pub(crate) mod walk;

pub use answer::Answer;
pub use chain::answer::chain;
pub use chain::quantiles::Quantile;
pub use chain::totals::Total;
pub use chain::{Analysis, Arithmetic, Fractions, Outcomes};
pub use dice::functions::{
    Distribution, Expectation, Step, distribution, expectation, expectations, quantiles,
    shortest_game, simulate, steps, variance,
};
pub use dice::{DiceAnswers, RollAnswer, dice, roll};
pub(crate) use plan::Plan;
pub use plan::{Method, Notation, Only, Value};
pub use prism::prism;
pub use program::program;
pub use question::Question;
pub use simulation::{Plays, Simulation};
pub use sweep::{Number, Sweep};
pub use walk::symbolic::{RationalFunction, Symbolic, symbolic};
