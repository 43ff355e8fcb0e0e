//! A case's mark depends on that case alone, and a student's on their own work.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::common::Desk;
use crate::{RIGHT, lab};

/// It ends by itself, long after the limit.
const HANGS: &str = "for (volatile long i = 0; a < 0 && i < 9000000000; i++);";

#[test]
fn hanging_on_some_cases_costs_no_other() {
    let desk = lab("[run]\ntime = 0.1");
    for number in 1..=16 {
        desk.write(&format!("lab/cases/a{number}.in"), format!("-{number} 3\n"));
    }
    let marks = desk
        .hand_in("ann", &format!("{HANGS} {RIGHT}"))
        .grade("lab", "class", &[]);
    assert_eq!(
        marks.verdicts("ann"),
        [&["timeout"; 16][..], &["pass"; 4]].concat()
    );
}

/// By student and input.
fn case_marks(order: &[i32]) -> BTreeMap<(String, i32), String> {
    let desk: Desk = lab("[run]\ntime = 0.1");
    desk.edit("lab/rubric.toml", "points", "hints = \"off\"\npoints");
    std::fs::remove_dir_all(desk.path("lab/cases")).unwrap();
    for (name, a) in order.iter().enumerate() {
        desk.write(&format!("lab/cases/{name}.in"), format!("{a} 4\n"));
    }
    desk.hand_in("hangs", &format!("{HANGS} {RIGHT}"));
    desk.hand_in(
        "unset",
        "int gap; if (a != b) gap = abs(a - b); printf(\"Gap: %d\\n\", gap);",
    );
    desk.hand_in(
        "wordy",
        "printf(\"From %d it is a gap of %d\\n\", a, a - b); if (a > 50) abort();",
    );
    let marks = desk.grade("lab", "class", &[]);
    let mut all = BTreeMap::new();
    for student in marks.students() {
        for case in student["cases"].as_array().unwrap() {
            let input = order[case["name"].as_str().unwrap().parse::<usize>().unwrap()];
            all.insert(
                (student["id"].to_string(), input),
                format!("{} {}", case["verdict"], case["score"]),
            );
        }
    }
    all
}

#[test]
fn no_mark_moves_when_cases_are_shuffled_and_renamed() {
    let inputs = vec![-9, -5, -2, -1, 0, 4, 7, 30, 61, 99];
    let first = case_marks(&inputs);
    let config = Config {
        cases: 4,
        rng_seed: RngSeed::Fixed(2005),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    proptest!(config, |(order in Just(inputs).prop_shuffle())| {
        prop_assert_eq!(&case_marks(&order), &first);
    });
}

#[test]
fn a_provided_source_is_built_with_each_students_own_header() {
    let desk = Desk::new();
    let rubric = "name = 'gap'\nfile = ['gap.c', 'gap.h']\n[build]\nprovided = ['main.c']\n\
                  [run]\nchecks = ['leaks']\n[cases]\ndir = 'cases'\n";
    let main = "#include <stdio.h>\n#include \"gap.h\"\n\
                int main(void) { printf(\"%d\\n\", first() + second()); return 0; }\n";
    desk.write("rubric.toml", rubric)
        .write("main.c", main)
        .write("cases/1.in", "")
        .write("cases/1.out", "42\n");
    for (id, first, second) in [
        ("ann", "40", 2),
        ("bea", "40", 7),
        ("cas", "30", 2),
        ("dee", "malloc(9) ? 40 : 0", 2),
    ] {
        let header = format!(
            "#include <stdlib.h>\nint second(void);\nstatic int first(void) {{ return {first}; }}\n"
        );
        let source = format!("int second(void) {{ return {second}; }}\n");
        desk.write(&format!("class/{id}/gap.h"), header)
            .write(&format!("class/{id}/gap.c"), source);
    }
    let marks = desk.grade("rubric.toml", "class", &["--jobs", "1"]);
    let verdicts = ["ann", "bea", "cas"].map(|id| marks.verdicts(id)[0]);
    assert_eq!(verdicts, ["pass", "wrong-answer", "wrong-answer"]);
    assert_eq!(marks.findings("dee"), ["memory-leak"]);
    assert!(desk.report("dee").contains("gap.h:3"));
}
