//! `labgrade export`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::tell;
use crate::error::{IoContext, Result, bail};
use crate::files::lies_in;
use crate::grade::{self, Current};
use crate::model::{NoticeKind, Results, Shard};
use crate::report;
use crate::report::gradebook::{self, Export, ExportRequest, Lms};
use crate::store::{OutputFolder, ReportPaths, note_sent, write_export};
use crate::table::Table;
use crate::text::{escape, plural};

const EXAMPLES: &str = "\
Examples:
  labgrade export graded --to canvas --out marks.csv --feedback feedback.zip
  labgrade export graded --to blackboard --into downloaded.csv --out marks.csv
  labgrade export graded --to mail --out messages      it sends nothing";

/// Write the marks as a gradebook that an LMS imports, or the reports as mail
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The output folder of `grade`
    dir: PathBuf,
    /// An LMS; or mail, for a message to each student
    #[arg(long, value_name = "WHERE", ignore_case = true, value_parser = destinations())]
    to: Destination,
    /// The CSV file to write; for mail, a folder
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
    /// For mail: the sender's address [default: left to your mail program]
    #[arg(long, value_name = "ADDRESS")]
    from: Option<String>,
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

#[derive(Clone, Copy)]
enum Destination {
    Gradebook(Lms),
    Mail,
}

const MAIL: &str = "mail";

fn destinations() -> impl TypedValueParser<Value = Destination> {
    let names = Lms::all().iter().map(|it| it.gradebook.key()).chain([MAIL]);
    PossibleValuesParser::new(names)
        .map(|name| Lms::from_str(&name, true).map_or(Destination::Mail, Destination::Gradebook))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let is_mail = matches!(args.to, Destination::Mail);
    if is_mail && (args.into.is_some() || args.column.is_some() || args.feedback.is_some()) {
        bail!("--into, --column and --feedback are for a gradebook. Leave them out for mail.");
    }
    if args
        .from
        .as_ref()
        .is_some_and(|it| !is_mail || !gradebook::is_address(it))
    {
        bail!("--from takes one plain address, such as ta@example.edu, and is for --to mail");
    }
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
    let current = match is_mail || args.feedback.is_some() {
        true => Current::Reports,
        false => Current::Marks,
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
    let has_moved = results.students.iter().any(|it| it.moved.is_some());
    if has_moved {
        tell(report::moved(&results).trim_end());
    }
    let (to, sent) = match args.to {
        Destination::Gradebook(lms) => (lms.gradebook.key(), to_gradebook(&args, &results, lms)?),
        Destination::Mail => (MAIL, to_mail(&args, &results)?),
    };
    let noted = note_sent(
        &args.dir,
        to,
        sent.iter().filter_map(|id| results.student(id)),
    );
    match noted {
        Err(why) => tell(escape(format!(
            "warning: the folder will not remember this export: {why}"
        ))),
        Ok(()) if has_moved => drop(grade::republish(
            &args.dir,
            grade::remembered_state(&args.dir)?,
        )?),
        Ok(()) => {}
    }
    Ok(ExitCode::SUCCESS)
}

/// Gives the ids of those who got a message. One from an earlier export that is now held goes.
fn to_mail(args: &Args, results: &Results) -> Result<Vec<String>> {
    if lies_in(&args.dir, &args.out) {
        bail!("--out holds the marks themselves. Give the messages a folder of their own.");
    }
    let output = OutputFolder::open(
        &args.out,
        &format!("the mail of the lab \"{}\"", results.lab),
    )?;
    let reports = |id: &str| {
        let paths = ReportPaths::of(id);
        let [text, page] = [paths.student_text, paths.student_page].map(|it| args.dir.join(it));
        Ok([
            std::fs::read(&text).reading(&text)?,
            std::fs::read(&page).reading(&page)?,
        ])
    };
    let write = |name: &str, bytes: &[u8]| output.stage(name, bytes);
    let export = gradebook::mail(results, &args.accept, args.from.as_deref(), reports, write)?;
    output.commit()?;
    tell(format_args!(
        "Wrote {} to {}. Nothing was sent.",
        plural(export.count, "message"),
        args.out.display()
    ));
    export.warnings.iter().for_each(tell);
    Ok(export.sent)
}

/// Gives the ids of those whose marks it holds.
fn to_gradebook(args: &Args, results: &Results, lms: Lms) -> Result<Vec<String>> {
    let request = ExportRequest {
        results,
        lms,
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
    Ok(marks.sent)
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
