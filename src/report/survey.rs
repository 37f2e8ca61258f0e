//! The report of `exact audit --all`.

use serde_json::json;

use super::audit::causes;
use super::{Columns, Layout, Report};
use crate::Result;
use crate::audit::{Options, Survey, SurveyRun};
use crate::error::join;
use crate::render::Document;
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table, Tone};

/// Reports a survey that was made with `options`. It passes if no input misses the tolerance.
pub fn survey(survey: &Survey, options: &Options, layout: Layout) -> Result<Report> {
    let report = match layout {
        Layout::Text(screen) => Report::text(document(survey, options)?, screen),
        Layout::Json => {
            let run = |run: &SurveyRun| {
                json!({
                    "float": run.recipe.format.to_string(),
                    "formula": run.recipe.formula.to_string(),
                    "over_tolerance": run.over_tolerance,
                    "worst": {"input": run.worst_input.to_string(), "relative_error": run.worst.relative_text(), "replay": replay(run)},
                })
            };
            Report::json([
                json!({"inputs": survey.inputs, "games": survey.games, "runs": survey.runs.iter().map(run).collect::<Vec<_>>()}),
            ])
        }
        Layout::Csv => Report::csv(survey.runs.iter().map(|run| {
            Columns::default()
                .with("float", run.recipe.format)
                .with("formula", run.recipe.formula)
                .with("inputs", survey.inputs)
                .with("over_tolerance", run.over_tolerance)
                .with("worst_input", run.worst_input)
                .with("worst_relative_error", run.worst.relative_text())
        })),
    };
    Ok(report.passing(survey.runs.iter().all(|run| run.over_tolerance == 0)))
}

fn document(survey: &Survey, options: &Options) -> Result<Document> {
    let mut document = Document::default();
    document.plain(format!(
        "All {} inputs of ZOJ 3329 ({} distinct games), against {}",
        survey.inputs, survey.games, options.tolerance
    ));
    let mut results = Table::new([
        ("run", Left),
        ("inputs that miss", Right),
        ("worst relative error", Right),
        ("on the input", Left),
    ]);
    let mut replays = Table::new([("run", Left), ("to replay its worst input", Left)]);
    for run in &survey.runs {
        let misses = Prose::toned(
            if run.over_tolerance == 0 { Tone::Good } else { Tone::Bad },
            run.over_tolerance.to_string(),
        );
        results.row([
            run.recipe.to_string().into(),
            misses,
            run.worst.relative_text().into(),
            run.worst_input.to_string().into(),
        ]);
        replays.row([run.recipe.to_string(), replay(run)]);
    }
    document.table(results);
    document.table(replays);
    if let Some(run) = survey.runs.first() {
        causes::model(&mut document, &run.worst_input.game()?, options);
    }
    Ok(document)
}

fn replay(SurveyRun { recipe, worst_input: case, .. }: &SurveyRun) -> String {
    let fused = if recipe.fused { " --fma" } else { "" };
    format!(
        "exact audit d{} -n {} --reset {} --float {}{fused}",
        join(case.sides, "+d"),
        case.n,
        join(case.reset, ","),
        recipe.format
    )
}
