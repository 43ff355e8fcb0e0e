//! Rewriting expressions so that each value is noted just as the program reads it. What `&&` or
//! `?:` passes over is then not noted, and nothing is worked out twice.

use itertools::Itertools;

use super::outline::{Probe, Role};
use super::rewriter::Rewriter;
use crate::c::tree::Node;

const LONGEST_PROBE: usize = 48;
/// The runtime has a version of each, which notes the block or the file.
const FOLLOWED: [&str; 6] = ["malloc", "calloc", "realloc", "free", "fopen", "fclose"];

/// What the code around an expression does with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Value,
    /// It may be `void`.
    Discarded,
    /// It is assigned to, or its address is taken.
    Place,
    /// It is read, and then assigned to.
    Updated,
    /// It is indexed or followed.
    Base,
}

impl<'a> Rewriter<'a> {
    /// The number by which the program names a new probe.
    pub(super) fn probe(&mut self, text: &str, role: Role) -> usize {
        let text = text.split_whitespace().join(" ");
        self.outline.probes.push(Probe {
            variable: self.variable(&text),
            text,
            role,
        });
        let wants_text = matches!(role, Role::Read | Role::Result);
        2 * (self.outline.probes.len() - 1) + usize::from(wants_text)
    }

    pub(super) fn result(&mut self, node: Node<'a>) {
        self.wrapped(node, "LABGRADE_RESULT", "", Role::Result, |it| {
            it.expression(node, Use::Value)
        });
    }

    pub(super) fn expression(&mut self, node: Node<'a>, usage: Use) {
        let operator = node.operator();
        let parts = node.children();
        match (node.kind(), &parts[..]) {
            ("identifier", _) if self.variable(node.text()).is_none() => {}
            ("pointer_expression", &[inner]) if operator == "&" => {
                self.expression(inner, Use::Place)
            }
            (
                "identifier" | "subscript_expression" | "field_expression" | "pointer_expression",
                _,
            ) => self.access(node, usage),
            ("assignment_expression" | "update_expression", &[target, ..]) => {
                self.assignment(node, target, operator == "=")
            }
            ("call_expression", _) => self.call(node, usage),
            ("parenthesized_expression", &[inner]) => self.expression(inner, usage),
            ("comma_expression", &[left, right]) => {
                self.expression(left, Use::Discarded);
                self.expression(right, usage);
            }
            ("conditional_expression", &[condition, ref arms @ ..]) => {
                self.expression(condition, Use::Value);
                arms.iter().for_each(|arm| self.expression(*arm, usage));
            }
            ("cast_expression", &[target, value]) => match target.text() {
                "void" => self.expression(value, Use::Discarded),
                _ => self.expression(value, Use::Value),
            },
            // The parser takes `(T)&x` for an "and", as it does not know that T is a type.
            ("binary_expression", &[left, _]) if operator == "&" && self.may_be_cast(left) => {}
            ("binary_expression" | "unary_expression", _) => {
                parts.iter().for_each(|it| self.expression(*it, Use::Value))
            }
            _ => {}
        }
    }

    fn may_be_cast(&self, node: Node) -> bool {
        node.kind() == "parenthesized_expression"
            && matches!(node.children()[..], [name] if name.kind() == "identifier" && self.variable(name.text()).is_none())
    }

    /// A variable, an element, a member or what a pointer points to.
    fn access(&mut self, node: Node<'a>, usage: Use) {
        let role = if usage == Use::Base {
            Role::Base
        } else {
            Role::Read
        };
        let variable = self.variable(node.text());
        let is_array = variable.is_some_and(|it| self.outline.variables[it].rank > 0);
        // A row that is taken for a pointer would lose the sanitizer's check of its bounds.
        let may_be_row = node.kind() == "subscript_expression" && !is_followed(node)
            || (node.field("field")).is_some_and(|it| self.names.is_array_member(it.text()));
        let macro_name = match usage {
            _ if is_array => return self.peek(node.text(), role),
            Use::Base if may_be_row => None,
            Use::Value | Use::Base => Some("LABGRADE_NOTE"),
            // A bit-field has no address.
            Use::Updated
                if node
                    .field("field")
                    .is_none_or(|it| !self.names.is_bit_field(it.text())) =>
            {
                Some("LABGRADE_PLACE")
            }
            _ => None,
        };
        match macro_name {
            Some(name) => self.wrapped(node, name, node.text(), role, |it| it.operands(node)),
            None => self.operands(node),
        }
    }

    fn operands(&mut self, node: Node<'a>) {
        let is_member = node.field("operator").is_some_and(|it| it.kind() == ".");
        if let Some(base) = node.field("argument") {
            self.expression(base, if is_member { Use::Place } else { Use::Base });
        }
        if let Some(index) = node.field("index") {
            self.expression(index, Use::Value);
        }
    }

    fn assignment(&mut self, node: Node<'a>, target: Node<'a>, is_plain: bool) {
        let inside = |it: &mut Self| {
            it.expression(target, if is_plain { Use::Place } else { Use::Updated });
            if let Some(value) = node.field("right") {
                it.expression(value, Use::Value);
            }
        };
        let Some(variable) = self.variable(target.text()) else {
            return inside(self);
        };
        if let Some(site) = self.outline.sites.last_mut() {
            site.writes.push(variable);
        }
        self.wrapped(node, "LABGRADE_NOTE", target.text(), Role::Write, inside);
    }

    fn call(&mut self, node: Node<'a>, usage: Use) {
        let Some((callee, arguments)) = node.field("function").zip(node.field("arguments")) else {
            return;
        };
        let name = callee.text();
        let is_variable = self.variable(name).is_some();
        if callee.kind() == "identifier" && !is_variable && self.names.is_macro(name) {
            let words = arguments
                .descendants()
                .filter(|it| it.kind() == "identifier");
            return words.for_each(|word| self.peek(word.text(), Role::Read));
        }
        let inside = |it: &mut Self| {
            if FOLLOWED.contains(&name) && !is_variable && !it.names.functions.contains(name) {
                it.insert(callee.range().start, "labgrade_");
            }
            for argument in arguments.children() {
                it.expression(argument, Use::Value);
            }
        };
        match usage {
            Use::Value | Use::Base => {
                // A long call is named without its arguments.
                let text = match node.text().len() > LONGEST_PROBE {
                    true => format!("{name}(…)"),
                    false => node.text().to_owned(),
                };
                self.wrapped(node, "LABGRADE_NOTE", &text, Role::Call, inside)
            }
            _ => inside(self),
        }
    }

    fn peek(&mut self, name: &str, role: Role) {
        if self.variable(name).is_some() {
            let probe = self.probe(name, role) / 2;
            if let Some(site) = self.outline.sites.last_mut() {
                site.peeks.push(probe);
            }
        }
    }

    fn wrapped(
        &mut self,
        node: Node<'a>,
        macro_name: &str,
        text: &str,
        role: Role,
        inside: impl FnOnce(&mut Self),
    ) {
        // A compound literal would end with the macro's block, and a directive cannot be in one.
        let mut parts = node.descendants();
        if text.len() > LONGEST_PROBE
            || parts.any(|it| it.kind() == "compound_literal_expression")
            || node.text().contains("\n#")
        {
            return inside(self);
        }
        let probe = self.probe(text, role);
        self.insert(node.range().start, format!(" {macro_name}({probe},"));
        inside(self);
        self.insert(node.range().end, ")");
    }
}

fn is_followed(node: Node) -> bool {
    node.parent()
        .is_some_and(|it| it.kind() == "field_expression")
}
