//! The values that one field may take, once the values before it are known.

use std::collections::BTreeMap;

use super::form::FieldValue;
use super::formula::Extent;

/// The text that each name was last given.
pub type Given<'a> = BTreeMap<&'a str, String>;

/// What the whole numbers of a [`Domain`] stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DomainKind {
    /// Units of the last decimal.
    Number { decimals: u32 },
    /// ASCII codes.
    Character,
    /// Places in a list of choices.
    Choice,
}

/// A set of whole numbers that is never empty.
#[derive(Debug, Clone)]
pub struct Domain {
    pub kind: DomainKind,
    /// In order, and apart.
    ranges: Vec<(i64, i64)>,
}

impl Domain {
    /// `None` for a name, which draws nothing, and where earlier values leave a range empty.
    pub fn of(value: &FieldValue, given: &Given) -> Option<Self> {
        let (kind, ranges) = match *value {
            FieldValue::Numbers {
                low,
                high,
                decimals,
            } => (DomainKind::Number { decimals }, vec![(low, high)]),
            FieldValue::Characters(low, high) => {
                (DomainKind::Character, vec![(low as i64, high as i64)])
            }
            FieldValue::Choice(ref choices) => {
                (DomainKind::Choice, vec![(0, choices.len() as i64 - 1)])
            }
            FieldValue::Named(_) => return None,
            FieldValue::Class(ref ranges) => (DomainKind::Character, ranges.clone()),
            FieldValue::Ranges {
                ref ranges,
                decimals,
            } => (DomainKind::Number { decimals }, ranges.clone()),
            FieldValue::Between {
                ref low,
                ref high,
                decimals,
            } => {
                let low = low.extent(&|name| number_given(given, name))?;
                let high = high.extent(&|name| number_given(given, name))?;
                let range = low.up_to(high)?.with_decimals(decimals)?;
                (
                    DomainKind::Number { decimals },
                    vec![(range.low, range.high)],
                )
            }
        };
        Some(Self { kind, ranges })
    }

    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.ranges
    }

    pub fn low(&self) -> i64 {
        self.ranges[0].0
    }

    pub fn high(&self) -> i64 {
        self.ranges[self.ranges.len() - 1].1
    }

    pub fn size(&self) -> u128 {
        self.ranges.iter().copied().map(width).sum()
    }

    /// The member at this place in order, from 0.
    pub fn nth(&self, mut place: u128) -> i64 {
        for &range in &self.ranges {
            if place < width(range) {
                return range.0.wrapping_add_unsigned(place as u64);
            }
            place -= width(range);
        }
        self.high()
    }

    /// How many members are below this value.
    pub fn place_of(&self, value: i64) -> u128 {
        let begun = self.ranges.iter().filter(|(low, _)| *low < value);
        begun
            .map(|&(low, high)| width((low, high.min(value - 1))))
            .sum()
    }

    pub fn contains(&self, value: i64) -> bool {
        self.nearest(value) == value
    }

    pub fn nearest(&self, value: i64) -> i64 {
        let members = self.ranges.iter().rev();
        members
            .map(|&(low, high)| value.clamp(low, high))
            .min_by_key(|member| member.abs_diff(value))
            .unwrap_or(value)
    }

    /// The member that is easiest to read.
    pub fn simplest(&self) -> i64 {
        self.nearest(match self.kind {
            DomainKind::Character => 'a' as i64,
            DomainKind::Number { .. } | DomainKind::Choice => 0,
        })
    }
}

fn number_given(given: &Given, name: &str) -> Option<Extent> {
    Extent::of_number(given.get(name)?)
}

fn width((low, high): (i64, i64)) -> u128 {
    u128::from(high.abs_diff(low)) + 1
}

/// The same members, as ranges that are in order and apart.
pub fn tidied(mut ranges: Vec<(i64, i64)>) -> Vec<(i64, i64)> {
    ranges.sort_unstable();
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.0 <= earlier.1;
        if overlaps {
            earlier.1 = earlier.1.max(later.1);
        }
        overlaps
    });
    ranges
}
