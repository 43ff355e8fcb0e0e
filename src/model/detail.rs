//! Everything known about one student's mark. Reports are rendered from it; it is not stored.

use super::{Build, Input, Location, NamedFile, Replay, Score, StudentResult};

#[derive(Debug, Clone)]
pub struct Detail {
    pub title: String,
    pub max_score: Score,
    pub result: StudentResult,
    /// The marks, line by line: the build, each group of cases, and each adjustment.
    pub items: Vec<MarkItem>,
    /// For the student, such as a file of the wrong name or a transcoded source.
    pub notes: Vec<String>,
    pub findings: Vec<Finding>,
    pub sources: Vec<NamedFile>,
    pub build: Option<Build>,
    /// In the order of `result.cases`.
    pub cases: Vec<CaseDetail>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MarkItem {
    pub label: String,
    /// Negative for a deduction.
    pub score: Score,
    /// `None` for an adjustment.
    pub max_score: Option<Score>,
    /// Why, where marks were lost or changed; else empty.
    pub reason: String,
}

/// A named cause of lost marks. It holds nothing that came from a hidden case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub name: String,
    /// A sentence or two for a beginner.
    pub advice: String,
    pub location: Option<Location>,
}

#[derive(Debug, Clone)]
pub struct CaseDetail {
    /// Why marks were lost, in words that hold nothing of the case; empty for a plain pass.
    pub reason: String,
    /// What happened, for those who may see the case.
    pub exhibit: Option<Exhibit>,
}

#[derive(Debug, Clone)]
pub enum Exhibit {
    Run(RunExhibit),
    Game(Replay),
}

impl Exhibit {
    /// `--reveal first` shows the smallest failed hidden case.
    pub fn size(&self) -> usize {
        match self {
            Self::Game(replay) => replay.transcript.start.len(),
            Self::Run(run) => {
                let files: usize = run.input.files.iter().map(|file| file.bytes.len()).sum();
                let args: usize = run.input.args.iter().map(String::len).sum();
                run.input.stdin.len() + files + args
            }
        }
    }
}

/// Whole and raw: a report cuts and escapes it.
#[derive(Debug, Clone)]
pub struct RunExhibit {
    pub input: Input,
    /// The outputs that differ from what was expected.
    pub mismatches: Vec<Mismatch>,
    pub stderr: Vec<u8>,
    /// Sentences that may quote the case, such as `Check the spelling of "defences".`
    pub hints: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Mismatch {
    /// `None` for standard output.
    pub file: Option<String>,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    /// The line of `expected`, from 1, with the first difference that matters most. Lines above it
    /// may differ in ways that the rubric ignores or that cost less.
    pub focus: Option<usize>,
}
