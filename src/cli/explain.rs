//! `exact explain`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use exact_explorer::explain::{self, Lesson, Section, Subject};
use exact_explorer::parse::Size;
use exact_explorer::render::{Markup, Screen};
use exact_explorer::solve::Question;

use super::budget::BudgetOptions;
use super::files::Source;
use super::game::GameOptions;
use super::model::{ChainFlags, Language, ModelOptions};
use super::{Failure, Result, files, output, terminal};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Latex,
    Html,
}

impl Format {
    fn markup(self, colour: bool) -> Markup {
        match self {
            Self::Text => Markup::Text(Screen { colour, shorten: false }),
            Self::Markdown => Markup::Markdown,
            Self::Latex => Markup::Latex,
            Self::Html => Markup::Html,
        }
    }

    fn of(path: &Path) -> Result<Self> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "txt" => Ok(Self::Text),
            "md" | "markdown" => Ok(Self::Markdown),
            "tex" => Ok(Self::Latex),
            "html" | "htm" => Ok(Self::Html),
            _ if output::is_stream(path) => Ok(Self::Text),
            _ => Err(Failure::Refused(format!(
                "cannot tell the format of {}: end it in .txt, .md, .tex or .html, or add --format",
                files::name(path)
            ))),
        }
    }
}

/// A range may have so many values: one for each student of a large class.
const MAX_VARIANTS: u64 = 200;

#[derive(Args)]
#[command(
    subcommand_negates_reqs = true,
    mut_args = |arg| if ["max_states", "max_seconds", "max_memory", "jobs"].contains(&arg.get_id().as_str()) { arg.global(true) } else { arg },
    after_help = "\
Examples:
  exact explain craps.py 'play()' -o craps.html
  exact explain weather.csv --after 3 -o weather.tex
  exact explain ruin.py 'play(m, 5, 0.4)' --set m=1..4 --worksheet -o sheet.html --key key.html
  exact explain dice 3d6 -n 20 --reset 1,1,1 -o handout.html"
)]
pub struct Explain {
    #[command(subcommand)]
    game: Option<BuiltIn>,
    #[command(flatten)]
    model: Option<ModelOptions>,
    #[command(flatten)]
    chain: ChainFlags,
    #[command(flatten)]
    form: FormOptions,
    #[command(flatten)]
    budget: BudgetOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct FormOptions {
    /// The form of the document [default: text, or by the extension of FILE]
    #[arg(long, global = true)]
    format: Option<Format>,
    /// Write to FILE, whole or not at all; - is standard output
    #[arg(short, long, value_name = "FILE", global = true)]
    output: Option<PathBuf>,
    /// A title of your own
    #[arg(long, value_name = "TEXT", global = true, allow_hyphen_values = true)]
    title: Option<String>,
    /// Only these parts: rules, diagram, equations, solution, choices, check, matrices, formula, distribution, floats
    #[arg(long, value_name = "NAME,...", global = true, value_delimiter = ',')]
    sections: Vec<Section>,
    /// Set the derivation as questions, with room to work and no answers
    #[arg(long, global = true)]
    worksheet: bool,
    /// Write the worksheet's answers to FILE
    #[arg(long, value_name = "FILE", global = true)]
    key: Option<PathBuf>,
}

#[derive(Subcommand)]
enum BuiltIn {
    /// How the expected length of a dice game is found
    #[command(after_help = "Example:\n  exact explain dice 3d2 -n 4 --reset 1,1,1")]
    Dice(Box<GameOptions>),
    /// How the deals of the card game are counted
    #[command(after_help = "Example:\n  exact explain cards 60 -o cards.tex")]
    Cards {
        /// An even number of cards, or a range such as 6..12 with a variant for each
        #[arg(allow_negative_numbers = true)]
        n: Size,
    },
}

impl FormOptions {
    /// That of the main document, and that of the key. A key's own extension comes first.
    fn formats(&self) -> Result<[Format; 2]> {
        let main = match (self.format, &self.output) {
            (Some(format), _) => format,
            (None, Some(path)) => Format::of(path)?,
            (None, None) => Format::Text,
        };
        let key = self.key.as_deref().filter(|key| !output::is_stream(key)).map(Format::of);
        Ok([main, key.map_or(Ok(main), |own| own.or_else(|error| self.format.ok_or(error)))?])
    }

    fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        for path in self.output.iter().chain(&self.key) {
            output::refuse_to_overwrite(path, inputs.iter().map(|input| Source::new(input)))?;
        }
        match &self.key {
            Some(_) if !self.worksheet => Err(Failure::Refused(
                "a key has the answers of a worksheet: add --worksheet".to_owned(),
            )),
            Some(key) if output::is_same(key, self.output.as_deref().unwrap_or(Path::new("-"))) => {
                Err(Failure::Refused(
                    "the key would go where the worksheet does: give it a file of its own"
                        .to_owned(),
                ))
            }
            _ => Ok(()),
        }
    }

    fn write(&self, lesson: &Lesson) -> Result<()> {
        let [format, key_format] = self.formats()?;
        let colour = self.output.is_none() && terminal::screen().colour;
        if let Some(path) = &self.key {
            output::write(path, &lesson.key.render(key_format.markup(false)))?;
        }
        let text = if self.worksheet { &lesson.worksheet } else { &lesson.handout }
            .render(format.markup(colour));
        self.output
            .as_ref()
            .map_or_else(|| terminal::print(&text), |path| output::write(path, &text))
    }
}

fn check_variants(count: u64) -> Result<()> {
    if count <= MAX_VARIANTS {
        return Ok(());
    }
    Err(Failure::Refused(format!(
        "a range has a variant for each value, and this one is past the limit of {MAX_VARIANTS}"
    )))
}

impl Explain {
    pub fn run(self) -> Result<u8> {
        let options = explain::Options {
            title: self.form.title.clone(),
            sections: self.form.sections.clone(),
        };
        let inputs = match (&self.game, &self.model) {
            (Some(BuiltIn::Dice(dice)), None) => dice.files().to_vec(),
            (Some(BuiltIn::Cards { .. }), None) => Vec::new(),
            (None, Some(model)) => model.files(),
            _ => {
                return Err(Failure::Refused(
                    "name one subject: a model's file, `dice` or `cards`".to_owned(),
                ));
            }
        };
        let language = self.model.as_ref().map(ModelOptions::language).transpose()?;
        self.chain.check(language == Some(Language::Table))?;
        self.form.formats().and_then(|_| self.form.check(&inputs))?;
        let text = self.model.as_ref().map(ModelOptions::read).transpose()?.unwrap_or_default();
        let lessons = self.budget.spend("", |budget| {
            let lesson = |subject: Subject| explain::lesson(subject, &options, budget);
            match (self.game, &self.model) {
                (Some(BuiltIn::Dice(dice)), _) => {
                    let games = dice.games(0)?;
                    check_variants(games.count())?;
                    games.games().map(|game| Ok(lesson(Subject::Dice(&game))?)).collect()
                }
                (Some(BuiltIn::Cards { n }), _) => {
                    let decks = super::cards::decks(n)?;
                    check_variants(decks.decks().len() as u64)?;
                    decks.decks().map(|deck| Ok(lesson(Subject::Cards(deck))?)).collect()
                }
                (None, model) => {
                    let model = model.as_ref().expect("there is a subject");
                    check_variants(model.variants(MAX_VARIANTS + 1)?)?;
                    let question = Question {
                        long_run: self.chain.long_run,
                        after: self.chain.after,
                        ..Question::default()
                    };
                    match model.language()? {
                        Language::Python => {
                            model.each_program(&text, |program| lesson(Subject::Program(program)))
                        }
                        Language::Prism => {
                            model.each_prism_model(&text, |prism| lesson(Subject::Prism(prism)))
                        }
                        Language::Table => Ok(vec![lesson(Subject::Chain(
                            &model.chain(text, self.chain, budget)?,
                            &question,
                        ))?]),
                    }
                }
            }
        })?;
        Lesson::variants(lessons).iter().try_for_each(|lesson| self.form.write(lesson))?;
        Ok(0)
    }
}
