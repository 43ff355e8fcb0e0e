//! Edits that add, drop, move or regroup whole statements.

use super::calls::prints;
use super::edit::Patch;
use super::facts::{Variable, callee, declared};
use super::kind::EditKind;
use super::proposer::{Proposer, after, before, exchange, instead_of};
use super::wanted;
use crate::c::tree::Node;

/// How many variables a missing statement may be about.
const MOST_VARIABLES: usize = 8;

pub fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "for_statement" | "while_statement" | "do_statement"
    )
}

/// Whether it can be put in braces without changing what it means.
pub fn is_plain_statement(node: Node) -> bool {
    node.kind().ends_with("_statement")
        && !matches!(
            node.kind(),
            "case_statement" | "labeled_statement" | "attributed_statement"
        )
}

pub fn propose<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    if node.kind() == "compound_statement" {
        return;
    }
    drop_it(at, node);
    add_around(at, node);
    if is_in_block(node) {
        wanted::special_cases(at, node);
    }
    match node.kind() {
        "if_statement" => branch(at, node),
        "while_statement" if is_movable(node) => keyword(at, node, "while", &["if"]),
        "break_statement" => keyword(at, node, "break", &["continue", "return 0"]),
        "continue_statement" => keyword(at, node, "continue", &["break"]),
        "expression_statement" => lost_result(at, node),
        _ => None,
    };
    move_across_braces(at, node);
    if let Some(next) = neighbour(node, 1) {
        with_next(at, node, next);
    }
}

fn is_in_block(node: Node) -> bool {
    node.parent()
        .is_some_and(|parent| matches!(parent.kind(), "compound_statement" | "case_statement"))
}

/// The statement so many places on in the same block.
fn neighbour(node: Node, step: isize) -> Option<Node> {
    let siblings = node.parent().filter(|_| is_in_block(node))?.children();
    let place = siblings.iter().position(|sibling| *sibling == node)?;
    let other = *siblings.get(place.checked_add_signed(step)?)?;
    is_plain_statement(other).then_some(other)
}

/// What a loop repeats, or what an `if` ends with.
fn last_body(node: Node) -> Option<Node> {
    match node.kind() {
        "for_statement" | "while_statement" => node.field("body"),
        "if_statement" => match node.field("alternative") {
            Some(otherwise) => otherwise.children().pop(),
            None => node.field("consequence"),
        },
        _ => None,
    }
}

fn is_in_loop(node: Node) -> bool {
    std::iter::successors(node.parent(), |inner| inner.parent()).any(is_loop)
}

fn removal(node: Node) -> Patch {
    Patch::new(node.range(), if is_in_block(node) { "" } else { "{}" })
}

fn drop_it<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    let is_simple = last_body(node).is_none();
    let cost = match node.children().first() {
        Some(call) if prints(*call) => 2,
        _ if is_simple => 4,
        _ => 6,
    };
    if node.text() != ";" {
        at.propose(
            EditKind::ExtraStatement,
            cost,
            vec![removal(node)],
            vec![instead_of(node, node, "")],
        );
    }
}

/// The statements that are most often missing, each with its cost.
fn missing_statements<'a>(at: &Proposer<'a>, node: Node<'a>) -> Vec<(u32, String)> {
    let mut missing = vec![
        (6, "printf(\"\\n\");".to_owned()),
        (7, "return 0;".to_owned()),
    ];
    if is_in_loop(node)
        || node
            .parent()
            .is_some_and(|parent| parent.kind() == "case_statement")
    {
        missing.push((4, "break;".to_owned()));
    }
    if node.text().contains("scanf") {
        missing.push((6, "getchar();".to_owned()));
    }
    let variables: Vec<Variable> = (at.variables().into_iter())
        .filter(|variable| !variable.is_constant)
        .take(MOST_VARIABLES)
        .collect();
    for Variable { name, of, .. } in &variables {
        if of.is_number() {
            missing.extend([(5, format!("{name} = 0;")), (6, format!("{name} = 1;"))]);
        }
        if of.is_whole() {
            missing.extend([(6, format!("{name}++;")), (7, format!("{name}--;"))]);
        }
        if of.is_string() && is_loop(node) {
            let ends = variables.iter().filter(|end| end.of.is_whole());
            missing.extend(ends.map(|end| (5, format!("{name}[{}] = '\\0';", end.name))));
        }
    }
    missing
}

fn add_around<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    let is_first = is_in_block(node) && neighbour(node, -1).is_none();
    let goes_on = !matches!(
        node.kind(),
        "return_statement" | "break_statement" | "continue_statement"
    );
    let is_else_if = node.kind() == "if_statement" && !is_in_block(node);
    for (cost, code) in missing_statements(at, node) {
        if is_first && code.contains('=') {
            let patch = Patch::insert(node.range().start, format!("{code} "));
            at.propose(
                EditKind::MissingBefore,
                cost,
                vec![patch],
                vec![before(node, &code)],
            );
        }
        if goes_on && !is_else_if {
            at.propose(
                EditKind::MissingAfter,
                cost,
                appended(node, &code),
                vec![after(node, &code)],
            );
        }
    }
}

/// Puts code behind a statement, with braces around both where it stood alone.
fn appended(node: Node, code: &str) -> Vec<Patch> {
    if is_in_block(node) {
        return vec![Patch::insert(node.range().end, format!(" {code}"))];
    }
    vec![
        Patch::insert(node.range().end, format!(" {code} }}")),
        Patch::insert(node.range().start, "{ "),
    ]
}

fn keyword<'a>(at: &mut Proposer<'a>, node: Node<'a>, word: &str, others: &[&str]) -> Option<()> {
    let start = node.range().start;
    for other in others
        .iter()
        .filter(|other| **other != "continue" || is_in_loop(node))
    {
        let patch = Patch::new(start..start + word.len(), *other);
        at.rewrite(EditKind::Branching, 5, node, node, vec![patch]);
    }
    Some(())
}

fn branch<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let body = node.field("consequence")?;
    let Some(otherwise) = node.field("alternative") else {
        let test = node.range().start..body.range().start;
        at.rewrite(
            EditKind::Condition,
            6,
            node,
            node,
            vec![Patch::new(test, "")],
        );
        return keyword(at, node, "if", &["while"]);
    };
    let other_body = otherwise.children().pop()?;
    if is_in_block(node) {
        let word = otherwise.range().start..other_body.range().start;
        at.rewrite(
            EditKind::Branching,
            4,
            node,
            node,
            vec![Patch::new(word, "")],
        );
    }
    Some(())
}

/// A call of the program's own function whose result should be returned.
fn lost_result<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let returned = at.facts.functions.get(callee(*node.children().first()?)?)?;
    if returned.base != "void" {
        at.rewrite(
            EditKind::Call,
            2,
            node,
            node,
            vec![Patch::insert(node.range().start, "return ")],
        );
    }
    Some(())
}

fn with_next<'a>(at: &mut Proposer<'a>, node: Node<'a>, next: Node<'a>) -> Option<()> {
    if next.kind() != "return_statement" {
        at.rewrite(EditKind::Placement, 6, node, next, exchange(node, next));
    }
    // The end of a chain of `else if`, or the innermost of nested loops.
    let bodies = std::iter::successors(last_body(node), |body| last_body(*body));
    let body = bodies.last()?;
    if body.text() == ";" {
        at.rewrite(
            EditKind::Semicolon,
            1,
            node,
            next,
            vec![Patch::new(body.range(), "")],
        );
    } else if body.kind() != "compound_statement" {
        let close = Patch::insert(next.range().end, " }");
        let open = Patch::insert(body.range().start, "{ ");
        at.rewrite(EditKind::Placement, 4, node, next, vec![close, open]);
    }
    let mut patches = Vec::new();
    let mut last = node;
    while takes_else(last)
        && let Some(following) = neighbour(last, 1)
    {
        patches.push(Patch::insert(following.range().start, "else "));
        let cost = if following.kind() == "if_statement" {
            3
        } else {
            4
        };
        at.rewrite(EditKind::Branching, cost, node, following, patches.clone());
        last = following;
    }
    Some(())
}

fn takes_else(node: Node) -> bool {
    node.kind() == "if_statement"
        && (node.field("alternative").is_none() || last_body(node).is_some_and(takes_else))
}

/// A statement on the wrong side of a brace.
fn move_across_braces<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let block = last_body(node).filter(|body| body.kind() == "compound_statement")?;
    let inside = block.children();
    let first = *inside.iter().find(|child| is_plain_statement(**child))?;
    let last = *inside.last().filter(|child| is_plain_statement(**child))?;
    if !is_in_block(node) {
        return None;
    }
    if is_movable(last) && !uses_names_of(last, node) {
        move_after(at, last, node);
    }
    if is_movable(first) && !uses_names_of(first, node) {
        move_before(at, first, node);
    }
    if let Some(next) = neighbour(node, 1).filter(|next| is_movable(*next)) {
        move_after(at, next, last);
    }
    if let Some(previous) = neighbour(node, -1).filter(|previous| is_movable(*previous)) {
        move_before(at, previous, first);
    }
    Some(())
}

/// A `break` or a `continue` may have no loop to leave in its new place.
fn is_movable(node: Node) -> bool {
    !node
        .descendants()
        .any(|inner| matches!(inner.kind(), "break" | "continue"))
}

/// Whether a statement needs a variable that is declared within `owner`, but not within itself.
fn uses_names_of(statement: Node, owner: Node) -> bool {
    let mut names = (owner.descendants())
        .filter(|node| {
            node.kind() == "declaration" && !statement.range().contains(&node.range().start)
        })
        .flat_map(declared);
    names.any(|(name, _)| statement.descendants().any(|node| node.text() == name))
}

fn move_after<'a>(at: &mut Proposer<'a>, moved: Node<'a>, anchor: Node<'a>) {
    let arrival = Patch::insert(anchor.range().end, format!(" {}", moved.text()));
    let switches = vec![instead_of(moved, moved, ""), after(anchor, moved.text())];
    at.propose(
        EditKind::Placement,
        4,
        vec![removal(moved), arrival],
        switches,
    );
}

fn move_before<'a>(at: &mut Proposer<'a>, moved: Node<'a>, anchor: Node<'a>) {
    let arrival = Patch::insert(anchor.range().start, format!("{} ", moved.text()));
    let switches = vec![instead_of(moved, moved, ""), before(anchor, moved.text())];
    at.propose(
        EditKind::Placement,
        4,
        vec![removal(moved), arrival],
        switches,
    );
}
