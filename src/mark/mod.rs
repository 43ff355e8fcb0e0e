//! From a record, the rubric's scheme and the TA's entries to a marksheet. Pure functions only.

mod attempts;
mod cases;
mod changes;
mod credits;
mod criteria;
mod disputes;
mod entries;
mod failings;
pub mod hand;
mod late_work;
mod lateness;
mod notices;
mod overrides;
mod part;
mod scheme;
mod sent;
mod student;
mod tally;

pub use self::attempts::may_prefer_earlier;
pub use self::cases::Costs;
pub use self::credits::unknown_cases;
pub use self::disputes::OverrideTopic;
pub use self::entries::{Entries, meant_student};
pub use self::part::mark_automatically;
pub use self::scheme::{PartScheme, Scheme};
pub use self::student::{counted_attempt, mark};
