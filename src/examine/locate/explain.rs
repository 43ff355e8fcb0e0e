//! What can be said of a failing program besides its line: when it fails, and what it did.

use std::cmp::Reverse;
use std::time::Duration;

use itertools::Itertools;

use super::context::SearchContext;
use crate::error::{Result, if_possible};
use crate::examine::conditions::Trial;
use crate::examine::observe::{Example, observe};
use crate::model::{Case, CaseOutcome, FailsWhen, Observation, Secret, Verdict};
use crate::run::Repeat;

/// A run on a fresh input gets this part of the lab's time.
const SHARE_OF_TIME: u32 = 40;
/// Merely starting a program can take a few milliseconds.
const LEAST_TIME: Duration = Duration::from_millis(25);
const MOST_RECORDINGS: usize = 2;

impl SearchContext<'_, '_> {
    pub fn fails_when(&self) -> Result<Option<FailsWhen>> {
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
        let found = conditions.find(inputs, &marked.collect_vec(), |case| {
            let mut limits = self.references.runner.limits_for(case);
            limits.time = (limits.time / SHARE_OF_TIME).max(LEAST_TIME.min(limits.time));
            let run = self.program.run(&case.input, limits, Repeat::First)?;
            Ok(match run.ending.is_timeout() {
                true => Trial::Slow,
                false => trial(self.references.verdict_on(self.judge, case, &run)?),
            })
        })?;
        Ok(found.map(|found| FailsWhen {
            quotes_hidden: found
                .when
                .as_ref()
                .is_some_and(|it| self.is_hidden_value(it)),
            ..found
        }))
    }

    /// Whether a condition says that the input is one number, which is a hidden case. Everybody
    /// should think of 0 and 1, so they give nothing away.
    fn is_hidden_value(&self, condition: &str) -> bool {
        let named = regex::regex!(r"\bis (-?[0-9.]*[0-9])").captures_iter(condition);
        let named = named.filter_map(|it| it[1].parse::<f64>().ok());
        let named = named.filter(|it| it.abs() > 1.0).collect_vec();
        let mut hidden = self.ran.iter().filter(|(case, _)| case.hidden);
        hidden.any(|(case, _)| {
            let value = self.as_text(&case.input).trim().parse();
            value.is_ok_and(|it| named.contains(&it))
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
