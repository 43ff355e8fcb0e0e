//! A file for an LMS, with what the TA should know about it.

use itertools::Itertools;

use crate::intake::lms::Lms;
use crate::model::{Notice, NoticeKind, Results, Score, Status, StudentResult};
use crate::report::words::full_name;
use crate::text;

pub const GIVEN_ZERO: &str = "No submission, so given 0";
pub const AT_MAXIMUM: &str = "Given the maximum, since a higher mark would be skipped";
/// In one warning.
const MOST_NAMES: usize = 20;

pub struct Export {
    pub bytes: Vec<u8>,
    /// How many marks or reports it holds.
    pub count: usize,
    /// The ids of those whose marks it gives.
    pub sent: Vec<String>,
    pub warnings: Vec<String>,
}

impl Export {
    pub(super) fn of_marks(bytes: Vec<u8>, sent: Vec<String>, results: &Results, lms: Lms) -> Self {
        let mut export = Self {
            bytes,
            count: sent.len(),
            sent,
            warnings: lms
                .gradebook
                .advice()
                .map(String::from)
                .into_iter()
                .collect_vec(),
        };
        let students = results.students.iter();
        let unmarked: Vec<_> = students.filter(|it| !it.is_decided()).collect();
        export.warn_of(&unmarked, "Not graded, so given no mark");
        let excused = results
            .students
            .iter()
            .filter(|it| it.status == Status::Excused);
        if lms.gradebook.excused_cell().is_none() {
            let what = format!(
                "Excused, which {} cannot import, so enter that by hand",
                lms.name
            );
            export.warn_of(&excused.collect_vec(), &what);
        }
        export
    }

    pub(super) fn warn_of_held(&mut self, held: &[(&StudentResult, Vec<NoticeKind>)]) {
        let kinds = held
            .iter()
            .flat_map(|(student, kinds)| kinds.iter().map(move |&kind| (kind, *student)));
        for (kind, students) in kinds
            .into_group_map()
            .into_iter()
            .sorted_by_key(|(kind, _)| *kind)
        {
            let names = students.iter().map(|student| full_name(student)).join(", ");
            self.warnings.push(format!(
                "Held back for {kind} ({}): {names}.",
                kind.meaning()
            ));
        }
        if !held.is_empty() {
            self.warnings.push("Look at each with `labgrade show`. Then change the mark by an override, or let it stand with `labgrade settle` or --accept KIND.".to_owned());
        }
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

/// What `export` was asked for.
pub struct ExportRequest<'a> {
    pub results: &'a Results,
    pub lms: Lms,
    /// The kinds of notice that hold nothing back.
    pub accepted: &'a [NoticeKind],
}

impl ExportRequest<'_> {
    /// The gate: the kinds of notice that keep this student's mark from leaving. `more` are those
    /// that the gradebook itself gives.
    pub(super) fn holds(&self, student: &StudentResult, more: &[Notice]) -> Vec<NoticeKind> {
        holding(student, more, self.accepted)
    }
}

pub(super) fn holding(
    student: &StudentResult,
    more: &[Notice],
    accepted: &[NoticeKind],
) -> Vec<NoticeKind> {
    let is_known = |kind| student.notices.iter().any(|it| it.kind == kind);
    let more = more
        .iter()
        .map(|it| it.kind)
        .filter(|&kind| !is_known(kind) && kind != NoticeKind::LmsExtension);
    let kinds = student.held.iter().copied().chain(more);
    kinds.filter(|kind| !accepted.contains(kind)).collect()
}
