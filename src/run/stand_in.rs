//! Trials of a program as it is, in place of its runs on inputs that are not marked.

use super::mutants::{MutantBinary, MutantLimits, catalogue, runs_apart};
use super::{MutantRun, Program, TrialProcess};
use crate::build::Variant;
use crate::error::Result;
use crate::model::{Input, Run};

/// A trial that takes more is slow, and left to a real run where one will do.
pub const FEW_STEPS: u64 = 200_000;
const MOST_OUTPUT: u64 = 256 << 10;

/// A program's sources, built for trials and with no edit.
pub struct StandIn<'a> {
    pub binary: MutantBinary<'a>,
    process: TrialProcess,
}

impl<'a> StandIn<'a> {
    /// Fails with `CannotLook` where the program cannot be built so.
    pub fn of(program: &Program<'a>, variant: Variant, harness: Option<&str>) -> Result<Self> {
        let catalogue = catalogue(program, None)?;
        Ok(Self {
            binary: MutantBinary::build(program, &catalogue, &[], variant, harness)?,
            process: TrialProcess::default(),
        })
    }

    pub fn watch(&self, input: &Input, steps: u64) -> Result<MutantRun> {
        let limits = MutantLimits {
            steps,
            output: MOST_OUTPUT,
            work: 0,
        };
        self.binary.watch(&self.process, input, &[], limits)
    }

    /// Whether a trial with no harness could do as this real run did.
    pub fn can_repeat(program: &Program, input: &Input, real: &Run) -> bool {
        let is_plain = input.harness.is_none() && input.command.is_none() && input.setup.is_none();
        is_plain && is_repeatable(real) && !runs_apart(program, None)
    }

    /// `None` where only a real run can tell: the trial crashes, is slow, or reads the clock.
    pub fn run(&self, input: &Input) -> Result<Option<Run>> {
        if !self.binary.is_quick() || !self.binary.serves(input) || input.setup.is_some() {
            return Ok(None);
        }
        let MutantRun { run, .. } = self.watch(input, FEW_STEPS)?;
        Ok(Some(run).filter(is_repeatable))
    }

    /// Whether it does on an input what the real build did, or leaves that input to the real build.
    pub fn agrees(&self, input: &Input, real: &Run) -> Result<bool> {
        Ok(self.run(input)?.is_none_or(|it| it.is_same_as(real)))
    }
}

fn is_repeatable(run: &Run) -> bool {
    run.ending.is_exit() && !run.trace.used_pinned_values()
}
