//! `exact judge validate`.

use std::path::PathBuf;

use clap::Args;
use exact_explorer::judge;

use super::{KATTIS_ACCEPTED, KATTIS_REJECTED, ProblemName, TESTLIB_FAIL, TestlibOptions};
use crate::cli::files::Source;
use crate::cli::{Result, terminal};

/// Far more than any valid input, so that a longer file fails on its own merits.
const MAX_BYTES: usize = 1 << 20;

#[derive(Args)]
#[command(after_help = "\
Exits with 0 if valid and 3 if not; with --kattis, 42 and 43.

Example:
  exact judge validate dice 1.in")]
pub struct Validate {
    /// The problem
    problem: ProblemName,
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Act as a Kattis input validator: read standard input, and ignore ARGS
    #[arg(long, value_name = "ARGS", num_args = 0.., allow_hyphen_values = true)]
    kattis: Option<Vec<String>>,
    #[command(flatten)]
    testlib: TestlibOptions,
}

impl Validate {
    pub fn run(self) -> Result<u8> {
        let (valid, invalid) = if self.kattis.is_some() {
            (KATTIS_ACCEPTED, KATTIS_REJECTED)
        } else {
            (0, TESTLIB_FAIL)
        };
        Ok(
            match judge::validate(
                self.problem.into(),
                &Source::new(&self.file).read_past(MAX_BYTES)?,
            ) {
                Ok(()) => valid,
                Err(error) => {
                    terminal::remark(format_args!("FAIL {error}"));
                    invalid
                }
            },
        )
    }
}
