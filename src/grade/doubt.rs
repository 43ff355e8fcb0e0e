//! Whether a class's failures are so alike that the lab is likelier to be wrong than the students.

use std::collections::BTreeMap;

use crate::model::{Status, StudentResult, Verdict};
use crate::text::escape;

/// Fewer students can agree by chance.
const LEAST_CLASS: usize = 5;

/// A warning for the TA, if there is doubt.
pub fn doubt_about_lab(students: &[StudentResult]) -> Option<String> {
    let marked: Vec<_> = students
        .iter()
        .filter(|student| {
            !matches!(
                student.status,
                Status::NoSubmission | Status::NotGraded | Status::Excused
            )
        })
        .collect();
    let likeness = same_group(&marked).or_else(|| same_case(&marked))?;
    Some(format!(
        "The lab may be at fault: {likeness}. Read one of their reports, and check the rubric, its \
         files and the handout, before you give out these marks."
    ))
}

fn same_group(students: &[&StudentResult]) -> Option<String> {
    let groups = students
        .iter()
        .filter_map(|student| student.group.as_deref());
    let (group, count) = commonest(groups)?;
    is_nearly_all(count, students.len()).then(|| {
        format!(
            "{count} of {} submissions fail in the same way ({})",
            students.len(),
            escape(group)
        )
    })
}

/// A wrong expected output fails even those who are right about everything else.
fn same_case(students: &[&StudentResult]) -> Option<String> {
    let sound: Vec<_> = students
        .iter()
        .filter(|student| passes_most(student))
        .collect();
    let failures = sound.iter().flat_map(|student| &student.cases);
    let failures = failures.filter(|case| case.verdict != Verdict::Pass);
    let (name, count) = commonest(failures.map(|case| case.name.as_str()))?;
    let is_passed = students
        .iter()
        .flat_map(|student| &student.cases)
        .any(|case| case.name == name && case.verdict == Verdict::Pass);
    (!is_passed && count >= LEAST_CLASS && 2 * count > students.len()).then(|| {
        format!(
            "nobody passes the case {}, though {count} submissions pass most others",
            escape(name)
        )
    })
}

fn passes_most(student: &StudentResult) -> bool {
    let passed = student
        .cases
        .iter()
        .filter(|case| case.verdict == Verdict::Pass);
    2 * passed.count() > student.cases.len()
}

/// At most one in five, rounded down, does otherwise.
fn is_nearly_all(count: usize, class: usize) -> bool {
    count >= LEAST_CLASS && class - count <= class / 5
}

fn commonest<'a>(names: impl Iterator<Item = &'a str>) -> Option<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}
