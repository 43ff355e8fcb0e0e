//! Inputs beyond a lab's cases: fresh ones, and the smallest on which a program fails.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::fair::Fairness;
use super::fields::{FieldInputs, MOST_BYTES_DRAWN, field_values};
use super::quick::QuickReference;
use super::source::InputSource;
use crate::cases::references::ReferencePrograms;
use crate::error::{Error, Result};
use crate::model::{Case, Digest, Input};
use crate::rubric::{CaseSource, FieldValues, Recipe};

/// Fresh inputs are the same for every student, so that the reference answers each once.
const FRESH_SEED: u64 = u64::MAX;
/// How many draws are made for each fresh input that is wanted.
const DRAWS_FOR_EACH: usize = 3;
/// How many fresh inputs are looked through for a smaller one that fails.
const FRESH_TO_SEARCH: usize = 40;
/// Trials of the reference are believed if they answer this many inputs as its real runs do.
const FRESH_TO_COMPARE: usize = 12;
const TRIES_TO_SHRINK: usize = 120;
/// A student would not read a longer input, and each try on it is slow.
const LONGEST_TO_SHRINK: usize = 64 << 10;

/// Whether the program in question fails a case.
pub type Fails<'f> = &'f mut dyn FnMut(&Case) -> Result<bool>;

/// Every case that it gives fits one of the lab's patterns or generators, and is fair.
pub struct FreshInputs<'a> {
    fairness: Fairness<'a>,
    sources: Vec<InputSource<'a>>,
    quick: OnceLock<Result<Option<QuickReference<'a>>>>,
}

impl<'a> FreshInputs<'a> {
    /// `None` for a lab with no pattern or generator. It builds the reference once more.
    pub fn of(references: &'a ReferencePrograms<'a>) -> Result<Option<Self>> {
        let mut sources = Vec::new();
        for set in references.rubric.sets() {
            if let CaseSource::Generated(recipe) = &set.source
                && !matches!(recipe, Recipe::BuiltIn)
            {
                sources.push(InputSource::new(references, set, recipe, FRESH_SEED)?);
            }
        }
        if sources.is_empty() {
            return Ok(None);
        }
        let fairness = Fairness::new(references)?;
        Ok(Some(Self {
            fairness,
            sources,
            quick: OnceLock::new(),
        }))
    }

    /// Up to `count` cases, drawn toward where faults are. They are the same on every call.
    pub fn fresh(&self, count: usize) -> Result<Vec<Case>> {
        self.drawn(count, |case| self.really_answered(case))
    }

    /// Likewise, with answers that may be trials'.
    pub fn quickly_answered(&self, count: usize) -> Result<Vec<Case>> {
        self.drawn(count, |case| self.answered(case))
    }

    /// The case with the answer of a real run, as one that is shown needs, if it is fair.
    pub fn really_answered(&self, case: Case) -> Result<Option<Case>> {
        self.fairness.case(case)
    }

    fn drawn(
        &self,
        count: usize,
        answer: impl Fn(Case) -> Result<Option<Case>>,
    ) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        let mut seen = HashSet::new();
        let mut bytes = 0;
        for number in 0..count * DRAWS_FOR_EACH {
            if cases.len() == count || bytes > MOST_BYTES_DRAWN {
                break;
            }
            let source = &self.sources[number % self.sources.len()];
            if let Some(drawn) = source.draw(number)?
                && seen.insert(Digest::of(&drawn.input))
            {
                bytes += drawn.input.size();
                cases.extend(answer(source.set.case(drawn.input))?);
            }
        }
        Ok(cases)
    }

    /// Up to `count` inputs of the lab's first pattern. `None` if it has only generators.
    pub fn with_fields(&self, count: usize) -> Result<Option<FieldInputs>> {
        let mut drawn = self.sources.iter().map(|it| FieldInputs::draw(it, count));
        drawn.find_map(Result::transpose).transpose()
    }

    /// As that pattern reads an input.
    pub fn field_values(&self, input: &Input) -> Option<Vec<FieldValues>> {
        let mut sources = self.sources.iter();
        let first = sources.find(|it| matches!(it.recipe, Recipe::Pattern { .. }))?;
        field_values(first, input)
    }

    /// The case with the reference's answer, if it is fair. The answer may be a trial's.
    pub fn answered(&self, case: Case) -> Result<Option<Case>> {
        let quick = self
            .quick
            .get_or_init(|| match self.fairness.references.solution() {
                Some(solution) => QuickReference::of(solution, &self.fresh(FRESH_TO_COMPARE)?),
                None => Ok(None),
            });
        let quick = quick.as_ref().map_err(Clone::clone)?.as_ref();
        match quick
            .map(|it| it.answer(&case.input))
            .transpose()?
            .flatten()
        {
            Some(answer) => self.fairness.with_answer(case, &answer),
            None => self.fairness.case(case),
        }
    }

    /// The smallest case found that `fails`, starting from one that does, which may be the answer.
    pub fn smallest_failing(&self, failing: &Case, fails: Fails) -> Result<Case> {
        if let Some(smallest) = self.shrunk(failing, fails)? {
            return Ok(smallest);
        }
        // A generator's input, or one written by hand, cannot be taken apart.
        let mut fresh = self.fresh(FRESH_TO_SEARCH)?;
        fresh.retain(|case| case.input.size() < failing.input.size());
        fresh.sort_by_key(|case| case.input.size());
        for case in fresh {
            if fails(&case)? {
                return Ok(self.shrunk(&case, fails)?.unwrap_or(case));
            }
        }
        Ok(failing.clone())
    }

    /// `None` if the case fits none of the patterns.
    fn shrunk(&self, failing: &Case, fails: Fails) -> Result<Option<Case>> {
        if failing.input.size() > LONGEST_TO_SHRINK {
            return Ok(None);
        }
        for source in &self.sources {
            if let Some(smallest) = self.shrunk_within(source, failing, fails)? {
                return Ok(Some(smallest));
            }
        }
        Ok(None)
    }

    fn shrunk_within(
        &self,
        source: &InputSource,
        failing: &Case,
        fails: Fails,
    ) -> Result<Option<Case>> {
        let Recipe::Pattern { input, args, .. } = source.recipe else {
            return Ok(None);
        };
        let Some((main, line)) = source.read(&failing.input) else {
            return Ok(None);
        };
        let mut smallest = failing.clone();
        let main = input.shrink(main, TRIES_TO_SHRINK, &mut |main| {
            self.replace_if_failing(&mut smallest, source.of_texts(main, &line.text), fails)
        })?;
        args.shrink(line, TRIES_TO_SHRINK, &mut |line| {
            self.replace_if_failing(&mut smallest, source.of_texts(&main.text, line), fails)
        })?;
        if smallest.input == failing.input {
            return Ok(Some(failing.clone()));
        }
        Ok(self
            .really_answered(smallest)?
            .or_else(|| Some(failing.clone())))
    }

    fn replace_if_failing(
        &self,
        smallest: &mut Case,
        input: Result<Input>,
        fails: Fails,
    ) -> Result<bool> {
        let case = match input {
            Err(Error::Input(_)) => None,
            input => self.answered(Case {
                input: input?,
                set: smallest.set.clone(),
                ..Case::default()
            })?,
        };
        match case {
            Some(case) if fails(&case)? => {
                *smallest = case;
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}
