//! Files as each release wrote them. The fixtures are never edited.

use crate::common::{Desk, Finished, repo};

#[test]
fn a_rubric_tests_and_overrides_of_format_1_give_the_same_marks() {
    let (desk, stored) = (Desk::new(), |name: &str| {
        repo(&format!("tests/format-1/{name}"))
    });
    let more = [
        "--tests",
        &stored("hidden"),
        "--overrides",
        &stored("overrides.toml"),
    ];
    let marks = desk.grade(
        &stored("rubric.toml"),
        &repo("rubrics/max3/submissions"),
        &more,
    );
    let then: serde_json::Value =
        serde_json::from_slice(&std::fs::read(stored("results.json")).unwrap()).unwrap();
    for student in then["students"].as_array().unwrap() {
        for field in ["name", "status", "score", "late_days", "cases"] {
            assert_eq!(
                marks.student(student["id"].as_str().unwrap())[field],
                student[field],
                "{field}"
            );
        }
    }
}

#[test]
fn results_of_format_1_export() {
    let desk = Desk::new();
    desk.run(&[
        "export",
        &repo("tests/format-1"),
        "--to",
        "blackboard",
        "--out",
        "book.csv",
    ])
    .exits(0);
    assert!(desk.read("book.csv").contains("9.5"));
}

/// A lab, a class and their output folder.
fn course(fixture: &str) -> Desk {
    let desk = Desk::new();
    copy_into(&desk, &format!("{fixture}/course"));
    desk
}

fn copy_into(desk: &Desk, folder: &str) {
    let root = repo(&format!("tests/{folder}"));
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let relative = entry.path().strip_prefix(&root).unwrap();
            desk.write(
                relative.to_str().unwrap(),
                std::fs::read(entry.path()).unwrap(),
            );
        }
    }
}

#[test]
fn a_folder_of_format_1_shows_exports_and_takes_a_new_run() {
    let desk = course("format-1");
    let then = desk.marks("graded");
    let hidden = desk.read("graded/tests/hidden-03.in");
    let ben = then.score("ben").to_string();
    desk.run(&["show", "graded", "ben"])
        .exits(0)
        .says(&format!("Mark: {ben} of 10"));
    desk.run(&[
        "export",
        "graded",
        "--to",
        "blackboard",
        "--out",
        "book.csv",
    ])
    .exits(0);
    assert!(desk.read("book.csv").contains(&ben));
    desk.run(&["regrade", "graded"])
        .exits(2)
        .says("Run `labgrade grade`");

    let leftover = "students/ben/report.txt.edited-0123abcd";
    desk.write(&format!("graded/{leftover}"), "a hidden input");
    let graded = desk.run(&[
        "grade", "lab", "class", "--out", "graded", "--reveal", "none",
    ]);
    let graded = graded.exits(0).says("No mark has changed");
    assert!(!graded.stderr.contains("edited by hand"));
    let now = desk.marks("graded");
    assert_eq!(now.0["warnings"], then.0["warnings"]);
    assert_eq!(now.student("ben")["cases"], then.student("ben")["cases"]);
    assert_eq!(desk.read("graded/tests/hidden-03.in"), hidden);
    assert!(!desk.path("graded").join(leftover).exists());
    assert_eq!(
        desk.read(&format!("graded/edited/{leftover}")),
        "a hidden input"
    );
    desk.run(&["regrade", "graded"]).exits(0);
}

#[test]
fn a_shard_of_format_1_says_how_to_bring_it_up_to_date() {
    let desk = course("format-1");
    let shard = r#""shard": { "part": 1, "of": 1 }, "intake""#;
    desk.edit("graded/results.json", r#""intake""#, shard);
    desk.run(&["merge", "graded", "--out", "out"])
        .exits(2)
        .says("Run `labgrade grade` into it once");
}

#[test]
fn the_records_and_hand_marks_of_release_0_2_give_the_same_marks_without_a_compiler() {
    let desk = course("release-0.2");
    let then = desk.marks("graded");
    std::fs::remove_dir_all(desk.path("class")).unwrap();
    desk.edit("marks.csv", "cho,7", "cho,8");
    Finished::of(desk.command(&["regrade", "graded"]).env("PATH", "")).exits(0);

    let now = desk.marks("graded");
    assert_eq!(now.score("cho"), then.score("cho") + 1.0);
    for id in ["ann", "ben", "dev", "eli"] {
        for (field, value) in then.student(id).as_object().unwrap() {
            assert_eq!(&now.student(id)[field], value, "{id}'s {field}");
        }
    }
    let report = |id| desk.read(&format!("graded/students/{id}/report.txt"));
    assert!(report("ann").contains("Say what larger returns."));
    assert!(report("ben").contains("Agreed in the lab"));
    let hidden = desk.read("graded/tests/hidden-01.in");
    assert!(desk.read("graded/details/ben.txt").contains(hidden.trim()));
    assert!(!report("ben").contains(hidden.trim()));
}

#[test]
fn the_term_of_release_0_3_gives_the_same_marks_and_totals_without_a_compiler() {
    let desk = course("release-0.3");
    let (then, totals) = (desk.marks("graded"), desk.read("totals/totals.csv"));
    let run = |args: &[&str]| Finished::of(desk.command(args).env("PATH", "")).exits(0);
    run(&["regrade", "graded"]);
    run(&["term", "term.toml", "--out", "again"]);

    let now = desk.marks("graded");
    for student in then.students() {
        let id = student["id"].as_str().unwrap();
        for (field, value) in student.as_object().unwrap() {
            assert_eq!(&now.student(id)[field], value, "{id}'s {field}");
        }
    }
    assert_eq!(desk.read("again/totals.csv"), totals);
    assert!(
        desk.read("graded/students/ann/report.txt")
            .contains("Name the largest.")
    );
    run(&[
        "export",
        "graded",
        "--to",
        "blackboard",
        "--out",
        "book.csv",
    ])
    .says("Held back for lowered");
}

#[test]
fn a_row_of_release_0_3_that_may_be_for_the_lab_still_holds_the_mark() {
    let desk = course("release-0.3");
    // These are the files that differ once the list has that row.
    copy_into(&desk, "release-0.3/unclear-row");
    desk.run(&["show", "graded", "cho"]).exits(0).says("mxa3");
    desk.run(&[
        "export",
        "graded",
        "--to",
        "blackboard",
        "--out",
        "book.csv",
    ])
    .says("Held back for stray-override");
}
