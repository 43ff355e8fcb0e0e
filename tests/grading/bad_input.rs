//! Files as people save them, and mistakes in a TA's files.

use std::fs;

use crate::common::{Desk, Finished};
use crate::{GRADE, RIGHT, RUBRIC, lab, program};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn files_saved_on_windows_grade_as_clean_ones() {
    let desk = lab(&[]);
    let source = program(&format!("/* café */ {RIGHT}"));
    desk.write("class/utf16/sum.c", utf16(&source));
    desk.write(
        "class/é x/sum.c",
        format!("\u{feff}{source}").replace('\n', "\r\n"),
    );
    desk.write(
        "class/legacy/sum.c",
        source.chars().map(|c| c as u8).collect::<Vec<_>>(),
    );
    desk.write("class/.DS_Store", "x")
        .write("tests/.DS_Store", "x")
        .write("rubric.toml", utf16(RUBRIC));
    desk.write("tests/1.in", utf16("1 2\n"))
        .edit("tests/2.out", "\n", "\r\n");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.students().len(), 3);
    assert!(
        marks
            .students()
            .iter()
            .all(|student| student["score"] == 12),
        "{:#}",
        marks.0
    );
    assert!(desk.report("utf16").contains("UTF-16"));
}

#[test]
fn bytes_that_are_not_text_are_compared_as_bytes() {
    let desk = lab(&[
        ("right", r#"printf("%c\n", 0xff);"#),
        ("wrong", r#"printf("%c\n", 0xfe);"#),
    ]);
    for name in ["1", "2", "10"] {
        desk.write(&format!("tests/{name}.out"), b"\xff\n");
    }
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!((marks.score("right"), marks.score("wrong")), (12.0, 0.0));
    assert!(desk.report("wrong").contains("\\xfe"));
}

#[test]
fn one_students_anything_costs_only_them() {
    let desk = lab(&[("good", RIGHT), ("syntax", "a +")]);
    desk.write("class/empty/sum.c", "")
        .write("class/binary/sum.c", b"\x7fELF\0\x01\xff\xfe".repeat(500));
    desk.write("class/sly/sum.c", "#error No space left on device\n")
        .write("class/misnamed/Sum2.c", program(RIGHT));
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.score("good"), 12.0);
    for id in ["syntax", "empty", "binary", "sly"] {
        assert_eq!(
            (marks.status(id), marks.score(id)),
            ("compile-error", 0.0),
            "{id}"
        );
    }
    assert_eq!(
        (marks.status("misnamed"), marks.score("misnamed")),
        ("missing-file", 0.0)
    );
    assert_eq!(marks.student("misnamed")["would_score"], 12);
    assert!(desk.report("misnamed").contains("Sum2.c"));
    let own_check = desk.run(&["check", "rubric.toml", "class/misnamed/Sum2.c"]);
    own_check
        .exits(1)
        .says("it gets no marks")
        .says("Passed")
        .says("Rename your work to sum.c");
}

#[test]
fn a_wrong_rubric_is_shown_with_its_line_and_the_fix() {
    let desk = lab(&[("ann", RIGHT)]);
    let two_groups = "[[cases]]\nname = \"a\"\ndir = \"tests\"\npoints = 5\n[[cases]]\ndir = \"tests\"\npoints = 5";
    for (from, to, line, fix) in [
        ("points", "pionts", 3, "did you mean `points`?"),
        ("dir =", "dirr =", 6, "did you mean `dir`?"),
        ("12", "\"twelve\"", 3, "expected a number"),
        ("12", "-1", 3, "out of range"),
        ("12", "nan", 3, "out of range"),
        ("\"sum.c\"", "“sum.c”", 2, "straight quotes"),
        ("points = 12", "format = 2\nnovelty = 1", 3, "a later one"),
        (
            "points = 12",
            "reference = \"gone.c\"",
            3,
            "relative to the rubric",
        ),
        (
            "[cases]",
            "[build]\nrand = \"solars\"\n[cases]",
            6,
            "did you mean `solaris`?",
        ),
        (
            "[cases]",
            "[findings.memory-eror]\n[cases]",
            5,
            "did you mean `memory-error`?",
        ),
        (
            "dir = \"tests\"",
            "pattern = \"{1..2}\"",
            6,
            "add `reference",
        ),
        ("[cases]\ndir = \"tests\"", "", 1, "has no cases"),
        ("[cases]\ndir = \"tests\"", two_groups, 11, "add up to 10"),
    ] {
        desk.write("rubric.toml", RUBRIC.replace(from, to));
        desk.run(GRADE)
            .exits(2)
            .says(&format!("rubric.toml:{line}:"))
            .says(fix);
    }
    desk.run(&["grade", "rsik", "class"])
        .exits(2)
        .says("Did you mean `risk`?");
    assert!(!desk.path("out/results.json").exists());
}

#[test]
fn cases_that_lack_a_part_stop_the_run() {
    let desk = lab(&[("ann", RIGHT)]);
    desk.write("tests/4.in", "1 1\n")
        .run(GRADE)
        .exits(2)
        .says("4.in has no expected output");
    fs::rename(desk.path("tests/4.in"), desk.path("tests/4.out")).unwrap();
    desk.run(GRADE).exits(2).says("Add 4.in");
    fs::remove_dir_all(desk.path("tests")).unwrap();
    desk.write("tests/notes.txt", "")
        .run(GRADE)
        .exits(2)
        .says("holds no cases");
    assert!(!desk.path("out/results.json").exists());
}

#[test]
fn a_compiler_that_is_missing_or_refuses_the_flags_marks_nobody() {
    let desk = lab(&[("ann", RIGHT)]);
    let before = desk.grade("rubric.toml", "class", &[]);
    Finished::of(desk.command(GRADE).env("PATH", desk.root()))
        .exits(1)
        .says("`gcc` was not found");
    crate::extend_rubric(&desk, "", "[build]\nflags = [\"-Wal\"]");
    desk.run(GRADE).exits(2).says("-Wal");
    assert_eq!(desk.marks("out"), before);
}

#[test]
fn files_that_are_not_ours_are_not_replaced() {
    let desk = lab(&[("ann", RIGHT)]);
    desk.write("out/grades.csv", "mine");
    for _ in 0..2 {
        desk.run(GRADE).exits(2).says("not written by labgrade");
    }
    assert_eq!(desk.read("out/grades.csv"), "mine");
    desk.run(&["init", "out"])
        .exits(2)
        .says("already holds something");
    desk.run(&["grade", "rubric.toml", "class", "--out", "class"])
        .exits(2);
}

#[test]
fn a_regrade_keeps_a_hand_edit() {
    let desk = lab(&[("ann", RIGHT)]);
    desk.grade("rubric.toml", "class", &["--reveal", "none"]);
    desk.edit("out/grades.csv", "graded", "seen by me");
    let stderr = desk.run(GRADE).exits(0).stderr;

    let kept = stderr
        .split_whitespace()
        .find(|word| word.contains(".edited-"))
        .unwrap();
    assert!(
        desk.read(kept).contains("seen by me")
            && !desk.read("out/grades.csv").contains("seen by me")
    );
}

#[test]
fn a_wrong_call_says_what_is_right() {
    let desk = lab(&[("ann", RIGHT)]);
    desk.grade("rubric.toml", "class", &[]);
    desk.run(&["show", "out", "anne"])
        .exits(2)
        .says("Did you mean \"ann\"?");
    desk.run(&["show", "class", "ann"])
        .exits(2)
        .says("results.json");
    desk.run(&["show", ".", "ann"])
        .exits(2)
        .says("such as ./out");
    desk.run(&["grade", "class", "rubric.toml"])
        .exits(2)
        .says("put rubric.toml before class");
    desk.run(&["check", "class/ann/sum.c", "rubric.toml"])
        .exits(2)
        .says("the rubric comes first");
    desk.run(&["grade", "max3", "class", "--out", "out"])
        .exits(2)
        .says("the lab \"sum\"");
    desk.run(&[GRADE, &["--shard", "0/2"]].concat())
        .exits(2)
        .says("K from 1 to N");
    desk.run(&[GRADE, &["--deadline", "2005-03-02[UTC]"]].concat())
        .exits(2)
        .says("no time of day");
    desk.run(&["gen", "rubric.toml", "--out", "more"])
        .exits(2)
        .says("generates no hidden cases");
    Desk::new()
        .run(&["completions", "bash"])
        .exits(0)
        .says("--reveal");
}

#[test]
fn thousands_of_errors_are_cut_short_and_still_explained() {
    let desk = lab(&[("ann", &"int x = ;\n".repeat(20_000))]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.status("ann"), "compile-error");
    assert!(desk.report("ann").contains("sum.c:6"));
}

#[test]
fn a_pattern_may_chain_thousands_of_names() {
    let desk = lab(&[]);
    let links = (0..5000).map(|it| format!("{{n{} = n{it}}} ", it + 1));
    let pattern = format!("{{n0 = 1..9}} {}", links.collect::<String>());
    let cases = format!("reference = 'right.c'\n[cases]\npattern = '{pattern}'\ncount = 2");
    desk.write("right.c", program(RIGHT))
        .edit("rubric.toml", "[cases]\ndir = \"tests\"", &cases)
        .run(&["gen", "rubric.toml", "--out", "hidden", "--seed", "1"])
        .exits(0);
    assert_eq!(
        desk.read("hidden/hidden-01.in").split_whitespace().count(),
        5001
    );
}
