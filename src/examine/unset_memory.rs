//! Cases whose result hangs on memory that the program never set.
//!
//! A first run finds a pattern there, so a right program needs no second.

use super::retries::Retries;
use crate::build::Variant;
use crate::c::shim::Fill;
use crate::c::unset::UnsetRisk;
use crate::error::{Result, if_possible};
use crate::model::{CaseOutcome, Explanation, Verdict};
use crate::rubric::Check;
use crate::run::{CaseRun, Program, Repeat};

impl Retries<'_> {
    /// Runs the failed cases with zeros in place of the pattern.
    pub(super) fn with_zeros(&self, runs: &mut [CaseRun]) -> Result<()> {
        let failed = runs
            .iter_mut()
            .filter(|it| !it.has_passed() && it.run.was_built());
        let mut failed = failed.peekable();
        if failed.peek().is_none() {
            return Ok(());
        }
        let Ok(zeroed) = if_possible(self.program.rebuilt(Variant::Zeroed))? else {
            return Ok(());
        };
        for kept in failed {
            let (case, first) = (kept.case, kept.run.clone());
            let run = zeroed.run(&case.input, self.brief_limits(case, &first), Repeat::First)?;
            let is_alike = match first.ending.is_timeout() {
                true => !run.ending.is_exit(),
                false => run.behaves_like(&first),
            };
            // A program that does not repeat itself anyway proves nothing.
            if is_alike || first.ending.is_exit() && !self.repeats(self.program, kept)? {
                continue;
            }
            kept.reads_unset = true;
            if self.keep_if_better(kept, run)? {
                kept.unlucky = Some(first);
            }
        }
        zeroed.save()
    }

    /// A maximum that is never set works as well from the pattern, which is negative, as from zero.
    pub(super) fn with_other_fills(&self, runs: &mut [CaseRun]) -> Result<()> {
        let is_asked_for = self
            .program
            .runner
            .rules
            .checks
            .contains(&Check::Uninitialised);
        let risk = self.program.executables.unset_risk();
        // With nothing to read, the buffer for the input stays as it was.
        let is_at_risk = |it: &CaseRun| {
            let reads_nothing =
                it.run.trace.read_stdin && it.case.input.stdin.trim_ascii().is_empty();
            is_asked_for || risk == UnsetRisk::Variables || reads_nothing
        };
        if !runs.iter().any(is_at_risk) {
            return Ok(());
        }
        let Ok(refilled) = if_possible(self.program.rebuilt(Variant::Refilled))? else {
            return Ok(());
        };
        let sound = runs
            .iter_mut()
            .filter(|it| !it.reads_unset && it.run.was_built());
        for kept in sound.filter(|it| it.run.ending.is_exit() && is_at_risk(it)) {
            let limits = self.program.runner.limits_for(kept.case);
            let run = |fill| refilled.run(&kept.case.input, limits, Repeat::Filled(fill));
            for fill in [Fill::Positive, Fill::Zero] {
                let other = run(fill)?;
                // This build is slower, so a time-out shows nothing.
                if other.behaves_like(&kept.run) || other.ending.is_timeout() {
                    continue;
                }
                // Its frames differ too, so the fill is the cause only if another fill goes another way.
                let mut controls = Vec::new();
                for fill in [Fill::Negative, Fill::Positive, Fill::Zero] {
                    controls.push(run(fill)?);
                }
                controls.retain(|it| !it.ending.is_timeout() && !it.behaves_like(&other));
                let is_the_cause = !controls.is_empty() || self.differs_with_zeros(kept)?;
                if !is_the_cause || !self.repeats(self.program, kept)? {
                    continue;
                }
                kept.reads_unset = true;
                if self.earns_more(kept.case, &kept.run, &other)? {
                    kept.unlucky = Some(other);
                    break;
                }
            }
        }
        refilled.save()
    }

    /// That build has the frames of the first, so only the fill tells their runs apart.
    fn differs_with_zeros(&self, kept: &CaseRun) -> Result<bool> {
        let Ok(zeroed) = if_possible(self.program.rebuilt(Variant::Zeroed))? else {
            return Ok(false);
        };
        let limits = self.program.runner.limits_for(kept.case);
        let run = zeroed.run(&kept.case.input, limits, Repeat::First)?;
        zeroed.save()?;
        Ok(!run.ending.is_timeout() && !run.behaves_like(&kept.run))
    }

    fn repeats(&self, program: &Program, kept: &CaseRun) -> Result<bool> {
        let limits = program.runner.limits_for(kept.case);
        let again = program.run(&kept.case.input, limits, Repeat::Again)?;
        Ok(again.behaves_like(&kept.run))
    }
}

/// What the lucky run got right, less `crash_cost`. The unlucky run is the one that is shown.
pub fn by_luck(lucky: CaseOutcome, unlucky: CaseOutcome) -> CaseOutcome {
    let reason = match lucky.is_wrong() {
        true => {
            (lucky.reason).then("It does worse if memory that it never set holds other values.")
        }
        false => Explanation::from(
            "It reads memory that it never set. It was right on one of our runs, by luck, and did this on another.",
        ),
    };
    CaseOutcome {
        verdict: unlucky.verdict.max(Verdict::WrongAnswer),
        ended_badly: true,
        reason,
        exhibit: unlucky.exhibit,
        example: unlucky.example,
        signature: unlucky.signature,
        ..lucky
    }
}
