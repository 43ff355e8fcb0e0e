//! Edits that add a statement.

use itertools::Itertools;

use super::blocks::{is_in_block, is_in_loop, neighbour};
use super::calls::{letters_for, numbers_read};
use super::edit::Patch;
use super::facts::{Type, Variable, declared};
use super::kind::EditKind;
use super::messages;
use super::proposer::{Proposer, after, before};
use crate::c::tree::Node;

/// How many variables a missing statement may be about.
const MOST_VARIABLES: usize = 8;

pub fn propose<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    add_around(at, node);
    if is_in_block(node) {
        messages::special_answers(at, node);
        messages::before_return(at, node);
        base_cases(at, node);
    }
}

/// Ahead of a function's first statement, a result for its smallest arguments.
fn base_cases<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let function = node
        .parent()?
        .parent()
        .filter(|it| it.kind() == "function_definition")?;
    let (name, result) = declared(function).next()?;
    if name == "main" || !result.is_whole() || neighbour(node, -1).is_some() {
        return None;
    }
    let heading = function.field("declarator")?.descendants();
    let parameters = heading
        .filter(|it| it.kind() == "parameter_declaration")
        .flat_map(declared);
    let counts = parameters
        .filter(|(_, of)| of.is_whole())
        .take(2)
        .collect_vec();
    for ((name, _), (test, result)) in counts
        .iter()
        .cartesian_product(["== 0", "<= 1"].into_iter().cartesian_product([0, 1]))
    {
        let code = format!("if ({name} {test}) return {result};");
        let patch = Patch::insert(node.range().start, format!("{code} "));
        at.propose(
            EditKind::SpecialCase,
            6,
            vec![patch],
            vec![before(node, code)],
        );
    }
    Some(())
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
    let assigned = node
        .children()
        .into_iter()
        .filter(|it| it.operator() == "=")
        .filter_map(|it| it.field("left"));
    let assigned = assigned.filter(|it| at.type_of(*it).is_some_and(Type::is_number));
    for name in numbers_read(at, node)
        .into_iter()
        .chain(assigned.map(Node::text))
    {
        missing.push((7, format!("if ({name} < 0) {name} = -{name};")));
    }
    let variables: Vec<Variable> = (at.variables().into_iter())
        .filter(|variable| !variable.is_constant)
        .take(MOST_VARIABLES)
        .collect();
    let may_read = node.text().starts_with("scanf") || neighbour(node, -1).is_none();
    let is_last = neighbour(node, 1).is_none_or(|it| it.kind() == "return_statement");
    for Variable { name, of, .. } in &variables {
        let formats: &[_] = match of {
            _ if !is_last || is_in_loop(node) => &[],
            _ if of.is_whole() => &["d"],
            _ if of.is_real() => &["f", ".2f"],
            _ if of.is_string() => &["s"],
            _ => &[],
        };
        missing.extend(
            formats
                .iter()
                .map(|it| (6, format!("printf(\"%{it}\\n\", {name});"))),
        );
        if let Some(letters) = letters_for(*of).filter(|_| may_read) {
            missing.push((7, format!("scanf(\"%{letters}\", &{name});")));
        }
        if of.is_number() {
            missing.extend([(5, format!("{name} = 0;")), (6, format!("{name} = 1;"))]);
        }
        if of.is_whole() {
            missing.extend([(6, format!("{name}++;")), (7, format!("{name}--;"))]);
        }
        if of.is_string() && node.is_loop() {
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
        if is_first && code.contains(['=', '&']) {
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
