//! Choosing the cases on which a program is run again, in search of a fault behind its output.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::error::{Result, if_possible};
use crate::model::{Case, Finding, Run, Verdict};
use crate::rubric::Check;
use crate::run::{CaseRun, Program, checks};

/// How many of its failed cases a program is run on again.
const CASES_SEARCHED: usize = 4;

type CheckedRuns = fn(&Program, &[(&Case, &Run)]) -> Result<Option<Finding>>;

/// `is_explained` says that the wrong answers already have a likely cause.
pub fn faults(program: &Program, runs: &[CaseRun], is_explained: bool) -> Result<Vec<Finding>> {
    let search = |check, search: CheckedRuns, is_suspect: &dyn Fn(Verdict) -> bool| {
        let is_asked_for = program.runner.rules.checks.contains(&check);
        let chosen = runs
            .iter()
            .filter(|it| is_asked_for || it.verdict.is_some_and(is_suspect));
        // A crash is the likeliest to show its cause. A run that met a limit is slow, so one
        // stands for all.
        let chosen = (chosen.sorted_by_key(|it| Reverse(it.verdict)))
            .dedup_by(|a, b| met_limit(a) && met_limit(b))
            .filter(|it| check == Check::Uninitialised || !met_limit(it))
            .filter_map(CaseRun::ran);
        match is_asked_for {
            true => search(program, &chosen.collect_vec()),
            // Here it would only have explained a mark, so the mark stands without it.
            false => Ok(
                if_possible(search(program, &chosen.take(CASES_SEARCHED).collect_vec()))?
                    .unwrap_or(None),
            ),
        }
    };
    let uninitialised = search(Check::Uninitialised, checks::find_uninitialised, &|it| {
        it != Verdict::Pass
    })?;
    let is_explained = is_explained || uninitialised.is_some();
    let sanitized = search(Check::Sanitizers, checks::sanitize, &|verdict| {
        verdict == Verdict::Crash || verdict > Verdict::WrongFormat && !is_explained
    })?;
    Ok(sanitized.into_iter().chain(uninitialised).collect())
}

fn met_limit(run: &CaseRun) -> bool {
    run.verdict > Some(Verdict::Crash)
}
