//! After marks have gone out: who moves, who is held, and reports as mail.

use crate::common::{Desk, Finished};
use crate::{RIGHT, lab};

fn export(desk: &Desk) -> Finished {
    desk.run(&["export", "out", "--to", "blackboard", "--out", "book.csv"])
        .exits(0)
}

#[test]
fn a_later_change_lists_who_moves_and_a_fall_is_held() {
    let desk = lab(&[
        ("ann", RIGHT),
        ("ben", "puts(\"no\");"),
        ("cho", "nonsense"),
    ]);
    let case = desk.grade("rubric.toml", "class", &[]).student("ben")["cases"][0]["name"].clone();
    export(&desk);
    let entries = format!(
        "[[override]]\nstudent = 'ann'\nadjust = -2\nreason = 'Copied.'\n[[override]]\ncase = {case}\nreason = 'Our slip.'"
    );
    desk.write("out/overrides.toml", &entries);
    let regrade = desk.run(&["regrade", "out"]).exits(0);
    regrade
        .says("12 -> 10: Changed by the TA -2 (Copied)")
        .says("0 -> 4: Cases: hidden +4");
    assert_eq!(desk.marks("out").score("cho"), 0.0);
    export(&desk).says("Held back for lowered");
    assert!(
        !desk.read("book.csv").contains("ann") && desk.read("book.csv").contains(r#""ben","4""#)
    );

    desk.run(&["settle", "out", "lowered"]).exits(0);
    export(&desk).says("12 -> 10");
    assert!(desk.read("book.csv").contains(r#""ann","10""#));
    assert!(!export(&desk).stderr.contains("since they went out"));
    desk.write("out/overrides.toml", entries.replace("-2", "0"));
    export(&desk).says("10 -> 12");
    desk.write("out/overrides.toml", &entries);
    export(&desk).says("Held back for lowered");
    desk.write(
        "out/overrides.toml",
        entries.replace(&case.to_string(), "'nothing'"),
    );
    export(&desk).says("which the lab does not have");
    assert!(!desk.read("book.csv").contains("ben"));
}

#[test]
fn each_student_gets_one_message_in_which_their_name_stays_text() {
    let desk = lab(&[("ann", RIGHT), ("ben", RIGHT), ("cho", RIGHT)]);
    let roster = "id,name,email,section\nann,\"Zoë <x@example.org>, \"\"A\"\"\nBcc: y@example.org\",a@example.edu,=S1\n\
                  ben,Ben,\"b@example.edu, z@example.org\",S2\ncho,Cho,c@example.edu,S2\n";
    desk.write("roster.csv", roster)
        .grade("rubric.toml", "class", &["--roster", "roster.csv"]);
    assert!(
        desk.read("out/grades.csv")
            .contains("group,email,section\n")
    );
    assert!(
        desk.read("out/grades.csv")
            .contains(",a@example.edu,'=S1\n")
    );
    let mail = [
        "export",
        "out",
        "--to",
        "mail",
        "--out",
        "mail",
        "--from",
        "ta@example.edu",
    ];
    desk.run(&mail)
        .exits(0)
        .says("Wrote 2 messages")
        .says("for want of one plain email address: Ben");
    let message = desk.read("mail/ann.eml");
    let (head, body) = message.split_once("\r\n\r\n").unwrap();
    assert!(
        head.contains("<a@example.edu>")
            && !head.contains("@example.org")
            && !head.contains("\nBcc"),
        "{head}"
    );
    assert!(
        body.contains("Mark: 12 of 12") && body.contains("report.html"),
        "{body}"
    );

    desk.write(
        "out/overrides.toml",
        "[[override]]\nstudent = 'cho'\nscore = 1\nreason = 'Copied.'",
    );
    desk.run(&mail).exits(0).says("Held back for lowered");
    assert!(!desk.path("mail/cho.eml").exists());
}
