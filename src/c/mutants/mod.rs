//! The small changes that beginners' programs turn out to need, and one source that holds them all.
//!
//! A new sort of change is a function in `operators`, `operands`, `calls`, `statements`,
//! `missing`, `declarations` or `messages` that proposes it. Each proposal has a cost: the rarer the mistake, the higher.

mod blocks;
mod calls;
mod catalogue;
mod combined;
mod declarations;
mod edit;
mod facts;
mod kind;
mod messages;
mod missing;
mod operands;
mod operators;
mod proposer;
mod repeats;
mod statements;
mod wanted;

pub use catalogue::{Catalogue, CountedStatement};
pub use combined::{Combined, SiteChoice};
pub use edit::Edit;
pub use kind::EditKind;
pub use wanted::{Correction, Wanted, Widening};

#[cfg(test)]
mod tests;
