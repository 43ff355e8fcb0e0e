//! Choosing the cases on which a program is run again with the sanitizers.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::error::{Result, if_possible};
use crate::model::{Cause, Finding, Verdict};
use crate::rubric::Check;
use crate::run::{CaseRun, Program, checks};

/// How many of its failed cases a program is run on again.
const CASES_SEARCHED: usize = 4;

/// `is_settled` says that the wrong answers already have a likely cause, or are known to have no
/// fault behind them.
pub fn faults(program: &Program, runs: &[CaseRun], is_settled: bool) -> Result<Vec<Finding>> {
    let unset = runs.iter().filter(|it| it.reads_unset);
    let origins = unset.map(|it| it.case.origin()).collect_vec();
    // Memory is often unset because what was meant for it went past an array's end.
    let follows_unset = !origins.is_empty();
    let is_settled = is_settled || follows_unset && !program.has_arrays();
    let unset = follows_unset.then(|| Finding::from(Cause::UninitialisedMemory).shown_by(origins));

    let is_asked_for = program.runner.rules.checks.contains(&Check::Sanitizers);
    let chosen = runs.iter().filter(|it| match it.verdict {
        Some(Verdict::Crash) => true,
        Some(Verdict::WrongAnswer) => is_asked_for || !is_settled,
        // A run that met a limit would only meet it again.
        verdict => is_asked_for && verdict < Some(Verdict::Crash),
    });
    // A crash is the likeliest to show its cause.
    let chosen = chosen.sorted_by_key(|it| (Reverse(it.verdict), it.case.input.rank()));
    let chosen = chosen.map(CaseRun::ran).collect_vec();
    let has_crashed = runs.iter().any(|it| it.verdict == Some(Verdict::Crash));
    let sanitized = match is_asked_for {
        true => checks::sanitize(program, &chosen)?,
        // Here it would only have explained a mark, so the mark stands without it.
        false => if_possible(checks::sanitize(
            program,
            &chosen[..chosen.len().min(CASES_SEARCHED)],
        ))?
        .unwrap_or(None)
        // With zeros for values, it may divide by one of them.
        .filter(|it| !follows_unset || it.is(Cause::MemoryError) || has_crashed),
    };
    let finished = runs
        .iter()
        .map(CaseRun::ran)
        .filter(|(_, run)| run.ending.is_exit());
    let finished = finished.sorted_by_key(|(case, _)| (case.hidden, case.input.rank()));
    let race = match program.runner.rules.checks.contains(&Check::Races) {
        true => checks::race(program, &finished.collect_vec())?,
        false => None,
    };
    Ok(sanitized.into_iter().chain(unset).chain(race).collect())
}
