//! The manual's walk-throughs, as they are written.

use std::path::Path;
use std::process::Command;

use crate::common::{Desk, Finished, LABGRADE, repo};

#[test]
fn the_walk_through_works() {
    follow("docs/guide.md");
}

#[test]
fn the_examples_of_hidden_tests_work() {
    follow("docs/tests.md");
}

/// In a `console` block each `$` line is run, and has to print the lines below it. A `toml` block
/// that starts with a comment is saved under the name in that comment.
fn follow(page: &str) {
    let (desk, guide) = (Desk::new(), std::fs::read_to_string(repo(page)).unwrap());
    let path = format!(
        "{}:{}",
        Path::new(LABGRADE).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut commands = 0;
    for block in guide.split("```").skip(1).step_by(2) {
        if let Some((name, contents)) = block
            .strip_prefix("toml\n# ")
            .and_then(|rest| rest.split_once('\n'))
        {
            desk.write(name, contents);
        }
        for step in block
            .strip_prefix("console")
            .unwrap_or_default()
            .split("\n$ ")
            .skip(1)
        {
            let mut lines = step.lines();
            let mut shell = Command::new("sh");
            shell
                .args(["-c", lines.next().unwrap()])
                .current_dir(desk.root())
                .env("PATH", &path);
            lines
                .filter(|line| line.trim() != "...")
                .fold(Finished::of(&mut shell).exits(0), Finished::says);
            commands += 1;
        }
    }
    assert!(commands >= 6, "{page} has only {commands} commands");
}
