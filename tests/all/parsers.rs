//! What text means, and that no text causes a panic.

use exact_explorer::audit::{Given, Tolerance};
use exact_explorer::judge::{self, Input, Problem};
use exact_explorer::number::{Digits, Modulus};
use exact_explorer::parse::{self, Size};
use exact_explorer::solve::{self, Method};
use exact_explorer::{Error, Jump, Pool, Rules};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{json, random};

#[test]
fn notations_for_one_pool_agree() {
    let same = [
        ("2d3+1", "' D{1,2,3} + 1 D 3 + 2 - 1 '"),
        ("d%", "d[1..100]"),
        ("2dF+2", "d3+d[0..2]-1"),
        ("7-d6", "d6"),
        ("d[1:0.06,2:0.94]", "d[1:3,2:47]"),
        ("d[1:1/3,2:2/3,9:0]", "d[1,2,2]"),
        ("d[1..2:5e-1,2]", "d[1,2:3]"),
    ];
    for (one, other) in same {
        assert_eq!(
            json(&format!("dice {one} -n 150"))["expected"],
            json(&format!("dice {other} -n 150"))["expected"],
            "{other}"
        );
    }
}

#[test]
fn a_space_never_joins_two_numbers() {
    for pool in ["3d6 1", "1 0d6", "d[1 2]", "d6 d6", "d[1:1 0]"] {
        assert!(pool.parse::<Pool>().is_err(), "{pool}");
    }
}

#[test]
fn counts_are_whole_and_unambiguous() {
    assert_eq!(
        ["1000000", "1_000_000", "1e6", "0.1E7"].map(parse::count),
        [const { Ok(1_000_000) }; 4]
    );
    assert!(
        ["1.000", "1,000", "1e-1", "-1", "", "0x10", "18446744073709551616"]
            .iter()
            .all(|text| parse::count(text).is_err())
    );
    assert_eq!("1e9+7".parse(), Modulus::new(1_000_000_007u32));
    assert_eq!("1e+9".parse(), Modulus::new(1_000_000_000u32));
}

#[test]
fn a_jumps_file_is_read_as_people_save_it() {
    let files = [
        "1,38\n16,6",
        "from,to\r\n1,38\r\n\r\n16,6\r\n",
        "1 38\r16\t6\r",
        "Board 2;\n;\n\"From\";\"To\"\n\"1\";\"38\"\n;\n'16';'6';\n",
        "Board 2\n1,38\n16,6\n",
        "Snakes and ladders, saved 2024-03-01\n1.0 3.8E+01\n16 6\n",
        "to,from\n38,1\n6,16\n",
        "toSquare,fromSquare\n38,1\n6,16\n",
        "ends,starts\n38,1\n6,16\n",
        "End square;Start square\n38;1\n6;16\n",
    ];
    for file in files {
        assert_eq!(
            parse::jumps(file),
            Ok(vec![Jump { from: 1, to: 38 }, Jump { from: 16, to: 6 }]),
            "{file:?}"
        );
    }
}

#[test]
fn a_row_that_looks_like_data_is_never_skipped() {
    let first_rows = [
        "1,3B",
        "l6,6",
        "1,38,2",
        "7",
        "1.5,38",
        "-1,38",
        "1->38",
        "1.000,38",
        "1.2E+03,38",
        "ladder 1 38",
        "from 1 to 38",
        "1,38 # the first big ladder",
        "the first ladder is 1 38",
        "1,3B,the first ladder",
        "tosq,fromsq",
        "goes to,lands on",
        "99999999999999999999,1",
        "to,square",
    ];
    for row in first_rows {
        assert!(
            matches!(parse::jumps(&format!("\n{row}\n4,14\n")), Err(Error::Line { line: 2, .. })),
            "{row}"
        );
    }
    assert!(matches!(parse::jumps("4,14\nfour,ten\n"), Err(Error::Line { line: 2, .. })));
}

#[test]
fn no_text_causes_a_panic() {
    let pieces = "d d d D 0 1 1 2 3 6 6 + - [ ] { } , , : .. . / e % F ! k _ 0x p 1000000000 99999999999999999999 1e99999 inf nan é ٣ ² \u{0} \u{feff} \n \n \r \t from to ; \"";
    let pieces: Vec<_> =
        pieces.split(' ').chain([" ", " ", "d6", "d[", "0 2 2 2 1 1 1\n"]).collect();
    let (mut random, mut games) = (random(1), 0);
    let sample = Input::parse(Problem::Dice, "0 2 2 2 1 1 1").unwrap();
    for _ in 0..30_000 {
        let text: String =
            (0..random.random_range(0..7)).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        if let Ok(game) = text.parse::<Pool>().and_then(|pool| Rules::new(pool).reach(3)) {
            games += usize::from(solve::expectation(&game, Method::Auto).is_ok());
        }
        let _ = (
            text.parse::<Size>(),
            text.parse::<Jump>(),
            text.parse::<Modulus>(),
            text.parse::<Digits>(),
            text.parse::<Given>(),
        );
        let _ = (parse::roll(&text), parse::jumps(&text), Tolerance::new(Some(&text), None));
        for problem in [Problem::Dice, Problem::Cards] {
            let _ = (
                Input::parse(problem, &text),
                judge::validate(problem, format!("1\n{text}\n").as_bytes()),
            );
        }
        let verdict = judge::check(&sample, text.as_bytes(), None, &Tolerance::default()).unwrap();
        assert!(verdict.message.bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{verdict:?}");
    }
    assert!(games > 200, "{games}");
}
