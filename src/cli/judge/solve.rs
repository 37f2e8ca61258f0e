//! `exact judge solve`.

use std::path::PathBuf;

use clap::Args;
use exact_explorer::judge::{self, Input, Notation};
use exact_explorer::number::{Modulus, Places};

use super::ProblemName;
use crate::cli::files::Source;
use crate::cli::{Failure, Result, terminal};

#[derive(Args)]
#[command(after_help = "Example:\n  exact judge solve dice 1.in > 1.ans")]
pub struct Solve {
    /// The problem
    problem: ProblemName,
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Places after the point in each expectation [default: 15]
    #[arg(long, value_name = "D", conflicts_with = "modulus", allow_negative_numbers = true)]
    places: Option<Places>,
    /// The modulus for cards [default: 998244353]; for dice, print residues
    #[arg(long = "mod", value_name = "P", allow_negative_numbers = true)]
    modulus: Option<Modulus>,
}

impl Solve {
    pub fn run(self) -> Result<u8> {
        if self.problem == ProblemName::Cards && self.places.is_some() {
            return Err(Failure::Refused(
                "--places is for dice: card counts are integers".to_owned(),
            ));
        }
        let notation = Notation { places: self.places.unwrap_or_default(), modulus: self.modulus };
        let solve = |text: &str| {
            terminal::with_spinner(|| {
                judge::solve(&Input::parse(self.problem.into(), text)?, &notation)
            })
        };
        terminal::print(Source::new(&self.file).interpret(solve)?)?;
        Ok(0)
    }
}
