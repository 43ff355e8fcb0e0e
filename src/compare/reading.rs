//! Which tokens of a program's output are its values.

use std::collections::HashSet;
use std::ops::Range;

use super::shape::Shape;
use super::tokens::{Text, TokenKey, TokenKind, TokenRole, key_of, mix};

/// What `printf` makes of a float that is no number.
const NOT_NUMBERS: [&str; 2] = ["nan", "inf"];

/// What is passed over in an output, besides the prompts. They are tried in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leniency {
    Whole,
    /// What the program prints whatever the input is.
    WithoutOwnText,
    /// That, and the input where it is repeated among the program's own words.
    WithoutEchoes,
    /// That, and lines that are not the lab's, such as those for debugging.
    WithoutAsides,
}

impl Leniency {
    pub const ALL: [Self; 4] = [
        Self::Whole,
        Self::WithoutOwnText,
        Self::WithoutEchoes,
        Self::WithoutAsides,
    ];
}

/// Reads one program's output, whose roles are from its own shape, against one expected output.
pub struct OutputReader<'a> {
    lab: &'a Shape,
    own: &'a Shape,
    actual: &'a Text<'a>,
    /// One output does not show what its program always prints.
    knows_own_text: bool,
    /// Whether one of the lab's answers may be part of that text, as the "a" of "a B grade" is.
    spares_answers: bool,
    /// The expected words and symbols that are values.
    values: HashSet<TokenKey>,
    /// Where the expected fixed text has what would else be a value, each with a neighbour.
    fixed_pairs: HashSet<TokenKey>,
    /// Saying nothing is the answer here, so whatever is said is a value.
    expects_silence: bool,
    /// Otherwise one of the lab's answers may be just a word of the program's label for a number.
    expects_answer: bool,
}

impl<'a> OutputReader<'a> {
    pub fn new(
        lab: &'a Shape,
        own: &'a Shape,
        expected: &Text,
        actual: &'a Text<'a>,
        spares_answers: bool,
    ) -> Self {
        let values = expected.all().filter(|&at| expected.tokens[at].is_value());
        let mut reader = Self {
            lab,
            own,
            actual,
            knows_own_text: own.cases > 1,
            spares_answers,
            values: values.clone().map(|at| expected.key(at)).collect(),
            fixed_pairs: HashSet::new(),
            expects_answer: values
                .clone()
                .any(|at| lab.vocabulary.answers.contains(&expected.key(at))),
            expects_silence: expected
                .tokens
                .iter()
                .all(|it| it.role == TokenRole::Prompt),
        };
        let fixed = expected.all().filter(|&at| !expected.tokens[at].is_value());
        let ambiguous = fixed.filter(|&at| reader.could_be_value(expected, at));
        reader.fixed_pairs = ambiguous.flat_map(|at| pairs(expected, at)).collect();
        if !reader.fixed_pairs.is_empty() {
            for pair in values.flat_map(|at| pairs(expected, at)) {
                reader.fixed_pairs.remove(&pair);
            }
        }
        reader
    }

    /// For each token, whether it is a value.
    pub fn values(&self, reading: Leniency) -> Vec<bool> {
        let text = self.actual;
        let mut values = Vec::with_capacity(text.tokens.len());
        for line in text.lines() {
            let words = line.clone().filter(|&at| text.is(at, TokenKind::Word));
            let has_foreign_word = words.clone().any(|at| self.is_foreign(at));
            // A line of its own words that only some inputs bring out is an answer of its own.
            let is_message = words.clone().all(|at| self.is_foreign(at))
                && !line.clone().any(|at| text.is(at, TokenKind::Number))
                && (words.clone().count() == 0
                    || words
                        .clone()
                        .any(|at| !self.own.constant_words.contains(&text.key(at))));
            let is_aside = reading == Leniency::WithoutAsides
                && !is_message
                && !words.clone().any(|at| self.is_answer(at))
                && (has_foreign_word
                    || (words.count() == 0 && !self.lab.vocabulary.has_bare_lines));
            let has_mark = line.clone().any(|at| text.is_mark(at));
            let last_number = self.last_computed_number(line.clone());
            values.extend(line.map(|at| {
                let is_answer = self.is_answer(at)
                    && (self.expects_answer || last_number.is_none_or(|number| number < at));
                match text.tokens[at].role {
                    TokenRole::Prompt => false,
                    _ if self.expects_silence => !text.is(at, TokenKind::Stray),
                    TokenRole::Computed if is_message && text.is(at, TokenKind::Word) => true,
                    _ if !self.looks_like_value(at) => false,
                    _ if reading == Leniency::Whole => true,
                    TokenRole::Fixed if self.knows_own_text && self.spares_answers => false,
                    _ if is_answer => true,
                    TokenRole::Fixed if self.knows_own_text => false,
                    TokenRole::Given if self.stands_alone_under_label(at) => !is_aside,
                    TokenRole::Echo | TokenRole::Given if reading == Leniency::WithoutEchoes => {
                        !(has_foreign_word || has_mark) || !text.tokens[at].is_word_or_number()
                    }
                    _ => !is_aside,
                }
            }));
        }
        values
    }

    /// Whether the program has words of its own, outside its prompts.
    pub fn has_foreign_words(&self) -> bool {
        let text = self.actual;
        let mut words = text.all().filter(|&at| text.is(at, TokenKind::Word));
        words.any(|at| text.tokens[at].role != TokenRole::Prompt && self.is_foreign(at))
    }

    fn last_computed_number(&self, mut line: Range<usize>) -> Option<usize> {
        line.rfind(|&at| {
            self.actual.is(at, TokenKind::Number)
                && self.actual.tokens[at].role == TokenRole::Computed
        })
    }

    /// Between two of the lab's labels, even a number that never changes is an answer.
    fn stands_alone_under_label(&self, at: usize) -> bool {
        let text = self.actual;
        let is_label =
            |at| text.is(at, TokenKind::Word) && self.lab.vocabulary.text.contains(&text.key(at));
        at >= 2
            && text.is_mark(at - 1)
            && is_label(at - 2)
            && is_label(at + 1)
            && !text.starts_line(at + 1)
    }

    fn is_answer(&self, at: usize) -> bool {
        self.actual.is(at, TokenKind::Word)
            && self.lab.vocabulary.answer(self.actual.at(at)).is_some()
    }

    fn is_foreign(&self, at: usize) -> bool {
        let key = self.actual.key(at);
        let is_own = !self.lab.vocabulary.makes_words || !self.actual.tokens[at].is_value();
        is_own
            && !self.lab.vocabulary.text.contains(&key)
            && !self.values.contains(&key)
            && !self.is_answer(at)
            && !NOT_NUMBERS.contains(&self.actual.at(at))
    }

    fn looks_like_value(&self, at: usize) -> bool {
        let is_fixed = |pair| self.fixed_pairs.contains(pair);
        self.could_be_value(self.actual, at)
            && (self.fixed_pairs.is_empty() || !pairs(self.actual, at).iter().any(is_fixed))
    }

    fn could_be_value(&self, text: &Text, at: usize) -> bool {
        let vocabulary = &self.lab.vocabulary;
        match text.tokens[at].kind {
            TokenKind::Number => true,
            TokenKind::Stray => false,
            _ if self.values.contains(&text.key(at)) => true,
            TokenKind::Word if vocabulary.makes_words => !vocabulary.text.contains(&text.key(at)),
            TokenKind::Word => {
                let word = text.at(at);
                vocabulary.answer(word).is_some()
                    || NOT_NUMBERS.contains(&word)
                    || (!vocabulary.text.contains(&text.key(at)) && vocabulary.holds_answer(word))
            }
            TokenKind::Symbol if text.is_punctuation(at) => vocabulary.has_punctuation,
            TokenKind::Symbol => vocabulary.has_symbols || vocabulary.has_punctuation,
        }
    }
}

/// A token with its neighbour on the left, and with that on the right.
fn pairs(text: &Text, at: usize) -> [TokenKey; 2] {
    let own = key_of(text.at(at));
    let edge = key_of("\n");
    let left = if text.starts_line(at) {
        edge
    } else {
        text.key(at - 1)
    };
    let right = if text.starts_line(at + 1) {
        edge
    } else {
        text.key(at + 1)
    };
    [mix(mix(1, left), own), mix(mix(2, own), right)]
}
