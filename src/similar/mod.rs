//! Finds copied work.
//!
//! A `reading` of each `program` is put in a `normal` form and turned into `traits`, which an
//! `index` weighs by rarity. `score` compares neighbours, `flag` says which stand out, and `rank`
//! makes pairs of students. `passages` and `oddities` are the evidence for one pair.

mod anonymous;
mod authors;
mod braces;
mod flag;
mod hash;
mod index;
mod link;
pub mod model;
mod normal;
mod oddities;
mod pages;
mod passages;
mod program;
mod rank;
mod reading;
pub mod request;
mod score;
mod search;
mod sketch;
mod starter;
mod structure;
#[cfg(test)]
mod tests;
mod traits;
