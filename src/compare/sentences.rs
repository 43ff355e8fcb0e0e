//! Answers that hang on one word, as "7 is prime" and "8 is not prime" do.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::template::{Context, ends_prompt, lines};
use super::tokens::{Kind, Token};

const MOST_WORDS: usize = 12;
const MOST_PLAIN: usize = 50;
/// Shorter words, such as "a" and "is", can come and go without changing the answer.
const LEAST_TELLING: usize = 3;
/// With the end of "isn't".
const NEGATIONS: [&str; 7] = ["not", "no", "non", "never", "neither", "isnt", "t"];

#[derive(Default)]
pub struct Sentences {
    /// Words that a sentence is also seen without.
    pub optional: HashSet<String>,
    /// Sentences without such a word, where the input decides whether they have it, and that word.
    plain: BTreeMap<Vec<String>, String>,
}

/// The part of a line that can be an answer: what follows its last prompt or label.
pub fn statement<'t, 'a>(line: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let rest = line.rsplit(ends_prompt).next().unwrap_or(line);
    if rest.is_empty() || rest.iter().any(|token| token.kind == Kind::Word) {
        rest
    } else {
        line
    }
}

impl Sentences {
    pub fn learn(outputs: &[Vec<Token>], contexts: &[Context]) -> Self {
        let wordings = |(output, context): (&Vec<Token>, &Context)| -> Vec<Vec<String>> {
            let wording = |line| -> Vec<String> {
                let words = statement(line)
                    .iter()
                    .filter(|token| token.kind == Kind::Word);
                let words = words.map(|token| token.text.to_lowercase());
                words
                    .filter(|word| !context.input_words.contains(word))
                    .collect()
            };
            lines(output)
                .map(wording)
                .filter(|words| (1..=MOST_WORDS).contains(&words.len()))
                .collect()
        };
        let cases: Vec<_> = outputs.iter().zip(contexts).map(wordings).collect();
        let seen: BTreeSet<_> = cases.iter().flatten().collect();
        let mut sentences = Self::default();
        for (&marked, at) in seen
            .iter()
            .flat_map(|words| (0..words.len()).map(move |at| (words, at)))
        {
            let plain = [&marked[..at], &marked[at + 1..]].concat();
            if seen.contains(&plain) {
                sentences.optional.insert(marked[at].clone());
                if sentences.plain.len() < MOST_PLAIN
                    && take_each_others_place(&cases, [marked, &plain])
                {
                    sentences.plain.insert(plain, marked[at].clone());
                }
            }
        }
        sentences
    }

    /// Keeps the plain sentences that are all fixed text. In the others, the words are values already.
    pub fn keep_fixed(&mut self, labels: &HashSet<String>) {
        self.plain
            .retain(|words, _| words.iter().all(|word| labels.contains(word)));
    }

    pub fn has_plain(&self) -> bool {
        !self.plain.is_empty()
    }

    /// Whether it is the word that some plain sentence lacks.
    pub fn turns_on(&self, word: &str) -> bool {
        self.plain.values().any(|lacked| lacked == word)
    }

    /// Whether `words` amount to a plain sentence. They may add to it or drop from it, but
    /// not both, which could turn "prime" into "composite".
    pub fn is_plain(&self, words: &[String]) -> bool {
        if words
            .iter()
            .any(|word| self.optional.contains(word) || NEGATIONS.contains(&word.as_str()))
        {
            return false;
        }
        let is_telling = |word: &&String| word.chars().count() >= LEAST_TELLING;
        self.plain.keys().any(|plain| {
            let joined: Vec<_> = plain.windows(2).map(<[String]>::concat).collect();
            let is_said = |word: &String| {
                words.iter().any(|said| {
                    said == word || joined.contains(said) && said.contains(word.as_str())
                })
            };
            let adds = words
                .iter()
                .filter(is_telling)
                .any(|word| !plain.contains(word) && !joined.contains(word));
            let (kept, dropped): (Vec<_>, Vec<_>) = plain
                .iter()
                .filter(is_telling)
                .partition(|word| is_said(word));
            !kept.is_empty() && (!adds || dropped.is_empty())
        })
    }
}

/// Whether one case has one of the sentences where another has the other. "Sum" and "Sum squared"
/// come in the same order in every case, and are only labels.
fn take_each_others_place(cases: &[Vec<Vec<String>>], pair: [&Vec<String>; 2]) -> bool {
    let orders: Vec<Vec<_>> = cases
        .iter()
        .map(|case| case.iter().filter(|words| pair.contains(words)).collect())
        .collect();
    let longest = orders.iter().max_by_key(|order| order.len());
    longest.is_some_and(|longest| orders.iter().any(|order| !longest.starts_with(order)))
}
