//! Making an input from values that are already decided, and finding them again in its text.

use std::collections::{BTreeMap, VecDeque};

use regex::Regex;

use super::domain::{Domain, DomainKind, Given};
use super::form::{FieldValue, Pattern, PatternField, PatternLine, Piece, Site};
use super::formula::Extent;
use super::sample::{Sample, Slot, ValueSource};

/// For each site, the values that it takes in turn. When they run out, it takes its simplest.
#[derive(Default)]
pub struct RecordedDraws(BTreeMap<Site, VecDeque<i64>>);

impl RecordedDraws {
    pub fn push(&mut self, site: Site, value: i64) {
        self.0.entry(site).or_default().push_back(value);
    }
}

impl ValueSource for RecordedDraws {
    fn values(&mut self, slot: &Slot) -> Vec<i64> {
        let queue = self.0.entry(slot.site).or_default();
        queue.drain(..slot.length.min(queue.len())).collect()
    }
}

impl Pattern {
    /// The sample with this very text. It can miss one whose lists run into each other.
    pub fn read(&self, text: &str) -> Option<Sample> {
        let mut reader = InputReader::default();
        let mut rest: VecDeque<&str> = text.split_terminator('\n').collect();
        for (line, form) in self.0.iter().enumerate() {
            let regex = line_regex(form)?;
            let later = self.0[line + 1..].iter();
            let reserved = later.filter(|later| later.repeat.is_none()).count();
            let most = reader.most_rounds(form);
            let mut rounds = 0;
            while rounds < most && rest.len() > reserved {
                let Some(found) = regex.captures(rest[0]) else {
                    break;
                };
                let texts = found.iter().skip(1).flatten().map(|text| text.as_str());
                reader.line(line, form, texts)?;
                rest.pop_front();
                rounds += 1;
            }
            if let Some(repeat) = &form.repeat {
                reader.value(Site::Repeat { line }, repeat, &rounds.to_string())?;
            }
        }
        // The reading is loose; making the input again shows whether it was right.
        let sample = self.sample(&mut reader.replay)?;
        (sample.text == text).then_some(sample)
    }
}

#[derive(Default)]
struct InputReader<'a> {
    replay: RecordedDraws,
    given: Given<'a>,
}

impl<'a> InputReader<'a> {
    fn most_rounds(&self, form: &PatternLine) -> i64 {
        match &form.repeat {
            None => 1,
            Some(FieldValue::Named(name)) => {
                let text = self.given.get(name.as_str());
                text.and_then(|text| text.parse().ok()).unwrap_or(0)
            }
            Some(count) => Domain::of(count, &self.given)
                .filter(|domain| domain.kind != DomainKind::Choice)
                .map_or(i64::MAX, |domain| domain.high()),
        }
    }

    fn line<'t>(
        &mut self,
        line: usize,
        form: &'a PatternLine,
        mut texts: impl Iterator<Item = &'t str>,
    ) -> Option<()> {
        for (piece, content) in form.pieces.iter().enumerate() {
            let Piece::Field(field) = content else {
                continue;
            };
            let text = texts.next()?;
            let words: Vec<&str> = match field.value.separator() {
                _ if field.times.is_none() => vec![text],
                "" => text.matches(|_| true).collect(),
                separator => text.split_terminator(separator).collect(),
            };
            if let Some(times) = &field.times {
                self.value(Site::Times { line, piece }, times, &words.len().to_string())?;
            }
            for word in words {
                self.value(Site::Value { line, piece }, &field.value, word)?;
            }
            if let Some(name) = &field.name {
                self.given.insert(name, text.to_owned());
            }
        }
        Some(())
    }

    fn value(&mut self, site: Site, value: &FieldValue, word: &str) -> Option<()> {
        let pick = match value {
            FieldValue::Named(_) => return Some(()),
            FieldValue::Choice(choices) => choices.iter().position(|choice| choice == word)? as i64,
            FieldValue::Characters(..) | FieldValue::Class(_) => word.chars().next()? as i64,
            _ => Extent::of_number(word)?.low,
        };
        self.replay.push(site, pick);
        Some(())
    }
}

/// It has a group for each field.
fn line_regex(form: &PatternLine) -> Option<Regex> {
    let pieces = form.pieces.iter().map(|piece| match piece {
        Piece::Text(text) => regex::escape(text),
        Piece::Field(field) => format!("({})", field_regex(field)),
    });
    Regex::new(&format!("^{}$", pieces.collect::<String>())).ok()
}

fn field_regex(field: &PatternField) -> String {
    let one = match &field.value {
        FieldValue::Named(_) => return ".*?".to_owned(),
        FieldValue::Choice(choices) => {
            let choices: Vec<_> = choices.iter().map(|choice| regex::escape(choice)).collect();
            choices.join("|")
        }
        &FieldValue::Characters(low, high) => class_regex(&[(low as i64, high as i64)]),
        FieldValue::Class(ranges) => class_regex(ranges),
        _ => r"-?[0-9]+(?:\.[0-9]+)?".to_owned(),
    };
    match field.times {
        Some(_) => format!("(?:(?:{one})(?:{}(?:{one}))*)?", field.value.separator()),
        None => one,
    }
}

fn class_regex(ranges: &[(i64, i64)]) -> String {
    let ranges = ranges
        .iter()
        .map(|(low, high)| format!(r"\x{low:02x}-\x{high:02x}"));
    format!("[{}]", ranges.collect::<String>())
}
