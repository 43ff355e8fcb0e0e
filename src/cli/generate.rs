//! `labgrade gen`

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::process::ExitCode;

use super::{labs, machine, tell};
use crate::error::Result;
use crate::folder::ensure_unused;
use crate::rubric::Reader;
use crate::suite::{self, Staff};
use crate::text::plural;

/// Write hidden tests, with their expected output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  labgrade gen risk --out hidden --seed 7")]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The same seed gives the same tests [default: a fresh one, which is recorded in the folder]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load(&args.rubric, Reader::Ta)?;
    rubric.ensure_has_cases("`gen`")?;
    ensure_unused(&args.out)?;
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let runner = machine::own_runner(&rubric)?;
    let frozen = suite::freeze(&Staff::new(&rubric, &runner)?, seed, &args.out)?;
    frozen.remarks.iter().for_each(tell);
    tell(format_args!(
        "Wrote {} to {}, from seed {seed}.",
        plural(frozen.cases, "case"),
        args.out.display()
    ));
    Ok(ExitCode::SUCCESS)
}

pub fn fresh_seed() -> u64 {
    // The standard library keys its hashers from the system's randomness. 53 bits survive any JSON reader.
    RandomState::new().hash_one(()) >> 11
}
