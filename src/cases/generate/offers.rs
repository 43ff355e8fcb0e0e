//! What each input of a set's pool would add to its cases.

use std::collections::BTreeSet;

use itertools::Itertools;
use regex::bytes::regex;

use crate::c::mutants::CountedStatement;
use crate::cases::inputs::{Drawn, InputSource};
use crate::cases::select::Offer;
use crate::cases::traits::{Trait, columns_of_text, roughly, traits};
use crate::model::{Digest, Expected};

/// Where answers have more wordings than this, the words are data, as in a lab that echoes text.
const MOST_KINDS: usize = 24;
/// How often a loop turns is a trait for only this many loops.
const MOST_LOOPS: usize = 3;

/// An input, with as much as is known of what the reference does on it.
#[derive(Clone, Copy)]
pub struct CandidateInput<'a> {
    pub drawn: &'a Drawn,
    pub expected: &'a Expected,
    /// Empty if the reference was not watched.
    pub hits: &'a [u64],
}

pub fn offers(
    source: &InputSource,
    statements: &[CountedStatement],
    candidates: &[CandidateInput],
) -> Vec<Offer> {
    let kinds = candidates
        .iter()
        .map(|one| kind(one.expected))
        .collect_vec();
    let has_kinds = kinds.iter().unique().count() <= MOST_KINDS;
    let offers = candidates.iter().zip(kinds).map(|(candidate, kind)| {
        let CandidateInput {
            drawn,
            expected,
            hits,
        } = *candidate;
        let kind = has_kinds.then_some(kind);
        let mut traits = match &drawn.columns[..] {
            [] => traits(
                &columns_of_text(source.main(&drawn.input)),
                &source.constants,
                &expected.stdout,
            ),
            columns => traits(columns, &source.constants, &expected.stdout),
        };
        traits.extend(kind.into_iter().chain(course(statements, hits)));
        let number = drawn.number.map(|number| Trait::of(("number", number)));
        Offer {
            goals: branches(hits).chain(kind).chain(number).collect(),
            traits,
            answer: Digest::of(expected),
            size: drawn.input.size(),
        }
    });
    offers.collect()
}

/// Which statements ran, and about how often the first loops turned.
fn course(statements: &[CountedStatement], hits: &[u64]) -> Vec<Trait> {
    let ran: Vec<bool> = hits.iter().map(|&count| count > 0).collect();
    let counts = statements.iter().zip(hits).enumerate();
    let loops = counts.filter(|(_, (statement, _))| statement.repeated_by.is_some());
    loops
        .take(MOST_LOOPS)
        .map(|(at, (_, &turns))| Trait::of(("turns", at, roughly(turns as usize))))
        .chain([Trait::of(("ran", ran))])
        .collect()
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
    let quirk = regex!(r"(?-u)-0\.0+\b|\b(nan|inf)\b");
    quirk.is_match(&expected.stdout)
}
