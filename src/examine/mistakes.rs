//! Naming a lab's own mistakes: those that a built-in lab knows, and the TA's wrong programs.

use std::sync::Arc;

use crate::cases::{Staff, Suite};
use crate::compare::BatchJudge;
use crate::error::Result;
use crate::lab::{BatchLab, Observation};
use crate::model::{Case, CaseOutcome, Digest, Finding, FindingName, Input, Run};
use crate::run::Program;

/// One for each case, or `None` where it was skipped.
pub type Runs = Vec<Option<Arc<Run>>>;

pub struct Mistakes<'a> {
    staff: &'a Staff<'a>,
    suite: &'a Suite,
    /// By name, what each of the TA's wrong programs does on the cases.
    known: Vec<(&'a str, Runs)>,
    probes: Vec<Case>,
}

impl<'a> Mistakes<'a> {
    pub fn new(staff: &'a Staff<'a>, suite: &'a Suite) -> Result<Self> {
        let mut known = Vec::new();
        for (name, program) in &staff.mistakes {
            known.push((*name, staff.runner.run_all(program, suite.cases())?));
        }
        staff.save()?;
        let texts = staff.lab.iter().flat_map(|lab| lab.probes());
        let probes = texts.map(|text| Case {
            input: Input::with_main(staff.rubric.run.input.as_deref(), text.into_bytes()),
            ..Case::default()
        });
        Ok(Self {
            staff,
            suite,
            known,
            probes: probes.collect(),
        })
    }

    pub fn made_by(
        &self,
        program: &Program,
        runs: &Runs,
        outcomes: &[CaseOutcome],
        judge: &BatchJudge,
    ) -> Result<Vec<Finding>> {
        let is_wrong = outcomes.iter().any(CaseOutcome::is_wrong);
        let mut mistakes = match &self.staff.lab {
            Some(lab) if is_wrong => self.diagnose(&**lab, program, runs)?,
            _ => Vec::new(),
        };
        let failed = outcomes.iter().filter(|outcome| !outcome.passed());
        let failed: Vec<_> = failed.map(|outcome| &outcome.label.name).collect();
        if !failed.is_empty() {
            // Where only the format is wrong, the format is what has to match.
            mistakes.extend(self.sole_match(runs, judge, is_wrong));
        }
        let supported = mistakes
            .into_iter()
            .map(|mistake| mistake.shown_by(failed.clone()));
        Ok(supported.collect())
    }

    /// The mistakes that the built-in lab finds in these runs and in its probes.
    fn diagnose(&self, lab: &dyn BatchLab, program: &Program, runs: &Runs) -> Result<Vec<Finding>> {
        let hangs = runs.iter().flatten().any(|run| run.ending.is_timeout());
        let probes = if hangs { &[][..] } else { &self.probes };
        let probe_runs = self.staff.runner.run_all(program, probes.iter())?;
        let ran = [
            paired(self.suite.cases(), runs),
            paired(probes.iter(), &probe_runs),
        ];
        let main = self.staff.rubric.run.input.as_deref();
        let seen: Vec<_> = (ran.iter().flatten())
            .filter_map(|&(case, run)| Some((str::from_utf8(case.input.main(main)).ok()?, run)))
            .collect();
        let key = Digest::of(&("diagnosis", program.digest, &seen));
        let names: Vec<String> = self.staff.runner.store.get_or_make(key, || {
            let observations = seen.iter().map(|&(input, run)| Observation { input, run });
            let names = lab.diagnose(&observations.collect::<Vec<_>>());
            Ok(names.into_iter().map(String::from).collect())
        })?;
        let mut made = lab.mistakes();
        made.retain(|known| names.iter().any(|name| name == known.name));
        let findings = made.iter().map(|known| mistake(known.name, known.advice));
        Ok(findings.collect())
    }

    /// The one wrong program that this one behaves like on every case. Its words are the rubric's.
    fn sole_match(&self, runs: &Runs, judge: &BatchJudge, format_aside: bool) -> Option<Finding> {
        let mut matching = (self.known.iter())
            .filter(|(_, theirs)| self.are_alike(theirs, runs, judge, format_aside));
        let (name, _) = matching.next()?;
        matching.next().is_none().then(|| mistake(name, ""))
    }

    fn are_alike(&self, known: &Runs, own: &Runs, judge: &BatchJudge, format_aside: bool) -> bool {
        // Programs that crash or hang on everything are alike for any number of reasons.
        let ever_ends = known.iter().flatten().any(|run| run.ending.is_exit());
        let mut runs = self.suite.cases().zip(known.iter().zip(own));
        ever_ends
            && runs.all(|(case, runs)| match runs {
                (Some(known), Some(own)) => judge.repeats(case, known, own, format_aside),
                (known, own) => known.is_none() == own.is_none(),
            })
    }
}

fn mistake(name: &str, advice: &str) -> Finding {
    Finding::new(FindingName::Mistake(name.to_owned()), advice)
}

/// The cases that were not skipped, each with its run.
pub fn paired<'r>(
    cases: impl Iterator<Item = &'r Case>,
    runs: &'r Runs,
) -> Vec<(&'r Case, &'r Run)> {
    let pairs = cases.zip(runs);
    pairs
        .filter_map(|(case, run)| Some((case, run.as_deref()?)))
        .collect()
}
