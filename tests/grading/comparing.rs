//! `[compare]`, a set's own rules, and transcripts.

use crate::common::Desk;
use crate::values::source;

const HEAD: &str = "name = \"lab\"\nfile = \"p.c\"\npoints = 10\n";
const CASES: &str = "[cases]\ndir = \"tests\"\nhidden = false\n";
const ASKS: &str = r#"int n, x, sum = 0; printf("Count: "); scanf("%d", &n);
    for (int i = 1; i <= n; i++) { printf("Number %d: ", i); scanf("%d", &x); sum += x; }
    printf("Sum: %d\nTwice: %d\n", sum, 2 * sum);"#;

fn transcripts(more: &str) -> Desk {
    let desk = Desk::new();
    desk.write("rubric.toml", format!("{HEAD}{more}{CASES}"))
        .write("solution.c", source(ASKS))
        .write(
            "tests/a.session",
            "Count: 2\nNumber 1: 4\nNumber 2: 5\nSum: 9\nTwice: 18\n",
        )
        .write(
            "tests/b.session",
            "Count: 1\r\nNumber 1: 7\r\nSum: 7\r\nTwice: 14",
        )
        .write("class/right/p.c", source(ASKS))
        .write(
            "class/own/p.c",
            source(&ASKS.replace("Number %d: ", "No. %d?\\n")),
        )
        .write(
            "class/half/p.c",
            source(&ASKS.replace("2 * sum", "3 * sum")),
        );
    desk
}

#[test]
fn the_reference_shows_what_was_typed_in_a_transcript() {
    let desk = transcripts("reference = \"solution.c\"\n[compare]\nprompts = \"any\"\n");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        ["right", "own", "half"].map(|id| marks.score(id)),
        [10.0, 10.0, 5.0]
    );
    assert!(desk.report("half").contains("Number 2: 5\n"));

    desk.edit("tests/a.session", "Sum: 9", "Sum: 8");
    let refused = desk.run(&["verify", "rubric.toml"]).says("a.session:4");
    refused.says("the reference prints something else");
}

#[test]
fn a_transcript_that_does_not_show_what_was_typed_is_refused_with_the_fix() {
    let desk = transcripts("");
    desk.run(&["verify", "rubric.toml"])
        .says("a.session:2")
        .says("CASE.in");
    desk.write("tests/a.in", "2\n4\n5\n")
        .write("tests/b.in", "1\n7\n");
    desk.edit("tests/b.session", "14", "14\n");
    assert_eq!(desk.grade("rubric.toml", "class", &[]).score("right"), 10.0);
}

#[test]
fn each_set_is_compared_by_its_own_rules() {
    let sets = r#"[compare]
        ignore = ["line-order"]
        [[cases]]
        name = "lists"
        dir = "lists"
        points = 6
        [[cases]]
        name = "usage"
        dir = "usage"
        points = 1
        compare = { stdout = false, exit_status = true }
        [[cases]]
        name = "errors"
        dir = "errors"
        hidden = false
        compare = { stderr = true }"#;
    let body = r#"int n; if (scanf("%d", &n) != 1) { puts("my own usage"); return 2; }
        if (n < 0) fprintf(stderr, "bad size %d\n", n);
        while (n > 0) printf("%d\n", n--);"#;
    let desk = Desk::new();
    desk.write("rubric.toml", format!("{HEAD}{sets}"))
        .write("lists/a.in", "3\n")
        .write("lists/a.out", "1\n2\n3\n")
        .write("usage/b.in", "")
        .write("usage/b.status", "2\n")
        .write("errors/c.in", "-4\n")
        .write("errors/c.out", "")
        .write("errors/c.err", "bad size -4\n")
        .write("class/right/p.c", source(body))
        .write(
            "class/status/p.c",
            source(&body.replace("return 2", "return 0")),
        )
        .write("class/quiet/p.c", source(&body.replace("n < 0", "0")));
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        ["right", "status", "quiet"].map(|id| marks.score(id)),
        [10.0, 9.0, 7.0]
    );
    assert!(desk.report("quiet").contains("On standard error"));

    desk.edit("rubric.toml", ", exit_status = true", "");
    desk.run(&["verify", "rubric.toml"])
        .says("nothing is left to compare");
}

#[test]
fn a_diff_blames_only_what_cost_marks() {
    let body = r#"for (int i = 1; i <= 15; i++) printf("row %.3f\n", i == 12 ? 0 : i + 0.004);"#;
    let desk = Desk::new();
    let rules = "[compare]\ntolerance = { absolute = 0.01 }\nignore = [\"case\"]\n";
    desk.write("rubric.toml", format!("{HEAD}{CASES}{rules}"))
        .write(
            "tests/a.out",
            String::from_iter((1..=15).map(|row| format!("Row {row}.00\n"))),
        )
        .write("class/ann/p.c", source(body));
    desk.grade("rubric.toml", "class", &[]);
    let page = desk.read("out/students/ann/report.html");
    assert_eq!(page.matches("<tr class=\"differs\">").count(), 1);

    desk.write(
        "rubric.toml",
        format!("{HEAD}{CASES}[compare]\nregex = true\n"),
    )
    .write("tests/a.out", "row [1-9]\\d*\\.\\d+\n".repeat(15));
    desk.grade("rubric.toml", "class", &[]);
    let report = desk.report("ann");
    assert!(
        report.contains("<a number>") && !report.contains("\\d"),
        "{report}"
    );
}
