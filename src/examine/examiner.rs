//! From one program's sources to its examination.

use itertools::Itertools;

use super::batch::BatchDriver;
use super::driver::{Driver, DriverEvidence};
use super::locate::{self, Query, SearchScope};
use super::refusals;
use crate::cases::{ReferencePrograms, Suite};
use crate::compare::findings;
use crate::error::{Error, Result, if_possible};
use crate::games::driver::GameDriver;
use crate::model::{
    BuiltWith, CacheKey, CaseOutcome, Cause, Digest, Examination, Finding, Hints, LabRecord,
    NamedFile, Status,
};
use crate::rubric::Rubric;
use crate::run::{Program, Runner, StandIn, checks};

pub struct Examiner<'a> {
    pub rubric: &'a Rubric,
    pub runner: &'a Runner,
    pub driver: &'a dyn Driver,
    pub basis: CacheKey,
}

/// Hands `job` the rubric's driver. `suite` loads a batch lab's cases.
pub fn with_driver<T>(
    rubric: &Rubric,
    runner: &Runner,
    suite: impl FnOnce(&ReferencePrograms) -> Result<Suite>,
    job: impl FnOnce(&dyn Driver) -> Result<T>,
) -> Result<T> {
    if let Some(rules) = rubric.game() {
        return job(&GameDriver::new(rubric, rules, runner)?);
    }
    std::thread::scope(|scope| {
        // Compiles the shim and tries the compiler meanwhile. If that fails, the first build says so.
        scope.spawn(|| runner.toolchain.flags());
        let references = ReferencePrograms::new(rubric, runner)?;
        let suite = suite(&references)?;
        job(&BatchDriver::new(&references, &suite)?)
    })
}

impl Examiner<'_> {
    /// A failure that concerns only this program makes it `not-graded`.
    pub fn examine(&self, sources: &[NamedFile]) -> Result<Examination> {
        let not_graded = |why| Examination {
            failure: Some(why),
            ..Examination::new(self.basis, Status::NotGraded)
        };
        match self.build_and_exercise(sources) {
            Err(Error::Grader(why) | Error::Input(why)) => Ok(not_graded(why)),
            Err(Error::CannotLook(why)) => Ok(not_graded(format!(
                "The rubric's rules or checks cannot be applied to this program: {why}. A TA has to read it, and give the mark in an override."
            ))),
            examined => examined,
        }
    }

    /// Looks again with the public cases alone, for a report that is read before marks are out.
    pub fn locate_early(&self, sources: &[NamedFile], examination: &mut Examination) -> Result<()> {
        let cases = &examination.cases;
        let is_needed = self.rubric.hints >= Hints::Line
            && cases.iter().any(|case| case.label.hidden)
            && cases
                .iter()
                .any(|case| !case.label.hidden && !case.passed());
        if !is_needed {
            return Ok(());
        }
        or_no_hint(Program::new(self.runner, sources).and_then(|program| {
            let early = self
                .driver
                .locate(&program, Query::of(examination, SearchScope::Public))?;
            examination.located.early = Some(Box::new(early));
            Ok(())
        }))
    }

    pub fn lab_record(&self) -> Result<LabRecord> {
        let (reference, idle) = rayon::join(|| self.examine_reference(), || self.examine_idle());
        Ok(LabRecord {
            reference: reference?,
            idle: idle?,
            basis: self.basis,
            cases: self.driver.labels(),
            tests_digest: self.driver.digest(),
            warnings: self.driver.warnings(),
            notes: self.driver.notes(),
            compiler: self.runner.toolchain.compiler.version.clone(),
            flags: self.runner.toolchain.flags()?,
            containment: self.runner.sandbox.containment().to_string(),
        })
    }

    fn build_and_exercise(&self, sources: &[NamedFile]) -> Result<Examination> {
        let program = Program::new(self.runner, sources)?;
        let (mut examination, stand_in) = match program.build.succeeded {
            true => self.exercise(&program)?,
            false => (self.rejected(&program)?, None),
        };
        or_no_hint(self.locate(&program, stand_in, &mut examination))?;
        examination.located.hints = self.rubric.hints;
        let rules = &self.rubric.build;
        examination.built_with = Some(BuiltWith {
            compiler: self.runner.toolchain.compiler.version.clone(),
            rules: Digest::of(&(
                rules.compiler.file_name(),
                &rules.flags,
                &rules.command,
                &rules.provided,
            )),
        });
        program.save()?;
        Ok(examination)
    }

    fn locate(
        &self,
        program: &Program,
        stand_in: Option<StandIn>,
        examination: &mut Examination,
    ) -> Result<()> {
        let searches = self.rubric.hints != Hints::Off;
        if !program.build.succeeded {
            examination.located.errors = crate::c::plain_errors::in_plain_words(
                &program.build,
                program.sources,
                &self.rubric.build.provided,
            );
            if searches && examination.if_mended.is_none() {
                self.try_mended(program, examination)?;
            }
        } else if !examination.cases.iter().all(CaseOutcome::passed) {
            let query = Query {
                screened: stand_in.as_ref(),
                ..Query::of(examination, SearchScope::All)
            };
            examination.located = self.driver.locate(program, query)?;
            if examination.located.one_change().is_some() {
                examination.findings.push(Cause::OneChangeAway.into());
            }
        }
        Ok(())
    }

    fn try_mended(&self, program: &Program, examination: &mut Examination) -> Result<()> {
        if let Some((files, mend)) = locate::mend_build(program)? {
            let mended = Program::lenient(self.runner, &files)?;
            examination.if_mended = self.would_do(&mended)?;
            examination.located.mend = Some(mend);
        }
        Ok(())
    }

    pub(super) fn exercise<'p>(
        &self,
        program: &Program<'p>,
    ) -> Result<(Examination, Option<StandIn<'p>>)> {
        let DriverEvidence {
            cases,
            findings,
            refusals,
            stand_in,
        } = self.driver.exercise(program)?;
        let threads = self.barred_threads(program, &cases)?;
        let broken_rules = checks::broken_rules(program)?;
        let examination = Examination {
            build: Some(program.build.clone()),
            cases,
            findings: [threads.into_iter().collect_vec(), broken_rules, findings].concat(),
            ..Examination::new(self.basis, Status::Graded)
        };
        Ok((refusals::withhold_mark(examination, &refusals), stand_in))
    }

    /// How a mended program does, if that can be told.
    fn would_do(&self, mended: &Program) -> Result<Option<Box<Examination>>> {
        if !mended.build.succeeded {
            return Ok(None);
        }
        let (examination, _) = self.exercise(mended)?;
        Ok((examination.status == Status::Graded).then(|| examination.into()))
    }

    /// A program that only strict flags reject is tried without them, for the TA's information.
    fn rejected(&self, program: &Program) -> Result<Examination> {
        let mut examination = Examination::new(self.basis, Status::CompileError);
        examination.build = Some(program.build.clone());
        if !findings::may_be_only_strictness(&program.build) {
            return Ok(examination);
        }
        let lenient = Program::lenient(self.runner, program.sources)?;
        if let Some(mended) = self.would_do(&lenient)? {
            let mut finding = Finding::from(Cause::RejectedByWerror);
            if mended.cases.iter().all(CaseOutcome::passed) {
                finding.advice = finding
                    .advice
                    .then("But for that, your program passes every case.");
            }
            examination.findings.push(finding);
            examination.if_mended = Some(mended);
        }
        lenient.save()?;
        Ok(examination)
    }

    fn barred_threads(&self, program: &Program, cases: &[CaseOutcome]) -> Result<Option<Finding>> {
        let is_barred = self.rubric.run.limits.processes == 1
            && cases.iter().any(CaseOutcome::is_wrong)
            && starts_threads(program)?;
        Ok(is_barred.then(|| Cause::StartsThreads.into()))
    }
}

fn starts_threads(program: &Program) -> Result<bool> {
    const STARTERS: [&str; 3] = ["fork", "pthread_create", "thrd_create"];
    // Listing the functions takes a build, which few sources call for.
    let mut sources = program.sources.iter();
    if !sources.any(|file| STARTERS.iter().any(|name| file.mentions(name))) {
        return Ok(false);
    }
    let used = if_possible(checks::functions_used(program))?.unwrap_or_default();
    Ok(STARTERS.iter().any(|&name| used.contains_key(name)))
}

/// A hint is worth less than a mark, so a failure in looking for one costs only the hint.
fn or_no_hint(search: Result<()>) -> Result<()> {
    match search {
        Err(Error::Grader(why) | Error::Input(why) | Error::CannotLook(why)) => {
            tracing::debug!(why, "gave up locating");
            Ok(())
        }
        other => other,
    }
}
