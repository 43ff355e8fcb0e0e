//! What the `main` of a file of unit tests does besides calling them.

use std::collections::BTreeSet;

use super::instrument::is_named_like_test;
use crate::c::tree::{Node, SyntaxTree};

pub struct OwnMain<'t> {
    pub function: Node<'t>,
    /// Statements that test something outside any test. Together they are the case `main`.
    pub checks: Vec<Node<'t>>,
    /// Whether its status can vary, as where it counts failed checks. It then runs after each test.
    pub has_last_word: bool,
}

impl SyntaxTree<'_> {
    /// `None` if it only calls tests, or is Unity's, or chooses a test by its arguments.
    pub fn own_main(&self) -> Option<OwnMain<'_>> {
        let named = |name: &str| {
            self.functions()
                .find(|it| it.declared_name().map(Node::text) == Some(name))
        };
        let function =
            named("main").filter(|it| it.field("type").map(Node::text) == Some("int"))?;
        let body = function.field("body")?;
        if self.text().contains("unity.h") || body.text().contains("argv") {
            return None;
        }
        let tests: BTreeSet<_> = self.unit_tests().iter().map(|it| it.function).collect();
        let (mut checks, mut has_last_word) = (Vec::new(), false);
        let (mut seen, mut pending) = (BTreeSet::from(["main"]), vec![body]);
        while let Some(within) = pending.pop() {
            for node in within.descendants() {
                let called = node.callee().unwrap_or("");
                let status = match node.kind() {
                    "return_statement" if within == body => node.children().pop(),
                    _ if called == "exit" => {
                        node.field("arguments").and_then(|it| it.children().pop())
                    }
                    _ => None,
                };
                has_last_word |= status.is_some_and(|it| {
                    !["0", "EXIT_SUCCESS"].contains(&it.text().trim_matches(['(', ')']))
                });
                if called.is_empty() || node.descendants().any(|it| tests.contains(it.text())) {
                    continue;
                }
                match named(called) {
                    Some(helper) => {
                        pending.extend(helper.field("body").filter(|_| seen.insert(called)))
                    }
                    None if is_check(called) => checks.extend(
                        node.parent()
                            .filter(|it| it.kind() == "expression_statement"),
                    ),
                    None => {}
                }
            }
        }
        (has_last_word || !checks.is_empty()).then_some(OwnMain {
            function,
            checks,
            has_last_word,
        })
    }
}

/// An assertion, or a test that a macro has made.
fn is_check(called: &str) -> bool {
    let words = ["assert", "check", "expect", "require", "verify"];
    is_named_like_test(called) || words.iter().any(|it| called.to_lowercase().contains(it))
}
