//! Marks and findings in a lab that labgrade knows nothing about.

use crate::{RIGHT, extend_rubric, lab, program};

const OVERFLOWS: &str = "int pair[2] = {a, b}, after = pair[a == 40 ? 2 : 0]; (void)after;";
const UNSET: &str = r#"int t; t += a + b; printf("Total: %d\nAverage: %.2f\n", t, t / 2.0);"#;

#[test]
fn each_lost_mark_has_its_finding() {
    let slip = |from, to| RIGHT.replace(from, to);
    let students = [
        ("right", RIGHT.to_owned(), 12.0, ""),
        ("newline", slip("f\\n", "f"), 10.8, "missing-last-newline"),
        ("spaces", slip("d\\n", "d \\n"), 10.8, "trailing-spaces"),
        ("case", slip("Total", "total"), 10.8, "letter-case"),
        ("spelling", slip("Average", "Avrage"), 10.8, "misspelt-word"),
        (
            "prompt",
            format!("printf(\"Enter 2 numbers: \"); {RIGHT}"),
            10.8,
            "extra-text",
        ),
        ("decimals", slip("%.2f", "%f"), 10.8, "decimals"),
        ("division", slip("/ 2.0", "/ 2 * 1.0"), 6.0, "rounding"),
        ("silent", String::new(), 0.0, "no-output"),
        (
            "constant",
            format!("a = 1, b = 2; {RIGHT}"),
            4.0,
            "ignores-input",
        ),
        (
            "unset",
            UNSET.replace("+=", "*="),
            0.0,
            "uninitialised-memory",
        ),
        (
            "crash",
            r#"printf("Total: %d", a + b); a /= b - b * (a != 0); return a;"#.to_owned(),
            4.5,
            "undefined-behaviour",
        ),
    ];
    let desk = lab(&students
        .each_ref()
        .map(|(id, body, ..)| (*id, body.as_str())));
    let marks = desk.grade("rubric.toml", "class", &[]);
    for (id, _, score, finding) in students {
        assert_eq!(marks.score(id), score, "{id}");
        assert_eq!(
            marks.findings(id).first().copied().unwrap_or_default(),
            finding,
            "{id}"
        );
        assert_eq!(
            marks.student(id)["group"].as_str().unwrap_or_default(),
            finding,
            "{id}"
        );
    }
    let names: Vec<_> = marks.student("right")["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["name"])
        .collect();
    assert_eq!(names, ["1", "2", "10"]);
    assert_eq!(marks.verdicts("newline"), ["wrong-format"; 3]);
    assert_eq!(marks.verdicts("crash"), ["crash"; 3]);
    let report = desk.report("crash");
    assert!(
        report.contains("divides by zero") && report.contains("sum.c:6"),
        "{report}"
    );
}

#[test]
fn a_hang_that_is_owed_to_an_unset_variable_is_told_so() {
    let desk = lab(&[(
        "hangs",
        "int step; for (volatile long i = 0; step && i < 9000000000; i++);",
    )]);
    extend_rubric(&desk, "", "[run]\ntime = 0.25");
    assert_eq!(
        desk.grade("rubric.toml", "class", &[]).findings("hangs"),
        ["uninitialised-memory", "no-output"]
    );
}

#[test]
fn an_answer_larger_than_the_output_limit_passes() {
    let desk = lab(&[("long", r#"for (int i = 0; i < 2000000; i++) puts("7");"#)]);
    for name in ["1", "2", "10"] {
        desk.write(&format!("tests/{name}.out"), "7\n".repeat(2_000_000));
    }
    assert_eq!(desk.grade("rubric.toml", "class", &[]).score("long"), 12.0);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn zeroing_variables_never_costs_a_correct_program() {
    let body = format!(
        "for (int i = 0; i < 300000; i++) {{ volatile int spare[500000]; spare[i] = a; a = \
         spare[i]; }} {RIGHT}"
    );
    let desk = lab(&[
        ("roomy", &body),
        (
            "clears",
            &format!("void *memset(void *, int, size_t); int c; memset(&c, 0, 4); {RIGHT}"),
        ),
    ]);
    extend_rubric(
        &desk,
        "",
        "[build]\nforbid = [\"memset\"]\n[run]\ntime = 0.3",
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        (marks.score("roomy"), marks.findings("clears")),
        (12.0, vec!["forbidden-function"])
    );
}

#[test]
fn unexplained_failures_are_grouped_by_their_values() {
    let tripled = RIGHT.replace("a + b,", "3 * (a + b),");
    let desk = lab(&[
        ("a", &tripled),
        ("b", &tripled.replace("Total", "TOTAL")),
        ("c", &tripled.replace('3', "5")),
    ]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    let group = |id| marks.student(id)["group"].as_str().unwrap();
    assert!(group("a").starts_with("output-"));
    assert_eq!(group("a"), group("b"));
    assert_ne!(group("a"), group("c"));
}

#[test]
fn a_program_that_only_werror_rejects_is_told_so() {
    let desk = lab(&[
        ("unused", &format!("int spare; {RIGHT}")),
        ("broken", "int spare; nonsense;"),
    ]);
    extend_rubric(&desk, "", "[build]\nflags = \"-Wall -Werror\"");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        (marks.status("unused"), marks.score("unused")),
        ("compile-error", 0.0)
    );
    assert_eq!(marks.findings("unused"), ["rejected-by-werror"]);
    assert_eq!(marks.student("unused")["would_score"], 12);
    assert!(marks.findings("broken").is_empty());
}

#[test]
fn a_price_turns_its_check_on() {
    let desk = lab(&[
        ("overflows", &format!("{OVERFLOWS} {RIGHT}")),
        ("unset", UNSET),
        ("right", RIGHT),
    ]);
    let scores = || {
        let marks = desk.grade("rubric.toml", "class", &[]);
        ["overflows", "unset", "right"].map(|id| marks.score(id))
    };
    assert_eq!(scores(), [12.0, 9.0, 12.0]);
    extend_rubric(
        &desk,
        "",
        "[findings]\nmemory-error.deduct = 2\nuninitialised-memory.deduct = 3",
    );
    assert_eq!(scores(), [10.0, 6.0, 12.0]);
}

#[test]
fn check_tells_a_student_of_faults_that_pass() {
    let desk = lab(&[]);
    let check = |body: &str| {
        desk.write("sum.c", program(body))
            .run(&["check", "rubric.toml", "sum.c"])
    };
    check(RIGHT).exits(0).says("12 of 12");
    check(UNSET).exits(1).says("uninitialised-memory");
    if cfg!(target_arch = "x86_64") {
        check(&format!(
            "int most; if (b > most) most = b; b = most; {RIGHT}"
        ))
        .exits(1)
        .says("uninitialised-memory");
    }
    check(&format!("{OVERFLOWS} {RIGHT}"))
        .exits(1)
        .says("outside its array")
        .says("sum.c:6");
    check(&RIGHT.replace("Total", "Totel"))
        .exits(1)
        .says("Check the spelling of \"Total\"");
}

#[test]
fn a_rubric_can_make_every_case_all_or_nothing() {
    let desk = lab(&[
        ("half", &RIGHT.replace("a + b,", "0,")),
        ("slip", &RIGHT.replace("Total", "total")),
    ]);
    extend_rubric(
        &desk,
        "",
        "[marks]\npartial_credit = false\nformat_cost = 1",
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!((marks.score("half"), marks.score("slip")), (0.0, 0.0));
}

#[test]
fn a_slow_program_keeps_the_cases_that_it_finishes_within_the_limit() {
    // The cases come in the order 1, 2, 10, 11. The last takes twice the time that is left for it
    // after two time-outs.
    let naps = "if (a > 0) sleep(20); if (a == -7) usleep(200000);";
    let desk = lab(&[]);
    let source = program(&format!("{naps} {RIGHT}"));
    desk.write("class/ann/sum.c", format!("#include <unistd.h>\n{source}"));
    desk.write("tests/11.in", "-7 7\n");
    desk.write("tests/11.out", "Total: 0\nAverage: 0.00\n");
    extend_rubric(&desk, "", "[run]\ntime = 0.5");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        marks.verdicts("ann"),
        ["timeout", "timeout", "pass", "pass"]
    );
}
