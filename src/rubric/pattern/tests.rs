use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;

use super::{Constants, Pattern};
use crate::fuzz::{mangled, seeded};

fn nth(pattern: &str, number: usize) -> String {
    let pattern = Pattern::parse(pattern).unwrap();
    pattern.draw(9, number, &Constants::default()).unwrap().text
}

/// Draws for a reference that mentions 4321.
fn many(pattern: &str) -> Vec<String> {
    let pattern = Pattern::parse(pattern).unwrap();
    let constants = Constants::new(["4321".to_owned()]);
    let edges = (0..400).map(|number| pattern.draw(3, number, &constants));
    edges.flatten().map(|s| s.text).collect()
}

fn numbers(text: &str) -> Vec<i64> {
    let words = text.split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

fn shrunk(pattern: &str, start: &str, fails: impl Fn(&[i64]) -> bool) -> String {
    let pattern = Pattern::parse(pattern).unwrap();
    let sample = pattern.read(start).unwrap();
    let smallest = pattern.shrink(sample, 200, &mut |text| Ok(fails(&numbers(text))));
    smallest.unwrap().text
}

#[test]
fn the_first_two_inputs_hold_the_bounds() {
    let pattern = "{n = 1..3} {{{up|down}}}\n{-1.5..2 * n}\n{repeat n} {a..c * 2}";
    assert_eq!(nth(pattern, 0), "1 {up}\n-1.5\naa\n");
    assert_eq!(nth(pattern, 1), "3 {down}\n2.0 2.0 2.0\ncc\ncc\ncc\n");
}

#[test]
fn bounds_may_be_worked_out_from_earlier_values() {
    let pattern = "{n = 2..5} {0..n-1} {1..n} {-n..2*n+1} {n/2} {0.0..n} {7 * n-1}";
    assert_eq!(nth(pattern, 0), "2 0 1 -2 1 0.0 7\n");
    assert_eq!(nth(pattern, 1), "5 4 5 11 2 5.0 7 7 7 7\n");
    assert_eq!(nth("{a = 1..2} {c = 3..4} {a..c}", 1), "2 4 c\n");
    let inputs = many("{n = 1..9} {n+1..9}");
    assert!(inputs.len() > 200, "a draw that cannot go on is left out");
    for pair in inputs.iter().map(|text| numbers(text)) {
        assert!(pair[0] < pair[1] && pair[1] <= 9, "{pair:?}");
    }
}

#[test]
fn a_class_and_joined_ranges_give_all_their_members_and_no_others() {
    let characters: BTreeSet<char> = many(r"{[a-cX \t\]-] * 0..9}").concat().chars().collect();
    assert_eq!(characters.into_iter().collect::<String>(), "\t\n -X]abc");
    let values: BTreeSet<_> = numbers(&many("{-2..-1 or 1..2 or 50}").concat())
        .into_iter()
        .collect();
    assert_eq!(values.into_iter().collect_vec(), [-2, -1, 1, 2, 50]);
}

#[test]
fn lists_may_be_distinct_and_in_order() {
    for text in many("{n = 0..6}\n{1..n * n distinct}\n{-3..3 * n sorted distinct}") {
        let lines: Vec<_> = text.lines().map(numbers).collect();
        let places: BTreeSet<_> = lines[1].iter().copied().collect();
        assert!(places.into_iter().eq(1..=lines[0][0]), "{text}");
        assert!(lines[2].is_sorted_by(|a, b| a < b), "{text}");
    }
    for text in many("{0..99 * 5 descending}") {
        assert!(numbers(&text).is_sorted_by(|a, b| a >= b), "{text}");
    }
}

#[test]
fn draws_reach_thresholds_ties_and_palindromes() {
    let inputs = many("{-1000000..1000000} {-1000000..1000000} {-1000000..1000000}");
    let triples: Vec<_> = inputs.iter().map(|text| numbers(text)).collect();
    let values = triples.concat();
    for wanted in [0, 1, -1, 999_999, 4320, 4321, 4322, 100] {
        assert!(values.contains(&wanted), "no {wanted}");
    }
    let mut wide = triples.iter().filter(|t| (10..999_999).contains(&t[0]));
    assert!(wide.any(|t| t[0] == t[1] && t[2] < t[0]));

    let words = many("{a..z * 1..60}");
    let long = words.iter().map(|w| w.trim()).filter(|word| word.len() > 6);
    let mut varied = long.filter(|word| word.chars().collect::<BTreeSet<_>>().len() > 2);
    assert!(varied.any(|word| word.chars().eq(word.chars().rev())));
}

#[test]
fn shrinking_keeps_counts_ties_and_thresholds() {
    let has_twins = shrunk("{n = 1..9}\n{1..999 * n}", "5\n70 812 33 812 5\n", |all| {
        all[1..].iter().collect::<BTreeSet<_>>().len() < all.len() - 1
    });
    assert_eq!(has_twins, "2\n1 1\n");
    let table = "{rows = 1..5} {columns = 1..5}\n{repeat rows} {-500..500 * columns}";
    let has_low = shrunk(table, "2 3\n4 5 6\n7 8 -450\n", |all| {
        all.iter().any(|&value| value < -100)
    });
    assert_eq!(has_low, "1 1\n-101\n");
}

#[test]
fn text_that_does_not_fit_is_not_read() {
    let pattern = Pattern::parse("{n = 1..3}\n{1..9 * n sorted}").unwrap();
    for text in ["2\n1\n", "2\n5 1\n", "1\n10\n", "1\n1\nmore\n", ""] {
        assert!(pattern.read(text).is_none(), "{text:?}");
    }
}

#[test]
fn a_fault_names_its_line() {
    for bad in [
        "{9..1}",
        "{m}",
        "{1..9",
        "{1..9 * -1..2}",
        "{repeat 9999} {1..9 * 9999}",
        "{w = a..z * 100000} {w * 100000}",
        "{}",
        "{1..m-1}",
        "{w = a..z} {1..w}",
        "{n = 0..9} {1..9/n}",
        "{n = 1..9999} {1..9 * n*n}",
        "{n = 1..9999999999} {n*n}",
        "{[z-a]}",
        "{[é]}",
        r"{[\d]}",
        "{1..5 * 6 distinct}",
        "{1..5 * 3 sorted descending}",
    ] {
        let fault = Pattern::parse(&format!("fine\n{bad}")).unwrap_err();
        assert_eq!(fault.line, 2, "{bad}");
    }
}

/// Text that is often a pattern, and often nearly one.
const PATTERN_LIKE: &str = concat!(
    r"(\{n=0\.\.4\})?(\{(repeat |n=)?",
    r"([-0-9nzé.|+/]{1,3}(\.\.[-0-9nz.*]{1,2})?|\[[a-z\\ -]{0,4}\])",
    r"( \* [n3]( distinct| sorted)?)?\}|[ {}é\n]){0,3}",
);

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_mangled_pattern_is_refused_at_a_line_or_drawn(text in mangled(&[
        "{n = 1..3} {{{up|down}}}\n{-1.5..2 * n}\n{repeat n} {a..c * 2}",
        "{n = 2..5} {0..n-1} {-n..2*n+1} {n/2} {0.0..n} {7 * n-1}\n{w = [a-cX \\t] * 0..9} {w}",
        "{n = 0..6}\n{1..n * n distinct}\n{-3..-1 or 1..9 * n sorted distinct} {0..9 * 2 descending}",
    ]), number in 0..40usize) {
        match Pattern::parse(&text) {
            Err(fault) => prop_assert!((1..=text.lines().count()).contains(&fault.line)),
            Ok(pattern) => {
                pattern.named_fields("the input");
                let drawn = pattern.draw(1, number, &Constants::new(["-7".to_owned()]));
                if let Some(sample) = drawn.filter(|it| it.text.len() < 4096) {
                    pattern.read(&sample.text);
                    let values = sample.picks.len();
                    let smallest = pattern.shrink(sample, 20, &mut |_| Ok(true)).unwrap();
                    prop_assert!(smallest.picks.len() <= values);
                }
            }
        }
    }

    #[test]
    fn numbers_stay_in_range(a: i64, b: i64, seed: u64, number in 0..9usize) {
        let range = a.min(b)..=a.max(b);
        let pattern = format!("{{{}..{} * 4}}", range.start(), range.end());
        let pattern = Pattern::parse(&pattern).unwrap();
        let constants = Constants::new([a.to_string()]);
        let sample = pattern.draw(seed, number, &constants).unwrap();
        prop_assert!(numbers(&sample.text).iter().all(|n| range.contains(n)));
    }

    #[test]
    fn whatever_parses_draws_repeatably_and_shrinks(text in PATTERN_LIKE) {
        if let Ok(pattern) = Pattern::parse(&text) {
            let text = || pattern.draw(1, 2, &Constants::default()).map(|it| it.text);
            prop_assert_eq!(text(), text());
            if let Some(sample) = pattern.draw(1, 2, &Constants::default()) {
                let values = sample.picks.len();
                let smallest = pattern.shrink(sample, 20, &mut |_| Ok(true)).unwrap();
                prop_assert!(smallest.picks.len() <= values);
            }
        }
    }

    #[test]
    fn a_drawn_input_is_read_back(seed: u64) {
        let pattern = "{n = 0..4} {up|down}\n{repeat n} {-1.5..n}:{[a-c ] * 0..5}\n{1..9 * n}";
        let pattern = Pattern::parse(pattern).unwrap();
        let sample = pattern.draw(seed, 0, &Constants::default()).unwrap();
        prop_assert!(pattern.read(&sample.text).is_some(), "{}", sample.text);
    }
}
