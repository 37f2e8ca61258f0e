//! Whole scripts. The values are worked out from the games' own odds.

use exact_explorer::solve::{self, Answer, Question};
use exact_explorer::{Budget, Error, Limits, Program, ProgramOptions};

use crate::support::{case_table, exact_in, json, text};

pub fn run(body: &str) -> Result<Answer, Error> {
    let program = Program::script(
        &format!("from random import *\nN = 10**9\n{body}\n"),
        &ProgramOptions::default(),
    )?;
    solve::program(
        &program,
        &Question::default(),
        &Budget::new(Limits { states: 20_000, ..Limits::default() }),
    )
}

fn means(body: &str) -> String {
    let answer = run(body).unwrap_or_else(|error| panic!("{body}\n{error}"));
    answer
        .means()
        .map(|(_, mean)| mean.unwrap().fraction().unwrap().to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_reference_scripts_match() {
    let rows: Vec<_> =
        case_table("simulations.tsv").into_iter().filter(|row| row[1].is_empty()).collect();
    assert_eq!(rows.len(), 2);
    for row in rows {
        let found = json(&format!("solve ../../examples/games/{}", row[0]));
        let means: Vec<_> = found["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| text(&result["value"]["fraction"]))
            .collect();
        assert_eq!(means.join(" "), row[3]);
    }
}

#[test]
fn a_billion_trials_are_one() {
    for (body, expected) in [
        ("print(sum(randint(1, 6) for _ in range(N)) / N)", "7/2"),
        (
            "wins = i = 0\nwhile i < N:\n    wins += random() < 0.3\n    i += 1\nprint('%.2f%% of %d' % (100 * wins / i, i))",
            "30",
        ),
        (
            "games = wins = 0\nwhile games < N:\n    if randrange(2): games += 1\n    else:\n        while True:\n            if randrange(3) == 0:\n                wins, again = wins + 1, 0\n                games += 1\n                break\nprint(wins / games)",
            "1/2",
        ),
        (
            "won = lost = 0\nfor _ in range(N):\n    if randrange(3): won += 1\n    else: lost += 1\nprint('p: ' + str(round(won / (won + lost), 1)))",
            "2/3",
        ),
        (
            "rolls = []\nfor _ in range(N):\n    rolls.append(randint(1, 4))\nprint(rolls.count(1) / len(rolls), sum(r * r for r in rolls if r > 2) / N)",
            "1/4 25/4",
        ),
        (
            "from collections import Counter\nseen = Counter([choice('aab') for _ in range(N)])\nprint(seen['a'] / N)",
            "2/3",
        ),
        (
            "seen = {}\nfor _ in range(N):\n    k = randrange(2) + randrange(2)\n    if k in seen: seen[k] += 1\n    else: seen[k] = 1\nfor k in sorted(seen):\n    print(k, seen[k] / N)",
            "1/4 1/2 1/4",
        ),
        (
            "for sides in (2, 4):\n    total = 0\n    for i in range(N):\n        total += randint(1, sides)\n        if i % 100 == 0: print(i, total / (i + 1))\n    print(f'{sides}: {total / N:.3f}')",
            "3/2 5/2",
        ),
        (
            "for sides in range(2, 4):\n    print(sum(randint(1, sides) for _ in range(N)) / N)",
            "3/2 2",
        ),
        (
            "class Game:\n    wins = 0\n    def play(self):\n        self.roll = randint(1, 6)\n        self.wins += self.roll == 6\ngame = Game()\nfor _ in range(N):\n    game.play()\nprint(game.wins / N)",
            "1/6",
        ),
        (
            "import numpy as np, time\nimport matplotlib.pyplot as plt\nstart, rng = time.time(), np.random.default_rng(1)\nrolls = [rng.integers(1, 7) for _ in range(N)]\nfigure, axes = plt.subplots()\naxes.hist(rolls, bins=max(rolls))\nprint(np.mean(rolls), round(time.time() - start, 2))",
            "7/2",
        ),
        (
            "total = 0\nfor _ in range(N):\n    last = randint(1, 6)\n    total += last\nprint(last, total / N)",
            "7/2 7/2",
        ),
        (
            "rolls = 1\nwhile randint(1, 6) != 6:\n    print('again', rolls)\n    rolls += 1\nprint(rolls, 'rolls')",
            "6",
        ),
    ] {
        assert_eq!(means(body), expected, "{body}");
    }
}

pub fn check(rows: &[(&str, &str)]) {
    rows.iter().for_each(|(body, expected)| assert_eq!(means(body), *expected, "{body}"));
}

#[test]
fn a_list_of_results_is_gone_through_by_shape() {
    let games = "def play():\n    rolls = 1\n    while randrange(2):\n        rolls += 1\n    return {'rolls': rolls, 'won': randrange(4) == 0}\ngames = [play() for _ in range(N)]\n";
    check(&[
        (&format!("{games}print(sum(game['rolls'] for game in games if game['won']) / N)"), "1/2"),
        (
            &format!(
                "{games}long = [game for game in games if game['rolls'] > 2]\nprint(len(long) / N, sum(game['rolls'] for game in long) / N)"
            ),
            "1/4 1",
        ),
        (
            "pairs = [[randrange(2), randrange(2)] for _ in range(N)]\nsame = 0\nfor pair in pairs:\n    if pair == [1, 1]: same += 1\nprint(same / N)",
            "1/4",
        ),
        ("a, b = ([randint(1, k) for _ in range(N)] for k in (2, 4))\nprint(sum(a + b) / N)", "4"),
        (
            "rolls = [0] * 5000\nfor i in range(5000):\n    rolls[i] = randint(1, 6)\nprint(sum(rolls) / 5000)",
            "7/2",
        ),
    ]);
    // Every item is the one list, which ends as the last trial left it.
    let aliased = "pair, all = [0], []\nfor _ in range(N):\n    pair[0] = randrange(2)\n    all.append(pair)\npair[0] = 5\nprint(sum(p[0] for p in all) + randrange(2))";
    let running =
        format!("{games}best = 0\nfor game in games:\n    best = game['won']\nprint(best)");
    assert!(run(aliased).is_err() && run(&running).is_err());
}

#[test]
fn what_a_trial_leaves_behind_and_never_reads_does_not_carry_over() {
    check(&[
        (
            "deck, wins = [0, 1, 1, 2], 0\nfor _ in range(N):\n    shuffle(deck)\n    wins += deck[0] == deck[1]\nprint(wins / N)",
            "1/6",
        ),
        (
            "dice, wins = [0, 0], 0\nfor _ in range(N):\n    for i in range(2):\n        dice[i] = randint(1, 6)\n    wins += sum(dice) == 7\nprint(wins / N)",
            "1/6",
        ),
        (
            "total = 0\nfor _ in range(N):\n    again = randrange(2)\n    if again: point = randint(1, 3)\n    if again: total += point\nprint(total / N)",
            "1",
        ),
        (
            "total = rolls = 0\nfor _ in range(N):\n    while randrange(2):\n        rolls += 1\n    if randrange(2): total += rolls\n    rolls = 0\nprint(total / N)",
            "1/2",
        ),
        (
            "total = 0\nfor game in range(1, N + 2):\n    total += randint(0, 2 if game % 2 else 4)\nprint(total)",
            "1500000001",
        ),
    ]);
}

/// 99 pairs of neighbours each agree half the time. No two heads in a row among 20 has F(22) ways.
#[test]
fn a_list_that_is_filled_and_then_read_is_drawn_as_it_is_read() {
    check(&[
        (
            "same = 0\nfor _ in range(N):\n    flips = choices('HT', k=100)\n    for i in range(99):\n        same += flips[i] == flips[i + 1]\nprint(same / N)",
            "99/2",
        ),
        (
            "none = N\nfor _ in range(N):\n    flips = []\n    for _ in range(20):\n        if randrange(2): flips.append('H')\n        else: flips.append('T')\n    for i in range(20):\n        if flips[i:i + 2] == ['H', 'H']:\n            none -= 1\n            break\nprint(none / N * 2**20)",
            "17711",
        ),
        (
            "same = 0\nfor _ in range(N):\n    flips = []\n    for i in range(100):\n        flips.append(randrange(2))\n        same += i > 0 and flips[i] == flips[i - 1]\nprint(same / N)",
            "99/2",
        ),
    ]);
}

/// From deuce, p = 3/5 wins with p²/(p² + q²), after 2/(p² + q²) points.
#[test]
fn scores_that_rise_together_are_kept_as_a_gap() {
    let game = "a = b = 0\nwhile max(a, b) < 2 or abs(a - b) < 2:\n    if random() < 0.6: a += 1\n    else: b += 1\n";
    check(&[(&format!("{game}print(a > b, a + b)"), "9/13 50/13")]);
}

#[test]
fn tallies_may_be_written_and_read_in_the_usual_ways() {
    let filled = |count: &str| {
        format!(
            "seen = {{}}\nfor _ in range(N):\n    k = randint(1, 2) + randint(1, 2)\n    {count}\n"
        )
    };
    for count in [
        "seen[k] = seen[k] + 1 if k in seen else 1",
        "if k not in seen.keys(): seen[k] = 0\n    seen[k] += 1",
    ] {
        let shares = "shares = {k: n / sum(seen.values()) for k, n in seen.items()}\nprint(shares.get(3, 0), sum(k * n for k, n in seen.items()) / N)";
        assert_eq!(means(&(filled(count) + shares)), "1/2 3");
    }
}

#[test]
fn arrays_work_item_by_item() {
    let numpy = |body: &str| format!("import numpy as np\n{body}");
    check(&[
        (
            &numpy(
                "rolls = np.random.randint(1, 7, size=N)\nprint(rolls.mean(), np.mean(rolls > 4), np.sum(2 * rolls - 1) / N)",
            ),
            "7/2 1/3 6",
        ),
        (
            &numpy(
                "dice = np.flip(np.sort(np.random.choice(range(1, 7), 2)))\nprint(dice[0], np.all(dice == dice[1]))",
            ),
            "161/36 1/6",
        ),
        (
            &numpy(
                "album, packs = np.zeros(3), 0\nwhile album.min() == 0:\n    album[randrange(3)] += 1\n    packs += 1\nprint(packs)",
            ),
            "11/2",
        ),
        (
            &numpy("whole = np.array([0, 0])\nwhole[0] = randint(1, 2) / 2\nprint(whole.sum())"),
            "1/2",
        ),
    ]);
    // numpy gives True for True + True, and a slice follows its source.
    for body in [
        "d = np.random.randint(0, 2, 2)\nprint((d[0] == 1) + (d[1] == 1))",
        "d = np.zeros(2)\ne = d[:1]\nd[0] = randrange(2)\nprint(e[0] + randrange(2))",
    ] {
        assert!(run(&numpy(body)).unwrap_err().to_string().contains("numpy"), "{body}");
    }
}

#[test]
fn handlers_catch_what_python_would() {
    check(&[
        (
            "def share(k):\n    return 6 // k\nx = 1\ntry:\n    x = share(randrange(3))\nexcept (KeyError, ArithmeticError) as error:\n    x += 2\nelse:\n    x += 1\nprint(x)",
            "14/3",
        ),
        (
            "import sys\ntry:\n    sides = int(sys.argv[1])\nexcept IndexError:\n    sides = 4\nprint(randint(1, sides))",
            "5/2",
        ),
    ]);
    assert!(
        run("try:\n    x = 1 / randrange(2)\nexcept KeyError:\n    x = 0\nprint(x)")
            .unwrap_err()
            .to_string()
            .contains("ZeroDivisionError")
    );
}

#[test]
fn a_script_has_its_arguments_and_the_files_beside_it() {
    let dir = tempfile::tempdir().unwrap();
    for (name, source) in [
        (
            "dice.py",
            "import random\nsides = 6\ndef roll():\n    return random.randint(1, sides)\nif __name__ == '__main__':\n    print(roll())\n",
        ),
        (
            "main.py",
            "import argparse, math, dice\nfrom dice import *\nparser = argparse.ArgumentParser()\nparser.add_argument('-s', '--sides', type=int, default=8)\ndice.sides = parser.parse_args().sides\nrolls = [roll() for _ in range(1000)]\nprint(sides, math.e, sum(rolls) / 1000, sum(rolls) // 7)\n",
        ),
    ] {
        std::fs::write(dir.path().join(name), source).unwrap();
    }
    assert!(exact_in(&dir, "solve main.py").stderr.contains("--partial"));
    assert_eq!(exact_in(&dir, "solve main.py --partial").stdout, "6 … 9/2 (4.5) ?\n");
    assert_eq!(exact_in(&dir, "solve main.py --partial --arg -s --arg 3").stdout, "6 … 2 ?\n");
}

/// Once the flag is set it stays, so trial k wins with 1 − 2⁻ᵏ.
#[test]
fn what_carries_over_is_named_and_solved_as_written() {
    let body = "wins, won = 0, False\nfor _ in range(3):\n    if random() < 0.5:\n        won = True\n    wins += won\nprint(wins / 3)";
    assert_eq!(means(body), "17/24");
    assert!(
        matches!(run(body).unwrap().notes(), [note] if note.contains("carries over") && note.contains("`won`"))
    );
}

#[test]
fn a_nonlinear_use_is_solved_as_written_or_refused() {
    let trials = |count: &str, result: &str| {
        format!(
            "heads = [randrange(2) for _ in range({count})]\nwins = sum(heads)\nprint({result})"
        )
    };
    assert_eq!(
        (means(&trials("3", "wins * wins")), means(&trials("3", "max(heads)"))),
        ("3".to_owned(), "7/8".to_owned())
    );
    for result in [
        "wins / (N - wins)",
        "max(heads + [2])",
        "wins > 5",
        "100 * round(wins / N, 2)",
        "wins // 2",
    ] {
        assert!(
            run(&trials("N", result)).unwrap_err().to_string().contains("is no sum"),
            "{result}"
        );
    }
    assert!(
        run("if random() < 0.5:\n    print(randint(1, 6))")
            .unwrap_err()
            .to_string()
            .contains("depends on chance")
    );
}

/// A share of 1/3 in a million trials has the variance (1/3)·(2/3)/10⁶.
#[test]
fn the_standard_error_is_that_of_the_script() {
    let found = json("solve ../../examples/games/monty_script.py --stats");
    assert_eq!(text(&found["results"][0]["variance"]["fraction"]), "1/4500000");
}
