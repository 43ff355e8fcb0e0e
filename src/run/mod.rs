//! Building and running programs, to get evidence. What the store has is not run again.

mod blame;
mod case_folder;
mod cases;
mod executables;
mod faults;
mod harness;
mod leaks;
mod may_run;
mod program;
mod source_rules;
mod tool;
pub mod trials;

use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use crate::build::Toolchain;
use crate::build::cache::Store;
use crate::error::{Error, Result};
use crate::model::NamedFile;
use crate::rubric::{Reference, Rubric, RunRules};
use crate::sandbox::scratch::Scratch;
use crate::sandbox::{Containment, Sandbox};

pub use self::case_folder::written_file;
pub use self::cases::TIMEOUTS_IN_FULL;
pub use self::program::{KEPT_OF_STDERR, Program, Repeat};
pub use self::tool::Tool;

/// All that it takes to exercise programs under one rubric.
pub struct Runner {
    pub toolchain: Toolchain,
    pub sandbox: Arc<Sandbox>,
    pub scratch: Arc<Scratch>,
    pub store: Store,
    pub rules: RunRules,
    pub provided: Vec<NamedFile>,
    may_run: Vec<PathBuf>,
    /// Otherwise only its start is kept, to be shown.
    compares_stderr: bool,
    /// Every run shares it; one that is tried again has it alone.
    machine: RwLock<()>,
}

impl Runner {
    pub fn new(rubric: &Rubric, containment: Containment, store: Store) -> Result<Self> {
        let (sandbox, scratch) = (
            Arc::new(Sandbox::new(containment)),
            Arc::new(Scratch::new()?),
        );
        let runner = Self {
            toolchain: Toolchain::new(
                &rubric.build,
                sandbox.clone(),
                scratch.clone(),
                store.clone(),
            )?,
            sandbox,
            scratch,
            store,
            rules: rubric.run.clone(),
            provided: rubric.build.provided.clone(),
            may_run: may_run::find(&rubric.run.may_run)?,
            compares_stderr: rubric.sets().iter().any(|set| set.compare.stderr),
            machine: RwLock::new(()),
        };
        // A model solution is built with them, which shows as much.
        if !matches!(rubric.reference, Some(Reference::Program(_))) {
            runner.ensure_provided_files_compile()?;
        }
        Ok(runner)
    }

    /// Makes an attempt beside the others, and again alone if it stalls, which it says with `None`.
    pub fn fairly<T>(&self, attempt: impl Fn() -> Result<Option<T>>) -> Result<T> {
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(done) = attempt()? {
            return Ok(done);
        }
        drop(shared);
        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        attempt()?.ok_or_else(|| {
            Error::grader(
                "the machine is too busy to give the program its time; grade again when it is \
                 quieter",
            )
        })
    }
}
