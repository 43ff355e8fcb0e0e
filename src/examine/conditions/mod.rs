//! When a program fails: a plain condition on the input that parts failing runs from passing ones.
//!
//! `properties` are the plain things that can be said of an input, `rule` combines them to fit some
//! runs, and `search` tries fresh inputs until one rule stands.

mod properties;
mod rule;
mod search;

pub use search::{Conditions, Trial};
