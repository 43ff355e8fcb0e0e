//! A named cause of lost marks. `examine` makes findings; `mark` prices them and `report` shows
//! them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::cause::{Category, Cause};
use super::evidence::Location;
use super::exhibit::Reveal;

/// Outside `from_hidden_case`, it holds nothing of a hidden case but that case's name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub name: FindingName,
    /// A sentence or two for a beginner.
    pub advice: String,
    /// Follows the advice, for a reader who may be shown something of a hidden case.
    #[serde(default)]
    pub from_hidden_case: Option<String>,
    pub location: Option<Location>,
    pub audience: Audience,
    /// The names of the cases that show it. With none, the source or the build shows it.
    pub cases: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingName {
    /// One that needs no knowledge of the lab.
    General(Cause),
    /// One of the lab's own mistakes.
    Mistake(String),
    /// A broken rule on the source, named by the rubric.
    Rule(String),
}

/// Who may read of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    Student,
    Staff,
}

impl Finding {
    pub fn new(name: FindingName, advice: impl Into<String>) -> Self {
        Self {
            name,
            advice: advice.into(),
            from_hidden_case: None,
            location: None,
            audience: Audience::Student,
            cases: Vec::new(),
        }
    }

    pub fn shown_by(self, cases: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            cases: cases.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    pub fn advice_under(&self, reveal: Reveal) -> String {
        match &self.from_hidden_case {
            Some(more) if reveal != Reveal::None => format!("{} {more}", self.advice),
            _ => self.advice.clone(),
        }
    }

    pub fn cause(&self) -> Option<Cause> {
        match self.name {
            FindingName::General(cause) => Some(cause),
            FindingName::Mistake(_) | FindingName::Rule(_) => None,
        }
    }

    pub fn category(&self) -> Category {
        match self.name {
            FindingName::General(cause) => cause.category(),
            FindingName::Mistake(_) => Category::Mistake,
            FindingName::Rule(_) => Category::Rule,
        }
    }
}

impl From<Cause> for Finding {
    fn from(cause: Cause) -> Self {
        Self::new(FindingName::General(cause), cause.advice())
    }
}

impl FindingName {
    /// As the rubric and `results.json` spell it.
    pub fn as_str(&self) -> &str {
        match self {
            Self::General(cause) => cause.name(),
            Self::Mistake(name) | Self::Rule(name) => name,
        }
    }
}

impl fmt::Display for FindingName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
