//! A TA's file of unit tests: which tests it has, and its text with the values in its assertions
//! put on record. The macros that the text then uses are in `prelude.h`.

use std::ops::{Range, RangeInclusive};

use regex::regex;

use crate::c::tree::{Node, SyntaxTree};

const PREFIX: &str = "test_";
const COMPARISONS: [&str; 6] = ["==", "!=", "<", ">", "<=", ">="];
const LITERALS: [&str; 7] = [
    "number_literal",
    "char_literal",
    "string_literal",
    "concatenated_string",
    "null",
    "true",
    "false",
];

/// A function that is a test. `suite` makes a case of it, and `run` a way to start it.
#[derive(Clone)]
pub struct TestFunction<'t> {
    pub function: &'t str,
    pub(super) node: Node<'t>,
}

impl TestFunction<'_> {
    /// The name of its case.
    pub fn name(&self) -> &str {
        self.function.strip_prefix(PREFIX).unwrap_or(self.function)
    }

    pub fn is_void(&self) -> bool {
        self.node.field("type").map(Node::text) == Some("void")
            && self
                .node
                .field("declarator")
                .is_some_and(|it| it.kind() == "function_declarator")
    }

    /// What it returns when it passes: its last constant, or the truth of its last comparison.
    pub fn passes_if(&self) -> Option<&'static str> {
        if self.is_void() {
            return Some("");
        }
        let last = *self.node.field("body")?.children().last()?;
        let Some(value) = last
            .children()
            .pop()
            .filter(|_| last.kind() == "return_statement")
        else {
            // It runs off its end, so nobody reads what it returns.
            return (!self.node.text().contains("return")).then_some("");
        };
        match value.text().trim_matches(['(', ')']) {
            "0" | "NULL" | "false" | "EXIT_SUCCESS" => Some("0"),
            "1" | "true" => Some("1"),
            text => (text.contains("==") && !text.contains('?')).then_some("1"),
        }
    }

    pub fn is_conditional(&self) -> bool {
        self.node
            .parent()
            .is_some_and(|it| it.kind().starts_with("preproc_"))
    }

    pub fn lines(&self) -> RangeInclusive<u32> {
        self.node.line()..=last_line(self.node)
    }
}

/// A replacement that adds and removes no line.
struct Rewrite {
    range: Range<usize>,
    text: String,
}

impl SyntaxTree<'_> {
    /// Each `void test_NAME(void)`, whatever the file hands to Unity's `RUN_TEST`, and each other
    /// function that is named like a test and is no helper of one.
    pub fn unit_tests(&self) -> Vec<TestFunction<'_>> {
        let listed: Vec<_> = calls(self.root(), &["RUN_TEST"])
            .filter_map(|call| Some(arguments(call).first()?.text()))
            .collect();
        let is_unity = self.text().contains("unity.h");
        let candidates = self
            .functions()
            .filter(|&node| takes_nothing(node) && !is_switched_off(node));
        let candidates = candidates.filter_map(|node| {
            Some(TestFunction {
                function: node.declared_name()?.text(),
                node,
            })
        });
        let is_plain = |it: &TestFunction| {
            it.is_void() && (it.function.starts_with(PREFIX) || listed.contains(&it.function))
        };
        let named = candidates.filter(|it| {
            is_plain(it)
                || is_named_like_test(it.function)
                || is_unity
                    && ["spec", "should"]
                        .iter()
                        .any(|start| it.function.starts_with(start))
        });
        let named: Vec<_> = named.collect();
        let mentions = |within: Node, name: &str| {
            within
                .field("body")
                .is_some_and(|it| it.descendants().any(|it| it.text() == name))
        };
        let is_test = |it: &&TestFunction| {
            let mut others = named.iter().filter(|other| other.function != it.function);
            let is_used = self.functions().any(|user| mentions(user, it.function));
            // One that only runs other tests would count them twice.
            let is_suite = others
                .clone()
                .any(|other| is_plain(other) && mentions(it.node, other.function));
            is_plain(it)
                || !is_suite
                    && !is_suite_name(it.function)
                    && (is_used || it.is_void())
                    && !others.any(|other| {
                        mentions(other.node, it.function) && !is_suite_name(other.function)
                    })
        };
        named.iter().filter(is_test).cloned().collect()
    }

    /// The comment that stands right above a test, on one line.
    pub fn description(&self, test: &TestFunction) -> Option<String> {
        let before = self.root().descendants();
        let before = before.take_while(|node| *node != test.node);
        let comments: Vec<_> = before.filter(|node| node.kind() == "comment").collect();
        let mut start = test.node.range().start;
        let mut lines = Vec::new();
        for comment in comments.into_iter().rev() {
            let gap = &self.text()[comment.range().end..start];
            let ahead = self.text()[..comment.range().start].rsplit('\n').next();
            let stands_alone = ahead.is_some_and(|ahead| ahead.trim().is_empty());
            if !stands_alone || !gap.trim().is_empty() || gap.matches('\n').count() > 1 {
                break;
            }
            lines.splice(..0, comment.text().lines());
            start = comment.range().start;
        }
        let bare = lines
            .iter()
            .map(|line| line.trim().trim_matches(['/', '*']));
        let words: Vec<_> = bare.flat_map(str::split_whitespace).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    /// The file with its tests registered and its `main` set aside, line for line. `stand_in`
    /// gives another body for a test that cannot keep its own.
    pub fn instrumented(&self, stand_in: impl Fn(&TestFunction) -> Option<String>) -> String {
        let mut edits = Vec::new();
        for test in self.unit_tests() {
            if let Some((body, text)) = test.node.field("body").zip(stand_in(&test)) {
                let newlines = "\n".repeat(body.text().matches('\n').count());
                edits.push(replace(body, text + &newlines));
            }
            let (name, right) = (test.function, test.passes_if().unwrap_or_default());
            let skip = format!(" if (labgrade_is_in_main) return {right};");
            edits.extend(
                test.node
                    .field("body")
                    .map(|body| insert(body.range().start + 1, skip)),
            );
            let registration = match right {
                "" => format!(" LABGRADE_TEST({name}, {name}())"),
                _ => format!(
                    " LABGRADE_TEST({name}, labgrade_conclude(!{name}() == !{right}, {}, 0))",
                    test.node.line()
                ),
            };
            edits.push(insert(test.node.range().end, registration));
        }
        let names = self.functions().filter_map(Node::declared_name);
        let mains = names.filter(|name| name.text() == "main");
        edits.extend(mains.map(|main| replace(main, "labgrade_main_of_tests")));
        if let Some(main) = self.own_main() {
            let gate = "if (labgrade_is_in_main == LABGRADE_LAST_WORD) {} else ";
            edits.extend(
                main.checks
                    .iter()
                    .map(|check| insert(check.range().start, gate)),
            );
            let exits = calls(self.root(), &["exit"]).filter_map(|call| call.field("function"));
            edits.extend(exits.map(|name| replace(name, "labgrade_exit")));
            let end = main.function.range().end;
            edits.push(insert(end - 1, "return 0; "));
            edits.push(insert(
                end,
                format!(" LABGRADE_MAIN({})", u8::from(main.has_last_word)),
            ));
        }
        for call in calls(self.root(), &["TEST_IGNORE", "TEST_IGNORE_MESSAGE"]) {
            let name = call.field("function");
            edits.extend(name.map(|name| replace(name, "LABGRADE_NOT_IGNORED")));
        }
        for call in calls(self.root(), &["assert"]).filter(|call| !call.has_errors()) {
            if let [condition] = arguments(call)[..] {
                edits.push(rename(call, condition, "LABGRADE_ASSERT", call.line()));
                note_condition(condition, call.line(), &mut edits);
            }
        }
        apply(self.text(), edits)
    }
}

pub(super) fn is_named_like_test(name: &str) -> bool {
    regex!(r"^[Tt]est([_A-Z0-9]|$)|_test$").is_match(name)
}

fn is_suite_name(name: &str) -> bool {
    regex!(r"(?i)suite|all$|^run|^test$").is_match(name)
}

fn takes_nothing(function: Node) -> bool {
    let mut head = function
        .field("declarator")
        .into_iter()
        .flat_map(Node::descendants);
    let parameters = head.find(|it| it.kind() == "parameter_list");
    parameters.is_some_and(|list| list.children().iter().all(|only| only.text() == "void"))
}

/// Whether it lies in the first arm of an `#if 0`.
fn is_switched_off(node: Node) -> bool {
    node.parent().is_some_and(|outer| {
        let is_zero = outer.field("condition").map(Node::text) == Some("0");
        (is_zero && outer.field("alternative") != Some(node)) || is_switched_off(outer)
    })
}

fn last_line(node: Node) -> u32 {
    node.line() + node.text().matches('\n').count() as u32
}

fn calls<'t>(within: Node<'t>, names: &[&str]) -> impl Iterator<Item = Node<'t>> {
    within.descendants().filter(|&node| is_call_of(node, names))
}

fn is_call_of(node: Node, names: &[&str]) -> bool {
    let callee = node.field("function");
    node.kind() == "call_expression" && callee.is_some_and(|name| names.contains(&name.text()))
}

fn arguments(call: Node) -> Vec<Node> {
    let list = call.field("arguments");
    list.map(Node::children).unwrap_or_default()
}

/// Puts on record the operands of each comparison in a condition, and each bare truth value.
fn note_condition(condition: Node, line: u32, edits: &mut Vec<Rewrite>) {
    let operator = condition.operator();
    let parts = condition.children();
    if condition.kind() == "parenthesized_expression" || ["!", "&&", "||"].contains(&operator) {
        for part in parts {
            note_condition(part, line, edits);
        }
    } else if COMPARISONS.contains(&operator) {
        let of_characters = parts.iter().any(|part| part.kind() == "char_literal");
        let recorder = if of_characters { "CHAR" } else { "VALUE" };
        for part in parts {
            note_value(part, recorder, line, edits);
        }
    } else if condition.kind().ends_with("_expression") || condition.kind() == "identifier" {
        note_value(condition, "VALUE", line, edits);
    }
}

fn note_value(value: Node, recorder: &str, line: u32, edits: &mut Vec<Rewrite>) {
    // Such an object would not outlive the block that the recorder puts around it.
    let mut parts = value.descendants();
    let has_temporary = parts.any(|part| part.kind() == "compound_literal_expression");
    if has_temporary || LITERALS.contains(&value.kind()) {
        return;
    }
    if let (true, [first, _]) = (is_call_of(value, &["strcmp"]), &arguments(value)[..]) {
        edits.push(rename(value, *first, "LABGRADE_STRCMP", line));
    } else {
        edits.push(insert(value.range().start, format!("LABGRADE_{recorder}(")));
        edits.push(insert(value.range().end, ")"));
    }
}

/// Makes `call` one of another name, with `line` before its first argument.
fn rename(call: Node, first_argument: Node, name: &str, line: u32) -> Rewrite {
    let newlines = "\n".repeat((first_argument.line() - call.line()) as usize);
    Rewrite {
        range: call.range().start..first_argument.range().start,
        text: format!("{name}({line}, {newlines}"),
    }
}

fn replace(node: Node, text: impl Into<String>) -> Rewrite {
    Rewrite {
        range: node.range(),
        text: text.into(),
    }
}

fn insert(at: usize, text: impl Into<String>) -> Rewrite {
    Rewrite {
        range: at..at,
        text: text.into(),
    }
}

/// An edit inside a part that another replaces is dropped.
fn apply(text: &str, mut edits: Vec<Rewrite>) -> String {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let mut edited = String::new();
    let mut done = 0;
    for edit in edits {
        if edit.range.start >= done {
            edited.extend([&text[done..edit.range.start], &edit.text]);
            done = edit.range.end;
        }
    }
    edited + &text[done..]
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    #[test]
    fn only_functions_that_can_run_alone_are_tests() {
        let text = "int n; // a count\n// Adds one,\n// and no more.\nstatic void test_add() {}\n\
                    /* void test_no(void) {} */\n\nvoid test_bare(void) {}\n\
                    void test_helper(int n) {}\nvoid *test_maker(void) { return 0; }\n\
                    #if 0\nvoid test_off(void) {}\n#else\nvoid test_on(void) {}\n#endif\n\
                    /** Listed. */ void testListed(void) {}\nint main() { RUN_TEST(testListed); }";
        let tree = SyntaxTree::parse(text).unwrap();
        let tests = tree.unit_tests();
        let names: Vec<_> = tests.iter().map(TestFunction::name).collect();
        assert_eq!(names, ["add", "bare", "on", "testListed"]);
        let described = tests.iter().filter_map(|test| tree.description(test));
        assert_eq!(
            described.collect_vec(),
            ["Adds one, and no more.", "Listed."]
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn instrumenting_moves_no_line(
            body in r#"(assert\(|strcmp\(|f\(|\)|a|1|'c'|,| == | && |!|;|\n|/\*é\*/){0,24}"#,
            is_replaced: bool,
        ) {
            let text = format!("void test_a(void) {{ {body} }}\n");
            let tree = SyntaxTree::parse(&text).unwrap();
            let edited = tree.instrumented(|_| is_replaced.then(|| "{}".to_owned()));
            prop_assert_eq!(edited.lines().count(), text.lines().count());
        }
    }
}
