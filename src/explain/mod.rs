//! Worked derivations, with the user's own numbers, as documents to hand out.
//!
//! ```
//! use exact_explorer::{Rules, explain, render::Markup};
//! let game = Rules::new("3d2".parse()?).reset([1, 1, 1]).until_past(4)?;
//! assert!(explain::dice(&game)?.render(Markup::Latex).contains(r"\frac{88}{53}"));
//! # Ok::<(), exact_explorer::Error>(())
//! ```

mod board;
mod cards;
mod charts;
mod equation;
mod floats;
mod numbers;
mod rules;
mod walk;

pub use cards::cards;

use crate::render::Document;
use crate::solve::{self, Method, Route, mean};
use crate::{Error, Game, Result};

/// The largest n, and the most cards, that are explained.
const MAX_SIZE: u64 = 10_000;
const MAX_SECONDS: f64 = 30.0;

/// How the expected length of a dice game is found, from its rules to its floats.
pub fn dice(game: &Game) -> Result<Document> {
    let affordable =
        mean::steps_cost(game, Method::Auto).check_within(MAX_SECONDS, "explaining this game");
    check_size(game.n(), "n =")
        .and(affordable)
        .map_err(|error| pointing_to("exact dice", error))?;

    let steps = solve::steps(game, Method::Auto)?;
    let mut document = Document::titled("How long does this dice game last?");
    rules::describe(&mut document, game);
    match Route::of(game) {
        Route::Walk(walk) => walk::derive(&mut document, game, &walk, &steps)?,
        Route::Chain => board::derive(&mut document, game, &steps)?,
    }
    Ok(document)
}

fn check_size(size: u64, name: &str) -> Result<()> {
    if size > MAX_SIZE {
        Err(Error::limit(format_args!("an explanation for {name} {size}"), MAX_SIZE))
    } else {
        Ok(())
    }
}

fn pointing_to(command: &str, error: Error) -> Error {
    match error {
        Error::Limit { what, limit } => {
            Error::Limit { what, limit: format!("{limit}; `{command}` gives the answer alone") }
        }
        other => other,
    }
}
