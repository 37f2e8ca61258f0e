//! Worked derivations, with the user's own numbers, as documents to hand out.
//!
//! ```
//! use exact_explorer::{Rules, explain, render::Markup};
//! let game = Rules::new("3d2".parse()?).reset([1, 1, 1]).until_past(4)?;
//! assert!(explain::dice(&game)?.render(Markup::Latex).contains(r"\frac{88}{53}"));
//! # Ok::<(), exact_explorer::Error>(())
//! ```

mod cards;
mod charts;
mod dice;
mod model;
mod notation;
mod numbers;
mod sheet;

pub use sheet::{Lesson, Section};

use crate::audit::{self, ModelQuestion};
use crate::number::Format;
use crate::render::Document;
use crate::solve::dice::worked::Worked;
use crate::solve::{self, Question};
use crate::{Budget, ChainFile, Deck, Error, Game, PrismModel, Program, Result};
use sheet::Sheet;

/// The largest n, and the most cards, that are explained.
const MAX_SIZE: u64 = 10_000;
/// Floats are tried on a model with at most so many states.
const MOST_AUDITED_STATES: usize = 2000;

/// What can be explained.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// The expected length of a dice game.
    Dice(&'a Game),
    /// The counts of the card game.
    Cards(Deck),
    /// The results of a simulation's question.
    Program(&'a Program),
    /// Those of a chain. Of the question, only `long_run` and `after` count.
    Chain(&'a ChainFile, &'a Question),
    /// The properties of a PRISM model.
    Prism(&'a PrismModel),
}

/// What a [`Lesson`] is to have. The default is all of it, under a title of its own.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// It is never read as markup.
    pub title: Option<String>,
    /// With none, it has all that apply.
    pub sections: Vec<Section>,
}

/// The derivation of a subject's answers, as a handout, a worksheet and its key.
///
/// It takes two to three times as long as solving the subject.
///
/// ```
/// use exact_explorer::explain::{self, Subject};
/// use exact_explorer::{Budget, ChainFile, render::Markup};
///
/// let budget = Budget::default();
/// let file = ChainFile::parse("up,up,0.9\nup,down,0.1\n", &Default::default(), &budget)?;
/// let lesson = explain::lesson(Subject::Chain(&file, &Default::default()), &Default::default(), &budget)?;
/// let has_answer = |document: exact_explorer::render::Document| document.render(Markup::Markdown).contains("= 10");
/// assert!(has_answer(lesson.key) && !has_answer(lesson.worksheet));
/// # Ok::<(), exact_explorer::Error>(())
/// ```
///
/// # Errors
/// As for solving it. Also for a script, for more than 10,000 squares or cards, for a dice game that
/// does not start on 0, and if none of the chosen sections applies.
pub fn lesson(subject: Subject, options: &Options, budget: &Budget) -> Result<Lesson> {
    let usual = match subject {
        Subject::Dice(_) => "How long does this dice game last?",
        Subject::Cards(_) => "Who wins this card game?",
        Subject::Program(_) => "What does this simulation converge to?",
        Subject::Chain(..) => "Where does this chain go?",
        Subject::Prism(_) => "What does this model predict?",
    };
    let mut sheet = Sheet::new(options.title.as_deref().unwrap_or(usual), &options.sections);
    let plain = Question::default();
    let (study, answer, audited) = match subject {
        Subject::Dice(game) => return dice_lesson(sheet, game, budget),
        Subject::Cards(deck) => {
            check_size(deck.cards().into(), "a deck of", "exact cards")?;
            cards::derive(&mut sheet, deck)?;
            return sheet.finish();
        }
        Subject::Program(program) => {
            let study = solve::program::study(program, budget)?;
            (study, solve::program(program, &plain, budget)?, audit::Model::Program(program))
        }
        Subject::Chain(file, question) => {
            let own = Question { long_run: question.long_run, after: question.after, ..plain };
            let answer = solve::chain(file, &own, budget)?;
            (
                solve::chain::study::study(file, &own, budget)?,
                answer,
                audit::Model::Chain(file, question),
            )
        }
        Subject::Prism(model) => {
            let answer = solve::prism(model, &plain, budget)?;
            (solve::prism::study(model, budget)?, answer, audit::Model::Prism(model))
        }
    };
    study.confirm(&answer);
    let mut in_doubles = ModelQuestion::default();
    in_doubles.options.formats = vec![Format::F64];
    let is_audited = sheet.has(Section::Floats) && answer.states() <= MOST_AUDITED_STATES;
    let floats = match is_audited.then(|| audit::model(audited, &in_doubles, budget)) {
        None | Some(Err(Error::Conflict(_))) => Vec::new(),
        Some(found) => found?,
    };
    model::derive(&mut sheet, subject, &study, &answer, &floats);
    sheet.finish()
}

fn dice_lesson(mut sheet: Sheet, game: &Game, budget: &Budget) -> Result<Lesson> {
    check_size(game.n(), "n =", "exact dice")?;
    if game.start() > 0 {
        return Err(Error::Conflict(
            "an explanation is of a game from square 0, and its table has every other start",
        ));
    }
    let worked = Worked::new(game, budget)?;
    let is_audited = worked.walk.is_some() && sheet.has(Section::Floats);
    let floats = is_audited.then(|| audit::findings::in_doubles(game, budget)).transpose()?;
    dice::derive(&mut sheet, game, &worked, floats.as_ref());
    sheet.finish()
}

/// The handout for a dice game, on the default budget.
///
/// # Errors
/// As for [`lesson`].
pub fn dice(game: &Game) -> Result<Document> {
    lesson(Subject::Dice(game), &Options::default(), &Budget::default())
        .map(|lesson| lesson.handout)
}

/// The handout for the card game.
///
/// # Errors
/// As for [`lesson`].
pub fn cards(deck: Deck) -> Result<Document> {
    lesson(Subject::Cards(deck), &Options::default(), &Budget::default())
        .map(|lesson| lesson.handout)
}

fn check_size(size: u64, name: &str, command: &str) -> Result<()> {
    if size <= MAX_SIZE {
        return Ok(());
    }
    Err(Error::limit(
        format_args!("an explanation for {name} {size}"),
        format_args!("{MAX_SIZE}; `{command}` gives the answer alone"),
    ))
}
