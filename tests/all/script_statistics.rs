//! What scripts print beside sums of separate trials, and their arrays. The values come from formulas
//! that are worked out here, in fractions.

use exact_explorer::BigRational;
use exact_explorer::number::Digits;
use exact_explorer::solve::Value;
use num_traits::{One, Pow, Signed, Zero};

use crate::scripts::{check, run};
use crate::support::ratio;

fn decimals(body: &str) -> Vec<f64> {
    let answer = run(body).unwrap_or_else(|error| panic!("{body}\n{error}"));
    let decimal = |(_, mean): (_, Option<&Value>)| match mean.unwrap() {
        Value::Decimal(digits, _) => digits.parse().unwrap(),
        other => panic!("{other:?} is no decimal"),
    };
    answer.means().map(decimal).collect()
}

fn assert_close(body: &str, expected: &[BigRational]) {
    let rounded = |exact| Digits::default().round(exact).parse::<f64>().unwrap();
    assert_eq!(decimals(body), Vec::from_iter(expected.iter().map(rounded)), "{body}");
}

fn whole(value: u32) -> BigRational {
    BigRational::from_integer(value.into())
}

/// The mean of a payoff for the number of hits, with `hits` chances out of `all` for each try.
fn binomial(
    tries: u32,
    hits: u32,
    all: u32,
) -> impl Fn(&dyn Fn(u32) -> BigRational) -> BigRational {
    move |payoff| {
        let (mut ways, mut sum) = (BigRational::one(), BigRational::zero());
        for count in 0..=tries {
            sum += &ways
                * whole(hits).pow(count)
                * whole(all - hits).pow(tries - count)
                * payoff(count);
            ways = ways * whole(tries - count) / whole(count + 1);
        }
        sum / whole(all).pow(tries)
    }
}

#[test]
fn extremes_and_medians_of_a_few_trials_have_fractions() {
    let rolls = "import statistics as s, numpy as np\nrolls = [randint(1, 6) for _ in range(3)]\n";
    check(&[
        (&format!("{rolls}print(min(rolls), s.median(rolls), max(rolls))"), "49/24 7/2 119/24"),
        (
            &format!("{rolls}print(np.percentile(rolls, 25), s.variance(rolls), np.var(rolls))"),
            "133/48 35/12 35/18",
        ),
    ]);
}

/// A number that is never negative has the sum of its chances of passing 0, 1, 2, … for its mean.
#[test]
fn those_of_many_trials_have_proved_digits() {
    let ranked = |rank: u32| -> BigRational {
        (0..4).map(|low| binomial(401, low, 4)(&|count| whole((count < rank).into()))).sum()
    };
    assert_close(
        "import numpy as np\nrolls = np.random.randint(1, 5, 401)\nprint(np.median(rolls), np.quantile(rolls, 0.25))",
        &[ranked(201), ranked(101)],
    );
    // The terms past 200 are below 2^-190.
    let longest =
        (0..200u32).map(|flips| whole(1) - (whole(1) - ratio("1/2").pow(flips)).pow(50u32));
    assert_close(
        "def play():\n    flips = 1\n    while randrange(2): flips += 1\n    return flips\ngames = [play() for _ in range(50)]\nother = [play() for _ in range(N)]\nprint(max(games))",
        &[longest.sum()],
    );
}

#[test]
fn a_list_with_anything_else_in_it_has_no_such_statistic() {
    let trials = "rolls = [randint(1, 6) for _ in range(1000)]\n";
    for rest in [
        "rolls.append(9)\nprint(max(rolls))",
        "print(max([roll for roll in rolls if roll < 4]))",
        "for _ in range(1000):\n    rolls.append(randrange(9))\nprint(max(rolls))",
        "print(max(rolls) * min(rolls))",
        "print(abs(sum(rolls) - 3500))",
    ] {
        assert!(run(&format!("{trials}{rest}")).is_err(), "{rest}");
    }
}

#[test]
fn the_error_of_a_share_has_a_mean() {
    let error = |target: &str| {
        binomial(200, 1, 3)(&|wins| (whole(wins) / whole(200) - ratio(target)).abs())
    };
    check(&[(
        "wins = sum(randrange(3) == 0 for _ in range(200))\nprint(abs(wins / 200 - 1/3), abs(0.25 - wins / 200), abs(wins / 200 - 2))",
        &format!("{} {} 5/3", error("1/3"), error("1/4")),
    )]);
}

/// The weather keeps with 3/4, so day t is like the first with (1 + 2⁻ᵗ)/2.
#[test]
fn a_long_run_that_carries_over_is_solved_by_its_links() {
    let weather = |days| {
        format!(
            "wet, rain = True, 0\nfor _ in range({days}):\n    if random() < 0.25: wet = not wet\n    rain += wet\nprint(rain)"
        )
    };
    let rain = |days: u32| (whole(days + 1) - ratio("1/2").pow(days)) / whole(2);
    check(&[(&weather("15000"), &rain(15_000).to_string())]);
    assert_close(&weather("N"), &[ratio("1000000001/2")]);
    assert!(run(&weather("N")).unwrap().notes().iter().any(|note| note.contains("`wet`")));
    assert!(run(&(weather("N") + "\nprint(wet)")).is_err());
}

#[test]
fn a_running_share_has_its_last_value() {
    check(&[(
        "wins, shares = 0, []\nfor game in range(1, N + 1):\n    wins += randrange(4) == 0\n    shares.append(wins / game)\nprint(shares[-1])",
        "1/4",
    )]);
}

/// The first six comes on an odd turn with 6/11, and (turns − 1) // 2 is geometric with 25/36.
#[test]
fn a_counter_that_is_read_by_its_remainder_keeps_only_that() {
    check(&[(
        "turns = 1\nwhile randint(1, 6) != 6:\n    turns += 1\nprint(turns % 2, (turns - 1) // 2, turns)",
        "6/11 25/11 6",
    )]);
}

#[test]
fn a_tally_may_have_any_plain_keys_and_be_scaled_in_place() {
    let filled = |key: &str| {
        format!(
            "from collections import Counter\nseen = Counter()\nfor _ in range(N):\n    seen[{key}] += 1\n"
        )
    };
    check(&[
        (
            &(filled("randrange(2), randrange(3) > 0")
                + "for (a, b), n in sorted(seen.items()):\n    print(a, b, n / N)"),
            "1/6 1/3 1/6 1/3",
        ),
        (
            &(filled("choice(['three of a kind', 'x', 'x'])")
                + "for k in seen:\n    seen[k] /= N\nprint(seen['three of a kind'])"),
            "1/3",
        ),
        (
            &(filled("randrange(3) // 2")
                + "print(', '.join(f'{k}: {n / N}' for k, n in sorted(seen.items())))"),
            "2/3 1/3",
        ),
    ]);
    assert!(run(&(filled("choice([1, True])") + "print(seen[1])")).is_err());
}

#[test]
fn arrays_of_all_trials_go_side_by_side() {
    let dice = "import numpy as np\na, b = np.random.randint(1, 7, N), np.random.randint(1, 7, size=N)\nrolls = np.random.choice([1, 2, 3, 4, 5, 6], (N, 3))\n";
    let rows = [
        (
            "np.mean(a + b == 7), np.mean((a == b) & (a > 4)), np.mean(a + a - 2 * a + b)",
            "1/6 1/18 7/2",
        ),
        (
            "np.maximum(a, b).mean(), np.where(a > b, a, 0).mean(), a[a + b > 10].sum() / N",
            "161/36 35/18 17/36",
        ),
        (
            "np.mean(rolls.sum(axis=1) == 10), np.any(rolls == 6, axis=1).mean(), rolls.mean()",
            "1/8 91/216 7/2",
        ),
        (
            "np.mean(rolls[:, 0] == rolls[:, 2]), np.sort(rolls)[:, 2].mean(), np.mean(~(a > 2))",
            "1/6 119/24 1/3",
        ),
    ];
    rows.iter()
        .for_each(|(printed, expected)| check(&[(&format!("{dice}print({printed})"), expected)]));
}

#[test]
fn small_arrays_may_have_two_dimensions() {
    let numpy = |body: &str| format!("import numpy as np\n{body}");
    check(&[
        (
            &numpy(
                "grid = np.zeros((2, 2))\nfor _ in range(N):\n    grid[randrange(2), randrange(3) // 2] += 1\nprint(grid / N)",
            ),
            "1/3 1/6 1/3 1/6",
        ),
        (
            &numpy(
                "grid = np.random.permutation(4).reshape(2, 2)\nprint(grid[0][1], grid.max(axis=0).min(), grid[:, 0].argmax())",
            ),
            "3/2 5/3 1/2",
        ),
        (
            &numpy(
                "dice = np.random.randint(1, 4, 2)\nprint(len(np.unique(dice)), np.bincount(dice).max(), np.cumsum(dice)[1], len(dice[dice > 1]))",
            ),
            "5/3 4/3 4 4/3",
        ),
    ]);
    assert!(run(&numpy("grid = np.zeros((2, 2))\ncolumn = grid[:, 0]\ngrid[0, 0] = randrange(2)\nprint(column[0] + randrange(2))")).is_err());
}

#[test]
fn files_tables_and_plots_do_no_harm_until_they_are_read() {
    let trials = "import csv, os, pandas as pd, numpy as np\nos.system('clear')\nrolls = [randint(1, 6) for _ in range(N)]\ntable = pd.DataFrame(rolls)\ncounts, _ = np.histogram(np.cumsum(rolls))\nwith open('out.csv', 'w') as file:\n    csv.writer(file).writerow([sum(rolls)])\nif sum(rolls) > N:\n    print('many')\n";
    check(&[(&format!("{trials}print(rolls, sum(rolls) / N)"), "7/2 7/2")]);
    assert!(
        run(&format!("{trials}print(table.mean())")).unwrap_err().to_string().contains("`pandas`")
    );
}
