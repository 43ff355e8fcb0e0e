//! Naming the differences of format between two outputs whose values pair up.

use std::collections::BTreeSet;

use super::template::{Value, is_misspelling};
use super::tokens::{Kind, Number, Token, tokens};
use crate::model::Cause;

#[derive(Debug, Clone, Default)]
pub struct Slips {
    pub causes: BTreeSet<Cause>,
    /// Words of the expected output that the program misspelt.
    pub misspelt: BTreeSet<String>,
}

impl Slips {
    /// `pairs` has each expected value with the program's, where it is right, in order.
    pub fn find(
        expected: &[u8],
        actual: &[u8],
        pairs: &[(&Value, &Value, bool)],
        numbers_are_free: bool,
    ) -> Self {
        let mut slips = Self::default();
        let (mut expected_from, mut actual_from) = (0, 0);
        for &(right, printed, same) in pairs {
            let (right, printed) = (&right.token, &printed.token);
            let at_start = expected_from == 0;
            slips.in_gap(
                &expected[expected_from..right.start],
                &actual[actual_from..printed.start],
                at_start,
                false,
            );
            if same && !(numbers_are_free && right.kind == Kind::Number) {
                slips.in_token(right, printed);
            }
            (expected_from, actual_from) = (right.end, printed.end);
        }
        slips.in_gap(
            &expected[expected_from..],
            &actual[actual_from..],
            expected_from == 0,
            true,
        );
        slips
    }

    fn in_token(&mut self, right: &Token, printed: &Token) {
        let cause = match Number::of(right).zip(Number::of(printed)) {
            _ if right.text == printed.text => return,
            Some((right, printed)) if right.decimals != printed.decimals => Cause::Decimals,
            Some(_) => Cause::NumberFormat,
            None if right.text.to_lowercase() == printed.text.to_lowercase() => Cause::LetterCase,
            None => {
                self.misspelt.insert(right.text.to_owned());
                Cause::MisspeltWord
            }
        };
        self.causes.insert(cause);
    }

    /// The text between two values. Where it differs at all, some cause is noted.
    fn in_gap(&mut self, expected: &[u8], actual: &[u8], at_start: bool, at_end: bool) {
        if expected == actual {
            return;
        }
        let (right, printed) = (tokens(expected), tokens(actual));
        if printed.iter().any(|token| token.kind == Kind::Stray) {
            self.causes.insert(Cause::StrayBytes);
            return;
        }
        let (right_words, printed_words) = (words(&right), words(&printed));
        let alike = |a: &Token, b: &Token| {
            let (a, b) = (a.text.to_lowercase(), b.text.to_lowercase());
            a == b || is_misspelling(&b, &a)
        };
        let paired = pair_up(&right_words, &printed_words, |a, b| a.text == b.text)
            .or_else(|| pair_up(&right_words, &printed_words, alike));
        paired
            .iter()
            .flatten()
            .for_each(|(right, printed)| self.in_token(right, printed));
        let same_symbols = right.len() == printed.len()
            && right
                .iter()
                .zip(&printed)
                .all(|(a, b)| a.kind == b.kind && (a.kind == Kind::Word || a.text == b.text));
        let cause = match paired {
            None if glued(&right) == glued(&printed) => Cause::Spacing,
            None => Cause::Wording,
            Some(_) if printed_words.len() > right_words.len() => Cause::ExtraText,
            Some(_) if !same_symbols => Cause::Punctuation,
            Some(_) => {
                let pairs = spaces(expected, &right)
                    .into_iter()
                    .zip(spaces(actual, &printed))
                    .enumerate();
                for (index, (expected, actual)) in pairs {
                    self.in_space(
                        expected,
                        actual,
                        at_start && index == 0,
                        at_end && index == right.len(),
                    );
                }
                return;
            }
        };
        self.causes.insert(cause);
        if at_end
            && expected.ends_with(b"\n")
            && !actual.ends_with(b"\n")
            && cause != Cause::ExtraText
        {
            self.causes.insert(Cause::MissingLastNewline);
        }
    }

    fn in_space(&mut self, expected: &[u8], actual: &[u8], at_start: bool, at_end: bool) {
        let lines = |space| <[u8]>::split(space, |&byte| byte == b'\n').collect::<Vec<_>>();
        let (right, printed) = (lines(expected), lines(actual));
        let breaks = match (right.len() - 1, printed.len() - 1) {
            (right, printed) if right == printed => None,
            (_, 0) if at_end => Some(Cause::MissingLastNewline),
            (0, 1) if at_end => Some(Cause::ExtraLastNewline),
            (0, _) | (_, 0) if !at_start && !at_end => Some(Cause::LineBreaks),
            _ => Some(Cause::BlankLines),
        };
        self.causes.extend(breaks);
        if breaks == Some(Cause::LineBreaks) {
            return;
        }
        // What stands before a newline, or at the very end, ends a line; the rest indents the next.
        let split = |lines: &[&[u8]]| {
            let (ends, indent) = lines.split_at(lines.len() - usize::from(!at_end));
            (ends.concat(), indent.concat())
        };
        let ((right_ends, right_indent), (ends, indent)) = (split(&right), split(&printed));
        if ends != right_ends || (breaks.is_none() && indent == right_indent && expected != actual)
        {
            self.causes.insert(if ends.len() > right_ends.len() {
                Cause::TrailingSpaces
            } else {
                Cause::Spacing
            });
        }
        if indent != right_indent {
            self.causes.insert(Cause::Spacing);
        }
    }
}

fn words<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    tokens
        .iter()
        .copied()
        .filter(|token| token.kind != Kind::Symbol)
        .collect()
}

fn glued(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text).collect()
}

/// Each expected word with one of the program's, in order, if they are all there.
fn pair_up<'a>(
    right: &[Token<'a>],
    printed: &[Token<'a>],
    same: impl Fn(&Token, &Token) -> bool,
) -> Option<Vec<(Token<'a>, Token<'a>)>> {
    let mut rest = printed.iter();
    right
        .iter()
        .map(|word| Some((*word, *rest.find(|other| same(word, other))?)))
        .collect()
}

/// The white space before each token, and after the last.
fn spaces<'a>(bytes: &'a [u8], tokens: &[Token]) -> Vec<&'a [u8]> {
    let starts = [0].into_iter().chain(tokens.iter().map(|token| token.end));
    let ends = tokens.iter().map(|token| token.start).chain([bytes.len()]);
    starts
        .zip(ends)
        .map(|(start, end)| &bytes[start..end])
        .collect()
}
