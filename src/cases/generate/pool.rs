//! The inputs that one set's cases are chosen from, with the reference's answers.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::offers::{CandidateInput, offers, shows_a_quirk_of_floats};
use crate::cases::inputs::{Checked, Drawn, Fairness, InputSource, Unfair, draw_pool};
use crate::cases::mutants::{ReferenceMutants, WatchOutcome, Watched};
use crate::cases::select::{CaseSelector, Offer};
use crate::cases::traits::Trait;
use crate::error::{Error, Result, bail};
use crate::model::{Case, Expected};
use crate::rubric::Recipe;

/// The reference answers at least this many inputs for each case wanted.
const ANSWERED_FOR_EACH: usize = 3;
/// How many of the inputs that the reference fails on are looked into, to tell the TA why.
const FAILURES_EXPLAINED: usize = 3;

/// An input is known by its place among the entries.
pub struct InputPool<'a> {
    pub source: &'a InputSource<'a>,
    fairness: &'a Fairness<'a>,
    entries: Vec<PoolInput>,
    offers: Vec<Offer>,
    /// Those that were found to be unfair.
    dropped: Vec<Checked>,
}

struct PoolInput {
    drawn: Drawn,
    /// It has no hits if the reference could not be watched on it.
    watched: Watched,
    /// Fairness takes several runs, so only an entry that is about to be chosen is checked.
    is_fair: Option<bool>,
}

impl<'a> InputPool<'a> {
    pub fn new(
        source: &'a InputSource,
        fairness: &'a Fairness,
        mutants: Option<&ReferenceMutants>,
    ) -> Result<Self> {
        let mut pool = Self {
            source,
            fairness,
            entries: Vec::new(),
            offers: Vec::new(),
            dropped: Vec::new(),
        };
        let drawn = draw_pool(source, source.count())?;
        let cases = drawn
            .iter()
            .map(|it| source.set.case(it.input.clone()))
            .collect_vec();
        let watches = mutants.map(|it| it.watch_all(&cases)).transpose()?;
        let mut watches = watches.into_iter().flatten();
        let (mut slow, mut failed) = (Vec::new(), Vec::new());
        for drawn in drawn {
            match watches.next() {
                Some(WatchOutcome::Finished(watched)) => pool.entries.push(PoolInput {
                    drawn,
                    watched: *watched,
                    is_fair: None,
                }),
                Some(WatchOutcome::Failed) => failed.push(drawn),
                Some(WatchOutcome::TooLong) | None => slow.push(drawn),
            }
        }
        // A real run is slow too, so only a few of these get one, unless they are needed.
        let lacking = (ANSWERED_FOR_EACH * source.count()).saturating_sub(pool.entries.len());
        pool.answer_best(slow, lacking.max(source.count().div_ceil(5)))?;
        let lacking = source.count().saturating_sub(pool.entries.len());
        pool.answer_best(failed, lacking.max(FAILURES_EXPLAINED))?;

        let has_quirk = |entry: &PoolInput| shows_a_quirk_of_floats(&entry.watched.case.expected);
        if 2 * pool.entries.iter().filter(|it| has_quirk(it)).count() < pool.entries.len() {
            pool.entries.retain(|entry| !has_quirk(entry));
        }
        let candidates = pool.entries.iter().map(|entry| CandidateInput {
            drawn: &entry.drawn,
            expected: &entry.watched.case.expected,
            hits: &entry.watched.hits,
        });
        let statements = mutants.map_or(&[][..], |it| &it.catalogue.statements);
        pool.offers = offers(source, statements, &candidates.collect_vec());
        Ok(pool)
    }

    pub fn case(&self, at: usize) -> &Case {
        &self.entries[at].watched.case
    }

    pub fn watched(&self, at: usize) -> Option<&Watched> {
        Some(&self.entries[at].watched).filter(|it| !it.hits.is_empty())
    }

    pub fn add_goals(&mut self, at: usize, edits: &[usize]) {
        let goals = edits.iter().map(|edit| Trait::of(("edit", edit)));
        self.offers[at].goals.extend(goals);
    }

    /// The other inputs, each the best once those before it are taken.
    pub fn ranked(&self, taken: &[usize]) -> impl Iterator<Item = usize> {
        let mut selector = CaseSelector::new(&self.offers, taken);
        std::iter::from_fn(move || selector.best().inspect(|&at| selector.take(at)))
    }

    /// These inputs, and the best fair ones until there are `count`.
    pub fn filled(&mut self, start: &[usize], count: usize) -> Result<Vec<usize>> {
        let offers = self.offers.clone();
        let mut selector = CaseSelector::new(&offers, start);
        let mut chosen = start.to_vec();
        while chosen.len() < count
            && let Some(at) = selector.best()
        {
            if self.is_fair(at)? {
                selector.take(at);
                chosen.push(at);
            }
        }
        Ok(chosen)
    }

    pub fn meets_every_goal(&self, chosen: &[usize]) -> bool {
        let met: HashSet<_> = chosen
            .iter()
            .flat_map(|&at| &self.offers[at].goals)
            .collect();
        let all = self.offers.iter().zip(&self.entries);
        let mut usable = all.filter(|(_, entry)| entry.is_fair != Some(false));
        usable.all(|(offer, _)| offer.goals.iter().all(|goal| met.contains(goal)))
    }

    pub fn by_size(&self, mut chosen: Vec<usize>) -> Vec<usize> {
        chosen.sort_by_key(|&at| self.offers[at].size);
        chosen
    }

    pub fn is_fair(&mut self, at: usize) -> Result<bool> {
        if self.entries[at].is_fair.is_none() {
            let checked = self.fairness.check(self.case(at).clone())?;
            self.entries[at].is_fair = Some(checked.unfair.is_none());
            match checked.unfair {
                None => self.entries[at].watched.case = checked.case,
                Some(_) => self.dropped.push(checked),
            }
        }
        Ok(self.entries[at].is_fair == Some(true))
    }

    /// The chosen cases, with what the TA should know added to `remarks`.
    pub fn finish(mut self, chosen: Vec<usize>, remarks: &mut Vec<String>) -> Result<Vec<Case>> {
        let (set, references) = (&self.source.set.name, self.fairness.references);
        self.dropped.sort_by_key(|it| it.case.input.size());
        let flawed = self
            .dropped
            .iter()
            .filter(|it| it.answer.flaw.is_some())
            .collect_vec();
        let fair = self.entries.iter().filter(|it| it.is_fair != Some(false));
        if flawed.len() > fair.count() {
            let Checked { case, answer, .. } = flawed[0];
            return Err(references.blame(answer, &case.input, Path::new(set)));
        }
        let is_generator = matches!(self.source.recipe, Recipe::Program { .. });
        if is_generator && self.entries.len() + self.dropped.len() == 1 && self.source.count() > 1 {
            bail!(
                "the generator of \"{set}\" prints the same input for every seed, so the cases would be identical. It is run as `generator SEED NUMBER`: seed it from its first argument."
            );
        }
        if !chosen.is_empty() {
            let reasons = self
                .dropped
                .iter()
                .rev()
                .filter_map(|it| Some((it.unfair?, it)));
            remarks.extend(
                reasons
                    .collect::<BTreeMap<_, _>>()
                    .into_iter()
                    .map(|(reason, it)| {
                        let (reason, example) =
                            (reason.in_words(), references.in_brief(&it.case.input));
                        format!(
                            "Dropped inputs from \"{set}\" on which {reason}, such as: {example}"
                        )
                    }),
            );
            return Ok(chosen.into_iter().map(|at| self.case(at).clone()).collect());
        }
        let problem = match self.dropped.first().and_then(|it| it.unfair) {
            // A hash or a generator of random numbers may be meant to wrap around.
            Some(Unfair::Overflows) => {
                remarks.push(format!(
                    "The reference overflows a number or an array on every input of \"{set}\", so \
                     none was dropped for it. If it is meant to wrap around, use unsigned numbers."
                ));
                let wrapping = self
                    .dropped
                    .into_iter()
                    .filter(|it| it.unfair == Some(Unfair::Overflows));
                return Ok(wrapping
                    .map(|it| it.case)
                    .take(self.source.count())
                    .collect());
            }
            Some(Unfair::Disputed) => format!(
                "the correct solutions disagree on every input of \"{set}\". Is each of \
                 `also_correct` correct?"
            ),
            Some(reason) => format!(
                "\"{set}\" has only inputs on which {}. Allow for that with a `tolerance` under \
                 [compare].",
                reason.in_words()
            ),
            None => format!(
                "the pattern of \"{set}\" gives no input: its earlier values always leave a later \
                 range empty, or a count below 0."
            ),
        };
        Err(Error::input(problem))
    }

    /// Has the reference itself answer the `count` most various of these.
    fn answer_best(&mut self, drawn: Vec<Drawn>, count: usize) -> Result<()> {
        let expected = &Expected::default();
        let candidates = drawn.iter().map(|drawn| CandidateInput {
            drawn,
            expected,
            hits: &[],
        });
        let offers = offers(self.source, &[], &candidates.collect_vec());
        let mut selector = CaseSelector::new(&offers, &[]);
        let best = std::iter::from_fn(|| selector.best().inspect(|&at| selector.take(at)));
        let best = best
            .take(count)
            .sorted()
            .map(|at| drawn[at].clone())
            .collect_vec();
        let checks = best
            .par_iter()
            .map(|it| self.fairness.check(self.source.set.case(it.input.clone())));
        let checks = checks.collect::<Result<Vec<_>>>()?;
        for (drawn, checked) in best.into_iter().zip(checks) {
            if checked.unfair.is_some() {
                self.dropped.push(checked);
                continue;
            }
            let watched = Watched {
                case: checked.case,
                hits: Vec::new(),
                steps: 0,
            };
            self.entries.push(PoolInput {
                drawn,
                watched,
                is_fair: Some(true),
            });
        }
        Ok(())
    }
}
