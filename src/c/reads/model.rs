//! The outline of a program's input.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Default)]
pub struct Reads {
    pub steps: Vec<ReadStep>,
    /// By their places in `argv`.
    pub args: BTreeMap<i64, Argument>,
    /// The file that it reads in place of standard input.
    pub input_file: Option<String>,
    pub written_files: Vec<String>,
    /// By variable, what the program does with it.
    pub usage: BTreeMap<String, Usage>,
    /// The characters that the program names or tests for.
    pub letters: BTreeSet<char>,
    /// The fewest decimals that it prints, if it prints any.
    pub decimals: Option<u32>,
    /// What could not be followed, a sentence each.
    pub doubts: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ReadStep {
    Value(ReadValue),
    /// It has to be there to the letter.
    Text(String),
    /// One call has ended, which is where a person would start a new line.
    Break,
    Loop(Rounds, Vec<ReadStep>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct ReadValue {
    pub kind: ValueKind,
    /// The variable or array that it goes to.
    pub name: String,
    pub line: u32,
    /// The most characters that it may have.
    pub length: Option<i64>,
    /// How many of them its array holds.
    pub room: Option<i64>,
    /// Whether white space before it would be read as part of it.
    pub joins: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ValueKind {
    Whole,
    Decimal,
    Word,
    Character,
    Line,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Rounds {
    Counted(Count),
    ToEnd,
    /// This value ends it.
    Until(String),
}

/// `factor` times each of `names`, and `offset` more.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Count {
    pub names: Vec<String>,
    pub factor: i64,
    pub offset: i64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Argument {
    Value(ReadValue),
    File(String),
}

#[derive(Debug, Clone, Default)]
pub struct Usage {
    /// A loop or a recursion runs until it.
    pub is_limit: bool,
    /// It is divided by a constant, as digits and seconds are.
    pub is_split: bool,
    /// A number below 1 makes no sense for it: it is a divisor, an index or a size.
    pub is_natural: bool,
    /// Those that it is compared with.
    pub numbers: BTreeSet<i64>,
    /// The characters or words that it is compared with for equality.
    pub choices: BTreeSet<String>,
    /// The program asks again until it lies within these.
    pub demanded: Option<(i64, i64)>,
}

impl ReadStep {
    /// Those in loops too.
    pub fn values(steps: &[Self]) -> Vec<&ReadValue> {
        let each = steps.iter().flat_map(|step| match step {
            Self::Value(value) => vec![value],
            Self::Loop(_, body) => Self::values(body),
            Self::Text(_) | Self::Break => Vec::new(),
        });
        each.collect()
    }
}
