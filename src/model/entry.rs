//! One thing that a TA decided: in the review page, an overrides file or a spreadsheet. Entries are
//! stored, so a new field needs `#[serde(default)]`.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::by_hand::Remark;
use super::code_line::CodeLine;
use super::digest::Digest;
use super::overriding::Override;
use super::points::Score;
use super::sent::{SentMark, SlipDays};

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
    #[serde(default, skip_serializing_if = "Context::is_empty")]
    pub context: Context,
    /// The overrides that its author saw, and meant it to stand beside. Release 0.2 did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub knew: Option<Vec<String>>,
    /// The students for whom a later entry has taken its place. It stands for the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub released: Vec<String>,
    #[serde(default)]
    pub typed_in: TypedIn,
    /// The file and line that it was read from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub place: String,
}

/// How things stood when a decision was made. A file does not say, so the folder notes it when it
/// first publishes the entry.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// The ids of all whose work it was, sorted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Vec<String>>,
    /// Changes with anything that they hand in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uploads: Option<String>,
    /// The lab's full marks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out_of: Option<Score>,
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
    /// A file of another copy of the folder. Joining put its entries in the log.
    Copy,
    /// `export` or `term` put it in the log.
    Command,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Mark(Mark),
    Comment(Note),
    Remark(RemarkEdit),
    GroupRemark(GroupRemark),
    Override(Override),
    /// A list's row whose cell may or may not name this lab. It does not count, and holds the mark.
    PerhapsOverride {
        lab: String,
        says: Override,
    },
    Settled(Settled),
    /// By marker, the ids of their students.
    Split(BTreeMap<String, Vec<String>>),
    /// By student, the marks that an export sent, where they differ from those sent before.
    Sent(BTreeMap<String, SentMark>),
    /// By student, for all who were late.
    SlipDays(BTreeMap<String, SlipDays>),
    /// Nothing takes the place of what it replaces.
    Remove,
    /// These entries are as if they had never been made. Undoing an undo is a redo.
    Undo(Vec<String>),
}

/// All that one marker makes of one criterion of one student.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub student: String,
    pub criterion: String,
    /// Before the remarks' costs. `None` is all of `out_of`.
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

/// For those who were in the group, and whoever comes into it.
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
            context: self.context.clone(),
            knew: self.knew.clone(),
            released: self.released.clone(),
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

    /// Whether the marking log holds it.
    pub fn is_logged(&self) -> bool {
        matches!(
            self.typed_in,
            TypedIn::Page | TypedIn::Copy | TypedIn::Command
        )
    }

    /// Whether its author had `other` before them. A file's author has all of that file.
    pub fn had_seen<U>(&self, other: &Entry<U>) -> bool {
        let file = |place| str::rsplit_once(place, ':').map(|(file, _)| file);
        match (self.typed_in, &self.knew) {
            (TypedIn::Page, Some(knew)) => knew.contains(&other.id),
            (TypedIn::Page, None) => other.at <= self.at,
            _ => self.typed_in == other.typed_in && file(&self.place) == file(&other.place),
        }
    }

    /// Those whose work it is about and for whom it stands, given the student that it names.
    pub fn people<'a>(&'a self, named: Option<&'a String>) -> impl Iterator<Item = &'a String> {
        let team = self.context.team.iter().flatten();
        let alone = named.filter(|_| self.context.team.is_none());
        team.chain(alone).filter(|id| !self.released.contains(id))
    }

    /// Whether what was said of the group `named` holds for this student, who is now in `group`.
    pub fn reaches_member(&self, named: &str, student: &str, group: Option<&str>) -> bool {
        let was_member = self.saw.contains_key(student);
        group == Some(named) || was_member && !self.released.iter().any(|id| id == student)
    }

    /// The digest of this student's work that its author saw, if that has been noted.
    pub fn written_for(&self, student: &str) -> Option<&Option<String>> {
        self.saw.get(student)
    }
}

impl Context {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes from `other` what it lacks.
    pub fn fill_from(&mut self, other: Self) {
        self.team = self.team.take().or(other.team);
        self.uploads = self.uploads.take().or(other.uploads);
        self.out_of = self.out_of.or(other.out_of);
    }
}

impl Entry<Override> {
    pub fn applies_to(&self, student: &str, team: Option<&str>, group: Option<&str>) -> bool {
        match &self.says {
            Override {
                group: Some(named), ..
            } => self.reaches_member(named, student, group),
            Override {
                team: Some(named), ..
            } => team == Some(named) || self.people(None).any(|id| id == student),
            says => says.student.as_deref() == Some(student),
        }
    }
}

impl Entry {
    pub fn new(id: String, at: Timestamp, by: &str, says: Decision) -> Self {
        Self {
            id,
            at,
            by: by.to_owned(),
            says,
            replaces: Vec::new(),
            saw: BTreeMap::new(),
            context: Context::default(),
            knew: None,
            released: Vec::new(),
            typed_in: TypedIn::Page,
            place: String::new(),
        }
    }

    /// Its time is set once the file is known to hold it.
    pub fn in_file(content: Digest, says: Decision, path: &Path, line: usize) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let id = content.to_string()[..16].to_owned();
        Self {
            typed_in: TypedIn::GivenFile,
            place: format!("{}:{line}", path.display()),
            ..Self::new(id, Timestamp::UNIX_EPOCH, &name, says)
        }
    }
}

impl Decision {
    /// The group that it names, if it names one.
    pub fn group(&self) -> Option<&String> {
        match self {
            Self::GroupRemark(given) => Some(&given.group),
            Self::Override(entry) => entry.group.as_ref(),
            _ => None,
        }
    }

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
