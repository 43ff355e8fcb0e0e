//! Where an output first goes wrong, to the byte.

use std::ops::Range;

use regex::bytes::regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::c::recorder::quoted;
use crate::model::Mismatch;
use crate::text::{is_binary, lines};

const MOST_TOKENS: usize = 400;

#[derive(Debug, PartialEq)]
pub struct Departure {
    /// The first wrong byte, or the output's length if it ends too soon.
    pub at: usize,
    /// The value or the words that hold that byte.
    pub span: Range<usize>,
    /// In words: what the output has there, and what it should have.
    pub found: String,
    pub wanted: String,
}

impl Departure {
    /// `printed` is the output as the program wrote it. `None` if the place cannot be found there.
    pub fn of(mismatch: &Mismatch, printed: &[u8]) -> Option<Self> {
        let Mismatch {
            expected, actual, ..
        } = mismatch;
        let (theirs, ours) = first_difference(mismatch)?;
        let pairs = expected[theirs.clone()].iter().zip(&actual[ours.clone()]);
        let same = pairs.take_while(|(a, b)| a == b).count();
        let at = ours.start + same.min(ours.len().saturating_sub(1));
        // Prompts may have been left out of the comparison.
        let line = actual[ours.start..]
            .split_inclusive(|&it| it == b'\n')
            .next();
        let start = match printed.strip_suffix(&actual[ours.start..]) {
            Some(before) => before.len(),
            None => only_place(printed, line?)?,
        };
        Some(Self {
            at: start + at - ours.start,
            span: start..start + ours.len(),
            found: in_words(&actual[ours], is_binary(expected)),
            wanted: in_words(&expected[theirs], is_binary(expected)),
        })
    }
}

/// The first value or words that differ: in the expected output, and in the program's.
pub fn first_difference(mismatch: &Mismatch) -> Option<Spans> {
    let Mismatch {
        expected, actual, ..
    } = mismatch;
    if is_binary(expected) {
        return first_bytes(expected, 0, actual, 0);
    }
    let line = mismatch.focus.unwrap_or(1) - 1;
    let starts = [(expected, line), (actual, mismatch.actual_line)];
    let [theirs, ours] = starts.map(|(text, it)| lines(text).take(it).map(<[u8]>::len).sum());
    // In a picture, a space is as much a value as a symbol.
    let wanted = lines(&expected[theirs..]).next().unwrap_or_default();
    let is_picture = !wanted.iter().any(u8::is_ascii_alphanumeric) && wanted.contains(&b' ');
    first_tokens(expected, theirs, actual, ours)
        .filter(|_| !is_picture)
        .or_else(|| first_bytes(expected, theirs, actual, ours))
}

fn only_place(text: &[u8], part: &[u8]) -> Option<usize> {
    let first = text.windows(part.len()).position(|it| it == part);
    first.filter(|_| first == text.windows(part.len()).rposition(|it| it == part))
}

fn in_words(bytes: &[u8], is_binary: bool) -> String {
    match bytes {
        [] => "nothing more".to_owned(),
        [byte] if is_binary => format!("the byte {byte}"),
        b"\n" => "a line break".to_owned(),
        b" " => "a space".to_owned(),
        _ if is_number(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        _ => quoted(bytes),
    }
}

fn is_number(token: &[u8]) -> bool {
    regex!(r"^-?[0-9]{1,30}(\.[0-9]{1,30})?$").is_match(token)
}

type Spans = (Range<usize>, Range<usize>);

fn first_bytes(expected: &[u8], theirs: usize, actual: &[u8], ours: usize) -> Option<Spans> {
    let pairs = expected[theirs..].iter().zip(&actual[ours..]);
    let same = pairs.take_while(|(a, b)| a == b).count();
    let spans = (
        token_at(expected, theirs + same),
        token_at(actual, ours + same),
    );
    (!spans.0.is_empty() || !spans.1.is_empty()).then_some(spans)
}

/// A word or a number that starts here, or else one byte.
fn token_at(text: &[u8], at: usize) -> Range<usize> {
    let token = tokens(text, at)
        .next()
        .filter(|it| it.start == at && !is_binary(text));
    token.unwrap_or(at..text.len().min(at + 1))
}

/// Those of the line that goes on from `start`.
fn tokens(text: &[u8], start: usize) -> impl Iterator<Item = Range<usize>> {
    let line = lines(&text[start..]).next().unwrap_or_default();
    let found = regex!(r"-?[0-9]+(\.[0-9]+)?|(?-u:[A-Za-z\x80-\xff]+|\S)").find_iter(line);
    found.map(move |it| start + it.start()..start + it.end())
}

/// A wrong number matters more than a wrong word before it, which may only be a label.
fn first_tokens(expected: &[u8], theirs: usize, actual: &[u8], ours: usize) -> Option<Spans> {
    let sides = [(expected, theirs), (actual, ours)];
    let [old, new] = sides.map(|(text, start)| Vec::from_iter(tokens(text, start)));
    let plain = |text: &[u8], token: &Range<usize>| {
        let word = String::from_utf8_lossy(&text[token.clone()]);
        let number = word.parse::<f64>().ok().filter(|_| word.contains('.'));
        number.map_or(word.into_owned(), |it| it.to_string())
    };
    let same = old.iter().zip(&new);
    let same = same
        .take_while(|(a, b)| plain(expected, a) == plain(actual, b))
        .count();
    let [old, new] = [&old[same..], &new[same..]].map(|it| &it[..it.len().min(MOST_TOKENS)]);
    let numbers = |text: &[u8], all: &[Range<usize>]| {
        Vec::from_iter(
            all.iter()
                .filter(|&it| is_number(&text[it.clone()]))
                .cloned(),
        )
    };
    let (wanted, found) = (numbers(expected, old), numbers(actual, new));
    let mut pairs = wanted.iter().zip(&found);
    if let Some((a, b)) = pairs.find(|(a, b)| plain(expected, a) != plain(actual, b)) {
        return Some((a.clone(), b.clone()));
    }
    let [before, after] = [(expected, old), (actual, new)]
        .map(|(text, all)| Vec::from_iter(all.iter().map(|it| plain(text, it))));
    let changes = capture_diff_slices(Algorithm::Myers, &before, &after);
    let change = changes.iter().find(|it| it.tag() != DiffTag::Equal)?;
    let span = |(text, start): (&[u8], usize), all: &[Range<usize>], part: Range<usize>| {
        let line = lines(&text[start..]).next().unwrap_or_default();
        let end = start + line.strip_suffix(b"\n").unwrap_or(line).len();
        match all.get(part.start) {
            Some(first) if part.is_empty() || is_number(&text[first.clone()]) => first.clone(),
            Some(first) => first.start..all[part.end - 1].end,
            None => token_at(text, end),
        }
    };
    Some((
        span(sides[0], old, change.old_range()),
        span(sides[1], new, change.new_range()),
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    fn departure(expected: &str, actual: &str, line: usize) -> Option<Departure> {
        let mismatch = Mismatch {
            file: None,
            is_stderr: false,
            expected: expected.into(),
            actual: actual.into(),
            focus: Some(line + 1),
            actual_line: line,
        };
        Departure::of(&mismatch, actual.as_bytes())
    }

    #[test]
    fn it_is_at_the_value_and_not_at_its_label() {
        for (expected, actual, at, found, wanted) in [
            ("Sum: 12\n", "Total: 13\n", 8, "13", "12"),
            ("1.50 2\n", "1.5 3\n", 4, "3", "2"),
            (
                "7 is not prime\n",
                "7 is prime\n",
                5,
                "\"prime\"",
                "\"not\"",
            ),
            ("1 2 3\n", "1 2\n", 3, "a line break", "3"),
            ("yes\n", "", 0, "nothing more", "\"yes\""),
            ("  *\n", "***\n", 0, "\"*\"", "a space"),
            ("  *\n", " *\n", 1, "\"*\"", "a space"),
        ] {
            let it = departure(expected, actual, 0).unwrap();
            assert_eq!((it.at, &*it.found, &*it.wanted), (at, found, wanted));
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn it_lies_within_the_output(expected in "[ab1.é \n-]{0,12}", actual in "[ab1.é \n-]{0,12}", line in 0..3usize) {
            if let Some(it) = departure(&expected, &actual, line) {
                prop_assert!(it.span.start <= it.at && it.at <= it.span.end && it.span.end <= actual.len());
            }
        }
    }
}
