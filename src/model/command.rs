//! Cases that are the TA's own command, which runs beside a student's program.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::points::Points;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCommand {
    pub words: Vec<String>,
    /// `None` where its output is compared like a program's.
    pub results: Option<ResultsFormat>,
    /// How many tests it has, each of which may take a program's time.
    pub tests: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ResultsFormat {
    /// One case, which passes if the command exits with 0.
    #[default]
    Exit,
    /// It prints the Test Anything Protocol.
    Tap,
    /// It prints JUnit XML.
    Junit,
    /// It prints Gradescope's results.json.
    Gradescope,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandReport {
    pub tests: Vec<ReportedTest>,
    /// The TA's files that the run has changed.
    pub changed: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportedTest {
    /// The same in every program's run, which the name need not be.
    pub key: String,
    pub name: String,
    /// 1 for a pass, in a format without scores.
    pub score: Points,
    pub max_score: Option<Points>,
    pub is_skipped: bool,
    pub is_hidden: bool,
    pub message: String,
}

impl ReportedTest {
    /// The key of a score for the whole, in Gradescope's format.
    pub const TOTAL: &str = "total";
}
