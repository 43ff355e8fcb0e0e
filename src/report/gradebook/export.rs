//! A file for an LMS, with what the TA should know about it.

use itertools::Itertools;

use crate::intake::lms::Lms;
use crate::model::{Results, Score, Status, StudentResult};
use crate::report::words::full_name;
use crate::text;

pub const GIVEN_ZERO: &str = "No submission, so given 0";
/// In one warning.
const MOST_NAMES: usize = 20;

pub struct Export {
    pub bytes: Vec<u8>,
    /// How many marks or reports it holds.
    pub count: usize,
    pub warnings: Vec<String>,
}

impl Export {
    pub(super) fn of_marks(bytes: Vec<u8>, count: usize, results: &Results, lms: Lms) -> Self {
        let mut export = Self {
            bytes,
            count,
            warnings: lms
                .gradebook
                .advice()
                .map(String::from)
                .into_iter()
                .collect_vec(),
        };
        let students = results.students.iter();
        let unmarked: Vec<_> = students.filter(|it| it.score.is_none()).collect();
        export.warn_of(&unmarked, "Not graded, so given no mark");
        export
    }

    pub(super) fn warn_of(&mut self, students: &[&StudentResult], what: &str) {
        if !students.is_empty() {
            let names = students.iter().map(|student| full_name(student));
            let names = text::some_of(names, MOST_NAMES);
            self.warnings.push(format!("{what}: {names}."));
        }
    }
}

/// Whether a student's mark is only the 0 for handing in nothing, and not one that the TA gave.
pub fn is_absentees_zero(student: &StudentResult) -> bool {
    student.status == Status::NoSubmission && student.score == Some(Score(0))
}
