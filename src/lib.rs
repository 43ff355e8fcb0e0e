//! Grades C lab submissions. The interface is the `labgrade` command; this library is its body.

// In import order: a module uses only those above it.
mod error;

mod text;

mod console;

mod model;

mod files;

mod table;

mod lms;

mod lab;

mod game;

#[path = "../reference/mod.rs"]
mod reference;

mod syntax;

mod rubric;

mod catalogue;

mod run;

mod intake;

mod compare;

mod suite;

mod examine;

mod cohort;

mod mark;

mod report;

mod folder;

mod grade;

mod review;

mod gradescope;

mod cli;

/// Runs the command line of this process, and returns its exit status.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
