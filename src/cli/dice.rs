//! `exact dice`.

use clap::{Args, ValueEnum};
use exact_explorer::number::{Digits, Modulus};
use exact_explorer::report::{self, DiceRequest};
use exact_explorer::{parse, solve};

use super::Result;
use super::game::GameOptions;
use super::terminal::{self, OutputOptions};

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Auto,
    Rational,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  exact dice 3d6 -n 20 --reset 1,1,1
  exact dice 3d2 -n 0..10 --reset 2,2,2 --format csv
  exact dice --preset chutes-and-ladders --stats")]
pub struct Dice {
    /// Significant digits in each decimal
    #[arg(long, value_name = "D", default_value = "20", allow_negative_numbers = true)]
    digits: Digits,
    /// Add the residue: the numerator times the inverse of the denominator
    #[arg(long = "mod", value_name = "P", allow_negative_numbers = true)]
    modulus: Option<Modulus>,
    /// With rational, work in fractions at any size
    #[arg(long, default_value = "auto")]
    method: Method,
    /// Add the table of A(i), B(i) and f(i)
    #[arg(long)]
    steps: bool,
    /// Add the variance, the standard deviation, the shortest game and quantiles
    #[arg(long)]
    stats: bool,
    /// Add the probability of ending on each round up to K
    #[arg(long, value_name = "K", value_parser = at_least_one, allow_negative_numbers = true)]
    dist: Option<u64>,
    /// Add the mean of K random plays
    #[arg(long, value_name = "K", value_parser = parse::count, allow_negative_numbers = true)]
    simulate: Option<u64>,
    /// The seed for --simulate [default: 0]
    #[arg(long, value_name = "S", value_parser = parse::count, requires = "simulate", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Add f(0) as a formula in the reset probability, and the generating function
    #[arg(long)]
    symbolic: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    output: OutputOptions,
}

fn at_least_one(text: &str) -> Result<u64, String> {
    match parse::count(text).map_err(|error| error.to_string())? {
        0 => Err("ask for at least 1 round".to_owned()),
        rounds => Ok(rounds),
    }
}

impl Dice {
    pub fn run(self) -> Result<u8> {
        let request = DiceRequest {
            digits: self.digits,
            modulus: self.modulus,
            method: match self.method {
                Method::Auto => solve::Method::Auto,
                Method::Rational => solve::Method::Rational,
            },
            steps: self.steps,
            stats: self.stats,
            distribution: self.dist,
            plays: self.simulate,
            seed: self.seed.unwrap_or_default(),
            symbolic: self.symbolic,
        };
        let games = self.game.games()?;
        terminal::print_report(&terminal::with_spinner(|| {
            report::dice(&games, &request, self.output.layout())
        })?)?;
        Ok(0)
    }
}
