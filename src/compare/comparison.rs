//! One output against the expected one, value by value.

use std::collections::HashSet;

use itertools::Itertools;

use super::credit::{AnswerShare, kind_of_error, numbers};
use super::difference::Difference;
use super::matching::{Matcher, ValueMatch};
use super::reading::{Leniency, OutputReader};
use super::shape::{Shape, TokenSample};
use super::slips::Slips;
use super::tokens::{Text, TokenKind, TokenRole};
use super::values::{LabelSide, LabelWords, ValueLabel, Values};
use crate::model::{Cause, Digest, Points};
use crate::rubric::CompareRules;

/// More values than these are a list, whatever their labels.
const MOST_OWN_LABELS: usize = 16;

/// What a program's numbers show about how it rounds, over all of its cases.
#[derive(Default)]
pub struct Rounding {
    /// The numbers that were taken for right ones with very few digits.
    coarse: HashSet<u64>,
    /// Some of those have lost their whole fraction, as an integer division does.
    drops_fractions: bool,
    rounds_up: bool,
    has_wrong_fraction: bool,
}

impl Rounding {
    /// Whether it is shown to be the precision of a `printf`, and not a wrong number.
    pub fn is_borne_out(&self) -> bool {
        self.coarse.is_empty()
            || (self.coarse.len() > 1
                && !self.has_wrong_fraction
                && (self.rounds_up || !self.drops_fractions))
    }

    fn observe(&mut self, matcher: &Matcher, matches: &[ValueMatch]) {
        for (place, &found) in matches.iter().enumerate() {
            let fractions = numbers(matcher, place, found).filter(|[right, _]| right.decimals > 0);
            let Some([right, printed]) = fractions.filter(|[e, a]| !e.equals(*a)) else {
                continue;
            };
            self.has_wrong_fraction |= !found.is_right;
            if found.is_right && printed.hides(right) {
                self.coarse.insert(printed.value.to_bits());
                self.drops_fractions |= printed.value.fract() == 0.0;
                self.rounds_up |= printed.value.abs() > right.value.abs();
            }
        }
    }
}

pub struct Comparison<'a> {
    pub lab: &'a Shape,
    pub own: &'a Shape,
    pub words: &'a LabelWords,
    pub rules: &'a CompareRules,
    pub expected: &'a TokenSample<'a>,
    pub actual: &'a Text<'a>,
    pub trusts_rounding: bool,
    /// No case needs a word that the program always prints to be its answer.
    pub spares_answers: bool,
}

impl Comparison<'_> {
    /// For outputs that the rubric does not let pass. The reading that is kindest to the program
    /// counts.
    pub fn difference(&self, rounding: &mut Rounding) -> Difference {
        let expected = Values::of_expected(&self.expected.text, self.words);
        let reader = OutputReader::new(
            self.lab,
            self.own,
            expected.text,
            self.actual,
            self.spares_answers,
        );
        let mut tried = Vec::new();
        let mut best: Option<(AnswerShare, Values)> = None;
        for reading in Leniency::ALL {
            let is_value = reader.values(reading);
            if tried.contains(&is_value) {
                continue;
            }
            let read = |leans_forward| {
                Values::of_actual(self.actual, self.words, &is_value, leans_forward)
            };
            let fits = |actual: &Values| {
                let matcher = self.matcher(&expected, actual);
                is_all_right(&matcher, &matcher.matches())
            };
            let mut actual = read(false);
            if actual.list.len() <= MOST_OWN_LABELS && !fits(&actual) {
                actual = Some(read(true)).filter(fits).unwrap_or(actual);
            }
            tried.push(is_value);
            let matcher = self.matcher(&expected, &actual);
            let matches = matcher.matches();
            if is_all_right(&matcher, &matches) {
                rounding.observe(&matcher, &matches);
                let mut difference = format(&matcher, &matches);
                // Without labels, nothing shows that the numbers passed over are not answers too.
                difference.is_in_doubt |= reading == Leniency::WithoutAsides
                    && self.lab.vocabulary.has_bare_lines
                    && expected
                        .list
                        .iter()
                        .any(|&it| expected.token(it).kind == TokenKind::Number);
                return difference;
            }
            if self.is_right_in_another_order(&expected, &actual) {
                return Difference::format(Slips::only(Cause::LineOrder));
            }
            if self.may_be_right_under_own_labels(&matcher) {
                return Difference {
                    is_in_doubt: true,
                    ..Difference::format(Slips::only(Cause::Wording))
                };
            }
            let credit = AnswerShare::of(&matcher, &matches);
            if best.as_ref().is_none_or(|(best, its)| {
                rank(&credit, &expected, &actual) < rank(best, &expected, its)
            }) {
                best = Some((credit, actual));
            }
        }
        let (credit, actual) = best.expect("the first reading is always tried");
        let matcher = self.matcher(&expected, &actual);
        let matches = matcher.matches();
        rounding.observe(&matcher, &matches);
        self.wrong(&matcher, &matches, credit, &reader)
    }

    fn matcher<'m>(&'m self, expected: &'m Values, actual: &'m Values) -> Matcher<'m> {
        Matcher {
            shape: self.lab,
            own: self.own,
            words: self.words,
            rules: self.rules,
            example: self.expected,
            expected,
            actual,
            trusts_rounding: self.trusts_rounding,
        }
    }

    fn is_right_in_another_order(&self, expected: &Values, actual: &Values) -> bool {
        if expected.list.len() != actual.list.len() {
            return false;
        }
        let is_right = |side| {
            let sorted = expected
                .sorted_by_label(self.lab, self.words, side)
                .zip(actual.sorted_by_label(self.lab, self.words, side));
            sorted.is_some_and(|(expected, actual)| {
                let matcher = self.matcher(&expected, &actual);
                let mut pairs = expected.list.iter().zip(&actual.list);
                pairs.all(|(&e, &a)| expected.label(e).words() == actual.label(a).words())
                    && is_all_right(&matcher, &matcher.matches())
            })
        };
        [LabelSide::Both, LabelSide::Before, LabelSide::After]
            .into_iter()
            .any(is_right)
    }

    /// It has the right values in another order, some under labels in its own words.
    fn may_be_right_under_own_labels(&self, matcher: &Matcher) -> bool {
        let (expected, actual) = (matcher.expected, matcher.actual);
        let count = expected.list.len();
        let labels = || expected.list.iter().map(|&it| expected.label(it));
        let is_renamed = |right: usize, printed: usize| {
            let (right, printed) = (
                expected.label(expected.list[right]),
                actual.label(actual.list[printed]),
            );
            right.is_renamed_as(printed) && !right.contradicts(printed, &self.words.labels)
        };
        let is_alike = |right: usize, printed: usize| {
            let (right, printed) = (
                expected.label(expected.list[right]),
                actual.label(actual.list[printed]),
            );
            right.words() != 0
                && right.words() == printed.words()
                && !right.contradicts(printed, &self.words.labels)
        };
        let mut unpaired = (0..count).collect_vec();
        count == actual.list.len()
            && count <= MOST_OWN_LABELS
            && !self.lab.layout.order
            && labels().map(ValueLabel::words).all_unique()
            && (0..count).any(|at| is_renamed(at, at))
            && (0..count).all(|right| {
                let partner = unpaired.iter().position(|&printed| {
                    matcher.is_same(right, printed)
                        && (is_renamed(right, printed) || is_alike(right, printed))
                });
                partner.map(|at| unpaired.swap_remove(at)).is_some()
            })
    }

    fn wrong(
        &self,
        matcher: &Matcher,
        matches: &[ValueMatch],
        credit: AnswerShare,
        reader: &OutputReader,
    ) -> Difference {
        let (expected, actual) = (matcher.expected, matcher.actual);
        let is_glued = glued(expected.text).eq(glued(actual.text));
        let numbers = |text: &Text| {
            text.all()
                .filter(|&at| text.is(at, TokenKind::Number))
                .count()
        };
        let is_run_together = is_glued && numbers(actual.text) < numbers(expected.text);
        let has_no_layout = !(self.lab.vocabulary.makes_words || self.lab.layout.rows);
        // "NotValid" is as plain as "Not Valid".
        if is_glued
            && has_no_layout
            && !is_run_together
            && actual.text.tokens.len() < expected.text.tokens.len()
        {
            return Difference::format(Slips::only(Cause::Spacing));
        }
        let mut wrong = expected
            .list
            .iter()
            .zip(matches)
            .filter(|(_, it)| !it.is_right);
        let focus = wrong.clone().next().map(|(&right, found)| {
            let line = line_of(expected.text, right.at());
            let printed = found.printed().map(|place| actual.list[place].at());
            (line, printed.map_or(line, |at| line_of(actual.text, at)))
        });
        let lacks_only_words = focus.is_some()
            && wrong.all(|(&right, found)| {
                expected.token(right).kind == TokenKind::Word && found.printed().is_none()
            });
        let mut values = actual.list.iter().map(|&value| actual.written(value));
        Difference {
            credit: Some(credit),
            slips: Slips::find(matcher, matches),
            kind: is_run_together
                .then_some(Cause::RunTogether)
                .or_else(|| kind_of_error(matcher, matches)),
            is_in_doubt: lacks_only_words
                && !self.lab.vocabulary.makes_words
                && reader.has_foreign_words(),
            focus,
            values: Digest::of(&values.join(" ")),
            compared: None,
        }
    }
}

/// The best reading earns most, and then leaves the fewest values without a partner.
fn rank(credit: &AnswerShare, expected: &Values, actual: &Values) -> (Points, usize) {
    let paired = actual.list.len() - credit.extra;
    (
        -credit.share.clone(),
        credit.extra + expected.list.len() - paired,
    )
}

fn is_all_right(matcher: &Matcher, matches: &[ValueMatch]) -> bool {
    let speaks = |text: &Text| {
        text.tokens
            .iter()
            .any(|token| token.role != TokenRole::Prompt)
    };
    matches.len() == matcher.actual.list.len()
        && matches.iter().all(|it| it.is_right)
        && (speaks(matcher.actual.text) || !speaks(matcher.expected.text))
}

fn format(matcher: &Matcher, matches: &[ValueMatch]) -> Difference {
    let mut slips = Slips::find(matcher, matches);
    if slips.causes.is_empty() {
        slips = Slips::only(Cause::Spacing);
    }
    // With two labels in the program's own words, nothing shows which value it means by which.
    let (expected, actual) = (matcher.expected, matcher.actual);
    let renamed = expected
        .list
        .iter()
        .zip(&actual.list)
        .filter_map(|(&right, &printed)| {
            let (right, printed) = (expected.label(right), actual.label(printed));
            right.is_renamed_as(printed).then_some(right.words())
        });
    let mut pairs = (0..matches.len()).filter_map(|at| numbers(matcher, at, matches[at]));
    Difference {
        is_in_doubt: renamed.collect::<HashSet<_>>().len() > 1
            || pairs.any(|[right, printed]| printed.hides(right)),
        ..Difference::format(slips)
    }
}

fn glued<'t>(text: &'t Text) -> impl Iterator<Item = u8> + 't {
    let solid = text.bytes.iter().filter(|byte| !byte.is_ascii_whitespace());
    solid.map(u8::to_ascii_lowercase)
}

fn line_of(text: &Text, at: usize) -> usize {
    let before = &text.bytes[..text.tokens[at].start as usize];
    before.iter().filter(|&&byte| byte == b'\n').count()
}
