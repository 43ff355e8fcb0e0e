//! What a TA decides, and where each decision has its place in a mark.

use std::fs;

use serde_json::json;

use crate::common::Desk;
use crate::{GRADE, RIGHT, extend_rubric, lab, program};

const STYLE: &str = "[[manual]]\nname = 'style'\npoints = 6\n";

fn overrides(desk: &Desk, path: &str, entries: &[&str]) {
    let entries = entries.iter();
    let entries = entries.map(|keys| format!("[[override]]\nreason = 'Agreed.'\n{keys}\n"));
    desk.write(path, entries.collect::<String>());
}

#[test]
fn a_floor_raises_what_the_program_earned_and_leaves_hand_marks_and_caps_their_say() {
    let near = RIGHT.replace("a + b", "a - b");
    let near = near.replacen("a - b", "a + b", 1);
    let desk = lab(&[("ann", &near), ("ben", &near)]);
    let floor = "[findings.one-change-away]\nfloor = 5\n";
    extend_rubric(&desk, "", &format!("{STYLE}{floor}"));
    desk.write("hand.csv", "id,style\nann,0\nben,4\n");
    let marks = desk.grade("rubric.toml", "class", &["--marks", "hand.csv"]);
    assert_eq!([marks.score("ann"), marks.score("ben")], [5.0, 9.0]);

    desk.edit("rubric.toml", "floor = 5", "floor = 5\ncap = 7");
    assert_eq!(desk.grade("rubric.toml", "class", &[]).score("ben"), 7.0);
    desk.edit("rubric.toml", "floor = 5", "floor = 7");
    desk.run(GRADE).exits(2).says("floor = 7");
}

#[test]
fn every_file_of_overrides_counts_and_two_that_disagree_give_no_mark() {
    let desk = lab(&[("ann", RIGHT), ("ben", RIGHT)]);
    overrides(&desk, "old.toml", &["student = 'ann'\nscore = 3"]);
    desk.grade("rubric.toml", "class", &["--overrides", "old.toml"]);
    let own = ["student = 'ann'\nscore = 8", "student = 'ben'\nadjust = -1"];
    overrides(&desk, "out/overrides.toml", &own);
    desk.run(GRADE)
        .exits(1)
        .says("old.toml:1")
        .says("overrides.toml:1");
    assert_eq!(desk.marks("out").status("ann"), "not-graded");
    assert_eq!(desk.marks("out").score("ben"), 11.0);
    fs::remove_file(desk.path("out/overrides.toml")).unwrap();
    assert_eq!(desk.grade("rubric.toml", "class", &[]).score("ann"), 3.0);
    let forgotten = desk.grade("rubric.toml", "class", &["--forget", "old.toml"]);
    assert_eq!(forgotten.score("ann"), 12.0);
}

#[test]
fn a_resubmission_under_an_override_is_a_notice_even_if_the_results_file_is_lost() {
    let desk = lab(&[("ann", "puts(\"no\");")]);
    overrides(&desk, "mine.toml", &["student = 'ann'\nscore = 3"]);
    desk.grade("rubric.toml", "class", &["--overrides", "mine.toml"]);
    desk.write("class/ann/sum.c", program(RIGHT));
    fs::remove_file(desk.path("out/results.json")).unwrap();
    let marks = desk.grade("rubric.toml", "class", &[]);
    let notice = &marks.student("ann")["notices"][0];
    assert_eq!(
        (&notice["kind"], &notice["settled"]),
        (&json!("resubmitted"), &json!(false))
    );

    desk.edit("out/results.json", "\"score\": 3", "\"score\": 11");
    let export = ["export", "out", "--to", "blackboard", "--out", "book.csv"];
    desk.run(&export).exits(0).says("resubmitted");
    assert!(!desk.read("book.csv").contains("ann"));
    desk.run(&["settle", "out", "resubmitted"]).exits(0);
    desk.run(&export).exits(0);
    assert!(desk.read("book.csv").contains(r#""ann","3""#));
}

#[test]
fn a_folder_that_has_moved_reads_the_files_beside_it_and_not_those_it_left() {
    let desk = lab(&[("ann", RIGHT)]);
    overrides(&desk, "mine.toml", &["student = 'ann'\nscore = 3"]);
    desk.grade("rubric.toml", "class", &["--overrides", "mine.toml"]);
    fs::create_dir(desk.path("moved")).unwrap();
    for name in ["out", "tests", "class", "rubric.toml"] {
        fs::rename(desk.path(name), desk.path(&format!("moved/{name}"))).unwrap();
    }
    desk.edit("mine.toml", "score = 3", "score = 1")
        .write("class/eve/sum.c", program(RIGHT));
    desk.run(&["regrade", "moved/out"]).exits(0);
    let marks = desk.marks("moved/out");
    assert_eq!((marks.students().len(), marks.score("ann")), (1, 3.0));
}

#[test]
fn a_file_that_is_gone_is_named_and_counts_once_when_it_is_given_again() {
    let desk = lab(&[("ann", RIGHT)]);
    overrides(&desk, "mine.toml", &["student = 'ann'\nadjust = -2"]);
    desk.grade("rubric.toml", "class", &["--overrides", "mine.toml"]);
    fs::remove_file(desk.path("mine.toml")).unwrap();
    desk.run(GRADE).exits(0).says("mine.toml is not there");
    overrides(&desk, "new/mine.toml", &["student = 'ann'\nadjust = -1"]);
    let marks = desk.grade("rubric.toml", "class", &["--overrides", "new/mine.toml"]);
    assert_eq!(marks.score("ann"), 11.0);
}

#[test]
fn a_second_merge_takes_the_new_shards_tests_and_a_shard_is_not_exported() {
    let desk = lab(&[("ann", RIGHT), ("ben", "puts(\"no\");")]);
    desk.edit(
        "rubric.toml",
        "dir = \"tests\"",
        "pattern = '{1..999} {1..999}'\ncount = 5",
    );
    extend_rubric(&desk, "reference = 'class/ann/sum.c'\nhints = 'off'", "");
    for (round, newcomer) in [("a", "cho"), ("b", "dev")] {
        desk.write(&format!("class/{newcomer}/sum.c"), program(RIGHT));
        let shards = [1, 2].map(|part| format!("{round}{part}"));
        for (part, out) in ["1/2", "2/2"].iter().zip(&shards) {
            desk.run(&[
                "grade",
                "rubric.toml",
                "class",
                "--shard",
                part,
                "--out",
                out,
            ])
            .exits(0);
        }
        desk.run(&["merge", &shards[0], &shards[1], "--out", "out"])
            .exits(0);
    }
    assert_eq!(
        desk.read("out/tests/generated.json"),
        desk.read("b1/tests/generated.json")
    );
    desk.run(&["export", "b1", "--to", "blackboard", "--out", "book.csv"])
        .exits(2)
        .says("only shard 1/2");
}

#[test]
fn check_gives_no_floor_on_a_part_of_the_cases() {
    let desk = lab(&[("ann", &RIGHT.replacen("a + b", "a - b", 1))]);
    let more = "[[cases]]\ndir = 'tests'\nhidden = false\n[findings.one-change-away]\nfloor = 9";
    desk.edit("rubric.toml", "[cases]", "[[cases]]");
    extend_rubric(&desk, "", more);
    desk.run(&["check", "rubric.toml", "class/ann/sum.c"])
        .exits(1)
        .says("Mark: 1.5 of 3");
}
