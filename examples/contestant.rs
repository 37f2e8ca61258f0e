//! A contest solution to both problems, with a choice of classic mistakes, to try `exact judge` on.
//!
//! ```sh
//! rustc -O --edition 2024 examples/contestant.rs
//! exact judge stress dice -- ./contestant dice stale-tables
//! ```

use std::io::{self, Read};
use std::process::{self, Command};
use std::time::Duration;

const MODULUS: i64 = 998_244_353;

fn main() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let flaw = arguments.get(1).map_or("none", String::as_str);
    match flaw {
        "deaf" => return Ok(()),
        "flood" => loop {
            println!("{}", "1.0 ".repeat(1000));
        },
        "hang" => hang(),
        "child" => {
            // The third argument only marks the child, so that it can be looked for.
            Command::new(std::env::current_exe()?)
                .args(["dice", "hang", &arguments[2]])
                .status()?;
        }
        _ => {}
    }

    let mut text = String::new();
    io::stdin().read_to_string(&mut text)?;
    let numbers: Vec<usize> =
        text.split_whitespace().skip(1).filter_map(|word| word.parse().ok()).collect();
    if arguments[0] == "cards" {
        numbers.iter().for_each(|&cards| solve_cards(cards, flaw));
    } else {
        let mut table = vec![(0.0, 0.0); if flaw == "short-array" { 515 } else { 520 }];
        numbers.chunks(7).for_each(|case| solve_dice(case, &mut table, flaw));
    }
    Ok(())
}

fn hang() -> ! {
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

fn solve_dice(case: &[usize], table: &mut [(f64, f64)], flaw: &str) {
    let &[n, k1, k2, k3, a, b, c] = case else { process::exit(1) };
    if flaw == "hang-from-30" && n >= 30 {
        hang();
    }
    let round = |value: f64| if flaw == "f32" { f64::from(value as f32) } else { value };
    let unit = round(1.0 / (k1 * k2 * k3) as f64);
    let mut chances = vec![0.0; k1 + k2 + k3 + 1];
    for roll in 0..k1 * k2 * k3 {
        chances[3 + roll % k1 + roll / k1 % k2 + roll / k1 / k2] += unit;
    }
    if flaw != "reset-moves" {
        chances[a + b + c] -= unit;
    }
    if flaw != "stale-tables" {
        table.fill((0.0, 0.0));
    }
    for i in (0..if flaw == "at-least" { n } else { n + 1 }).rev() {
        let add = |(a, b): (f64, f64), j: usize| {
            (round(a + chances[j] * table[i + j].0), round(b + chances[j] * table[i + j].1))
        };
        table[i] = (3..chances.len()).fold((unit, 1.0), add);
    }
    println!(
        "{:.*}",
        if flaw == "six-places" { 6 } else { 15 },
        round(table[0].1 / (1.0 - table[0].0))
    );
}

fn solve_cards(cards: usize, flaw: &str) {
    let choose = |n: usize, k: usize| {
        ((0..k as i128).fold(1, |product, i| product * (n as i128 - i) / (i + 1))
            % i128::from(MODULUS)) as i64
    };
    let (mut wins, mut losses) = (1, 0);
    for n in (4..=cards).step_by(2) {
        wins = (choose(n - 1, n / 2) + losses).rem_euclid(MODULUS);
        losses = choose(n, n / 2) - wins - 1;
        if flaw != "negative-residue" {
            losses = losses.rem_euclid(MODULUS);
        }
    }
    println!("{wins} {losses} 1");
}
