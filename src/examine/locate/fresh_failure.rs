//! An input that a program fails on, and that gives away no hidden case.

use super::context::{SearchContext, is_right};
use crate::error::Result;
use crate::model::{Case, Input, Run, Verdict};

impl SearchContext<'_, '_> {
    /// `None` where a public case shows as much, or no such input is found.
    pub fn fresh_failure(&self, smallest: Option<&Case>) -> Result<Option<Case>> {
        let is_wrong = self.failed().next().is_some();
        let is_as_bad = |verdict| verdict != Verdict::Pass && is_right(verdict) != is_wrong;
        let mut public = self.ran.iter().filter(|(case, _)| !case.hidden);
        if public.any(|(_, outcome)| is_as_bad(outcome.verdict)) {
            return Ok(None);
        }
        let time = self.references.runner.rules.limits.time;
        let shows_it = |case: &Case| {
            let fails = |run: &Run| {
                let verdict = self.references.verdict_on(self.judge, case, run);
                verdict.map(is_as_bad)
            };
            Ok(!self.is_hidden(&case.input)
                && fails(&*self.quick_run(case, time)?)?
                && fails(&*self.real_run(case)?)?)
        };
        let first_among = |cases: &mut dyn Iterator<Item = &Case>| -> Result<_> {
            for case in cases {
                if shows_it(case)? {
                    return Ok(Some(case.clone()));
                }
            }
            Ok(None)
        };
        let mut found = first_among(&mut smallest.into_iter().chain(self.fresh()?))?;
        // Shrinking takes many runs, so without hints it is left until it is needed.
        if found.is_none() && smallest.is_none() {
            found = first_among(&mut self.smallest_failing()?.iter())?;
        }
        match found {
            None => self.rare_failure(shows_it),
            found => Ok(found),
        }
    }

    pub fn is_hidden(&self, input: &Input) -> bool {
        let text = self.as_text(input);
        let mut hidden = self.ran.iter().filter(|(case, _)| case.hidden);
        hidden.any(|(case, _)| {
            self.as_text(&case.input)
                .split_whitespace()
                .eq(text.split_whitespace())
        })
    }
}
