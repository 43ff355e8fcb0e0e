//! What a program was seen to do on one input, and the inputs that it fails on. Neither says where
//! the fault is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::disclosure::Secret;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Observation {
    /// The case that it ran on. `None` for an input that is no case.
    pub case: Option<String>,
    /// The sources that its lines are in.
    pub files: Vec<String>,
    pub account: Secret<Account>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Account {
    /// The input, if it is short enough for a sentence.
    pub input: Option<String>,
    /// In the order in which they ran. The last is where the run went wrong.
    pub lines: Vec<ObservedLine>,
    /// Each variable there, with its value.
    pub values: BTreeMap<String, String>,
    pub walk: Walk,
    /// The variables that were read before they had a value. They only steer the search.
    #[serde(skip)]
    pub unset: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObservedLine {
    /// Its place among the observation's files.
    pub file: usize,
    pub line: u32,
    pub words: String,
}

/// The steps around the place where a run went wrong. Its text is safe to show.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Walk {
    pub steps: Vec<WalkStep>,
    /// The step that it opens at.
    pub focus: usize,
    /// Whether steps before the first are left out.
    pub starts_late: bool,
    /// The last lines of output before the first step.
    pub printed: String,
    /// The expected output, from the same line on.
    pub expected: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WalkStep {
    #[serde(flatten)]
    pub place: ObservedLine,
    /// The variables that differ from the step before. One without a value is out of view.
    pub changes: Vec<(String, Option<String>)>,
    pub printed: String,
}

/// In `results.json`: where the first wrong value was printed, or the program stopped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    pub file: String,
    pub line: u32,
    pub values: BTreeMap<String, String>,
}

/// The inputs that a program fails on, as far as trying fresh ones showed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FailsWhen {
    /// In the pattern's names. `None` if it failed on every input.
    pub when: Option<String>,
    /// Whether it was right on every other input.
    pub is_whole: bool,
    /// A slow run was not given the lab's whole time, so it is not known to fail.
    pub was_slow: bool,
    /// What was tried.
    pub evidence: String,
    /// Whether it spells out all of a hidden case's input.
    #[serde(default)]
    pub quotes_hidden: bool,
}

impl FailsWhen {
    /// The same for programs that fail on the same inputs.
    pub fn condition(&self) -> Option<String> {
        let more = if self.is_whole {
            ""
        } else {
            ", and on some other inputs"
        };
        Some(format!("{}{more}", self.when.as_ref()?))
    }

    pub fn claim(&self) -> String {
        let slow = if self.was_slow {
            " or is very slow"
        } else {
            ""
        };
        match self.condition() {
            Some(condition) => format!("It fails{slow} when {condition}."),
            None => format!("It fails{slow} on every input that we tried."),
        }
    }
}
