//! Whether a program could read memory that it never set. Most cannot, and need no further runs.

use std::collections::BTreeSet;

use super::tree::{Node, SyntaxTree};
use crate::model::NamedFile;

const READ_FIRST: [&str; 7] = [
    "strlen", "strcat", "strcmp", "strchr", "puts", "printf", "atoi",
];
const NEVER_RETURN: [&str; 4] = ["exit", "_exit", "_Exit", "abort"];

/// It errs toward the greater.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum UnsetRisk {
    /// It starts every variable itself, or reads into it.
    #[default]
    Inputs,
    /// It has arrays, structures or blocks that it may fill only in part.
    Parts,
    /// Some path reads a variable before anything is stored in it.
    Variables,
}

pub fn unset_risk(files: &[NamedFile]) -> UnsetRisk {
    let risks = files.iter().filter(|file| file.is_code()).map(|file| {
        let text = String::from_utf8_lossy(&file.bytes);
        let tree = SyntaxTree::parse(&text).ok();
        let Some(tree) = tree.filter(|tree| !tree.root().has_errors()) else {
            return UnsetRisk::Variables;
        };
        let mut flow = Flow {
            risk: match text.contains("alloc") {
                true => UnsetRisk::Parts,
                false => UnsetRisk::Inputs,
            },
            functions: tree.functions().collect(),
            ..Flow::default()
        };
        for body in tree.functions().filter_map(|it| it.field("body")) {
            (flow.unset, flow.untouched, flow.records, flow.members) = Default::default();
            flow.visit(body);
        }
        flow.risk
    });
    risks.max().unwrap_or(UnsetRisk::Inputs)
}

/// The variables that some path to this place has not set. No path leads past a jump, so there it
/// is empty.
type Unset<'t> = BTreeSet<&'t str>;

#[derive(Default)]
struct Flow<'t> {
    risk: UnsetRisk,
    functions: Vec<Node<'t>>,
    unset: Unset<'t>,
    /// The arrays and structures that no statement so far stores in. A loop fills them, and may
    /// never turn, so they are not followed path by path.
    untouched: BTreeSet<&'t str>,
    /// The structures and new blocks that were neither assigned whole nor handed on.
    records: BTreeSet<&'t str>,
    /// Their members that some statement so far stores in, as written.
    members: BTreeSet<&'t str>,
    at_breaks: Unset<'t>,
    at_switch: Unset<'t>,
}

impl<'t> Flow<'t> {
    fn visit(&mut self, node: Node<'t>) {
        let operator = node.operator();
        match node.kind() {
            "identifier" => self.read(node),
            "field_expression" | "pointer_expression"
                if operator != "&" && self.is_member(node) =>
            {
                if !self.members.contains(node.text()) {
                    self.risk = UnsetRisk::Variables;
                }
            }
            "declaration" => self.declare(node),
            "assignment_expression" if operator == "=" => {
                self.visit_field(node, "right");
                if let Some(target) = node.field("left") {
                    self.store(target);
                    self.note_block(target, node.field("right"));
                }
            }
            "pointer_expression" if operator == "&" => {
                let target = node.children()[0];
                let is_own_call = |it: &Node| {
                    self.callee_of(node)
                        .is_some_and(|name| name_of(*it) == Some(name))
                };
                if self.unset.contains(target.text())
                    && self.functions.iter().any(is_own_call)
                    && self.is_read_by_callee(node) == Some(true)
                {
                    self.risk = UnsetRisk::Variables;
                }
                self.store(target);
            }
            "binary_expression" if ["&&", "||"].contains(&operator) => {
                self.visit_field(node, "left");
                self.either(node.field("right"), None);
            }
            "if_statement" | "conditional_expression" => {
                self.visit_field(node, "condition");
                self.either(node.field("consequence"), node.field("alternative"));
            }
            "while_statement" | "for_statement" | "do_statement" | "switch_statement" => {
                let outer = std::mem::take(&mut self.at_breaks);
                self.breakable(node);
                self.unset
                    .extend(std::mem::replace(&mut self.at_breaks, outer));
            }
            "case_statement" => {
                self.unset.extend(&self.at_switch);
                self.visit_children(node);
            }
            "break_statement" | "continue_statement" => self.at_breaks.append(&mut self.unset),
            "goto_statement" if !self.unset.is_empty() => self.risk = UnsetRisk::Variables,
            "sizeof_expression" => {}
            _ => self.visit_children(node),
        }
        let called = node.callee().unwrap_or("");
        if node.kind() == "return_statement" || NEVER_RETURN.contains(&called) {
            self.unset.clear();
        }
    }

    fn visit_children(&mut self, node: Node<'t>) {
        node.children().into_iter().for_each(|it| self.visit(it));
    }

    fn visit_field(&mut self, node: Node<'t>, name: &str) {
        node.field(name).into_iter().for_each(|it| self.visit(it));
    }

    fn either(&mut self, one: Option<Node<'t>>, other: Option<Node<'t>>) {
        let before = self.unset.clone();
        one.into_iter().for_each(|it| self.visit(it));
        let after_one = std::mem::replace(&mut self.unset, before);
        other.into_iter().for_each(|it| self.visit(it));
        self.unset.extend(after_one);
    }

    fn breakable(&mut self, node: Node<'t>) {
        if node.kind() == "do_statement" {
            return self.visit_children(node);
        }
        self.visit_field(node, "initializer");
        self.visit_field(node, "condition");
        let before = self.unset.clone();
        let outer = std::mem::replace(&mut self.at_switch, before.clone());
        self.visit_field(node, "body");
        self.visit_field(node, "update");
        self.at_switch = outer;
        let condition = node.field("condition").map_or("1", Node::text);
        let mut labels = node.field("body").into_iter().flat_map(Node::children);
        if ["1", "true"].contains(&condition.trim_matches(['(', ')', ' '])) {
            self.unset.clear();
        } else if !labels.any(|it| it.kind() == "case_statement" && it.field("value").is_none()) {
            self.unset.extend(before);
        }
    }

    fn declare(&mut self, declaration: Node<'t>) {
        let mut words = declaration.children().into_iter().map(Node::text);
        let is_zeroed = words.any(|word| ["static", "extern"].contains(&word));
        let kind = declaration.field("type").map_or("", Node::kind);
        for declarator in declaration.fields("declarator") {
            let name = declarator.declared_name().map_or("", Node::text);
            if declarator.kind() == "init_declarator" {
                self.unset.insert(name);
                self.visit_field(declarator, "value");
                self.unset.remove(name);
                self.note_block(
                    declarator.declared_name().unwrap_or(declarator),
                    declarator.field("value"),
                );
            } else if is_zeroed || declarator.kind() == "function_declarator" {
                self.unset.remove(name);
            } else if declarator.text().contains('[') {
                self.risk = self.risk.max(UnsetRisk::Parts);
                self.untouched.insert(name);
            } else {
                let is_plain = ["primitive_type", "sized_type_specifier"].contains(&kind);
                if !is_plain && declarator.kind() == "identifier" {
                    self.risk = self.risk.max(UnsetRisk::Parts);
                    self.records.insert(name);
                }
                self.unset.insert(name);
            }
        }
    }

    fn is_member(&self, node: Node) -> bool {
        node.kind() != "subscript_expression"
            && node
                .field("argument")
                .is_some_and(|it| self.records.contains(it.text()))
    }

    fn note_block(&mut self, target: Node<'t>, value: Option<Node>) {
        if target.kind() == "identifier" && value.is_some_and(|it| it.text().contains("malloc")) {
            self.records.insert(target.text());
            self.untouched.insert(target.text());
        }
    }

    /// An array that is named without an index is handed to code that may fill it.
    fn read(&mut self, name: Node<'t>) {
        let is_indexed = name
            .parent()
            .is_some_and(|it| it.kind() == "subscript_expression");
        // A test for NULL hands nothing on.
        let is_tested = name
            .parent()
            .is_some_and(|it| ["unary_expression", "binary_expression"].contains(&it.kind()));
        if is_tested && self.records.contains(name.text()) && !self.unset.contains(name.text()) {
            return;
        }
        self.records.remove(name.text());
        if self.unset.contains(name.text()) {
            self.risk = UnsetRisk::Variables;
        } else if self.untouched.remove(name.text()) {
            let is_read = is_indexed || self.is_read_by_callee(name).unwrap_or(false);
            self.risk = if is_read {
                UnsetRisk::Variables
            } else {
                self.risk
            };
        }
    }

    fn callee_of(&self, argument: Node<'t>) -> Option<&'t str> {
        let list = argument
            .parent()
            .filter(|it| it.kind() == "argument_list")?;
        list.parent()?.callee()
    }

    /// It looks one call deep.
    fn is_read_by_callee(&self, argument: Node<'t>) -> Option<bool> {
        let (called, list) = (self.callee_of(argument)?, argument.parent()?);
        let place = list
            .children()
            .iter()
            .position(|it| it.range() == argument.range())?;
        let mut functions = self.functions.iter();
        let Some(callee) = functions.find(|it| name_of(**it) == Some(called)) else {
            return Some(READ_FIRST.contains(&called));
        };
        let parameters = callee
            .field("declarator")?
            .descendants()
            .find(|it| it.kind() == "parameter_list")?;
        let parameter = name_of(*parameters.children().get(place)?)?;
        let mut flow = Flow {
            untouched: [parameter].into(),
            records: [parameter].into(),
            ..Flow::default()
        };
        flow.visit(callee.field("body")?);
        Some(flow.risk == UnsetRisk::Variables)
    }

    fn store(&mut self, target: Node<'t>) {
        let inner = target.field("argument");
        let is_array = |it: &Node| it.kind() != "identifier" || self.untouched.contains(it.text());
        match (target.kind(), inner) {
            ("identifier", _) => {
                self.unset.remove(target.text());
                self.untouched.remove(target.text());
                self.records.remove(target.text());
            }
            (_, Some(inner)) if self.is_member(target) => {
                self.members.insert(target.text());
                self.untouched.remove(inner.text());
                if !target.text().contains(['*', '>']) {
                    self.unset.remove(inner.text());
                }
            }
            ("subscript_expression", Some(inner)) if is_array(&inner) => {
                self.visit_field(target, "index");
                self.store(inner);
            }
            ("field_expression", Some(inner)) if !target.text().contains("->") => self.store(inner),
            _ => self.visit(target),
        }
    }
}

fn name_of(declaration: Node<'_>) -> Option<&str> {
    Some(declaration.field("declarator")?.declared_name()?.text())
}

#[cfg(test)]
mod tests {
    use super::UnsetRisk::*;
    use super::*;

    #[test]
    fn only_a_path_that_skips_every_store_is_a_risk_to_variables() {
        for (body, risk) in [
            (
                "int a, i; scanf(\"%d\", &a); for (i = 0; i < a; i++) f(i);",
                Inputs,
            ),
            ("int m; if (c) m = 1; else m = 2; return m;", Inputs),
            ("int m; if (c) m = 1; else exit(1); return m;", Inputs),
            (
                "int m; while (1) { m = f(); if (m) break; } return m;",
                Inputs,
            ),
            ("int m; do m = f(); while (m); return m;", Inputs),
            (
                "int m; switch (c) { case 1: m = 1; break; default: m = 2; } return m;",
                Inputs,
            ),
            ("static int n; return n++;", Inputs),
            (
                "int v[9]; for (int i = 0; i < c; i++) v[i] = i; return v[0];",
                Parts,
            ),
            ("char s[9]; gets(s); return s[0];", Parts),
            ("struct point p; p.x = 1; return p.x;", Parts),
            ("struct point p; p.x = 1; return p.y;", Variables),
            ("struct point p; fill(&p); return p.y;", Parts),
            ("int *m = malloc(4); *m = c; return *m;", Parts),
            ("int *m = malloc(4); return c > *m;", Variables),
            ("int *v = malloc(8); v[0] = c; return v[0];", Parts),
            ("node *n = malloc(8); n->a = 1; return n->b;", Variables),
            ("int sum; sum += c; return sum;", Variables),
            ("int m; if (c) m = 1; return m;", Variables),
            ("int m; while (c--) m = c; return m;", Variables),
            (
                "int m; for (;;) { if (c) break; m = 1; } return m;",
                Variables,
            ),
            ("int m; switch (c) { case 1: m = 1; } return m;", Variables),
            (
                "int m; switch (c) { case 1: m = 1; break; default: f(m); }",
                Variables,
            ),
            ("int counts[9]; counts[c]++;", Variables),
            ("int *p; p[0] = 1;", Variables),
            ("char s[9]; return strlen(s);", Variables),
            (
                "char s[9]; h(s); } int h(char t[]) { return t[0];",
                Variables,
            ),
            (
                "char s[9]; h(s); } int h(char t[]) { t[0] = 1; return t[0];",
                Parts,
            ),
            (
                "struct top t; h(&t); } void h(struct top *t) { if (c > t->most) t->most = c;",
                Variables,
            ),
            (
                "struct top t; h(&t); } void h(struct top *t) { t->most = 0; t->most++;",
                Parts,
            ),
            ("int n; h(&n); } void h(int *n) { *n += 1;", Variables),
            ("int n; h(&n); } void h(int *n) { scanf(\"%d\", n);", Inputs),
            ("this is not C", Variables),
        ] {
            let file = NamedFile::new("a.c", &*format!("int g(int c) {{ {body} }}"));
            assert_eq!(unset_risk(&[file]), risk, "{body}");
        }
    }
}
