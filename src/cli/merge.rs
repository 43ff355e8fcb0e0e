//! `labgrade merge`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{print, status};
use crate::error::Result;
use crate::folder::read_results;
use crate::{grade, report};

/// Join the shards of a run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  labgrade merge shard-1 shard-2 shard-3 --out graded")]
pub struct Args {
    /// The output folder of each shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where the joined marks and reports go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args
        .shards
        .iter()
        .any(|folder| grade::tournament::is_in(folder))
    {
        return super::tournament::announce(&grade::tournament::merge(&args.shards, &args.out)?);
    }
    let earlier = read_results(&args.out).ok();
    let results = grade::merge(&args.shards, &args.out)?;
    print(report::summary(&results, earlier.as_ref()))?;
    status(results.all_have_marks())
}
