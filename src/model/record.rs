//! All that is known of one student's work, before any points. `examine` makes a record and the
//! output folder keeps it; `mark` and `report` read it.
//!
//! Records are stored with their fields' names. A later release has to open them, so a new field
//! needs `#[serde(default)]`.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::evidence::{Build, NamedFile};
use super::finding::Finding;
use super::handed_in::HandedIn;
use super::located::Located;
use super::notice::Notice;
use super::outcome::CaseOutcome;
use super::verdict::Status;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub name: String,
    /// Each member has a record of their own, with the team's files.
    #[serde(default)]
    pub team: Option<String>,
    /// Other ids, for gradebooks.
    pub lms: BTreeMap<String, String>,
    pub handed_in: HandedIn,
    /// An extension that the LMS has granted.
    #[serde(default)]
    pub extended_to: HandedIn,
    /// For the student.
    pub notes: Vec<String>,
    pub attention: Vec<Notice>,
    /// One for each program that the lab asks for, in the rubric's order.
    pub parts: Vec<PartRecord>,
    /// A record for each earlier attempt, the oldest first. One is examined only if it may count.
    #[serde(default)]
    pub earlier: Vec<Record>,
    /// What else this attempt holds.
    #[serde(default)]
    pub other_files: Vec<OtherFile>,
    /// Changes with any text that was handed in, in any attempt.
    #[serde(default)]
    pub uploads: Option<String>,
}

/// A file that was handed in and is not graded.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OtherFile<T = NamedFile> {
    /// Where it is in the download.
    pub path: String,
    /// `None` if it is not text, or is too large to keep.
    pub text: Option<T>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PartRecord {
    pub work: Work,
    /// `None` where there are no files, and until they have been examined.
    pub examination: Option<Examination>,
}

/// What a student handed in for one program.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Work<F = Files> {
    Found(F),
    /// It scores nothing, but is examined to show what it would have scored. A note names the file.
    Misnamed(F),
    /// A note says what was there.
    Missing,
    /// On the roster only.
    Absent,
    /// Why it cannot be graded, and what the TA can do.
    Undecided(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Files {
    /// Where they are in the download.
    pub paths: Vec<String>,
    /// Equal for identical sources.
    pub digest: Digest,
    /// Named as the compiler sees them.
    pub sources: Vec<NamedFile>,
    /// What the student called each of them.
    #[serde(default)]
    pub own_names: Vec<String>,
}

/// What building and running one program showed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Examination {
    pub basis: CacheKey,
    /// `graded`, `compile-error` or `not-graded`.
    pub status: Status,
    pub build: Option<Build>,
    /// One for each case of the lab, or none if the program was not run.
    pub cases: Vec<CaseOutcome>,
    /// In the order of a report.
    pub findings: Vec<Finding>,
    #[serde(default)]
    pub located: Located,
    /// How a program that does not compile does once it is made to.
    pub if_mended: Option<Box<Examination>>,
    /// Why it is `not-graded`, for the TA. Such a program is examined again on each run.
    pub failure: Option<String>,
    #[serde(default)]
    pub built_with: Option<BuiltWith>,
}

/// What the compiler's verdict on a program came from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuiltWith {
    /// Its version.
    pub compiler: String,
    /// The rubric's `[build]`.
    pub rules: Digest,
}

/// What an examination rests on, besides the source. While that stays the same, it is not repeated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct CacheKey {
    /// The rubric without its points, the TA's programs, and the cases.
    pub lab: Digest,
    /// The compiler, the containment and labgrade itself.
    pub machine: Digest,
}

impl Record {
    /// Equal for identical sources; `None` without any.
    pub fn source_digest(&self) -> Option<Digest> {
        let parts = self.parts.iter().map(|part| part.work.sources());
        joint_digest(parts.map(|files| Some(files?.digest)))
    }

    /// This attempt, and then the earlier ones.
    pub fn attempts(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(&self.earlier)
    }

    /// By its place in [`Record::attempts`].
    pub fn attempt_mut(&mut self, place: usize) -> &mut Self {
        match place.checked_sub(1) {
            Some(earlier) => &mut self.earlier[earlier],
            None => self,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Files> {
        self.parts.iter().filter_map(|part| part.work.sources())
    }
}

/// One digest for the sources of all parts.
pub fn joint_digest(parts: impl Iterator<Item = Option<Digest>>) -> Option<Digest> {
    match &parts.collect_vec()[..] {
        [only] => *only,
        parts => parts.iter().any(Option::is_some).then(|| Digest::of(parts)),
    }
}

impl Files {
    pub fn under_own_names(&self) -> Vec<NamedFile> {
        let mut files = self.sources.clone();
        for (file, name) in files.iter_mut().zip(&self.own_names) {
            file.name.clone_from(name);
        }
        files
    }
}

impl PartRecord {
    pub fn status(&self) -> Status {
        match (&self.work, &self.examination) {
            (Work::Found(_), Some(examination)) => examination.status,
            (Work::Found(_), None) | (Work::Undecided(_), _) => Status::NotGraded,
            (Work::Misnamed(_) | Work::Missing, _) => Status::MissingFile,
            (Work::Absent, _) => Status::NoSubmission,
        }
    }

    /// The examination that marks come from. That of a misnamed file is only for information.
    pub fn marked(&self) -> Option<&Examination> {
        let is_found = matches!(self.work, Work::Found(_));
        self.examination.as_ref().filter(|_| is_found)
    }

    /// Why it has no mark, for the TA.
    pub fn failure(&self) -> Option<&str> {
        match &self.work {
            Work::Undecided(why) => Some(why),
            _ => self.marked()?.failure.as_deref(),
        }
    }
}

impl<F> Work<F> {
    pub fn sources(&self) -> Option<&F> {
        match self {
            Self::Found(files) | Self::Misnamed(files) => Some(files),
            Self::Missing | Self::Absent | Self::Undecided(_) => None,
        }
    }
}

impl Examination {
    /// With no build, cases or findings.
    pub fn new(basis: CacheKey, status: Status) -> Self {
        Self {
            basis,
            status,
            build: None,
            cases: Vec::new(),
            findings: Vec::new(),
            located: Located::default(),
            if_mended: None,
            failure: None,
            built_with: None,
        }
    }
}
