//! Takes out of a pair's sources what would tell a reader who they are.

use std::collections::HashSet;

use crate::model::{Author, Listing};
use crate::syntax::lexer::{self, Kind};

const HIDDEN_NAME: &str = "█████";
const HIDDEN_COMMENT: &str = "/* comment hidden */";
/// A number of so many digits in a comment or a string may be a student's.
const SHORTEST_NUMBER: usize = 5;

/// Made for one pair, and applied to all that its page quotes.
pub struct Mask<'a> {
    /// In lower case.
    names: &'a HashSet<String>,
    shared_comments: HashSet<&'a str>,
}

/// The words in everybody's ids and names, since a copy may still bear the name of a third.
pub fn name_words(authors: &[Author]) -> HashSet<String> {
    let names = authors
        .iter()
        .flat_map(|author| [&author.id, &author.name].into_iter().chain(&author.team));
    let words = names.flat_map(|name| name.split(|c: char| !c.is_alphanumeric()));
    words
        .filter(|word| word.chars().count() > 1 && word.contains(char::is_alphabetic))
        .map(str::to_lowercase)
        .collect()
}

impl<'a> Mask<'a> {
    pub fn new(names: &'a HashSet<String>, sides: &[Vec<&'a Listing>; 2]) -> Self {
        let [own, other] = sides.each_ref().map(|files| {
            let tokens = files.iter().flat_map(|file| lexer::tokens(&file.text));
            tokens
                .filter(|token| token.kind == Kind::Comment)
                .map(|token| token.text)
                .collect::<HashSet<_>>()
        });
        Self {
            names,
            shared_comments: &own & &other,
        }
    }

    /// With the same number of lines. A comment that only one has is no evidence, and may name
    /// its writer in any way, so all of it goes.
    pub fn source(&self, source: &str) -> String {
        let mut masked = String::new();
        let mut end = 0;
        for token in lexer::tokens(source) {
            masked += &source[end..token.start];
            end = token.start + token.text.len();
            match token.kind {
                Kind::Comment if !self.shared_comments.contains(token.text) => {
                    masked += HIDDEN_COMMENT;
                    masked.extend(token.text.matches('\n'));
                }
                Kind::Comment | Kind::Text | Kind::Directive | Kind::Name => {
                    masked += &self.prose(token.text)
                }
                _ => masked += token.text,
            }
        }
        masked + &source[end..]
    }

    pub fn prose(&self, text: &str) -> String {
        let mut masked = String::new();
        for chunk in text.split_inclusive(char::is_whitespace) {
            if chunk.contains('@') && chunk.contains('.') {
                masked += HIDDEN_NAME;
                masked += &chunk[chunk.trim_end().len()..];
                continue;
            }
            for piece in chunk.split_inclusive(|c: char| !c.is_alphanumeric()) {
                let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
                masked += if self.is_name(word) {
                    HIDDEN_NAME
                } else {
                    word
                };
                masked += &piece[word.len()..];
            }
        }
        masked
    }

    fn is_name(&self, word: &str) -> bool {
        // In `"\nAnn"`, the letter of the escape runs into the name.
        let spellings = [
            word,
            word.strip_prefix(['n', 't'])
                .filter(|rest| rest.starts_with(char::is_uppercase))
                .unwrap_or(word),
        ];
        word.bytes().filter(u8::is_ascii_digit).count() >= SHORTEST_NUMBER
            || spellings
                .iter()
                .any(|word| self.names.contains(&word.to_lowercase()))
    }
}
