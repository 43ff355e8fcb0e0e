//! The cases that are added to a hidden set's first ones, chosen from a large pool.
//!
//! Cases unlike each other catch most wrong programs, so they are chosen first. The last of them
//! give way only where an edit of the reference or a known mistake would otherwise pass.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::choose::{Chooser, Offer};
use super::offers::{Candidate, Lab, shows_a_quirk_of_floats};
use super::series::Series;
use super::traits::Trait;
use crate::cases::edited::{Edited, Tried, Watch, Watched};
use crate::cases::inputs::{Drawn, Fairness, draw_pool};
use crate::compare::BatchJudge;
use crate::error::Result;
use crate::model::{Case, Expected, Input};
use crate::rubric::Column;
use crate::run::Program;

/// Wrong programs are tried on this many inputs, besides those that variety would choose.
const RUNNERS_UP: usize = 120;
/// Where the reference cannot be watched, it answers this many inputs for each case wanted.
const ANSWERED_FOR_EACH: usize = 3;
/// How many of the inputs that the reference fails on are looked into, to tell the TA why.
const FAILURES_EXPLAINED: usize = 3;

/// An input of the pool, with the reference's run on it.
struct Entry {
    watched: Watched,
    columns: Vec<Column>,
}

/// Adds cases to each hidden set in turn, and keeps track of the wrong programs that still pass.
pub struct Adder<'a> {
    fairness: &'a Fairness<'a>,
    edits: Option<(Edited<'a>, Tried)>,
    mistakes: &'a [&'a Program<'a>],
}

impl<'a> Adder<'a> {
    /// `mistakes` are the known ones that pass all of the `first` cases.
    pub fn new(
        fairness: &'a Fairness<'a>,
        first: &[&Case],
        mistakes: &'a [&'a Program<'a>],
    ) -> Result<Self> {
        let edits = match Edited::of(fairness.staff)? {
            Some(edited) => edited.try_on(first)?.map(|tried| (edited, tried)),
            None => None,
        };
        Ok(Self {
            fairness,
            edits,
            mistakes,
        })
    }

    /// Adds at most as many cases as the set has.
    pub fn add_to(&mut self, series: &mut Series) -> Result<()> {
        let room = series.named.min(series.source.count());
        let mut pool = draw_pool(&series.source, room)?;
        pool.retain(|drawn| !series.has_seen(&drawn.input));
        let mut entries = self.answered(series, pool, room)?;
        if !series.cases().any(|c| shows_a_quirk_of_floats(&c.expected)) {
            entries.retain(|entry| !shows_a_quirk_of_floats(&entry.watched.case.expected));
        }
        let mut offers = self.offers(series, &entries);
        let first = offers.split_off(entries.len());
        let mut choice = Choice {
            fairness: self.fairness,
            series,
            entries: &entries,
            first,
            offers,
            checked: HashMap::new(),
        };
        let various = choice.filled(&[], room)?;
        let caught = self.try_wrong_programs(&mut choice, &various)?;
        let chosen = choice.with_every_goal(various, room)?;
        tracing::debug!(pool = entries.len(), added = chosen.len(), "chose cases");
        for at in chosen {
            if let (Some((_, tried)), Some(caught)) = (&mut self.edits, caught.get(&at)) {
                tried.survivors.retain(|edit| !caught.contains(edit));
            }
            if let Some(Some(case)) = choice.checked.remove(&at) {
                choice.series.keep(case, Vec::new());
            }
        }
        Ok(())
    }

    /// As much of the pool as the reference can answer in good time.
    fn answered(&self, series: &mut Series, pool: Vec<Drawn>, room: usize) -> Result<Vec<Entry>> {
        let has_driver = series.source.set.driver.is_some();
        let Some((edited, tried)) = self.edits.as_ref().filter(|_| !has_driver) else {
            return self.answered_unwatched(series, pool, room);
        };
        let inputs: Vec<_> = pool.iter().map(|drawn| &drawn.input).collect();
        let watches = edited.watch_all(&inputs, tried)?;
        let mut entries = Vec::new();
        let mut failures = Vec::new();
        let set = &series.source.set.name;
        for (Drawn { input, columns }, watch) in pool.into_iter().zip(watches) {
            match watch {
                Watch::Finished(mut watched) => {
                    watched.case.expected.set.clone_from(set);
                    entries.push(Entry {
                        watched: *watched,
                        columns,
                    });
                }
                Watch::Failed => failures.push(input),
                Watch::TooLong => {}
            }
        }
        failures.sort_by_key(Input::size);
        for input in failures.into_iter().take(FAILURES_EXPLAINED) {
            series.fair_case(self.fairness.check(input, set)?);
        }
        Ok(entries)
    }

    /// With no count of its steps, a slow reference is kept in bounds by running it seldom.
    fn answered_unwatched(
        &self,
        series: &mut Series,
        pool: Vec<Drawn>,
        room: usize,
    ) -> Result<Vec<Entry>> {
        let unknown = Expected::default();
        let candidates = pool.iter().map(|drawn| Candidate {
            input: &drawn.input,
            columns: &drawn.columns,
            expected: &unknown,
            hits: &[],
        });
        let offers = self.lab(series).offers(&Vec::from_iter(candidates));
        let best = Chooser::new(&offers).take_best(room * ANSWERED_FOR_EACH);
        let set = &series.source.set.name;
        let checks = best.par_iter();
        let checks = checks.map(|&at| self.fairness.check(pool[at].input.clone(), set));
        let mut entries = Vec::new();
        for (&at, checked) in best.iter().zip(checks.collect::<Result<Vec<_>>>()?) {
            entries.extend(series.fair_case(checked).map(|case| Entry {
                watched: Watched {
                    case,
                    hits: Vec::new(),
                    steps: 0,
                },
                columns: pool[at].columns.clone(),
            }));
        }
        Ok(entries)
    }

    fn lab<'s>(&'s self, series: &'s Series) -> Lab<'s> {
        let edited = self.edits.as_ref().map(|(edited, _)| edited);
        Lab {
            main_file: self.fairness.staff.rubric.run.input.as_deref(),
            constants: &series.source.constants,
            statements: edited.map_or(&[], |edited| &edited.catalogue.statements),
        }
    }

    /// For the entries, and then for the set's first cases.
    fn offers(&self, series: &Series, entries: &[Entry]) -> Vec<Offer> {
        let pooled = entries.iter().map(|Entry { watched, columns }| Candidate {
            input: &watched.case.input,
            columns,
            expected: &watched.case.expected,
            hits: &watched.hits,
        });
        let first = series.kept.iter().map(|kept| {
            let mut all = self.edits.iter().flat_map(|(_, tried)| &tried.watched);
            let watched = all.find(|watched| watched.case.input == kept.case.input);
            Candidate {
                input: &kept.case.input,
                columns: &kept.columns,
                expected: &kept.case.expected,
                hits: watched.map_or(&[], |watched| &watched.hits),
            }
        });
        self.lab(series)
            .offers(&Vec::from_iter(pooled.chain(first)))
    }

    /// Makes it a goal to catch each wrong program. Returns the edits that each entry catches.
    fn try_wrong_programs(
        &self,
        choice: &mut Choice,
        various: &[usize],
    ) -> Result<HashMap<usize, Vec<usize>>> {
        let mut shortlist = various.to_vec();
        let runners_up = choice
            .chooser(various)
            .take_best(various.len() + RUNNERS_UP);
        shortlist.extend(runners_up.into_iter().filter(|at| !various.contains(at)));
        let entries = choice.entries;
        let inputs: Vec<_> = shortlist.iter().map(|&at| &entries[at].watched).collect();
        let staff = self.fairness.staff;
        for (number, mistake) in self.mistakes.iter().enumerate() {
            for (&at, Watched { case, .. }) in shortlist.iter().zip(&inputs) {
                let judge = BatchJudge::new(staff.rubric, [case].into_iter());
                if staff.catches(&judge, mistake, [case])? && choice.is_fair(at)? {
                    choice.offers[at].goals.push(Trait::of(("mistake", number)));
                    break;
                }
            }
        }
        let Some((edited, tried)) = &self.edits else {
            return Ok(HashMap::new());
        };
        let caught = edited.caught_by_each(&inputs, &tried.survivors)?;
        for (&at, edits) in shortlist.iter().zip(&caught) {
            let goals = edits.iter().map(|edit| Trait::of(("edit", edit)));
            choice.offers[at].goals.extend(goals);
        }
        Ok(shortlist.into_iter().zip(caught).collect())
    }
}

/// The choosing of one set's cases. A case is known by its place among the entries.
struct Choice<'c, 's> {
    fairness: &'c Fairness<'c>,
    series: &'c mut Series<'s>,
    entries: &'c [Entry],
    offers: Vec<Offer>,
    /// The offers of the cases that the set already has.
    first: Vec<Offer>,
    /// Fairness takes several runs, so only an entry that is about to be chosen is checked.
    checked: HashMap<usize, Option<Case>>,
}

impl Choice<'_, '_> {
    /// The longest start of `various` that leaves room to meet every goal, and then what does.
    fn with_every_goal(&mut self, various: Vec<usize>, room: usize) -> Result<Vec<usize>> {
        let mut chosen = various.clone();
        let mut kept = various.len();
        while kept > 0 && !self.meets_every_goal(&chosen) {
            kept = kept.saturating_sub(room.div_ceil(10));
            chosen = self.filled(&various[..kept], room)?;
        }
        Ok(chosen)
    }

    fn meets_every_goal(&self, chosen: &[usize]) -> bool {
        let taken = chosen.iter().map(|&at| &self.offers[at]).chain(&self.first);
        let met: HashSet<_> = taken.flat_map(|offer| &offer.goals).collect();
        let offers = self.offers.iter().enumerate();
        let mut usable = offers.filter(|(at, _)| !matches!(self.checked.get(at), Some(None)));
        usable.all(|(_, offer)| offer.goals.iter().all(|goal| met.contains(goal)))
    }

    /// These cases, and the best of the others until there are `room`.
    fn filled(&mut self, start: &[usize], room: usize) -> Result<Vec<usize>> {
        let offers = self.offers.clone();
        let mut chooser = Chooser::new(&offers);
        let taken = start.iter().map(|&at| &offers[at]).chain(&self.first);
        taken.for_each(|offer| chooser.take(offer));
        let mut chosen = start.to_vec();
        while chosen.len() < room
            && let Some(at) = chooser.best()
        {
            if !chosen.contains(&at) && self.is_fair(at)? {
                chooser.take(&offers[at]);
                chosen.push(at);
            }
        }
        Ok(chosen)
    }

    fn chooser(&self, taken: &[usize]) -> Chooser<'_> {
        let mut chooser = Chooser::new(&self.offers);
        let taken = taken.iter().map(|&at| &self.offers[at]).chain(&self.first);
        taken.for_each(|offer| chooser.take(offer));
        chooser
    }

    fn is_fair(&mut self, at: usize) -> Result<bool> {
        if !self.checked.contains_key(&at) {
            let input = self.entries[at].watched.case.input.clone();
            let checked = self.fairness.check(input, &self.series.source.set.name)?;
            let case = self.series.fair_case(checked);
            self.checked.insert(at, case);
        }
        Ok(self.checked[&at].is_some())
    }
}
