//! What a program's names stand for, as far as rewriting it has to know.

use std::collections::{BTreeMap, BTreeSet};

use crate::c::tree::{Node, SyntaxTree};

const MOST_MEMBERS: usize = 8;

#[derive(Default)]
pub struct Names {
    /// Macros that take arguments, or whose body may call something.
    macros: BTreeSet<String>,
    /// The functions whose steps are recorded.
    pub functions: BTreeSet<String>,
    /// By `struct point` or a typedef's name: each member, with its rank.
    members: BTreeMap<String, Vec<(String, usize)>>,
    array_members: BTreeSet<String>,
    bit_fields: BTreeSet<String>,
}

impl Names {
    pub fn learn(&mut self, tree: &SyntaxTree) {
        for node in tree.root().descendants() {
            let name = node.field("name").map(|it| it.text().to_owned());
            match node.kind() {
                "preproc_function_def" => self.macros.extend(name),
                "preproc_def" if node.text().contains('(') => self.macros.extend(name),
                "struct_specifier" => {
                    let tag = name.map(|name| format!("struct {name}"));
                    self.members.extend(tag.zip(members_of(node)));
                }
                "type_definition" => self.learn_typedef(node),
                "field_declaration" => {
                    if node.text().contains(':') {
                        let names = node.fields("declarator").into_iter();
                        self.bit_fields.extend(names.map(|it| it.text().to_owned()));
                    }
                    let arrays = node.fields("declarator").into_iter();
                    let arrays = arrays.filter(|it| rank(*it) > 0);
                    let names = arrays.filter_map(Node::declared_name);
                    (self.array_members).extend(names.map(|it| it.text().to_owned()));
                }
                _ => {}
            }
        }
    }

    fn learn_typedef(&mut self, node: Node) {
        let members = self.members(node);
        let names = node.fields("declarator").into_iter();
        for name in names.filter(|it| it.kind() == "type_identifier") {
            self.members.insert(name.text().to_owned(), members.clone());
        }
    }

    /// Those of a declaration's type. None, unless that is a struct.
    pub fn members(&self, declaration: Node) -> Vec<(String, usize)> {
        let members = declaration.field("type").and_then(|of| {
            let name = of.text().split_whitespace().collect::<Vec<_>>().join(" ");
            members_of(of).or_else(|| self.members.get(&name).cloned())
        });
        members.unwrap_or_default()
    }

    /// Its arguments may be places or types, so they have to stay as they are.
    pub fn is_macro(&self, name: &str) -> bool {
        let is_systems = ["va_", "__", "offsetof"]
            .iter()
            .any(|it| name.starts_with(it));
        let is_in_capitals = !name.contains(char::is_lowercase) && !self.functions.contains(name);
        self.defines_macro(name) || is_systems || is_in_capitals
    }

    pub fn defines_macro(&self, name: &str) -> bool {
        self.macros.contains(name)
    }

    pub fn is_bit_field(&self, name: &str) -> bool {
        self.bit_fields.contains(name)
    }

    pub fn is_array_member(&self, name: &str) -> bool {
        self.array_members.contains(name)
    }
}

fn members_of(specifier: Node) -> Option<Vec<(String, usize)>> {
    let fields = specifier.field("body")?.children().into_iter();
    // A bit-field has no address.
    let fields = fields.filter(|it| it.kind() == "field_declaration" && !it.text().contains(':'));
    let declarators = fields.flat_map(|it| it.fields("declarator"));
    let members = declarators
        .filter(|it| !it.text().contains("[]"))
        .filter_map(|it| Some((it.declared_name()?.text().to_owned(), rank(it))));
    Some(members.take(MOST_MEMBERS).collect())
}

/// The declarators around a name, from the inside out.
pub fn layers(declarator: Node<'_>) -> impl Iterator<Item = &'static str> {
    let start = declarator.declared_name().filter(|it| *it != declarator);
    let outward = std::iter::successors(start, move |it| it.parent().filter(|_| *it != declarator));
    let kinds = outward.skip(1).map(Node::kind);
    kinds.filter(|it| !matches!(*it, "init_declarator" | "parenthesized_declarator"))
}

/// 2 for `*m[3][4]`, and 0 for `(*p)[4]`.
pub fn rank(declarator: Node) -> usize {
    let arrays = layers(declarator).take_while(|it| *it == "array_declarator");
    arrays.count()
}
