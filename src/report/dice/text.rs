//! Dice records as text.

use super::stats::{LEVELS, Stats};
use super::{DiceRequest, Plays, Record, Rounds, StepRow};
use crate::GameRange;
use crate::render::Document;
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table, Tone};
use crate::report::value::{FloatRun, Value};
use crate::report::words::{self, counted};
use crate::solve::Simulation;

const BAR_WIDTH: usize = 30;

pub(super) fn document(range: &GameRange, records: Vec<Record>, request: &DiceRequest) -> Document {
    let mut document = Document::default();
    if records.len() > 1 && !request.has_extras() {
        document.plain(words::title(range));
        document.table(summary(range, records, request));
    } else {
        records.into_iter().for_each(|record| describe(&mut document, record, request));
    }
    document
}

fn summary(range: &GameRange, records: Vec<Record>, request: &DiceRequest) -> Table {
    let mut columns =
        vec![(words::size_name(range.last()).to_owned(), Right), ("decimal".to_owned(), Left)];
    if records[0].textbook.is_some() {
        columns.extend([("textbook f64".to_owned(), Left), ("correct digits".to_owned(), Right)]);
    }
    columns.extend(request.modulus.iter().map(|modulus| (format!("mod {modulus}"), Right)));
    let mut table = Table::new(columns.into_iter().chain([("f(0)".to_owned(), Left)]));
    for Record { game, expected, textbook, endless, .. } in records {
        let mut cells = vec![words::size(&game).to_string()];
        if let Some(Value { fraction, decimal, residue, .. }) = expected {
            let run = textbook.into_iter().flat_map(|run| [run.value.clone(), run.digits_text()]);
            cells.extend([decimal].into_iter().chain(run).chain(residue).chain([fraction]));
        }
        if let Some(endless) = endless {
            cells.push("infinite".to_owned());
            cells.extend(request.modulus.iter().map(|_| String::new()));
            cells
                .push(format!("finishes with probability {}", endless.finish_probability.fraction));
        }
        table.row(cells);
    }
    table
}

fn describe(document: &mut Document, record: Record, request: &DiceRequest) {
    document.plain(words::title(&record.game.into()));
    let mut facts = Table::facts();
    if let Some(value) = record.expected {
        let nearest = value.f64.clone();
        value_facts(&mut facts, "f(0)", value, request);
        let remark =
            if nearest == "inf" { "f(0) is past the range of f64" } else { "the nearest to f(0)" };
        facts.row(["f64", &nearest, remark]);
        if let Some(run) = record.textbook {
            facts.row([
                "textbook",
                &run.value,
                &format!("B/(1-A) run in f64: {}", accuracy(&run, &nearest)),
            ]);
        }
    }
    if let Some(endless) = record.endless {
        let reason =
            if endless.stuck[0] == 0 { "play can never end" } else { "play may never end" };
        facts.row(["f(0)".into(), Prose::toned(Tone::Bad, format!("infinite: {reason}"))]);
        facts.row(["stuck on", &words::squares(&endless.stuck)]);
        value_facts(&mut facts, "P(finish)", endless.finish_probability, request);
    }
    document.table(facts);

    if let Some(stats) = record.stats {
        document.table(stats_facts(stats, request));
    }
    if let Some(plays) = record.simulation {
        document.table(simulation_facts(plays));
    }
    if let Some(formulas) = record.symbolic {
        let mut facts = Table::facts();
        facts.row(["f(P)".to_owned(), formulas.in_reset_probability]);
        facts.row(["G(z)".to_owned(), formulas.rounds_generating_function]);
        document.table(facts);
        document.plain("f(P) is f(0) for a reset probability P. The coefficient of z^t in G(z) is the probability of ending on round t.");
    }
    if let Some(rounds) = record.rounds {
        document.table(distribution(rounds, request));
    }
    if let Some(rows) = record.steps {
        document.table(steps(rows));
    }
}

fn value_facts(facts: &mut Table, name: &str, value: Value, request: &DiceRequest) {
    facts.row([name.into(), Prose::toned(Tone::Key, value.fraction)]);
    facts.row(["decimal".to_owned(), value.decimal]);
    if let Some((residue, modulus)) = value.residue.zip(request.modulus.as_ref()) {
        facts.row(["residue".to_owned(), residue, format!("modulo {modulus}")]);
    }
}

fn accuracy(run: &FloatRun, nearest: &str) -> String {
    match (run.anomaly, run.correct_digits) {
        (Some(anomaly), _) => anomaly.to_owned(),
        (None, None) => "exact".to_owned(),
        _ if run.value == nearest => format!("correctly rounded, off by {} ulp", run.ulps),
        (None, Some(digits)) => {
            format!("{}, off by {} ulp", counted(digits, "correct digit"), run.ulps)
        }
    }
}

fn stats_facts(stats: Stats, request: &DiceRequest) -> Table {
    let mut facts = Table::facts();
    if let Some((variance, deviation)) = stats.variance.zip(stats.standard_deviation) {
        value_facts(&mut facts, "variance", variance, request);
        facts.row(["standard deviation", &deviation]);
    }
    facts.row([
        "shortest game",
        &stats.shortest.map_or("none".to_owned(), |rounds| counted(rounds, "round")),
    ]);
    for (key, percent) in LEVELS {
        let rounds = match (stats.quantiles[key], stats.quantiles_more_than.get(key)) {
            (Some(rounds), _) => counted(rounds, "round"),
            (None, Some(&rounds)) => format!("more than {}", counted(rounds, "round")),
            (None, None) => "never".to_owned(),
        };
        facts.row([format!("{percent}% quantile"), rounds]);
    }
    facts
}

fn simulation_facts(plays: Plays) -> Table {
    let (tone, verdict) =
        if plays.agrees { (Tone::Good, "yes: within") } else { (Tone::Bad, "no: not within") };
    let mut facts = Table::facts();
    facts.row([
        "simulated mean".to_owned(),
        plays.mean,
        format!("of {} plays with seed {}", plays.plays, plays.seed),
    ]);
    facts.row(["standard error".to_owned(), plays.standard_error]);
    facts.row([
        "agrees".into(),
        Prose::toned(tone, format!("{verdict} {} standard errors of f(0)", Simulation::AGREEMENT)),
    ]);
    facts
}

fn distribution(rounds: Rounds, request: &DiceRequest) -> Table {
    let height = |value: &Value| value.f64.parse().unwrap_or(0.0);
    let tallest = rounds.distribution.iter().map(height).fold(f64::MIN_POSITIVE, f64::max);
    let residue = request.modulus.iter().map(|modulus| (format!("mod {modulus}"), Right));
    let columns = [("rounds", Right), ("probability", Left), ("", Left)]
        .map(|(name, align)| (name.to_owned(), align));
    let mut table =
        Table::new(columns.into_iter().chain(residue).chain([("exactly".to_owned(), Left)]));
    let mut add = |label, bar, value: Value| {
        table.row(
            [label, value.decimal, bar].into_iter().chain(value.residue).chain([value.fraction]),
        )
    };
    for (round, value) in (1..).zip(rounds.distribution) {
        add(
            format!("{round}"),
            "#".repeat((height(&value) / tallest * BAR_WIDTH as f64).round() as usize),
            value,
        );
    }
    add("more".to_owned(), String::new(), rounds.tail);
    table
}

fn steps(rows: Vec<StepRow>) -> Table {
    let parts = rows[0].parts.iter().flat_map(|_| [("A(i)", Left), ("B(i)", Left)]);
    let mut table = Table::new(
        [("i", Right), ("decimal f(i)", Left)].into_iter().chain(parts).chain([("f(i)", Left)]),
    );
    for StepRow { i, parts, f, decimal } in rows {
        let parts = parts.into_iter().flat_map(|parts| [parts.a, parts.b]);
        table.row(
            [i.to_string(), decimal.unwrap_or_else(|| "infinite".to_owned())]
                .into_iter()
                .chain(parts)
                .chain(f),
        );
    }
    table
}
