//! Follows a program from `main`, through its own functions, and notes each read.

mod library;
mod repeats;

use std::collections::HashMap;

use itertools::Itertools;

use super::facts::{Facts, base, call, literal, parameters};
use super::format::decimals;
use super::model::*;
use super::usage;
use crate::c::tree::{Node, SyntaxTree};

/// Calls may fan out without end.
const MOST_NODES: usize = 200_000;
const DEEPEST_CALL: usize = 6;

pub const NO_MAIN: &str = "it has no `main`";

/// The error says why nothing can be told.
pub fn reads_of(source: &str) -> Result<Reads, String> {
    // Without its namespace, a simple program in C++ parses as C.
    let source = source.replace("std::", "");
    let tree = SyntaxTree::parse(&source).map_err(|why| format!("it {why}"))?;
    let facts = Facts::of(&tree);
    let main = *facts.functions.get("main").ok_or(NO_MAIN)?;
    let mut walker = Walker {
        facts: &facts,
        argv: parameters(main).get(1).copied(),
        reads: Reads::default(),
        calls: vec![("main", HashMap::new())],
        known: HashMap::new(),
        is_clear: true,
        visited: 0,
    };
    let mut steps = Vec::new();
    walker.walk(main, &mut steps);
    let mut reads = walker.reads;
    let arguments = reads.args.values().filter_map(|it| match it {
        Argument::Value(value) => Some(value),
        Argument::File(_) => None,
    });
    for value in ReadStep::values(&steps)
        .into_iter()
        .chain(arguments)
        .unique_by(|it| &it.name)
    {
        let found = usage::usage(tree.root(), &facts, &value.name);
        let noted = reads.usage.entry(value.name.clone()).or_default();
        *noted = Usage {
            is_natural: found.is_natural
                || noted.is_natural
                || facts.type_of(&value.name).contains("unsigned"),
            demanded: noted.demanded,
            ..found
        };
    }
    let formats = tree
        .root()
        .descendants()
        .filter_map(call)
        .filter(|(name, _)| name.ends_with("printf"));
    reads.decimals = formats
        .flat_map(|(_, args)| args)
        .filter_map(|it| decimals(&literal(it)?))
        .min();
    reads.letters = usage::letters(tree.root());
    reads.doubts = reads.doubts.into_iter().unique().collect();
    reads.steps = steps;
    Ok(reads)
}

struct Walker<'f, 'a> {
    facts: &'f Facts<'a>,
    argv: Option<&'a str>,
    reads: Reads,
    /// Each function that has been entered, with its caller's names or constants for its own names.
    calls: Vec<(&'a str, HashMap<&'a str, String>)>,
    /// By variable, the name that its value was read under.
    known: HashMap<String, String>,
    /// Whether the white space after the last value has been read.
    is_clear: bool,
    visited: usize,
}

impl<'a> Walker<'_, 'a> {
    fn walk(&mut self, node: Node<'a>, steps: &mut Vec<ReadStep>) {
        self.visited += 1;
        match node.kind() {
            _ if self.visited > MOST_NODES => {}
            _ if node.is_loop() => self.repeat(node, steps),
            "if_statement" | "switch_statement" => self.branch(node, steps),
            "binary_expression"
                if node.text().trim_start().starts_with("cin") && node.operator() == ">>" =>
            {
                self.extract(node, steps)
            }
            "subscript_expression" if base(node).is_some() && base(node) == self.argv => {
                self.argument(node)
            }
            _ => {
                node.children()
                    .into_iter()
                    .for_each(|child| self.walk(child, steps));
                if let Some((function, args)) = call(node) {
                    self.call(node, function, &args, steps);
                }
                if node.kind() == "identifier"
                    && let Some(name) = self.target(node)
                    && let Some(value) = self.read_as(node.text())
                {
                    self.known.entry(name).or_insert(value);
                }
            }
        }
    }

    fn walk_field(&mut self, node: Node<'a>, field: &str, steps: &mut Vec<ReadStep>) {
        if let Some(child) = node.field(field) {
            self.walk(child, steps);
        }
    }

    fn resolved(&self, name: &str) -> String {
        let outer = self.calls.last().and_then(|(_, names)| names.get(name));
        outer.map_or(name, |it| it).to_owned()
    }

    fn read_as(&self, name: &str) -> Option<String> {
        let name = self.resolved(name);
        self.known
            .get(&name)
            .cloned()
            .or(name.parse::<i64>().ok().map(|_| name))
    }

    /// The variable that an expression's value is put in.
    fn target(&self, node: Node) -> Option<String> {
        let parent = node.parent()?;
        match parent.kind() {
            "assignment_expression" if parent.field("right") == Some(node) => {
                Some(self.resolved(base(parent)?))
            }
            "init_declarator" if parent.field("value") == Some(node) => {
                Some(self.resolved(parent.declared_name()?.text()))
            }
            "cast_expression" | "parenthesized_expression" => self.target(parent),
            _ => None,
        }
    }

    fn value(&mut self, kind: ValueKind, name: String, at: Node) -> ReadValue {
        let mut sizes = self.facts.sizes(&name);
        let length = sizes
            .pop_if(|_| matches!(kind, ValueKind::Word | ValueKind::Line))
            .flatten();
        self.known.insert(name.clone(), name.clone());
        let joins = matches!(kind, ValueKind::Character | ValueKind::Line) && !self.is_clear;
        self.is_clear = false;
        ReadValue {
            kind,
            name,
            line: at.line(),
            length: length.map(|it| it - 1),
            room: sizes.into_iter().flatten().min(),
            joins,
        }
    }

    fn destination(&self, node: Node) -> String {
        let first = node.descendants().find_map(base);
        self.resolved(first.unwrap_or("value"))
    }

    fn enter(
        &mut self,
        node: Node<'a>,
        name: &'a str,
        function: Node<'a>,
        args: &[Node<'a>],
        steps: &mut Vec<ReadStep>,
    ) {
        if self.calls.len() > DEEPEST_CALL || self.calls.iter().any(|(open, _)| *open == name) {
            return;
        }
        let given = args.iter().map(|it| {
            self.facts
                .constant(*it)
                .map(|it| it.to_string())
                .or(base(*it).map(|it| self.resolved(it)))
        });
        let mut names: HashMap<_, _> = parameters(function)
            .into_iter()
            .zip(given)
            .filter_map(|(own, outer)| Some((own, outer?)))
            .collect();
        let returns = function
            .descendants()
            .filter(|it| it.kind() == "return_statement");
        let returned = returns
            .filter_map(|it| it.children().pop())
            .filter(|it| it.kind() == "identifier")
            .last();
        if let Some((own, outer)) = returned.zip(self.target(node)) {
            names.entry(own.text()).or_insert(outer);
        }
        self.calls.push((name, names));
        self.walk_field(function, "body", steps);
        self.calls.pop();
    }

    /// Takes the arm that reads most.
    fn branch(&mut self, node: Node<'a>, steps: &mut Vec<ReadStep>) {
        self.walk_field(node, "condition", steps);
        let arms = match node.field("body") {
            Some(cases) => cases.children(),
            None => ["consequence", "alternative"]
                .into_iter()
                .filter_map(|it| node.field(it))
                .collect(),
        };
        let was_clear = self.is_clear;
        let mut read = Vec::new();
        for arm in arms {
            self.is_clear = was_clear;
            // An arm may parse the line that its test has read.
            let mut own = steps.clone();
            self.walk(arm, &mut own);
            read.extend((own != *steps).then_some((own, self.is_clear)));
        }
        if !read
            .iter()
            .map(|(own, _)| ReadStep::values(own).iter().map(|it| it.kind).collect_vec())
            .all_equal()
        {
            self.reads.doubts.push(format!(
                "What is read after line {} depends on what came before, which a pattern cannot \
                 say.",
                node.line()
            ));
        }
        let fullest = read
            .into_iter()
            .rev()
            .max_by_key(|(own, _)| ReadStep::values(own).len());
        (*steps, self.is_clear) = fullest.unwrap_or((std::mem::take(steps), was_clear));
    }
}
