//! Rare things that two students have in common, and that no solution needs: a wrong output, a
//! misspelling, a comment. They are shown as evidence, and change no score.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::hash::of_all;
use super::model::{Author, Oddity, OddityKind, SourceText, WrongOutput};
use super::program::ComparedProgram;
use crate::c::lexer::{self, LexemeKind};

/// Shorter words are one slip away from too many others.
const SHORTEST_WORD: usize = 5;
const LONGEST_WORD: usize = 30;
const FEWEST_COMMENT_WORDS: usize = 4;
/// The most oddities of one kind that are given for a pair.
pub const MOST_OF_A_KIND: usize = 5;

/// The words and comments of some files.
#[derive(Default)]
struct Prose<'a> {
    words: Vec<&'a str>,
    comments: Vec<&'a str>,
}

impl<'a> Prose<'a> {
    fn of(files: impl IntoIterator<Item = &'a SourceText>) -> Self {
        let mut prose = Self::default();
        for token in files.into_iter().flat_map(|file| lexer::tokens(&file.text)) {
            if token.kind == LexemeKind::Comment
                && words(token.text).count() >= FEWEST_COMMENT_WORDS
            {
                prose
                    .comments
                    .push(token.text.trim_matches(['/', '*', ' ', '\t', '\n']));
            }
            if matches!(
                token.kind,
                LexemeKind::Comment | LexemeKind::Text | LexemeKind::Name
            ) {
                let lengths = SHORTEST_WORD..=LONGEST_WORD;
                prose
                    .words
                    .extend(words(token.text).filter(|word| lengths.contains(&word.len())));
            }
        }
        for list in [&mut prose.words, &mut prose.comments] {
            list.sort_unstable();
            list.dedup();
        }
        prose
    }

    fn all(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().chain(&self.comments).copied()
    }
}

/// Without the letter of an escape or a conversion, which would run into the word after it.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(['\\', '%']).enumerate();
    let pieces = pieces.map(|(at, piece)| piece.get(usize::from(at > 0)..).unwrap_or(piece));
    pieces
        .flat_map(|piece| piece.split(|c: char| !c.is_alphabetic()))
        .filter(|word| !word.is_empty())
}

/// How many students did each thing. Made once for the class, and read for each pair.
pub struct HabitCounts<'a> {
    /// By word or comment.
    writers: HashMap<&'a str, usize>,
    outputs: HashMap<&'a WrongOutput, usize>,
    /// The most used common word that each key of [`near_keys`] belongs to.
    spellings: HashMap<u64, &'a str>,
    /// A thing is rare if at most so many did it.
    rare: usize,
}

impl<'a> HabitCounts<'a> {
    pub fn new(
        authors: &'a [Author],
        programs: &[ComparedProgram<'a>],
        starter: &'a [SourceText],
    ) -> Self {
        let mut writers = HashMap::new();
        for owned in programs.chunk_by(|a, b| a.authors == b.authors) {
            for text in Prose::of(
                owned
                    .iter()
                    .flat_map(|program| program.files.iter().copied()),
            )
            .all()
            {
                *writers.entry(text).or_default() += owned[0].authors.len();
            }
        }
        writers.extend(Prose::of(starter).all().map(|text| (text, usize::MAX)));
        let mut outputs = HashMap::new();
        for output in authors.iter().flat_map(|author| &author.wrong_outputs) {
            *outputs.entry(output).or_default() += 1;
        }
        let rare = (authors.len() / 10).clamp(3, 8);
        let common = writers
            .iter()
            .filter(|(text, count)| **count > rare && text.len() <= LONGEST_WORD);
        let by_use: BTreeSet<_> = common.map(|(&word, &count)| (count, word)).collect();
        let spellings = by_use
            .into_iter()
            .flat_map(|(_, word)| near_keys(word).into_iter().map(move |key| (key, word)));
        Self {
            spellings: spellings.collect(),
            writers,
            outputs,
            rare,
        }
    }

    pub fn oddities(
        &self,
        authors: [&Author; 2],
        programs: [&ComparedProgram<'a>; 2],
    ) -> Vec<Oddity> {
        let [own, other] = programs.map(|program| Prose::of(program.files.iter().copied()));
        let spellings = self
            .rare_in_both(&own.words, &other.words)
            .filter_map(|(word, others)| {
                let usual = self.usual_spelling(word, others + 2)?.to_owned();
                Some(Oddity {
                    kind: OddityKind::Spelling { usual },
                    text: word.to_owned(),
                    others,
                })
            });
        let comments =
            self.rare_in_both(&own.comments, &other.comments)
                .map(|(comment, others)| Oddity {
                    kind: OddityKind::Comment,
                    text: comment.to_owned(),
                    others,
                });
        let mut oddities: Vec<_> = self.wrong_output(authors).into_iter().collect();
        oddities.extend(spellings.take(MOST_OF_A_KIND));
        oddities.extend(comments.take(MOST_OF_A_KIND));
        oddities
    }

    /// Each with the number of other students who wrote it. Both lists are sorted.
    fn rare_in_both(
        &self,
        own: &[&'a str],
        other: &[&'a str],
    ) -> impl Iterator<Item = (&'a str, usize)> {
        let both = own.iter().filter(|text| other.binary_search(text).is_ok());
        let counted = both.map(|&text| (text, self.writers[text]));
        counted
            .filter(|&(_, count)| count <= self.rare)
            .map(|(text, count)| (text, count.saturating_sub(2)))
    }

    /// The class is the dictionary, so this works in any language.
    fn usual_spelling(&self, word: &str, writers: usize) -> Option<&'a str> {
        let near = near_keys(word)
            .into_iter()
            .filter_map(|key| self.spellings.get(&key));
        near.copied()
            .find(|usual| self.writers[usual] >= 3 * writers && is_slip(word, usual))
    }

    /// The rarest wrong output that both printed, with the other cases on which they agree.
    fn wrong_output(&self, authors: [&Author; 2]) -> Option<Oddity> {
        let others: HashSet<_> = authors[1].wrong_outputs.iter().collect();
        let both = authors[0]
            .wrong_outputs
            .iter()
            .filter(|output| others.contains(output));
        let mut rare: Vec<_> = both
            .filter(|output| self.outputs[output] <= self.rare)
            .collect();
        rare.sort_by_key(|output| self.outputs[output]);
        let rarest = rare.first()?;
        Some(Oddity {
            kind: OddityKind::WrongOutput {
                cases: rare.iter().map(|output| output.case.clone()).collect(),
            },
            text: rarest.excerpt.clone(),
            others: self.outputs[rarest] - 2,
        })
    }
}

/// Two words that are one slip apart have one of these in common: the word, or it less one letter.
fn near_keys(word: &str) -> Vec<u64> {
    let letters: Vec<_> = word.chars().map(u64::from).collect();
    let shortened =
        (0..letters.len()).map(|at| of_all(&[&letters[..at], &letters[at + 1..]].concat()));
    shortened.chain([of_all(&letters)]).collect()
}

/// A change of case, or at either end of a word, is more often grammar or another word.
fn is_slip(word: &str, usual: &str) -> bool {
    let ends = |word: &str| [word.chars().next(), word.chars().next_back()];
    ends(word) == ends(usual)
        && !word.eq_ignore_ascii_case(usual)
        && strsim::osa_distance(word, usual) == 1
}
