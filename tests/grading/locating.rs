//! Pointing at the line that is wrong.

use serde_json::json;

use crate::common::{Desk, Marks};
use crate::{GRADE, RIGHT, extend_rubric, lab, program};

/// Reads a count and that many numbers, and prints their sum and the largest.
const SOLUTION: &str = r#"#include <stdio.h>
int main(void) {
    int count, i, value, sum = 0, largest = -1000;
    scanf("%d", &count);
    for (i = 0; i < count; i++) {
        scanf("%d", &value);
        sum += value;
        if (value > largest)
            largest = value;
    }
    printf("Sum: %d\n", sum);
    printf("Largest: %d\n", largest);
    return 0;
}
"#;

const RUBRIC: &str = r#"name = "list"
file = "list.c"
points = 10
reference = "solution.c"
[run]
time = 0.4
[[cases]]
dir = "examples"
hidden = false
[[cases]]
pattern = "{n = 1..9}\n{-99..99 * n}"
count = 6
"#;

const WRONG_START: (&str, &str) = ("largest = -1000", "largest = 0");
const WRONG_TEST: (&str, &str) = ("value > largest", "value < largest");

/// A student for each list of changes to the solution.
fn list_lab(students: &[(&str, &[(&str, &str)])]) -> Desk {
    let desk = Desk::new();
    desk.write("rubric.toml", RUBRIC)
        .write("solution.c", SOLUTION)
        .write("examples/1.in", "4\n3 9 -2 5\n");
    for (id, changes) in students {
        let path = format!("class/{id}/list.c");
        desk.write(&path, SOLUTION);
        for (from, to) in *changes {
            desk.edit(&path, from, to);
        }
    }
    desk
}

fn lines(marks: &Marks, id: &str) -> Vec<u64> {
    let faults = marks.student(id)["faults"].as_array().into_iter().flatten();
    faults
        .map(|fault| fault["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn wrong_values_hangs_crashes_and_slips_get_their_line() {
    let desk = list_lab(&[
        ("right", &[]),
        ("test", &[WRONG_TEST]),
        ("hang", &[("i++", "i += 0")]),
        ("crash", &[("&value", "value")]),
        ("semicolon", &[("> largest)", "> largest);")]),
        ("two", &[WRONG_TEST, ("sum +=", "sum -=")]),
        ("slip", &[("Largest: ", "Largest:  ")]),
        ("argument", &[(", sum);", ");")]),
    ]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert!(marks.student("right").get("faults").is_none());
    assert_eq!(
        marks.student("test")["faults"],
        json!([{"file": "list.c", "line": 8, "change": "if (value > largest)"}])
    );
    for (id, line) in [
        ("hang", 5),
        ("crash", 6),
        ("semicolon", 8),
        ("argument", 11),
        ("slip", 12),
    ] {
        assert_eq!(lines(&marks, id), [line], "{id}");
    }
    let mut both = lines(&marks, "two");
    both.sort_unstable();
    assert_eq!(both, [7, 8]);
    for (id, is_one) in [
        ("test", true),
        ("crash", true),
        ("two", false),
        ("slip", false),
    ] {
        assert_eq!(
            marks.findings(id).contains(&"one-change-away"),
            is_one,
            "{id}"
        );
    }
    let page = desk.read("out/index.html");
    assert!(page.contains("One change from right") && page.contains("a stray semicolon"));
}

#[test]
fn a_comparison_is_blamed_before_a_value_that_could_make_up_for_it() {
    let source = "#include <stdio.h>
int main(void) {
    int a, b, limit;
    scanf(\"%d %d %d\", &a, &b, &limit);
    int over = limit - 1;
    printf(\"%d\\n\", (a > over) + (b > over));
    return 0;
}
";
    let desk = list_lab(&[]);
    desk.write("solution.c", source)
        .write("examples/1.in", "3 3 5\n")
        .edit("rubric.toml", "{n = 1..9}\\n{-99..99 * n}", "{1..4 * 3}")
        .write("class/ann/list.c", source.replace("> over", ">= over"));
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(lines(&marks, "ann"), [6]);
}

#[test]
fn hints_decide_what_a_student_sees_and_never_the_mark() {
    let mut scores = Vec::new();
    for (hints, is_found, has_line, has_change) in [
        ("off", false, false, false),
        ("staff", true, false, false),
        ("line", true, true, false),
        ("change", true, true, true),
    ] {
        let desk = list_lab(&[("ann", &[WRONG_TEST])]);
        extend_rubric(&desk, &format!("hints = \"{hints}\""), "");
        let marks = desk.grade("rubric.toml", "class", &[]);
        let report = desk.report("ann");
        let page = desk.read("out/students/ann/report.html");
        assert_eq!(!lines(&marks, "ann").is_empty(), is_found, "{hints}");
        assert_eq!(
            desk.read("out/details/ann.html").contains("The change"),
            is_found
        );
        assert_eq!(report.contains("list.c:8"), has_line, "{report}");
        assert_eq!(page.contains("small change"), has_line, "{hints}");
        assert_eq!(report.contains("value > largest"), has_change, "{report}");
        scores.push((
            marks.score("ann"),
            marks.student("ann")["group"].is_string(),
        ));
    }
    assert!(scores.iter().all(|score| *score == scores[0]), "{scores:?}");
}

#[test]
fn the_smallest_input_is_within_the_pattern_and_can_be_hidden() {
    let desk = list_lab(&[("ann", &[WRONG_START])]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.student("ann")["smallest_input"], "1\n-1\n");
    assert!(desk.report("ann").contains("a fresh input"));
    desk.grade("rubric.toml", "class", &["--reveal", "first"]);
    assert!(desk.report("ann").contains("The smallest input"));
    desk.grade("rubric.toml", "class", &["--reveal", "none"]);
    assert!(!desk.report("ann").contains("The smallest input"));
    // The public case does not show this fault, so a student's own check says nothing of it.
    let check = desk
        .run(&["check", "rubric.toml", "class/ann/list.c"])
        .exits(0);
    assert!(!check.stdout.contains("list.c:3"), "{}", check.stdout);
}

#[test]
fn a_change_that_only_suits_the_cases_is_not_claimed() {
    let special = "if (count > 4) sum = sum * sum % 89 + 1000; printf(\"Sum";
    let desk = list_lab(&[("ann", &[WRONG_TEST, ("printf(\"Sum", special)])]);
    desk.write("short/a.in", "2\n1 5\n")
        .write("short/b.in", "3\n-4 8 2\n");
    let marks = desk.grade("rubric.toml", "class", &["--tests", "short"]);
    let alone = lines(&marks, "ann") == [8] && marks.findings("ann").contains(&"one-change-away");
    assert!(!alone, "{:#}", marks.student("ann"));
}

#[test]
fn a_crash_is_traced_to_the_call_that_led_to_it() {
    let first = "int first(int *list) { return *list; }\nint main(void) {\n";
    let down = "int down(int n)\n{\nreturn n * down(n + 1) + n / 3;\n}\nint main(void) {\n";
    let desk = lab(&[]);
    desk.write(
        "class/pointer/sum.c",
        format!("{first}int a[2] = {{0}};\nreturn first(a[1]); }}"),
    );
    desk.write("class/recursion/sum.c", format!("{down}return down(1); }}"));
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(lines(&marks, "pointer"), [4, 1]);
    assert_eq!(lines(&marks, "recursion"), [3]);
}

#[test]
fn only_a_floor_moves_the_mark() {
    let one = RIGHT.replace("a + b, (a + b)", "a - b, (a + b)");
    let desk = lab(&[("one", &one), ("far", "puts(\"Total: 5\");")]);
    let before = desk.grade("rubric.toml", "class", &[]);
    assert!(before.score("one") < 9.0);
    extend_rubric(&desk, "", "[findings.one-change-away]\nfloor = 9");
    let after = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(after.score("one"), 9.0);
    assert_eq!(after.score("far"), before.score("far"));
    assert_eq!(
        after.student("one")["group"],
        before.student("one")["group"]
    );

    desk.edit("rubric.toml", "one-change-away", "crashes");
    desk.run(GRADE)
        .exits(2)
        .says("`floor` is only for one-change-away");
    desk.edit("rubric.toml", "crashes", "one-change-away");
    extend_rubric(&desk, "hints = \"off\"", "");
    desk.run(GRADE).exits(2).says("hints = \"off\"");
}

#[test]
fn a_loop_that_no_small_change_ends_is_still_named() {
    let desk = list_lab(&[("ann", &[("printf(\"Sum: %d\\n\", sum);", "for (;;) {}")])]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        marks.student("ann")["faults"],
        json!([{"file": "list.c", "line": 11}])
    );
    assert!(!desk.report("ann").contains("small change"));
}

#[test]
fn a_huge_or_unparsable_source_keeps_its_mark_and_gets_no_line() {
    let wrong = RIGHT.replace("a + b, (a + b)", "a - b, (a + b)");
    let huge = format!("{} {wrong}", "a += 0;".repeat(4_000));
    let desk = lab(&[("plain", &wrong), ("huge", &huge)]);
    let hidden = program(&format!("BEGIN {wrong} END")).replace("if (", "WHEN ");
    let macros = "#define BEGIN {\n#define END }\n#define WHEN if (\n";
    desk.write("class/macros/sum.c", format!("{macros}{hidden}"));
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(lines(&marks, "plain"), [6]);
    for id in ["huge", "macros"] {
        assert_eq!(marks.score(id), marks.score("plain"), "{id}");
        assert!(lines(&marks, id).is_empty(), "{id}");
    }
}

#[test]
fn a_program_that_does_not_compile_is_told_why_and_tried_when_mended() {
    let right = program(RIGHT);
    let students = [
        (
            "quotes",
            right.replace("\"%d %d\"", "“%d %d”"),
            "curly quote",
        ),
        (
            "space",
            right.replace("int a", "int\u{a0}a"),
            "no-break space",
        ),
        ("main", right.replace("main", "mian"), "spells it mian"),
        (
            "semicolon",
            right.replace("return 1;", "return 1"),
            "semicolon is missing",
        ),
        (
            "brace",
            right.replace("}\n", ""),
            "before every { has its }",
        ),
        (
            "loop",
            right.replace("if (", "for (int i = 0; i < 1; i++) if ("),
            "inside for",
        ),
    ];
    let desk = lab(&[]);
    extend_rubric(&desk, "", "[build]\nflags = [\"-ansi\"]");
    for (id, source, _) in &students {
        desk.write(&format!("class/{id}/sum.c"), source);
    }
    desk.write(
        "class/rich/sum.c",
        "{\\rtf1\\ansi int main(void) \\{ \\}}\n",
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    for (id, _, words) in students {
        let report = desk
            .report(id)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert!(report.contains(words), "{report}");
        assert_eq!(marks.score(id), 0.0);
        assert_eq!(marks.student(id)["would_score"], 12.0, "{id}");
    }
    assert!(desk.report("rich").contains("rich text"));
    assert!(marks.student("rich").get("would_score").is_none());
}

#[test]
fn a_type_or_an_array_that_is_too_small_is_found_from_its_signs() {
    let solution = r#"#include <stdio.h>
int main(void) {
    double rate;
    long n;
    char word[40];
    scanf("%lf %ld %s", &rate, &n, word);
    printf("%.2f %ld %s\n", rate * 2, n * n, word);
    int status = 0;
    return status;
}
"#;
    let desk = Desk::new();
    let (rubric, _) = RUBRIC.split_once("[[cases]]\npattern").unwrap();
    desk.write("rubric.toml", rubric)
        .write("solution.c", solution)
        .write("examples/1.in", "1234567.89 70000 extraordinarily\n")
        .write("examples/2.in", "7654321.23 90000 uncharacteristic\n");
    for (id, changes) in [
        ("float", &[("double", "float"), ("%lf", "%f")][..]),
        ("int", &[("long", "int"), ("%ld", "%d")]),
        ("array", &[("word[40]", "word[4]")]),
    ] {
        let edit = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
        let source = changes.iter().fold(solution.to_owned(), edit);
        desk.write(&format!("class/{id}/list.c"), source);
    }
    desk.run(GRADE).exits(0);
    for (id, mended) in [
        ("float", "double rate"),
        ("int", "long n"),
        ("array", "10 * (4)"),
    ] {
        let report = desk.read(&format!("out/details/{id}.txt"));
        assert!(report.contains(mended), "{report}");
    }
    assert_eq!(lines(&desk.marks("out"), "int"), [4, 6, 7]);
}

#[test]
fn an_edit_that_hangs_in_a_provided_file_does_not_end_the_search() {
    let calls = [
        ("int main", "void take(int);\nint main"),
        ("    return 0;", "    take(7);\n    return 0;"),
    ];
    let desk = list_lab(&[("test", &[WRONG_TEST, calls[0], calls[1]])]);
    let hangs_on_8 =
        "void take(int n) { for (volatile long i = 0; n == 8 && i < 20000000000; i++) {} }";
    desk.edit(
        "rubric.toml",
        "[run]",
        "[build]\nprovided = ['take.c']\n[run]",
    )
    .edit("rubric.toml", "time = 0.4", "time = 2")
    .write("take.c", hangs_on_8);
    desk.run(GRADE).exits(0);
    assert_eq!(lines(&desk.marks("out"), "test"), [9]);
}

#[test]
fn a_change_that_reads_outside_an_array_is_not_offered() {
    let skips_one = r#"#include <stdio.h>
int main(void) {
    int n, j, a[9], most = -1000;
    scanf("%d", &n);
    for (j = 0; j < n; j++) scanf("%d", &a[j]);
    for (j = 0; j < n - 1; j++) {
        int step = a[j + 1] - a[j];
        if (a[j] + step > most) most = a[j] + step;
    }
    printf("Largest: %d\n", most);
}
"#;
    let desk = list_lab(&[]);
    desk.edit("solution.c", r#"printf("Sum: %d\n", sum);"#, "")
        .write("examples/2.in", "2\n9 3\n")
        .write("class/ann/list.c", skips_one);
    desk.run(GRADE).exits(0);
    let report = desk.read("out/details/ann.txt");
    assert!(
        report.contains("wrong") && !report.contains("j = -1"),
        "{report}"
    );
}
