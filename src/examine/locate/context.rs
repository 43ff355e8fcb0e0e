//! What locating needs of a lab: its word on a run, and inputs beyond its cases.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::cases::{FreshInputs, ReferencePrograms, Suite};
use crate::compare::BatchJudge;
use crate::error::Result;
use crate::examine::conditions::Conditions;
use crate::model::{
    Case, CaseOutcome, Cause, Expected, Finding, Input, NamedFile, Run, SmallestFailure, Verdict,
    WrongFile,
};
use crate::run::{Program, Repeat, StandIn};

const FRESH_CASES: usize = 24;
const MORE_FRESH_CASES: usize = 100;
/// On how many cases a stand-in is compared with the marked build.
const MOST_COMPARED: usize = 40;
/// How many runs that meet a limit are spent on making an input smaller.
const MOST_SLOW_RUNS: usize = 3;
/// How much output is judged for that.
const MOST_BYTES: usize = 200 << 10;

/// Inputs beyond the cases. They are made for the first program that fails, and serve all.
#[derive(Default)]
pub struct ExtraInputs<'a>(OnceLock<Result<MadeInputs<'a>>>);

#[derive(Default)]
struct MadeInputs<'a> {
    inputs: Option<FreshInputs<'a>>,
    fresh: Vec<Case>,
    more: OnceLock<Result<Vec<Case>>>,
    conditions: OnceLock<Result<Option<Conditions>>>,
}

#[derive(Clone, Copy)]
pub struct SearchContext<'a, 'd> {
    /// The student's, as it was marked.
    pub program: &'d Program<'d>,
    /// From all of its cases.
    pub findings: &'d [Finding],
    pub references: &'a ReferencePrograms<'a>,
    pub suite: &'a Suite,
    pub judge: &'d BatchJudge<'a>,
    /// The cases that may be used, each with how the program did on it, the smallest first.
    pub ran: &'d [(&'a Case, &'d CaseOutcome)],
    /// `None` where nothing may rest on the hidden cases, or on their patterns.
    pub extras: Option<&'d ExtraInputs<'a>>,
    /// Only one that does as the marked build did.
    pub stand_in: Option<&'d StandIn<'d>>,
}

/// Whether every value is right.
pub fn is_right(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Pass | Verdict::WrongFormat)
}

impl<'a, 'd> SearchContext<'a, 'd> {
    /// Cases that are not marked, with the reference's answers. None without a way to make them.
    pub fn fresh(&self) -> Result<&'d [Case]> {
        Ok(self.made()?.map_or(&[], |made| &made.fresh))
    }

    pub fn has(&self, cause: Cause) -> bool {
        self.findings.iter().any(|it| it.is(cause))
    }

    pub fn has_hidden_cases(&self) -> bool {
        self.ran.iter().any(|(_, outcome)| outcome.label.hidden)
    }

    /// The cases on which more than the format is wrong, the smallest first.
    pub fn failed(&self) -> impl Iterator<Item = (&'a Case, Verdict)> + use<'a, 'd> {
        let failed = self.ran.iter().filter(|(_, outcome)| outcome.is_wrong());
        failed.map(|&(case, outcome)| (case, outcome.verdict))
    }

    /// The harness that the smallest failed case runs under. Edits are tried under that one.
    pub fn failing_harness(&self) -> Option<&'a str> {
        let (case, _) = self.failed().next()?;
        Some(&case.input.harness.as_ref()?.file)
    }

    /// The program's own run on a case.
    pub fn real_run(&self, case: &Case) -> Result<Arc<Run>> {
        let limits = self.references.runner.limits_for(case);
        self.program.run(&case.input, limits, Repeat::First)
    }

    /// Its run on an input that is not marked, within `time`.
    pub fn quick_run(&self, case: &Case, time: Duration) -> Result<Arc<Run>> {
        let trial = self.stand_in.map(|it| it.run(&case.input)).transpose()?;
        if let Some(run) = trial.flatten() {
            return Ok(Arc::new(run));
        }
        let mut limits = self.references.runner.limits_for(case);
        limits.time = time;
        self.program.run(&case.input, limits, Repeat::First)
    }

    /// Whether trials can take the place of runs. Past an array's end, another build goes another
    /// way.
    pub fn can_rely_on(&self, stand_in: &StandIn) -> Result<bool> {
        if self.has(Cause::MemoryError) {
            return Ok(false);
        }
        for (case, _) in self.ran.iter().take(MOST_COMPARED) {
            if !stand_in.agrees(&case.input, &*self.real_run(case)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` if the lab has no other inputs, or only the format is wrong.
    pub fn smallest_failing(&self) -> Result<Option<Case>> {
        let Some((start, _)) = self.failed().next() else {
            return Ok(None);
        };
        let Some(made) = self.made()? else {
            return Ok(None);
        };
        let (mut slow_runs, mut bytes) = (0, 0);
        let mut fails = |case: &Case| {
            bytes += case.expected.size();
            Ok(bytes <= MOST_BYTES && self.fails_soon(case, &mut slow_runs)?)
        };
        Ok(match &made.inputs {
            Some(inputs) => Some(inputs.smallest_failing(start, &mut fails)?),
            None if made.fresh.is_empty() => None,
            None => Some(first_failing(&made.fresh, start, fails)?.clone()),
        })
    }

    pub fn failure_on(&self, case: Case) -> Result<Option<SmallestFailure>> {
        let run = self.real_run(&case)?;
        let verdict = self.references.verdict_on(self.judge, &case, &run)?;
        Ok((!is_right(verdict)).then(|| SmallestFailure {
            text: self.as_text(&case.input),
            files: wrong_files(&case.expected, &run),
            input: case.input,
            expected: case.expected.stdout,
            actual: run.stdout.clone(),
            ending: run.ending,
        }))
    }

    /// The first that `fails` of many more fresh cases, for a program that passes the usual ones.
    pub fn rare_failure(&self, fails: impl Fn(&Case) -> Result<bool>) -> Result<Option<Case>> {
        let Some(MadeInputs {
            inputs: Some(inputs),
            more,
            ..
        }) = self.made()?
        else {
            return Ok(None);
        };
        let more = more.get_or_init(|| inputs.quickly_answered(MORE_FRESH_CASES));
        for case in more.as_ref().map_err(Clone::clone)? {
            if fails(case)?
                && let Some(case) = inputs.really_answered(case.clone())?
                && fails(&case)?
            {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }

    /// `None` in a lab with no pattern.
    pub fn conditions(&self) -> Result<Option<(&'d FreshInputs<'a>, &'d Conditions)>> {
        let Some(MadeInputs {
            inputs: Some(inputs),
            conditions,
            ..
        }) = self.made()?
        else {
            return Ok(None);
        };
        let cases = self.ran.iter().map(|&(case, _)| case);
        let conditions = conditions.get_or_init(|| Conditions::of(inputs, cases));
        Ok(conditions
            .as_ref()
            .map_err(Clone::clone)?
            .as_ref()
            .map(|it| (inputs, it)))
    }

    /// A program that hangs would take its whole time on every try, so it gets little, and few.
    fn fails_soon(&self, case: &Case, slow_runs: &mut usize) -> Result<bool> {
        if *slow_runs == MOST_SLOW_RUNS {
            return Ok(false);
        }
        let run = self.quick_run(case, self.references.runner.rules.limits.time / 20)?;
        *slow_runs += usize::from(run.ending.is_timeout());
        Ok(!run.ending.is_timeout()
            && !is_right(self.references.verdict_on(self.judge, case, &run)?))
    }

    pub fn as_text(&self, input: &Input) -> String {
        let main = String::from_utf8_lossy(input.main(self.references.rubric.run.input.as_deref()));
        match input.args.is_empty() {
            true => main.into_owned(),
            false => format!("{}\n{main}", input.args.join(" ")),
        }
    }

    fn made(&self) -> Result<Option<&'d MadeInputs<'a>>> {
        let made = self
            .extras
            .map(|extras| extras.0.get_or_init(|| self.make()));
        made.map(|made| made.as_ref().map_err(Clone::clone))
            .transpose()
    }

    fn make(&self) -> Result<MadeInputs<'a>> {
        let inputs = FreshInputs::of(self.references)?;
        let mut fresh = match &inputs {
            Some(inputs) => inputs.fresh(FRESH_CASES)?,
            None => self.probes()?,
        };
        fresh.sort_by_key(|case| case.input.size());
        self.references.save()?;
        Ok(MadeInputs {
            inputs,
            fresh,
            ..MadeInputs::default()
        })
    }

    /// A built-in lab's own small inputs.
    fn probes(&self) -> Result<Vec<Case>> {
        let Some(lab) = &self.references.lab else {
            return Ok(Vec::new());
        };
        let mut cases = Vec::new();
        for text in lab
            .probes()
            .into_iter()
            .filter(|text| lab.unfair_lines(text).is_empty())
        {
            let input = Input::with_main(
                self.references.rubric.run.input.as_deref(),
                text.into_bytes(),
            );
            if let Some(answer) = self.references.answer(&input, Path::new("a probe"))? {
                cases.push(Case {
                    input,
                    expected: Expected::from(&*answer),
                    ..Case::default()
                });
            }
        }
        Ok(cases)
    }
}

fn wrong_files(expected: &Expected, run: &Run) -> Vec<WrongFile> {
    let files = expected.files.iter().map(|file| WrongFile {
        name: file.name.clone(),
        expected: file.bytes.clone(),
        actual: NamedFile::find(&run.files, &file.name)
            .unwrap_or_default()
            .to_vec(),
    });
    files.filter(|file| file.expected != file.actual).collect()
}

/// The smallest case that fails and is smaller than `start`, or else `start`.
fn first_failing<'c>(
    cases: &'c [Case],
    start: &'c Case,
    mut fails: impl FnMut(&Case) -> Result<bool>,
) -> Result<&'c Case> {
    for case in cases
        .iter()
        .take_while(|case| case.input.size() < start.input.size())
    {
        if fails(case)? {
            return Ok(case);
        }
    }
    Ok(start)
}
