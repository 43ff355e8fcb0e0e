//! From a program that fails to all that can be said about where.

use super::confirm::confirm;
use super::context::{ExtraInputs, SearchContext};
use super::search::{EditSearch, MOST_EDITS};
use super::search_cases::{SearchCases, is_too_long};
use super::wanted::wanted;
use super::{clues, mend};
use crate::build::Variant;
use crate::c::mutants::{Catalogue, Edit, EditKind};
use crate::cases::{ReferencePrograms, Suite};
use crate::compare::BatchJudge;
use crate::error::{Error, Result, if_possible};
use crate::model::{
    Case, CaseOutcome, Category, Cause, Effect, Examination, Finding, Hints, Located, Secret,
    Suspect, Verdict,
};
use crate::rubric::Feature;
use crate::run::budget::{BUILD_WORK, CpuBudget, EDIT_WORK, MILLISECOND};
use crate::run::mutants::{MutantBinary, catalogue};
use crate::run::{Program, StandIn};

/// For one program's mutants and their builds.
const WORK: CpuBudget = 1_700 * MILLISECOND;
/// How many edited programs are built for real, besides those that change declarations.
const MOST_CONFIRMATIONS: usize = 5;
/// How many parts of a change to declarations are tried without, each by a build.
const MOST_PARTS: usize = 16;

/// Which cases a search may draw on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchScope {
    All,
    /// For a report that is read while the lab is still open.
    Public,
}

/// What is asked of one search.
#[derive(Clone, Copy)]
pub struct Query<'q> {
    /// Those of the program's real runs, one for each case.
    pub outcomes: &'q [CaseOutcome],
    pub scope: SearchScope,
    pub findings: &'q [Finding],
    /// The program's stand-in, if it has passed the screen.
    pub screened: Option<&'q StandIn<'q>>,
}

impl<'q> Query<'q> {
    pub fn of(examination: &'q Examination, scope: SearchScope) -> Self {
        Self {
            outcomes: &examination.cases,
            scope,
            findings: &examination.findings,
            screened: None,
        }
    }
}

/// Made with a batch lab's driver, which asks it about each program that fails.
pub struct Locator<'a> {
    references: &'a ReferencePrograms<'a>,
    suite: &'a Suite,
    extras: ExtraInputs<'a>,
}

/// The search in one program.
struct FaultSearch<'a, 'd> {
    lab: SearchContext<'a, 'd>,
    catalogue: &'d Catalogue,
    most_edits: usize,
    confirmations_left: usize,
}

impl<'a> Locator<'a> {
    pub fn new(references: &'a ReferencePrograms<'a>, suite: &'a Suite) -> Self {
        Self {
            references,
            suite,
            extras: ExtraInputs::default(),
        }
    }

    pub fn locate(
        &self,
        judge: &BatchJudge<'a>,
        program: &Program,
        query: Query,
    ) -> Result<Located> {
        let Query {
            outcomes,
            scope,
            findings,
            screened,
        } = query;
        // Where one of the lab's own mistakes explains the failure, only a single change is sought.
        let is_explained = findings.iter().any(|it| it.category() == Category::Mistake);
        let mut ran: Vec<_> = self.suite.cases().zip(outcomes).collect();
        ran.retain(|(_, outcome)| scope == SearchScope::All || !outcome.label.hidden);
        if ran.iter().all(|(_, outcome)| outcome.passed()) {
            return Ok(Located::default());
        }
        ran.sort_by_key(|(case, _)| case.input.size());
        let mut lab = SearchContext {
            program,
            findings,
            references: self.references,
            suite: self.suite,
            judge,
            ran: &ran,
            extras: None,
            stand_in: None,
        };
        if lab.has_hidden_cases() || self.references.rubric.sets().iter().all(|set| !set.hidden) {
            lab.extras = Some(&self.extras);
        }
        let is_asked_for = self.references.rubric.hints != Hints::Off;
        let is_to_be_explained = is_asked_for && lab.failed().next().is_some();
        // The screen's zeros would hide a read of unset memory in a case that passed by luck.
        let screened = screened.filter(|_| is_asked_for && !lab.has(Cause::UninitialisedMemory));
        let built = (is_asked_for && screened.is_none()).then(|| {
            self.references.rubric.shape.supports(Feature::Mutants)?;
            StandIn::of(program, Variant::Mutants, lab.failing_harness())
        });
        let stand_in = built.as_ref().map(Result::as_ref).or(screened.map(Ok));
        if let Some(Ok(stand_in)) = stand_in
            && lab.extras.is_some()
            && lab.can_rely_on(stand_in)?
        {
            lab.stand_in = Some(stand_in);
        }
        let smallest = is_asked_for
            .then(|| lab.smallest_failing())
            .transpose()?
            .flatten();
        let failure = smallest.clone().map(|case| lab.failure_on(case));
        let failure = failure.transpose()?.flatten();
        let fails_when = is_to_be_explained
            .then(|| lab.fails_when(failure.as_ref().map(|it| &it.input)))
            .transpose()?
            .flatten();
        let fresh = lab.fresh_failure(smallest.as_ref())?;
        let fresh = fresh.map(|case| Ok::<_, Error>((outcome_on(lab, case.clone())?, case)));
        let fresh = fresh.transpose()?;
        let example = fresh.as_ref().map(|(outcome, case)| (case, outcome));
        let recorded = is_to_be_explained
            .then(|| lab.observation(example))
            .transpose()?;
        let (observation, not_recorded) = match recorded {
            Some(Ok(observation)) => (Some(observation), None),
            other => (None, other.and_then(Result::err)),
        };
        let searched = (self.references.rubric.shape.supports(Feature::Mutants)).and_then(|()| {
            let Some(stand_in) = stand_in else {
                return Ok(Located::default());
            };
            let mut search = FaultSearch {
                lab,
                catalogue: &catalogue(
                    program,
                    Some(&wanted(
                        lab,
                        fails_when.as_ref(),
                        smallest.as_ref(),
                        observation.as_ref(),
                    )),
                )?,
                most_edits: if is_explained { 1 } else { MOST_EDITS },
                confirmations_left: MOST_CONFIRMATIONS,
            };
            search.run(stand_in.map_err(Clone::clone)?)
        });
        let located = if_possible(searched)?.unwrap_or_else(|why| Located {
            not_searched: Some(Secret::new(why)),
            ..Located::default()
        });
        Ok(Located {
            observation,
            not_recorded: not_recorded.map(Secret::new),
            fails_when: fails_when.map(Secret::new),
            fresh: fresh.map(|(outcome, _)| Secret::new(outcome)),
            smallest: failure.map(Secret::new),
            origin: ran
                .iter()
                .map(|(case, _)| case.origin())
                .max()
                .unwrap_or_default(),
            ..located
        })
    }
}

impl FaultSearch<'_, '_> {
    fn run(&mut self, bare: &StandIn) -> Result<Located> {
        let is_wrong = self.lab.failed().count() > 0;
        if is_wrong && self.lab.failed().all(|(case, _)| is_too_long(case)) {
            return Err(Error::cannot_look(
                "the answers that it gets wrong are too long",
            ));
        }
        let (program, harness) = (self.lab.program, self.lab.failing_harness());
        if !is_wrong {
            return Ok(with_lines(clues::slip(self.catalogue, bare, self.lab)?));
        }
        let mut cases = SearchCases::new(self.lab, bare, WORK - bare.binary.work)?;
        if cases.failed().count() == 0 {
            if let Some(located) = self.with_start_values(&[])? {
                return Ok(located);
            }
            return Ok(self.other_declarations()?.unwrap_or_default());
        }
        let edits = worth_trying(self.catalogue, &cases);
        let mutants =
            MutantBinary::build(program, self.catalogue, &edits, Variant::Mutants, harness);
        let Ok(mutants) = if_possible(mutants)? else {
            return Ok(with_lines(clues::endless_loop(self.catalogue, &cases)));
        };
        cases.spend(mutants.work);
        let mut search = EditSearch::new(&mut cases, self.catalogue, &mutants);
        if let Some(located) = self.search(&mut search)? {
            return Ok(located);
        }
        let endless = clues::endless_loop(self.catalogue, &cases);
        Ok(with_lines(
            endless.or_else(|| clues::false_pointer(self.lab)),
        ))
    }

    fn search(&mut self, search: &mut EditSearch) -> Result<Option<Located>> {
        let mut refused = Vec::new();
        for size in 1..=self.most_edits {
            let winners = search.of_size(size)?;
            tracing::debug!(
                size,
                winners = winners.len(),
                search.cases.work_left,
                "tried edits"
            );
            for winner in &winners {
                // More edits seldom make up for one that has been refused.
                let is_refused = |it: &usize| refused.contains(it);
                if self.confirmations_left == 0 || winner.edits.iter().any(is_refused) {
                    continue;
                }
                self.confirmations_left -= 1;
                refused.extend(winner.edits.first());
                let edits = winner.of(self.catalogue);
                let tried = search.cases.samples.iter().map(|it| it.case);
                let confirmed = match self.if_confirmed(&edits, &tried.collect::<Vec<_>>())? {
                    None => self.with_start_values(&edits)?,
                    some => some,
                };
                if let Some(mut located) = confirmed {
                    if search.may_be_chance(winner, &winners) {
                        located.suspects.clear();
                    }
                    return Ok(Some(located));
                }
            }
            if size == 1 {
                if let Some(located) = self.other_declarations()? {
                    return Ok(Some(located));
                }
                search
                    .cases
                    .spend(BUILD_WORK * self.declarations().count() as CpuBudget);
            }
        }
        Ok(None)
    }

    /// Trials find only one pattern in unset memory, so a program can pass them and still need
    /// start values.
    fn with_start_values(&self, edits: &[&Edit]) -> Result<Option<Located>> {
        let starts = self.catalogue.edits.iter().filter(|edit| {
            edit.kind == EditKind::NoStartValue && edits.iter().all(|other| other.goes_with(edit))
        });
        let all: Vec<_> = edits.iter().copied().chain(starts).collect();
        match (edits.len() + 1..=self.most_edits).contains(&all.len()) {
            true => self.if_confirmed(&all, &[]),
            false => Ok(None),
        }
    }

    /// Each takes a build and a real run, so none is tried on a program that hangs.
    fn declarations(&self) -> impl Iterator<Item = &Edit> {
        let hangs = self
            .lab
            .failed()
            .any(|(_, verdict)| verdict == Verdict::Timeout);
        // Other sizes move memory that was never set, which then passes by luck.
        let only_reads_unset =
            self.lab.has(Cause::UninitialisedMemory) && !self.lab.has(Cause::MemoryError);
        self.catalogue.edits.iter().filter(move |edit| {
            let resizes = matches!(edit.kind, EditKind::Size | EditKind::Type);
            edit.needs_own_build() && !hangs && !(resizes && only_reads_unset)
        })
    }

    fn other_declarations(&self) -> Result<Option<Located>> {
        for edit in self.declarations() {
            if let Some(located) = self.if_confirmed(&[edit], &[])? {
                return self.with_fewest_parts(edit.clone(), located).map(Some);
            }
        }
        Ok(None)
    }

    /// Leaves out what the edit works as well without, so that right lines are not blamed.
    fn with_fewest_parts(&self, mut edit: Edit, mut located: Located) -> Result<Located> {
        // One part may be needed only for the sake of another, so there is a second round.
        for _ in 0..2 {
            let before = edit.part_count();
            for part in (0..edit.part_count().min(MOST_PARTS)).rev() {
                let rest = self.catalogue.without_part(&edit, part);
                if rest.part_count() > 0
                    && let Some(fewer) = self.if_confirmed(&[&rest], &[])?
                {
                    (edit, located) = (rest, fewer);
                }
            }
            if edit.part_count() == before {
                break;
            }
        }
        Ok(located)
    }

    /// Trials have been right on the cases that were `tried`.
    fn if_confirmed(&self, edits: &[&Edit], tried: &[&Case]) -> Result<Option<Located>> {
        let effect = confirm(self.lab, &self.catalogue.edited(edits), tried)?;
        tracing::debug!(?effect, kind = ?edits[0].kind, line = edits[0].lines[0], "built an edit");
        // Other words that still differ from the lab's only hide a wrong value from the comparer.
        let rewords = edits
            .iter()
            .any(|edit| matches!(edit.kind, EditKind::Phrase | EditKind::Unlabelled));
        let effect = effect.filter(|&effect| effect == Effect::PassesEveryCase || !rewords);
        let hidden = self
            .lab
            .ran
            .iter()
            .filter(|(_, outcome)| outcome.label.hidden);
        let hidden: Vec<_> = hidden.map(|&(case, _)| case).collect();
        Ok(effect.map(|effect| Located {
            suspects: mend::suspects(self.catalogue, edits),
            mend: Some(mend::of_edits(self.catalogue, edits, effect, &hidden)),
            ..Located::default()
        }))
    }
}

/// Judged among the program's other runs, which show what its own words are.
fn outcome_on(lab: SearchContext, mut fresh: Case) -> Result<CaseOutcome> {
    fresh.name = "a fresh input".to_owned();
    let ended = lab.ran.iter().filter(|(_, outcome)| !outcome.ended_badly);
    let cases = [&fresh].into_iter().chain(ended.map(|&(case, _)| case));
    let runs: Vec<_> = cases
        .map(|case| Ok((case, lab.real_run(case)?)))
        .collect::<Result<_>>()?;
    let ran: Vec<_> = runs.iter().map(|(case, run)| (*case, &**run)).collect();
    Ok(lab
        .references
        .judge_together(lab.judge, &ran)?
        .remove(0)
        .outcome)
}

fn with_lines(suspects: impl IntoIterator<Item = Suspect>) -> Located {
    Located {
        suspects: suspects.into_iter().collect(),
        ..Located::default()
    }
}

/// The edits that a failed sample reaches, as many as can be built and tried. Where there are too
/// many, the cheapest and those that the fewest passed samples reach are kept.
fn worth_trying(catalogue: &Catalogue, cases: &SearchCases) -> Vec<usize> {
    let passed = cases.samples.len() - cases.failed().count();
    let mut ranked = Vec::new();
    for (place, edit) in catalogue.edits.iter().enumerate() {
        let reaching = (cases.samples.iter()).filter(|sample| edit.is_reached(&sample.trial.hits));
        let innocent = reaching
            .clone()
            .filter(|sample| sample.outcome.is_right())
            .count();
        if reaching.count() > innocent {
            ranked.push((edit.cost as usize + 2 * innocent / passed.max(1), place));
        }
    }
    ranked.sort_unstable();
    let affordable = cases.work_left / 4 / (EDIT_WORK + cases.work_of_one_trial() / 2);
    ranked
        .into_iter()
        .take(affordable as usize)
        .map(|(_, place)| place)
        .collect()
}
