//! Reasons for a TA to look at one student.

use serde::{Deserialize, Serialize};

/// Records and the marking log hold these names, so none is ever removed or renamed.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum NoticeKind {
    /// The work could not be graded
    NotGraded,
    /// Markers disagree
    Dispute,
    /// The work has changed since a mark or an override was given
    Resubmitted,
    /// The points of a criterion or of the lab have changed since a mark was given
    Rescaled,
    /// The student's team or group has changed since a mark or an override was given
    Regrouped,
    /// A mark or a remark is for something that the rubric no longer has
    Stranded,
    /// A file that was chosen for the student cannot be used
    ChosenFile,
    /// A file has another name than the lab asks for
    Misnamed,
    /// The LMS does not say when it was handed in, and it may be late
    LateWithoutTime,
    /// The LMS has it as a draft
    Draft,
    /// The LMS has an extension for it, whose date cannot be read
    LmsExtension,
    /// The student is not on the roster
    NotOnRoster,
    /// The download and the list of teams disagree, or members handed in different code
    Team,
    /// Another attempt than the last was graded
    EarlierAttempt,
    /// Something that was handed in was not graded
    FilesLeftOut,
    /// It would earn much under the right name, or once it compiles
    WouldScore,
    /// It ran without containment
    Uncontained,
    /// The output does not show whether its values or only its format are wrong
    Format,
    /// The student handed nothing in, and work under a similar name has no owner
    Lookalike,
    /// A late attempt took the place of one that earns more
    WorseAttempt,
    /// An override names no student or no lab for sure, and may be meant for this one
    StrayOverride,
    /// The LMS has reopened it, and has no new work
    Reopened,
    /// The work that was graded before is no longer in the download
    Vanished,
    /// The mark is lower than the one that has gone out
    Lowered,
    /// The work's lateness has changed since slip days were worked out, so run `labgrade term` again
    SlipDays,
    /// The gradebook has newer work or an extension, so download and grade again
    Outdated,
    /// Late work has a new deadline that is before the lab's own
    EarlyExtension,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Notice {
    pub kind: NoticeKind,
    /// Tells it from the student's other notices. It does not change with the wording.
    pub id: String,
    pub text: String,
    #[serde(default)]
    pub settled: bool,
    /// Whether the mark hangs on it, and is not exported while it is open.
    #[serde(default)]
    pub holds_mark: bool,
}

impl NoticeKind {
    /// Work that is not graded, or is disputed, has no mark to hold.
    pub fn notice(self, text: impl Into<String>) -> Notice {
        Notice {
            kind: self,
            id: self.to_string(),
            text: text.into(),
            settled: false,
            holds_mark: !matches!(
                self,
                Self::NotGraded
                    | Self::Dispute
                    | Self::NotOnRoster
                    | Self::EarlierAttempt
                    | Self::WouldScore
                    | Self::Misnamed
                    | Self::Stranded
                    | Self::Uncontained
            ),
        }
    }

    pub fn meaning(self) -> String {
        let value = clap::ValueEnum::to_possible_value(&self);
        let help = value
            .and_then(|it| it.get_help().map(ToString::to_string))
            .unwrap_or_default();
        help[..1].to_lowercase() + &help[1..]
    }

    /// Work that could not be graded needs a choice of files or a mark, and a dispute a last word.
    pub fn can_be_settled(self) -> bool {
        !matches!(self, Self::NotGraded | Self::Dispute)
    }
}

impl Notice {
    /// For one of several of its kind: `subject` is a criterion's name, or an entry's id.
    pub fn about(self, subject: &str) -> Self {
        Self {
            id: format!("{}/{subject}", self.kind),
            ..self
        }
    }

    /// The name of a kind stands for all of its notices.
    pub fn is_named_by(&self, name: &str) -> bool {
        self.id == name || self.kind.to_string() == name
    }
}
