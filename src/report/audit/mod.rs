//! The report of `exact audit` on one game or a range: one record per game, which is also its JSON.

pub(super) mod causes;
mod text;

use serde::Serialize;

use super::value::{FloatRun, Spelling, Value};
use super::{Columns, Layout, Report};
use crate::audit::measure::signed_text;
use crate::audit::{self, Audit, Formula, Given, Options, StepErrors, cause};
use crate::cost::Cost;
use crate::number::Digits;
use crate::number::decimal::Decimal;
use crate::solve::{self, Method, mean};
use crate::{Error, Game, GameRange, Result};

/// What to audit.
#[derive(Clone, Debug, Default)]
pub struct AuditRequest {
    /// The runs and the tolerance. With a given value there need be no formats.
    pub options: Options,
    /// The user's own number. It alone then decides whether the report passes.
    pub given: Option<Given>,
    /// Adds the errors at each square.
    pub steps: bool,
}

/// Audits each game in `range`. The report passes if every run meets the tolerance.
pub fn audit(range: &GameRange, request: &AuditRequest, layout: Layout) -> Result<Report> {
    let (game, options) = (range.last(), &request.options);
    if range.count() > 1 && (request.given.is_some() || request.steps) {
        return Err(Error::Conflict(
            "a given value and the steps belong to one game: give one n, not a range",
        ));
    }
    if options.formats.is_empty() && request.given.is_none() {
        return Err(Error::Conflict("there is nothing to audit: give a format or a value"));
    }
    let steps = request.steps.then(|| steps(game, options)).transpose()?;
    // Only JSON has the fraction, which takes far longer to print than all the rest.
    let whole = layout == Layout::Json;

    let (mut records, mut audited) = (Vec::new(), None);
    if options.formats.is_empty() {
        let expected = solve::expectation(game, Method::Auto)?.finite_for("to audit")?;
        records.push(Record::new(
            &Audit { game: game.clone(), expected, runs: Vec::new() },
            request,
            whole,
        )?);
    } else if range.count() == 1 {
        let audit = audited.insert(audit::audit(game, options)?);
        records.push(Record::new(audit, request, whole)?);
    } else {
        let value = spelling().cost(if whole { mean::answer_bits(game) } else { 0.0 });
        let each_cost = value + FloatRun::COST * 2.0 * options.formats.len() as f64;
        records = audit::map_audits(range, options, each_cost, |audit| {
            Record::new(&audit, request, whole)
        })?;
    }
    records[0].steps = steps;

    let decisive = |run: &&FloatRun| request.given.is_none() || run.float.is_none();
    let passed = records
        .iter()
        .flat_map(|record| &record.runs)
        .filter(decisive)
        .all(|run| run.within_tolerance);
    let report = match layout {
        Layout::Text(screen) if range.count() > 1 => {
            Report::text(text::range(range, &records, options), screen)
        }
        Layout::Text(screen) => {
            Report::text(text::single(&records[0], audited.as_ref(), options)?, screen)
        }
        Layout::Json => Report::json(records),
        Layout::Csv => Report::csv(records.iter().flat_map(Record::rows)),
    };
    Ok(report.passing(passed))
}

fn spelling() -> Spelling<'static> {
    Spelling { digits: Digits::default(), modulus: None }
}

#[derive(Serialize)]
struct Record {
    #[serde(skip)]
    game: Game,
    #[serde(skip)]
    decimal: String,
    n: u64,
    /// Only for JSON.
    expected: Option<Value>,
    /// A board has none.
    amplification: Option<String>,
    runs: Vec<FloatRun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<StepRow>>,
}

impl Record {
    fn new(
        Audit { game, expected, runs }: &Audit,
        request: &AuditRequest,
        whole: bool,
    ) -> Result<Self> {
        let given = request.given.iter().map(|given| {
            FloatRun::given(given, &given.measure(expected, &request.options.tolerance))
        });
        Ok(Self {
            game: game.clone(),
            n: game.n(),
            decimal: spelling().digits.round(expected),
            expected: whole.then(|| spelling().spell(expected)).transpose()?,
            amplification: (!game.is_board())
                .then(|| Decimal::nearest(&cause::amplification(game, expected), 10).to_string()),
            runs: given.chain(runs.iter().map(FloatRun::new)).collect(),
            steps: None,
        })
    }

    fn rows(&self) -> Vec<Columns> {
        let Some(steps) = &self.steps else {
            let start = Columns::default().with("n", self.n).with("expected", &self.decimal);
            let start = start.with_optional("amplification", self.amplification.as_ref());
            return vec![
                self.runs
                    .iter()
                    .fold(start, |row, run| run.columns(row, &run.name().replace(' ', "_"))),
            ];
        };
        let row = |step: &StepRow| {
            step.errors.iter().fold(Columns::default().with("i", step.i), |row, error| {
                let name = format!("{}_{}_{}", error.float, error.formula, error.of.to_lowercase());
                row.with(format!("{name}_absolute_error"), &error.absolute_error)
                    .with(format!("{name}_relative_error"), &error.relative_error)
            })
        };
        steps.iter().map(row).collect()
    }
}

#[derive(Serialize)]
struct StepRow {
    i: u64,
    errors: Vec<SweepError>,
}

/// The signed error of A(i), S(i) or B(i) in one run.
#[derive(Serialize)]
struct SweepError {
    float: String,
    formula: String,
    of: &'static str,
    absolute_error: String,
    relative_error: String,
}

fn steps(game: &Game, options: &Options) -> Result<Vec<StepRow>> {
    let recipes = options.recipes();
    let spell = |errors: Vec<StepErrors>| -> Vec<_> {
        let both =
            recipes.iter().zip(errors).flat_map(|(recipe, StepErrors { chance, rounds })| {
                let name = if recipe.formula == Formula::Textbook { "A" } else { "S" };
                [(name, chance), ("B", rounds)].map(|(of, error)| SweepError {
                    float: recipe.format.to_string(),
                    formula: recipe.formula.to_string(),
                    of,
                    absolute_error: signed_text(&error.absolute),
                    relative_error: signed_text(&error.relative),
                })
            });
        both.collect()
    };
    let each_cost: Cost = FloatRun::COST * recipes.len() as f64;
    Ok((0..)
        .zip(cause::map_steps(game, options, each_cost, spell)?)
        .map(|(i, errors)| StepRow { i, errors })
        .collect())
}
