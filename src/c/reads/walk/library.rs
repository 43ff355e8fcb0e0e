//! What the library's calls read: formats, lines, streams, files and arguments.

use itertools::Itertools;

use super::Walker;
use crate::c::reads::facts::{base, call, literal};
use crate::c::reads::format::{Directive, directives};
use crate::c::reads::model::*;
use crate::c::tree::Node;

/// For a file whose name the program is given.
const INPUT_FILE: &str = "input.txt";
const OUTPUT_FILE: &str = "output.txt";

impl<'a> Walker<'_, 'a> {
    pub(super) fn call(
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
    pub(super) fn extract(&mut self, node: Node<'a>, steps: &mut Vec<ReadStep>) {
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
        let [.., ReadStep::Value(last), ReadStep::Break] = &steps[..] else {
            return false;
        };
        let is_it = last.name == name && matches!(last.kind, ValueKind::Line | ValueKind::Word);
        if is_it {
            steps.truncate(steps.len() - 2);
        }
        is_it
    }

    /// It is -1 if the index is not constant.
    fn place_in_argv(&self, node: Node) -> Option<i64> {
        let index = node.field("index").filter(|_| base(node) == self.argv)?;
        Some(self.facts.constant(index).unwrap_or(-1))
    }

    pub(super) fn argument(&mut self, node: Node<'a>) {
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
}
