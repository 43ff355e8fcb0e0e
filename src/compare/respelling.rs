//! Ways of writing right values that hide them from the comparer. Each is undone, and counts only
//! if every value is then right.

use itertools::Itertools;
use regex::bytes::{Captures, regex};

use crate::model::Cause;

pub fn respelt(expected: &[u8], actual: &[u8]) -> Option<(Cause, Vec<u8>)> {
    let ways = [
        (
            Cause::StrayBytes,
            without_zero_bytes as fn(&[u8], &[u8]) -> Option<Vec<u8>>,
        ),
        (Cause::NumberFormat, with_decimal_points),
        (Cause::Punctuation, with_parts_apart),
        (Cause::ExtraText, without_numbering),
    ];
    ways.into_iter()
        .find_map(|(cause, undo)| Some((cause, undo(expected, actual)?)))
}

fn without_zero_bytes(expected: &[u8], actual: &[u8]) -> Option<Vec<u8>> {
    let text = actual.iter().copied().filter(|&byte| byte != 0);
    (actual.contains(&0) && !expected.contains(&0)).then(|| text.collect())
}

fn with_decimal_points(expected: &[u8], actual: &[u8]) -> Option<Vec<u8>> {
    let (comma, point) = (
        regex!(r"(?-u)\b([0-9]+),([0-9]+)\b"),
        regex!(r"(?-u)[0-9]\.[0-9]"),
    );
    let is_local = comma.is_match(actual) && !point.is_match(actual) && point.is_match(expected);
    is_local.then(|| comma.replace_all(actual, b"$1.$2").into_owned())
}

/// `01.02.03` is a time or a date, and holds no fraction.
fn with_parts_apart(expected: &[u8], actual: &[u8]) -> Option<Vec<u8>> {
    let dotted = regex!(r"(?-u)\b([0-9]+)\.([0-9]+)\.([0-9]+)\b");
    (dotted.is_match(actual) && !dotted.is_match(expected))
        .then(|| dotted.replace_all(actual, b"$1:$2:$3").into_owned())
}

/// As in `2) 17` and `a[2] = 17`, where the lines count up or down.
fn without_numbering(expected: &[u8], actual: &[u8]) -> Option<Vec<u8>> {
    let numbered = regex!(r"(?m-u)^([^0-9\n-]*)([0-9]{1,6})(\] *[=:]|[).:] )");
    let number = |found: Captures| str::from_utf8(&found[2]).ok()?.parse::<i32>().ok();
    let numbers: Vec<_> = numbered
        .captures_iter(actual)
        .map(number)
        .collect::<Option<_>>()?;
    let mut steps = numbers.iter().tuple_windows().map(|(a, b)| b - a).dedup();
    let counts = matches!((steps.next(), steps.next()), (None | Some(1 | -1), None));
    (counts && *numbers.iter().min()? <= 1 && !numbered.is_match(expected))
        .then(|| numbered.replace_all(actual, b"$1 ").into_owned())
}
