//! The games, valid by construction.

pub(crate) mod contest;
mod deck;
mod game;
pub(crate) mod pool;
mod preset;
mod rules;

pub use contest::DiceCase;
pub use deck::{Deck, DeckRange};
pub use game::{Game, GameRange};
pub use pool::Pool;
pub use preset::Preset;
pub use rules::{Jump, Overshoot, Rules};
