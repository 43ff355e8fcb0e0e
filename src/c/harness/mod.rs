//! The TA's unit tests and drivers, and the C that runs a student's functions under them.

mod file;
mod instrument;
pub mod report;
pub mod workarounds;

pub use self::file::{HarnessFile, HarnessKind};
