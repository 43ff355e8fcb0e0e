//! `grades.csv`: the main fields of each student.

use super::cells::{text_cell, to_csv};
use crate::model::{Results, Score, StudentResult};
use crate::table::Field;

const HEADER: [&str; 8] = [
    "id",
    "name",
    "status",
    "score",
    "max_score",
    "late_days",
    "findings",
    "group",
];

/// One row a student. A student who is not graded has an empty score.
pub fn grades_csv(results: &Results) -> Vec<u8> {
    // A class without them keeps the columns that it always had.
    let more = [Field::Email, Field::Section].map(Field::key);
    let students = results.students.iter();
    let has_more = students
        .clone()
        .any(|it| more.iter().any(|key| it.lms.contains_key(*key)));
    let more = if has_more { &more[..] } else { &[] };
    let header = HEADER.iter().chain(more).map(|it| it.to_string()).collect();
    let rows = students.map(|student| {
        let more = more
            .iter()
            .map(|key| text_cell(student.lms.get(*key).map_or("", |it| it)));
        row(student, results.max_score)
            .into_iter()
            .chain(more)
            .collect()
    });
    to_csv(csv::QuoteStyle::Necessary, [header].into_iter().chain(rows))
}

fn row(student: &StudentResult, max_score: Score) -> Vec<String> {
    let score = student.score.map(|score| score.to_string());
    vec![
        text_cell(&student.id),
        text_cell(&student.name),
        student.status.to_string(),
        score.unwrap_or_default(),
        max_score.to_string(),
        student.late_days.to_string(),
        text_cell(&student.findings.join(" ")),
        text_cell(student.group.as_deref().unwrap_or_default()),
    ]
}
