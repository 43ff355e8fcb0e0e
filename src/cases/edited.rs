//! Wrong programs made by editing the reference, and which inputs catch them.
//!
//! Effort is counted in steps of the reference and never by the clock, so every machine tries the
//! same edits on the same inputs.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use rayon::prelude::*;

use super::staff::Staff;
use crate::build::Variant;
use crate::c::mutants::{Catalogue, Kind};
use crate::compare::BatchJudge;
use crate::error::{Error, Result};
use crate::model::{Case, Digest, Ending, Expected, Input, Run, Verdict};
use crate::run::trials::{Bounds, MILLISECOND, Trial, Trials, Work};

/// Slips of logic. An edit of a format, a call or a type does what each compiler pleases, or shows
/// only in rounding, on which correct programs differ too.
const KINDS: [Kind; 11] = [
    Kind::Comparison,
    Kind::Condition,
    Kind::Arithmetic,
    Kind::OffByOne,
    Kind::Constant,
    Kind::Variable,
    Kind::StartValue,
    Kind::Semicolon,
    Kind::Branching,
    Kind::Placement,
    Kind::ExtraStatement,
];
/// Beyond this, an edit is a mistake that hardly anyone makes.
const MOST_COST: u32 = 5;
const MOST_EDITS: usize = 1500;
/// A case on which the reference takes more steps is not watched.
const MOST_STEPS: u64 = 20_000_000;
const MOST_WATCHED_OUTPUT: u64 = 1 << 20;
/// For one pass over some inputs.
const WORK_FOR_A_PASS: Work = 2000 * MILLISECOND;
const WATCHED_AT_ONCE: usize = 16;

/// The reference, built so that any of its edits can be switched on.
pub struct Edited<'a> {
    pub catalogue: Catalogue,
    /// Those of the catalogue's edits that are tried, the commonest mistakes first.
    pub edits: Vec<usize>,
    staff: &'a Staff<'a>,
    trials: Trials<'a>,
}

/// The reference's own run on one input.
pub struct Watched {
    /// It has no name.
    pub case: Case,
    /// How often it ran each of the catalogue's statements.
    pub hits: Vec<u64>,
    pub steps: u64,
}

/// How a watched run went.
pub enum Watch {
    Finished(Box<Watched>),
    /// It crashed, or stopped at an overflow.
    Failed,
    TooLong,
}

impl Watched {
    /// About what one trial on this input takes.
    fn work(&self) -> Work {
        15_000 + 40 * self.steps + 20 * self.output()
    }

    fn output(&self) -> u64 {
        let Expected { stdout, files, .. } = &self.case.expected;
        let written: usize = files.iter().map(|file| file.bytes.len()).sum();
        (stdout.len() + written) as u64
    }
}

/// What some cases make of the edits.
pub struct Tried {
    /// The cases that were watched.
    pub watched: Vec<Watched>,
    pub survivors: Vec<usize>,
    /// How many cases take too long to try the edits on, or cannot be run this way.
    pub left_out: usize,
}

impl<'a> Edited<'a> {
    /// `None` unless the reference is C that can be edited and built this way.
    pub fn of(staff: &'a Staff<'a>) -> Result<Option<Self>> {
        let runner = staff.runner;
        let has_own_command = staff.rubric.build.command.is_some();
        let solution = staff.solution().filter(|_| !has_own_command);
        let Some(catalogue) = solution.and_then(|s| runner.catalogue(s.sources, &[])) else {
            return Ok(None);
        };
        let all = catalogue.edits.iter().enumerate();
        let mut edits: Vec<usize> = all
            .filter(|(_, edit)| KINDS.contains(&edit.kind) && edit.cost <= MOST_COST)
            .map(|(place, _)| place)
            .take(MOST_EDITS)
            .collect();
        // An edit that overflows stops there, and so does the same under any compiler.
        let Some(trials) = runner.trials(&catalogue, &edits, Variant::Trapping, None)? else {
            return Ok(None);
        };
        edits.retain(|&edit| trials.has(edit));
        Ok(Some(Self {
            catalogue,
            edits,
            staff,
            trials,
        }))
    }

    /// Tries every edit on these cases. `None` if the reference, built this way, gets none right.
    pub fn try_on(&self, cases: &[&Case]) -> Result<Option<Tried>> {
        let watches = cases.par_iter().map(|case| self.watch_case(case));
        let watches: Vec<_> = watches.collect::<Result<_>>()?;
        let mut watched: Vec<Watched> = watches.into_iter().flatten().collect();
        if watched.is_empty() {
            return Ok(None);
        }
        // Most edits fail at once, and then cost nothing on the long cases.
        watched.sort_by_key(Watched::work);
        let mut survivors = self.edits.clone();
        let mut left_out = cases.len() - watched.len();
        let mut work_left = WORK_FOR_A_PASS;
        for one in &watched {
            let Some(left) = work_left.checked_sub(one.work() * survivors.len() as Work) else {
                left_out += 1;
                continue;
            };
            work_left = left;
            let caught = self.caught_by(one, &survivors)?;
            survivors.retain(|edit| !caught.contains(edit));
        }
        Ok(Some(Tried {
            watched,
            survivors,
            left_out,
        }))
    }

    /// Watches the inputs in order, for as long as the work lasts. None may take much longer than
    /// the slowest of the cases, since the time limit was set for those.
    pub fn watch_all(&self, inputs: &[&Input], cases: &Tried) -> Result<Vec<Watch>> {
        let slowest = cases.watched.iter().map(|one| one.steps).max();
        let most_steps = (2 * slowest.unwrap_or(0)).max(100_000);
        let mut watches = Vec::new();
        let mut work = 0;
        for chunk in inputs.chunks(WATCHED_AT_ONCE) {
            if work > WORK_FOR_A_PASS {
                break;
            }
            let more = chunk.par_iter().map(|input| self.watch(input, most_steps));
            for watch in more.collect::<Result<Vec<_>>>()? {
                work += match &watch {
                    Watch::Finished(watched) => watched.work(),
                    Watch::Failed => 0,
                    Watch::TooLong => 40 * most_steps,
                };
                watches.push(watch);
            }
        }
        Ok(watches)
    }

    /// For each input, which of these edits it catches. One that the work left does not cover
    /// catches none.
    pub fn caught_by_each(&self, inputs: &[&Watched], edits: &[usize]) -> Result<Vec<Vec<usize>>> {
        let mut work_left = WORK_FOR_A_PASS;
        let mut affordable = Vec::new();
        for &input in inputs {
            let work = input.work() * edits.len() as Work;
            let is_affordable = work <= work_left / 8;
            work_left -= if is_affordable { work } else { 0 };
            affordable.push((input, if is_affordable { edits } else { &[] }));
        }
        let each = affordable.par_iter();
        each.map(|(input, edits)| self.caught_by(input, edits))
            .collect()
    }

    /// `None` if the reference, built this way, does not pass it.
    fn watch_case(&self, case: &Case) -> Result<Option<Watched>> {
        if case.input.harness.is_some() || case.input.setup.is_some() {
            return Ok(None);
        }
        let trial = self.trials.watch(&case.input, watch_bounds(MOST_STEPS))?;
        let judge = BatchJudge::new(self.staff.rubric, [case].into_iter());
        let passes = !self.fails(&judge, case, &trial.run)?;
        Ok(passes.then(|| watched(case.clone(), trial)))
    }

    fn watch(&self, input: &Input, most_steps: u64) -> Result<Watch> {
        let trial = self.trials.watch(input, watch_bounds(most_steps))?;
        Ok(match trial.run.ending.verdict() {
            None => {
                let case = Case {
                    input: input.clone(),
                    expected: (&trial.run).into(),
                    ..Case::default()
                };
                Watch::Finished(Box::new(watched(case, trial)))
            }
            Some(Verdict::Crash) => Watch::Failed,
            Some(_) => Watch::TooLong,
        })
    }

    fn caught_by(&self, input: &Watched, edits: &[usize]) -> Result<Vec<usize>> {
        let reached = edits.iter().filter(|&&edit| {
            let statements = &self.catalogue.edits[edit].statements;
            statements.iter().any(|&at| input.hits.get(at) > Some(&0))
        });
        let sets: Vec<&[usize]> = reached.map(std::slice::from_ref).collect();
        let bounds = Bounds {
            // An edit that only makes the program slower, by less than this, is no fault.
            steps: 2000 + 20 * input.steps,
            output: 1024 + 2 * input.output(),
            work: 4 * WORK_FOR_A_PASS,
        };
        let case = &input.case;
        let trials = self.trials.run(&case.input, &sets, bounds)?;
        let judge = BatchJudge::new(self.staff.rubric, [case].into_iter());
        // Many edits print the same, and a checker is slow to ask.
        let mut verdicts = HashMap::new();
        let mut caught = Vec::new();
        for (set, Trial { run, .. }) in sets.iter().zip(&trials) {
            let fails = match verdicts.entry(Digest::of(run)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(self.fails(&judge, case, run)?),
            };
            caught.extend(set.iter().filter(|_| fails));
        }
        Ok(caught)
    }

    fn fails(&self, judge: &BatchJudge, case: &Case, run: &Run) -> Result<bool> {
        if !run.ending.is_exit() {
            return Ok(true);
        }
        let Expected {
            stdout,
            stderr,
            files,
            status,
            ..
        } = &case.expected;
        let is_same = (stdout, stderr, files) == (&run.stdout, &run.stderr, &run.files);
        if is_same && run.ending == Ending::Exited(*status) {
            return Ok(false);
        }
        match self.staff.verdict_on(judge, case, run) {
            // A checker that cannot read an output has not passed it.
            Err(Error::Grader(_)) => Ok(true),
            verdict => Ok(verdict? != Verdict::Pass),
        }
    }
}

fn watched(case: Case, trial: Trial) -> Watched {
    Watched {
        case,
        hits: trial.hits,
        steps: trial.steps,
    }
}

fn watch_bounds(steps: u64) -> Bounds {
    Bounds {
        steps,
        output: MOST_WATCHED_OUTPUT,
        work: WORK_FOR_A_PASS,
    }
}
