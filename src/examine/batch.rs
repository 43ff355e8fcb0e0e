//! The driver for a lab whose program turns an input into an output.

use std::borrow::Cow;

use super::driver::{Driver, Exercised};
use super::faults::FaultSearch;
use super::leaks;
use super::locate::{Locator, Query};
use super::mistakes::{Mistakes, Runs, paired};
use super::second_chance::SecondChance;
use crate::build::Variant;
use crate::c::shim::Fill;
use crate::cases::{Staff, Suite};
use crate::compare::{BatchJudge, Judgement, Trial, findings};
use crate::error::Result;
use crate::model::{Case, CaseLabel, CaseOutcome, Cause, Digest, Ending, Located, Run, Verdict};
use crate::run::{Program, Repeat, TIMEOUTS_IN_FULL};

const MOST_UNFAIR_LINES: usize = 10;
const SKIPPED: &str = "Not run: your program ran out of time on many cases in a row before it.";

pub struct BatchDriver<'a> {
    staff: &'a Staff<'a>,
    suite: &'a Suite,
    judge: BatchJudge<'a>,
    mistakes: Mistakes<'a>,
    locator: Locator<'a>,
}

impl<'a> BatchDriver<'a> {
    pub fn new(staff: &'a Staff<'a>, suite: &'a Suite) -> Result<Self> {
        Ok(Self {
            staff,
            suite,
            judge: BatchJudge::new(staff.rubric, suite.cases()),
            mistakes: Mistakes::new(staff, suite)?,
            locator: Locator::new(staff, suite),
        })
    }

    /// Zeroing a large local array on every call can be what uses up a program's time. If it ends
    /// when only the top of each frame is zeroed, that build is the one that counts.
    fn run_cases(&self, program: &Program) -> Result<Runs> {
        let runner = self.staff.runner;
        let mut runs = runner.run_all(program, self.suite.cases())?;
        let slow = paired(self.suite.cases(), &runs)
            .into_iter()
            .find(|(_, run)| run.ending == Ending::CpuLimit);
        let Some((case, _)) = slow else {
            return Ok(runs);
        };
        let lighter = program.rebuilt(Variant::FrameTops(Fill::Zero))?;
        let mut limits = runner.limits_for(case);
        limits.time /= 2;
        if lighter.build.succeeded
            && (lighter.run(&case.input, limits, Repeat::First)?.ending).is_exit()
        {
            runs = runner.run_all(&lighter, self.suite.cases())?;
        }
        lighter.save()?;
        Ok(runs)
    }

    /// `cases` are the suite's, each in the form that the program was given.
    fn judge_all(&self, cases: &[Cow<Case>], runs: &Runs) -> Result<Vec<Judgement>> {
        let tests = self.suite.tests.iter().zip(runs);
        let labels = tests.clone().filter(|(_, run)| run.is_some());
        let labels = Vec::from_iter(labels.map(|(test, _)| &test.label));
        let mut judged = self
            .judge_together(&labels, &paired(cases.iter().map(AsRef::as_ref), runs))?
            .into_iter();
        let mut timeouts = 0;
        let mut judgements = Vec::new();
        for (test, run) in tests {
            let Some((run, mut judgement)) = run.as_ref().and_then(|it| Some((it, judged.next()?)))
            else {
                judgements.push(Judgement {
                    outcome: CaseOutcome::new(&test.label, Verdict::Skipped, SKIPPED),
                    causes: [].into(),
                });
                continue;
            };
            timeouts += usize::from(run.ending.is_timeout());
            judgement.outcome.reason += &self.limit_in_words(run.ending, timeouts);
            judgements.push(judgement);
        }
        Ok(judgements)
    }

    fn judge_together(
        &self,
        labels: &[&CaseLabel],
        ran: &[(&Case, &Run)],
    ) -> Result<Vec<Judgement>> {
        let rulings = ran.iter().map(|(case, run)| self.staff.ruling(case, run));
        let rulings = rulings.collect::<Result<Vec<_>>>()?;
        let trials = ran
            .iter()
            .zip(&rulings)
            .map(|(&(case, run), ruling)| Trial {
                case,
                run,
                ruling: ruling.as_ref(),
            });
        Ok(self.judge.judge(labels, &Vec::from_iter(trials)))
    }

    fn judge_alone(&self, index: usize, case: &Case, run: &Run) -> Result<CaseOutcome> {
        let label = &self.suite.tests[index].label;
        Ok(self
            .judge_together(&[label], &[(case, run)])?
            .remove(0)
            .outcome)
    }

    /// A sentence on the limit that a run met, if it met one. `timeouts` counts those so far.
    fn limit_in_words(&self, ending: Ending, timeouts: usize) -> String {
        let limits = self.staff.rubric.run.limits;
        let seconds = limits.time.as_secs_f64();
        match ending {
            _ if ending.is_timeout() && timeouts > TIMEOUTS_IN_FULL => format!(
                " After {TIMEOUTS_IN_FULL} time-outs, a case gets a fifth of the {seconds} s."
            ),
            _ if ending.is_timeout() => format!(" The limit is {seconds} s."),
            Ending::MemoryLimit => format!(" The limit is {} MB.", limits.memory >> 20),
            _ => String::new(),
        }
    }
}

impl Driver for BatchDriver<'_> {
    fn labels(&self) -> Vec<CaseLabel> {
        let tests = self.suite.tests.iter();
        tests.map(|test| test.label.clone()).collect()
    }

    fn exercise(&self, program: &Program) -> Result<Exercised> {
        let mut given = Vec::from_iter(self.suite.cases().map(Cow::Borrowed));
        let mut runs = self.run_cases(program)?;
        let mut judgements = self.judge_all(&given, &runs)?;
        let looked = SecondChance {
            program,
            cases: &mut given,
            runs: &mut runs,
            verdicts: judgements.iter().map(|it| it.outcome.verdict).collect(),
            judge: &|index, case, run| self.judge_alone(index, case, run),
        }
        .give()?;
        if looked.has_improved {
            judgements = self.judge_all(&given, &runs)?;
        }
        let ran = paired(given.iter().map(AsRef::as_ref), &runs);
        let general = findings::general(&judgements, &ran, program.sources);
        let outcomes = judgements.into_iter().map(|judgement| judgement.outcome);
        let cases: Vec<_> = outcomes.collect();
        let mistakes = self.mistakes.made_by(program, &runs, &cases, &self.judge)?;

        let mut causes = general.iter().filter_map(|finding| finding.cause());
        let is_explained = !mistakes.is_empty()
            || causes.any(|cause| matches!(cause, Cause::NoOutput | Cause::Rounding));
        let search = FaultSearch {
            program,
            ran: &ran,
            outcomes: &cases,
            checks: &self.staff.rubric.run.checks,
        };
        let faults = search.faults(is_explained)?;
        let mut findings = findings::arrange(mistakes, faults, general);
        findings.extend(leaks::finding(self.staff, self.suite, program, &runs)?);
        Ok(Exercised {
            findings,
            cases,
            refusals: looked.refusals,
        })
    }

    fn locate(&self, program: &Program, query: Query) -> Result<Located> {
        self.locator.locate(&self.judge, program, query)
    }

    fn digest(&self) -> Digest {
        self.suite.digest()
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.suite.disputed.is_empty() {
            warnings.push(format!(
                "The reference does not reproduce the expected output of {}, so correct programs \
                 may lose marks there. Run `labgrade verify`.",
                self.suite.disputed.join(", ")
            ));
        }
        for line in self.suite.unfair.iter().take(MOST_UNFAIR_LINES) {
            warnings.push(format!("Correct programs may lose marks on {line}"));
        }
        warnings.extend_from_slice(&self.suite.remarks);
        warnings
    }

    fn notes(&self) -> Vec<String> {
        self.staff.lab.iter().flat_map(|lab| lab.notes()).collect()
    }
}
