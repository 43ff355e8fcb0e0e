//! Showing that some edits work: the edited files are built as the rubric says, and run in full.

use itertools::Itertools;

use super::context::{SearchContext, is_right};
use crate::build::Variant;
use crate::error::{Result, if_possible};
use crate::examine::faults::faults;
use crate::examine::leaks;
use crate::examine::retries::Retries;
use crate::examine::screen::traps_suffice;
use crate::model::{Case, Effect, Finding, NamedFile, Run, Verdict};
use crate::run::{CaseRun, Program, checks, run_all};

const CASES_SANITIZED: usize = 2;

/// `None` unless every value is right, on the lab's cases and on the fresh ones. Those
/// only rule out a change that merely suits the cases, so a trial will do for any that was `tried`.
pub fn confirm(lab: SearchContext, files: &[NamedFile], tried: &[&Case]) -> Result<Option<Effect>> {
    let program = Program::new(lab.references.runner, files)?;
    if !program.build.succeeded {
        return Ok(None);
    }
    // A program remembers its runs, so a case that comes twice is run once.
    let mut effect = Effect::PassesEveryCase;
    let likeliest_to_fail = lab.failed().map(|(case, _)| case);
    for case in likeliest_to_fail.chain(lab.ran.iter().map(|&(case, _)| case)) {
        match lab.references.verdict(lab.judge, &program, case)? {
            Verdict::Pass => {}
            Verdict::WrongFormat => effect = Effect::GetsEveryValue,
            _ => return Ok(None),
        }
    }
    let is_new = |case: &&Case| tried.iter().all(|it| it.input != case.input);
    for case in lab.fresh()?.iter().filter(is_new) {
        if !is_right(lab.references.verdict(lab.judge, &program, case)?) {
            return Ok(None);
        }
    }
    let mut runs = run_all(&program, lab.ran.iter().map(|&(case, _)| case))?;
    // An edit may only move an unset variable to where the pattern happens to suit it.
    let judge = &|case: &Case, run: &Run| lab.references.judge_one(lab.judge, case, run);
    Retries {
        program: &program,
        judge,
    }
    .with_other_fills(&mut runs)?;
    if runs.iter().any(|it| it.unlucky.is_some()) {
        return Ok(None);
    }
    let is_clean = if_possible(breaks_nothing(lab, &program, &runs))?.unwrap_or(false);
    let overruns = is_clean && if_possible(overruns_anew(lab, &program))?.unwrap_or(false);
    Ok((is_clean && !overruns).then_some(effect))
}

/// A loop that starts or ends outside its array can print the right answer by luck. A fault that
/// the student's own program has at the same line is not the edit's doing.
fn overruns_anew(lab: SearchContext, program: &Program) -> Result<bool> {
    let mended = lab.failed().map(|(case, _)| case);
    let mended = mended.take(CASES_SANITIZED).collect_vec();
    // The edit may also spoil a case that was right, most likely the smallest or the largest.
    let mut passed = lab.ran.iter().filter(|(_, outcome)| outcome.passed());
    let passed = [passed.next(), passed.next_back()];
    let passed = passed.iter().flatten().map(|it| it.0).collect_vec();
    let all = [&mended[..], &passed].concat();
    let fault_in = |program: &Program, cases: &[&Case]| {
        let runs = run_all(program, cases.iter().copied())?;
        let ran: Vec<_> = runs.iter().map(CaseRun::ran).collect();
        checks::sanitize(program, &ran).map(|found| found.map(|it| it.location))
    };
    if !program.has_arrays() || traps_suffice(program) && passes_traps(program, &all)? {
        return Ok(false);
    }
    let fault = fault_in(program, &all)?;
    Ok(fault.is_some()
        && fault != fault_in(lab.program, &mended)?
        && fault != fault_in(lab.program, &passed)?)
}

/// This takes less than half of the time that the sanitizers do.
fn passes_traps(program: &Program, cases: &[&Case]) -> Result<bool> {
    let runs = run_all(&program.rebuilt(Variant::Trapping)?, cases.iter().copied())?;
    Ok(runs.iter().all(|it| it.run.ending.is_exit()))
}

/// Whether it passes the lab's checks and rules, but for what the student's own program fails at
/// the same line.
fn breaks_nothing(lab: SearchContext, program: &Program, runs: &[CaseRun]) -> Result<bool> {
    let mut found = checks::broken_rules(program)?;
    found.extend(faults(program, runs, true)?);
    found.extend(leaks::finding(lab.suite, program, runs)?);
    let is_old = |new: &Finding| {
        let mut old = lab.findings.iter();
        old.any(|old| (&old.name, &old.location) == (&new.name, &new.location))
    };
    Ok(found.iter().all(is_old))
}
