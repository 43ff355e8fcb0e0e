//! `labgrade regrade`

use std::path::PathBuf;
use std::process::ExitCode;

use super::grade::Flags;
use crate::catalogue;
use crate::error::{Result, bail};
use crate::grade::{Grading, MachineNeed, remembered_options};
use crate::rubric::RubricReader;

const EXAMPLES: &str = "\
Examples:
  labgrade regrade graded/lab3                 after a change of the rubric, overrides or download
  labgrade regrade graded/lab3 --reveal all    the folder remembers the new flag too

A change of points or overrides needs neither the download nor a compiler.";

/// Grade again, with the arguments and flags that the folder remembers
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The output folder of `grade`
    dir: PathBuf,
    /// Use this rubric from now on
    #[arg(long)]
    rubric: Option<PathBuf>,
    /// Use this download from now on
    #[arg(long, value_name = "PATH")]
    submissions: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut options = args.flags.over(remembered_options(&args.dir)?)?;
    let has_download = args.submissions.is_some() || options.submissions.exists();
    options.submissions = args.submissions.map_or(options.submissions, Into::into);
    match args.rubric {
        Some(rubric) => options.rubric = rubric.into(),
        None if options.rubric.exists() || catalogue::is_built_in(&options.rubric) => {}
        None => {
            bail!(
                "the rubric is no longer at {}. Give it with --rubric.",
                options.rubric.display()
            );
        }
    }
    let rubric = catalogue::load(&options.rubric, RubricReader::Ta)?;
    let grading = match has_download {
        true => Grading::of_download(rubric, options, &args.dir)?,
        false => Grading::of_records(rubric, options, &args.dir)?,
    };
    args.flags
        .carry_out(&grading, MachineNeed::OnlyToExamine, &args.dir)
}
