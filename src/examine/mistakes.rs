//! Naming a lab's own mistakes: those that a built-in lab knows, and the TA's wrong programs.

use itertools::Itertools;

use crate::cases::{ReferencePrograms, Suite};
use crate::compare::BatchJudge;
use crate::error::Result;
use crate::lab::{BatchLab, ProbeRun};
use crate::model::{Case, Digest, Finding, FindingName, Input, Verdict};
use crate::run::{CaseRun, Program, run_all};

pub struct MistakeMatcher<'a> {
    references: &'a ReferencePrograms<'a>,
    /// By name, what each of the TA's wrong programs does on the cases.
    known: Vec<(&'a str, Vec<CaseRun<'a>>)>,
    probes: Vec<Case>,
}

impl<'a> MistakeMatcher<'a> {
    pub fn new(references: &'a ReferencePrograms<'a>, suite: &'a Suite) -> Result<Self> {
        let mut known = Vec::new();
        for (name, program) in &references.mistakes {
            known.push((*name, run_all(program, suite.cases())?));
        }
        references.save()?;
        let texts = references.lab.iter().flat_map(|lab| lab.probes());
        let probes = texts.map(|text| Case {
            input: Input::with_main(references.rubric.run.input.as_deref(), text.into_bytes()),
            ..Case::default()
        });
        Ok(Self {
            references,
            known,
            probes: probes.collect(),
        })
    }

    pub fn made_by(
        &self,
        program: &Program,
        runs: &[CaseRun],
        judge: &BatchJudge,
    ) -> Result<Vec<Finding>> {
        let is_wrong = runs
            .iter()
            .any(|it| it.verdict > Some(Verdict::WrongFormat) || it.unlucky.is_some());
        let mut mistakes = match &self.references.lab {
            Some(lab) if is_wrong => self.diagnose(&**lab, program, runs)?,
            _ => Vec::new(),
        };
        let failed = runs
            .iter()
            .filter(|it| !it.has_passed() || it.unlucky.is_some());
        let failed = failed.map(|it| it.case.origin()).collect_vec();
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
    fn diagnose(
        &self,
        lab: &dyn BatchLab,
        program: &Program,
        runs: &[CaseRun],
    ) -> Result<Vec<Finding>> {
        let hangs = runs
            .iter()
            .map(CaseRun::ran)
            .any(|(_, run)| run.ending.is_timeout());
        let probes = if hangs { &[][..] } else { &self.probes };
        let probe_runs = run_all(program, probes.iter())?;
        let ran = runs.iter().chain(&probe_runs).map(CaseRun::ran);
        let main = self.references.rubric.run.input.as_deref();
        let seen: Vec<_> = ran
            .filter_map(|(case, run)| Some((str::from_utf8(case.input.main(main)).ok()?, run)))
            .collect();
        let key = Digest::of(&("diagnosis", program.digest, &seen));
        let names: Vec<String> = program.cache.get_or_make(key, || {
            let observations = seen.iter().map(|&(input, run)| ProbeRun { input, run });
            let names = lab.diagnose(&observations.collect_vec());
            Ok(names.into_iter().map(String::from).collect())
        })?;
        let mut made = lab.mistakes();
        made.retain(|known| names.iter().any(|name| name == known.name));
        let findings = made.iter().map(|known| mistake(known.name, known.advice));
        Ok(findings.collect())
    }

    /// The one wrong program that this one behaves like on every case. Its words are the rubric's.
    fn sole_match(
        &self,
        runs: &[CaseRun],
        judge: &BatchJudge,
        format_aside: bool,
    ) -> Option<Finding> {
        let mut matching = (self.known.iter())
            .filter(|(_, theirs)| self.are_alike(theirs, runs, judge, format_aside));
        let (name, _) = matching.next()?;
        matching.next().is_none().then(|| mistake(name, ""))
    }

    fn are_alike(
        &self,
        known: &[CaseRun],
        own: &[CaseRun],
        judge: &BatchJudge,
        format_aside: bool,
    ) -> bool {
        // Programs that crash or hang on everything are alike for any number of reasons.
        let ever_ends = known
            .iter()
            .map(CaseRun::ran)
            .any(|(_, run)| run.ending.is_exit());
        ever_ends
            && known.iter().zip(own).all(|(known, own)| {
                // A known mistake is run only once, with the pattern in its memory.
                let first = own.unlucky.as_ref().unwrap_or(&own.run);
                judge.repeats(known.case, &known.run, first, format_aside)
            })
    }
}

fn mistake(name: &str, advice: &'static str) -> Finding {
    Finding::new(FindingName::Mistake(name.to_owned()), advice)
}
