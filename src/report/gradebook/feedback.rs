//! Students' reports, named so that an LMS hands each to its owner.

use super::{Export, Lms};
use crate::error::{Error, Result};
use crate::model::{Results, Status, StudentResult};
use crate::report::zipped::Zipped;
use crate::table::Field;

/// A zip of the reports of the students who handed something in and have a mark.
pub fn feedback(
    results: &Results,
    lms: Lms,
    report: impl Fn(&str) -> Result<Vec<u8>>,
) -> Result<Export> {
    let entry_name = match lms {
        Lms::Canvas => for_canvas,
        Lms::Moodle => for_moodle,
        _ => {
            return Err(Error::input(
                "only Canvas and Moodle take feedback as a zip; leave out --feedback",
            ));
        }
    };
    let (mut zip, mut count, mut unknown) = (Zipped::new(), 0, Vec::new());
    for student in &results.students {
        match entry_name(student) {
            _ if matches!(student.status, Status::NotGraded | Status::NoSubmission) => {}
            Some(name) => {
                zip.add(&name, &report(&student.id)?)?;
                count += 1;
            }
            None => unknown.push(student),
        }
    }
    if count == 0 && !unknown.is_empty() {
        return Err(Error::input(format!(
            "{lms:?} matches feedback by the numbers in its own download's names, which these submissions lack"
        )));
    }
    let mut export = Export {
        bytes: zip.finish()?,
        count,
        warnings: Vec::new(),
    };
    export.warn_of(
        &unknown,
        &format!("No feedback, as they have no file in {lms:?}"),
    );
    Ok(export)
}

fn number(student: &StudentResult, field: Field) -> Option<u64> {
    student.lms.get(field.key())?.parse().ok()
}

/// Canvas takes the first two numbers for the user and their file, so the name must hold none.
fn for_canvas(student: &StudentResult) -> Option<String> {
    let name: String = student
        .name
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphabetic())
        .take(40)
        .collect();
    Some(format!(
        "{name}_{}_{}_feedback.txt",
        number(student, Field::Id)?,
        number(student, Field::Attachment)?
    ))
}

/// Moodle splits the folder's name at underscores.
fn for_moodle(student: &StudentResult) -> Option<String> {
    let name = if student.name == student.id {
        "Participant"
    } else {
        &student.name
    };
    let name = name.replace(|c: char| "_/\\".contains(c) || c.is_control(), " ");
    Some(format!(
        "{name}_{}_assignsubmission_file_/feedback.txt",
        number(student, Field::Participant)?
    ))
}
