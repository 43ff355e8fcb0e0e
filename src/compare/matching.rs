//! Which of the expected values a program got right.

use std::ops::Range;

use super::number::Number;
use super::shape::{Shape, TokenSample};
use super::tokens::{Text, TokenKind, key_of};
use super::values::{LabelWords, Values};
use crate::rubric::{CompareRules, Ignore};

/// Beside a word, these change it: "A-", "-inf", "C#".
const SIGNS: &[u8] = b"+-#*/\\^&@_~`$";

/// What a program has in place of one expected value.
#[derive(Debug, Clone, Copy, Default)]
pub struct ValueMatch {
    printed: Option<u32>,
    pub is_right: bool,
}

impl ValueMatch {
    /// The place among the program's values.
    pub fn printed(self) -> Option<usize> {
        self.printed.map(|place| place as usize)
    }
}

pub struct Matcher<'a> {
    pub shape: &'a Shape,
    /// The program's.
    pub own: &'a Shape,
    pub words: &'a LabelWords,
    pub rules: &'a CompareRules,
    pub example: &'a TokenSample<'a>,
    pub expected: &'a Values<'a>,
    pub actual: &'a Values<'a>,
    /// Whether a number with very few digits may be a rounding of the right one.
    pub trusts_rounding: bool,
}

impl Matcher<'_> {
    /// One for each expected value: line by line if the lines pair up, or else in order.
    pub fn matches(&self) -> Vec<ValueMatch> {
        let (right, printed) = (self.expected.rows(), self.actual.rows());
        let all = (0..self.expected.list.len(), 0..self.actual.list.len());
        let rows_count = self.rows_count();
        if right.len() == printed.len() && (rows_count || all.0 != all.1) {
            let rows = right.into_iter().zip(printed);
            return rows
                .flat_map(|(e, a)| self.around_one_gap(e, a, rows_count))
                .collect();
        }
        self.around_one_gap(all.0, all.1, rows_count)
    }

    /// In any lab, a line break that has moved within a list makes other rows of it.
    fn rows_count(&self) -> bool {
        let bare = (self.expected.list.iter().zip(&self.actual.list).enumerate())
            .filter(|(_, (e, _))| self.expected.label(**e).words() == 0);
        let mut breaks =
            bare.map(|(at, _)| [self.expected.descent(at) > 0, self.actual.descent(at) > 0]);
        let has_moved = self.expected.list.len() == self.actual.list.len()
            && breaks.clone().any(|pair| pair == [true, false])
            && breaks.any(|pair| pair == [false, true]);
        (self.shape.layout.rows || has_moved) && !self.rules.ignores(Ignore::LineBreaks)
    }

    /// Aligns from both ends, so that one missing or extra run does not shift the rest. A freer
    /// alignment would pay for values that are right by luck.
    fn around_one_gap(
        &self,
        expected: Range<usize>,
        actual: Range<usize>,
        rows: bool,
    ) -> Vec<ValueMatch> {
        let shared = expected.len().min(actual.len());
        let pair = |right: usize, printed: usize| ValueMatch {
            printed: Some(printed as u32),
            is_right: self.is_right(right, printed, rows),
        };
        let mut front: Vec<_> = expected
            .clone()
            .zip(actual.clone())
            .map(|(e, a)| pair(e, a))
            .collect();
        if expected.len() == actual.len() {
            return front;
        }
        let back = (expected.end - shared..expected.end).zip(actual.end - shared..);
        let back: Vec<_> = back.map(|(e, a)| pair(e, a)).collect();
        let mut lead = 0;
        let mut best = (0, 0);
        for split in 1..=shared {
            lead += i64::from(front[split - 1].is_right) - i64::from(back[split - 1].is_right);
            best = best.max((lead, split));
        }
        front.truncate(best.1);
        front.resize(best.1 + expected.len() - shared, ValueMatch::default());
        front.extend(&back[best.1..]);
        front
    }

    fn is_right(&self, right: usize, printed: usize, rows_count: bool) -> bool {
        let label = self.expected.label(self.expected.list[right]);
        let printed_label = self.actual.label(self.actual.list[printed]);
        self.is_same(right, printed)
            && !label.contradicts(printed_label, &self.words.labels)
            && (!rows_count || label.words() != 0 || self.is_in_place(right, printed))
    }

    fn is_in_place(&self, right: usize, printed: usize) -> bool {
        let descents = [self.expected.descent(right), self.actual.descent(printed)];
        if !self.shape.layout.spaces || self.rules.ignores(Ignore::Spacing) {
            return (descents[0] > 0) == (descents[1] > 0);
        }
        let space = |values: &Values, place: usize| values.token(values.list[place]).space;
        let most = if self.rules.ignores(Ignore::BlankLines) {
            1
        } else {
            u32::MAX
        };
        descents[0].min(most) == descents[1].min(most)
            && space(self.expected, right) == space(self.actual, printed)
    }

    /// Whether two values are one, wherever they stand and however they are written.
    pub fn is_same(&self, right: usize, printed: usize) -> bool {
        let (right, printed) = (
            self.expected.list[right].at(),
            self.actual.list[printed].at(),
        );
        let (expected, actual) = (self.expected.text, self.actual.text);
        if expected.is(right, TokenKind::Word) && signs(expected, right) != signs(actual, printed) {
            return false;
        }
        if expected.is(right, TokenKind::Number) && is_turned((expected, right), (actual, printed))
        {
            return false;
        }
        let (word, printed_word) = (expected.at(right), actual.at(printed));
        if word == printed_word {
            return true;
        }
        if let Some((right, printed)) = expected.number(right).zip(actual.number(printed)) {
            return self.is_same_number(right, printed);
        }
        let vocabulary = &self.shape.vocabulary;
        let is_made = vocabulary.makes_words
            || (self.example.is_in_input(right) && vocabulary.answer(word).is_none());
        match is_made {
            true => self.rules.ignores(Ignore::Case) && key_of(word) == key_of(printed_word),
            false => {
                key_of(word)
                    == vocabulary
                        .answer(printed_word)
                        .unwrap_or(key_of(printed_word))
            }
        }
    }

    fn is_same_number(&self, right: Number, printed: Number) -> bool {
        if let Some(tolerance) = self.rules.tolerance {
            return right.tolerates(printed, tolerance);
        }
        if right.equals(printed) {
            let is_padded = right.has_leading_zero() || printed.has_leading_zero();
            let is_own_digit = printed.has_leading_zero() && self.own.slots.zeros_count;
            return !(is_own_digit || (is_padded && self.shape.slots.zeros_count));
        }
        let is_coarse = printed.decimals < right.decimals && printed.is_coarse();
        right.decimals != 0 && right.rounds_like(printed) && (self.trusts_rounding || !is_coarse)
    }
}

/// Whether a minus near one of two numbers makes it another: "x - 5" for "x + 5", ": - 5", or "5-".
/// The dash of "Total - 5" does not.
fn is_turned(expected: (&Text, usize), actual: (&Text, usize)) -> bool {
    let [right, printed] = [expected, actual].map(|(text, at)| {
        let before = if text.starts_line(at) {
            ""
        } else {
            text.at(at - 1)
        };
        let is_apart = before == "-" && !text.starts_line(at - 1) && text.is_mark(at - 2);
        (before, is_apart || signs(text, at)[1] == Some(b'-'))
    });
    right.1 != printed.1 || matches!((right.0, printed.0), ("+", "-") | ("-", "+"))
}

/// The signs that touch a word on either side, and join it to nothing else.
fn signs(text: &Text, at: usize) -> [Option<u8>; 2] {
    let word = text.tokens[at].range();
    let sign = |place: usize, beyond: usize| {
        let joins = text
            .bytes
            .get(beyond)
            .is_some_and(u8::is_ascii_alphanumeric);
        text.bytes
            .get(place)
            .copied()
            .filter(|sign| SIGNS.contains(sign) && !joins)
    };
    [
        sign(word.start.wrapping_sub(1), word.start.wrapping_sub(2)),
        sign(word.end, word.end + 1),
    ]
}
