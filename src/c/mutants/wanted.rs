//! Edits that are worked out from how a program's output is wrong: a constant, a message, or an
//! answer for inputs that it does not handle.

use itertools::Itertools;
use regex::regex;

use super::calls::{conversions, reads};
use super::edit::Patch;
use super::facts::operator;
use super::kind::EditKind;
use super::proposer::{Proposer, after};
use crate::c::tree::Node;

const MOST_READ: usize = 4;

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

/// As it is written between the quotes of a format.
fn escaped(text: &str) -> String {
    let special = [
        ("\\", "\\\\"),
        ("\"", "\\\""),
        ("\n", "\\n"),
        ("\t", "\\t"),
        ("%", "%%"),
    ];
    (special.iter()).fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}

/// The lab's words around the values that a call prints.
pub fn messages<'a>(at: &mut Proposer<'a>, call: Node<'a>, format: Node<'a>) {
    let own = format.text();
    let end = if own.ends_with("\\n\"") { "\\n" } else { "" };
    let slots = conversions(call).into_iter();
    let slots = slots
        .map(|it| &at.text[it.width.start - 1..it.letters.end])
        .collect_vec();
    for line in &at.wanted.lines {
        let words = regex!(r"-?[0-9]+(\.[0-9]+)?")
            .split(line)
            .map(escaped)
            .collect_vec();
        if words.len() == slots.len() + 1 {
            let text = words
                .iter()
                .map(|it| &**it)
                .interleave(slots.clone())
                .join("");
            at.replace(EditKind::Phrase, 5, format, format!("\"{text}{end}\""));
        }
    }
    for (wrong, right) in &at.wanted.words {
        let other = own.replacen(&escaped(wrong), &escaped(right), 1);
        at.replace(EditKind::Phrase, 4, format, other);
    }
}

/// After a statement that reads numbers: their sign, and an answer for some of them.
pub fn special_cases<'a>(at: &mut Proposer<'a>, statement: Node<'a>) {
    let calls = statement.children().into_iter().filter(|it| reads(*it));
    let addresses = calls.flat_map(conversions).filter_map(|it| it.argument);
    let targets = addresses
        .filter(|it| operator(*it) == "&")
        .filter_map(|it| it.field("argument"));
    let numbers = targets.filter(|it| at.type_of(*it).is_some_and(|of| of.is_number()));
    let names = numbers.map(Node::text).take(MOST_READ).collect_vec();
    let mut missing = Vec::new();
    missing.extend(
        names
            .iter()
            .map(|it| (7, format!("if ({it} < 0) {it} = -{it};"))),
    );
    if let Some(answer) = &at.wanted.special_answer {
        let edges = names
            .iter()
            .cartesian_product(["== 0", "== 1", "== 2", "< 0", "<= 0", "<= 1"]);
        let ties = names
            .iter()
            .array_combinations()
            .map(|[a, b]| format!("{a} == {b}"));
        let tests = edges
            .map(|(name, test)| format!("{name} {test}"))
            .chain(ties);
        let answer = escaped(answer);
        missing.extend(tests.map(|it| {
            (
                9,
                format!("if ({it}) {{ printf(\"{answer}\"); return 0; }}"),
            )
        }));
    }
    for (cost, code) in missing {
        let patch = Patch::insert(statement.range().end, format!(" {code}"));
        at.propose(
            EditKind::SpecialCase,
            cost,
            vec![patch],
            vec![after(statement, code)],
        );
    }
}
