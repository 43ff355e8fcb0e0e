//! Students who failed in the same way are in one group. Its name follows from one student's own
//! record, so it does not change with the class, and an override can name it.

use std::fmt;

use itertools::Itertools;

use super::cause::{Category, Cause};
use super::digest::Digest;
use super::finding::{Finding, FindingName};
use super::outcome::CaseOutcome;
use super::record::PartRecord;
use super::verdict::Status;

/// Starts the name of a group whose failure has no finding.
pub const BY_OUTPUT: &str = "output-";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Group {
    /// No program ran.
    Status(Status),
    Findings(Vec<FindingName>),
    /// No finding explains it, and the wrong values are the same.
    Output(Digest),
    /// By the part's name, the group for each part that failed.
    Parts(Vec<(String, Group)>),
}

impl Group {
    /// `None` if every case passed.
    pub fn of(part: &PartRecord) -> Option<Self> {
        let status = part.status();
        let Some(examination) = part.marked() else {
            return Some(Self::Status(status));
        };
        let findings = &examination.findings;
        let names = match status {
            Status::Graded if examination.cases.iter().all(CaseOutcome::passed) => return None,
            Status::Graded => deciding_names(findings, &examination.cases),
            Status::CompileError => names_where(findings, |found| {
                found.cause() == Some(Cause::RejectedByWerror)
            }),
            _ => Vec::new(),
        };
        Some(match status {
            _ if !names.is_empty() => Self::Findings(names),
            Status::Graded => Self::by_output(&examination.cases),
            _ => Self::Status(status),
        })
    }

    fn by_output(cases: &[CaseOutcome]) -> Self {
        let wrong = cases
            .iter()
            .map(|case| case.is_wrong().then_some(case.signature));
        Self::Output(Digest::of(&wrong.collect_vec()))
    }
}

/// The lab's own mistakes; or else the first reason for a wrong answer; or else every slip.
fn deciding_names(findings: &[Finding], cases: &[CaseOutcome]) -> Vec<FindingName> {
    let mut mistakes = names_where(findings, |found| found.category() == Category::Mistake);
    if !mistakes.is_empty() {
        mistakes.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        return mistakes;
    }
    if !cases.iter().any(CaseOutcome::is_wrong) {
        return names_where(findings, is_slip);
    }
    let causes = findings.iter().filter_map(Finding::cause);
    let first = causes.filter(|&cause| can_fail_a_case(cause)).min();
    first.map(FindingName::General).into_iter().collect()
}

fn names_where(findings: &[Finding], wanted: impl Fn(&Finding) -> bool) -> Vec<FindingName> {
    let chosen = findings.iter().filter(|finding| wanted(finding));
    chosen.map(|finding| finding.name.clone()).collect()
}

fn is_slip(finding: &Finding) -> bool {
    let cause = finding.cause();
    cause.is_some_and(|cause| cause.is_format() || cause == Cause::MalformedMove)
}

fn can_fail_a_case(cause: Cause) -> bool {
    use Category::{Behaviour, Ending, Fault, Play, Values};
    matches!(cause.category(), Fault | Ending | Play | Behaviour | Values)
}

/// As `results.json` and overrides spell it.
impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => status.fmt(f),
            Self::Findings(names) => {
                let names: Vec<_> = names.iter().map(FindingName::as_str).collect();
                f.write_str(&names.join("+"))
            }
            Self::Output(digest) => write!(f, "{BY_OUTPUT}{}", digest.short()),
            Self::Parts(parts) => {
                let mut parts = parts.iter().map(|(part, group)| format!("{part}: {group}"));
                f.write_str(&parts.join(", "))
            }
        }
    }
}
