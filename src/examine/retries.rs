//! Before a failed case counts, finding out whether labgrade made it fail.
//!
//! A program that passes is never run again, so none of this costs it anything.

use std::sync::Arc;

use itertools::Itertools;

use crate::build::Variant;
use crate::c::shim::Fill;
use crate::error::{Result, if_possible};
use crate::model::{Case, CaseOutcome, Digest, Ending, Limits, Points, Refusal, Retry, Run};
use crate::run::{CaseRun, Program, Repeat, run_all};

/// A program that goes the same way from so many other starting times does not go by chance.
const OTHER_STARTS: u8 = 8;
/// How many ways of failing are looked into, where none has yet turned out to be ours.
const MOST_WAYS: usize = 6;
/// A look at a program that ran out of time gets this part of the limit.
const GLANCE: u32 = 10;

/// Tries a program's failed cases again, and keeps the runs that earn more.
pub struct Retries<'a> {
    pub program: &'a Program<'a>,
    pub judge: &'a dyn Fn(&Case, &Run) -> Result<CaseOutcome>,
}

impl Retries<'_> {
    /// Gives what the sandbox refused the program on the cases that it still fails.
    pub fn apply(&self, runs: &mut [CaseRun]) -> Result<Vec<Refusal>> {
        self.with_lighter_zeroing(runs)?;
        self.unpinned(runs)?;
        let observed = ways_of_failing(runs).into_iter();
        let observed: Vec<_> = observed
            .map(|(case, run)| self.observed(case, &run))
            .try_collect()?;
        let refusals = observed.iter().flat_map(|run| &run.trace.refusals);
        Ok(refusals.unique().cloned().collect())
    }

    /// Zeroing a large local array on every call can be what uses up a program's time.
    fn with_lighter_zeroing(&self, runs: &mut [CaseRun]) -> Result<()> {
        let mut ran = runs.iter().filter_map(CaseRun::ran);
        let Some((slow, _)) = ran.find(|(_, run)| run.ending == Ending::CpuLimit) else {
            return Ok(());
        };
        let Ok(lighter) = if_possible(self.program.rebuilt(Variant::FrameTops(Fill::Zero)))? else {
            return Ok(());
        };
        let mut limits = self.program.runner.limits_for(slow);
        limits.time /= 2;
        if lighter
            .run(&slow.input, limits, Repeat::First)?
            .ending
            .is_exit()
        {
            let again = run_all(&lighter, runs.iter().map(|it| it.case))?;
            for (kept, run) in runs.iter_mut().zip(again) {
                run.run.map_or(Ok(()), |run| {
                    self.keep_if_better(kept, run, Retry::LighterZeroing)
                })?;
            }
        }
        lighter.save()
    }

    /// Believes a run without the shim's pins if it does better, unless that is luck.
    fn unpinned(&self, runs: &mut [CaseRun]) -> Result<()> {
        let samples = ways_of_failing(runs);
        let differences = samples
            .iter()
            .map(|(case, run)| self.differs_unpinned(case, run));
        if !differences.process_results(|mut all| all.any(|differs| differs))? {
            return Ok(());
        }
        for kept in runs.iter_mut().filter(|it| !it.has_passed()) {
            let run = self.run(kept.case, Repeat::Unpinned)?;
            let is_hopeless = run.ending.is_timeout();
            match kept.ran() {
                // The first run may also have met a passing fault of the machine's.
                Some((case, first)) if self.goes_by_chance(case, first)? => {
                    self.keep_if_better(kept, self.run(kept.case, Repeat::Again)?, Retry::Again)?;
                }
                _ => self.keep_if_better(kept, run, Retry::Unpinned)?,
            }
            if is_hopeless {
                break;
            }
        }
        Ok(())
    }

    fn differs_unpinned(&self, case: &Case, first: &Run) -> Result<bool> {
        // An endless loop is not given its time again without a reason.
        if first.ending.is_timeout()
            && !first.trace.used_pinned_values()
            && self.observed(case, first)?.ending.is_timeout()
        {
            return Ok(false);
        }
        let unpinned = self.run(case, Repeat::Unpinned)?;
        // Without the shim's buffering, a run that is cut short loses some of its output.
        if !unpinned.ending.is_exit() || unpinned.behaves_like(first) {
            return Ok(false);
        }
        Ok(!self.goes_by_chance(case, first)?
            || !self.run(case, Repeat::Again)?.behaves_like(first))
    }

    /// Whether what the program does depends on the time or the process id that it starts with.
    /// The real ones would then give it another mark on each run.
    fn goes_by_chance(&self, case: &Case, first: &Run) -> Result<bool> {
        for seconds in (1..=OTHER_STARTS).filter(|_| first.trace.used_pinned_values()) {
            let limits = self.brief_limits(case, first);
            let other = self
                .program
                .run(&case.input, limits, Repeat::LaterBy(seconds))?;
            let is_alike = match first.ending.is_timeout() {
                true => other.ending.is_timeout(),
                false => other.behaves_like(first),
            };
            if !is_alike {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn keep_if_better(&self, kept: &mut CaseRun, run: Arc<Run>, retry: Retry) -> Result<()> {
        let so_far = kept
            .ran()
            .map(|(case, run)| (self.judge)(case, run))
            .transpose()?;
        let outcome = (self.judge)(kept.case, &run)?;
        if Some(merit(&outcome)) > so_far.as_ref().map(merit) {
            (kept.run, kept.verdict, kept.retry) = (Some(run), Some(outcome.verdict), Some(retry));
        }
        Ok(())
    }

    fn observed(&self, case: &Case, first: &Run) -> Result<Arc<Run>> {
        (self.program).run(
            &case.input,
            self.brief_limits(case, first),
            Repeat::Observed,
        )
    }

    fn run(&self, case: &Case, repeat: Repeat) -> Result<Arc<Run>> {
        (self.program).run(&case.input, self.program.runner.limits_for(case), repeat)
    }

    fn brief_limits(&self, case: &Case, first: &Run) -> Limits {
        let mut limits = self.program.runner.limits_for(case);
        if first.ending.is_timeout() {
            limits.time /= GLANCE;
        }
        limits
    }
}

/// Orders outcomes by what they earn, whatever the rubric's costs.
fn merit(outcome: &CaseOutcome) -> (bool, &Points, bool, bool) {
    (
        outcome.passed(),
        &outcome.right,
        !outcome.ended_badly,
        !outcome.slipped,
    )
}

/// The first case of each way in which runs have failed.
fn ways_of_failing<'c>(runs: &[CaseRun<'c>]) -> Vec<(&'c Case, Arc<Run>)> {
    let failed = runs.iter().filter(|it| !it.has_passed());
    let ways = (failed.filter_map(|it| Some((it, it.run.clone()?)))).unique_by(|(it, run)| {
        let signs = (&run.stderr, run.stdout.is_empty(), &run.trace.missing_file);
        Digest::of(&(
            it.verdict,
            run.ending,
            signs,
            run.trace.used_pinned_values(),
        ))
    });
    ways.take(MOST_WAYS)
        .map(|(it, run)| (it.case, run))
        .collect()
}
