//! Drafting a lab from nothing but its model solution.

mod lab;
mod pattern;
mod ranges;
mod samples;

pub use self::lab::{EXAMPLES, Solution};
pub use self::pattern::DraftPattern;
pub use self::ranges::Scale;
