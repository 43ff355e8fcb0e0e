//! What the property tests share. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` give them other inputs.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

/// What parsers trip over: halves of pairs, the edges of numbers, and bytes of wide characters.
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "{", "}", "(", ")", "[", "]", "<", ">", "\"", "'", "\"\"\"", "\\", "/*", "#", "%", "$", "*", "|",
    "&", ":", ";", ",", "=", "-", ".", "..", "/", " ", "\t", "\n", "\r\n", "\r", "\0", "é", "語",
    "\u{a0}", "\u{feff}", "0", "-1", "0.5", "1e999", "nan", "4294967296", "9223372036854775807",
    "-9223372036854775808", "99999999999999999999",
];

/// The same inputs on every run.
pub fn seeded() -> Config {
    Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(2005),
        failure_persistence: None,
        ..Default::default()
    }
}

/// One of these texts, with some stretches cut, repeated or replaced.
pub fn mangled(texts: &'static [&'static str]) -> impl Strategy<Value = String> {
    let edit = (0..5, any::<(Index, Index)>(), 0..12usize, select(AWKWARD));
    let edits = prop::collection::vec(edit, 0..6);
    (select(texts), select(texts), edits).prop_map(|(text, other, edits)| {
        let mut text: Vec<char> = text.chars().collect();
        for (kind, (at, from), length, awkward) in edits {
            let start = at.index(text.len() + 1);
            let end = text.len().min(start + length);
            let borrowed = other.chars().skip(from.index(other.chars().count()));
            let (replaced, new): (_, Vec<char>) = match kind {
                0 => (start..end, Vec::new()),
                1 => (start..end, text[start..end].repeat(3)),
                2 => (start..start, borrowed.take(3 * length).collect()),
                3 => (start..end.min(start + 1), awkward.chars().collect()),
                _ => (start..start, awkward.chars().collect()),
            };
            text.splice(replaced, new);
        }
        text.into_iter().collect()
    })
}
