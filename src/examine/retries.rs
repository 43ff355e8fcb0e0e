//! Before a case counts, finding out whether labgrade made it fail, or let it pass.
//!
//! A program that passes is run again only if its source gives a reason.

use std::sync::Arc;

use itertools::Itertools;
use regex::bytes::regex;

use crate::build::Variant;
use crate::c::unset::UnsetRisk;
use crate::error::{Result, if_possible};
use crate::model::{Case, CaseOutcome, Digest, Ending, Limits, Refusal, Retry, Run, Verdict};
use crate::run::{CaseRun, Program, Repeat};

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
    /// Gives what the sandbox refused the program, where that may have decided a case.
    pub fn apply(&self, runs: &mut [CaseRun]) -> Result<Vec<Refusal>> {
        self.with_lighter_fill(runs)?;
        self.unpinned(runs)?;
        let mut refusals = self.refused_on_passing(runs)?;
        for (case, run) in ways_of_failing(runs) {
            refusals.extend(self.observed(case, &run)?.trace.refusals.clone());
        }
        Ok(refusals.into_iter().unique().collect())
    }

    /// Filling a large local array on every call can be what uses up a program's time or memory.
    fn with_lighter_fill(&self, runs: &mut [CaseRun]) -> Result<()> {
        let is_heavy =
            |it: &CaseRun| matches!(it.run.ending, Ending::CpuLimit | Ending::MemoryLimit);
        let heavy = runs.iter_mut().filter(|it| is_heavy(it));
        let heavy = heavy.sorted_by_key(|it| it.case.input.rank()).collect_vec();
        if heavy.is_empty() || self.program.executables.unset_risk() == UnsetRisk::Inputs {
            return Ok(());
        }
        let Ok(lighter) = if_possible(self.program.rebuilt(Variant::LightlyFilled))? else {
            return Ok(());
        };
        for kept in heavy {
            let limits = self.program.runner.limits_for(kept.case);
            let run = lighter.run(&kept.case.input, limits, Repeat::First)?;
            // If the smallest is no better, the fill is not the cause.
            if !run.ending.is_exit() {
                break;
            }
            if self.keep_if_better(kept, run)? {
                kept.retry = Some(Retry::LighterFill);
            }
        }
        lighter.save()
    }

    /// A program that passes because `fork` failed would not pass anywhere else.
    fn refused_on_passing(&self, runs: &[CaseRun]) -> Result<Vec<Refusal>> {
        let mut sources = self.program.own().iter().filter(|file| file.is_code());
        let starters = regex!(
            r"(?-u)\b(v?fork|clone|system|popen|posix_spawnp?|exec[lv]p?e?|pthread_create|thrd_create|daemon)\b"
        );
        if !sources.any(|file| starters.is_match(&file.bytes)) {
            return Ok(Vec::new());
        }
        for kept in runs
            .iter()
            .filter(|it| it.verdict <= Some(Verdict::WrongFormat))
        {
            let run = self.observed(kept.case, &kept.run)?;
            let mut refusals = run.trace.refusals.clone();
            refusals.retain(|it| match it {
                // That run was let start a few, which shows whether they matter.
                Refusal::Task => !run.behaves_like(&kept.run),
                other => matches!(other, Refusal::Program(_) | Refusal::Command(_)),
            });
            if !refusals.is_empty() {
                return Ok(refusals);
            }
        }
        Ok(Vec::new())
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
            // The first run may also have met a passing fault of the machine's.
            let (repeat, retry) = match self.goes_by_chance(kept.case, &kept.run)? {
                true => (Repeat::Again, Retry::Again),
                false => (Repeat::Unpinned, Retry::Unpinned),
            };
            if self.keep_if_better(kept, self.run(kept.case, repeat)?)? {
                kept.retry = Some(retry);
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

    /// Says whether it did.
    pub(super) fn keep_if_better(&self, kept: &mut CaseRun, run: Arc<Run>) -> Result<bool> {
        let is_better = self.earns_more(kept.case, &run, &kept.run)?;
        if is_better {
            kept.verdict = Some((self.judge)(kept.case, &run)?.verdict);
            kept.run = run;
        }
        Ok(is_better)
    }

    pub(super) fn earns_more(&self, case: &Case, one: &Run, other: &Run) -> Result<bool> {
        Ok((self.judge)(case, one)?.merit() > (self.judge)(case, other)?.merit())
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

    pub(super) fn brief_limits(&self, case: &Case, first: &Run) -> Limits {
        let mut limits = self.program.runner.limits_for(case);
        if first.ending.is_timeout() {
            limits.time /= GLANCE;
        }
        limits
    }
}

/// The smallest case of each way in which runs have failed.
fn ways_of_failing<'c>(runs: &[CaseRun<'c>]) -> Vec<(&'c Case, Arc<Run>)> {
    let failed = runs.iter().filter(|it| !it.has_passed());
    let ways = failed
        .sorted_by_cached_key(|it| it.case.input.rank())
        .unique_by(|CaseRun { run, verdict, .. }| {
            let signs = (&run.stderr, run.stdout.is_empty(), &run.trace.missing_file);
            Digest::of(&(verdict, run.ending, signs, run.trace.used_pinned_values()))
        });
    ways.take(MOST_WAYS)
        .map(|it| (it.case, it.run.clone()))
        .collect()
}
