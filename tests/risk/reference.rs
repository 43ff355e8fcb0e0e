//! `expect`, and the reference's generators against those that programs are linked with.

use std::fs;

use crate::common::{Desk, repo};
use crate::programs::Author;
use crate::{add_case, lab_under};

#[test]
fn expect_reproduces_the_sample_however_the_input_was_saved() {
    let sample =
        |name: &str| fs::read_to_string(repo(&format!("rubrics/risk/sample/{name}"))).unwrap();
    let clean = sample("risk1.txt");
    let untidy = format!(
        "\u{feff}\r\n{}",
        clean
            .trim_end()
            .replace(' ', " \t")
            .replace('\n', " \r\n\r\n")
    );
    let desk = Desk::new();
    for input in [clean, untidy] {
        let printed = desk
            .write("in.txt", input)
            .run(&["expect", "risk", "in.txt"])
            .exits(0)
            .stdout;
        assert_eq!(printed, sample("expected.txt"));
    }
}

#[test]
fn expect_refuses_what_the_lab_does_not_promise() {
    let desk = Desk::new();
    for (input, place, words) in [
        ("1 5\n40000 5\n", "in.txt:2", "0 to 32767"),
        ("1 0\n", "in.txt:1", "1 to 1000000"),
        ("1 5\n\nseed\n", "in.txt:3", "two numbers"),
        ("", "in.txt", "empty"),
        (&"7 1000000\n".repeat(5_000), "in.txt:201", "limit"),
    ] {
        desk.write("in.txt", input)
            .run(&["expect", "risk", "in.txt"])
            .exits(2)
            .says(place)
            .says(words);
    }
}

#[test]
fn each_generator_is_the_same_in_the_reference_and_in_a_program() {
    for (rand, attacks) in [
        ("solaris", 351),
        ("glibc", 386),
        ("msvc", 363),
        ("bsd", 375),
    ] {
        let desk = Desk::new();
        let rubric = lab_under(&desk, rand);
        let sample = desk
            .run(&["expect", rubric, "lab/sample/risk1.txt"])
            .exits(0)
            .stdout;
        assert!(
            sample
                .lines()
                .nth(1)
                .unwrap()
                .starts_with(&format!("Successful attacks: {attacks},")),
            "{rand}"
        );
        desk.write("lab/sample/expected.txt", sample);
        add_case(&desk, rubric, "edges", "0 1000\n32767 1000\n");
        add_case(&desk, rubric, "seed-one", "1 1000\n");
        desk.write("class/right/risk.c", Author::new(0).write(&[], &[]));
        desk.write(
            "class/unseeded/risk.c",
            Author::new(0).write(&["never-seeded"], &[]),
        );
        let scaled = [("rand() % 6", "(int)(rand() / (RAND_MAX + 1.0) * 6)")];
        desk.write("class/scaled/risk.c", Author::new(0).write(&[], &scaled));

        let marks = desk.grade(rubric, "class", &["--tests", "hidden"]);
        assert_eq!(marks.score("right"), 100.0, "{rand}");
        assert_eq!(
            marks.verdicts("unseeded"),
            ["wrong-answer", "wrong-answer", "pass"],
            "{rand}"
        );
        assert_eq!(marks.findings("unseeded"), ["never-seeded"], "{rand}");
        assert_eq!(
            marks.findings("scaled"),
            ["different-dice-stream"],
            "{rand}"
        );
    }
}
