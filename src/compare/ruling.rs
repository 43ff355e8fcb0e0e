//! A checker's word on a run.

use crate::model::{Points, Verdict};

/// What a checker made of a run's standard output.
#[derive(Debug, Clone)]
pub struct CheckerVerdict {
    pub verdict: Verdict,
    /// Where it gave one, and that is not all.
    pub share: Option<Points>,
    pub hint: String,
}

impl CheckerVerdict {
    pub fn of_share(share: Points, hint: String) -> Self {
        let share = Some(share).filter(|it| *it < Points::one());
        Self {
            verdict: if share.is_some() {
                Verdict::WrongAnswer
            } else {
                Verdict::Pass
            },
            share,
            hint,
        }
    }

    /// From what a checker printed.
    pub fn parse(output: &[u8]) -> Option<Self> {
        let output = String::from_utf8_lossy(output);
        let (word, hint) = output
            .trim()
            .split_once(char::is_whitespace)
            .unwrap_or((output.trim(), ""));
        if let Some(share) = word.parse().ok().filter(|it| (0.0..=1.0).contains(it)) {
            return Some(Self::of_share(
                Points::decimal(share),
                hint.trim().to_owned(),
            ));
        }
        let verdict = [Verdict::Pass, Verdict::WrongFormat, Verdict::WrongAnswer]
            .into_iter()
            .find(|v| v.to_string() == word)?;
        Some(Self {
            verdict,
            share: None,
            hint: hint.trim().to_owned(),
        })
    }
}
