//! All that `exact audit` finds on one game or a range, with each error already rounded for print.

use num_rational::BigRational;
use serde::Serialize;

use super::measure::signed_text;
use super::{
    Audit, FloatRun, Formula, Given, Options, Recipe, Run, StepErrors, Sweeps, Tolerance, cause,
    map_audits,
};
use crate::number::decimal::Decimal;
use crate::number::{Digits, Format};
use crate::solve::dice::analysis::DiceAnalysis;
use crate::solve::walk::Walk;
use crate::solve::{DiceAnswers, Method, Value};
use crate::{Budget, Error, Game, GameRange, Result, parallel};

/// What to audit.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The runs and the tolerance. With a given value there need be no formats.
    pub options: Options,
    /// The user's own number. It alone then decides whether the report passes.
    pub given: Option<Given>,
    /// Adds the errors at each square.
    pub steps: bool,
    /// Keeps each game's fraction, which only JSON prints.
    pub fractions: bool,
    /// Looks for the narrowest format that would do, which only text prints.
    pub narrowest: bool,
}

/// The findings for each game of a range; see [`report::audit`](crate::report::audit).
#[derive(Clone, Debug)]
pub struct Findings {
    pub(crate) range: GameRange,
    pub(crate) question: Question,
    pub(crate) games: Vec<Finding>,
    pub(crate) steps: Option<Vec<Vec<SweepError>>>,
    /// For a single game with runs.
    pub(crate) audit: Option<Audit>,
    /// For each formula, unless that takes too long to find.
    pub(crate) narrowest: Vec<(Formula, Result<Option<Format>>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub game: Game,
    pub expected: Option<BigRational>,
    pub decimal: String,
    /// A board has none.
    pub amplification: Option<String>,
    pub runs: Vec<FloatRun>,
}

/// Audits each game in `range`.
///
/// # Errors
/// If there is nothing to audit, if a range has a given value or steps, if a game may never end, if
/// runs are asked of a board, or if the budget runs out.
pub fn findings(range: &GameRange, question: &Question, budget: &Budget) -> Result<Findings> {
    let (game, options) = (range.last(), &question.options);
    if range.count() > 1 && (question.given.is_some() || question.steps) {
        return Err(Error::Conflict(
            "a given value and the steps belong to one game: give one n, not a range",
        ));
    }
    if options.formats.is_empty() && question.given.is_none() {
        return Err(Error::Conflict("there is nothing to audit: give a format or a value"));
    }
    let steps = question.steps.then(|| steps(game, options, budget)).transpose()?;
    let (games, audit) = if options.formats.is_empty() {
        let expected = DiceAnalysis::new(game, budget).expectation(Method::Auto)?.finite()?;
        (
            vec![Finding::new(&Audit { game: game.clone(), expected, runs: Vec::new() }, question)],
            None,
        )
    } else if range.count() == 1 {
        let audit = map_audits(range, options, budget, |audit| audit)?.remove(0);
        (vec![Finding::new(&audit, question)], Some(audit))
    } else {
        (map_audits(range, options, budget, |audit| Finding::new(&audit, question))?, None)
    };
    let searched = audit.iter().filter(|_| question.narrowest);
    let narrowest = searched
        .flat_map(|audit| {
            Formula::BOTH
                .map(|formula| (formula, cause::narrowest_within(audit, formula, options, budget)))
        })
        .collect();
    Ok(Findings {
        range: range.clone(),
        question: question.clone(),
        games,
        steps,
        audit,
        narrowest,
    })
}

/// What a typical contest solution gets for each of the `answers`: the textbook formula in f64. There
/// are none for boards, for another start than 0, or without the fractions.
///
/// # Errors
/// If the budget runs out. The run takes a pass over the moves for each square.
pub fn textbook_runs(answers: &DiceAnswers, budget: &Budget) -> Result<Vec<FloatRun>> {
    let fractions: Option<Vec<_>> =
        answers.means().map(|mean| mean.and_then(Value::fraction)).collect();
    let game = answers.range.last();
    let Some(fractions) = fractions.filter(|_| !game.is_board() && game.start() == 0) else {
        return Ok(Vec::new());
    };
    let sweeps = Sweeps::new(&answers.range, vec![Recipe::USUAL], budget)?;
    parallel::try_map(answers.range.games().zip(fractions), |(game, expected)| {
        budget
            .check()
            .map(|()| FloatRun::new(&sweeps.measure(&game, expected, &Tolerance::default())[0]))
    })
}

/// Both formulas in f64 on one game, and their correct digits for each n up to its own.
pub(crate) struct InDoubles {
    pub audit: Audit,
    /// The textbook formula with each probability rounded once, where contest solutions get another result.
    pub untallied: Option<Run>,
    pub digits: Vec<[Option<u64>; 2]>,
}

pub(crate) fn in_doubles(game: &Game, budget: &Budget) -> Result<InDoubles> {
    let options = Options { formats: vec![Format::F64], ..Options::default() };
    let digits = |audit: Audit| [0, 1].map(|run| audit.runs[run].measure.correct_digits());
    let audit = map_audits(&game.clone().into(), &options, budget, |audit| audit)?.remove(0);
    let state = Recipe::USUAL.run_untallied(game, &Walk::required(game)?, budget)?;
    let untallied = Run::new(Recipe::USUAL, state, &(&audit.expected).into(), &options.tolerance);
    Ok(InDoubles {
        untallied: Some(untallied).filter(|run| run.value.hex() != audit.runs[0].value.hex()),
        audit,
        digits: map_audits(&game.up_to(), &options, budget, digits)?,
    })
}

impl Finding {
    fn new(Audit { game, expected, runs }: &Audit, question: &Question) -> Self {
        let given = question
            .given
            .iter()
            .map(|given| given.run(Some(expected), &question.options.tolerance));
        Self {
            game: game.clone(),
            expected: question.fractions.then(|| expected.clone()),
            decimal: Digits::default().round(expected),
            amplification: (!game.is_board())
                .then(|| Decimal::nearest(&cause::amplification(game, expected), 10).to_string()),
            runs: given.chain(runs.iter().map(FloatRun::new)).collect(),
        }
    }
}

/// The signed error of A(i), S(i) or B(i) in one run.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SweepError {
    pub float: String,
    pub formula: String,
    pub of: &'static str,
    pub absolute_error: String,
    pub relative_error: String,
}

fn steps(game: &Game, options: &Options, budget: &Budget) -> Result<Vec<Vec<SweepError>>> {
    let recipes = options.recipes();
    let of_run = |(recipe, StepErrors { chance, rounds }): (&Recipe, _)| {
        let name = if recipe.formula == Formula::Textbook { "A" } else { "S" };
        [(name, chance), ("B", rounds)].map(|(of, error)| SweepError {
            float: recipe.format.to_string(),
            formula: recipe.formula.to_string(),
            of,
            absolute_error: signed_text(&error.absolute),
            relative_error: signed_text(&error.relative),
        })
    };
    cause::map_steps(game, options, budget, |errors| {
        recipes.iter().zip(errors).flat_map(of_run).collect()
    })
}
