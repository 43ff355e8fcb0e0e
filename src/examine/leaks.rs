//! The finding `memory-leak`.

use itertools::Itertools;

use crate::build::{Leak, LeakKind};
use crate::cases::Suite;
use crate::error::Result;
use crate::model::{Case, Cause, Explanation, Finding, Location, TestReport};
use crate::rubric::Check;
use crate::run::{CaseRun, Program, checks};
use crate::text::{plural, some_of};

const MOST_LINES_NAMED: usize = 4;

/// With `checks = ["leaks"]`, what a program leaks in the cases that it finishes.
pub fn finding(suite: &Suite, program: &Program, runs: &[CaseRun]) -> Result<Option<Finding>> {
    if !program.runner.rules.checks.contains(&Check::Leaks) {
        return Ok(None);
    }
    let cases = (runs.iter().map(CaseRun::ran))
        .filter(|(_, run)| run.ending.is_exit() && run.was_built())
        // A test that fails may stop before it frees what it made.
        .filter(|(_, run)| {
            matches!(
                run.test,
                None | Some(TestReport::Passed | TestReport::Command(_))
            )
        })
        .map(|(case, _)| case)
        .collect_vec();
    let all = cases.iter().zip(checks::leaks(program, &cases)?);
    let blamed = all.update(|(case, leaks)| leaks.retain(|it| !suite.excuses(case, it.kind)));
    let leaking = blamed.filter(|(_, leaks)| !leaks.is_empty());
    let shown = leaking.min_by_key(|(case, _)| (case.hidden, case.input.rank()));
    Ok(shown.map(|(case, leaks)| described(case, &leaks)))
}

fn described(case: &Case, leaks: &[Leak]) -> Finding {
    let amounts = leaks.iter().map(|leak| {
        let Location { file, line } = &leak.allocated;
        let bytes = plural(leak.bytes as usize, "byte");
        let [blocks, files] = ["block", "file"].map(|noun| plural(leak.blocks as usize, noun));
        match leak.kind {
            LeakKind::OpenFile => format!("{files} opened at {file}:{line}"),
            _ => format!("{bytes} in {blocks} allocated at {file}:{line}"),
        }
    });
    let amounts = some_of(amounts, MOST_LINES_NAMED);
    // The size of a block can be a hidden input.
    let amounts = Explanation::quoting(
        "",
        format!("In the case {}, it leaks {amounts}.", case.name),
    );
    let kinds = leaks.iter().map(|leak| leak.kind).dedup();
    let advice = kinds
        .map(advice)
        .fold(Explanation::default(), Explanation::then);
    Finding {
        advice: advice.then(amounts),
        location: leaks.first().map(|worst| worst.allocated.clone()),
        ..Finding::from(Cause::MemoryLeak).shown_by([case.origin()])
    }
}

fn advice(kind: LeakKind) -> &'static str {
    match kind {
        LeakKind::Lost => {
            "Your program loses memory: it allocates blocks, never frees them, and keeps no pointer \
            to them. Free each block before the last pointer to it is gone."
        }
        LeakKind::Reachable => {
            "Your program ends with blocks that it has not freed. Free them before it returns \
            from main or calls exit."
        }
        LeakKind::OpenFile => {
            "Your program ends with a file still open. Close each file that you open."
        }
    }
}
