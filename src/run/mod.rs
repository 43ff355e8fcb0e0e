//! Building and running programs, to get evidence. What the store has is not run again.

mod apart;
mod blame;
pub mod budget;
mod case_folder;
mod cases;
pub mod checks;
mod command;
mod executables;
mod harness;
mod languages;
mod may_run;
pub mod mutants;
mod program;
mod repeat;
mod stand_in;
mod test_results;
mod tool;
mod trial_process;
mod trial_reports;
mod twins;
mod validator;

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::RwLock;

use self::twins::TwinRuns;
use crate::build::{Cache, Toolchain};
use crate::error::{Error, Result};
use crate::model::{Case, Conversation, Input, Limits};
use crate::rubric::{BuildRules, Protocol, Reference, Rubric, RunRules};
use crate::sandbox::scratch::Scratch;
use crate::sandbox::{Containment, Finished, Job, JobOutcome, Sandbox};

pub use self::case_folder::case_folder;
pub use self::cases::{CaseRun, run_all};
pub use self::program::{KEPT_OF_STDERR, Program};
pub use self::repeat::Repeat;
pub use self::stand_in::{FEW_STEPS, StandIn};
pub use self::tool::Tool;
pub use self::trial_process::TrialProcess;
pub use self::trial_reports::MutantRun;

/// All that it takes to exercise programs under one rubric.
pub struct Runner {
    pub toolchain: Toolchain,
    pub sandbox: Arc<Sandbox>,
    pub scratch: Arc<Scratch>,
    pub cache: Cache,
    pub rules: RunRules,
    /// For a generator or a checker, to which the lab's flags and files do not apply.
    bare_rules: BuildRules,
    /// The checker or the validator.
    pub checker: Option<Tool>,
    pub is_interactive: bool,
    may_run: Vec<PathBuf>,
    /// Otherwise only its start is kept, to be shown.
    compares_stderr: bool,
    /// Every run shares it; one that is tried again has it alone.
    machine: RwLock<()>,
    twins: TwinRuns,
}

impl Runner {
    pub fn new(rubric: &Rubric, containment: Containment, cache: Cache) -> Result<Self> {
        let (sandbox, scratch) = (
            Arc::new(Sandbox::new(containment)),
            Arc::new(Scratch::new()?),
        );
        let mut runner = Self {
            checker: None,
            is_interactive: rubric.compare.is_interactive(),
            toolchain: Toolchain::new(
                &rubric.build,
                sandbox.clone(),
                scratch.clone(),
                cache.clone(),
            )?,
            sandbox,
            scratch,
            cache,
            rules: rubric.run.clone(),
            bare_rules: BuildRules {
                compiler: if rubric.shape.is_cpp {
                    "gcc".into()
                } else {
                    rubric.build.compiler.clone()
                },
                ..BuildRules::default()
            },
            may_run: may_run::find(&rubric.run.may_run)?,
            compares_stderr: rubric.sets().iter().any(|set| set.compare.stderr),
            machine: RwLock::new(()),
            twins: TwinRuns::default(),
        };
        let role = match rubric.compare.protocol {
            Protocol::Checker => "checker",
            _ => "validator",
        };
        let checker = rubric.compare.checker.as_ref();
        runner.checker = checker
            .map(|staff| Tool::new(&runner, staff, role))
            .transpose()?;
        if let Some(checker) = &mut runner.checker {
            checker.talks = runner.is_interactive;
        }
        // A model solution is built with them, which shows as much.
        if !matches!(rubric.reference, Some(Reference::Program(_))) {
            blame::ensure_provided_files_compile(&runner.toolchain)?;
        }
        Ok(runner)
    }

    /// The rubric's limits, with room for the case's own answer.
    pub fn limits_for(&self, case: &Case) -> Limits {
        let (limits, needed) = (self.rules.limits, 2 * case.expected.size() as u64);
        Limits {
            output: limits.output.max(needed),
            disk: limits.disk.max(needed),
            ..limits
        }
    }

    /// Runs a program on its input, or in a conversation. `None` if the machine stalled.
    fn carry_out(
        &self,
        job: &Job,
        input: &Input,
        partner: Option<&Tool>,
    ) -> Result<Option<(Finished, Option<Conversation>)>> {
        if let Some(validator) = partner {
            return Ok(validator
                .converse(self, job, input)?
                .map(|(done, said)| (done, Some(said))));
        }
        Ok(match self.sandbox.run(job, &input.stdin)? {
            JobOutcome::Finished(done) => Some((done, None)),
            JobOutcome::Stalled => None,
        })
    }

    /// Makes an attempt beside the others, and again alone if it stalls, which it says with `None`.
    pub fn fairly<T>(&self, attempt: impl Fn() -> Result<Option<T>>) -> Result<T> {
        let shared = self.machine.read();
        if let Some(done) = attempt()? {
            return Ok(done);
        }
        drop(shared);
        let _alone = self.machine.write();
        attempt()?.ok_or_else(|| {
            Error::grader(
                "the machine is too busy to give the program its time; grade again when it is \
                 quieter",
            )
        })
    }
}
