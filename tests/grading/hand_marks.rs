//! Criteria that people mark, from spreadsheets; and what lateness costs.

use serde_json::json;

use crate::common::{Desk, Finished};
use crate::{GRADE, RIGHT, RUBRIC, extend_rubric, lab, program};

/// The cases are left with 6 of the lab's 12 points.
const MANUAL: &str = r#"
[[manual]]
name = "style"
points = 4

[[manual]]
name = "design"
points = 2
"#;

fn marked_lab() -> Desk {
    let desk = lab(&[("ann", RIGHT), ("ben", RIGHT), ("cho", "nonsense")]);
    extend_rubric(&desk, "", MANUAL);
    desk
}

fn grade_with(desk: &Desk, sheets: &[&str]) -> Finished {
    let mut command = desk.command(GRADE);
    for (sheet, number) in sheets.iter().zip(1..) {
        desk.write(&format!("ta{number}.csv"), sheet);
        command.args(["--marks", &format!("ta{number}.csv")]);
    }
    Finished::of(&mut command)
}

fn exported(desk: &Desk) -> String {
    let export = ["export", "out", "--to", "blackboard", "--out", "book.csv"];
    desk.run(&export).exits(0);
    desk.read("book.csv").replace('"', "")
}

#[test]
fn a_student_has_no_mark_until_every_criterion_has_one() {
    let desk = marked_lab();
    let sheet = "id,style,design,comment\nann,3.5,2,Neat.\nben,4,,\ncho,1,0.5,\n";
    grade_with(&desk, &[sheet]).exits(0).says("labgrade review");
    let marks = desk.marks("out");
    assert_eq!(marks.score("ann"), 11.5);
    assert_eq!(marks.status("ben"), "not-graded");
    assert_eq!(marks.student("ben")["score"], json!(null));
    assert_eq!(marks.student("ben")["score_so_far"], 10);
    assert_eq!(marks.status("cho"), "compile-error");
    assert_eq!(marks.score("cho"), 1.5);
    assert!(desk.report("ann").contains("Neat."));
    assert!(desk.report("ben").contains("design (out of 2)"));
    assert!(!exported(&desk).contains("ben"));

    desk.edit("ta1.csv", "ben,4,,", "ben,4,0,");
    assert!(exported(&desk).contains("ben,10"));
    assert!(desk.report("ben").contains("Mark: 10 of 12"));
}

#[test]
fn spreadsheets_are_read_as_people_save_them_and_add_up() {
    let desk = marked_lab();
    let first =
        "\u{feff}Lab 1;;\r\n\r\nID;Style (4);Notes to self\r\nANN;3,5;ask\r\nben;-;\r\n;;\r\n";
    let second = "Username\tdesign\tstyle\nann\t1/2\t3.50\n";
    grade_with(&desk, &[first, second]).exits(0);
    assert_eq!(desk.marks("out").score("ann"), 10.5);
}

#[test]
fn a_wrong_spreadsheet_is_refused_at_its_line() {
    let desk = marked_lab();
    for (sheet, line, words) in [
        ("id,style\nann,4\nben,4.5\n", 3, "from 0 to 4"),
        ("id,style\nann,-1\n", 2, "out of range"),
        ("id,style\nann,good\n", 2, "not a mark"),
        ("id,style\nanne,1\n", 2, "did you mean `ann`?"),
        ("id,styel,design\nann,1,1\n", 1, "did you mean `style`?"),
        ("id,mark\nann,1\n", 1, "style, design"),
    ] {
        let refusal = grade_with(&desk, &[sheet]).exits(2);
        refusal.says(&format!("ta1.csv:{line}")).says(words);
    }
    assert!(!desk.path("out/results.json").exists());
    let disagreeing = ["id,style\nann,3\n", "id,style\nben,1\nann,2\n"];
    let dispute = grade_with(&desk, &disagreeing).exits(1);
    dispute.says("ta1.csv:2").says("ta2.csv:3");
    let dispute = grade_with(&desk, &["id,style\nann,3\nann,2\n"]).exits(1);
    dispute.says("ta1.csv:2").says("ta1.csv:3");
}

#[test]
fn a_team_is_marked_once_and_an_absentee_not_at_all() {
    let desk = lab(&[("ann", RIGHT), ("cho", RIGHT)]);
    extend_rubric(&desk, "", MANUAL);
    desk.write("teams.csv", "id,team\nann,red\nben,red\ncho,blue\n")
        .write("roster.csv", "id\nann\nben\ncho\ndev\n")
        .write("ta.csv", "id,style,design\nben,3,2\nblue,1,1\n");
    let flags = [
        "--teams",
        "teams.csv",
        "--roster",
        "roster.csv",
        "--marks",
        "ta.csv",
    ];
    let marks = desk.grade("rubric.toml", "class", &flags);
    let scores = ["ann", "ben", "cho", "dev"].map(|id| marks.score(id));
    assert_eq!(scores, [11.0, 11.0, 8.0, 0.0]);
    assert_eq!(marks.status("dev"), "no-submission");

    desk.edit("ta.csv", "blue", "ann");
    let refusal = desk.run(&["regrade", "out"]).exits(1);
    refusal.says("ta.csv:2").says("ta.csv:3");
}

#[test]
fn a_resubmission_flags_the_marks_from_before_it() {
    let desk = marked_lab();
    let sheet = "id,style,design\nann,3,2\n";
    grade_with(&desk, &[sheet]).exits(0);
    desk.write("class/ann/sum.c", program(RIGHT) + "/* Tidied. */\n");
    for _ in 0..2 {
        let run = desk.run(&["regrade", "out"]).exits(0);
        run.says("Has resubmitted since ta1.csv marked style");
    }
    assert_eq!(desk.marks("out").score("ann"), 11.0);
}

#[test]
fn a_lab_of_parts_has_hand_marks_for_a_part_and_for_the_whole() {
    let desk = lab(&[("ann", RIGHT)]);
    extend_rubric(&desk, "", "[[manual]]\nname = \"style\"\npoints = 3");
    let whole = "name = \"week\"\n[[part]]\nrubric = \"rubric.toml\"\n\
                 [[manual]]\nname = \"report\"\npoints = 8\n";
    desk.write("whole.toml", whole)
        .write("ta.csv", "id,style,report\nann,2,5\n");
    let marks = desk.grade("whole.toml", "class", &["--marks", "ta.csv"]);
    assert_eq!(marks.0["max_score"], 20);
    assert_eq!(marks.score("ann"), 16.0);
    assert_eq!(marks.student("ann")["parts"][0]["score"], 11);
    assert_eq!(marks.student("ann")["hand_marks"][0]["name"], "sum/style");
}

#[test]
fn a_students_own_check_leaves_hand_marks_out() {
    let desk = marked_lab();
    let check = desk.run(&["check", "rubric.toml", "class/ann/sum.c"]);
    check.exits(0).says("Mark: 6 of 6").says("given by hand");
}

#[test]
fn a_wrong_criterion_names_its_line() {
    let desk = lab(&[("ann", RIGHT)]);
    for (keys, words) in [
        ("name = 'style'\npoints = 13", "the lab has 12"),
        ("name = 'comment'\npoints = 1", "another name"),
        (
            "name = 'a'\npoints = 1\nremarks = [{ text = 'b', cost = 2 }]",
            "from 0 to 1",
        ),
        (
            "name = 'a'\npoints = 1\n[[manual]]\nname = 'A'\npoints = 1",
            "two criteria",
        ),
    ] {
        desk.write("rubric.toml", format!("{RUBRIC}[[manual]]\n{keys}\n"));
        desk.run(GRADE).exits(2).says("rubric.toml:").says(words);
    }
}

#[test]
fn lateness_takes_a_share_of_all_that_was_earned_until_the_last_day() {
    let desk = lab(&[]);
    let late = "[late]\ndeadline = \"2005-03-02T23:59:59[UTC]\"\n\
                percent_per_day = 10\nzero_after_days = 3";
    extend_rubric(&desk, "", &format!("{MANUAL}{late}"));
    let mut sheet = "id,style,design\n".to_owned();
    for (id, day) in [("ann", 2), ("ben", 3), ("cho", 5), ("dev", 6), ("eve", 6)] {
        let path = format!("class/Lab_{id}_attempt_2005-03-0{day}-12-00-00_sum.c");
        desk.write(&path, program(RIGHT));
        sheet += &format!("{id},3,1\n");
    }
    let extension = "[[override]]\nstudent = \"eve\"\nextension_days = 2\nreason = \"Ill.\"";
    desk.write("out/overrides.toml", extension);
    grade_with(&desk, &[&sheet]).exits(0);
    let marks = desk.marks("out");
    let scores = ["ann", "ben", "cho", "dev", "eve"].map(|id| marks.score(id));
    assert_eq!(scores, [10.0, 9.0, 7.0, 0.0, 8.0]);
    assert!(desk.report("ben").contains("10% of the 10 earned"));
    assert!(desk.report("dev").contains("After 3 days"));
}
