//! The driver for a lab whose program turns an input into an output.

use std::sync::Arc;

use super::driver::{Driver, Examination};
use crate::compare::BatchJudge;
use crate::compare::Judgement;
use crate::compare::findings;
use crate::error::Result;
use crate::lab::Observation;
use crate::model::CaseOutcome;
use crate::model::Stake;
use crate::model::{Case, Cause, Digest, Ending, Finding, Input, Run, Verdict};
use crate::rubric::Check;
use crate::run::toolchain::{Fill, Variant};
use crate::run::{Program, Repeat, TIMEOUTS_IN_FULL};
use crate::suite::{Staff, Suite};

/// How many of its failed cases a program is run on again, in search of a fault.
const CASES_SEARCHED: usize = 4;

type Runs = Vec<Option<Arc<Run>>>;

pub struct BatchDriver<'a> {
    staff: &'a Staff<'a>,
    suite: &'a Suite,
    judge: BatchJudge<'a>,
    /// What each of the TA's known mistakes does on the cases.
    mistakes: Vec<(&'a str, Runs)>,
    probes: Vec<Case>,
}

impl<'a> BatchDriver<'a> {
    pub fn new(staff: &'a Staff<'a>, suite: &'a Suite) -> Result<Self> {
        let behaviour = |(name, program): &(&'a str, Program)| {
            Ok((*name, staff.runner.run_all(program, suite.cases())?))
        };
        let mistakes = staff
            .mistakes
            .iter()
            .map(behaviour)
            .collect::<Result<_>>()?;
        staff.save()?;
        let probe = |text: String| Case {
            input: Input::with_main(staff.rubric.run.input.as_deref(), text.into_bytes()),
            ..Case::default()
        };
        let probes = staff
            .lab
            .iter()
            .flat_map(|lab| lab.probes())
            .map(probe)
            .collect();
        Ok(Self {
            staff,
            suite,
            judge: BatchJudge::new(staff.rubric, suite.cases()),
            mistakes,
            probes,
        })
    }

    /// Zeroing a large local array on every call can be what uses up a program's time. If it ends
    /// when only the top of each frame is zeroed, that build is the one that counts.
    fn run_cases(&self, program: &Program) -> Result<Runs> {
        let runner = self.staff.runner;
        let runs = runner.run_all(program, self.suite.cases())?;
        let slow = paired(self.suite.cases(), &runs)
            .into_iter()
            .find(|(_, run)| run.ending == Ending::CpuLimit);
        let Some((case, _)) = slow else {
            return Ok(runs);
        };
        let (lighter, mut limits) = (
            program.rebuilt(Variant::FrameTops(Fill::Zero))?,
            runner.limits_for(case),
        );
        limits.time /= 2;
        let helps = lighter.build.succeeded
            && lighter
                .run(&case.input, limits, Repeat::First)?
                .ending
                .is_exit();
        let runs = if helps {
            runner.run_all(&lighter, self.suite.cases())?
        } else {
            runs
        };
        lighter.save()?;
        Ok(runs)
    }

    fn judge_all(&self, runs: &Runs) -> Result<Vec<Judgement>> {
        let mut timeouts = 0;
        let mut judgements = Vec::new();
        for (test, run) in self.suite.tests.iter().zip(runs) {
            let Some(run) = run else {
                let reason =
                    "Not run: your program ran out of time on many cases in a row before it.";
                judgements.push(Judgement {
                    outcome: CaseOutcome::new(&test.stake, Verdict::Skipped, reason),
                    causes: [].into(),
                });
                continue;
            };
            let mut judgement = self.judge.judge(
                &test.stake,
                &test.case,
                run,
                self.staff.ruling(&test.case, run)?.as_ref(),
            );
            if run.ending.is_timeout() {
                timeouts += 1;
                let limit = self.staff.rubric.run.limits.time.as_secs_f64();
                judgement.outcome.reason += &match timeouts > TIMEOUTS_IN_FULL {
                    true => {
                        format!(
                            " After {TIMEOUTS_IN_FULL} time-outs, a case gets a fifth of the {limit} s."
                        )
                    }
                    false => format!(" The limit is {limit} s."),
                };
            }
            if run.ending == Ending::MemoryLimit {
                judgement.outcome.reason += &format!(
                    " The limit is {} MB.",
                    self.staff.rubric.run.limits.memory >> 20
                );
            }
            judgements.push(judgement);
        }
        Ok(judgements)
    }

    /// The mistakes that the built-in lab finds in these runs and in its probes.
    fn lab_mistakes(&self, program: &Program, ran: &[(&Case, &Run)]) -> Result<Vec<Finding>> {
        let Some(lab) = &self.staff.lab else {
            return Ok(Vec::new());
        };
        let probes = if ran.iter().any(|(_, run)| run.ending.is_timeout()) {
            &[][..]
        } else {
            &self.probes
        };
        let probe_runs = self.staff.runner.run_all(program, probes.iter())?;
        let observations = ran
            .iter()
            .copied()
            .chain(paired(probes.iter(), &probe_runs))
            .filter_map(|(case, run)| {
                let input =
                    std::str::from_utf8(case.input.main(self.staff.rubric.run.input.as_deref()))
                        .ok()?;
                Some(Observation { input, run })
            });
        let observations: Vec<_> = observations.collect();
        let key = Digest::of(&(
            "diagnosis",
            program.digest,
            observations
                .iter()
                .map(|o| (o.input, o.run))
                .collect::<Vec<_>>(),
        ));
        let names: Vec<String> = self.staff.runner.store.get_or_make(key, || {
            Ok(lab
                .diagnose(&observations)
                .into_iter()
                .map(String::from)
                .collect())
        })?;
        let found = lab
            .mistakes()
            .into_iter()
            .filter(|mistake| names.iter().any(|name| name == mistake.name));
        Ok(found
            .map(|mistake| Finding {
                name: mistake.name.to_owned(),
                advice: mistake.advice.to_owned(),
                location: None,
            })
            .collect())
    }

    /// The one known mistake that the program behaves like on every case, its format aside.
    fn known_mistake(&self, runs: &Runs, judgements: &[Judgement]) -> Option<Finding> {
        // Where only the format is wrong, the format is what has to match.
        let wrong = judgements
            .iter()
            .any(|judgement| judgement.outcome.is_wrong());
        let mut matching = self.mistakes.iter().filter(|(_, theirs)| {
            // Programs that crash or hang on everything are alike for any number of reasons.
            theirs.iter().flatten().any(|run| run.ending.is_exit())
                && self
                    .suite
                    .cases()
                    .zip(theirs)
                    .zip(runs)
                    .all(|((case, theirs), run)| match (theirs, run) {
                        (Some(theirs), Some(run)) => {
                            self.judge.repeats(&case.input, theirs, run, wrong)
                        }
                        _ => theirs.is_none() == run.is_none(),
                    })
        });
        let (name, _) = matching.next().filter(|_| matching.next().is_none())?;
        Some(Finding {
            name: (*name).to_owned(),
            advice: String::new(),
            location: None,
        })
    }

    fn faults(
        &self,
        program: &Program,
        ran: &[(&Case, &Run)],
        judgements: &[Judgement],
        explained: bool,
    ) -> Result<Vec<Finding>> {
        let cases_where = |check: Check, suspect: &dyn Fn(&Judgement) -> bool| -> Vec<_> {
            let everywhere = self.staff.rubric.run.checks.contains(&check);
            let mut chosen: Vec<_> = ran
                .iter()
                .zip(judgements)
                .filter(|(_, j)| everywhere || suspect(j))
                .collect();
            // A crash is the likeliest to show its cause. A run that met a limit is slow, so one stands for all.
            chosen.sort_by_key(|(_, judgement)| std::cmp::Reverse(judgement.outcome.verdict));
            let met_limit = |judgement: &Judgement| judgement.outcome.verdict > Verdict::Crash;
            chosen.dedup_by(|(_, a), (_, b)| met_limit(a) && met_limit(b));
            chosen.retain(|(_, judgement)| check == Check::Uninitialised || !met_limit(judgement));
            chosen
                .into_iter()
                .map(|(pair, _)| *pair)
                .take(if everywhere {
                    usize::MAX
                } else {
                    CASES_SEARCHED
                })
                .collect()
        };
        let failed = |judgement: &Judgement| judgement.outcome.verdict != Verdict::Pass;
        let uninitialised =
            program.find_uninitialised(&cases_where(Check::Uninitialised, &failed))?;
        let explained = explained || uninitialised.is_some();
        let needs_cause = |j: &Judgement| {
            j.outcome.verdict == Verdict::Crash || (j.outcome.is_wrong() && !explained)
        };
        Ok(program
            .sanitize(&cases_where(Check::Sanitizers, &needs_cause))?
            .into_iter()
            .chain(uninitialised)
            .collect())
    }
}

fn paired<'r>(cases: impl Iterator<Item = &'r Case>, runs: &'r Runs) -> Vec<(&'r Case, &'r Run)> {
    cases
        .zip(runs)
        .filter_map(|(case, run)| Some((case, run.as_deref()?)))
        .collect()
}

impl Driver for BatchDriver<'_> {
    fn stakes(&self) -> Vec<Stake> {
        self.suite
            .tests
            .iter()
            .map(|test| test.stake.clone())
            .collect()
    }

    fn examine(&self, program: &Program) -> Result<Examination> {
        let runs = self.run_cases(program)?;
        let judgements = self.judge_all(&runs)?;
        let ran = paired(self.suite.cases(), &runs);
        let mut mistakes = Vec::new();
        if judgements
            .iter()
            .any(|judgement| judgement.outcome.is_wrong())
        {
            mistakes = self.lab_mistakes(program, &ran)?;
        }
        if judgements
            .iter()
            .any(|judgement| judgement.outcome.verdict != Verdict::Pass)
        {
            mistakes.extend(self.known_mistake(&runs, &judgements));
        }
        let causes = findings::general_causes(&judgements, &ran);
        let explained = !mistakes.is_empty()
            || causes.contains(&Cause::NoOutput)
            || causes.contains(&Cause::Rounding);
        let faults = self.faults(program, &ran, &judgements, explained)?;
        Ok(Examination {
            findings: findings::arrange(mistakes, faults, causes),
            cases: judgements
                .into_iter()
                .map(|judgement| judgement.outcome)
                .collect(),
        })
    }

    fn digest(&self) -> Digest {
        self.suite.digest()
    }

    fn warnings(&self) -> Vec<String> {
        let disputed = (!self.suite.disputed.is_empty()).then(|| {
            format!(
                "The reference does not reproduce the expected output of {}, so correct programs may lose marks there. \
                 Run `labgrade verify`.",
                self.suite.disputed.join(", ")
            )
        });
        let unfair = self
            .suite
            .unfair
            .iter()
            .take(10)
            .map(|line| format!("Correct programs may lose marks on {line}"));
        disputed
            .into_iter()
            .chain(unfair)
            .chain(self.suite.remarks.iter().cloned())
            .collect()
    }

    fn notes(&self) -> Vec<String> {
        self.staff.lab.iter().flat_map(|lab| lab.notes()).collect()
    }
}
