//! Edits that are worked out from how a program's output is wrong: a constant, a message, or an
//! answer for inputs that it does not handle.

use itertools::Itertools;
use regex::regex;

use super::calls::{conversions, numbers_read, prints};
use super::edit::Patch;
use super::kind::EditKind;
use super::proposer::{Proposer, after};
use crate::c::tree::Node;

const MOST_MESSAGES: usize = 3;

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
    let others = call
        .descendants()
        .filter(|it| it.kind() == "string_literal" && *it != format);
    for (other, line) in others
        .collect_vec()
        .into_iter()
        .cartesian_product(&at.wanted.lines)
    {
        at.replace(EditKind::Phrase, 5, other, format!("\"{}\"", escaped(line)));
    }
    for (wrong, right) in &at.wanted.words {
        let other = own.replacen(&escaped(wrong), &escaped(right), 1);
        at.replace(EditKind::Phrase, 4, format, other);
    }
}

/// An `else` that prints one of the lab's messages, for an `if` that prints.
pub fn other_messages<'a>(at: &mut Proposer<'a>, branch: Node<'a>) {
    if !branch.descendants().any(prints) {
        return;
    }
    let lines = at
        .wanted
        .lines
        .iter()
        .filter(|it| !it.contains(|c: char| c.is_ascii_digit()));
    for (line, end) in lines.take(MOST_MESSAGES).cartesian_product(["\\n", ""]) {
        let code = format!(" else printf(\"{}{end}\");", escaped(line));
        at.rewrite(
            EditKind::SpecialCase,
            6,
            branch,
            branch,
            vec![Patch::insert(branch.range().end, code)],
        );
    }
}

/// After a statement that reads numbers, an answer of their own for some of them.
pub fn special_answers<'a>(at: &mut Proposer<'a>, statement: Node<'a>) {
    let Some(answer) = at.wanted.special_answer.as_deref().map(escaped) else {
        return;
    };
    let names = numbers_read(at, statement);
    let edges = names
        .iter()
        .cartesian_product(["== 0", "== 1", "== 2", "< 0", "<= 0", "<= 1"]);
    let ties = names
        .iter()
        .array_combinations()
        .map(|[a, b]| format!("{a} == {b}"));
    for test in edges
        .map(|(name, test)| format!("{name} {test}"))
        .chain(ties)
    {
        let code = format!("if ({test}) {{ printf(\"{answer}\"); return 0; }}");
        let patch = Patch::insert(statement.range().end, format!(" {code}"));
        at.propose(
            EditKind::SpecialCase,
            9,
            vec![patch],
            vec![after(statement, code)],
        );
    }
}
