//! Expected outputs that are regular expressions.

use itertools::Itertools;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};

use super::accept::normalised;
use super::difference::Difference;
use super::slips::Slips;
use crate::model::Cause;
use crate::rubric::{CompareRules, Ignore};
use crate::text::lines;

/// Each part of an expression is compiled to fill it in, so only so many are.
const MOST_FILLED: usize = 200;
/// How many lines a program may have added before the next expected one.
const LOOKAHEAD: usize = 4;

/// The expression that an expected output stands for under `regex`.
pub fn whole_output_regex(expected: &[u8], rules: &CompareRules) -> Result<Regex, regex::Error> {
    // Case is left to a flag: in an expression, \S and \s are not one letter.
    let mut spaces = rules.clone();
    spaces.ignore.retain(|&kind| kind != Ignore::Case);
    let expression = normalised(expected, &spaces);
    RegexBuilder::new(&format!(
        r"\A(?:{})\z",
        String::from_utf8_lossy(&expression)
    ))
    .multi_line(true)
    .case_insensitive(rules.ignores(Ignore::Case))
    .build()
}

pub fn compare(expected: &[u8], actual: &[u8], rules: &CompareRules) -> Option<Difference> {
    let matches_ignoring = |more: Option<Ignore>| {
        let mut rules = rules.clone();
        rules.ignore.extend(more);
        let regex = whole_output_regex(expected, &rules);
        regex.is_ok_and(|regex| regex.is_match(&normalised(actual, &rules)))
    };
    if matches_ignoring(None) {
        return None;
    }
    let last_newline = match actual.ends_with(b"\n") {
        true => Cause::BlankLines,
        false => Cause::MissingLastNewline,
    };
    let slips = [
        (Ignore::LastNewline, last_newline),
        (Ignore::TrailingSpaces, Cause::TrailingSpaces),
        (Ignore::BlankLines, Cause::BlankLines),
        (Ignore::Spacing, Cause::Spacing),
    ];
    Some(
        match slips
            .into_iter()
            .find(|&(kind, _)| matches_ignoring(Some(kind)))
        {
            Some((_, cause)) => Difference::format(Slips::only(cause)),
            None => Difference::wrong(actual, None),
        },
    )
}

/// An expression as plain text: each part that varies is what the program printed there, if that
/// fits, or else a description.
pub fn in_plain_text(expected: &[u8], actual: &[u8]) -> Vec<u8> {
    let mut parser = regex_syntax::ParserBuilder::new();
    let parsed = parser
        .multi_line(true)
        .utf8(false)
        .build()
        .parse(&String::from_utf8_lossy(expected));
    let mut parts = Vec::new();
    parsed.iter().for_each(|whole| flatten(whole, &mut parts));
    let mut plain = Vec::new();
    let mut rest = actual;
    let mut is_in_step = true;
    let mut filled = 0;
    for (index, part) in parts.iter().enumerate() {
        let line = lines(rest).next().unwrap_or_default();
        if let HirKind::Literal(literal) = part.kind() {
            let literal = &*literal.0;
            let is_line_start = plain.last().is_none_or(|&last| last == b'\n');
            let reach = lines(rest).take(if is_line_start { LOOKAHEAD } else { 1 });
            let reach = &rest[..reach.map(<[u8]>::len).sum()];
            let found = reach.windows(literal.len()).position(|it| it == literal);
            is_in_step = found.is_some() || literal.ends_with(b"\n");
            let skipped = if is_in_step { line.len() } else { 0 };
            rest = &rest[found.map_or(skipped, |start| start + literal.len())..];
            plain.extend(literal);
            continue;
        }
        filled += 1;
        let within = if is_in_step { rest } else { line };
        let next = parts.get(index + 1);
        match (filled <= MOST_FILLED)
            .then(|| find(part, next, within, is_in_step))
            .flatten()
        {
            Some(found) => {
                plain.extend(&rest[found.clone()]);
                rest = &rest[found.end..];
                is_in_step = true;
            }
            None => {
                plain.extend(describe(part).bytes());
                is_in_step = false;
            }
        }
    }
    plain
}

/// The parts in a row, with literal text cut into lines.
fn flatten(expression: &Hir, parts: &mut Vec<Hir>) {
    match expression.kind() {
        HirKind::Concat(inner) => inner.iter().for_each(|part| flatten(part, parts)),
        HirKind::Capture(capture) => flatten(&capture.sub, parts),
        HirKind::Literal(literal) => parts.extend(lines(&literal.0).map(Hir::literal)),
        HirKind::Empty | HirKind::Look(_) => {}
        _ => parts.push(expression.clone()),
    }
}

/// Where a part matches: before the `next` part if it can, so that it takes no more than its own.
fn find(
    part: &Hir,
    next: Option<&Hir>,
    text: &[u8],
    at_start: bool,
) -> Option<std::ops::Range<usize>> {
    let anchor = if at_start { r"\A" } else { "" };
    let mut followers = next.map(Hir::to_string).into_iter().chain([String::new()]);
    followers.find_map(|next| {
        let regex = Regex::new(&format!("{anchor}({part}){next}")).ok()?;
        Some(regex.captures(text)?.get(1)?.range())
    })
}

fn describe(part: &Hir) -> String {
    let mut alphabet = String::new();
    some_characters(part, &mut alphabet);
    let words = match part.kind() {
        HirKind::Alternation(choices) if part.properties().is_alternation_literal() => {
            let mut choices = choices.iter().map(|choice| {
                let mut text = String::new();
                some_characters(choice, &mut text);
                text
            });
            choices.join(" or ")
        }
        _ if alphabet.chars().all(char::is_whitespace) => return " ".to_owned(),
        _ if alphabet
            .chars()
            .all(|c| c.is_ascii_digit() || "+-. \n".contains(c)) =>
        {
            how_many(part, "digit").unwrap_or("a number".to_owned())
        }
        _ if alphabet.chars().all(char::is_alphabetic) => {
            how_many(part, "letter").unwrap_or("a word".to_owned())
        }
        _ => "some text".to_owned(),
    };
    format!("<{words}>")
}

fn how_many(part: &Hir, noun: &str) -> Option<String> {
    match part.kind() {
        HirKind::Repetition(it) if it.max == Some(it.min) => {
            Some(crate::text::plural(it.min as usize, noun))
        }
        _ => None,
    }
}

/// Its literal text, and the ends of the ASCII ranges of its classes.
fn some_characters(part: &Hir, found: &mut String) {
    match part.kind() {
        HirKind::Literal(literal) => found.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let ascii = class.iter().filter(|range| range.start().is_ascii());
            found.extend(ascii.flat_map(|range| [range.start(), range.end()]));
        }
        HirKind::Class(Class::Bytes(_)) => found.push('?'),
        other => other
            .subs()
            .iter()
            .for_each(|it| some_characters(it, found)),
    }
}
