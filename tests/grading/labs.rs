//! The labs that ship, and Risk as a lab of the TA's own.

use std::fs;

use crate::common::{Desk, Marks, repo};

fn verified_and_graded(lab: &str) -> Marks {
    let (desk, rubric) = (Desk::new(), repo(&format!("rubrics/{lab}/rubric.toml")));
    desk.run(&["verify", &rubric]).exits(0);
    desk.grade(&rubric, &repo(&format!("submissions/{lab}")), &[])
}

#[test]
fn pairs_has_a_provided_main_a_checker_and_rules_on_functions() {
    let marks = verified_and_graded("pairs");
    assert_eq!((marks.score("ann"), marks.findings("ann")), (20.0, vec![]));
    assert_eq!(marks.findings("ben"), ["pairs-with-itself"]);
    assert_eq!(
        (marks.score("cho"), marks.findings("cho")),
        (10.0, vec!["forbidden-function"])
    );
    assert_eq!(
        (marks.score("dev"), marks.findings("dev")),
        (16.0, vec!["memory-error"])
    );
}

#[test]
fn stats_has_threads_arguments_files_and_an_exit_status() {
    let marks = verified_and_graded("stats");
    assert_eq!(marks.score("ann"), 100.0);
    assert_eq!(marks.findings("ben"), ["drops-the-remainder"]);
    assert_eq!(
        marks.findings("cho"),
        ["missing-output-file", "wrong-exit-status"]
    );
    assert!(
        marks
            .verdicts("cho")
            .iter()
            .all(|&verdict| verdict == "wrong-answer")
    );
}

#[test]
fn family_forks_and_is_matched_by_expressions() {
    let marks = verified_and_graded("family");
    assert_eq!(marks.score("ann"), 10.0);
    assert_eq!(marks.verdicts("ben"), ["pass", "wrong-answer"]);
}

#[test]
fn risk_with_a_reference_in_c_gives_the_same_verdicts() {
    let desk = Desk::new();
    desk.run(&["init", "own", "--from", "risk"]).exits(0);
    desk.write(
        "own/solution.c",
        fs::read(repo("submissions/risk/ada/risk.c")).unwrap(),
    );
    desk.edit(
        "own/rubric.toml",
        "reference = \"builtin:risk\"",
        "reference = \"solution.c\"",
    );
    desk.edit(
        "own/rubric.toml",
        "generator = \"builtin:risk\"",
        "pattern = \"{repeat 1..9} {0..32767} {1..5000}\"",
    );
    let rubric = desk.read("own/rubric.toml");
    desk.write(
        "own/rubric.toml",
        "hints = 'off'\n".to_owned() + rubric.split("\n[findings]").next().unwrap(),
    );
    desk.run(&["gen", "risk", "--out", "hidden", "--seed", "3"])
        .exits(0);
    for case in fs::read_dir(desk.path("hidden"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
    {
        fs::remove_file(case.join("expected.txt")).unwrap();
    }
    fs::remove_file(desk.path("hidden/generated.json")).unwrap();
    // The student who loops would only make this slow.
    let ids = [
        "bo", "dev", "eli", "fay", "gus", "jun", "kit", "mei", "pia", "raj", "val",
    ];
    for id in ids {
        desk.write(
            &format!("class/{id}/risk.c"),
            fs::read(repo(&format!("submissions/risk/{id}/risk.c"))).unwrap(),
        );
    }
    let built_in = desk.grade("risk", "class", &["--tests", "hidden"]);
    let own = desk.grade("own/rubric.toml", "class", &["--tests", "hidden"]);
    assert_ne!(
        built_in.0["provenance"]["rubric_digest"],
        own.0["provenance"]["rubric_digest"]
    );
    assert_eq!(
        built_in.0["provenance"]["tests_digest"],
        own.0["provenance"]["tests_digest"]
    );
    assert_eq!(
        ids.map(|id| built_in.verdicts(id)),
        ids.map(|id| own.verdicts(id))
    );
}

#[test]
fn the_reference_page_has_every_key_of_the_schema() {
    let schema: serde_json::Value =
        serde_json::from_str(&Desk::new().run(&["schema"]).exits(0).stdout).unwrap();
    assert_eq!(schema["required"], serde_json::json!(["name"]));
    let page = fs::read_to_string(repo("docs/rubric.md")).unwrap();
    let tables = schema["definitions"]
        .as_object()
        .unwrap()
        .values()
        .chain([&schema]);
    for key in tables
        .filter_map(|table| table["properties"].as_object())
        .flat_map(|keys| keys.keys())
    {
        assert!(
            [format!("`{key}`"), format!("[{key}"), format!("{key} = ")]
                .iter()
                .any(|form| page.contains(form)),
            "{key} is not documented"
        );
    }
}
