//! Cases that run a student's functions under a `main` that is not theirs.

use serde::{Deserialize, Serialize};

use super::command::CommandReport;

/// The TA's file that a case runs. `suite` puts it in the case's input, and `run` builds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Harness {
    pub file: String,
    /// The unit test's function. A driver has none: its output is compared like a program's.
    pub test: Option<String>,
}

/// What a harness said of one run. `run` reads it, and `compare` judges by it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestReport {
    Passed,
    /// An `assert` at this line of the TA's file, with sentences such as `length(l) is 2`.
    AssertionFailed {
        line: u32,
        values: Vec<String>,
    },
    /// The test's framework counted a failure, and printed what it was.
    FrameworkFailed,
    /// It called this function, which the program does not define.
    MissingFunction(String),
    /// What the compiler said of the test, given the student's files.
    DoesNotCompile(String),
    /// An `#if` has left the test out of the build.
    Absent,
    Command(CommandReport),
}
