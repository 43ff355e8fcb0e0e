//! Faults behind the output, found by building the program again in other ways.

use super::{Program, Repeat, Runner};
use crate::build::{TOOL_LIMITS, Variant};
use crate::c::sanitizer;
use crate::c::shim::Fill;
use crate::error::{Error, Result};
use crate::model::{Case, Cause, Ending, Finding, Input, Limits, NamedFile, Run};
use crate::rubric::Check;

impl Runner {
    /// A check that the rubric turns on must not pass everyone because it cannot run.
    pub fn ensure_checks_work(&self) -> Result<()> {
        if self.rules.checks.contains(&Check::Sanitizers) && !self.has_sanitizers()? {
            return Err(Error::grader(
                "the rubric's `checks` need the sanitizers, which do not work here, so nobody was \
                 marked. Run `labgrade doctor`.",
            ));
        }
        if self.rules.checks.contains(&Check::Leaks) && !self.finds_leaks()? {
            return Err(Error::grader(
                "the rubric's `checks` look for leaks, which cannot be found here with its \
                 compiler and flags, so nobody was marked. That takes glibc, linked dynamically.",
            ));
        }
        Ok(())
    }

    /// Whether a program with a known fault is caught.
    pub fn has_sanitizers(&self) -> Result<bool> {
        let source =
            "int main(int count, char **words) { char *none = words[count]; return *none; }\n";
        let sources = [NamedFile {
            name: "fault.c".to_owned(),
            bytes: source.into(),
        }];
        let program = self.program_alone(&sources, Variant::Sanitized)?;
        if !program.build.succeeded {
            return Ok(false);
        }
        let run = program.run(
            &Input::default(),
            Limits {
                processes: 1,
                ..TOOL_LIMITS
            },
            Repeat::First,
        )?;
        program.save()?;
        Ok(sanitizer::explain(&run.stderr, &sources).is_some())
    }
}

impl Program<'_> {
    /// The first fault that the sanitizers see on these cases. Without sanitizers there is none.
    pub fn sanitize(&self, runs: &[(&Case, &Run)]) -> Result<Option<Finding>> {
        self.first_finding(Variant::Sanitized, runs, |sanitized, case, _| {
            let limits = self.runner.limits_for(case);
            // Sanitizers are slow, and keep a record beside every block.
            let limits = Limits {
                time: limits.time * 3,
                memory: limits.memory * 3 + (256 << 20),
                ..limits
            };
            Ok(sanitizer::explain(
                &sanitized.run(&case.input, limits, Repeat::First)?.stderr,
                self.sources,
            ))
        })
    }

    /// Whether any of these runs goes differently when memory that was never set is not zero.
    pub fn find_uninitialised(&self, runs: &[(&Case, &Run)]) -> Result<Option<Finding>> {
        match self.differs_when_filled(Variant::Poisoned, runs)? {
            // A second build pays only where passing programs are searched too.
            None if self.runner.rules.checks.contains(&Check::Uninitialised) => {
                self.differs_when_filled(Variant::FrameTops(Fill::Positive), runs)
            }
            found => Ok(found),
        }
    }

    fn differs_when_filled(
        &self,
        variant: Variant,
        runs: &[(&Case, &Run)],
    ) -> Result<Option<Finding>> {
        self.first_finding(variant, runs, |poisoned, case, run| {
            let limits = self.runner.limits_for(case);
            // Filling a large block makes it resident, which is no fault of the program's.
            let roomy = Limits {
                memory: limits.memory * 4,
                ..limits
            };
            if run.ending.is_timeout() {
                let brief = Limits {
                    time: limits.time / 5,
                    ..roomy
                };
                let ends = poisoned
                    .run(&case.input, brief, Repeat::First)?
                    .ending
                    .is_exit();
                return Ok(ends.then(|| Cause::UninitialisedMemory.into()));
            }
            let other = poisoned.run(&case.input, roomy, Repeat::First)?;
            let differs = other.ending != Ending::MemoryLimit
                && !run.behaves_like(&other)
                // A program that does not repeat itself anyway proves nothing.
                && run.behaves_like(&*self.run(&case.input, limits, Repeat::Again)?);
            Ok(differs.then(|| Cause::UninitialisedMemory.into()))
        })
    }

    fn first_finding(
        &self,
        variant: Variant,
        runs: &[(&Case, &Run)],
        check: impl Fn(&Program, &Case, &Run) -> Result<Option<Finding>>,
    ) -> Result<Option<Finding>> {
        if runs.is_empty() {
            return Ok(None);
        }
        let rebuilt = self.rebuilt(variant)?;
        let runs = if rebuilt.build.succeeded { runs } else { &[] };
        let finding = runs
            .iter()
            .find_map(|(case, run)| {
                let found = check(&rebuilt, case, run).transpose()?;
                Some(found.map(|finding| finding.shown_by([&case.name])))
            })
            .transpose()?;
        rebuilt.save()?;
        Ok(finding)
    }
}
