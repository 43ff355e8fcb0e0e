//! What happened on one case, for the readers who may see that case.

use serde::{Deserialize, Serialize};

use super::evidence::Input;
use crate::games::replay::Replay;
use crate::text::{is_binary, plural};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Exhibit {
    Run(RunExhibit),
    Game(Replay),
}

impl Exhibit {
    /// `--reveal first` shows the smallest failed hidden case.
    pub fn size(&self) -> usize {
        match self {
            Self::Game(replay) => replay.transcript.start.len(),
            Self::Run(run) => run.input.size(),
        }
    }
}

/// Whole and raw: a report cuts and escapes it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunExhibit {
    pub input: Input,
    /// Prompts, typed input and output as a terminal shows them, if the program prompts.
    #[serde(default)]
    pub transcript: Option<Vec<u8>>,
    /// The outputs that differ from what was expected.
    pub mismatches: Vec<Mismatch>,
    pub stderr: Vec<u8>,
    /// Sentences that may quote the case, such as `Check the spelling of "defences".`
    pub hints: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mismatch {
    /// `None` for standard output, and for standard error.
    pub file: Option<String>,
    #[serde(default)]
    pub is_stderr: bool,
    /// The nearest output that would have passed.
    #[serde(with = "serde_bytes")]
    pub expected: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub actual: Vec<u8>,
    /// The line of `expected`, from 1, with the first difference that matters most. Lines above it
    /// may differ in ways that cost less.
    pub focus: Option<usize>,
    /// The line of `actual`, from 0, that stands against it.
    #[serde(default)]
    pub actual_line: usize,
}

impl Mismatch {
    /// In place of a diff, where the expected output is not text.
    pub fn in_bytes(&self) -> Option<String> {
        let Self {
            expected, actual, ..
        } = self;
        let at = expected
            .iter()
            .zip(actual)
            .take_while(|(a, b)| a == b)
            .count();
        let sizes = format!(
            "Expected {}; you wrote {}.",
            plural(expected.len(), "byte"),
            actual.len()
        );
        is_binary(expected).then(|| match expected.get(at).zip(actual.get(at)) {
            Some((right, wrong)) => format!(
                "{sizes} The first that differs is at offset {at}: it should be {right}, and is {wrong}."
            ),
            None if at == 0 => sizes,
            None => format!("{sizes} The first {at} are the same."),
        })
    }
}
