//! The finding `memory-leak`.

use super::mistakes::Runs;
use crate::build::leaks::Lost;
use crate::cases::{Staff, Suite, Test};
use crate::error::Result;
use crate::model::{Cause, Finding};
use crate::rubric::Check;
use crate::run::Program;
use crate::text::{plural, some_of};

const MOST_LINES_NAMED: usize = 4;
const REMEDY: &str = "Free each block before the last pointer to it is gone.";

/// With `checks = ["leaks"]`, what a program loses in the cases that it finishes.
pub fn finding(
    staff: &Staff,
    suite: &Suite,
    program: &Program,
    runs: &Runs,
) -> Result<Option<Finding>> {
    if !staff.rubric.run.checks.contains(&Check::Leaks) {
        return Ok(None);
    }
    let tests = suite.tests.iter().zip(runs);
    let tests: Vec<_> = tests
        .filter(|(_, run)| run.as_ref().is_some_and(|run| run.ending.is_exit()))
        .filter(|(test, _)| !suite.leaky.contains(&test.case.name))
        .map(|(test, _)| test)
        .collect();
    let losses = program.leaks(&Vec::from_iter(tests.iter().map(|test| &test.case)))?;
    let mut leaking: Vec<_> = tests.into_iter().zip(losses).collect();
    leaking.retain(|(_, lost)| !lost.is_empty());
    let names = leaking.iter().map(|(test, _)| &test.case.name);
    let shown = leaking.iter().min_by_key(|(test, _)| test.label.hidden);
    Ok(shown.map(|(test, lost)| described(test, lost).shown_by(names)))
}

fn described(test: &Test, lost: &[Lost]) -> Finding {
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
    let amounts = format!("In the case {}, it loses {amounts}.", test.case.name);
    let mut finding = Finding::from(Cause::MemoryLeak);
    finding.advice = format!("{} {REMEDY}", finding.advice);
    finding.location = lost.first().map(|most| most.allocated.clone());
    // The size of a block can be a hidden input.
    match test.label.hidden {
        true => finding.from_hidden_case = Some(amounts),
        false => finding.advice = format!("{} {amounts}", finding.advice),
    }
    finding
}
