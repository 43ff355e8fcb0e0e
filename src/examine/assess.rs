//! What one student's work earns by itself, before lateness and the TA's word.

use super::driver::{Driver, Examination};
use crate::compare::findings;
use crate::error::{Error, Result};
use crate::intake::Work;
use crate::mark::Tally;
use crate::mark::apply_credit;
use crate::model::CaseOutcome;
use crate::model::{Build, Cause, Finding, NamedFile, Points, Status, Verdict};
use crate::rubric::Rubric;
use crate::run::toolchain::Variant;
use crate::run::{Program, Runner};

pub struct Assessment {
    pub status: Status,
    pub tally: Tally,
    pub cases: Vec<CaseOutcome>,
    pub findings: Vec<Finding>,
    pub build: Option<Build>,
    pub sources: Vec<NamedFile>,
    pub would_score: Option<Points>,
    /// Why a student is `not-graded`, for the TA.
    pub failure: Option<String>,
}

pub struct Assessor<'a> {
    pub rubric: &'a Rubric,
    pub runner: &'a Runner,
    pub driver: &'a dyn Driver,
}

impl Assessor<'_> {
    /// A failure that concerns only this student makes them `not-graded`.
    pub fn assess(&self, work: &Work) -> Result<Assessment> {
        let assessment = match work {
            Work::Found(sources) => sources
                .load()
                .and_then(|sources| self.build_and_examine(sources)),
            Work::Misnamed(sources) => sources
                .load()
                .and_then(|sources| self.build_and_examine(sources))
                .map(|trial| Assessment {
                    would_score: Some(trial.tally.total),
                    sources: trial.sources,
                    ..self.unmarked(Status::MissingFile)
                }),
            Work::Missing => Ok(self.unmarked(Status::MissingFile)),
            Work::Absent => Ok(self.unmarked(Status::NoSubmission)),
            Work::Undecided(why) => Err(Error::grader(why)),
        };
        match assessment {
            Err(Error::Grader(why) | Error::Input(why)) => Ok(Assessment {
                failure: Some(why),
                ..self.unmarked(Status::NotGraded)
            }),
            other => other,
        }
    }

    pub fn full_marks(&self) -> Points {
        self.rubric.marks.no_warnings.clone()
            + self
                .driver
                .stakes()
                .into_iter()
                .map(|stake| stake.points)
                .sum()
    }

    fn build_and_examine(&self, sources: Vec<NamedFile>) -> Result<Assessment> {
        let program = self.runner.program(&sources, Variant::Plain)?;
        let mut assessment = if program.build.succeeded {
            self.examine(&program)?
        } else {
            self.rejected(&program)?
        };
        program.save()?;
        findings::reword(&mut assessment.findings, self.rubric);
        let build = Some(program.build);
        Ok(Assessment {
            build,
            sources,
            ..assessment
        })
    }

    fn examine(&self, program: &Program) -> Result<Assessment> {
        let Examination {
            mut cases,
            mut findings,
        } = self.driver.examine(program)?;
        let rules = &self.rubric.build;
        if !rules.forbid.is_empty() || !rules.require.is_empty() {
            findings.splice(
                ..0,
                findings::broken_function_rules(rules, &program.functions_used()?),
            );
        }
        if self.rubric.run.limits.processes == 1
            && cases.iter().any(CaseOutcome::is_wrong)
            && starts_threads(program)?
        {
            findings.insert(0, Cause::StartsThreads.into());
        }
        apply_credit(self.rubric, &findings, &mut cases);
        let tally = Tally::of(self.rubric, &program.build, &cases, &findings);
        Ok(Assessment {
            tally,
            cases,
            findings,
            ..self.unmarked(Status::Graded)
        })
    }

    /// A program that only strict flags reject is tried without them, for the TA's information.
    fn rejected(&self, program: &Program) -> Result<Assessment> {
        let mut assessment = self.unmarked(Status::CompileError);
        if findings::may_be_only_strictness(&program.build) {
            let lenient = program.rebuilt(Variant::Lenient)?;
            if lenient.build.succeeded {
                let (mut finding, trial) = (
                    Finding::from(Cause::RejectedByWerror),
                    self.examine(&lenient)?,
                );
                if trial.cases.iter().all(|case| case.verdict == Verdict::Pass) {
                    finding.advice += " But for that, your program passes every case.";
                }
                (assessment.findings, assessment.would_score) =
                    (vec![finding], Some(trial.tally.total));
            }
            lenient.save()?;
        }
        Ok(assessment)
    }

    fn unmarked(&self, status: Status) -> Assessment {
        let wanted = self.rubric.wanted.join(" and ");
        let (label, reason) = match status {
            Status::CompileError => (
                "Build",
                "The program does not compile, so it could not be run.".to_owned(),
            ),
            Status::MissingFile => (
                "Submission",
                format!("The lab asks for {wanted}, which was not handed in."),
            ),
            _ => ("Submission", "Nothing was handed in.".to_owned()),
        };
        let mut tally = Tally::nothing(&self.full_marks(), label, &reason);
        if status == Status::NotGraded {
            tally.items.clear();
        }
        Assessment {
            status,
            tally,
            cases: self
                .driver
                .stakes()
                .iter()
                .map(|stake| CaseOutcome::new(stake, Verdict::Skipped, ""))
                .collect(),
            findings: Vec::new(),
            build: None,
            sources: Vec::new(),
            would_score: None,
            failure: None,
        }
    }
}

fn starts_threads(program: &Program) -> Result<bool> {
    const STARTERS: [&str; 3] = ["fork", "pthread_create", "thrd_create"];
    // Listing the functions takes a build, which few sources call for.
    let is_mentioned = |name: &&str| program.sources.iter().any(|file| file.mentions(name));
    Ok(STARTERS.iter().any(is_mentioned)
        && program
            .functions_used()?
            .iter()
            .any(|used| STARTERS.contains(&&**used)))
}
