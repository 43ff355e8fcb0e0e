//! One thing that a TA decided: in the review page, an overrides file or a spreadsheet. Entries are
//! stored, so a new field needs `#[serde(default)]`.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::by_hand::Remark;
use super::digest::Digest;
use super::overriding::Override;
use super::points::Score;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry<T = Decision> {
    /// Entries with the same id are copies of each other.
    pub id: String,
    /// The same for all that one key press did. In a file, when that was saved with it.
    pub at: Timestamp,
    /// The marker, or the file.
    pub by: String,
    pub says: T,
    /// The entries that its author saw, and meant it to take the place of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
    /// By student, the digest of the work that its author saw.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub saw: BTreeMap<String, Option<String>>,
    #[serde(default)]
    pub typed_in: TypedIn,
    /// The file and line that it was read from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub place: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TypedIn {
    #[default]
    Page,
    /// One that `--overrides` or `--marks` names.
    GivenFile,
    /// The output folder's `overrides.toml`.
    OwnFile,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Mark(Mark),
    Comment(Note),
    Remark(RemarkEdit),
    GroupRemark(GroupRemark),
    Override(Override),
    Settled(Settled),
    /// By marker, the ids of their students.
    Split(BTreeMap<String, Vec<String>>),
    /// Nothing takes the place of what it replaces.
    Remove,
    /// These entries are as if they had never been made.
    Undo(Vec<String>),
}

/// All that one marker makes of one criterion of one student.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub student: String,
    pub criterion: String,
    /// Before the remarks' costs. `None` is all of the criterion's points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Score>,
    /// What the criterion was worth then.
    pub out_of: Score,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<GivenRemark>,
    /// The ids of remarks that the student's group has, and the student does not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spared: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GivenRemark {
    /// As it read then, which counts only if the rubric loses it.
    pub remark: Remark,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<CodeLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeLine {
    pub file: String,
    /// Counted from 1.
    pub number: u32,
    /// Its text, by which it is found again in a resubmission.
    pub code: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub student: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<CodeLine>,
}

/// A new remark, or new words or a new cost for one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RemarkEdit {
    pub remark: Remark,
    /// The cost that the rubric had. If the rubric's is changed afterwards, that one counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_rubric: Option<Score>,
}

/// For whoever is in the group, now or later.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupRemark {
    pub group: String,
    pub remark: Remark,
}

/// A notice that a marker has dealt with. A resubmission brings it back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settled {
    pub student: String,
    /// Its id, or the name of its kind.
    pub notice: String,
}

impl<T> Entry<T> {
    pub fn saying<U>(&self, says: U) -> Entry<U> {
        Entry {
            id: self.id.clone(),
            at: self.at,
            by: self.by.clone(),
            says,
            saw: self.saw.clone(),
            typed_in: self.typed_in,
            replaces: self.replaces.clone(),
            place: self.place.clone(),
        }
    }

    /// Who said it and where, for a message.
    pub fn origin(&self) -> String {
        match self.typed_in {
            TypedIn::Page => format!("{}, in {}", self.by, self.place),
            _ => self.place.clone(),
        }
    }

    /// The digest of this student's work that its author saw, if that has been noted.
    pub fn written_for(&self, student: &str) -> Option<&Option<String>> {
        self.saw.get(student)
    }
}

impl CodeLine {
    /// What is kept of a line's text.
    pub fn code_of(text: &str) -> String {
        crate::text::shorten(text.trim(), 200)
    }
}

impl Entry {
    /// Its time is set once the file is known to hold it.
    pub fn in_file(content: Digest, says: Decision, path: &Path, line: usize) -> Self {
        Self {
            id: content.to_string()[..16].to_owned(),
            at: Timestamp::UNIX_EPOCH,
            by: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            says,
            replaces: Vec::new(),
            saw: BTreeMap::new(),
            typed_in: TypedIn::GivenFile,
            place: format!("{}:{line}", path.display()),
        }
    }
}

impl Decision {
    /// The student whom it names, if it names one.
    pub fn student(&self) -> Option<&String> {
        match self {
            Self::Mark(Mark { student, .. })
            | Self::Comment(Note { student, .. })
            | Self::Settled(Settled { student, .. }) => Some(student),
            Self::Override(entry) => entry.student.as_ref(),
            _ => None,
        }
    }
}
