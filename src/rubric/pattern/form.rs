//! A parsed pattern.
//!
//! A folder of generated cases records a digest of these types, so a new variant goes last and a
//! new field is left out where it is unused.

use std::collections::HashSet;

use serde::Serialize;

use super::formula::Formula;

/// Text with `{...}` where it varies. The rubric parses it, and `suite` draws inputs from it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Pattern(pub(super) Vec<PatternLine>);

#[derive(Debug, Clone, Serialize)]
pub struct PatternLine {
    pub repeat: Option<FieldValue>,
    pub pieces: Vec<Piece>,
}

#[derive(Debug, Clone, Serialize)]
pub enum Piece {
    Text(String),
    Field(PatternField),
}

#[derive(Debug, Clone, Serialize)]
pub struct PatternField {
    pub name: Option<String>,
    pub value: FieldValue,
    pub times: Option<FieldValue>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<ListRule>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum ListRule {
    Distinct,
    Sorted,
    Descending,
}

/// Numbers are held in units of their last decimal.
#[derive(Debug, Clone, Serialize)]
pub enum FieldValue {
    Numbers {
        low: i64,
        high: i64,
        decimals: u32,
    },
    Characters(char, char),
    Choice(Vec<String>),
    Named(String),
    /// Ranges of ASCII codes.
    Class(Vec<(i64, i64)>),
    /// Ranges of numbers, joined by `or`.
    Ranges {
        ranges: Vec<(i64, i64)>,
        decimals: u32,
    },
    /// A range whose bounds depend on earlier values.
    Between {
        low: Formula,
        high: Formula,
        decimals: u32,
    },
}

impl FieldValue {
    /// The earlier values that it depends on.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Named(name) => vec![name],
            Self::Between { low, high, .. } => [low.names(), high.names()].concat(),
            _ => Vec::new(),
        }
    }

    /// What stands between the items of a list.
    pub fn separator(&self) -> &'static str {
        match self {
            Self::Characters(..) | Self::Class(_) => "",
            _ => " ",
        }
    }
}

impl Pattern {
    /// The names that a count of lines or items depends on.
    pub(super) fn counters(&self) -> HashSet<&str> {
        let repeats = self.0.iter().filter_map(|line| line.repeat.as_ref());
        let pieces = self.0.iter().flat_map(|line| &line.pieces);
        let times = pieces.filter_map(|piece| match piece {
            Piece::Field(field) => field.times.as_ref(),
            Piece::Text(_) => None,
        });
        repeats.chain(times).flat_map(FieldValue::names).collect()
    }
}

/// A place in a pattern where something is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    /// How often a line occurs.
    Repeat {
        line: usize,
    },
    /// How many items a field has.
    Times {
        line: usize,
        piece: usize,
    },
    Value {
        line: usize,
        piece: usize,
    },
}
