//! Unit tests and drivers as cases.

use crate::common::{Desk, repo};

const RUBRIC: &str = "name = \"text\"\nfile = \"text.c\"\npoints = 12\n";
const PUBLIC: &str = "[[cases]]\nunit = \"test_text.c\"\nhidden = false\n";
const TESTS: &str = r#"#include <assert.h>
#include <string.h>
int twice(int n);
const char *greeting(void);
char first(const char *text);
int helper(void) { return 1; }
#define CHECK(claim) assert(claim)

// Doubles a number.
void test_twice(void) {
    assert(helper() == 1 &&
           twice(21) == 42);
}
static void test_greeting(void) { assert(strcmp(greeting(), "hello") == 0); }
void test_first(void) { assert(first("abc") == 'a'); }
void test_macro(void) { CHECK(twice(1) == 2); }
int main(void) { test_twice(); return 0; }
"#;
const TWICE: &str = "int twice(int n) { return 2 * n; }\n";
const GREETING: &str = "const char *greeting(void) { return \"hello\"; }\n";
const FIRST: &str = "char first(const char *text) { return *text; }\n";

fn lab(tables: &str, students: &[(&str, &[&str])]) -> Desk {
    let desk = Desk::new();
    desk.write("rubric.toml", format!("{RUBRIC}{tables}"))
        .write("test_text.c", TESTS);
    for (id, parts) in students {
        desk.write(&format!("class/{id}/text.c"), parts.concat());
    }
    desk
}

#[test]
fn each_test_stands_or_falls_alone() {
    let own = "int helper(void) { return 7; }\nint main(void) { return helper(); }\n";
    let crashes = "char first(const char *text) { text = 0;\nreturn *text; }\n";
    let exits = "#include <stdlib.h>\nchar first(const char *text) { exit(0); }\n";
    let desk = lab(
        PUBLIC,
        &[
            ("right", &[TWICE, GREETING, FIRST, own]),
            ("lacks", &[TWICE, FIRST]),
            ("crashes", &[TWICE, GREETING, crashes]),
            ("exits", &[TWICE, GREETING, exits]),
            ("empty", &["int main(void) { return 0; }\n"]),
        ],
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    let scores = ["right", "lacks", "crashes", "exits", "empty"].map(|id| marks.score(id));
    assert_eq!(scores, [12.0, 9.0, 9.0, 9.0, 0.0]);
    assert_eq!(marks.student("right")["cases"][0]["name"], "twice");
    assert_eq!(marks.verdicts("crashes"), ["pass", "pass", "crash", "pass"]);
    assert_eq!(
        marks.findings("crashes"),
        ["memory-error", "one-change-away"]
    );
    assert!(desk.report("crashes").contains("text.c:4"));
    assert!(desk.report("lacks").contains("needs greeting"));
    assert!(desk.report("exits").contains("ended the program before"));
}

const WRONG: &[&str] = &[
    "int twice(int n) { return n + 2; }\n",
    "const char *greeting(void) { return \"hullo\"; }\n",
    "char first(const char *text) { return text[1]; }\n",
];

#[test]
fn a_failed_assertion_is_shown_with_its_values() {
    let desk = lab(PUBLIC, &[("wrong", WRONG)]);
    assert_eq!(desk.grade("rubric.toml", "class", &[]).score("wrong"), 0.0);
    let report = desk.report("wrong");
    for words in [
        "Doubles a number.",
        "test_text.c:11: assert(helper() == 1 && twice(21) == 42);",
        "twice(21) is 23",
        "greeting() is \"hullo\"",
        "first(\"abc\") is 'b'",
        "CHECK(twice(1) == 2)",
    ] {
        assert!(report.contains(words), "no {words} in\n{report}");
    }
}

#[test]
fn nothing_of_a_hidden_test_reaches_the_student() {
    let desk = lab("[cases]\nunit = \"test_text.c\"\n", &[("wrong", WRONG)]);
    desk.grade("rubric.toml", "class", &["--reveal", "none"]);
    let seen = desk.report("wrong") + &desk.read("out/students/wrong/report.html");
    for words in ["Doubles", "twice(21)", "abc"] {
        assert!(!seen.contains(words), "{words} in\n{seen}");
    }
}

#[test]
fn a_test_that_does_not_fit_the_students_source_fails_alone() {
    let has = "static struct { int count; unsigned on : 1; } state = {2, 1};\nint main() {}\n";
    let desk = lab(PUBLIC, &[("has", &[has])]);
    desk.write(
        "test_text.c",
        "#include <assert.h>\n#include \"text.c\"\n\
         void test_count(void) { assert(state.count == 2 && state.on); }\n\
         void test_size(void) {\nassert(state.size == 0);\n}\n",
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.verdicts("has"), ["pass", "wrong-answer"]);
    assert!(desk.report("has").contains("test_text.c:5:"));
}

#[test]
fn tests_that_are_broken_cost_no_student_a_mark() {
    let desk = lab(PUBLIC, &[("right", &[TWICE, GREETING, FIRST])]);
    desk.edit("test_text.c", "twice(21) == 42", "twice(21) == undeclared");
    let graded = desk.run(crate::GRADE).says("test_text.c:12");
    assert_ne!(graded.status, Some(0));

    desk.edit("test_text.c", "undeclared", "43").write(
        "rubric.toml",
        format!("{RUBRIC}reference = \"class/right/text.c\"\n{PUBLIC}"),
    );
    desk.run(crate::GRADE).exits(2).says("twice(21) is 42");

    desk.write(
        "test_text.c",
        "int failures;\nvoid test_a(void) { failures++; }\n",
    );
    desk.run(crate::GRADE).exits(2).says("make a test fail");
}

/// A stand-in with the names and the words of Unity, which is not part of this repository.
const UNITY_H: &str = r#"#define UNITY_FRAMEWORK_H
extern struct UNITY_STORAGE_T { unsigned TestFailures, TestIgnores; } Unity;
void setUp(void), tearDown(void), UnityBegin(const char *file), UnityIgnore(void);
void UnityDefaultTestRun(void (*test)(void), const char *name, int line);
void UnityAssertEqualNumber(int expected, int actual, int line);
#define TEST_ASSERT_EQUAL(expected, actual) UnityAssertEqualNumber(expected, actual, __LINE__)
#define TEST_IGNORE() UnityIgnore()
"#;
const UNITY_C: &str = r#"#include <setjmp.h>
#include <stdio.h>
#include "unity.h"
struct UNITY_STORAGE_T Unity;
static jmp_buf out;
void UnityBegin(const char *file) {}
void UnityIgnore(void) { Unity.TestIgnores++; longjmp(out, 1); }
void UnityDefaultTestRun(void (*test)(void), const char *name, int line) {
    if (!setjmp(out)) { setUp(); test(); }
    tearDown();
}
void UnityAssertEqualNumber(int expected, int actual, int line) {
    if (expected == actual) return;
    printf("t.c:%d:test_x:\033[41mFAIL\033[00m: Expected %d Was %d\n", line, expected, actual);
    Unity.TestFailures++;
    longjmp(out, 1);
}
"#;

#[test]
fn unity_tests_run_with_their_fixture_even_where_they_ship_ignored() {
    let desk = lab(PUBLIC, &[("right", &[TWICE]), ("wrong", WRONG)]);
    desk.write("unity/unity.h", UNITY_H)
        .write("unity/unity.c", UNITY_C)
        .write(
            "test_text.c",
            "#include \"unity/unity.h\"\nint twice(int), n;\nvoid setUp(void) { n = 5; }\n\
             static void test_x(void) {\nTEST_IGNORE();\nTEST_ASSERT_EQUAL(10, twice(n));\n}\n",
        );
    desk.run(crate::GRADE).exits(2).says("need Unity");
    crate::extend_rubric(&desk, "", "[build]\nprovided = \"unity\"");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!((marks.score("right"), marks.score("wrong")), (12.0, 0.0));
    let report = desk.report("wrong");
    assert!(
        report.contains("TEST_ASSERT_EQUAL(10, twice(n));"),
        "{report}"
    );
    assert!(report.contains("Expected 10 Was 7"), "{report}");
}

#[test]
fn a_lab_may_mix_the_programs_own_cases_with_a_drivers() {
    let main = "#include <stdio.h>\nstatic int base = 4;\nint main(void) { puts(\"ready\"); }\n";
    let desk = lab(
        "[[cases]]\nname = \"whole\"\ndir = \"whole\"\n\
         [[cases]]\nname = \"driven\"\ndir = \"driven\"\ndriver = \"driver.c\"\n",
        &[
            ("right", &[main, TWICE]),
            ("no-main", &["int base = 4;\n", TWICE]),
        ],
    );
    desk.write("whole/ready.out", "ready\n")
        .write("driven/base.out", "8\n")
        .write(
            "driver.c",
            "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", twice(base)); }\n",
        );
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.score("right"), 12.0);
    assert_eq!(marks.verdicts("no-main"), ["wrong-answer", "pass"]);
}

#[test]
fn a_student_checks_against_the_public_tests_alone() {
    let desk = Desk::new();
    desk.run(&["init", "lab", "--from", "example-unit"])
        .exits(0);
    std::fs::remove_file(desk.path("lab/tests/hidden.c")).unwrap();
    std::fs::remove_dir_all(desk.path("lab/solution")).unwrap();
    let source = repo("rubrics/example-unit/submissions/cho/stack.c");
    desk.run(&["check", "lab", &source]).says("needs largest");
}
