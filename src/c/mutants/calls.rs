//! Edits to calls: their arguments, the function, and the formats of `scanf` and `printf`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::edit::Patch;
use super::facts::Type;
use super::kind::EditKind;
use super::proposer::{Proposer, as_value, converter_of, exchange, tight};
use crate::c::tree::Node;

const MOST_ARGUMENTS: usize = 8;
const MOST_TEXTS: usize = 8;

/// Functions that are taken for each other.
const ALIKE: [&[&str]; 4] = [
    &["abs", "fabs"],
    &["floor", "ceil", "round"],
    &["toupper", "tolower"],
    &["strcpy", "strcat"],
];

static CONVERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%%|%(?<width>[-+ #0-9.]*)(?<letters>[hlLz]*(?:[a-zA-Z]|\[[^\]]*\]))")
        .expect("the expression is valid")
});

/// One `%` of a format, and the argument that goes with it.
pub struct Conversion<'a> {
    /// Its flags, width and precision, in the file.
    pub width: Range<usize>,
    /// The `lf` of `%5lf`, in the file.
    pub letters: Range<usize>,
    pub argument: Option<Node<'a>>,
}

pub fn reads(call: Node) -> bool {
    matches!(call.callee(), Some("scanf" | "fscanf" | "sscanf"))
}

/// Whether it is a call that may write to standard output. Each of these returns an `int`.
pub fn prints(call: Node) -> bool {
    matches!(
        call.callee(),
        Some("printf" | "puts" | "putchar" | "fprintf" | "fputs" | "fputc" | "putc")
    )
}

fn arguments(call: Node) -> Vec<Node> {
    call.field("arguments")
        .map(Node::children)
        .unwrap_or_default()
}

pub fn format_of(call: Node) -> Option<Node> {
    arguments(call)
        .into_iter()
        .find(|argument| argument.kind() == "string_literal")
}

pub fn conversions(call: Node) -> Vec<Conversion> {
    let Some(format) = format_of(call).filter(|_| reads(call) || prints(call)) else {
        return Vec::new();
    };
    let mut values = arguments(call)
        .into_iter()
        .skip_while(|node| *node != format)
        .skip(1);
    let in_file =
        |part: regex::Match| format.range().start + part.start()..format.range().start + part.end();
    CONVERSION
        .captures_iter(format.text())
        .filter_map(|found| {
            Some(Conversion {
                width: in_file(found.name("width")?),
                letters: in_file(found.name("letters")?),
                argument: values.next(),
            })
        })
        .collect()
}

/// The numbers that a statement reads with `scanf`.
pub fn numbers_read<'a>(at: &Proposer<'a>, statement: Node<'a>) -> Vec<&'a str> {
    let calls = statement.children().into_iter().filter(|it| reads(*it));
    let addresses = calls.flat_map(conversions).filter_map(|it| it.argument);
    let targets = addresses
        .filter(|it| it.operator() == "&")
        .filter_map(|it| it.field("argument"));
    let numbers = targets.filter(|it| at.type_of(*it).is_some_and(Type::is_number));
    numbers.map(Node::text).take(MOST_ARGUMENTS / 2).collect()
}

pub fn propose<'a>(at: &mut Proposer<'a>, call: Node<'a>) {
    let arguments = arguments(call);
    let arguments = &arguments[..arguments.len().min(MOST_ARGUMENTS)];
    for (index, &first) in arguments.iter().enumerate() {
        for &second in &arguments[index + 1..] {
            if at.type_of(first).is_some() && at.type_of(first) == at.type_of(second) {
                at.within(EditKind::Order, 3, as_value(call), exchange(first, second));
            }
        }
    }
    if reads(call) {
        reading(at, call);
    } else if prints(call) {
        printing(at, call);
    } else {
        other_function(at, call, arguments);
    }
}

fn other_function<'a>(at: &mut Proposer<'a>, call: Node<'a>, arguments: &[Node<'a>]) -> Option<()> {
    let name = call.field("function")?;
    for other in ALIKE
        .iter()
        .filter(|set| set.contains(&name.text()))
        .copied()
        .flatten()
    {
        at.within(
            EditKind::Call,
            3,
            converter_of(call),
            vec![Patch::new(name.range(), *other)],
        );
    }
    if let [only] = *arguments
        && at.type_of(only)?.is_like(at.type_of(call)?)
    {
        at.retype(EditKind::Call, 4, call, tight(only));
    }
    Some(())
}

/// The letters with which `scanf` reads a type.
pub fn letters_for(of: Type) -> Option<&'static str> {
    Some(match of.base {
        "int" => "d",
        "float" => "f",
        "double" => "lf",
        "long" | "long int" => "ld",
        "long long" | "long long int" => "lld",
        "char" if of.depth == 0 => "c",
        _ => return None,
    })
}

fn reading<'a>(at: &mut Proposer<'a>, call: Node<'a>) -> Option<()> {
    let format = format_of(call)?;
    let conversions = conversions(call);
    if let Some((letters, targets)) = format.text().split_once(",&") {
        let other = format!("{letters}\", &{}", targets.trim_end_matches('"'));
        at.within(
            EditKind::Reading,
            1,
            call,
            vec![Patch::new(format.range(), other)],
        );
    }
    let mut addresses = Vec::new();
    let mut letters = Vec::new();
    for conversion in &conversions {
        let Some(argument) = conversion.argument else {
            continue;
        };
        let has_address = argument.operator() == "&";
        let target = if has_address {
            argument.field("argument")?
        } else {
            argument
        };
        let Some(of) = at.type_of(target).filter(|of| of.is_number()) else {
            continue;
        };
        if !has_address {
            addresses.push(Patch::insert(argument.range().start, "&"));
        }
        letters.extend(letters_for(of).map(|right| Patch::new(conversion.letters.clone(), right)));
    }
    at.within(EditKind::Reading, 1, call, addresses);
    at.within(EditKind::Reading, 1, call, letters);
    let bare: Vec<_> = (conversions.iter())
        .map(|conversion| format!("%{}", &at.text[conversion.letters.clone()]))
        .collect();
    let spaced = bare.join(" ");
    let mut formats = vec![spaced.clone()];
    if spaced.contains("%c") || spaced.contains("%s") {
        formats.extend([format!(" {spaced}"), format!("{spaced}\\n")]);
        formats.push(spaced.replace("%s", "%[^\\n]"));
    }
    for (cost, other) in (2..).zip(formats) {
        at.replace(EditKind::Reading, cost, format, format!("\"{other}\""));
    }
    Some(())
}

fn printing<'a>(at: &mut Proposer<'a>, call: Node<'a>) -> Option<()> {
    let format = format_of(call)?;
    let inside = format.text().strip_prefix('"')?.strip_suffix('"')?;
    let conversions = conversions(call);
    for conversion in &conversions {
        reconvert(at, call, format, conversion);
        leave_out(at, call, conversion);
    }
    if conversions.last().is_some_and(|it| it.argument.is_none()) {
        supply_argument(at, call);
    }
    let words = inside.strip_suffix("\\n").unwrap_or(inside);
    let formats = [
        (3, inside.replace("/n", "\\n")),
        (4, format!("{words}\\n")),
        (4, format!("{words} ")),
        (4, words.to_owned()),
        (4, inside.trim().to_owned()),
        (5, inside.replace(' ', "\\n")),
        (5, inside.replace("\\n", " ")),
    ];
    if conversions.is_empty() {
        // A variable's name in place of its value.
        let named = at
            .variables()
            .into_iter()
            .find(|it| it.name == words.trim());
        if let Some((name, letters)) = named.and_then(|it| Some((it.name, letters_for(it.of)?))) {
            let other = format!(
                "\"{}\", {name}",
                inside.replacen(name, &format!("%{letters}"), 1)
            );
            at.within(
                EditKind::Printing,
                2,
                call,
                vec![Patch::new(format.range(), other)],
            );
        }
        let others = at.facts.strings.iter().filter(|other| !other.contains('%'));
        for other in others.take(MOST_TEXTS) {
            at.replace(EditKind::Printing, 4, format, *other);
        }
    } else {
        let bare: Vec<_> = CONVERSION
            .find_iter(inside)
            .map(|found| found.as_str())
            .collect();
        for (cost, separator) in [(4, " "), (5, "\\n")] {
            let bare = format!("\"{}\\n\"", bare.join(separator));
            at.replace(EditKind::Unlabelled, cost, format, bare);
        }
    }
    for (cost, other) in formats {
        at.replace(EditKind::Printing, cost, format, format!("\"{other}\""));
    }
    Some(())
}

/// A value that should not be printed, with the space before it.
fn leave_out<'a>(at: &mut Proposer<'a>, call: Node<'a>, conversion: &Conversion<'a>) {
    let start = at.text[..conversion.width.start - 1]
        .trim_end_matches(' ')
        .len();
    let mut patches = vec![Patch::new(start..conversion.letters.end, "")];
    let arguments = arguments(call);
    let pair = arguments
        .windows(2)
        .find(|it| Some(it[1]) == conversion.argument);
    patches.extend(pair.map(|it| Patch::new(it[0].range().end..it[1].range().end, "")));
    at.within(EditKind::Printing, 6, call, patches);
}

/// A variable for the last conversion of `printf`, which has none.
fn supply_argument<'a>(at: &mut Proposer<'a>, call: Node<'a>) -> Option<()> {
    let end = arguments(call).last()?.range().end;
    for variable in at.variables() {
        let patch = Patch::insert(end, format!(", {}", variable.name));
        at.within(EditKind::Printing, 2, call, vec![patch]);
    }
    Some(())
}

/// Another width, precision or letter for one conversion of `printf`.
fn reconvert<'a>(
    at: &mut Proposer<'a>,
    call: Node<'a>,
    format: Node<'a>,
    conversion: &Conversion<'a>,
) -> Option<()> {
    let argument = conversion.argument?;
    let of = at.type_of(argument)?;
    let letters = &at.text[conversion.letters.clone()];
    let widths: &[&str] = if letters.ends_with('f') {
        &["", ".1", ".2", ".3", ".4"]
    } else {
        &[]
    };
    for width in widths {
        at.within(
            EditKind::Printing,
            4,
            format,
            vec![Patch::new(conversion.width.clone(), *width)],
        );
    }
    if argument.operator() == "&" {
        let without = Patch::new(argument.field("operator")?.range(), "");
        at.within(EditKind::Printing, 1, call, vec![without]);
    } else if of.is_number() {
        let right = if of.is_real() { "f" } else { letters_for(of)? };
        if !(of.is_real() && letters == "lf") {
            let patch = Patch::new(conversion.letters.clone(), right);
            at.within(EditKind::Printing, 2, format, vec![patch]);
        }
    }
    Some(())
}
