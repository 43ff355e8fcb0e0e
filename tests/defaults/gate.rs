//! What `export` lets leave.

use crate::{HALF, LATE, RIGHT, lab, program};

#[test]
fn a_clean_class_is_not_held() {
    let desk = lab(LATE);
    desk.attempt("ann", 2, HALF)
        .attempt("ann", 11, RIGHT)
        .attempt("bo", 9, HALF);
    let marks = desk.grade("lab", "class", &[]);
    assert!(
        marks
            .students()
            .iter()
            .all(|it| it.get("notices").is_none())
    );
    assert_eq!(desk.sent(&[]), ["ann,6", "bo,4"]);
}

#[test]
fn a_late_attempt_that_earns_less_is_held_until_it_is_settled() {
    let desk = lab(LATE);
    for id in ["ann", "bo", "cy"] {
        desk.attempt(id, 2, RIGHT)
            .attempt(id, 12, &format!("{RIGHT} // Tidied."));
    }
    desk.grade("lab", "class", &[]);
    desk.export("blackboard", &[])
        .exits(0)
        .says("Held back for worse-attempt");
    assert!(desk.sent(&[]).is_empty());
    assert_eq!(desk.sent(&["--accept", "worse-attempt"]).len(), 3);
    desk.run(&["settle", "out", "worse-attempt", "bo"]).exits(0);
    assert_eq!(desk.sent(&[]), ["bo,4"]);
    desk.run(&["settle", "out", "draft", "ann"])
        .exits(2)
        .says("no open notice");
    desk.run(&["settle", "out", "worse-attempt"])
        .exits(0)
        .says("2 students");
    assert_eq!(desk.sent(&[]), ["ann,4", "bo,4", "cy,4"]);
}

#[test]
fn the_same_work_is_as_early_as_its_first_copy() {
    let desk = lab(LATE);
    desk.attempt("ann", 9, RIGHT)
        .attempt("bo", 13, RIGHT)
        .write("teams.csv", "id,team\nann,One\nbo,One\n");
    desk.grade("lab", "class", &["--teams", "teams.csv"]);
    assert_eq!(desk.sent(&[]), ["ann,8", "bo,8"]);
}

#[test]
fn an_absentee_who_resembles_a_stranger_gets_no_zero() {
    let desk = lab("");
    desk.hand_in("aberg", RIGHT)
        .hand_in("cdiaz2", RIGHT)
        .hand_in("efnog", RIGHT);
    desk.write("roster.csv", "Username\naberg\ncdiaz\nefong\nzwolf\n");
    let marks = desk.grade("lab", "class", &["--roster", "roster.csv"]);
    assert_eq!(marks.student("cdiaz")["held"][0], "lookalike");
    assert_eq!(
        desk.sent(&[]),
        ["aberg,8", "cdiaz2,8", "efnog,8", "zwolf,0"]
    );
}

#[test]
fn a_misspelt_override_and_a_resubmission_hold_a_mark() {
    let desk = lab("");
    desk.hand_in("amelia", HALF)
        .hand_in("bo", HALF)
        .hand_in("cy", HALF)
        .grade("lab", "class", &[]);
    let adjust =
        |id| format!("[[override]]\nstudent = \"{id}\"\nadjust = 1\nreason = \"Close.\"\n");
    desk.write("out/overrides.toml", adjust("ameila") + &adjust("bo"));
    assert_eq!(desk.sent(&[]), ["bo,5", "cy,4"]);
    desk.hand_in("bo", RIGHT).run(&["regrade", "out"]).exits(0);
    assert_eq!(desk.sent(&[]), ["cy,4"]);
}

#[test]
fn values_under_a_programs_own_labels_are_held_in_any_order() {
    let desk = lab("");
    let print = |labels: [&str; 2], values| {
        format!(
            "printf(\"{}: %d\\n{}: %d\\n\", {values});",
            labels[0], labels[1]
        )
    };
    desk.write(
        "lab/model.c",
        program(&print(["Sum", "Difference"], "a + b, a - b")),
    );
    desk.hand_in("own", &print(["Minus", "Plus"], "a - b, a + b"));
    desk.hand_in("swaps", &print(["Sum", "Difference"], "a - b, a + b"));
    desk.grade("lab", "class", &[]);
    assert_eq!(desk.sent(&[]), ["swaps,0"]);
    assert_eq!(desk.sent(&["--accept", "format"]), ["own,7.2", "swaps,0"]);
}

#[test]
fn export_goes_by_the_present_rubric_or_fails() {
    let desk = lab("");
    desk.hand_in("ann", HALF).grade("lab", "class", &[]);
    desk.edit("lab/rubric.toml", "points = 8", "points = 20");
    assert_eq!(desk.sent(&[]), ["ann,10"]);
    desk.write("lab/cases/t.in", "9 1\n");
    desk.export("blackboard", &[])
        .exits(2)
        .says("labgrade regrade");
}

#[test]
fn canvas_gets_one_column_on_its_own_scale_and_no_late_work() {
    let desk = lab(LATE);
    desk.write("class/annlee_71_900_gap.c", program(HALF))
        .write("class/bokim_LATE_72_901_gap.c", program(RIGHT));
    let book = |quiz: [&str; 3], mark| {
        format!(
            "Student,ID,Section,{}gap (5)\nPoints Possible,,,{}100\n\"Lee, Ann\",71,A,{2}{mark}\n\"Kim, Bo\",72,A,{2}\n",
            quiz[0], quiz[1], quiz[2]
        )
    };
    desk.write("book.csv", book(["Quiz (4),", "3,", "2,"], ""))
        .grade("lab", "class", &[]);
    desk.export("canvas", &["--into", "book.csv"])
        .exits(2)
        .says("--scale");
    desk.export("canvas", &["--into", "book.csv", "--scale"])
        .exits(0)
        .says("late-without-time");
    assert_eq!(desk.read("sent.csv"), book([""; 3], "50"));
}

#[test]
fn moodle_gets_what_it_can_import() {
    let desk = lab(&format!(
        "[[cases]]\nname = \"bonus\"\ndir = \"cases\"\npoints = 2\nextra = true\n{LATE}"
    ));
    let mut sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Feedback comments\n".to_owned();
    for (number, name, status) in [
        (
            1,
            "Ann Lee",
            "Submitted for grading - Extension granted until: Tuesday, 12 May 2026, 5:00 PM",
        ),
        (2, "Bo Kim", "Draft (not submitted)"),
        (3, "Cy Wu", "Reopened"),
    ] {
        sheet += &format!(
            "Participant {number},{name},\"{status}\",,8.00,\"Tuesday, 12 May 2026, 5:00 PM\",Stale\n"
        );
        if number < 3 {
            desk.write(
                &format!("class/{name}_{number}_assignsubmission_file/gap.c"),
                program(RIGHT),
            );
        }
    }
    let marks = desk
        .write("sheet.csv", &sheet)
        .grade("lab", "class", &["--roster", "sheet.csv"]);
    assert_eq!(marks.score("1"), 10.0);
    desk.export("moodle", &["--into", "sheet.csv"])
        .exits(0)
        .says("Given the maximum")
        .says("for draft")
        .says("for reopened");
    let expected = sheet
        .replace(",Feedback comments", "")
        .replace(",Stale", "")
        .replacen(",,8.00", ",8,8.00", 1);
    assert_eq!(desk.read("sent.csv"), expected);
    desk.write("scale.csv", sheet.replace("Maximum Grade", "Scale"));
    desk.export("moodle", &["--into", "scale.csv"])
        .exits(2)
        .says("on a scale");
}

#[test]
fn export_overwrites_nothing_that_a_person_typed() {
    let desk = lab("");
    desk.hand_in("ann", HALF)
        .write("notes.csv", "id,comment\nann,Typed\n")
        .grade("lab", "class", &["--marks", "notes.csv"]);
    for path in [
        "notes.csv",
        "out/overrides.toml",
        "lab/rubric.toml",
        "lab/model.c",
        "class/ann/gap.c",
    ] {
        desk.run(&["export", "out", "--to", "canvas", "--out", path])
            .exits(2);
    }
    let kept = || {
        let entries = std::fs::read_dir(desk.root())
            .unwrap()
            .map(|it| it.unwrap().path());
        let copies = entries.filter(|path| path.to_string_lossy().contains(".kept-"));
        copies
            .map(|path| std::fs::read_to_string(path).unwrap())
            .collect::<Vec<_>>()
    };
    desk.write("sent.csv", "Typed too")
        .export("canvas", &[])
        .exits(0)
        .says("It is kept as");
    desk.export("blackboard", &[]).exits(0);
    assert_eq!(kept(), ["Typed too"]);
}

#[test]
fn an_adjustment_says_nothing_of_lateness() {
    let desk = lab(LATE);
    desk.write("class/leeann_LATE_31_501_gap.c", program(RIGHT))
        .write(
            "out/overrides.toml",
            "[[override]]\nstudent = '31'\nadjust = -1\nreason = 'No comments.'\n",
        );
    assert_eq!(
        desk.grade("lab", "class", &[]).student("31")["held"][0],
        "late-without-time"
    );
}

#[test]
fn nothing_leaves_once_the_class_has_changed_and_lost_work_is_no_zero() {
    let desk = lab("");
    desk.hand_in("ann", RIGHT)
        .hand_in("bo", HALF)
        .write("roster.csv", "Username\nann\nbo\n");
    desk.grade("lab", "class", &["--roster", "roster.csv"]);
    std::fs::remove_dir_all(desk.path("class/bo")).unwrap();
    desk.export("blackboard", &[])
        .exits(2)
        .says("labgrade regrade");
    for _ in 0..2 {
        assert_eq!(
            desk.grade("lab", "class", &[]).student("bo")["held"][0],
            "vanished"
        );
    }
    assert_eq!(desk.sent(&[]), ["ann,8"]);
}

#[test]
fn a_worksheet_that_knows_more_than_the_download_holds_those_marks() {
    let desk = lab(LATE);
    let row = |number, status: &str, day| {
        format!("Participant {number},N{number},{status},,8,\"{day} May 2026, 1:00 PM\"\n")
    };
    let sheet = |rows: [String; 4]| {
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n".to_owned()
            + &rows.concat()
    };
    let on_time = "Submitted for grading";
    let extended = "\"Submitted for grading - Extension granted until: 14 May 2026, 5:00 PM\"";
    let absent = "Participant 4,N4,No submission,,8,-\n".to_owned();
    desk.write(
        "old.csv",
        sheet([
            row(1, on_time, 9),
            row(2, on_time, 9),
            row(3, on_time, 12),
            absent,
        ]),
    )
    .write(
        "new.csv",
        sheet([
            row(1, on_time, 9),
            row(2, on_time, 15),
            row(3, extended, 12),
            row(4, on_time, 9),
        ]),
    );
    for number in 1..4 {
        desk.write(
            &format!("class/N{number}_{number}_assignsubmission_file/gap.c"),
            program(RIGHT),
        );
    }
    desk.grade("lab", "class", &["--roster", "old.csv"]);
    desk.export("moodle", &["--into", "old.csv"])
        .exits(0)
        .says("4 marks");
    desk.export("moodle", &["--into", "new.csv"])
        .exits(0)
        .says("1 mark")
        .says("Held back for outdated");
}
