//! The command line: a file for each command.

mod check;
mod commands;
mod doctor;
mod expect;
mod export;
mod generate;
mod grade;
mod gradescope;
mod handout;
mod init;
mod init_solution;
mod join;
mod labs;
mod machine;
mod merge;
mod output;
mod play;
mod regrade;
mod review;
mod settle;
mod show;
mod similar;
mod solve;
mod term;
mod tournament;
mod verify;

pub use self::commands::main;
pub use self::output::{print, print_raw, schema, status};
pub use crate::console::tell;
