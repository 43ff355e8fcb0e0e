//! Each LMS from download to gradebook, with rosters, lateness and picks.

use crate::{HALF, RIGHT, desk, export, unzipped, zip_of};

const LATE: &str = "[late]\ndeadline = \"2025-03-02T23:59:59[Asia/Singapore]\"\ngrace_minutes = \
    10\npoints_per_day = 1\n";

#[test]
fn canvas() {
    let desk = desk(LATE);
    let undecided = zip_of(&[("a/twice.c", RIGHT), ("b/twice.c", HALF)]);
    let download = zip_of(&[
        ("leeann_3143_501_twice.c", HALF.as_bytes()),
        ("leeann_3143_502_twice-1.c", RIGHT.as_bytes()),
        ("leeann_LATE_3144_503_twice.c", HALF.as_bytes()),
        ("tanbo_3145_504_lab.zip", &undecided),
        ("o_neil李_3146_text.html", b"<p>Sorry</p>"),
    ]);
    let gradebook = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (76),Lab 2 (77),Current Score\r\n\
        \x20   Points Possible,,,,,10.00,5.00,(read only)\r\n\
        \"Lee, Ann\",3143,001,alee,A,9.00,,90\r\n\
        \"Lee, Ann\",3144,002,alee2,A,8.00,1.00,80\r\n\
        \"Tan, Bo\",3145,003,btan,B,7.00,4.00,70\r\n\
        \"O'Neil, 李\",3146,004,lo,B,,,\r\n\
        \"Roy, Cy\",3147,005,croy,B,,,\r\n\
        \"Wu, Di\",3148,006,dwu,B,,EX,\r\n";
    desk.write("download.zip", download)
        .write("book.csv", gradebook);
    let grade = [
        "grade",
        "lab",
        "download.zip",
        "--out",
        "out",
        "--roster",
        "book.csv",
    ];
    desk.run(&grade)
        .exits(1)
        .says("Canvas")
        .says("has no times");
    assert_eq!(desk.marks("out").status("3145"), "not-graded");

    export(&desk, "canvas", &[])
        .exits(0)
        .says("late-without-time");
    assert!(!desk.read("marks.csv").contains("3144"));
    desk.run(&["settle", "out", "late-without-time"]).exits(0);
    export(&desk, "canvas", &["--feedback", "feedback.zip"])
        .exits(0)
        .says("no mark: Tan, Bo (3145)");
    assert_eq!(
        desk.read("marks.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2\n\"Lee, Ann\",3143,001,alee,A,5\n\
         \"Lee, Ann\",3144,002,alee2,A,2.5\n\"O'Neil, 李\",3146,004,lo,B,0\n\"Roy, Cy\",3147,005,croy,B,0\n\
         \"Wu, Di\",3148,006,dwu,B,0\n"
    );
    let reports = [
        ("leeann_3143_502_feedback.txt", "3143"),
        ("leeann_3144_503_feedback.txt", "3144"),
    ];
    assert_eq!(
        unzipped(&desk, "feedback.zip"),
        reports.map(|(name, id)| (name.into(), desk.report(id)))
    );
    export(&desk, "canvas", &["--into", "book.csv"])
        .exits(0)
        .says("was kept: Wu, Di");
    assert_eq!(
        desk.read("marks.csv"),
        "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (77)\r\n    Points Possible,,,,,5.00\r\n\
         \"Lee, Ann\",3143,001,alee,A,5\r\n\"Lee, Ann\",3144,002,alee2,A,2.5\r\n\
         \"Tan, Bo\",3145,003,btan,B,4.00\r\n\"O'Neil, 李\",3146,004,lo,B,0\r\n\
         \"Roy, Cy\",3147,005,croy,B,0\r\n\"Wu, Di\",3148,006,dwu,B,EX\r\n"
    );
    export(
        &desk,
        "canvas",
        &["--into", "book.csv", "--column", "Lab 1"],
    )
    .exits(2)
    .says("out of 10");
    export(&desk, "canvas", &["--into", "book.csv", "--column", "Lab"])
        .exits(2)
        .says("Lab 2 (77)");

    desk.write(
        "out/overrides.toml",
        "[[override]]\nstudent = \"3145\"\nfile = \"a/twice.c\"\nreason = \"asked\"\n",
    );
    desk.run(&grade).exits(0);
    assert_eq!(desk.marks("out").score("3145"), 5.0);
    desk.edit("out/overrides.toml", "a/twice.c", "c/twice.c")
        .run(&grade)
        .exits(1)
        .says("lab.zip/b/twice.c");
}

#[test]
fn moodle() {
    let desk = desk("");
    let download = zip_of(&[
        ("Lab 2/Zoë Müller_812_assignsubmission_file/twice.c", RIGHT),
        (
            "Lab 2/Zoë Müller_812_assignsubmission_onlinetext/onlinetext.html",
            "Hallo",
        ),
        ("Lab 2/Zoë Müller_813_assignsubmission_file_/twice.c", HALF),
        ("Lab 2/=Bo_Tan_814_assignsubmission_file_twice.c", RIGHT),
        ("__MACOSX/Lab 2/._twice.c", "junk"),
    ]);
    let marks = desk
        .write("download.zip", download)
        .grade("lab", "download.zip", &[]);
    assert_eq!(marks.0["intake"]["layout"], "Moodle, in Lab 2/");
    assert!(
        desk.read("out/grades.csv")
            .contains("\n814,'=Bo_Tan,graded,5,5,0,")
    );

    export(&desk, "moodle", &["--feedback", "feedback.zip"]).exits(0);
    assert_eq!(
        desk.read("marks.csv"),
        "Identifier,Full name,Grade,Last modified (grade)\nParticipant 812,Zoë Müller,5,-\n\
         Participant 813,Zoë Müller,2.5,-\nParticipant 814,'=Bo_Tan,5,-\n"
    );
    let expected = (
        "=Bo Tan_814_assignsubmission_file_/feedback.txt".to_owned(),
        desk.report("814"),
    );
    assert_eq!(unzipped(&desk, "feedback.zip")[2], expected);

    let worksheet = |first: &str, second: &str| {
        let text = format!(
            "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n\
             Teilnehmer/in813;Zoë Müller;z2@example.org;Abgegeben;{second};5,00;-\n\
             Teilnehmer/in812;Zoë Müller;z1@example.org;Abgegeben;{first};5,00;-\n"
        );
        encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()
    };
    desk.write("book.csv", worksheet("", ""));
    export(&desk, "moodle", &["--into", "book.csv"])
        .exits(0)
        .says("(814)");
    assert_eq!(
        std::fs::read(desk.path("marks.csv")).unwrap(),
        worksheet("5", "2,5")
    );
    export(&desk, "canvas", &[]).exits(2).says("--into");
}

#[test]
fn blackboard() {
    let desk = desk(LATE);
    let download = zip_of(&[
        ("Lab_2_a_lee_attempt_2025-03-01-09-00-00_twice.c", HALF),
        ("Lab_2_a_lee_attempt_2025-03-03-00-09-00_twice.c", RIGHT),
        (
            "Lab_2_a_lee_attempt_2025-03-03-00-09-00.txt",
            "Name: Ann Lee (a_lee)\r\nAssignment: Lab_2\r\n",
        ),
        ("emailed/twice.c", RIGHT),
        ("Lab_2_btan_attempt_2025-03-04-00-00-01_twice.c", RIGHT),
        ("Lab_2_croy_attempt_2025-03-05-12-00-00_twice.c", RIGHT),
    ]);
    desk.write(
        "out/overrides.toml",
        "[[override]]\nstudent = \"croy\"\nextension_days = 2\nreason = \"ill\"\n",
    );
    let marks = desk
        .write("download.zip", download)
        .grade("lab", "download.zip", &[]);
    assert_eq!(
        ["a_lee", "btan", "croy"].map(|id| marks.student(id)["late_days"].clone()),
        [0, 2, 1]
    );
    assert_eq!(marks.student("emailed")["held"][0], "late-without-time");
    assert_eq!(marks.student("a_lee")["name"], "Ann Lee");
    assert_eq!(
        marks.0["intake"]["ignored"][0]["reason"],
        "superseded by another attempt"
    );

    export(&desk, "blackboard", &["--accept", "late-without-time"])
        .exits(0)
        .says("knows: emailed");
    assert_eq!(
        desk.read("marks.csv"),
        "\"Username\",\"Lab 2\"\n\"a_lee\",\"5\"\n\"btan\",\"3\"\n\"croy\",\"4\"\n"
    );
    let gradebook = |first: &str, second: &str| -> Vec<u8> {
        let text = format!(
            "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Lab 2 [Total Pts: 5 Score] |664617\"\n\
             \"Tan\"\t\"Bo\"\t\"btan\"\t\"{second}\"\n\"Lee\"\t\"Ann\"\t\"a_lee\"\t\"{first}\"\n"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    desk.write("book.xls", gradebook("Needs Grading", ""));
    assert!(
        !export(&desk, "blackboard", &["--into", "book.xls"])
            .exits(0)
            .stderr
            .contains("out of")
    );
    assert_eq!(
        std::fs::read(desk.path("marks.csv")).unwrap(),
        gradebook("5", "3")
    );
    export(&desk, "blackboard", &["--feedback", "feedback.zip"])
        .exits(2)
        .says("only Canvas and Moodle");
}

#[test]
fn brightspace() {
    let desk = desk(LATE);
    let download = zip_of(&[
        ("13394-80551 - Ann Lee - Mar 2, 2025 914 AM - twice.c", HALF),
        ("13394-80551 - Ann Lee - Mar 3, 2025 1215 AM/twice.c", RIGHT),
        ("13395-80551 - Bo Tan - Mar 2, 2025 914 PM - twice.c", HALF),
        ("index.html", "<html>"),
    ]);
    let gradebook = |ann: &str, bo: &str, other_bo: &str| {
        format!(
            "OrgDefinedId,Username,Last Name,First Name,Lab 2 Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\n\
             #001,#alee,Lee,Ann,{ann},#\n#002,#btan,Tan,Bo,{bo},#\n#003,#btan2,Tan,Bo,{other_bo},#\n"
        )
    };
    desk.write("download.zip", download)
        .write("book.csv", gradebook("", "", ""));
    assert_eq!(desk.grade("lab", "download.zip", &[]).students().len(), 2);
    export(&desk, "brightspace", &[]).exits(2).says("--roster");

    // Either Bo Tan may be the one who handed in, so neither gets that mark, or a zero.
    desk.run(&[
        "grade",
        "lab",
        "download.zip",
        "--out",
        "out",
        "--roster",
        "book.csv",
    ])
    .exits(1);
    export(&desk, "brightspace", &["--into", "book.csv"])
        .exits(0)
        .says("Bo Tan (13395)");
    assert_eq!(desk.read("marks.csv"), gradebook("4", "", ""));

    desk.write(
        "roster.csv",
        "OrgDefinedId,Name,ID\n001,Ann Lee\n002,Bo Tan\n003,Bo Tan,13395\n",
    );
    desk.grade("lab", "download.zip", &["--roster", "roster.csv"]);
    export(&desk, "brightspace", &[]).exits(0);
    assert_eq!(
        desk.read("marks.csv"),
        "OrgDefinedId,Username,Lab 2 Points Grade,End-of-Line Indicator\n002,,0,#\n001,,4,#\n\
         003,,2.5,#\n"
    );
    export(&desk, "brightspace", &["--into", "book.csv"]).exits(0);
    assert_eq!(desk.read("marks.csv"), gradebook("4", "0", "2.5"));
}

#[test]
fn gradescopes_export() {
    let desk = desk(LATE);
    let metadata = "---\nsubmission_98:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '007'\n    :email: a@example.org\n\
        \x20 - :name: \"Bo \\u00c9\"\n    :sid:\n    :email: b@example.org\n  :created_at: 2025-03-02 08:30:00.1 -08:00\n\
        \x20 :results:\n    tests:\n    - name: x\n      output: |\n        :sid: 9\n\
        \x20 :history:\n  - :created_at: 2025-01-01 00:00:00 Z\n    :submitters:\n    - :name: Old\n\
        submission_99:\n  :created_at: 2025-03-02 15:59:59.5 Z\n  :submitters:\n  - :name: Cy\n    :sid: 8\n";
    let download = zip_of(&[
        ("assignment_1_export/submission_98/twice.c", RIGHT),
        ("assignment_1_export/submission_99/twice.c", RIGHT),
        ("assignment_1_export/submission_metadata.yml", metadata),
    ]);
    desk.write("download.zip", download)
        .grade("lab", "download.zip", &[]);
    let rows: Vec<_> = desk
        .read("out/grades.csv")
        .lines()
        .skip(1)
        .map(String::from)
        .collect();
    assert_eq!(
        rows,
        [
            "007,Ann Lee,graded,4,5,1,,,a@example.org,",
            "8,Cy,graded,5,5,0,,,,",
            "b@example.org,Bo É,graded,4,5,1,,,b@example.org,"
        ]
    );
}

#[test]
fn a_roster_adds_absentees_and_flags_strangers() {
    let desk = desk("");
    desk.write("class/007/twice.c", RIGHT)
        .write("class/zed_twice.c", RIGHT);
    desk.write(
        "roster.csv",
        "Tutorial 3;;\r\n;;\r\nNAME;Student id;\r\nAnn Lee;7;\r\n;;\r\nBo Tan;008;\r\n",
    );
    let marks = desk.grade("lab", "class", &["--roster", "roster.csv"]);
    assert_eq!(
        (marks.student("007")["name"].as_str(), marks.status("008")),
        (Some("Ann Lee"), "no-submission")
    );
    assert_eq!(marks.score("zed"), 5.0);
    assert!(
        marks.0["warnings"]
            .to_string()
            .contains("not found on the roster: zed")
    );

    desk.write("roster.csv", "ID,Name\n1.2E+11,Ann Lee\n1.2E+11,Bo Tan\n");
    desk.run(&["grade", "lab", "class", "--roster", "roster.csv"])
        .exits(2)
        .says("roster.csv:3");
}

#[test]
fn a_student_who_may_have_handed_in_under_another_name_gets_no_zero() {
    let desk = desk("");
    for who in ["1-80 - Ann Lee", "2-80 - Bob Smith"] {
        desk.write(
            &format!("class/{who} - Mar 2, 2025 914 PM - twice.c"),
            RIGHT,
        );
    }
    let book = |ann: &str, cy: &str| {
        format!(
            "Username,First Name,Last Name,Lab 2 Points Grade\nal,Ann,Lee,{ann}\nrs,Robert,Smith,\n\
             cw,Cy,Wu,{cy}\n"
        )
    };
    desk.write("book.csv", book("3", ""));
    desk.run(&[
        "grade", "lab", "class", "--out", "out", "--roster", "book.csv",
    ])
    .exits(1)
    .says("may be that of 2");
    let exported = export(&desk, "brightspace", &["--into", "book.csv"]).exits(0);
    exported
        .says("given 0: Cy Wu")
        .says("was replaced: Ann Lee")
        .says("given no mark: Robert Smith");
    assert_eq!(desk.read("marks.csv"), book("5", "0"));

    desk.write("book.csv", book("EX", ""));
    export(&desk, "brightspace", &["--into", "book.csv"])
        .exits(0)
        .says("left so: Ann Lee");
    assert_eq!(desk.read("marks.csv"), book("EX", "0"));
}

#[test]
fn the_roster_settles_how_a_name_is_read() {
    let blackboard = ["ann_lee", "ann_kim"].map(|id| {
        (
            id,
            format!("Lab 2_{id}_attempt_2025-03-01-09-00-00_twice.c"),
        )
    });
    let like_canvas = ["cs_101_2001", "cs_101_2002"].map(|id| (id, format!("{id}_twice.c")));
    for class in [blackboard, like_canvas] {
        let desk = desk("");
        desk.write(
            "book.csv",
            format!("Username\n{}\n{}\n", class[0].0, class[1].0),
        );
        desk.write(
            "class.zip",
            zip_of(&class.each_ref().map(|(_, name)| (name, RIGHT))),
        );
        let marks = desk.grade("lab", "class.zip", &["--roster", "book.csv"]);
        assert_eq!(class.map(|(id, _)| marks.score(id)), [5.0; 2]);
    }
}

#[test]
fn a_class_that_matches_no_row_is_not_exported_as_zeros() {
    let desk = desk("");
    desk.write("class/a/ann/twice.c", RIGHT)
        .write("class/b/bo/twice.c", RIGHT)
        .write("book.csv", "Username,Lab 2\nann,\nbo,\n");
    desk.run(&[
        "grade", "lab", "class", "--out", "out", "--roster", "book.csv",
    ])
    .says("No submission matches");
    export(&desk, "blackboard", &["--into", "book.csv"])
        .exits(2)
        .says("nobody who handed in work");
}

#[test]
fn gradescopes_students_are_neither_merged_nor_lost() {
    let desk = desk("");
    let record = |number, name, sid| {
        format!("submission_{number}:\n  :submitters:\n  - :name: {name}\n    :sid: '{sid}'\n")
    };
    desk.write(
        "class/submission_metadata.yml",
        record(1, "Ann", 7) + &record(2, "Bo", 7) + &record(3, "Cy", 8),
    );
    desk.write("class/submission_1/twice.c", RIGHT)
        .write("class/submission_2/twice.c", HALF);
    desk.run(&["grade", "lab", "class", "--out", "out"])
        .exits(1)
        .says("lists submission_3");
    let marks = desk.marks("out");
    assert_eq!(
        (
            marks.score("submission_1"),
            marks.score("submission_2"),
            marks.status("8")
        ),
        (5.0, 2.5, "not-graded")
    );
}

#[test]
fn an_absentees_mark_from_the_ta_replaces_their_earlier_zero() {
    let desk = desk("");
    desk.write("class/ann/twice.c", RIGHT)
        .write("book.csv", "Username,Lab 2\nann,\nbo,0\n")
        .write(
            "out/overrides.toml",
            "[[override]]\nstudent = 'bo'\nscore = 4\nreason = 'oral'",
        );
    desk.grade("lab", "class", &["--roster", "book.csv"]);
    export(&desk, "blackboard", &["--into", "book.csv"]).exits(0);
    assert_eq!(desk.read("marks.csv"), "Username,Lab 2\nann,5\nbo,4\n");
}

#[test]
fn blackboards_receipt_gives_a_files_own_name() {
    let desk = desk("");
    let start = "Lab 2_alee_attempt_2025-03-02-21-14-05";
    let receipt = format!(
        "Name: Ann Lee (alee)\n\nFiles:\n\tOriginal filename: twice.c\n\tFilename: {start}_twice(1).c\n"
    );
    desk.write(&format!("class/{start}.txt"), receipt)
        .write(&format!("class/{start}_twice(1).c"), RIGHT);
    assert_eq!(desk.grade("lab", "class", &[]).score("alee"), 5.0);
}
