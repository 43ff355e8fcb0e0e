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
    class: NameWords,
    /// For strings, which mostly hold the lab's own words.
    pair: NameWords,
    /// Those that both have, below the head of a file.
    shared_comments: HashSet<&'a str>,
    headers: Vec<&'a str>,
}

impl<'a> Mask<'a> {
    pub fn new(class: &NameWords, pair: [&Author; 2], sides: &[Vec<&'a SourceText>; 2]) -> Self {
        let (mut headers, mut in_code) = (Vec::new(), HashSet::new());
        let [own, other] = sides.each_ref().map(|files| {
            let mut comments = HashSet::new();
            for tokens in files.iter().map(|file| lexer::tokens(&file.text)) {
                let head = lexer::head_of(&tokens).len();
                for (place, token) in tokens.iter().enumerate() {
                    match token.kind {
                        LexemeKind::Comment if place < head => headers.push(token.text),
                        LexemeKind::Comment => comments.extend([token.text]),
                        LexemeKind::Directive if token.text.contains("define") => {
                            in_code.extend(
                                token.text.split_whitespace().nth(1).map(str::to_lowercase),
                            );
                        }
                        LexemeKind::Name => in_code.extend([token.text.to_lowercase()]),
                        _ => {}
                    }
                }
            }
            comments
        });
        // To black out `max` would spoil the code, and tell that one of the two is Max.
        Self {
            class: NameWords(&class.0 - &in_code),
            pair: NameWords(&NameWords::of(pair).0 - &in_code),
            shared_comments: &own & &other,
            headers,
        }
    }

    /// A word or a comment that the page quotes.
    pub fn quoted(&self, text: &str) -> String {
        match self.headers.iter().any(|header| header.contains(text)) {
            true => HIDDEN_COMMENT.to_owned(),
            false => self.class.hide_in(text),
        }
    }

    /// With the same number of lines. A comment at the head of a file, or one that only one has,
    /// may name its writer in any way, so all of it goes.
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
                LexemeKind::Comment => masked += &hidden_comment(token.text),
                LexemeKind::Directive if includes_own_file(token.text) => {
                    masked += &format!("#include \"{HIDDEN_NAME}\"");
                    masked.extend(token.text.matches('\n'));
                }
                LexemeKind::Directive => {
                    masked += &self.pair.hide_in(&without_comments(token.text));
                }
                LexemeKind::Text | LexemeKind::Name => masked += &self.pair.hide_in(token.text),
                _ => masked += token.text,
            }
        }
        masked + &source[end..]
    }
}

fn hidden_comment(comment: &str) -> String {
    HIDDEN_COMMENT.to_owned() + &"\n".repeat(comment.matches('\n').count())
}

fn without_comments(directive: &str) -> String {
    let mut text = directive.to_owned();
    let tokens = lexer::tokens(&directive[1..]).into_iter().rev();
    for comment in tokens.filter(|it| it.kind == LexemeKind::Comment) {
        let start = comment.start + 1;
        text.replace_range(
            start..start + comment.text.len(),
            &hidden_comment(comment.text),
        );
    }
    text
}

/// As in `#include "ann.h"`.
fn includes_own_file(directive: &str) -> bool {
    let mut words = lexer::tokens(&directive[1..]).into_iter();
    let command = words.find(|it| it.kind != LexemeKind::Comment);
    command.is_some_and(|it| it.text.contains("include")) && directive.contains('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_loses_only_its_own_file_and_its_comments() {
        let author = Author::default();
        let mask = Mask::new(&NameWords::of([&author]), [&author; 2], &[vec![], vec![]]);
        let define = "#define HINT \"include a sign\"\n";
        assert_eq!(
            mask.source(&format!("# include \"ann.h\"\n{define}")),
            format!("#include \"{HIDDEN_NAME}\"\n{define}")
        );
        assert_eq!(
            mask.source("#define N /* by Ann */ 9\n"),
            format!("#define N {HIDDEN_COMMENT} 9\n")
        );
    }
}
