//! A dice record as CSV rows.

use super::{DiceRequest, Record, StepRow};
use crate::error::join;
use crate::report::Columns;

pub(super) fn rows(record: &Record, request: &DiceRequest) -> Vec<Columns> {
    let (start, spelling) = (|| Columns::default().with("n", record.n), request.spelling());
    if let Some(steps) = &record.steps {
        let row = |step: &StepRow| {
            let row = start().with("i", step.i);
            let row = step
                .parts
                .iter()
                .fold(row, |row, parts| row.with("a", &parts.a).with("b", &parts.b));
            row.with_optional("f", step.f.as_ref())
                .with_optional("f_decimal", step.decimal.as_ref())
        };
        return steps.iter().map(row).collect();
    }
    if let Some(rounds) = &record.rounds {
        let labelled = (1..)
            .map(|round: u64| round.to_string())
            .zip(&rounds.distribution)
            .chain([("tail".to_owned(), &rounds.tail)]);
        return labelled
            .map(|(round, value)| spelling.columns(start().with("rounds", round), "", Some(value)))
            .collect();
    }

    let mut row = spelling.columns(start(), "", record.expected.as_ref());
    row = match (&record.textbook, record.endless.as_ref()) {
        (Some(run), _) => run.columns(row, "textbook"),
        (None, endless) => row
            .with_optional(
                "finish_probability",
                endless.map(|endless| &endless.finish_probability.fraction),
            )
            .with_optional("stuck", endless.map(|endless| join(&endless.stuck, " "))),
    };
    if let Some(stats) = &record.stats {
        row = spelling.columns(row, "variance_", stats.variance.as_ref());
        row = row
            .with_optional("standard_deviation", stats.standard_deviation.as_ref())
            .with_optional("shortest", stats.shortest);
        row = stats.quantiles.iter().fold(row, |row, (level, rounds)| {
            row.with_optional(format!("quantile_{level}"), *rounds)
        });
    }
    if let Some(plays) = &record.simulation {
        row = row
            .with("simulated_mean", &plays.mean)
            .with("standard_error", &plays.standard_error)
            .with("agrees", plays.agrees);
    }
    if let Some(formulas) = &record.symbolic {
        row = row
            .with("in_reset_probability", &formulas.in_reset_probability)
            .with("rounds_generating_function", &formulas.rounds_generating_function);
    }
    vec![row]
}
