//! Comparing a program's outputs with the expected ones: the same, the same values in another
//! format, or wrong, and then by how much.
//!
//! `accept` says what passes. For the rest, the lab's `shape` says which expected tokens are
//! values, `reading` finds the program's, and `matching`, `credit` and `slips` set the two against
//! each other.

mod accept;
mod command;
mod comparer;
mod comparison;
mod credit;
mod difference;
mod encoding;
mod explanation;
mod expression;
pub mod findings;
mod judge;
mod matching;
mod number;
mod preview;
mod reading;
mod respelling;
mod ruling;
mod session;
mod shape;
mod slips;
mod streams;
#[cfg(test)]
mod tests;
mod tokens;
pub mod unit;
mod values;
mod words;

pub use self::expression::whole_output_regex;
pub use self::judge::{BatchJudge, Judgement, cause_of};
pub use self::preview::Preview;
pub use self::ruling::CheckerVerdict;
pub use self::session::{PrintedText, typed_lines, without_typed};
pub use self::streams::CaseAttempt;
