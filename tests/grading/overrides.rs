//! The TA's word.

use crate::{GRADE, RIGHT, lab, program};

const OVERRIDES: &str = r#"
[[override]]
group = "letter-case"
adjust = 1
reason = "The handout was unclear."

[[override]]
student = "dev"
score = 7.5
reason = "Marked by reading."
comment = "Come to the lab hour."

[[override]]
student = "eve"
file = "Sum_final.c"
reason = "A first offence."

[[override]]
student = "devv"
comment = "For nobody."
"#;

#[test]
fn overrides_change_marks_survive_regrades_and_notice_a_resubmission() {
    let slip = RIGHT.replace("Total", "total");
    let desk = lab(&[
        ("ann", RIGHT),
        ("ben", &slip),
        ("cho", &slip),
        ("dev", "nonsense"),
    ]);
    desk.write("class/eve/Sum_final.c", program(RIGHT));
    desk.run(GRADE).exits(0).says("Identical sources");
    desk.write("out/overrides.toml", OVERRIDES);
    desk.run(GRADE)
        .exits(0)
        .says("10.8")
        .says("11.8")
        .says("Did you mean \"dev\"?");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        ["ann", "ben", "cho", "dev", "eve"].map(|id| marks.score(id)),
        [12.0, 11.8, 11.8, 7.5, 12.0]
    );
    assert!(!marks.0.to_string().contains("resubmitted"));
    assert_eq!(
        marks.student("ben")["overrides"][0]["reason"],
        "The handout was unclear."
    );
    let report = desk.report("dev");
    assert!(
        report.contains("Marked by reading.") && report.contains("Come to the lab hour."),
        "{report}"
    );

    desk.write("class/dev/sum.c", program(RIGHT));
    for _ in 0..2 {
        desk.run(GRADE).exits(0).says("resubmitted");
    }
    assert_eq!(desk.marks("out").score("dev"), 7.5);
    assert_eq!(desk.read("out/overrides.toml"), OVERRIDES);
}

#[test]
fn a_wrong_override_names_its_line() {
    let desk = lab(&[("ann", RIGHT)]);
    for (keys, fix) in [
        ("student = \"ann\"\nadjust = 1", "add a `reason"),
        ("student = \"ann\"\nadjsut = 1", "did you mean `adjust`?"),
        (
            "student = \"ann\"\nscore = 13\nreason = \"x\"",
            "from 0 to 12",
        ),
        ("comment = \"x\"", "either `student` or `group`"),
    ] {
        desk.write("mine.toml", format!("[[override]]\n{keys}\n"));
        desk.run(&[GRADE, &["--overrides", "mine.toml"]].concat())
            .exits(2)
            .says("mine.toml:")
            .says(fix);
    }
}
