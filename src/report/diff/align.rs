//! Which line of a program's output stands for which expected line.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use similar::{Algorithm, capture_diff_slices};

/// An index into the expected lines and one into the actual lines. One of them may be absent.
pub type AlignedLines = (Option<usize>, Option<usize>);

/// How many surplus lines are searched for a line's partner.
const LOOKAHEAD: usize = 16;

/// Pairs every line once, in order. The caller bounds the work by bounding the lines.
pub fn align(expected: &[&[u8]], actual: &[&[u8]]) -> Vec<AlignedLines> {
    if run_in_step(expected, actual) {
        return (0..expected.len())
            .map(|line| (Some(line), Some(line)))
            .collect();
    }
    let keys = |lines: &[&[u8]]| lines.iter().map(|line| loose_key(line)).collect_vec();
    let mut pairs = Vec::new();
    for op in capture_diff_slices(Algorithm::Myers, &keys(expected), &keys(actual)) {
        let (old, new) = (op.old_range(), op.new_range());
        if old.len() <= new.len() {
            pairs.extend(spread(expected, old, actual, new));
        } else {
            pairs.extend(
                spread(actual, new, expected, old)
                    .into_iter()
                    .map(|(new, old)| (old, new)),
            );
        }
    }
    pairs
}

/// Whether the outputs have the same wording line for line, and differ in their values. A search
/// would only be misled by values that happen to turn up on another line.
fn run_in_step(expected: &[&[u8]], actual: &[&[u8]]) -> bool {
    fn letters(line: &[u8]) -> impl Iterator<Item = u8> {
        line.iter()
            .filter(|byte| byte.is_ascii_alphabetic())
            .map(u8::to_ascii_lowercase)
    }
    let sample = expected.iter().zip(actual).take(LOOKAHEAD);
    expected.len() == actual.len()
        && sample
            .clone()
            .filter(|(old, new)| letters(old).eq(letters(new)))
            .count()
            * 2
            > sample.len()
}

/// A hash that ignores spacing and case. A collision can only spoil the pairing.
fn loose_key(line: &[u8]) -> u64 {
    let solid = line.iter().filter(|byte| !byte.is_ascii_whitespace());
    solid.fold(0, |key: u64, byte| {
        key.wrapping_mul(257)
            .wrapping_add(byte.to_ascii_lowercase().into())
    })
}

/// Gives each of the `few` lines the likeliest of the `many`, and leaves the others unpaired.
fn spread(
    few: &[&[u8]],
    from: Range<usize>,
    many: &[&[u8]],
    mut among: Range<usize>,
) -> Vec<AlignedLines> {
    let mut pairs = Vec::new();
    for line in from.clone() {
        let surplus = among.len() - (from.end - line);
        // A nearer line wins unless a farther one is clearly more alike.
        let merit =
            |skip: &usize| likeness(few[line], many[among.start + skip]).saturating_sub(4 * skip);
        let skip = (0..=surplus.min(LOOKAHEAD))
            .min_by_key(|skip| Reverse(merit(skip)))
            .unwrap_or(0);
        pairs.extend(among.by_ref().take(skip).map(|other| (None, Some(other))));
        pairs.push((Some(line), among.next()));
    }
    pairs.extend(among.map(|other| (None, Some(other))));
    pairs
}

/// From 0, for a blank line against text, to 120, by how much the lines share at their ends.
fn likeness(a: &[u8], b: &[u8]) -> usize {
    let (a, b) = (a.trim_ascii(), b.trim_ascii());
    if a.is_empty() != b.is_empty() {
        return 0;
    }
    let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let start = a.iter().zip(b).take_while(same).count();
    let end = a[start..]
        .iter()
        .rev()
        .zip(b[start..].iter().rev())
        .take_while(same)
        .count();
    20 + 100 * (start + end) / a.len().max(b.len()).max(1)
}
