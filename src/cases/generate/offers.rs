//! What each input of a set's pool would add to its cases.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::choose::Offer;
use super::traits::{Trait, columns_of_text, roughly, traits};
use crate::c::mutants::Statement;
use crate::model::{Digest, Expected, Input};
use crate::rubric::{Column, Constants};

/// Where answers have more wordings than this, the words are data, as in a lab that echoes text.
const MOST_KINDS: usize = 24;
/// How often a loop turns is a trait for only this many loops.
const MOST_LOOPS: usize = 3;

/// An input, with as much as is known of what the reference does on it.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub input: &'a Input,
    pub columns: &'a [Column],
    pub expected: &'a Expected,
    /// Empty if the reference was not watched.
    pub hits: &'a [u64],
}

/// What the offers of one set are made against.
pub struct Lab<'a> {
    pub main_file: Option<&'a str>,
    pub constants: &'a Constants,
    pub statements: &'a [Statement],
}

impl Lab<'_> {
    pub fn offers(&self, candidates: &[Candidate]) -> Vec<Offer> {
        let kinds: Vec<_> = candidates.iter().map(|one| kind(one.expected)).collect();
        let has_kinds = HashSet::<_>::from_iter(&kinds).len() <= MOST_KINDS;
        let each = candidates.iter().zip(kinds);
        each.map(|(candidate, kind)| self.offer(candidate, has_kinds.then_some(kind)))
            .collect()
    }

    fn offer(&self, candidate: &Candidate, kind: Option<Trait>) -> Offer {
        let Candidate {
            input,
            expected,
            hits,
            ..
        } = *candidate;
        let mut traits = match candidate.columns {
            [] => {
                let columns = columns_of_text(input.main(self.main_file));
                traits(&columns, self.constants, &expected.stdout)
            }
            columns => traits(columns, self.constants, &expected.stdout),
        };
        traits.extend(kind);
        traits.extend(self.course(hits));
        Offer {
            goals: branches(hits).chain(kind).collect(),
            traits,
            answer: Digest::of(expected),
            size: input.size(),
        }
    }

    /// Which statements ran, and about how often the first loops turned.
    fn course(&self, hits: &[u64]) -> Vec<Trait> {
        let ran: Vec<bool> = hits.iter().map(|&count| count > 0).collect();
        let counts = self.statements.iter().zip(hits).enumerate();
        let loops = counts.filter(|(_, (statement, _))| statement.repeated_by.is_some());
        loops
            .take(MOST_LOOPS)
            .map(|(at, (_, &turns))| Trait::of(("turns", at, roughly(turns as usize))))
            .chain([Trait::of(("ran", ran))])
            .collect()
    }
}

/// Each statement that ran, and each that was passed over. A statement comes just before the first
/// one inside it, so that covers an `if` with no `else`, and a loop that never turns.
fn branches(hits: &[u64]) -> impl Iterator<Item = Trait> {
    let ran = (0..hits.len()).filter(|&at| hits[at] > 0);
    let passed_over = (1..hits.len()).filter(|&at| hits[at] < hits[at - 1]);
    ran.map(|at| Trait::of(("runs", at)))
        .chain(passed_over.map(|at| Trait::of(("passes over", at))))
}

/// An answer without its numbers.
fn kind(expected: &Expected) -> Trait {
    let text = String::from_utf8_lossy(&expected.stdout);
    let words: BTreeSet<&str> = text.split(|c: char| !c.is_alphabetic()).collect();
    Trait::of(("kind", words, expected.status))
}

/// Whether an answer shows a minus zero or a failed division. Correct programs differ on those.
pub fn shows_a_quirk_of_floats(expected: &Expected) -> bool {
    static QUIRK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)-0\.0+\b|\b(nan|inf)\b").expect("the expression is valid")
    });
    QUIRK.is_match(&expected.stdout)
}
