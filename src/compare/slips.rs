//! Naming the differences of format between two outputs whose values pair up.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;

use super::matching::{Matcher, ValueMatch};
use super::tokens::{Text, TokenKind};
use super::words::is_misspelling;
use crate::model::Cause;
use crate::rubric::{CompareRules, Ignore};

#[derive(Debug, Clone, Default)]
pub struct Slips {
    pub causes: BTreeSet<Cause>,
    /// Words of the expected output that the program misspelt.
    pub misspelt: BTreeSet<String>,
}

/// The tokens between two values of an output.
#[derive(Clone)]
struct BetweenValues<'t> {
    text: &'t Text<'t>,
    tokens: Range<usize>,
}

impl<'t> BetweenValues<'t> {
    fn bytes(&self) -> &'t [u8] {
        let start = self.text.before(self.tokens.start).start;
        &self.text.bytes[start..self.text.before(self.tokens.end).end]
    }

    fn words(&self) -> impl Iterator<Item = usize> + Clone {
        self.tokens
            .clone()
            .filter(|&at| !self.text.is(at, TokenKind::Symbol))
    }

    /// Its text without white space, and with every word alike unless `with_words`.
    fn glued(&self, with_words: bool) -> String {
        let part = |at| match with_words || self.text.is(at, TokenKind::Symbol) {
            true => self.text.at(at),
            false => "w",
        };
        self.tokens.clone().map(part).collect()
    }
}

impl Slips {
    pub fn only(cause: Cause) -> Self {
        Self {
            causes: [cause].into(),
            ..Self::default()
        }
    }

    /// Looks at the right values, and at the text between values that follow each other in both.
    pub fn find(matcher: &Matcher, matches: &[ValueMatch]) -> Self {
        let (expected, actual) = (matcher.expected, matcher.actual);
        let mut slips = Self::default();
        let mut last = Some((0, 0, 0));
        let mut is_shifted = false;
        let end = (
            expected.text.tokens.len(),
            Some((actual.list.len(), actual.text.tokens.len())),
        );
        let places = expected.list.iter().zip(matches).map(|(right, found)| {
            (
                right.at(),
                found
                    .printed()
                    .map(|place| (place, actual.list[place].at())),
            )
        });
        for (index, (right, printed)) in places.chain([end]).enumerate() {
            // The words around a wrong word are part of the wrong answer.
            let is_wrong_word = matches.get(index).is_some_and(|found| !found.is_right)
                && expected.text.is(right, TokenKind::Word);
            is_shifted |= is_wrong_word && printed.is_some();
            let Some((place, printed)) = printed.filter(|_| !is_wrong_word) else {
                last = None;
                continue;
            };
            if let Some((_, right_from, from)) = last.filter(|(next, ..)| *next == place) {
                let gap = |text, tokens| BetweenValues { text, tokens };
                slips.in_gap(
                    gap(expected.text, right_from..right),
                    gap(actual.text, from..printed),
                );
            }
            last = Some((place + 1, right + 1, printed + 1));
            let Some(found) = matches.get(index) else {
                break;
            };
            let is_free =
                matcher.rules.tolerance.is_some() && expected.text.is(right, TokenKind::Number);
            if found.is_right && !is_free {
                slips.in_token((expected.text, right), (actual.text, printed));
            }
            is_shifted |= !found.is_right
                && (matcher.shape.layout.spaces
                    || expected.text.at(right).len() != actual.text.at(printed).len());
        }
        // A wrong value of another width shifts the columns.
        slips
            .causes
            .retain(|&cause| !(is_shifted && cause == Cause::Spacing));
        slips
            .causes
            .retain(|&cause| !is_ignored(cause, matcher.rules));
        slips
    }

    fn in_token(&mut self, (expected, right): (&Text, usize), (actual, printed): (&Text, usize)) {
        if expected.at(right) == actual.at(printed) {
            return;
        }
        self.causes
            .insert(match expected.number(right).zip(actual.number(printed)) {
                Some((right, printed)) if right.decimals != printed.decimals => Cause::Decimals,
                Some(_) => Cause::NumberFormat,
                None if expected.key(right) != actual.key(printed) => {
                    self.misspelt.insert(expected.at(right).to_owned());
                    Cause::MisspeltWord
                }
                None if expected.at(right).len() == actual.at(printed).len() => Cause::LetterCase,
                None => Cause::Wording,
            });
    }

    /// Where the text differs at all, some cause is noted.
    fn in_gap(&mut self, expected: BetweenValues, actual: BetweenValues) {
        if expected.bytes() == actual.bytes() {
            return;
        }
        if actual
            .tokens
            .clone()
            .any(|at| actual.text.is(at, TokenKind::Stray))
        {
            self.causes.insert(Cause::StrayBytes);
            return;
        }
        let paired = pair_up(&expected, &actual, |a, b| a == b)
            .or_else(|| pair_up(&expected, &actual, is_alike));
        for &(right, printed) in paired.iter().flatten() {
            self.in_token((expected.text, right), (actual.text, printed));
        }
        let at_end = expected.tokens.end == expected.text.tokens.len();
        let cause = match paired {
            None if expected.glued(true) == actual.glued(true) => Cause::Spacing,
            None => Cause::Wording,
            Some(pairs) if actual.words().count() > pairs.len() => Cause::ExtraText,
            Some(_) if expected.glued(false) != actual.glued(false) => Cause::Punctuation,
            Some(_) if expected.tokens.len() != actual.tokens.len() => Cause::Spacing,
            Some(_) => {
                let places = expected.tokens.start..=expected.tokens.end;
                for (right, printed) in places.zip(actual.tokens.start..) {
                    self.in_space(
                        &expected.text.bytes[expected.text.before(right)],
                        &actual.text.bytes[actual.text.before(printed)],
                        right == 0,
                        at_end && right == expected.tokens.end,
                    );
                }
                return;
            }
        };
        self.causes.insert(cause);
        let lacks_newline = expected.bytes().ends_with(b"\n") && !actual.bytes().ends_with(b"\n");
        if at_end && lacks_newline && cause != Cause::ExtraText {
            self.causes.insert(Cause::MissingLastNewline);
        }
    }

    fn in_space(&mut self, expected: &[u8], actual: &[u8], at_start: bool, at_end: bool) {
        if expected == actual {
            return;
        }
        let lines = |space| <[u8]>::split(space, |&byte| byte == b'\n').collect_vec();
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
        if ends != right_ends || (breaks.is_none() && indent == right_indent) {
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

fn is_alike(right: &str, printed: &str) -> bool {
    let (right, printed) = (right.to_lowercase(), printed.to_lowercase());
    right == printed || is_misspelling(&printed, &right)
}

/// Each expected word with one of the program's, in order, if they are all there.
fn pair_up(
    expected: &BetweenValues,
    actual: &BetweenValues,
    same: fn(&str, &str) -> bool,
) -> Option<Vec<(usize, usize)>> {
    let mut rest = actual.words();
    let pair = |right| {
        Some((
            right,
            rest.find(|&it| same(expected.text.at(right), actual.text.at(it)))?,
        ))
    };
    expected.words().map(pair).collect()
}

fn is_ignored(cause: Cause, rules: &CompareRules) -> bool {
    match cause {
        Cause::LetterCase => rules.ignores(Ignore::Case),
        Cause::LineBreaks => rules.ignores(Ignore::LineBreaks),
        Cause::BlankLines => rules.ignores(Ignore::BlankLines),
        Cause::Spacing => rules.ignores(Ignore::Spacing),
        Cause::TrailingSpaces => rules.ignores(Ignore::TrailingSpaces),
        Cause::MissingLastNewline | Cause::ExtraLastNewline => rules.ignores(Ignore::LastNewline),
        _ => false,
    }
}
