//! The arguments that name a model: its file, its question and its settings.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use exact_explorer::parse::{self, Settings};
use exact_explorer::{
    Budget, ChainFile, ChainOptions, Error, Input, PrismModel, PrismOptions, Program,
    ProgramOptions, Siblings,
};

use super::files::{self, Source};
use super::{Failure, Result};

const MAX_MODEL_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    Prism,
    Table,
}

#[derive(Args, Default)]
pub struct ModelOptions {
    /// A simulation (.py), a PRISM model (.prism, .pm, .nm), or a chain as a list of moves or a matrix (.csv, .tsv, .txt, or - for standard input)
    file: PathBuf,
    /// For a simulation, the Python expression to find the mean or the outcomes of [default: run it as a script]. For a PRISM model, a property or a file of them
    #[arg(value_name = "QUESTION", allow_negative_numbers = true)]
    expression: Option<String>,
    /// Give a global or a constant a value, or a range with a row for each: p=0.4, n=1..20 (repeatable)
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<String>,
    /// Give the answers as formulas in this probability
    #[arg(long, value_name = "NAME")]
    pub symbol: Option<String>,
    /// For a script, the next item of sys.argv (repeatable)
    #[arg(long = "arg", value_name = "TEXT", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// For a script, show ? for each printed number that has no exact mean
    #[arg(long, conflicts_with = "expression")]
    partial: bool,
    /// Keep every variable in the state, to check the analyses
    #[arg(long, hide = true)]
    plain: bool,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Chain")]
pub struct ChainFlags {
    /// Where play begins [default: the first state]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    start: Option<String>,
    /// A state in which play ends (repeatable)
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    target: Vec<String>,
    /// Add each state's share of the time in the long run
    #[arg(long)]
    pub long_run: bool,
    /// Add each state's probability after K steps
    #[arg(long, value_name = "K", value_parser = parse::count, allow_negative_numbers = true)]
    pub after: Option<u64>,
    /// Take each state's probabilities as relative weights
    #[arg(long)]
    normalize: bool,
}

impl ChainFlags {
    pub fn check(&self, is_chain: bool) -> Result<()> {
        if is_chain || *self == Self::default() {
            return Ok(());
        }
        Err(Failure::Refused(
            "--start, --target, --long-run, --after and --normalize are for chain files".to_owned(),
        ))
    }
}

impl ModelOptions {
    pub fn new(file: PathBuf, expression: Option<String>, settings: Vec<String>) -> Self {
        Self { file, expression, settings, ..Self::default() }
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.file)
    }

    pub fn language(&self) -> Result<Language> {
        let name = files::name(&self.file);
        match &*self.file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "py" => Ok(Language::Python),
            "prism" | "pm" | "nm" | "sm" if !self.arguments.is_empty() || self.partial => {
                Err(Failure::Refused("--arg and --partial are for Python scripts".to_owned()))
            }
            "prism" | "pm" | "nm" | "sm" => Ok(Language::Prism),
            _ if self.expression.is_some()
                || !self.settings.is_empty()
                || !self.arguments.is_empty()
                || self.partial =>
            {
                Err(Failure::Refused(format!(
                    "{name} is taken for a chain, which has no question and nothing to set: a simulation's name ends in .py, and a PRISM model's in .prism, .pm or .nm"
                )))
            }
            _ => Ok(Language::Table),
        }
    }

    pub fn is_range(&self) -> Result<bool> {
        Ok(Settings::parse(&self.settings)?.is_range())
    }

    /// The number of values in its range, up to `most`.
    pub fn variants(&self, most: u64) -> Result<u64> {
        Ok(Settings::parse(&self.settings)?.each().take(most as usize).count() as u64)
    }

    /// Its question may name a file too.
    pub fn files(&self) -> Vec<PathBuf> {
        [self.file.clone()].into_iter().chain(self.expression.iter().map(PathBuf::from)).collect()
    }

    pub fn read(&self) -> Result<String> {
        Ok(parse::decode(&self.source().read_up_to(MAX_MODEL_BYTES)?).into_owned())
    }

    pub fn chain(&self, text: String, flags: ChainFlags, budget: &Budget) -> Result<ChainFile> {
        let ChainFlags { start, target: targets, normalize, .. } = flags;
        let options = ChainOptions { start, targets, normalize, symbol: self.symbol.clone() };
        ChainFile::parse(&text, &options, budget).map_err(|cause| self.source().blame(cause))
    }

    fn siblings(&self) -> Siblings {
        let script = self.file.clone();
        Siblings::new(move |module| {
            let path = Some(script.with_file_name(format!("{module}.py")))
                .filter(|path| path.is_file())?;
            let text = Source::new(&path).interpret(|text| Ok(text.to_owned()));
            Some(text.map_err(|failure| Error::Invalid {
                text: module.to_owned(),
                what: "a module",
                advice: failure.to_string(),
            }))
        })
    }

    /// Does `work` for each value of a range.
    pub fn each_program<T>(
        &self,
        text: &str,
        mut work: impl FnMut(&Program) -> exact_explorer::Result<T>,
    ) -> Result<Vec<T>> {
        let lines = std::iter::from_fn(|| io::stdin().lines().next()?.ok());
        let mut options = ProgramOptions {
            name: files::name(&self.file),
            symbol: self.symbol.clone(),
            input: Input::new(lines),
            arguments: self.arguments.clone(),
            siblings: self.siblings(),
            partial: self.partial,
            plain: self.plain,
            settings: Vec::new(),
        };
        self.each_setting(|settings| {
            options.settings = settings;
            work(&match &self.expression {
                Some(question) => Program::parse(text, question, &options),
                None => Program::script(text, &options),
            }?)
        })
    }

    /// Likewise.
    pub fn each_prism_model<T>(
        &self,
        text: &str,
        mut work: impl FnMut(&PrismModel) -> exact_explorer::Result<T>,
    ) -> Result<Vec<T>> {
        let (properties_name, properties) = self.properties()?;
        let mut options = PrismOptions {
            name: files::name(&self.file),
            properties_name,
            symbol: self.symbol.clone(),
            settings: Vec::new(),
        };
        self.each_setting(|settings| {
            options.settings = settings;
            work(&PrismModel::parse(text, &properties, &options)?)
        })
    }

    /// What to call them, and their text.
    fn properties(&self) -> Result<(String, String)> {
        let Some(question) = &self.expression else {
            return Err(Failure::Refused("a PRISM model needs a question: a property such as 'P=? [F s=5]', or a file of properties".to_owned()));
        };
        let path = Path::new(question);
        let is_named_so = path.extension().is_some_and(|ending| {
            ["props", "prop", "pctl", "csl"].iter().any(|known| ending == *known)
        });
        if is_named_so || path.is_file() || question == "-" {
            return Ok((
                files::name(path),
                Source::new(path).interpret(|text| Ok(text.to_owned()))?,
            ));
        }
        Ok(("the question".to_owned(), question.clone()))
    }

    fn each_setting<T>(
        &self,
        mut work: impl FnMut(Vec<(String, String)>) -> exact_explorer::Result<T>,
    ) -> Result<Vec<T>> {
        let settings = Settings::parse(&self.settings)?;
        let one = |values: Vec<(String, String)>| {
            work(values.clone()).map_err(|mut error| {
                if let (Error::InSource(diagnostic), true) = (&mut error, settings.is_range()) {
                    let values: Vec<_> =
                        values.iter().map(|(name, value)| format!("{name}={value}")).collect();
                    diagnostic.notes.push(format!("this is for {}", values.join(", ")));
                }
                Failure::from(error)
            })
        };
        settings.each().map(one).collect()
    }
}
