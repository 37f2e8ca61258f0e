//! Handouts and worksheets for simulations, chains and PRISM models.

use std::collections::BTreeMap;
use std::fs;
use std::iter::Peekable;
use std::str::Chars;

use exact_explorer::explain::{self, Subject};
use exact_explorer::render::{Markup, Screen};
use exact_explorer::{Budget, ChainFile};
use num_rational::BigRational;
use num_traits::One;
use rand::RngExt;

use crate::oracle::{Row, eliminate};
use crate::support::{exact_in, project_path, random, snapshot};

const FORMATS: [&str; 4] = ["text", "markdown", "latex", "html"];

fn explained(arguments: &str) -> String {
    let output = exact_in(project_path("examples/games"), &format!("explain {arguments}"));
    assert_eq!((output.code, &*output.stderr), (0, ""), "{arguments}");
    output.stdout
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Works out one side of an equation in a text handout.
struct Side<'a> {
    rest: Peekable<Chars<'a>>,
    values: &'a Row,
}

impl Side<'_> {
    fn sum(&mut self) -> BigRational {
        let mut sum = self.product();
        while self.rest.next_if_eq(&'+').is_some() {
            sum += self.product();
        }
        sum
    }

    fn product(&mut self) -> BigRational {
        let mut product = self.factor();
        while let Some(sign) = self.rest.next_if(|sign| "·/".contains(*sign)) {
            let factor = self.factor();
            product *= if sign == '/' { factor.recip() } else { factor };
        }
        product
    }

    fn factor(&mut self) -> BigRational {
        if self.rest.next_if_eq(&'f').is_some() {
            let state: i64 = self.factor().to_integer().try_into().unwrap();
            return self.values.get(&state).cloned().unwrap_or_default();
        }
        if self.rest.next_if_eq(&'(').is_some() {
            let inner = self.sum();
            assert_eq!(self.rest.next(), Some(')'));
            return inner;
        }
        let digits = std::iter::from_fn(|| self.rest.next_if(char::is_ascii_digit));
        digits.collect::<String>().parse().unwrap()
    }
}

#[test]
fn every_equation_of_a_random_chain_is_true() {
    let (mut random, budget, mut checked) = (random(17), Budget::default(), 0);
    for _ in 0..150 {
        let end: i64 = random.random_range(2..7);
        let mut rows = BTreeMap::<i64, Row>::new();
        for from in 0..end {
            let others = [(); 2].map(|()| random.random_range(0..=end));
            for (to, quarters) in [from + 1, others[0], others[1]].into_iter().zip([1, 1, 2]) {
                *rows.entry(from).or_default().entry(to).or_default() +=
                    BigRational::new(quarters.into(), 4.into());
            }
        }
        let lines = rows.iter().flat_map(|(from, row)| {
            row.iter().map(move |(to, chance)| format!("{from},{to},{chance}\n"))
        });
        let table = format!("from,to,probability\n{}", lines.collect::<String>());
        let values = &eliminate(&rows, |_| BigRational::one());

        let file = ChainFile::parse(&table, &Default::default(), &budget).unwrap();
        let subject = Subject::Chain(&file, &Default::default());
        let lesson = explain::lesson(subject, &Default::default(), &budget).unwrap();
        let text = lesson.handout.render(Markup::Text(Screen::default()));
        for equation in text.split("\n\n").filter(|block| block.starts_with("    f(")) {
            let equation = equation.replace([' ', '\n'], "");
            let sides = equation.split('≈').next().unwrap().split('=');
            let mut sides = sides.filter(|side| !side.contains('.')).map(|side| {
                let mut side = Side { rest: side.chars().peekable(), values };
                let value = side.sum();
                assert_eq!(side.rest.next(), None, "{equation}");
                value
            });
            let left = sides.next().unwrap();
            assert!(sides.all(|side| side == left), "{equation} in\n{table}");
            checked += 1;
        }
    }
    assert!(checked > 1500, "{checked}");
}

/// The values are those of Grinstead and Snell, Introduction to Probability, chapter 11, and of craps
/// and Penney's game as everyone prints them.
#[test]
fn textbook_models_come_to_the_textbook_values() {
    let cases = [
        ("drunkard.csv --start 2", "N 1 2 3 1 3/2 1 1/2 2 1 2 1 3 1/2 1 3/2"),
        ("drunkard.csv --start 2", "N·R 0 4 1 3/4 1/4 2 1/2 1/2 3 1/4 3/4"),
        ("../../tests/cases/oz.csv", "π(rain) = 2/5 = 0.4 π(nice) = 1/5 = 0.2"),
        ("../../tests/cases/oz.csv --after 2", "rain 7/16 0.4375 nice 3/16 0.1875 snow 3/8"),
        ("craps.py play()", "f(4) = (3/4)·f(4) + (1/6)·f(False) + (1/12)·f(True)"),
        ("craps.py play()", "f(start) = 244/495"),
        (r#"penney.py 'race("HHT", "THH")'"#, "HHT 1/4 0.25 THH 3/4 0.75"),
    ];
    for (arguments, expected) in cases {
        let text = explained(arguments);
        assert!(on_one_line(&text).contains(expected), "{expected} in\n{text}");
    }
}

#[test]
fn each_kind_of_model_reads_as_it_did() {
    let subjects = [
        ("craps", "craps.py play()"),
        ("symbol", "ruin.py 'play(1, 3, p)' --symbol p"),
        ("choices", "bold.prism 'Pmax=? [F purse=GOAL]'"),
        ("large", "risk.py 'battle(9, 9)'"),
        ("long_run", "../../tests/cases/oz.csv --after 2"),
        ("floats", "../../tests/cases/repair.csv --sections floats"),
        ("worksheet", "drunkard.csv --start 2 --worksheet"),
    ];
    for (name, subject) in subjects {
        snapshot(&format!("explain_{name}_text"), &explained(subject));
    }
    for format in ["latex", "html"] {
        let diagram = explained(&format!("drunkard.csv --sections diagram --format {format}"));
        snapshot(&format!("explain_diagram_{format}"), &diagram);
    }
}

#[test]
fn the_answer_is_in_the_key_and_nowhere_on_the_worksheet() {
    let dir = tempfile::tempdir().unwrap();
    let cases: [(&str, &[&str]); 5] = [
        ("craps.py play()", &["244", "495", "557", "0.4929", "3.37"]),
        ("ruin.py 'play(3, 8, 0.4)'", &["608", "6305", "0.0964"]),
        ("retry.prism 'P=? [F \"lost\"]' --set MAX=2", &["1000"]),
        ("dice 3d2 -n 4 --reset 1,1,1", &["53", "1.66"]),
        ("cards 10", &["153", "98"]),
    ];
    for (subject, answers) in cases {
        for format in FORMATS {
            let key = dir.path().join("key");
            let line = format!("{subject} --format {format} --worksheet --key {}", key.display());
            let (sheet, key) = (explained(&line), fs::read_to_string(&key).unwrap());
            // Coordinates in pictures are numbers too, so digits count only where they stand alone.
            let has = |text: &str, answer: &str| {
                let is_part = |letter: char| letter.is_ascii_digit() || letter == '.';
                text.split(['>', '{', '/', ' ', '=', '$']).any(|word| {
                    word.strip_prefix(answer).is_some_and(|rest| {
                        answer.contains('.')
                            || !rest.starts_with(is_part) && !rest.starts_with([',', '"', ')'])
                    })
                })
            };
            assert!(has(&key, answers[0]), "{line}");
            assert!(!sheet.contains("<polyline") || format != "html", "{line}");
            assert!(answers.iter().all(|answer| !has(&sheet, answer)), "{line}\n{sheet}");
        }
    }
}

#[test]
fn a_range_gives_numbered_variants() {
    let dir = tempfile::tempdir().unwrap();
    let key = dir.path().join("key.txt");
    let line = "ruin.py 'play(m, 4, 1/3)' --set m=1..3 --title 'Week 3' --worksheet --key";
    let sheet = explained(&format!("{line} {}", key.display()));
    let key = on_one_line(&fs::read_to_string(key).unwrap());
    assert_eq!(sheet.matches("Name: ").count(), 3);
    // From m, the chance is (2^m − 1)/(2^4 − 1).
    for (variant, answer) in
        key.split("Variant").skip(1).zip(["(1) = 1/15", "(2) = 1/5", "(3) = 7/15"])
    {
        assert!(variant.contains(answer), "{variant}");
    }
    assert!(key.starts_with("Week 3") && key.matches("Variant").count() == 3);
}

#[test]
fn only_the_chosen_sections_are_written() {
    let text = explained("craps.py play() --sections matrices");
    assert!(text.contains("(I - Q)^-1") && !text.contains("import") && !text.contains("f(4)"));
}

#[test]
fn a_chart_that_cannot_be_had_is_left_out() {
    let dir = tempfile::tempdir().unwrap();
    let source = "from random import randint
def play():
    run = 0
    while (face := randint(1, 6)) != 6:
        run = run + 1 if face <= 3 else 0
    return run * 3 / 4
";
    fs::write(dir.path().join("run.py"), source).unwrap();
    let output = exact_in(&dir, "explain run.py play()");
    assert!(
        output.stdout.contains("3/4 = 0.75") && !output.stdout.contains("The distribution"),
        "{output:?}"
    );
}

#[test]
fn names_stay_text() {
    let dir = tempfile::tempdir().unwrap();
    let table = "from,to,probability\n<i>a,\\def $b$,1/2\n<i>a,[c](d)|*,1/2\n";
    fs::write(dir.path().join("chain.csv"), table).unwrap();
    let [text, markdown, latex, html] = FORMATS.map(|format| {
        exact_in(&dir, &format!("explain chain.csv --title '<b>\\it' --format {format}")).stdout
    });
    assert!(text.starts_with("<b>\\it\n") && text.contains("f(<i>a)"), "{text}");
    assert!(html.contains("&lt;i&gt;a") && !html.contains("<i>a") && !html.contains("<b>\\it"));
    assert!(latex.contains("\\end{document}") && !latex.contains("\\def $b$"), "{latex}");
    assert!(!latex.contains(">\\it") && !markdown.contains("# <b>"), "{markdown}");
}
