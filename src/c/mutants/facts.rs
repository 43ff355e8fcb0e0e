//! As much about a file's names and types as it takes to propose edits that compile.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::c::tree::{Node, SyntaxTree};

const REAL_FUNCTIONS: [&str; 12] = [
    "sqrt", "pow", "fabs", "floor", "ceil", "round", "sin", "cos", "tan", "log", "exp", "atof",
];
const WHOLE_FUNCTIONS: [&str; 8] = [
    "strlen", "abs", "getchar", "rand", "atoi", "toupper", "tolower", "strcmp",
];
const WHOLE_TYPES: [&str; 8] = [
    "int", "long", "short", "char", "unsigned", "signed", "size_t", "bool",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Type<'a> {
    /// As it is written, such as `unsigned long` or `struct point`.
    pub base: &'a str,
    /// How many stars and pairs of brackets lead to the base.
    pub depth: usize,
}

impl<'a> Type<'a> {
    pub const INT: Type<'static> = Type {
        base: "int",
        depth: 0,
    };
    const DOUBLE: Type<'static> = Type {
        base: "double",
        depth: 0,
    };

    /// What one declarator of a declaration, a parameter or a field has.
    pub fn declared(declaration: Node<'a>, declarator: Node<'a>) -> Option<Self> {
        let layers = std::iter::successors(Some(declarator), |node| node.field("declarator"));
        let depth = layers
            .filter(|node| matches!(node.kind(), "pointer_declarator" | "array_declarator"))
            .count();
        Some(Type {
            base: declaration.field("type")?.text(),
            depth,
        })
    }

    pub fn is_real(self) -> bool {
        self.depth == 0 && (self.base == "float" || self.base.ends_with("double"))
    }

    pub fn is_whole(self) -> bool {
        let mut words = self.base.split_whitespace();
        self.depth == 0 && words.all(|word| WHOLE_TYPES.contains(&word))
    }

    pub fn is_number(self) -> bool {
        self.is_whole() || self.is_real()
    }

    pub fn is_string(self) -> bool {
        self.depth == 1 && self.base == "char"
    }

    /// Whether a value of the other type could be meant where one of this type stands.
    pub fn is_like(self, other: Type) -> bool {
        self == other || (self.is_number() && other.is_number())
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub of: Type<'a>,
    pub is_constant: bool,
}

/// What holds throughout one file.
#[derive(Default)]
pub struct Facts<'a> {
    /// What each of its own functions returns.
    pub functions: BTreeMap<&'a str, Type<'a>>,
    pub fields: BTreeMap<&'a str, Type<'a>>,
    /// The bodies of the macros that are a whole number.
    pub macros: BTreeMap<&'a str, Node<'a>>,
    /// Likewise for any number.
    pub number_macros: BTreeMap<&'a str, Node<'a>>,
    /// The distinct literals of each kind, in the file's order.
    pub numbers: Vec<&'a str>,
    pub characters: Vec<&'a str>,
    pub strings: Vec<&'a str>,
}

impl<'a> Facts<'a> {
    pub fn of(tree: &'a SyntaxTree) -> Self {
        let mut facts = Facts::default();
        for node in tree.root().descendants() {
            match node.kind() {
                "function_definition" => facts.functions.extend(declared(node)),
                "field_declaration" => facts.fields.extend(declared(node)),
                "preproc_def" => {
                    facts.macros.extend(macro_of::<i32>(node));
                    facts.number_macros.extend(macro_of::<f64>(node));
                }
                "number_literal" => add_once(&mut facts.numbers, node.text()),
                "char_literal" => add_once(&mut facts.characters, node.text()),
                "string_literal" => add_once(&mut facts.strings, node.text()),
                _ => {}
            }
        }
        facts
    }

    /// `None` where it would take a compiler to tell.
    pub fn type_of(&self, node: Node<'a>, scope: &[Variable<'a>]) -> Option<Type<'a>> {
        let inner = match node.kind() {
            "identifier" => {
                let variable = scope.iter().rfind(|variable| variable.name == node.text());
                let constant = self.macros.get(node.text()).map(|_| Type::INT);
                return variable.map(|variable| variable.of).or(constant);
            }
            "number_literal" if node.text().contains('.') => return Some(Type::DOUBLE),
            "number_literal" | "char_literal" | "sizeof_expression" => return Some(Type::INT),
            "field_expression" => return self.fields.get(node.field("field")?.text()).copied(),
            "call_expression" => return self.returned_by(node.callee()?),
            "cast_expression" => {
                let target = node.field("type")?;
                return Some(Type {
                    base: target.field("type")?.text(),
                    depth: target.text().matches('*').count(),
                });
            }
            "binary_expression" if !is_arithmetic(node) => return Some(Type::INT),
            "binary_expression" => {
                let left = self.type_of(node.field("left")?, scope)?;
                let right = self.type_of(node.field("right")?, scope)?;
                return Some(if left.is_whole() { right } else { left });
            }
            "parenthesized_expression" => *node.children().first()?,
            "assignment_expression" => node.field("left")?,
            "conditional_expression" => node.field("alternative")?,
            _ => node.field("argument")?,
        };
        let of = self.type_of(inner, scope)?;
        let depth = match (node.kind(), node.operator()) {
            ("pointer_expression", "&") => of.depth + 1,
            ("pointer_expression" | "subscript_expression", _) => of.depth.checked_sub(1)?,
            _ => of.depth,
        };
        Some(Type { depth, ..of })
    }

    fn returned_by(&self, function: &str) -> Option<Type<'a>> {
        (self.functions.get(function).copied())
            .or(REAL_FUNCTIONS.contains(&function).then_some(Type::DOUBLE))
            .or(WHOLE_FUNCTIONS.contains(&function).then_some(Type::INT))
    }
}

/// The names that a declaration, a parameter, a field or a function definition brings in.
pub fn declared<'a>(node: Node<'a>) -> impl Iterator<Item = (&'a str, Type<'a>)> {
    node.fields("declarator")
        .into_iter()
        .filter_map(move |declarator| {
            Some((
                declarator.declared_name()?.text(),
                Type::declared(node, declarator)?,
            ))
        })
}

pub fn is_arithmetic(node: Node) -> bool {
    node.kind() == "binary_expression" && !is_comparison(node) && !is_logical(node)
}

pub fn is_comparison(node: Node) -> bool {
    matches!(node.operator(), "<" | "<=" | ">" | ">=" | "==" | "!=")
}

pub fn is_logical(node: Node) -> bool {
    matches!(node.operator(), "&&" | "||")
}

fn macro_of<T: FromStr>(definition: Node<'_>) -> Option<(&str, Node<'_>)> {
    let body = definition.field("value")?;
    body.text().trim().parse::<T>().ok()?;
    Some((definition.field("name")?.text(), body))
}

fn add_once<'a>(list: &mut Vec<&'a str>, text: &'a str) {
    if !list.contains(&text) {
        list.push(text);
    }
}
