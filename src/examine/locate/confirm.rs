//! Showing that some edits work: the edited files are built as the rubric says, and run in full.

use super::context::{SearchContext, is_right};
use crate::error::Result;
use crate::examine::retries::Retries;
use crate::model::{Case, Effect, NamedFile, Run, Verdict};
use crate::run::{Program, run_all};

/// `None` unless every value is right, on the lab's cases and on fresh ones.
pub fn confirm(lab: SearchContext, files: &[NamedFile]) -> Result<Option<Effect>> {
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
    for case in lab.fresh()? {
        if !is_right(lab.references.verdict(lab.judge, &program, case)?) {
            return Ok(None);
        }
    }
    Ok((!is_lucky(lab, &program)?).then_some(effect))
}

/// An edit may only move an unset variable to where the pattern happens to suit it.
fn is_lucky(lab: SearchContext, program: &Program) -> Result<bool> {
    let mut runs = run_all(program, lab.ran.iter().map(|&(case, _)| case))?;
    let judge = &|case: &Case, run: &Run| lab.references.judge_one(lab.judge, case, run);
    Retries { program, judge }.with_other_fills(&mut runs)?;
    Ok(runs.iter().any(|it| it.unlucky.is_some()))
}
