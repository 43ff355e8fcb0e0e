//! Saying when a program fails and what it did, and the changes that are worked out from that.

use serde_json::{Value, json};

use crate::common::{Desk, Marks};
use crate::{RIGHT, extend_rubric, lab};

/// Prints how many digits a number has, and a price for them.
const SOLUTION: &str = r#"#include <stdio.h>
int main(void) {
    int n, count = 0;
    scanf("%d", &n);
    do {
        n /= 10;
        count++;
    } while (n > 0);
    printf("%d digits cost %d\n", count, count * 37 + 250);
    return 0;
}
"#;

const RUBRIC: &str = r#"name = "digits"
file = "digits.c"
points = 10
reference = "solution.c"
[run]
time = 0.4
[[cases]]
dir = "examples"
hidden = false
[[cases]]
pattern = "{n = 0..99999}"
count = 6
"#;

/// The loop does not run for 0.
const TESTS_FIRST: &[(&str, &str)] = &[("do {", "while (n > 0) {"), ("} while (n > 0);", "}")];

fn digits_lab(students: &[(&str, &[(&str, &str)])]) -> Desk {
    let desk = Desk::new();
    desk.write("rubric.toml", RUBRIC)
        .write("solution.c", SOLUTION)
        .write("examples/1.in", "0\n")
        .write("examples/2.in", "4711\n");
    for (id, changes) in students {
        let path = format!("class/{id}/digits.c");
        desk.write(&path, SOLUTION);
        for (from, to) in *changes {
            desk.edit(&path, from, to);
        }
    }
    desk
}

#[track_caller]
fn assert_says(desk: &Desk, id: &str, phrases: &[&str]) {
    let report = desk.report(id);
    let words = Vec::from_iter(report.split_whitespace()).join(" ");
    for phrase in phrases {
        assert!(words.contains(phrase), "no {phrase:?} in\n{report}");
    }
}

fn change<'m>(marks: &'m Marks, id: &str) -> &'m str {
    let student = marks.student(id);
    (student["faults"][0]["change"].as_str()).unwrap_or_else(|| panic!("{student:#}"))
}

#[test]
fn a_wrong_value_is_told_with_its_line_its_variables_and_its_condition() {
    let desk = digits_lab(&[("ann", TESTS_FIRST), ("bea", TESTS_FIRST), ("right", &[])]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    let ann = marks.student("ann");
    assert_eq!(
        ann["observed"],
        json!({"file": "digits.c", "line": 9, "values": {"count": "0"}})
    );
    assert_eq!(ann["fails_when"], "It fails when n is 0.");
    assert_says(
        &desk,
        "ann",
        &[
            "On input 0:",
            "the loop does not run",
            "prints 0, where 1 was expected",
        ],
    );
    assert!(desk.read("out/index.html").contains("fails when n is 0"));
    assert_eq!(marks.student("right")["observed"], Value::Null);

    let first = desk.report("ann");
    desk.run(&["regrade", "out"]).exits(0);
    assert_eq!(desk.report("ann"), first);
}

#[test]
fn a_crash_a_hang_and_unset_memory_are_told_by_their_values() {
    let desk = lab(&[
        (
            "index",
            "int list[3] = {0}; list[a + 100000000] = b; printf(\"%d\", list[0]);",
        ),
        ("null", "int *total = NULL; *total = a + b;"),
        ("hang", "int left = 3; while (left > 0) a ^= b;"),
        (
            "unset",
            "int sum; sum += a + b; printf(\"Total: %d\\nAverage: %.2f\\n\", sum, sum / 2.0);",
        ),
    ]);
    extend_rubric(&desk, "", "hidden = false\n[run]\ntime = 0.3");
    desk.grade("rubric.toml", "class", &[]);
    assert_says(&desk, "index", &["list has 3 elements"]);
    assert_says(&desk, "null", &["total is NULL"]);
    assert_says(&desk, "hang", &["left stays 3"]);
    assert_says(
        &desk,
        "unset",
        &["this reads sum, which has not been given a value"],
    );
    for id in ["index", "null", "unset"] {
        assert!(!desk.report(id).contains("still going"), "{id}");
    }
}

#[test]
fn hints_and_the_rule_for_revealing_decide_who_reads_it() {
    let desk = digits_lab(&[("ann", TESTS_FIRST)]);
    std::fs::remove_file(desk.path("examples/1.in")).unwrap();
    let told = |desk: &Desk| {
        let page = desk.read("out/students/ann/report.html");
        [
            desk.report("ann").contains("It fails when"),
            page.contains("data-walk"),
        ]
    };
    desk.grade("rubric.toml", "class", &["--reveal", "first"]);
    assert_eq!(told(&desk), [true; 2]);
    desk.grade("rubric.toml", "class", &["--reveal", "none"]);
    assert_eq!(told(&desk), [false; 2]);
    extend_rubric(&desk, "hints = \"staff\"", "");
    desk.grade("rubric.toml", "class", &["--reveal", "all"]);
    assert_eq!(told(&desk), [false; 2]);
    assert!(desk.read("out/details/ann.html").contains("data-walk"));
}

#[test]
fn a_constant_a_message_and_a_special_case_are_worked_out() {
    let counts_letters = "int n, count; char text[20];";
    let desk = digits_lab(&[
        ("offset", &[("250", "199")]),
        ("factor", &[("count * 37 + 250", "(count * 37 + 250) * 13")]),
        (
            "special",
            &[
                ("int n, count = 0;", counts_letters),
                (
                    "do {\n        n /= 10;\n        count++;\n    } while (n > 0);",
                    "count = sprintf(text, \"%.0d\", n);",
                ),
            ],
        ),
    ]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert!(change(&marks, "offset").contains("37 + 250"));
    assert!(!change(&marks, "factor").contains("13"));
    assert!(change(&marks, "special").contains("if (n == 0)"));

    let desk = digits_lab(&[]);
    let answers = |words| {
        SOLUTION.replace(
            "printf(",
            &format!("if (count > 2) printf(\"{words} by %d\\n\", count - 2); else printf("),
        )
    };
    desk.write("solution.c", answers("Too long"))
        .write("class/ann/digits.c", answers("No"));
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.student("ann")["faults"][0]["line"], 9);
}

#[test]
fn a_single_case_is_not_fitted_with_a_constant() {
    let desk = lab(&[("ann", r#"printf("Total: %d\nAverage: 1.50\n", 700);"#)]);
    desk.write("one/1.in", "100 201\n")
        .write("one/1.out", "Total: 301\nAverage: 1.50\n");
    desk.edit("rubric.toml", "\"tests\"", "\"one\"");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.student("ann")["faults"], Value::Null);
    assert_eq!(marks.student("ann")["observed"]["line"], 6);
}

#[test]
fn a_changed_line_never_quotes_a_hidden_number() {
    let body = |secret| format!("if (a == {secret}) b = 0; {RIGHT}");
    let desk = lab(&[("ann", &body(4241))]);
    desk.write("tests/3.in", "4242 8\n")
        .write("tests/3.out", "Total: 4242\nAverage: 2121.00\n");
    desk.write("tests/4.in", "4242 9\n")
        .write("tests/4.out", "Total: 4242\nAverage: 2121.00\n");
    extend_rubric(&desk, "hints = \"change\"", "");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert!(change(&marks, "ann").contains("4242"));
    assert!(desk.report("ann").contains("sum.c:6"));
    assert!(!desk.report("ann").contains("a == 4242"));
    desk.grade("rubric.toml", "class", &["--reveal", "none"]);
    assert!(!desk.read("out/students/ann/report.html").contains("4242"));
}

#[test]
fn a_constant_under_one_label_does_not_pass_the_next_value_on_to_it() {
    let desk = lab(&[("ann", r#"printf("Low: 77777 High: %d\n", a + 1);"#)]);
    for (name, a, b) in [("1", 1, 2), ("2", 40, 7), ("10", -6, 1)] {
        desk.write(&format!("tests/{name}.in"), format!("{} {b}\n", a * 3));
        desk.write(
            &format!("tests/{name}.out"),
            format!("Low: {} High: {}\n", a * 3 + 1, b * 5),
        );
    }
    assert_eq!(desk.grade("rubric.toml", "class", &[]).score("ann"), 0.0);
}

#[test]
fn no_condition_is_drawn_from_runs_that_are_right_by_luck() {
    let unset = "int most;\nif (count > most) most = count;\ncount = most;\nprintf(";
    let desk = digits_lab(&[("ann", &[TESTS_FIRST, &[("printf(", unset)]].concat())]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.findings("ann")[0], "uninitialised-memory");
    assert_eq!(marks.student("ann")["fails_when"], Value::Null);
}

#[test]
fn a_condition_that_is_a_hidden_case_is_told_only_to_the_ta() {
    let desk = digits_lab(&[(
        "ann",
        &[("    do {", "    if (n == 250) count++;\n    do {")],
    )]);
    desk.write("hidden/1.in", "250\n");
    let marks = desk.grade("rubric.toml", "class", &["--tests", "hidden"]);
    assert_eq!(
        marks.student("ann")["fails_when"],
        "It fails when n is 250."
    );
    assert!(!desk.report("ann").contains("is 250"));
    assert!(desk.read("out/details/ann.txt").contains("when n is 250"));
}

#[test]
fn each_input_that_is_tried_meets_the_program_as_new() {
    let prelude = "static int calls; static char *kept;\nint main(void) {";
    // Bytes that a trial's report has to escape, and state that it has to put back.
    let start = "kept = malloc(9); n += calls++; fputs(\"\\373\\n\\373\", stderr); do {";
    let desk = digits_lab(&[(
        "ann",
        &[
            ("<stdio.h>", "<stdio.h>\n#include <stdlib.h>"),
            ("int main(void) {", prelude),
            ("do {", start),
            ("n > 0", "n > 0 && count < 3"),
        ],
    )]);
    desk.grade("rubric.toml", "class", &[]);
    assert_says(
        &desk,
        "ann",
        &[
            "It fails when n is at least 1000.",
            "such fresh inputs that we tried, and it was right on the",
        ],
    );
    assert!(!desk.report("ann").contains("some other inputs"));
}

#[test]
fn a_program_that_goes_another_way_in_trials_is_judged_by_its_runs() {
    // Only a trial's input is a file that can grow.
    let differs = "if (fcntl(0, F_GET_SEALS) & F_SEAL_GROW && n > 999) count--; do {";
    let desk = digits_lab(&[(
        "ann",
        &[
            (
                "#include",
                "#define _GNU_SOURCE\n#include <fcntl.h>\n#include",
            ),
            ("do {", differs),
        ],
    )]);
    desk.grade("rubric.toml", "class", &[]);
    assert_says(&desk, "ann", &["It fails when n is at least 1000."]);
}

#[test]
fn a_condition_owns_up_to_a_smallest_failure_that_it_does_not_cover() {
    let desk = digits_lab(&[("ann", &[("do {", "if (n > 4320) count++; do {")])]);
    desk.grade("rubric.toml", "class", &[]);
    let told = desk
        .read("out/details/ann.txt")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let number_after = |words: &str| -> u32 {
        let rest = told.split_once(words).unwrap_or_else(|| panic!("{told}")).1;
        rest.split([' ', ',', '.']).next().unwrap().parse().unwrap()
    };
    assert!(
        number_after("to fail on input ") < number_after("when n is at least "),
        "{told}"
    );
    assert!(told.contains("and on some other inputs"), "{told}");
}
