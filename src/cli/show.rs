//! `labgrade show`

use std::path::PathBuf;
use std::process::ExitCode;

use super::print;
use crate::error::{Error, Result, nearest};
use crate::folder::read_results;
use crate::grade::report_paths;
use crate::{report, text};

/// Print one student's full report, hidden cases included
#[derive(clap::Args)]
#[command(after_help = "Example:\n  labgrade show graded ann")]
pub struct Args {
    /// The output folder of `grade`
    dir: PathBuf,
    /// The student's id, or their name
    student: String,
}

pub fn run(
    Args {
        dir,
        student: wanted,
    }: Args,
) -> Result<ExitCode> {
    let results = read_results(&dir)?;
    let is_called = |name: &str| name.to_lowercase() == wanted.to_lowercase();
    let mut found: Vec<_> = results.student(&wanted).into_iter().collect();
    if found.is_empty() {
        found = results
            .students
            .iter()
            .filter(|student| {
                is_called(&student.id)
                    || is_called(&student.name)
                    || student.lms.values().any(|other| is_called(other))
            })
            .collect();
    }
    match found[..] {
        [student] => {
            let [_, _, full_text, _] = report_paths(&student.id);
            print(report::coloured(&text::read_text(
                &dir.join(full_text),
                64,
            )?))
        }
        [] => {
            let known = results
                .students
                .iter()
                .flat_map(|student| [student.id.as_str(), &student.name]);
            let hint = nearest(&wanted, known)
                .map_or("The ids are in grades.csv.".to_owned(), |near| {
                    format!("Did you mean \"{near}\"?")
                });
            Err(Error::input(format!(
                "{} has no student \"{wanted}\". {hint}",
                dir.display()
            )))
        }
        _ => {
            let ids: Vec<_> = found.iter().map(|student| student.id.as_str()).collect();
            Err(Error::input(format!(
                "several students are called \"{wanted}\". Give one id: {}",
                ids.join(", ")
            )))
        }
    }
}
