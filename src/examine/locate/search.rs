//! The search for a few edits with which a program is right on every sample.
//!
//! All single edits are tried first. Then those that came nearest are each tried with a second,
//! and the nearest pairs with a third.

use std::collections::HashSet;

use super::search_cases::{MutantOutcome, SearchCases};
use crate::c::mutants::{Catalogue, Edit, EditKind};
use crate::error::Result;
use crate::model::{Digest, Verdict};
use crate::run::budget::CpuBudget;
use crate::run::mutants::MutantBinary;

pub const MOST_EDITS: usize = 3;
/// How many single edits, and how many pairs, are tried with one more.
const PARENTS: [usize; MOST_EDITS - 1] = [16, 4];
/// Past so many of the nearest, the further edit is only a usual one.
const BEST_PARENTS: usize = 3;
const MOST_COST_OF_USUAL: u32 = 5;
/// How many parents have their children scored, to be parents in turn.
const GRANDPARENTS: usize = 1;
/// How many children of such a parent are scored: the best on a sample that it fails.
const MOST_PAIRS_SCORED: usize = 100;
/// On how many failed and how many passed samples a candidate is scored.
const SCORED_ON: [usize; 2] = [4, 2];
/// Two edits to one line are tried together, however each does alone, up to this cost.
const MOST_COST_OF_NEIGHBOURS: u32 = 7;
const MOST_NEIGHBOURS: usize = 3_000;

/// Some edits, and how the program does with them.
#[derive(Clone)]
pub struct Candidate {
    /// Places in the catalogue.
    pub edits: Vec<usize>,
    /// One for each sample; `None` where it has not been tried.
    pub outcomes: Vec<Option<MutantOutcome>>,
    pub cost: u32,
}

impl Candidate {
    pub fn of<'c>(&self, catalogue: &'c Catalogue) -> Vec<&'c Edit> {
        self.edits
            .iter()
            .map(|&edit| &catalogue.edits[edit])
            .collect()
    }

    fn is_right_on(&self, sample: usize) -> bool {
        self.outcomes[sample].is_some_and(MutantOutcome::is_right)
    }

    fn is_near(&self, other: &Candidate, catalogue: &Catalogue) -> bool {
        let theirs: Vec<_> = other
            .of(catalogue)
            .into_iter()
            .flat_map(|edit| &edit.lines)
            .collect();
        let mut ours = self.of(catalogue).into_iter().flat_map(|edit| &edit.lines);
        ours.any(|line| theirs.iter().any(|other| other.abs_diff(*line) <= 1))
    }

    fn has_failed(&self) -> bool {
        self.outcomes
            .iter()
            .flatten()
            .any(|outcome| !outcome.is_right())
    }

    fn slips(&self) -> bool {
        self.outcomes
            .iter()
            .flatten()
            .any(|outcome| outcome.verdict != Verdict::Pass)
    }

    fn score(&self, samples: &[usize]) -> Option<f32> {
        samples
            .iter()
            .map(|&sample| Some(self.outcomes[sample]?.score))
            .sum()
    }

    fn behaviour(&self, samples: &[usize]) -> Vec<Option<Digest>> {
        samples
            .iter()
            .map(|&sample| Some(self.outcomes[sample]?.behaviour))
            .collect()
    }
}

pub struct EditSearch<'s, 'a, 'd> {
    pub cases: &'s mut SearchCases<'a, 'd>,
    catalogue: &'s Catalogue,
    mutants: &'s MutantBinary<'s>,
    /// Those that the mutants have and that are still worth trying, the cheapest first.
    edits: Vec<usize>,
    /// Each edit alone, once they have been tried.
    singles: Vec<Candidate>,
    /// The program as it is.
    original: Candidate,
    /// The nearest candidates of the size that was tried last.
    parents: Vec<Candidate>,
}

impl<'s, 'a, 'd> EditSearch<'s, 'a, 'd> {
    pub fn new(
        cases: &'s mut SearchCases<'a, 'd>,
        catalogue: &'s Catalogue,
        mutants: &'s MutantBinary<'s>,
    ) -> Self {
        let outcomes = cases
            .samples
            .iter()
            .map(|sample| Some(sample.outcome))
            .collect();
        Self {
            edits: (0..catalogue.edits.len())
                .filter(|&edit| mutants.has(edit))
                .collect(),
            original: Candidate {
                edits: Vec::new(),
                outcomes,
                cost: 0,
            },
            singles: Vec::new(),
            parents: Vec::new(),
            cases,
            catalogue,
            mutants,
        }
    }

    /// The candidates of this many edits that are right on every sample, the likeliest first.
    /// Sizes are asked for in order.
    pub fn of_size(&mut self, size: usize) -> Result<Vec<Candidate>> {
        let mut winners = if size == 1 {
            self.one_edit()?
        } else {
            self.one_more_edit(size)?
        };
        // Another variable or order may only put a statement out of action.
        let edits = &self.catalogue.edits;
        let dropped = winners
            .iter()
            .map(|it| &edits[it.edits[0]])
            .filter(|it| it.kind == EditKind::ExtraStatement);
        let dropped: Vec<_> = dropped.map(|it| &it.statements).collect();
        winners.retain(|it| {
            let edit = &edits[it.edits[0]];
            !matches!(edit.kind, EditKind::Variable | EditKind::Order)
                || !dropped.contains(&&edit.statements)
        });
        // A wrong comparison can often be made up for by shifting a value, but it is the fault.
        winners.sort_by_key(|winner| {
            let kind = self.catalogue.edits[winner.edits[0]].kind;
            (winner.slips(), winner.cost, kind != EditKind::Comparison)
        });
        Ok(winners)
    }

    /// Whether a winner may be right by chance: it mends a single sample, and takes several edits or
    /// has a rival as likely elsewhere in the program. Only its equal rivals one of the commonest mistakes.
    pub fn may_be_chance(&self, winner: &Candidate, winners: &[Candidate]) -> bool {
        let as_likely = winner.cost + u32::from(winner.cost > 1);
        let has_rival = winners
            .iter()
            .any(|other| other.cost <= as_likely && !winner.is_near(other, self.catalogue));
        self.cases.has_one_failure() && (has_rival || winner.edits.len() > 1)
    }

    fn one_edit(&mut self) -> Result<Vec<Candidate>> {
        let mut singles = self.children(&self.original);
        let winners = self.screen(&mut singles, 0)?;
        self.singles = singles;
        Ok(winners)
    }

    fn one_more_edit(&mut self, size: usize) -> Result<Vec<Candidate>> {
        let mut winners = Vec::new();
        if size == 2 {
            let mut singles = std::mem::take(&mut self.singles);
            self.score(&mut singles)?;
            self.parents = self.nearest(&singles, &self.original);
            winners = self.screen(&mut self.neighbours(), 0)?;
            self.edits = self.without_repeated_harm(&singles);
        }
        // Some of the work is kept for the next size.
        let kept = if size < MOST_EDITS {
            self.cases.work_left / 3
        } else {
            0
        };
        for (rank, parent) in std::mem::take(&mut self.parents).iter().enumerate() {
            if self.cases.work_left <= kept || (rank >= GRANDPARENTS && !winners.is_empty()) {
                break;
            }
            let failed = parent
                .outcomes
                .iter()
                .position(|o| o.is_some_and(|o| !o.is_right()));
            let failed = failed.unwrap_or(0);
            let mut children = self.children(parent);
            if rank >= BEST_PARENTS {
                children.retain(|it| it.cost - parent.cost <= MOST_COST_OF_USUAL);
            }
            // An edit that the parent does not reach leaves it as it is.
            let hits = self.cases.hits_with(self.mutants, failed, &parent.edits)?;
            for child in &mut children {
                if !self.catalogue.edits[child.edits[size - 1]].is_reached(&hits) {
                    child.outcomes[failed] = parent.outcomes[failed];
                }
            }
            winners.extend(self.screen(&mut children, failed)?);
            if winners.is_empty() && rank < GRANDPARENTS && size < MOST_EDITS {
                let score = |it: &Candidate| it.score(&[failed]).unwrap_or(0.0);
                children.sort_by(|a, b| score(b).total_cmp(&score(a)));
                children.truncate(MOST_PAIRS_SCORED);
                self.score(&mut children)?;
                let nearest = self.nearest(&children, parent);
                self.parents.extend(nearest);
            }
        }
        Ok(winners)
    }

    fn candidate(&self, edits: Vec<usize>) -> Candidate {
        Candidate {
            cost: edits
                .iter()
                .map(|&edit| self.catalogue.edits[edit].cost)
                .sum(),
            outcomes: vec![None; self.cases.samples.len()],
            edits,
        }
    }

    fn children(&self, parent: &Candidate) -> Vec<Candidate> {
        let made = parent.of(self.catalogue);
        (self.edits.iter())
            .filter(|&&edit| {
                made.iter()
                    .all(|other| other.goes_with(&self.catalogue.edits[edit]))
            })
            .map(|&edit| self.candidate([parent.edits.as_slice(), &[edit]].concat()))
            .collect()
    }

    /// Pairs such as a loop's start and its end, of which neither helps without the other.
    fn neighbours(&self) -> Vec<Candidate> {
        let edits = &self.catalogue.edits;
        let mut pairs = Vec::new();
        for (place, &first) in self.edits.iter().enumerate() {
            let affordable = self.edits[place + 1..].iter().take_while(|&&second| {
                edits[first].cost + edits[second].cost <= MOST_COST_OF_NEIGHBOURS
            });
            for &second in affordable {
                if edits[first].lines == edits[second].lines
                    && edits[first].goes_with(&edits[second])
                {
                    pairs.push(self.candidate(vec![first, second]));
                }
            }
        }
        pairs.sort_by_key(|pair| pair.cost);
        pairs.truncate(MOST_NEIGHBOURS);
        pairs
    }

    /// Those that are right on every sample. Each is dropped at its first failure.
    fn screen(&mut self, candidates: &mut [Candidate], first: usize) -> Result<Vec<Candidate>> {
        let samples = self.cases.samples.len();
        // Half is kept for trying the few that get past the first sample.
        self.try_on(
            first,
            candidates.iter_mut().collect(),
            self.cases.work_left / 2,
        )?;
        for sample in 0..samples {
            let alive = (candidates.iter_mut())
                .filter(|candidate| candidate.is_right_on(first) && !candidate.has_failed());
            self.try_on(sample, alive.collect(), self.cases.work_left / 2)?;
        }
        let winners = (candidates.iter())
            .filter(|candidate| (0..samples).all(|sample| candidate.is_right_on(sample)));
        Ok(winners.cloned().collect())
    }

    fn scored_on(&self) -> Vec<usize> {
        let [failed, passed] = SCORED_ON;
        let first_passed = self.cases.failed().count();
        let failed = (0..first_passed).take(failed);
        failed
            .chain((first_passed..self.cases.samples.len()).take(passed))
            .collect()
    }

    fn score(&mut self, candidates: &mut [Candidate]) -> Result<()> {
        let samples = self.scored_on();
        let share = self.cases.work_left / 2 / samples.len() as CpuBudget;
        for sample in samples {
            self.try_on(sample, candidates.iter_mut().collect(), share)?;
        }
        Ok(())
    }

    /// An edit that alone does the same harm as a cheaper one is almost never half of a mend.
    fn without_repeated_harm(&self, singles: &[Candidate]) -> Vec<usize> {
        let samples = self.scored_on();
        let before = self.original.score(&samples);
        let mut seen = HashSet::new();
        let kept = singles.iter().filter(|single| {
            let harms = single.score(&samples).is_some_and(|it| Some(it) < before);
            !harms || seen.insert(single.behaviour(&samples))
        });
        kept.map(|single| single.edits[0]).collect()
    }

    /// The best of those that behave in a new way, one for each way.
    fn nearest(&self, candidates: &[Candidate], parent: &Candidate) -> Vec<Candidate> {
        let samples = self.scored_on();
        let mut scored: Vec<_> = (candidates.iter())
            .filter_map(|candidate| Some((candidate.score(&samples)?, candidate)))
            .map(|(score, candidate)| (score - candidate.cost as f32 / 20.0, candidate))
            .collect();
        scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let mut seen = HashSet::from([parent.behaviour(&samples)]);
        (scored.into_iter().map(|(_, candidate)| candidate))
            .filter(|candidate| seen.insert(candidate.behaviour(&samples)))
            .take(PARENTS[parent.edits.len()])
            .cloned()
            .collect()
    }

    fn try_on(
        &mut self,
        sample: usize,
        mut candidates: Vec<&mut Candidate>,
        work: CpuBudget,
    ) -> Result<()> {
        let hits = &self.cases.samples[sample].trial.hits;
        for candidate in &mut candidates {
            let edits = candidate.of(self.catalogue);
            if !edits.iter().any(|edit| edit.is_reached(hits)) {
                candidate.outcomes[sample] = self.original.outcomes[sample];
            }
        }
        candidates.retain(|candidate| candidate.outcomes[sample].is_none());
        let sets: Vec<_> = candidates
            .iter()
            .map(|candidate| candidate.edits.as_slice())
            .collect();
        let outcomes = self.cases.try_on(self.mutants, sample, &sets, work)?;
        for (candidate, outcome) in candidates.into_iter().zip(outcomes) {
            candidate.outcomes[sample] = Some(outcome);
        }
        Ok(())
    }
}
