//! The differences that a rubric lets pass. None of this depends on a lab's shape.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

use itertools::Itertools;

use super::tokens::{Text, key_of};
use crate::rubric::{CompareRules, Ignore};
use crate::text::lines;

/// How far ahead two outputs are searched for the place where they agree again, in tokens.
const LOOKAHEAD: usize = 64;
/// They agree again where so many tokens in a row do.
const AGREEMENT: usize = 3;
/// A diff shows only the first differences, so only so many are searched past.
const MOST_SEARCHES: usize = 500;

pub fn accepts(expected: &[u8], actual: &[u8], rules: &CompareRules) -> bool {
    let (expected, actual) = (normalised(expected, rules), normalised(actual, rules));
    if expected == actual || rules.tolerance.is_none() {
        return expected == actual;
    }
    let (expected, actual) = (Text::new(&expected), Text::new(&actual));
    let end = expected.tokens.len();
    end == actual.tokens.len()
        && (0..end).all(|at| accepts_token((&expected, at), (&actual, at), rules))
        && (0..=end)
            .all(|at| expected.bytes[expected.before(at)] == actual.bytes[actual.before(at)])
}

/// Neither `5` nor `-5` occurs in `-55`, nor `5` in `5.2`.
pub fn occurs(expected: &[u8], actual: &[u8], rules: &CompareRules) -> bool {
    let (expected, actual) = (normalised(expected, rules), normalised(actual, rules));
    let expected = expected.trim_ascii();
    let (Some(first), Some(last)) = (expected.first(), expected.last()) else {
        return true;
    };
    let mut places = actual
        .windows(expected.len())
        .positions(|it| it == expected);
    places.any(|at| {
        let joins_before = match actual[..at] {
            [.., b'-'] | [.., b'0'..=b'9', b'.'] => first.is_ascii_digit(),
            [.., before] => before.is_ascii_alphanumeric() && first.is_ascii_alphanumeric(),
            [] => false,
        };
        let joins_after = match actual[at + expected.len()..] {
            [b'.', b'0'..=b'9', ..] => last.is_ascii_digit(),
            [after, ..] => after.is_ascii_alphanumeric() && last.is_ascii_alphanumeric(),
            [] => false,
        };
        !joins_before && !joins_after
    })
}

fn accepts_token(
    (expected, right): (&Text, usize),
    (actual, printed): (&Text, usize),
    rules: &CompareRules,
) -> bool {
    let numbers = || expected.number(right).zip(actual.number(printed));
    expected.bytes[expected.tokens[right].range()] == actual.bytes[actual.tokens[printed].range()]
        || (rules.ignores(Ignore::Case)
            && key_of(expected.at(right)) == key_of(actual.at(printed))
            && expected.at(right).len() == actual.at(printed).len())
        || rules
            .tolerance
            .is_some_and(|it| numbers().is_some_and(|(e, a)| e.tolerates(a, it)))
}

/// Without the white space and the capitals that the rubric ignores.
pub fn normalised<'a>(bytes: &'a [u8], rules: &CompareRules) -> Cow<'a, [u8]> {
    if rules.ignore.is_empty() {
        return bytes.into();
    }
    let mut normal = Vec::with_capacity(bytes.len());
    for whole in lines(bytes) {
        let (line, end) = whole.split_at(whole.len() - usize::from(whole.ends_with(b"\n")));
        if rules.ignores(Ignore::BlankLines) && line.trim_ascii().is_empty() {
            continue;
        }
        if rules.ignores(Ignore::Spacing) {
            let words = line
                .split(u8::is_ascii_whitespace)
                .filter(|it| !it.is_empty());
            let space = if rules.ignores(Ignore::LineBreaks) {
                b'\n'
            } else {
                b' '
            };
            normal.extend(words.collect_vec().join(&space));
        } else if rules.ignores(Ignore::TrailingSpaces) {
            normal.extend(line.trim_ascii_end());
        } else {
            normal.extend(line);
        }
        normal.extend(end);
    }
    while rules.ignores(Ignore::LastNewline) && normal.ends_with(b"\n") {
        normal.pop();
    }
    if rules.ignores(Ignore::Case) {
        let chunks = normal.utf8_chunks();
        let lowered =
            chunks.map(|it| [it.valid().to_lowercase().as_bytes(), it.invalid()].concat());
        normal = lowered.flatten().collect();
    }
    normal.into()
}

/// The expected lines in the order in which the program printed them. Those that it did not print
/// take the places of its other lines.
pub fn in_printed_order(expected: &[u8], actual: &[u8], rules: &CompareRules) -> Vec<u8> {
    // A prompt that both start with stays in front, whichever line it shares.
    let shared = expected
        .iter()
        .zip(actual)
        .take_while(|(a, b)| a == b && **a != b'\n');
    let shared = &expected[..shared.count()];
    let prompt = shared
        .windows(2)
        .rposition(|it| b":?>".contains(&it[0]) && it[1] == b' ');
    let start = prompt.map_or(0, |mark| mark + 2);
    let others_share = lines(expected)
        .skip(1)
        .any(|line| line.starts_with(&shared[..start]));
    let whole = reordered(expected, actual, rules);
    if start == 0 || others_share || accepts(&whole, actual, rules) {
        return whole;
    }
    [
        &expected[..start],
        &reordered(&expected[start..], &actual[start..], rules),
    ]
    .concat()
}

fn reordered(expected: &[u8], actual: &[u8], rules: &CompareRules) -> Vec<u8> {
    let (right, printed) = (bare_lines(expected, rules), bare_lines(actual, rules));
    let mut places = HashMap::<_, VecDeque<usize>>::new();
    for (place, line) in right.iter().enumerate() {
        places
            .entry(normalised(line, rules))
            .or_default()
            .push_back(place);
    }
    let exact = printed
        .iter()
        .map(|line| places.get_mut(&normalised(line, rules))?.pop_front());
    let mut order: Vec<_> = exact.collect();
    let mut rest: Vec<_> = places.into_values().flatten().collect();
    rest.sort_unstable_by(|a, b| b.cmp(a));
    if rules.tolerance.is_some() && rest.len() <= MOST_SEARCHES {
        let unplaced = order
            .iter_mut()
            .zip(&printed)
            .filter(|(it, _)| it.is_none());
        for (place, line) in unplaced.take(MOST_SEARCHES) {
            let near = rest.iter().rposition(|&it| accepts(right[it], line, rules));
            *place = near.map(|index| rest.remove(index));
        }
    }
    let mut order: Vec<_> = order
        .iter()
        .filter_map(|it| it.or_else(|| rest.pop()))
        .collect();
    order.extend(rest.iter().rev());
    let mut text = order
        .iter()
        .map(|&place| right[place])
        .collect_vec()
        .join(&b'\n');
    text.extend(expected.ends_with(b"\n").then_some(b'\n'));
    text
}

fn bare_lines<'a>(text: &'a [u8], rules: &CompareRules) -> Vec<&'a [u8]> {
    let bare = lines(text).map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    let counts = |line: &&[u8]| !rules.ignores(Ignore::BlankLines) || !line.trim_ascii().is_empty();
    bare.filter(counts).collect()
}

/// The expected output, written the program's way wherever the rubric lets that pass. A diff
/// against it shows only what cost marks.
pub fn nearest(expected: &[u8], actual: &[u8], rules: &CompareRules) -> Vec<u8> {
    if rules.ignore.is_empty() && rules.tolerance.is_none() {
        return expected.to_vec();
    }
    let (expected, actual) = (Text::new(expected), Text::new(actual));
    let partners = partners(&expected, &actual, rules);
    let mut nearest = Vec::with_capacity(expected.bytes.len());
    for (right, partner) in partners
        .into_iter()
        .chain([Some(actual.tokens.len())])
        .enumerate()
    {
        let is_end = right == expected.tokens.len();
        let mut gap = &expected.bytes[expected.before(right)];
        let mut token = expected
            .tokens
            .get(right)
            .map(|it| &expected.bytes[it.range()]);
        if let Some(printed) = partner {
            let other = &actual.bytes[actual.before(printed)];
            let [lead, trail] = [right > 0, !is_end].map(|is_text| &b"x"[..is_text.into()]);
            if accepts(
                &[lead, gap, trail].concat(),
                &[lead, other, trail].concat(),
                rules,
            ) {
                gap = other;
            }
            if !is_end && accepts_token((&expected, right), (&actual, printed), rules) {
                token = Some(&actual.bytes[actual.tokens[printed].range()]);
            }
        }
        nearest.extend(gap.iter().chain(token.unwrap_or_default()));
    }
    nearest
}

/// For each expected token, the program's that stands in its place.
fn partners(expected: &Text, actual: &Text, rules: &CompareRules) -> Vec<Option<usize>> {
    let agree = |right: usize, printed: usize, length: usize| {
        let pairs = (right..expected.tokens.len()).zip(printed..actual.tokens.len());
        let mut pairs = pairs.take(length).peekable();
        pairs.peek().is_some()
            && pairs.all(|(e, a)| accepts_token((expected, e), (actual, a), rules))
    };
    let mut partners = Vec::with_capacity(expected.tokens.len());
    let mut printed = 0;
    let mut searches = 0;
    while partners.len() < expected.tokens.len() && printed < actual.tokens.len() {
        let right = partners.len();
        let is_in_step = expected.tokens.len() - right == actual.tokens.len() - printed;
        if !is_in_step && searches < MOST_SEARCHES && !agree(right, printed, 1) {
            searches += 1;
            let mut skips = (1..LOOKAHEAD).flat_map(|far| [(far, far), (far, 0), (0, far)]);
            let skip = skips.find(|&(e, a)| agree(right + e, printed + a, AGREEMENT));
            if let Some((missing, extra)) = skip.filter(|(e, a)| e != a) {
                partners.resize(right + missing, None);
                printed += extra;
            }
        }
        partners.push(Some(printed));
        printed += 1;
    }
    partners.resize(expected.tokens.len(), None);
    partners
}
