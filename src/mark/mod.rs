//! Working out a mark.

pub mod lateness;
mod score;
mod student;

pub use self::score::{Tally, apply_credit};
pub use self::student::mark;
