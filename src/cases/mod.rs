//! A lab's cases: loaded, generated, selected and verified.

mod against;
mod belonging;
mod beside;
mod command_line;
mod commands;
mod files;
mod generate;
mod inputs;
mod manifest;
mod mutants;
mod prepared;
mod references;
mod ruling;
mod select;
mod session;
mod stored;
mod strength;
mod suite;
mod ties;
mod traits;
mod unit;
mod verify;
mod written;

pub use self::against::ClassProgram;
pub use self::inputs::{Fairness, FreshInputs, Unfair};
pub use self::references::ReferencePrograms;
pub use self::stored::{StoredTests, generates_hidden, store_generated};
pub use self::strength::{MissingCase, Strength, UntestedLine, strength};
pub use self::suite::{Hidden, Suite};
pub use self::verify::{LabCheck, ensure_undisputed, verify};
pub use self::written::{answer_files, can_be_written, case_files};
