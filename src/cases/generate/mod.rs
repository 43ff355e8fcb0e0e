//! Making cases from a seed: fair to every correct solution, and hard on wrong ones.
//!
//! Cases unlike each other catch most wrong programs, so variety chooses first. The later half
//! gives way where a mutant of the reference would otherwise pass.

mod offers;
mod pool;

use itertools::Itertools;

use self::pool::InputPool;
use super::inputs::{Fairness, InputSource};
use super::mutants::ReferenceMutants;
use super::references::ReferencePrograms;
use crate::compare::BatchJudge;
use crate::console::progress;
use crate::error::{Result, if_possible};
use crate::model::{Case, Origin};
use crate::rubric::{CaseSet, CaseSource, Recipe, Rubric};
use crate::run::Program;

/// Mutants are tried on this many inputs, besides those that variety would choose.
const RUNNERS_UP: usize = 120;

#[derive(Default)]
pub struct Generated {
    pub cases: Vec<Case>,
    /// What the TA should know.
    pub remarks: Vec<String>,
}

/// The wrong programs that the cases so far let pass.
#[derive(Default)]
struct Uncaught<'a> {
    mutants: Option<ReferenceMutants<'a>>,
    survivors: Vec<usize>,
    mistakes: Vec<&'a (&'a str, Program<'a>)>,
}

pub fn generated_sets(rubric: &Rubric, origin: Origin) -> Vec<(&CaseSet, &Recipe)> {
    let sets = rubric.sets().iter().filter_map(|set| match &set.source {
        CaseSource::Generated(recipe) if set.hidden == (origin == Origin::Hidden) => {
            Some((set, recipe))
        }
        _ => None,
    });
    sets.collect()
}

/// Hidden sets are chosen to catch wrong programs. Public ones are only examples.
pub fn generate_cases(
    references: &ReferencePrograms,
    origin: Origin,
    seed: u64,
) -> Result<Generated> {
    let mut generated = Generated::default();
    let sets = generated_sets(references.rubric, origin);
    if sets.is_empty() {
        return Ok(generated);
    }
    let _progress = progress(0, "Generating cases");
    let fairness = Fairness::new(references)?;
    let mut uncaught = Uncaught::default();
    if origin == Origin::Hidden {
        uncaught.mutants = if_possible(ReferenceMutants::of(references))?.ok();
        uncaught.survivors = uncaught
            .mutants
            .iter()
            .flat_map(|it| it.edits.clone())
            .collect();
        uncaught.mistakes = references.mistakes.iter().collect();
    }
    for (set, recipe) in sets {
        let source = InputSource::new(references, set, recipe, seed)?;
        let mut pool = InputPool::new(&source, &fairness, uncaught.mutants.as_ref())?;
        let chosen = uncaught.choose(&mut pool, references)?;
        let cases = pool.finish(chosen, &mut generated.remarks)?;
        generated
            .cases
            .extend(cases.into_iter().zip(1..).map(|(case, number)| Case {
                name: format!("{}-{number:02}", set.name),
                ..case
            }));
    }
    generated
        .remarks
        .extend(uncaught.mistakes.iter().map(|(name, _)| {
            format!("No generated case catches the known mistake {name}, so a written one has to.")
        }));
    fairness.save()?;
    Ok(generated)
}

impl Uncaught<'_> {
    /// The places in the pool of one set's cases.
    fn choose(
        &mut self,
        pool: &mut InputPool,
        references: &ReferencePrograms,
    ) -> Result<Vec<usize>> {
        let count = pool.source.count();
        // A built-in lab knows its own mistakes, and has made its cases for them.
        let is_built_in = matches!(pool.source.recipe, Recipe::BuiltIn);
        let mut sure = self.catch_mistakes(pool, references)?;
        if is_built_in {
            return Ok(pool.filled(&[], count)?.into_iter().sorted().collect());
        }
        sure = pool.filled(&sure, count.div_ceil(2))?;
        let various = pool.filled(&sure, count)?;
        let Some(mutants) = &self.mutants else {
            return Ok(pool.by_size(various));
        };
        let watched = sure.iter().filter_map(|&at| pool.watched(at));
        self.survivors = mutants.survivors(watched.collect(), &self.survivors)?.0;

        let others = pool.ranked(&various).take(RUNNERS_UP);
        let shortlist = various[sure.len()..].iter().copied().chain(others);
        let (shortlist, watched): (Vec<_>, Vec<_>) = shortlist
            .filter_map(|at| Some((at, pool.watched(at)?)))
            .unzip();
        let caught = mutants.caught_by_each(&watched, &self.survivors)?;
        for (&at, edits) in shortlist.iter().zip(&caught) {
            pool.add_goals(at, edits);
        }
        let (mut chosen, mut kept) = (various.clone(), various.len());
        while kept > sure.len() && !pool.meets_every_goal(&chosen) {
            kept = kept.saturating_sub(count.div_ceil(20)).max(sure.len());
            chosen = pool.filled(&various[..kept], count)?;
        }
        for (_, edits) in shortlist
            .iter()
            .zip(caught)
            .filter(|(at, _)| chosen.contains(at))
        {
            self.survivors.retain(|edit| !edits.contains(edit));
        }
        Ok(pool.by_size(chosen))
    }

    /// A fair input for each known mistake that the pool and the set's count allow.
    fn catch_mistakes(
        &mut self,
        pool: &mut InputPool,
        references: &ReferencePrograms,
    ) -> Result<Vec<usize>> {
        let mut catchers: Vec<usize> = Vec::new();
        for mistake in std::mem::take(&mut self.mistakes) {
            let has_room = catchers.len() < pool.source.count();
            let others = pool.ranked(&catchers).filter(|_| has_room);
            let mut catcher = None;
            for at in catchers.iter().copied().chain(others).collect_vec() {
                let case = pool.case(at);
                let judge = BatchJudge::new(references.rubric, [case].into_iter());
                let is_caught = references.catches(&judge, &mistake.1, [case])?;
                drop(judge);
                if is_caught && pool.is_fair(at)? {
                    catcher = Some(at);
                    break;
                }
            }
            match catcher {
                Some(at) if !catchers.contains(&at) => catchers.push(at),
                Some(_) => {}
                None => self.mistakes.push(mistake),
            }
        }
        Ok(catchers)
    }
}
