//! Patterns for generated input: text with `{...}` where it varies.

use std::collections::{BTreeMap, HashMap};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::Serialize;

use crate::lab::LineFault;
use crate::model::Digest;

/// The most values that one input may hold.
const MOST_VALUES: i64 = 2_000_000;
const FORMS: &str = "write {1..9}, {0.0..9.9}, {a..z}, {red|green}, {n = 1..9}, {n}, {1..9 * n}, or start a line \
                     with {repeat n}; {{ and }} are plain braces";

#[derive(Debug, Clone, Default, Serialize)]
pub struct Pattern(Vec<Line>);

#[derive(Debug, Clone, Serialize)]
struct Line {
    repeat: Option<Value>,
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone, Serialize)]
enum Piece {
    Text(String),
    Field {
        name: Option<String>,
        value: Value,
        times: Option<Value>,
    },
}

#[derive(Debug, Clone, Serialize)]
enum Value {
    /// In units of the last decimal.
    Numbers {
        low: i64,
        high: i64,
        decimals: u32,
    },
    Characters(char, char),
    Choice(Vec<String>),
    Named(String),
}

/// For each name, the most that it can be as a count, if it can be one.
type Names = HashMap<String, Option<i64>>;

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, LineFault> {
        let (mut names, mut lines, mut values) = (Names::new(), Vec::new(), 0i64);
        for (index, line) in text.lines().enumerate() {
            let fault = |problem, fix: &str| LineFault {
                line: index + 1,
                problem,
                fix: fix.to_owned(),
            };
            let (line, most) =
                parse_line(line, &mut names).map_err(|problem| fault(problem, FORMS))?;
            values = values.saturating_add(most);
            if values > MOST_VALUES {
                return Err(fault(
                    format!("an input could hold over {MOST_VALUES} values"),
                    "repeat less",
                ));
            }
            lines.push(line);
        }
        Ok(Self(lines))
    }

    /// Input `number` of a series, from 0. The first has every lower bound, and the second every upper one.
    pub fn expand(&self, seed: u64, number: usize) -> String {
        let random = ChaCha8Rng::from_seed(*Digest::of(&(seed, number as u64)).as_bytes());
        let mut draw = Draw {
            random,
            number,
            named: BTreeMap::new(),
        };
        let mut text = String::new();
        for line in &self.0 {
            for round in 0..draw.count(line.repeat.as_ref()) {
                line.pieces
                    .iter()
                    .for_each(|piece| text += &draw.piece(piece, round == 0));
                text.push('\n');
            }
        }
        text
    }
}

/// Also returns the most values that the line can hold.
fn parse_line(mut rest: &str, names: &mut Names) -> Result<(Line, i64), String> {
    let mut line = Line {
        repeat: None,
        pieces: Vec::new(),
    };
    let (mut rounds, mut values) = (1, 1i64);
    if let Some((count, after)) = rest
        .strip_prefix("{repeat ")
        .and_then(|rest| rest.split_once('}'))
    {
        let (count, most) = parse_count(count, names)?;
        (line.repeat, rounds, rest) = (Some(count), most, after.strip_prefix(' ').unwrap_or(after));
    }
    while let Some(start) = rest.find(['{', '}']) {
        let (before, from) = rest.split_at(start);
        if from.starts_with("{{") || from.starts_with("}}") {
            line.pieces.push(Piece::Text(rest[..=start].to_owned()));
            rest = &from[2..];
            continue;
        }
        let (field, after) = from
            .strip_prefix('{')
            .and_then(|from| from.split_once('}'))
            .ok_or("a brace has no partner")?;
        let (field, most) = parse_field(field, names, line.repeat.is_some())?;
        line.pieces.extend([Piece::Text(before.to_owned()), field]);
        (values, rest) = (values.saturating_add(most), after);
    }
    line.pieces.push(Piece::Text(rest.to_owned()));
    Ok((line, values.saturating_mul(rounds)))
}

fn parse_field(field: &str, names: &mut Names, repeated: bool) -> Result<(Piece, i64), String> {
    let (name, field) = match field.split_once('=') {
        Some((name, value)) if is_name(name.trim()) => (Some(name.trim().to_owned()), value),
        _ => (None, field),
    };
    let (value, times) = match field
        .rsplit_once(" * ")
        .filter(|(_, times)| !times.contains('|'))
    {
        Some((value, times)) => (parse_value(value, names)?, Some(parse_count(times, names)?)),
        None => (parse_value(field, names)?, None),
    };
    if let Some(name) = &name {
        let most = most_as_count(&value, names).filter(|_| times.is_none());
        // A repeated line may not occur at all, which leaves an earlier value of the name in place.
        let earlier = names
            .get(name)
            .copied()
            .filter(|_| repeated)
            .unwrap_or(most);
        names.insert(
            name.clone(),
            most.zip(earlier).map(|(most, earlier)| most.max(earlier)),
        );
    }
    let (times, most) = times.unzip();
    Ok((Piece::Field { name, value, times }, most.unwrap_or(1)))
}

fn parse_count(text: &str, names: &Names) -> Result<(Value, i64), String> {
    let value = parse_value(text, names)?;
    let most = most_as_count(&value, names)
        .ok_or(format!("`{}` is not a count of 0 or more", text.trim()))?;
    Ok((value, most))
}

fn most_as_count(value: &Value, names: &Names) -> Option<i64> {
    match value {
        Value::Numbers {
            low: 0..,
            high,
            decimals: 0,
        } => Some(*high),
        Value::Choice(choices) => choices
            .iter()
            .try_fold(0, |most, c| Some(most.max(c.parse::<u32>().ok()?.into()))),
        Value::Named(name) => names.get(name).copied().flatten(),
        _ => None,
    }
}

fn parse_value(text: &str, names: &Names) -> Result<Value, String> {
    let text = text.trim();
    if text.contains('|') {
        return Ok(Value::Choice(
            text.split('|')
                .map(|choice| choice.trim().to_owned())
                .collect(),
        ));
    }
    if is_name(text) {
        let known = names
            .contains_key(text)
            .then(|| Value::Named(text.to_owned()));
        return known.ok_or(format!(
            "`{text}` has not been given a value, as in {{{text} = 1..9}}"
        ));
    }
    let (low, high) = text
        .split_once("..")
        .map_or((text, text), |(low, high)| (low.trim(), high.trim()));
    let places = |number: &str| {
        number
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len() as u32)
    };
    let decimals = places(low).max(places(high));
    let units = |n: &str| {
        n.replacen('.', "", 1)
            .parse::<i64>()
            .ok()?
            .checked_mul(10i64.checked_pow(decimals - places(n))?)
    };
    match (
        units(low).zip(units(high)),
        low.parse::<char>(),
        high.parse::<char>(),
    ) {
        (Some((low, high)), ..) if low <= high && decimals <= 18 => Ok(Value::Numbers {
            low,
            high,
            decimals,
        }),
        (None, Ok(low), Ok(high)) if low <= high && high.is_ascii() => {
            Ok(Value::Characters(low, high))
        }
        _ => Err(format!(
            "`{text}` is not a range from low to high, a choice or a name"
        )),
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

struct Draw {
    random: ChaCha8Rng,
    number: usize,
    named: BTreeMap<String, String>,
}

impl Draw {
    fn piece(&mut self, piece: &Piece, first_round: bool) -> String {
        match piece {
            Piece::Text(text) => text.clone(),
            Piece::Field { name, value, times } => {
                let alone = first_round && times.is_none();
                let values: Vec<_> = (0..self.count(times.as_ref()))
                    .map(|_| self.value(value, alone))
                    .collect();
                let text = values.join(if matches!(value, Value::Characters(..)) {
                    ""
                } else {
                    " "
                });
                self.named
                    .extend(name.clone().map(|name| (name, text.clone())));
                text
            }
        }
    }

    fn count(&mut self, count: Option<&Value>) -> usize {
        count.map_or(1, |count| self.value(count, true).parse().unwrap_or(0))
    }

    fn value(&mut self, value: &Value, alone: bool) -> String {
        match value {
            Value::Numbers {
                low,
                high,
                decimals: 0,
            } => self.between(*low, *high).to_string(),
            &Value::Numbers {
                low,
                high,
                decimals,
            } => {
                let (units, unit) = (self.between(low, high), 10u64.pow(decimals));
                let (sign, size) = (if units < 0 { "-" } else { "" }, units.unsigned_abs());
                format!(
                    "{sign}{}.{:0width$}",
                    size / unit,
                    size % unit,
                    width = decimals as usize
                )
            }
            &Value::Characters(low, high) => {
                char::from(self.between(low as i64, high as i64) as u8).to_string()
            }
            // The first inputs go through the choices in turn, so that none is missed.
            Value::Choice(choices) if alone && self.number < choices.len() => {
                choices[self.number].clone()
            }
            Value::Choice(choices) => {
                choices[self.random.next_u64() as usize % choices.len()].clone()
            }
            Value::Named(name) => self.named.get(name).cloned().unwrap_or_default(),
        }
    }

    fn between(&mut self, low: i64, high: i64) -> i64 {
        match self.number {
            0 => low,
            1 => high,
            _ => {
                let width = i128::from(high) - i128::from(low) + 1;
                (i128::from(low) + i128::from(self.random.next_u64()) % width) as i64
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::seeded;

    #[test]
    fn the_first_two_inputs_hold_the_bounds() {
        let pattern =
            Pattern::parse("{n = 1..3} {{{up|down}}}\n{-1.5..2 * n}\n{repeat n} {a..c * 2}")
                .unwrap();
        assert_eq!(pattern.expand(9, 0), "1 {up}\n-1.5\naa\n");
        assert_eq!(pattern.expand(9, 1), "3 {down}\n2.0 2.0 2.0\ncc\ncc\ncc\n");
    }

    #[test]
    fn a_fault_names_its_line() {
        for bad in [
            "{9..1}",
            "{m}",
            "{1..9",
            "{1..9 * -1..2}",
            "{repeat 9999} {1..9 * 9999}",
            "{}",
        ] {
            assert_eq!(
                Pattern::parse(&format!("fine\n{bad}")).unwrap_err().line,
                2,
                "{bad}"
            );
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn numbers_stay_in_range(a: i64, b: i64, seed: u64, number in 0..9usize) {
            let (low, high) = (a.min(b), a.max(b));
            let text = Pattern::parse(&format!("{{{low}..{high}}}")).unwrap().expand(seed, number);
            prop_assert!((low..=high).contains(&text.trim().parse().unwrap()));
        }

        #[test]
        fn whatever_parses_expands_repeatably(text in r"(\{(repeat |n=)?[-0-9nzé.|]{1,4}(\.\.[0-9z.]{1,2})?( \* [n3])?\}|[ {}é\n]){0,5}") {
            if let Ok(pattern) = Pattern::parse(&text) {
                prop_assert_eq!(pattern.expand(1, 2), pattern.expand(1, 2));
            }
        }
    }
}
