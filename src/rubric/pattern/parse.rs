//! Reading a pattern, and refusing one whose inputs could be huge.

use std::collections::HashMap;

use super::domain::{Domain, Given, tidied};
use super::form::{FieldValue, ListRule, Pattern, PatternField, PatternLine, Piece};
use super::formula::{Extent, Formula, is_name};
use crate::lab::LineFault;

/// The most values that one input may hold.
const MOST_VALUES: i64 = 2_000_000;
/// Text counts as one value for so many bytes.
const BYTES_A_VALUE: usize = 16;
const FORMS: &str = "write {1..9}, {0.0..9.9}, {[a-zA-Z ]}, {red|green}, {n = 1..9}, {n}, \
                     {0..n-1}, {1..9 * n}, {1..9 * n distinct sorted}, or start a line with \
                     {repeat n}; {{ and }} are plain braces";
const LIST_RULES: [(&str, ListRule); 3] = [
    ("distinct", ListRule::Distinct),
    ("sorted", ListRule::Sorted),
    ("descending", ListRule::Descending),
];

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, LineFault> {
        let mut parser = Parser::default();
        let mut lines = Vec::new();
        for (index, line) in text.lines().enumerate() {
            lines.push(parser.line(line).map_err(|problem| LineFault {
                line: index + 1,
                problem,
                fix: FORMS.to_owned(),
            })?);
            if parser.most_values > MOST_VALUES {
                return Err(LineFault {
                    line: index + 1,
                    problem: format!(
                        "an input could hold over {MOST_VALUES} values, or 32 MB of text"
                    ),
                    fix: "repeat less".to_owned(),
                });
            }
        }
        Ok(Self(lines))
    }
}

#[derive(Default)]
struct Parser {
    /// For each name, all that it can be, if it is one number.
    names: HashMap<String, Option<Extent>>,
    /// In the lines so far.
    most_values: i64,
    /// For each name, the most bytes that it stands for.
    lengths: HashMap<String, usize>,
}

impl Parser {
    fn line(&mut self, mut rest: &str) -> Result<PatternLine, String> {
        let mut repeat = None;
        if let Some((count, after)) = rest
            .strip_prefix("{repeat ")
            .and_then(|rest| rest.split_once('}'))
        {
            repeat = Some(self.count(count)?);
            rest = after.strip_prefix(' ').unwrap_or(after);
        }
        let rounds = self.most(repeat.as_ref());
        let mut pieces = Vec::new();
        let mut values = 1i64;
        while let Some(start) = rest.find(['{', '}']) {
            let (before, from) = rest.split_at(start);
            if from.starts_with("{{") || from.starts_with("}}") {
                pieces.push(Piece::Text(rest[..=start].to_owned()));
                rest = &from[2..];
                continue;
            }
            let (field, after) = from
                .strip_prefix('{')
                .and_then(|from| from.split_once('}'))
                .ok_or("a brace has no partner")?;
            let field = self.field(field)?;
            let (items, bytes) = (self.most(field.times.as_ref()), self.longest(&field.value));
            values = values.saturating_add(items.saturating_mul(1 + worth(bytes)));
            if let Some(name) = &field.name {
                let longest = self.lengths.entry(name.clone()).or_default();
                *longest = (bytes.saturating_add(1).saturating_mul(items as usize)).max(*longest);
            }
            self.note_name(&field, repeat.is_some());
            pieces.extend([Piece::Text(before.to_owned()), Piece::Field(field)]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        let lengths = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text.len(),
            Piece::Field(_) => 0,
        });
        self.most_values = values
            .saturating_add(worth(lengths.sum()))
            .saturating_mul(rounds)
            .saturating_add(self.most_values);
        Ok(PatternLine { repeat, pieces })
    }

    fn field(&self, text: &str) -> Result<PatternField, String> {
        let (name, text) = match text.split_once('=') {
            Some((name, value)) if is_name(name.trim()) => (Some(name.trim().to_owned()), value),
            _ => (None, text),
        };
        let list = text.rsplit_once(" * ");
        let Some((value, times)) = list.filter(|(_, times)| !times.contains('|')) else {
            return Ok(PatternField {
                name,
                value: self.value(text)?,
                times: None,
                rules: Vec::new(),
            });
        };
        let (times, rules) = split_off_rules(times);
        let field = PatternField {
            name,
            value: self.value(value)?,
            times: Some(self.count(times)?),
            rules,
        };
        self.check_rules(&field)?;
        Ok(field)
    }

    fn check_rules(&self, field: &PatternField) -> Result<(), String> {
        if field.rules.contains(&ListRule::Sorted) && field.rules.contains(&ListRule::Descending) {
            return Err("a list is `sorted` or `descending`, and not both".to_owned());
        }
        let values = match (Domain::of(&field.value, &Given::new()), &field.value) {
            (Some(domain), _) => domain.size(),
            (None, FieldValue::Named(_)) => 1,
            (None, value) => self
                .extent(value)
                .map_or(1, |all| u128::from(all.high.abs_diff(all.low)) + 1),
        };
        let items = self.most(field.times.as_ref());
        if field.rules.contains(&ListRule::Distinct) && values < items as u128 {
            return Err(format!(
                "{items} items cannot be distinct, with only {values} to choose from"
            ));
        }
        Ok(())
    }

    fn note_name(&mut self, field: &PatternField, is_repeated: bool) {
        let Some(name) = &field.name else {
            return;
        };
        let mut extent = self.extent(&field.value).filter(|_| field.times.is_none());
        // A repeated line may not occur at all, which leaves an earlier value of the name in place.
        if is_repeated && let Some(&earlier) = self.names.get(name) {
            extent = extent.and_then(|extent| extent.joined(earlier?));
        }
        self.names.insert(name.clone(), extent);
    }

    fn count(&self, text: &str) -> Result<FieldValue, String> {
        let value = self.value(text)?;
        let is_formula = matches!(value, FieldValue::Between { .. });
        match self.extent(&value) {
            // A formula that comes out below 0 only spoils that draw.
            Some(Extent {
                low,
                high: 0..,
                decimals: 0,
            }) if low >= 0 || is_formula => Ok(value),
            _ => Err(format!("`{}` is not a count of 0 or more", text.trim())),
        }
    }

    fn most(&self, count: Option<&FieldValue>) -> i64 {
        let extent = count.and_then(|count| self.extent(count));
        extent.map_or(1, |extent| extent.high)
    }

    /// In bytes. A number is taken to have its usual length.
    fn longest(&self, value: &FieldValue) -> usize {
        match value {
            FieldValue::Choice(choices) => choices.iter().map(String::len).max().unwrap_or(0),
            FieldValue::Named(name) => self.lengths.get(name).copied().unwrap_or(0),
            FieldValue::Characters(..) | FieldValue::Class(_) => 1,
            _ => BYTES_A_VALUE / 2,
        }
    }

    /// All that a value can be, if it is a number.
    fn extent(&self, value: &FieldValue) -> Option<Extent> {
        match *value {
            FieldValue::Numbers { decimals, .. } | FieldValue::Ranges { decimals, .. } => {
                let domain = Domain::of(value, &Given::new())?;
                Some(Extent {
                    low: domain.low(),
                    high: domain.high(),
                    decimals,
                })
            }
            FieldValue::Choice(ref choices) => {
                let mut numbers = choices.iter().map(|choice| Extent::of_number(choice));
                let first = numbers.next()??;
                numbers.try_fold(first, |all, number| all.joined(number?))
            }
            FieldValue::Named(ref name) => *self.names.get(name)?,
            FieldValue::Between {
                ref low, ref high, ..
            } => self.span(low, high),
            FieldValue::Characters(..) | FieldValue::Class(_) => None,
        }
    }

    fn span(&self, low: &Formula, high: &Formula) -> Option<Extent> {
        let low = low.extent(&|name| *self.names.get(name)?)?;
        low.up_to(high.extent(&|name| *self.names.get(name)?)?)
    }

    fn value(&self, text: &str) -> Result<FieldValue, String> {
        let text = text.trim();
        if text.contains('|') {
            let choices = text.split('|').map(|choice| choice.trim().to_owned());
            return Ok(FieldValue::Choice(choices.collect()));
        }
        if is_name(text) {
            self.ensure_given(text)?;
            return Ok(FieldValue::Named(text.to_owned()));
        }
        let (low, high) = bounds(text);
        if let Some(all) = numbers(text) {
            return Ok(FieldValue::Numbers {
                low: all.low,
                high: all.high,
                decimals: all.decimals,
            });
        }
        // `a..z` is letters whatever has been named; `1..n` is numbers once `n` has a value.
        let ends_in_a_name = Extent::of_number(low).is_some() && self.names.contains_key(high);
        if let (Ok(low), Ok(high)) = (low.parse::<char>(), high.parse::<char>())
            && low <= high
            && high.is_ascii()
            && !ends_in_a_name
        {
            return Ok(FieldValue::Characters(low, high));
        }
        if let Some(class) = text.strip_prefix('[').and_then(|t| t.strip_suffix(']')) {
            return parse_class(class).map(FieldValue::Class).ok_or(format!(
                "`{text}` is not a class of ASCII characters, with each range from low to high"
            ));
        }
        if let Some(value) = several_ranges(text) {
            return Ok(value);
        }
        if !text.contains("..") && Formula::parse(text).is_some_and(|it| it.names().is_empty()) {
            return Err(format!(
                "`{text}` is not a range: that has two dots, as in 1..9"
            ));
        }
        match (Formula::parse(low), Formula::parse(high)) {
            (Some(low), Some(high)) => self.between(low, high)?,
            _ => None,
        }
        .ok_or(format!(
            "`{text}` is not a range from low to high, a choice or a name"
        ))
    }

    fn between(&self, low: Formula, high: Formula) -> Result<Option<FieldValue>, String> {
        for name in [low.names(), high.names()].concat() {
            if self.ensure_given(name)?.is_none() {
                return Err(format!("`{name}` is not one number, so it is no bound"));
            }
        }
        Ok(self.span(&low, &high).map(|all| FieldValue::Between {
            low,
            high,
            decimals: all.decimals,
        }))
    }

    fn ensure_given(&self, name: &str) -> Result<Option<Extent>, String> {
        self.names.get(name).copied().ok_or(format!(
            "`{name}` has not been given a value, as in {{{name} = 1..9}}"
        ))
    }
}

fn worth(bytes: usize) -> i64 {
    (bytes / BYTES_A_VALUE) as i64
}

/// The count of a list, and the words after it.
fn split_off_rules(mut times: &str) -> (&str, Vec<ListRule>) {
    let mut rules = Vec::new();
    while let Some((before, word)) = times.trim().rsplit_once(' ')
        && let Some(&(_, rule)) = LIST_RULES.iter().find(|(name, _)| *name == word)
    {
        rules.push(rule);
        times = before;
    }
    (times, rules)
}

fn bounds(range: &str) -> (&str, &str) {
    let (low, high) = range.split_once("..").unwrap_or((range, range));
    (low.trim(), high.trim())
}

fn numbers(range: &str) -> Option<Extent> {
    let (low, high) = bounds(range);
    Extent::of_number(low)?.up_to(Extent::of_number(high)?)
}

fn several_ranges(text: &str) -> Option<FieldValue> {
    let parts: Vec<Extent> = text.split(" or ").map(numbers).collect::<Option<_>>()?;
    let decimals = parts.iter().map(|part| part.decimals).max()?;
    let ranges = parts.iter().map(|part| {
        let part = part.with_decimals(decimals)?;
        Some((part.low, part.high))
    });
    Some(FieldValue::Ranges {
        ranges: tidied(ranges.collect::<Option<_>>()?),
        decimals,
    })
}

/// What stands between the brackets, as in a regular expression.
fn parse_class(text: &str) -> Option<Vec<(i64, i64)>> {
    let mut rest = text;
    let mut ranges = Vec::new();
    while !rest.is_empty() {
        let low = take_character(&mut rest)?;
        let mut high = low;
        if let Some(after) = rest.strip_prefix('-').filter(|after| !after.is_empty()) {
            rest = after;
            high = take_character(&mut rest).filter(|&high| high >= low)?;
        }
        ranges.push((low, high));
    }
    (!ranges.is_empty()).then(|| tidied(ranges))
}

fn take_character(rest: &mut &str) -> Option<i64> {
    let mut characters = rest.chars();
    let character = match characters.next()? {
        '\\' => match characters.next()? {
            't' => '\t',
            'n' => '\n',
            other => Some(other).filter(char::is_ascii_punctuation)?,
        },
        other => other,
    };
    *rest = characters.as_str();
    character.is_ascii().then_some(character as i64)
}
