//! Edits that drop, move or regroup whole statements.

use super::blocks::{is_in_block, is_in_loop, is_plain_statement, neighbour};
use super::calls::prints;
use super::edit::Patch;
use super::facts::{declared, is_comparison};
use super::kind::EditKind;
use super::proposer::{Proposer, after, before, exchange, instead_of};
use super::{messages, missing};
use crate::c::tree::Node;

pub fn propose<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    if node.kind() == "compound_statement" {
        return;
    }
    drop_it(at, node);
    missing::propose(at, node);
    match node.kind() {
        "if_statement" => branch(at, node),
        "for_statement" => step_for_test(at, node).or_else(|| reverse(at, node)),
        "while_statement" if is_movable(node) => keyword(at, node, "while", &["if"]),
        "break_statement" => keyword(at, node, "break", &["continue", "return 0"]),
        "continue_statement" => keyword(at, node, "continue", &["break"]),
        "expression_statement" => lost_result(at, node).or_else(|| other_step(at, node)),
        _ => None,
    };
    move_across_braces(at, node);
    if let Some(next) = neighbour(node, 1) {
        with_next(at, node, next);
    }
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

/// `for (i = 0; i++; i < n)`
fn step_for_test<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let test = node.field("update").filter(|it| is_comparison(*it))?;
    let patches = exchange(node.field("condition")?, test);
    at.rewrite(EditKind::Condition, 1, node, node, patches);
    Some(())
}

/// A counting loop that runs the other way.
fn reverse<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let (start, test, step) = (
        node.field("initializer")?,
        node.field("condition")?,
        node.field("update")?,
    );
    let first = start
        .field("right")
        .or_else(|| start.field("declarator")?.field("value"))?;
    let (counter, bound) = (test.field("left")?.text(), test.field("right")?.text());
    let (last, until, way) = match test.operator() {
        "<" => (format!("{bound} - 1"), ">=", "--"),
        "<=" => (bound.to_owned(), ">=", "--"),
        ">" => (format!("{bound} + 1"), "<=", "++"),
        ">=" => (bound.to_owned(), "<=", "++"),
        _ => return None,
    };
    let patches = vec![
        Patch::new(first.range(), last),
        Patch::new(test.range(), format!("{counter} {until} {}", first.text())),
        Patch::new(step.range(), format!("{counter}{way}")),
    ];
    if step.kind() == "update_expression" {
        at.rewrite(EditKind::Direction, 5, node, node, patches);
    }
    Some(())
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
        messages::other_messages(at, node);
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

/// `n--` where a digit should be dropped, or a half.
fn other_step<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let step = *node.children().first().filter(|it| it.operator() == "--")?;
    let name = step.field("argument").filter(|it| at.is_whole(*it))?.text();
    for by in [10, 2] {
        at.replace(EditKind::Arithmetic, 6, step, format!("{name} /= {by}"));
    }
    Some(())
}

/// A call of the program's own function whose result should be returned.
fn lost_result<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let returned = at.facts.functions.get(node.children().first()?.callee()?)?;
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
