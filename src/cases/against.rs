//! The class tests the tests: more cases, for programs that are wrong and pass every case.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use itertools::Itertools;
use rayon::prelude::*;

use super::inputs::{Fairness, InputSource, draw_pool};
use super::references::ReferencePrograms;
use super::select::cover;
use crate::compare::BatchJudge;
use crate::console::progress;
use crate::error::Result;
use crate::intake::Sources;
use crate::model::{Case, Digest, Verdict};
use crate::rubric::{CaseSet, Recipe};
use crate::run::{Program, Repeat};
use crate::text::{escape, plural, shorten};

/// Each set's pool is as large as for this many cases.
const POOL_AS_FOR: usize = 12;
const MOST_TIMEOUTS: usize = 3;
const SUSPECTS_SHOWN: usize = 3;

/// One student's program.
pub struct ClassProgram<'a> {
    pub id: &'a str,
    pub sources: &'a Sources,
}

/// A program that gets most cases right, and so is evidence of what the handout means.
struct StudentResults<'a> {
    id: &'a str,
    /// The cases and the inputs of the pool on which it has a wrong value, or does not finish.
    wrong: BTreeSet<usize>,
    /// Those on which only its format is wrong.
    misprinted: BTreeSet<usize>,
}

/// The generated hidden cases after the class has tried them.
pub struct ImprovedCases {
    pub cases: Vec<Case>,
    pub remarks: Vec<String>,
}

pub fn harden(
    references: &ReferencePrograms,
    sets: &[(&CaseSet, &Recipe)],
    mut all: Vec<Case>,
    seed: u64,
    class: &[ClassProgram],
) -> Result<ImprovedCases> {
    let given = all.len();
    all.extend(fair_pool(references, sets, &all, seed)?);
    let judge = BatchJudge::new(references.rubric, all.iter());
    let bar = progress(class.len(), "Testing");
    let hearings = class.par_iter().map(|entrant| {
        let witness = hear(references, &judge, entrant, &all, given);
        bar.step();
        witness
    });
    let witnesses: Vec<_> = hearings.collect::<Result<_>>()?;
    let witnesses: Vec<_> = witnesses.into_iter().flatten().collect();
    let suspects = suspects(&witnesses, all.len());
    let is_trusted = |at: &usize| !suspects.contains_key(at);

    let mut kept: Vec<usize> = (0..given).filter(is_trusted).collect();
    let pool: Vec<usize> = (given..all.len()).filter(is_trusted).collect();
    let mut exposures = BTreeMap::new();
    for witness in &witnesses {
        exposures.extend(witness.exposure(&kept).map(|inputs| (witness.id, inputs)));
    }
    let mut remarks = vec![format!(
        "Of {}, {} had every value right. They were run on {} more.",
        plural(class.len(), "program"),
        exposures.len(),
        plural(pool.len(), "input"),
    )];
    let mut cases: Vec<Case> = all.clone();
    let exposed_by = |at| {
        exposures
            .iter()
            .filter(move |(_, inputs)| inputs.contains(&at))
            .map(|(id, _)| *id)
            .collect_vec()
    };
    let inputs = pool
        .iter()
        .map(|&at| (all[at].input.size(), exposed_by(at)))
        .collect_vec();
    for (place, _) in cover(&inputs, |_| Ok(true))? {
        let (at, caught) = (pool[place], &inputs[place].1);
        let set = &all[at].set;
        cases[at].name = next_name(set, &cases);
        let (name, input) = (&cases[at].name, references.in_brief(&cases[at].input));
        remarks.push(format!(
            "Added {name}, which catches {}: {input}",
            escape(caught.join(", "))
        ));
        kept.push(at);
    }
    if remarks.len() == 1 {
        remarks.push("None of them went wrong where most of the class is right.".to_owned());
    }
    remarks.extend(describe_suspects(
        references,
        &all,
        &suspects,
        witnesses.len(),
    ));
    let generated = kept
        .into_iter()
        .filter(|&at| sets.iter().any(|(set, _)| set.name == all[at].set));
    Ok(ImprovedCases {
        cases: generated.map(|at| std::mem::take(&mut cases[at])).collect(),
        remarks,
    })
}

impl StudentResults<'_> {
    /// If it has every value of these cases right, the inputs on which it does worse than that.
    fn exposure(&self, cases: &[usize]) -> Option<BTreeSet<usize>> {
        if cases.iter().any(|at| self.wrong.contains(at)) {
            return None;
        }
        if cases.iter().any(|at| self.misprinted.contains(at)) {
            return Some(self.wrong.clone());
        }
        Some(&self.wrong | &self.misprinted)
    }
}

/// Fair inputs that are not yet cases, the shortest first.
fn fair_pool(
    references: &ReferencePrograms,
    sets: &[(&CaseSet, &Recipe)],
    cases: &[Case],
    seed: u64,
) -> Result<Vec<Case>> {
    let fairness = Fairness::new(references)?;
    let mut seen: HashSet<_> = cases.iter().map(|c| Digest::of(&c.input)).collect();
    let mut pool = Vec::new();
    for &(set, recipe) in sets {
        let mut drawn = draw_pool(
            &InputSource::new(references, set, recipe, seed)?,
            POOL_AS_FOR,
        )?;
        drawn.retain(|drawn| seen.insert(Digest::of(&drawn.input)));
        let fair = drawn
            .into_par_iter()
            .map(|drawn| fairness.case(set.case(drawn.input)));
        pool.extend(fair.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    }
    pool.sort_by_key(|case| case.input.size());
    Ok(pool)
}

/// `None` for a program that does not build, or gets half of the `given` cases wrong.
fn hear<'a>(
    references: &ReferencePrograms,
    judge: &BatchJudge,
    entrant: &ClassProgram<'a>,
    all: &[Case],
    given: usize,
) -> Result<Option<StudentResults<'a>>> {
    let sources = entrant.sources.load()?;
    let program = Program::new(references.runner, &sources)?;
    if !program.build.succeeded {
        return Ok(None);
    }
    let mut witness = StudentResults {
        id: entrant.id,
        wrong: BTreeSet::new(),
        misprinted: BTreeSet::new(),
    };
    witness.run(references, judge, &program, &all[..given], 0)?;
    if 2 * witness.wrong.len() >= given {
        return Ok(None);
    }
    witness.run(references, judge, &program, all, given)?;
    Ok(Some(witness))
}

impl StudentResults<'_> {
    /// Runs the cases from `start` on. A program that keeps hanging has shown enough.
    fn run(
        &mut self,
        references: &ReferencePrograms,
        judge: &BatchJudge,
        program: &Program,
        cases: &[Case],
        start: usize,
    ) -> Result<()> {
        let mut timeouts = 0;
        for (at, case) in cases.iter().enumerate().skip(start) {
            if timeouts >= MOST_TIMEOUTS {
                break;
            }
            let run = program.run(
                &case.input,
                references.runner.limits_for(case),
                Repeat::First,
            )?;
            timeouts += usize::from(run.ending.is_timeout());
            match references.verdict_on(judge, case, &run)? {
                Verdict::Pass => false,
                Verdict::WrongFormat => self.misprinted.insert(at),
                _ => self.wrong.insert(at),
            };
        }
        Ok(())
    }
}

/// The inputs on which most witnesses, and at least two, disagree with the reference: how many do.
fn suspects(witnesses: &[StudentResults], inputs: usize) -> BTreeMap<usize, usize> {
    let votes = (0..inputs).map(|at| {
        let against = witnesses.iter().filter(|w| w.wrong.contains(&at)).count();
        (at, against)
    });
    votes
        .filter(|&(_, against)| against >= 2 && 2 * against > witnesses.len())
        .collect()
}

fn next_name(set: &str, cases: &[Case]) -> String {
    let numbers = cases.iter().filter_map(|case| {
        let number = case.name.strip_prefix(set)?.strip_prefix('-')?;
        number.parse::<usize>().ok()
    });
    format!("{set}-{:02}", numbers.max().unwrap_or(0) + 1)
}

fn describe_suspects(
    references: &ReferencePrograms,
    all: &[Case],
    suspects: &BTreeMap<usize, usize>,
    witnesses: usize,
) -> Vec<String> {
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!(
        "Most of the class disagrees with the reference on {}. Suspect the reference or the \
         handout. Those that were generated are left out.",
        plural(suspects.len(), "input")
    )];
    let mut suspects: Vec<_> = suspects.iter().collect();
    suspects.sort_by_key(|&(&at, _)| (all[at].name.is_empty(), all[at].input.size()));
    let named = suspects.partition_point(|&(&at, _)| !all[at].name.is_empty());
    for (&at, against) in suspects.into_iter().take(named + SUSPECTS_SHOWN) {
        let case = &all[at];
        let name = match case.name.as_str() {
            "" => String::new(),
            name => format!(" ({name})"),
        };
        let answer = escape(case.expected.stdout.trim_ascii());
        lines.push(format!(
            "  {against} of {witnesses} on {}{name}, where the reference prints: {}",
            references.in_brief(&case.input),
            shorten(&answer, 80),
        ));
    }
    lines
}
