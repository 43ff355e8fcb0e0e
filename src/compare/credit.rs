//! What the right values of a wrong answer earn, and what the wrong ones have in common.

use super::matching::{Matcher, ValueMatch};
use super::number::Number;
use super::tokens::{TokenKind, TokenRole};
use super::values::Values;
use crate::model::{Cause, Points};

/// How much of an answer is right.
#[derive(Debug, Clone)]
pub struct AnswerShare {
    pub right: usize,
    pub asked: usize,
    pub extra: usize,
    pub share: Points,
}

impl AnswerShare {
    pub fn none() -> Self {
        Self {
            right: 0,
            asked: 0,
            extra: 0,
            share: Points::zero(),
        }
    }

    /// Each computed number counts once, and so do the other computed values of a line together.
    /// Each value too many cancels a right one, so that a list of guesses earns nothing; but an
    /// answer that is only printed again is diluted.
    pub fn of(matcher: &Matcher, matches: &[ValueMatch]) -> Self {
        let expected = matcher.expected;
        let mut credit = Self::none();
        for row in expected.rows() {
            let tokens = expected.list[row.clone()]
                .iter()
                .map(|&it| expected.token(it));
            let values = tokens.zip(matches[row].iter().map(|it| it.is_right));
            let mut labels = values.clone().filter(|(it, _)| it.role == TokenRole::Given);
            let is_named = labels.all(|(it, is_right)| is_right || it.kind == TokenKind::Number);
            let mut words = None;
            for (token, is_right) in values.filter(|(it, _)| it.role == TokenRole::Computed) {
                if token.kind == TokenKind::Number && !matcher.shape.layout.spaces {
                    credit.count(is_right && is_named);
                } else {
                    words = Some(words.unwrap_or(is_named) && is_right);
                }
            }
            words
                .into_iter()
                .for_each(|is_right| credit.count(is_right));
        }
        let paired = (0..matches.len())
            .filter(|&place| is_paired(matcher, place, matches[place]))
            .count();
        credit.extra = matcher.actual.list.len() - paired;
        credit.share = match ends_with_repeat(matcher, matches) {
            true => Points::ratio(
                credit.right * paired,
                credit.asked * (paired + credit.extra),
            ),
            false => Points::ratio(credit.right.saturating_sub(credit.extra), credit.asked),
        };
        credit
    }

    fn count(&mut self, is_right: bool) {
        self.asked += 1;
        self.right += usize::from(is_right);
    }
}

/// One of the lab's answers, such as a "not", is too many even where it stands in an echo's place.
fn is_paired(matcher: &Matcher, place: usize, found: ValueMatch) -> bool {
    let (expected, actual) = (matcher.expected, matcher.actual);
    found.printed().is_some_and(|printed| {
        let word = actual.written(actual.list[printed]);
        found.is_right
            || expected.token(expected.list[place]).role != TokenRole::Echo
            || matcher.shape.vocabulary.answer(word).is_none()
    })
}

/// Whether what follows the answer is its last lines again.
fn ends_with_repeat(matcher: &Matcher, matches: &[ValueMatch]) -> bool {
    let (asked, printed) = (matcher.expected.list.len(), matcher.actual.list.len());
    let again = printed.saturating_sub(asked);
    (1..=asked).contains(&again)
        && matches[asked - 1].printed() == Some(asked - 1)
        && matcher.expected.descent(asked - again) > 0
        && (asked..printed).all(|place| matcher.is_same(place - again, place))
}

/// What kind of wrong answer this is, where it is of a known kind.
pub fn kind_of_error(matcher: &Matcher, matches: &[ValueMatch]) -> Option<Cause> {
    let (expected, actual) = (matcher.expected, matcher.actual);
    let (asked, printed) = (expected.list.len(), actual.list.len());
    let is_number =
        |values: &Values, place: usize| values.token(values.list[place]).kind == TokenKind::Number;
    let is_drawn = expected
        .list
        .iter()
        .all(|&it| expected.token(it).kind == TokenKind::Symbol);
    if (is_drawn && matcher.shape.layout.spaces && printed > 0)
        || (asked == printed
            && matcher.shape.layout.rows
            && (0..asked).all(|at| matcher.is_same(at, at)))
    {
        return Some(Cause::WrongShape);
    }
    if asked != printed {
        let right = matches.iter().filter(|it| it.is_right).count();
        let words = |values: &Values| {
            (0..values.list.len())
                .filter(|&at| !is_number(values, at))
                .count()
        };
        let is_reworded =
            expected.rows().len() == actual.rows().len() && words(expected) != words(actual);
        let cause = if printed < asked {
            Cause::StopsEarly
        } else {
            Cause::ExtraValues
        };
        return (right > 0 && right == asked.min(printed) && !is_reworded).then_some(cause);
    }
    let (in_order, printed_in_order) = (sorted(expected), sorted(actual));
    if in_order == printed_in_order {
        return (0..asked)
            .any(|at| !matcher.is_same(at, at))
            .then_some(Cause::WrongOrder);
    }
    let wrong: Vec<_> = wrong_numbers(matcher, matches).collect::<Option<_>>()?;
    type Holds = fn(Number, Number) -> bool;
    let kinds: [(Cause, Holds); 3] = [
        (Cause::Rounding, is_rounding_error),
        (Cause::StuckAtZero, |_, printed| printed.value == 0.0),
        (Cause::OffByOne, is_one_off),
    ];
    let mut kinds = kinds.into_iter().filter(|_| !wrong.is_empty());
    let kind = kinds.find(|(_, holds)| wrong.iter().all(|&[right, printed]| holds(right, printed)));
    kind.map(|(cause, _)| cause)
}

fn sorted<'t>(values: &Values<'t>) -> Vec<&'t str> {
    let mut texts: Vec<_> = values.list.iter().map(|&it| values.written(it)).collect();
    texts.sort_unstable();
    texts
}

/// Each wrong value with the right one, or `None` where they are not both numbers.
fn wrong_numbers<'m>(
    matcher: &'m Matcher,
    matches: &'m [ValueMatch],
) -> impl Iterator<Item = Option<[Number<'m>; 2]>> {
    let wrong = matches.iter().enumerate().filter(|(_, it)| !it.is_right);
    wrong.map(|(place, found)| numbers(matcher, place, *found))
}

/// An expected number, and the program's in its place.
pub fn numbers<'m>(
    matcher: &'m Matcher,
    place: usize,
    found: ValueMatch,
) -> Option<[Number<'m>; 2]> {
    let (expected, actual) = (matcher.expected, matcher.actual);
    Some([
        expected.text.number(expected.list[place].at())?,
        actual.text.number(actual.list[found.printed()?].at())?,
    ])
}

fn is_rounding_error(right: Number, printed: Number) -> bool {
    let error = (right.value - printed.value).abs();
    let is_cut = printed.value.fract() == 0.0 && error < 1.0;
    right.decimals > 0
        && (is_cut || error < 1.5 * right.last_digit() || error < 1e-6 * right.value.abs())
}

fn is_one_off(right: Number, printed: Number) -> bool {
    right.decimals == 0 && (right.value - printed.value).abs() == 1.0
}
