//! What a command gives back: its result on standard output, and its exit status.

use std::io::Write;
use std::process::ExitCode;

use crate::error::{Error, Result};
use crate::rubric::Rubric;

pub fn schema() -> String {
    format!("{:#}\n", Rubric::json_schema().as_value())
}

/// A command's result, in colour where the terminal takes it.
pub fn print(text: impl AsRef<str>) -> Result<ExitCode> {
    printed(anstream::stdout().write_all(text.as_ref().as_bytes()))
}

pub fn print_raw(bytes: &[u8]) -> Result<ExitCode> {
    let mut stdout = std::io::stdout();
    printed(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

fn printed(result: std::io::Result<()>) -> Result<ExitCode> {
    match result {
        // A reader such as `head` has what it wanted.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::grader(format!("cannot print: {error}")))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

pub fn status(succeeded: bool) -> Result<ExitCode> {
    Ok(if succeeded {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
