//! Showing that some edits work: the edited files are built as the rubric says, and run in full.

use super::context::{SearchContext, is_right};
use crate::error::Result;
use crate::model::{Effect, NamedFile, Verdict};
use crate::run::Program;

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
    Ok(Some(effect))
}
