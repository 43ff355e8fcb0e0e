//! Code that plainly never runs, and so satisfies no rule.

use crate::c::tree::Node;

const JUMPS: [&str; 4] = [
    "return_statement",
    "break_statement",
    "continue_statement",
    "goto_statement",
];

pub fn is_dead(node: Node) -> bool {
    node.parent()
        .is_some_and(|outer| is_skipped(node, outer) || is_dead(outer))
}

fn is_skipped(node: Node, outer: Node) -> bool {
    let is = |field| outer.field(field) == Some(node);
    let condition = outer.field("condition").and_then(constant);
    match outer.kind() {
        "sizeof_expression" => true,
        "if_statement" | "conditional_expression" => {
            is("consequence") && condition == Some(false)
                || is("alternative") && condition == Some(true)
        }
        // Its keyword too, since it repeats nothing.
        "while_statement" | "for_statement" => condition == Some(false),
        "binary_expression" => {
            let left = outer.field("left").and_then(constant);
            let operator = outer.field("operator").map(Node::text);
            is("right")
                && matches!(
                    (left, operator),
                    (Some(false), Some("&&")) | (Some(true), Some("||"))
                )
        }
        "compound_statement" | "case_statement" => {
            let earlier = outer
                .children()
                .into_iter()
                .filter(|it| it.range().start <= node.range().start);
            let mut since_label = earlier.rev().take_while(|it| !has_label(*it));
            since_label.any(|it| it != node && always_jumps(it))
        }
        _ => false,
    }
}

fn has_label(statement: Node) -> bool {
    statement.kind() == "case_statement"
        || statement
            .descendants()
            .any(|it| it.kind() == "labeled_statement")
}

fn always_jumps(statement: Node) -> bool {
    let jumps = |field| statement.field(field).is_some_and(always_jumps);
    match statement.kind() {
        "compound_statement" | "else_clause" => statement
            .children()
            .into_iter()
            .next_back()
            .is_some_and(always_jumps),
        "if_statement" => jumps("consequence") && jumps("alternative"),
        kind => JUMPS.contains(&kind),
    }
}

fn constant(condition: Node) -> Option<bool> {
    match condition
        .text()
        .trim_matches(|c: char| c.is_whitespace() || "()".contains(c))
    {
        "0" | "false" => Some(false),
        "1" | "true" => Some(true),
        _ => None,
    }
}
