//! What double precision makes of a game, and why.

use crate::audit::findings::InDoubles;
use crate::audit::{Audit, FloatRun, Formula, Run, cause};
use crate::explain::numbers::{rounded, typeset};
use crate::explain::sheet::{Section, Sheet};
use crate::number::{Float, Format, Fraction};
use crate::render::Document;
use crate::render::chart::{Chart, Series};
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table};

/// A chart of fewer games would show no trend.
const FEWEST_CHARTED: usize = 8;

/// It has nothing to say where every run is exact.
pub(super) fn compare(sheet: &mut Sheet, floats: &InDoubles) {
    if floats
        .audit
        .runs
        .iter()
        .chain(&floats.untallied)
        .any(|run| run.measure.correct_digits().is_some())
    {
        sheet.heading("What floating point makes of it");
        let question = "Program the recurrence in double precision. How many digits of your result are right, and where are the others lost?";
        sheet.ask_freely(Section::Floats, question, 5, |answer| runs(answer, floats));
    }
}

fn runs(document: &mut Document, InDoubles { audit, untallied, digits }: &InDoubles) {
    let odds = audit.game.odds();
    let stays = odds.moves.iter().any(|(sum, _)| *sum == 0);
    let stable = match (odds.reset.bits() > 0, stays) {
        (false, _) => "The stable formula, which is meant for games with resets, also divides by the computed probability of finishing, which is 1 here but for rounding.".to_owned(),
        (true, _) => format!(
            "The stable formula never computes $1 - A$: it finds $S = 1 - A$ from a recurrence of its own, $S(i) = {}p_j·S(i + j)$ with $S = 1$ past the end, and divides $B(0)$ by $S(0)$.",
            if stays { "c·∑_{j>0} " } else { "∑_j " }
        ),
    };
    document.say(format!("A program would usually work in double precision (`f64`), which keeps about 16 digits. The textbook formula is the one above. {stable}"));
    if untallied.is_some() {
        document.say(format!("It also matters how the $p_j$ are found. One division for each rounds it only once. Many programs go through all the rolls and add $1/{}$ for each, and so round again and again: that is the row “added up”.", odds.rolls));
    }
    let mut table = Table::marked([("formula", Left), ("result", Left), ("correct digits", Right)]);
    table.row([
        "exact".into(),
        Prose::math(rounded(&(&audit.expected).into(), 18)),
        Prose::default(),
    ]);
    let names = untallied
        .iter()
        .map(|_| "textbook")
        .chain([if untallied.is_some() { "added up" } else { "textbook" }, "stable"]);
    for (name, run) in names.zip(untallied.iter().chain(&audit.runs).map(FloatRun::new)) {
        table.row([
            name.into(),
            Prose::math(typeset(&run.value)),
            run.digits_text().replace("exact", "all").into(),
        ]);
    }
    document.table(table);
    document.say(reason(audit, untallied.as_ref().unwrap_or(&audit.runs[0])));
    digits_chart(document, digits, untallied.is_some());
}

fn reason(audit: &Audit, textbook: &Run) -> String {
    let amplification = cause::amplification(&audit.game, &audit.expected);
    if Float::nearest(&audit.expected, Format::F64).value().finite().is_none() {
        return "The largest double is about $~{1.8 × 10^{308}}$. The answer lies beyond it, so no formula could get it right.".to_owned();
    }
    if amplification.is_zero() {
        return "With no resets, nothing is subtracted. Every step adds positive numbers, so rounding errors build up only slowly.".to_owned();
    }
    let error = audit.errors_at_start(textbook).chance.relative;
    let computed = match error.finite().filter(|error| !error.is_zero()) {
        Some(error) => format!(
            "In the textbook formula, the computed $A(0)$ has a relative error of about ${}$.",
            rounded(&error.clone().abs(), 2)
        ),
        None => "In this game $A(0)$ happens to be computed with no error.".to_owned(),
    };
    let effect = match amplification.log10().round() as i64 {
        _ if amplification < Fraction::integer(10) => {
            "That is harmless, but the factor grows as finishing becomes rarer.".to_owned()
        }
        16.. => {
            "That is more than a double has digits for: nothing of the true difference survives."
                .to_owned()
        }
        digits => format!(
            "That costs about {digits} of the 16 digits, because the leading digits of 1 and $A(0)$ cancel."
        ),
    };
    format!(
        "{computed} Subtracting it from 1 multiplies any such error by $A(0)/(1 - A(0)) ≈ {}$. {effect}",
        rounded(&amplification, 3)
    )
}

fn digits_chart(document: &mut Document, rows: &[[Option<u64>; 2]], is_added_up: bool) {
    if rows.len() < FEWEST_CHARTED || rows.iter().flatten().all(Option::is_none) {
        return;
    }
    let series = |(index, formula): (usize, Formula)| {
        let points = rows
            .iter()
            .enumerate()
            .filter_map(|(n, digits)| Some((n as f64, digits[index]? as f64)));
        Series::line(
            if is_added_up && index == 0 { "added up".to_owned() } else { formula.to_string() },
            points.collect(),
        )
    };
    document.chart(Chart {
        caption: format!("Correct digits of the two formulas in f64, if the total must pass n, for n from 0 to {}. Exact results are not drawn.", rows.len() - 1),
        x_label: "n".to_owned(),
        y_label: "correct digits".to_owned(),
        series: Formula::BOTH.into_iter().enumerate().map(series).collect(),
        mark: None,
    });
}
