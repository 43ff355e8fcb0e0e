//! `labgrade join`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{status, tell};
use crate::error::Result;
use crate::grade::{self, Graded};
use crate::report;
use crate::text::escape;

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
    let Graded { results, earlier } = &graded;
    tell(report::changes(&earlier.clone().unwrap_or_default(), results).trim_end());
    for (student, notice) in results.disputes() {
        tell(escape(format!(
            "No mark for {}. {}",
            student.id, notice.text
        )));
    }
    let dir = args.dir.display();
    tell(format_args!("New entries in {dir}: {added}."));
    if results.disputes().next().is_some() {
        tell(format_args!(
            "Some disagree. Choose between them in `labgrade review {dir}`."
        ));
    }
    status(results.all_have_marks())
}
