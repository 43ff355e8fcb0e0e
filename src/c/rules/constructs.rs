//! Where a part of a program uses a construct.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::expanded::Expanded;
use super::outline::{CallGraph, DefinedFunction};
use super::rule::Construct;
use crate::c::tree::Node;

/// The code that one rule covers.
pub struct RuleScope<'t> {
    pub source: &'t Expanded,
    pub outline: &'t CallGraph<'t>,
    /// With `None`, the whole program, also what lies between its functions.
    pub only: Option<BTreeSet<usize>>,
}

impl<'t> RuleScope<'t> {
    pub fn functions(&self) -> impl Iterator<Item = (usize, &'t DefinedFunction<'t>)> {
        let all = self.outline.functions.iter().enumerate();
        all.filter(|(index, _)| self.only.as_ref().is_none_or(|only| only.contains(index)))
    }

    /// The token that shows each use which the student wrote.
    pub fn uses(&self, construct: Construct) -> Vec<Node<'t>> {
        let mut tokens = match construct {
            Construct::Loops => [self.tokens(loop_keyword), self.jumps_back()].concat(),
            Construct::Recursion => self
                .functions()
                .flat_map(|(index, _)| self.outline.recursive_calls(index))
                .collect(),
            Construct::Globals => self.globals(),
            Construct::Arrays => self.tokens(|node| self.array_bracket(node)),
            Construct::Keyword(word) => self.tokens(|node| keyword(node, word)),
            Construct::Operator(sign) => self.tokens(|node| operator(node, sign)),
        };
        tokens.retain(|&token| self.source.is_own(token));
        tokens
    }

    fn tokens(&self, token_of: impl Fn(Node<'t>) -> Option<Node<'t>>) -> Vec<Node<'t>> {
        let tops = match self.only {
            Some(_) => self
                .functions()
                .map(|(_, function)| function.node)
                .collect_vec(),
            None => vec![self.outline.root],
        };
        let nodes = tops.into_iter().flat_map(Node::descendants);
        nodes.filter_map(token_of).collect()
    }

    /// A `goto` to an earlier label makes a loop.
    fn jumps_back(&self) -> Vec<Node<'t>> {
        let mut jumps = Vec::new();
        for (_, function) in self.functions() {
            let mut passed = BTreeSet::new();
            for node in function.node.descendants() {
                match (node.kind(), node.field("label")) {
                    ("labeled_statement", Some(label)) => drop(passed.insert(label.text())),
                    ("goto_statement", Some(label)) if passed.contains(label.text()) => {
                        jumps.push(node);
                    }
                    _ => {}
                }
            }
        }
        jumps
    }

    /// In the whole program their definitions, and in some functions the uses of them there.
    fn globals(&self) -> Vec<Node<'t>> {
        let globals = &self.outline.globals;
        if self.only.is_none() {
            return globals.clone();
        }
        let globals: BTreeSet<_> = globals.iter().map(|name| name.text()).collect();
        self.functions()
            .flat_map(|(_, function)| function.outer_names.iter().copied())
            .filter(|name| globals.contains(name.text()))
            .collect()
    }

    /// The arguments of `main` are an array that the student did not choose.
    fn array_bracket(&self, node: Node<'t>) -> Option<Node<'t>> {
        let mut array = match node.kind() {
            "array_declarator" => node.declared_name()?,
            "subscript_expression" => node,
            _ => return None,
        };
        while array.kind() == "subscript_expression" {
            array = array.field("argument")?;
        }
        last_token(node).filter(|_| !is_parameter_of_main(array))
    }

    /// How many lines of a function hold code, as it was written.
    pub fn length(&self, function: &DefinedFunction) -> usize {
        let nodes = function.node.descendants();
        let places: BTreeSet<_> = nodes.filter_map(|node| self.source.place(node)).collect();
        places.len()
    }
}

fn is_parameter_of_main(name: Node) -> bool {
    let function = name
        .ancestors()
        .find(|node| node.kind() == "function_definition");
    let head = function
        .filter(|function| function.declared_name().map(Node::text) == Some("main"))
        .and_then(|main| main.field("declarator"));
    head.is_some_and(|head| head.descendants().any(|part| part.text() == name.text()))
}

fn last_token(node: Node) -> Option<Node> {
    node.descendants().last()
}

fn loop_keyword(node: Node) -> Option<Node> {
    ["for", "while", "do"]
        .into_iter()
        .find_map(|word| keyword(node, word))
}

fn keyword<'t>(node: Node<'t>, word: &str) -> Option<Node<'t>> {
    if node.kind() != word {
        return None;
    }
    let statement = node.parent()?;
    // `do { } while (0)` is how a macro makes one statement of several; it repeats nothing.
    let repeats_nothing = statement.kind() == "do_statement"
        && statement.field("condition")?.children().first()?.text() == "0";
    let ends_do = word == "while" && statement.kind() == "do_statement";
    (!repeats_nothing && !ends_do).then_some(node)
}

/// `%` also matches `%=`. The `*` and `&` of pointers are not operators here, nor is the sign of
/// a number.
fn operator<'t>(node: Node<'t>, sign: &str) -> Option<Node<'t>> {
    let token = node.field("operator");
    match node.kind() {
        "unary_expression" if node.field("argument")?.kind() == "number_literal" => {
            token.filter(|token| token.kind() == sign && !["+", "-"].contains(&sign))
        }
        "binary_expression" | "unary_expression" | "update_expression" => {
            token.filter(|token| token.kind() == sign)
        }
        "assignment_expression" => {
            token.filter(|token| token.kind().strip_suffix('=') == Some(sign))
        }
        "?" if sign == "?:" => Some(node),
        "subscript_expression" if sign == "[]" => last_token(node),
        _ => None,
    }
}
