//! The pipeline: intake, examining, marking and publishing, in that order.

pub mod containment;
mod doubt;
mod enrol;
mod examining;
mod grading;
pub mod inputs;
mod join;
mod merge;
mod noting;
mod own;
mod places;
mod present;
pub mod publish;
mod refresh;
pub mod shards;
mod soundness;
mod upgrade;
mod warnings;

pub use self::containment::containment;
pub use self::doubt::doubt_about_lab;
pub use self::examining::MachineNeed;
pub use self::grading::{Graded, Grading, remembered_options, remembered_state};
pub use self::inputs::{DEFAULT_OUT, read_chosen_class, read_class};
pub use self::join::join;
pub use self::merge::merge;
pub use self::own::{mark_own, read_own, self_test};
pub use self::places::{ensure_not_an_input, ensure_same_lab};
pub use self::present::follow_rubric;
pub use self::publish::marksheet;
pub use self::refresh::{Current, refresh, republish};
pub use self::soundness::ensure_sound;
