//! Edits that print the lab's own words: a message, or an answer for inputs that are not handled.

use itertools::Itertools;
use regex::regex;

use super::calls::{conversions, format_of, numbers_read, prints};
use super::edit::Patch;
use super::kind::EditKind;
use super::proposer::{Proposer, after, before};
use crate::c::tree::Node;

const MOST_MESSAGES: usize = 3;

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
pub fn reword<'a>(at: &mut Proposer<'a>, call: Node<'a>) {
    let Some(format) = format_of(call) else {
        return;
    };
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

/// Statements that print those of the lab's lines that hold no value.
fn plain_prints(at: &Proposer) -> Vec<String> {
    let lines = at
        .wanted
        .lines
        .iter()
        .filter(|it| !it.contains(|c: char| c.is_ascii_digit()));
    let ended = lines.take(MOST_MESSAGES).cartesian_product(["\\n", ""]);
    ended
        .map(|(line, end)| format!("printf(\"{}{end}\");", escaped(line)))
        .collect()
}

/// A message for a way out that prints none.
pub fn before_return<'a>(at: &mut Proposer<'a>, statement: Node<'a>) {
    if statement.kind() != "return_statement" {
        return;
    }
    for print in plain_prints(at) {
        let patch = Patch::insert(statement.range().start, format!("{print} "));
        at.propose(
            EditKind::SpecialCase,
            6,
            vec![patch],
            vec![before(statement, print)],
        );
    }
}

/// An `else` that prints one of the lab's messages, for an `if` that prints.
pub fn other_messages<'a>(at: &mut Proposer<'a>, branch: Node<'a>) {
    if !branch.descendants().any(prints) {
        return;
    }
    for print in plain_prints(at) {
        let code = format!(" else {print}");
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
