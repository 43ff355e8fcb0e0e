//! What the commands that run a class's programs share: containment and cores.

use crate::build::Cache;
use crate::error::{Error, Result};
use crate::model::Shard;
use crate::rubric::Rubric;
use crate::run::Runner;
use crate::sandbox::Containment;

#[derive(clap::Args)]
pub struct Machine {
    /// How many programs to run at once [default: the cores available]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Run with limits only. Every submission can then read and change all that you can
    #[arg(long)]
    pub no_containment: bool,
}

impl Machine {
    pub fn start_jobs(&self) -> Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, usize::from))
            .build_global()
            .map_err(|error| Error::grader(format!("cannot start that many jobs: {error}")))
    }
}

/// For the user's own programs, which are contained where that is possible.
pub fn own_containment() -> Containment {
    Containment::probe().unwrap_or(Containment::LimitsOnly)
}

/// For running the user's own programs. Nothing is stored.
pub fn own_runner(rubric: &Rubric) -> Result<Runner> {
    Runner::new(rubric, own_containment(), Cache::default())
}

pub fn parse_shard(text: &str) -> Result<Shard, String> {
    let shard = text.split_once('/').and_then(|(part, of)| {
        Some(Shard {
            part: part.parse().ok()?,
            of: of.parse().ok()?,
        })
    });
    shard
        .filter(|shard| (1..=shard.of).contains(&shard.part))
        .ok_or("write K/N, with K from 1 to N, as in 2/8".to_owned())
}
