//! `labgrade join`

use std::path::PathBuf;
use std::process::ExitCode;

use super::tell;
use crate::error::Result;
use crate::grade;

/// Bring in what other markers did on their copies of an output folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  labgrade join graded from-mei/graded from-raj/graded")]
pub struct Args {
    /// The output folder to add to
    dir: PathBuf,
    /// The copies, which stay as they are
    #[arg(required = true, value_name = "COPY")]
    copies: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (graded, added) = grade::join(&args.dir, &args.copies)?;
    let status = super::grade::announce(&graded)?;
    let dir = args.dir.display();
    tell(format_args!("\nNew entries in {dir}: {added}."));
    if graded.results.disputes().next().is_some() {
        tell(format_args!(
            "Some disagree. Choose between them in `labgrade review {dir}`."
        ));
    }
    Ok(status)
}
