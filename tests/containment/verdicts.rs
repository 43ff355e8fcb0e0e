//! A run's verdict names what the program did.

use std::collections::BTreeMap;

use crate::common::Marks;
use crate::lab::{Lab, PRINTS_OK, User, users, verdicts};

/// By verdict, the behaviours of `endings.c` that earn it.
type Table<'a> = &'a [(&'a str, &'a [&'a str])];

fn lab_of(user: User, processes: u32, table: Table) -> Lab {
    let lab = Lab::new(
        user,
        &format!("[run]\ntime = 0.6\nmemory = 64\nprocesses = {processes}"),
    );
    lab.student("eve", include_str!("endings.c"));
    for (name, behaviour, _) in cases(table) {
        lab.case(&name, behaviour);
    }
    lab
}

/// They are numbered, so that the time-outs come last and shorten no other case.
fn cases<'a>(table: Table<'a>) -> impl Iterator<Item = (String, &'a str, &'a str)> {
    table
        .iter()
        .enumerate()
        .flat_map(|(row, (verdict, behaviours))| {
            behaviours
                .iter()
                .map(move |behaviour| (format!("{row}-{behaviour}"), *behaviour, *verdict))
        })
}

#[track_caller]
fn assert_verdicts(marks: &Marks, table: Table) {
    let got = verdicts(marks, "eve");
    let wrong: BTreeMap<_, _> = cases(table)
        .filter(|(name, _, verdict)| got[&**name] != *verdict)
        .map(|(name, how, _)| (how, got[&*name]))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_way_of_ending_has_its_own_verdict() {
    let files = [
        "large-file",
        "large-file-unsignalled",
        "many-files",
        "sparse-files",
    ];
    let table: Table = &[
        (
            "pass",
            &[
                "pause",
                "reserve",
                "large-frame",
                "stderr",
                "devices",
                "files",
                "handler",
            ],
        ),
        (
            "memory-limit",
            &[
                "malloc",
                "malloc-untouched",
                "malloc-gigabytes",
                "malloc-doubling",
            ],
        ),
        ("memory-limit", &["static-array", "memory-then-exit"]),
        ("output-limit", &files),
        (
            "output-limit",
            &[
                "print",
                "unlinked-files",
                "mapped-files",
                "unlistable-folder",
            ],
        ),
        ("crash", &["null", "recursion", "assert", "kills-itself"]),
        ("timeout", &["spin", "sleep", "stops-itself"]),
    ];
    for user in users() {
        let lab = lab_of(user, 1, table);
        assert_verdicts(&lab.grade(&[]), table);
        let report = lab.read("out/details/eve.txt");
        for words in [
            "segmentation fault",
            "aborted",
            "ran out of time",
            "slept",
            "too much to files",
        ] {
            assert!(report.contains(words), "no {words:?} in {report}");
        }
    }
}

#[test]
fn processes_and_threads_work_within_the_limits_that_they_share() {
    let table: Table = &[
        (
            "pass",
            &[
                "pause",
                "threads",
                "signals",
                "pipe",
                "shared-pages",
                "child-answers",
            ],
        ),
        ("memory-limit", &["children-malloc"]),
        ("crash", &["fork-bomb", "thread-bomb"]),
        ("timeout", &["child-spins"]),
    ];
    for user in users() {
        let lab = lab_of(user, 4, table);
        for version in ["6", "1"] {
            assert_verdicts(
                &lab.marks_of(lab.grading(&[]).env("LABGRADE_LANDLOCK", version)),
                table,
            );
            assert!(
                lab.read("out/details/eve.txt")
                    .contains("too many processes")
            );
            assert_eq!(lab.processes(), []);
        }
    }
}

#[test]
fn a_huge_array_counts_by_its_use_unless_no_machine_could_load_it() {
    let lab = Lab::new(User::Own, "");
    let with_array = |length| {
        format!(
            "char all[{length}];\n{}",
            PRINTS_OK.replace("puts", "all[5] = fflush(stderr); puts")
        )
    };
    lab.case("one", "")
        .student("ann", &with_array("2200000000"))
        .student("eve", &with_array("1L << 44"));
    let marks = lab.grade(&[]);
    assert_eq!(
        [marks.verdicts("ann"), marks.verdicts("eve")],
        [["pass"], ["memory-limit"]]
    );
}

#[test]
fn a_large_input_may_be_read_twice_or_never() {
    let counts = r#"
        #include <stdio.h>
        int main(void) {
            long length = 0;
            while (getchar() != EOF) length++;
            rewind(stdin);
            puts(length == 3000001 && getchar() == 'x' ? "ok" : "short");
        }"#;
    let lab = Lab::new(User::Own, "");
    lab.case("one", &"x".repeat(3_000_000))
        .student("ann", counts)
        .student("bob", PRINTS_OK);
    let marks = lab.grade(&[]);
    assert_eq!(
        [marks.verdicts("ann"), marks.verdicts("bob")],
        [["pass"]; 2]
    );
}

#[test]
fn a_compilation_past_its_limits_is_a_compile_error() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "").student("ann", PRINTS_OK);
    lab.student(
        "eve",
        &format!("__asm__(\".data\\n.byte 1\\n.org 300000000\\n.text\");\n{PRINTS_OK}"),
    );
    let marks = lab.grade(&[]);
    assert_eq!(
        [marks.status("ann"), marks.status("eve")],
        ["graded", "compile-error"]
    );
    assert!(
        lab.report("eve").contains("more than the limit"),
        "{}",
        lab.report("eve")
    );
}
