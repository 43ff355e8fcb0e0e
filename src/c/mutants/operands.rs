//! Edits to variables, constants and bounds.

use super::edit::Patch;
use super::facts::{Type, is_arithmetic, is_comparison};
use super::kind::EditKind;
use super::proposer::{Proposer, as_value, converter_of, is_place};
use crate::c::tree::Node;

/// How many of the file's other literals or fields are tried in place of one.
const MOST_OTHERS: usize = 6;

pub fn propose<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    match node.kind() {
        "identifier" if at.facts.macros.contains_key(node.text()) => constant(at, node),
        "identifier" => variable(at, node),
        "number_literal" => constant(at, node),
        "char_literal" => character(at, node),
        "field_expression" => field(at, node),
        _ => None,
    };
    off_by_one(at, node);
}

fn variable<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let of = at.type_of(node)?;
    let is_place = is_place(node);
    let is_index = is_in_index(node);
    for other in at.variables() {
        if is_place && other.is_constant {
            continue;
        }
        if other.of == of {
            at.replace(EditKind::Variable, 3, node, other.name);
        } else if other.of.is_whole() && of.is_whole() && !is_place {
            at.replace(EditKind::Variable, 5, node, other.name);
        } else if other.of.is_like(of) && !is_place && !is_index && !needs_whole(node) {
            at.retype(EditKind::Variable, 5, node, other.name);
        }
    }
    if !of.is_number() || is_place {
        return None;
    }
    let name = node.text();
    at.replace(EditKind::Variable, 5, node, "0");
    at.replace(EditKind::Variable, 6, node, "1");
    if !is_index && node.parent()?.kind() != "unary_expression" {
        at.replace(EditKind::Arithmetic, 7, node, format!("(-{name})"));
    }
    if of.is_real() {
        at.replace(EditKind::Arithmetic, 6, node, format!("({name} * {name})"));
    }
    if of.is_whole() && is_arithmetic(node.parent()?) {
        at.replace(EditKind::OffByOne, 6, node, format!("({name} + 1)"));
        at.replace(EditKind::OffByOne, 6, node, format!("({name} - 1)"));
    }
    if of.is_whole() && is_comparison(node.parent()?) {
        for constant in at.facts.macros.keys().take(MOST_OTHERS) {
            at.replace(EditKind::Variable, 6, node, *constant);
        }
    }
    Some(())
}

fn constant<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let text = node.text();
    let parent = node.parent()?;
    let is_start = parent.kind() == "init_declarator" || parent.operator() == "=";
    let kind = if parent.kind() == "init_declarator" {
        EditKind::StartValue
    } else {
        EditKind::Constant
    };
    if let Ok(value) = text.parse::<i32>() {
        for (other, cost) in near(value.into()) {
            // `a - -1` is no slip of anyone's.
            if other >= 0 || !is_arithmetic(parent) {
                at.replace(kind, cost, node, other.to_string());
            }
        }
    }
    for other in at.wanted.numbers_for(text) {
        at.replace(EditKind::Figure, 4, node, other);
    }
    if is_start {
        // The start of a search for the least or the greatest.
        at.replace(kind, 4, node, "2147483647");
        at.replace(kind, 4, node, "-2147483647");
    }
    let is_whole = at.is_whole(node);
    let numbers = at
        .facts
        .numbers
        .iter()
        .filter(|other| other.parse::<u32>().is_ok_and(|n| n > 2));
    for other in numbers.chain(at.facts.macros.keys()).take(MOST_OTHERS) {
        at.replace(kind, 6, node, *other);
    }
    for other in at.variables() {
        if other.of.is_whole() && is_whole {
            at.replace(EditKind::Variable, 4, node, other.name);
            for step in ["+", "-"].iter().filter(|_| is_comparison(parent)) {
                at.replace(
                    EditKind::Variable,
                    7,
                    node,
                    format!("({} {step} 1)", other.name),
                );
            }
        } else if other.of.is_number() && (is_start || is_comparison(parent)) {
            at.retype(EditKind::Variable, 5, node, other.name);
        } else if is_start
            && other.of.depth == 1
            && (Type {
                depth: 0,
                ..other.of
            })
            .is_number()
        {
            at.retype(kind, 5, node, format!("{}[0]", other.name));
        }
    }
    Some(())
}

/// What a whole number may be a slip for, and the cost of supposing so.
pub fn near(value: i64) -> Vec<(i64, u32)> {
    let mut others = vec![
        (value + 1, 2),
        (value - 1, 2),
        (0, 4),
        (1, 4),
        (value + 2, 5),
    ];
    others.push((value - 2, 5));
    if value >= 10 {
        others.extend([(value * 10, 5), (value / 10, 5)]);
    }
    if value > 1 {
        others.push((value * 100, 7));
    }
    others
}

fn character<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let inside = node.text().strip_prefix('\'')?.strip_suffix('\'')?;
    if at
        .variables()
        .iter()
        .any(|other| other.name == inside && other.of.is_whole())
    {
        at.replace(EditKind::Variable, 2, node, inside);
    }
    match inside.as_bytes() {
        [digit] if digit.is_ascii_digit() => at.replace(EditKind::Constant, 3, node, inside),
        [letter] if letter.is_ascii_alphabetic() => {
            at.replace(
                EditKind::Constant,
                3,
                node,
                format!("'{}'", char::from(letter ^ 0x20)),
            );
        }
        _ => {}
    }
    let common = ["'\\0'", "'\\n'", "' '"];
    for other in common
        .iter()
        .chain(at.facts.characters.iter().take(MOST_OTHERS))
    {
        at.replace(EditKind::Constant, 4, node, *other);
    }
    Some(())
}

fn field<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let name = node.field("field")?;
    let of = at.type_of(node)?;
    let others = at.facts.fields.iter().filter(|(_, other)| **other == of);
    for (other, _) in others.take(MOST_OTHERS) {
        at.within(
            EditKind::Variable,
            3,
            as_value(node),
            vec![Patch::new(name.range(), *other)],
        );
    }
    Some(())
}

/// One more or less, for a whole bound, index, argument or result.
fn off_by_one<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let parent = node.parent()?;
    let cost = match parent.kind() {
        "binary_expression" if is_comparison(parent) && parent.field("right") == Some(node) => 2,
        "subscript_expression" if parent.field("index") == Some(node) => 3,
        "assignment_expression" if parent.field("right") == Some(node) => 3,
        "init_declarator" => 3,
        "argument_list" | "return_statement" => 4,
        _ => return None,
    };
    let binds_tightly = match node.kind() {
        "binary_expression" => matches!(node.operator(), "+" | "-" | "*" | "/" | "%"),
        "number_literal" | "conditional_expression" | "assignment_expression" => false,
        _ => true,
    };
    if !binds_tightly || !at.is_whole(node) {
        return None;
    }
    for (step, more) in [(" + 1", 0), (" - 1", 0), (" + 2", 5), (" - 2", 5)] {
        at.within(
            if more == 0 {
                EditKind::OffByOne
            } else {
                EditKind::Arithmetic
            },
            cost + more,
            node,
            vec![Patch::insert(node.range().end, step)],
        );
    }
    Some(())
}

/// Whether a real number in its place would not compile.
fn needs_whole(node: Node) -> bool {
    let host = converter_of(node);
    host.parent()
        .is_some_and(|parent| parent.kind() == "switch_statement")
        || host
            .descendants()
            .any(|token| matches!(token.kind(), "%" | "%=" | "&" | "|" | "^" | "<<" | ">>"))
}

fn is_in_index(node: Node) -> bool {
    node.ancestors()
        .take_while(|outer| outer.kind().ends_with("_expression"))
        .any(|outer| outer.kind() == "subscript_expression")
}
