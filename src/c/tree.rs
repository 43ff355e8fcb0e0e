//! Parsing one file within limits, and walking what comes out.

use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

const MOST_BYTES: usize = 512 * 1024;
/// Callers may recurse over a tree of this depth. Each `else if` of a chain is two levels.
const DEEPEST: u32 = 500;
/// The parser reports progress once in a hundred steps. Counting those, and not seconds, gives
/// the same answer on every machine.
const MOST_PROGRESS_REPORTS: u32 = 20_000;

/// Why a file has no tree. It reads as the end of a sentence that starts with the file's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unparsed {
    #[error("is larger than {} KiB", MOST_BYTES / 1024)]
    Large,
    #[error("is nested more than {DEEPEST} levels deep")]
    Deep,
    #[error("is too tangled to read as C")]
    Tangled,
}

/// One file as it is written, with macros unexpanded and every arm of an `#if` present.
pub struct SyntaxTree<'a> {
    text: &'a str,
    tree: tree_sitter::Tree,
}

impl<'a> SyntaxTree<'a> {
    /// Text that is not quite C still gets a tree; [`Node::has_errors`] says where.
    pub fn parse(text: &'a str) -> Result<SyntaxTree<'a>, Unparsed> {
        if text.len() > MOST_BYTES {
            return Err(Unparsed::Large);
        }
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_c::LANGUAGE.into())
            .expect("the grammar is built for this parser");
        let mut reports = 0;
        let tree = parser.parse_with_options(
            &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
            None,
            Some(
                ParseOptions::new().progress_callback(&mut |_: &ParseState| {
                    reports += 1;
                    if reports > MOST_PROGRESS_REPORTS {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                }),
            ),
        );
        let tree = tree.ok_or(Unparsed::Tangled)?;
        if is_too_deep(&tree) {
            return Err(Unparsed::Deep);
        }
        Ok(SyntaxTree { text, tree })
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn root(&self) -> Node<'_> {
        Node {
            text: self.text,
            node: self.tree.root_node(),
        }
    }

    /// Every function that has a body, in the file's order.
    pub fn functions(&self) -> impl Iterator<Item = Node<'_>> {
        self.root()
            .descendants()
            .filter(|node| node.kind() == "function_definition")
    }
}

fn is_too_deep(tree: &tree_sitter::Tree) -> bool {
    let mut cursor = tree.walk();
    let mut depth = 0;
    loop {
        if cursor.goto_first_child() {
            depth += 1;
            if depth > DEEPEST {
                return true;
            }
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
            depth -= 1;
        }
    }
}

/// A construct or a token of a [`SyntaxTree`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node<'a> {
    text: &'a str,
    node: tree_sitter::Node<'a>,
}

impl<'a> Node<'a> {
    /// The grammar's name for it, such as `for_statement`; a keyword or an operator is its own.
    pub fn kind(self) -> &'static str {
        self.node.kind()
    }

    pub fn text(self) -> &'a str {
        self.text.get(self.range()).unwrap_or_default()
    }

    /// Its bytes in the file.
    pub fn range(self) -> Range<usize> {
        self.node.byte_range()
    }

    /// The line that it starts on, counted from 1.
    pub fn line(self) -> u32 {
        self.node.start_position().row as u32 + 1
    }

    /// Whether any of it could not be read as C.
    pub fn has_errors(self) -> bool {
        self.node.has_error()
    }

    pub fn parent(self) -> Option<Node<'a>> {
        self.node.parent().map(|node| self.wrap(node))
    }

    /// From its parent outward.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent(), |it| it.parent())
    }

    /// Such as `+=`. Empty if it has none.
    pub fn operator(self) -> &'static str {
        self.field("operator").map_or("", Node::kind)
    }

    /// What a call calls, as it is written.
    pub fn callee(self) -> Option<&'a str> {
        Some(self.field("function")?.text())
    }

    pub fn is_loop(self) -> bool {
        ["for_statement", "while_statement", "do_statement"].contains(&self.kind())
    }

    /// The child that the grammar calls `name`, such as `condition`, `operator` or `body`.
    pub fn field(self, name: &str) -> Option<Node<'a>> {
        self.node
            .child_by_field_name(name)
            .map(|node| self.wrap(node))
    }

    /// Every child called `name`: a declaration has a `declarator` for each variable.
    pub fn fields(self, name: &str) -> Vec<Node<'a>> {
        let mut cursor = self.node.walk();
        self.node
            .children_by_field_name(name, &mut cursor)
            .map(|node| self.wrap(node))
            .collect()
    }

    /// The constructs directly inside it, without punctuation, keywords or comments.
    pub fn children(self) -> Vec<Node<'a>> {
        let mut cursor = self.node.walk();
        let named = self.node.named_children(&mut cursor);
        named
            .filter(|node| node.kind() != "comment")
            .map(|node| self.wrap(node))
            .collect()
    }

    /// It and everything inside it, tokens and comments included, in the file's order.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let mut cursor = self.node.walk();
        let mut finished = false;
        std::iter::from_fn(move || {
            if finished {
                return None;
            }
            let node = cursor.node();
            if !cursor.goto_first_child() {
                while !finished && !cursor.goto_next_sibling() {
                    finished = !cursor.goto_parent();
                }
            }
            Some(self.wrap(node))
        })
    }

    /// The name that a function definition or a declarator declares: `f` in `int *f(void)`.
    pub fn declared_name(self) -> Option<Node<'a>> {
        match self.kind() {
            "identifier" | "field_identifier" | "type_identifier" => Some(self),
            "parenthesized_declarator" | "attributed_declarator" => {
                self.children().into_iter().find_map(Node::declared_name)
            }
            _ => self.field("declarator")?.declared_name(),
        }
    }

    fn wrap(self, node: tree_sitter::Node<'a>) -> Node<'a> {
        Node {
            text: self.text,
            node,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn functions_have_names_and_lines() {
        let text = "/* int no(void) {} */\nint *first(void) { return 0; }\n\
                    #if 1\nvoid (*second(int n))(int) { return 0; }\n#endif\nint third(void);\n";
        let tree = SyntaxTree::parse(text).unwrap();
        let names = tree.functions().filter_map(Node::declared_name);
        let names: Vec<_> = names.map(|name| (name.text(), name.line())).collect();
        assert_eq!(names, [("first", 2), ("second", 4)]);
        assert!(!tree.root().has_errors());
    }

    #[test]
    fn descendants_stay_inside_their_node() {
        let tree =
            SyntaxTree::parse("int f() { return 1 % 2; } int g() { return 3 / 4; }").unwrap();
        let first = tree.functions().next().unwrap();
        assert!(first.descendants().any(|node| node.kind() == "%"));
        assert!(!first.descendants().any(|node| node.kind() == "/"));
    }

    #[test]
    fn a_file_past_a_limit_is_refused() {
        let deep = format!("int x = {}1{};", "(".repeat(5_000), ")".repeat(5_000));
        assert_eq!(SyntaxTree::parse(&deep).err(), Some(Unparsed::Deep));
        assert_eq!(
            SyntaxTree::parse(&" ".repeat(MOST_BYTES + 1)).err(),
            Some(Unparsed::Large)
        );
    }

    proptest! {
        #![proptest_config(crate::fuzz::seeded())]

        #[test]
        fn every_node_of_any_text_lies_within_it(text in "[a-c0-9(){};=\"'é“ \n#*/]{0,80}") {
            let tree = SyntaxTree::parse(&text).unwrap();
            for node in tree.root().descendants() {
                prop_assert!(text.get(node.range()).is_some());
            }
        }
    }
}
