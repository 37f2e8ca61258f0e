//! The derivation for a game that only moves forward or resets.

use num_rational::BigRational;

use super::board::{blank_equations, first_step};
use crate::Game;
use crate::explain::model::equations::Topic;
use crate::explain::numbers::{
    brief, cell, elide, equals, on_average, relation, result, rounds, size_note, times,
};
use crate::explain::sheet::{Section, Sheet, blank, blank_cell};
use crate::number::Fraction;
use crate::render::Document;
use crate::render::document::Align::Right;
use crate::render::document::{Prose, Table};
use crate::render::math::Math;
use crate::solve::dice::worked::Worked;
use crate::solve::walk::Walk;
use crate::solve::{RationalFunction, Step, Symbolic};

/// Formulas are shown if they are this short.
const SYMBOLIC_WIDTH: usize = 34;

/// One row of the solver's table.
struct Row<'a> {
    i: u64,
    a: &'a BigRational,
    b: &'a BigRational,
    f: &'a BigRational,
}

struct Derivation<'a> {
    game: &'a Game,
    walk: &'a Walk,
    rows: Vec<Row<'a>>,
}

/// A game with no more totals than this has every equation and every row worked out.
const MOST_WORKED: u64 = 12;

pub(super) fn derive(sheet: &mut Sheet, game: &Game, walk: &Walk, worked: &Worked, topic: &Topic) {
    let rows = worked.steps.iter().filter_map(|Step { i, parts, f }| {
        parts.as_ref().zip(f.as_ref()).map(|((a, b), f)| Row { i: *i, a, b, f })
    });
    let derivation = Derivation { game, walk, rows: rows.collect() };
    derivation.first_step(sheet, topic);
    sheet.heading(if walk.resets() { "Breaking the circle" } else { "Working backwards" });
    if walk.resets() {
        let question = "Every equation contains $f(0)$. Write $f(i) = A(i)·f(0) + B(i)$, and find recurrences for $A$ and $B$ that do not.";
        sheet.ask_freely(Section::Equations, question, 5, |answer| derivation.recurrence(answer));
    }
    let blanks = |blanks: &mut Document| {
        blanks.room(4);
        blanks.table(derivation.table(false).0);
    };
    sheet.ask(
        Section::Solution,
        "Work backwards from the end, and fill in the table.".into(),
        blanks,
        |answer| derivation.work_back(answer),
    );
    sheet.heading("The answer");
    let blanks = |blanks: &mut Document| blanks.equation(Math::from("f(0) = ") + blank());
    sheet.ask(
        Section::Solution,
        "How many rounds does a game take on average?".into(),
        blanks,
        |answer| derivation.solution(answer),
    );
    topic.check_at(sheet, topic.notation.outline.start);
    if walk.resets() {
        sheet.heading("What A and B mean");
        let question = "Call the stretch from 0 to the next reset, or to the end of the game, an attempt. What do $A(0)$ and $B(0)$ say about an attempt?";
        sheet.ask_freely(Section::Solution, question, 4, |answer| derivation.meaning(answer));
    }
}

impl Derivation<'_> {
    fn folds(&self) -> bool {
        self.walk.active != self.walk.rolls
    }

    fn is_small(&self) -> bool {
        self.game.goal() <= MOST_WORKED
    }

    /// A right side: `first`, and then the sum over the moves for the function `name`.
    fn side(&self, first: &str, name: char) -> String {
        if self.folds() {
            format!("c·({first} + ∑_{{j>0}} p_j·{name}(i + j))")
        } else {
            format!("{first} + ∑_j p_j·{name}(i + j)")
        }
    }

    fn first_step(&self, sheet: &mut Sheet, topic: &Topic) {
        let (n, first) = (self.game.n(), if self.walk.resets() { "1 + P·f(0)" } else { "1" });
        let states = topic.notation.outline.states.iter().filter(|state| !state.is_ending);
        let totals: Vec<_> = states
            .map(|state| state.origin as u64)
            .take(if self.is_small() { usize::MAX } else { 1 })
            .collect();
        sheet.heading("The first-step equation");
        if [Section::Equations, Section::Solution, Section::Check]
            .into_iter()
            .any(|section| sheet.has(section))
        {
            sheet.give(|document| document.say("Let $f(i)$ be the expected number of rounds still to play when the total is $i$. We want $f(0)$."));
        }
        let question = Prose::marked(
            "Write an equation for any $f(i)$ by following one round. Then write it out for each total below.",
        );
        let blanks = |blanks: &mut Document| {
            blanks.equation(Math::from("f(i) = ") + Math::Blank(32));
            blank_equations(blanks, totals.iter().copied());
        };
        sheet.ask(Section::Equations, question, blanks, |answer| {
            answer.say(format!("Once $i > {n}$ the game is over, and $f(i) = 0$. Before that, we play one round and carry on from wherever it leaves us:"));
            answer.equation(format!("f(i) = {first} + ∑_j p_j·f(i + j)"));
            answer.say(if totals.len() > 1 { "For each total that play can reach, this reads" } else { "At the start, this reads" });
            totals.iter().for_each(|&total| answer.equation(first_step(topic, total)));
            if self.folds() {
                let factor = equals(&self.walk.folded(&self.walk.rolls).reduced());
                answer.say(format!("A roll of sum 0 changes nothing, and puts $p_0·f(i)$ on the right. Take that term from both sides, and multiply by $c = 1/(1 - p_0) {factor}$:"));
                answer.equation(format!("f(i) = {}", self.side(first, 'f')));
            }
            answer.say(if self.walk.resets() {
                format!("We would like to work backwards from $i = {n}$, since each total depends on larger ones. But every equation also contains $f(0)$, the very number that we are looking for. The equations are circular.")
            } else {
                format!("Play never resets, so each total {}depends on larger ones alone, and nothing is circular. We can work backwards from $i = {n}$.", if self.folds() { "now " } else { "" })
            });
        });
    }

    fn recurrence(&self, document: &mut Document) {
        document.say("Treat $f(0)$ as an unknown that is carried along. Each $f(i)$ is then some multiple of it plus a number:");
        document.equation("f(i) = A(i)·f(0) + B(i)");
        document.say("Put this into the first-step equation, and collect the terms with $f(0)$ and those without:");
        document.equation(format!("A(i) = {}", self.side("P", 'A')));
        document.equation(format!("B(i) = {}", self.side("1", 'B')));
        document.say(format!(
            "Both are 0 for $i > {}$, and neither mentions $f(0)$. Now we can work backwards.",
            self.game.n()
        ));
    }

    fn work_back(&self, document: &mut Document) {
        let (n, shortest) = (self.game.n(), self.walk.moves[0].0 as u64);
        let alike = if shortest > 1 && n > 0 {
            format!(" The same goes for each total down to {}.", (n + 1).saturating_sub(shortest))
        } else {
            String::new()
        };
        document.say(format!("From {n} every move ends the game, so the sum has no terms.{alike}"));
        self.work_row(document, n);
        if let (Some(highest), true) = (n.checked_sub(shortest), self.is_small()) {
            document.say("Each lower total takes its values from those above it:");
            (0..=highest).rev().for_each(|i| self.work_row(document, i));
        } else {
            let next =
                self.walk.moves.get(1).map_or(u64::MAX, |&(j, _)| j as u64).min(2 * shortest);
            let introductions = [
                "The largest total from which a move can fall short of the end is",
                "The next total that gives something new is",
            ];
            for (distance, introduction) in [shortest, next]
                .into_iter()
                .zip(introductions)
                .filter(|&(distance, _)| distance <= n)
            {
                document.say(format!("{introduction} {}:", n - distance));
                self.work_row(document, n - distance);
            }
        }
        let (table, omitted) = self.table(true);
        let scope = match omitted {
            0 => "The table has every total.".to_owned(),
            _ => format!(
                "We go on like this down to 0. The table has the first and the last totals, and leaves out the {omitted} between them."
            ),
        };
        let last = if self.walk.resets() {
            " Its last column is filled in afterwards, once $f(0)$ is known."
        } else {
            ""
        };
        document.say(scope + last);
        document.table(table);
    }

    fn work_row(&self, document: &mut Document, i: u64) {
        let walk = self.walk;
        let work =
            |name: char, constant: Fraction, column: for<'r> fn(&'r Row) -> &'r BigRational| {
                let (constant, own) = (constant.reduced(), column(&self.rows[i as usize]));
                let later = |(j, ways): &(usize, _)| {
                    self.rows.get(i as usize + j).map(|row| (walk.folded(ways).reduced(), row))
                };
                let terms: Vec<_> = walk.moves.iter().filter_map(later).collect();
                if terms.is_empty() {
                    return format!("{name}({i}) {}", equals(own));
                }
                let sum = |value: &dyn Fn(&Row) -> String| {
                    let later = terms.iter().map(|(chance, row)| times(chance, &value(row)));
                    let mut terms: Vec<_> = [brief(&constant)].into_iter().chain(later).collect();
                    elide(&mut terms, "⋯".to_owned());
                    terms.join(" + ")
                };
                let (symbols, values) =
                    (sum(&|row| format!("{name}({})", row.i)), sum(&|row| brief(column(row))));
                let given = || terms.iter().map(|(chance, _)| chance).chain([&constant]);
                let all = || given().chain(terms.iter().map(|(_, row)| column(row)));
                format!(
                    "{name}({i}) {} {symbols} {} {values} {} {}",
                    relation(given()),
                    relation(all()),
                    relation(all().chain([own])),
                    brief(own)
                )
            };
        if walk.resets() {
            document.equation(work('A', walk.folded(&walk.reset), |row| row.a));
        }
        document.equation(work(
            if walk.resets() { 'B' } else { 'f' },
            walk.folded(&walk.rolls),
            |row| row.b,
        ));
    }

    /// Also gives the number of rows that it leaves out.
    fn table(&self, is_filled: bool) -> (Table, usize) {
        let resets = self.walk.resets();
        let names: &[&str] =
            if resets { &["$i$", "$A(i)$", "$B(i)$", "$f(i)$"] } else { &["$i$", "$f(i)$"] };
        let mut table = Table::marked(names.iter().map(|&name| (name, Right)));
        let cells = |row: &&Row| {
            let values = [row.a, row.b].into_iter().filter(|_| resets).chain([row.f]);
            [Prose::math(row.i.to_string())]
                .into_iter()
                .chain(values.map(|value| if is_filled { cell(value) } else { blank_cell() }))
                .collect()
        };
        let omitted = table.rows_elided(&self.rows.iter().rev().collect::<Vec<_>>(), 6, cells);
        (table, omitted)
    }

    fn solution(&self, document: &mut Document) {
        let Row { a, b, f, .. } = self.rows[0];
        if !self.walk.resets() {
            document.equation(format!("f(0) = {}", result(f)));
        } else {
            document.say("The last row says that $f(0) = A(0)·f(0) + B(0)$. This is one equation in one unknown:");
            let lack = (Fraction::integer(1) - &a.into()).reduced();
            let quotient = if relation([a, b]) == '=' {
                format!(r"= \frac{{{b}}}{{{lack}}} ")
            } else {
                String::new()
            };
            document
                .equation(format!(r"f(0) = \frac{{B(0)}}{{1 - A(0)}} {quotient}= {}", result(f)));
        }
        document.say(size_note(f) + &on_average(f));
    }

    fn meaning(&self, document: &mut Document) {
        let Row { a, b, .. } = self.rows[0];
        let success = Fraction::integer(1) - &a.into();
        let attempts = (Fraction::integer(1) / &success).reduced();
        document.say("Call the stretch from 0 to the next reset, or to the end of the game, an attempt. $A(i)$ is the probability that, from the total $i$, a reset comes before the end. $B(i)$ is the expected number of rounds until either happens.");
        document.say(format!(
            "So an attempt lasts $B(0) {}$ {} on average, and succeeds with probability $1 - A(0) {}$. The expected number of attempts is the inverse of that, $1/(1 - A(0)) {}$. The formula for $f(0)$ is simply the rounds per attempt times the number of attempts.",
            equals(b), rounds(b), equals(&success.reduced()), equals(&attempts)
        ));
    }
}

pub(super) fn formulas(sheet: &mut Sheet, game: &Game, symbolic: &Symbolic) {
    sheet.heading("The answer as a formula");
    let reset = game.odds().reset_chance().reduced();
    if let Some(mean) =
        typeset(&symbolic.in_reset_probability).filter(|_| game.odds().reset.bits() > 0)
    {
        let question = "Let a round reset with any probability $P$, and keep the odds among the other rolls as they are. Find $f(0)$ as a formula in $P$.";
        sheet.ask_freely(Section::Formula, question, 5, |answer| {
            answer.say("The same recurrence works with a letter in place of a number. Let a round reset with any probability $P$, and keep the odds among the other rolls as they are. Then");
            answer.equation(format!("f(0) = {mean}"));
            answer.say(format!("Our game is the case $P {}$.", equals(&reset)));
        });
    }
    if let Some(rounds) = typeset(&symbolic.rounds_generating_function) {
        sheet.remark(Section::Formula, |remark| {
            remark.say("Marking each round with a factor $z$ gives the generating function of the game's length. In its power series, the coefficient of $z^t$ is the probability of ending on round $t$:");
            remark.equation(format!("G(z) = {rounds}"));
        });
    }
}

/// The function as a built-up fraction, if that fits on a narrow page.
fn typeset(function: &RationalFunction) -> Option<String> {
    let top = function.numerator.text(function.variable).replace('*', "");
    let bottom = match function.multiplicity {
        0 => function.denominator.text(function.variable),
        _ => function.bottom_factors().join("·"),
    };
    let bottom = bottom.replace('*', "");
    let width = |text: &str| text.chars().filter(|symbol| !" ^".contains(*symbol)).count();
    (width(&top).max(width(&bottom)) <= SYMBOLIC_WIDTH)
        .then(|| if bottom == "1" { top } else { format!(r"\frac{{{top}}}{{{bottom}}}") })
}
