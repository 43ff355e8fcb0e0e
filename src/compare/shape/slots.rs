//! What fills each slot of a form over all of the cases, and so whether it takes computing.

use std::collections::{BTreeMap, HashMap};

use super::forms::{Forms, LinePart};
use super::sample::TokenSample;
use crate::compare::number::Number;
use crate::compare::tokens::TokenRole;

/// An echo starts within so many words of the input's start, and takes steps of at most as many.
const WIDEST_RECORD: usize = 8;
/// A line with more slots is a list.
const MOST_SLOTS: usize = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Filling {
    Constant,
    /// It counts in equal steps, as the number of a row does.
    Counter,
    Echo,
    #[default]
    Varying,
}

#[derive(Default)]
pub struct Slots {
    /// For each form, one for each slot; or one for them all, if it is a list.
    fillings: HashMap<usize, Vec<Filling>>,
    /// Some numbers are strings of digits: their leading zeros pad them to no one width.
    pub zeros_count: bool,
}

/// The texts in one slot, by case.
type SlotTexts<'t> = BTreeMap<usize, Vec<&'t str>>;

impl Slots {
    pub fn learn(forms: &Forms, examples: &[TokenSample]) -> Self {
        let mut rows = HashMap::<_, Vec<(usize, Vec<&str>)>>::new();
        for (case, example) in examples.iter().enumerate() {
            for line in example.text.lines() {
                let is_prompt = example.text.tokens[line.start].role == TokenRole::Prompt;
                let (form, parts) = forms.read(example, line.clone());
                let slots = line.zip(parts).filter(|(_, part)| *part == LinePart::Slot);
                let row: Vec<_> = slots.map(|(at, _)| example.text.at(at)).collect();
                if !row.is_empty() {
                    rows.entry((form, is_prompt)).or_default().push((case, row));
                }
            }
        }
        let inputs: Vec<_> = examples.iter().map(input_words).collect();
        let mut slots = Self::default();
        for ((form, is_prompt), rows) in rows {
            let width = rows[0].1.len();
            let is_list = width > MOST_SLOTS || rows.iter().any(|(_, row)| row.len() != width);
            let mut columns = vec![SlotTexts::new(); if is_list { 1 } else { width }];
            for (case, row) in rows {
                for (slot, text) in row.into_iter().enumerate() {
                    let column = &mut columns[if is_list { 0 } else { slot }];
                    column.entry(case).or_default().push(text);
                }
            }
            slots.zeros_count |= columns.iter().any(has_digit_strings);
            let fillings = columns.iter().map(|column| {
                if is_constant(column) && !is_list && (is_prompt || column.len() > 1) {
                    Filling::Constant
                } else if echoes(column, &inputs) {
                    Filling::Echo
                } else if !is_list && counts(column).is_some() {
                    Filling::Counter
                } else {
                    Filling::Varying
                }
            });
            slots.fillings.insert(form, fillings.collect());
        }
        slots
    }

    pub fn filling(&self, form: usize, slot: usize) -> Filling {
        match self.fillings.get(&form).map(Vec::as_slice) {
            Some([Filling::Echo]) => Filling::Echo,
            Some(fillings) => fillings.get(slot).copied().unwrap_or_default(),
            None => Filling::Varying,
        }
    }
}

fn input_words(example: &TokenSample) -> Vec<String> {
    let mut words = Vec::new();
    for text in example.sample.given() {
        let solid = text.all().filter(|&at| text.tokens[at].is_word_or_number());
        words.extend(solid.map(|at| text.at(at).to_owned()));
    }
    words
}

fn is_constant(column: &SlotTexts) -> bool {
    let mut texts = column.values().flatten();
    let first = texts.next();
    texts.all(|text| Some(text) == first)
}

/// Whether it repeats the same column of the input in every case.
fn echoes(column: &SlotTexts, inputs: &[Vec<String>]) -> bool {
    let mut strides =
        (0..WIDEST_RECORD).flat_map(|first| (0..=WIDEST_RECORD).map(move |step| (first, step)));
    strides.any(|(first, step)| {
        column.iter().all(|(&case, shown)| {
            shown.iter().enumerate().all(|(index, shown)| {
                let given = inputs[case].get(first + step * index);
                given.is_some_and(|given| repeats(shown, given))
            })
        })
    })
}

fn repeats(shown: &str, given: &str) -> bool {
    let numbers = Number::parse(shown).zip(Number::parse(given));
    shown == given
        || numbers.is_some_and(|(shown, given)| {
            shown.equals(given) || (shown.decimals > 0 && shown.rounds_like(given))
        })
}

/// The one step by which it rises in every case. It may rest, or start again, as in nested loops.
fn counts(column: &SlotTexts) -> Option<f64> {
    let mut steps = Vec::new();
    for texts in column.values() {
        let numbers = texts.iter().map(|text| Some(Number::parse(text)?.value));
        let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
        let rises = numbers.windows(2).map(|pair| pair[1] - pair[0]);
        steps.extend(rises.filter(|&step| step > 0.0));
    }
    let step = *steps.first()?;
    let is_even = steps.iter().all(|other| (other - step).abs() < 1e-9);
    (is_even && (steps.len() > 2 || step == 1.0)).then_some(step)
}

fn has_digit_strings(column: &SlotTexts) -> bool {
    let texts = column.values().flatten();
    let padded = texts
        .clone()
        .filter(|text| Number::parse(text).is_some_and(Number::has_leading_zero));
    let widest = padded.map(|text| text.len()).max();
    widest.is_some_and(|widest| texts.clone().any(|text| text.len() < widest))
}
