//! What an input and its answer are like, in the ways that programs go wrong.
//!
//! No edit of the reference resembles a program with another design. Such a program still tends
//! to fail on a kind of input: all negative, a tie in second place, a zero in the middle. Cases
//! that differ in many traits meet most of those kinds.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;

use crate::rubric::{Constants, DomainKind, FieldValues};

/// Only this many fields of an input, and numbers of an answer, are looked at.
const MOST_FIELDS: usize = 6;
const MOST_ANSWERS: usize = 3;
/// The order of more single values than this has too many forms to cover.
const MOST_RANKED: usize = 4;
/// The ends of the letters and the digits, their neighbours, and what `printf` takes for a format.
const LANDMARKS: &[u8] = b"azAZ09`{@[/: %";

/// Something that is true of some inputs. Only whether two are the same matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trait(u64);

impl Trait {
    pub fn of(description: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        description.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// Having both, in either order.
    pub fn with(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

/// The traits of an input with these fields, whose answer is this text.
pub fn traits(columns: &[FieldValues], constants: &Constants, answer: &[u8]) -> Vec<Trait> {
    let columns = &columns[..columns.len().min(MOST_FIELDS)];
    let mut found = Vec::new();
    for (at, column) in columns.iter().enumerate() {
        found.extend(about(column.field, of_column(column)));
        found.extend(about(column.field, thresholds(column, constants)));
        for other in columns[..at].iter().filter(|c| c.kind == column.kind) {
            let relations = of_pair(&other.values, &column.values);
            found.extend(about((other.field, column.field), relations));
        }
    }
    found.extend(order_of_single_values(columns));
    found.extend(of_answer(answer, columns));
    found
}

/// An aspect, and how it is in one input.
type Aspect = (&'static str, i64);

fn about(subject: impl Hash + Copy, aspects: Vec<Aspect>) -> impl Iterator<Item = Trait> {
    aspects
        .into_iter()
        .map(move |one| Trait::of((subject, one)))
}

/// The aspects that hold.
fn flags<const N: usize>(all: [(&'static str, bool); N]) -> impl Iterator<Item = Aspect> {
    let holding = all.into_iter().filter(|(_, holds)| *holds);
    holding.map(|(name, _)| (name, 0))
}

fn of_column(column: &FieldValues) -> Vec<Aspect> {
    let values = &column.values[..];
    let mut aspects = match (column.kind, values) {
        (DomainKind::Number { decimals }, &[value]) => of_number(value, decimals),
        (DomainKind::Number { decimals }, _) => of_numbers(values, decimals),
        (DomainKind::Character, _) => of_characters(values),
        (DomainKind::Choice, _) => of_choices(values),
    };
    aspects.push(("length", roughly(values.len())));
    if values.len() > 1 {
        aspects.extend(of_list(values));
    }
    if let Some((low, high)) = column.bounds {
        aspects.extend(flags([
            ("lowest", values.contains(&low)),
            ("highest", values.contains(&high)),
        ]));
    }
    aspects
}

/// The values that are on or next to one of the reference's constants. A long list meets many by
/// chance, which tests none of them.
fn thresholds(column: &FieldValues, constants: &Constants) -> Vec<Aspect> {
    let DomainKind::Number { decimals } = column.kind else {
        return Vec::new();
    };
    let values = column.values.iter().take(MOST_RANKED).copied();
    let near = values.filter(|&value| constants.has_near(value, decimals));
    near.map(|value| ("threshold", value)).collect()
}

/// 0, 1, 2 and 3 each stand apart. Beyond them, only the magnitude does.
pub fn roughly(count: usize) -> i64 {
    match count {
        0..4 => count as i64,
        _ => 4 + i64::from(count.ilog10()),
    }
}

fn of_number(value: i64, decimals: u32) -> Vec<Aspect> {
    let one = 10u64.pow(decimals);
    let whole = value.unsigned_abs() / one;
    let digits = whole.to_string();
    let has_fraction = !value.unsigned_abs().is_multiple_of(one);
    let mut aspects = vec![
        ("sign", value.signum()),
        ("size", roughly(whole as usize) * value.signum()),
        ("even", (whole % 2) as i64),
        ("fraction", has_fraction.into()),
    ];
    aspects.extend(flags([
        ("ends in 0", whole > 0 && digits.ends_with('0')),
        ("holds 0", digits.trim_end_matches('0').contains('0')),
        (
            "power of ten",
            whole > 1 && digits.trim_end_matches('0') == "1",
        ),
        ("square", whole > 1 && whole.isqrt().pow(2) == whole),
    ]));
    aspects
}

fn of_numbers(values: &[i64], decimals: u32) -> Vec<Aspect> {
    let signs = values.iter().map(|value| 1 << (value.signum() + 1));
    let least = values.iter().min().map_or(0, |v| v / 10i64.pow(decimals));
    let most = values.iter().max().map_or(0, |v| v / 10i64.pow(decimals));
    vec![
        ("signs", signs.fold(0, |all, sign| all | sign)),
        ("least", signed_digits(least)),
        ("most", signed_digits(most)),
    ]
}

fn signed_digits(value: i64) -> i64 {
    let digits = value.unsigned_abs().checked_ilog10().map_or(0, |d| d + 1);
    i64::from(digits) * value.signum()
}

fn of_characters(codes: &[i64]) -> Vec<Aspect> {
    let mut aspects: Vec<_> = codes
        .first()
        .map(|&code| ("starts with", family(code)))
        .into_iter()
        .collect();
    aspects.extend(codes.last().map(|&code| ("ends with", family(code))));
    for &code in codes.iter().collect::<BTreeSet<_>>() {
        aspects.push(("has a", family(code)));
        if LANDMARKS.contains(&(code as u8)) {
            aspects.push(("has", code));
        }
    }
    let doubled = codes.windows(2).filter(|pair| pair[0] == pair[1]);
    let doubled: BTreeSet<_> = doubled.map(|pair| ("doubles", family(pair[0]))).collect();
    aspects.extend(doubled);
    aspects
}

fn family(code: i64) -> i64 {
    match code as u8 {
        b'a'..=b'z' => 0,
        b'A'..=b'Z' => 1,
        b'0'..=b'9' => 2,
        b' ' | b'\t' | b'\n' => 3,
        _ => 4,
    }
}

fn of_choices(places: &[i64]) -> Vec<Aspect> {
    let mut aspects: BTreeSet<_> = places
        .first()
        .map(|&place| ("first", place))
        .into_iter()
        .collect();
    aspects.extend(places.iter().map(|&place| ("has", place)));
    let pairs = places.windows(2);
    aspects.extend(pairs.map(|pair| ("in a row", pair[0] << 32 | pair[1])));
    aspects.into_iter().collect_vec()
}

/// It has two items or more.
fn of_list(values: &[i64]) -> Vec<Aspect> {
    let distinct: BTreeSet<_> = values.iter().collect();
    let halves = values
        .iter()
        .zip(values.iter().rev())
        .take(values.len() / 2);
    let unmirrored: Vec<bool> = halves.map(|(a, b)| a != b).collect();
    let steps = values
        .windows(2)
        .map(|pair| 1 << (pair[0].cmp(&pair[1]) as i8 + 1));
    let mut aspects = vec![
        ("odd length", values.len() as i64 % 2),
        ("steps", steps.fold(0, |all, step| all | step)),
        ("repeats", (values.len() - distinct.len()).min(2) as i64),
        ("unmirrored", places(unmirrored.into_iter())),
    ];
    for (name, extreme) in [("least at", distinct.first()), ("most at", distinct.last())] {
        let hits = values.iter().map(|value| Some(&value) == extreme);
        aspects.push((name, places(hits)));
    }
    aspects
}

/// Whether something holds at the start, in the middle and at the end, as three bits.
fn places(hits: impl ExactSizeIterator<Item = bool>) -> i64 {
    let length = hits.len();
    let hits = hits.enumerate().filter(|(_, hit)| *hit);
    hits.fold(0, |all, (at, _)| match at {
        0 => all | 1,
        _ if at + 1 == length => all | 4,
        _ => all | 2,
    })
}

fn of_pair(first: &[i64], second: &[i64]) -> Vec<Aspect> {
    match (first, second) {
        (&[a], &[b]) => {
            let mut aspects = vec![("order", a.cmp(&b) as i64)];
            aspects.extend(flags([
                ("next to", a.abs_diff(b) == 1),
                ("divides", a != b && a.checked_rem(b) == Some(0)),
                ("multiple", a != b && b.checked_rem(a) == Some(0)),
            ]));
            aspects
        }
        (&[single], list) | (list, &[single]) => {
            let twice = list.windows(2).any(|pair| pair == [single, single]);
            let mut aspects = vec![
                ("among", places(list.iter().map(|&item| item == single))),
                ("to length", single.cmp(&(list.len() as i64)) as i64),
            ];
            aspects.extend(flags([("twice in a row", twice)]));
            aspects
        }
        _ => {
            let differences = first.iter().zip(second).map(|(a, b)| a != b);
            let items: BTreeSet<_> = first.iter().collect();
            let shared = second.iter().map(|item| items.contains(item));
            vec![
                ("lengths", first.len().cmp(&second.len()) as i64),
                ("starts", first.cmp(second) as i64),
                ("ends", first.iter().rev().cmp(second.iter().rev()) as i64),
                ("differ at", places(differences)),
                ("shared", places(shared)),
            ]
        }
    }
}

/// Which of a few single numbers are larger than which, and which are tied.
fn order_of_single_values(columns: &[FieldValues]) -> Vec<Trait> {
    let numbers = columns
        .iter()
        .filter(|column| matches!(column.kind, DomainKind::Number { .. }));
    let values: Vec<i64> = numbers.flat_map(|column| column.values.clone()).collect();
    if !(3..=MOST_RANKED).contains(&values.len()) {
        return Vec::new();
    }
    let ranks = values
        .iter()
        .map(|a| values.iter().filter(|&b| b < a).count());
    let mut ranks: Vec<usize> = ranks.collect();
    let order = Trait::of(("ranks", &ranks));
    ranks.sort_unstable();
    vec![order, Trait::of(("ties", &ranks))]
}

fn of_answer(answer: &[u8], columns: &[FieldValues]) -> Vec<Trait> {
    let text = String::from_utf8_lossy(answer);
    let lines = roughly(text.trim().lines().count());
    let mut found = vec![Trait::of(("lines", lines))];
    let words = text.split(|c: char| !c.is_ascii_digit() && !"-.".contains(c));
    let numbers = words.filter_map(number).take(MOST_ANSWERS);
    for (at, (value, decimals)) in numbers.enumerate() {
        let whole = value / 10i64.pow(decimals);
        let singles = columns.iter().filter(|column| column.values == [value]);
        let copied: Vec<_> = singles.map(|column| column.field).collect();
        found.extend([
            Trait::of((
                "answer",
                at,
                value.signum(),
                roughly(whole.unsigned_abs() as usize),
            )),
            Trait::of(("copied", at, copied)),
        ]);
    }
    found
}

/// In units of its last decimal, with how many it has.
fn number(word: &str) -> Option<(i64, u32)> {
    let word = word.trim_end_matches('.');
    let decimals = word.split_once('.').map_or(0, |(_, digits)| digits.len());
    let units = word.replacen('.', "", 1).parse().ok()?;
    (decimals <= 18).then_some((units, decimals as u32))
}

/// The fields of an input that no pattern describes, going by its lines.
pub fn columns_of_text(text: &[u8]) -> Vec<FieldValues> {
    let text = String::from_utf8_lossy(text);
    let mut columns = Vec::new();
    for (line, text) in text.lines().take(MOST_FIELDS).enumerate() {
        let numbers: Option<Vec<_>> = text.split_whitespace().map(number).collect();
        let decimals = numbers.iter().flatten().map(|number| number.1).max();
        let (kind, values) = match numbers.zip(decimals) {
            Some((numbers, decimals)) => {
                let units = numbers
                    .iter()
                    .map(|&(units, own)| units.saturating_mul(10i64.pow(decimals - own)));
                (DomainKind::Number { decimals }, units.collect())
            }
            None => (
                DomainKind::Character,
                text.bytes().map(i64::from).collect_vec(),
            ),
        };
        // A short first line holds single values, such as sizes. Any other is a list.
        let are_single = line == 0 && kind != DomainKind::Character && values.len() <= MOST_RANKED;
        let lists = values.chunks(if are_single { 1 } else { values.len().max(1) });
        columns.extend(lists.enumerate().map(|(place, values)| FieldValues {
            field: (line, place),
            kind,
            bounds: None,
            values: values.to_vec(),
        }));
    }
    columns
}
