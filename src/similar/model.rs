//! What goes into a search for copies, and what comes out.

use std::ops::Range;

use crate::model::Digest;

/// One student's work. Made from a download or a record, and read by the search and its pages.
#[derive(Debug, Clone, Default)]
pub struct Author {
    pub id: String,
    pub name: String,
    pub team: Option<String>,
    /// The name of the earlier class that they were in; `None` for this one.
    pub earlier: Option<String>,
    pub files: Vec<SourceText>,
    /// The files of each attempt that does not count, and those that are not graded.
    pub other_attempts: Vec<Vec<SourceText>>,
    pub wrong_outputs: Vec<WrongOutput>,
}

impl Author {
    /// Whether the two are teammates, or the same.
    pub fn may_share_with(&self, other: &Self) -> bool {
        let are_teammates = self.team.is_some() && self.team == other.team;
        self.earlier == other.earlier && (are_teammates || self.id == other.id)
    }

    /// Their id, after their class's name if that is an earlier one.
    pub fn label(&self) -> String {
        match &self.earlier {
            Some(class) => format!("{class}/{}", self.id),
            None => self.id.clone(),
        }
    }
}

/// A source file as text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

/// What a program printed on a case that it failed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct WrongOutput {
    pub case: String,
    /// Changes with the input, and with all that the program printed.
    pub digest: Digest,
    /// The part to show.
    pub excerpt: String,
}

/// A file, or a student's whole work, that was not compared.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeftOut {
    pub what: String,
    pub reason: String,
}

/// Two authors, by their places in the list that was searched.
#[derive(Debug, Clone, Copy)]
pub struct AuthorPair {
    pub authors: [usize; 2],
    /// Which of their programs are the most alike, as the search numbers them.
    pub programs: [usize; 2],
    /// From 0 to 1.
    pub score: f32,
    pub is_flagged: bool,
}

/// What the class shows about work done independently.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Baseline {
    /// Solutions differ, so a copy can stand out.
    Varied {
        /// The score of an ordinary student with their closest classmate. `None` in a class
        /// too small to show it.
        usual: Option<f32>,
        /// The least score that is flagged.
        threshold: f32,
    },
    /// The lab is so small that independent solutions come out the same.
    Uniform,
}

/// The result of a search. Made by `rank`, and read by the pages.
#[derive(Debug)]
pub struct Ranking {
    /// The highest score first.
    pub pairs: Vec<AuthorPair>,
    /// Authors whom flagged pairs connect, in the order of their best pairs.
    pub clusters: Vec<Vec<usize>>,
    /// For each program that several handed in to the letter, its authors.
    pub identical: Vec<Vec<usize>>,
    pub baseline: Baseline,
    /// The authors who wrote nothing that could be compared.
    pub without_code: Vec<usize>,
}

/// Whether a pair's page says who they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Shown,
    Hidden,
}

/// Why one pair scored as it did. Made by `search`, and read by the pair's page.
#[derive(Debug)]
pub struct PairEvidence {
    pub sides: [Vec<MarkedFile>; 2],
    /// On each side, whether this is the work that counts for the student.
    pub counts: [bool; 2],
    pub passages: Vec<Passage>,
    pub oddities: Vec<Oddity>,
    /// The share of their structure that is the same, from 0 to 1.
    pub structure: f32,
    /// The same for their text: tokens, names and spacing.
    pub text: f32,
}

#[derive(Debug)]
pub struct MarkedFile {
    pub name: String,
    pub lines: Vec<MarkedLine>,
}

#[derive(Debug)]
pub struct MarkedLine {
    pub text: String,
    pub source: LineSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineSource {
    Own,
    Starter,
    /// By its place in [`PairEvidence::passages`].
    Passage(usize),
}

/// Code that both have.
#[derive(Debug)]
pub struct Passage {
    /// On each side, from its first line to its last, counted from 0 through all of the files.
    pub lines: [Range<usize>; 2],
    /// How many other students have nearly all of it.
    pub others: usize,
}

/// Something rare that both did, and that the lab does not call for.
#[derive(Debug)]
pub struct Oddity {
    pub kind: OddityKind,
    pub text: String,
    /// How many other students did it too.
    pub others: usize,
}

#[derive(Debug, PartialEq)]
pub enum OddityKind {
    WrongOutput { cases: Vec<String> },
    Spelling { usual: String },
    Comment,
}
