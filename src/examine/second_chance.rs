//! Before a failed case counts, finding out whether labgrade made it fail.
//!
//! A program that passes is never run again, so none of this costs it anything.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::encodings;
use crate::error::Result;
use crate::model::{Case, CaseOutcome, Digest, Limits, Points, Refusal, Run, Verdict};
use crate::run::{Program, Repeat};

/// A program that goes the same way from so many other starting times does not go by chance.
const OTHER_STARTS: u8 = 8;
/// How many ways of failing are looked into, where none has yet turned out to be ours.
const MOST_WAYS: usize = 6;
/// A look at a program that ran out of time gets this part of the limit.
const GLANCE: u32 = 10;

/// Judges a run as that of the case with this index, given in this form.
pub type Judge<'a> = dyn Fn(usize, &Case, &Run) -> Result<CaseOutcome> + 'a;

/// A program's cases and their first runs, which better ones replace.
pub struct SecondChance<'a, 'c> {
    pub program: &'a Program<'a>,
    pub cases: &'a mut [Cow<'c, Case>],
    /// `None` for a case that was skipped.
    pub runs: &'a mut [Option<Arc<Run>>],
    pub verdicts: Vec<Verdict>,
    pub judge: &'a Judge<'a>,
}

/// What came of a second chance.
pub struct Looked {
    /// Whether any run or case was replaced.
    pub has_improved: bool,
    /// What the sandbox refused the program on the cases that it still fails.
    pub refusals: Vec<Refusal>,
}

impl SecondChance<'_, '_> {
    pub fn give(mut self) -> Result<Looked> {
        let first_runs = self.runs.to_vec();
        self.try_other_forms()?;
        self.try_unpinned()?;
        let mut refusals = Vec::new();
        for index in self.ways_of_failing() {
            for refusal in &self.observed(index)?.trace.refusals {
                if !refusals.contains(refusal) {
                    refusals.push(refusal.clone());
                }
            }
        }
        let has_other_form = self.cases.iter().any(|case| matches!(case, Cow::Owned(_)));
        Ok(Looked {
            has_improved: has_other_form || first_runs != self.runs,
            refusals,
        })
    }

    /// The TA's files may be meant exactly as they were saved, or as text in another encoding.
    fn try_other_forms(&mut self) -> Result<()> {
        for index in self.failed() {
            if self.runs[index]
                .as_ref()
                .is_none_or(|run| run.ending.is_timeout())
            {
                continue;
            }
            for form in encodings::other_forms(&self.cases[index], self.program) {
                let limits = self.program.runner.limits_for(&form);
                let run = self.program.run(&form.input, limits, Repeat::First)?;
                if self.is_better(index, &form, &run)? {
                    self.cases[index] = Cow::Owned(form);
                    self.keep(index, run)?;
                }
            }
        }
        Ok(())
    }

    /// Believes a run without the shim's pins if it does better, unless that is luck.
    fn try_unpinned(&mut self) -> Result<()> {
        let samples = self.ways_of_failing();
        let mut is_affected = false;
        for &index in &samples {
            is_affected = self.goes_differently_unpinned(index)?;
            if is_affected {
                break;
            }
        }
        if !is_affected {
            return Ok(());
        }
        for index in self.failed() {
            let run = self.run(index, Repeat::Unpinned)?;
            let is_hopeless = run.ending.is_timeout();
            if self.is_better(index, &self.cases[index], &run)? {
                // The first run may also have met a passing fault of the machine's.
                let fair = match self.goes_by_chance(index)? {
                    true => self.run(index, Repeat::Again)?,
                    false => run,
                };
                if self.is_better(index, &self.cases[index], &fair)? {
                    self.keep(index, fair)?;
                }
            }
            if is_hopeless {
                break;
            }
        }
        Ok(())
    }

    fn goes_differently_unpinned(&mut self, index: usize) -> Result<bool> {
        let Some(first) = self.runs[index].clone() else {
            return Ok(false);
        };
        // An endless loop is not given its time again without a reason.
        if first.ending.is_timeout()
            && !first.trace.used_pinned_values()
            && self.observed(index)?.ending.is_timeout()
        {
            return Ok(false);
        }
        let unpinned = self.run(index, Repeat::Unpinned)?;
        // Without the shim's buffering, a run that is cut short loses some of its output.
        if !unpinned.ending.is_exit() || unpinned.behaves_like(&first) {
            return Ok(false);
        }
        Ok(!self.goes_by_chance(index)? || !self.run(index, Repeat::Again)?.behaves_like(&first))
    }

    /// Whether what the program does depends on the time or the process id that it starts with.
    /// The real ones would then give it another mark on each run.
    fn goes_by_chance(&self, index: usize) -> Result<bool> {
        let Some(first) = &self.runs[index] else {
            return Ok(false);
        };
        if !first.trace.used_pinned_values() {
            return Ok(false);
        }
        let input = &self.cases[index].input;
        for seconds in 1..=OTHER_STARTS {
            let limits = self.brief_limits(index);
            let other = self.program.run(input, limits, Repeat::LaterBy(seconds))?;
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

    fn keep(&mut self, index: usize, run: Arc<Run>) -> Result<()> {
        self.verdicts[index] = (self.judge)(index, &self.cases[index], &run)?.verdict;
        self.runs[index] = Some(run);
        Ok(())
    }

    fn is_better(&self, index: usize, case: &Case, run: &Run) -> Result<bool> {
        let Some(kept) = &self.runs[index] else {
            return Ok(true);
        };
        let so_far = (self.judge)(index, &self.cases[index], kept)?;
        Ok(merit(&(self.judge)(index, case, run)?) > merit(&so_far))
    }

    fn failed(&self) -> Vec<usize> {
        let indexes = 0..self.cases.len();
        Vec::from_iter(indexes.filter(|&index| self.verdicts[index] != Verdict::Pass))
    }

    /// The first case of each way in which runs have failed.
    fn ways_of_failing(&self) -> Vec<usize> {
        let mut ways = BTreeSet::new();
        let mut firsts = self.failed();
        firsts.retain(|&index| {
            self.runs[index].as_ref().is_some_and(|run| {
                let verdict = self.verdicts[index];
                let signs = (&run.stderr, run.stdout.is_empty(), &run.trace.missing_file);
                let is_pinned = run.trace.used_pinned_values();
                ways.insert(Digest::of(&(verdict, run.ending, signs, is_pinned)))
            })
        });
        firsts.truncate(MOST_WAYS);
        firsts
    }

    fn observed(&self, index: usize) -> Result<Arc<Run>> {
        let input = &self.cases[index].input;
        self.program
            .run(input, self.brief_limits(index), Repeat::Observed)
    }

    fn run(&self, index: usize, repeat: Repeat) -> Result<Arc<Run>> {
        let case = &self.cases[index];
        self.program
            .run(&case.input, self.program.runner.limits_for(case), repeat)
    }

    fn brief_limits(&self, index: usize) -> Limits {
        let mut limits = self.program.runner.limits_for(&self.cases[index]);
        if self.runs[index]
            .as_ref()
            .is_some_and(|run| run.ending.is_timeout())
        {
            limits.time /= GLANCE;
        }
        limits
    }
}

/// Orders outcomes by what they earn, whatever the rubric's costs.
fn merit(outcome: &CaseOutcome) -> (bool, &Points, bool, bool) {
    let CaseOutcome {
        right,
        ended_badly,
        slipped,
        ..
    } = outcome;
    (outcome.passed(), right, !ended_badly, !slipped)
}
