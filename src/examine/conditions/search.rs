//! Trying a program on fresh inputs until one rule stands, and saying what they showed.

use std::sync::OnceLock;

use super::properties::{Inputs, properties};
use super::rule::{Rule, fitting};
use crate::cases::FreshInputs;
use crate::error::Result;
use crate::model::{Case, FailsWhen, Input};
use crate::rubric::{FieldValues, NamedField};

/// The lab's own cases cost no run and often hold a rare fault, so they fill the rest of the pool.
const FRESH_INPUTS: usize = 224;
/// A first rule is fitted to this many inputs.
const FIRST_TRIALS: usize = 24;
/// A rule stands once it has foretold this many more on each side, or all that the pool has.
const CONFIRMATIONS: usize = 20;
const FEWEST_CONFIRMATIONS: u32 = 5;
const MOST_TRIALS: u32 = 120;
const MOST_SLOW_TRIALS: usize = 16;
/// Of output, which takes long to judge.
const MOST_BYTES: usize = 400 << 10;

/// How a program did on one input.
#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    Right,
    /// Only its format is off.
    Slip,
    Wrong,
    /// It had not ended after far longer than the reference takes.
    Slow,
}

/// Inputs of a lab's pattern, and what can be said of them. They serve the whole class.
pub struct Conditions {
    /// Each with the reference's answer, once that is needed. An unfair one has none.
    fresh: Vec<(Case, OnceLock<Result<Option<Case>>>)>,
    /// They follow the fresh ones in the pool.
    marked: Vec<Input>,
    fields: Vec<NamedField>,
    /// Those of the fresh inputs, and then of the marked ones.
    values: Vec<Vec<FieldValues>>,
    constants: Vec<i64>,
    /// Whether an input is a single value, so that a rule may hold on just one.
    is_one_value: bool,
}

#[derive(Default)]
struct Tally {
    asked: Inputs,
    failed: Inputs,
    passed: Inputs,
    slow: usize,
    has_slips: bool,
    bytes: usize,
}

impl Conditions {
    /// `None` for a lab with no pattern.
    pub fn of<'c>(
        inputs: &FreshInputs,
        cases: impl Iterator<Item = &'c Case>,
    ) -> Result<Option<Self>> {
        let Some(mut drawn) = inputs.with_fields(FRESH_INPUTS)? else {
            return Ok(None);
        };
        let readable =
            cases.filter_map(|it| Some((it.input.clone(), inputs.field_values(&it.input)?)));
        let (marked, values): (Vec<_>, Vec<_>) = readable
            .take(Inputs::BITS as usize - FRESH_INPUTS - 1)
            .unzip();
        drawn.values.extend(values);
        Ok(Some(Self {
            is_one_value: matches!(&drawn.fields[..], [only] if !only.is_list),
            fresh: drawn
                .cases
                .into_iter()
                .map(|it| (it, OnceLock::new()))
                .collect(),
            marked,
            fields: drawn.fields,
            values: drawn.values,
            constants: drawn.constants,
        }))
    }

    /// `marked` has the inputs of the lab's own cases, each with how the program did on it. The
    /// report sets the condition beside the `smallest` failure, so that has to fit it too.
    pub fn find(
        &self,
        inputs: &FreshInputs,
        marked: &[(&Input, Trial)],
        smallest: Option<&Input>,
        is_hidden: impl Fn(&Input) -> bool,
        trial: impl Fn(&Case) -> Result<Trial>,
    ) -> Result<Option<FailsWhen>> {
        let mut tally = Tally::default();
        for (place, input) in (self.fresh.len()..).zip(&self.marked) {
            let own = marked.iter().filter(|(it, _)| *it == input);
            own.for_each(|&(_, trial)| tally.add(place, trial));
        }
        let mut values = self.values.clone();
        if let Some(smallest) = smallest.and_then(|it| inputs.field_values(it)) {
            tally.add(values.len(), Trial::Wrong);
            values.push(smallest);
        }
        let properties = properties(&self.fields, &values, self.fresh.len(), &self.constants);
        let ask = |tally: &mut Tally, among: Inputs, most: usize| -> Result<()> {
            let unasked = among & !tally.asked;
            let places = (0..self.fresh.len()).filter(|&it| unasked >> it & 1 == 1);
            for place in places.take(most) {
                if tally.is_spent() {
                    break;
                }
                let (drawn, case) = &self.fresh[place];
                let case = case.get_or_init(|| inputs.answered(drawn.clone()));
                tally.asked |= Inputs::ONE << place;
                if let Some(case) = case.as_ref().map_err(Clone::clone)? {
                    tally.bytes += case.expected.size();
                    tally.add(place, trial(case)?);
                }
            }
            Ok(())
        };
        ask(&mut tally, Inputs::MAX, FIRST_TRIALS)?;
        if tally.passed == 0 {
            ask(&mut tally, Inputs::MAX, CONFIRMATIONS)?;
        }
        if tally.passed == 0 {
            let is_never_right = marked.iter().all(|(_, trial)| *trial == Trial::Wrong);
            return Ok(tally.always().filter(|_| is_never_right));
        }
        let mut rule = fitting(&properties, tally.failed, tally.passed);
        while tally.asked.count_ones() < MOST_TRIALS && !tally.is_spent() {
            let before = tally.asked;
            match &rule {
                Some(rule) => {
                    ask(&mut tally, !rule.holds, CONFIRMATIONS)?;
                    ask(&mut tally, rule.fringe, CONFIRMATIONS / 2)?;
                    for &side in &rule.sides {
                        ask(&mut tally, side, CONFIRMATIONS)?;
                    }
                }
                None => ask(&mut tally, Inputs::MAX, FIRST_TRIALS)?,
            }
            let next = fitting(&properties, tally.failed, tally.passed);
            if let Some(rule) =
                rule.filter(|it| next.as_ref().is_some_and(|next| next.holds == it.holds))
            {
                let fewest = if self.is_one_value {
                    1
                } else {
                    FEWEST_CONFIRMATIONS
                };
                let mut fresh = self.fresh.iter().enumerate();
                let quotes_hidden = self.is_one_value
                    && fresh
                        .any(|(at, it)| rule.spelt_out >> at & 1 == 1 && is_hidden(&it.0.input));
                return Ok(tally.when(&rule, fewest).map(|it| FailsWhen {
                    quotes_hidden,
                    ..it
                }));
            }
            rule = next;
            if tally.asked == before {
                break;
            }
        }
        Ok(None)
    }
}

impl Tally {
    fn add(&mut self, place: usize, trial: Trial) {
        match trial {
            Trial::Right | Trial::Slip => self.passed |= Inputs::ONE << place,
            Trial::Wrong | Trial::Slow => self.failed |= Inputs::ONE << place,
        }
        self.slow += usize::from(trial == Trial::Slow);
        self.has_slips |= trial == Trial::Slip;
    }

    fn is_spent(&self) -> bool {
        self.slow >= MOST_SLOW_TRIALS || self.bytes >= MOST_BYTES
    }

    fn fresh(&self, among: Inputs) -> u32 {
        (among & self.asked).count_ones()
    }

    fn always(&self) -> Option<FailsWhen> {
        let count = self.fresh(self.failed);
        (count >= FEWEST_CONFIRMATIONS).then(|| FailsWhen {
            when: None,
            quotes_hidden: false,
            is_whole: true,
            was_slow: self.slow > 0,
            evidence: format!("Those were the lab's cases, and {count} fresh inputs."),
        })
    }

    fn when(&self, rule: &Rule, fewest: u32) -> Option<FailsWhen> {
        let such = self.fresh(self.failed & rule.holds);
        let (missed, right) = (
            self.fresh(self.failed & !rule.holds),
            self.fresh(self.passed),
        );
        let was_right = if self.has_slips {
            "its values were right"
        } else {
            "it was right"
        };
        let evidence = match (such, missed) {
            (1, 0) => {
                format!("We tried {right} other fresh inputs, and {was_right} on all of them.")
            }
            (_, 0) => format!(
                "That held on all {such} such fresh inputs that we tried, and {was_right} on the {right} others."
            ),
            _ => format!(
                "That held on all {such} such fresh inputs that we tried, and {was_right} on {right} of the {} others.",
                right + missed
            ),
        };
        let is_whole = self.failed & !rule.holds == 0;
        let evidence = match (is_whole, missed) {
            (false, 0) => format!("{evidence} So its other failures are rare."),
            _ => evidence,
        };
        let is_confirmed = |side: &Inputs| self.fresh(self.failed & side) >= fewest;
        // With few inputs left over, two properties can be bent around any of them.
        let fewest_right = if rule.is_pair {
            2 * FEWEST_CONFIRMATIONS
        } else {
            2
        };
        (rule.sides.iter().all(is_confirmed)
            && right >= fewest_right.max(missed)
            && (such > 1 || missed == 0))
            .then(|| FailsWhen {
                when: Some(rule.words.clone()),
                quotes_hidden: false,
                is_whole,
                was_slow: self.slow > 0,
                evidence,
            })
    }
}
