//! The Risk lab, through the command line.

#[path = "../common/mod.rs"]
mod common;

mod hidden_tests;
mod marks;
mod programs;
mod reference;

use common::Desk;

/// Generates hidden tests into `hidden`.
fn desk_with_tests(seed: &str) -> Desk {
    let desk = Desk::new();
    desk.run(&["gen", "risk", "--out", "hidden", "--seed", seed])
        .exits(0);
    desk
}

/// Copies the built-in lab to `lab`, with another generator.
fn lab_under(desk: &Desk, rand: &str) -> &'static str {
    desk.run(&["init", "lab", "--from", "risk"]).exits(0);
    desk.edit(
        "lab/rubric.toml",
        "rand = \"solaris\"",
        &format!("rand = \"{rand}\""),
    );
    "lab/rubric.toml"
}

/// Adds a case to `hidden`, with the reference's answer.
fn add_case(desk: &Desk, rubric: &str, name: &str, input: &str) {
    let file = format!("hidden/{name}/risk1.txt");
    let answer = desk
        .write(&file, input)
        .run(&["expect", rubric, &file])
        .exits(0)
        .stdout;
    desk.write(&format!("hidden/{name}/expected.txt"), answer);
}
