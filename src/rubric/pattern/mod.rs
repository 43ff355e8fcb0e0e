//! Patterns for generated input: text with `{...}` where it varies.

mod domain;
mod edges;
mod form;
mod formula;
mod names;
mod parse;
mod random;
mod replay;
mod sample;
mod shrink;
#[cfg(test)]
mod tests;

pub use self::domain::DomainKind;
pub use self::edges::{BOUNDS, Constants};
pub use self::form::Pattern;
pub use self::names::NamedField;
pub use self::sample::{FieldValues, Sample};
