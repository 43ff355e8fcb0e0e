//! A class graded in parts.

use std::collections::BTreeMap;
use std::path::Path;

use crate::common::{Desk, repo};

fn published(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".labgrade" && entry.file_name() != "tests");
    let files = entries
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.path()
                    .strip_prefix(root)
                    .unwrap()
                    .display()
                    .to_string(),
                std::fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

#[test]
fn merged_shards_equal_a_single_run_and_odd_shards_are_refused() {
    let (desk, class) = (Desk::new(), repo("rubrics/max3/submissions"));
    desk.run(&["init", "lab"]).exits(0);
    desk.write(
        "mine.toml",
        "[[override]]\ngroup = \"extra-text\"\nadjust = 0.5\nreason = \"Fine.\"\n",
    );
    let grade = |out: &str, more: &[&str]| {
        desk.run(
            &[
                &[
                    "grade",
                    "lab",
                    &class,
                    "--overrides",
                    "mine.toml",
                    "--out",
                    out,
                ],
                more,
            ]
            .concat(),
        )
        .exits(0);
    };
    let merge = |shards: &[&str]| desk.run(&[&["merge", "--out", "merged"], shards].concat());
    grade("whole", &[]);
    for part in ["1", "2", "3"] {
        grade(part, &["--shard", &format!("{part}/3")]);
    }
    merge(&["3", "1", "2"]).exits(0);
    assert_eq!(published(&desk.path("merged")).len(), 3 + 4 * 3);
    assert!(published(&desk.path("merged")) == published(&desk.path("whole")));

    merge(&["1", "3"]).exits(2).says("missing shards: 2/3");
    merge(&["1", "2", "2", "3"]).exits(2).says("is repeated");
    merge(&["1", "2", "whole"]).exits(2).says("is not a shard");
    desk.write("3/tests/extra.in", "0 0 0\n");
    grade("3", &["--shard", "3/3"]);
    merge(&["1", "2", "3"]).exits(2).says("different tests");
    grade("2", &["--shard", "2/3"]);
    let compiler = desk.marks("2").0["provenance"]["compiler"]
        .as_str()
        .unwrap()
        .to_owned();
    let state = std::fs::read(desk.path("2/.labgrade/state")).unwrap();
    let name = regex::bytes::Regex::new(&regex::escape(&compiler)).unwrap();
    desk.write(
        "2/.labgrade/state",
        name.replace_all(&state, compiler.to_uppercase().as_bytes()),
    );
    merge(&["1", "2", "3"]).exits(2).says("different compilers");
    desk.edit("lab/rubric.toml", "no_warnings = 1", "no_warnings = 2");
    grade("2", &["--shard", "2/3"]);
    merge(&["1", "2", "3"]).exits(2).says("different rubrics");
}
