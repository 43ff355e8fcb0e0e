//! What a failing program did on one input, told from a recording of that run.
//!
//! `run` records it, `departure` finds the first wrong value in its output, `account` picks the few
//! lines that led there, and `walk` keeps the steps around it for the report's page.

mod account;
mod departure;
mod phrases;
mod run;
mod walk;

pub use departure::first_difference;
pub use run::{Example, observe};
