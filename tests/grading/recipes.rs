//! The example labs, and cases laid out as courses keep them.

use crate::common::{Desk, Marks};
use crate::{GRADE, extend_rubric};

/// Copies an example out, verifies it and grades its class, in which ann is right.
fn example(name: &str) -> (Desk, Marks) {
    let desk = Desk::new();
    desk.run(&["init", "--from"]).exits(0).says(name);
    desk.run(&["init", "lab", "--from", name]).exits(0);
    desk.run(&["verify", "lab"]).exits(0);
    let marks = desk.grade("lab", "lab/submissions", &[]);
    assert!(marks.score("ann") >= 10.0 && marks.findings("ann").is_empty());
    (desk, marks)
}

#[test]
fn example_unit() {
    let (_, marks) = example("example-unit");
    assert_eq!((marks.score("ben"), marks.score("cho")), (8.0, 6.0));
    assert_eq!(marks.findings("ben"), ["one-change-away"]);
}

#[test]
fn example_rust() {
    assert!(example("example-rust").1.score("ben") < 10.0);
}

#[test]
fn example_leaks() {
    let (desk, marks) = example("example-leaks");
    assert_eq!(marks.score("ben"), 8.0);
    assert!(desk.report("ben").contains("backwards.c:13"));
}

#[test]
fn example_rules() {
    let (_, marks) = example("example-rules");
    assert_eq!(marks.findings("ben"), ["not-recursive", "untidy"]);
}

#[test]
fn example_make() {
    let (desk, marks) = example("example-make");
    assert_eq!(marks.verdicts("ben"), ["pass", "pass", "wrong-answer"]);
    assert!(desk.report("ben").contains("Tabs, blank lines"));
}

#[test]
fn example_cpp() {
    let (_, marks) = example("example-cpp");
    assert_eq!(marks.findings("ben"), ["memory-leak"]);
}

#[test]
fn example_shell() {
    let (_, marks) = example("example-shell");
    assert_eq!(marks.verdicts("ben"), ["pass", "wrong-answer", "pass"]);
}

#[test]
fn example_parts() {
    let (_, marks) = example("example-parts");
    let scores = ["ann", "ben", "cho"].map(|id| marks.score(id));
    assert_eq!(scores, [11.0, 10.0, 7.0]);
}

#[test]
fn example_files_also_fails_a_file_too_many() {
    let (desk, marks) = example("example-files");
    assert_eq!(marks.verdicts("ben")[0], "wrong-answer");
    let more = "fclose(fopen(\"page-0.txt\", \"w\")); return 0;";
    desk.edit("lab/submissions/ann/pages.c", "return 0;", more);
    let marks = desk.grade("lab", "lab/submissions", &[]);
    assert_eq!(marks.verdicts("ann")[0], "wrong-answer");
    assert!(desk.report("ann").contains("no page-0.txt"));
}

/// Copies each file that it is given, or else its input, to its output or to the file after `-o`.
const COPY: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    FILE *out = count > 2 && *words[1] == '-' ? fopen(words[2], "w") : stdout;
    for (int at = out == stdout ? 1 : 3, c; at < count || at == 1; at++) {
        FILE *in = count > 1 ? fopen(words[at], "r") : stdin;
        if (!in) return 1;
        while ((c = getc(in)) != EOF) putc(c, out);
    }
}
"#;

fn course(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    let rubric = "name = \"copy\"\nfile = \"copy.c\"\n[compare]\nexit_status = true\n\
                  [cases]\ndir = \"tests\"\n";
    desk.write("rubric.toml", rubric)
        .write("class/ann/copy.c", COPY);
    for (name, text) in files {
        desk.write(&format!("tests/{name}"), text);
    }
    desk
}

#[test]
fn a_command_line_brings_the_files_that_it_names() {
    let desk = course(&[
        ("1.run", "./copy tests/1.in tests/1b.in\r\n"),
        ("1.in", "a\n"),
        ("1b.in", "b\n"),
        ("1.out", "a\nb\n"),
        ("1.desc", "two\nfiles\n"),
        ("2.run", "cat tests/1b.in | ./copy"),
        ("2.out", "b\n"),
        ("3.run", "./copy tests/3.out"),
        ("3.out", ""),
        ("3.rc", "1\n"),
        ("4.pre", "ln tests/1.in linked"),
        ("4.run", "./copy -o made/4.other linked tests/1.in"),
        ("4.other", "a\na\n"),
    ]);
    extend_rubric(&desk, "", "[run]\nwrites = \"made/*.other\"");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.verdicts("ann"), ["pass"; 4]);
    let first = &marks.student("ann")["cases"][0];
    assert_eq!(first["description"], "two files");
}

#[test]
fn a_command_line_that_needs_a_lost_file_is_refused() {
    let desk = course(&[("1.run", "./copy < tests/lost"), ("1.out", "")]);
    desk.run(GRADE)
        .exits(2)
        .says("1.run:1")
        .says("there is no tests/lost");
}
