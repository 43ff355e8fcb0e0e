//! When work was handed in: deadlines, drafts and the best of several attempts.

use crate::common::Desk;
use crate::{HALF, RIGHT, desk};

const LATE: &str = "[late]\ndeadline = \"2025-03-02T23:59[Asia/Singapore]\"\npoints_per_day = 1\n";

/// As Blackboard names it. `time` is `DD-HH-MM-SS`, in March 2025.
fn hand_in(desk: &Desk, student: &str, time: &str, source: &str) {
    let path = format!("class/Lab 2_{student}_attempt_2025-03-{time}_twice.c");
    desk.write(&path, source);
}

/// As one line.
fn report(desk: &Desk, student: &str) -> String {
    Vec::from_iter(desk.report(student).split_whitespace()).join(" ")
}

#[test]
fn a_deadline_runs_to_the_end_of_its_last_unit() {
    let desk = desk(LATE);
    hand_in(&desk, "ann", "02-23-59-30", RIGHT);
    hand_in(&desk, "bo", "03-00-00-00", RIGHT);
    let marks = desk.grade("lab", "class", &[]);
    assert_eq!([marks.score("ann"), marks.score("bo")], [5.0, 4.0]);
    assert!(report(&desk, "bo").contains(
        "Handed in on 2025-03-03 at 00:00:00; due on 2025-03-02 at 23:59:59 (Asia/Singapore)."
    ));
    for (deadline, score) in [("23:59:00", 4.0), ("23:59+08:00", 5.0)] {
        let deadline = format!("2025-03-02T{deadline}[Asia/Singapore]");
        let marks = desk.grade("lab", "class", &["--deadline", &deadline]);
        assert_eq!(marks.score("ann"), score, "{deadline}");
    }
}

#[test]
fn moodles_worksheet_gives_times_drafts_and_extensions() {
    let desk = desk(LATE);
    let mut worksheet = "Identifier,Full name,Status,Grade,Last modified (submission)\n".to_owned();
    for (number, name, status, time) in [
        (
            1,
            "Ann Lee",
            "Submitted for grading",
            "2 March 2025, 11:59 PM",
        ),
        (
            2,
            "Bo Tan",
            "Submitted for grading - 1 min late",
            "3 March 2025, 12:00 AM",
        ),
        (
            3,
            "Cy Roy",
            "Draft (not submitted)",
            "1 March 2025, 9:00 AM",
        ),
        (
            4,
            "Di Wu",
            "Submitted for grading - Extension granted until: x",
            "4 March 2025, 9:00",
        ),
        (
            5,
            "Ed Fox",
            "Submitted for grading",
            "5 March 2025, 9:00 AM",
        ),
    ] {
        worksheet += &format!("Participant {number},{name},{status},,\"Someday, {time}\"\n");
        if number != 5 {
            desk.write(
                &format!("class/{name}_{number}_assignsubmission_file/twice.c"),
                RIGHT,
            );
        }
    }
    desk.write("book.csv", worksheet)
        .run(&[
            "grade", "lab", "class", "--out", "out", "--roster", "book.csv",
        ])
        .exits(1);
    let marks = desk.marks("out");
    assert_eq!(
        ["1", "2", "3", "4"].map(|id| marks.score(id)),
        [5.0, 4.0, 5.0, 3.0]
    );
    for (id, reason) in [
        ("3", "draft"),
        ("4", "extension_days"),
        ("5", "Download again"),
    ] {
        assert!(marks.student(id)["attention"].to_string().contains(reason));
    }
    assert_eq!(marks.status("5"), "not-graded");
}

#[test]
fn the_best_attempt_is_taken_after_lateness() {
    let desk = desk(LATE);
    hand_in(&desk, "ann", "01-09-00-00", RIGHT);
    hand_in(&desk, "ann", "02-09-00-00", "broken");
    hand_in(&desk, "bo", "01-09-00-00", HALF);
    hand_in(&desk, "bo", "04-09-00-00", RIGHT);
    hand_in(&desk, "cy", "01-09-00-00", HALF);
    hand_in(&desk, "cy", "05-09-00-00", RIGHT);
    let students = ["ann", "bo", "cy"];
    let marks = desk.grade("lab", "class", &[]);
    assert_eq!(students.map(|id| marks.score(id)), [0.0, 3.0, 2.0]);

    desk.edit(
        "lab/rubric.toml",
        "points = 5",
        "points = 5\nattempts = 'best'",
    );
    let marks = desk.grade("lab", "class", &[]);
    assert_eq!(students.map(|id| marks.score(id)), [5.0, 3.0, 2.5]);
    assert_eq!(
        students.map(|id| marks.student(id)["late_days"].clone()),
        [0, 2, 0]
    );
    assert!(marks.student("cy")["files"].to_string().contains("03-01"));
    assert!(report(&desk, "cy").contains("attempt 1, handed in on 2025-03-01 at 09:00:00"));
    assert!(report(&desk, "cy").contains("they earn: 2.5, 2."));

    // An extension changes which is best, with no need of the download.
    std::fs::remove_dir_all(desk.path("class")).unwrap();
    let extension = "[[override]]\nstudent = 'cy'\nextension_days = 3\nreason = 'ill'\n";
    desk.write("out/overrides.toml", extension)
        .run(&["regrade", "out"])
        .exits(0);
    assert_eq!(desk.marks("out").score("cy"), 5.0);
}

#[test]
fn an_attempt_that_cannot_be_read_could_be_the_best() {
    let desk = desk("");
    desk.edit(
        "lab/rubric.toml",
        "points = 5",
        "points = 5\nattempts = 'best'",
    );
    for (student, source) in [("ann", HALF), ("bo", RIGHT)] {
        let damaged = format!("class/Lab 2_{student}_attempt_2025-03-01-09-00-00_lab.zip");
        desk.write(&damaged, "not a zip");
        hand_in(&desk, student, "02-09-00-00", source);
    }
    desk.run(&["grade", "lab", "class", "--out", "out"])
        .exits(1)
        .says("damaged");
    let marks = desk.marks("out");
    assert_eq!(
        (marks.status("ann"), marks.score("bo")),
        ("not-graded", 5.0)
    );
}
