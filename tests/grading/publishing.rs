//! Publishing is whole, wherever it is stopped.

use std::fs;

use crate::common::Desk;
use crate::{GRADE, lab};

const WRONG: &str = r#"printf("Total: %d\nAverage: %.2f\n", a - b, (a + b) / 2.0);"#;
/// The input of a hidden case.
const SECRET: &str = "40 7";

fn files_with(desk: &Desk, folder: &str, text: &str) -> usize {
    let entries = walkdir::WalkDir::new(desk.path(folder))
        .into_iter()
        .flatten();
    let files = entries.filter_map(|entry| fs::read_to_string(entry.path()).ok());
    files.filter(|file| file.contains(text)).count()
}

#[test]
fn the_next_command_of_any_kind_finishes_a_publishing_that_was_stopped() {
    let commands: [&[&str]; 3] = [
        &["show", "out", "ann"],
        &["export", "out", "--to", "blackboard", "--out", "book.csv"],
        &["regrade", "out"],
    ];
    for command in commands {
        let desk = lab(&[("ann", WRONG), ("ben", WRONG), ("cho", WRONG)]);
        desk.grade("rubric.toml", "class", &["--reveal", "all"]);
        // A folder in the place of one report stops the files halfway into their places.
        let blocked = desk.path("out/students/ben/report.txt");
        fs::remove_file(&blocked).unwrap();
        fs::create_dir(&blocked).unwrap();
        desk.edit("rubric.toml", "points = 12", "points = 24");
        desk.run(&["regrade", "out", "--reveal", "none"]).exits(1);
        assert!(
            desk.report("ann").contains("of 24") && desk.read("out/results.json").contains(": 12,")
        );
        assert_eq!(files_with(&desk, "out/students", SECRET), 0);

        fs::remove_dir(&blocked).unwrap();
        let finished = desk.run(command).exits(0);
        assert!(!finished.stderr.contains("edited"), "{}", finished.stderr);
        assert_eq!(desk.marks("out").0["max_score"], 24);
        assert_eq!(files_with(&desk, "out/students", "Mark: 12 of 24"), 3);
        assert_eq!(files_with(&desk, "out/students", SECRET), 0);
    }
}

#[test]
fn an_edited_report_is_kept_where_no_student_gets_it() {
    let desk = lab(&[("ann", WRONG)]);
    desk.grade("rubric.toml", "class", &["--reveal", "all"]);
    desk.edit("out/students/ann/report.txt", "Mark", "Your mark");
    desk.run(&[GRADE, &["--reveal", "none"]].concat())
        .exits(0)
        .says("edited by hand");
    assert_eq!(files_with(&desk, "out/students", SECRET), 0);
    assert_eq!(files_with(&desk, "out/edited", "Your mark"), 1);
}
