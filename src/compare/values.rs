//! An output's values, each with the label that it stands under.

use std::collections::HashMap;

use itertools::Itertools;

use super::shape::Shape;
use super::tokens::{Text, Token, TokenKey, TokenKind, TokenRole};
use super::words::{is_akin, is_filler, is_negation};

/// A set of the lab's label words, a bit for each.
type Words = u64;
/// Stands for any word that is not the lab's.
const FOREIGN: Words = 1 << 63;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ValueLabel {
    before: Words,
    after: Words,
    is_negated: bool,
}

impl ValueLabel {
    /// The lab's words in it.
    pub fn words(self) -> Words {
        (self.before | self.after) & !FOREIGN
    }

    /// Whether `printed` has words of its own in place of some of these.
    pub fn is_renamed_as(self, printed: Self) -> bool {
        self.words() & !printed.words() != 0 && (printed.before | printed.after) & FOREIGN != 0
    }

    /// Whether `printed` says that its value is something else than this label does.
    pub fn contradicts(self, printed: Self, labels: &[Words]) -> bool {
        let is_swapped = |right: Words, printed: Words| {
            let is_whole = |&label: &Words| label & !printed == 0 && label & !right != 0;
            right & !printed != 0
                && printed & !right & !FOREIGN != 0
                && (printed & FOREIGN == 0 || labels.iter().any(is_whole))
        };
        let sides = [self.before, self.after, printed.before, printed.after];
        self.is_negated != printed.is_negated
            || match sides.contains(&0) {
                true => is_swapped(self.words(), printed.before | printed.after),
                false => {
                    is_swapped(self.before, printed.before) || is_swapped(self.after, printed.after)
                }
            }
    }
}

/// Within a sentence, the words between two values may belong to either.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LabelSide {
    Both,
    Before,
    After,
}

/// The words of a lab's labels, in small letters. Further ones than it has bits for are passed
/// over.
pub struct LabelWords {
    words: Vec<String>,
    /// The words of each label.
    pub labels: Vec<Words>,
}

impl LabelWords {
    pub fn learn<'t>(texts: impl Iterator<Item = Text<'t>>) -> Self {
        let mut all = Self {
            words: Vec::new(),
            labels: Vec::new(),
        };
        for text in texts {
            for at in text
                .all()
                .filter(|&at| text.tokens[at].role == TokenRole::Fixed)
            {
                let word = text.at(at).to_lowercase();
                if names(&text, at) && all.words.len() < 63 && !all.words.contains(&word) {
                    all.words.push(word);
                }
            }
            let values = Values::of_expected(&text, &all);
            all.labels.extend(values.labels.iter().map(|it| it.words()));
        }
        all.labels.sort_unstable();
        all.labels.dedup();
        all
    }

    fn only_label_with(&self, word: &str) -> Option<Words> {
        let word = self.find(word);
        self.labels
            .iter()
            .copied()
            .filter(|label| label & word != 0)
            .exactly_one()
            .ok()
    }

    fn find(&self, word: &str) -> Words {
        let word = word.to_lowercase();
        let exact = self.words.iter().position(|known| *known == word);
        let akin = || self.words.iter().position(|known| is_akin(&word, known));
        exact.or_else(akin).map_or(FOREIGN, |bit| 1 << bit)
    }
}

/// Whether a token says what a value is. An "a" does if no word follows it, as in "a = 5".
fn names(text: &Text, at: usize) -> bool {
    let word = text.at(at);
    let is_variable = word.len() == 1 && !text.is(at + 1, TokenKind::Word);
    text.is(at, TokenKind::Word) && !is_negation(word) && (!is_filler(word) || is_variable)
}

#[derive(Debug, Clone, Copy)]
pub struct LabelledValue {
    token: u32,
    label: u32,
}

impl LabelledValue {
    pub fn at(self) -> usize {
        self.token as usize
    }
}

pub struct Values<'t> {
    pub text: &'t Text<'t>,
    pub list: Vec<LabelledValue>,
    labels: Vec<ValueLabel>,
}

impl<'t> Values<'t> {
    pub fn of_expected(text: &'t Text<'t>, words: &LabelWords) -> Self {
        Self::read(text, words, |at| text.tokens[at].is_value(), false)
    }

    /// As a program's, which may list its labels first, as the heading of a table does. If it
    /// `leans_forward`, words between two values name the second, as in "7 remainder 2".
    pub fn of_actual(
        text: &'t Text<'t>,
        words: &LabelWords,
        is_value: &[bool],
        leans_forward: bool,
    ) -> Self {
        let mut values = Self::read(text, words, |at| is_value[at], leans_forward);
        let mut end = 0;
        for group in values.list.chunk_by_mut(|a, b| a.label == b.label) {
            let (first, start) = (
                group[0].at(),
                std::mem::replace(&mut end, group[group.len() - 1].at() + 1),
            );
            let is_named =
                |&at: &usize| names(text, at) && text.tokens[at].role != TokenRole::Prompt;
            let before = (start..first)
                .rev()
                .take_while(|&at| group.len() > 1 && !text.is(at, TokenKind::Number));
            let mut before = before.filter(is_named).peekable();
            let line = before
                .peek()
                .map(|&at| text.tokens[at].line)
                .filter(|line| line + 1 >= text.tokens[first].line);
            let heading = before
                .take_while(|&at| Some(text.tokens[at].line) == line)
                .sorted();
            let listed = heading
                .filter_map(|at| words.only_label_with(text.at(at)))
                .dedup()
                .collect_vec();
            if listed.len() == group.len() && listed.iter().all_unique() {
                for (value, before) in group.iter_mut().zip(listed) {
                    value.label = values.labels.len() as u32;
                    values.labels.push(ValueLabel {
                        before,
                        ..ValueLabel::default()
                    });
                }
            }
        }
        values
    }

    /// Values side by side share a label. It is the words before them if their line starts with
    /// words, and those after them if it ends with words; or else a heading on the line above.
    fn read(
        text: &'t Text<'t>,
        words: &LabelWords,
        is_value: impl Fn(usize) -> bool,
        leans_forward: bool,
    ) -> Self {
        let mut list = Vec::new();
        let mut labels = Vec::<ValueLabel>::new();
        let mut found = HashMap::<TokenKey, Words>::new();
        let mut heading = 0;
        for line in text.lines() {
            let first = labels.len();
            let mut next = ValueLabel::default();
            for at in line {
                if is_value(at) {
                    if labels.len() == first || next != ValueLabel::default() {
                        end_label(&mut labels[first..], next);
                        labels.push(std::mem::take(&mut next));
                    }
                    list.push(LabelledValue {
                        token: at as u32,
                        label: labels.len() as u32 - 1,
                    });
                } else if text.is(at, TokenKind::Word) && text.tokens[at].role != TokenRole::Prompt
                {
                    next.is_negated |= is_negation(text.at(at));
                    if names(text, at) {
                        let word = found.entry(text.key(at));
                        next.before |= *word.or_insert_with(|| words.find(text.at(at)));
                    }
                }
            }
            let on_line = &mut labels[first..];
            end_label(on_line, next);
            let leads = on_line.first().is_some_and(|label| label.before != 0)
                || leans_forward && next.before == 0;
            for label in on_line.iter_mut() {
                label.before *= Words::from(leads);
                label.after *= Words::from(next.before != 0 || !leads);
            }
            match on_line {
                [only] if only.before | only.after == 0 => only.before = heading,
                _ => {}
            }
            heading = if on_line.is_empty() { next.before } else { 0 };
        }
        Self { text, list, labels }
    }

    pub fn label(&self, value: LabelledValue) -> ValueLabel {
        self.labels[value.label as usize]
    }

    pub fn token(&self, value: LabelledValue) -> &'t Token {
        &self.text.tokens[value.at()]
    }

    pub fn written(&self, value: LabelledValue) -> &'t str {
        self.text.at(value.at())
    }

    /// The places in the list of each line's values.
    pub fn rows(&self) -> Vec<std::ops::Range<usize>> {
        let rows = self
            .list
            .chunk_by(|&a, &b| self.token(a).line == self.token(b).line);
        let ranges = rows.scan(0, |end, row| {
            *end += row.len();
            Some(*end - row.len()..*end)
        });
        ranges.collect()
    }

    /// How many lines below the value before it one stands. The first is at the top.
    pub fn descent(&self, place: usize) -> u32 {
        let line = |place: usize| self.token(self.list[place]).line;
        place
            .checked_sub(1)
            .map_or(1, |last| line(place).saturating_sub(line(last)))
    }

    /// Label by label, if every value has one and the lab's lines always come in one order.
    pub fn sorted_by_label(
        &self,
        shape: &Shape,
        words: &LabelWords,
        side: LabelSide,
    ) -> Option<Self> {
        if shape.layout.order {
            return None;
        }
        let mut values = Self {
            text: self.text,
            list: self.list.clone(),
            labels: self.labels.clone(),
        };
        if side != LabelSide::Both {
            values.labels = self
                .list
                .iter()
                .map(|&it| self.nearest_word(it, words, side))
                .collect();
            values
                .list
                .iter_mut()
                .zip(0..)
                .for_each(|(value, place)| value.label = place);
        }
        let labels = &values.labels;
        values
            .list
            .sort_by_key(|value| labels[value.label as usize].words());
        let is_told_apart = side == LabelSide::Both || labels.iter().all_unique();
        (is_told_apart && labels.iter().all(|label| label.words() != 0)).then_some(values)
    }

    /// After a mark, as in "min: 3 max: 9", a value is not named by the word that follows it.
    fn nearest_word(
        &self,
        value: LabelledValue,
        words: &LabelWords,
        side: LabelSide,
    ) -> ValueLabel {
        let (text, at) = (self.text, value.at());
        let is_text = |&other: &usize| {
            let token = text.tokens[other];
            token.line == text.tokens[at].line
                && token.kind != TokenKind::Number
                && !token.is_value()
        };
        let word = match side {
            LabelSide::After if at > 0 && text.is_mark(at - 1) => None,
            LabelSide::After => (at + 1..text.tokens.len())
                .take_while(is_text)
                .find(|&it| names(text, it)),
            _ => (0..at)
                .rev()
                .take_while(is_text)
                .find(|&it| names(text, it)),
        };
        ValueLabel {
            before: word.map_or(0, |it| words.find(text.at(it))),
            after: 0,
            ..self.label(value)
        }
    }
}

/// Gives the last label of a line the words that follow its values.
fn end_label(on_line: &mut [ValueLabel], following: ValueLabel) {
    if let Some(last) = on_line.last_mut() {
        last.after = following.before;
        last.is_negated |= following.is_negated;
    }
}
