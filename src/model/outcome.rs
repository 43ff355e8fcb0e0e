//! How one case went, whichever driver ran it. It holds no points, so they can change without a
//! run.

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::disclosure::{Explanation, Origin, Secret};
use super::exhibit::Exhibit;
use super::points::Points;
use super::verdict::Verdict;

/// Which case it is, and who may see it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseLabel {
    pub name: String,
    /// The name of its set of cases.
    pub set: String,
    pub hidden: bool,
    /// What it tests, in the TA's words. They may quote the case.
    #[serde(default)]
    pub description: Option<String>,
    /// As `95.in` may.
    #[serde(default)]
    pub name_quotes_input: bool,
    /// Against the others of its set, where they are not worth the same.
    #[serde(default)]
    pub weight: Option<Points>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseOutcome {
    pub label: CaseLabel,
    pub verdict: Verdict,
    /// The share of the answer that is right, before the rubric's costs.
    pub right: Points,
    /// Whether the format is off, whatever the values are. The rubric's `format_cost` applies.
    pub slipped: bool,
    /// Whether the verdict hangs on what the program's own words mean. The TA is told.
    #[serde(default)]
    pub is_in_doubt: bool,
    /// Whether it crashed, met a limit or gave the wrong exit status. `crash_cost` applies.
    pub ended_badly: bool,
    pub reason: Explanation,
    /// Follows `reason` where a failed case earns something, and says what for.
    pub earned_for: Explanation,
    pub exhibit: Option<Secret<Exhibit>>,
    pub example: Option<Secret<DiffExample>>,
    /// How the run that is marked was made, if it was not the first.
    pub retry: Option<Retry>,
    /// Equal for programs that went wrong in the same way here.
    pub signature: Digest,
}

/// Each way in which a failed case is run again, in the order tried. A retry counts only if it
/// earns more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Retry {
    LighterFill,
    Unpinned,
    Again,
}

impl Retry {
    /// Completes "It was marked on a run ...".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::LighterFill => "that filled only the top of each frame",
            Self::Unpinned => "with the real clock, process id and buffers",
            Self::Again => "after a first that did not repeat",
        }
    }
}

impl CaseLabel {
    pub fn origin(&self) -> Origin {
        if self.hidden {
            Origin::Hidden
        } else {
            Origin::Public
        }
    }
}

impl CaseOutcome {
    /// All right for a pass, and otherwise all wrong.
    pub fn new(label: &CaseLabel, verdict: Verdict, reason: impl Into<Explanation>) -> Self {
        Self {
            label: label.clone(),
            verdict,
            right: Points::whole((verdict == Verdict::Pass).into()),
            slipped: false,
            is_in_doubt: false,
            ended_badly: false,
            reason: reason.into(),
            earned_for: Explanation::default(),
            retry: None,
            exhibit: None,
            example: None,
            signature: Digest::of(&verdict),
        }
    }

    /// Orders outcomes by what they earn, whatever the rubric's costs.
    pub fn merit(&self) -> (bool, &Points, bool, bool) {
        (self.passed(), &self.right, !self.ended_badly, !self.slipped)
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Pass
    }

    /// Whether more than the format is wrong.
    pub fn is_wrong(&self) -> bool {
        !matches!(self.verdict, Verdict::Pass | Verdict::WrongFormat)
    }
}

/// A few short lines, already escaped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffExample {
    /// Where it went wrong, such as "sample, line 3", or a compiler's message.
    pub place: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
}
