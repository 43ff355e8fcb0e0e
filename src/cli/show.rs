//! `labgrade show`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::print;
use crate::error::{Error, Result, nearest};
use crate::model::{Results, StudentResult};
use crate::report::ReportView;
use crate::store::ReportPaths;
use crate::{grade, text};

/// Print one student's full report, hidden cases included
#[derive(clap::Args)]
#[command(after_help = "Example:\n  labgrade show graded ann")]
pub struct Args {
    /// The output folder of `grade`
    dir: PathBuf,
    /// The student's id, or their name
    student: String,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let results = grade::refresh(&args.dir, grade::Current::Marks)?;
    let student = find(&results, &args.student, &args.dir)?;
    if let Some(sheet) = grade::marksheet(&args.dir, student)? {
        return print(ReportView::for_ta(&sheet).coloured());
    }
    // The first release kept reports and no records.
    let report = args.dir.join(ReportPaths::of(&student.id).staff_text);
    print(text::escape_lines(text::read_text(&report, 64)?))
}

fn find<'a>(results: &'a Results, wanted: &str, folder: &Path) -> Result<&'a StudentResult> {
    if let Some(student) = results.student(wanted) {
        return Ok(student);
    }
    let students = results.students.iter();
    let found: Vec<_> = (students.clone())
        .filter(|student| is_called(student, wanted))
        .collect();
    let problem = match found[..] {
        [student] => return Ok(student),
        [] => {
            let known = students.flat_map(|student| [student.id.as_str(), &student.name]);
            let hint = match nearest(wanted, known) {
                Some(near) => format!("Did you mean \"{near}\"?"),
                None => "The ids are in grades.csv.".to_owned(),
            };
            format!("{} has no student \"{wanted}\". {hint}", folder.display())
        }
        _ => {
            let ids: Vec<_> = found.iter().map(|student| student.id.as_str()).collect();
            let ids = ids.join(", ");
            format!("several students are called \"{wanted}\". Give one id: {ids}")
        }
    };
    Err(Error::input(problem))
}

fn is_called(student: &StudentResult, wanted: &str) -> bool {
    let mut names = [&student.id, &student.name]
        .into_iter()
        .chain(student.lms.values());
    names.any(|name| name.to_lowercase() == wanted.to_lowercase())
}
