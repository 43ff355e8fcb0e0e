//! Running a program on many cases, without letting an endless loop cost the full limit on each.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Program, Repeat};
use crate::error::Result;
use crate::model::{Case, Ending, Retry, Run, Verdict};

/// After this many time-outs, a program has a fifth of the time for each further case. So it is
/// with output.
pub const TIMEOUTS_IN_FULL: usize = 2;
/// After this many in a row, the rest are skipped.
const MOST_TIMEOUTS: usize = 12;

/// The limits that a program has met so far.
#[derive(Clone, Copy, Default)]
struct LimitsMet {
    timeouts: usize,
    timeouts_in_a_row: usize,
    floods: usize,
}

impl LimitsMet {
    fn count(&mut self, ending: Ending) {
        self.timeouts += usize::from(ending.is_timeout());
        self.floods += usize::from(ending == Ending::OutputLimit);
        self.timeouts_in_a_row = match ending.is_timeout() {
            true => self.timeouts_in_a_row + 1,
            false => 0,
        };
    }

    fn has_less_time(self) -> bool {
        self.timeouts >= TIMEOUTS_IN_FULL
    }
}

/// One case, and how a program did on it.
#[derive(Clone)]
pub struct CaseRun<'c> {
    pub case: &'c Case,
    /// `None` if it was skipped.
    pub run: Option<Arc<Run>>,
    /// `None` until the run is judged.
    pub verdict: Option<Verdict>,
    pub retry: Option<Retry>,
}

impl<'c> CaseRun<'c> {
    pub fn ran(&self) -> Option<(&'c Case, &Run)> {
        Some((self.case, self.run.as_deref()?))
    }

    pub fn has_passed(&self) -> bool {
        self.verdict == Some(Verdict::Pass)
    }
}

pub fn run_all<'c>(
    program: &Program,
    cases: impl Iterator<Item = &'c Case>,
) -> Result<Vec<CaseRun<'c>>> {
    let mut runs = cases
        .map(|case| CaseRun {
            case,
            run: None,
            verdict: None,
            retry: None,
        })
        .collect_vec();
    let (mut done, mut cut_short) = (0, Vec::new());
    let mut overruns = LimitsMet::default();
    while done < runs.len() && overruns.timeouts_in_a_row < MOST_TIMEOUTS {
        let before = overruns;
        // A program that hangs is often the last one running, so idle cores may help with it.
        let at_once = match before.has_less_time() {
            true => MOST_TIMEOUTS - before.timeouts_in_a_row,
            false => 1,
        };
        let next = runs[done..].par_iter().take(at_once);
        let next = next.map(|it| run_one(program, it.case, before));
        for run in next.collect::<Result<Vec<_>>>()? {
            if before.has_less_time() && run.ending.is_timeout() {
                cut_short.push(done);
            }
            overruns.count(run.ending);
            runs[done].run = Some(run);
            done += 1;
        }
    }
    cut_short.extend(done..runs.len());
    // A program that finishes some cases may be slow, and not stuck. It gets all of its time on
    // those that were cut short, the smallest first, for as long as that helps.
    let may_be_slow = runs
        .iter()
        .filter_map(CaseRun::ran)
        .any(|(_, run)| run.ending.is_exit());
    cut_short.sort_by_key(|&index| runs[index].case.input.size());
    for index in cut_short.into_iter().filter(|_| may_be_slow) {
        let run = run_one(program, runs[index].case, LimitsMet::default())?;
        if run.ending.is_timeout() {
            break;
        }
        (runs[index].run, runs[index].retry) = (Some(run), Some(Retry::FullTime));
    }
    Ok(runs)
}

fn run_one(program: &Program, case: &Case, overruns: LimitsMet) -> Result<Arc<Run>> {
    let mut limits = program.runner.limits_for(case);
    if overruns.has_less_time() {
        limits.time /= 5;
    }
    if overruns.floods >= TIMEOUTS_IN_FULL {
        limits.output = (limits.output / 5).max(2 * case.expected.size() as u64);
    }
    program.run(&case.input, limits, Repeat::First)
}
