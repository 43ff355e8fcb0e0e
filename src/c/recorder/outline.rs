//! The places in a source that a recording speaks of. The log names each by its index here.

use std::ops::Range;

#[derive(Debug, Default)]
pub struct Outline {
    pub files: Vec<String>,
    pub sites: Vec<Site>,
    pub variables: Vec<Variable>,
    pub probes: Vec<Probe>,
}

/// What one step runs.
#[derive(Debug)]
pub struct Site {
    pub file: usize,
    pub line: u32,
    pub function: String,
    pub kind: SiteKind,
    /// For a condition: the sites that run or do not run by it.
    pub guards: Range<usize>,
    /// Whether it calls a function that writes output.
    pub prints: bool,
    /// The variables that it assigns to.
    pub writes: Vec<usize>,
    /// Probes that the program does not call, which take a variable's value as the step begins.
    pub peeks: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SiteKind {
    /// A function's head, where its parameters are read.
    Entry,
    Statement,
    Branch,
    Switch,
    Loop,
}

/// A member of a struct counts as one, such as `p.x`.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    /// Empty for a global.
    pub function: String,
    pub file: usize,
    pub line: u32,
    /// How many pairs of brackets it is declared with.
    pub rank: usize,
    pub start: Start,
}

impl Variable {
    pub fn is_in_view_of(&self, function: &str) -> bool {
        self.function.is_empty() || self.function == function
    }
}

/// What a variable holds when it is declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Unset,
    /// Its initialiser, or the argument of a call.
    Given,
    /// It is global or static.
    Kept,
}

/// An expression whose value is noted.
#[derive(Debug)]
pub struct Probe {
    pub text: String,
    pub role: Role,
    pub variable: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Read,
    /// It is indexed or followed: `a` in `a[i]`, `*a` or `a->next`.
    Base,
    Call,
    /// The function's own result.
    Result,
    /// An assignment to its variable.
    Write,
}
