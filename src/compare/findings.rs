//! From what went wrong on each case to what is wrong with the program, and who else did the same.

use std::collections::BTreeSet;

use super::judge::Judgement;
use crate::model::CaseOutcome;
use crate::model::{Build, Case, Cause, Digest, Finding, Run, Severity, Status, Verdict};
use crate::rubric::{BuildRules, Rubric};

/// Starts the name of a group whose failure has no finding.
pub const BY_OUTPUT: &str = "output-";

/// The causes that hold for the program as a whole. `runs` are those that were not skipped.
pub fn general_causes(judgements: &[Judgement], runs: &[(&Case, &Run)]) -> BTreeSet<Cause> {
    let wrong: Vec<_> = judgements
        .iter()
        .filter(|j| j.outcome.verdict == Verdict::WrongAnswer)
        .collect();
    let mut causes: BTreeSet<_> = judgements
        .iter()
        .flat_map(|judgement| judgement.causes.iter().copied())
        .collect();
    // One case can look like anything by chance, so a kind of error has to show on every wrong one.
    causes.retain(|cause| {
        !cause.describes_values()
            || wrong
                .iter()
                .all(|judgement| judgement.causes.contains(cause))
    });
    let answers: BTreeSet<_> = runs.iter().map(|(case, _)| &case.expected.stdout).collect();
    let never_varies = runs
        .iter()
        .all(|(_, run)| run.ending.is_exit() && run.stdout == runs[0].1.stdout);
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
    causes: BTreeSet<Cause>,
) -> Vec<Finding> {
    let has_cause = faults
        .iter()
        .any(|fault| fault.name != Cause::UninitialisedMemory.name());
    let is_superseded = |cause: Cause| match cause {
        Cause::Crashes => has_cause,
        _ => !mistakes.is_empty() && cause.describes_values(),
    };
    let general: Vec<_> = causes
        .into_iter()
        .filter(|&cause| !is_superseded(cause))
        .map(Finding::from)
        .collect();
    [mistakes, faults, general].concat()
}

/// Replaces a finding's advice with the rubric's own, where it has some.
pub fn reword(findings: &mut [Finding], rubric: &Rubric) {
    for finding in findings {
        if let Some(feedback) = rubric
            .findings
            .get(&finding.name)
            .and_then(|rule| rule.feedback.as_ref())
        {
            finding.advice.clone_from(feedback);
        }
    }
}

pub fn broken_function_rules(rules: &BuildRules, used: &BTreeSet<String>) -> Vec<Finding> {
    let is_used = |name: &&String| used.contains(name.trim_start_matches('_'));
    let forbidden: Vec<_> = rules
        .forbid
        .iter()
        .filter(is_used)
        .map(String::as_str)
        .collect();
    let missing: Vec<_> = rules
        .require
        .iter()
        .filter(|name| !is_used(name))
        .map(String::as_str)
        .collect();
    let broken = [
        (Cause::ForbiddenFunction, forbidden),
        (Cause::MissingFunction, missing),
    ];
    let finding = |(cause, names): (Cause, Vec<&str>)| Finding {
        advice: format!(
            "{}: {}.",
            cause.advice().trim_end_matches('.'),
            names.join(", ")
        ),
        ..cause.into()
    };
    broken
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(finding)
        .collect()
}

/// Whether every error of a failed build could be a warning under other flags.
pub fn may_be_only_strictness(build: &Build) -> bool {
    let mut errors = build
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .peekable();
    let is_promoted = |message: &str| {
        ["[-W", "[-fpermissive]"]
            .iter()
            .any(|mark| message.contains(mark))
    };
    build.log.contains("treated as errors")
        || (errors.peek().is_some() && errors.all(|error| is_promoted(&error.message)))
}

/// The same name for students who failed in the same way: by finding first, and then by output.
pub fn group(status: Status, findings: &[Finding], cases: &[CaseOutcome]) -> Option<String> {
    let causes: Vec<_> = findings
        .iter()
        .filter_map(|finding| Cause::named(&finding.name))
        .collect();
    if status != Status::Graded {
        let strict = status == Status::CompileError && causes.contains(&Cause::RejectedByWerror);
        return Some(if strict {
            Cause::RejectedByWerror.name().to_owned()
        } else {
            status.to_string()
        });
    }
    if cases.iter().all(|case| case.verdict == Verdict::Pass) {
        return None;
    }
    let mut names: Vec<_> = findings
        .iter()
        .map(|f| f.name.as_str())
        .filter(|name| Cause::named(name).is_none())
        .collect();
    names.sort_unstable();
    if names.is_empty() && cases.iter().any(CaseOutcome::is_wrong) {
        // A broken rule on functions is not why a case fails.
        names.extend(
            causes
                .iter()
                .filter(|&&c| c > Cause::MissingFunction && !c.is_format())
                .min()
                .map(|c| c.name()),
        );
    } else if names.is_empty() {
        let slips = causes
            .iter()
            .filter(|&&cause| cause.is_format() || cause == Cause::MalformedMove);
        names.extend(slips.map(|cause| cause.name()));
    }
    if names.is_empty() {
        let wrong = cases
            .iter()
            .map(|case| case.is_wrong().then_some(case.signature));
        return Some(format!(
            "{BY_OUTPUT}{}",
            Digest::of(&wrong.collect::<Vec<_>>()).short()
        ));
    }
    Some(names.join("+"))
}
