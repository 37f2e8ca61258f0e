//! The derivation for the card game.

use num_bigint::BigUint;

use super::numbers::{self, rounded};
use super::sheet::{Section, Sheet, blank, blank_cell};
use crate::number::{Fraction, Modulus, integer_text};
use crate::render::Document;
use crate::render::chart::{Chart, Mark, Series};
use crate::render::document::Align::{Left, Right};
use crate::render::document::{Prose, Table};
use crate::render::math::Math;
use crate::report::cards::DealRow;
use crate::solve::cards::{self, Counts, Deal};
use crate::{Deck, DeckRange, Result};

/// Longer counts lose their middle: in an equation, and in a table.
const EQUATION_DIGITS: usize = 27;
const TABLE_DIGITS: usize = 17;
/// Enough cards for the counts to pass 64 bits.
const OVERFLOW_CARDS: u64 = 80;
/// The chart shows at least this many decks, so that the trend is plain.
const CHART_DECKS: usize = 15;

pub(super) fn derive(sheet: &mut Sheet, deck: Deck) -> Result<()> {
    let all = cards::table(DeckRange::up_to(deck.max(Deck::new(OVERFLOW_CARDS)?)))?;
    let (own, n) = (&all[..deck.cards() as usize / 2], deck.cards());
    let counts = &own[own.len() - 1];
    rules(sheet, deck, cards::deals(Deck::new(4)?)?);

    sheet.heading("A recurrence");
    if [Section::Equations, Section::Solution, Section::Check, Section::Floats]
        .into_iter()
        .any(|section| sheet.has(section))
    {
        sheet.give(|document| document.say("Write $win(n)$ and $lose(n)$ for the number of deals that the leader wins and loses, and $h = n/2$ for the size of a hand."));
    }
    let blanks = |blanks: &mut Document| {
        blanks.room(7);
        ["win(n) = ", "lose(n) = "]
            .into_iter()
            .for_each(|side| blanks.equation(Math::from(side) + Math::Blank(32)));
    };
    let question = Prose::marked(
        "Who wins in each of the ways that the top two cards can lie? Find both counts from those for $n - 2$ cards.",
    );
    sheet.ask(Section::Equations, question, blanks, recurrence);

    sheet.heading(&format!("The counts for {n} cards"));
    sheet.ask(
        Section::Solution,
        "Fill in the table.".into(),
        |blanks| blanks.table(table(own, false).0),
        |answer| worked(answer, own),
    );
    sheet.ask_freely(
        Section::Check,
        "How many deals are there in all? Check your counts against that.",
        3,
        |answer| check(answer, counts),
    );

    sheet.heading("Reducing the counts");
    let question = format!(
        "Reduce both counts modulo {}. From which $n$ on does $win(n)$ not fit a machine word?",
        Modulus::default()
    );
    sheet.ask_freely(Section::Floats, &question, 4, |answer| reduced(answer, counts, &all));

    sheet.heading("How much is the first move worth?");
    let blanks = |blanks: &mut Document| {
        blanks.room(4);
        blanks.equation(Math::from("w = ") + blank());
    };
    let question = Prose::marked(
        "As the deck grows, the first player's share of the deals tends to a limit $w$. Find it.",
    );
    sheet.ask(Section::Distribution, question, blanks, |answer| {
        share(answer, counts, &all[..own.len().max(CHART_DECKS)])
    });
    Ok(())
}

fn rules(sheet: &mut Sheet, deck: Deck, four: Vec<Deal>) {
    if !sheet.has(Section::Rules) {
        return;
    }
    sheet.heading("The game");
    sheet.give(|document| {
        document.say("Cards numbered 1 to $n$ are dealt evenly to two players, who see both hands. The first player leads a card. The other must answer with a higher card, or loses. Both cards leave the game, and the lead passes to the other player. If all cards are played, the game is a draw.");
        document.say(format!("Both play as well as possible. Of all the ways to deal $n = {}$ cards, how many does each player win?", deck.cards()));
    });
    let rows: Vec<_> = four.into_iter().map(|deal| DealRow::new(deal).cells()).collect();
    let table = |given: usize| {
        let mut table = Table::marked(
            ["first holds", "second holds", "winner", "best play"].map(|name| (name, Left)),
        );
        let cell = |(column, text): (usize, &String)| {
            if column < given { text.into() } else { blank_cell() }
        };
        rows.iter().for_each(|row| table.row(row.iter().enumerate().map(cell)));
        table
    };
    sheet.heading("Four cards");
    sheet.ask(Section::Rules, "Play each deal of four cards. Who wins it, and how?".into(), |blanks| blanks.table(table(2)), |answer| {
        answer.say("With four cards there are only six deals, and we can play them all. In the last column, “3 under 4” means that the 3 is led and the 4 answers it.");
        answer.table(table(4));
    });
}

fn recurrence(document: &mut Document) {
    document.say("Who holds the top two cards? There are three cases.");
    document.say(r"If the leader holds card $n$, it cannot be answered, and the leader wins. The other player's $h$ cards come from the remaining $n - 1$, in $\binom{n - 1}{h}$ ways.");
    document.say(r"If the other player holds both $n$ and $n - 1$, the leader loses: the lead is answered with $n - 1$, and then $n$ is led. The leader's $h$ cards come from the remaining $n - 2$, in $\binom{n - 2}{h}$ ways.");
    document.say("Otherwise the leader holds $n - 1$ and the other player holds $n$. Leading $n - 1$ draws out $n$, and leaves a game of $n - 2$ cards with the roles swapped.");
    document.say("No lower lead does better. If it can be answered without $n$, the other player keeps $n$, leads it next, and wins. If only $n$ can answer it, then it beats all the other player's remaining cards, just as $n - 1$ does. It then makes no difference which of the two the leader keeps. So");
    document.equation(r"win(n) = \binom{n - 1}{h} + lose(n - 2)");
    document.equation(r"lose(n) = \binom{n - 2}{h} + win(n - 2)");
    document.say("With two cards, $win(2) = 1$ and $lose(2) = 0$. A draw needs the third case on every turn, so exactly one deal is drawn.");
}

/// Also gives the number of rows that it leaves out.
fn table(rows: &[Counts], is_filled: bool) -> (Table, usize) {
    let mut table = Table::marked(["$n$", "$win(n)$", "$lose(n)$"].map(|name| (name, Right)));
    let cells = |row: &Counts| {
        let count = |count| {
            if is_filled {
                Prose::math(numbers::integer(count, TABLE_DIGITS))
            } else {
                blank_cell()
            }
        };
        vec![Prose::math(row.deck.cards().to_string()), count(&row.first), count(&row.second)]
    };
    let omitted = table.rows_elided(rows, 5, cells);
    (table, omitted)
}

fn show(count: &BigUint) -> String {
    numbers::integer(count, EQUATION_DIGITS)
}

fn worked(document: &mut Document, rows: &[Counts]) {
    let counts = &rows[rows.len() - 1];
    let (n, h) = (counts.deck.cards(), counts.deck.cards() / 2);
    let (table, omitted) = table(rows, true);
    let mut text = if rows.len() > 1 {
        "Each row follows from the one before it."
    } else {
        "The recurrence starts here."
    }
    .to_owned();
    if omitted > 0 {
        text += &format!(" The {omitted} rows in the middle are left out.");
    }
    if let digits @ TABLE_DIGITS.. = integer_text(&counts.first).len() - 1 {
        text += &format!(
            " Dots stand for the middle digits of long counts: $win({n})$ has {} in all.",
            digits + 1
        );
    }
    document.say(text);
    document.table(table);

    if let [.., before, _] = rows {
        let (top_card, top_two) = counts.binomials();
        document.say("The last step is");
        document.equation(format!(
            r"win({n}) = \binom{{{}}}{{{h}}} + lose({}) = {} + {} = {}",
            n - 1,
            n - 2,
            show(&top_card),
            show(&before.second),
            show(&counts.first)
        ));
        document.equation(format!(
            r"lose({n}) = \binom{{{0}}}{{{h}}} + win({0}) = {1} + {2} = {3}",
            n - 2,
            show(&top_two),
            show(&before.first),
            show(&counts.second)
        ));
    }
}

fn check(document: &mut Document, counts: &Counts) {
    let (n, h) = (counts.deck.cards(), counts.deck.cards() / 2);
    let sum = &counts.first + &counts.second + &counts.draw;
    assert_eq!(sum, counts.total, "every deal has one result");
    document.say("As a check, the wins, the losses and the draw must add up to the number of all deals, and they do:");
    document.equation(format!(
        r"{} + {} + {} = {} = \binom{{{n}}}{{{h}}}",
        show(&counts.first),
        show(&counts.second),
        counts.draw,
        show(&sum)
    ));
}

fn reduced(document: &mut Document, counts: &Counts, all: &[Counts]) {
    let (modulus, n) = (Modulus::default(), counts.deck.cards());
    document.say(format!("Contests ask for the remainders after division by {modulus}, so that a program can work in machine words. Modulo that prime,"));
    for (name, count) in [("win", &counts.first), ("lose", &counts.second)] {
        document.equation(format!("{name}({n}) ≡ {}", modulus.reduce(count)));
    }
    document.say("The counts grow almost fourfold with every two cards. A program that forgets to reduce them, or does so carelessly, passes small tests and fails from here on:");
    let mut table =
        Table::marked([("$win(n)$ first passes", Left), ("at $n$", Right), ("$win(n)$", Right)]);
    let limits = [
        ("the modulus", modulus.get().clone()),
        ("32 bits, signed", i32::MAX.unsigned_abs().into()),
        ("32 bits, unsigned", u32::MAX.into()),
        ("64 bits, signed", i64::MAX.unsigned_abs().into()),
        ("64 bits, unsigned", u64::MAX.into()),
    ];
    for (name, limit) in limits {
        if let Some(counts) = all.iter().find(|counts| counts.first > limit) {
            table.row([
                name.into(),
                Prose::math(counts.deck.cards().to_string()),
                Prose::math(counts.first.to_string()),
            ]);
        }
    }
    document.table(table);
}

fn share(document: &mut Document, counts: &Counts, rows: &[Counts]) {
    let share = |counts: &Counts| Fraction::of(&counts.first, &counts.total);
    document.say(format!(
        "With {} cards the first player wins a share of about ${}$ of the deals. For a large deck, the first case covers half of the deals, and the other two about a quarter each. So the share $w$ of wins tends to the solution of",
        counts.deck.cards(),
        rounded(&share(counts), 5)
    ));
    document.equation(r"w = \frac{1}{2} + \frac{1}{4}·(1 - w)");
    document.say("which is $w = 3/5$.");
    document.chart(Chart {
        caption: "The share of all deals that the first player wins, against the number of cards. It tends to 3/5.".to_owned(),
        x_label: "cards n".to_owned(),
        y_label: "share of wins".to_owned(),
        series: vec![Series::line("share", rows.iter().map(|row| (row.deck.cards().into(), f64::from(&share(row)))).collect())],
        mark: Some(Mark::Horizontal(0.6, "3/5".to_owned())),
    });
}
