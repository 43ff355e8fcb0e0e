//! Judging the runs of a batch lab.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::encoding::in_expected_encoding;
use super::explanation::{MOST_PERCENT_FOR_WRONG, Shown, explain};
use super::ruling::CheckerVerdict;
use super::streams::{CaseAttempt, ComparedStream, Stream, Streams};
use super::unit;
use crate::model::*;
use crate::rubric::{Rubric, matcher};

const FILE_TOO_MANY: &str = "It writes more files than the lab asks for.";

pub struct BatchJudge<'a> {
    pub(super) rubric: &'a Rubric,
    pub(super) streams: Streams<'a>,
}

pub struct Judgement {
    pub outcome: CaseOutcome,
    /// What is wrong with this case in general terms.
    pub causes: BTreeSet<Cause>,
}

impl<'a> BatchJudge<'a> {
    pub fn new(rubric: &'a Rubric, cases: impl Iterator<Item = &'a Case> + Clone) -> Self {
        Self {
            rubric,
            streams: Streams::new(rubric, cases),
        }
    }

    /// From one run alone. Whether it passes is as `judge` has it; without the program's other
    /// runs, less of its own wording is taken for format.
    pub fn verdict(&self, case: &Case, run: &Run, ruling: Option<&CheckerVerdict>) -> Verdict {
        let run = &*in_expected_encoding(case, run);
        let trial = CaseAttempt { case, run, ruling };
        let ending = unit::verdict(case, run).or(run.ending.verdict());
        ending.unwrap_or_else(|| self.verdict_of(&trial, &self.streams.compare(&[trial])[0]))
    }

    /// Whether a run does what a known mistake did on this case, with the same words.
    pub fn repeats(&self, case: &Case, mistake: &Run, run: &Run, format_aside: bool) -> bool {
        if !mistake.ending.is_exit() || !run.ending.is_exit() {
            return mistake.ending.verdict() == run.ending.verdict();
        }
        if case.input.is_self_judged() || run.test.is_some() {
            return mistake.test == run.test
                && unit::hints(self.rubric, case, mistake) == unit::hints(self.rubric, case, run);
        }
        let case = &Case {
            expected: mistake.into(),
            ..case.clone()
        };
        let trial = CaseAttempt {
            case,
            run,
            ruling: None,
        };
        let is_alike = |output: &ComparedStream| {
            output.difference.as_ref().is_none_or(|it| {
                format_aside && it.credit.is_none() && !it.slips.causes.contains(&Cause::Wording)
            })
        };
        !self.has_wrong_status(&trial) && self.streams.compare(&[trial])[0].iter().all(is_alike)
    }

    /// All of one program's runs together, since its wording shows only over them all.
    pub fn judge(&self, trials: &[CaseAttempt]) -> Vec<Judgement> {
        let runs = trials
            .iter()
            .map(|it| in_expected_encoding(it.case, it.run))
            .collect_vec();
        let trials = trials
            .iter()
            .zip(&runs)
            .map(|(trial, run)| CaseAttempt { run, ..*trial })
            .collect_vec();
        let all = trials.iter().zip(self.streams.compare(&trials));
        all.map(|(trial, outputs)| self.judgement(trial, &outputs))
            .collect()
    }

    fn judgement(&self, trial: &CaseAttempt, outputs: &[ComparedStream]) -> Judgement {
        let &CaseAttempt { case, run, .. } = trial;
        let label = &case.label();
        if let Some(outcome) = unit::outcome(self.rubric, case, run) {
            let causes = cause_of(run.ending)
                .filter(|_| !outcome.passed())
                .into_iter()
                .collect();
            return Judgement { outcome, causes };
        }
        let verdict = self.verdict_of(trial, outputs);
        let mut outcome = CaseOutcome::new(label, verdict, "");
        if verdict == Verdict::Pass {
            if run.ending != Ending::Exited(case.expected.status) && !label.hidden {
                outcome.reason = Explanation::quoting(
                    "",
                    format!("Your program {}, which this lab does not mark.", run.ending),
                );
            }
            return Judgement {
                outcome,
                causes: BTreeSet::new(),
            };
        }
        let differences = outputs.iter().filter_map(|it| it.difference.as_ref());
        let has_wrong_status = self.has_wrong_status(trial);
        // Output that was cut short is bound to look odd at its end.
        let mut causes: BTreeSet<_> = cause_of(run.ending).into_iter().collect();
        if run.ending.is_exit() {
            causes.extend(differences.clone().flat_map(|it| &it.slips.causes));
            outcome.slipped = !causes.is_empty() || verdict == Verdict::WrongFormat;
            outcome.is_in_doubt = differences.clone().any(|it| it.is_in_doubt);
            match is_silent(outputs) {
                true => causes.extend([Cause::NoOutput]),
                false => causes.extend(differences.clone().filter_map(|it| it.kind)),
            }
            causes.extend(has_wrong_status.then_some(Cause::WrongExitStatus));
        }
        causes.extend(unread_file(trial).filter(|_| outcome.is_wrong()));
        outcome.ended_badly = !run.ending.is_exit() || has_wrong_status;
        outcome.right = self.share_right(trial, outputs, verdict);
        outcome.signature = Digest::of(&(verdict, differences.map(|it| it.values).collect_vec()));
        if outcome.is_in_doubt {
            // The TA is asked to judge these by their group, so it holds no others.
            outcome.signature = Digest::of(&(outcome.signature, "in doubt"));
        }
        explain(&mut outcome, outputs, run, &self.rubric.run.writes);
        let share = trial.ruling.and_then(|it| it.share.clone());
        if let Some(share) = share.filter(|it| !it.is_zero() && !has_wrong_status) {
            outcome.reason = Explanation::public(format!(
                "The lab's judge gives this answer {}%.",
                share.percent()
            ));
            (outcome.right, outcome.earned_for) = (share, Explanation::default());
        }
        let shown = Shown::new(trial, outputs, self.rubric.compare_for(case));
        outcome.example = Some(Secret::new(shown.example(&label.name)));
        let mut exhibit = shown.exhibit(has_wrong_status);
        if let Some(said) = &run.conversation {
            (exhibit.transcript, exhibit.mismatches) = (Some(said.transcript.clone()), Vec::new());
        }
        if let Some(name) = self.file_too_many(trial) {
            outcome.reason = outcome.reason.then(FILE_TOO_MANY);
            exhibit.hints.push(format!("There should be no {name}."));
        }
        outcome.exhibit = Some(Secret::new(Exhibit::Run(exhibit)));
        Judgement { outcome, causes }
    }

    fn has_wrong_status(&self, &CaseAttempt { case, run, .. }: &CaseAttempt) -> bool {
        self.rubric.compare_for(case).exit_status
            && run.ending.is_exit()
            && run.ending != Ending::Exited(case.expected.status)
    }

    /// A file that fits a pattern of `writes`, beside those that the case expects for it.
    fn file_too_many<'t>(&self, trial: &CaseAttempt<'t>) -> Option<&'t str> {
        let expected = &trial.case.expected.files;
        let mut unasked = trial.run.files.iter();
        let found = unasked.find(|file| {
            NamedFile::find(expected, &file.name).is_none()
                && (self
                    .rubric
                    .run
                    .writes
                    .iter()
                    .map(|pattern| matcher(pattern)))
                .any(|fits| fits(&file.name) && expected.iter().any(|it| fits(&it.name)))
        });
        found.map(|file| file.name.as_str())
    }

    fn verdict_of(&self, trial: &CaseAttempt, outputs: &[ComparedStream]) -> Verdict {
        match trial.run.ending.verdict() {
            Some(verdict) => verdict,
            None if self.has_wrong_status(trial) => Verdict::WrongAnswer,
            None if self.file_too_many(trial).is_some() => Verdict::WrongAnswer,
            None if outputs.iter().any(|it| it.credit().is_some()) => Verdict::WrongAnswer,
            None if outputs.iter().any(|it| it.difference.is_some()) => Verdict::WrongFormat,
            None => Verdict::Pass,
        }
    }

    fn share_right(
        &self,
        trial: &CaseAttempt,
        outputs: &[ComparedStream],
        verdict: Verdict,
    ) -> Points {
        if verdict == Verdict::WrongFormat {
            return Points::one();
        }
        // A checker is not asked about a run that did not finish.
        if self.rubric.compare_for(trial.case).checker.is_some() && !trial.run.ending.is_exit() {
            return Points::zero();
        }
        // Printing nothing where nothing is asked for earns nothing.
        let asked = outputs
            .iter()
            .filter(|it| !it.expected.is_empty() && !it.is_fixed_text);
        let shares = asked
            .clone()
            .map(|it| it.credit().map_or(Points::one(), |it| it.share.clone()));
        let share = Points::ratio(1, asked.count()) * shares.sum();
        let has_wrong_values = outputs.iter().any(|it| it.credit().is_some());
        match has_wrong_values || self.file_too_many(trial).is_some() {
            true => share.min(Points::ratio(MOST_PERCENT_FOR_WRONG, 100)),
            false => share,
        }
    }
}

/// Whether it printed nothing where an answer was to be printed.
fn is_silent(outputs: &[ComparedStream]) -> bool {
    let is_blank = |it: &ComparedStream| it.actual.is_some_and(|text| text.trim_ascii().is_empty());
    outputs.iter().any(|it| it.credit().is_some())
        && outputs
            .iter()
            .all(|it| is_blank(it) && !matches!(it.stream, Stream::File(_)))
}

/// Why a program did not open the file that holds its input.
fn unread_file(&CaseAttempt { case, run, .. }: &CaseAttempt) -> Option<Cause> {
    match run.trace.missing_file {
        _ if case.input.files.is_empty() || run.trace.opened_file => None,
        Some(_) => Some(Cause::CannotOpenFile),
        None => {
            (run.trace.read_stdin && case.input.stdin.is_empty()).then_some(Cause::ReadsKeyboard)
        }
    }
}

pub fn cause_of(ending: Ending) -> Option<Cause> {
    match ending {
        Ending::Signalled(_) => Some(Cause::Crashes),
        Ending::CpuLimit | Ending::Asleep => Some(Cause::DoesNotFinish),
        Ending::OutputLimit | Ending::DiskLimit => Some(Cause::EndlessOutput),
        Ending::MemoryLimit => Some(Cause::TooMuchMemory),
        Ending::Exited(_) | Ending::ProcessLimit => None,
    }
}
