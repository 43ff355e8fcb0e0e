//! One student's mark, with all that explains it. `mark` makes it from a record, and `report`
//! renders it. It is not stored.

use super::by_hand::Comment;
use super::disclosure::{Clearance, Disclosure, Explanation, Origin, Reveal, Secret};
use super::dispute::Dispute;
use super::evidence::{Build, NamedFile};
use super::exhibit::Exhibit;
use super::finding::Finding;
use super::group::Group;
use super::located::Located;
use super::points::Score;
use super::results::StudentResult;
use super::verdict::Verdict;

#[derive(Debug, Clone)]
pub struct Marksheet {
    /// For staff and their scripts. It may quote hidden cases.
    pub result: StudentResult,
    /// The group that overrides go by. `result` has none once the TA has given a missing mark.
    pub group: Option<Group>,
    pub disputes: Vec<Dispute>,
    /// Labelled facts on how the work was examined, for staff.
    pub facts: Vec<(&'static str, String)>,
    /// By name, what each of its findings means.
    pub meanings: Vec<(String, String)>,
    pub report: Report,
}

/// All that a student's view is made from. What comes from a case is a [`Secret`].
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub title: String,
    pub id: String,
    pub name: String,
    pub score: Option<Score>,
    pub is_excused: bool,
    pub max_score: Score,
    /// The marks, line by line: each criterion, and each adjustment.
    pub items: Vec<MarkItem>,
    /// Such as a file of the wrong name.
    pub notes: Vec<String>,
    /// The general ones first, and then in the order of the source.
    pub comments: Vec<Comment>,
    pub findings: Vec<Finding>,
    /// One for each part.
    pub located: Vec<Located>,
    pub sources: Vec<NamedFile>,
    /// The text that was handed in and not built, such as a README.
    pub other_files: Vec<NamedFile>,
    pub build: Option<Build>,
    pub cases: Vec<CaseReport>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MarkItem {
    pub label: String,
    /// Negative for a deduction.
    pub score: Score,
    /// `None` for an adjustment.
    pub max_score: Option<Score>,
    /// Why, where marks were lost or changed; else empty.
    pub reason: String,
}

#[derive(Debug, Clone)]
pub struct CaseReport {
    /// Its own name, or else its set's with a number.
    pub name: Explanation,
    pub origin: Origin,
    /// Whether the rubric says which cases are hidden, or generates some. If not, one may be shown.
    pub is_guarded: bool,
    pub name_quotes_input: bool,
    pub verdict: Verdict,
    pub score: Score,
    pub max_score: Score,
    pub extra: bool,
    /// Why marks were lost; empty for a plain pass.
    pub reason: Explanation,
    pub description: Option<Secret<String>>,
    pub exhibit: Option<Secret<Exhibit>>,
}

impl Report {
    /// All that can be read and commented on.
    pub fn files(&self) -> impl Iterator<Item = &NamedFile> {
        self.sources.iter().chain(&self.other_files)
    }

    pub fn disclosure(&self, reveal: Reveal) -> Disclosure {
        let cases = self.cases.iter().enumerate();
        let failed = cases.filter(|(_, case)| case.origin == Origin::Hidden && case.has_failed());
        let failed = failed.filter(|(_, case)| reveal != Reveal::Fresh || !case.is_guarded);
        let sizes = failed.filter_map(|(place, case)| {
            Some((case.exhibit.as_ref()?.open(Clearance::STAFF).size(), place))
        });
        Disclosure::new(reveal, sizes.min().map(|(_, place)| place))
    }
}

impl CaseReport {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.for_staff() == name
    }

    pub fn has_failed(&self) -> bool {
        self.verdict != Verdict::Pass || self.score < self.max_score
    }
}
