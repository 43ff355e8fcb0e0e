//! `labgrade term`

use std::path::PathBuf;
use std::process::ExitCode;

use super::print;
use crate::error::Result;

const EXAMPLES: &str = "\
Example:
  labgrade term term.toml --out totals

  # term.toml
  roster = \"roster.csv\"
  slip_days = 3
  drop_lowest = 1

  [[lab]]
  folder = \"graded/lab1\"
  weight = 10";

/// Add up a term's labs, with weights, excusals and slip days
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The TOML file that lists the labs' output folders
    term: PathBuf,
    /// Where totals.csv and the page go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace the slip days that a file of another name has given
    #[arg(long)]
    take_over: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    print(crate::term::run(&args.term, &args.out, args.take_over)?)
}
