//! A rule on the source, and the constructs that it can speak of.

use std::fmt;

use serde::Serialize;

/// Read from the rubric, and checked by `rules`. Its price is among the rubric's rules on findings.
#[derive(Debug, Clone, Default, Serialize)]
pub struct SourceRule {
    pub name: String,
    pub within: Option<String>,
    pub require: Vec<Construct>,
    pub forbid: Vec<Construct>,
    pub define: Vec<String>,
    pub max_lines: Option<usize>,
    pub feedback: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Construct {
    Loops,
    Recursion,
    Globals,
    Arrays,
    Keyword(&'static str),
    Operator(&'static str),
}

const IDEAS: [(&str, Construct); 4] = [
    ("loops", Construct::Loops),
    ("recursion", Construct::Recursion),
    ("globals", Construct::Globals),
    ("arrays", Construct::Arrays),
];

pub const KEYWORDS: [&str; 9] = [
    "goto", "for", "while", "do", "if", "switch", "break", "continue", "static",
];

const OPERATORS: [&str; 24] = [
    "+", "-", "*", "/", "%", "++", "--", "<<", ">>", "&", "|", "^", "~", "!", "&&", "||", "==",
    "!=", "<", ">", "<=", ">=", "?:", "[]",
];

impl Construct {
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let keywords = KEYWORDS.map(|word| (word, Self::Keyword(word)));
        let operators = OPERATORS.map(|word| (word, Self::Operator(word)));
        IDEAS.into_iter().chain(keywords).chain(operators)
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::all().find_map(|(name, construct)| (name == word).then_some(construct))
    }
}

/// As the object of "uses".
impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loops => f.write_str("a loop"),
            Self::Recursion => f.write_str("recursion"),
            Self::Globals => f.write_str("a global variable"),
            Self::Arrays => f.write_str("an array"),
            Self::Keyword(word) => write!(f, "the keyword {word}"),
            Self::Operator(operator) => write!(f, "the operator {operator}"),
        }
    }
}
