//! From what went wrong on each case to what is wrong with the program.

use std::collections::BTreeSet;

use super::judge::Judgement;
use crate::model::{Build, Case, Cause, Finding, Run, Verdict};

/// The general findings of a program, each with the cases that show it. `runs` are those that were
/// not skipped.
pub fn general(judgements: &[Judgement], runs: &[(&Case, &Run)]) -> Vec<Finding> {
    let findings = general_causes(judgements, runs).into_iter().map(|cause| {
        // It takes several cases to show that the input is ignored, so no one case has that cause.
        let showing = judgements.iter().filter(|judgement| match cause {
            Cause::IgnoresInput => judgement.outcome.is_wrong(),
            _ => judgement.causes.contains(&cause),
        });
        Finding::from(cause).shown_by(showing.map(|judgement| judgement.outcome.label.origin()))
    });
    findings.collect()
}

fn general_causes(judgements: &[Judgement], runs: &[(&Case, &Run)]) -> BTreeSet<Cause> {
    let wrong: Vec<_> = judgements
        .iter()
        .filter(|j| j.outcome.verdict == Verdict::WrongAnswer)
        .collect();
    let mut causes: BTreeSet<_> = judgements
        .iter()
        .flat_map(|judgement| judgement.causes.iter().copied())
        .collect();
    // One case can look like anything by chance, so a kind of error has to show on every wrong one,
    // and a pattern in the numbers on more than one.
    causes.retain(|cause| {
        !cause.describes_values()
            || wrong
                .iter()
                .all(|judgement| judgement.causes.contains(cause))
    });
    if wrong.len() < 2 {
        causes.retain(|cause| !matches!(cause, Cause::OffByOne | Cause::StuckAtZero));
        causes.retain(|cause| *cause != Cause::EchoesInput || runs.len() == 1);
    }
    let answers: BTreeSet<_> = runs.iter().map(|(case, _)| &case.expected.stdout).collect();
    let never_varies = runs.iter().all(|(_, run)| {
        run.ending.is_exit() && (&run.stdout, &run.stderr) == (&runs[0].1.stdout, &runs[0].1.stderr)
    });
    if never_varies
        && answers.len() > 1
        && wrong.len() > 1
        && !causes
            .iter()
            .any(|&c| c.describes_values() && c <= Cause::NoOutput)
    {
        return [Cause::IgnoresInput].into();
    }
    causes
}

/// Puts a program's findings in the order of a report. A general remark is left out where a
/// mistake or a fault says more exactly what is wrong.
pub fn arrange(
    mistakes: Vec<Finding>,
    faults: Vec<Finding>,
    mut general: Vec<Finding>,
) -> Vec<Finding> {
    let has_cause = faults
        .iter()
        .any(|fault| fault.cause() != Some(Cause::UninitialisedMemory));
    general.retain(|finding| match finding.cause() {
        Some(Cause::Crashes) => !has_cause,
        cause => mistakes.is_empty() || !cause.is_some_and(Cause::describes_values),
    });
    [mistakes, faults, general].concat()
}

/// Whether every error of a failed build could be a warning under other flags.
pub fn may_be_only_strictness(build: &Build) -> bool {
    let mut errors = build.errors().peekable();
    let is_promoted = |message: &str| {
        ["[-W", "[-fpermissive]"]
            .iter()
            .any(|mark| message.contains(mark))
    };
    build.log.contains("treated as errors")
        || (errors.peek().is_some() && errors.all(|error| is_promoted(&error.message)))
}
