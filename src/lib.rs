//! Grades C lab submissions. The interface is the `labgrade` command; this library is its body.

// In import order: a module uses only those above it.
mod error;

mod text;

mod model;

mod table;

mod lab;

mod game;

#[path = "../reference/mod.rs"]
mod reference;

mod rubric;

mod sandbox;

mod scratch;

mod store;

mod output;

mod intake;

mod toolchain;

mod exercise;

mod judge;

mod suite;

mod report;

mod grade;

mod gradescope;

mod cli;

/// Runs the command line of this process, and returns its exit status.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
