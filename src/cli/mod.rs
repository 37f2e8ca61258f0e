//! The command line. All of clap, and every file and process, is in here.

mod audit;
mod budget;
mod cards;
mod dice;
mod explain;
mod files;
mod game;
mod interrupt;
mod judge;
mod model;
mod output;
mod program;
mod question;
mod solve;
mod terminal;

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Usage(#[from] clap::Error),
    #[error(transparent)]
    Library(#[from] exact_explorer::Error),
    #[error("{file}: {cause}")]
    InFile { file: String, cause: exact_explorer::Error },
    #[error("cannot {action}: {cause}")]
    Io { action: String, cause: io::Error },
    #[error("{0}")]
    Refused(String),
    #[error("interrupted")]
    Interrupted,
}

impl Failure {
    fn io(action: String) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { action, cause }
    }
}

type Result<T, E = Failure> = std::result::Result<T, E>;

/// Games of chance in exact arithmetic
#[derive(Parser)]
#[command(
    name = "exact",
    bin_name = "exact",
    version,
    after_help = "Example:\n  exact dice 3d6 -n 20 --reset 1,1,1"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// The expected length of a dice game, as a fraction beside the f64 value
    Dice(dice::Dice),
    /// The counts of the card game, whole and reduced
    Cards(cards::Cards),
    /// The exact answer of a Python simulation, a PRISM model or a Markov chain
    Solve(solve::Solve),
    /// How wrong floating point is, why, and from which input on
    Audit(Box<audit::Audit>),
    /// A worked derivation or a worksheet, as text, Markdown, LaTeX or HTML
    Explain(Box<explain::Explain>),
    /// A setter's tools: answers, a checker, a validator, tests and a stress test
    Judge(judge::Judge),
    /// A completion script for your shell
    #[command(after_help = "Example:\n  source <(exact completions bash)")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// The arguments of this process.
pub struct Invocation(Vec<OsString>);

impl Invocation {
    pub fn from_environment() -> Self {
        Self(std::env::args_os().collect())
    }

    /// A checker must not exit with 2 for its own errors: that would blame the contestant. A validator follows it.
    pub fn error_code(&self) -> u8 {
        if self.is_tool("check") || self.is_tool("validate") { judge::TESTLIB_FAIL } else { 2 }
    }

    fn is_tool(&self, name: &str) -> bool {
        self.0.get(1..3).is_some_and(|words| words == ["judge", name])
    }

    /// Runs the command, and returns its exit code.
    pub fn run(mut self) -> Result<u8> {
        if self.is_tool("check") {
            // clap has no long options with one dash.
            self.0
                .iter_mut()
                .filter(|word| word.eq_ignore_ascii_case("-appes"))
                .for_each(|word| *word = "--appes".into());
        }
        let command = match Cli::try_parse_from(self.0) {
            Ok(cli) => cli.command,
            Err(error) if error.use_stderr() => return Err(error.into()),
            Err(help) => return terminal::printed(help.print()).map(|()| 0),
        };
        match command {
            Command::Dice(dice) => dice.run(),
            Command::Cards(cards) => cards.run(),
            Command::Solve(solve) => solve.run(),
            Command::Audit(audit) => audit.run(),
            Command::Explain(explain) => explain.run(),
            Command::Judge(judge) => judge.run(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "exact", &mut script);
                terminal::print(&script).map(|()| 0)
            }
        }
    }
}
