//! A checker's word on a run.

use crate::model::Verdict;

/// What a checker made of a run's standard output.
#[derive(Debug, Clone)]
pub struct CheckerVerdict {
    pub verdict: Verdict,
    pub hint: String,
}

impl CheckerVerdict {
    /// From what a checker printed.
    pub fn parse(output: &[u8]) -> Option<Self> {
        let output = String::from_utf8_lossy(output);
        let (word, hint) = output
            .trim()
            .split_once(char::is_whitespace)
            .unwrap_or((output.trim(), ""));
        let verdict = [Verdict::Pass, Verdict::WrongFormat, Verdict::WrongAnswer]
            .into_iter()
            .find(|v| v.to_string() == word)?;
        Some(Self {
            verdict,
            hint: hint.trim().to_owned(),
        })
    }
}
