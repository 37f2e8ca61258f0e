//! `exact cards`.

use clap::Args;
use exact_explorer::number::Modulus;
use exact_explorer::parse::Size;
use exact_explorer::report::{self, CardsRequest};
use exact_explorer::{Deck, DeckRange};

use super::Result;
use super::terminal::{self, OutputOptions};

#[derive(Args)]
#[command(after_help = "Examples:\n  exact cards 60\n  exact cards 2..40 --mod 1e9+7")]
pub struct Cards {
    /// An even number of cards: 60, 1e6, or a range such as 2..20
    #[arg(allow_negative_numbers = true)]
    n: Size,
    /// The modulus: any whole number from 1 up
    #[arg(long = "mod", value_name = "P", default_value_t, allow_negative_numbers = true)]
    modulus: Modulus,
    /// Add the table of the recurrence, with its binomials
    #[arg(long)]
    steps: bool,
    /// Add every deal, with its result and a best line of play
    #[arg(long)]
    deals: bool,
    #[command(flatten)]
    output: OutputOptions,
}

impl Cards {
    pub fn run(self) -> Result<u8> {
        let decks = match self.n {
            Size::One(cards) => Deck::new(cards)?.into(),
            Size::Range(..) => DeckRange::new(self.n.values())?,
        };
        let request = CardsRequest { modulus: self.modulus, steps: self.steps, deals: self.deals };
        terminal::print_report(&terminal::with_spinner(|| {
            report::cards(decks, &request, self.output.layout())
        })?)?;
        Ok(0)
    }
}
