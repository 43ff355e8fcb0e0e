//! A gradebook made from the results alone.

use csv::QuoteStyle;

use super::{Export, GIVEN_ZERO, Lms, text_cell, to_csv};
use crate::error::{Error, Result};
use crate::model::{BY_HAND, Results, Status, StudentResult};
use crate::table::Field;

/// One row for each student who has a mark and an id that the LMS knows.
pub fn fresh(results: &Results, lms: Lms, title: &str) -> Result<Export> {
    let is_by_hand = results.intake.layout.starts_with(BY_HAND);
    let title = text_cell(title);
    let brightspace_title = format!("{} Points Grade", title.trim_end_matches(" Points Grade"));
    let header = match lms {
        Lms::Canvas => vec![
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            &title,
        ],
        Lms::Moodle => vec!["Identifier", "Full name", "Grade", "Last modified (grade)"],
        Lms::Blackboard => vec!["Username", &title],
        Lms::Brightspace => vec![
            "OrgDefinedId",
            "Username",
            &brightspace_title,
            "End-of-Line Indicator",
        ],
    };
    let mut rows = vec![header.into_iter().map(String::from).collect()];
    let (mut unknown, mut absent) = (Vec::new(), Vec::new());
    for student in &results.students {
        let Some(score) = student.score else { continue };
        let is_absent = student.status == Status::NoSubmission;
        match row(student, lms, score.to_string(), is_by_hand || is_absent) {
            Some(row) => {
                rows.push(row);
                absent.extend(is_absent.then_some(student));
            }
            None => unknown.push(student),
        }
    }
    let fix = "Fill in the gradebook that you downloaded with --into, or grade again with it as --roster.";
    let count = rows.len() - 1;
    if count == absent.len() && !unknown.is_empty() {
        return Err(Error::input(format!(
            "the submissions do not bear the ids that {lms:?} needs. {fix}"
        )));
    }
    let quoting = if lms == Lms::Blackboard {
        QuoteStyle::Always
    } else {
        QuoteStyle::Necessary
    };
    let mut export = Export::new(to_csv(quoting, rows), count, results);
    export.warn_of(
        &unknown,
        &format!("Left out, for want of an id that {lms:?} knows"),
    );
    export.warn_of(&absent, GIVEN_ZERO);
    Ok(export)
}

/// `is_own_id` says that the student's id is the TA's choice, and not one that some LMS made up.
fn row(student: &StudentResult, lms: Lms, score: String, is_own_id: bool) -> Option<Vec<String>> {
    let field = |field: Field| student.lms.get(field.key()).map(|value| text_cell(value));
    let own_id = is_own_id.then(|| text_cell(&student.id));
    let name = text_cell(&student.name);
    let username = field(Field::Username);
    Some(match lms {
        Lms::Canvas => {
            let number = field(Field::StudentId);
            let id = field(Field::Id).or(own_id.filter(|_| number.is_none() && username.is_none()));
            id.as_ref().or(number.as_ref()).or(username.as_ref())?;
            let cells = [
                Some(name),
                id,
                number,
                username,
                field(Field::Section),
                Some(score),
            ];
            cells.map(Option::unwrap_or_default).to_vec()
        }
        Lms::Moodle => {
            vec![
                format!("Participant {}", field(Field::Participant).or(own_id)?),
                name,
                score,
                "-".into(),
            ]
        }
        Lms::Blackboard => vec![username.or(own_id)?, score],
        Lms::Brightspace => {
            // A plain roster's id, unless it only repeats the download's.
            let plain = field(Field::Id)
                .filter(|id| *id != student.id)
                .or(own_id)
                .filter(|_| username.is_none());
            let number = field(Field::OrgDefinedId)
                .or(field(Field::StudentId))
                .or(plain);
            number.as_ref().or(username.as_ref())?;
            vec![
                number.unwrap_or_default(),
                username.unwrap_or_default(),
                score,
                "#".into(),
            ]
        }
    })
}
