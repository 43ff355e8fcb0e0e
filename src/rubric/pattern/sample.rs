//! One input of a pattern, with the values that made it.
//!
//! Every way of making an input is a [`ValueSource`] for the one walk here, so whatever a source
//! answers, the input fits the pattern.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::domain::{Domain, DomainKind, Given};
use super::form::{FieldValue, ListRule, Pattern, PatternField, Piece, Site};

/// What a walk asks a source to fill.
pub struct Slot {
    pub site: Site,
    pub domain: Domain,
    pub role: SlotRole,
    /// How many values it wants.
    pub length: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlotRole {
    /// A number of lines or of items, written where it applies.
    Count,
    /// One value. Its line occurs `rounds` times, and this is number `round` of them, from 0.
    Single {
        round: usize,
        rounds: usize,
        /// A count depends on it.
        counts: bool,
    },
    List,
}

pub trait ValueSource {
    /// A value outside the slot's domain stands for the nearest one inside.
    fn values(&mut self, slot: &Slot) -> Vec<i64>;
}

#[derive(Debug, Clone, Copy)]
pub struct Pick {
    pub site: Site,
    pub kind: DomainKind,
    pub value: i64,
    pub simplest: i64,
    pub bounds: (i64, i64),
}

/// The items of a list or the lines of a repeat, each as its picks.
#[derive(Debug, Clone)]
pub struct Items {
    /// The pick that decided how many there are.
    pub counter: usize,
    pub items: Vec<Range<usize>>,
}

/// An input that fits its pattern. `cases` runs its text, and judges its variety by its columns.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub text: String,
    pub(super) picks: Vec<Pick>,
    pub(super) lists: Vec<Items>,
}

/// The values that one field of a pattern took in one input.
#[derive(Debug, Clone)]
pub struct FieldValues {
    /// Tells the fields of a pattern apart.
    pub field: (usize, usize),
    pub kind: DomainKind,
    /// The lowest and the highest that a value could be, where that is known.
    pub bounds: Option<(i64, i64)>,
    pub values: Vec<i64>,
}

impl Sample {
    pub fn columns(&self) -> Vec<FieldValues> {
        let mut columns = BTreeMap::new();
        for pick in &self.picks {
            if let Site::Value { line, piece } = pick.site {
                let column = columns.entry(pick.site).or_insert(FieldValues {
                    field: (line, piece),
                    kind: pick.kind,
                    bounds: Some(pick.bounds),
                    values: Vec::new(),
                });
                column.values.push(pick.value);
            }
        }
        columns.into_values().collect()
    }
}

impl Pattern {
    /// `None` where earlier values leave a later field nothing to be.
    pub(super) fn sample(&self, source: &mut dyn ValueSource) -> Option<Sample> {
        let mut walk = PatternWalk {
            pattern: self,
            counters: self.counters(),
            source,
            given: Given::new(),
            origins: BTreeMap::new(),
            sample: Sample::default(),
        };
        (0..self.0.len()).try_for_each(|line| walk.line(line))?;
        Some(walk.sample)
    }
}

struct PatternWalk<'a> {
    pattern: &'a Pattern,
    counters: HashSet<&'a str>,
    source: &'a mut dyn ValueSource,
    given: Given<'a>,
    /// The pick that gave each name its value.
    origins: BTreeMap<&'a str, usize>,
    sample: Sample,
}

/// How many lines or items there are, and the pick that decided it, if one did.
struct Count {
    number: usize,
    counter: Option<usize>,
}

impl<'a> PatternWalk<'a> {
    fn line(&mut self, line: usize) -> Option<()> {
        let form = &self.pattern.0[line];
        let count = self.count(form.repeat.as_ref(), Site::Repeat { line })?;
        let mut items = Vec::new();
        for round in 0..count.number {
            let start = self.sample.picks.len();
            for (piece, content) in form.pieces.iter().enumerate() {
                match content {
                    Piece::Text(text) => self.sample.text += text,
                    Piece::Field(field) => {
                        let role = self.role(field, round, count.number);
                        self.field(field, role, line, piece)?;
                    }
                }
            }
            self.sample.text.push('\n');
            items.push(start..self.sample.picks.len());
        }
        self.note_list(&count, items);
        Some(())
    }

    fn role(&self, field: &PatternField, round: usize, rounds: usize) -> SlotRole {
        if field.times.is_some() {
            return SlotRole::List;
        }
        let name = field.name.as_ref();
        SlotRole::Single {
            round,
            rounds,
            counts: name.is_some_and(|name| self.counters.contains(name.as_str())),
        }
    }

    fn field(
        &mut self,
        field: &'a PatternField,
        role: SlotRole,
        line: usize,
        piece: usize,
    ) -> Option<()> {
        let count = self.count(field.times.as_ref(), Site::Times { line, piece })?;
        let start = self.sample.picks.len();
        let site = Site::Value { line, piece };
        let words = self.draw(&field.value, site, role, count.number, &field.rules)?;
        let picks = start..self.sample.picks.len();
        self.note_list(&count, picks.clone().map(|at| at..at + 1).collect());
        let text = words.join(field.value.separator());
        self.sample.text += &text;
        if let Some(name) = &field.name {
            self.given.insert(name, text);
            if !picks.is_empty() {
                self.origins.insert(name, start);
            }
        }
        Some(())
    }

    fn count(&mut self, count: Option<&FieldValue>, site: Site) -> Option<Count> {
        let Some(count) = count else {
            return Some(Count {
                number: 1,
                counter: None,
            });
        };
        let own = self.sample.picks.len();
        let is_free = Domain::of(count, &self.given).is_some_and(|domain| domain.size() > 1);
        let words = self.draw(count, site, SlotRole::Count, 1, &[])?;
        // A name that stood on a line that never occurred counts as none.
        let number = words.concat().parse::<i64>().unwrap_or(0);
        let counter = match count.names().first() {
            Some(name) if !is_free => self.origins.get(name).copied(),
            _ => is_free.then_some(own),
        };
        Some(Count {
            number: usize::try_from(number).ok()?,
            counter,
        })
    }

    fn note_list(&mut self, count: &Count, items: Vec<Range<usize>>) {
        let list = count.counter.map(|counter| Items { counter, items });
        self.sample.lists.extend(list);
    }

    fn draw(
        &mut self,
        value: &FieldValue,
        site: Site,
        role: SlotRole,
        length: usize,
        rules: &[ListRule],
    ) -> Option<Vec<String>> {
        if length == 0 {
            return Some(Vec::new());
        }
        if let FieldValue::Named(name) = value {
            let text = self.given.get(name.as_str()).cloned();
            return Some(vec![text.unwrap_or_default(); length]);
        }
        let slot = Slot {
            site,
            domain: Domain::of(value, &self.given)?,
            role,
            length,
        };
        let mut values = self.source.values(&slot);
        let domain = &slot.domain;
        let simplest = domain.simplest();
        values.resize(length, simplest);
        for value in &mut values {
            *value = domain.nearest(*value);
        }
        obey(rules, &mut values, domain)?;
        self.sample.picks.extend(values.iter().map(|&value| Pick {
            site,
            kind: domain.kind,
            value,
            simplest,
            bounds: (domain.low(), domain.high()),
        }));
        let words = values.iter().map(|&one| spelt(one, domain.kind, value));
        Some(words.collect())
    }
}

fn obey(rules: &[ListRule], values: &mut [i64], domain: &Domain) -> Option<()> {
    if rules.contains(&ListRule::Distinct) {
        spread(values, domain)?;
    }
    if rules.contains(&ListRule::Sorted) {
        values.sort_unstable();
    }
    if rules.contains(&ListRule::Descending) {
        values.sort_unstable_by(|a, b| b.cmp(a));
    }
    Some(())
}

/// Moves equal values apart, each as little as it can, so that a list keeps its shape.
fn spread(values: &mut [i64], domain: &Domain) -> Option<()> {
    let spare = domain.size().checked_sub(values.len() as u128)?;
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_key(|&at| values[at]);
    let mut first_free = 0;
    for (rank, at) in order.into_iter().enumerate() {
        let last_with_room = spare + rank as u128;
        let place = domain
            .place_of(values[at])
            .clamp(first_free, last_with_room);
        values[at] = domain.nth(place);
        first_free = place + 1;
    }
    Some(())
}

fn spelt(pick: i64, kind: DomainKind, value: &FieldValue) -> String {
    match (value, kind) {
        (FieldValue::Choice(choices), _) => choices[pick as usize].clone(),
        (_, DomainKind::Character) => char::from(pick as u8).to_string(),
        (_, DomainKind::Number { decimals }) if decimals > 0 => {
            let sign = if pick < 0 { "-" } else { "" };
            let size = pick.unsigned_abs();
            let one = 10u64.pow(decimals);
            let width = decimals as usize;
            format!("{sign}{}.{:0width$}", size / one, size % one)
        }
        _ => pick.to_string(),
    }
}
