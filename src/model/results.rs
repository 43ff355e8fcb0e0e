//! `results.json`: a class's marks. Every field here is a public promise.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::by_hand::HandMark;
use super::digest::Digest;
use super::handed_in::HandedIn;
use super::layout::Layout;
use super::located::{Fault, OneChange};
use super::notice::{Notice, NoticeKind};
use super::observation::Observed;
use super::outcome::DiffExample;
use super::points::Score;
use super::sent::{Moved, SentMark};
use super::verdict::{Status, Verdict};

pub const RESULTS_FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub lab: String,
    /// The assignment's name in a gradebook.
    pub title: String,
    pub max_score: Score,
    pub provenance: Provenance,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub intake: IntakeRecord,
    /// What the TA should know about the run as a whole.
    pub warnings: Vec<String>,
    /// What the lab itself has to tell the TA, a paragraph each.
    pub lab_notes: Vec<String>,
    /// What each name in the students' `findings` means.
    pub findings: BTreeMap<String, String>,
    /// Sorted by `id`.
    pub students: Vec<StudentResult>,
}

impl Results {
    /// Whether labgrade has done its part for everyone. Hand marks may still be to come.
    pub fn all_have_marks(&self) -> bool {
        let mut students = self.students.iter();
        students.all(|student| student.is_decided() || student.score_so_far.is_some())
            && self.disputes().next().is_none()
    }

    /// Those that leave a student without a mark.
    pub fn disputes(&self) -> impl Iterator<Item = (&StudentResult, &Notice)> {
        let unmarked = self.students.iter().filter(|it| !it.is_decided());
        let notices = unmarked.flat_map(|it| it.notices.iter().map(move |notice| (it, notice)));
        notices.filter(|(_, notice)| notice.kind == NoticeKind::Dispute)
    }

    pub fn student(&self, id: &str) -> Option<&StudentResult> {
        self.students
            .binary_search_by(|student| student.id.as_str().cmp(id))
            .ok()
            .map(|at| &self.students[at])
    }
}

/// What it takes to defend the marks, and to tell whether two runs are comparable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    pub labgrade: String,
    pub rubric_digest: String,
    pub tests_digest: String,
    /// Changes with any student's id or source, in any shard.
    pub class_digest: String,
    /// Changes with the overrides, the deadline and `--reveal`.
    pub options_digest: String,
    pub compiler: String,
    pub flags: Vec<String>,
    pub containment: String,
}

/// Part `part` of `of`, counting from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub part: u32,
    pub of: u32,
}

impl Shard {
    /// Decided by a hash alone, so that shards need not talk to each other.
    pub fn holds(self, key: &str) -> bool {
        Digest::of(key).as_seed() % u64::from(self.of) + 1 == u64::from(self.part)
    }
}

/// How the download was read, and what in it was not graded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct IntakeRecord {
    pub layout: Layout,
    pub ignored: Vec<IgnoredEntry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct IgnoredEntry {
    pub path: String,
    pub reason: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StudentResult {
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    pub status: Status,
    /// `None` exactly when the status is `not-graded` or `excused`.
    pub score: Option<Score>,
    pub late_days: u32,
    /// How many of those days the term's allowance has paid for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slip_days: Option<u32>,
    /// Only where the mark is no longer the one that was exported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved: Option<Moved>,
    /// The lines of the mark, by their labels.
    #[serde(skip)]
    pub items: Vec<(String, Score)>,
    pub findings: Vec<String>,
    pub group: Option<String>,
    pub cases: Vec<CaseResult>,
    /// What a misnamed file, or one that nearly compiles, would have scored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub would_score: Option<Score>,
    /// The lines to look at, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    /// One for each program that is one change from right.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub one_change: Vec<OneChange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub smallest_input: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observed>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fails_when: Option<String>,
    /// How it failed, for the class's summary: its group, and each rule or check that it breaks.
    #[serde(skip)]
    pub failings: Vec<Failing>,
    /// Only in a lab of several parts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PartResult>,
    /// Only in a lab with criteria that are marked by hand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hand_marks: Vec<HandMark>,
    /// Only while a hand mark is all that is lacking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_so_far: Option<Score>,
    /// The graded files, by their paths in the download.
    pub files: Vec<String>,
    /// Equal for identical sources.
    pub source_digest: Option<String>,
    /// Other ids that the download or the roster gave, for gradebooks.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub lms: BTreeMap<String, String>,
    /// When it was handed in, and until when the LMS had extended the deadline.
    #[serde(skip)]
    pub times: (HandedIn, HandedIn),
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// The text of each notice that is open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attention: Vec<String>,
    /// The kinds of the open notices that keep the mark from being exported.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<NoticeKind>,
    /// The text of each that is settled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settled: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<AppliedOverride>,
    /// The first thing that went wrong. It may come from a hidden case, so it is for the TA.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<DiffExample>,
}

impl StudentResult {
    /// Whether they have a mark, or are excused.
    pub fn is_decided(&self) -> bool {
        self.score.is_some() || self.status == Status::Excused
    }

    pub fn as_sent(&self) -> SentMark {
        SentMark {
            score: self.score,
            items: self.items.clone(),
            source: self.source_digest.clone(),
        }
    }

    /// The mark, or why there is none.
    pub fn mark_in_words(&self) -> String {
        self.score
            .map_or(self.status.to_string().replace('-', " "), |it| {
                it.to_string()
            })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub hidden: bool,
    pub verdict: Verdict,
    pub score: Score,
    pub max_score: Score,
    /// Whether its points come on top of full marks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub extra: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PartResult {
    pub name: String,
    pub status: Status,
    /// `None` exactly when the status is `not-graded`.
    pub score: Option<Score>,
    pub max_score: Score,
}

/// What a folder remembers of the marks that it last published, by id.
pub type PublishedMarks = BTreeMap<String, PublishedMark>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PublishedMark {
    pub score: Option<Score>,
    pub source_digest: Option<String>,
    #[serde(default)]
    pub group: Option<String>,
    #[serde(default)]
    pub is_excused: bool,
}

impl PublishedMark {
    pub fn of(student: &StudentResult) -> Self {
        Self {
            score: student.score,
            source_digest: student.source_digest.clone(),
            group: student.group.clone(),
            is_excused: student.status == Status::Excused,
        }
    }
}

/// A search for copies, as the class page links to it.
#[derive(Debug, Clone)]
pub struct SearchLink {
    pub page: String,
    /// When it was made, and how many students have handed in work since, if that is known.
    pub searched: Option<(jiff::civil::Date, usize)>,
}

/// One way in which a program fails. Programs that fail in the same way have the same `title`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failing {
    pub title: String,
    /// The findings that it is named after.
    pub findings: Vec<String>,
}

/// The TA's word on one student.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppliedOverride {
    /// In words, such as "+5 marks" or "comment".
    pub effect: String,
    pub reason: String,
    /// What it changed the mark by, where a bound made that less than it asks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub applied: Option<Score>,
    /// The `source_digest` that the student had when the override was written.
    pub written_for: Option<String>,
}

/// A student's id as the name of one file or folder: itself where that is safe, else a
/// cleaned copy with a hash that keeps it unique.
pub fn folder_name(id: &str) -> String {
    let is_unsafe = |c: char| crate::text::is_unprintable(c) || c == '/' || c == '\\';
    if !id.is_empty() && id.len() <= 200 && !id.starts_with('.') && !id.contains(is_unsafe) {
        return id.to_owned();
    }
    let cleaned: String = id
        .chars()
        .take(40)
        .map(|c| if is_unsafe(c) || c == '.' { '_' } else { c })
        .collect();
    format!("{cleaned}-{}", Digest::of(id).short())
}
