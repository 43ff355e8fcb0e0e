//! `labgrade merge`

use std::path::PathBuf;
use std::process::ExitCode;

use crate::error::Result;
use crate::grade;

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
        .any(|folder| crate::games::tournament::is_in(folder))
    {
        return super::tournament::announce(&crate::games::tournament::merge(
            &args.shards,
            &args.out,
        )?);
    }
    super::grade::announce(&grade::merge(&args.shards, &args.out)?)
}
