//! `labgrade handout`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{labs, machine, tell};
use crate::error::Result;
use crate::files::{ensure_unused, write_new_folder};
use crate::handout::Handout;
use crate::rubric::RubricReader;
use crate::text::{escape, plural};

/// Write what students get: the public cases, the provided files, and ways to check their work
#[derive(clap::Args)]
#[command(after_help = "Example:\n  labgrade handout lab3 --out lab3-handout")]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    ensure_unused(&args.out)?;
    let handout = Handout::of(
        &labs::load(&args.rubric, RubricReader::Ta)?,
        machine::own_containment(),
    )?;
    write_new_folder(&args.out, handout.files)?;
    handout.remarks.iter().map(escape).for_each(tell);
    let out = args.out.display();
    tell(format_args!(
        "Wrote {out}, with {}. Students run one of:\n  labgrade check {out} THEIR_FILES\n  sh {out}/check.sh THEIR_FILES",
        plural(handout.cases, "public case")
    ));
    Ok(ExitCode::SUCCESS)
}
