//! A named cause of lost marks. `examine` makes findings; `mark` prices them and `report` shows
//! them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::cause::{Category, Cause};
use super::disclosure::{Explanation, Origin};
use super::evidence::Location;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub name: FindingName,
    /// A sentence or two for a beginner.
    pub advice: Explanation,
    /// A line of the student's own source.
    pub location: Option<Location>,

    pub origin: Origin,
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

impl Finding {
    pub fn new(name: FindingName, advice: impl Into<Explanation>) -> Self {
        Self {
            name,
            advice: advice.into(),
            location: None,

            origin: Origin::Public,
        }
    }

    /// It is public if any of the cases that show it is.
    pub fn shown_by(self, cases: impl IntoIterator<Item = Origin>) -> Self {
        Self {
            origin: cases.into_iter().min().unwrap_or_default(),
            ..self
        }
    }

    pub fn is(&self, cause: Cause) -> bool {
        self.cause() == Some(cause)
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
