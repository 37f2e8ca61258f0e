//! The solver's own answers, their graphs, and what floats make of them.

use crate::audit::{Audited, FloatRun};
use crate::explain::Subject;
use crate::explain::notation::{Notation, listed};
use crate::explain::numbers::{is_short, note_size, rounded, typeset};
use crate::explain::sheet::{Section, Sheet, blank};
use crate::number::Scalar;
use crate::render::Document;
use crate::render::chart::Chart;
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table};
use crate::report::words::counted;
use crate::solve::answer::{Content, Finding};
use crate::solve::study::{Meaning, Study};
use crate::solve::{Answer, Value};

const MOST_RESULTS: usize = 12;
const MOST_GRAPHS: usize = 3;
/// In characters.
const LONGEST_FORMULA: usize = 500;
/// Fewer correct digits in a double are worth a section.
const USUAL_DIGITS: u64 = 13;

pub(super) fn answers(
    sheet: &mut Sheet,
    subject: Subject,
    study: &Study,
    answer: &Answer,
    notation: &Notation,
) {
    let is_derived =
        study.problems.iter().any(|problem| problem.steps.is_some() || !problem.sweeps.is_empty())
            || !study.balances.is_empty();
    let write = |document: &mut Document| {
        if !is_derived && !study.problems.is_empty() {
            document.say("The equations are too many to solve on paper. A computer solves them the same way, in exact fractions.");
        }
        let shown = answer.results.iter().take(MOST_RESULTS);
        shown
            .clone()
            .for_each(|finding| result(document, subject, study, finding, answer, notation));
        let is_set_up = |name: &str| study.problems.iter().any(|own| own.name.starts_with(name));
        let others =
            Vec::from_iter(shown.map(|finding| &*finding.name).filter(|name| !is_set_up(name)));
        if !others.is_empty() && study.balances.is_empty() && study.after.is_empty() {
            let names = listed(others.into_iter().map(Prose::name).collect(), "and");
            document.plain(
                Prose::from("This page does not derive ")
                    + names
                    + "; `exact solve` has worked that out.",
            );
        }
        if answer.results.len() > MOST_RESULTS {
            document.say(format!(
                "`exact solve` gives the other {}.",
                counted((answer.results.len() - MOST_RESULTS) as u64, "result")
            ));
        }
        if let (true, Some(chance)) =
            (answer.may_never_end, answer.finish_probability().and_then(Value::scalar))
        {
            document.say("Play may go on for ever. The probability that it ends is");
            formula(document, notation, &chance);
        }
    };
    sheet.heading(if answer.results.len() == 1 { "The answer" } else { "The answers" });
    if is_derived {
        sheet.remark(Section::Solution, write);
    } else {
        sheet.ask(
            Section::Solution,
            "Work out the answer, with a computer if you like.".into(),
            |blanks| {
                blanks.room(4);
                blanks.equation(blank());
            },
            write,
        );
    }
    graphs(sheet, study, answer, notation);
}

fn formula(document: &mut Document, notation: &Notation, value: &Scalar) {
    match value.number() {
        None if value.text("x").len() > LONGEST_FORMULA => {
            document.say("a formula that is too long for this page; `exact solve` prints it.")
        }
        _ => {
            document.equation(notation.result(value));
            note_size(document, value);
        }
    }
}

fn result(
    document: &mut Document,
    subject: Subject,
    study: &Study,
    Finding { name, content }: &Finding,
    answer: &Answer,
    notation: &Notation,
) {
    let (own, after) = (Prose::name(name), counted(answer.question.after.unwrap_or(0), "step"));
    let (what, column) = match (subject, &**name) {
        (Subject::Chain(..), "steps") => ("The mean number of steps".into(), ""),
        (Subject::Chain(..), "reward") => ("The mean reward".into(), ""),
        (Subject::Chain(..), "ending") => ("The probability of each ending".into(), "ending"),
        (Subject::Chain(..), "after") => {
            (format!("The probability of each state after {after}").into(), "state")
        }
        (Subject::Chain(..), _) => ("The share of each state in the long run".into(), "state"),
        (Subject::Prism(_), _) => (Prose::from("The value of ") + own, ""),
        _ if matches!(content, Content::Outcomes { .. }) => {
            (Prose::from("The probability of each outcome of ") + own, "outcome")
        }
        _ if study
            .problems
            .iter()
            .any(|own| own.name == *name && own.meaning == Meaning::Truth) =>
        {
            (Prose::from("The probability that ") + own + " is true", "")
        }
        _ => (Prose::from("The mean of ") + own, ""),
    };
    match content {
        Content::Truth { holds, .. } => {
            document.plain(what + if *holds { " is true." } else { " is false." })
        }
        Content::Number { summary, .. } => match summary.mean.as_ref().and_then(Value::scalar) {
            Some(mean) => {
                document.plain(what + " is");
                formula(document, notation, &mean);
            }
            None => document
                .plain(what + if summary.infinite { " is infinite." } else { " does not exist." }),
        },
        Content::Outcomes { names, chances, .. }
            if names.len() > 1 || !matches!(subject, Subject::Chain(..)) =>
        {
            let rows = Vec::from_iter(names.iter().zip(chances.iter().filter_map(Value::scalar)));
            let measure =
                if column == "state" && name != "after" { "share" } else { "probability" };
            let mut table = Table::marked([(column, Left), (measure, Right), ("", Right)]);
            let omitted = table.rows_elided(&rows, 10, |(name, chance)| {
                let decimal = chance
                    .number()
                    .filter(|chance| is_short(&(*chance).clone().into()) && !chance.denom.is_one());
                let cell = if chance.text("x").len() > LONGEST_FORMULA && chance.number().is_none()
                {
                    "a long formula".into()
                } else {
                    notation.cell(chance)
                };
                [Prose::name(name), cell]
                    .into_iter()
                    .chain(decimal.map(|chance| Prose::math(rounded(&chance.into(), 4))))
                    .collect()
            });
            document.plain(
                what + &*if omitted == 0 {
                    ":".to_owned()
                } else {
                    format!(", with {omitted} rows in the middle left out:")
                },
            );
            document.table(table);
        }
        Content::Outcomes { .. } => {}
    }
}

fn graphs(sheet: &mut Sheet, study: &Study, answer: &Answer, notation: &Notation) {
    let Some(symbol) = notation.symbol else { return };
    let means = answer.means().filter_map(|(name, mean)| Some((name.to_owned(), mean?)));
    let chances =
        answer.outcomes().map(|(name, outcome, chance)| (format!("{name}: {outcome}"), chance));
    let formulas = means.chain(chances).filter_map(|(name, value)| {
        Some((name, value.scalar().filter(|value| value.number().is_none())?))
    });
    sheet.heading("The formula as a graph");
    for (name, formula) in formulas.take(MOST_GRAPHS) {
        let mut points = study.curve(&formula);
        // Near a pole, the curve would flatten all the rest.
        let mut sizes: Vec<_> = points.iter().map(|(_, value)| value.abs()).collect();
        sizes.sort_by(f64::total_cmp);
        let Some(middle) = sizes.get(sizes.len() / 2) else { continue };
        points.retain(|(_, value)| value.abs() <= (10.0 * middle).max(1.0));
        let cut =
            if points.len() < sizes.len() { " Where it grows steeply, it is cut off." } else { "" };
        let question = Prose::from("Sketch the graph of ")
            + Prose::name(&name)
            + " against "
            + notation.symbol()
            + ". What happens near 0, and near 1?";
        sheet.ask(
            Section::Formula,
            question,
            |blanks| blanks.room(6),
            |document| {
                let mut chart = Chart::graph(symbol, &name, points);
                chart.caption += cut;
                document.chart(chart);
            },
        );
    }
}

/// For the result of which a direct method loses most, if it loses much.
pub(super) fn in_doubles(sheet: &mut Sheet, results: &[Audited]) {
    let direct = |result: &Audited| {
        result
            .runs()
            .iter()
            .filter(|run| run.formula != "iteration")
            .filter_map(FloatRun::correct_digits)
            .min()
    };
    let worst = results
        .iter()
        .filter_map(|result| Some((direct(result)?, result, result.expected()?)))
        .min_by_key(|&(digits, ..)| digits);
    let Some((_, result, exact)) = worst.filter(|&(digits, ..)| digits < USUAL_DIGITS) else {
        return;
    };
    sheet.heading("What floating point makes of it");
    let question = Prose::from("Compute ")
        + Prose::name(result.name())
        + " in double precision. How many digits are right, and where are the others lost?";
    sheet.ask(Section::Floats, question, |blanks| blanks.room(4), |answer| {
        answer.plain(Prose::marked("A program would usually work in double precision (`f64`), which keeps about 16 digits. This is what it gets for ") + Prose::name(result.name()) + ":");
        let mut table = Table::marked([("method", Left), ("result", Left), ("correct digits", Right)]);
        table.row(["exact".into(), Prose::math(rounded(&exact.into(), 18))]);
        for run in result.runs() {
            table.row([Prose::from(&run.formula), Prose::math(typeset(&run.value)), run.digits_text().replace("exact", "all").into()]);
        }
        answer.table(table);
        let methods = result.runs().iter().map(|run| match &*run.formula {
            "lu" => "The method `lu` is Gaussian elimination. It subtracts probabilities from 1, and where play is slow to end, the leading digits cancel.",
            "gth" => "The method `gth` finds each such difference as a sum of the other probabilities, and never subtracts.",
            "iteration" => "The method `iteration` applies the equations again and again, and stops once the values change little, which can be long before they are right.",
            _ => "The program rounds after each operation; `exact audit` names the line that loses most.",
        });
        answer.say(crate::error::join(methods, " "));
    });
}
