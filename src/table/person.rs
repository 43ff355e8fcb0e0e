//! A student, and the ids by which systems know them.

use std::collections::BTreeMap;

/// What a table or a download can say about a student, besides the name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    /// Moodle's number for a student within one assignment.
    Participant,
    /// Canvas's user id, or a plain roster's id.
    Id,
    Username,
    StudentId,
    OrgDefinedId,
    Email,
    /// The username there.
    GitHub,
    Section,
    /// The number of a file that the student uploaded. Only a download gives it.
    Attachment,
    /// The number beside the name of the student's team. Only a download gives it.
    TeamNumber,
}

impl Field {
    /// Those that tell students apart, the best id first.
    pub const IDS: [Self; 7] = [
        Self::Participant,
        Self::Id,
        Self::Username,
        Self::StudentId,
        Self::OrgDefinedId,
        Self::Email,
        Self::GitHub,
    ];

    /// Its name under `lms` in `results.json`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Participant => "participant",
            Self::Id => "id",
            Self::Username => "username",
            Self::StudentId => "student_id",
            Self::OrgDefinedId => "org_defined_id",
            Self::Email => "email",
            Self::GitHub => "github",
            Self::Section => "section",
            Self::Attachment => "attachment",
            Self::TeamNumber => "team_number",
        }
    }
}

/// A student, as a row or a download describes them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Person {
    /// An id of no stated kind, such as a folder's name. Empty for a row.
    pub id: String,
    /// Empty where it is not known.
    pub name: String,
    /// By [`Field::key`].
    pub fields: BTreeMap<String, String>,
}

impl Person {
    /// From what `results.json` records, in which the id stands in for an unknown name.
    pub fn new(id: &str, name: &str, fields: &BTreeMap<String, String>) -> Self {
        Self {
            id: id.into(),
            name: if name == id { "" } else { name }.into(),
            fields: fields.clone(),
        }
    }

    pub fn get(&self, field: Field) -> Option<&str> {
        self.fields.get(field.key()).map(String::as_str)
    }

    pub fn set(&mut self, field: Field, value: &str) {
        self.fields.insert(field.key().to_owned(), value.to_owned());
    }

    /// Those of a stated kind, the best first.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        Field::IDS.into_iter().filter_map(|field| self.get(field))
    }

    /// The name, or else the id.
    pub fn called(&self) -> &str {
        if self.name.is_empty() {
            &self.id
        } else {
            &self.name
        }
    }
}
