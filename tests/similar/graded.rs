//! Searching an output folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::common::{Desk, repo};
use crate::{honest_class, risk, rows};

/// The files of `out` but the class page and labgrade's own.
fn published(desk: &Desk) -> BTreeMap<PathBuf, Vec<u8>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        ![".labgrade", "similar", "index.html"]
            .iter()
            .any(|name| entry.file_name() == *name)
    };
    let entries = walkdir::WalkDir::new(desk.path("out"))
        .into_iter()
        .filter_entry(is_shown);
    let files = entries
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap()))
        .collect()
}

#[test]
fn an_output_folder_gains_a_link_and_nothing_else_changes() {
    let desk = Desk::new();
    desk.write(
        "lab/rubric.toml",
        "format = 1\nname = \"lab\"\nfile = \"risk.c\"\nhints = \"off\"\n\
         [build]\nprovided = [\"given.h\"]\n[[cases]]\ndir = \"tests\"\n",
    );
    desk.write("lab/given.h", risk("eli"));
    desk.write("lab/tests/one.in", "")
        .write("lab/tests/one.out", "42\n");
    let wrong =
        risk("ada").replace("int main", "int play") + "int main(void) { puts(\"4711\"); }\n";
    for id in ["ann", "ben"] {
        desk.write(&format!("class/{id}/risk.c"), format!("// {id}\n{wrong}"));
    }
    for id in ["cho", "dev"] {
        desk.write(&format!("class/{id}/risk.c"), risk("eli"));
    }
    desk.write("class/eve/risk.c", risk("ivy"));
    desk.grade("lab", "class", &[]);
    assert!(!desk.read("out/index.html").contains("similar/"));
    let before = published(&desk);
    fs::rename(desk.path("class"), desk.path("away")).unwrap();

    desk.run(&["similar", "out"])
        .exits(0)
        .says("1 pair flagged");
    assert_eq!(rows(&desk, "out/similar")[0].pair, "ann+ben");
    let page = desk.read("out/similar/pairs/1.html");
    assert!(page.contains("The same wrong output on one</td><td><code>4711"));
    assert!(published(&desk) == before);
    assert!(
        desk.read("out/index.html")
            .contains(r#"href="similar/index.html""#)
    );

    desk.run(&["similar", "out", "--out", "else where"])
        .exits(0);
    fs::rename(desk.path("away"), desk.path("class")).unwrap();
    desk.run(&["regrade", "out"]).exits(0);
    assert!(
        desk.read("out/index.html")
            .contains(r#"href="../else%20where/index.html""#)
    );
    desk.run(&["similar", "out", "--out", "out/students/ann/x"])
        .exits(2)
        .says("which students are given");
    assert!(published(&desk) == before);
}

#[test]
fn a_folder_of_the_first_release_says_what_to_run() {
    let desk = honest_class();
    desk.write(
        "old/results.json",
        fs::read(repo("tests/format-1/results.json")).unwrap(),
    );
    let says = "labgrade grade RUBRIC SUBMISSIONS --out old";
    desk.run(&["similar", "old"]).exits(2).says(says);
    desk.run(&["similar", "class", "--earlier", "old"])
        .exits(2)
        .says(says);
}
