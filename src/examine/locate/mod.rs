//! Finding where a failing program is wrong, with no knowledge of the lab.
//!
//! `search` tries small edits on a few cases (`search_cases`), and `confirm` builds the best for real.
//! Where none works, `clues` may still have a line. `errors` and `compile` serve a program that
//! does not build.

mod closeness;
mod clues;
mod compile;
mod confirm;
mod context;
mod explain;
mod fresh_failure;
mod locator;
mod mend;
mod search;
mod search_cases;
mod wanted;

pub use compile::mend_build;
pub use locator::{Locator, Query, SearchScope};
