//! Running a program on many cases, without letting an endless loop cost the full limit on each.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Program, Repeat, Runner};
use crate::error::Result;
use crate::model::{Case, Ending, Limits, Run};

/// After this many time-outs, a program has a fifth of the time for each further case. So it is
/// with output.
pub const TIMEOUTS_IN_FULL: usize = 2;
/// After this many in a row, the rest are skipped.
const MOST_TIMEOUTS: usize = 12;

/// The limits that a program has met so far.
#[derive(Clone, Copy, Default)]
struct Overruns {
    timeouts: usize,
    timeouts_in_a_row: usize,
    floods: usize,
}

impl Overruns {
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

impl Runner {
    /// A run for each case, or `None` for one that was skipped.
    pub fn run_all<'c>(
        &self,
        program: &Program,
        cases: impl Iterator<Item = &'c Case>,
    ) -> Result<Vec<Option<Arc<Run>>>> {
        let cases: Vec<_> = cases.collect();
        let mut runs = Vec::new();
        let mut cut_short = Vec::new();
        let mut overruns = Overruns::default();
        while runs.len() < cases.len() && overruns.timeouts_in_a_row < MOST_TIMEOUTS {
            let before = overruns;
            // A program that hangs is often the last one running, so idle cores may help with it.
            let at_once = match before.has_less_time() {
                true => MOST_TIMEOUTS - before.timeouts_in_a_row,
                false => 1,
            };
            let next = cases[runs.len()..].par_iter().take(at_once);
            let next = next.map(|case| self.run_one(program, case, before));
            for run in next.collect::<Result<Vec<_>>>()? {
                if before.has_less_time() && run.ending.is_timeout() {
                    cut_short.push(runs.len());
                }
                overruns.count(run.ending);
                runs.push(Some(run));
            }
        }
        cut_short.extend(runs.len()..cases.len());
        runs.resize(cases.len(), None);
        if runs.iter().flatten().any(|run| run.ending.is_exit()) {
            self.retry_in_full(program, &cases, cut_short, &mut runs)?;
        }
        Ok(runs)
    }

    /// A program that finishes some cases may be slow, and not stuck. It gets all of its time on
    /// those that were cut short, the smallest first, for as long as that helps.
    fn retry_in_full(
        &self,
        program: &Program,
        cases: &[&Case],
        mut cut_short: Vec<usize>,
        runs: &mut [Option<Arc<Run>>],
    ) -> Result<()> {
        cut_short.sort_by_key(|&index| cases[index].input.size());
        for index in cut_short {
            let run = self.run_one(program, cases[index], Overruns::default())?;
            if run.ending.is_timeout() {
                break;
            }
            runs[index] = Some(run);
        }
        Ok(())
    }

    fn run_one(&self, program: &Program, case: &Case, overruns: Overruns) -> Result<Arc<Run>> {
        let mut limits = self.limits_for(case);
        if overruns.has_less_time() {
            limits.time /= 5;
        }
        if overruns.floods >= TIMEOUTS_IN_FULL {
            limits.output = (limits.output / 5).max(room_for_answer(case));
        }
        program.run(&case.input, limits, Repeat::First)
    }

    /// The rubric's limits, with room for the case's own answer.
    pub fn limits_for(&self, case: &Case) -> Limits {
        let needed = room_for_answer(case);
        let limits = self.rules.limits;
        Limits {
            output: limits.output.max(needed),
            disk: limits.disk.max(needed),
            ..limits
        }
    }
}

fn room_for_answer(case: &Case) -> u64 {
    let files: usize = case
        .expected
        .files
        .iter()
        .map(|file| file.bytes.len())
        .sum();
    2 * (files + case.expected.stdout.len()) as u64
}
