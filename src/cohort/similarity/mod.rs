//! Finds copied work.
//!
//! A `reading` of each `program` is put in a `normal` form and turned into `traits`, which an
//! `index` weighs by rarity. `score` compares neighbours, `flag` says which stand out, and `rank`
//! makes pairs of students. `passages` and `oddities` are the evidence for one pair.

mod anonymous;
mod flag;
mod hash;
mod index;
mod normal;
mod oddities;
mod passages;
mod program;
mod rank;
mod reading;
mod score;
mod search;
mod starter;
mod structure;
#[cfg(test)]
mod tests;
mod traits;

pub use search::Search;
