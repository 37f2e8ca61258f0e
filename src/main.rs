//! The `exact` command.

mod cli;

use std::io::{self, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    let invocation = cli::Invocation::from_environment();
    let error_code = invocation.error_code();
    ExitCode::from(match invocation.run() {
        Ok(code) => code,
        Err(cli::Failure::Usage(error)) => {
            // Nowhere is left to report a failure to write to standard error.
            let _ = error.print();
            error_code
        }
        Err(cli::Failure::Interrupted) => 130,
        Err(failure) => {
            let _ = writeln!(io::stderr(), "error: {failure}");
            error_code
        }
    })
}
