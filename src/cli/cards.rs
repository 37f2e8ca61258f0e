//! `exact cards`.

use clap::Args;
use exact_explorer::number::Modulus;
use exact_explorer::parse::Size;
use exact_explorer::solve::cards::{self, Question};
use exact_explorer::{Deck, DeckRange, report};

use super::budget::BudgetOptions;
use super::question::Only;
use super::terminal::{self, OutputOptions};
use super::{Failure, Result};

#[derive(Args)]
#[command(after_help = "Examples:\n  exact cards 60\n  exact cards 2..40 --mod 1e9+7")]
pub struct Cards {
    /// An even number of cards: 60, 1e6, or a range such as 2..20
    #[arg(allow_negative_numbers = true)]
    n: Size,
    /// The modulus: any whole number from 1 up [default: 998244353]
    #[arg(long = "mod", value_name = "P", allow_negative_numbers = true)]
    modulus: Option<Modulus>,
    /// With residue, skip the whole counts: far faster
    #[arg(long, value_name = "WHAT", hide_possible_values = true)]
    only: Option<Only>,
    /// Add the table of the recurrence, with its binomials
    #[arg(long)]
    steps: bool,
    /// Add every deal, with its result and a best line of play
    #[arg(long)]
    deals: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    budget: BudgetOptions,
}

pub fn decks(cards: Size) -> Result<DeckRange> {
    Ok(match cards {
        Size::One(cards) => Deck::new(cards)?.into(),
        Size::Range(..) => DeckRange::new(cards.values())?,
    })
}

impl Cards {
    pub fn run(self) -> Result<u8> {
        let decks = decks(self.n)?;
        if self.only == Some(Only::Decimal) {
            return Err(Failure::Refused(
                "card counts are integers, so only residues can be had alone: use --only residue"
                    .to_owned(),
            ));
        }
        let question = Question {
            modulus: self.modulus,
            only_residues: self.only.is_some(),
            steps: self.steps,
            deals: self.deals,
        };
        let advice = if question.only_residues {
            ""
        } else {
            ", or skip the whole counts with --only residue"
        };
        let report = self.budget.spend(advice, |budget| {
            Ok(report::cards(
                cards::answers(decks, &question, budget)?,
                self.output.layout(),
                budget,
            )?)
        })?;
        terminal::print_report(&report)?;
        Ok(0)
    }
}
