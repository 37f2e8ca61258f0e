//! Explanations in each format.

use exact_explorer::explain;
use exact_explorer::render::{Markup, Screen};
use exact_explorer::report::{self, Layout};
use exact_explorer::solve::cards;
use exact_explorer::{Budget, Deck};

use crate::oracle::Spec;
use crate::support::{exact, random, snapshot};

#[test]
fn each_subject_in_each_format() {
    let subjects = [
        ("walk", "dice 3d2 -n 4 --reset 1,1,1"),
        ("board", "dice d2 --reach 6 --overshoot stay --jump 1:3 --jump 5:2"),
        ("cards", "cards 6"),
    ];
    for (name, subject) in subjects {
        for format in ["text", "markdown", "latex", "html"] {
            snapshot(
                &format!("explain_{name}_{format}"),
                &exact(&format!("explain {subject} --format {format}")).stdout,
            );
        }
    }
    snapshot("explain_trap_text", &exact("explain dice 2d6 --reach 10 --overshoot stay").stdout);
    snapshot("explain_long_text", &exact("explain dice 3d2 -n 500 --reset 2,2,2").stdout);
    snapshot("explain_idle_text", &exact("explain dice d[0..2] --reach 4").stdout);
}

#[test]
fn any_game_is_explained_with_finite_charts() {
    let mut random = random(1);
    for index in 0..200 {
        let spec = if index % 2 == 0 {
            Spec::random_board(&mut random)
        } else {
            Spec::random_walk(&mut random, 30)
        };
        let document = explain::dice(&spec.game()).unwrap();
        let [text, markdown, latex, html] =
            [Markup::Text(Screen::default()), Markup::Markdown, Markup::Latex, Markup::Html]
                .map(|markup| document.render(markup));
        assert!(
            !text.contains(['$', '\\', '{']) && markdown.matches('$').count() % 2 == 0,
            "{spec:?}"
        );
        assert!(!latex.contains("NaN") && !html.contains("NaN"), "{spec:?}");
    }
}

#[test]
fn a_value_past_the_range_of_f64_stays_out_of_the_charts_and_the_page_stays_short() {
    let page = exact("explain dice d[0,1] --reach 1200 --reset 0 --format html").stdout;
    let charts: Vec<_> =
        page.split("<svg").skip(1).filter_map(|rest| rest.split("</svg>").next()).collect();
    assert!(
        charts.len() >= 2
            && charts.iter().all(|chart| !chart.contains("NaN") && !chart.contains("inf"))
    );
    assert!(page.contains("362 digits") && page.len() < 60_000);
}

/// This game ends on round 202 with probability 0.98, in a last bar that is not a full one.
#[test]
fn the_distribution_keeps_its_last_bar() {
    let text = exact("explain dice d[1:9999,500:1] -n 201").stdout;
    assert!(text.contains("probability of the bar\n  1 |"), "{text}");
}

#[test]
fn a_terminal_gets_long_numbers_shortened() {
    let layout = Layout::Text(Screen { colour: true, shorten: true });
    let mut text = Vec::new();
    let budget = Budget::default();
    let answers =
        cards::answers(Deck::new(400).unwrap().into(), &cards::Question::default(), &budget);
    report::cards(answers.unwrap(), layout, &budget).unwrap().write(&mut text).unwrap();
    snapshot("terminal", &String::from_utf8(text).unwrap().replace('\x1b', "ESC"));
}
