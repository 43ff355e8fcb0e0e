//! Choosing the cases on which a program is run again, in search of a fault behind its output.

use std::cmp::Reverse;

use crate::error::Result;
use crate::model::{Case, CaseOutcome, Finding, Run, Verdict};
use crate::rubric::Check;
use crate::run::Program;

/// How many of its failed cases a program is run on again.
const CASES_SEARCHED: usize = 4;

/// The cases that were run, with how each went.
pub struct FaultSearch<'a> {
    pub program: &'a Program<'a>,
    pub ran: &'a [(&'a Case, &'a Run)],
    pub outcomes: &'a [CaseOutcome],
    /// Those that the rubric wants on every case.
    pub checks: &'a [Check],
}

impl<'a> FaultSearch<'a> {
    /// `is_explained` says that the wrong answers already have a likely cause.
    pub fn faults(&self, is_explained: bool) -> Result<Vec<Finding>> {
        let failed = self.cases_for(Check::Uninitialised, |outcome| !outcome.passed());
        let uninitialised = self.program.find_uninitialised(&failed)?;
        let is_explained = is_explained || uninitialised.is_some();
        let unexplained = self.cases_for(Check::Sanitizers, |outcome| {
            outcome.verdict == Verdict::Crash || (outcome.is_wrong() && !is_explained)
        });
        let sanitized = self.program.sanitize(&unexplained)?;
        Ok(sanitized.into_iter().chain(uninitialised).collect())
    }

    fn cases_for(
        &self,
        check: Check,
        is_suspect: impl Fn(&CaseOutcome) -> bool,
    ) -> Vec<(&'a Case, &'a Run)> {
        let everywhere = self.checks.contains(&check);
        let outcomes = self
            .outcomes
            .iter()
            .filter(|outcome| outcome.verdict != Verdict::Skipped);
        let mut chosen: Vec<_> = self.ran.iter().zip(outcomes).collect();
        chosen.retain(|(_, outcome)| everywhere || is_suspect(outcome));
        // A crash is the likeliest to show its cause. A run that met a limit is slow, so one
        // stands for all.
        chosen.sort_by_key(|(_, outcome)| Reverse(outcome.verdict));
        chosen.dedup_by(|(_, a), (_, b)| met_limit(a) && met_limit(b));
        chosen.retain(|(_, outcome)| check == Check::Uninitialised || !met_limit(outcome));
        if !everywhere {
            chosen.truncate(CASES_SEARCHED);
        }
        chosen.into_iter().map(|(&pair, _)| pair).collect()
    }
}

fn met_limit(outcome: &CaseOutcome) -> bool {
    matches!(
        outcome.verdict,
        Verdict::Timeout | Verdict::OutputLimit | Verdict::MemoryLimit
    )
}
