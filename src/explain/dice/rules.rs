//! A dice game's rules in words, and the odds of one round.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::error::join;
use crate::explain::numbers::{self, cell, equals};
use crate::explain::sheet::{Section, Sheet, blank_cell};
use crate::model::dice::die::Faces;
use crate::model::dice::pool::Dice;
use crate::render::Document;
use crate::render::board::board;
use crate::render::document::Align::Right;
use crate::render::document::{Figure, Prose, Table, Tone};
use crate::report::words::{counted, listed};
use crate::{Game, Jump, Overshoot};

const MAX_NOTATION: usize = 120;
const MAX_FACES: usize = 12;
const NUMERALS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
const COUNT_DIGITS: usize = 12;

/// A longer board is not drawn.
const MOST_SQUARES: u64 = 150;

pub(super) fn describe(sheet: &mut Sheet, game: &Game) {
    if sheet.has(Section::Rules) {
        sheet.heading("The game");
        sheet.give(|document| in_full(document, game));
    }
    sheet.heading("One round");
    odds(sheet, game);
}

fn in_full(document: &mut Document, game: &Game) {
    document.say(rules(game));
    let jumps = &game.rules().jumps;
    if !jumps.is_empty() {
        let list = |name: &str, upward: bool| {
            let arrows: Vec<_> = jumps
                .iter()
                .filter(|jump| (jump.to > jump.from) == upward)
                .map(|Jump { from, to }| format!("${from} → {to}$"))
                .collect();
            if arrows.is_empty() {
                String::new()
            } else {
                format!(" {name}: {}.", listed(arrows, "and", 20))
            }
        };
        document.say(format!(
            "A piece that lands on the start of a jump moves to its end at once, at no cost, and takes any jump that starts there too.{}{}",
            list("Forward", true),
            list("Backward", false)
        ));
    }
    game.rules().notes.iter().for_each(|note| document.plain(note));
    for sum in game.rules().pool.rescaled() {
        document.plain(format!(
            "The weights of a die add up to {sum}, and are rescaled to add up to 1."
        ));
    }
    if game.is_board() && game.goal() <= MOST_SQUARES {
        let arrows: Vec<_> = jumps
            .iter()
            .map(|jump| (jump.from, jump.to.min(game.goal())))
            .filter(|&(from, _)| from <= game.goal())
            .collect();
        let caption = format!(
            "The board, from square 0 to square {}.{}",
            game.goal(),
            if arrows.is_empty() { "" } else { " Each arrow is a jump." }
        );
        document.figure(Figure { picture: board(game.goal(), &arrows), caption, in_words: None });
    }
    document.say("How many rounds does a game take on average?");
}

fn rules(game: &Game) -> String {
    let (rules, goal) = (game.rules(), game.goal());
    let (subject, pool) = (if game.is_board() { "the piece" } else { "the total" }, pool(game));
    let mut text = if game.is_board() {
        format!(
            "A piece starts on square 0. In each round we roll {pool} and move the piece by the sum."
        )
    } else {
        format!("A total starts at 0. In each round we roll {pool} and add the sum to the total.")
    };
    let rolls = (!rules.resets.is_empty()).then(|| {
        format!("the roll {}", listed(rules.resets.iter().map(|roll| faces_shown(roll)), "or", 8))
    });
    let totals = (!rules.reset_totals.is_empty())
        .then(|| format!("any roll whose sum is {}", listed(&rules.reset_totals, "or", 8)));
    if rolls.is_some() || totals.is_some() {
        let resets = join(rolls.into_iter().chain(totals), ", and ");
        text += &format!(
            " The exception is {resets}: it is a reset, which sends {subject} back to 0 and still counts as a round."
        );
    }
    if game.odds().moves_back() {
        text += " A move below 0 stops on 0.";
    }
    text + &match rules.overshoot {
        Overshoot::Finish if rules.stated_as_n && !game.is_board() => {
            format!(" Play ends as soon as the total is greater than {}.", game.n())
        }
        Overshoot::Finish => format!(" Play ends as soon as {subject} reaches or passes {goal}."),
        Overshoot::Stay => format!(
            " Play ends on square {goal}, which must be hit exactly: a piece that would pass it stays where it is."
        ),
        Overshoot::Bounce => format!(
            " Play ends on square {goal}, which must be hit exactly: a piece that would pass it bounces back by the excess{}.",
            if game.odds().longest_move() > goal + 1 { ", but no further than to 0" } else { "" }
        ),
    }
}

fn faces_shown(roll: &[i64]) -> String {
    match roll.len() {
        1 => format!("${}$", roll[0]),
        ..=MAX_FACES => format!("({})", join(roll, ", ")),
        _ => format!("({}, …)", join(&roll[..MAX_FACES], ", ")),
    }
}

/// The pool in words and in notation or, if the words would be long, in notation alone.
fn pool(game: &Game) -> String {
    let pool = &game.rules().pool;
    let mut notation = pool.to_string();
    if notation.len() > MAX_NOTATION {
        notation.replace_range(MAX_NOTATION.., "...");
    }
    let kinds = pool.dice().iter().map(dice).collect::<Option<Vec<_>>>();
    let Some(kinds) = kinds.filter(|kinds| (1..=4).contains(&kinds.len())) else {
        return format!("`{notation}`");
    };
    let constant = match pool.constant() {
        0 => String::new(),
        more @ 1.. => format!(", plus {more}"),
        less => format!(", minus {}", -less),
    };
    format!("{}{constant} (`{notation}`)", listed(kinds, "and", 4))
}

fn dice(Dice { count, die, factor, keep }: &Dice) -> Option<String> {
    if keep.is_some() || factor.abs() != 1 {
        return None;
    }
    let amount =
        NUMERALS.get(*count as usize - 1).map_or(count.to_string(), |&numeral| numeral.to_owned());
    let noun = if *count == 1 { "die" } else { "dice" };
    let run = |faces: &Faces| match faces.values.clone().into_inner() {
        (first, last) if first == last => format!("${first}$"),
        (first, last) => format!("${first}$ to ${last}$"),
    };
    let faces = listed(die.0.iter().map(run), "and", MAX_FACES);
    let weights = listed(die.0.iter().map(|faces| &faces.weight), "and", MAX_FACES);
    let kind = match &die.0[..] {
        runs if runs.len() > MAX_FACES || weights.len() > MAX_NOTATION => return None,
        [only] if *only.values.start() == 1 => format!("fair {}-sided {noun}", only.values.end()),
        runs if runs.iter().all(|faces| faces.weight.bits() == 1) => {
            format!("fair {noun} marked {faces}")
        }
        _ => format!("loaded {noun} marked {faces} with the weights {weights}"),
    };
    Some(format!("{amount} {kind}{}", if *factor < 0 { " to be subtracted" } else { "" }))
}

fn odds(sheet: &mut Sheet, game: &Game) {
    let odds = game.odds();
    let resets = odds.reset.bits() > 0;
    let weighted = game
        .rules()
        .pool
        .dice()
        .iter()
        .flat_map(|dice| &dice.die.0)
        .any(|faces| faces.weight.bits() != 1);
    let rolls = numbers::integer(&odds.rolls, COUNT_DIGITS);
    let mut text = if rolls == "1" {
        "Only one roll is possible.".to_owned()
    } else if weighted {
        format!("Think of the weights as ${rolls}$ equally likely rolls.")
    } else {
        format!("There are ${rolls}$ equally likely rolls.")
    };
    if resets {
        let (count, chance) =
            (numbers::integer(&odds.reset, COUNT_DIGITS), odds.reset_chance().reduced());
        let resetting = if rolls == "1" {
            "It is a reset".to_owned()
        } else if count == "1" {
            "One of them is a reset".to_owned()
        } else {
            format!("Of these, ${count}$ are resets")
        };
        text +=
            &format!(" {resetting}, so a round resets with probability $P {}$.", equals(&chance));
        text += " A reset does not move, so we take it out of the count for its sum. What is left gives $p_j$, the probability of moving by $j$.";
    } else {
        text += " Counting those with the sum $j$ gives $p_j$, the probability of moving by $j$.";
    }

    let moving: BTreeMap<_, _> = odds.moves.iter().map(|(sum, ways)| (*sum, ways)).collect();
    let row = |(sum, ways): &(i64, BigUint)| {
        let left = moving.get(sum).copied().unwrap_or(&BigUint::ZERO);
        let mut cells =
            vec![Prose::math(sum.to_string()), Prose::math(numbers::integer(ways, COUNT_DIGITS))];
        if resets {
            cells.push(if left == ways {
                Prose::default()
            } else {
                Prose::toned(
                    Tone::Bad,
                    format!("−{}", numbers::integer(&(ways - left), COUNT_DIGITS)),
                )
            });
        }
        cells.push(cell(&odds.chance(left).reduced()));
        cells
    };
    let columns =
        ["sum $j$", "rolls"].into_iter().chain(resets.then_some("resets")).chain(["$p_j$"]);
    let (sums, columns) = (game.rules().pool.sums(), Vec::from_iter(columns));
    let table = |row: &dyn Fn(&(i64, BigUint)) -> Vec<Prose>| {
        let mut table = Table::marked(columns.iter().map(|&name| (name, Right)));
        (table.rows_elided(&sums, 8, row), table)
    };
    let open = |(sum, _): &(i64, BigUint)| {
        [Prose::math(sum.to_string())]
            .into_iter()
            .chain(columns[1..].iter().map(|_| blank_cell()))
            .collect()
    };
    let question = format!(
        "Count the rolls with each sum $j$, and find $p_j$, the probability of moving by $j$.{}",
        if resets { " A reset does not move; find its probability $P$ too." } else { "" }
    );
    sheet.ask(
        Section::Equations,
        Prose::marked(question),
        |blanks| blanks.table(table(&open).1),
        |answer| {
            let (omitted, table) = table(&row);
            answer.say(text);
            answer.table(table);
            if omitted > 0 {
                answer.say(format!(
                    "The table leaves out {} in the middle.",
                    counted(omitted as u64, "sum")
                ));
            }
        },
    );
}
