//! Takes out of a pair's sources what would tell a reader who they are.

use std::collections::HashSet;

use super::model::{Author, SourceText};
use crate::c::lexer::{self, LexemeKind};

const HIDDEN_NAME: &str = "█████";
const HIDDEN_COMMENT: &str = "/* comment hidden */";
/// A word with so many digits may be a student's number.
const SHORTEST_NUMBER: usize = 5;

/// The words of some students' ids, names and teams, in lower case.
pub struct NameWords(HashSet<String>);

impl NameWords {
    pub fn of<'a>(authors: impl IntoIterator<Item = &'a Author>) -> Self {
        let mut words = HashSet::new();
        for author in authors {
            for name in [&author.id, &author.name].into_iter().chain(&author.team) {
                words.extend(name.split(is_separator).map(str::to_lowercase));
            }
        }
        words.retain(|word| word.chars().count() > 1 && word.contains(char::is_alphabetic));
        Self(words)
    }

    /// Hides these words, long numbers and email addresses.
    pub fn hide_in(&self, text: &str) -> String {
        let mut masked = String::new();
        for chunk in text.split_inclusive(char::is_whitespace) {
            if chunk.contains('@') && chunk.contains('.') {
                masked += HIDDEN_NAME;
                masked += &chunk[chunk.trim_end().len()..];
                continue;
            }
            for piece in chunk.split_inclusive(is_separator) {
                // In `"\nAnn"`, the letter of the escape would run into the name.
                let is_escape = masked.ends_with('\\') && piece.starts_with(['n', 't']);
                let (escape, piece) = piece.split_at(usize::from(is_escape));
                let word = piece.trim_end_matches(is_separator);
                let shown = if self.tells(word) { HIDDEN_NAME } else { word };
                masked.extend([escape, shown, &piece[word.len()..]]);
            }
        }
        masked
    }

    fn tells(&self, word: &str) -> bool {
        word.bytes().filter(u8::is_ascii_digit).count() >= SHORTEST_NUMBER
            || self.0.contains(&word.to_lowercase())
    }
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric()
}

/// Made for one pair, and applied to all that its page quotes.
pub struct Mask<'a> {
    /// For comments, since a copy may still bear the name of a third student.
    pub class: &'a NameWords,
    /// For code, where a classmate called Max must not hide every `max`.
    pair: NameWords,
    shared_comments: HashSet<&'a str>,
}

impl<'a> Mask<'a> {
    pub fn new(class: &'a NameWords, pair: [&Author; 2], sides: &[Vec<&'a SourceText>; 2]) -> Self {
        let [own, other] = sides.each_ref().map(|files| {
            let tokens = files.iter().flat_map(|file| lexer::tokens(&file.text));
            let comments = tokens.filter(|token| token.kind == LexemeKind::Comment);
            comments.map(|token| token.text).collect::<HashSet<_>>()
        });
        Self {
            class,
            pair: NameWords::of(pair),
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
                LexemeKind::Comment if self.shared_comments.contains(token.text) => {
                    masked += &self.class.hide_in(token.text);
                }
                LexemeKind::Comment => {
                    masked += HIDDEN_COMMENT;
                    masked.extend(token.text.matches('\n'));
                }
                LexemeKind::Text | LexemeKind::Directive | LexemeKind::Name => {
                    masked += &self.pair.hide_in(token.text)
                }
                _ => masked += token.text,
            }
        }
        masked + &source[end..]
    }
}
