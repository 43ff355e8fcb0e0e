//! Grades C lab submissions. The interface is the `labgrade` command; this library is its body.

// In import order: a module uses only those above it.
#[cfg(test)]
mod fuzz;

mod error;

mod text;

mod console;

mod model;

mod privacy;

mod files;

mod table;

mod lab;

mod c;

#[path = "../reference/mod.rs"]
mod reference;

mod intake;

mod rubric;

mod catalogue;

mod convert;

mod sandbox;

mod build;

mod run;

mod compare;

mod cases;

mod examine;

mod mark;

mod report;

mod store;

mod grade;

mod similar;

mod games;

mod term;

mod review;

mod gradescope;

mod handout;

mod cli;

/// Runs the command line of this process, and returns its exit status.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
