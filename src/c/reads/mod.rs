//! What a program reads, and in what order, as far as its source shows.

mod facts;
mod format;
mod loops;
mod model;
mod usage;
mod walk;

pub use self::model::*;
pub use self::walk::{NO_MAIN, reads_of};
