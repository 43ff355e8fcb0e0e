//! Spreadsheets of hand-in times, extensions and excusals, as people save them.

use serde_json::json;

use crate::common::Desk;
use crate::term::commit;
use crate::{GRADE, RIGHT, extend_rubric, lab};

fn late_lab() -> Desk {
    let desk = lab(&[("ann", RIGHT), ("ben", RIGHT), ("cho", RIGHT)]);
    extend_rubric(
        &desk,
        "",
        "[late]\ndeadline = '2025-03-02T23:59[Europe/Paris]'\npoints_per_day = 2\nmax_percent = 50",
    );
    desk.write("roster.csv", "id,student number,email\nann,007,a@example.edu\nben,008,b@example.edu\ncho,009,c@example.edu\n");
    desk
}

#[test]
fn work_without_a_time_is_held_and_a_wrong_row_names_its_line() {
    let desk = late_lab();
    desk.write(
        "times.csv",
        "\u{feff}ID;Time\r\nANN;02.03.2025 23:59\r\nben;2025-03-12T10:00:00Z\r\n",
    );
    let marks = desk.grade("rubric.toml", "class", &["--times", "times.csv"]);
    assert_eq!([marks.score("ann"), marks.score("ben")], [12.0, 6.0]);
    assert_eq!(marks.student("cho")["held"], json!(["late-without-time"]));
    assert!(desk.report("ben").contains("at most 50%"));
    for (row, words) in [
        ("anne,2025-03-02 10:00", "did you mean `ann`"),
        ("ann,3/2/2025 10:00", "either of two days"),
        ("ann,2025-03-02", "no time of day"),
        ("ben,2025-03-02 10:01", "another time"),
    ] {
        desk.write(
            "times.csv",
            format!("id,time\nben,2025-03-02 10:00\n{row}\n"),
        );
        desk.run(GRADE).exits(2).says("times.csv:3").says(words);
    }
}

#[test]
fn a_clones_settings_run_nothing_and_the_tas_own_repository_gives_no_time() {
    let desk = late_lab();
    commit(&desk, "class/ann", "2025-03-02T23:30:00Z");
    let config = desk.read("class/ann/.git/config");
    desk.write(
        "class/ann/.git/config",
        config + "[core]\nrepositoryformatversion = 9\n[include]\npath = /\n",
    );
    commit(&desk, "class/ben", "2025-03-02T22:30:00Z");
    let run = desk.run(&[GRADE, &["--times", "git"]].concat());
    run.exits(0).says("A commit's date is the student's own");
    let marks = desk.marks("out");
    assert_eq!([marks.score("ann"), marks.score("ben")], [10.0, 12.0]);
    assert_eq!(marks.student("cho")["held"], json!(["late-without-time"]));
}

#[test]
fn the_facultys_list_goes_by_any_id_and_gives_only_this_labs_rows() {
    let desk = late_lab();
    let name = desk
        .grade(
            "rubric.toml",
            "class",
            &["--deadline", "2025-03-02T23:59[UTC]"],
        )
        .0["lab"]
        .clone();
    let name = name.as_str().unwrap();
    desk.write(
        "times.csv",
        "id,time\nann,2025-03-05 12:00\nben,2025-03-05 12:00\ncho,2025-03-05 12:00\n",
    );
    let list = format!(
        "Extensions, spring\n\nStudent number\tEmail\tLab\tDays\tNew date\tExcused\tApproved by\n7\t\t{name}\t2 days\t\tno\tMK\n\
         \tB@example.edu\t\t\t2025-03-05\t\t\n9\t\t{name}\t\t\tYes\t\n7\t\tother\t9\t\t\t\n404\t\tother\t1\t\t\t\n"
    );
    desk.write("list.csv", &list);
    let flags = [
        "--times",
        "times.csv",
        "--roster",
        "roster.csv",
        "--overrides",
        "list.csv",
    ];
    let marks = desk.grade("rubric.toml", "class", &flags);
    assert_eq!([marks.score("ann"), marks.score("ben")], [10.0, 12.0]);
    assert_eq!(
        (marks.status("cho"), &marks.student("cho")["score"]),
        ("excused", &json!(null))
    );
    assert!(desk.report("cho").contains("Excused"));
    desk.run(&["export", "out", "--to", "canvas", "--out", "book.csv"])
        .exits(0);
    assert!(desk.read("book.csv").contains(",EX"));
    for (from, to, line) in [
        ("9\t\t", "99\t\t", 6),
        ("2025-03-05", "Friday", 5),
        ("Yes", "pending", 6),
        ("Excused", "Excusde", 3),
    ] {
        desk.write("list.csv", list.replacen(from, to, 1));
        desk.run(GRADE).exits(2).says(&format!("list.csv:{line}"));
    }
}

#[test]
fn a_column_that_may_hold_a_lab_or_a_change_is_not_passed_over() {
    let desk = late_lab();
    let grade = [GRADE, &["--overrides", "list.csv"]].concat();
    for (list, words) in [
        ("id,Which lab?,excused\nann,sorting,yes", "list.csv:1"),
        ("id,Übung,days\nann,HW 2,1\nben,3,1", "list.csv:1"),
        ("id,days,Approved\nben,1,yes\nann,3,No", "list.csv:3"),
        ("id,lab,Days granted,excused\nann,,2,", "list.csv:2"),
        ("id,lab,Tage,excused\nben,,,yes\nann,,2,", "list.csv:3"),
    ] {
        desk.write("list.csv", list)
            .run(&grade)
            .exits(2)
            .says(words);
    }
    desk.write(
        "list.csv",
        "id,Born,Notes,days\nann,2005,Ill,2\nben,2006,Asked,",
    );
    desk.run(&grade).exits(0);
}

#[test]
fn a_new_deadline_in_the_wrong_year_holds_a_late_mark() {
    let desk = late_lab();
    desk.write(
        "times.csv",
        "id,time\nann,2025-03-04 12:00\nben,2025-03-01 12:00\n",
    )
    .write("list.csv", "id,deadline\nann,2024-03-05\nben,2024-03-05\n");
    let flags = ["--times", "times.csv", "--overrides", "list.csv"];
    let marks = desk.grade("rubric.toml", "class", &flags);
    assert_eq!(marks.student("ann")["held"], json!(["early-extension"]));
    assert!(
        marks.student("ben")["held"]
            .as_array()
            .is_none_or(Vec::is_empty)
    );
}

#[test]
fn a_row_that_may_be_for_this_lab_holds_the_mark_until_it_is_corrected_or_settled() {
    let desk = late_lab();
    desk.edit("rubric.toml", "name = \"sum\"", "name = \"lab2\"");
    let list = "id,lab,excused\nann,lba2,yes\nben,Lab two,yes\ncho,lab3,yes\n";
    desk.write("list.csv", list).write(
        "times.csv",
        "id,time\nann,2025-03-01 12:00\nben,2025-03-01 12:00\ncho,2025-03-01 12:00\n",
    );
    let flags = ["--times", "times.csv", "--overrides", "list.csv"];
    let is_held = |id| desk.marks("out").student(id)["held"] == json!(["stray-override"]);
    desk.grade("rubric.toml", "class", &flags);
    assert_eq!(["ann", "ben", "cho"].map(is_held), [true, true, false]);
    assert!(!desk.read("out/students/ann/report.txt").contains("Excused"));

    desk.write("list.csv", list.replace("lba2", "Lab 2"));
    desk.run(&["settle", "out", "stray-override"]).exits(0);
    assert_eq!(["ann", "ben"].map(is_held), [false; 2]);
    let marks = desk.marks("out");
    assert_eq!((marks.status("ann"), marks.score("ben")), ("excused", 12.0));
}
