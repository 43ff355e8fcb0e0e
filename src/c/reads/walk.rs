//! Follows a program from `main`, through its own functions, and notes each read.

use std::collections::HashMap;

use itertools::Itertools;

use super::facts::{Facts, base, call, comparison, is_loop, literal, parameters};
use super::format::{Directive, decimals, directives};
use super::model::*;
use super::{loops, usage};
use crate::c::tree::{Node, SyntaxTree};

/// Calls may fan out without end.
const MOST_NODES: usize = 200_000;
const DEEPEST_CALL: usize = 6;
/// For a file whose name the program is given.
const INPUT_FILE: &str = "input.txt";
const OUTPUT_FILE: &str = "output.txt";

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
            _ if is_loop(node) => self.repeat(node, steps),
            "if_statement" | "switch_statement" => self.branch(node, steps),
            "binary_expression"
                if node.text().trim_start().starts_with("cin")
                    && node.field("operator").is_some_and(|it| it.text() == ">>") =>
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
                let copied = self
                    .target(node)
                    .zip(base(node).and_then(|it| self.read_as(it)));
                if let Some((name, value)) = copied.filter(|_| node.kind() == "identifier") {
                    self.known.entry(name).or_insert(value);
                }
            }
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
            length: length.map(|it| it - 1),
            room: sizes.into_iter().flatten().min(),
            joins,
            ..ReadValue::new(kind, name, at.line())
        }
    }

    fn destination(&self, node: Node) -> String {
        let first = node.descendants().find_map(base);
        self.resolved(first.unwrap_or("value"))
    }

    fn call(
        &mut self,
        node: Node<'a>,
        function: &'a str,
        args: &[Node<'a>],
        steps: &mut Vec<ReadStep>,
    ) {
        if let Some(&own) = self.facts.functions.get(function) {
            return self.enter(node, function, own, args, steps);
        }
        match (function, args) {
            ("scanf" | "scanf_s", [format, rest @ ..]) | ("fscanf", [_, format, rest @ ..]) => {
                self.scan(*format, rest, steps)
            }
            ("sscanf", [line, format, rest @ ..]) if self.take_line(*line, steps) => {
                self.is_clear = true;
                self.scan(*format, rest, steps);
                self.is_clear = true;
            }
            ("atoi" | "atol" | "atof" | "strtol" | "strtod", [line, ..])
                if self.take_line(*line, steps) =>
            {
                let kind = if ["atof", "strtod"].contains(&function) {
                    ValueKind::Decimal
                } else {
                    ValueKind::Whole
                };
                let value =
                    self.value(kind, self.target(node).unwrap_or("number".to_owned()), node);
                steps.extend([ReadStep::Value(value), ReadStep::Break]);
                self.is_clear = true;
            }
            ("getchar" | "getc" | "fgetc", _)
                if node
                    .parent()
                    .is_some_and(|it| it.kind() == "expression_statement") =>
            {
                self.is_clear = true
            }
            ("getchar" | "getc" | "fgetc", _) => {
                let value = self.value(
                    ValueKind::Character,
                    self.target(node).unwrap_or_default(),
                    node,
                );
                steps.extend([ReadStep::Value(value), ReadStep::Break]);
            }
            ("fgets" | "gets" | "getline", [first, rest @ ..]) => {
                let line = if first.text() == "cin" {
                    rest.first().unwrap_or(first)
                } else {
                    first
                };
                let mut value = self.value(ValueKind::Line, self.destination(*line), node);
                // The buffer holds the newline too.
                value.length = rest
                    .first()
                    .and_then(|it| self.facts.constant(*it))
                    .map(|it| it - 1)
                    .or(value.length)
                    .map(|it| it - 1);
                steps.extend([ReadStep::Value(value), ReadStep::Break]);
                self.is_clear = true;
            }
            ("fopen" | "freopen", [path, mode, ..]) => {
                self.open(*path, literal(*mode).is_none_or(|it| it.starts_with('r')))
            }
            ("read" | "fread" | "strtok", _) => self.reads.doubts.push(format!(
                "What `{function}` on line {} expects could not be followed.",
                node.line()
            )),
            _ => {}
        }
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
        names.extend(
            returned
                .map(Node::text)
                .zip(self.target(node))
                .filter(|(own, _)| !names.contains_key(own))
                .into_iter()
                .collect_vec(),
        );
        self.calls.push((name, names));
        function
            .field("body")
            .into_iter()
            .for_each(|body| self.walk(body, steps));
        self.calls.pop();
    }

    fn scan(&mut self, format: Node, args: &[Node], steps: &mut Vec<ReadStep>) {
        let Some(text) = literal(format) else {
            return self.reads.doubts.push(format!(
                "The format on line {} is not written out there.",
                format.line()
            ));
        };
        let mut args = args.iter();
        for directive in directives(&text) {
            match directive {
                Directive::Space
                | Directive::Conversion {
                    kind: ValueKind::Character | ValueKind::Line,
                    is_stored: false,
                    ..
                } => self.is_clear = true,
                Directive::Text(text) => {
                    steps.push(ReadStep::Text(text));
                    self.is_clear = false;
                }
                Directive::Conversion {
                    kind,
                    width,
                    is_stored,
                    is_unsigned,
                } => {
                    let name = is_stored
                        .then(|| args.next())
                        .flatten()
                        .map_or("skipped".to_owned(), |it| self.destination(*it));
                    self.reads.usage.entry(name.clone()).or_default().is_natural |= is_unsigned;
                    let mut value = self.value(kind, name, format);
                    value.length = width.or(value.length);
                    steps.push(ReadStep::Value(value));
                }
            }
        }
        steps.push(ReadStep::Break);
    }

    /// `cin >> a >> b`
    fn extract(&mut self, node: Node<'a>, steps: &mut Vec<ReadStep>) {
        let chain = std::iter::successors(Some(node), |it| it.field("left"))
            .filter_map(|it| it.field("right"));
        for target in chain.collect_vec().into_iter().rev() {
            let name = self.destination(target);
            let kind = match self.facts.type_of(&name) {
                "float" | "double" | "long double" => ValueKind::Decimal,
                "char" if self.facts.sizes(&name).is_empty() => ValueKind::Character,
                "char" | "string" => ValueKind::Word,
                _ => ValueKind::Whole,
            };
            self.is_clear = true;
            steps.push(ReadStep::Value(self.value(kind, name, target)));
        }
        steps.push(ReadStep::Break);
    }

    /// Takes back the line that was just read, if it is the one that is now being parsed.
    fn take_line(&mut self, line: Node, steps: &mut Vec<ReadStep>) -> bool {
        let name = self.destination(line);
        let is_it = matches!(&steps[..], [.., ReadStep::Value(it), ReadStep::Break] if it.name == name && matches!(it.kind, ValueKind::Line | ValueKind::Word));
        steps.truncate(steps.len() - if is_it { 2 } else { 0 });
        is_it
    }

    fn place_in_argv(&self, node: Node) -> Option<i64> {
        let index = node.field("index").filter(|_| base(node) == self.argv)?;
        Some(self.facts.constant(index).unwrap_or(-1))
    }

    fn argument(&mut self, node: Node<'a>) {
        let user = node
            .parent()
            .and_then(Node::parent)
            .filter(|it| call(*it).is_some());
        let kind = match user.and_then(call).map(|(name, _)| name) {
            Some("atoi" | "atol" | "atoll" | "strtol" | "strtoul" | "stoi" | "sscanf") => {
                ValueKind::Whole
            }
            Some("atof" | "strtod" | "stod") => ValueKind::Decimal,
            _ => ValueKind::Word,
        };
        let name = self
            .target(user.filter(|_| kind != ValueKind::Word).unwrap_or(node))
            .unwrap_or("argument".to_owned());
        let value = Argument::Value(self.value(kind, name, node));
        self.is_clear = true;
        // One in a loop stands for three.
        for place in self
            .place_in_argv(node)
            .into_iter()
            .flat_map(|it| if it < 0 { 1..=3 } else { it.max(1)..=it })
        {
            let known = self.reads.args.entry(place).or_insert(value.clone());
            if kind != ValueKind::Word {
                *known = value.clone();
            }
        }
    }

    fn open(&mut self, path: Node, is_read: bool) {
        let name =
            literal(path).unwrap_or((if is_read { INPUT_FILE } else { OUTPUT_FILE }).to_owned());
        if let Some(place) = self.place_in_argv(path) {
            self.reads
                .args
                .insert(place.max(1), Argument::File(name.clone()));
        } else if literal(path).is_none() {
            return self.reads.doubts.push(format!(
                "The name of the file that line {} opens could not be told.",
                path.line()
            ));
        }
        match is_read {
            true if self.reads.written_files.contains(&name) => {}
            true => self.reads.input_file = Some(name),
            false => self.reads.written_files.push(name),
        }
    }

    /// Takes the arm that reads most.
    fn branch(&mut self, node: Node<'a>, steps: &mut Vec<ReadStep>) {
        node.field("condition")
            .into_iter()
            .for_each(|test| self.walk(test, steps));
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
            self.reads.doubts.push(format!("What is read after line {} depends on what came before, which a pattern cannot say.", node.line()));
        }
        let fullest = read
            .into_iter()
            .rev()
            .max_by_key(|(own, _)| ReadStep::values(own).len());
        (*steps, self.is_clear) = fullest.unwrap_or((std::mem::take(steps), was_clear));
    }

    fn repeat(&mut self, node: Node<'a>, steps: &mut Vec<ReadStep>) {
        node.field("initializer")
            .into_iter()
            .for_each(|it| self.walk(it, steps));
        let counted = loops::counted(node, self.facts, &|name| self.read_as(name));
        let mut body = Vec::new();
        for part in node
            .children()
            .into_iter()
            .filter(|it| Some(*it) != node.field("initializer"))
        {
            self.walk(part, &mut body);
        }
        let Some(first) = ReadStep::values(&body).first().map(|&it| it.clone()) else {
            return;
        };
        // A value is often read before the loop, and again at the end of each round.
        let last_call = |steps: &[ReadStep]| {
            steps
                .iter()
                .rev()
                .skip(1)
                .position(|it| !matches!(it, ReadStep::Value(_) | ReadStep::Text(_)))
                .map_or(0, |length| steps.len() - 1 - length)
        };
        let names = |steps: &[ReadStep]| {
            ReadStep::values(&steps[last_call(steps)..])
                .iter()
                .map(|it| it.name.clone())
                .collect_vec()
        };
        let is_primed = steps.last() == Some(&ReadStep::Break) && names(steps) == names(&body);
        let leader = if is_primed {
            names(&body).first().cloned().unwrap_or_default()
        } else {
            first.name.clone()
        };
        let is_leader = |name: &str| self.resolved(name) == leader;
        let (sentinel, demanded) = (
            loops::sentinel(node, self.facts, is_leader),
            loops::demanded(node, self.facts, is_leader),
        );
        let reads_in_test = node
            .field("condition")
            .is_some_and(|it| it.descendants().any(|it| call(it).is_some()));
        let counted = counted.filter(|it| matches!(it, Rounds::Counted(count) if count.names.iter().all(|it| *it != leader) && !(count.names.is_empty() && (reads_in_test || sentinel.is_some()))));
        if let Some(bounds) = demanded.filter(|_| counted.is_none()) {
            self.reads.usage.entry(leader).or_default().demanded = Some(bounds);
            return steps.extend(body.into_iter().filter(|_| !is_primed));
        }
        if is_primed && counted.is_none() {
            let primer = steps.split_off(last_call(steps));
            body.truncate(last_call(&body));
            body.splice(..0, primer);
        }
        match &body[..] {
            [ReadStep::Value(one), ReadStep::Break]
                if one.kind == ValueKind::Character && counted.is_none() =>
            {
                self.text(node, one.clone(), sentinel, steps)
            }
            _ => {
                let is_told = counted.is_some()
                    || sentinel.is_some()
                    || reads_in_test
                    || !loops::exits(node).is_empty() && node.text().contains("EOF");
                if !is_told {
                    self.reads.doubts.push(format!(
                        "How often the loop on line {} goes round could not be told.",
                        node.line()
                    ));
                }
                steps.push(ReadStep::Loop(
                    counted
                        .or(sentinel.map(Rounds::Until))
                        .unwrap_or(Rounds::ToEnd),
                    body,
                ));
            }
        }
    }

    /// A loop that reads one character at a time.
    fn text(
        &mut self,
        node: Node<'a>,
        character: ReadValue,
        sentinel: Option<String>,
        steps: &mut Vec<ReadStep>,
    ) {
        self.is_clear = true;
        if node
            .field("body")
            .is_some_and(|it| it.children().is_empty())
            && character.name.len() < 3
            && character.room.is_none()
        {
            return;
        }
        let stored = node
            .descendants()
            .filter(|it| it.kind() == "assignment_expression")
            .filter_map(|it| it.field("left"));
        let array = stored
            .filter(|it| it.kind() == "subscript_expression")
            .find_map(base);
        let room = array
            .and_then(|it| self.facts.sizes(&self.resolved(it)).pop()?)
            .or(character.room);
        let mut tests = loops::exits(node)
            .into_iter()
            .filter_map(|(it, _)| comparison(it));
        let ends_at_newline = tests.any(|(_, _, right)| literal(right).as_deref() == Some("\n"));
        let line = ReadStep::Value(ReadValue {
            kind: ValueKind::Line,
            length: room.map(|it| it - 2),
            room: None,
            ..character
        });
        match sentinel.filter(|it| it.len() == 1 && it.trim() == it) {
            _ if ends_at_newline => steps.extend([line, ReadStep::Break]),
            Some(end) => steps.extend([line, ReadStep::Text(end), ReadStep::Break]),
            // All of the input may have to fit one array.
            None if room.is_some() => steps.extend([line, ReadStep::Break]),
            None => steps.push(ReadStep::Loop(Rounds::ToEnd, vec![line, ReadStep::Break])),
        }
    }
}
