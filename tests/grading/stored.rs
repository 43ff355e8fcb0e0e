//! Files in format 1, as the first release wrote them. The fixtures are never edited.

use crate::common::{Desk, repo};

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
