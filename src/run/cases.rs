//! Running a program on many cases. Each gets all of its limits, whatever became of the others.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Program, Repeat};
use crate::error::Result;
use crate::model::{Case, Retry, Run, Verdict};

/// One case, and how a program did on it.
#[derive(Clone)]
pub struct CaseRun<'c> {
    pub case: &'c Case,
    /// The one that is marked.
    pub run: Arc<Run>,
    /// `None` until the run is judged.
    pub verdict: Option<Verdict>,
    pub retry: Option<Retry>,
    /// Whether it goes another way with something else in memory that it never set.
    pub reads_unset: bool,
    /// Such a run, if it earns less.
    pub unlucky: Option<Arc<Run>>,
}

impl<'c> CaseRun<'c> {
    pub fn ran(&self) -> (&'c Case, &Run) {
        (self.case, &self.run)
    }

    pub fn has_passed(&self) -> bool {
        self.verdict == Some(Verdict::Pass)
    }
}

pub fn run_all<'c>(
    program: &Program,
    mut cases: impl Iterator<Item = &'c Case>,
) -> Result<Vec<CaseRun<'c>>> {
    let run = |case: &'c Case| {
        Ok(CaseRun {
            case,
            run: program.run(&case.input, program.runner.limits_for(case), Repeat::First)?,
            verdict: None,
            retry: None,
            reads_unset: false,
            unlucky: None,
        })
    };
    let mut runs: Vec<CaseRun> = Vec::new();
    while !runs.last().is_some_and(|it| it.run.ending.is_timeout())
        && let Some(case) = cases.next()
    {
        runs.push(run(case)?);
    }
    // A program that hangs is often the last one running, so idle cores help with it.
    let rest = cases.collect::<Vec<_>>().into_par_iter().with_max_len(1);
    runs.extend(rest.map(run).collect::<Result<Vec<_>>>()?);
    Ok(runs)
}
