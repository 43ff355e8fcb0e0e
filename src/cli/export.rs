//! `labgrade export`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::tell;
use crate::error::{IoContext, Result, bail};
use crate::files::write_file;
use crate::grade::{self, Current};
use crate::model::Shard;
use crate::report::gradebook::{self, Export, Lms};
use crate::store::ReportPaths;
use crate::table::Table;
use crate::text::{escape, plural};

const EXAMPLES: &str = "\
Examples:
  labgrade export graded --to canvas --out marks.csv --feedback feedback.zip
  labgrade export graded --to blackboard --into downloaded.csv --out marks.csv";

/// Write the marks as a gradebook that an LMS imports
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The output folder of `grade`
    dir: PathBuf,
    #[arg(long, value_enum, value_name = "LMS", ignore_case = true)]
    to: Lms,
    /// The CSV file to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Fill in a copy of the gradebook that you downloaded, leaving its other cells as they are
    #[arg(long, value_name = "CSV")]
    into: Option<PathBuf>,
    /// The assignment's column in the gradebook [default: the rubric's title]
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// Also write the students' reports as a zip, for Canvas or Moodle to hand out
    #[arg(long, value_name = "ZIP")]
    feedback: Option<PathBuf>,
    /// Export even if so many fail alike that the lab may be at fault
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let current = match args.feedback {
        Some(_) => Current::Reports,
        None => Current::Marks,
    };
    let results = grade::refresh(&args.dir, current)?;
    if let Some(Shard { part, of }) = results.shard.filter(|shard| shard.of > 1) {
        let dir = args.dir.display();
        bail!("{dir} is only shard {part}/{of} of the class. Join them with `labgrade merge`.");
    }
    if let Some(doubt) = grade::doubt_about_lab(&results.students).filter(|_| !args.force) {
        bail!("{doubt} If the marks are right, add --force.");
    }
    for warning in &results.warnings {
        tell(format_args!("warning: {}", escape(warning)));
    }
    let column = args.column.as_deref();
    let marks = match &args.into {
        Some(path) => gradebook::fill(&results, args.to, &Table::read(path)?, column)?,
        None => gradebook::fresh(&results, args.to, column.unwrap_or(&results.title))?,
    };
    if let Some(path) = &args.feedback {
        let report = |id: &str| {
            let own_text = args.dir.join(ReportPaths::of(id).student_text);
            std::fs::read(&own_text).reading(&own_text)
        };
        save(
            path,
            &gradebook::feedback(&results, args.to, report)?,
            "report",
        )?;
    }
    save(&args.out, &marks, "mark")?;
    Ok(ExitCode::SUCCESS)
}

fn save(path: &Path, export: &Export, noun: &str) -> Result<()> {
    write_file(path, &export.bytes)?;
    tell(format_args!(
        "Wrote {} to {}.",
        plural(export.count, noun),
        path.display()
    ));
    export.warnings.iter().for_each(tell);
    Ok(())
}
