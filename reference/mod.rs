//! What each built-in lab knows. Pure: no files, processes or clocks.

pub mod coins;

pub mod rand;
pub mod risk;
