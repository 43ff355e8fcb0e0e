//! A gradebook made from the results alone.

use super::cells::{text_cell, to_csv};
use super::export::{AT_MAXIMUM, Export, ExportRequest, GIVEN_ZERO, is_absentees_zero};
use crate::error::{Result, bail};
use crate::intake::lms::GradebookRow;
use crate::model::{Layout, Status, StudentResult};
use crate::table::Field;

/// One row for each student who has a mark and an id that the LMS knows.
pub fn fresh(request: &ExportRequest, title: &str) -> Result<Export> {
    let ExportRequest { results, lms, .. } = *request;
    let (mut held, mut above) = (Vec::new(), Vec::new());
    let mut rows = vec![lms.gradebook.header(&text_cell(title))];
    let mut sent = Vec::new();
    let mut unknown = Vec::new();
    let mut absent = Vec::new();
    for student in &results.students {
        let kinds = request.holds(student, &[]);
        let cell = match (student.score, lms.gradebook.excused_cell()) {
            (None, Some(cell)) if student.status == Status::Excused => cell.to_owned(),
            (None, _) => continue,
            _ if !kinds.is_empty() => {
                held.push((student, kinds));
                continue;
            }
            (Some(score), _)
                if score > results.max_score && !lms.gradebook.takes_extra_credit() =>
            {
                above.push(student);
                results.max_score.to_string()
            }
            (Some(score), _) => score.to_string(),
        };
        match lms
            .gradebook
            .row(&row(student, cell, &results.intake.layout))
        {
            Some(row) => {
                rows.push(row);
                sent.push(student.id.clone());
                absent.extend(is_absentees_zero(student).then_some(student));
            }
            None => unknown.push(student),
        }
    }
    let count = rows.len() - 1;
    if count == absent.len() && !unknown.is_empty() {
        bail!(
            "the submissions do not bear the ids that {} needs. Fill in the gradebook that you \
             downloaded with --into, or grade again with it as --roster.",
            lms.name
        );
    }
    let bytes = to_csv(lms.gradebook.quoting(), rows);
    let mut export = Export::of_marks(bytes, sent, results, lms);
    let left_out = format!("Left out, for want of an id that {} knows", lms.name);
    export.warn_of(&unknown, &left_out);
    export.warn_of(&absent, GIVEN_ZERO);
    export.warn_of(&above, AT_MAXIMUM);
    export.warn_of_held(&held);
    if results.students.iter().all(|it| it.team.is_none()) {
        let advice = lms.gradebook.fresh_advice();
        export.warnings.extend(advice.map(String::from));
    }
    Ok(export)
}

fn row(student: &StudentResult, score: String, layout: &Layout) -> GradebookRow {
    let fields = student.lms.iter();
    GradebookRow {
        name: text_cell(&student.name),
        score,
        id: text_cell(&student.id),
        is_own_id: matches!(layout, Layout::ByHand { .. }) || has_id_from_list(student),
        fields: fields
            .map(|(key, value)| (key.clone(), text_cell(value)))
            .collect(),
    }
}

/// The download does not name an absentee, nor the members of a team that it names.
fn has_id_from_list(student: &StudentResult) -> bool {
    student.status == Status::NoSubmission
        || student.status == Status::Excused && student.files.is_empty()
        || student.lms.contains_key(Field::TeamNumber.key())
}
