//! The finding `memory-leak`.

use itertools::Itertools;

use crate::build::Lost;
use crate::cases::Suite;
use crate::error::Result;
use crate::model::{Case, Cause, Explanation, Finding};
use crate::rubric::Check;
use crate::run::{CaseRun, Program, checks};
use crate::text::{plural, some_of};

const MOST_LINES_NAMED: usize = 4;
const REMEDY: &str = "Free each block before the last pointer to it is gone.";

/// With `checks = ["leaks"]`, what a program loses in the cases that it finishes.
pub fn finding(suite: &Suite, program: &Program, runs: &[CaseRun]) -> Result<Option<Finding>> {
    if !program.runner.rules.checks.contains(&Check::Leaks) {
        return Ok(None);
    }
    let cases = (runs.iter().map(CaseRun::ran))
        .filter(|(case, run)| {
            run.ending.is_exit() && run.was_built() && !suite.leaky.contains(&case.name)
        })
        .map(|(case, _)| case)
        .collect_vec();
    let losses = cases.iter().zip(checks::leaks(program, &cases)?);
    let leaking = losses.filter(|(_, lost)| !lost.is_empty());
    let shown = leaking.min_by_key(|(case, _)| case.hidden);
    Ok(shown.map(|(case, lost)| described(case, &lost)))
}

fn described(case: &Case, lost: &[Lost]) -> Finding {
    let amounts = lost.iter().map(|lost| {
        format!(
            "{} in {} allocated at {}:{}",
            plural(lost.bytes as usize, "byte"),
            plural(lost.blocks as usize, "block"),
            lost.allocated.file,
            lost.allocated.line
        )
    });
    let amounts = some_of(amounts, MOST_LINES_NAMED);
    // The size of a block can be a hidden input.
    let amounts = Explanation::quoting(
        "",
        format!("In the case {}, it loses {amounts}.", case.name),
    );
    let mut finding = Finding::from(Cause::MemoryLeak).shown_by([case.origin()]);
    finding.advice = finding.advice.then(REMEDY).then(amounts);
    finding.location = lost.first().map(|most| most.allocated.clone());
    finding
}
