//! `labgrade similar`

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::print;
use crate::error::Result;
use crate::similar::model::Names;
use crate::similar::request::SimilarRequest;

const EXAMPLES: &str = "\
Examples:
  labgrade similar graded/risk
  labgrade similar submissions.zip --starter handout --earlier 2024.zip --out similar";

/// Find work that may have been copied. No mark changes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An output folder, or a folder or an archive of submissions
    source: PathBuf,
    /// Where the pages go [default: similar, inside SOURCE if that is an output folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Code that was handed out, which does not count: a file, a folder or an archive. May repeat
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// An earlier class, like SOURCE, to compare with this one. May repeat
    #[arg(long, value_name = "PATH")]
    earlier: Vec<PathBuf>,
    /// The lab, for its provided files and its file names [default: an output folder's own]
    #[arg(long)]
    rubric: Option<PathBuf>,
    /// The class list, for students' names in a download
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// The teams in a download, with columns id and team. Teammates are not compared
    #[arg(long, value_name = "CSV")]
    teams: Option<PathBuf>,
    /// Leave names out of the pairs' pages. The list in index.html keeps them
    #[arg(long)]
    hide_names: bool,
    /// The most pairs that get a page
    #[arg(long, value_name = "N", default_value_t = 200)]
    pages: usize,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let request = SimilarRequest {
        source: args.source,
        out: args.out,
        starters: args.starter,
        earlier: args.earlier,
        rubric: args.rubric,
        roster: args.roster,
        teams: args.teams,
        names: if args.hide_names {
            Names::Hidden
        } else {
            Names::Shown
        },
        most_pages: args.pages,
    };
    print(request.run()?)
}
