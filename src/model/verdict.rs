//! How a student's work stands, and how one case went.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    CompileError,
    MissingFile,
    NoSubmission,
    #[default]
    NotGraded,
    /// An override says that the lab does not count for the student.
    Excused,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    WrongFormat,
    WrongAnswer,
    Crash,
    Timeout,
    OutputLimit,
    MemoryLimit,
    Skipped,
}

/// Shows a variant by its name in `results.json`.
macro_rules! display_as_serialised {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let name = serde_json::to_value(self).map_err(|_| fmt::Error)?;
                f.pad(name.as_str().ok_or(fmt::Error)?)
            }
        }
    )*};
}
display_as_serialised!(Status, Verdict, super::notice::NoticeKind);
