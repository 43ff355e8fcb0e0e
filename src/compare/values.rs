//! Which of the expected values a program got right, and what the wrong ones have in common.

use std::collections::HashMap;

use super::template::{Slot, Template, Value};
use super::tokens::{Kind, Number};
use crate::model::{Cause, Points};

pub struct Matcher {
    pub tolerance: Option<f64>,
}

/// How much of an answer is right.
#[derive(Debug, Clone)]
pub struct Credit {
    pub right: usize,
    pub asked: usize,
    pub extra: usize,
    pub share: Points,
}

impl Matcher {
    /// Whether the values are the same ones, however they are written.
    pub fn all_same(&self, expected: &[Value], actual: &[Value]) -> bool {
        // One whole number may be a lucky truncation; several that all round right are a format.
        let fractions = expected
            .iter()
            .filter_map(|value| Number::of(&value.token))
            .filter(|n| n.value.fract() != 0.0);
        let whole_may_round = fractions.count() >= 3;
        expected.len() == actual.len()
            && expected
                .iter()
                .zip(actual)
                .all(|(e, a)| self.same(e, a, whole_may_round))
    }

    fn same(&self, expected: &Value, actual: &Value, whole_may_round: bool) -> bool {
        if expected
            .slot
            .0
            .zip(actual.slot.0)
            .is_some_and(|(right, label)| right != label)
        {
            return false;
        }
        if expected.token.text == actual.token.text {
            return true;
        }
        let Some((right, number)) = Number::of(&expected.token).zip(Number::of(&actual.token))
        else {
            return expected.canonical == actual.canonical && !expected.is_data;
        };
        match self.tolerance {
            Some(tolerance) => within(right, number, tolerance),
            None => {
                right.equals(number)
                    || (right.decimals != 0
                        && (number.decimals != 0 || whole_may_round)
                        && right.rounds_like(number))
            }
        }
    }

    /// For each expected value, whether the program has it: by position, or by position under its label.
    pub fn matched(&self, expected: &[Value], actual: &[Value]) -> Vec<bool> {
        let same_lines = rows(expected).count() == rows(actual).count();
        let in_order = match same_lines {
            true => rows(expected)
                .zip(rows(actual))
                .flat_map(|(right, printed)| self.in_line(right, printed))
                .collect(),
            false => self.in_order(expected, actual),
        };
        if same_lines && expected.len() != actual.len() {
            return in_order;
        }
        let (mut by_slot, mut actual_slots) = (vec![false; expected.len()], slots(actual));
        for (slot, places) in slots(expected) {
            let right: Vec<_> = places.iter().map(|&place| &expected[place]).collect();
            let printed: Vec<_> = actual_slots
                .remove(&slot)
                .into_iter()
                .flatten()
                .map(|place| &actual[place])
                .collect();
            places
                .iter()
                .zip(self.around_one_gap(&right, &printed))
                .for_each(|(&place, same)| by_slot[place] = same);
        }
        if count(&by_slot) > count(&in_order) {
            by_slot
        } else {
            in_order
        }
    }

    /// A word too many, such as "not", makes the line's words wrong, or if it has none, all of it.
    fn in_line(&self, expected: &[Value], actual: &[Value]) -> Vec<bool> {
        let is_spoilt = |value: &Value| {
            words(actual) > words(expected)
                && (value.token.kind != Kind::Number || words(expected) == 0)
        };
        self.in_order(expected, actual)
            .into_iter()
            .zip(expected)
            .map(|(same, value)| same && !is_spoilt(value))
            .collect()
    }

    fn in_order(&self, expected: &[Value], actual: &[Value]) -> Vec<bool> {
        self.around_one_gap(&Vec::from_iter(expected), &Vec::from_iter(actual))
    }

    /// Aligns from both ends, so that one missing or extra run does not shift the rest. A freer
    /// alignment would pay for values that are right by luck.
    fn around_one_gap(&self, expected: &[&Value], actual: &[&Value]) -> Vec<bool> {
        let shared = expected.len().min(actual.len());
        let (expected_gap, actual_gap) = (expected.len() - shared, actual.len() - shared);
        let aligned = |e: usize, a: usize| {
            (0..shared)
                .map(|i| self.same(expected[i + e], actual[i + a], false))
                .collect::<Vec<_>>()
        };
        let (front, back) = (aligned(0, 0), aligned(expected_gap, actual_gap));
        let (mut lead, mut best) = (0, (0, 0));
        for split in 1..=shared {
            lead += i64::from(front[split - 1]) - i64::from(back[split - 1]);
            best = best.max((lead, split));
        }
        [
            &front[..best.1],
            &vec![false; expected_gap],
            &back[best.1..],
        ]
        .concat()
    }
}

pub fn within(right: Number, number: Number, tolerance: f64) -> bool {
    // The margin keeps a difference of exactly the tolerance inside it, whatever floats make of it.
    (right.value - number.value).abs() <= tolerance * right.value.abs().max(1.0) * (1.0 + 1e-9)
}

fn slots<'a>(values: &[Value<'a>]) -> HashMap<Slot<'a>, Vec<usize>> {
    let mut slots: HashMap<_, Vec<_>> = HashMap::new();
    values
        .iter()
        .enumerate()
        .for_each(|(place, value)| slots.entry(value.slot).or_default().push(place));
    slots
}

fn rows<'v, 'a>(values: &'v [Value<'a>]) -> impl Iterator<Item = &'v [Value<'a>]> {
    values.chunk_by(|a, b| a.token.line == b.token.line)
}

fn words(values: &[Value]) -> usize {
    values
        .iter()
        .filter(|value| value.token.kind != Kind::Number)
        .count()
}

fn count(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}

/// Each computed number counts once, and so do the computed words of a line together.
pub fn credit(template: &Template, expected: &[Value], matched: &[bool], printed: usize) -> Credit {
    let flagged: Vec<_> = expected
        .iter()
        .zip(matched)
        .filter(|(value, _)| !template.is_given(value))
        .collect();
    let (mut right, mut asked) = (0, 0);
    for line in flagged.chunk_by(|a, b| a.0.token.line == b.0.token.line) {
        let (numbers, words): (Vec<&(_, &bool)>, Vec<_>) = line
            .iter()
            .partition(|(value, _)| value.token.kind == Kind::Number);
        asked += numbers.len() + usize::from(!words.is_empty());
        right += numbers.iter().filter(|(_, same)| **same).count();
        right += usize::from(!words.is_empty() && words.iter().all(|(_, same)| **same));
    }
    let extra = printed.saturating_sub(expected.len());
    let share = Points::ratio(right, asked) * Points::ratio(expected.len(), expected.len() + extra);
    Credit {
        right,
        asked,
        extra,
        share,
    }
}

/// For a picture: each row counts once.
pub fn credit_by_rows(expected: &[u8], actual: &[u8]) -> Credit {
    let rows = |text| {
        <[u8]>::trim_ascii_end(text)
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
    };
    let (asked, printed) = (rows(expected).count(), rows(actual).count());
    let right = rows(expected)
        .zip(rows(actual))
        .filter(|(right, printed)| right == printed)
        .count();
    Credit {
        right,
        asked,
        extra: printed.saturating_sub(asked),
        share: Points::ratio(right, asked.max(printed)),
    }
}

/// What kind of wrong answer this is, where it is of a known kind.
pub fn kind_of_error(expected: &[Value], actual: &[Value], matched: &[bool]) -> Option<Cause> {
    if actual.len() != expected.len() {
        let cause = if actual.len() < expected.len() {
            Cause::StopsEarly
        } else {
            Cause::ExtraValues
        };
        let shared = actual.len().min(expected.len());
        let is_reworded =
            rows(expected).count() == rows(actual).count() && words(expected) != words(actual);
        return (shared > 0 && count(matched) == shared && !is_reworded).then_some(cause);
    }
    let sorted = |values: &[Value]| {
        let mut texts: Vec<_> = values
            .iter()
            .map(|value| value.token.text.to_owned())
            .collect();
        texts.sort_unstable();
        texts
    };
    if sorted(expected) == sorted(actual) {
        return Some(Cause::WrongOrder);
    }
    let wrong = expected
        .iter()
        .zip(actual)
        .zip(matched)
        .filter(|(_, same)| !**same);
    let wrong: Vec<_> = wrong
        .map(|((e, a), _)| Number::of(&e.token).zip(Number::of(&a.token)))
        .collect::<Option<_>>()?;
    let is_rounding = |&(right, number): &(Number, Number)| {
        let error = (right.value - number.value).abs();
        let is_cut = number.value.fract() == 0.0 && error < 1.0;
        right.decimals > 0
            && (is_cut || error < 1.5 * right.last_digit() || error < 1e-6 * right.value.abs())
    };
    let is_one_off = |&(right, number): &(Number, Number)| {
        right.decimals == 0 && (right.value - number.value).abs() == 1.0
    };
    let kinds = [
        (Cause::Rounding, wrong.iter().all(is_rounding)),
        (
            Cause::StuckAtZero,
            wrong.iter().all(|(_, number)| number.value == 0.0),
        ),
        (Cause::OffByOne, wrong.iter().all(is_one_off)),
    ];
    kinds
        .into_iter()
        .find(|(_, holds)| *holds && !wrong.is_empty())
        .map(|(cause, _)| cause)
}
