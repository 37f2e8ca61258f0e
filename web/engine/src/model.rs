//! What the page's fields hold, and the library's model for it.

use exact_explorer::{
    Budget, ChainFile, ChainOptions, Deck, Game, Overshoot, PrismModel, PrismOptions, Program,
    ProgramOptions, Result, Rules, parse,
};
use serde::Deserialize;

/// What messages call the editor's text.
pub const NAME: &str = "the model";

#[derive(Deserialize)]
pub struct Fields {
    #[serde(flatten)]
    kind: Kind,
    source: String,
    question: String,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Kind {
    Python,
    Prism,
    /// Its question is the start.
    Chain,
    /// Its source has the jumps, and its question is the goal.
    Dice {
        pool: String,
        resets: String,
        ending: Ending,
    },
    Cards,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Pass,
    Reach,
    Stay,
    Bounce,
}

pub enum Model {
    Dice(Game),
    Cards(Deck),
    Program(Program),
    Chain(Box<ChainFile>),
    Prism(Box<PrismModel>),
}

impl Fields {
    pub fn parse(&self, budget: &Budget) -> Result<Model> {
        let (source, question) = (&*self.source, self.question.trim());
        Ok(match &self.kind {
            Kind::Python => {
                let options = ProgramOptions { name: NAME.to_owned(), ..Default::default() };
                Model::Program(match question {
                    "" => Program::script(source, &options),
                    _ => Program::parse(source, question, &options),
                }?)
            }
            Kind::Prism => {
                let (name, properties_name) = (NAME.to_owned(), "the question".to_owned());
                let options = PrismOptions { name, properties_name, ..Default::default() };
                Model::Prism(PrismModel::parse(source, question, &options)?.into())
            }
            Kind::Chain => {
                let start = (!question.is_empty()).then(|| question.to_owned());
                let options = ChainOptions { start, ..Default::default() };
                Model::Chain(ChainFile::parse(source, &options, budget)?.into())
            }
            Kind::Dice { pool, resets, ending } => {
                let mut rules = Rules::new(pool.parse()?);
                for roll in resets.split(';').filter(|roll| !roll.trim().is_empty()) {
                    rules = rules.reset(parse::roll(roll.trim())?);
                }
                if !source.trim().is_empty() {
                    rules = rules.jump_file(source.parse()?);
                }
                let goal = parse::count(question)?;
                Model::Dice(match ending {
                    Ending::Pass => rules.until_past(goal),
                    Ending::Reach => rules.reach(goal),
                    Ending::Stay => rules.overshoot(Overshoot::Stay).reach(goal),
                    Ending::Bounce => rules.overshoot(Overshoot::Bounce).reach(goal),
                }?)
            }
            Kind::Cards => Model::Cards(Deck::new(parse::count(question)?)?),
        })
    }
}
