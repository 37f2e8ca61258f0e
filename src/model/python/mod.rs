//! A simulation in Python, as a chain.
//!
//! The source is compiled to [`code`], which a [`machine`] runs from draw to draw. Between draws it is
//! written out as a [`state`], and [`explore`] merges equal states into a chain with counters.

pub(crate) mod audit;
mod code;
mod compile;
mod draw;
pub(crate) mod explore;
mod heap;
mod instruction;
mod kind;
mod library;
mod liveness;
mod machine;
mod number;
mod outside;
pub(crate) mod problem;
mod state;
mod stop;
mod straight;
mod value;

use std::sync::Arc;

use crate::{Error, Result};
use code::Code;
pub use outside::{Input, Siblings};

const MAX_SOURCE_BYTES: usize = 4 << 20;

/// How to take a simulation.
#[derive(Clone, Debug, Default)]
pub struct ProgramOptions {
    /// What messages call the file.
    pub name: String,
    /// Globals, each with a Python expression that replaces its top-level assignment or defines it.
    pub settings: Vec<(String, String)>,
    /// A global that stands for an unknown probability, so that the answers are formulas in it.
    pub symbol: Option<String>,
    /// What `input()` reads.
    pub input: Input,
    /// For a script, what follows its name in `sys.argv`.
    pub arguments: Vec<String>,
    /// For a script, the files that it may import.
    pub siblings: Siblings,
    /// For a script, leaves out the printed numbers that have no exact mean, in place of refusing it.
    pub partial: bool,
    /// Keeps every variable in the state, and makes none a counter. The answers are the same, where
    /// the states are then few enough.
    pub plain: bool,
}

/// A simulation and a question about it; see [`solve::program`](crate::solve::program()).
///
/// The interpreter is this crate's own, and a program can touch nothing but its [`Input`] and its [`Siblings`].
#[derive(Debug)]
pub struct Program {
    code: Arc<Code>,
    /// The question, and each of its items if it is a tuple.
    labels: Vec<String>,
    pub(crate) options: ProgramOptions,
}

impl Program {
    /// Compiles the `question`, a Python expression, and all of `source` that can affect it.
    ///
    /// # Errors
    /// If either is not Python 3 or is past a limit, or if a setting would have no effect. What is
    /// outside the subset is refused only once play reaches it.
    pub fn parse(source: &str, question: &str, options: &ProgramOptions) -> Result<Self> {
        Self::compile(source, Some(question), options)
    }

    /// Compiles all of `source`, to run as `__main__`. Its results are the numbers that it prints and
    /// that depend on chance.
    ///
    /// # Errors
    /// As for [`parse`](Self::parse).
    pub fn script(source: &str, options: &ProgramOptions) -> Result<Self> {
        Self::compile(source, None, options)
    }

    pub(crate) fn source(&self) -> &str {
        &self.code.sources.0[code::FILE as usize].text
    }

    pub(crate) fn question(&self) -> &str {
        &self.labels[0]
    }

    pub(crate) fn is_script(&self) -> bool {
        self.code.is_script
    }

    fn compile(source: &str, question: Option<&str>, options: &ProgramOptions) -> Result<Self> {
        if source.len().max(question.map_or(0, str::len)) > MAX_SOURCE_BYTES {
            return Err(Error::limit(
                "this program",
                format_args!("{} MiB", MAX_SOURCE_BYTES >> 20),
            ));
        }
        let (code, labels) = compile::compile(source, question, options, false)?;
        Ok(Self { code: Arc::new(code), labels, options: options.clone() })
    }
}
