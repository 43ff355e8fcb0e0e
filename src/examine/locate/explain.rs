//! What can be said of a failing program besides its line: when it fails, and what it did.

use std::cmp::Reverse;
use std::time::Duration;

use itertools::Itertools;

use super::context::SearchContext;
use crate::error::{Result, if_possible};
use crate::examine::conditions::Trial;
use crate::examine::observe::{Example, observe};
use crate::model::{Case, CaseOutcome, Cause, FailsWhen, Input, Observation, Secret, Verdict};

/// A run on a fresh input gets this part of the lab's time.
const SHARE_OF_TIME: u32 = 40;
/// Merely starting a program can take a few milliseconds.
const LEAST_TIME: Duration = Duration::from_millis(25);
const MOST_RECORDINGS: usize = 2;

impl SearchContext<'_, '_> {
    pub fn fails_when(&self, smallest: Option<&Input>) -> Result<Option<FailsWhen>> {
        // Where a run can be right by luck, one try of an input shows nothing.
        let has_ended_badly = self.ran.iter().any(|(_, outcome)| outcome.ended_badly);
        if has_ended_badly && self.has(Cause::UninitialisedMemory) {
            return Ok(None);
        }
        let Some((inputs, conditions)) = self.conditions()? else {
            return Ok(None);
        };
        let trial = |verdict| match verdict {
            Verdict::Pass => Trial::Right,
            Verdict::WrongFormat => Trial::Slip,
            _ => Trial::Wrong,
        };
        let marked = self
            .ran
            .iter()
            .map(|(case, outcome)| (&case.input, trial(outcome.verdict)));
        let time = self.references.runner.rules.limits.time;
        let time = (time / SHARE_OF_TIME).max(LEAST_TIME.min(time));
        let is_hidden = |input: &_| self.is_hidden(input);
        conditions.find(inputs, &marked.collect_vec(), smallest, is_hidden, |case| {
            let run = self.quick_run(case, time)?;
            Ok(match run.ending.is_timeout() {
                true => Trial::Slow,
                false => trial(self.references.verdict_on(self.judge, case, &run)?),
            })
        })
    }

    /// On the failing input that the student is likeliest to be shown: a public case, or else the
    /// `fresh` one, or else the smallest hidden case. Gives the reason if none can be recorded.
    pub fn observation(
        &self,
        fresh: Option<(&Case, &CaseOutcome)>,
    ) -> Result<Result<Observation, String>> {
        let wrong = self.ran.iter().copied().filter(|(_, it)| it.is_wrong());
        let (hidden, mut public): (Vec<_>, Vec<_>) = wrong.partition(|(it, _)| it.hidden);
        public.sort_by_key(|(_, outcome)| Reverse(outcome.verdict == Verdict::Crash));
        let cases = |all: Vec<_>| all.into_iter().map(|it| (it, true));
        let examples = cases(public)
            .chain(fresh.map(|it| (it, false)))
            .chain(cases(hidden));
        let mut why = String::new();
        for ((case, outcome), is_case) in examples.take(MOST_RECORDINGS) {
            let run = &*self.real_run(case)?;
            match if_possible(observe(
                self.program,
                &Example {
                    case,
                    outcome,
                    run,
                    findings: self.findings,
                },
            ))? {
                Ok((files, account)) => {
                    return Ok(Ok(Observation {
                        case: is_case.then(|| case.name.clone()),
                        files,
                        account: Secret::new(account),
                    }));
                }
                Err(reason) => why = reason,
            }
        }
        Ok(Err(why))
    }
}
