//! The report of `exact judge stress`.

use serde_json::json;

use super::words::counted;
use super::{Columns, Layout, Report};
use crate::judge::{Failure, Fault, Reduction, Stress};
use crate::number::decimal::Decimal;
use crate::render::Document;
use crate::render::document::{Prose, Table, Tone};

/// Reports a stress test. It passes if the program never failed.
pub fn stress(stress: &Stress, layout: Layout) -> Report {
    let failure = stress.failure.as_ref();
    let verdict = failure.map_or("ok", |failure| match failure.fault {
        Fault::Wrong => "wrong",
        Fault::Malformed => "malformed",
        Fault::Crash => "crash",
        Fault::Timeout => "timeout",
    });
    let worst = stress
        .worst
        .as_ref()
        .map(|(input, deviation)| (input.to_string(), deviation.relative_text()));
    let error = stress.worst.as_ref().and_then(|(_, deviation)| deviation.relative.finite());
    let tightest = error
        .filter(|_| failure.is_none())
        .map(|error| Decimal::away_from_zero(&error.clone().abs(), 3).scientific());
    let (failing_input, message) =
        failure.map(|failure| (failure.input.to_string(), &failure.message)).unzip();

    let report = match layout {
        Layout::Json => Report::json([json!({
            "verdict": verdict,
            "inputs": stress.inputs,
            "failing_input": failing_input,
            "worst": worst.map(|(input, error)| json!({"input": input, "relative_error": error})),
            "tightest_relative_tolerance": tightest,
            "message": message,
            "note": failure.map(note),
        })]),
        Layout::Csv => Report::csv([Columns::default()
            .with("verdict", verdict)
            .with("inputs", stress.inputs)
            .with_optional("failing_input", failing_input)
            .with_optional("worst_input", worst.as_ref().map(|(input, _)| input))
            .with_optional("worst_relative_error", worst.as_ref().map(|(_, error)| error))
            .with_optional("tightest_relative_tolerance", tightest)
            .with_optional("message", message)]),
        Layout::Text(screen) => {
            let (mut document, mut facts) = (Document::default(), Table::facts());
            facts.row([
                "verdict".into(),
                Prose::toned(if failure.is_some() { Tone::Bad } else { Tone::Good }, verdict),
            ]);
            facts.row(["tried", &counted(stress.inputs, "input")]);
            if let Some(((input, error), tightest)) = worst.zip(tightest) {
                facts.row(["worst input", &input]);
                facts.row(["its error", &format!("relative {error}")]);
                facts.row(["tightest tolerance", &format!("--relative {tightest}")]);
            }
            document.table(facts);
            if let Some(failure) = failure {
                document.plain(note(failure));
                document.plain(failure.input.to_string().trim_end());
                document.plain(&failure.message);
            }
            Report::text(document, screen)
        }
    };
    report.passing(failure.is_none())
}

fn note(failure: &Failure) -> &'static str {
    match (failure.reduction, failure.fault) {
        (Reduction::OneCase, _) => {
            "This is the smallest failing input found, confirmed by running it alone."
        }
        (Reduction::SeveralCases, Fault::Timeout) => {
            "Each of these cases passes alone, but several cases in one run take too long."
        }
        (Reduction::SeveralCases, _) => {
            "Each of these cases passes alone. The fault needs several cases in one run: look for state left over between cases."
        }
        (Reduction::NotRepeatable, _) => {
            "The program failed on this input once, and passed when it was run again: look for uninitialised memory, or timing."
        }
    }
}
