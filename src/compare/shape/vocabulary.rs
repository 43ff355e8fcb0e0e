//! The words and symbols that a lab prints, by their use.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::sample::TokenSample;
use crate::compare::tokens::{TokenKey, TokenKind, TokenRole, key_of};
use crate::compare::words::{LONGEST_WORD, is_misspelling};

/// The most answers that a misspelling is looked up in.
const MOST_ANSWERS: usize = 300;

#[derive(Default)]
pub struct Vocabulary {
    /// Words and symbols of the fixed text and the prompts.
    pub text: HashSet<TokenKey>,
    /// The words that stand as values and do not come from the input, such as "yes" and "no".
    pub answers: HashSet<TokenKey>,
    /// Those that a near miss may be meant for, in small letters.
    spellings: Vec<String>,
    /// Its answers are made from the input's text, so any word may be one, and every letter counts.
    pub makes_words: bool,
    pub has_symbols: bool,
    pub has_punctuation: bool,
    /// Some lines hold values and no fixed word.
    pub has_bare_lines: bool,
}

impl Vocabulary {
    /// From examples whose tokens have their roles.
    pub fn learn(examples: &[TokenSample]) -> Self {
        let mut vocabulary = Self::default();
        let mut cases_with = BTreeMap::<String, BTreeSet<usize>>::new();
        for (case, example) in examples.iter().enumerate() {
            let text = &example.text;
            let computes = text.tokens.iter().any(|it| it.role == TokenRole::Computed);
            for (at, token) in text.tokens.iter().enumerate() {
                match token.kind {
                    TokenKind::Number | TokenKind::Stray => {}
                    _ if !token.is_value() => drop(vocabulary.text.insert(text.key(at))),
                    TokenKind::Symbol if text.is_punctuation(at) => {
                        vocabulary.has_punctuation = true
                    }
                    TokenKind::Symbol => vocabulary.has_symbols = true,
                    TokenKind::Word if token.role == TokenRole::Echo && computes => {}
                    TokenKind::Word => {
                        let cases = cases_with.entry(text.at(at).to_lowercase());
                        cases.or_default().insert(case);
                    }
                }
            }
            vocabulary.has_bare_lines |= text.lines().any(|line| {
                let tokens = &text.tokens[line];
                tokens
                    .iter()
                    .all(|it| it.is_value() || it.kind != TokenKind::Word)
                    && tokens.iter().any(|token| token.is_value())
            });
        }
        let speaking: HashSet<_> = cases_with.values().flatten().copied().collect();
        cases_with.retain(|word, cases| {
            let key = key_of(word);
            cases
                .iter()
                .any(|&it| !examples[it].input_keys.contains(&key))
        });
        let recurring = cases_with.values().filter(|cases| cases.len() > 1);
        let rarely_recur = 2 * recurring.flatten().collect::<HashSet<_>>().len() < speaking.len();
        let is_text = examples.iter().any(|example| example.input_has_words)
            || cases_with.keys().all(|word| word.len() == 1);
        vocabulary.makes_words = rarely_recur && is_text;
        if !vocabulary.makes_words {
            vocabulary.answers = cases_with.keys().map(|word| key_of(word)).collect();
            cases_with.retain(|_, cases| cases.len() > 1 || !rarely_recur);
            vocabulary.spellings = cases_with.into_keys().take(MOST_ANSWERS).collect();
        }
        vocabulary
    }

    /// Whether it is two of the lab's words run together, one of them an answer.
    pub fn holds_answer(&self, word: &str) -> bool {
        let cuts = (1..word.len().min(LONGEST_WORD)).filter(|_| word.len() < LONGEST_WORD);
        cuts.filter_map(|cut| word.split_at_checked(cut))
            .any(|(first, second)| {
                let keys = [key_of(first), key_of(second)];
                keys.iter().any(|key| self.answers.contains(key))
                    && keys
                        .iter()
                        .all(|key| self.answers.contains(key) || self.text.contains(key))
            })
    }

    /// The answer that a word is, or is a misspelling of.
    pub fn answer(&self, word: &str) -> Option<TokenKey> {
        let key = key_of(word);
        if self.answers.contains(&key) {
            return Some(key);
        }
        if self.spellings.is_empty() || self.text.contains(&key) {
            return None;
        }
        let word = word.to_lowercase();
        let mut near = self.spellings.iter().filter(|it| is_misspelling(&word, it));
        near.next()
            .filter(|_| near.next().is_none())
            .map(|it| key_of(it))
    }
}
