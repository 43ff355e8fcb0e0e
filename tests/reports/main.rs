//! What students and TAs read: the reports, the class page and the terminal summary.

mod browser;
mod chromium;
#[path = "../common/mod.rs"]
mod common;
mod hostile;
mod keyboard;
mod marking;
mod reading;
mod reveal;
mod review_changes;
mod review_dialogs;
mod review_markers;
mod review_model;
mod review_page;
mod review_server;
mod served;
mod snapshots;
mod two_users;

use common::Desk;

/// Adds up the numbers on its standard input. `PRINT` stands for how it prints `sum`.
const ADDER: &str = r#"#include <stdio.h>
int main(void) {
    long sum = 0, number;
    while (scanf("%ld", &number) == 1) sum += number;
    PRINT
    return 0;
}
"#;
const RIGHT: &str = r#"printf("Total: %ld\n", sum);"#;
const MISSPELT: &str = r#"printf("Totol: %ld\n", sum);"#;
const DOUBLED: &str = r#"printf("Total: %ld\n", 2 * sum);"#;

/// The hidden cases: name, input and sum. The smallest is neither the first nor the last.
const HIDDEN: [(&str, &str, &str); 3] = [
    ("h1", "7100011 7100012", "14200023"),
    ("h2", "7200021", "7200021"),
    ("h3", "7300031 7300032 1", "14600064"),
];

/// A desk with the lab `lab.toml`, in which each of four cases is worth 10.
fn adding_lab() -> Desk {
    let desk = Desk::new();
    let rubric = r#"
        name = "sum"
        file = "sum.c"
        points = 40
        cases = [{ dir = "public", hidden = false }, { dir = "hidden" }]
        run = { output = 4 }
    "#;
    desk.write("lab.toml", rubric)
        .write("public/sample.in", "20 22\n")
        .write("public/sample.out", "Total: 42\n");
    for (name, input, sum) in HIDDEN {
        desk.write(&format!("hidden/{name}.in"), format!("{input}\n"));
        desk.write(&format!("hidden/{name}.out"), format!("Total: {sum}\n"));
    }
    desk
}

fn hand_in(desk: &Desk, student: &str, print: &str) {
    desk.write(
        &format!("class/{student}/sum.c"),
        ADDER.replace("PRINT", print),
    );
}

/// The name and the text of each file in a folder, at any depth.
fn files_in(desk: &Desk, folder: &str) -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(desk.path(folder))
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let read =
        |path: &std::path::Path| std::fs::read_to_string(path).expect("a report is valid UTF-8");
    let files =
        Vec::from_iter(files.map(|file| (file.path().display().to_string(), read(file.path()))));
    assert!(!files.is_empty(), "{folder} is empty");
    files
}
