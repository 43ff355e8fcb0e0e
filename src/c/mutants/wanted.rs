//! What a program should print, for the edits that are worked out from how it is wrong.

use itertools::Itertools;

/// What the cases show of the output that a program should give.
#[derive(Debug, Default)]
pub struct Wanted {
    /// Whole lines, the likeliest to be wrong first.
    pub lines: Vec<String>,
    /// Words that it printed, each with those that were expected in their place.
    pub words: Vec<(String, String)>,
    pub corrections: Vec<Correction>,
    /// The one output of all the inputs that it fails on, where a plain condition marks those out.
    pub special_answer: Option<String>,
    /// The variables that it was seen to read before they had a value.
    pub unset: Vec<String>,
    /// Each takes a build to try, so only those that the failures show signs of.
    pub widenings: Vec<Widening>,
}

/// A change to every declaration of one kind.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Widening {
    Arrays,
    FloatToDouble,
    IntToLong,
    IntToDouble,
}

/// What turns a wrong number into the right one, in more than one case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Correction {
    Add(f64),
    Multiply(f64),
    Replace { wrong: f64, right: f64 },
}

impl Wanted {
    /// What a literal may stand in place of, the shortest first.
    pub(super) fn numbers_for(&self, literal: &str) -> Vec<String> {
        let Ok(value) = literal.trim().trim_end_matches('f').parse::<f64>() else {
            return Vec::new();
        };
        let values = self.corrections.iter().flat_map(|it| match *it {
            Correction::Add(step) => vec![value + step, value - step],
            Correction::Multiply(factor) => vec![value * factor, value / factor],
            Correction::Replace { wrong, right } => {
                Vec::from_iter((value == wrong).then_some(right))
            }
        });
        let most_places = if literal.contains('.') { 6 } else { 0 };
        let values = values.filter(|it| it.abs() < f64::from(i32::MAX));
        let spelt = (most_places.min(1)..=most_places)
            .cartesian_product(values.collect_vec())
            .map(|(places, value)| format!("{value:.places$}"));
        spelt
            .unique_by(|it| {
                it.trim_end_matches(|c| c == '0' && most_places > 0)
                    .to_owned()
            })
            .map(|it| {
                if it.starts_with('-') {
                    format!("({it})")
                } else {
                    it
                }
            })
            .collect()
    }
}
