//! `labgrade settle`

use std::path::PathBuf;
use std::process::ExitCode;

use super::review::Marker;
use super::{status, tell};
use crate::error::Result;
use crate::grade::{self, Current};
use crate::model::NoticeKind;
use crate::text::{escape, plural, some_of};
use crate::{privacy, review};

const EXAMPLES: &str = "\
Examples:
  labgrade settle graded/lab3 draft ann    let one mark stand
  labgrade settle graded/lab3 format       and all that hang on this kind of notice";

/// Let marks stand that hang on a notice, so that `export` writes them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The output folder of `grade`
    dir: PathBuf,
    #[arg(value_enum)]
    kind: NoticeKind,
    /// Their ids [default: all who have such a notice]
    #[arg(value_name = "STUDENT")]
    students: Vec<String>,
    #[command(flatten)]
    marker: Marker,
}

pub fn run(args: Args) -> Result<ExitCode> {
    grade::refresh(&args.dir, Current::Marks)?;
    privacy::make_as_for(&args.dir);
    let ids = review::settle(&args.dir, &args.marker.name()?, args.kind, &args.students)?;
    tell(match ids.len() {
        0 => format!("Nobody has an open notice of the kind {}.", args.kind),
        count => format!(
            "Settled {} for {}: {}.",
            args.kind,
            plural(count, "student"),
            some_of(ids.iter().map(escape), 20)
        ),
    });
    grade::refresh(&args.dir, Current::Marks)?;
    status(true)
}
