//! The report of `exact cards`.

use num_bigint::BigUint;
use rayon::prelude::*;
use serde::Serialize;

use super::{Columns, Layout, Report};
use crate::cost::Cost;
use crate::error::join;
use crate::number::{Modulus, big, integer_text};
use crate::render::Document;
use crate::render::document::Align::{Left, Right};
use crate::render::document::Table;
use crate::solve::cards::{self, Counts, Deal, Outcome};
use crate::solve::mean::map_in_order;
use crate::{DeckRange, Result};

const NAMES: [&str; 4] = ["first", "second", "draw", "total"];

/// What to say about a card game besides its counts.
#[derive(Clone, Debug, Default)]
pub struct CardsRequest {
    /// What the counts are reduced by.
    pub modulus: Modulus,
    /// Adds the recurrence's table.
    pub steps: bool,
    /// Adds every deal, played out.
    pub deals: bool,
}

/// Counts the deals of each deck in `range`, and reports what `request` asks for.
pub fn cards(range: DeckRange, request: &CardsRequest, layout: Layout) -> Result<Report> {
    layout.check_tables([request.steps, request.deals])?;
    let (largest, decks) = (range.last.cards(), range.decks().len());
    let numbers = 3.0 + if request.steps { f64::from(largest) } else { 0.0 };
    let what = if decks == 1 {
        format!("this report on {largest} cards")
    } else {
        format!("this table of {decks} decks")
    };
    let row = Cost::printing(largest.into()) * numbers
        + Cost::printing(request.modulus.get().bits() as f64);
    (cards::cost(range) + row * decks as f64).check(what)?;
    if request.deals {
        cards::check_playable(range.last)?;
    }

    // The last deck's steps include those of all the others, and only JSON repeats them.
    let record = |counts: Counts| {
        let with_steps = request.steps && (layout == Layout::Json || counts.deck == range.last);
        Record::new(&counts, request, with_steps)
    };
    let records = map_in_order(cards::table(range)?.into_iter(), record)?;
    Ok(match layout {
        Layout::Text(screen) => Report::text(document(records, request), screen),
        Layout::Json => Report::json(records),
        Layout::Csv if request.steps => {
            Report::csv(records.last().into_iter().flat_map(Record::rows))
        }
        Layout::Csv => Report::csv(records.iter().flat_map(Record::rows)),
    })
}

#[derive(Serialize)]
struct Count {
    count: String,
    residue: String,
}

#[derive(Serialize)]
struct Record {
    n: u32,
    modulus: String,
    first: Count,
    second: Count,
    draw: Count,
    total: Count,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<StepRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deals: Option<Vec<DealRow>>,
}

impl Record {
    fn new(counts: &Counts, request: &CardsRequest, with_steps: bool) -> Result<Self> {
        let spell = |count: &BigUint| Count {
            count: integer_text(count),
            residue: integer_text(&request.modulus.reduce(count)),
        };
        let bits = counts.total.bits();
        let (first, (second, total)) = big::both(
            bits,
            || spell(&counts.first),
            || big::both(bits, || spell(&counts.second), || spell(&counts.total)),
        );
        let steps = with_steps.then(|| cards::table(DeckRange::up_to(counts.deck))).transpose()?;
        let deals = request.deals.then(|| cards::deals(counts.deck)).transpose()?;
        Ok(Self {
            n: counts.deck.cards(),
            modulus: request.modulus.to_string(),
            first,
            second,
            draw: spell(&counts.draw),
            total,
            steps: steps.map(|steps| steps.par_iter().map(StepRow::new).collect()),
            deals: deals.map(|deals| deals.into_iter().map(DealRow::new).collect()),
        })
    }

    fn counts(&self) -> impl Iterator<Item = (&str, &Count)> {
        NAMES.into_iter().zip([&self.first, &self.second, &self.draw, &self.total])
    }

    fn rows(&self) -> Vec<Columns> {
        let named = |names: &[&str], cells: Vec<String>| {
            names
                .iter()
                .zip(cells)
                .fold(Columns::default(), |row, (name, cell)| row.with(*name, cell))
        };
        if let Some(steps) = &self.steps {
            return steps
                .iter()
                .map(|step| named(&["n", "top_card", "top_two", "first", "second"], step.cells()))
                .collect();
        }
        if let Some(deals) = &self.deals {
            return deals
                .iter()
                .map(|deal| named(&["first", "second", "result", "line"], deal.cells()))
                .collect();
        }
        let start = Columns::default().with("n", self.n).with("modulus", &self.modulus);
        vec![self.counts().fold(start, |row, (name, count)| {
            row.with(name, &count.count).with(format!("{name}_residue"), &count.residue)
        })]
    }
}

#[derive(Serialize)]
struct StepRow {
    n: u32,
    top_card: String,
    top_two: String,
    first: String,
    second: String,
}

impl StepRow {
    fn new(counts: &Counts) -> Self {
        let (top_card, top_two) = counts.binomials();
        let [top_card, top_two, first, second] =
            [&top_card, &top_two, &counts.first, &counts.second].map(integer_text);
        Self { n: counts.deck.cards(), top_card, top_two, first, second }
    }

    fn cells(&self) -> Vec<String> {
        [&self.n.to_string(), &self.top_card, &self.top_two, &self.first, &self.second]
            .map(String::clone)
            .into()
    }
}

#[derive(Serialize)]
pub(crate) struct DealRow {
    first: Vec<u32>,
    second: Vec<u32>,
    result: &'static str,
    /// The cards in the order played.
    line: Vec<u32>,
}

impl DealRow {
    pub fn new(Deal { first, second, outcome, line }: Deal) -> Self {
        let result = match outcome {
            Outcome::First => "first",
            Outcome::Second => "second",
            Outcome::Draw => "draw",
        };
        Self {
            first,
            second,
            result,
            line: line
                .into_iter()
                .flat_map(|turn| [turn.lead].into_iter().chain(turn.answer))
                .collect(),
        }
    }

    pub fn cells(&self) -> Vec<String> {
        let turn = |cards: &[u32]| {
            if cards.len() == 2 { join(cards, " under ") } else { format!("{} wins", cards[0]) }
        };
        let line = join(self.line.chunks(2).map(turn), ", ");
        vec![join(&self.first, " "), join(&self.second, " "), self.result.to_owned(), line]
    }
}

fn document(records: Vec<Record>, request: &CardsRequest) -> Document {
    let (mut document, modulo) = (Document::default(), format!("mod {}", request.modulus));
    if let [record] = &records[..] {
        let mut table = Table::new([("", Left), ("deals", Right), (&modulo, Right)]);
        record.counts().for_each(|(name, count)| table.row([name, &count.count, &count.residue]));
        document.table(table);
    } else {
        let names = ["n".to_owned()]
            .into_iter()
            .chain(NAMES.map(|name| format!("{name} mod p")))
            .chain(NAMES.map(str::to_owned));
        let mut table = Table::new(names.map(|name| (name, Right)));
        for record in &records {
            let (residues, counts) = (
                record.counts().map(|(_, count)| &count.residue),
                record.counts().map(|(_, count)| &count.count),
            );
            table.row([&record.n.to_string()].into_iter().chain(residues).chain(counts));
        }
        document.plain(format!("p = {}", request.modulus));
        document.table(table);
    }
    if let Some(steps) = records.last().and_then(|record| record.steps.as_ref()) {
        document
            .plain("first(n) = C(n-1,n/2) + second(n-2), and second(n) = C(n-2,n/2) + first(n-2):");
        let mut table = Table::new(
            ["n", "C(n-1,n/2)", "C(n-2,n/2)", "first", "second"].map(|name| (name, Right)),
        );
        steps.iter().for_each(|step| table.row(step.cells()));
        document.table(table);
    }
    for deals in records.iter().filter_map(|record| record.deals.as_ref()) {
        let mut table = Table::new(
            ["first holds", "second holds", "result", "a best line of play"]
                .map(|name| (name, Left)),
        );
        deals.iter().for_each(|deal| table.row(deal.cells()));
        document.table(table);
    }
    document
}
