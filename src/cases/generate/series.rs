//! One set's first cases: what its source gives in turn, and a case for each known mistake.
//!
//! Which input gets which name is a stored format, which `tests/format-1` holds fixed.

use std::collections::HashSet;
use std::path::Path;

use crate::cases::inputs::{Checked, Dropped, Fairness, Source, Unfair};
use crate::compare::BatchJudge;
use crate::error::{Error, Result};
use crate::model::{Case, Digest, Input};
use crate::rubric::Column;
use crate::run::Program;

/// How many more inputs are tried for each that is wanted, in place of unfair or repeated ones.
const TRIES_FOR_EACH: usize = 20;
/// How many more are tried in each set, for one that catches a known mistake.
const TRIES_TO_CATCH: usize = 1000;

/// A set's cases so far.
pub struct Series<'a> {
    pub source: Source<'a>,
    pub kept: Vec<Kept>,
    /// How many names have been given out. A case that the reference gets wrong leaves a gap.
    pub named: usize,
    fairness: &'a Fairness<'a>,
    dropped: Dropped,
    next: usize,
    seen: HashSet<Digest>,
    /// The first cases that the reference gets wrong, in case there are no others.
    flawed: Vec<Checked>,
    /// The names of those with a tie in their rounding.
    ties: Vec<String>,
}

pub struct Kept {
    pub case: Case,
    pub columns: Vec<Column>,
}

impl<'a> Series<'a> {
    pub fn new(source: Source<'a>, fairness: &'a Fairness<'a>) -> Self {
        Self {
            source,
            kept: Vec::new(),
            dropped: Dropped::default(),
            named: 0,
            fairness,
            next: 0,
            seen: HashSet::new(),
            flawed: Vec::new(),
            ties: Vec::new(),
        }
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> + Clone {
        self.kept.iter().map(|kept| &kept.case)
    }

    pub fn has_seen(&self, input: &Input) -> bool {
        self.seen.contains(&Digest::of(input))
    }

    pub fn fill(&mut self) -> Result<()> {
        let wanted = self.source.count();
        while self.named < wanted && self.next < wanted * TRIES_FOR_EACH {
            if let Some((checked, columns)) = self.candidate()? {
                self.offer(checked, columns);
            }
        }
        Ok(())
    }

    /// Adds a case that the mistake fails, if it finds one.
    pub fn seek(&mut self, mistake: &Program) -> Result<bool> {
        let staff = self.fairness.staff;
        for _ in 0..TRIES_TO_CATCH {
            let Some((checked, columns)) = self.candidate()? else {
                continue;
            };
            let case = &checked.case;
            let judge = BatchJudge::new(staff.rubric, [case].into_iter());
            let is_caught = staff.catches(&judge, mistake, [case])?;
            drop(judge);
            if is_caught && self.offer(checked, columns) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Keeps a fair case under the next name.
    pub fn keep(&mut self, mut case: Case, columns: Vec<Column>) {
        case.name = self.next_name();
        self.named += 1;
        self.kept.push(Kept { case, columns });
    }

    /// The case if it is fair. Otherwise the TA will be told why not.
    pub fn fair_case(&mut self, checked: Checked) -> Option<Case> {
        self.note_if_unfair(&checked);
        checked.unfair.is_none().then_some(checked.case)
    }

    fn note_if_unfair(&mut self, checked: &Checked) {
        if let Some(reason) = checked.unfair {
            let input = self.fairness.staff.in_brief(&checked.case.input);
            self.dropped.note(reason, input);
        }
    }

    /// Whether one of the first inputs is kept.
    fn offer(&mut self, checked: Checked, columns: Vec<Column>) -> bool {
        // A seed's first cases are the same in every release, so these stay, with a warning.
        if checked.unfair == Some(Unfair::Tie) {
            self.ties.push(self.next_name());
            self.keep(checked.case, columns);
            return true;
        }
        self.note_if_unfair(&checked);
        let is_fair = checked.unfair.is_none();
        match checked.unfair {
            None => self.keep(checked.case, columns),
            Some(Unfair::Disputed) => {}
            Some(_) => {
                self.named += 1;
                self.flawed.push(checked);
            }
        }
        is_fair
    }

    /// The set's cases, with what the TA should know added to `remarks`.
    pub fn finish(self, remarks: &mut Vec<String>) -> Result<Vec<Case>> {
        let set = &self.source.set.name;
        if !self.kept.is_empty() {
            remarks.extend(self.dropped.remarks(set));
            remarks.extend((!self.ties.is_empty()).then(|| {
                format!(
                    "Correct programs may lose marks on {}: an answer there lies halfway between \
                     two roundings. Allow for that with a `tolerance` under [compare].",
                    crate::text::some_of(self.ties.iter(), 5)
                )
            }));
            return Ok(self.kept.into_iter().map(|kept| kept.case).collect());
        }
        if let Some(Checked { case, answer, .. }) =
            self.flawed.iter().find(|one| one.answer.flaw.is_some())
        {
            let staff = self.fairness.staff;
            return Err(staff.blame(answer, &case.input, Path::new(&case.name)));
        }
        if self.seen.is_empty() {
            return Err(Error::input(format!(
                "the pattern of \"{set}\" gives no input: its earlier values always leave a later \
                 range empty, or a count below 0."
            )));
        }
        if self.flawed.is_empty() {
            return Err(Error::input(format!(
                "the correct solutions disagree on every input of \"{set}\". Is each of \
                 `also_correct` correct?"
            )));
        }
        // A hash or a generator of random numbers may be meant to wrap around.
        remarks.push(format!(
            "The reference overflows a number or an array on every input of \"{set}\", so none \
             was dropped for it. If it is meant to wrap around, use unsigned numbers."
        ));
        Ok(self.flawed.into_iter().map(|one| one.case).collect())
    }

    /// The next input with its answer, unless it is one that came before.
    fn candidate(&mut self) -> Result<Option<(Checked, Vec<Column>)>> {
        let drawn = self.source.first(self.next)?;
        self.next += 1;
        let Some(drawn) = drawn.filter(|drawn| self.seen.insert(Digest::of(&drawn.input))) else {
            return Ok(None);
        };
        let mut checked = self.fairness.check(drawn.input, &self.source.set.name)?;
        checked.case.name = self.next_name();
        if matches!(checked.unfair, Some(Unfair::Fails | Unfair::Unsteady)) {
            let Checked { case, answer, .. } = &checked;
            let staff = self.fairness.staff;
            return Err(staff.blame(answer, &case.input, Path::new(&case.name)));
        }
        Ok(Some((checked, drawn.columns)))
    }

    fn next_name(&self) -> String {
        format!("{}-{:02}", self.source.set.name, self.named + 1)
    }
}
