//! One student's mark, with all that explains it. `mark` makes it from a record, and `report`
//! renders it. It is not stored.

use super::by_hand::Comment;
use super::evidence::{Build, NamedFile};
use super::exhibit::Exhibit;
use super::finding::Finding;
use super::group::Group;
use super::located::Located;
use super::points::Score;
use super::results::StudentResult;

#[derive(Debug, Clone)]
pub struct Marksheet {
    pub title: String,
    pub max_score: Score,
    pub result: StudentResult,
    /// The group that overrides go by. `result` has none once the TA has given a missing mark.
    pub group: Option<Group>,
    /// The marks, line by line: each criterion, and each adjustment.
    pub items: Vec<MarkItem>,
    /// For the student, such as a file of the wrong name.
    pub notes: Vec<String>,
    /// The general ones first, and then in the order of the source.
    pub comments: Vec<Comment>,
    pub findings: Vec<Finding>,
    /// One for each part.
    pub located: Vec<Located>,
    pub sources: Vec<NamedFile>,
    pub build: Option<Build>,
    /// In the order of `result.cases`.
    pub cases: Vec<CaseDetail>,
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
pub struct CaseDetail {
    /// Why marks were lost, in words that hold nothing of the case; empty for a plain pass.
    pub reason: String,
    /// What happened, for those who may see the case.
    pub exhibit: Option<Exhibit>,
}
