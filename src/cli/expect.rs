//! `labgrade expect`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{labs, machine, print_raw};
use crate::cases::ReferencePrograms;
use crate::error::{Error, Result};
use crate::model::Input;
use crate::rubric::RubricReader;
use crate::text;

/// Print the reference's output for one input file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  labgrade expect risk risk1.txt\n  \
        labgrade expect lab3/rubric.toml big.in -- --verbose")]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// The input, whatever the lab calls it
    input: PathBuf,
    /// Arguments for the reference
    #[arg(last = true)]
    args: Vec<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load(&args.rubric, RubricReader::Ta)?;
    rubric.ensure_has_cases("`expect`")?;
    let bytes = text::cleaned(text::read_bytes(&args.input, 64)?);
    let input = Input {
        args: args.args,
        ..Input::with_main(rubric.run.input.as_deref(), bytes)
    };
    let runner = machine::own_runner(&rubric)?;
    let references = ReferencePrograms::new(&rubric, &runner)?;
    let answer = references.answer(&references.cleaned(input, &args.input)?, &args.input)?;
    let no_reference = || {
        Error::input(format!(
            "{} has no `reference` that turns an input into an output",
            rubric.path.display()
        ))
    };
    print_raw(&answer.ok_or_else(no_reference)?.stdout)
}
