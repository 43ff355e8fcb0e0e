//! The driver for a lab whose program turns an input into an output.

use itertools::Itertools;

use super::driver::{Driver, DriverEvidence};
use super::faults::faults;
use super::leaks;
use super::locate::{Locator, Query};
use super::mistakes::MistakeMatcher;
use super::retries::Retries;
use super::screen::{screen, traps_suffice};
use super::unset_memory::by_luck;
use crate::cases::{ReferencePrograms, Suite, ensure_undisputed};
use crate::compare::{BatchJudge, Judgement, findings};
use crate::error::Result;
use crate::model::{
    Case, CaseLabel, CaseOutcome, Cause, Digest, Ending, Explanation, Located, Run,
};
use crate::run::{CaseRun, Program, run_all};

const MOST_UNFAIR_LINES: usize = 10;

pub struct BatchDriver<'a> {
    references: &'a ReferencePrograms<'a>,
    suite: &'a Suite,
    judge: BatchJudge<'a>,
    mistakes: MistakeMatcher<'a>,
    locator: Locator<'a>,
}

impl<'a> BatchDriver<'a> {
    pub fn new(references: &'a ReferencePrograms<'a>, suite: &'a Suite) -> Result<Self> {
        ensure_undisputed(references, suite)?;
        Ok(Self {
            references,
            suite,
            judge: BatchJudge::new(references.rubric, suite.cases()),
            mistakes: MistakeMatcher::new(references, suite)?,
            locator: Locator::new(references, suite),
        })
    }

    /// Also gives each run its verdict.
    fn judge_all(&self, runs: &mut [CaseRun]) -> Result<Vec<Judgement>> {
        let mut judgements = self
            .references
            .judge_together(&self.judge, &runs.iter().map(CaseRun::ran).collect_vec())?;
        for (it, Judgement { outcome, .. }) in runs.iter_mut().zip(&mut judgements) {
            let limit = Explanation::public(self.limit_in_words(it.run.ending));
            (outcome.reason, outcome.retry) = (outcome.reason.clone().then(limit), it.retry);
            it.verdict = Some(outcome.verdict);
            if let Some(unlucky) = &it.unlucky {
                let unlucky = self.references.judge_one(&self.judge, it.case, unlucky)?;
                *outcome = by_luck(outcome.clone(), unlucky);
            }
        }
        Ok(judgements)
    }

    /// A sentence on the limit that a run met, if it met one.
    fn limit_in_words(&self, ending: Ending) -> String {
        let limits = self.references.rubric.run.limits;
        let seconds = limits.time.as_secs_f64();
        match ending {
            _ if ending.is_timeout() => format!("The limit is {seconds} s."),
            Ending::MemoryLimit => format!("The limit is {} MB.", limits.memory >> 20),
            _ => String::new(),
        }
    }
}

impl Driver for BatchDriver<'_> {
    fn labels(&self) -> Vec<CaseLabel> {
        self.suite.cases().map(Case::label).collect()
    }

    fn exercise<'p>(&self, program: &Program<'p>) -> Result<DriverEvidence<'p>> {
        let mut runs = run_all(program, self.suite.cases())?;
        let mut judgements = self.judge_all(&mut runs)?;
        let judge = &|case: &Case, run: &Run| self.references.judge_one(&self.judge, case, run);
        let retries = Retries { program, judge };
        let refusals = retries.apply(&mut runs)?;
        let stand_in = screen(program, &runs);
        if stand_in.is_none() {
            retries.with_zeros(&mut runs)?;
        }
        retries.with_other_fills(&mut runs)?;
        if runs.iter().any(|it| it.retry.is_some() || it.reads_unset) {
            judgements = self.judge_all(&mut runs)?;
        }
        let ran = runs.iter().map(CaseRun::ran).collect_vec();
        let general = findings::general(&judgements, &ran);
        let outcomes = judgements.into_iter().map(|judgement| judgement.outcome);
        let cases: Vec<_> = outcomes.collect();
        let mistakes = self.mistakes.made_by(program, &runs, &self.judge)?;

        let mut causes = general.iter().filter_map(|finding| finding.cause());
        let is_settled = !mistakes.is_empty()
            || causes.any(|cause| matches!(cause, Cause::NoOutput | Cause::Rounding))
            || stand_in.is_some() && traps_suffice(program);
        let faults = faults(program, &runs, is_settled)?;
        let mut findings = findings::arrange(mistakes, faults, general);
        findings.extend(leaks::finding(self.suite, program, &runs)?);
        Ok(DriverEvidence {
            findings,
            cases,
            refusals,
            stand_in,
        })
    }

    fn glance(&self, program: &Program) -> Result<Vec<CaseOutcome>> {
        let judgements = self.judge_all(&mut run_all(program, self.suite.cases())?)?;
        Ok(judgements.into_iter().map(|it| it.outcome).collect())
    }

    fn locate(&self, program: &Program, query: Query) -> Result<Located> {
        self.locator.locate(&self.judge, program, query)
    }

    fn digest(&self) -> Digest {
        self.suite.digest()
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();

        for line in self.suite.unfair.iter().take(MOST_UNFAIR_LINES) {
            warnings.push(format!("Correct programs may lose marks on {line}"));
        }
        warnings.extend_from_slice(&self.suite.remarks);
        warnings
    }

    fn notes(&self) -> Vec<String> {
        self.references
            .lab
            .iter()
            .flat_map(|lab| lab.notes())
            .collect()
    }
}
