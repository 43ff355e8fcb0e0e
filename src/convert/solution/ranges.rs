//! Guessing the values that each part of an input may take. A guess errs toward what any handout
//! would allow.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::samples::Seen;
use crate::c::reads::{ReadValue, Reads, Usage, ValueKind};

const LONGEST_TEXT: i64 = 100;
const WORDS: [&str; 10] = [
    "level", "apple", "orange", "noon", "river", "banana", "radar", "stone", "cat", "window",
];
const PHRASES: [&str; 6] = [
    "the quick brown fox",
    "never odd or even",
    "a cat sat on the mat",
    "hello world",
    "red green blue",
    "to be or not to be",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    Full,
    /// These two are for a solution that fails on many inputs of the one before.
    Positive,
    Small,
    /// For examples.
    Typical,
}

pub struct Guesser<'a> {
    pub reads: &'a Reads,
    pub seen: &'a Seen,
    pub scale: Scale,
}

/// What stands between a pattern's braces, and why.
pub struct Guess {
    pub values: String,
    pub reason: String,
}

/// What the loops that go by a value say of it.
#[derive(Default, Clone)]
pub struct Role {
    /// It counts a list, which holds so many if it is an array.
    pub counts: Option<Option<i64>>,
    /// It counts rows or columns.
    pub is_nested: bool,
    /// The value that ends its list.
    pub sentinel: Option<i64>,
}

impl Guesser<'_> {
    pub fn guess(&self, value: &ReadValue, role: &Role) -> Guess {
        let usage = self
            .reads
            .usage
            .get(&value.name)
            .cloned()
            .unwrap_or_default();
        let seen = self.seen.get(&value.name).map_or(&[][..], Vec::as_slice);
        let is_command = usage.choices.len() > 1
            && value.kind != ValueKind::Line
            && value.room.is_none()
            && (value.kind != ValueKind::Word || usage.choices.iter().all(|it| it.len() > 1));
        match value.kind {
            _ if is_command
                && (value.kind != ValueKind::Character
                    || usage
                        .choices
                        .iter()
                        .any(|it| !"aeiouAEIOU".contains(it.as_str()))) =>
            {
                Guess {
                    values: usage.choices.iter().join("|"),
                    reason: "one of those that the solution tests for".to_owned(),
                }
            }
            ValueKind::Whole | ValueKind::Decimal => self.number(value, &usage, seen, role),
            _ => self.text(value, seen),
        }
    }

    fn number(&self, value: &ReadValue, usage: &Usage, seen: &[String], role: &Role) -> Guess {
        let is_whole = value.kind == ValueKind::Whole;
        let (least, most) = usage.numbers.iter().copied().minmax().into_option().unzip();
        let tests_sign = least.is_some_and(|it| it <= 0) && role.counts.is_none();
        let (mut low, mut high, mut reason) = match (usage.demanded, role.counts) {
            (Some((low, high)), _) => (
                low,
                high,
                "the solution asks again for any other".to_owned(),
            ),
            (_, Some(room)) if role.is_nested => (
                1,
                room.unwrap_or(8).min(8),
                "it counts rows or columns".to_owned(),
            ),
            (_, Some(Some(room))) => (
                1,
                (room - 1).clamp(1, 100),
                match room {
                    ..=101 => format!(
                        "it counts a list, whose array holds {room}, of which one may be spare"
                    ),
                    _ => format!("it counts a list, kept short here though its array holds {room}"),
                },
            ),
            (_, Some(None)) => (1, 20, "it counts a list".to_owned()),
            _ if usage.is_limit && is_whole => (
                1,
                if value.room.is_some() { 12 } else { 30 },
                "a loop runs up to it".to_owned(),
            ),
            _ if usage.is_split && is_whole => (
                1,
                if value.room.is_some() { 999 } else { 9999 },
                "it is divided into parts".to_owned(),
            ),
            _ if usage.is_natural => (1, 100, "it is a divisor, a size or the like".to_owned()),
            _ if least > Some(0) => (
                0,
                100,
                "it is compared only with numbers above 0".to_owned(),
            ),
            _ => (-100, 100, "nothing in the solution limits it".to_owned()),
        };
        let is_free = role.counts.is_none() && usage.demanded.is_none() && !usage.is_limit;
        if let Some((least, most)) = least
            .zip(most)
            .filter(|_| is_free && !usage.numbers.iter().all(|it| (0..=1).contains(it)))
        {
            let is_small = least > 0 && most < 32 && is_whole && !usage.is_split;
            (low, high) = (
                low.min(least),
                if is_small {
                    most + 2
                } else {
                    high.max(most + if most >= 100 { most / 2 } else { 0 })
                },
            );
            reason += ", and the solution's tests of it lie within this";
        }
        let numbers = seen
            .iter()
            .filter_map(|it| it.parse::<f64>().ok())
            .filter(|it| it.abs() < 1e9);
        if let Some((least, most)) = numbers
            .minmax()
            .into_option()
            .filter(|_| usage.demanded.is_none())
        {
            let ceiling = role
                .counts
                .flatten()
                .unwrap_or(if is_free { i64::MAX } else { 200 });
            let has_no_negatives = least >= 0.0 && seen.len() >= 3 && !tests_sign;
            low = if has_no_negatives { low.max(1) } else { low }.min(least.floor() as i64);
            high = high.max((most.ceil() as i64).min(ceiling));
            reason += "; it fits the samples";
        }
        let narrowed = match self.scale {
            Scale::Full => (low, high),
            Scale::Positive => (1, high.min(30)),
            _ if role.counts.is_some() => (2 + i64::from(!role.is_nested), 4),
            Scale::Small => (1, 6),
            Scale::Typical if usage.is_limit => (3, 8),
            Scale::Typical if usage.is_split => (100, high),
            Scale::Typical if usage.numbers.len() > 1 => (1, high),
            Scale::Typical => (2, 30),
        };
        if narrowed.0.max(low) <= narrowed.1.min(high) {
            (low, high) = (narrowed.0.max(low), narrowed.1.min(high));
        }
        // Whatever ends a list cannot be in it, and nor may what lies beyond that.
        match role.sentinel.filter(|it| (low..=high).contains(it)) {
            Some(end) if end <= 1 => low = end.max(0) + i64::from(end >= 0),
            Some(end) => high = end - 1,
            None => {}
        }
        let places = match (is_whole, self.scale) {
            (true, _) => "",
            (false, Scale::Typical) => ".0",
            (false, _) => ".00",
        };
        if matches!(self.scale, Scale::Positive | Scale::Small) {
            reason = "the solution failed on a wider range".to_owned();
        }
        Guess {
            values: format!("{low}{places}..{}{places}", high.max(low)),
            reason,
        }
    }

    fn text(&self, value: &ReadValue, seen: &[String]) -> Guess {
        let shown: BTreeSet<char> = seen
            .iter()
            .flat_map(|it| it.chars())
            .filter(char::is_ascii_graphic)
            .collect();
        let named = &self.reads.letters;
        let has = |test: fn(&char) -> bool| shown.iter().chain(named).any(test);
        let is_numeral = match shown.is_empty() {
            true => {
                named.iter().any(char::is_ascii_digit)
                    && named.iter().all(char::is_ascii_digit)
                    && value.kind == ValueKind::Word
            }
            false => shown.iter().all(char::is_ascii_digit),
        };
        let others = shown
            .iter()
            .chain(named)
            .filter(|it| it.is_ascii_punctuation() && !"{}|=*".contains(**it))
            .unique();
        let others: String = others
            .map(|it| {
                if "\\-]".contains(*it) {
                    format!("\\{it}")
                } else {
                    it.to_string()
                }
            })
            .collect();
        let class = [
            if is_numeral { "" } else { "a-z" },
            if !is_numeral && has(char::is_ascii_uppercase) {
                "A-Z"
            } else {
                ""
            },
            if has(char::is_ascii_digit) { "0-9" } else { "" },
            &others,
            if value.kind == ValueKind::Line {
                " "
            } else {
                ""
            },
        ];
        let class = format!("[{}]", class.concat());
        let longest = value.length.map_or(
            if value.kind == ValueKind::Line {
                40
            } else {
                12
            },
            |it| it.clamp(1, LONGEST_TEXT),
        );
        let longest = if matches!(self.scale, Scale::Full | Scale::Positive) {
            longest
        } else {
            longest.min(8)
        };
        let readable = if value.kind == ValueKind::Line {
            &PHRASES[..]
        } else {
            &WORDS
        };
        let readable = readable
            .iter()
            .filter(|it| value.length.is_none_or(|most| it.len() as i64 <= most))
            .collect_vec();
        let values = match (value.kind, self.scale) {
            (ValueKind::Character, Scale::Typical) if !is_numeral => "a|e|o|t".to_owned(),
            (ValueKind::Character, _) => class,
            (_, Scale::Typical) if !is_numeral && readable.len() > 1 => readable.iter().join("|"),
            (_, Scale::Typical) => format!(
                "{} * {}..{longest}",
                class.replace("0-9", "1-9"),
                longest.min(3)
            ),
            _ => format!("{class} * 1..{longest}"),
        };
        let source = if shown.is_empty() {
            "the solution"
        } else {
            "the solution and the samples"
        };
        Guess {
            values,
            reason: format!("the kinds of character and the length are from {source}"),
        }
    }
}
