//! What the commands that run a class's programs share: containment, cores and a progress bar.

use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::{Error, Result};
use crate::model::Shard;
use crate::rubric::Rubric;
use crate::run::Runner;
use crate::run::sandbox::{self, Containment};
use crate::run::store::Store;

#[derive(clap::Args)]
pub struct Machine {
    /// How many programs to run at once [default: the cores available]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Run with limits only. Every submission can then read and change all that you can
    #[arg(long)]
    no_containment: bool,
}

impl Machine {
    /// `secrets` are the folders that no submission may read.
    pub fn prepare(&self, secrets: &[&Path]) -> Result<Containment> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, usize::from))
            .build_global();
        pool.map_err(|error| Error::grader(format!("cannot start that many jobs: {error}")))?;
        if self.no_containment {
            return Ok(Containment::LimitsOnly);
        }
        let containment = Containment::probe().map_err(|why| {
            Error::grader(format!(
                "submissions cannot be contained here, so nobody was marked: {why}\nTo run them with limits only, \
                 with access to all your files, pass --no-containment."
            ))
        })?;
        let temporary = std::env::temp_dir();
        match secrets
            .iter()
            .copied()
            .chain([temporary.as_path()])
            .find(|path| sandbox::exposes(path))
        {
            Some(path) => Err(Error::input(format!(
                "{} is in a system folder, which submissions can read. Move it elsewhere, such as your home folder.",
                path.display()
            ))),
            None => Ok(containment),
        }
    }
}

/// What a run's results have to say about its containment.
pub fn warnings(containment: Containment) -> Vec<String> {
    let uncontained = "Submissions ran with limits only: any of them could have read the tests, or changed your files.";
    Vec::from_iter((containment == Containment::LimitsOnly).then(|| uncontained.to_owned()))
}

/// For running the user's own programs: contained where that is possible, and nothing is stored.
pub fn own_runner(rubric: &Rubric) -> Result<Runner> {
    Runner::new(
        rubric,
        Containment::probe().unwrap_or(Containment::LimitsOnly),
        Store::default(),
    )
}

/// Shown only on a terminal.
pub fn progress(steps: usize, verb: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:32}] {pos}/{len}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(steps as u64)
        .with_style(style.progress_chars("=> "))
        .with_message(verb)
        .with_finish(ProgressFinish::AndClear)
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
