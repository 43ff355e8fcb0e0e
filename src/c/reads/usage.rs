//! What a program does with a value that it has read, which hints at the values that it is for.

use std::collections::BTreeSet;

use super::facts::{
    Facts, base, call, comparison, enclosing, enclosing_function, literal, parameters,
};
use super::model::Usage;
use crate::c::tree::Node;

const NEED_NATURALS: [&str; 6] = ["sqrt", "log", "log10", "log2", "malloc", "calloc"];

pub fn usage(root: Node, facts: &Facts, name: &str) -> Usage {
    let names = aliases(root, facts, name);
    let is_it = |node: Node| base(node).is_some_and(|it| names.contains(it));
    let holds_it = |node: Node| {
        node.descendants()
            .any(|it| it.kind().ends_with("identifier") && names.contains(it.text()))
    };
    let mut usage = Usage::default();
    for node in root.descendants() {
        let sign = node.operator();
        if let Some((left, _, right)) = comparison(node) {
            for (own, other) in [(left, right), (right, left)] {
                let number = facts.constant(other);
                if is_it(own) {
                    usage
                        .numbers
                        .extend(number.filter(|_| !is_in_loop_test(node)));
                    usage
                        .choices
                        .extend(literal(other).filter(|_| ["==", "!="].contains(&sign)));
                }
                // An item of a list that ends a search is no limit, though one that a counter runs to is.
                let counts = number.is_some()
                    || other.kind() != "subscript_expression" && is_stepped(node, other);
                usage.is_limit |= is_in_loop_test(node)
                    && !is_strlen(own)
                    && holds_it(own)
                    && counts
                    && (number.is_none() || is_stepped(node, own));
            }
        } else if let Some((function, args)) = call(node) {
            usage.is_natural |= NEED_NATURALS.contains(&function)
                && args
                    .iter()
                    .any(|it| is_it(*it) || function.ends_with("alloc") && holds_it(*it));
            let is_recursive = enclosing_function(node)
                .and_then(Node::declared_name)
                .is_some_and(|it| it.text() == function);
            usage.is_limit |=
                is_recursive && args.iter().any(|it| it.operator() == "-" && holds_it(*it));
            if function == "strcmp" && args.iter().any(|it| is_it(*it)) {
                usage
                    .choices
                    .extend(args.iter().filter_map(|it| literal(*it)));
            }
        } else if ["/", "%", "/=", "%=", ">>", ">>="].contains(&sign) {
            let (left, right) = (node.field("left"), node.field("right"));
            let by_constant = right.and_then(|it| facts.constant(it));
            usage.is_natural |=
                right.is_some_and(is_it) || left.is_some_and(holds_it) && sign.starts_with('%');
            usage.is_split |= left.is_some_and(is_it)
                && by_constant.is_some_and(|by| by > 2 || sign.ends_with('='));
        } else if node.kind() == "update_expression" {
            usage.is_limit |= is_it(node) && is_in_loop_test(node);
        } else if node.kind() == "switch_statement" && node.field("condition").is_some_and(is_it) {
            for value in node
                .descendants()
                .filter(|it| it.kind() == "case_statement")
                .filter_map(|it| it.field("value"))
            {
                usage.numbers.extend(facts.constant(value));
                usage
                    .choices
                    .extend(literal(value).or(facts.constant(value).map(|it| it.to_string())));
            }
        } else if let Some(index) = node.field("index").or(node.field("size")) {
            usage.is_natural |= index.kind() == "subscript_expression" && is_it(index);
            usage.is_natural |= index.descendants().any(|it| {
                it.text() == name && it.parent().is_some_and(|it| it.field("argument").is_none())
            });
        }
    }
    usage.choices.retain(|it| {
        !it.is_empty()
            && it
                .chars()
                .all(|c| c.is_ascii_graphic() && !"{}|".contains(c))
    });
    usage
}

/// Every character that the program names, or whose kind it tests for.
pub fn letters(root: Node) -> BTreeSet<char> {
    let each = root.descendants().filter_map(|node| match call(node) {
        Some(("isupper" | "islower" | "toupper" | "tolower" | "isalpha", _)) => Some('A'),
        Some(("isdigit" | "isalnum", _)) => Some('0'),
        Some(("ispunct", _)) => Some('.'),
        _ if node.kind() != "char_literal" => None,
        _ => {
            let parent = node.parent()?;
            let is_tested = ["binary_expression", "case_statement"].contains(&parent.kind());
            literal(node).filter(|_| is_tested)?.chars().next()
        }
    });
    each.filter(char::is_ascii_graphic).collect()
}

/// The name, and those of the variables, parameters and functions that its value is passed on to.
fn aliases<'a>(root: Node<'a>, facts: &Facts<'a>, name: &'a str) -> BTreeSet<&'a str> {
    let mut flows = Vec::new();
    for node in root.descendants() {
        match node.kind() {
            "assignment_expression" if node.operator() == "=" => {
                flows.push((
                    node.field("right").and_then(base),
                    node.field("left").and_then(base),
                ));
            }
            "init_declarator" => flows.push((
                node.field("value").and_then(base),
                node.declared_name().map(Node::text),
            )),
            "return_statement" => {
                let function = enclosing_function(node).and_then(Node::declared_name);
                flows.push((
                    node.children().first().and_then(|it| base(*it)),
                    function.map(Node::text),
                ));
            }
            _ => {}
        }
        if let Some((function, args)) =
            call(node).and_then(|(name, args)| Some((facts.functions.get(name)?, args)))
        {
            flows.extend(
                args.into_iter()
                    .map(base)
                    .zip(parameters(*function).into_iter().map(Some)),
            );
        }
    }
    let mut names = BTreeSet::from([name]);
    while let Some(new) = flows.iter().find_map(|&(from, to)| {
        to.filter(|to| from.is_some_and(|it| names.contains(it)) && !names.contains(to))
    }) {
        names.insert(new);
    }
    names
}

fn is_in_loop_test(node: Node) -> bool {
    let test = enclosing(node, Node::is_loop).and_then(|it| it.field("condition"));
    test.is_some_and(|it| it.range().contains(&node.range().start))
}

fn is_strlen(node: Node) -> bool {
    node.kind() == "call_expression" && node.text().starts_with("strlen")
}

/// Whether the loop around `test` counts this up or down.
fn is_stepped(test: Node, counter: Node) -> bool {
    let steps = enclosing(test, Node::is_loop)
        .into_iter()
        .flat_map(Node::descendants)
        .filter(|it| {
            it.kind() == "update_expression"
                || ["+=", "-="].contains(&it.operator())
                || it.kind() == "assignment_expression"
                    && it
                        .field("right")
                        .is_some_and(|it| ["+", "-"].contains(&it.operator()))
        });
    let mut stepped = steps.filter_map(base);
    stepped.any(|name| counter.descendants().any(|it| it.text() == name))
}
