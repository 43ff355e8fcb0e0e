//! One thing that a marker said. The review page writes these to its log, and each cell of a
//! spreadsheet is read as one. They are stored, so a new field needs `#[serde(default)]`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::{Remark, Score};
use crate::rubric::Override;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change<T = Statement> {
    /// Changes with the same id are copies of each other.
    pub id: String,
    /// The same for all that one key press did. `None` in a spreadsheet.
    pub at: Option<Timestamp>,
    pub by: String,
    pub says: T,
    /// The changes that the marker saw, and meant this to take the place of. Clocks decide nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
    /// The file and line that it was read from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub place: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Statement {
    Mark(Mark),
    Comment(Note),
    Remark(Wording),
    GroupRemark(GroupRemark),
    Override(PageOverride),
    Settled(Settled),
    /// By marker, the ids of their students.
    Split(BTreeMap<String, Vec<String>>),
    /// Nothing takes the place of what it replaces.
    Remove,
    /// These changes are as if they had never been made.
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
    pub remarks: Vec<Given>,
    /// The ids of remarks that the student's group has, and the student does not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spared: Vec<String>,
    /// The digest of the work that the marker saw.
    pub source: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Given {
    /// As it read then, which counts only if the rubric loses it.
    pub remark: Remark,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<Line>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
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
    pub line: Option<Line>,
}

/// A new remark, or new words or a new cost for one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wording {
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

/// An override, with the keys of the overrides file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageOverride {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension_days: Option<u32>,
    pub reason: String,
}

/// A reason for attention that a marker has dealt with. A resubmission brings it back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settled {
    pub student: String,
    pub reason: String,
    pub source: Option<String>,
}

impl<T> Change<T> {
    pub fn saying<U>(&self, says: U) -> Change<U> {
        Change {
            id: self.id.clone(),
            at: self.at,
            by: self.by.clone(),
            says,
            replaces: self.replaces.clone(),
            place: self.place.clone(),
        }
    }

    /// Who said it and where, for a message.
    pub fn origin(&self) -> String {
        match self.at {
            Some(_) => format!("{}, in {}", self.by, self.place),
            None => self.place.clone(),
        }
    }
}

impl Line {
    /// What is kept of a line's text.
    pub fn code_of(text: &str) -> String {
        crate::text::shorten(text.trim(), 200)
    }
}

impl PageOverride {
    pub fn as_override(&self) -> Override {
        Override {
            student: self.student.clone(),
            team: self.team.clone(),
            group: self.group.clone(),
            comment: None,
            reason: self.reason.clone(),
            adjust: self.adjust.map(Into::into),
            score: self.score.map(Into::into),
            files: self.files.clone(),
            extension_days: self.extension_days,
        }
    }
}
