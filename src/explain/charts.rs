//! Charts of distributions, and of numbers of any size.

use super::sheet::{Section, Sheet};
use crate::number::Fraction;
use crate::number::decimal::Decimal;
use crate::render::chart::{Chart, Mark, Series, raised};
use crate::render::document::Prose;
use crate::solve::study::Sketch;

/// For a caption.
pub(super) fn in_four_digits(value: &Fraction) -> String {
    raised(&Decimal::nearest(value, 4).to_string())
}

pub(super) fn in_units(label: &str, exponent: i64) -> String {
    if exponent == 0 {
        label.to_owned()
    } else {
        format!("{label}, in units of {}", raised(&format!("1e{exponent}")))
    }
}

/// That of the `result` of this name, or else of the number of steps, which are called `step`.
pub(super) fn distribution(sheet: &mut Sheet, sketch: &Sketch, result: Option<&str>, step: &str) {
    let steps = format!("{step}s");
    let subject = result.map_or_else(|| format!("the number of {steps}").into(), Prose::name);
    let (mean, width) = (
        in_four_digits(&sketch.mean),
        Decimal::shortest(sketch.width).value() * &Fraction::power_of_ten(sketch.exponent),
    );
    let grouping = match (sketch.is_grouped, result) {
        (false, _) => String::new(),
        (true, Some(_)) => {
            format!(" Each bar adds up the values in a range of {}.", in_four_digits(&width))
        }
        (true, None) => format!(" Each bar adds up {} lengths in a row.", in_four_digits(&width)),
    };
    let is_cut = sketch.bars.iter().map(|(_, chance)| chance).sum::<f64>() < 0.999_999;
    let chart = Chart {
        caption: format!(
            "The probability of each {}.{grouping} The broken line marks the mean, {mean}.{}",
            result.map_or_else(
                || format!("number of {steps}"),
                |result| format!("value of {result}")
            ),
            if is_cut { " A thin tail is left out." } else { "" }
        ),
        x_label: in_units(if result.is_some() { "value" } else { &steps }, sketch.exponent),
        y_label: if sketch.is_grouped { "probability of the bar" } else { "probability" }
            .to_owned(),
        series: vec![Series::bars(sketch.bars.clone(), sketch.width)],
        mark: Some(Mark::Vertical(
            f64::from(&(sketch.mean.clone() / &Fraction::power_of_ten(sketch.exponent))),
            "mean".to_owned(),
        )),
    };
    let question = Prose::from("How is ")
        + subject.clone()
        + " spread around its mean? Sketch its distribution, and mark the mean.";
    sheet.ask(
        Section::Distribution,
        question,
        |blanks| blanks.room(6),
        |answer| {
            if sketch.is_certain() {
                answer.plain(
                    Prose::from("Chance has no say in ")
                        + subject
                        + &*format!(": it is {} in every game.", sketch.bars[0].0),
                );
            } else {
                answer.plain(
                    Prose::from("From game to game, ")
                        + subject
                        + " is spread around its mean like this.",
                );
                answer.chart(chart);
            }
        },
    );
}
