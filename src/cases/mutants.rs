//! Mutants: wrong programs made by editing the reference, and which inputs catch them.
//!
//! Effort is counted in steps of the reference and never by the clock, so every machine tries the
//! same edits on the same inputs.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use rayon::prelude::*;

use super::references::ReferencePrograms;
use crate::build::Variant;
use crate::c::mutants::{Catalogue, EditKind, Wanted};
use crate::compare::BatchJudge;
use crate::error::{Error, Result};
use crate::model::{Case, Digest, Ending, Expected, Run, Verdict};
use crate::rubric::{CaseSet, Feature};
use crate::run::budget::{CpuBudget, MILLISECOND, STEP_WORK};
use crate::run::mutants::{MutantBinary, MutantLimits, catalogue};
use crate::run::{MutantRun, TrialProcess};

/// Slips of logic. An edit of a format, a call or a type does what each compiler pleases, or shows
/// only in rounding, on which correct programs differ too.
const KINDS: [EditKind; 11] = [
    EditKind::Comparison,
    EditKind::Condition,
    EditKind::Arithmetic,
    EditKind::OffByOne,
    EditKind::Constant,
    EditKind::Variable,
    EditKind::StartValue,
    EditKind::Semicolon,
    EditKind::Branching,
    EditKind::Placement,
    EditKind::ExtraStatement,
];
/// Beyond this, an edit is a mistake that hardly anyone makes.
const MOST_COST: u32 = 5;
const MOST_EDITS: usize = 1500;
/// A case on which the reference takes more steps is not watched.
const MOST_STEPS: u64 = 20_000_000;
/// Nor is an input of a pool on which it takes more than this, since there are many.
const MOST_STEPS_IN_POOL: u64 = 200_000;
const MOST_WATCHED_OUTPUT: u64 = 1 << 20;
/// For one pass over some inputs.
const WORK_FOR_A_PASS: CpuBudget = 2000 * MILLISECOND;
const WATCHED_AT_ONCE: usize = 16;
const WATCHING_PROCESSES: usize = 4;
/// How many inputs in a row share a process for their mutants.
const INPUTS_FOR_A_PROCESS: usize = 16;

/// The reference, built so that any of its edits can be switched on.
pub struct ReferenceMutants<'a> {
    pub catalogue: Catalogue,
    /// Those of the catalogue's edits that are tried, the commonest mistakes first.
    pub edits: Vec<usize>,
    references: &'a ReferencePrograms<'a>,
    /// By the name of the harness.
    binaries: BTreeMap<Option<&'a str>, MutantBinary<'a>>,
}

/// The reference's own run on one input.
pub struct Watched {
    pub case: Case,
    /// How often it ran each of the catalogue's statements.
    pub hits: Vec<u64>,
    pub steps: u64,
}

/// How a watched run went.
pub enum WatchOutcome {
    Finished(Box<Watched>),
    /// It crashed, or stopped at an overflow.
    Failed,
    TooLong,
}

impl Watched {
    /// About what one trial on this input takes.
    fn work(&self) -> CpuBudget {
        15_000 + STEP_WORK * self.steps + 20 * self.output()
    }

    fn output(&self) -> u64 {
        self.case.expected.size() as u64
    }
}

impl<'a> ReferenceMutants<'a> {
    /// Fails with [`Error::CannotLook`] unless the reference is C that can be edited.
    pub fn of(references: &'a ReferencePrograms<'a>) -> Result<Self> {
        references.rubric.shape.supports(Feature::Mutants)?;
        let solution = references.solution();
        let solution = solution.ok_or(Error::cannot_look(
            "that needs a `reference` of your own, in C",
        ))?;
        let catalogue = catalogue(solution, Some(&Wanted::default()))?;
        let all = catalogue.edits.iter().enumerate();
        let mut edits: Vec<usize> = all
            .filter(|(_, edit)| KINDS.contains(&edit.kind) && edit.cost <= MOST_COST)
            .map(|(place, _)| place)
            .take(MOST_EDITS)
            .collect();
        let mut binaries = BTreeMap::new();
        for harness in references
            .rubric
            .sets()
            .iter()
            .map(CaseSet::harness)
            .unique()
        {
            // An edit that overflows stops there, and so does the same under any compiler.
            let binary = MutantBinary::build(
                solution,
                &catalogue,
                &edits,
                Variant::TrappingMutants,
                harness,
            )?;
            edits.retain(|&edit| binary.has(edit));
            binaries.insert(harness, binary);
        }
        Ok(Self {
            catalogue,
            edits,
            references,
            binaries,
        })
    }

    /// Those of the cases that the reference, built this way, passes in good time.
    pub fn watch_cases(&self, cases: &[&Case]) -> Result<Vec<Watched>> {
        let process = TrialProcess::default();
        let watches = cases
            .iter()
            .filter(|case| case.input.setup.is_none() && self.binary(case).serves(&case.input))
            .map(|&case| {
                let trial = self.binary(case).watch(
                    &process,
                    &case.input,
                    &[],
                    watch_bounds(MOST_STEPS),
                )?;
                let judge = BatchJudge::new(self.references.rubric, [case].into_iter());
                let passes = !self.fails(&judge, case, &trial.run)?;
                Ok(passes.then(|| watched(case.clone(), trial)))
            });
        watches.filter_map(Result::transpose).collect()
    }

    /// Those of these edits that pass every case, and how many cases were too slow to try.
    pub fn survivors(
        &self,
        mut cases: Vec<&Watched>,
        edits: &[usize],
    ) -> Result<(Vec<usize>, usize)> {
        // Most edits fail at once, and then cost nothing on the long cases.
        cases.sort_by_key(|one| one.work());
        let (mut survivors, mut left_out) = (edits.to_vec(), 0);
        let mut work_left = WORK_FOR_A_PASS;
        let process = TrialProcess::default();
        for one in cases {
            let Some(left) = work_left.checked_sub(one.work() * survivors.len() as CpuBudget)
            else {
                left_out += 1;
                continue;
            };
            work_left = left;
            let caught = self.caught_by(&process, one, &survivors)?;
            survivors.retain(|edit| !caught.contains(edit));
        }
        Ok((survivors, left_out))
    }

    /// Gives the cases their answers in order, for as long as the work lasts.
    pub fn watch_all(&self, inputs: &[Case]) -> Result<Vec<WatchOutcome>> {
        let mut watches = Vec::new();
        let mut work = 0;
        // Each input of a chunk goes to the process that its place gives it.
        let processes: [TrialProcess; WATCHING_PROCESSES] = Default::default();
        for chunk in inputs.chunks(WATCHED_AT_ONCE) {
            if work > WORK_FOR_A_PASS {
                break;
            }
            let shares = chunk.par_chunks(WATCHED_AT_ONCE / WATCHING_PROCESSES);
            let more = (shares.zip(&processes))
                .flat_map_iter(|(share, process)| share.iter().map(|it| self.watch(process, it)));
            for watch in more.collect::<Result<Vec<_>>>()? {
                work += match &watch {
                    WatchOutcome::Finished(watched) => watched.work(),
                    WatchOutcome::Failed => 0,
                    WatchOutcome::TooLong => STEP_WORK * MOST_STEPS_IN_POOL,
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
            let work = input.work() * edits.len() as CpuBudget;
            let is_affordable = work <= work_left / 8;
            work_left -= if is_affordable { work } else { 0 };
            affordable.push((input, if is_affordable { edits } else { &[] }));
        }
        let shares = affordable.par_chunks(INPUTS_FOR_A_PROCESS);
        let each = shares.flat_map_iter(|share| {
            let process = TrialProcess::default();
            (share.iter()).map(move |(input, edits)| self.caught_by(&process, input, edits))
        });
        each.collect()
    }

    fn binary(&self, case: &Case) -> &MutantBinary<'a> {
        let harness = case.input.harness.as_ref().map(|it| it.file.as_str());
        let mut binaries = self.binaries.iter();
        binaries
            .find(|(name, _)| **name == harness)
            .expect("each set's harness has a binary")
            .1
    }

    fn watch(&self, process: &TrialProcess, case: &Case) -> Result<WatchOutcome> {
        let trial =
            self.binary(case)
                .watch(process, &case.input, &[], watch_bounds(MOST_STEPS_IN_POOL))?;
        Ok(match trial.run.ending.verdict() {
            None => {
                let case = Case {
                    expected: (&trial.run).into(),
                    ..case.clone()
                };
                WatchOutcome::Finished(Box::new(watched(case, trial)))
            }
            Some(Verdict::Crash) => WatchOutcome::Failed,
            Some(_) => WatchOutcome::TooLong,
        })
    }

    pub fn caught_by(
        &self,
        process: &TrialProcess,
        input: &Watched,
        edits: &[usize],
    ) -> Result<Vec<usize>> {
        let reached = edits.iter().filter(|&&edit| {
            let statements = &self.catalogue.edits[edit].statements;
            statements.iter().any(|&at| input.hits.get(at) > Some(&0))
        });
        let sets: Vec<&[usize]> = reached.map(std::slice::from_ref).collect();
        let bounds = MutantLimits {
            // An edit that only makes the program slower, by less than this, is no fault.
            steps: 2000 + 20 * input.steps,
            output: 1024 + 2 * input.output(),
            work: 4 * WORK_FOR_A_PASS,
        };
        let case = &input.case;
        let trials = self.binary(case).run(process, &case.input, &sets, bounds)?;
        let judge = BatchJudge::new(self.references.rubric, [case].into_iter());
        // Many edits print the same, and a checker is slow to ask.
        let mut verdicts = HashMap::new();
        let mut caught = Vec::new();
        for (set, MutantRun { run, .. }) in sets.iter().zip(&trials) {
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
        if is_same && !case.input.is_self_judged() && run.ending == Ending::Exited(*status) {
            return Ok(false);
        }
        match self.references.verdict_on(judge, case, run) {
            // A checker that cannot read an output has not passed it.
            Err(Error::Grader(_)) => Ok(true),
            verdict => Ok(verdict? != Verdict::Pass),
        }
    }
}

fn watched(case: Case, trial: MutantRun) -> Watched {
    Watched {
        case,
        hits: trial.hits,
        steps: trial.steps,
    }
}

fn watch_bounds(steps: u64) -> MutantLimits {
    MutantLimits {
        steps,
        output: MOST_WATCHED_OUTPUT,
        work: WORK_FOR_A_PASS,
    }
}
