//! `labgrade export`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::tell;
use crate::error::{IoContext, Result, bail};
use crate::files::lies_in;
use crate::grade::{self, Current};
use crate::model::{NoticeKind, Shard};
use crate::report::gradebook::{self, Export, ExportRequest, Lms};
use crate::store::{ReportPaths, write_export};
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
    /// Fill in a copy of the gradebook that you downloaded. Other assignments are left out of it
    #[arg(long, value_name = "CSV")]
    into: Option<PathBuf>,
    /// The assignment's column in the gradebook [default: the rubric's title]
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// Also write the students' reports as a zip, for Canvas or Moodle to hand out
    #[arg(long, value_name = "ZIP")]
    feedback: Option<PathBuf>,
    /// Convert the marks to what the gradebook's column is out of
    #[arg(long, requires = "into")]
    scale: bool,
    /// Also export the marks that hang on this kind of notice. May repeat
    #[arg(
        long,
        value_enum,
        value_name = "KIND",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    accept: Vec<NoticeKind>,
    /// Export even if so many fail alike that the lab may be at fault
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    for path in args.feedback.iter().chain([&args.out]) {
        grade::ensure_not_an_input(path, &args.dir)?;
    }
    if args
        .feedback
        .as_ref()
        .is_some_and(|path| lies_in(path, &args.out))
    {
        bail!("--out and --feedback are the same file; give each its own");
    }
    grade::follow_rubric(&args.dir)?;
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
    for (student, notice) in results.disputes() {
        tell(escape(format!(
            "No mark for {}. {}",
            student.id, notice.text
        )));
    }
    let request = ExportRequest {
        results: &results,
        lms: args.to,
        accepted: &args.accept,
    };
    let column = args.column.as_deref();
    let marks = match &args.into {
        Some(path) => gradebook::fill(&request, &Table::read(path)?, column, args.scale)?,
        None => gradebook::fresh(&request, column.unwrap_or(&results.title))?,
    };
    if let Some(path) = &args.feedback {
        let report = |id: &str| {
            let own_text = args.dir.join(ReportPaths::of(id).student_text);
            std::fs::read(&own_text).reading(&own_text)
        };
        save(
            &args.dir,
            path,
            &gradebook::feedback(&request, report)?,
            "report",
        )?;
    }
    save(&args.dir, &args.out, &marks, "mark")?;
    Ok(ExitCode::SUCCESS)
}

fn save(folder: &Path, path: &Path, export: &Export, noun: &str) -> Result<()> {
    write_export(folder, path, &export.bytes)?;
    tell(format_args!(
        "Wrote {} to {}.",
        plural(export.count, noun),
        path.display()
    ));
    export.warnings.iter().for_each(tell);
    Ok(())
}
