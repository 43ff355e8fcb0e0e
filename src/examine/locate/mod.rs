//! Finding where a failing program is wrong, with no knowledge of the lab.
//!
//! `search` tries small edits on a few cases (`bench`), and `confirm` builds the best for real.
//! Where none works, `clues` may still have a line. `errors` and `compile` serve a program that
//! does not build.

mod bench;
mod closeness;
mod clues;
mod compile;
mod confirm;
mod lab;
mod locator;
mod mend;
mod search;

pub use compile::mend_build;
pub use locator::{Locator, Query, Scope};
