//! Output as numbers, words and symbols.

use std::borrow::Cow;
use std::ops::Range;

use super::number::{Number, number_length};

const PUNCTUATION: &str = ",.:;!?()[]{}\"'%|$£€°";
/// So many symbols side by side are a drawing, and one token.
const DRAWN_RUN: usize = 5;
const TAB_WIDTH: u16 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Number,
    Word,
    Symbol,
    /// A control character, a terminal's colour code, or a byte that is not UTF-8.
    Stray,
}

/// What a token is there for. A `Shape` decides it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenRole {
    Prompt,
    Fixed,
    /// A value that repeats the input. It has to be right, and earns nothing.
    Echo,
    /// The same for a value that takes no computing: a constant, a counter, a choice of label.
    Given,
    Computed,
}

/// Small, since an output may have a million.
#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    /// As at a terminal, where the user's answer to a prompt ends the line.
    pub line: u32,
    /// The columns of white space before it on its line.
    pub space: u16,
    pub kind: TokenKind,
    pub role: TokenRole,
}

impl Token {
    pub fn is_value(&self) -> bool {
        !matches!(self.role, TokenRole::Prompt | TokenRole::Fixed)
    }

    pub fn is_word_or_number(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Number)
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A hash of a token's text in small letters. It serves to look words up, never to equate values.
pub type TokenKey = u64;

/// The key of every number, and of anything else that fills a slot.
pub const SLOT: TokenKey = 0;

pub fn key_of(text: &str) -> TokenKey {
    let is_contraction = text.ends_with("n't") || text.eq_ignore_ascii_case("cannot");
    let letters = if is_contraction { "not" } else { text }.chars();
    let letters = letters.flat_map(char::to_lowercase);
    letters.fold(1, |key, letter| mix(key, letter.into()))
}

pub fn mix(key: TokenKey, more: TokenKey) -> TokenKey {
    (key.rotate_left(23) ^ more).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// An output with its tokens. White space parts them, and is not one.
pub struct Text<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub tokens: Vec<Token>,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut tokens = Vec::<Token>::new();
        let mut next = Token {
            start: 0,
            end: 0,
            line: 0,
            space: 0,
            kind: TokenKind::Stray,
            role: TokenRole::Fixed,
        };
        for chunk in bytes.utf8_chunks() {
            let mut rest = chunk.valid();
            while let Some(first) = rest.chars().next() {
                let follows = tokens.last().filter(|last| last.end == next.start);
                let length = match first_token(rest, follows.map(|last| last.kind)) {
                    Some((kind, length)) => {
                        tokens.push(next.take(kind, length));
                        length
                    }
                    None => next.skip(first),
                };
                rest = &rest[length..];
            }
            if !chunk.invalid().is_empty() {
                tokens.push(next.take(TokenKind::Stray, chunk.invalid().len()));
            }
        }
        Self {
            bytes: bytes.into(),
            tokens,
        }
    }

    /// Empty for a byte that is not UTF-8.
    pub fn at(&self, index: usize) -> &str {
        str::from_utf8(&self.bytes[self.tokens[index].range()]).unwrap_or_default()
    }

    pub fn key(&self, index: usize) -> TokenKey {
        match self.tokens[index].kind {
            TokenKind::Number => SLOT,
            _ => key_of(self.at(index)),
        }
    }

    pub fn number(&self, index: usize) -> Option<Number<'_>> {
        (self.tokens[index].kind == TokenKind::Number).then(|| Number::parse(self.at(index)))?
    }

    pub fn is(&self, index: usize, kind: TokenKind) -> bool {
        self.tokens.get(index).is_some_and(|it| it.kind == kind)
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// The tokens of each line that has some.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        let lines = self.tokens.chunk_by(|a, b| a.line == b.line);
        lines.scan(0, |end, line| {
            *end += line.len();
            Some(*end - line.len()..*end)
        })
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.tokens.get(index).map(|it| it.line) != Some(self.tokens[index - 1].line)
    }

    /// The bytes between a token and the one before it. One past the last is the output's end.
    pub fn before(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |last| self.tokens[last].end);
        let end = self.tokens.get(index).map(|next| next.start as usize);
        start as usize..end.unwrap_or(self.bytes.len())
    }

    pub fn is_punctuation(&self, index: usize) -> bool {
        self.at(index).chars().all(|c| PUNCTUATION.contains(c))
    }

    /// Whether it is a symbol that ends a label or a prompt.
    pub fn is_mark(&self, index: usize) -> bool {
        self.is(index, TokenKind::Symbol) && self.at(index).ends_with([':', '?', '>', '='])
    }
}

impl Token {
    /// As a cursor: gives the token that starts here, and moves past it.
    fn take(&mut self, kind: TokenKind, length: usize) -> Self {
        self.kind = kind;
        self.end = self.start + length as u32;
        let token = *self;
        self.start = self.end;
        self.space = 0;
        token
    }

    /// As a cursor: moves past white space, and gives its length.
    fn skip(&mut self, space: char) -> usize {
        self.start += space.len_utf8() as u32;
        self.line += u32::from(space == '\n');
        self.space = match space {
            '\n' => 0,
            '\t' => self.space.saturating_add(TAB_WIDTH),
            _ => self.space.saturating_add(1),
        };
        space.len_utf8()
    }
}

/// `None` for white space. `follows` is the kind of the token that touches this one.
fn first_token(text: &str, follows: Option<TokenKind>) -> Option<(TokenKind, usize)> {
    let first = text.chars().next().filter(|c| !c.is_whitespace())?;
    // In "2-5" the minus is no sign, and in "1.2.3" the second dot starts no fraction.
    let stands_free = follows.is_none_or(|kind| kind == TokenKind::Symbol);
    Some(match number_length(text, stands_free) {
        Some(length) => (TokenKind::Number, length),
        None if first.is_alphabetic() => (TokenKind::Word, word_length(text)),
        None if crate::text::is_unprintable(first) => (
            TokenKind::Stray,
            colour_code_length(text).unwrap_or(first.len_utf8()),
        ),
        None => (TokenKind::Symbol, symbol_length(text, first, follows)),
    })
}

fn word_length(text: &str) -> usize {
    let rest = text.trim_start_matches(char::is_alphabetic);
    let is_contraction = text[..text.len() - rest.len()].ends_with('n') && rest.starts_with("'t");
    text.len() - rest.len() + if is_contraction { 2 } else { 0 }
}

fn symbol_length(text: &str, first: char, follows: Option<TokenKind>) -> usize {
    if follows == Some(TokenKind::Word) && ":?".contains(first) {
        return 1;
    }
    let is_symbol =
        |c: char| !(c.is_alphabetic() || c.is_ascii_digit() || c.is_whitespace() || c.is_control());
    let run = &text[..text.len() - text.trim_start_matches(is_symbol).len()];
    let length = if run.chars().nth(DRAWN_RUN - 1).is_some() {
        run.len()
    } else if ["!=", "<=", ">="].iter().any(|sign| run.starts_with(sign)) {
        2
    } else {
        run.len() - run.trim_start_matches(first).len()
    };
    // The last of them may be the sign of a number.
    let is_sign = length > 1 && length == run.len() && run.ends_with('-');
    let sign = is_sign && number_length(&text[length - 1..], true).is_some();
    (length - usize::from(sign)).max(first.len_utf8())
}

/// The digits in a terminal's escape sequence are no values.
fn colour_code_length(text: &str) -> Option<usize> {
    let rest = text
        .strip_prefix("\x1b[")?
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
    rest.strip_prefix(|c: char| c.is_ascii_alphabetic())
        .map(|rest| text.len() - rest.len())
}
