//! From a record, the rubric's scheme and the TA's entries to a marksheet. Pure functions only.

mod attempts;
mod cases;
mod criteria;
mod entries;
pub mod hand;
mod lateness;
mod overrides;
mod part;
mod scheme;
mod student;
mod tally;

pub use self::cases::Costs;
pub use self::entries::Entries;
pub use self::overrides::Overrides;
pub use self::scheme::Scheme;
pub use self::student::{counted_attempt, mark};
