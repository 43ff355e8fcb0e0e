//! `regrade`, and what else is worked out from a folder's records.

use std::fs;

use crate::common::{Desk, Finished};
use crate::{GRADE, RIGHT, extend_rubric, lab, program};

const WRONG: &str = r#"printf("Total: %d\nAverage: %.2f\n", a - b, (a + b) / 2.0);"#;
const BONUS: &str = "[[override]]\nstudent = 'ben'\nadjust = 1\nreason = 'Neat.'\n";

fn without_compiler(desk: &Desk, args: &[&str]) -> Finished {
    Finished::of(desk.command(args).env("PATH", "/nowhere"))
}

#[test]
fn points_and_overrides_change_with_no_download_and_no_compiler() {
    let desk = lab(&[("ann", RIGHT), ("ben", WRONG), ("cho", "nonsense")]);
    let before = desk.grade("rubric.toml", "class", &[]).score("ben");
    fs::remove_dir_all(desk.path("class")).unwrap();

    desk.edit("rubric.toml", "points = 12", "points = 26");
    extend_rubric(&desk, "title = 'Sums'", "[marks]\nno_warnings = 2");
    desk.write("out/overrides.toml", BONUS);
    without_compiler(&desk, &["regrade", "out"]).exits(0);
    let marks = desk.marks("out");
    let expected = [26.0, 2.0 * before + 2.0 + 1.0, 0.0];
    assert_eq!(["ann", "ben", "cho"].map(|id| marks.score(id)), expected);
    assert!(desk.report("ben").contains("Sums: ben"));
    assert!(desk.read("out/students/ben/report.html").contains("a - b"));

    desk.write("tests/4.in", "5 0\n");
    desk.write("tests/4.out", "Total: 5\nAverage: 2.50\n");
    without_compiler(&desk, &["regrade", "out"])
        .exits(1)
        .says("was not found");
    assert_eq!(desk.marks("out"), marks);
    desk.run(&["regrade", "out"]).exits(0);
    assert_eq!(desk.marks("out").verdicts("ann"), ["pass"; 4]);

    desk.write(
        "out/overrides.toml",
        BONUS.replace("adjust = 1", "file = 'b.c'"),
    );
    desk.run(&["regrade", "out"]).exits(1).says("--submissions");
}

#[test]
fn a_regrade_keeps_the_flags_from_any_folder_and_after_a_move() {
    let desk = lab(&[("ann", RIGHT), ("ben", WRONG)]);
    desk.write("roster.csv", "id,name\nann,Ann\nben,Ben\ndev,Dev\n");
    desk.grade(
        "rubric.toml",
        "class",
        &["--reveal", "none", "--roster", "roster.csv"],
    );
    fs::create_dir(desk.path("moved")).unwrap();
    for name in ["rubric.toml", "roster.csv", "tests", "class", "out"] {
        fs::rename(desk.path(name), desk.path("moved").join(name)).unwrap();
    }
    desk.write("moved/class/dev/sum.c", program(RIGHT));
    let mut regrade = desk.command(&["regrade", "."]);
    Finished::of(regrade.current_dir(desk.path("moved/out"))).exits(0);
    let marks = desk.marks("moved/out");
    assert_eq!(marks.score("dev"), 12.0);
    assert_eq!(marks.student("dev")["name"], "Dev");
    let report = "moved/out/students/ben/report.txt";
    assert!(!desk.read(report).contains("you wrote"));

    desk.run(&["regrade", "moved/out", "--reveal", "all"])
        .exits(0);
    desk.run(&["regrade", "moved/out"]).exits(0);
    assert!(desk.read(report).contains("40 7"));

    fs::remove_file(desk.path("moved/rubric.toml")).unwrap();
    desk.run(&["regrade", "moved/out"])
        .exits(2)
        .says("--rubric");
}

#[test]
fn show_and_export_follow_the_overrides() {
    let desk = lab(&[("ben", "nonsense")]);
    desk.run(GRADE).exits(0);
    desk.write("out/overrides.toml", BONUS);
    without_compiler(&desk, &["show", "out", "ben"])
        .exits(0)
        .says("Mark: 1 of 12");
    assert!(desk.report("ben").contains("Neat."));
    desk.edit("out/overrides.toml", "1", "2.5");
    desk.run(&["export", "out", "--to", "blackboard", "--out", "book.csv"])
        .exits(0);
    assert!(desk.read("book.csv").contains("2.5"));
}

#[test]
fn a_damaged_record_is_made_again_or_named() {
    let desk = lab(&[("ben", WRONG)]);
    let marks = desk.grade("rubric.toml", "class", &[]);
    for record in fs::read_dir(desk.path("out/.labgrade/records")).unwrap() {
        fs::write(record.unwrap().path(), b"\x01oops").unwrap();
    }
    desk.run(&["show", "out", "ben"])
        .exits(2)
        .says("is damaged");
    desk.run(&["regrade", "out"]).exits(0);
    assert_eq!(desk.marks("out"), marks);

    desk.write("out/.labgrade/state", b"\x01oops");
    desk.run(&["regrade", "out"])
        .exits(2)
        .says("labgrade grade");
    assert_eq!(desk.grade("rubric.toml", "class", &[]), marks);
    desk.write("out/.labgrade/state", b"\x63");
    desk.run(GRADE).exits(2).says("later labgrade");
}

#[test]
fn a_score_gives_an_absentee_or_an_undecided_student_a_mark_like_any_other() {
    let desk = lab(&[("ann", RIGHT)]);
    desk.write("roster.csv", "id\nann\nben\ncho\n");
    desk.write("class/cho/one/sum.c", program(RIGHT));
    desk.write("class/cho/two/sum.c", program(WRONG));
    desk.run(&[GRADE, &["--roster", "roster.csv"]].concat())
        .exits(1);
    desk.write(
        "out/overrides.toml",
        "override = [{ student = 'ben', score = 7, reason = 'By mail.' },\n\
         { group = 'not-graded', score = 2, reason = 'Read.' },\n\
         { student = 'ann', adjust = 3, reason = 'Neat.' }]",
    );
    desk.run(&["regrade", "out"]).exits(0).says("mean 7 ");
    let marks = desk.marks("out");
    for id in ["ben", "cho"] {
        assert_eq!(marks.status(id), "graded");
        assert!(marks.student(id)["group"].is_null());
    }
    assert_eq!(marks.0["warnings"], serde_json::json!([]));
    assert!(desk.report("ann").contains("cannot go above 12"));
}

#[test]
fn check_does_not_give_the_public_cases_the_whole_lab() {
    let desk = lab(&[("ann", RIGHT)]);
    let sets = "[[cases]]\ndir = 'secret'\n[[cases]]\nhidden = false";
    desk.edit("rubric.toml", "[cases]", sets);
    let checked = desk.run(&["check", "rubric.toml", "class/ann/sum.c"]);
    checked
        .exits(0)
        .says("Mark: 3 of 3")
        .says("12 points are shared");
}

#[test]
fn extra_credit_comes_on_top_and_is_shown_apart() {
    let bonus = format!("if (a == 9) puts(\"nine\"); else {RIGHT}");
    let desk = lab(&[("ann", &bonus), ("ben", RIGHT)]);
    let sets = "[[cases]]\nname = 'nine'\ndir = 'more'\nextra = true\n[[cases]]";
    desk.edit("rubric.toml", "[cases]", sets);
    desk.write("more/9.in", "9 9\n")
        .write("more/9.out", "nine\n");
    desk.run(GRADE).exits(2).says("has no points");
    desk.edit("rubric.toml", "extra =", "points = 3\nextra =");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.0["max_score"], 12);
    assert_eq!([marks.score("ann"), marks.score("ben")], [15.0, 12.0]);
    assert!(desk.report("ann").contains("Extra credit: nine"));
}

#[test]
fn the_debug_log_is_behind_a_flag() {
    let desk = lab(&[("ann", RIGHT)]);
    desk.run(&[GRADE, &["-v"]].concat()).exits(0).says("DEBUG");
    assert!(!desk.run(GRADE).exits(0).stderr.contains("DEBUG"));
}
