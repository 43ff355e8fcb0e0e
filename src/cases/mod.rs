//! A lab's cases: loaded, generated, selected and verified.

mod against;
mod beside;
mod command_line;
mod files;
mod frozen;
mod generate;
mod inputs;
mod mutants;
mod references;
mod select;
mod session;
mod strength;
mod suite;
mod ties;
mod traits;
mod unit;
mod verify;

pub use self::against::Entrant;
pub use self::frozen::{Frozen, freeze, generates_hidden, is_outdated};
pub use self::inputs::Inputs;
pub use self::references::ReferencePrograms;
pub use self::strength::{Gap, SourceLine, Strength, strength};
pub use self::suite::{Hidden, Suite};
pub use self::verify::{Claim, verify};
