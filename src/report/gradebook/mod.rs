//! Marks as tables: `grades.csv`, and what each LMS takes back.

mod feedback;
mod fill;
mod fresh;

use std::borrow::Cow;

pub use feedback::feedback;
pub use fill::fill;
pub use fresh::fresh;

use crate::model::{Results, StudentResult};
use crate::text;

const GIVEN_ZERO: &str = "No submission, so given 0";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

/// A file for an LMS.
pub struct Export {
    pub bytes: Vec<u8>,
    /// How many students it has something for.
    pub count: usize,
    pub warnings: Vec<String>,
}

impl Export {
    fn new(bytes: Vec<u8>, count: usize, results: &Results) -> Self {
        let mut export = Self {
            bytes,
            count,
            warnings: Vec::new(),
        };
        let unmarked: Vec<_> = results
            .students
            .iter()
            .filter(|student| student.score.is_none())
            .collect();
        export.warn_of(&unmarked, "Not graded, so given no mark");
        export
    }

    fn warn_of(&mut self, students: &[&StudentResult], what: &str) {
        let names = super::some_of(students.iter().map(|student| super::full_name(student)), 20);
        self.warnings
            .extend((!students.is_empty()).then(|| format!("{what}: {names}.")));
    }
}

/// One row a student. A student who is not graded has an empty score.
pub fn grades_csv(results: &Results) -> Vec<u8> {
    let header = [
        "id",
        "name",
        "status",
        "score",
        "max_score",
        "late_days",
        "findings",
        "group",
    ];
    let rows = results.students.iter().map(|student| {
        vec![
            text_cell(&student.id),
            text_cell(&student.name),
            student.status.to_string(),
            student
                .score
                .map(|score| score.to_string())
                .unwrap_or_default(),
            results.max_score.to_string(),
            student.late_days.to_string(),
            text_cell(&student.findings.join(" ")),
            text_cell(student.group.as_deref().unwrap_or_default()),
        ]
    });
    to_csv(
        csv::QuoteStyle::Necessary,
        [header.map(String::from).to_vec()].into_iter().chain(rows),
    )
}

/// Text that a spreadsheet shows, and never runs as a formula.
pub fn text_cell(text: &str) -> String {
    let starts_formula = |part: &str| {
        part.trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@'])
    };
    // Where the semicolon is the list separator, a spreadsheet starts a new cell at each.
    let defused = |part| {
        if starts_formula(part) {
            Cow::Owned(format!("'{part}"))
        } else {
            Cow::Borrowed(part)
        }
    };
    text::escape(text)
        .split(';')
        .map(defused)
        .collect::<Vec<_>>()
        .join(";")
}

pub(super) fn to_csv(
    quoting: csv::QuoteStyle,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(quoting)
        .from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row)
            .expect("rows of one length can be written to memory");
    }
    writer.into_inner().expect("memory can be flushed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        let cells = ["=1+1", " @a", "-2", "+x", "\t=1", "a;=1", "Ann-Marie"].map(text_cell);
        assert_eq!(
            cells,
            ["'=1+1", "' @a", "'-2", "'+x", "\\t=1", "a;'=1", "Ann-Marie"]
        );
    }
}
