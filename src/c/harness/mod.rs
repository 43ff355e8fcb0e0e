//! The TA's unit tests and drivers, and the C that runs a student's functions under them.

mod file;
mod frameworks;
mod instrument;
mod own_main;
pub mod report;
pub mod workarounds;

pub use self::file::{HarnessFile, HarnessKind};
pub use self::frameworks::Framework;
