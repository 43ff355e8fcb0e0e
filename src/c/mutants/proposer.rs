//! Turns a proposed change of text into an [`Edit`], by finding where a program can switch to it.

use std::ops::Range;

use super::edit::{Edit, EditSite, Patch, Switch, patched, patches_of};
use super::facts::{Facts, Type, Variable, is_arithmetic, is_logical};
use super::kind::EditKind;
use super::wanted::Wanted;
use crate::c::tree::Node;

/// Each switch is compiled, so a longer one is not worth its time.
const LONGEST_SWITCH: usize = 700;
const MOST_VARIABLES: usize = 14;

/// Stands at one place of a file, and collects the edits that are proposed there.
pub struct Proposer<'a> {
    pub text: &'a str,
    pub facts: &'a Facts<'a>,
    pub wanted: &'a Wanted,
    /// The innermost last.
    pub scope: Vec<Variable<'a>>,
    pub file: usize,
    /// The catalogue's statement that it stands in.
    pub statement: usize,
    pub edits: Vec<Edit>,
}

impl<'a> Proposer<'a> {
    pub fn type_of(&self, node: Node<'a>) -> Option<Type<'a>> {
        self.facts.type_of(node, &self.scope)
    }

    pub fn is_whole(&self, node: Node<'a>) -> bool {
        self.type_of(node).is_some_and(Type::is_whole)
    }

    /// The nearest variables in scope.
    pub fn variables(&self) -> Vec<Variable<'a>> {
        let mut nearest: Vec<Variable> = Vec::new();
        // On most cases the count of arguments is a constant, and would pass for one.
        for variable in self.scope.iter().rev().filter(|it| it.name != "argc") {
            if nearest.len() < MOST_VARIABLES && nearest.iter().all(|v| v.name != variable.name) {
                nearest.push(*variable);
            }
        }
        nearest
    }

    /// Other text for an expression, of the same type and binding as tightly.
    pub fn replace(&mut self, kind: EditKind, cost: u32, node: Node, text: impl Into<String>) {
        self.within(
            kind,
            cost,
            as_value(node),
            vec![Patch::new(node.range(), text)],
        );
    }

    /// Other text for an expression, which may have another type.
    pub fn retype(&mut self, kind: EditKind, cost: u32, node: Node, text: impl Into<String>) {
        self.within(
            kind,
            cost,
            converter_of(node),
            vec![Patch::new(node.range(), text)],
        );
    }

    /// Patches inside an expression whose type they leave alone.
    pub fn within(&mut self, kind: EditKind, cost: u32, host: Node, patches: Vec<Patch>) {
        let Range { start, end } = host.range();
        let switch = Switch {
            site: EditSite::Value { start, end },
            code: patched(self.text, start..end, &patches),
            skips_through: None,
        };
        self.propose(kind, cost, patches, vec![switch]);
    }

    /// Patches inside the statements from `first` to `last` of one block.
    pub fn rewrite(
        &mut self,
        kind: EditKind,
        cost: u32,
        first: Node,
        last: Node,
        patches: Vec<Patch>,
    ) {
        let code = patched(self.text, first.range().start..last.range().end, &patches);
        self.propose(kind, cost, patches, vec![instead_of(first, last, code)]);
    }

    /// The first patch gives the chief line.
    pub fn propose(
        &mut self,
        kind: EditKind,
        cost: u32,
        patches: Vec<Patch>,
        switches: Vec<Switch>,
    ) {
        let is_idle = patches
            .iter()
            .all(|patch| self.text[patch.range.clone()] == patch.text);
        if is_idle
            || switches
                .iter()
                .any(|switch| switch.code.len() > LONGEST_SWITCH)
        {
            return;
        }
        self.edits.push(Edit {
            kind,
            cost,
            file: self.file,
            lines: Vec::new(),
            statements: vec![self.statement],
            patches,
            switches,
            parts: Vec::new(),
        });
    }

    /// One edit of all these parts, which takes a build of its own.
    pub fn propose_parts(&mut self, kind: EditKind, cost: u32, parts: Vec<Vec<Patch>>) {
        let count = self.edits.len();
        self.propose(kind, cost, patches_of(&parts), Vec::new());
        if let Some(edit) = self.edits.get_mut(count) {
            edit.parts = parts;
        }
    }
}

pub fn instead_of(first: Node, last: Node, code: impl Into<String>) -> Switch {
    Switch {
        site: EditSite::Before(first.range().start),
        code: code.into(),
        skips_through: Some(last.range()),
    }
}

pub fn before(statement: Node, code: impl Into<String>) -> Switch {
    Switch {
        site: EditSite::Before(statement.range().start),
        code: code.into(),
        skips_through: None,
    }
}

pub fn after(statement: Node, code: impl Into<String>) -> Switch {
    let Range { start, end } = statement.range();
    Switch {
        site: EditSite::After { start, end },
        code: code.into(),
        skips_through: None,
    }
}

pub fn exchange(first: Node, second: Node) -> Vec<Patch> {
    vec![
        Patch::new(first.range(), second.text()),
        Patch::new(second.range(), first.text()),
    ]
}

/// Whether the expression names a place, such as the left side of `=`, and not a value.
pub fn is_place(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "assignment_expression" => parent.field("left") == Some(node),
        "update_expression" => true,
        "pointer_expression" => parent.operator() == "&",
        "field_expression" => parent.operator() == ".",
        "parenthesized_expression" => is_place(parent),
        _ => false,
    })
}

/// The smallest expression around a node that `?:` can stand in for.
pub fn as_value(node: Node) -> Node {
    match node.parent() {
        Some(parent) if is_place(node) => as_value(parent),
        _ => node,
    }
}

/// The run of operators around a node, within which a new operator may regroup the operands.
pub fn chain_of(node: Node) -> Node {
    match node.parent() {
        Some(parent) if is_arithmetic(node) && is_arithmetic(parent) => chain_of(parent),
        Some(parent) if is_logical(node) && is_logical(parent) => chain_of(parent),
        _ => node,
    }
}

/// The smallest expression around a node whose type does not depend on the node's.
pub fn converter_of(node: Node) -> Node {
    let Some(parent) = node.parent() else {
        return node;
    };
    match parent.kind() {
        "argument_list" => as_value(parent.parent().unwrap_or(node)),
        "binary_expression" if !is_arithmetic(parent) => parent,
        "assignment_expression" | "cast_expression" => parent,
        "parenthesized_expression" if is_condition(node) => node,
        kind if kind.ends_with("_expression") => converter_of(parent),
        _ => node,
    }
}

/// Whether the expression is all that an `if`, a loop or a `?:` tests.
pub fn is_condition(node: Node) -> bool {
    let Some(parent) = node.parent() else {
        return false;
    };
    match parent.kind() {
        "for_statement" | "conditional_expression" => parent.field("condition") == Some(node),
        "parenthesized_expression" => parent.parent().is_some_and(|owner| {
            matches!(
                owner.kind(),
                "if_statement" | "while_statement" | "do_statement"
            )
        }),
        _ => false,
    }
}

/// An expression's text, in parentheses unless it binds as tightly as a name.
pub fn tight(node: Node) -> String {
    match node.kind() {
        "binary_expression"
        | "assignment_expression"
        | "conditional_expression"
        | "comma_expression"
        | "unary_expression" => format!("({})", node.text()),
        _ => node.text().to_owned(),
    }
}
