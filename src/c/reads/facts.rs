//! What a program declares: its constants, its arrays and its functions. Scopes are not told apart.

use std::collections::HashMap;

use crate::c::tree::{Node, SyntaxTree};

/// A macro may name another, or itself.
const DEEPEST_CONSTANT: u32 = 12;

#[derive(Default)]
pub struct Facts<'a> {
    pub functions: HashMap<&'a str, Node<'a>>,
    constants: HashMap<&'a str, Node<'a>>,
    macros: HashMap<&'a str, &'a str>,
    /// By name, its declaration and its declarator.
    variables: HashMap<&'a str, (Node<'a>, Node<'a>)>,
}

impl<'a> Facts<'a> {
    pub fn of(tree: &'a SyntaxTree) -> Self {
        let mut facts = Self::default();
        for node in tree.root().descendants() {
            let named = |part| node.field("name").map(Node::text).zip(node.field(part));
            match node.kind() {
                "function_definition" => facts
                    .functions
                    .extend(node.declared_name().map(|it| (it.text(), node))),
                "preproc_def" => facts
                    .macros
                    .extend(named("value").map(|(name, value)| (name, value.text()))),
                "enumerator" => facts.constants.extend(named("value")),
                "declaration" | "field_declaration" => facts.declare(node),
                _ => {}
            }
        }
        facts
    }

    fn declare(&mut self, declaration: Node<'a>) {
        for declarator in declaration.fields("declarator") {
            let Some(name) = declarator.declared_name().map(Node::text) else {
                continue;
            };
            if let Some(value) = declarator
                .field("value")
                .filter(|_| declaration.text().contains("const "))
            {
                self.constants.insert(name, value);
            }
            if self.sizes(name).is_empty() {
                self.variables.insert(name, (declaration, declarator));
            }
        }
    }

    pub fn type_of(&self, name: &str) -> &'a str {
        let declared = self
            .variables
            .get(name)
            .and_then(|(it, _)| it.field("type"));
        declared.map_or("", Node::text)
    }

    /// An array's sizes, the outermost first. One that is not constant is `None`.
    pub fn sizes(&self, name: &str) -> Vec<Option<i64>> {
        let declarator = self.variables.get(name).map(|(_, it)| *it);
        let inner = std::iter::successors(declarator, |it| it.field("declarator"));
        let arrays = inner.filter(|it| it.kind() == "array_declarator");
        let mut sizes: Vec<_> = arrays.map(|it| self.constant(it.field("size")?)).collect();
        sizes.reverse();
        sizes
    }

    pub fn constant(&self, node: Node) -> Option<i64> {
        self.evaluate(node, 0)
    }

    fn evaluate(&self, node: Node, depth: u32) -> Option<i64> {
        let inner = |node| self.evaluate(node, depth + 1);
        match node.kind() {
            _ if depth > DEEPEST_CONSTANT => None,
            "number_literal" => number(node.text()),
            "parenthesized_expression" => inner(*node.children().first()?),
            "unary_expression" if node.operator() == "-" => {
                inner(node.field("argument")?)?.checked_neg()
            }
            "binary_expression" => {
                let (left, right) = (inner(node.field("left")?)?, inner(node.field("right")?)?);
                match node.operator() {
                    "+" => left.checked_add(right),
                    "-" => left.checked_sub(right),
                    "*" => left.checked_mul(right),
                    "/" => left.checked_div(right),
                    _ => None,
                }
            }
            "identifier" => match self.macros.get(node.text()) {
                Some(value) => {
                    let text = format!("int value = {value}\n;");
                    let tree = SyntaxTree::parse(&text).ok()?;
                    let value = tree.root().descendants().find_map(|it| it.field("value"))?;
                    self.evaluate(value, depth + 1)
                }
                None => inner(*self.constants.get(node.text())?),
            },
            _ => None,
        }
    }
}

/// Without its decimals. One that is too large to be an input's bound is `None`.
fn number(text: &str) -> Option<i64> {
    let value: f64 = text
        .trim_end_matches(['u', 'U', 'l', 'L', 'f', 'F'])
        .parse()
        .ok()?;
    (value.abs() <= 1e12).then_some(value as i64)
}

/// The variable, member or function that an expression stands for: `v` in `&v[i]`.
pub fn base(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "identifier" | "field_identifier" => Some(node.text()),
        "field_expression" => base(node.field("field")?),
        "subscript_expression" | "pointer_expression" | "update_expression" => {
            base(node.field("argument")?)
        }
        "parenthesized_expression" => base(*node.children().first()?),
        "cast_expression" => base(node.field("value")?),
        "assignment_expression" => base(node.field("left")?),
        "call_expression" => base(node.field("function")?),
        _ => None,
    }
}

/// A call's function and its arguments.
pub fn call(node: Node<'_>) -> Option<(&str, Vec<Node<'_>>)> {
    let function = node
        .field("function")
        .filter(|_| node.kind() == "call_expression")?;
    Some((function.text(), node.field("arguments")?.children()))
}

pub fn parameters(function: Node<'_>) -> Vec<&str> {
    let list = function
        .descendants()
        .find(|it| it.kind() == "parameter_list");
    let each = list.map_or(Vec::new(), Node::children).into_iter();
    each.map(|it| it.declared_name().map_or("", Node::text))
        .collect()
}

/// What a string or a character holds.
pub fn literal(node: Node) -> Option<String> {
    let is_literal = ["string_literal", "char_literal"].contains(&node.kind());
    let inner = node
        .text()
        .get(1..node.text().len().checked_sub(1)?)
        .filter(|_| is_literal)?;
    let pieces = inner.split("\\\\").map(|it| {
        [
            ("\\n", "\n"),
            ("\\t", "\t"),
            ("\\r", "\r"),
            ("\\0", "\0"),
            ("\\'", "'"),
            ("\\\"", "\""),
        ]
        .iter()
        .fold(it.to_owned(), |text, (from, to)| text.replace(from, to))
    });
    Some(pieces.collect::<Vec<_>>().join("\\"))
}

/// The two sides of a comparison, and its operator.
pub fn comparison(node: Node<'_>) -> Option<(Node<'_>, &str, Node<'_>)> {
    let operator = node.operator();
    if node.kind() != "binary_expression" || !["<", "<=", ">", ">=", "==", "!="].contains(&operator)
    {
        return None;
    }
    Some((node.field("left")?, operator, node.field("right")?))
}

pub fn enclosing<'a>(node: Node<'a>, test: impl Fn(Node<'a>) -> bool) -> Option<Node<'a>> {
    node.ancestors().find(|it| test(*it))
}

pub fn enclosing_function(node: Node<'_>) -> Option<Node<'_>> {
    enclosing(node, |it| it.kind() == "function_definition")
}
